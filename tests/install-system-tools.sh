#!/bin/sh
# Installs, through apt, the reference tools that the tests hold Stackbook against.
# Arguments name others instead, each as PROGRAM, PROGRAM:PACKAGE or /PATH:PACKAGE.
set -eu

[ $# -gt 0 ] || set -- clang nasm csmith chromium npm
missing=
for tool in gcc "$@"; do
    command -v "${tool%:*}" >/dev/null || [ -e "${tool%:*}" ] || missing="$missing ${tool#*:}"
done
echo 'int main(void) { return 0; }' | gcc -m32 -x c -o /dev/null - 2>/dev/null ||
    missing="$missing gcc-multilib"
[ -e /usr/include/csmith/csmith.h ] || missing="$missing libcsmith-dev"
# Memcheck starts a 32-bit program only with the symbols of its dynamic linker.
case " $* " in *" valgrind "*)
    dpkg-query --status libc6-dbg:i386 >/dev/null 2>&1 || missing="$missing libc6-dbg:i386"
esac
[ -n "$missing" ] || exit 0

if ! command -v apt-get >/dev/null; then
    echo "The tests need these, and there is no apt-get to install them:$missing" >&2
    exit 1
fi
sudo=
[ "$(id -u)" = 0 ] || sudo=sudo
case $missing in *:i386*) $sudo dpkg --add-architecture i386; esac
$sudo apt-get update --quiet
$sudo env DEBIAN_FRONTEND=noninteractive apt-get install --quiet --yes --no-install-recommends $missing
