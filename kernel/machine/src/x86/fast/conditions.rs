//! Testing the flags. Where a trace knows what set them, it need not work them out.

use iced_x86::ConditionCode;

use super::op::{Op, Run};
use crate::x86::alu::Operation;
use crate::x86::flags::{CARRY, PARITY, ZERO};

/// What set the flags, earlier in a trace.
#[derive(Clone, Copy)]
pub enum FlagsFrom {
    Unknown,
    /// With its size.
    Arithmetic(Operation, usize),
    FloatComparison,
}

pub trait Condition: 'static {
    fn holds(run: &Run, op: &Op) -> bool;
}

#[derive(Clone, Copy)]
pub enum Conditions {
    AnyFlags,
    ByOrder,
    BySign,
    ByStatus,
}

/// `Op::condition`, whatever set the flags.
pub struct AnyFlags;
/// After a `cmp` or `sub`.
pub struct ByOrder;
/// After a `test` or `and`.
pub struct BySign;
/// After floats were compared. The displacement has the flags to look at, and `signed` says whether
/// it holds when any is set or when none is.
pub struct ByStatus;

impl Condition for AnyFlags {
    #[inline(always)]
    fn holds(run: &Run, op: &Op) -> bool {
        run.machine.cpu.flags.holds(op.condition)
    }
}

impl Condition for ByOrder {
    #[inline(always)]
    fn holds(run: &Run, op: &Op) -> bool {
        let (left, right) = run.machine.cpu.flags.operands();
        is_in_order(op, left, right)
    }
}

impl Condition for BySign {
    #[inline(always)]
    fn holds(run: &Run, op: &Op) -> bool {
        let (left, right) = run.machine.cpu.flags.operands();
        is_in_order(op, left & right, 0)
    }
}

impl Condition for ByStatus {
    #[inline(always)]
    fn holds(run: &Run, op: &Op) -> bool {
        let (status, _) = run.machine.cpu.flags.operands();
        (status & op.displacement != 0) == op.signed
    }
}

/// The displacement turns a signed order into an unsigned one.
#[inline(always)]
fn is_in_order(op: &Op, left: u64, right: u64) -> bool {
    let (left, right) = (left ^ op.displacement, right ^ op.displacement);
    let order = u8::from(left >= right) + u8::from(left > right);
    op.orders >> order & 1 != 0
}

impl FlagsFrom {
    /// The quickest way to test a condition. It fills in the fields that this reads.
    pub fn test(self, condition: ConditionCode, op: &mut Op) -> Conditions {
        op.condition = condition;
        match self {
            FlagsFrom::FloatComparison if let Some(fields) = status_test(condition) => {
                (op.displacement, op.signed) = fields;
                Conditions::ByStatus
            }
            FlagsFrom::Arithmetic(operation, size)
                if let Some((orders, signed)) = orders_of(condition) =>
            {
                (op.orders, op.displacement) = (orders, u64::from(signed) << (8 * size - 1));
                let is_sign = matches!(condition, ConditionCode::s | ConditionCode::ns);
                match operation {
                    Operation::Subtract if !is_sign => Conditions::ByOrder,
                    Operation::And => Conditions::BySign,
                    _ => Conditions::AnyFlags,
                }
            }
            _ => Conditions::AnyFlags,
        }
    }
}

/// The flags that a condition looks at, and whether it holds when any is set or when none is.
fn status_test(condition: ConditionCode) -> Option<(u64, bool)> {
    use ConditionCode::*;
    let flags = match condition {
        b | ae => CARRY,
        e | ne => ZERO,
        be | a => CARRY | ZERO,
        p | np => PARITY,
        _ => return Option::None,
    };
    Some((flags, matches!(condition, b | e | be | p)))
}

/// On which of less, equal and greater a condition holds, and whether that order is signed.
fn orders_of(condition: ConditionCode) -> Option<(u8, bool)> {
    Some(match condition {
        ConditionCode::e => (0b010, false),
        ConditionCode::ne => (0b101, false),
        ConditionCode::b => (0b001, false),
        ConditionCode::be => (0b011, false),
        ConditionCode::a => (0b100, false),
        ConditionCode::ae => (0b110, false),
        ConditionCode::l | ConditionCode::s => (0b001, true),
        ConditionCode::le => (0b011, true),
        ConditionCode::g => (0b100, true),
        ConditionCode::ge | ConditionCode::ns => (0b110, true),
        _ => return None,
    })
}
