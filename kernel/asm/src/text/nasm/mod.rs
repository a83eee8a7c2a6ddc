//! NASM: statements, once the preprocessor has expanded them.

mod data;
mod directives;
mod preprocess;

use std::sync::Arc;

use program::{Source, Syntax};

pub use self::data::float;
pub use self::directives::{is_data_directive, is_directive};
use super::assembler::Assembler;
use super::instruction::{starts_instruction, unknown_instruction};
use super::lexer::{Kind, Token, Tokens};
use super::line::Line;
use super::problem::{Parsed, Problem};
use super::sections::Bookmark;
use super::sum::Sum;

struct Nasm<'n, 'a> {
    assembler: &'n mut Assembler<'a>,
    /// The open `struc`: its name, and the section to go back to.
    structure: Option<(String, Bookmark)>,
    /// The open `istruc`: its structure's name, and where it starts.
    instance: Option<(String, Sum)>,
    /// What `__SECT__` stands for.
    last_section: String,
}

pub fn run(assembler: &mut Assembler, source: &Arc<Source>) {
    let last_section = "[section .text]".to_owned();
    preprocess::run(Nasm { assembler, structure: None, instance: None, last_section }, source);
}

fn starts_statement(token: Token) -> bool {
    let lower = token.text.to_ascii_lowercase();
    is_directive(&lower) || starts_instruction(&lower, Syntax::Nasm)
}

impl Nasm<'_, '_> {
    /// statement = "[" directive "]" | [label [":"]] ["equ" expression | directive | instruction]
    fn statement(&mut self, line: &Line) -> Parsed<()> {
        if let Some(inner) =
            line.text.trim_end().strip_suffix(']').filter(|text| text.trim_start().starts_with('['))
        {
            let last_section = self.last_section.clone();
            let mut tokens = Tokens::new(inner, Syntax::Nasm);
            tokens.advance();
            let is_for_listing = tokens.peek().is("list") || tokens.peek().is("warning");
            let result = if is_for_listing { Ok(()) } else { self.operation(line, &mut tokens) };
            self.last_section = last_section;
            return result;
        }
        let tokens = &mut Tokens::new(&line.text, Syntax::Nasm);
        if let Some(label) = self.take_label(tokens)? {
            if tokens.eat("equ") {
                let sum = self.assembler.expression(tokens)?;
                tokens.expect_end()?;
                let defined = self.assembler.define_equate(label.text, sum, false);
                return defined.map_err(|problem| problem.at(label.range()));
            }
            self.define_label(label)?;
        }
        if tokens.at_end() { Ok(()) } else { self.operation(line, tokens) }
    }

    fn take_label<'t>(&mut self, tokens: &mut Tokens<'t>) -> Parsed<Option<Token<'t>>> {
        let (first, second) = (tokens.peek(), tokens.peek_second());
        if first.kind != Kind::Name {
            return Ok(None);
        }
        if !second.is(":") {
            // An instruction's name makes a label where data follows, as in `str db "text"`.
            let lower = second.text.to_ascii_lowercase();
            let has_data = is_data_directive(&lower)
                && !is_data_directive(&first.text.to_ascii_lowercase())
                && tokens.clone().nth(2).is_some_and(|third| !third.is(","));
            if !has_data && starts_statement(first) {
                return Ok(None);
            } else if second.kind == Kind::End {
                self.assembler.warn(Problem::OrphanLabel(first.text.to_owned()).at(first.range()));
            } else if !starts_statement(second) {
                let is_data = second.kind == Kind::Name
                    && tokens.clone().nth(2).is_some_and(|third| third.kind != Kind::Punctuation);
                let is_sized = super::intel::size_named(second.text).is_some();
                return Err(unknown_instruction(
                    if is_data && !is_sized { second } else { first },
                    Syntax::Nasm,
                ));
            }
        }
        tokens.advance();
        tokens.eat(":");
        Ok(Some(first))
    }

    fn define_label(&mut self, label: Token) -> Parsed<()> {
        if !label.text.starts_with('.') {
            self.assembler.symbols.scope = label.text.trim_start_matches('$').to_owned();
        }
        if self.assembler.sections.is_discarding {
            return Ok(());
        }
        self.assembler.define_label(label.text).map_err(|problem| problem.at(label.range()))
    }

    /// A directive or an instruction.
    fn operation(&mut self, line: &Line, tokens: &mut Tokens) -> Parsed<()> {
        if !self.directive(line, tokens)? && !self.assembler.sections.is_discarding {
            self.assembler.instruction(tokens)?;
        }
        Ok(())
    }
}
