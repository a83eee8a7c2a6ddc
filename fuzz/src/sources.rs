//! Source text, as a file or as cells: built, linked and run for a little while.

use std::sync::Arc;

use notebook::CellLanguage;
use program::files::FileError;
use program::{Built, Files, Image, Object, Source, Syntax, Target, link};
use runtime::{GuestFiles, Libc, Process, Run};

use crate::agreement::check_paths_agree;
use crate::cells::{self, DIVIDER, STEPS};

/// The bit of a variant that makes the text cells rather than a file.
pub const AS_CELLS: u8 = 4;
/// The bit that turns on canaries for C, and leaves the target and syntax of assembly unsaid.
pub const UNUSUAL: u8 = 8;

pub fn target_of(variant: u8) -> Target {
    [Target::X86_64, Target::I386, Target::Cs107, Target::X86_64][usize::from(variant % 4)]
}

/// What follows a file's first divider is the text of `own.h`, and of any `.inc` file.
struct Included(Arc<[u8]>);

impl Files for Included {
    fn read(&self, path: &str) -> Result<Arc<[u8]>, FileError> {
        let is_known = path == "own.h" || path.ends_with(".inc");
        is_known.then(|| self.0.clone()).ok_or(FileError::NotFound)
    }
}

fn file(bytes: &[u8]) -> (Arc<Source>, Included) {
    let divider = bytes.windows(DIVIDER.len()).position(|it| it == DIVIDER.as_bytes());
    let (text, rest) = bytes.split_at(divider.unwrap_or(bytes.len()));
    (Source::from_bytes("trial", text), Included(rest.get(DIVIDER.len()..).unwrap_or(&[]).into()))
}

pub fn c(variant: u8, bytes: &[u8]) {
    let (target, canary) = (target_of(variant), variant & UNUSUAL != 0);
    if variant & AS_CELLS != 0 {
        let setup = format!("%set target {target}\n%set canary {}", if canary { "on" } else { "" });
        return cells::execute(CellLanguage::C, &setup, &String::from_utf8_lossy(bytes));
    }
    let (source, files) = file(bytes);
    let options = cc::Options { target, canary, ..Default::default() };
    if let Some(object) = outcome(cc::compile(&source, &options, &files)) {
        run(object);
    }
}

pub fn preprocessor(bytes: &[u8]) {
    let (source, files) = file(bytes);
    outcome(cc::preprocess_assembly(&source, &Default::default(), &files));
    outcome(cc::check(&source, &Default::default(), &files));
}

/// With no syntax, the text is CS107's.
pub fn assembly(syntax: Option<Syntax>, variant: u8, bytes: &[u8]) {
    let target = if syntax.is_some() { target_of(variant % 2) } else { Target::Cs107 };
    let is_said = variant & UNUSUAL == 0 || syntax.is_none();
    if variant & AS_CELLS != 0 {
        let language = syntax.map_or(CellLanguage::Cs107, |_| CellLanguage::Assembly);
        let setup = if is_said { format!("%set target {target}") } else { String::new() };
        return cells::execute(language, &setup, &String::from_utf8_lossy(bytes));
    }
    let (source, files) = file(bytes);
    let (target, syntax) = (is_said.then_some(target), syntax.filter(|_| is_said));
    let options = asm::Options { target, syntax, ..Default::default() };
    if let Some(assembled) = outcome(asm::assemble(&source, &options, &files)) {
        run(assembled.object);
    }
}

/// A stage gives a value or says why not, and all that it says can be shown.
fn outcome<T>(built: Built<T>) -> Option<T> {
    assert_eq!(built.value.is_none(), built.diagnostics.iter().any(|it| it.is_error()));
    assert!(built.diagnostics.iter().all(|it| !it.render(false).is_empty()));
    built.value
}

pub fn linked(object: Object) -> Option<Arc<Image>> {
    let options = link::Options { roots: &["_start"], ..Default::default() };
    outcome(link::link(object.target, &[Arc::new(object)], &Libc, options)).map(Arc::new)
}

fn run(object: Object) {
    let Some(image) = linked(object) else { return };
    let options = runtime::Options { stdin: Some(b"12 words\n".into()), ..Default::default() };
    let files = GuestFiles::new(Arc::new(program::files::NoFiles));
    let mut run = Run::new(Process::start(image, &options, files), STEPS);
    run.resume(STEPS);
    check_paths_agree("the trial", &run, STEPS / 2);
}
