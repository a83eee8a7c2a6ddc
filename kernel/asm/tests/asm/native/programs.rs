//! Whole programs, ours and the compilers', give the sections that the real assembler gives.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;

use asm::Options;
use program::object::{Language, SectionKind};
use program::{FileError, Files, Source, Syntax, Target};

use super::{Native, tests_folder};

struct Beside;

impl Files for Beside {
    fn read(&self, path: &str) -> Result<Arc<[u8]>, FileError> {
        std::fs::read(tests_folder("asm").join(path))
            .map(Arc::from)
            .map_err(|_| FileError::NotFound)
    }
}

/// The syntax and the target must be found from the text alone.
fn check(name: &str, text: &str, syntax: Syntax, target: Target) {
    let built = asm::assemble(&Source::new(name, text), &Options::default(), &Beside);
    let messages: Vec<_> = built.diagnostics.iter().map(|it| it.render(false)).collect();
    let object = built.value.unwrap_or_else(|| panic!("{}", messages.join("\n"))).object;
    assert_eq!((object.language, object.target), (Language::Assembly(syntax), target), "{name}");
    let (native, messages) = Native::assemble(text, syntax, target);
    let native = native.unwrap_or_else(|| panic!("{name}: {messages}"));
    for section in object.sections.iter().filter(|section| section.kind != SectionKind::Bss) {
        let mut expected = native.section(&section.name);
        for relocation in &section.relocations {
            let field = expected.iter_mut().skip(relocation.offset as usize);
            field.take(relocation.size.into()).for_each(|byte| *byte = 0);
        }
        let length = expected.len().max(section.bytes.len());
        if let Some(at) = (0..length).find(|&at| expected.get(at) != section.bytes.get(at)) {
            let line = section.line_at(at as u32).map(|line| line.location.text());
            let near = |bytes: &[u8]| format!("{:02x?}", &bytes[at..bytes.len().min(at + 8)]);
            let (ours, theirs) = (near(&section.bytes), near(&expected));
            panic!("{name}, {}+{at:#x}, {line:?}: {ours} for {theirs}", section.name);
        }
    }
}

fn files_in(folder: &Path, extensions: &[&str]) -> Vec<PathBuf> {
    let paths = folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
    let is_wanted =
        |path: &PathBuf| extensions.iter().any(|it| path.extension() == Some(it.as_ref()));
    let mut paths: Vec<_> = paths.filter(is_wanted).collect();
    paths.sort();
    assert!(!paths.is_empty());
    paths
}

/// Each file's name starts with its dialect and its bits.
#[test]
fn handwritten() {
    for path in files_in(&tests_folder("asm"), &["s", "asm"]) {
        let name = path.file_name().unwrap().to_str().unwrap();
        let (dialect, rest) = name.split_at(name.find(|c: char| c.is_ascii_digit()).unwrap());
        let syntax = match dialect {
            "att" => Syntax::Att,
            "intel" => Syntax::Intel,
            _ => Syntax::Nasm,
        };
        let target = if rest.starts_with("32") { Target::I386 } else { Target::X86_64 };
        check(name, &std::fs::read_to_string(&path).unwrap(), syntax, target);
    }
}

/// Each C test is compiled in one of these ways, in turn.
#[test]
fn compiled() {
    let ways = [
        "gcc -O0",
        "gcc -O2 -g",
        "gcc -O1 -masm=intel",
        "clang -O2 -fno-addrsig",
        "gcc -Os -fno-pie",
    ];
    let paths =
        ["c/course", "c/correct", "c/workloads"].map(|it| files_in(&tests_folder(it), &["c"]));
    for (index, path) in paths.iter().flatten().enumerate() {
        let target = [Target::X86_64, Target::I386][index % 2];
        let way = ways[index % ways.len()];
        let mut words = way.split(' ');
        let mut command = Command::new(words.next().unwrap());
        command.args(words).args([&format!("-m{}", 8 * target.word()), "-w", "-S", "-o-"]);
        let output = command.arg(path).output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        let syntax = if way.contains("intel") { Syntax::Intel } else { Syntax::Att };
        let name = format!("{} by {way}", path.display());
        check(&name, &String::from_utf8_lossy(&output.stdout), syntax, target);
    }
}
