//! Add, subtract, multiply, divide, square root and compare, for every format.

use std::cmp::Ordering;

use super::environment::{Environment, NanRule, Rounding, exception};
use super::format::{Class, Format, Number, QUIET_BIT};
use super::round::{Exact, shift_sticky};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operation {
    Add,
    Subtract,
    Multiply,
    Divide,
}

impl Operation {
    /// The result before rounding, for operands that have digits; `None` when they cancel.
    #[inline(always)]
    pub(super) fn exact(self, a: Number, b: Number) -> Option<Exact> {
        match self {
            Operation::Add => sum(a, b),
            Operation::Subtract => sum(a, Number { negative: !b.negative, ..b }),
            Operation::Multiply => Some(product(a, b)),
            Operation::Divide => Some(quotient(a, b)),
        }
    }
}

#[inline(always)]
fn sum(a: Number, b: Number) -> Option<Exact> {
    let a_is_larger = (a.exponent, a.significand) >= (b.exponent, b.significand);
    let (large, small) = if a_is_larger { (a, b) } else { (b, a) };
    // One bit is left free at the top for a carry.
    let large_digits = u128::from(large.significand) << 63;
    let distance = (large.exponent - small.exponent) as u32;
    let small_digits = shift_sticky(u128::from(small.significand) << 63, distance);
    let digits = if a.negative == b.negative {
        large_digits + small_digits
    } else {
        large_digits - small_digits
    };
    (digits != 0).then(|| Exact::normalised(large.negative, large.exponent + 1, digits))
}

#[inline(always)]
fn product(a: Number, b: Number) -> Exact {
    let digits = u128::from(a.significand) * u128::from(b.significand);
    let carried = digits >> 127 != 0;
    Exact {
        negative: a.negative != b.negative,
        exponent: a.exponent + b.exponent + i32::from(carried),
        significand: if carried { digits } else { digits << 1 },
    }
}

#[inline(always)]
fn quotient(a: Number, b: Number) -> Exact {
    let is_smaller = a.significand < b.significand;
    let dividend = u128::from(a.significand) << (63 + u32::from(is_smaller));
    let divisor = u128::from(b.significand);
    let digits = dividend / divisor;
    let remainder = dividend - digits * divisor;
    // A quotient never lies exactly halfway.
    let fraction = u128::from(2 * remainder > divisor) << 63 | u128::from(remainder != 0);
    Exact {
        negative: a.negative != b.negative,
        exponent: a.exponent - b.exponent - i32::from(is_smaller),
        significand: digits << 64 | fraction,
    }
}

impl Environment {
    pub(super) fn arithmetic(
        &mut self,
        operation: Operation,
        a: Number,
        b: Number,
        format: Format,
    ) -> Number {
        use Class::{Infinite, Zero};
        use Operation::{Add, Divide, Multiply, Subtract};
        if let Some(nan) = self.propagate_nan(a, b) {
            return nan;
        }
        let negative = a.negative != b.negative;
        let addend = Number { negative: b.negative != (operation == Subtract), ..b };
        let opposed = a.negative != addend.negative;
        let cancelled = Number::zero(self.rounding == Rounding::Down);
        let result = match (operation, a.class, b.class) {
            (Add | Subtract, Infinite, Infinite) if opposed => return self.invalid(),
            (Add | Subtract, Zero, Zero) if opposed => cancelled,
            (Add | Subtract, Infinite, _) | (Add | Subtract, _, Zero) => self.fit(a, format),
            (Add | Subtract, _, Infinite) | (Add | Subtract, Zero, _) => self.fit(addend, format),
            (Multiply, Infinite, Zero) | (Multiply, Zero, Infinite) => return self.invalid(),
            (Divide, Infinite, Infinite) | (Divide, Zero, Zero) => return self.invalid(),
            (_, Infinite, _) | (Multiply, _, Infinite) => Number::infinity(negative),
            (_, Zero, _) | (Multiply, _, Zero) | (Divide, _, Infinite) => Number::zero(negative),
            (Divide, _, Zero) => return self.divide_by_zero(negative),
            _ => operation.exact(a, b).map_or(cancelled, |exact| self.round(exact, format)),
        };
        self.note_denormals(a, b);
        result
    }

    pub(super) fn square_root(&mut self, a: Number, format: Format) -> Number {
        if let Some(nan) = self.propagate_nan(a, a) {
            return nan;
        }
        if a.negative && a.class != Class::Zero {
            return self.invalid();
        }
        if !a.has_digits() {
            return a;
        }
        self.note_denormals(a, a);
        let square = u128::from(a.significand) << (63 + (a.exponent & 1));
        let root = square.isqrt();
        let remainder = square - root * root;
        let fraction = u128::from(remainder > root) << 63 | u128::from(remainder != 0);
        let significand = root << 64 | fraction;
        self.round(Exact { negative: false, exponent: a.exponent >> 1, significand }, format)
    }

    /// A quiet comparison takes only signalling NaNs as invalid.
    #[inline(always)]
    pub(super) fn compare(&mut self, a: Number, b: Number, quiet: bool) -> Option<Ordering> {
        if a.is_nan() || b.is_nan() {
            if !quiet || a.is_signalling() || b.is_signalling() {
                self.exceptions |= exception::INVALID;
            }
            return None;
        }
        self.note_denormals(a, b);
        Some(rank(a).cmp(&rank(b)))
    }

    /// The result, if an operand is a NaN.
    pub(super) fn propagate_nan(&mut self, a: Number, b: Number) -> Option<Number> {
        if a.class == Class::Unsupported || b.class == Class::Unsupported {
            return Some(self.invalid());
        }
        let weight = |nan: Number| (nan.significand, !nan.negative);
        let nan = match (a.is_nan(), b.is_nan()) {
            (false, false) => return None,
            (false, true) => b,
            (true, true) if self.nan_rule == NanRule::LargerPayload && weight(b) > weight(a) => b,
            (true, _) => a,
        };
        if a.is_signalling() || b.is_signalling() {
            self.exceptions |= exception::INVALID;
        }
        Some(Number { significand: nan.significand | QUIET_BIT, ..nan })
    }

    pub(super) fn invalid(&mut self) -> Number {
        self.exceptions |= exception::INVALID;
        Number::INDEFINITE
    }

    pub(super) fn divide_by_zero(&mut self, negative: bool) -> Number {
        self.exceptions |= exception::DIVIDE_BY_ZERO;
        Number::infinity(negative)
    }

    #[inline(always)]
    pub(super) fn note_denormals(&mut self, a: Number, b: Number) {
        if a.class == Class::Denormal || b.class == Class::Denormal {
            self.exceptions |= exception::DENORMAL;
        }
    }
}

/// An integer that orders numbers as their values do.
#[inline(always)]
fn rank(number: Number) -> i128 {
    let scale = match number.class {
        Class::Zero => 0,
        Class::Infinite => i32::MAX,
        _ => number.exponent + (1 << 16),
    };
    let magnitude = i128::from(scale) << 64 | i128::from(number.significand);
    if number.negative { -magnitude } else { magnitude }
}
