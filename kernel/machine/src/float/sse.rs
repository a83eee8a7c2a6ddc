//! The SSE registers, and arithmetic on one lane under MXCSR.

use std::cmp::Ordering;
use std::ops::{Add, Div, Mul, Sub};

use super::arithmetic::Operation;
use super::environment::{Environment, Rounding, exception};
use super::format::{Class, Float, Number};

const DENORMALS_ARE_ZERO: u32 = 1 << 6;
const MASKS_SHIFT: u32 = 7;
const ROUNDING_SHIFT: u32 = 13;
const FLUSH_TO_ZERO: u32 = 1 << 15;
const DEFAULT_MODES: u32 = (exception::ALL as u32) << MASKS_SHIFT;

/// A format that the host has too.
pub trait HostFloat:
    Float
    + PartialOrd
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Div<Output = Self>
{
    const BITS: u32;
    const PRECISION: u32;

    /// From the low bits.
    fn from_lane(bits: u64) -> Self;
    fn to_lane(self) -> u64;
    fn from_double(value: f64) -> Self;
    fn to_double(self) -> f64;
    /// Finite, and too large to have been rounded up from a denormal.
    fn is_ordinary(self) -> bool;
    fn is_zero(self) -> bool;
    fn is_denormal(self) -> bool;

    /// From the leading one to the last, in a normal number.
    #[inline(always)]
    fn significant_bits(self) -> u32 {
        Self::PRECISION - (self.to_lane() | 1 << (Self::PRECISION - 1)).trailing_zeros()
    }
}

macro_rules! host_float {
    ($float:ty) => {
        impl HostFloat for $float {
            const BITS: u32 = 8 * size_of::<$float>() as u32;
            const PRECISION: u32 = <$float>::MANTISSA_DIGITS;

            #[inline(always)]
            fn from_lane(bits: u64) -> Self {
                Self::from_bits(bits as _)
            }

            #[inline(always)]
            fn to_lane(self) -> u64 {
                self.to_bits().into()
            }

            #[inline(always)]
            fn from_double(value: f64) -> Self {
                value as _
            }

            #[inline(always)]
            fn to_double(self) -> f64 {
                self.into()
            }

            #[inline(always)]
            fn is_ordinary(self) -> bool {
                self.abs() > <$float>::MIN_POSITIVE && self.abs() <= <$float>::MAX
            }

            #[inline(always)]
            fn is_zero(self) -> bool {
                self == 0.0
            }

            #[inline(always)]
            fn is_denormal(self) -> bool {
                (self.to_bits() << 1).wrapping_sub(1) < (<$float>::MIN_POSITIVE.to_bits() << 1) - 1
            }
        }
    };
}

host_float!(f32);
host_float!(f64);

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Sse {
    pub xmm: [u128; 16],
    /// MXCSR without its exception flags.
    modes: u32,
    environment: Environment,
}

impl Default for Sse {
    fn default() -> Sse {
        Sse { xmm: [0; 16], modes: DEFAULT_MODES, environment: Environment::default() }
    }
}

impl Sse {
    pub fn mxcsr(&self) -> u32 {
        self.modes | u32::from(self.environment.exceptions)
    }

    pub fn set_mxcsr(&mut self, mxcsr: u32) {
        self.modes = mxcsr & !u32::from(exception::ALL);
        self.environment.exceptions = mxcsr as u8 & exception::ALL;
        self.environment.rounding = Rounding::from_bits(mxcsr >> ROUNDING_SHIFT);
        self.environment.flush_to_zero = mxcsr & FLUSH_TO_ZERO != 0;
    }

    /// The exceptions that stop the program.
    #[inline]
    pub fn unmasked(&self) -> u8 {
        !(self.modes >> MASKS_SHIFT) as u8 & exception::ALL
    }

    #[inline(always)]
    fn operand(&self, value: impl Float) -> Number {
        let number = value.unpack();
        let is_dropped = number.class == Class::Denormal && self.modes & DENORMALS_ARE_ZERO != 0;
        if is_dropped { Number::zero(number.negative) } else { number }
    }

    /// The host's own result serves when it is ordinary, since every host rounds those alike, and
    /// when the inexact flag, which the host does not tell, is set already or plainly stays clear.
    #[inline(always)]
    pub(crate) fn host_arithmetic<F: HostFloat>(
        &self,
        operation: Operation,
        a: F,
        b: F,
    ) -> Option<F> {
        let (result, may_be_zero) = match operation {
            Operation::Add => (a + b, true),
            Operation::Subtract => (a - b, true),
            Operation::Multiply => (a * b, a.is_zero() || b.is_zero()),
            Operation::Divide => (a / b, a.is_zero()),
        };
        let fit_together = |a: F, b: F| a.significant_bits() + b.significant_bits() <= F::PRECISION;
        let needs_no_flag = self.was_inexact()
            || match operation {
                Operation::Add => result - a == b && result - b == a,
                Operation::Subtract => a - result == b && result + b == a,
                Operation::Multiply => fit_together(a, b),
                Operation::Divide => fit_together(result, b) && result * b == a,
            };
        let is_plain = result.is_ordinary() && needs_no_flag || result.is_zero() && may_be_zero;
        (is_plain && self.modes == DEFAULT_MODES && !a.is_denormal() && !b.is_denormal())
            .then_some(result)
    }

    #[inline(always)]
    fn was_inexact(&self) -> bool {
        self.environment.exceptions & exception::INEXACT != 0
    }

    #[inline]
    pub fn arithmetic<F: HostFloat>(&mut self, operation: Operation, a: F, b: F) -> F {
        self.host_arithmetic(operation, a, b)
            .unwrap_or_else(|| self.exact_arithmetic(operation, a, b))
    }

    #[inline(never)]
    fn exact_arithmetic<F: Float>(&mut self, operation: Operation, a: F, b: F) -> F {
        let (a, b) = (self.operand(a), self.operand(b));
        F::pack(self.environment.arithmetic(operation, a, b, F::FORMAT))
    }

    pub fn square_root<F: Float>(&mut self, value: F) -> F {
        F::pack(self.environment.square_root(self.operand(value), F::FORMAT))
    }

    /// `None` is unordered. A quiet comparison takes only signalling NaNs as invalid.
    #[inline]
    pub fn compare<F: Float>(&mut self, a: F, b: F, quiet: bool) -> Option<Ordering> {
        self.environment.compare(self.operand(a), self.operand(b), quiet)
    }

    /// `a` if it compares to `b` as wanted, else `b`: the rule of `minsd` and `maxsd`.
    pub fn choose<F: Float>(&mut self, wanted: Ordering, a: F, b: F) -> F {
        let chosen = if self.compare(a, b, false) == Some(wanted) { a } else { b };
        F::pack(self.operand(chosen))
    }

    #[inline]
    pub fn convert<From: Float, To: Float>(&mut self, value: From) -> To {
        let number = self.operand(value);
        self.environment.note_denormals(number, number);
        To::pack(self.environment.fit(number, To::FORMAT))
    }

    #[inline]
    pub fn convert_integer<F: Float>(&mut self, integer: i64) -> F {
        let number = Number::integer(integer < 0, integer.unsigned_abs());
        F::pack(self.environment.fit(number, F::FORMAT))
    }

    /// What does not fit in `bits` bits gives the most negative integer.
    #[inline]
    pub fn to_integer(&mut self, value: impl Float, bits: u32, truncate: bool) -> i64 {
        self.environment.integer(self.operand(value), bits, truncate)
    }

    /// `roundsd` and its kin, whose immediate is `control`.
    pub fn round_to_whole<F: Float>(&mut self, value: F, control: u8) -> F {
        let (obeys_mxcsr, hides_inexact) = (control & 4 != 0, control & 8 != 0);
        let given = Rounding::from_bits(control.into());
        let rounding = if obeys_mxcsr { self.environment.rounding } else { given };
        let before = self.environment.exceptions;
        let whole = self.environment.round_to_whole(self.operand(value), rounding);
        if hides_inexact {
            self.environment.exceptions &= before | !exception::INEXACT;
        }
        F::pack(whole)
    }

    /// `rcpss`, or with `of_root` `rsqrtss`. Makers' CPUs differ in these estimates, which need
    /// only be right to 12 bits; this one is right to all 24.
    pub fn estimate_reciprocal(value: f32, of_root: bool) -> f32 {
        let mut unit = Sse::default();
        unit.set_mxcsr(DEFAULT_MODES | DENORMALS_ARE_ZERO | FLUSH_TO_ZERO);
        let divisor = if of_root { unit.square_root(value) } else { value };
        unit.arithmetic(Operation::Divide, 1.0, divisor)
    }
}
