//! A vector as a row of equal lanes, the first in the lowest bits.

use super::super::access::{mask, sign_extend};

pub fn lane(vector: u128, bits: u32, index: u32) -> u64 {
    (vector >> (bits * index)) as u64 & mask(bits)
}

pub fn signed_lane(vector: u128, bits: u32, index: u32) -> i64 {
    sign_extend(lane(vector, bits, index), bits)
}

pub fn with_lane(vector: u128, bits: u32, index: u32, value: u64) -> u128 {
    let place = u128::from(mask(bits)) << (bits * index);
    vector & !place | u128::from(value) << (bits * index) & place
}

/// `base`, with its first `count` lanes replaced.
pub fn fill(base: u128, bits: u32, count: u32, mut value: impl FnMut(u32) -> u64) -> u128 {
    (0..count).fold(base, |vector, index| with_lane(vector, bits, index, value(index)))
}

pub fn all_ones_if(condition: bool) -> u64 {
    u64::from(condition).wrapping_neg()
}

/// The operands of an instruction that computes its first from its first and second.
#[derive(Clone, Copy)]
pub struct Pair {
    pub a: u128,
    pub b: u128,
    pub immediate: u32,
    /// 128, or 64 for MMX.
    pub width: u32,
}

impl Pair {
    pub fn build(self, bits: u32, value: impl FnMut(u32) -> u64) -> u128 {
        fill(0, bits, self.width / bits, value)
    }

    pub fn unsigned(self, bits: u32, combine: impl Fn(u64, u64) -> u64) -> u128 {
        self.build(bits, |index| combine(lane(self.a, bits, index), lane(self.b, bits, index)))
    }

    pub fn signed(self, bits: u32, combine: impl Fn(i64, i64) -> i64) -> u128 {
        self.unsigned(bits, |a, b| combine(sign_extend(a, bits), sign_extend(b, bits)) as u64)
    }

    /// Counting through the lanes of `a` and on into those of `b`.
    pub fn joined_lane(self, bits: u32, index: u32) -> u64 {
        let count = self.width / bits;
        lane(if index < count { self.a } else { self.b }, bits, index % count)
    }

    /// The even lanes paired with the odd ones, for horizontal operations.
    pub fn neighbours(self, bits: u32) -> Pair {
        let [a, b] = [0, 1].map(|odd| self.build(bits, |at| self.joined_lane(bits, 2 * at + odd)));
        Pair { a, b, ..self }
    }
}
