//! The values of numbers, characters and strings.

use program::Target;
use program::source::raw_byte;
use program::types::{Float, Integer};

use super::Token;
use crate::context::{Context, Outcome};
use crate::float;

#[derive(Clone, Copy)]
pub enum Number {
    Integer(i64, Integer),
    Float(u128, Float),
}

pub fn number(context: &mut Context, token: Token, target: Target) -> Outcome<Number> {
    let text = context.text(token.name).clone();
    if let (Ok(small), false) = (text.parse::<i32>(), text.len() > 1 && text.starts_with('0')) {
        return Ok(Number::Integer(small.into(), Integer::Int));
    }
    let (radix, body) = match text.as_bytes() {
        [b'0', b'x' | b'X', ..] => (16, &text[2..]),
        [b'0', b'b' | b'B', ..] => (2, &text[2..]),
        [b'0', ..] => (8, &*text),
        _ => (10, &*text),
    };
    let end = body.find(|digit: char| !digit.is_digit(radix.max(10))).unwrap_or(body.len());
    let (digits, suffix) = body.split_at(end);
    let exponent = if radix == 16 { ['p', 'P'] } else { ['e', 'E'] };
    if radix != 2 && (suffix.starts_with('.') || suffix.starts_with(exponent)) {
        return floating(context, token, &text);
    }
    let unsigned_removed = suffix.strip_prefix(['u', 'U']).or(suffix.strip_suffix(['u', 'U']));
    let least = match unsigned_removed.unwrap_or(suffix) {
        _ if digits.is_empty() => return Err(invalid_number(context, token)),
        "" => Integer::Int,
        "l" | "L" => Integer::Long,
        "ll" | "LL" => Integer::LongLong,
        _ => return Err(invalid_number(context, token)),
    };
    let (mut value, mut too_large) = (0u64, false);
    for digit in digits.chars() {
        let Some(digit) = digit.to_digit(radix) else {
            let base = if radix == 8 { "an octal" } else { "a binary" };
            context.error(token.extent, format!("`{digit}` is not {base} digit"));
            return Err(
                context.help("a number that starts with `0` is octal, and with `0b` binary")
            );
        };
        let next = u128::from(value) * u128::from(radix) + u128::from(digit);
        (value, too_large) = (next as u64, too_large || next > u64::MAX.into());
    }
    let fits = |kind: &Integer| {
        let allowed = match unsigned_removed {
            Some(_) => !kind.is_signed(),
            None => kind.is_signed() || radix != 10,
        };
        let bits = 8 * kind.size(target) - u64::from(kind.is_signed());
        allowed && u128::from(value) >> bits == 0
    };
    let kind = Integer::ALL[least as usize..].iter().copied().find(fits);
    if too_large || kind.is_none() {
        context.warn(token.extent, "this number is too large for its type");
    }
    Ok(Number::Integer(value as i64, kind.unwrap_or(Integer::UnsignedLongLong)))
}

fn floating(context: &mut Context, token: Token, text: &str) -> Outcome<Number> {
    let (digits, kind) = match (text.strip_suffix(['f', 'F']), text.strip_suffix(['l', 'L'])) {
        (Some(digits), _) => (digits, Float::Float),
        (_, Some(digits)) => (digits, Float::LongDouble),
        _ => (text, Float::Double),
    };
    let bits = float::parse(digits, kind).ok_or_else(|| invalid_number(context, token))?;
    Ok(Number::Float(bits, kind))
}

fn invalid_number(context: &mut Context, token: Token) -> crate::context::Reported {
    let text = context.text(token.name).clone();
    let reported = context.error(token.extent, format!("`{text}` is not a valid number"));
    let letters = text.trim_start_matches(|c: char| c.is_ascii_digit() || c == '.');
    if matches!(letters, "i" | "j" | "if" | "fi" | "iF") {
        context.help("Stackbook does not support complex numbers");
    } else if !letters.is_empty() && letters.chars().all(|c| c.is_alphabetic() || c == '_') {
        context.help("a name cannot start with a digit, and a product needs its `*`");
    }
    reported
}

/// The characters of some adjacent string literals, without a terminator.
pub struct Text {
    pub units: Vec<u32>,
    pub element: Integer,
}

impl Text {
    /// As it lies in memory, with the terminator.
    pub fn bytes(&self, target: Target) -> Vec<u8> {
        let width = self.element.size(target) as usize;
        let units = self.units.iter().chain(&[0]);
        units.flat_map(|unit| unit.to_le_bytes().into_iter().take(width)).collect()
    }

    pub fn to_string_lossy(&self) -> String {
        let bytes: Vec<u8> = self.units.iter().map(|&unit| unit as u8).collect();
        String::from_utf8_lossy(&bytes).into_owned()
    }
}

fn element_type(literal: &str, target: Target) -> Integer {
    match literal.as_bytes() {
        [b'u', b'8', ..] => Integer::Char,
        [b'u', ..] => Integer::UnsignedShort,
        [b'U', ..] => Integer::UnsignedInt,
        [b'L', ..] if target == Target::X86_64 => Integer::Int,
        [b'L', ..] => Integer::Long,
        _ => Integer::Char,
    }
}

pub fn string(context: &mut Context, pieces: &[Token], target: Target) -> Text {
    let mut text = Text { units: Vec::new(), element: Integer::Char };
    for piece in pieces {
        match (text.element, element_type(context.text(piece.name), target)) {
            (Integer::Char, element) => text.element = element,
            (old, new) if new != old && new != Integer::Char => {
                context.error(piece.extent, "strings with different prefixes cannot be joined");
            }
            _ => {}
        }
    }
    for &piece in pieces {
        decode(context, piece, &mut text);
    }
    text
}

pub fn character(context: &mut Context, token: Token, target: Target) -> Outcome<(i64, Integer)> {
    let element = element_type(context.text(token.name), target);
    let mut text = Text { units: Vec::new(), element };
    decode(context, token, &mut text);
    let Some(&last) = text.units.last() else {
        context.error(token.extent, "there is no character between these quotes");
        return Err(context.help("the null character is `'\\0'`, and a space is `' '`"));
    };
    if text.units.len() > 1 {
        context.warn(token.extent, "this is more than one `char` in single quotes");
        context.help("a string needs double quotes");
    }
    Ok(match element {
        Integer::Char if text.units.len() == 1 => ((last as i8).into(), Integer::Int),
        Integer::Char => {
            let joined = text.units.iter().fold(0, |value, unit| value << 8 | unit & 0xff);
            ((joined as i32).into(), Integer::Int)
        }
        _ => (element.wrap(last.into(), target), element),
    })
}

fn decode(context: &mut Context, token: Token, text: &mut Text) {
    let literal = context.text(token.name).clone();
    let mut rest = &literal[literal.find(['"', '\'']).map_or(0, |at| at + 1)..literal.len() - 1];
    if text.element != Integer::Char && rest.chars().any(|it| raw_byte(it).is_some()) {
        context.error(token.extent, "this wide text has bytes that are not UTF-8");
        context.help("save the file as UTF-8");
    }
    while let Some(first) = rest.chars().next() {
        let length = match universal(rest) {
            Some((character, length)) => {
                encode(character, text);
                length
            }
            None if first == '\\' => 1 + escape(context, token, &rest[1..], text),
            None => {
                match raw_byte(first) {
                    Some(byte) => text.units.push(byte.into()),
                    None => encode(first, text),
                }
                first.len_utf8()
            }
        };
        rest = &rest[length..];
    }
}

fn encode(character: char, text: &mut Text) {
    match text.element {
        Integer::Char => {
            text.units.extend(character.encode_utf8(&mut [0; 4]).bytes().map(u32::from))
        }
        Integer::UnsignedShort => {
            let mut buffer = [0; 2];
            text.units.extend(character.encode_utf16(&mut buffer).iter().map(|&it| u32::from(it)));
        }
        _ => text.units.push(character.into()),
    }
}

/// Decodes what follows a backslash, and returns its length.
fn escape(context: &mut Context, token: Token, rest: &str, text: &mut Text) -> usize {
    let letter = rest.chars().next().unwrap_or('\\');
    let (radix, skip, most) = match letter {
        '0'..='7' => (8, 0, 3),
        'x' => (16, 1, usize::MAX),
        _ => {
            encode(simple_escape(context, token, letter), text);
            return letter.len_utf8().min(rest.len());
        }
    };
    let digits = rest[skip..].chars().map_while(|digit| digit.to_digit(radix)).take(most);
    let (count, value) = digits.fold((0, 0u32), |(count, value), digit| {
        (count + 1, value.wrapping_mul(radix).wrapping_add(digit))
    });
    if count == 0 {
        context.error(token.extent, "`\\x` needs hexadecimal digits after it");
    } else if text.element == Integer::Char && value > 0xff {
        context.warn(token.extent, "this escape sequence does not fit in a `char`");
    }
    text.units.push(value);
    skip + count
}

fn simple_escape(context: &mut Context, token: Token, letter: char) -> char {
    match letter {
        'a' => '\x07',
        'b' => '\x08',
        'e' | 'E' => '\x1b',
        'f' => '\x0c',
        'n' => '\n',
        'r' => '\r',
        't' => '\t',
        'v' => '\x0b',
        '\\' | '\'' | '"' | '?' => letter,
        _ => {
            if matches!(letter, 'u' | 'U') {
                context.error(token.extent, format!("`\\{letter}` here does not name a character"));
            } else {
                context.warn(token.extent, format!("`\\{letter}` is not an escape sequence"));
            }
            context.help("a backslash is written `\\\\`");
            letter
        }
    }
}

/// The character and length of the `\u1234` or `\U12345678` that the text starts with.
pub fn universal(text: &str) -> Option<(char, usize)> {
    let length = match text.as_bytes() {
        [b'\\', b'u', ..] => 6,
        [b'\\', b'U', ..] => 10,
        _ => return None,
    };
    let digits = text.get(2..length).filter(|it| !it.starts_with('+'))?;
    let character = char::from_u32(u32::from_str_radix(digits, 16).ok()?)?;
    (character >= '\u{a0}' || matches!(character, '$' | '@' | '`')).then_some((character, length))
}

/// An identifier with its universal character names spelt out.
pub fn decode_word(mut text: &str) -> String {
    let mut word = String::new();
    while let Some(first) = text.chars().next() {
        let (character, length) = universal(text).unwrap_or((first, first.len_utf8()));
        word.push(character);
        text = &text[length..];
    }
    word
}
