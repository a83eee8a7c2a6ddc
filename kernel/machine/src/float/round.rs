//! Rounding an exact result into a format, with overflow and underflow.

use super::environment::{Environment, exception};
use super::format::{Class, Format, INTEGER_BIT, Number};

/// `significand * 2^(exponent - 127)`, with the top bit set. The lowest bit stands for all below.
#[derive(Clone, Copy)]
pub(super) struct Exact {
    pub negative: bool,
    pub exponent: i32,
    pub significand: u128,
}

impl Exact {
    /// `significand` may have leading zeros, but must not be zero.
    #[inline(always)]
    pub fn normalised(negative: bool, exponent: i32, significand: u128) -> Exact {
        let shift = significand.leading_zeros();
        Exact { negative, exponent: exponent - shift as i32, significand: significand << shift }
    }
}

impl From<Number> for Exact {
    #[inline(always)]
    fn from(Number { negative, exponent, significand, .. }: Number) -> Exact {
        Exact { negative, exponent, significand: u128::from(significand) << 64 }
    }
}

/// Shifts right, and sets the lowest bit if any that was set is lost.
#[inline(always)]
pub(super) fn shift_sticky(value: u128, count: u32) -> u128 {
    match count {
        0..128 => value >> count | u128::from(value & ((1 << count) - 1) != 0),
        _ => u128::from(value != 0),
    }
}

impl Environment {
    /// Rounds a number with 64 bits after the point to an integer, which may be 2^64.
    #[inline(always)]
    pub(super) fn round_fixed(&mut self, negative: bool, fixed: u128) -> u128 {
        let (kept, dropped) = (fixed >> 64, fixed as u64);
        self.rounded_up = self.rounding.increments(negative, kept & 1 != 0, dropped);
        self.exceptions |= if dropped == 0 { 0 } else { exception::INEXACT };
        kept + u128::from(self.rounded_up)
    }

    #[inline(always)]
    fn round_unbounded(&mut self, exact: Exact, precision: u32) -> Number {
        let Exact { negative, exponent, significand } = exact;
        let unused = 64 - precision;
        let rounded = self.round_fixed(negative, shift_sticky(significand, unused)) as u64;
        let (exponent, significand) = match rounded << unused {
            0 => (exponent + 1, INTEGER_BIT),
            significand => (exponent, significand),
        };
        Number { class: Class::Normal, negative, exponent, significand }
    }

    #[inline(always)]
    pub(super) fn round(&mut self, exact: Exact, format: Format) -> Number {
        if (format.min_exponent()..format.max_exponent).contains(&exact.exponent) {
            return self.round_unbounded(exact, format.precision);
        }
        self.round_at_limits(exact, format)
    }

    #[cold]
    fn round_at_limits(&mut self, exact: Exact, format: Format) -> Number {
        let negative = exact.negative;
        // x86 judges whether a result is tiny after rounding it as if the exponent had no bound.
        let unbounded = self.clone().round_unbounded(exact, format.precision);
        if unbounded.exponent > format.max_exponent {
            return self.overflow(negative, format);
        }
        if unbounded.exponent >= format.min_exponent() {
            return self.round_unbounded(exact, format.precision);
        }
        if self.flush_to_zero {
            self.exceptions |= exception::UNDERFLOW | exception::INEXACT;
            return Number::zero(negative);
        }
        let last_place = format.min_exponent() - (format.precision as i32 - 1);
        let fixed = shift_sticky(exact.significand, (63 + last_place - exact.exponent) as u32);
        if fixed as u64 != 0 {
            self.exceptions |= exception::UNDERFLOW;
        }
        let units = Number::integer(negative, self.round_fixed(negative, fixed) as u64);
        Number { exponent: units.exponent + last_place, ..units }
    }

    fn overflow(&mut self, negative: bool, format: Format) -> Number {
        self.exceptions |= exception::OVERFLOW | exception::INEXACT;
        self.rounded_up = self.rounding.increments(negative, true, u64::MAX);
        if self.rounded_up {
            return Number::infinity(negative);
        }
        let significand = u64::MAX << (64 - format.precision);
        Number { class: Class::Normal, negative, exponent: format.max_exponent, significand }
    }
}
