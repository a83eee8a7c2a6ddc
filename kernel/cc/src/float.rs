//! Arithmetic on the bits of floating constants, the same on every host.

use std::cmp::Ordering;

use program::types::Float;
use rustc_apfloat::ieee::{Double, Single, X87DoubleExtended};
use rustc_apfloat::{Float as _, FloatConvert as _, Round};

use crate::tree::BinaryOp;

/// Evaluates the body with `$format` as the software type for `$kind`.
macro_rules! in_format {
    ($kind:expr, $format:ident => $body:expr) => {
        match $kind {
            Float::Float => {
                type $format = Single;
                $body
            }
            Float::Double => {
                type $format = Double;
                $body
            }
            Float::LongDouble => {
                type $format = X87DoubleExtended;
                $body
            }
        }
    };
}

/// Takes a decimal or hexadecimal constant with no suffix.
pub fn parse(text: &str, kind: Float) -> Option<u128> {
    let in_software = || {
        let parsed = in_format!(kind, F => {
            F::from_str_r(text, Round::NearestTiesToEven).map(|it| it.value.to_bits())
        });
        parsed.ok()
    };
    match kind {
        _ if text.contains(['x', 'X']) => in_software(),
        Float::Float => text.parse::<f32>().ok().map(|value| value.to_bits().into()),
        Float::Double => text.parse::<f64>().ok().map(|value| value.to_bits().into()),
        Float::LongDouble => text.parse::<f64>().ok().and_then(|_| in_software()),
    }
}

pub fn from_integer(value: i128, kind: Float) -> u128 {
    in_format!(kind, F => F::from_i128(value).value.to_bits())
}

/// Rounds toward zero, and saturates.
pub fn to_integer(bits: u128, kind: Float) -> i128 {
    in_format!(kind, F => F::from_bits(bits).to_i128(127).value)
}

pub fn convert(bits: u128, from: Float, to: Float) -> u128 {
    in_format!(from, F => in_format!(to, T => {
        let converted: T = F::from_bits(bits).convert(&mut false).value;
        converted.to_bits()
    }))
}

pub fn negate(bits: u128, kind: Float) -> u128 {
    in_format!(kind, F => (-F::from_bits(bits)).to_bits())
}

pub fn compare(left: u128, right: u128, kind: Float) -> Option<Ordering> {
    in_format!(kind, F => F::from_bits(left).partial_cmp(&F::from_bits(right)))
}

pub fn is_zero(bits: u128, kind: Float) -> bool {
    compare(bits, 0, kind) == Some(Ordering::Equal)
}

pub fn is_nan(bits: u128, kind: Float) -> bool {
    compare(bits, bits, kind).is_none()
}

pub fn combine(op: BinaryOp, left: u128, right: u128, kind: Float) -> Option<u128> {
    in_format!(kind, F => {
        let (left, right) = (F::from_bits(left), F::from_bits(right));
        let result = match op {
            BinaryOp::Add => left + right,
            BinaryOp::Subtract => left - right,
            BinaryOp::Multiply => left * right,
            BinaryOp::Divide => left / right,
            _ => return None,
        };
        Some(result.value.to_bits())
    })
}
