//! Conversions between formats, and to whole numbers.

use super::environment::{Environment, Rounding, exception};
use super::format::{Class, Format, Number};
use super::round::shift_sticky;

impl Environment {
    #[inline(always)]
    pub(super) fn fit(&mut self, number: Number, format: Format) -> Number {
        if number.has_digits() {
            return self.round(number.into(), format);
        }
        self.propagate_nan(number, number).unwrap_or(number)
    }

    /// The rounded magnitude, or `None` if it does not fit in 64 bits.
    #[inline(always)]
    fn whole_magnitude(&mut self, number: Number, rounding: Rounding) -> Option<u64> {
        if number.class == Class::Zero {
            return Some(0);
        }
        if !number.has_digits() || number.exponent > 63 {
            return None;
        }
        let digits = u128::from(number.significand) << 64;
        let fixed = shift_sticky(digits, (63 - number.exponent) as u32);
        let usual = std::mem::replace(&mut self.rounding, rounding);
        let magnitude = self.round_fixed(number.negative, fixed);
        self.rounding = usual;
        Some(magnitude as u64)
    }

    /// The rounded magnitude; past `limit` the operation is invalid, and not inexact.
    #[inline(always)]
    pub(super) fn magnitude_up_to(
        &mut self,
        limit: u64,
        number: Number,
        truncate: bool,
    ) -> Option<u64> {
        let before = self.exceptions;
        let rounding = if truncate { Rounding::TowardZero } else { self.rounding };
        let magnitude = self.whole_magnitude(number, rounding).filter(|&whole| whole <= limit);
        if magnitude.is_none() {
            self.exceptions = before | exception::INVALID;
            self.rounded_up = false;
        }
        magnitude
    }

    /// What does not fit in `bits` bits gives the most negative integer.
    #[inline(always)]
    pub(super) fn integer(&mut self, number: Number, bits: u32, truncate: bool) -> i64 {
        let limit = (1 << (bits - 1)) - u64::from(!number.negative);
        match self.magnitude_up_to(limit, number, truncate) {
            Some(magnitude) if number.negative => (magnitude as i64).wrapping_neg(),
            Some(magnitude) => magnitude as i64,
            None => -1 << (bits - 1),
        }
    }

    pub(super) fn round_to_whole(&mut self, number: Number, rounding: Rounding) -> Number {
        self.propagate_nan(number, number).unwrap_or_else(|| {
            let magnitude = self.whole_magnitude(number, rounding);
            magnitude.map_or(number, |magnitude| Number::integer(number.negative, magnitude))
        })
    }
}
