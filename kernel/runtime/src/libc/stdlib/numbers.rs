//! Numbers from text, absolute values and quotients.

use machine::Reading;

use crate::call::{Call, LongLong, Outcome, Pointer, Rest, Variadic};
use crate::libc::table::{Function, functions};
use crate::number::{Precision, Real, is_space, parse_integer, parse_real};
use crate::system::Errno;

pub static FUNCTIONS: &[Function] = functions! {
    "atoi" | "atol" => |call: &mut Call, text| strtol::<1, true>(call, text, Pointer::NULL, 10),
    "atoll" => |call: &mut Call, text| strtoll::<1, true>(call, text, Pointer::NULL, 10),
    "strtol" | "__isoc23_strtol" => strtol::<1, true>,
    "strtoul" | "__isoc23_strtoul" => strtol::<1, false>,
    "strtoll" | "strtoimax" | "__isoc23_strtoll" => strtoll::<1, true>,
    "strtoull" | "strtoumax" | "__isoc23_strtoull" => strtoll::<1, false>,
    "wcstol" => strtol::<4, true>,
    "wcstoul" => strtol::<4, false>,
    "wcstoll" | "wcstoimax" => strtoll::<4, true>,
    "wcstoull" | "wcstoumax" => strtoll::<4, false>,
    "atof" => |call: &mut Call, text| strtod::<1>(call, text, Pointer::NULL, Precision::Double),
    "strtof" => |call: &mut Call, text, end| strtod::<1>(call, text, end, Precision::Float),
    "strtod" => |call: &mut Call, text, end| strtod::<1>(call, text, end, Precision::Double),
    "strtold" => |call: &mut Call, text, end| strtod::<1>(call, text, end, Precision::LongDouble),
    "wcstof" => |call: &mut Call, text, end| strtod::<4>(call, text, end, Precision::Float),
    "wcstod" => |call: &mut Call, text, end| strtod::<4>(call, text, end, Precision::Double),
    "wcstold" => |call: &mut Call, text, end| strtod::<4>(call, text, end, Precision::LongDouble),
    "abs" => |_: &mut Call, value: i32| Ok(value.wrapping_abs()),
    "labs" => |_: &mut Call, value: i64| Ok(value.wrapping_abs()),
    "llabs" | "imaxabs" => |_: &mut Call, value: LongLong| Ok(LongLong(value.0.wrapping_abs())),
    "htonl" | "ntohl" => |_: &mut Call, value: u32| Ok(value.swap_bytes()),
    "htons" | "ntohs" => |_: &mut Call, value: u32| Ok(u32::from((value as u16).swap_bytes())),
};

pub static DIVISIONS: &[Function] = functions! {
    "div" => |call: &mut Call, rest| divide(call, rest, 4),
    "ldiv" => |call: &mut Call, rest| divide(call, rest, call.word()),
    "lldiv" | "imaxdiv" => |call: &mut Call, rest| divide(call, rest, 8),
};

/// Parses what could be a number, then checks only the characters that glibc would have read.
/// `parse` gives its result and the number's length.
fn parse_at<const UNIT: u64, T>(
    call: &mut Call,
    text: Pointer,
    end: Pointer,
    parse: impl Fn(&[u8]) -> (T, usize),
) -> Outcome<T> {
    const LOOK_AHEAD: usize = 32;
    let mut most = 2 * LOOK_AHEAD;
    let (value, length) = loop {
        let start = call.preview::<UNIT>(text, most);
        let (value, length) = parse(&start);
        let spaces = start.iter().take_while(|&&byte| is_space(byte)).count();
        if start.len() < most || length.max(spaces) + LOOK_AHEAD < most {
            break (value, length as u64);
        }
        most *= 2;
    };
    call.check(text, (length + 1) * UNIT, Reading::Use)?;
    if !end.is_null() {
        call.store_pointer(end, text.offset(length * UNIT))?;
    }
    Ok(value)
}

fn integer<const UNIT: u64>(
    call: &mut Call,
    [text, end]: [Pointer; 2],
    base: u32,
    bits: u32,
    signed: bool,
) -> Outcome<u64> {
    if base == 1 || base > 36 {
        call.set_errno(Errno::INVALID);
        return Ok(0);
    }
    let (value, overflowed) = parse_at::<UNIT, _>(call, text, end, |text| {
        let parsed = parse_integer(text, base);
        (parsed.clamped(bits, signed), parsed.length)
    })?;
    if overflowed {
        call.set_errno(Errno::RANGE);
    }
    Ok(value)
}

fn strtol<const UNIT: u64, const SIGNED: bool>(
    call: &mut Call,
    text: Pointer,
    end: Pointer,
    base: u32,
) -> Outcome<u64> {
    integer::<UNIT>(call, [text, end], base, 8 * call.word() as u32, SIGNED)
}

fn strtoll<const UNIT: u64, const SIGNED: bool>(
    call: &mut Call,
    text: Pointer,
    end: Pointer,
    base: u32,
) -> Outcome<LongLong> {
    Ok(LongLong(integer::<UNIT>(call, [text, end], base, 64, SIGNED)? as i64))
}

fn strtod<const UNIT: u64>(
    call: &mut Call,
    text: Pointer,
    end: Pointer,
    precision: Precision,
) -> Outcome<Real> {
    let (value, out_of_range) = parse_at::<UNIT, _>(call, text, end, |text| {
        let parsed = parse_real(text, precision);
        ((parsed.value, parsed.out_of_range), parsed.length)
    })?;
    if out_of_range {
        call.set_errno(Errno::RANGE);
    }
    Ok(value)
}

/// The result is a struct of two members of `bytes` each.
fn divide(call: &mut Call, rest: Rest, bytes: u64) -> Outcome {
    let mut arguments = rest.arguments();
    let hidden = (call.word() == 4).then(|| arguments.pointer(call)).transpose()?;
    let (dividend, divisor) = (arguments.signed(call, bytes)?, arguments.signed(call, bytes)?);
    call.check_divisor(dividend, divisor)?;
    let members = [dividend.wrapping_div(divisor) as u64, dividend.wrapping_rem(divisor) as u64];
    match hidden {
        Some(result) => {
            call.store(result, bytes, members[0])?;
            call.store(result.offset(bytes), bytes, members[1])?;
            call.set_pointer_result(result);
        }
        None if bytes == 8 => call.set_two_word_result(members),
        None => call.set_integer_result(members[1] << 32 | members[0] & 0xffff_ffff, 8),
    }
    Ok(())
}
