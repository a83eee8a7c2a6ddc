//! The options: one definition for `%set`, for a cell's or a view's flags, and for the command line.

use clap::builder::{PossibleValuesParser, TypedValueParser};
use diagram::{Blank, Detail, High, Limits, Style};
use program::link::{self, Linkage};
use program::{FindingKind, Syntax, Target};
use runtime::{DEFAULT_LIMIT, MallocMode};

use crate::cell::words;

macro_rules! options {
    ($($(#[$about:meta])* $name:ident: $kind:ty,)*) => {
        /// An option that is `None` was not given.
        #[derive(clap::Args, Clone, Debug, Default)]
        #[command(about = None, long_about = None, next_help_heading = "Options (the default comes first)")]
        pub struct Options {
            $($(#[$about])* pub $name: Option<$kind>,)*
        }

        impl Options {
            /// These options, and the others where these are not given.
            pub fn over(&self, others: &Options) -> Options {
                Options { $($name: Option::clone(if self.$name.is_some() { &self.$name } else { &others.$name }),)* }
            }
        }
    };
}

options! {
    /// The machine to build for
    #[arg(long, ignore_case = true, value_parser = one_of(Target::ALL.map(|t| (t.name(), t))))]
    target: Target,
    /// The dialect in which assembly is read and shown
    #[arg(long, ignore_case = true, value_parser = one_of([
        ("auto", Dialect::Auto),
        ("att", Dialect::Only(Syntax::Att)),
        ("intel", Dialect::Only(Syntax::Intel)),
        ("nasm", Dialect::Only(Syntax::Nasm)),
    ]))]
    syntax: Dialect,
    /// How much a diagram shows; `simple` has no addresses, registers or assembly
    #[arg(long, ignore_case = true, value_parser = one_of([
        ("full", Detail::Full), ("simple", Detail::Simple), ("bytes", Detail::Bytes),
    ]))]
    detail: Detail,
    /// Where high addresses are drawn
    #[arg(long, ignore_case = true, value_parser = one_of([("top", High::Top), ("bottom", High::Bottom)]))]
    high: High,
    /// The diagram that follows a run
    #[arg(long, ignore_case = true, value_parser = one_of([("on", true), ("off", false)]))]
    show: bool,
    /// Put a cell's `@show` moments side by side in one figure
    #[arg(long, ignore_case = true, value_parser = switch(), num_args = 0..=1, default_missing_value = "on")]
    beside: bool,
    /// Empty boxes, for a worksheet; `all` leaves out the names too
    #[arg(long, ignore_case = true, num_args = 0..=1, default_missing_value = "values", value_parser = one_of([
        ("off", Blank::Off), ("values", Blank::Values), ("all", Blank::All),
    ]))]
    blank: Blank,
    /// Attach a PDF to each diagram, so that LaTeX export needs no Inkscape
    #[arg(long, ignore_case = true, value_parser = switch(), num_args = 0..=1, default_missing_value = "on")]
    pdf: bool,
    /// How many frames are drawn before the rest are folded
    #[arg(long, value_name = "COUNT", value_parser = up_to(Limits::MOST.frames))]
    frames: usize,
    /// How many elements of an array are drawn before the rest are folded
    #[arg(long, value_name = "COUNT", value_parser = up_to(Limits::MOST.elements))]
    elements: usize,
    /// How many heap blocks, or globals, are drawn before the rest are folded
    #[arg(long, value_name = "COUNT", value_parser = up_to(Limits::MOST.blocks))]
    blocks: usize,
    /// The program's input, with \n for a new line; without it, Jupyter prompts
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true, value_parser = unescaped)]
    stdin: String,
    /// The program's arguments, apart by spaces
    #[arg(long, value_name = "WORDS", allow_hyphen_values = true, value_parser = arguments)]
    args: Arguments,
    /// The most instructions that a run may take: 2,000,000,000 unless set
    #[arg(long, value_name = "COUNT", value_parser = instruction_count)]
    limit: u64,
    /// The mistake that a cell is meant to make: it succeeds only if that happens
    #[arg(long, value_name = "KIND", ignore_case = true, hide_possible_values = true, value_parser = expectations())]
    expect: Expectation,
    /// Lay frames out with a canary, as -fstack-protector-strong does
    #[arg(long, ignore_case = true, value_parser = switch(), num_args = 0..=1, default_missing_value = "on")]
    canary: bool,
    /// Whether libc is called through the PLT, or is part of the program
    #[arg(long, ignore_case = true, value_parser = one_of([("dynamic", Linkage::Dynamic), ("static", Linkage::Static)]))]
    link: Linkage,
    /// Where malloc keeps small free blocks; `fastbin` notices fewer double frees
    #[arg(long, ignore_case = true, value_parser = one_of([("tcache", MallocMode::Tcache), ("fastbin", MallocMode::Fastbin)]))]
    malloc: MallocMode,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialect {
    Auto,
    Only(Syntax),
}

#[derive(Clone, Debug, Default)]
pub struct Arguments(pub Vec<String>);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Expectation {
    Nothing,
    CompileError,
    Finding(FindingKind),
}

impl Options {
    /// For linking cells, of which a later may define a name again.
    pub(crate) fn for_linking<'a>(&self, roots: &'a [&'a str]) -> link::Options<'a> {
        link::Options { linkage: self.link.unwrap_or_default(), later_replaces: true, roots }
    }

    pub fn style(&self) -> Style {
        let usual = Limits::default();
        Style {
            detail: self.detail.unwrap_or_default(),
            high: self.high.unwrap_or_default(),
            blank: self.blank.unwrap_or_default(),
            limits: Limits {
                frames: self.frames.unwrap_or(usual.frames),
                elements: self.elements.unwrap_or(usual.elements),
                blocks: self.blocks.unwrap_or(usual.blocks),
            },
        }
    }

    pub fn chosen_syntax(&self) -> Option<Syntax> {
        match self.syntax? {
            Dialect::Auto => None,
            Dialect::Only(syntax) => Some(syntax),
        }
    }

    pub fn instruction_limit(&self) -> u64 {
        self.limit.unwrap_or(DEFAULT_LIMIT)
    }
}

pub(crate) fn one_of<T: Copy + Send + Sync + 'static>(
    choices: impl IntoIterator<Item = (&'static str, T)>,
) -> impl TypedValueParser<Value = T> {
    let choices = Vec::from_iter(choices);
    PossibleValuesParser::new(choices.iter().map(|&(name, _)| name)).map(move |given: String| {
        let chosen = choices.iter().find(|(name, _)| name.eq_ignore_ascii_case(&given));
        chosen.expect("the parser takes only these names").1
    })
}

fn switch() -> impl TypedValueParser<Value = bool> {
    one_of([("off", false), ("on", true)])
}

fn expectations() -> impl TypedValueParser<Value = Expectation> {
    let findings = FindingKind::ALL.iter().map(|&kind| (kind.name(), Expectation::Finding(kind)));
    let others = [("nothing", Expectation::Nothing), ("compile-error", Expectation::CompileError)];
    one_of(others.into_iter().chain(findings))
}

pub(crate) fn up_to(most: usize) -> impl TypedValueParser<Value = usize> {
    clap::builder::RangedU64ValueParser::new().range(1..=most as u64)
}

pub(crate) fn instruction_count(text: &str) -> Result<u64, std::num::ParseIntError> {
    text.replace([',', '_'], "").parse()
}

fn arguments(text: &str) -> Result<Arguments, words::UnclosedQuote> {
    words::split(text).map(Arguments)
}

fn unescaped(text: &str) -> Result<String, std::convert::Infallible> {
    let piece = |piece: &str| piece.replace(r"\n", "\n").replace(r"\t", "\t").replace(r"\r", "\r");
    Ok(text.split(r"\\").map(piece).collect::<Vec<_>>().join(r"\"))
}
