//! `float` and `double` on x86-64, in SSE registers.

use iced_x86::Mnemonic::{self, *};

use super::Lowering;
use super::expression::Operation;
use super::value::{Class, Value};
use crate::tree::BinaryOp;
use crate::x86::body::Virtual;
use crate::x86::code::{Anchor, Condition, Form, Memory, Operand};
use crate::x86::register::Reg;

fn by_size(size: u8, single: Mnemonic, double: Mnemonic) -> Mnemonic {
    if size == 4 { single } else { double }
}

impl Lowering<'_, '_> {
    pub(super) fn float_constant(&mut self, bits: u128, size: u8) -> Memory {
        let label = self.output.constant(&bits.to_le_bytes()[..size.into()], None);
        Memory::anchored(Anchor::Label(label))
    }

    pub(super) fn vector_operand(&mut self, value: Value, size: u8) -> Operand {
        match value {
            Value::Float(bits) => self.float_constant(bits, size).sized(size),
            _ => self.register_or_memory(value, size),
        }
    }

    /// A floating value in a register, which must not be changed.
    pub(super) fn vector(&mut self, value: Value, size: u8) -> Reg {
        match value {
            Value::Register(register) => register,
            Value::Float(0) => self.zero_vector(),
            _ => {
                let (from, register) = (self.vector_operand(value, size), self.new_vector());
                self.mov(register.sized(size), from);
                register
            }
        }
    }

    fn new_vector(&mut self) -> Reg {
        self.body.add_virtual(Virtual::Vector)
    }

    pub(super) fn zero_vector(&mut self) -> Reg {
        let register = self.new_vector();
        self.op(Form::Clear, Pxor, &[register.sized(8)]);
        register
    }

    pub(super) fn sse_binary(&mut self, operation: Operation, size: u8) -> Value {
        let Operation { op, mut left, mut right, .. } = operation;
        if op.is_commutative() && matches!(right, Value::Register(_)) {
            (left, right) = (right, left);
        }
        let mnemonic = match op {
            BinaryOp::Add => by_size(size, Addss, Addsd),
            BinaryOp::Subtract => by_size(size, Subss, Subsd),
            BinaryOp::Multiply => by_size(size, Mulss, Mulsd),
            _ => by_size(size, Divss, Divsd),
        };
        let left = self.vector(left, size);
        let right = match right {
            Value::Float(_) => self.vector(right, size).sized(size),
            _ => self.vector_operand(right, size),
        };
        self.combine_vectors(mnemonic, left, right, size)
    }

    fn combine_vectors(
        &mut self,
        mnemonic: Mnemonic,
        left: Reg,
        right: Operand,
        size: u8,
    ) -> Value {
        let result = self.new_vector();
        self.op(Form::Combine, mnemonic, &[result.sized(size), left.sized(size), right]);
        Value::Register(result)
    }

    pub(super) fn sse_negate(&mut self, operand: Value, size: u8) -> Value {
        let operand = self.vector(operand, size);
        let sign = self.vector(Value::Float(1 << (8 * size - 1)), size);
        self.combine_vectors(by_size(size, Xorps, Xorpd), operand, sign.sized(size), size)
    }

    pub(super) fn sse_magnitude(&mut self, operand: Value, size: u8) -> Value {
        let operand = self.vector(operand, size);
        let mask = self.vector(Value::Float((1 << (8 * size - 1)) - 1), size);
        self.combine_vectors(by_size(size, Andps, Andpd), operand, mask.sized(size), size)
    }

    /// Sets the flags as an unsigned comparison would, and the parity flag for a NaN.
    pub(super) fn sse_compare(&mut self, left: Value, right: Value, size: u8, quiet: bool) {
        let (left, right) = (self.vector(left, size), self.vector_operand(right, size));
        let mnemonic =
            if quiet { by_size(size, Ucomiss, Ucomisd) } else { by_size(size, Comiss, Comisd) };
        self.read(mnemonic, &[left.sized(size), right]);
    }

    pub(super) fn resize_sse(&mut self, value: Value, from: u8, to: u8) -> Value {
        let operand = self.vector_operand(value, from);
        self.convert_into_vector(by_size(from, Cvtss2sd, Cvtsd2ss), operand, to)
    }

    /// These instructions keep the rest of their register, so gcc clears it first.
    fn convert_into_vector(&mut self, mnemonic: Mnemonic, from: Operand, size: u8) -> Value {
        let result = self.zero_vector();
        self.modify(mnemonic, &[result.sized(size), from]);
        Value::Register(result)
    }

    /// `from` is at least as wide as `int`.
    pub(super) fn integer_to_sse(&mut self, value: Value, from: Class, size: u8) -> Value {
        let mnemonic = by_size(size, Cvtsi2ss, Cvtsi2sd);
        let long = Class::Integer { size: 8, signed: true };
        if from.is_signed() || from.size() == 4 {
            let signed = if from.is_signed() { from } else { long };
            let value = self.convert(value, from, signed);
            let operand = self.register_or_memory(value, signed.size());
            return self.convert_into_vector(mnemonic, operand, size);
        }
        // From 2^63 on, half the number is converted, with its lowest bit kept for the rounding.
        let (value, done) = (self.register(value, 8), self.label());
        let result = self.zero_vector();
        self.modify(mnemonic, &[result.sized(size), value.sized(8)]);
        self.read(Test, &[value.sized(8), value.sized(8)]);
        self.jump_if(Condition::NoSign, done);
        let half = self.shift_by(Shr, value, 1, 8);
        let lowest = self.combine(And, 8, value, Operand::Immediate(1));
        let half = self.combine(Or, 8, half, lowest.sized(8));
        self.modify(mnemonic, &[result.sized(size), half.sized(8)]);
        self.modify(by_size(size, Addss, Addsd), &[result.sized(size), result.sized(size)]);
        self.bind(done);
        Value::Register(result)
    }

    pub(super) fn sse_to_integer(&mut self, value: Value, size: u8, to: Class) -> Value {
        let mnemonic = by_size(size, Cvttss2si, Cvttsd2si);
        let value = self.vector(value, size);
        let width = if to.size() == 4 && !to.is_signed() { 8 } else { to.size().max(4) };
        let result = self.define(mnemonic, width, value.sized(size));
        if to == (Class::Integer { size: 8, signed: false }) {
            let bits = if size == 4 {
                2f32.powi(63).to_bits().into()
            } else {
                2f64.powi(63).to_bits().into()
            };
            let (limit, done) = (Value::Float(bits), self.label());
            self.sse_compare(Value::Register(value), limit, size, false);
            self.jump_if(Condition::Below, done);
            let excess =
                self.wrapping(BinaryOp::Subtract, Value::Register(value), limit, Class::Sse(size));
            let excess = self.vector(excess, size);
            self.op(Form::Define, mnemonic, &[result.sized(8), excess.sized(size)]);
            self.modify(Btc, &[result.sized(8), Operand::Immediate(63)]);
            self.bind(done);
        }
        Value::Register(result)
    }
}
