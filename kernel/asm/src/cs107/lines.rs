//! A CS107 source as labels and instructions.

use std::ops::Range;
use std::sync::Arc;

use program::cs107::Instruction;
use program::{Diagnostic, Source, Span};

use super::lexer::{Kind, Token, tokens};
use super::parser::{Mistake, Parser, Reference};

pub const MAX_ERRORS: usize = 20;

pub enum Item<'a> {
    Label { name: &'a str, is_bracketed: bool },
    Instruction(Instruction<Reference<'a>>),
}

pub struct Statement<'a> {
    pub item: Item<'a>,
    pub span: Span,
}

pub fn parse(source: &Arc<Source>) -> Result<Vec<Statement<'_>>, Vec<Diagnostic>> {
    let (mut statements, mut errors) = (Vec::new(), Vec::new());
    for number in 1..=source.line_count() {
        let tokens = tokens(source.line(number), source.line_range(number).start);
        let add = |item, range| statements.push(Statement { item, span: Span::new(source, range) });
        if let Err(Mistake { range, message, help }) = parse_line(&source.text, &tokens, add) {
            errors
                .push(Diagnostic { help, ..Diagnostic::error(Span::new(source, range), message) });
        }
        if errors.len() == MAX_ERRORS {
            break;
        }
    }
    if errors.is_empty() { Ok(statements) } else { Err(errors) }
}

/// A `;` both ends an instruction and starts a comment. What follows it is taken as code when it
/// reads as an instruction, and either has a `;` of its own or no space stands before the first.
fn parse_line<'a>(
    text: &'a str,
    mut rest: &[Token<'a>],
    mut add: impl FnMut(Item<'a>, Range<usize>),
) -> Result<(), Mistake> {
    while let [
        Token { kind: kind @ (Kind::Word(name) | Kind::Symbol(name)), range },
        colon,
        after @ ..,
    ] = rest
        && colon.kind == Kind::Punctuation(":")
    {
        add(Item::Label { name, is_bracketed: matches!(kind, Kind::Symbol(_)) }, range.clone());
        rest = after;
    }
    let mut previous_is_tight = None;
    loop {
        let length = rest.iter().take_while(|token| token.kind != Kind::Punctuation(";")).count();
        let (tokens, semicolon) = (&rest[..length], rest.get(length));
        let (Some(first), Some(last)) = (tokens.first(), tokens.last()) else { return Ok(()) };
        if previous_is_tight == Some(false) && semicolon.is_none() {
            return Ok(());
        }
        let assigns = tokens.iter().any(|token| matches!(token.kind, Kind::Assign(_)));
        let must_be_code = previous_is_tight.is_none() || assigns && semicolon.is_some();
        match Parser::parse(text, tokens) {
            // "; call printf" is prose, though it would do as an instruction.
            Ok(instruction)
                if previous_is_tight.is_some()
                    && semicolon.is_none()
                    && names_bare_call(&instruction) =>
            {
                return Ok(());
            }
            Ok(instruction) => {
                add(Item::Instruction(instruction), first.range.start..last.range.end)
            }
            Err(mistake) if must_be_code => return Err(mistake),
            Err(_) => return Ok(()),
        }
        let Some(semicolon) = semicolon else { return Ok(()) };
        previous_is_tight = Some(semicolon.range.start == last.range.end);
        rest = &rest[length + 1..];
    }
}

fn names_bare_call(instruction: &Instruction<Reference>) -> bool {
    use program::cs107::{Opcode, Operand};
    let is_bare =
        matches!(instruction.c, Operand::Address(Reference::Name { is_bracketed: false, .. }));
    instruction.opcode == Opcode::Call && is_bare
}
