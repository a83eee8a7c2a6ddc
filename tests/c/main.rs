//! Holds the compiler against gcc on both x86 targets: what programs do, and their frames.
#![cfg(all(target_os = "linux", target_arch = "x86_64"))]

mod abi;
mod cs107;
mod frames;
mod library;
mod programs;
mod refusals;

use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

const X86_64: Target = Target { name: "x86-64", gcc_flag: "-m64", word: 8 };
const I386: Target = Target { name: "i386", gcc_flag: "-m32", word: 4 };

#[derive(Clone, Copy)]
struct Target {
    name: &'static str,
    gcc_flag: &'static str,
    word: i64,
}

impl Target {
    /// gcc as Stackbook imitates it.
    fn gcc(self, source: &Path, output: &Path) -> Command {
        let mut gcc = Command::new("gcc");
        gcc.args([self.gcc_flag, "-O0", "-w", "-fno-pie", "-no-pie", "-fcf-protection=none"]);
        gcc.arg("-fno-stack-protector").arg(source).arg("-o").arg(output);
        gcc
    }

    fn stackbook(self, verb: &str, source: &Path) -> Command {
        let mut stackbook = Command::new(env!("CARGO_BIN_EXE_stackbook"));
        stackbook.arg(verb).arg(source).args(["--target", self.name]);
        stackbook
    }
}

/// The C files in a folder beside this file.
fn sources(folder: &str) -> Vec<PathBuf> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/c").join(folder);
    let paths = folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
    let mut sources: Vec<_> = paths.filter(|it| it.extension() == Some("c".as_ref())).collect();
    assert!(!sources.is_empty(), "no C files in {}", folder.display());
    sources.sort();
    sources
}

fn run(command: &mut Command) -> Output {
    let output = command.stdin(Stdio::null()).output();
    output.unwrap_or_else(|error| panic!("{command:?}: {error}"))
}

/// Its standard output.
fn succeed(command: &mut Command) -> String {
    let Output { status, stdout, stderr } = run(command);
    let (stdout, stderr) = (String::from_utf8_lossy(&stdout), String::from_utf8_lossy(&stderr));
    assert!(status.success(), "{command:?}: {status}\n{stdout}{stderr}");
    stdout.into_owned()
}

fn assert_no_findings(report: &Path, context: &str) {
    let report: serde_json::Value =
        serde_json::from_slice(&std::fs::read(report).unwrap()).unwrap();
    assert_eq!(report["findings"], serde_json::json!([]), "{context}");
}
