//! A floating-point value of any of C's three types.

use rustc_apfloat::ieee::{Double, X87DoubleExtended};
use rustc_apfloat::{Float, FloatConvert};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Precision {
    Float,
    Double,
    LongDouble,
}

#[derive(Clone, Copy, Debug)]
pub enum Real {
    Float(f32),
    Double(f64),
    LongDouble(X87DoubleExtended),
}

/// A value without its sign.
pub(super) enum Magnitude {
    /// `mantissa * 2^exponent`, in which the mantissa's low `fraction_bits` are what `%a` shows
    /// after the point.
    Finite {
        mantissa: u64,
        exponent: i32,
        fraction_bits: u32,
    },
    Infinite,
    NotANumber,
}

impl Real {
    pub fn from_f64(value: f64, precision: Precision) -> Real {
        match precision {
            Precision::Float => Real::Float(value as f32),
            Precision::Double => Real::Double(value),
            Precision::LongDouble => Real::LongDouble(Real::Double(value).to_extended()),
        }
    }

    pub fn from_bits(bits: u128, precision: Precision) -> Real {
        match precision {
            Precision::Float => Real::Float(f32::from_bits(bits as u32)),
            Precision::Double => Real::Double(f64::from_bits(bits as u64)),
            Precision::LongDouble => {
                Real::LongDouble(X87DoubleExtended::from_bits(bits & ((1 << 80) - 1)))
            }
        }
    }

    pub fn precision(self) -> Precision {
        match self {
            Real::Float(_) => Precision::Float,
            Real::Double(_) => Precision::Double,
            Real::LongDouble(_) => Precision::LongDouble,
        }
    }

    pub fn to_bits(self) -> u128 {
        match self {
            Real::Float(value) => value.to_bits().into(),
            Real::Double(value) => value.to_bits().into(),
            Real::LongDouble(value) => value.to_bits(),
        }
    }

    #[inline]
    pub fn to_f64(self) -> f64 {
        match self {
            Real::Float(value) => value.into(),
            Real::Double(value) => value,
            Real::LongDouble(value) => {
                let narrow: Double = value.convert(&mut false).value;
                f64::from_bits(narrow.to_bits() as u64)
            }
        }
    }

    pub fn to_extended(self) -> X87DoubleExtended {
        match self {
            Real::LongDouble(value) => value,
            _ => Double::from_bits(self.to_f64().to_bits().into()).convert(&mut false).value,
        }
    }

    pub fn is_negative(self) -> bool {
        self.to_bits() >> (self.precision().bytes() * 8 - 1) == 1
    }

    pub fn negated(self) -> Real {
        let precision = self.precision();
        Real::from_bits(self.to_bits() ^ 1 << (precision.bytes() * 8 - 1), precision)
    }

    pub fn with_sign(self, negative: bool) -> Real {
        if self.is_negative() == negative { self } else { self.negated() }
    }

    /// What arithmetic makes of a NaN.
    pub fn quieted(self) -> Real {
        let quiet_bit = match self {
            Real::Float(_) => 22,
            Real::Double(_) => 51,
            Real::LongDouble(_) => 62,
        };
        Real::from_bits(self.to_bits() | 1 << quiet_bit, self.precision())
    }

    pub fn is_nan(self) -> bool {
        matches!(self.magnitude(), Magnitude::NotANumber)
    }

    pub fn is_finite(self) -> bool {
        matches!(self.magnitude(), Magnitude::Finite { .. })
    }

    pub fn is_zero(self) -> bool {
        matches!(self.magnitude(), Magnitude::Finite { mantissa: 0, .. })
    }

    #[inline]
    pub(super) fn magnitude(self) -> Magnitude {
        let (biased, all_ones, mantissa, point, fraction_bits) = match self {
            Real::LongDouble(value) => {
                let bits = value.to_bits();
                ((bits >> 64) as i32 & 0x7fff, 0x7fff, bits as u64, 63, 60)
            }
            _ => {
                let bits = self.to_f64().to_bits();
                let biased = (bits >> 52) as i32 & 0x7ff;
                (biased, 0x7ff, bits & ((1 << 52) - 1) | u64::from(biased != 0) << 52, 52, 52)
            }
        };
        if biased != all_ones {
            let exponent = biased.max(1) - all_ones / 2 - point;
            Magnitude::Finite { mantissa, exponent, fraction_bits }
        } else if mantissa & ((1 << point) - 1) == 0 {
            Magnitude::Infinite
        } else {
            Magnitude::NotANumber
        }
    }
}

impl Precision {
    /// Without the padding that follows a long double.
    pub fn bytes(self) -> usize {
        match self {
            Precision::Float => 4,
            Precision::Double => 8,
            Precision::LongDouble => 10,
        }
    }
}
