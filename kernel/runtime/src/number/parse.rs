//! The longest number at the start of some text, as `strtol` and `strtod` take it.

use rustc_apfloat::Float;
use rustc_apfloat::ieee::{Double, Single, X87DoubleExtended};

use super::real::{Precision, Real};

pub struct ParsedInteger {
    negative: bool,
    /// Stops growing once it is past 64 bits.
    magnitude: u128,
    /// 0 when there is no number.
    pub length: usize,
}

impl ParsedInteger {
    /// The value in a type of this many bits, and whether it had to be clamped to fit.
    pub fn clamped(&self, bits: u32, signed: bool) -> (u64, bool) {
        let largest = match signed {
            true => (1u128 << (bits - 1)) - u128::from(!self.negative),
            false => (1 << bits) - 1,
        };
        let overflowed = self.magnitude > largest;
        let magnitude = self.magnitude.min(largest) as u64;
        let negate = self.negative && (signed || !overflowed);
        (if negate { magnitude.wrapping_neg() } else { magnitude }, overflowed)
    }
}

pub struct ParsedReal {
    pub value: Real,
    /// 0 when there is no number.
    pub length: usize,
    pub out_of_range: bool,
}

pub fn is_space(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t'..=b'\r')
}

/// Whether there is a minus, and how many bytes the leading space and the sign take.
fn sign(text: &[u8]) -> (bool, usize) {
    let spaces = text.iter().take_while(|&&byte| is_space(byte)).count();
    let sign = text.get(spaces);
    (sign == Some(&b'-'), spaces + usize::from(matches!(sign, Some(b'+' | b'-'))))
}

fn starts_with(text: &[u8], prefix: &str) -> bool {
    text.get(..prefix.len()).is_some_and(|start| start.eq_ignore_ascii_case(prefix.as_bytes()))
}

fn digit_count(text: &[u8], base: u32) -> usize {
    text.iter().take_while(|&&byte| char::from(byte).is_digit(base)).count()
}

/// `base` is from 2 to 36, or 0 to let a prefix choose.
pub fn parse_integer(text: &[u8], base: u32) -> ParsedInteger {
    let (negative, start) = sign(text);
    let rest = &text[start..];
    let has_hex_prefix = starts_with(rest, "0x") && digit_count(&rest[2..], 16) > 0;
    let (base, start) = match base {
        0 | 16 if has_hex_prefix => (16, start + 2),
        0 if starts_with(rest, "0") => (8, start),
        0 => (10, start),
        _ => (base, start),
    };
    let (mut magnitude, mut length) = (0u128, 0);
    let digits = text[start..].iter().map_while(|&byte| char::from(byte).to_digit(base));
    for (index, digit) in digits.enumerate() {
        magnitude = (magnitude * u128::from(base) + u128::from(digit)).min(1 << 65);
        length = start + index + 1;
    }
    ParsedInteger { negative, magnitude, length }
}

pub fn parse_real(text: &[u8], precision: Precision) -> ParsedReal {
    let (negative, start) = sign(text);
    let Some(parsed) = special(&text[start..], precision).or(finite(&text[start..], precision))
    else {
        return ParsedReal {
            value: Real::from_f64(0.0, precision),
            length: 0,
            out_of_range: false,
        };
    };
    let value = if negative { parsed.value.negated() } else { parsed.value };
    ParsedReal { value, length: start + parsed.length, ..parsed }
}

fn special(text: &[u8], precision: Precision) -> Option<ParsedReal> {
    let names = [("infinity", f64::INFINITY), ("inf", f64::INFINITY), ("nan", f64::NAN)];
    let (name, value) = names.into_iter().find(|(name, _)| starts_with(text, name))?;
    let mut length = name.len();
    if value.is_nan() && text.get(3) == Some(&b'(') {
        let is_name = |byte: &&u8| byte.is_ascii_alphanumeric() || **byte == b'_';
        let close = 4 + text[4..].iter().take_while(is_name).count();
        if text.get(close) == Some(&b')') {
            length = close + 1;
        }
    }
    Some(ParsedReal { value: Real::from_f64(value, precision), length, out_of_range: false })
}

/// The digits before and after the point, and how many bytes they take with it.
fn significand(text: &[u8], base: u32) -> Option<(&[u8], &[u8], usize)> {
    let (whole, rest) = text.split_at(digit_count(text, base));
    let (fraction, length) = match rest.strip_prefix(b".") {
        Some(rest) => (&rest[..digit_count(rest, base)], whole.len() + 1),
        None => (&[][..], whole.len()),
    };
    (whole.len() + fraction.len() > 0).then_some((whole, fraction, length + fraction.len()))
}

/// The exponent's value and length, both 0 when the text does not start with one.
fn exponent(text: &[u8], letter: &str) -> (i64, usize) {
    if !starts_with(text, letter) || text.get(1).is_none_or(|&byte| is_space(byte)) {
        return (0, 0);
    }
    let parsed = parse_integer(&text[1..], 10);
    (parsed.clamped(32, true).0 as i64, parsed.length + usize::from(parsed.length > 0))
}

fn finite(text: &[u8], precision: Precision) -> Option<ParsedReal> {
    let hexadecimal = if starts_with(text, "0x") { significand(&text[2..], 16) } else { None };
    let is_hex = hexadecimal.is_some();
    let (whole, fraction, length) = hexadecimal.or_else(|| significand(text, 10))?;
    let (prefix, letter, digit_weight) = if is_hex { ("0x", "p", 4) } else { ("", "e", 1) };
    let length = prefix.len() + length;
    let (exponent, exponent_length) = exponent(&text[length..], letter);
    let length = length + exponent_length;

    let all = whole.iter().chain(fraction).map(|&byte| char::from(byte));
    let mut digits: String = all.skip_while(|&digit| digit == '0').collect();
    if digits.is_empty() {
        return Some(ParsedReal {
            value: Real::from_f64(0.0, precision),
            length,
            out_of_range: false,
        });
    }
    let exponent = exponent + (digits.len() as i64 - fraction.len() as i64) * digit_weight;
    // No tie between long doubles has more digits, so those beyond only count as "a bit more".
    const DECISIVE_DIGITS: usize = 12_000;
    if digits.len() > DECISIVE_DIGITS {
        let has_more = digits.split_off(DECISIVE_DIGITS).bytes().any(|digit| digit != b'0');
        digits.push(if has_more { '1' } else { '0' });
    }
    let plain = format!("{prefix}0.{digits}{letter}{}", exponent.clamp(-20_000, 20_000));
    let (value, in_range) = convert(&plain, is_hex, precision)?;
    Some(ParsedReal { value, length, out_of_range: !in_range })
}

/// The standard library is exact too and much quicker, but knows only decimal floats and doubles.
fn convert(plain: &str, is_hex: bool, precision: Precision) -> Option<(Real, bool)> {
    fn in_software<F: Float>(plain: &str, precision: Precision) -> Option<(Real, bool)> {
        let parsed = F::from_str_r(plain, rustc_apfloat::Round::NearestTiesToEven).ok()?;
        let in_range = parsed.value.is_normal() || parsed.status.is_empty();
        Some((Real::from_bits(parsed.value.to_bits(), precision), in_range))
    }
    match (precision, is_hex) {
        (Precision::Float, false) => plain.parse().ok().map(|x| (Real::Float(x), x.is_normal())),
        (Precision::Double, false) => plain.parse().ok().map(|x| (Real::Double(x), x.is_normal())),
        (Precision::Float, true) => in_software::<Single>(plain, precision),
        (Precision::Double, true) => in_software::<Double>(plain, precision),
        (Precision::LongDouble, _) => in_software::<X87DoubleExtended>(plain, precision),
    }
}
