//! Our own programs and notebooks, with seeded slips in them, never panic or hang on the way
//! through compiling, running, explaining and drawing. `PROPTEST_CASES` sets how many are tried.

use std::path::{Path, PathBuf};

use notebook::{Document, Session};
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

use crate::{Collector, with_session};

const NUMBERS: [&str; 8] =
    ["0", "-1", "3", "64", "65536", "2147483647", "-9223372036854775808", "1e308"];
const TYPES: [&str; 7] = ["int", "char", "long", "void", "double", "_Bool", "long double"];
const NOISE: [&str; 10] = ["", "栈", "\0", "\"", "\\", "(", "*", "#", "%", "// @show é\n"];
const COMMANDS: [&str; 12] = [
    "%stack --detail bytes",
    "%memory",
    "%heap",
    "%registers",
    "%calls",
    "%disasm",
    "%link",
    "%step 3",
    "%finish --back",
    "%goto 9",
    "%x/8gx $rsp",
    "%print *p + 1",
];

/// Which kind of slip, where, and with what.
type Slip = (u8, Index, Index);

fn slips() -> impl Strategy<Value = Vec<Slip>> {
    proptest::collection::vec((0..5u8, any::<Index>(), any::<Index>()), 1..3)
}

/// Most slips swap a word for another of its kind, so that the program still builds.
fn slipped(text: &str, slips: &[Slip]) -> String {
    let is_word = |letter: char| letter.is_alphanumeric() || letter == '_';
    let mut pieces = Vec::new();
    for piece in text.split_inclusive(|letter| !is_word(letter)) {
        let (word, rest) = piece.split_at(piece.trim_end_matches(|it| !is_word(it)).len());
        pieces.extend([word, rest]);
    }
    for (kind, place, choice) in slips {
        let fits = |piece: &str| match kind {
            0 | 1 => piece.starts_with(char::is_numeric),
            2 => TYPES.contains(&piece),
            3 => piece.starts_with(char::is_alphabetic),
            _ => true,
        };
        let places: Vec<usize> = (0..pieces.len()).filter(|&at| fits(pieces[at])).collect();
        if !places.is_empty() {
            pieces[*place.get(&places)] = match kind {
                0 | 1 => *choice.get(&NUMBERS),
                2 => *choice.get(&TYPES),
                3 => pieces[*choice.get(&places)],
                _ => *choice.get(&NOISE),
            };
        }
    }
    pieces.concat()
}

fn samples(folders: &[&str], extensions: &[&str]) -> impl Strategy<Value = PathBuf> + use<> {
    let project = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let entries = folders.iter().flat_map(|folder| project.join(folder).read_dir().unwrap());
    let mut paths: Vec<PathBuf> = entries.map(|entry| entry.unwrap().path()).collect();
    paths.retain(|path| extensions.iter().any(|it| path.extension() == Some(it.as_ref())));
    paths.sort();
    select(paths)
}

fn survive(session: &mut Session, code: &str) {
    session.execute("%set limit 20000", 1, &mut Collector::default()).unwrap();
    if let Err(failure) = session.execute(code, 2, &mut Collector::default()) {
        assert_ne!(failure.ename, "InternalError", "{}\n{code}", failure.evalue);
    }
}

fn config(cases: u32) -> ProptestConfig {
    let fixed = ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    };
    proptest::test_runner::contextualize_config(fixed)
}

proptest! {
    #![proptest_config(config(100))]

    #[test]
    fn programs_and_commands(
        path in samples(&["tests/mistakes", "tests/lookalikes", "tests/asm"], &["c", "s", "asm"]),
        target in select(&["x86-64", "i386", "cs107"][..]),
        command in select(&COMMANDS[..]),
        slips in slips(),
    ) {
        let is_c = path.extension().unwrap() == "c";
        let header = if is_c { format!("%%c --target {target}") } else { "%%asm".to_owned() };
        let code = slipped(&std::fs::read_to_string(path).unwrap(), &slips);
        with_session(|session| {
            for cell in [&format!("{header}\n{code}"), command, &slipped(command, &slips)] {
                survive(session, cell);
            }
        });
    }
}

proptest! {
    #![proptest_config(config(10))]

    #[test]
    fn the_courses_cells(path in samples(&["notebooks"], &["ipynb"]), slips in slips()) {
        let notebook: serde_json::Value = serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap();
        let cells = notebook["cells"].as_array().unwrap().iter();
        with_session(|session| {
            for (index, cell) in cells.filter(|cell| cell["cell_type"] == "code").enumerate() {
                let lines = cell["source"].as_array().unwrap().iter();
                let code: String = lines.filter_map(|line| line.as_str()).collect();
                survive(session, &if index % 2 == 0 { code } else { slipped(&code, &slips) });
            }
        });
    }
}

#[test]
fn any_part_of_a_notebook_may_have_the_wrong_type() {
    let output = serde_json::json!({"output_type": "display_data", "data": {"text/plain": "1"}, "metadata": {"stackbook": {}}});
    let whole = serde_json::json!({
        "cells": [{"cell_type": "code", "source": ["1"], "metadata": {"tags": []}, "outputs": [output]}],
        "metadata": {"kernelspec": {"name": "stackbook"}},
    });
    let parts = [
        "/metadata/kernelspec",
        "/cells/0/source",
        "/cells/0/source/0",
        "/cells/0/metadata",
        "/cells/0/metadata/tags",
        "/cells/0/outputs",
        "/cells/0/outputs/0",
        "/cells/0/outputs/0/data/text~1plain",
        "/cells/0/outputs/0/metadata/stackbook",
    ];
    for part in parts {
        for odd in ["null", "-1", "\"\"", "[[]]", "{}"] {
            let mut notebook = whole.clone();
            *notebook.pointer_mut(part).unwrap() = odd.parse().unwrap();
            let mut document: Document = serde_json::from_value(notebook).unwrap();
            assert!(document.execute(&Default::default()).is_empty(), "{part} {odd}");
        }
    }
}
