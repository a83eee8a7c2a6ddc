//! The helpers that compilers call for what the instruction set lacks.

use super::table::{Function, functions};
use crate::call::{Call, LongLong, Outcome, Pointer};
use crate::number::{Precision, Real};

pub static FUNCTIONS: &[Function] = functions! {
    "__divdi3" => |call: &mut Call, a, b| divide::<true>(call, a, b, Pointer::NULL),
    "__udivdi3" => |call: &mut Call, a, b| divide::<false>(call, a, b, Pointer::NULL),
    "__divmoddi4" => divide::<true>,
    "__udivmoddi4" => divide::<false>,
    "__moddi3" => |call: &mut Call, a, b| Ok(quotient_and_rest(call, a, b, true)?[1]),
    "__umoddi3" => |call: &mut Call, a, b| Ok(quotient_and_rest(call, a, b, false)?[1]),
    "__muldi3" => |_: &mut Call, a: LongLong, b: LongLong| Ok(LongLong(a.0.wrapping_mul(b.0))),
    "__ashldi3" => |_: &mut Call, a: LongLong, by| Ok(LongLong(a.0.wrapping_shl(by))),
    "__ashrdi3" => |_: &mut Call, a: LongLong, by| Ok(LongLong(a.0.wrapping_shr(by))),
    "__lshrdi3" => |_: &mut Call, a: LongLong, by| {
        Ok(LongLong((a.0 as u64).wrapping_shr(by) as i64))
    },
    "__popcountsi2" => |_: &mut Call, a: u32| Ok(a.count_ones()),
    "__popcountdi2" => |_: &mut Call, a: LongLong| Ok(a.0.count_ones()),
    "__paritysi2" => |_: &mut Call, a: u32| Ok(a.count_ones() & 1),
    "__paritydi2" => |_: &mut Call, a: LongLong| Ok(a.0.count_ones() & 1),
    "__clzsi2" => |_: &mut Call, a: u32| Ok(a.leading_zeros()),
    "__clzdi2" => |_: &mut Call, a: LongLong| Ok(a.0.leading_zeros()),
    "__ctzsi2" => |_: &mut Call, a: u32| Ok(a.trailing_zeros()),
    "__ctzdi2" => |_: &mut Call, a: LongLong| Ok(a.0.trailing_zeros()),
    "__clrsbdi2" => |_: &mut Call, a: LongLong| Ok((a.0 ^ a.0 >> 63).leading_zeros() - 1),
    "__bswapsi2" => |_: &mut Call, a: u32| Ok(a.swap_bytes()),
    "__bswapdi2" => |_: &mut Call, a: LongLong| Ok(LongLong(a.0.swap_bytes())),
    "__ffssi2" | "ffs" => |_: &mut Call, a: i32| Ok(first_set(a.into())),
    "ffsl" => |_: &mut Call, a| Ok(first_set(a)),
    "__ffsdi2" | "ffsll" => |_: &mut Call, a: LongLong| Ok(first_set(a.0)),
    "__fixunsdfdi" => |_: &mut Call, a: Real| Ok(LongLong(a.to_f64() as u64 as i64)),
    "__floatundidf" => |_: &mut Call, a: LongLong| {
        Ok(Real::from_f64(a.0 as u64 as f64, Precision::Double))
    },
    "__udivti3" => |call: &mut Call, a, b, c, d| {
        divide_wide(call, [a, b, c, d], u128::wrapping_div)
    },
    "__umodti3" => |call: &mut Call, a, b, c, d| {
        divide_wide(call, [a, b, c, d], u128::wrapping_rem)
    },
    "__divti3" => |call: &mut Call, a, b, c, d| {
        divide_wide(call, [a, b, c, d], |a, b| (a as i128).wrapping_div(b as i128) as u128)
    },
    "__modti3" => |call: &mut Call, a, b, c, d| {
        divide_wide(call, [a, b, c, d], |a, b| (a as i128).wrapping_rem(b as i128) as u128)
    },
};

fn first_set(bits: i64) -> u32 {
    if bits == 0 { 0 } else { bits.trailing_zeros() + 1 }
}

fn quotient_and_rest(
    call: &mut Call,
    a: LongLong,
    b: LongLong,
    signed: bool,
) -> Outcome<[LongLong; 2]> {
    call.check_divisor(a.0, b.0)?;
    let [a, b] =
        [a.0, b.0].map(|bits| if signed { i128::from(bits) } else { (bits as u64).into() });
    Ok([a / b, a % b].map(|result| LongLong(result as i64)))
}

fn divide<const SIGNED: bool>(
    call: &mut Call,
    a: LongLong,
    b: LongLong,
    rest_at: Pointer,
) -> Outcome<LongLong> {
    let [quotient, rest] = quotient_and_rest(call, a, b, SIGNED)?;
    if !rest_at.is_null() {
        call.store(rest_at, 8, rest.0 as u64)?;
    }
    Ok(quotient)
}

/// For `__int128`, whose halves come in separate registers, the low one first.
fn divide_wide(call: &mut Call, halves: [u64; 4], operation: fn(u128, u128) -> u128) -> Outcome {
    call.check_divisor(halves[0] as i64, (halves[2] | halves[3]) as i64)?;
    let [a, b] = [0, 2].map(|low| u128::from(halves[low + 1]) << 64 | u128::from(halves[low]));
    let result = operation(a, b);
    call.set_two_word_result([result as u64, (result >> 64) as u64]);
    Ok(())
}
