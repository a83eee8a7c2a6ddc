//! The flags register. Arithmetic records its operands, and flags are worked out when asked for.

use iced_x86::ConditionCode;

use super::alu::Operation;
use crate::word::{mask, sign_extend};

pub const CARRY: u64 = 1;
pub const PARITY: u64 = 1 << 2;
pub const AUXILIARY: u64 = 1 << 4;
pub const ZERO: u64 = 1 << 6;
pub const SIGN: u64 = 1 << 7;
pub const DIRECTION: u64 = 1 << 10;
pub const OVERFLOW: u64 = 1 << 11;
pub const STATUS: u64 = CARRY | PARITY | AUXILIARY | ZERO | SIGN | OVERFLOW;
/// Bit 1, and interrupts enabled.
const ALWAYS: u64 = 0x202;

#[derive(Clone, Copy, Debug, Default)]
pub struct Flags {
    /// The last operation and its size. With none, the status flags are in `left`.
    source: Source,
    left: u64,
    right: u64,
    /// The flags that arithmetic leaves alone.
    control: u64,
}

#[derive(Clone, Copy, Debug, Default)]
#[repr(align(2))]
struct Source(Option<Operation>, u8);

impl Flags {
    /// The operands have no bits beyond their size.
    #[inline(always)]
    pub fn record(&mut self, operation: Operation, size: usize, left: u64, right: u64) {
        self.source = Source(Some(operation), size as u8);
        (self.left, self.right) = (left, right);
    }

    #[inline(always)]
    pub fn operands(&self) -> (u64, u64) {
        (self.left, self.right)
    }

    pub fn bits(&self) -> u64 {
        self.status() | self.control | ALWAYS
    }

    pub fn set_bits(&mut self, bits: u64) {
        self.control = bits & !STATUS;
        self.set_status(bits);
    }

    #[inline]
    pub fn set_status(&mut self, bits: u64) {
        (self.source, self.left) = (Source::default(), bits & STATUS);
    }

    pub fn status(&self) -> u64 {
        match self.source {
            Source(Some(operation), size) => operation.flags(size.into(), self.left, self.right),
            Source(None, _) => self.left,
        }
    }

    /// The direction of string instructions.
    #[inline(always)]
    pub fn goes_down(&self) -> bool {
        self.control & DIRECTION != 0
    }

    pub fn carry(&self) -> bool {
        match self.source {
            Source(Some(operation), size) => operation.carries(size.into(), self.left, self.right),
            Source(None, _) => self.left & CARRY != 0,
        }
    }

    #[inline]
    pub fn holds(&self, condition: ConditionCode) -> bool {
        let Flags { source: Source(operation, size), left, right, .. } = *self;
        let ordered = match operation {
            Some(Operation::Subtract) => compare(condition, size.into(), left, right),
            Some(Operation::And) => compare(condition, size.into(), left & right, 0),
            _ => None,
        };
        ordered.unwrap_or_else(|| holds_in(condition, self.status()))
    }
}

/// Whether the condition holds after `cmp`, if it is one that orders the operands.
#[inline(always)]
fn compare(condition: ConditionCode, size: usize, left: u64, right: u64) -> Option<bool> {
    let (signed_left, signed_right) = (sign_extend(left, size), sign_extend(right, size));
    Some(match condition {
        ConditionCode::e => left == right,
        ConditionCode::ne => left != right,
        ConditionCode::b => left < right,
        ConditionCode::ae => left >= right,
        ConditionCode::be => left <= right,
        ConditionCode::a => left > right,
        ConditionCode::l => signed_left < signed_right,
        ConditionCode::ge => signed_left >= signed_right,
        ConditionCode::le => signed_left <= signed_right,
        ConditionCode::g => signed_left > signed_right,
        _ => return None,
    })
}

fn holds_in(condition: ConditionCode, status: u64) -> bool {
    let has = |flags: u64| status & flags != 0;
    let less = has(SIGN) != has(OVERFLOW);
    match condition {
        ConditionCode::None => true,
        ConditionCode::o => has(OVERFLOW),
        ConditionCode::no => !has(OVERFLOW),
        ConditionCode::b => has(CARRY),
        ConditionCode::ae => !has(CARRY),
        ConditionCode::e => has(ZERO),
        ConditionCode::ne => !has(ZERO),
        ConditionCode::be => has(CARRY | ZERO),
        ConditionCode::a => !has(CARRY | ZERO),
        ConditionCode::s => has(SIGN),
        ConditionCode::ns => !has(SIGN),
        ConditionCode::p => has(PARITY),
        ConditionCode::np => !has(PARITY),
        ConditionCode::l => less,
        ConditionCode::ge => !less,
        ConditionCode::le => less || has(ZERO),
        ConditionCode::g => !less && !has(ZERO),
    }
}

#[inline(always)]
pub fn flag_if(condition: bool, flags: u64) -> u64 {
    if condition { flags } else { 0 }
}

/// The zero, sign and parity flags of a result.
#[inline]
pub fn of_result(result: u64, size: usize) -> u64 {
    flag_if(result & mask(size) == 0, ZERO)
        | flag_if(sign_extend(result, size) < 0, SIGN)
        | flag_if((result as u8).count_ones().is_multiple_of(2), PARITY)
}
