//! The x87's usual numbers as pairs of doubles, so that the host's arithmetic does most of the work.
//!
//! Only sums, products and quotients of doubles are used, which every host rounds alike. They give
//! a result to 75 bits or more, and that is rounded to the x87's 64. Where the bits in hand cannot
//! settle the rounding, or a number is out of reach, the answer is `None`.

use std::cmp::Ordering;
use std::ops::Neg;

use super::environment::{Environment, exception};
use super::format::{Class, Number};
use super::{F80, Float, HostFloat, Operation};

/// With exponents within this of zero, no product or quotient leaves a double's range, nor its error.
const REACH: i32 = 400;
/// How many more digits the x87 keeps than a double.
const EXTRA_BITS: i32 = 11;

/// The number is exactly `high + low`, and `low` is less than the last digit of `high`. A zero has
/// its sign in both.
#[derive(Clone, Copy, Debug)]
pub struct Pair {
    pub(super) high: f64,
    pub(super) low: f64,
}

const fn power_of_two(exponent: i32) -> f64 {
    f64::from_bits(((f64::MAX_EXP - 1 + exponent) as u64) << 52)
}

/// Whether it is normal, and no further from 1 than [`REACH`].
#[inline(always)]
fn is_in_reach<F: HostFloat>(value: F) -> bool {
    let bias = F::FORMAT.max_exponent;
    let exponent = ((value.to_lane() >> (F::PRECISION - 1)) as i32 & (2 * bias + 1)) - bias;
    (-REACH.min(bias - 1)..REACH.min(bias + 1)).contains(&exponent)
}

/// The rounded sum and what it lacks. `tail` must be the smaller, or not reach below `head`'s digits.
#[inline(always)]
fn gather(head: f64, tail: f64) -> Pair {
    let high = head + tail;
    Pair { high, low: tail - (high - head) }
}

/// Cuts a number to its first bits.
#[inline(always)]
fn first_bits(value: f64, count: u32) -> f64 {
    f64::from_bits(value.to_bits() & u64::MAX << (f64::MANTISSA_DIGITS - count))
}

impl Pair {
    /// Stands for any number that is no pair. Whatever is done with it gives `None`.
    pub(super) const NONE: Pair = Pair { high: f64::NAN, low: 0.0 };

    #[inline(always)]
    fn narrow(high: f64) -> Pair {
        Pair { high, low: high * 0.0 }
    }

    #[inline(always)]
    pub fn from_float<F: HostFloat>(value: F) -> Option<Pair> {
        (is_in_reach(value) || value.is_zero()).then(|| Pair::narrow(value.to_double()))
    }

    #[inline(always)]
    pub fn from_integer(integer: i64) -> Pair {
        match i32::try_from(integer) {
            Ok(small) => Pair { high: small.into(), low: 0.0 },
            Err(_) => gather((integer >> 32 << 32) as f64, (integer as u32).into()),
        }
    }

    #[inline]
    pub(super) fn from_extended(value: F80) -> Option<Pair> {
        let Number { class, negative, exponent, significand } = value.unpack();
        let magnitude = match class {
            Class::Zero => Pair::narrow(0.0),
            Class::Normal if (-REACH..REACH).contains(&exponent) => Pair {
                high: (significand >> EXTRA_BITS) as f64 * power_of_two(exponent - 52),
                low: (significand % (1 << EXTRA_BITS)) as f64 * power_of_two(exponent - 63),
            },
            _ => return None,
        };
        Some(if negative { -magnitude } else { magnitude })
    }

    #[inline]
    pub(super) fn to_extended(self) -> Option<F80> {
        let high = self.checked()?.high.unpack();
        if self.low == 0.0 {
            return Some(F80::pack(high));
        }
        // In halves of the last digit, since `low` may take it below a power of two.
        let low = (self.low * power_of_two(64 - high.exponent)) as i64;
        let digits =
            2 * i128::from(high.significand) + i128::from(if high.negative { -low } else { low });
        let is_below = digits >> 64 == 0;
        let significand = (digits >> u32::from(!is_below)) as u64;
        Some(F80::pack(Number {
            exponent: high.exponent - i32::from(is_below),
            significand,
            ..high
        }))
    }

    #[inline(always)]
    pub fn checked(self) -> Option<Pair> {
        (!self.high.is_nan()).then_some(self)
    }

    #[inline(always)]
    pub fn abs(self) -> Pair {
        if self.high.is_sign_negative() { -self } else { self }
    }

    /// Close numbers subtract exactly, and for others the `high`s decide.
    #[inline(always)]
    pub fn order(self, other: Pair) -> Option<Ordering> {
        (self.high - other.high).partial_cmp(&(other.low - self.low))
    }

    /// Its first 26 bits, of which any product is exact, and exactly the rest.
    #[inline(always)]
    fn halves(self) -> (f64, f64) {
        let upper = first_bits(self.high, 26);
        (upper, self.high - upper + self.low)
    }
}

impl Neg for Pair {
    type Output = Pair;

    #[inline(always)]
    fn neg(self) -> Pair {
        Pair { high: -self.high, low: -self.low }
    }
}

/// These round to nearest, as the x87 does by default. `None` changes nothing.
impl Environment {
    #[inline(always)]
    pub(super) fn on_pairs(&mut self, operation: Operation, a: Pair, b: Pair) -> Option<Pair> {
        match operation {
            Operation::Add => self.add_pairs(a, b),
            Operation::Subtract => self.add_pairs(a, -b),
            Operation::Multiply => self.multiply_pairs(a, b),
            Operation::Divide => self.divide_pairs(a, b),
        }
    }

    #[inline(always)]
    fn add_pairs(&mut self, a: Pair, b: Pair) -> Option<Pair> {
        let head = a.high + b.high;
        let from_b = head - a.high;
        let tail = (a.high - (head - from_b)) + (b.high - from_b) + (a.low + b.low);
        // When nearly all cancels, the tail can be too large to be rounded as one.
        if tail.abs() > head.abs() * power_of_two(-EXTRA_BITS - 3) {
            return None;
        }
        // One double holds all of the tail unless an operand is 2^38 times the other.
        let product = (a.high * b.high).abs();
        self.round_pair(head, tail, || product >= head * head * power_of_two(-38) || product == 0.0)
    }

    #[inline(always)]
    fn multiply_pairs(&mut self, a: Pair, b: Pair) -> Option<Pair> {
        let ((a_upper, a_rest), (b_upper, b_rest)) = (a.halves(), b.halves());
        // A rest has 27 bits in a double, and otherwise up to 39.
        let fits_beside =
            |short: f64, other: Pair| other.low == 0.0 || short == first_bits(short, 14);
        self.round_pair(
            a_upper * b_upper,
            a_upper * b_rest + a_rest * b.high,
            #[inline(always)]
            || a_rest == 0.0 && fits_beside(a_upper, b) || b_rest == 0.0 && fits_beside(b_upper, a),
        )
    }

    #[inline(always)]
    fn divide_pairs(&mut self, a: Pair, b: Pair) -> Option<Pair> {
        let (head, (b_upper, b_rest)) = (first_bits(a.high / b.high, 26), b.halves());
        let remainder = a.high - head * b_upper - head * b_rest + a.low;
        let by_power_of_two = b.high == first_bits(b.high, 1);
        self.round_pair(
            head,
            remainder / b.high,
            #[inline(always)]
            || b.low == 0.0 && (remainder == 0.0 || by_power_of_two),
        )
    }

    /// `head + tail` is the true result, or else within a 2,500th of the last digit to be kept.
    #[inline(always)]
    fn round_pair(&mut self, head: f64, tail: f64, is_exact: impl Fn() -> bool) -> Option<Pair> {
        if tail == 0.0 && (is_in_reach(head) && is_exact() || head == 0.0) {
            self.rounded_up = false;
            return Some(Pair::narrow(head));
        }
        // The head is known long before the tail, so the result is taken to have its exponent.
        let unit = first_bits(head.abs(), 1);
        // This number's last digit is worth what the result's is, so adding it does the rounding.
        let rounder = unit * (1.5 * power_of_two(-EXTRA_BITS));
        let kept = (tail + rounder) - rounder;
        let (result, dropped) = (gather(head, kept), tail - kept);
        let magnitude = result.high.abs();
        if !(unit < magnitude && magnitude < 2.0 * unit && is_in_reach(head)) {
            return None;
        }
        // An error could hide a tie, or that nothing was dropped.
        const DIGIT: f64 = power_of_two(-63);
        let is_clear =
            || (dropped.abs() - unit * (DIGIT / 4.0)).abs() < unit * (DIGIT / 4.0 - DIGIT / 1024.0);
        (is_exact() || is_clear()).then(|| {
            self.note_dropped(head, dropped);
            result
        })
    }

    #[inline(always)]
    pub(super) fn narrow_pair<F: HostFloat>(&mut self, value: Pair) -> Option<F> {
        let Pair { high, low } = gather(value.high, value.low);
        let result = F::from_double(high);
        if !result.is_ordinary() && high != 0.0 {
            return None;
        }
        if F::PRECISION == f64::MANTISSA_DIGITS {
            self.note_dropped(high, low);
        } else if high.to_bits() << (EXTRA_BITS as u32 + F::PRECISION) == 1 << 63 && low != 0.0 {
            // Rounding to a double first has made a tie where there was none.
            return None;
        } else {
            self.note_dropped(high, high - result.to_double() + low);
        }
        Some(result)
    }

    #[inline(always)]
    fn note_dropped(&mut self, result: f64, dropped: f64) {
        self.rounded_up = dropped * result < 0.0;
        if self.exceptions & exception::INEXACT == 0 {
            self.exceptions |= if dropped == 0.0 { 0 } else { exception::INEXACT };
        }
    }
}

#[cfg(test)]
mod tests;
