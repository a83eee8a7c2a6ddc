//! Integer arithmetic on constants, done exactly and cut to size afterwards.

use std::cmp::Ordering;

use program::types::Integer;

use crate::tree::{BinaryOp, Comparison};

/// The number that a constant's 64 bits stand for.
pub fn exact(bits: i64, kind: Integer) -> i128 {
    if kind.is_signed() { bits.into() } else { (bits as u64).into() }
}

/// `None` for a division by zero or a negative shift.
pub fn combine(op: BinaryOp, left: i128, right: i128) -> Option<i128> {
    let count = || u32::try_from(right.min(64)).ok();
    match op {
        BinaryOp::Add => Some(left + right),
        BinaryOp::Subtract => Some(left - right),
        BinaryOp::Multiply => Some(left.wrapping_mul(right)),
        BinaryOp::Divide => left.checked_div(right),
        BinaryOp::Remainder => left.checked_rem(right),
        BinaryOp::And => Some(left & right),
        BinaryOp::Or => Some(left | right),
        BinaryOp::Xor => Some(left ^ right),
        BinaryOp::ShiftLeft => Some(left << count()?),
        BinaryOp::ShiftRight => Some(left >> count()?),
    }
}

/// `order` is `None` when an operand is not a number.
pub fn holds(comparison: Comparison, order: Option<Ordering>) -> bool {
    match comparison {
        Comparison::Equal => order.is_some_and(Ordering::is_eq),
        Comparison::NotEqual => !order.is_some_and(Ordering::is_eq),
        Comparison::Less => order.is_some_and(Ordering::is_lt),
        Comparison::LessOrEqual => order.is_some_and(Ordering::is_le),
        Comparison::Greater => order.is_some_and(Ordering::is_gt),
        Comparison::GreaterOrEqual => order.is_some_and(Ordering::is_ge),
    }
}
