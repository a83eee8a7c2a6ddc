//! The x87's usual work, done without branches that depend on the data: numbers that are normal or
//! zero, far from the limits, under the default control word. Anything else gives `None` and
//! changes nothing.

use super::environment::exception;
use super::format::INTEGER_BIT;
use super::fpu::DEFAULT_CONTROL;
use super::{F80, Fpu, HostFloat, Operation};
use std::hint::select_unpredictable as select;

const BIAS: i32 = 16383;
/// No product or quotient of numbers this near to 1 comes near the format's limits.
const REACH: i32 = 4000;
const HALF: u64 = 1 << 63;

/// With a biased exponent. Zero has a significand and an exponent of 0.
#[derive(Clone, Copy)]
struct Plain {
    negative: bool,
    exponent: i32,
    significand: u64,
}

impl Plain {
    #[inline(always)]
    fn of(value: F80) -> Option<Plain> {
        let exponent = i32::from(value.sign_exponent & 0x7fff);
        let is_normal =
            (exponent.abs_diff(BIAS) < REACH as u32) & (value.significand >= INTEGER_BIT);
        let is_zero = value.significand | exponent as u64 == 0;
        let negative = value.sign_exponent > 0x7fff;
        (is_normal | is_zero).then_some(Plain {
            negative,
            exponent,
            significand: value.significand,
        })
    }

    #[inline(always)]
    fn packed(self) -> F80 {
        let exponent = select(self.significand == 0, 0, self.exponent as u16);
        F80 {
            significand: self.significand,
            sign_exponent: u16::from(self.negative) << 15 | exponent,
        }
    }
}

/// Each gives a result and the 64 bits below it, the last of which stands for all that follow.
#[inline(always)]
fn product(a: Plain, b: Plain) -> (Plain, u64) {
    let digits = u128::from(a.significand) * u128::from(b.significand);
    let carried = digits >> 127 != 0;
    let digits = select(carried, digits, digits << 1);
    let (negative, exponent) =
        (a.negative != b.negative, a.exponent + b.exponent - BIAS + i32::from(carried));
    (Plain { negative, exponent, significand: (digits >> 64) as u64 }, digits as u64)
}

#[inline(always)]
fn sum(a: Plain, b: Plain) -> Option<(Plain, u64)> {
    let magnitude = |it: Plain| (it.exponent as u128) << 64 | u128::from(it.significand);
    let a_is_larger = magnitude(a) >= magnitude(b);
    let pick = |first: Plain, second: Plain| Plain {
        negative: select(a_is_larger, first.negative, second.negative),
        exponent: select(a_is_larger, first.exponent, second.exponent),
        significand: select(a_is_larger, first.significand, second.significand),
    };
    let (large, small) = (pick(a, b), pick(b, a));
    let distance = select(small.significand == 0, 0, large.exponent - small.exponent) as u32;
    if distance > 62 {
        return None;
    }
    // One bit is left free at the top for a carry, and no bit is lost at the bottom.
    let addend = u128::from(small.significand) << (63 - distance);
    let addend = select(a.negative == b.negative, addend, addend.wrapping_neg());
    let digits = (u128::from(large.significand) << 63).wrapping_add(addend);
    let high = (digits >> 64) as u64;
    if high == 0 {
        return None;
    }
    let shift = high.leading_zeros();
    let digits = digits << (shift % 64);
    let exponent = large.exponent + 1 - shift as i32;
    Some((Plain { exponent, significand: (digits >> 64) as u64, ..large }, digits as u64))
}

impl Fpu {
    #[inline(always)]
    pub(crate) fn is_usual(&self) -> bool {
        self.control() == DEFAULT_CONTROL
    }

    /// Whether rounding to nearest goes up, which it notes as the status word must.
    #[inline(always)]
    fn rounds_up(&mut self, kept: u64, dropped: u64) -> bool {
        let up = dropped > HALF - (kept & 1);
        self.environment.rounded_up = up;
        self.environment.exceptions |= select(dropped == 0, 0, exception::INEXACT);
        up
    }

    #[inline(always)]
    pub(crate) fn quick_arithmetic(&mut self, operation: Operation, a: F80, b: F80) -> Option<F80> {
        let (a, b) = (Plain::of(a)?, Plain::of(b)?);
        let (result, dropped) = match operation {
            Operation::Multiply => product(a, b),
            Operation::Divide => return None,
            _ => sum(a, Plain { negative: b.negative != (operation == Operation::Subtract), ..b })?,
        };
        if result.significand == u64::MAX {
            return None;
        }
        let significand =
            result.significand + u64::from(self.rounds_up(result.significand, dropped));
        Some(Plain { significand, ..result }.packed())
    }

    #[inline(always)]
    pub(crate) fn quick_store<F: HostFloat>(&mut self, value: F80) -> Option<F> {
        let Plain { negative, exponent, significand } = Plain::of(value)?;
        let bias = F::FORMAT.max_exponent;
        let exponent = select(significand == 0, 1, exponent - BIAS + bias);
        if !(1..2 * bias).contains(&exponent) {
            return None;
        }
        let kept = significand >> (64 - F::PRECISION);
        let up = self.rounds_up(kept, significand << F::PRECISION);
        // The integer bit adds the exponent's last one, and a carry out of the digits another.
        let magnitude = (((exponent - 1) as u64) << (F::PRECISION - 1)) + kept + u64::from(up);
        Some(F::from_lane(u64::from(negative) << (F::BITS - 1) | magnitude))
    }
}

#[inline(always)]
pub(crate) fn quick_load<F: HostFloat>(value: F) -> Option<F80> {
    let (bits, bias) = (value.to_lane(), F::FORMAT.max_exponent);
    let exponent = (bits >> (F::PRECISION - 1)) as i32 & (2 * bias + 1);
    let is_zero = bits << (65 - F::BITS) == 0;
    let significand = select(is_zero, 0, bits << (64 - F::PRECISION) | INTEGER_BIT);
    let negative = bits >> (F::BITS - 1) != 0;
    let plain = Plain { negative, exponent: exponent - bias + BIAS, significand };
    ((1..=2 * bias).contains(&exponent) | is_zero).then_some(plain.packed())
}
