//! The tests of the `%if` family.

use program::Syntax;

use super::{Preprocessor, first_name};
use crate::text::lexer::{Kind, Token, Tokens};
use crate::text::literal;
use crate::text::problem::{Parsed, Problem};

impl Preprocessor<'_, '_> {
    /// `test` is what follows `%if` in the directive's name.
    pub(super) fn test(&mut self, test: &str, text: &str) -> Parsed<bool> {
        let negated = test.strip_prefix('n').filter(|_| test != "num");
        let text = self.substitute(text)?;
        let holds = match negated.unwrap_or(test) {
            "" => self.evaluate(&text)? != 0,
            "def" => Tokens::new(&text, Syntax::Nasm).any(|token| self.defines.has(token.text)),
            "macro" => self.macros.contains_key(&first_name(&text)?.to_ascii_lowercase()),
            "ctx" => self.contexts.last().is_some_and(|(name, _)| {
                text.split_whitespace().any(|word| word.eq_ignore_ascii_case(name))
            }),
            // A run must not depend on the host's environment.
            "env" => false,
            other => {
                let text = self.expand(&text)?;
                let tokens: Vec<Token> = Tokens::new(&text, Syntax::Nasm).collect();
                let name = format!("%if{test}");
                test_tokens(other, &tokens)
                    .ok_or(Problem::UnknownDirective { name, similar: None })?
            }
        };
        Ok(holds != negated.is_some())
    }
}

fn test_tokens(test: &str, tokens: &[Token]) -> Option<bool> {
    let first =
        tokens.iter().find(|token| !matches!(token.text, "+" | "-")).map(|token| token.kind);
    Some(match test {
        "idn" | "idni" => {
            let spelling = |token: &Token| {
                let text = match token.kind {
                    Kind::String => format!("'{}", literal::string_text(token.text, true)),
                    _ => token.text.to_owned(),
                };
                if test == "idni" { text.to_lowercase() } else { text }
            };
            let comma = tokens.iter().position(|token| token.is(",")).unwrap_or(tokens.len());
            tokens[..comma].iter().map(spelling).eq(tokens.iter().skip(comma + 1).map(spelling))
        }
        "id" => first == Some(Kind::Name),
        "num" => first == Some(Kind::Number),
        "str" => first == Some(Kind::String),
        "empty" => tokens.is_empty(),
        "token" => tokens.len() == 1,
        _ => return None,
    })
}
