//! C to an object with debug information.
//!
//! Text goes through `lex`, `preprocess`, `parse` and `check` to the typed [`tree`], which a back
//! end turns into instructions.

mod backend;
mod cell;
mod check;
mod context;
mod cs107;
mod float;
pub mod fold;
mod lex;
mod library;
mod outline;
mod parse;
mod preprocess;
pub mod query;
mod scopes;
mod sources;
pub mod tree;
mod x86;

use std::sync::Arc;

pub use cell::{
    Cell, CellKind, Definitions, Held, LOOSE_FUNCTION, NameKind, RESULT_VARIABLE, compile_cell,
    compile_remembered, is_complete, remembered_type,
};
use check::{Checker, Surroundings};
use context::{Context, Outcome};

pub use library::is_rarely_declared;
pub use outline::Outline;
pub use preprocess::preprocess_assembly;
use program::types::Types;
use program::{Built, Files, Object, Source, Target};

#[derive(Clone, Debug, Default)]
pub struct Options {
    pub target: Target,
    /// Lay frames out as `-fstack-protector-strong` does.
    pub canary: bool,
    /// Each as after `-D`: `NAME` or `NAME=VALUE`.
    pub defines: Vec<String>,
    pub include_folders: Vec<String>,
}

/// Compiles a file.
pub fn compile(source: &Arc<Source>, options: &Options, files: &dyn Files) -> Built<Object> {
    then(check(source, options, files), |unit| generate(&unit, options))
}

/// The typed tree of a file.
pub fn check(source: &Arc<Source>, options: &Options, files: &dyn Files) -> Built<tree::Unit> {
    with_context(|context| {
        let tokens = lex::tokenize_source(context, source);
        let text = preprocess::preprocess(context, source, tokens, options, files, None)?;
        let surroundings = Surroundings::of_file(options.target, text.included);
        let parsed =
            parse::items(context, &text.tokens, &|it, name| surroundings.word(it, name), false);
        drop(text);
        let mut checker = Checker::new(context, Types::new(options.target), surroundings);
        checker.check_file(parsed);
        checker.finish()?;
        Ok(checker.into_unit(&source.name))
    })
}

fn generate(unit: &tree::Unit, options: &Options) -> Built<Object> {
    match unit.target {
        Target::X86_64 | Target::I386 => x86::generate(unit, options),
        Target::Cs107 => cs107::generate(unit),
    }
}

/// Runs one compilation, and gathers its messages.
fn with_context<T>(compile: impl FnOnce(&mut Context) -> Outcome<T>) -> Built<T> {
    let mut context = Context::default();
    match compile(&mut context) {
        Ok(value) => Built::new(value, context.take_diagnostics()),
        Err(_) => Built::failed(context.take_diagnostics()),
    }
}

/// Runs the next stage if the last one succeeded, and keeps the messages of both.
fn then<T, U>(last: Built<T>, next: impl FnOnce(T) -> Built<U>) -> Built<U> {
    let Built { value, mut diagnostics } = last;
    let Some(built) = value.map(next) else { return Built::failed(diagnostics) };
    diagnostics.extend(built.diagnostics);
    Built { value: built.value, diagnostics }
}
