#!/bin/sh
# Usage: run.sh SECONDS [TRIAL...]. Fuzzes each trial in turn, and fails if any has a fault.
set -eu
cd "$(dirname "$0")/.."
seconds=$1
shift
[ $# -gt 0 ] || set -- c preprocessor att intel nasm cs107 commands wire notebooks emulator

# There is no unsafe code for a sanitizer to watch; overflow checks and debug assertions are on.
host=$(rustc --print host-tuple)
CARGO_PROFILE_DEV_OPT_LEVEL=1 cargo fuzz build fuzzer --dev --sanitizer none --no-trace-compares \
    --codegen-units 256 --target "$host" --features fuzzer,libfuzzer-sys/link_libfuzzer

status=0
for trial; do
    folder=target/fuzz/$trial
    mkdir -p "$folder/corpus" "$folder/faults"
    (cd "$folder" && TRIAL=$trial "../../$host/debug/fuzzer" corpus -max_total_time="$seconds" \
        -max_len=6000 -len_control=0 -entropic_scale_per_exec_time=1 -timeout=20 \
        -rss_limit_mb=4000 -artifact_prefix=faults/) || status=1
    find "$folder/faults" -type f | grep . && status=1
done
exit $status
