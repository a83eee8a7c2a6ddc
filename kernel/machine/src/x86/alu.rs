//! The meaning of integer arithmetic: each operation's result and flags, at any size.
//!
//! Operands and results have no bits beyond their size.

use super::flags::{AUXILIARY, CARRY, OVERFLOW, flag_if, of_result};
use crate::word::{Tag, mask, sign_extend};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operation {
    Add,
    Subtract,
    And,
    Or,
    Xor,
    /// `adc` and `sbb` when the carry flag is set.
    AddAndCarry,
    SubtractAndBorrow,
    /// `right` is the carry flag, which these keep.
    Increment,
    Decrement,
    /// `right` is the count, already masked, and not 0.
    ShiftLeft,
    ShiftRight,
    ShiftRightSigned,
    Multiply,
    MultiplyUnsigned,
}

impl Operation {
    /// What `adc`, or else `sbb`, does.
    #[inline(always)]
    pub fn with_carry(adds: bool, carry: bool) -> Operation {
        match (adds, carry) {
            (true, false) => Operation::Add,
            (true, true) => Operation::AddAndCarry,
            (false, false) => Operation::Subtract,
            (false, true) => Operation::SubtractAndBorrow,
        }
    }

    #[inline(always)]
    pub fn result(self, size: usize, left: u64, right: u64) -> u64 {
        mask(size)
            & match self {
                Operation::Add => left.wrapping_add(right),
                Operation::Subtract => left.wrapping_sub(right),
                Operation::And => left & right,
                Operation::Or => left | right,
                Operation::Xor => left ^ right,
                Operation::AddAndCarry => left.wrapping_add(right).wrapping_add(1),
                Operation::SubtractAndBorrow => left.wrapping_sub(right).wrapping_sub(1),
                Operation::Increment => left.wrapping_add(1),
                Operation::Decrement => left.wrapping_sub(1),
                Operation::ShiftLeft => left.wrapping_shl(right as u32),
                Operation::ShiftRight => left.wrapping_shr(right as u32),
                Operation::ShiftRightSigned => {
                    sign_extend(left, size).wrapping_shr(right as u32) as u64
                }
                Operation::Multiply | Operation::MultiplyUnsigned => left.wrapping_mul(right),
            }
    }

    #[inline(always)]
    pub fn overflows(self, size: usize, left: u64, right: u64) -> bool {
        let result = self.result(size, left, right);
        let is_negative = |value: u64| sign_extend(value, size) < 0;
        match self {
            Operation::Add | Operation::AddAndCarry => {
                is_negative((left ^ result) & (right ^ result))
            }
            Operation::Subtract | Operation::SubtractAndBorrow => {
                is_negative((left ^ right) & (left ^ result))
            }
            Operation::Increment => is_negative(!left & result),
            Operation::Decrement => is_negative(left & !result),
            Operation::ShiftLeft => is_negative(result) != self.carries(size, left, right),
            Operation::ShiftRight => is_negative(left),
            Operation::Multiply => {
                let product = sign_extend(left, size).checked_mul(sign_extend(right, size));
                product != Some(sign_extend(result, size))
            }
            Operation::MultiplyUnsigned => left.checked_mul(right) != Some(result),
            Operation::And | Operation::Or | Operation::Xor | Operation::ShiftRightSigned => false,
        }
    }

    pub fn carries(self, size: usize, left: u64, right: u64) -> bool {
        let result = self.result(size, left, right);
        match self {
            Operation::Add => result < left,
            Operation::AddAndCarry => result <= left,
            Operation::Subtract => left < right,
            Operation::SubtractAndBorrow => left <= right,
            Operation::Increment | Operation::Decrement => right != 0,
            Operation::ShiftLeft => sign_extend(left << (right - 1), size) < 0,
            Operation::ShiftRight | Operation::ShiftRightSigned => {
                self.result(size, left, right - 1) & 1 != 0
            }
            Operation::Multiply | Operation::MultiplyUnsigned => self.overflows(size, left, right),
            Operation::And | Operation::Or | Operation::Xor => false,
        }
    }

    pub fn flags(self, size: usize, left: u64, right: u64) -> u64 {
        use Operation::*;
        let result = self.result(size, left, right);
        let auxiliary = match self {
            Add | Subtract | AddAndCarry | SubtractAndBorrow => left ^ right ^ result,
            Increment | Decrement => left ^ result,
            _ => 0,
        };
        of_result(result, size)
            | auxiliary & AUXILIARY
            | flag_if(self.carries(size, left, right), CARRY)
            | flag_if(self.overflows(size, left, right), OVERFLOW)
    }

    /// The tag of a result as wide as a pointer. Compiled C never adds the distance between two
    /// objects to a pointer, so there a difference is a plain number.
    #[inline(always)]
    pub(crate) fn tag(self, left: Tag, right: Tag, in_assembly: bool) -> Tag {
        match self {
            Operation::Add => left.plus(right),
            Operation::Subtract if right == Tag::NONE => left,
            Operation::Subtract if in_assembly => Tag::DISTANCE,
            Operation::Increment | Operation::Decrement => left,
            _ => Tag::NONE,
        }
    }
}

/// How many of a shift count's bits the CPU looks at.
#[inline(always)]
pub fn shift_count(size: usize, count: u64) -> u64 {
    count & if size == 8 { 63 } else { 31 }
}

/// The result and flags of `shld`, or else `shrd`, by a count from 1 to the size in bits.
#[inline(always)]
pub fn double_shift(
    leftwards: bool,
    size: usize,
    value: u64,
    filler: u64,
    count: u32,
) -> (u64, u64) {
    let bits = 8 * size as u32;
    let join = |high: u64, low: u64| u128::from(high) << bits | u128::from(low);
    let (result, carry) = match leftwards {
        true => (join(value, filler) >> (bits - count), value >> (bits - count)),
        false => (join(filler, value) >> count, value >> (count - 1)),
    };
    let result = result as u64 & mask(size);
    let overflow = sign_extend(result ^ value, size) < 0;
    (result, of_result(result, size) | flag_if(carry & 1 != 0, CARRY) | flag_if(overflow, OVERFLOW))
}

/// The high half of a product.
#[inline(always)]
pub fn high_product(signed: bool, size: usize, left: u64, right: u64) -> u64 {
    let widen =
        |value: u64| if signed { sign_extend(value, size).into() } else { i128::from(value) };
    (widen(left).wrapping_mul(widen(right)) >> (8 * size)) as u64 & mask(size)
}

/// The quotient and remainder of `high:low`, unless the divisor is 0 or the quotient too large.
#[inline(always)]
pub fn divide(signed: bool, size: usize, high: u64, low: u64, divisor: u64) -> Option<(u64, u64)> {
    let bits = 8 * size;
    let (quotient, remainder) = if !signed {
        if high >= divisor {
            return None;
        }
        let dividend = u128::from(high) << bits | u128::from(low);
        match u64::try_from(dividend) {
            Ok(dividend) => (dividend / divisor, dividend % divisor),
            Err(_) => {
                ((dividend / u128::from(divisor)) as u64, (dividend % u128::from(divisor)) as u64)
            }
        }
    } else {
        let dividend = i128::from(sign_extend(high, size)) << bits | i128::from(low);
        let divisor = sign_extend(divisor, size);
        let quotient = match i64::try_from(dividend) {
            Ok(dividend) => dividend.checked_div(divisor)?,
            Err(_) => dividend.checked_div(divisor.into())?.try_into().ok()?,
        };
        if sign_extend(quotient as u64, size) != quotient {
            return None;
        }
        (quotient as u64, (dividend as i64).wrapping_sub(quotient.wrapping_mul(divisor)) as u64)
    };
    Some((quotient & mask(size), remainder & mask(size)))
}
