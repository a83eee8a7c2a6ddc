//! The values of numbers, strings and floating-point literals.

use std::num::IntErrorKind;

use program::source::raw_bytes;
use rustc_apfloat::Float;
use rustc_apfloat::ieee::{Double, Half, Quad, Single, X87DoubleExtended};

use super::problem::Problem;

pub fn gnu_integer(text: &str) -> Result<i64, Problem> {
    let (digits, radix) = gnu_digits(text);
    integer(text, digits, radix)
}

/// The digits of a number, and their radix.
pub fn gnu_digits(text: &str) -> (&str, u32) {
    let (digits, radix) = match text.as_bytes() {
        [b'0', b'x' | b'X', ..] => (&text[2..], 16),
        [b'0', b'b' | b'B', _, ..] => (&text[2..], 2),
        [b'0', b'0'..=b'9', ..] => (text, 8),
        _ => (text, 10),
    };
    // Headers that went through the C preprocessor leave their `UL` behind.
    (digits.trim_end_matches(['u', 'U', 'l', 'L']), radix)
}

/// The radix is a letter before or after the digits, and the larger wins.
pub fn nasm_integer(text: &str) -> Result<i64, Problem> {
    let radix = |letter: u8| match letter.to_ascii_lowercase() {
        b'h' | b'x' => 16,
        b'd' | b't' => 10,
        b'o' | b'q' => 8,
        b'b' | b'y' => 2,
        _ => 0,
    };
    let (before, skipped) = match text.as_bytes() {
        [b'$', ..] => (16, 1),
        [b'0', letter, _, ..] => (radix(*letter), 2),
        _ => (0, 0),
    };
    let after = text.bytes().last().map_or(0, radix);
    let (digits, radix) = match before.cmp(&after) {
        std::cmp::Ordering::Greater => (&text[skipped..], before),
        std::cmp::Ordering::Less => (&text[..text.len() - 1], after),
        std::cmp::Ordering::Equal => (text, 10),
    };
    integer(text, &digits.replace('_', ""), radix)
}

fn integer(text: &str, digits: &str, radix: u32) -> Result<i64, Problem> {
    u64::from_str_radix(digits, radix).map(|number| number as i64).map_err(|error| {
        match error.kind() {
            IntErrorKind::PosOverflow => Problem::NumberTooLarge,
            _ if is_nasm_float(text) && float(text, 8).is_ok() => Problem::FloatHere,
            _ => Problem::BadNumber(text.to_owned()),
        }
    })
}

pub fn is_nasm_float(text: &str) -> bool {
    let lower = text.to_ascii_lowercase();
    let is_hexadecimal = lower.starts_with("0x") || lower.starts_with("0h") || lower.ends_with('h');
    lower.contains('.')
        || lower.contains(if is_hexadecimal || text.starts_with('$') { 'p' } else { 'e' })
}

/// The little-endian bytes of a float of 2, 4, 8, 10 or 16 bytes.
pub fn float(text: &str, size: usize) -> Result<Vec<u8>, Problem> {
    fn bits<F: Float>(text: &str) -> Option<u128> {
        text.parse::<F>().ok().map(F::to_bits)
    }
    let mut clean = text.replace(['_', ' ', '+'], "").to_ascii_lowercase();
    if clean.contains("0x") && !clean.contains('p') {
        clean.push_str("p0");
    }
    let bits = match size {
        2 => bits::<Half>(&clean),
        4 => bits::<Single>(&clean),
        8 => bits::<Double>(&clean),
        10 => bits::<X87DoubleExtended>(&clean),
        16 => bits::<Quad>(&clean),
        _ => return Err(Problem::FloatHere),
    };
    let bits = bits.ok_or_else(|| Problem::BadNumber(text.to_owned()))?;
    Ok(bits.to_le_bytes()[..size].to_vec())
}

/// The bytes of a string token, whose quotes are still on.
pub fn string(quoted: &str, is_nasm: bool) -> Vec<u8> {
    let body = &quoted[1..quoted.len() - 1];
    if is_nasm && !quoted.starts_with('`') { raw_bytes(body) } else { unescape(body, is_nasm) }
}

pub fn string_text(quoted: &str, is_nasm: bool) -> String {
    String::from_utf8_lossy(&string(quoted, is_nasm)).into_owned()
}

/// GNU's `'a` or `'\n'`. Unlike a string, it has no escapes by number.
pub fn character(quoted: &str) -> i64 {
    match quoted.as_bytes()[1..] {
        [b'\\', letter @ (b'0'..=b'9' | b'x'), ..] => letter.into(),
        _ => unescape(&quoted[1..], false).first().map_or(0, |&byte| byte.into()),
    }
}

/// NASM's escapes are C's; GNU as lacks a few of them.
pub fn unescape(text: &str, is_nasm: bool) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(text.len());
    let text = raw_bytes(text);
    let mut rest = &text[..];
    while let [first, after @ ..] = rest {
        let (b'\\', [letter, tail @ ..]) = (*first, after) else {
            bytes.push(*first);
            rest = after;
            continue;
        };
        rest = tail;
        match letter {
            b'0'..=b'7' => {
                rest = after;
                bytes.push(digits(&mut rest, 8, 3) as u8);
            }
            b'x' | b'X' => {
                bytes.push(digits(&mut rest, 16, if is_nasm { 2 } else { usize::MAX }) as u8)
            }
            b'u' | b'U' if is_nasm => {
                let code = digits(&mut rest, 16, if *letter == b'u' { 4 } else { 8 });
                let character = char::from_u32(code).unwrap_or(char::REPLACEMENT_CHARACTER);
                bytes.extend(character.to_string().bytes());
            }
            b'a' if is_nasm => bytes.push(7),
            b'e' if is_nasm => bytes.push(27),
            b'b' => bytes.push(8),
            b't' => bytes.push(b'\t'),
            b'n' => bytes.push(b'\n'),
            b'v' => bytes.push(11),
            b'f' => bytes.push(12),
            b'r' => bytes.push(b'\r'),
            other => bytes.push(*other),
        }
    }
    bytes
}

/// Takes up to `most` digits from the front of `rest`.
fn digits(rest: &mut &[u8], radix: u32, most: usize) -> u32 {
    let values = rest.iter().take(most).map_while(|&byte| char::from(byte).to_digit(radix));
    let (count, number) = values.fold((0, 0u32), |(count, number), digit| {
        (count + 1, number.wrapping_mul(radix).wrapping_add(digit))
    });
    *rest = &rest[count..];
    number
}
