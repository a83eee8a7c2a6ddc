//! Each program in `tests/mistakes` and `tests/mistakes32` must first raise the finding that its
//! comment names, on that line; those in `tests/lookalikes` are correct, and must raise none.

use std::fs;
use std::path::{Path, PathBuf};

use crate::{Folder, project};

fn programs(folder: &str) -> Vec<PathBuf> {
    let entries = project("tests").join(folder).read_dir().unwrap();
    entries.map(|entry| entry.unwrap().path()).collect()
}

fn is_32_bit(program: &Path) -> bool {
    let names = [program.file_stem(), program.parent().unwrap().file_name()];
    names.iter().any(|name| name.unwrap().to_str().unwrap().ends_with("32"))
}

fn targets(program: &Path) -> &'static [&'static str] {
    match program.extension().unwrap().to_str().unwrap() {
        "c" => &["x86-64", "i386"],
        "cs107" => &["cs107"],
        _ if is_32_bit(program) => &["i386"],
        _ => &["x86-64"],
    }
}

/// The exit status, and each finding's kind and line.
fn run(program: &Path, target: &str) -> (i32, Vec<(String, u64)>) {
    let (folder, name) = (Folder::new(), program.file_name().unwrap().to_str().unwrap());
    folder.write(name, fs::read(program).unwrap());
    let done = folder.run(&format!("run {name} --target {target} --report report.json"));
    assert_ne!(done.status, 125, "{name} on {target}: {}", done.stderr);
    let report = folder.json("report.json");
    let findings = report["findings"].as_array().unwrap().iter().map(|finding| {
        (finding["kind"].as_str().unwrap().to_owned(), finding["line"].as_u64().unwrap())
    });
    (done.status, findings.collect())
}

#[test]
fn each_mistake_is_found_first_and_on_its_line() {
    let programs = [programs("mistakes"), programs("mistakes32")].concat();
    assert!(programs.len() > 150);
    for program in programs {
        let text = fs::read_to_string(&program).unwrap();
        let marked = text.lines().zip(1..).find_map(|(line, number)| {
            Some((line.split_once("finding: ")?.1.trim().to_owned(), number))
        });
        let marked = marked.unwrap_or_else(|| panic!("{} names no finding", program.display()));
        for target in targets(&program) {
            let (_, findings) = run(&program, target);
            assert_eq!(findings.first(), Some(&marked), "{} on {target}", program.display());
        }
    }
}

#[test]
fn correct_programs_that_look_like_mistakes_raise_nothing() {
    for program in programs("lookalikes") {
        for target in targets(&program) {
            assert_eq!(run(&program, target), (0, vec![]), "{} on {target}", program.display());
        }
    }
}
