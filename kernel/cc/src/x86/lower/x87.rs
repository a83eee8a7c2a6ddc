//! `long double`, and on i386 all floating values, on the x87 stack.
//!
//! As under gcc, a value keeps its 80 bits for as long as it stays on that stack.

use iced_x86::Mnemonic::{self, *};
use program::types::{Integer, TypeId};

use super::Lowering;
use super::expression::Operation;
use super::value::{Class, Value};
use crate::tree::walk::may_call;
use crate::tree::{BinaryOp, Expr};
use crate::x86::code::{Check, Condition, Form, Memory, Operand};

/// An operation takes up to three of the eight registers for itself.
const MOST_WAITING: u32 = 3;
/// In the control word.
const ROUND_TOWARDS_ZERO: i64 = 0xc00;

impl Lowering<'_, '_> {
    pub(super) fn newly_pushed(&self) -> Value {
        Value::Pushed(self.body.code.len())
    }

    /// Does nothing to a value that is there already.
    pub(super) fn push_x87(&mut self, value: Value, size: u8) -> Value {
        match self.x87_memory(value, size) {
            Some(memory) => {
                self.read(Fld, &[memory.sized(size)]);
                self.newly_pushed()
            }
            None => value,
        }
    }

    fn x87_memory(&mut self, value: Value, size: u8) -> Option<Memory> {
        match value {
            Value::Stored(memory) => Some(memory),
            Value::Float(bits) => Some(self.float_constant(bits, size)),
            _ => None,
        }
    }

    pub(super) fn drop_value(&mut self, value: Value) {
        if value.is_pushed() {
            self.read(Fstp, &[Operand::Float(0)]);
        }
    }

    /// Takes a value off the x87 stack if it could not stay there while `later` is evaluated.
    pub(super) fn keep_across(&mut self, value: Value, ty: TypeId, later: &Expr) -> Value {
        if value.is_pushed() && (self.x87_waiting >= MOST_WAITING || may_call(later)) {
            return self.store_away(value, ty);
        }
        value
    }

    /// Puts a value into a slot of its own, which rounds it to its type.
    pub(super) fn store_away(&mut self, value: Value, ty: TypeId) -> Value {
        let slot = Memory::slot(self.scratch_slot(ty));
        self.put(slot, value, self.class(ty), Check::None);
        Value::Stored(slot)
    }

    /// Brings both to the top, and says whether `left` is the upper.
    fn push_both(&mut self, left: Value, right: Value, size: u8) -> bool {
        matches!((self.push_x87(left, size), self.push_x87(right, size)),
            (Value::Pushed(left), Value::Pushed(right)) if left > right)
    }

    pub(super) fn x87_binary(&mut self, operation: Operation, size: u8) -> Value {
        let Operation { op, left, right, .. } = operation;
        let (with_memory, popping, reversed) = match op {
            BinaryOp::Add => (Fadd, Faddp, Faddp),
            BinaryOp::Multiply => (Fmul, Fmulp, Fmulp),
            BinaryOp::Subtract => (Fsub, Fsubp, Fsubrp),
            _ => (Fdiv, Fdivp, Fdivrp),
        };
        if let Some(memory) = self.x87_memory(right, size).filter(|_| size < 10) {
            self.push_x87(left, size);
            self.read(with_memory, &[memory.sized(size)]);
        } else {
            let mnemonic = if self.push_both(left, right, size) { reversed } else { popping };
            self.read(mnemonic, &[Operand::Float(1), Operand::Float(0)]);
        }
        self.newly_pushed()
    }

    pub(super) fn x87_unary(&mut self, mnemonic: Mnemonic, operand: Value, size: u8) -> Value {
        self.push_x87(operand, size);
        self.read(mnemonic, &[]);
        self.newly_pushed()
    }

    pub(super) fn x87_duplicate(&mut self) -> Value {
        self.read(Fld, &[Operand::Float(0)]);
        self.newly_pushed()
    }

    /// Sets the flags as [`Self::sse_compare`] does.
    pub(super) fn x87_compare(&mut self, left: Value, right: Value, size: u8, quiet: bool) {
        let right = self.push_x87(right, size);
        if !self.push_both(left, right, size) {
            self.read(Fxch, &[Operand::Float(0), Operand::Float(1)]);
        }
        self.read(if quiet { Fucomip } else { Fcomip }, &[Operand::Float(0), Operand::Float(1)]);
        self.read(Fstp, &[Operand::Float(0)]);
    }

    /// Rounds a value to `float` or `double`, which takes a store.
    pub(super) fn round_x87(&mut self, value: Value, from: u8, to: u8) -> Value {
        let slot =
            Memory::slot(self.scratch_slot(if to == 4 { TypeId::FLOAT } else { TypeId::DOUBLE }));
        let value = self.push_x87(value, from);
        self.put(slot, value, Class::X87(to), Check::None);
        Value::Stored(slot)
    }

    /// `from` is at least as wide as `int`.
    pub(super) fn integer_to_x87(&mut self, value: Value, from: Class) -> Value {
        let ty = if from == Class::INT { TypeId::INT } else { TypeId::integer(Integer::LongLong) };
        let class = self.class(ty);
        let memory = match self.convert(value, from, class) {
            Value::Stored(memory) => memory,
            value => {
                let slot = Memory::slot(self.scratch_slot(ty));
                self.put(slot, value, class, Check::None);
                slot
            }
        };
        self.read(Fild, &[memory.sized(class.size())]);
        if from.size() == 8 && !from.is_signed() {
            let done = self.label();
            self.read(Cmp, &[memory.plus(4).sized(4), Operand::Immediate(0)]);
            self.jump_if(Condition::NoSign, done);
            let wrap = self.float_constant(2f32.powi(64).to_bits().into(), 4);
            self.read(Fadd, &[wrap.sized(4)]);
            self.bind(done);
        }
        self.newly_pushed()
    }

    pub(super) fn x87_to_integer(&mut self, value: Value, size: u8, to: Class) -> Value {
        let ty = match (to.size(), to.is_signed()) {
            (1, _) | (2, true) => TypeId::integer(Integer::Short),
            (2, false) | (4, true) => TypeId::INT,
            _ => TypeId::integer(Integer::LongLong),
        };
        let slot = Memory::slot(self.scratch_slot(ty));
        self.push_x87(value, size);
        if to.size() == 8 && !to.is_signed() {
            // From 2^63 on, the signed number with the same bits is 2^64 less.
            let (limit, small) = (Value::Float(2f32.powi(63).to_bits().into()), self.label());
            let copy = self.x87_duplicate();
            self.x87_compare(copy, limit, 4, false);
            self.jump_if(Condition::Below, small);
            let wrap = self.float_constant(2f32.powi(64).to_bits().into(), 4);
            self.read(Fsub, &[wrap.sized(4)]);
            self.bind(small);
        }
        let short = TypeId::integer(Integer::UnsignedShort);
        let [saved, truncating] = [(); 2].map(|()| Memory::slot(self.scratch_slot(short)).sized(2));
        self.op(Form::Define, Fnstcw, &[saved]);
        let control = self.copy_of(2, saved);
        self.modify(Or, &[control.sized(4), Operand::Immediate(ROUND_TOWARDS_ZERO)]);
        self.mov(truncating, control.sized(2));
        self.read(Fldcw, &[truncating]);
        self.op(Form::Define, Fistp, &[slot.sized(self.types.size(ty) as u8)]);
        self.read(Fldcw, &[saved]);
        Value::Stored(slot)
    }
}
