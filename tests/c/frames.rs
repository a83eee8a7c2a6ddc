//! Each variable must lie where gcc's debug information says.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::process::Command;

use crate::{I386, Target, X86_64, sources, succeed};

/// For each function, its variables with their offsets from the frame pointer.
type Frames = BTreeMap<String, BTreeSet<(String, i64)>>;

fn gcc_frames(source: &Path, target: Target, canary: bool) -> Frames {
    let scratch = tempfile::tempdir().unwrap();
    let object = scratch.path().join("frames.o");
    let protector = canary.then_some("-fstack-protector-strong");
    succeed(target.gcc(source, &object).args(["-g", "-c"]).args(protector));
    let dump = succeed(Command::new("readelf").arg("--debug-dump=info").arg(object));

    let mut frames = Frames::new();
    let mut function = "";
    for entry in dump.split("Abbrev Number") {
        let name_line = entry.lines().find(|line| line.contains("DW_AT_name"));
        let Some(name) = name_line.and_then(|line| line.split_whitespace().last()) else {
            continue;
        };
        let offset = entry.split_once("(DW_OP_fbreg: ").and_then(|(_, rest)| rest.split_once(')'));
        if entry.contains("DW_TAG_subprogram") && entry.contains("DW_AT_low_pc") {
            function = name;
        } else if let Some(offset) = offset.and_then(|(number, _)| number.parse::<i64>().ok()) {
            let variable = (name.to_owned(), offset + 2 * target.word);
            frames.entry(function.to_owned()).or_default().insert(variable);
        }
    }
    if target.word == 4 {
        // gcc realigns the stack there.
        frames.remove("main");
    }
    frames
}

fn our_frames(source: &Path, target: Target, canary: bool) -> Frames {
    let mut layout = target.stackbook("layout", source);
    let json = succeed(layout.args(["--json", "--canary", if canary { "on" } else { "off" }]));
    let layout: serde_json::Value = serde_json::from_str(&json).unwrap();
    let name = |it: &serde_json::Value| it["name"].as_str().unwrap().to_owned();
    let frame = |function: &serde_json::Value| {
        let variables = function["variables"].as_array().unwrap().iter();
        (name(function), variables.map(|it| (name(it), it["offset"].as_i64().unwrap())).collect())
    };
    layout["functions"].as_array().unwrap().iter().map(frame).collect()
}

/// Other versions of gcc than 12 differ in a few functions.
fn check(target: Target, canary: bool) {
    let (mut functions, mut different) = (0, Vec::new());
    for source in sources("course") {
        let ours = our_frames(&source, target, canary);
        for (name, expected) in gcc_frames(&source, target, canary) {
            functions += 1;
            if !expected.is_subset(&ours[&name]) {
                different.push(format!("{name}: gcc {expected:?}, ours {:?}", ours[&name]));
            }
        }
    }
    assert!(functions > 50 && different.len() * 100 <= functions * 3, "{}", different.join("\n"));
}

#[test]
fn on_x86_64() {
    check(X86_64, false);
}

#[test]
fn on_i386() {
    check(I386, false);
}

#[test]
fn with_canaries() {
    check(X86_64, true);
    check(I386, true);
}
