//! Each program must print what gcc's build of it prints, succeed, and raise no finding.

use std::path::Path;
use std::process::Command;

use crate::{I386, Target, X86_64, assert_no_findings, run, sources, succeed};

fn check(source: &Path, target: Target, flags: &[&str], our_flags: &[&str]) {
    let scratch = tempfile::tempdir().unwrap();
    let (native, report) = (scratch.path().join("native"), scratch.path().join("report.json"));
    succeed(target.gcc(source, &native).args(flags).arg("-lm"));
    let expected = succeed(&mut Command::new(native));

    let mut stackbook = target.stackbook("run", source);
    let ours = run(stackbook.args(flags).args(our_flags).arg("--report").arg(&report));
    let context = format!("{stackbook:?}\n{}", String::from_utf8_lossy(&ours.stderr));
    let printed = String::from_utf8_lossy(&ours.stdout);
    for (line, expected) in printed.lines().zip(expected.lines()) {
        assert_eq!(line, expected, "{context}");
    }
    assert_eq!((ours.status.code(), printed.len()), (Some(0), expected.len()), "{context}");
    assert_no_findings(&report, &context);
}

fn check_folder(folder: &str, flags: &[&str], our_flags: &[&str]) {
    for source in sources(folder) {
        for target in [X86_64, I386] {
            check(&source, target, flags, our_flags);
        }
    }
}

#[test]
fn language_features() {
    check_folder("features", &[], &[]);
}

#[test]
fn course_programs() {
    check_folder("course", &[], &[]);
}

#[test]
fn correct_idioms_with_and_without_canaries() {
    check_folder("correct", &[], &[]);
    check_folder("correct", &[], &["--canary", "on"]);
}

#[test]
fn workloads() {
    check_folder("workloads", &["-DN=12"], &[]);
}

#[test]
fn csmith_programs() {
    let scratch = tempfile::tempdir().unwrap();
    // These end quickly.
    for seed in ["1", "2", "3", "4"] {
        let source = scratch.path().join(format!("seed_{seed}.c"));
        let mut csmith = Command::new("csmith");
        succeed(csmith.current_dir(&scratch).args(["--seed", seed, "-o"]).arg(&source));
        for target in [X86_64, I386] {
            check(&source, target, &["-I/usr/include/csmith"], &[]);
        }
    }
}
