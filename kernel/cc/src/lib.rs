//! C to an object with debug information.
#![allow(unused_variables, dead_code)]

mod backend;
mod cell;
pub mod query;
mod sources;
pub mod tree;
mod x86;

use std::sync::Arc;

pub use cell::{
    Cell, CellKind, Definitions, Held, LOOSE_FUNCTION, NameKind, RESULT_VARIABLE, compile_cell,
    compile_remembered, is_complete, remembered_type,
};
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
    todo!()
}

/// The typed tree of a file.
pub fn check(source: &Arc<Source>, options: &Options, files: &dyn Files) -> Built<tree::Unit> {
    todo!()
}

/// Runs the preprocessor over a `.S` file. Every line of the result keeps its number, unless the
/// file includes another that holds more than directives.
pub fn preprocess_assembly(
    source: &Arc<Source>,
    options: &Options,
    files: &dyn Files,
) -> Built<Arc<Source>> {
    todo!()
}
