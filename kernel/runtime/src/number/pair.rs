//! Arithmetic to about 104 bits, on numbers kept as the sum of two doubles.

use std::ops::{Add, Div, Mul, Neg, Sub};

use rustc_apfloat::Float;

use super::real::{Magnitude, Precision, Real};

/// `high` is the nearest double to the whole.
#[derive(Clone, Copy, Default)]
pub struct Pair {
    pub high: f64,
    pub low: f64,
}

/// The upper half of a double's bits. Products of such halves are exact, with no fused multiply.
const fn upper_half(x: f64) -> f64 {
    let spread = x * 134_217_729.0;
    spread - (spread - x)
}

impl Pair {
    /// `large` is at least as large as `small`.
    const fn normalized(large: f64, small: f64) -> Pair {
        let high = large + small;
        Pair { high, low: small - (high - large) }
    }

    pub const fn product(a: f64, b: f64) -> Pair {
        let (high, a1, b1) = (a * b, upper_half(a), upper_half(b));
        let (a2, b2) = (a - a1, b - b1);
        Pair { high, low: a1 * b1 - high + a1 * b2 + a2 * b1 + a2 * b2 }
    }

    fn sum(a: f64, b: f64) -> Pair {
        let high = a + b;
        let from_b = high - a;
        Pair { high, low: (a - (high - from_b)) + (b - from_b) }
    }

    pub const fn divided_by(self, divisor: f64) -> Pair {
        let quotient = self.high / divisor;
        let back = Pair::product(quotient, divisor);
        Pair::normalized(quotient, (self.high - back.high - back.low + self.low) / divisor)
    }

    /// Times a power of two; one too small for a double counts as zero.
    pub fn scaled(self, power: i32) -> Pair {
        let factor = f64::from_bits(((power.clamp(-1023, 1023) + 1023) as u64) << 52);
        Pair { high: self.high * factor, low: self.low * factor }
    }

    pub fn sqrt(self) -> Pair {
        let root = libm::sqrt(self.high);
        let error = (self - Pair::product(root, root)).high;
        Pair::normalized(root, if root == 0.0 { 0.0 } else { error / (2.0 * root) })
    }
}

impl From<f64> for Pair {
    fn from(high: f64) -> Pair {
        Pair { high, low: 0.0 }
    }
}

impl<T: Into<Pair>> Add<T> for Pair {
    type Output = Pair;

    fn add(self, other: T) -> Pair {
        let other = other.into();
        let (highs, lows) = (Pair::sum(self.high, other.high), Pair::sum(self.low, other.low));
        let most = Pair::normalized(highs.high, highs.low + lows.high);
        Pair::normalized(most.high, most.low + lows.low)
    }
}

impl Neg for Pair {
    type Output = Pair;

    fn neg(self) -> Pair {
        Pair { high: -self.high, low: -self.low }
    }
}

impl<T: Into<Pair>> Sub<T> for Pair {
    type Output = Pair;

    fn sub(self, other: T) -> Pair {
        self.add(-other.into())
    }
}

impl<T: Into<Pair>> Mul<T> for Pair {
    type Output = Pair;

    fn mul(self, other: T) -> Pair {
        let other = other.into();
        let Pair { high, low } = Pair::product(self.high, other.high);
        Pair::normalized(high, low + (self.high * other.low + self.low * other.high))
    }
}

impl<T: Into<Pair>> Div<T> for Pair {
    type Output = Pair;

    fn div(self, other: T) -> Pair {
        let other = other.into();
        let quotient = self.high / other.high;
        Pair::normalized(quotient, (self - other * quotient).high / other.high)
    }
}

/// `pair * 2^exponent`, which reaches beyond a double's range as a long double does.
#[derive(Clone, Copy, Default)]
pub struct Scaled {
    pub pair: Pair,
    pub exponent: i32,
}

impl Scaled {
    /// With the pair between 1 and 2, or their negatives. `None` for zero, infinity and NaN.
    pub fn of(value: Real) -> Option<Scaled> {
        let Magnitude::Finite { mantissa: mantissa @ 1.., exponent, .. } = value.magnitude() else {
            return None;
        };
        let shift = mantissa.leading_zeros();
        let bits = mantissa << shift;
        let pair = Pair::normalized((bits & !0x7ff) as f64, (bits & 0x7ff) as f64).scaled(-63);
        let exponent = exponent + 63 - shift as i32;
        Some(Scaled { pair: if value.is_negative() { -pair } else { pair }, exponent })
    }

    /// NaN when the pair's low part could lose bits, or its square overflow.
    pub fn flat(self) -> Pair {
        if self.exponent.abs() < 450 { self.pair.scaled(self.exponent) } else { f64::NAN.into() }
    }

    pub fn rounded(self, precision: Precision) -> Real {
        if precision != Precision::LongDouble {
            return Real::from_f64(libm::scalbn(self.pair.high, self.exponent), precision);
        }
        let [high, low] = [self.pair.high, self.pair.low].map(|x| Real::Double(x).to_extended());
        Real::LongDouble((high + low).value.scalbn(self.exponent))
    }
}

impl From<Pair> for Scaled {
    fn from(pair: Pair) -> Scaled {
        Scaled { pair, exponent: 0 }
    }
}
