//! Comparing strings and blocks.

use crate::call::{Call, Outcome, Pointer};
use crate::libc::table::{Function, functions};

pub static FUNCTIONS: &[Function] = functions! {
    "strcmp" | "strcoll" => |call: &mut Call, a, b| strncmp::<1>(call, a, b, u64::MAX),
    "wcscmp" | "wcscoll" => |call: &mut Call, a, b| strncmp::<4>(call, a, b, u64::MAX),
    "strncmp" => strncmp::<1>,
    "wcsncmp" => strncmp::<4>,
    "strcasecmp" => |call: &mut Call, a, b| strncasecmp(call, a, b, u64::MAX),
    "strncasecmp" => strncasecmp,
    "memcmp" | "bcmp" => memcmp::<1>,
    "wmemcmp" => memcmp::<4>,
};

/// glibc gives the bytes' difference, except that its i386 string functions give only its sign.
fn verdict<const UNIT: u64>(call: &Call, (a, b): (u32, u32)) -> i32 {
    if UNIT == 1 && call.word() == 8 {
        a as i32 - b as i32
    } else {
        (a as i32).cmp(&(b as i32)) as i32
    }
}

fn strncmp<const UNIT: u64>(call: &mut Call, a: Pointer, b: Pointer, most: u64) -> Outcome<i32> {
    let stop = call.scan_both::<UNIT>(a, b, most, |a, b| a != b || a == 0)?;
    Ok(stop.map_or(0, |pair| verdict::<UNIT>(call, pair)))
}

fn strncasecmp(call: &mut Call, a: Pointer, b: Pointer, most: u64) -> Outcome<i32> {
    let lower = |byte: u32| u32::from((byte as u8).to_ascii_lowercase());
    let stop = call.scan_both::<1>(a, b, most, |a, b| lower(a) != lower(b) || a == 0)?;
    Ok(stop.map_or(0, |(a, b)| verdict::<1>(call, (lower(a), lower(b)))))
}

/// Bytes that were never set are let pass: comparing structs compares their padding too.
fn memcmp<const UNIT: u64>(call: &mut Call, a: Pointer, b: Pointer, count: u64) -> Outcome<i32> {
    let size = count.saturating_mul(UNIT);
    let (a, b) = (call.read_any(a, size)?, call.read_any(b, size)?);
    let mut pairs = crate::call::units::<UNIT>(&a).zip(crate::call::units::<UNIT>(&b));
    Ok(pairs.find(|(a, b)| a != b).map_or(0, |pair| verdict::<UNIT>(call, pair)))
}
