//! Builds and runs the programs that the gallery draws.

use std::path::Path;
use std::sync::Arc;

use program::files::NoFiles;
use program::{Built, Source, Target, link};
use runtime::{GuestFiles, Libc, MallocMode, Process, Run};

const LIMIT: u64 = 20_000_000;

/// A file of `programs/`.
pub fn source(name: &str) -> Arc<Source> {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/gallery/programs").join(name);
    Source::new(name, &std::fs::read_to_string(path).unwrap())
}

pub fn built<T>(built: Built<T>) -> T {
    let messages: Vec<String> = built.diagnostics.iter().map(|it| it.render(false)).collect();
    built.value.unwrap_or_else(|| panic!("{}", messages.join("\n")))
}

/// A whole program; or assembly with no label at its start, as the live process's first cell.
pub fn run(source: &Arc<Source>, target: Target) -> Run {
    run_with(source, target, MallocMode::default())
}

pub fn run_with(source: &Arc<Source>, target: Target, malloc: MallocMode) -> Run {
    let (object, loose) = if source.name.ends_with(".c") {
        let options =
            cc::Options { target, canary: source.text.contains("canary"), ..Default::default() };
        (built(cc::compile(source, &options, &NoFiles)), None)
    } else {
        let options = asm::Options { target: Some(target), cell: true, ..Default::default() };
        let assembled = built(asm::assemble(source, &options, &NoFiles));
        (assembled.object, assembled.loose)
    };
    let roots = [if loose.is_some() { runtime::CELL_ENTRY } else { "_start" }];
    let options = link::Options { roots: &roots, ..Default::default() };
    let image = Arc::new(built(link::link(target, &[Arc::new(object)], &Libc, options)));
    let options = runtime::Options {
        args: vec!["demo".into(), "-v".into()],
        stdin: Some(Vec::new()),
        malloc,
        ..Default::default()
    };
    let mut process = Process::start(image.clone(), &options, GuestFiles::new(Arc::new(NoFiles)));
    if let Some(loose) = loose {
        let module = image.modules.iter().find(|it| it.object.name == source.name).unwrap();
        process
            .run_between(module.symbol_addresses[loose.start], module.symbol_addresses[loose.end]);
    }
    let mut run = Run::new(process, LIMIT);
    run.resume(u64::MAX);
    run
}

/// The steps at which the first pass through a line begins and ends, its calls included.
pub fn pass_through(run: &Run, line: u32) -> (u64, u64) {
    let mut replay = run.replay(0);
    let mut entry = None;
    for step in 0..run.last_step() {
        let machine = replay.process().machine();
        let is_there = machine.image().location(machine.pc()).is_some_and(|it| it.line == line);
        match entry {
            None if is_there => entry = Some((step, machine.depth())),
            Some((start, depth))
                if machine.depth() < depth || (machine.depth() == depth && !is_there) =>
            {
                return (start, step);
            }
            _ => {}
        }
        replay.advance(1);
    }
    panic!("line {line} is never passed");
}
