//! Syntax errors: what to say, and where to go on from.

use program::diagnostic::did_you_mean;

use super::Parser;
use crate::context::{Outcome, Reported};
use crate::lex::{Kind, Spacing, Token};

const STATEMENT_KEYWORDS: [&str; 10] =
    ["if", "else", "for", "while", "switch", "case", "return", "break", "continue", "default"];

impl Parser<'_> {
    fn describe(&self, token: Token) -> String {
        match token.kind {
            Kind::End => "the end of the code".to_owned(),
            Kind::String => "a string".to_owned(),
            _ => format!("`{}`", self.context.spelling(&token)),
        }
    }

    pub(super) fn expected(&mut self, what: &str) -> Reported {
        let token = self.token();
        match token.kind {
            // The preprocessor has explained it.
            Kind::Stray => return Reported,
            Kind::Unsupported => return self.unsupported(),
            _ => {}
        }
        self.context
            .error(token.extent, format!("expected {what} before {}", self.describe(token)));
        self.blame_macro()
    }

    pub(super) fn expected_name(&mut self) -> Reported {
        self.expected("a name");
        if self.kind().is_keyword() && !self.at(Kind::Unsupported) {
            let word = self.describe(self.token());
            self.context.help(format!("{word} is a keyword, and cannot be a name"));
        }
        Reported
    }

    /// Points just after the last token, where the missing one belongs.
    pub(super) fn missing(&mut self, kind: Kind) -> Reported {
        let wanted = format!("`{}`", kind.punctuation().unwrap_or("while"));
        let closes =
            matches!(kind, Kind::Semicolon | Kind::CloseParen | Kind::CloseBracket | Kind::Colon);
        if !closes || matches!(self.kind(), Kind::Stray | Kind::Unsupported) {
            return self.expected(&wanted);
        }
        let message = format!("expected {wanted} before {}", self.describe(self.token()));
        self.context.error(self.previous().extent.after(), message);
        self.blame_macro()
    }

    /// Text that a macro made is not what the caret shows.
    fn blame_macro(&mut self) -> Reported {
        let token = self.token();
        let written = self.context.sources.text(token.extent);
        let name = written.split('(').next().unwrap_or(written).trim();
        let is_name = name.starts_with(|first: char| first.is_alphabetic() || first == '_');
        if is_name && token.kind != Kind::String && name != self.context.spelling(&token) {
            let advice = match token.kind {
                Kind::Semicolon | Kind::Assign => ": a `#define` needs no `=` and no `;`",
                _ => "",
            };
            let made = self.describe(token);
            self.context.help(format!("{made} comes from the macro `{name}`{advice}"));
        }
        Reported
    }

    /// Reads on as if the `;` were there when it is plainly just forgotten.
    pub(super) fn semicolon(&mut self) -> Outcome<()> {
        if self.eat(Kind::Semicolon) {
            return Ok(());
        }
        let next = self.token();
        if next.spacing != Spacing::LineStart && !matches!(next.kind, Kind::CloseBrace | Kind::End)
        {
            return Err(self.missing(Kind::Semicolon));
        }
        self.context.error(self.previous().extent.after(), "a `;` is missing here");
        Ok(())
    }

    pub(super) fn unsupported(&mut self) -> Reported {
        let token = self.token();
        let word = self.context.spelling(&token);
        let feature = match word {
            "_Atomic" => "atomics",
            "_Thread_local" | "__thread" => "threads",
            "__int128" | "__int128_t" | "__uint128_t" => "128-bit integers",
            "_Complex" | "__complex__" | "_Imaginary" | "__real__" | "__imag__" => {
                "complex numbers"
            }
            _ => "floating types other than `float`, `double` and `long double`",
        };
        self.context.error(token.extent, format!("`{word}`: Stackbook does not support {feature}"))
    }

    /// After an error in the statement or item that began at token `start`, goes to its end.
    pub(super) fn recover(&mut self, start: usize) {
        let first = self.tokens[start];
        let is_unknown =
            first.kind == Kind::Word && self.word(first.name).is_none() && !self.at(Kind::Stray);
        let meant = did_you_mean(self.context.spelling(&first), STATEMENT_KEYWORDS);
        if let (true, Some(keyword)) = (is_unknown, meant) {
            self.context.help(format!("did you mean `{keyword}`?"));
        }
        let failed_at = std::mem::replace(&mut self.next, start);
        let (mut braces, mut parentheses) = (0, 0);
        loop {
            let token = self.token();
            let past_error = self.next >= failed_at;
            match token.kind {
                Kind::End => break,
                Kind::CloseBrace if braces == 0 && self.next > start => break,
                Kind::OpenBrace => braces += 1,
                Kind::CloseBrace => braces -= 1,
                Kind::OpenParen => parentheses += 1,
                Kind::CloseParen => parentheses -= 1,
                Kind::Word => drop(self.skipped_names.insert(token.name)),
                _ => {}
            }
            self.advance();
            let in_for = first.kind == Kind::For && parentheses > 0;
            let ends = token.kind == Kind::CloseBrace || token.kind == Kind::Semicolon && !in_for;
            if past_error && ends && braces <= 0 && !self.at(Kind::Else) {
                self.eat(Kind::Semicolon);
                break;
            }
        }
        self.given_up |= self.at(Kind::End) || self.context.has_too_many_errors();
    }
}
