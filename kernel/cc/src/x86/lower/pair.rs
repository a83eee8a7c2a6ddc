//! `long long` on i386, in two registers.

use iced_x86::Mnemonic;
use program::types::{Integer, TypeId};

use super::Lowering;
use super::expression::Operation;
use super::integer::mnemonic;
use super::value::{Class, Value, immediate};
use crate::tree::{BinaryOp, Comparison, UnaryOp};
use crate::x86::code::{Check, Condition, Memory, Operand};
use crate::x86::register::{AX, BX, CX, DX, Reg};

impl Lowering<'_, '_> {
    /// The low and the high operand.
    pub(super) fn halves(&mut self, value: Value) -> (Operand, Operand) {
        match value {
            Value::Pair(low, high) => (low.sized(4), high.sized(4)),
            Value::Stored(memory) => (memory.sized(4), memory.plus(4).sized(4)),
            Value::Constant(number) => (immediate(number, 4), immediate(number >> 32, 4)),
            Value::Float(bits) => self.halves(Value::Constant(bits as i64)),
            _ => unreachable!("{value:?} is not a double word"),
        }
    }

    /// A copy that may be changed.
    fn own_pair(&mut self, value: Value) -> (Reg, Reg) {
        let (low, high) = self.pair();
        self.set(Value::Pair(low, high), value, Class::Pair { signed: false });
        (low, high)
    }

    pub(super) fn widen_to_pair(&mut self, value: Value, signed: bool) -> Value {
        let value = self.operand(value, 4);
        let (low, high) = self.pair();
        self.mov(low.sized(4), value);
        self.fill_high(high, low, signed);
        Value::Pair(low, high)
    }

    /// Sets a register to the sign of another, or to zero.
    fn fill_high(&mut self, high: Reg, sign_from: Reg, signed: bool) {
        if signed {
            self.mov(high.sized(4), sign_from.sized(4));
            self.modify(Mnemonic::Sar, &[high.sized(4), Operand::Immediate(31)]);
        } else {
            self.mov(high.sized(4), Operand::Immediate(0));
        }
    }

    pub(super) fn pair_binary(&mut self, operation: Operation) -> Value {
        let Operation { op, left, right, class, .. } = operation;
        match op {
            BinaryOp::Multiply => self.pair_multiply(left, right, operation.check),
            BinaryOp::Divide | BinaryOp::Remainder => self.pair_divide(operation),
            BinaryOp::ShiftLeft | BinaryOp::ShiftRight => {
                self.pair_shift(op, left, right, class.is_signed())
            }
            _ => {
                let (low, high) = self.own_pair(left);
                // gcc adds only registers and constants.
                let right = if op == BinaryOp::Add { self.settle(right, class) } else { right };
                self.operate_on_halves(
                    (low.sized(4), high.sized(4)),
                    Operation { right, ..operation },
                );
                Value::Pair(low, high)
            }
        }
    }

    /// As [`Self::operate_in_place`].
    pub(super) fn pair_in_place(&mut self, variable: Memory, operation: Operation) -> bool {
        use BinaryOp::{Add, And, Or, Subtract, Xor};
        let Operation { op, left, right, class, .. } = operation;
        let possible = matches!((op, class), (Add | Subtract | And | Or | Xor, Class::Pair { .. }))
            && left == Value::Stored(variable);
        if possible {
            let (right, halves) = (self.settle(right, class), self.halves(left));
            self.operate_on_halves(halves, Operation { right, ..operation });
        }
        possible
    }

    /// `to` holds the left operand.
    fn operate_on_halves(&mut self, to: (Operand, Operand), operation: Operation) {
        let (first, right) = (mnemonic(operation.op, false), self.halves(operation.right));
        let (second, check) = match operation.op {
            BinaryOp::Add => (Mnemonic::Adc, operation.check),
            BinaryOp::Subtract => (Mnemonic::Sbb, operation.check),
            _ => (first, Check::None),
        };
        self.modify(first, &[to.0, right.0]);
        self.modify(second, &[to.1, right.1]).check = check;
    }

    pub(super) fn pair_unary(&mut self, op: UnaryOp, operand: Value, signed: bool) -> Value {
        let class = Class::Pair { signed };
        self.pair_binary(match op {
            UnaryOp::Negate => {
                Operation::of_source(BinaryOp::Subtract, Value::Constant(0), operand, class)
            }
            _ => Operation::of_source(BinaryOp::Xor, operand, Value::Constant(-1), class),
        })
    }

    fn pair_multiply(&mut self, left: Value, right: Value, check: Check) -> Value {
        let [left, right] = [left, right].map(|value| self.halves(value));
        let [left_low, right_low] = [left.0, right.0].map(|low| match low {
            Operand::Immediate(_) => self.copy_of(4, low).sized(4),
            _ => low,
        });
        let [cross, other] =
            [(left.1, right_low, true), (right.1, left_low, false)].map(|(high, low, is_first)| {
                let product = self.copy_of(4, high);
                let instruction = self.modify(Mnemonic::Imul, &[product.sized(4), low]);
                if check == Check::Signed {
                    instruction.check = Check::CrossProduct { is_first };
                }
                product
            });
        let cross = self.combine(Mnemonic::Add, 4, other, cross.sized(4));
        // gcc keeps a factor that was just computed in two registers throughout.
        if [left.1, right.1].iter().any(|high| high.register().is_some()) {
            self.pretend_to_use(BX.bit());
        }
        self.mov(AX.sized(4), right_low);
        let product = self.read(Mnemonic::Mul, &[left_low]);
        (product.reads, product.writes) = (AX.bit(), AX.bit() | DX.bit());
        self.modify(Mnemonic::Add, &[DX.sized(4), cross.sized(4)]);
        let (low, high) = self.own_pair(Value::Pair(AX, DX));
        Value::Pair(low, high)
    }

    fn pair_divide(&mut self, Operation { op, left, right, class, .. }: Operation) -> Value {
        let name = match (op == BinaryOp::Divide, class.is_signed()) {
            (true, true) => "__divdi3",
            (true, false) => "__udivdi3",
            (false, true) => "__moddi3",
            (false, false) => "__umoddi3",
        };
        let ty = TypeId::integer(Integer::LongLong);
        self.call_library(name, &[(left, ty), (right, ty)], ty)
    }

    fn pair_shift(&mut self, op: BinaryOp, value: Value, count: Value, signed: bool) -> Value {
        let count = match count {
            Value::Constant(count) => Operand::Immediate(count & 63),
            _ => self.operand(count, 4),
        };
        let (low, high) = self.own_pair(value);
        // Bits leave `source` and enter `target`.
        let (source, target, double_shift, signed) = match op {
            BinaryOp::ShiftLeft => (low, high, Mnemonic::Shld, false),
            _ => (high, low, Mnemonic::Shrd, signed),
        };
        let shift = mnemonic(op, signed);
        let shift_both = |this: &mut Self, count| {
            this.modify(double_shift, &[target.sized(4), source.sized(4), count]);
            this.modify(shift, &[source.sized(4), count]);
        };
        let move_by_a_word = |this: &mut Self| {
            this.mov(target.sized(4), source.sized(4));
            this.fill_high(source, target, signed);
        };
        match count {
            Operand::Immediate(0..32) => shift_both(self, count),
            Operand::Immediate(count) => {
                move_by_a_word(self);
                self.modify(shift, &[target.sized(4), Operand::Immediate(count - 32)]);
            }
            _ => {
                let done = self.label();
                self.mov(CX.sized(4), count);
                shift_both(self, CX.sized(1));
                self.read(Mnemonic::Test, &[CX.sized(1), Operand::Immediate(32)]);
                self.jump_if(Condition::Equal, done);
                move_by_a_word(self);
                self.bind(done);
            }
        }
        Value::Pair(low, high)
    }

    pub(super) fn pair_compare(
        &mut self,
        comparison: Comparison,
        left: Value,
        right: Value,
        signed: bool,
    ) -> Condition {
        use Comparison::*;
        let swap = matches!(comparison, Greater | LessOrEqual);
        let (left, right) = if swap { (right, left) } else { (left, right) };
        let (low, high) = self.own_pair(left);
        let right = self.halves(right);
        if matches!(comparison, Equal | NotEqual) {
            for (half, other) in [(low, right.0), (high, right.1)] {
                if other != Operand::Immediate(0) {
                    self.modify(Mnemonic::Xor, &[half.sized(4), other]);
                }
            }
            self.modify(Mnemonic::Or, &[low.sized(4), high.sized(4)]);
        } else {
            self.read(Mnemonic::Cmp, &[low.sized(4), right.0]);
            self.modify(Mnemonic::Sbb, &[high.sized(4), right.1]);
        }
        let less = if signed { Condition::Less } else { Condition::Below };
        match comparison {
            Equal => Condition::Equal,
            NotEqual => Condition::NotEqual,
            Less | Greater => less,
            LessOrEqual | GreaterOrEqual => less.opposite(),
        }
    }
}
