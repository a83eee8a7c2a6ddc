//! One pass over a source: the state that all dialects share, its reports and its limits.

use std::ops::Range;
use std::sync::Arc;

use program::files::find_include;
use program::{Diagnostic, Files, Severity, Span, Syntax, Target};

use super::Options;
use super::detect::{Evidence, Style};
use super::lexer::{Kind, Tokens};
use super::line::Line;
use super::literal;
use super::loose::Loose;
use super::problem::{Error, Parsed, Problem};
use super::sections::Sections;
use super::symbols::{Layout, Symbols};
use crate::Builder;

const MAX_DIAGNOSTICS: usize = 20;
const MAX_NESTING: usize = 200;
/// Counted over all passes.
const MAX_STATEMENTS: usize = 2_000_000;
const MAX_TEXT_MIB: usize = 64;
const MAX_DATA_MIB: u64 = 512;
/// Looking for a similar name, or opening a file, takes as long as this many statements.
const SEARCH_COST: usize = 100;

#[derive(Clone, Copy)]
pub struct Setting<'a> {
    pub options: &'a Options,
    pub files: &'a dyn Files,
    pub style: Style,
}

/// The work done so far.
#[derive(Default)]
pub struct Budget {
    statements: usize,
    bytes: usize,
    data: u64,
}

pub struct Assembler<'a> {
    pub builder: &'a mut Builder,
    pub setting: Setting<'a>,
    pub previous: &'a Layout,
    budget: &'a mut Budget,
    /// `.intel_syntax` changes it.
    pub syntax: Syntax,
    /// NASM's `default rel`.
    pub default_relative: bool,
    pub is_inline: bool,
    pub is_macho: bool,
    pub symbols: Symbols,
    pub sections: Sections,
    pub loose: Loose,
    pub evidence: Evidence,
    pub diagnostics: Vec<Diagnostic>,
    pub has_given_up: bool,
    /// Found in the statement at hand, and reported when it ends.
    warnings: Vec<Error>,
    nesting: usize,
    /// The outermost macro call under way, whose line its instructions get.
    call: Option<Span>,
    /// Whether that call has made an instruction yet.
    pub call_has_code: bool,
}

impl<'a> Assembler<'a> {
    pub fn new(
        builder: &'a mut Builder,
        setting: Setting<'a>,
        previous: &'a Layout,
        budget: &'a mut Budget,
    ) -> Assembler<'a> {
        Assembler {
            symbols: Symbols::new(builder),
            builder,
            setting,
            previous,
            budget,
            syntax: if setting.style.declares_intel { Syntax::Att } else { setting.style.syntax },
            default_relative: false,
            is_inline: false,
            is_macho: setting.style.is_macho,
            sections: Sections::default(),
            loose: Loose::default(),
            evidence: Evidence::default(),
            diagnostics: Vec::new(),
            has_given_up: false,
            warnings: Vec::new(),
            nesting: 0,
            call: None,
            call_has_code: false,
        }
    }

    pub fn is_nasm(&self) -> bool {
        self.syntax == Syntax::Nasm
    }

    /// `bits 32` or `.code64`.
    pub fn declare_target(&mut self, target: Target) -> Result<(), Problem> {
        self.evidence.declared.get_or_insert(target);
        if target == self.builder.target() { Ok(()) } else { Err(Problem::OtherTarget(target)) }
    }

    pub fn begin_statement(&mut self, line: &Line) {
        if !self.is_inline {
            let location = self.call.as_ref().unwrap_or(&line.origin).location();
            self.builder.line(location, self.call.is_none() || !self.call_has_code);
        }
        self.symbols.statement_start = None;
    }

    pub fn end_statement(&mut self, line: &Line, result: Parsed<()>) {
        for warning in std::mem::take(&mut self.warnings) {
            self.report(line, warning, Severity::Warning);
        }
        if let Err(error) = result {
            self.report(line, *error, Severity::Error);
        }
    }

    pub fn warn(&mut self, warning: impl Into<Box<Error>>) {
        if self.warnings.len() < MAX_DIAGNOSTICS {
            self.warnings.push(*warning.into());
        }
    }

    fn report(&mut self, line: &Line, Error { range, problem }: Error, severity: Severity) {
        self.budget.statements += SEARCH_COST;
        let span = line.span(range.unwrap_or(line.whole()));
        let mut diagnostic = Diagnostic { severity, ..self.diagnostic(Some(span), &problem) };
        if let Some(call) = self.call.clone() {
            diagnostic = diagnostic.with_related(call, "in the macro used here");
        }
        if !line.is_verbatim && !problem.is_fatal() && diagnostic.help.is_none() {
            let text: String = line.text.trim().chars().take(100).collect();
            diagnostic = diagnostic.with_help(format!("the line expands to `{text}`"));
        }
        self.add_diagnostic(diagnostic);
        self.has_given_up |= problem.is_fatal();
    }

    pub fn diagnostic(&self, span: Option<Span>, problem: &Problem) -> Diagnostic {
        let help = problem.help(self.syntax);
        let diagnostic = Diagnostic { help, ..Diagnostic::error(span, problem.to_string()) };
        match problem {
            Problem::Redefined { first: Some(first), .. } => {
                diagnostic.with_related(first.clone(), "first defined here")
            }
            _ => diagnostic,
        }
    }

    pub fn has_said_enough(&self) -> bool {
        self.diagnostics.iter().filter(|it| it.is_error()).count() == MAX_DIAGNOSTICS
    }

    /// Keeps one for each place, and only the first few.
    pub fn add_diagnostic(&mut self, new: Diagnostic) {
        let place = |it: &Diagnostic| it.span.as_ref().map(|span| span.range.clone());
        let alike = || self.diagnostics.iter().filter(|old| old.severity == new.severity);
        let is_new = alike().all(|old| place(old) != place(&new));
        if is_new && alike().count() < MAX_DIAGNOSTICS && !self.has_given_up {
            self.diagnostics.push(new);
        }
    }

    /// Accounts for statements that are read or made, and for their text.
    pub fn spend(&mut self, statements: usize, bytes: usize) -> Result<(), Problem> {
        program::interrupt::poll();
        self.budget.statements = self.budget.statements.saturating_add(statements);
        self.budget.bytes = self.budget.bytes.saturating_add(bytes);
        if self.budget.statements > MAX_STATEMENTS {
            return Err(Problem::TooMuch(MAX_STATEMENTS, "statements"));
        }
        if self.budget.bytes > MAX_TEXT_MIB << 20 {
            return Err(Problem::TooMuch(MAX_TEXT_MIB, "MiB of text"));
        }
        Ok(())
    }

    /// Accounts for bytes that are stored, or that padding may take.
    pub fn spend_data(&mut self, bytes: u64) -> Result<(), Problem> {
        self.budget.data += bytes;
        if self.budget.data > MAX_DATA_MIB << 20 {
            Err(Problem::TooMuchData(MAX_DATA_MIB))
        } else {
            Ok(())
        }
    }

    /// Goes into a repeat, an include, or the macro that `call` uses. [`Assembler::leave`] takes
    /// what this gives.
    pub fn enter(&mut self, call: Option<&Line>) -> Result<Option<Span>, Problem> {
        if self.nesting == MAX_NESTING {
            return Err(Problem::TooDeep("macros, repeats and includes", MAX_NESTING));
        }
        self.nesting += 1;
        let outer = self.call.clone();
        if let (None, Some(line)) = (&outer, call) {
            (self.call, self.call_has_code) = (Some(line.origin.clone()), false);
        }
        Ok(outer)
    }

    pub fn leave(&mut self, outer: Option<Span>) {
        self.nesting -= 1;
        self.call = outer;
    }

    pub fn string(&self, tokens: &mut Tokens) -> Parsed<(String, Range<usize>)> {
        let token = tokens.take_kind(Kind::String, "a string in quotes")?;
        Ok((literal::string_text(token.text, self.is_nasm()), token.range()))
    }

    /// The path and the bytes of the file that the next token names.
    pub fn read_file(&mut self, line: &Line, tokens: &mut Tokens) -> Parsed<(String, Arc<[u8]>)> {
        let (name, range) = self.string(tokens)?;
        let Setting { options, files, .. } = self.setting;
        let found = find_include(files, &line.origin.source.name, &options.include_folders, &name);
        let (path, bytes) = found.map_err(|error| Problem::File(name, error).at(range))?;
        self.spend(SEARCH_COST, bytes.len())?;
        Ok((path, bytes))
    }
}
