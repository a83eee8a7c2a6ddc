//! Comparing strings and blocks.

use machine::Reading;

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
fn verdict<const UNIT: u64>(
    call: &Call,
    texts: [Pointer; 2],
    index: u64,
    fold: impl Fn(u32) -> u32,
) -> i32 {
    let [a, b] = texts.map(|text| call.character::<UNIT>(text, index).map_or(0, &fold) as i32);
    if UNIT == 1 && call.word() == 8 { a - b } else { a.cmp(&b) as i32 }
}

fn strncmp<const UNIT: u64>(call: &mut Call, a: Pointer, b: Pointer, most: u64) -> Outcome<i32> {
    compare_strings::<UNIT>(call, [a, b], most, |unit| unit)
}

fn strncasecmp(call: &mut Call, a: Pointer, b: Pointer, most: u64) -> Outcome<i32> {
    compare_strings::<1>(call, [a, b], most, |byte| (byte as u8).to_ascii_lowercase().into())
}

fn compare_strings<const UNIT: u64>(
    call: &mut Call,
    texts: [Pointer; 2],
    most: u64,
    fold: impl Fn(u32) -> u32,
) -> Outcome<i32> {
    let same = call.count_pairs_until::<UNIT>(texts, most, |a, b| (fold(a) != fold(b)) | (a == 0));
    for text in texts {
        call.check(text, most.min(same + 1) * UNIT, Reading::Use)?;
    }
    Ok(if same < most { verdict::<UNIT>(call, texts, same, fold) } else { 0 })
}

/// Bytes that were never set are let pass: comparing structs compares their padding too.
fn memcmp<const UNIT: u64>(call: &mut Call, a: Pointer, b: Pointer, count: u64) -> Outcome<i32> {
    for block in [a, b] {
        call.check(block, count.saturating_mul(UNIT), Reading::Copy)?;
    }
    let same = call.count_pairs_until::<UNIT>([a, b], count, |a, b| a != b);
    Ok(if same < count { verdict::<UNIT>(call, [a, b], same, |unit| unit) } else { 0 })
}
