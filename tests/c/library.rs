//! Holds libc against glibc: each program of `tests/libc` must write the same and end the same way.

use std::fs::File;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

use crate::{I386, Target, X86_64, assert_no_findings, sources, succeed};

struct Program {
    source: PathBuf,
    target: Target,
    flags: Vec<String>,
    scratch: tempfile::TempDir,
}

impl Program {
    /// gcc is kept from working out or replacing the calls itself.
    fn build(source: &Path, target: Target, flags: &[String]) -> Program {
        let scratch = tempfile::tempdir().unwrap();
        let mut gcc = target.gcc(source, &scratch.path().join("native"));
        succeed(gcc.args(flags).args(["-fno-builtin", "-lm"]));
        Program { source: source.to_owned(), target, flags: flags.to_vec(), scratch }
    }

    fn native(&self) -> Command {
        let mut native = Command::new(self.scratch.path().join("native"));
        native.arg0("./a.out");
        native
    }

    fn ours(&self) -> Command {
        let mut ours = self.target.stackbook("run", &self.source);
        ours.args(&self.flags);
        ours
    }

    /// In an empty folder, with the `.in` file beside the source as its input.
    fn run(&self, command: &mut Command) -> (String, String, i32) {
        let folder = tempfile::tempdir().unwrap();
        let input = File::open(self.source.with_extension("in")).map_or(Stdio::null(), Stdio::from);
        let Output { status, stdout, stderr } =
            command.current_dir(&folder).stdin(input).output().unwrap();
        let text = |bytes: Vec<u8>| String::from_utf8_lossy(&bytes).into_owned();
        (text(stdout), text(stderr), status.code().or(status.signal().map(|it| 128 + it)).unwrap())
    }

    fn check(&self, native: &mut Command, ours: &mut Command) {
        let report = self.scratch.path().join("report.json");
        let (expected, got) = (self.run(native), self.run(ours.arg("--report").arg(&report)));
        for (line, expected) in got.0.lines().zip(expected.0.lines()) {
            assert_eq!(line, expected, "{ours:?}");
        }
        assert_eq!((got.0.len(), got.2), (expected.0.len(), expected.2), "{ours:?}\n{}", got.1);
        // The compiler's warnings come first.
        assert!(got.1.ends_with(&expected.1), "{ours:?}\n{}", got.1);
        assert_no_findings(&report, &got.1);
    }
}

fn named(name: &str) -> PathBuf {
    sources("../libc").into_iter().find(|source| source.ends_with(name)).unwrap()
}

fn check_all(target: Target) {
    for source in sources("../libc").into_iter().filter(|source| !source.ends_with("aborts.c")) {
        let program = Program::build(&source, target, &[]);
        program.check(&mut program.native(), &mut program.ours());
    }
}

#[test]
fn on_x86_64() {
    check_all(X86_64);
}

#[test]
fn on_i386() {
    check_all(I386);
}

#[test]
fn heap_addresses_without_the_tcache() {
    for target in [X86_64, I386] {
        let program = Program::build(&named("heap_addresses.c"), target, &["-DSEED=2".to_owned()]);
        let mut native = program.native();
        native.env("GLIBC_TUNABLES", "glibc.malloc.tcache_count=0");
        program.check(
            &mut native,
            program.ours().args(["--malloc", "fastbin", "-DIN_PLACE_OF_TCACHE"]),
        );
    }
}

#[test]
fn mistakes_end_with_glibcs_message_and_signal() {
    for target in [X86_64, I386] {
        let program = Program::build(&named("aborts.c"), target, &[]);
        for mistake in (0..16).map(|number| number.to_string()) {
            let (_, message, status) = program.run(program.native().arg(&mistake));
            let ours = program.run(program.ours().args(["--args", &mistake]));
            let message = message.trim_start_matches("program: ");
            assert!(ours.1.contains(message), "mistake {mistake} lacks {message:?}: {}", ours.1);
            assert_eq!((ours.0.as_str(), ours.2), ("", status), "mistake {mistake}");
        }
    }
}
