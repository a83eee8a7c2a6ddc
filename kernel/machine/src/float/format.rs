//! The three formats, and the one unpacked form that all arithmetic works on.

use std::ops::Neg;

pub(super) const INTEGER_BIT: u64 = 1 << 63;
pub(super) const QUIET_BIT: u64 = 1 << 62;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    Normal,
    Denormal,
    Zero,
    Infinite,
    Nan,
    /// An 80-bit pattern whose integer bit is clear though its exponent is not zero.
    Unsupported,
}

/// `significand * 2^(exponent - 63)`. The top bit is set in denormals too; a NaN's payload
/// follows it.
#[derive(Clone, Copy, Debug)]
pub struct Number {
    pub class: Class,
    pub negative: bool,
    pub exponent: i32,
    pub significand: u64,
}

impl Number {
    /// The NaN that an invalid operation makes.
    pub const INDEFINITE: Number = Number {
        class: Class::Nan,
        negative: true,
        exponent: 0,
        significand: INTEGER_BIT | QUIET_BIT,
    };

    pub const fn zero(negative: bool) -> Number {
        Number { class: Class::Zero, negative, exponent: 0, significand: 0 }
    }

    pub const fn infinity(negative: bool) -> Number {
        Number { class: Class::Infinite, negative, exponent: 0, significand: INTEGER_BIT }
    }

    #[inline(always)]
    pub fn integer(negative: bool, magnitude: u64) -> Number {
        if magnitude == 0 {
            return Number::zero(negative);
        }
        let shift = magnitude.leading_zeros();
        let exponent = 63 - shift as i32;
        Number { class: Class::Normal, negative, exponent, significand: magnitude << shift }
    }

    pub fn is_nan(self) -> bool {
        matches!(self.class, Class::Nan | Class::Unsupported)
    }

    pub fn is_signalling(self) -> bool {
        self.is_nan() && (self.class == Class::Unsupported || self.significand & QUIET_BIT == 0)
    }

    /// Finite and not zero.
    #[inline(always)]
    pub fn has_digits(self) -> bool {
        matches!(self.class, Class::Normal | Class::Denormal)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Format {
    /// Significant bits, the integer bit among them.
    pub precision: u32,
    /// The largest exponent, which is also the bias.
    pub max_exponent: i32,
}

impl Format {
    #[inline(always)]
    pub fn min_exponent(self) -> i32 {
        1 - self.max_exponent
    }

    #[inline(always)]
    fn special_exponent(self) -> i32 {
        2 * self.max_exponent + 1
    }
}

/// A format's fields, with the integer bit explicit and at the top of the significand.
pub struct Fields {
    negative: bool,
    biased_exponent: i32,
    significand: u64,
}

pub trait Float: Copy {
    const FORMAT: Format;

    fn fields(self) -> Fields;

    fn from_fields(fields: Fields) -> Self;

    #[inline(always)]
    fn unpack(self) -> Number {
        let Fields { negative, biased_exponent, significand } = self.fields();
        let exponent = biased_exponent - Self::FORMAT.max_exponent;
        let is_ordinary = (1..Self::FORMAT.special_exponent()).contains(&biased_exponent);
        let class = if is_ordinary && significand >= INTEGER_BIT {
            Class::Normal
        } else if biased_exponent == 0 {
            if significand == 0 {
                return Number::zero(negative);
            }
            let digits = Number::integer(negative, significand);
            let exponent = digits.exponent - 63 + Self::FORMAT.min_exponent();
            return Number { class: Class::Denormal, exponent, ..digits };
        } else if significand < INTEGER_BIT {
            Class::Unsupported
        } else if significand == INTEGER_BIT {
            Class::Infinite
        } else {
            Class::Nan
        };
        Number { class, negative, exponent, significand }
    }

    /// The number must have been rounded to this format.
    #[inline(always)]
    fn pack(number: Number) -> Self {
        let Number { class, negative, exponent, significand } = number;
        let format = Self::FORMAT;
        let (biased_exponent, significand) = if number.has_digits() {
            if exponent >= format.min_exponent() {
                (exponent + format.max_exponent, significand)
            } else {
                (0, significand >> (format.min_exponent() - exponent))
            }
        } else if class == Class::Zero {
            (0, 0)
        } else {
            (format.special_exponent(), significand)
        };
        Self::from_fields(Fields { negative, biased_exponent, significand })
    }
}

macro_rules! ieee_format {
    ($float:ty, $bits:ty) => {
        impl Float for $float {
            const FORMAT: Format = Format {
                precision: <$float>::MANTISSA_DIGITS,
                max_exponent: <$float>::MAX_EXP - 1,
            };

            #[inline(always)]
            fn fields(self) -> Fields {
                let (bits, format) = (self.to_bits(), Self::FORMAT);
                let biased_exponent =
                    (bits >> (format.precision - 1)) as i32 & format.special_exponent();
                let fraction = u64::from(bits) << (64 - format.precision) & !INTEGER_BIT;
                let significand = fraction | u64::from(biased_exponent != 0) << 63;
                Fields { negative: self.is_sign_negative(), biased_exponent, significand }
            }

            #[inline(always)]
            fn from_fields(fields: Fields) -> Self {
                let precision = Self::FORMAT.precision;
                let sign = <$bits>::from(fields.negative) << (<$bits>::BITS - 1);
                let exponent = (fields.biased_exponent as $bits) << (precision - 1);
                let fraction = (fields.significand & !INTEGER_BIT) >> (64 - precision);
                Self::from_bits(sign | exponent | fraction as $bits)
            }
        }
    };
}

ieee_format!(f32, u32);
ieee_format!(f64, u64);

/// An x87 register, or a `long double`. Equality is that of the bits.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct F80 {
    pub significand: u64,
    pub sign_exponent: u16,
}

impl F80 {
    const SIGN: u16 = 0x8000;
    pub const INDEFINITE: F80 = F80 { significand: INTEGER_BIT | QUIET_BIT, sign_exponent: 0xffff };

    /// From the low 80 bits.
    #[inline]
    pub fn from_bits(bits: u128) -> F80 {
        F80 { significand: bits as u64, sign_exponent: (bits >> 64) as u16 }
    }

    #[inline]
    pub fn to_bits(self) -> u128 {
        u128::from(self.sign_exponent) << 64 | u128::from(self.significand)
    }

    pub fn is_nan(self) -> bool {
        self.unpack().is_nan()
    }

    #[inline]
    pub fn abs(self) -> F80 {
        F80 { sign_exponent: self.sign_exponent & !F80::SIGN, ..self }
    }
}

impl Neg for F80 {
    type Output = F80;

    #[inline]
    fn neg(self) -> F80 {
        F80 { sign_exponent: self.sign_exponent ^ F80::SIGN, ..self }
    }
}

impl From<i64> for F80 {
    #[inline]
    fn from(integer: i64) -> F80 {
        F80::pack(Number::integer(integer < 0, integer.unsigned_abs()))
    }
}

impl Float for F80 {
    const FORMAT: Format = Format { precision: 64, max_exponent: 16383 };

    #[inline(always)]
    fn fields(self) -> Fields {
        Fields {
            negative: self.sign_exponent >= F80::SIGN,
            biased_exponent: i32::from(self.sign_exponent & !F80::SIGN),
            significand: self.significand,
        }
    }

    #[inline(always)]
    fn from_fields(fields: Fields) -> F80 {
        let sign_exponent = u16::from(fields.negative) << 15 | fields.biased_exponent as u16;
        F80 { significand: fields.significand, sign_exponent }
    }
}
