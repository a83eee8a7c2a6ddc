//! Splits one statement into tokens.

use std::ops::Range;

use program::Syntax;

use super::problem::{Error, Parsed, Problem};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Name,
    /// Anything that starts with a digit.
    Number,
    /// With its quotes.
    String,
    /// GNU's `'a` or `'a'`.
    Character,
    Punctuation,
    OpenString,
    Stray,
    End,
}

#[derive(Clone, Copy, Debug)]
pub struct Token<'a> {
    pub kind: Kind,
    pub text: &'a str,
    pub start: usize,
}

impl Token<'_> {
    pub fn range(self) -> Range<usize> {
        self.start..self.end()
    }

    pub fn end(self) -> usize {
        self.start + self.text.len()
    }

    /// Compares punctuation exactly, and a word in either letter case.
    pub fn is(self, text: &str) -> bool {
        self.text.eq_ignore_ascii_case(text)
    }

    pub fn unexpected(self, expected: &'static str) -> Box<Error> {
        let found = match (self.kind, self.text.chars().next()) {
            (Kind::OpenString, _) => return Problem::OpenString.at(self.range()),
            (Kind::Stray, _) if self.text.contains(char::REPLACEMENT_CHARACTER) => {
                return Problem::NotUtf8.at(self.range());
            }
            (Kind::Stray, Some(stray)) => return Problem::StrayCharacter(stray).at(self.range()),
            (Kind::End, _) => "the end of the line".to_owned(),
            _ => format!("`{}`", self.text),
        };
        Problem::Expected { expected, found }.at(self.range())
    }
}

#[derive(Clone)]
pub struct Tokens<'a> {
    pub text: &'a str,
    is_nasm: bool,
    next: Token<'a>,
    /// Where the last token that was taken ends.
    pub taken_end: usize,
}

impl<'a> Tokens<'a> {
    pub fn new(text: &'a str, syntax: Syntax) -> Tokens<'a> {
        let is_nasm = syntax == Syntax::Nasm;
        Tokens { text, is_nasm, next: token_at(text, 0, is_nasm), taken_end: 0 }
    }

    pub fn peek(&self) -> Token<'a> {
        self.next
    }

    pub fn peek_second(&self) -> Token<'a> {
        token_at(self.text, self.next.end(), self.is_nasm)
    }

    pub fn advance(&mut self) -> Token<'a> {
        self.taken_end = self.next.end();
        let second = self.peek_second();
        std::mem::replace(&mut self.next, second)
    }

    pub fn eat(&mut self, text: &str) -> bool {
        self.next.is(text) && self.advance().kind != Kind::End
    }

    /// `quoted` is the token in backquotes, as the message shows it.
    pub fn expect(&mut self, quoted: &'static str) -> Parsed<()> {
        if self.eat(quoted.trim_matches('`')) { Ok(()) } else { Err(self.next.unexpected(quoted)) }
    }

    pub fn take_kind(&mut self, kind: Kind, expected: &'static str) -> Parsed<Token<'a>> {
        if self.next.kind == kind {
            Ok(self.advance())
        } else {
            Err(self.next.unexpected(expected))
        }
    }

    pub fn at_end(&self) -> bool {
        self.next.kind == Kind::End
    }

    pub fn expect_end(&self) -> Parsed<()> {
        if self.at_end() { Ok(()) } else { Err(self.next.unexpected("the end of the line")) }
    }

    /// Takes all that is left, as text.
    pub fn rest(&mut self) -> &'a str {
        let rest = self.text[self.next.start..].trim_end();
        self.next = token_at(self.text, self.text.len(), self.is_nasm);
        rest
    }

    /// From `start` to the end of the last token that was taken.
    pub fn since(&self, start: usize) -> Range<usize> {
        start..self.taken_end.max(start)
    }
}

impl<'a> Iterator for Tokens<'a> {
    type Item = Token<'a>;

    fn next(&mut self) -> Option<Token<'a>> {
        (!self.at_end()).then(|| self.advance())
    }
}

const OPERATORS: [&str; 14] =
    ["<<<", ">>>", "<<", ">>", "<=", ">=", "==", "!=", "<>", "&&", "||", "^^", "//", "%%"];

fn token_at(text: &str, from: usize, is_nasm: bool) -> Token<'_> {
    let rest = text[from..].trim_start_matches(is_space);
    let start = text.len() - rest.len();
    let mut characters = rest.chars();
    let Some(first) = characters.next() else { return Token { kind: Kind::End, text: "", start } };
    let second = characters.next().unwrap_or(' ');
    let name_length = || rest.find(|c| !is_name_part(c, is_nasm)).unwrap_or(rest.len());
    let (kind, length) = match first {
        '0'..='9' => (Kind::Number, number_length(rest, is_nasm)),
        '$' if is_nasm && second.is_ascii_digit() => (Kind::Number, name_length()),
        '$' if is_nasm && second == '$' => (Kind::Punctuation, 2),
        '$' if !(is_nasm && is_name_part(second, true)) => (Kind::Punctuation, 1),
        '?' if !(is_nasm && is_name_part(second, true)) => (Kind::Punctuation, 1),
        '~' => (Kind::Punctuation, 1),
        '#' => (Kind::Stray, 1),
        '\'' if !is_nasm => (Kind::Character, character_length(rest)),
        '"' | '\'' | '`' => match string_length(rest, is_nasm) {
            Some(length) if rest[..length].contains(char::REPLACEMENT_CHARACTER) => {
                (Kind::Stray, length)
            }
            Some(length) => (Kind::String, length),
            None => (Kind::OpenString, rest.len()),
        },
        _ if is_name_part(first, is_nasm) => (Kind::Name, name_length()),
        _ if first.is_ascii_punctuation() => {
            let long = OPERATORS.iter().find(|operator| rest.starts_with(**operator));
            (Kind::Punctuation, long.map_or(1, |operator| operator.len()))
        }
        _ => (Kind::Stray, first.len_utf8()),
    };
    Token { kind, text: &rest[..length], start }
}

/// Old editors end a file with Ctrl-Z, and such files are joined.
pub fn is_space(character: char) -> bool {
    program::pasted::is_space(character) || character == '\u{1a}'
}

pub fn is_name_part(character: char, is_nasm: bool) -> bool {
    character.is_alphanumeric()
        || matches!(character, '_' | '.' | '$')
        || (is_nasm && matches!(character, '#' | '@' | '~' | '?'))
}

fn number_length(text: &str, is_nasm: bool) -> usize {
    let bytes = text.as_bytes();
    let is_part = |byte: u8| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'.');
    let run = |from: usize| from + bytes[from..].iter().take_while(|&&byte| is_part(byte)).count();
    let end = run(0);
    let is_hexadecimal = matches!(bytes, [b'0', b'x' | b'X', ..]);
    let has_exponent = match bytes[end - 1].to_ascii_lowercase() {
        b'e' => bytes[..end - 1].iter().all(|byte| byte.is_ascii_digit() || b"._".contains(byte)),
        b'p' => is_hexadecimal,
        _ => false,
    };
    let is_signed = matches!(bytes[end..], [b'+' | b'-', b'0'..=b'9', ..]);
    if is_nasm && has_exponent && is_signed { run(end + 1) } else { end }
}

/// `text` starts with a quote.
pub fn string_length(text: &str, is_nasm: bool) -> Option<usize> {
    let bytes = text.as_bytes();
    let has_escapes = !is_nasm || bytes[0] == b'`';
    let mut at = 1;
    loop {
        match *bytes.get(at)? {
            byte if byte == bytes[0] => return Some(at + 1),
            b'\\' if has_escapes => at += 2,
            _ => at += 1,
        }
    }
}

/// `text` starts with GNU's `'`, whose closing quote may be left out.
pub fn character_length(text: &str) -> usize {
    let body = &text[1..];
    let escaped = body.strip_prefix('\\').unwrap_or(body);
    let length = escaped.chars().next().map_or(0, char::len_utf8);
    let end = text.len() - escaped.len() + length;
    end + usize::from(text[end..].starts_with('\''))
}
