//! Assembly, written by hand or by compilers, runs as it does on the real CPU and raises no finding.
#![cfg(all(target_os = "linux", target_arch = "x86_64"))]

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use tempfile::TempDir;

fn tests_folder() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests")
}

/// Runs a command in `folder`, and gives its exit status, output and error output.
fn outcome(folder: &TempDir, program: &str, arguments: &[&str]) -> (Option<i32>, String, String) {
    let mut command = Command::new(program);
    let output = command.args(arguments).current_dir(folder).stdin(Stdio::null()).output();
    let output = output.unwrap_or_else(|error| panic!("{program}: {error}"));
    let text = |bytes| String::from_utf8_lossy(bytes).into_owned();
    (output.status.code(), text(&output.stdout), text(&output.stderr))
}

fn succeed(folder: &TempDir, program: &str, arguments: &[&str]) {
    let (status, _, messages) = outcome(folder, program, arguments);
    assert_eq!(status, Some(0), "{program} {arguments:?}: {messages}");
}

/// The target is left for Stackbook to find.
fn check(folder: &TempDir, source: &str) {
    let native = outcome(folder, folder.path().join("native").to_str().unwrap(), &[]);
    assert_eq!(
        outcome(folder, env!("CARGO_BIN_EXE_stackbook"), &["run", source]),
        native,
        "{source}"
    );
}

/// Each file's name says its bits.
#[test]
fn handwritten() {
    let here = tests_folder().join("asm");
    let mut checked = 0;
    for path in here.read_dir().unwrap().map(|entry| entry.unwrap().path()) {
        let bits =
            if path.file_name().unwrap().to_str().unwrap().contains("32_") { 32 } else { 64 };
        let (assembler, mode) = match path.extension().and_then(|it| it.to_str()) {
            Some("s") => ("as", format!("--{bits}")),
            Some("asm") => ("nasm", format!("-felf{bits}")),
            _ => continue,
        };
        let (folder, source) = (TempDir::new().unwrap(), path.to_str().unwrap());
        succeed(
            &folder,
            assembler,
            &[&mode, "-I", here.to_str().unwrap(), source, "-o", "native.o"],
        );
        let has_start = std::fs::read_to_string(&path).unwrap().contains("_start:");
        let start = if has_start { "-nostartfiles" } else { "-w" };
        succeed(
            &folder,
            "gcc",
            &[&format!("-m{bits}"), "-no-pie", start, "native.o", "-o", "native"],
        );
        check(&folder, source);
        checked += 1;
    }
    assert!(checked >= 8);
}

fn check_listing(source: &str, mode: &str, compiler: &str) {
    let (folder, source) = (TempDir::new().unwrap(), tests_folder().join("c").join(source));
    let source = source.to_str().unwrap();
    succeed(&folder, "gcc", &[mode, "-w", source, "-lm", "-o", "native"]);
    let mut words: Vec<&str> = compiler.split(' ').collect();
    words.extend([mode, "-w", "-S", source, "-o", "listing.s"]);
    succeed(&folder, words[0], &words[1..]);
    check(&folder, "listing.s");
}

#[test]
fn listings() {
    check_listing("correct/many_kinds_of_argument.c", "-m64", "gcc -Og -g");
    check_listing("correct/many_kinds_of_argument.c", "-m32", "clang -O2");
    check_listing("correct/grid_and_jump.c", "-m64", "gcc -O1 -masm=intel");
    check_listing("course/linked.c", "-m32", "gcc -O2 -fstack-protector-all");
    check_listing("course/strings.c", "-m64", "gcc -O2 -D_FORTIFY_SOURCE=2");
}

/// There is no macOS SDK to be had here, so clang reads Linux's headers.
#[test]
fn listings_for_macos() {
    const CLANG: &str = "clang -target x86_64-apple-macos -U__nonnull -isystem /usr/include \
                         -isystem /usr/include/x86_64-linux-gnu";
    check_listing("course/records.c", "-m64", &format!("{CLANG} -O0 -g"));
    check_listing("course/grids.c", "-m64", &format!("{CLANG} -O2"));
}
