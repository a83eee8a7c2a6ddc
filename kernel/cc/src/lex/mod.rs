//! Text to preprocessing tokens.

pub mod literal;
mod stray;
mod token;

use std::borrow::Cow;
use std::sync::Arc;

use program::{Source, pasted};
pub use stray::explain_stray;
pub use token::{Kind, Spacing, Token, closing_parenthesis};

use crate::context::Context;
use crate::sources::Extent;

/// How many tokens files and macros may make in all.
pub const MAX_TOKENS: usize = 4_000_000;

pub fn tokenize_source(context: &mut Context, source: &Arc<Source>) -> Vec<Token> {
    let base = context.sources.add(source);
    tokenize(context, &source.text, base)
}

/// Tokens for text that the compiler made up, all said to lie `at` one place.
pub fn tokenize_at(context: &mut Context, text: &str, at: Extent) -> Vec<Token> {
    Lexer { context, text, at: 0, place: &|_, _| at }.run()
}

/// `base` is the number that the sources give the text's first byte.
pub fn tokenize(context: &mut Context, text: &str, base: u32) -> Vec<Token> {
    let (text, splices) = join_spliced_lines(text);
    let removed = |count: usize| splices[..count].last().map_or(0, |&(_, removed)| removed);
    let place = |start: usize, end: usize| {
        let start = start + removed(splices.partition_point(|&(at, _)| at <= start));
        let end = end + removed(splices.partition_point(|&(at, _)| at < end));
        Extent { start: base + start as u32, end: base + end as u32 }
    };
    Lexer { context, text: &text, at: 0, place: &place }.run()
}

/// Removes each backslash that ends a line. Also returns where in the new text each was, with
/// the number of bytes removed so far.
fn join_spliced_lines(text: &str) -> (Cow<'_, str>, Vec<(usize, usize)>) {
    let (mut joined, mut splices, mut copied) = (String::new(), Vec::new(), 0);
    for (at, _) in text.match_indices('\\') {
        if let Some(rest) = text[at + 1..].trim_start_matches([' ', '\t']).strip_prefix('\n') {
            joined += &text[copied..at];
            copied = text.len() - rest.len();
            splices.push((joined.len(), copied - joined.len()));
        }
    }
    (if copied == 0 { text.into() } else { (joined + &text[copied..]).into() }, splices)
}

struct Lexer<'a> {
    context: &'a mut Context,
    text: &'a str,
    at: usize,
    place: &'a dyn Fn(usize, usize) -> Extent,
}

impl<'a> Lexer<'a> {
    fn run(mut self) -> Vec<Token> {
        let mut tokens = Vec::with_capacity((self.text.len() / 3).min(MAX_TOKENS));
        loop {
            let spacing = self.skip_space();
            let start = self.at;
            // The preprocessor reports that there are too many.
            if start == self.text.len() || tokens.len() > MAX_TOKENS {
                return tokens;
            }
            let kind = self.scan();
            let mut token = Token::mark(kind, (self.place)(start, self.at));
            token.spacing = if tokens.is_empty() { Spacing::LineStart } else { spacing };
            let text = &self.text[start..self.at];
            if kind == Kind::Word && text.as_bytes().contains(&b'\\') {
                token.name = self.context.intern(&literal::decode_word(text));
            } else if kind.punctuation().is_none() {
                token.name = self.context.intern(text);
            }
            tokens.push(token);
        }
    }

    fn rest(&self) -> &'a [u8] {
        &self.text.as_bytes()[self.at..]
    }

    fn character(&self) -> char {
        self.text[self.at..].chars().next().unwrap_or('\0')
    }

    fn skip_space(&mut self) -> Spacing {
        let mut spacing = Spacing::Nothing;
        loop {
            self.at += match self.rest() {
                [b'\n', ..] => {
                    spacing = Spacing::LineStart;
                    1
                }
                [b' ' | b'\t' | 0x0b | 0x0c | 0, ..] => 1,
                [b'/', b'/', ..] => self.line_comment_length(),
                [b'/', b'*', ..] => self.comment_length(),
                [0x80..=0xff, ..] if pasted::is_space(self.character()) => {
                    self.character().len_utf8()
                }
                _ => return spacing,
            };
            if spacing == Spacing::Nothing {
                spacing = Spacing::Space;
            }
        }
    }

    fn line_comment_length(&mut self) -> usize {
        let length = self.text[self.at..].find('\n').unwrap_or(self.rest().len());
        let extent = (self.place)(self.at, self.at + length);
        if (extent.end - extent.start) as usize > length {
            let is_code = |line: &str| !line.trim().is_empty() && !line.trim().starts_with("//");
            let written = self.context.sources.text(extent);
            if written.starts_with("//") && written.lines().any(is_code) {
                let message = "this comment ends with a backslash, so it takes in the next line";
                self.context.warn(extent, message);
                self.context.help("end it otherwise; in GBK, Big5 or Shift-JIS the backslash may be half of a character");
            }
        }
        length
    }

    fn comment_length(&mut self) -> usize {
        self.text[self.at + 2..].find("*/").map(|inside| inside + 4).unwrap_or_else(|| {
            self.context.error((self.place)(self.at, self.at + 2), "this comment never ends");
            self.context.help("close it with `*/`");
            self.rest().len()
        })
    }

    fn scan(&mut self) -> Kind {
        match self.rest() {
            [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..] => self.number(),
            [b'"' | b'\'', ..] => self.quoted(0),
            [b'L' | b'u' | b'U', b'"' | b'\'', ..] => self.quoted(1),
            [b'u', b'8', b'"', ..] => self.quoted(2),
            _ if self.letter_length() > 0 => {
                while let length @ 1.. = self.letter_length() {
                    self.at += length;
                    self.at +=
                        self.rest().iter().take_while(|it| it.is_ascii_alphanumeric()).count();
                }
                Kind::Word
            }
            rest => {
                let stray = || (Kind::Stray, stray::length(&self.text[self.at..]));
                let (kind, length) = punctuation(rest).unwrap_or_else(stray);
                self.at += length;
                kind
            }
        }
    }

    /// The length of the next character if it can be part of a word, or else 0.
    fn letter_length(&self) -> usize {
        match self.rest() {
            [b'a'..=b'z' | b'A'..=b'Z' | b'0'..=b'9' | b'_' | b'$', ..] => 1,
            [0x80..=0xff, ..] if stray::is_letter(self.character()) => self.character().len_utf8(),
            [b'\\', ..] => literal::universal(&self.text[self.at..]).map_or(0, |(_, size)| size),
            _ => 0,
        }
    }

    fn number(&mut self) -> Kind {
        loop {
            self.at += match self.rest() {
                [b'e' | b'E' | b'p' | b'P', b'+' | b'-', ..] => 2,
                [b'.', ..] => 1,
                _ if self.letter_length() > 0 => self.letter_length(),
                _ => return Kind::Number,
            };
        }
    }

    /// One that its line does not close is stray up to the end of that line.
    fn quoted(&mut self, prefix: usize) -> Kind {
        let quote = self.rest()[prefix];
        self.at += prefix + 1;
        loop {
            match *self.rest() {
                [] | [b'\n', ..] => return Kind::Stray,
                [b'\\', next, ..] if next != b'\n' => self.at += 2,
                [byte, ..] => {
                    self.at += 1;
                    if byte == quote {
                        return if quote == b'"' { Kind::String } else { Kind::Character };
                    }
                }
            }
        }
    }
}

fn punctuation(text: &[u8]) -> Option<(Kind, usize)> {
    use Kind::*;
    Some(match text {
        [b'%', b':', b'%', b':', ..] => (HashHash, 4),
        [b'.', b'.', b'.', ..] => (Ellipsis, 3),
        [b'<', b'<', b'=', ..] => (ShiftLeftAssign, 3),
        [b'>', b'>', b'=', ..] => (ShiftRightAssign, 3),
        [b'-', b'>', ..] => (Arrow, 2),
        [b'#', b'#', ..] => (HashHash, 2),
        [b'<', b'<', ..] => (ShiftLeft, 2),
        [b'>', b'>', ..] => (ShiftRight, 2),
        [b'+', b'+', ..] => (PlusPlus, 2),
        [b'-', b'-', ..] => (MinusMinus, 2),
        [b'&', b'&', ..] => (AndAnd, 2),
        [b'|', b'|', ..] => (OrOr, 2),
        [b'<', b'=', ..] => (LessEqual, 2),
        [b'>', b'=', ..] => (GreaterEqual, 2),
        [b'=', b'=', ..] => (EqualEqual, 2),
        [b'!', b'=', ..] => (NotEqual, 2),
        [b'+', b'=', ..] => (PlusAssign, 2),
        [b'-', b'=', ..] => (MinusAssign, 2),
        [b'*', b'=', ..] => (StarAssign, 2),
        [b'/', b'=', ..] => (SlashAssign, 2),
        [b'%', b'=', ..] => (PercentAssign, 2),
        [b'&', b'=', ..] => (AmpersandAssign, 2),
        [b'|', b'=', ..] => (BarAssign, 2),
        [b'^', b'=', ..] => (CaretAssign, 2),
        [b'<', b':', ..] => (OpenBracket, 2),
        [b':', b'>', ..] => (CloseBracket, 2),
        [b'<', b'%', ..] => (OpenBrace, 2),
        [b'%', b'>', ..] => (CloseBrace, 2),
        [b'%', b':', ..] => (Hash, 2),
        [b'(', ..] => (OpenParen, 1),
        [b')', ..] => (CloseParen, 1),
        [b'[', ..] => (OpenBracket, 1),
        [b']', ..] => (CloseBracket, 1),
        [b'{', ..] => (OpenBrace, 1),
        [b'}', ..] => (CloseBrace, 1),
        [b';', ..] => (Semicolon, 1),
        [b',', ..] => (Comma, 1),
        [b':', ..] => (Colon, 1),
        [b'?', ..] => (Question, 1),
        [b'.', ..] => (Dot, 1),
        [b'#', ..] => (Hash, 1),
        [b'+', ..] => (Plus, 1),
        [b'-', ..] => (Minus, 1),
        [b'*', ..] => (Star, 1),
        [b'/', ..] => (Slash, 1),
        [b'%', ..] => (Percent, 1),
        [b'&', ..] => (Ampersand, 1),
        [b'|', ..] => (Bar, 1),
        [b'^', ..] => (Caret, 1),
        [b'~', ..] => (Tilde, 1),
        [b'!', ..] => (Bang, 1),
        [b'<', ..] => (Less, 1),
        [b'>', ..] => (Greater, 1),
        [b'=', ..] => (Assign, 1),
        _ => return None,
    })
}
