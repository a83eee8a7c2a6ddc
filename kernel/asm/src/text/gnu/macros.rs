//! `.macro`, `.irp` and `.irpc`.

use std::rc::Rc;

use program::Syntax;

use super::reader::Statement;
use super::{Block, Gnu, starts_with};
use crate::text::lexer::{Kind, Token, Tokens};
use crate::text::line::Line;
use crate::text::problem::{Parsed, Problem};

pub const REPEATS: [&str; 4] = [".rept", ".rep", ".irp", ".irpc"];

pub struct Macro {
    name: String,
    parameters: Vec<Parameter>,
    body: Vec<Statement>,
}

struct Parameter {
    name: String,
    default: String,
    is_required: bool,
    takes_rest: bool,
}

/// Splits at commas, and at spaces between two operands. Gives each argument's start too.
fn split_arguments(text: &str) -> Vec<(usize, &str)> {
    let ends_operand =
        |token: Token| token.kind != Kind::Punctuation || matches!(token.text, ")" | "]");
    let starts_operand = |token: Token| {
        token.kind != Kind::Punctuation
            || matches!(token.text, "$" | "%" | "(" | "[")
            || (token.is("-") && !text[token.end()..].starts_with(' '))
    };
    let (mut arguments, mut start, mut depth) = (Vec::new(), 0, 0);
    let mut last: Option<Token> = None;
    for token in Tokens::new(text, Syntax::Att) {
        let follows_gap = last.is_some_and(|last| last.end() < token.start && ends_operand(last));
        if depth <= 0 && (token.is(",") || (follows_gap && starts_operand(token))) {
            arguments.push((start, text[start..token.start].trim()));
            start = if token.is(",") { token.end() } else { token.start };
        }
        depth +=
            i32::from(matches!(token.text, "(" | "[")) - i32::from(matches!(token.text, ")" | "]"));
        last = Some(token);
    }
    arguments.extend(last.map(|_| (start, text[start..].trim())));
    arguments
}

fn unquoted(argument: &str) -> &str {
    argument.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).unwrap_or(argument)
}

impl Parameter {
    /// parameter = name [":req" | ":vararg"] ["=" default]
    fn parse(text: &str) -> Parameter {
        let (head, default) = text.split_once('=').unwrap_or((text, ""));
        let (name, qualifier) = head.split_once(':').unwrap_or((head, ""));
        Parameter {
            name: name.trim().to_owned(),
            default: unquoted(default.trim()).to_owned(),
            is_required: qualifier.trim() == "req",
            takes_rest: qualifier.trim() == "vararg",
        }
    }
}

impl Macro {
    /// Each parameter's name and value.
    fn bind<'m>(&'m self, text: &'m str) -> Result<Vec<(&'m str, &'m str)>, Problem> {
        let mut values = vec![""; self.parameters.len()];
        let arguments = split_arguments(text);
        for (position, &(start, argument)) in arguments.iter().enumerate() {
            let named = argument.split_once('=').and_then(|(name, value)| {
                Some((self.parameters.iter().position(|it| it.name == name.trim())?, value.trim()))
            });
            let (index, value) = named.unwrap_or((position, argument));
            let too_many =
                || Problem::MacroArguments { name: self.name.clone(), given: arguments.len() };
            if self.parameters.get(index).ok_or_else(too_many)?.takes_rest && named.is_none() {
                values[index] = text[start..].trim();
                break;
            }
            values[index] = unquoted(value);
        }
        let bind = |(parameter, value): (&'m Parameter, &'m str)| match value {
            "" if parameter.is_required => Err(Problem::MissingArgument(parameter.name.clone())),
            "" => Ok((parameter.name.as_str(), parameter.default.as_str())),
            _ => Ok((parameter.name.as_str(), value)),
        };
        self.parameters.iter().zip(values).map(bind).collect()
    }
}

impl Gnu<'_, '_> {
    pub(super) fn define_macro(&mut self, tokens: &mut Tokens, block: &mut Block) -> Parsed<()> {
        let body = block.take_body(&[".macro"], &[".endm"], starts_with)?.to_vec();
        self.assembler.spend(body.len(), 0)?;
        let name = tokens.take_kind(Kind::Name, "the macro's name")?.text.to_owned();
        tokens.eat(",");
        let parameters = split_arguments(tokens.rest());
        let parameters = parameters.into_iter().map(|(_, text)| Parameter::parse(text)).collect();
        self.macros.insert(name.to_ascii_lowercase(), Rc::new(Macro { name, parameters, body }));
        Ok(())
    }

    pub(super) fn call_macro(
        &mut self,
        definition: &Macro,
        line: &Line,
        arguments: &str,
    ) -> Parsed<()> {
        let body = self.substitute(&definition.body, &definition.bind(arguments)?)?;
        self.calls += 1;
        self.expand(Some(line), |gnu| {
            gnu.run_block(&body);
            Ok(())
        })
    }

    /// `.irp` goes through arguments, and `.irpc` through characters.
    pub(super) fn repeat_for_each(
        &mut self,
        by_character: bool,
        tokens: &mut Tokens,
        block: &mut Block,
    ) -> Parsed<()> {
        let body = block.take_body(&REPEATS, &[".endr"], starts_with)?;
        let name = tokens.take_kind(Kind::Name, "a name")?.text;
        tokens.eat(",");
        let values: Vec<&str> = match by_character {
            true => unquoted(tokens.rest()).split_inclusive(|_| true).collect(),
            false => split_arguments(tokens.rest()).into_iter().map(|it| unquoted(it.1)).collect(),
        };
        self.expand(None, |gnu| {
            // With no values, the body is read once.
            for &value in if values.is_empty() { &[""] } else { &values[..] } {
                let body = gnu.substitute(body, &[(name, value)])?;
                gnu.run_block(&body);
            }
            Ok(())
        })
    }

    fn substitute(
        &mut self,
        body: &[Statement],
        values: &[(&str, &str)],
    ) -> Result<Vec<Statement>, Problem> {
        let calls = self.calls.to_string();
        let mut statements = Vec::with_capacity(body.len());
        for Statement { line, may_be_comment } in body {
            let mut pieces = line.text.split('\\');
            let mut text = pieces.next().unwrap_or_default().to_owned();
            for piece in pieces {
                let is_name_part = |c: char| c.is_alphanumeric() || c == '_';
                let (name, rest) =
                    piece.split_at(piece.find(|c| !is_name_part(c)).unwrap_or(piece.len()));
                let (value, rest) = match values.iter().find(|value| value.0 == name) {
                    Some(&(_, value)) => (value, rest),
                    None if piece.starts_with("()") => ("", &piece[2..]),
                    None if piece.starts_with('@') => (calls.as_str(), &piece[1..]),
                    None => ("\\", piece),
                };
                self.assembler.spend(0, value.len() + rest.len())?;
                text.extend([value, rest]);
            }
            self.assembler.spend(1, 0)?;
            statements
                .push(Statement { line: line.rewritten(text), may_be_comment: *may_be_comment });
        }
        Ok(statements)
    }
}
