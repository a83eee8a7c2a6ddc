//! What mutation starts from: the project's own tests, notebooks and manual, and its keywords.

use std::collections::BTreeSet;
use std::path::Path;

use program::files::NoFiles;
use program::object::SectionKind;
use program::{Source, Target};
use serde_json::{Value, json};

use crate::Trial;
use crate::cells::DIVIDER;
use crate::conversations::conversations;
use crate::sources::{AS_CELLS, UNUSUAL, target_of};

const LARGEST_SEED: usize = 6000;
const GALLERY: &str = "kernel/diagram/tests/gallery/programs";
const CELL_TESTS: &str = "kernel/notebook/tests";

impl Trial {
    pub fn seeds(self) -> Vec<Vec<u8>> {
        let transcripts = |mark: &str| having(mark, literals(CELL_TESTS).into_iter().map(cells_of));
        let mut seeds = match self {
            Trial::C => {
                let messages = texts(&["kernel/cc/tests"], "txt");
                let programs = texts(&["tests", GALLERY], "c").into_iter().map(with_own_header);
                let cases = messages.iter().flat_map(|it| it.split("---\n")).map(str::to_owned);
                in_variants(programs.chain(cases).chain(transcripts(";")).collect())
            }
            Trial::Preprocessor => {
                let mut files = texts(&["kernel/cc/tests"], "txt");
                files.extend(texts(&["tests/c/features"], "c").into_iter().map(with_own_header));
                files.extend(literals("kernel/cc/tests"));
                let cases = files.iter().flat_map(|it| it.split("---\n")).map(str::to_owned);
                in_variants(having("#define", cases.clone()).chain(having("#if", cases)).collect())
            }
            Trial::Att | Trial::Intel | Trial::Nasm => {
                let mut all = texts(&["tests", GALLERY], "s");
                all.extend(texts(&["tests", GALLERY], "asm"));
                let included = texts(&["tests/asm"], "inc").concat();
                for text in all.iter_mut().filter(|it| it.contains(".inc\"")) {
                    *text += &format!("{DIVIDER}{included}");
                }
                all.extend(
                    literals("kernel/asm/tests").iter().map(|it| it.replace(['«', '»'], "")),
                );
                all.extend(transcripts("%%asm"));
                all.retain(|text| self.may_read(text));
                in_variants(all)
            }
            Trial::Cs107 => {
                let mut all = texts(&["tests", GALLERY], "cs107");
                all.extend(literals("kernel/runtime/tests/cs107"));
                all.extend(having("%%cs107", course().iter().flat_map(sources)));
                in_variants(all)
            }
            Trial::Commands => {
                commands_on_programs().chain(transcripts("%")).map(String::into_bytes).collect()
            }
            Trial::Wire => programs().iter().flat_map(|it| conversations(it)).collect(),
            Trial::Notebooks => course().iter().flat_map(excerpts).collect(),
            Trial::Emulator => machine_code(),
        };
        seeds.retain(|seed| seed.len() <= LARGEST_SEED);
        seeds
    }

    /// The words in the string literals of the code that is tried.
    pub(crate) fn keywords(self) -> Vec<String> {
        let folder = match self {
            Trial::C => "kernel/cc/src",
            Trial::Preprocessor => "kernel/cc/src/preprocess",
            Trial::Att | Trial::Intel | Trial::Nasm => "kernel/asm/src/text",
            Trial::Cs107 => "kernel/asm/src/cs107",
            Trial::Commands | Trial::Notebooks | Trial::Emulator => "kernel/notebook/src",
            Trial::Wire => "kernel/jupyter/src",
        };
        let is_keyword = |it: &String| (1..30).contains(&it.len()) && !it.contains([' ', '{']);
        let words: BTreeSet<String> = literals(folder).into_iter().filter(is_keyword).collect();
        words.into_iter().collect()
    }

    fn may_read(self, text: &str) -> bool {
        let is_att = ["%r", "%e", "$"].iter().any(|it| text.contains(it)) && !text.contains('[');
        let has_dots = text.lines().any(|line| line.trim_start().starts_with(".globl"));
        match self {
            Trial::Att => is_att || text.starts_with('.'),
            Trial::Intel => !is_att || text.starts_with('.'),
            _ => !is_att && !has_dots,
        }
    }
}

/// The files below these folders of the project, in order of name.
fn texts(folders: &[&str], extension: &str) -> Vec<String> {
    let project = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    let walk = |folder| walkdir::WalkDir::new(project.join(folder)).sort_by_file_name();
    let paths = folders.iter().flat_map(walk).map(|entry| entry.unwrap().into_path());
    let paths = paths.filter(|path| path.extension() == Some(extension.as_ref()));
    paths.map(|path| String::from_utf8_lossy(&std::fs::read(path).unwrap()).into_owned()).collect()
}

/// The string literals of the Rust files below a folder, near enough.
fn literals(folder: &str) -> Vec<String> {
    let mut found = Vec::new();
    for text in texts(&[folder], "rs") {
        let text = text.replace("'\"'", "").replace("\\\"", "\u{1}");
        let mut rest = text.as_str();
        while let Some((before, after)) = rest.split_once('"') {
            let end = if before.ends_with("r#") { "\"#" } else { "\"" };
            let Some((literal, after)) = after.split_once(end) else { break };
            let is_raw = before.ends_with(['r', '#']);
            let literal = if is_raw { literal.to_owned() } else { literal.replace("\\n", "\n") };
            found.push(literal.replace('\u{1}', "\""));
            rest = after;
        }
    }
    found
}

fn having<I: Iterator<Item = String>>(mark: &str, all: I) -> impl Iterator<Item = String> + use<I> {
    let mark = mark.to_owned();
    all.filter(move |text| text.contains(&mark))
}

/// A transcript without what it expects.
fn cells_of(transcript: String) -> String {
    let is_code = |line: &&str| !["==> ", "=/> ", "<== "].iter().any(|it| line.starts_with(it));
    transcript.lines().map(str::trim_start).filter(is_code).flat_map(|line| [line, "\n"]).collect()
}

fn with_own_header(program: String) -> String {
    match program.contains("\"check.h\"") {
        true => {
            let header = include_str!("../../tests/c/features/check.h");
            format!("{}{DIVIDER}{header}", program.replace("check.h", "own.h"))
        }
        false => program,
    }
}

/// Puts a variant before each text, in turn.
fn in_variants(texts: Vec<String>) -> Vec<Vec<u8>> {
    let seed = |(index, text): (usize, String)| {
        let has_file = text.contains("own.h") || text.contains(".inc");
        let is_cells = !has_file && (index % 5 == 0 || text.contains(DIVIDER));
        let flags = u8::from(is_cells) * AS_CELLS + u8::from(index % 2 == 0) * UNUSUAL;
        [&[b'@' + flags + (index % 3) as u8], text.as_bytes()].concat()
    };
    texts.into_iter().enumerate().map(seed).collect()
}

fn course() -> Vec<Value> {
    let files = texts(&["notebooks", "tests/saved"], "ipynb");
    files.iter().map(|text| serde_json::from_str(text).unwrap()).collect()
}

fn sources(notebook: &Value) -> impl Iterator<Item = String> {
    let cells = notebook["cells"].as_array().unwrap().iter();
    let lines = cells.filter_map(|cell| cell["source"].as_array());
    lines.map(|lines| lines.iter().filter_map(Value::as_str).collect())
}

/// Each two cells as a notebook, with their pictures cut short.
fn excerpts(notebook: &Value) -> impl Iterator<Item = Vec<u8>> {
    notebook["cells"].as_array().unwrap().chunks(2).map(|cells| {
        let mut cells = cells.to_vec();
        let outputs = cells.iter_mut().filter_map(|cell| cell.get_mut("outputs")?.as_array_mut());
        for data in outputs.flatten().filter_map(|it| it.get_mut("data")?.as_object_mut()) {
            data.values_mut()
                .filter(|it| it.to_string().len() > 300)
                .for_each(|it| *it = json!([""]));
        }
        let metadata = &notebook["metadata"];
        let excerpt =
            json!({"cells": cells, "metadata": metadata, "nbformat": 4, "nbformat_minor": 5});
        excerpt.to_string().into_bytes()
    })
}

/// Small programs of every kind, each as a cell.
fn programs() -> Vec<String> {
    let mut programs = Vec::new();
    for (extension, header) in [("c", "c"), ("s", "asm"), ("asm", "asm"), ("cs107", "cs107")] {
        for text in texts(&[GALLERY, CELL_TESTS], extension) {
            let target = Target::ALL[programs.len() % Target::ALL.len()];
            let flags = if header == "c" { format!(" --target {target}") } else { String::new() };
            programs.push(format!("%%{header}{flags}\n{text}"));
        }
    }
    programs
}

/// Each command that the tests and the manual give, a few at a time, after one program or another.
fn commands_on_programs() -> impl Iterator<Item = String> {
    let programs = programs();
    let mut pages = texts(&["docs"], "md");
    pages.extend(literals(CELL_TESTS));
    let pieces = pages.iter().flat_map(|page| page.split(['`', '\n'])).map(str::trim);
    let is_command = |it: &&str| it.starts_with('%') && !it.starts_with("%%");
    let commands: BTreeSet<&str> = pieces.filter(is_command).collect();
    let commands: Vec<String> = commands.iter().map(|it| format!("{DIVIDER}{it}\n")).collect();
    (0..commands.len()).map(move |index| {
        let some = [1, 7, 31].map(|stride| commands[index * stride % commands.len()].as_str());
        programs[index % programs.len()].clone() + &some.concat()
    })
}

/// Stretches of the compiler's code for each target, each from the start of a line.
fn machine_code() -> Vec<Vec<u8>> {
    let mut seeds = Vec::new();
    for text in texts(&["tests/c/workloads", "tests/lookalikes", GALLERY], "c") {
        for variant in 0..3 {
            let options = cc::Options { target: target_of(variant), ..Default::default() };
            let built = cc::compile(&Source::new("seed", &text), &options, &NoFiles);
            let sections = built.value.into_iter().flat_map(|object| object.sections);
            for code in sections.filter(|section| section.kind == SectionKind::Text) {
                for line in code.lines.iter().step_by(16) {
                    let bytes = code.bytes[line.offset as usize..].iter().take(64);
                    seeds.push([variant].iter().chain(bytes).copied().collect());
                }
            }
        }
    }
    seeds
}
