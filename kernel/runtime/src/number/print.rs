//! `%f`, `%e`, `%g` and `%a`, without sign or padding.

use super::digits::Digits;
use super::real::{Magnitude, Real};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Notation {
    Fixed,
    Scientific,
    General,
    Hexadecimal,
}

/// Appends the magnitude in lower case, without `0x`, and says whether it was finite.
/// `alternate` is printf's `#` flag.
pub fn print_real(
    value: Real,
    notation: Notation,
    precision: Option<usize>,
    alternate: bool,
    text: &mut Vec<u8>,
) -> bool {
    let (mantissa, exponent, fraction_bits) = match value.magnitude() {
        Magnitude::Finite { mantissa, exponent, fraction_bits } => {
            (mantissa, exponent, fraction_bits)
        }
        other => {
            text.extend(if matches!(other, Magnitude::Infinite) { b"inf" } else { b"nan" });
            return false;
        }
    };
    let places = precision.unwrap_or(6) as i64;
    let digits = || Digits::new(mantissa, exponent);
    match notation {
        Notation::Fixed => fixed(digits(), places, alternate, text),
        Notation::Scientific => scientific(digits(), places, alternate, text),
        Notation::General => general(digits(), places.max(1), alternate, text),
        Notation::Hexadecimal => {
            hexadecimal(mantissa, exponent, fraction_bits, precision, alternate, text);
        }
    }
    true
}

fn fixed(mut digits: Digits, places: i64, alternate: bool, text: &mut Vec<u8>) {
    digits.round(digits.point + places);
    digits.write((digits.point - 1).min(0)..digits.point, text);
    if places > 0 || alternate {
        text.push(b'.');
    }
    digits.write(digits.point..digits.point + places, text);
}

fn scientific(mut digits: Digits, places: i64, alternate: bool, text: &mut Vec<u8>) {
    digits.round(places + 1);
    digits.write(0..1, text);
    if places > 0 || alternate {
        text.push(b'.');
    }
    digits.write(1..places + 1, text);
    text.extend(format!("e{:+03}", digits.point - 1).bytes());
}

fn general(mut digits: Digits, significant: i64, alternate: bool, text: &mut Vec<u8>) {
    digits.round(significant);
    let shown = if alternate { significant } else { digits.significant().max(1) };
    if (-4..significant).contains(&(digits.point - 1)) {
        let places = (shown - digits.point).max(0);
        fixed(digits, places, alternate, text);
    } else {
        scientific(digits, shown - 1, alternate, text);
    }
}

fn hexadecimal(
    mantissa: u64,
    exponent: i32,
    fraction_bits: u32,
    precision: Option<usize>,
    alternate: bool,
    text: &mut Vec<u8>,
) {
    let mut exponent = if mantissa == 0 { 0 } else { exponent + fraction_bits as i32 };
    let available = fraction_bits as usize / 4;
    let needed = available.saturating_sub(mantissa.trailing_zeros() as usize / 4);
    let places = precision.unwrap_or(needed);
    let kept = places.min(available);
    let unit = 1u128 << (4 * (available - kept));
    let (mut value, rest) = (u128::from(mantissa) / unit, u128::from(mantissa) % unit);
    if rest * 2 > unit || rest * 2 == unit && value % 2 == 1 {
        value += 1;
    }
    if value >> (4 * kept) > 15 {
        value >>= 4;
        exponent += 4;
    }
    let digits = format!("{value:0width$x}", width = kept + 1);
    text.extend(digits[..1].bytes());
    if places > 0 || alternate {
        text.push(b'.');
    }
    text.extend(digits[1..].bytes().chain(std::iter::repeat_n(b'0', places - kept)));
    text.extend(format!("p{exponent:+}").bytes());
}
