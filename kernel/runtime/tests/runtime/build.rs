//! From source text to a process or a finished run.

use std::sync::Arc;

use program::files::NoFiles;
use program::{Built, Image, Object, Source, Target, link};
use runtime::{DEFAULT_LIMIT, GuestFiles, Libc, Options, Pause, Process, Run};

fn value<T>(built: Built<T>) -> T {
    let messages: Vec<String> = built.diagnostics.iter().map(|it| it.render(false)).collect();
    built.value.unwrap_or_else(|| panic!("{}", messages.join("\n")))
}

pub fn link_object(object: Object) -> Arc<Image> {
    let options = link::Options { roots: &["_start"], ..Default::default() };
    Arc::new(value(link::link(object.target, &[Arc::new(object)], &Libc, options)))
}

/// The usual headers are included.
pub fn compile(target: Target, text: &str) -> Arc<Image> {
    let headers =
        ["stdio", "stdlib", "string", "unistd"].map(|name| format!("#include <{name}.h>\n"));
    let source = Source::new("test.c", &(headers.concat() + text));
    link_object(value(cc::compile(
        &source,
        &cc::Options { target, ..Default::default() },
        &NoFiles,
    )))
}

pub fn assemble(target: Target, text: &str) -> Arc<Image> {
    let options = asm::Options { target: Some(target), ..Default::default() };
    link_object(value(asm::assemble(&Source::new("test.s", text), &options, &NoFiles)).object)
}

pub fn start(image: Arc<Image>, options: &Options) -> Run {
    Run::new(Process::start(image, options, GuestFiles::new(Arc::new(NoFiles))), DEFAULT_LIMIT)
}

pub fn finish(image: Arc<Image>, options: &Options) -> Run {
    let mut run = start(image, options);
    assert_eq!(run.resume(u64::MAX), Pause::Ended);
    run
}

pub fn text_of<'a>(output: impl Iterator<Item = (runtime::Stream, &'a [u8])>) -> String {
    output.map(|(_, bytes)| String::from_utf8_lossy(bytes)).collect()
}
