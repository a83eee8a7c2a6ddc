//! Assembly text to an object.
#![allow(unused_variables)]

use std::sync::Arc;

use program::{Built, Files, Object, Source, Syntax, Target};

#[derive(Clone, Debug, Default)]
pub struct Options {
    /// Inferred from the text when absent.
    pub target: Option<Target>,
    /// The target for text that suits both x86 targets.
    pub usual_target: Target,
    /// Inferred from the text when absent.
    pub syntax: Option<Syntax>,
    /// In a cell, labels are global, and instructions before any label are loose code.
    pub cell: bool,
    /// `-D`: macros for NASM, symbols for GNU.
    pub defines: Vec<(String, String)>,
    pub include_folders: Vec<String>,
}

/// The target and the syntax that were inferred are the object's `target` and `language`.
#[derive(Debug)]
pub struct Assembled {
    pub object: Object,
    /// Whether the text itself rules out the other x86 target.
    pub needs_its_target: bool,
    pub loose: Option<LooseCode>,
}

/// Indices of two of the object's symbols. The live process runs from `start` until it comes to
/// `end`, where a filler instruction stands that belongs to no routine.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LooseCode {
    pub start: usize,
    pub end: usize,
}

pub fn assemble(source: &Arc<Source>, options: &Options, files: &dyn Files) -> Built<Assembled> {
    todo!()
}
pub(crate) fn assemble_inline(
    b: &mut crate::Builder,
    text: &str,
    span: Option<&program::Span>,
    files: &dyn Files,
) -> Vec<program::Diagnostic> {
    todo!()
}
