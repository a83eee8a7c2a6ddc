//! The tokens of one line of CS107 text.

use std::ops::Range;

use program::pasted::meant;

use crate::text::lexer::{is_space, string_length};
use crate::text::literal::unescape;

#[derive(Clone, Debug, PartialEq)]
pub enum Kind<'a> {
    Word(&'a str),
    /// `<name>`
    Symbol(&'a str),
    Integer(i64),
    Float(f32),
    /// With its terminator.
    Text(Vec<u8>),
    /// `=`, and the size that may follow it: `.2`.
    Assign(&'a str),
    Punctuation(&'static str),
    /// Harmless in a comment.
    Unknown,
}

#[derive(Clone, Debug)]
pub struct Token<'a> {
    pub kind: Kind<'a>,
    /// In the source.
    pub range: Range<usize>,
}

const SIGNS: [&str; 13] = ["+", "-", "*", "/", "%", "&", "|", "^", "[", "]", ",", ":", ";"];

/// Up to a `//` or `#` comment. `start` is where the line lies in the source.
pub fn tokens(line: &str, start: usize) -> Vec<Token<'_>> {
    let mut tokens = Vec::new();
    // Lecture notes point at the current instruction with an arrow.
    let mut rest =
        line.trim_start_matches(is_space).trim_start_matches("-->").trim_start_matches(is_space);
    while !rest.is_empty() && !rest.starts_with("//") && !rest.starts_with('#') {
        let (kind, length) = next(rest);
        let at = start + line.len() - rest.len();
        tokens.push(Token { kind, range: at..at + length });
        rest = rest[length..].trim_start_matches(is_space);
    }
    tokens
}

fn word_length(text: &str) -> usize {
    text.find(|c: char| !c.is_alphanumeric() && !"_.$".contains(c)).unwrap_or(text.len())
}

/// The first token of a text that is not empty, and its length.
fn next(text: &str) -> (Kind<'_>, usize) {
    if let Some(after) = text.strip_prefix('=') {
        // `= .5` assigns a half, but `= .2 50` has a size.
        let size = after.trim_start_matches(is_space);
        let length = word_length(size);
        let follower = size[length..].trim_start_matches(is_space);
        let has_value = follower.starts_with(|c: char| c.is_alphanumeric() || "'\"<".contains(c));
        let is_size = size.starts_with('.')
            && (has_value || size.len() == after.len() || is_negative(follower));
        return match is_size {
            true => (Kind::Assign(&size[..length]), text.len() - size.len() + length),
            false => (Kind::Assign(""), 1),
        };
    }
    if let Some(inside) = text.strip_prefix('<') {
        let name = inside.trim_start_matches(is_space);
        let (name, after) = name.split_at(word_length(name));
        if let Some(after) =
            after.trim_start_matches(is_space).strip_prefix('>').filter(|_| !name.is_empty())
        {
            return (Kind::Symbol(name), text.len() - after.len());
        }
    }
    if let Some(shift) = ["<<", ">>"].into_iter().find(|shift| text.starts_with(shift)) {
        return (Kind::Punctuation(shift), shift.len());
    }
    let first = text.chars().next().unwrap_or_default();
    if let Some(sign) = SIGNS.into_iter().find(|sign| sign.starts_with(meant(first))) {
        return (Kind::Punctuation(sign), first.len_utf8());
    }
    match word_length(text) {
        0 => quoted(text, first).unwrap_or((Kind::Unknown, first.len_utf8())),
        length if text.trim_start_matches('.').starts_with(|c: char| c.is_ascii_digit()) => {
            number(text, length)
        }
        length => (Kind::Word(&text[..length]), length),
    }
}

fn is_negative(text: &str) -> bool {
    text.strip_prefix(|sign| meant(sign) == '-')
        .is_some_and(|it| it.starts_with(|c: char| c.is_ascii_digit()))
}

fn number(text: &str, mut length: usize) -> (Kind<'_>, usize) {
    if let Some(digits) = text[..length].to_ascii_lowercase().strip_prefix("0x") {
        return (i64::from_str_radix(digits, 16).map_or(Kind::Unknown, Kind::Integer), length);
    }
    if text[..length].ends_with(['e', 'E']) && text[length..].starts_with(['+', '-']) {
        length += 1 + word_length(&text[length + 1..]);
    }
    let digits = &text[..length];
    let kind = if digits.bytes().all(|byte| byte.is_ascii_digit()) {
        Kind::Integer(digits.parse().unwrap_or(i64::MAX))
    } else {
        digits.trim_end_matches(['f', 'F']).parse().map_or(Kind::Unknown, Kind::Float)
    };
    (kind, length)
}

/// A string or a character, with C's escapes.
fn quoted(text: &str, quote: char) -> Option<(Kind<'_>, usize)> {
    if quote != '"' && quote != '\'' {
        return None;
    }
    let length = string_length(text, false)?;
    match (quote, &unescape(&text[1..length - 1], true)[..]) {
        ('"', bytes) => Some((Kind::Text([bytes, &[0]].concat()), length)),
        (_, &[byte]) => Some((Kind::Integer(byte.into()), length)),
        _ => None,
    }
}
