//! What is known about each byte of memory besides its value. A byte that was written is 0.

use crate::word::mask;

pub const SET: u8 = 0;
/// Never written: using it is a mistake.
pub const UNSET: u8 = 1;
/// Part of an aligned word that has a tag. Any other store clears this, and so the tag.
pub const POINTER: u8 = 2;
/// In a heap block that has been freed.
pub const FREED: u8 = 4;
/// Never written, and its use has been reported.
pub const REPORTED: u8 = 8;
/// With [`UNSET`]: it lay below the stack pointer during a call.
pub const LOST: u8 = 16;
pub const LOST_IN_CALL: u8 = UNSET | LOST;
/// As [`POINTER`], for the bytes of a CS107 word that is not aligned.
pub const UNALIGNED_FIRST: u8 = 32;
pub const UNALIGNED_REST: u8 = 64;

/// A state in each of the low `size` bytes.
#[inline(always)]
pub const fn repeated(state: u8, size: usize) -> u64 {
    (0x0101_0101_0101_0101 * state as u64) & mask(size)
}

/// Bit n says whether byte n of `states` is unset.
#[inline(always)]
pub fn unset_bits(states: u64) -> u8 {
    let unset = states & repeated(UNSET, 8);
    (unset.wrapping_mul(0x0102_0408_1020_4080) >> 56) as u8
}

/// The reverse of [`unset_bits`].
#[inline(always)]
pub fn from_unset_bits(bits: u8) -> u64 {
    let spread = repeated(1, 8).wrapping_mul(bits.into()) & 0x8040_2010_0804_0201;
    (spread + repeated(0x7f, 8)) >> 7 & repeated(UNSET, 8)
}

pub fn is_initialized(state: u8) -> bool {
    state & (UNSET | REPORTED) == 0
}
