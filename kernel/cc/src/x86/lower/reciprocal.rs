//! Division by a constant, by Granlund and Montgomery's multiplications, as gcc does it.

use iced_x86::Mnemonic::{self, Add, And, Sar, Shr, Sub};

use super::Lowering;
use super::value::{Class, Value, immediate};
use crate::tree::BinaryOp;
use crate::x86::code::{Check, Operand};
use crate::x86::register::{AX, BX, DX, Reg};

/// A multiplier, of up to one bit more than `bits`, and the shift that follows it.
fn multiplier(divisor: u64, bits: u32, precision: u32) -> (u128, u32) {
    let mut shift = divisor.next_power_of_two().ilog2();
    let power = 1u128 << (bits + shift);
    let mut low = power / u128::from(divisor);
    let mut high = (power + (power >> precision)) / u128::from(divisor);
    while shift > 0 && low / 2 < high / 2 {
        (low, high, shift) = (low / 2, high / 2, shift - 1);
    }
    (high, shift)
}

impl Lowering<'_, '_> {
    /// `None`, with no code made, for a divisor that is left to the division instruction.
    pub(super) fn divide_by_constant(
        &mut self,
        op: BinaryOp,
        dividend: Value,
        divisor: i64,
        class: Class,
    ) -> Option<Reg> {
        let (size, signed) = (class.size(), class.is_signed());
        let magnitude = if signed { divisor.unsigned_abs() } else { divisor.cast_unsigned() };
        if !(2..1 << (8 * size - 1)).contains(&magnitude) {
            return None;
        }
        let value = self.register(dividend, size);
        let twos = magnitude.is_power_of_two().then(|| magnitude.ilog2());
        if let (BinaryOp::Remainder, Some(twos)) = (op, twos) {
            return Some(self.remainder_of_power(value, twos, class));
        }
        let quotient = match (twos, signed) {
            (Some(twos), false) => self.shift_by(Shr, value, twos, size),
            (Some(twos), true) => self.signed_quotient_of_power(value, twos, size),
            (None, false) => self.unsigned_quotient(value, magnitude, size),
            (None, true) => self.signed_quotient(value, magnitude, size),
        };
        if op == BinaryOp::Remainder {
            let product = self.multiply_by_constant(quotient, magnitude as i64, size, Check::None);
            let remainder = self.copy_of(size, value.sized(size));
            self.modify(Sub, &[remainder.sized(size), product.sized(size)]);
            return Some(remainder);
        }
        // With no shift to follow the multiplication, gcc parks the product in ebx.
        if signed && self.word == 4 && matches!(magnitude, 3 | 6) {
            self.pretend_to_use(BX.bit());
        }
        if signed && divisor < 0 {
            self.modify(Mnemonic::Neg, &[quotient.sized(size)]);
        }
        Some(quotient)
    }

    fn remainder_of_power(&mut self, value: Reg, twos: u32, class: Class) -> Reg {
        let size = class.size();
        let mask = self.register_or_immediate(Value::Constant((1 << twos) - 1), size);
        if !class.is_signed() {
            return self.combine(And, size, value, mask);
        }
        let bias = self.bias(value, twos, size);
        let result = self.combine(Add, size, value, bias.sized(size));
        self.modify(And, &[result.sized(size), mask]);
        self.modify(Sub, &[result.sized(size), bias.sized(size)]);
        result
    }

    /// What makes a shift round towards zero: `2^twos - 1` for a negative value, else 0.
    fn bias(&mut self, value: Reg, twos: u32, size: u8) -> Reg {
        let bits = 8 * u32::from(size);
        let sign = self.shift_by(Sar, value, bits - 1, size);
        self.shift_by(Shr, sign, bits - twos, size)
    }

    fn signed_quotient_of_power(&mut self, value: Reg, twos: u32, size: u8) -> Reg {
        let bias = match twos {
            1 => self.shift_by(Shr, value, 8 * u32::from(size) - 1, size),
            _ => self.bias(value, twos, size),
        };
        let biased = self.combine(Add, size, value, bias.sized(size));
        self.shift_by(Sar, biased, twos, size)
    }

    fn signed_quotient(&mut self, value: Reg, divisor: u64, size: u8) -> Reg {
        let bits = 8 * u32::from(size);
        let (factor, shift) = multiplier(divisor, bits, bits - 1);
        let mut high = self.multiply_high(value, factor as i64, size, true);
        if factor >> (bits - 1) != 0 {
            high = self.combine(Add, size, high, value.sized(size));
        }
        let rounded_down = self.shift_by(Sar, high, shift, size);
        let sign = self.shift_by(Sar, value, bits - 1, size);
        self.modify(Sub, &[rounded_down.sized(size), sign.sized(size)]);
        self.copy_of(size, rounded_down.sized(size))
    }

    fn unsigned_quotient(&mut self, value: Reg, divisor: u64, size: u8) -> Reg {
        let bits = 8 * u32::from(size);
        let (factor, shift) = multiplier(divisor, bits, bits);
        let high = self.multiply_high(value, factor as i64, size, false);
        if factor >> bits == 0 {
            return self.shift_by(Shr, high, shift, size);
        }
        let rest = self.combine(Sub, size, value, high.sized(size));
        let half = self.shift_by(Shr, rest, 1, size);
        let sum = self.combine(Add, size, half, high.sized(size));
        self.shift_by(Shr, sum, shift - 1, size)
    }

    /// The upper half of the double-size product, in a new register.
    fn multiply_high(&mut self, value: Reg, factor: i64, size: u8, signed: bool) -> Reg {
        if size < self.word {
            let (class, wide) = (Class::Integer { size, signed }, self.word_class());
            let value = self.convert(Value::Register(value), class, wide);
            let value = self.register(value, 8);
            let product = self.multiply_by_constant(value, class.wrap(factor), 8, Check::None);
            return self.combine(Shr, 8, product, Operand::Immediate(32));
        }
        self.mov(DX.sized(size), immediate(factor, size));
        self.mov(AX.sized(size), value.sized(size));
        let product =
            self.read(if signed { Mnemonic::Imul } else { Mnemonic::Mul }, &[DX.sized(size)]);
        (product.reads, product.writes) = (AX.bit(), AX.bit() | DX.bit());
        self.copy_of(size, DX.sized(size))
    }
}
