//! The CS107 machine from source text to the end of a run.

mod assembly;
mod compiled;
mod mistakes;
mod spelling;

use std::sync::Arc;

use program::files::NoFiles;
use program::{Built, Diagnostic, Image, Object, Source, Syntax, Target, link};
use runtime::{GuestFiles, Libc, Options, Pause, Process, Run};

fn assemble(text: &str) -> Built<Object> {
    let options = asm::Options { target: Some(Target::Cs107), ..Default::default() };
    asm::assemble(&Source::new("test.cs107", text), &options, &NoFiles).map(|it| it.object)
}

fn compile(text: &str) -> Built<Object> {
    let options = cc::Options { target: Target::Cs107, ..Default::default() };
    cc::compile(&Source::new("test.c", text), &options, &NoFiles)
}

fn succeed<T>(built: Built<T>) -> T {
    let rendered: Vec<_> = built.diagnostics.iter().map(|it| it.render(false)).collect();
    built.value.unwrap_or_else(|| panic!("{}", rendered.join("\n")))
}

fn first_error<T>(built: Built<T>) -> Diagnostic {
    built.diagnostics.into_iter().find(Diagnostic::is_error).expect("it should have been refused")
}

fn link(objects: impl IntoIterator<Item = Built<Object>>, roots: &[&str]) -> Arc<Image> {
    let objects: Vec<_> = objects.into_iter().map(succeed).map(Arc::new).collect();
    let options = link::Options { roots, ..Default::default() };
    Arc::new(succeed(link::link(Target::Cs107, &objects, &Libc, options)))
}

/// Each instruction of the object, as the disassembler writes it.
fn listing(object: Built<Object>) -> Vec<String> {
    let image = link([object], &[]);
    let module = &image.modules[0];
    let name = |address| {
        let (symbol, distance) = image.site(address)?.symbol()?;
        (distance == 0).then(|| symbol.name.clone())
    };
    let (bytes, start) = (&module.contents[0], module.section_addresses[0]);
    asm::disassemble(Target::Cs107, Syntax::Att, bytes, start, &name).map(|it| it.text).collect()
}

struct Outcome {
    status: u8,
    output: String,
    /// Each one's kind and line.
    findings: Vec<(&'static str, u32)>,
}

fn run(objects: impl IntoIterator<Item = Built<Object>>) -> Outcome {
    let image = link(objects, &["_start"]);
    let options = Options { stdin: Some(Vec::new()), ..Default::default() };
    let process = Process::start(image.clone(), &options, GuestFiles::new(Arc::new(NoFiles)));
    let mut run = Run::new(process, 10_000_000);
    while run.resume(u64::MAX) != Pause::Ended {}
    for finding in run.findings() {
        let replayed = run.at(finding.step + 1);
        assert!(replayed.machine().findings().contains(finding), "a replay misses {finding:?}");
    }
    let output = run.output().to_vec();
    let line = |pc| image.location(pc).map_or(0, |location| location.line);
    Outcome {
        status: run.ending().unwrap().status(),
        output: String::from_utf8(output).unwrap(),
        findings: run.findings().iter().map(|it| (it.kind.name(), line(it.pc))).collect(),
    }
}
