//! Our standard headers against glibc's: gcc reads the real header and then our lines.
#![cfg(all(target_os = "linux", target_arch = "x86_64"))]

use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};

/// Macros that are not constants, or whose values belong to one release of glibc.
const UNCOMPARED: [&str; 7] =
    ["errno", "NULL", "NAN", "MAP_FAILED", "MB_CUR_MAX", "siglongjmp", "__"];

/// A redeclaration, or an assertion, that gcc accepts only if the entry matches its own.
fn comparison(entry: &str, index: usize) -> String {
    let words: Vec<&str> = entry.split_whitespace().collect();
    let same_size = |name: &str, ours: &str| {
        format!("_Static_assert(sizeof({name}) == sizeof({ours}), \"{name}\");")
    };
    match words[..] {
        ["#define", name, ref body @ ..] => {
            let body = body.join(" ");
            if name.contains('(') || UNCOMPARED.iter().any(|it| name.starts_with(it)) {
                return String::new();
            }
            let same_value = match body.contains('"') {
                true => format!("!__builtin_strcmp({name}, {body})"),
                false => format!(
                    "({name}) == ({body}) && ({name} * 0 - 1 < 0) == (({body}) * 0 - 1 < 0)"
                ),
            };
            format!("_Static_assert({same_value}, \"{name}\"); {}", same_size(name, &body))
        }
        ["struct", tag, "{", ..] => {
            let (real, ours) = (format!("struct {tag}"), format!("struct ours{index}"));
            entry.replacen(&real, &ours, 1) + &same_size(&real, &ours)
        }
        ["typedef", "struct", .., last] => {
            let (name, ours) = (last.split(['[', ';']).next().unwrap(), format!("ours{index}"));
            let members = &entry[entry.find('{').unwrap()..=entry.rfind('}').unwrap()];
            format!("typedef struct {members} {ours}; {}", same_size(name, &ours))
        }
        ["#ifdef" | "#else" | "#endif" | "typedef" | "extern", ..] => entry.to_owned(),
        [] | ["#include" | "#pragma" | "//", ..] => String::new(),
        // A function may also be a macro in glibc.
        _ => format!(
            "#undef {}\n{entry}",
            entry.split('(').next().unwrap().rsplit([' ', '*']).next().unwrap()
        ),
    }
}

fn check(headers: &[&str], flag: &str) {
    let mut text = String::from("#define _GNU_SOURCE\n");
    text.extend(
        headers.iter().filter(|it| !it.starts_with("bits/")).map(|it| format!("#include <{it}>\n")),
    );
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("include");
    let ours: String =
        headers.iter().map(|it| std::fs::read_to_string(folder.join(it)).unwrap()).collect();
    let ours = ours
        .replace("\\\n", "")
        .replace("\n ", " ")
        .replace("\n}", "}")
        .replace("#define static_assert", "//");
    text.extend(ours.lines().enumerate().map(|(index, entry)| comparison(entry, index) + "\n"));
    let mut gcc = Command::new("gcc")
        .args([flag, "-std=gnu17", "-w", "-fsyntax-only", "-xc", "-"])
        .stdin(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    gcc.stdin.take().unwrap().write_all(text.as_bytes()).unwrap();
    let output = gcc.wait_with_output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
}

#[test]
fn types_constants_and_prototypes_are_those_of_glibc() {
    let headers = "assert.h ctype.h errno.h fcntl.h float.h inttypes.h limits.h locale.h malloc.h math.h \
        setjmp.h stddef.h stdint.h stdio.h stdlib.h string.h strings.h time.h uchar.h unistd.h wchar.h \
        wctype.h sys/mman.h sys/stat.h sys/time.h sys/types.h bits/intn.h bits/offset.h bits/size.h \
        bits/file.h bits/time.h bits/wchar.h endian.h netinet/in.h getopt.h bits/getopt.h \
        err.h error.h sys/resource.h";
    for flag in ["-m64", "-m32"] {
        check(&headers.split(' ').collect::<Vec<_>>(), flag);
    }
}
