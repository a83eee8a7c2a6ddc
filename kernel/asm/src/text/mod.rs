//! Assembly text to an object.

mod assembler;
mod att;
mod block;
mod data;
mod detect;
mod exports;
mod expression;
mod foreign;
mod gnu;
mod instruction;
mod intel;
pub(crate) mod lexer;
mod line;
pub(crate) mod literal;
mod loose;
mod mnemonic;
mod nasm;
mod problem;
mod sections;
mod statement;
mod sum;
mod symbols;

use std::sync::Arc;

use program::object::Language;
use program::{Built, Diagnostic, Files, Object, Source, Span, Syntax, Target};

use self::assembler::{Assembler, Budget, Setting};
use self::detect::{Evidence, Style};
use self::problem::Problem;
use self::symbols::Layout;
use crate::Builder;

/// A pass is repeated while a value that it used ahead of its definition turns out different.
const MAX_PASSES: usize = 40;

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
    if options.target == Some(Target::Cs107) {
        return crate::cs107::assemble(source, options.cell);
    }
    let setting = Setting { options, files, style: Style::of(&source.text, options.syntax) };
    let built = assemble_in(source, setting);
    if built.value.is_some() {
        return built;
    }
    // The option also chooses how code is shown, so it need not be this text's syntax.
    let style = Style::of(&source.text, None);
    if style.syntax != setting.style.syntax {
        let mut second = assemble_in(source, Setting { style, ..setting });
        if second.value.is_some() {
            let note = Problem::OtherSyntax(style.syntax).to_string();
            second.diagnostics.insert(0, Diagnostic::warning(None, note));
            return second;
        }
    }
    foreign::recognise(source).map_or(built, |hint| Built::failed(vec![hint]))
}

fn assemble_in(source: &Arc<Source>, setting: Setting) -> Built<Assembled> {
    let Options { target, usual_target, .. } = *setting.options;
    let [first, other] = match target.unwrap_or(usual_target) {
        Target::I386 => [Target::I386, Target::X86_64],
        _ => [Target::X86_64, Target::I386],
    };
    let (built, evidence) = assemble_for(first, source, setting);
    if target.is_some() || !evidence.calls_for(other, built.value.is_some()) {
        return built;
    }
    let second = assemble_for(other, source, setting).0;
    if second.value.is_some() || evidence.likeliest() == Some(other) { second } else { built }
}

fn assemble_for(
    target: Target,
    source: &Arc<Source>,
    setting: Setting,
) -> (Built<Assembled>, Evidence) {
    let (mut previous, mut budget) = (Layout::default(), Budget::default());
    for _ in 0..MAX_PASSES {
        let mut builder = Builder::new(&source.name, target);
        let mut assembler = Assembler::new(&mut builder, setting, &previous, &mut budget);
        match setting.style.syntax {
            Syntax::Nasm => nasm::run(&mut assembler, source),
            Syntax::Att | Syntax::Intel => gnu::run(&mut assembler, source),
        }
        let loose = assembler.end_loose_code();
        assembler.settle_symbols();
        let places = assembler.builder.lay_out();
        if !assembler.has_given_up && !assembler.guessed_right(&places) {
            previous = assembler.layout(&places);
            continue;
        }
        let Assembler { mut diagnostics, evidence, is_macho, .. } = assembler;
        if diagnostics.iter().any(Diagnostic::is_error) {
            return (Built::failed(diagnostics), evidence);
        }
        let mut built = builder.finish_with(places).map(|mut finished| {
            finished.object.language = Language::Assembly(setting.style.syntax);
            if is_macho {
                gnu::macho::rename_symbols(&mut finished.object);
            }
            let loose = loose.map(|labels| labels.map(|label| finished.symbol(label)));
            Assembled {
                object: finished.object,
                needs_its_target: evidence.requires(target),
                loose: loose.map(|[start, end]| LooseCode { start, end }),
            }
        });
        diagnostics.append(&mut built.diagnostics);
        return (Built { diagnostics, ..built }, evidence);
    }
    let unsettled = Diagnostic::error(None, Problem::Unsettled.to_string());
    (Built::failed(vec![unsettled]), Evidence::default())
}

/// The text of a C `asm` statement, which keeps the statement's line.
pub(crate) fn assemble_inline(
    builder: &mut Builder,
    text: &str,
    span: Option<&Span>,
    files: &dyn Files,
) -> Vec<Diagnostic> {
    let setting = Setting { options: &Options::default(), files, style: Style::default() };
    let (previous, mut budget) = (Layout::default(), Budget::default());
    let mut assembler = Assembler::new(builder, setting, &previous, &mut budget);
    assembler.is_inline = true;
    gnu::run(&mut assembler, &Source::new("asm", text));
    assembler.check_numeric_labels();
    let move_to_statement = |diagnostic: Diagnostic| match (span, &diagnostic.span) {
        (Some(span), Some(inner)) => {
            let message =
                format!("{}, in `{}`", diagnostic.message, inner.location().text().trim());
            Diagnostic { message, span: Some(span.clone()), related: Vec::new(), ..diagnostic }
        }
        _ => diagnostic,
    };
    assembler.diagnostics.into_iter().map(move_to_statement).collect()
}
