//! The modes that an operation obeys and the exceptions that it records.

/// The sticky flags, in the order that both MXCSR and the x87 status word keep them.
pub mod exception {
    pub const INVALID: u8 = 1;
    pub const DENORMAL: u8 = 2;
    pub const DIVIDE_BY_ZERO: u8 = 4;
    pub const OVERFLOW: u8 = 8;
    pub const UNDERFLOW: u8 = 16;
    pub const INEXACT: u8 = 32;
    pub const ALL: u8 = 63;
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Rounding {
    #[default]
    Nearest,
    Down,
    Up,
    TowardZero,
}

impl Rounding {
    /// From the low two bits, as control words and `roundsd` encode it.
    pub fn from_bits(bits: u32) -> Rounding {
        [Rounding::Nearest, Rounding::Down, Rounding::Up, Rounding::TowardZero][bits as usize & 3]
    }

    /// Whether the magnitude goes up. `dropped` holds the lost bits, with a half in its top bit.
    #[inline(always)]
    pub(super) fn increments(self, negative: bool, odd: bool, dropped: u64) -> bool {
        if self == Rounding::Nearest {
            return (dropped | u64::from(odd)) > 1 << 63;
        }
        dropped != 0 && self == if negative { Rounding::Down } else { Rounding::Up }
    }
}

/// Which operand an operation on two NaNs gives back.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum NanRule {
    /// SSE.
    #[default]
    First,
    /// x87.
    LargerPayload,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Environment {
    pub rounding: Rounding,
    pub nan_rule: NanRule,
    pub flush_to_zero: bool,
    pub exceptions: u8,
    /// Whether the last rounding made the magnitude larger: x87's C1.
    pub rounded_up: bool,
}
