//! Arithmetic on integers that fit one register.

use iced_x86::Mnemonic;

use super::Lowering;
use super::expression::Operation;
use super::value::{Class, Value, immediate};
use crate::tree::{BinaryOp, UnaryOp};
use crate::x86::code::{Check, Form, Memory, Note, Operand};
use crate::x86::register::{AX, CX, DX, Reg};

/// gcc subtracts rather than add a negative number.
pub fn addition(amount: i64) -> (Mnemonic, i64) {
    if (-i64::from(i32::MAX)..0).contains(&amount) {
        (Mnemonic::Sub, -amount)
    } else {
        (Mnemonic::Add, amount)
    }
}

/// For the operators that are one instruction.
pub fn mnemonic(op: BinaryOp, signed: bool) -> Mnemonic {
    match op {
        BinaryOp::Add => Mnemonic::Add,
        BinaryOp::Subtract => Mnemonic::Sub,
        BinaryOp::Multiply => Mnemonic::Imul,
        BinaryOp::And => Mnemonic::And,
        BinaryOp::Or => Mnemonic::Or,
        BinaryOp::Xor => Mnemonic::Xor,
        BinaryOp::ShiftLeft => Mnemonic::Shl,
        BinaryOp::ShiftRight if signed => Mnemonic::Sar,
        BinaryOp::ShiftRight => Mnemonic::Shr,
        BinaryOp::Divide | BinaryOp::Remainder if signed => Mnemonic::Idiv,
        BinaryOp::Divide | BinaryOp::Remainder => Mnemonic::Div,
    }
}

/// Only these can overflow.
fn check_of(operation: &Operation) -> Check {
    use BinaryOp::{Add, Multiply, Subtract};
    if matches!(operation.op, Add | Subtract | Multiply) { operation.check } else { Check::None }
}

impl Lowering<'_, '_> {
    pub(super) fn integer_binary(&mut self, operation: Operation) -> Value {
        let Operation { op, mut left, mut right, class, .. } = operation;
        let size = class.size();
        if op.is_commutative() && matches!(left, Value::Constant(_)) {
            (left, right) = (right, left);
        }
        let result = match (op, right) {
            (BinaryOp::Multiply | BinaryOp::Divide, Value::Constant(1)) => return left,
            (BinaryOp::Add | BinaryOp::Subtract, Value::Constant(0)) => return left,
            (_, Value::Constant(0)) if op.is_shift() => return left,
            (BinaryOp::Multiply, Value::Constant(factor)) => {
                let left = self.register(left, size);
                self.multiply_by_constant(left, factor, size, operation.check)
            }
            (BinaryOp::Divide | BinaryOp::Remainder, _) => self.divide(op, left, right, class),
            _ if op.is_shift() => {
                let check = if op == BinaryOp::ShiftLeft { operation.check } else { Check::None };
                self.shift(mnemonic(op, class.is_signed()), left, right, size, check)
            }
            _ => self.one_instruction(Operation { left, right, ..operation }),
        };
        Value::Register(result)
    }

    fn one_instruction(&mut self, mut operation: Operation) -> Reg {
        let Operation { op, left, right, class, .. } = operation;
        let in_register = |value| matches!(value, Value::Register(_));
        if op.is_commutative() && in_register(right) && !in_register(left) {
            (operation.left, operation.right) = (right, left);
        }
        let left = self.register(operation.left, class.size());
        // gcc adds only registers and constants, where other operations read memory.
        let (mnemonic, right) = self.right_operand(&operation, op != BinaryOp::Add);
        let result = self.combine(mnemonic, class.size(), left, right);
        self.last().check = check_of(&operation);
        result
    }

    fn right_operand(
        &mut self,
        operation: &Operation,
        memory_allowed: bool,
    ) -> (Mnemonic, Operand) {
        let Operation { op, right, class, .. } = *operation;
        let operand = if memory_allowed {
            self.operand(right, class.size())
        } else {
            self.register_or_immediate(right, class.size())
        };
        match (op, operand) {
            (BinaryOp::Add, Operand::Immediate(amount)) => {
                let (mnemonic, amount) = addition(amount);
                (mnemonic, Operand::Immediate(amount))
            }
            (BinaryOp::Multiply, Operand::Address(..)) => {
                (Mnemonic::Imul, self.register(right, class.size()).sized(class.size()))
            }
            _ => (mnemonic(op, class.is_signed()), operand),
        }
    }

    /// Does `variable = variable op right` on the slot itself, if one instruction can.
    pub(super) fn operate_in_place(&mut self, variable: Memory, mut operation: Operation) -> bool {
        if operation.op.is_commutative() && operation.right == Value::Stored(variable) {
            std::mem::swap(&mut operation.left, &mut operation.right);
        }
        let Class::Integer { size, signed } = operation.class else {
            return self.pair_in_place(variable, operation);
        };
        let (mnemonic, right) = match (operation.op, operation.right) {
            _ if operation.left != Value::Stored(variable) => return false,
            (BinaryOp::Multiply | BinaryOp::Divide | BinaryOp::Remainder, _) => return false,
            (op, Value::Constant(count)) if op.is_shift() => {
                (mnemonic(op, signed), Operand::Immediate(count & 63))
            }
            (op, _) if op.is_shift() => return false,
            _ => self.right_operand(&operation, false),
        };
        self.modify(mnemonic, &[variable.sized(size), right]).check = check_of(&operation);
        true
    }

    pub(super) fn integer_unary(&mut self, op: UnaryOp, operand: Value, class: Class) -> Value {
        let result = self.own_register(operand, class.size());
        let mnemonic = if op == UnaryOp::Negate { Mnemonic::Neg } else { Mnemonic::Not };
        let instruction = self.modify(mnemonic, &[result.sized(class.size())]);
        if op == UnaryOp::Negate && class.is_signed() {
            instruction.check = Check::Signed;
        }
        Value::Register(result)
    }

    fn shift(
        &mut self,
        mnemonic: Mnemonic,
        left: Value,
        count: Value,
        size: u8,
        check: Check,
    ) -> Reg {
        if let Value::Constant(count) = count {
            let left = self.register(left, size);
            let shifted = self.shift_by(mnemonic, left, count as u32 & 63, size);
            // A shift by one is an addition, which would count a carry into the sign bit.
            if count & 63 > 1 {
                self.last().check = check;
            }
            return shifted;
        }
        let count = self.register(count, 4);
        let result = self.own_register(left, size);
        self.mov(CX.sized(4), count.sized(4));
        self.modify(mnemonic, &[result.sized(size), CX.sized(1)]).check = check;
        // gcc copies the count to cl only after it has chosen its other registers.
        self.pseudo(Form::Keep, &[count.sized(4)]);
        self.copy_of(size, result.sized(size))
    }

    pub(super) fn shift_by(&mut self, mnemonic: Mnemonic, value: Reg, count: u32, size: u8) -> Reg {
        match (mnemonic, count) {
            (_, 0) => value,
            (Mnemonic::Shl, 1) => self.combine(Mnemonic::Add, size, value, value.sized(size)),
            _ => self.combine(mnemonic, size, value, Operand::Immediate(count.into())),
        }
    }

    /// A factor next to a power of two, times another power, takes shifts and an addition.
    pub(super) fn multiply_by_constant(
        &mut self,
        value: Reg,
        factor: i64,
        size: u8,
        check: Check,
    ) -> Reg {
        let factor = Class::Integer { size, signed: true }.wrap(factor);
        let Ok(small) = i32::try_from(factor) else {
            let factor = self.register(Value::Constant(factor), size);
            let product = self.combine(Mnemonic::Imul, size, value, factor.sized(size));
            self.last().check = check;
            return product;
        };
        let twos = small.trailing_zeros();
        let (mnemonic, power) = match small.checked_shr(twos).unwrap_or(0) {
            1 => {
                if twos > 0 && check == Check::Signed {
                    self.note(Note::Product(small), value.sized(size));
                }
                return self.shift_by(Mnemonic::Shl, value, twos, size);
            }
            odd @ 3.. if (odd as u32 - 1).is_power_of_two() => (Mnemonic::Add, odd as u32 - 1),
            odd @ 3.. if (odd as u32 + 1).is_power_of_two() && (size == 8 || twos == 0) => {
                (Mnemonic::Sub, odd as u32 + 1)
            }
            _ => {
                let product = self.general();
                let operands = [product.sized(size), value.sized(size), immediate(factor, size)];
                self.op(Form::Define, Mnemonic::Imul, &operands).check = check;
                return product;
            }
        };
        if check == Check::Signed {
            self.note(Note::Product(small), value.sized(size));
        }
        let product = self.copy_of(size, value.sized(size));
        self.double(product, power.ilog2(), size);
        self.modify(mnemonic, &[product.sized(size), value.sized(size)]);
        self.double(product, twos, size);
        product
    }

    fn double(&mut self, register: Reg, times: u32, size: u8) {
        let register = register.sized(size);
        match times {
            0 => return,
            1 => self.modify(Mnemonic::Add, &[register, register]),
            _ => self.modify(Mnemonic::Shl, &[register, Operand::Immediate(times.into())]),
        };
    }

    fn divide(&mut self, op: BinaryOp, left: Value, right: Value, class: Class) -> Reg {
        if let Value::Constant(divisor) = right
            && let Some(result) = self.divide_by_constant(op, left, divisor, class)
        {
            return result;
        }
        let size = class.size();
        let divisor = self.register_or_memory(right, size);
        self.set(Value::Register(AX), left, class);
        if class.is_signed() {
            let extend = self.read(if size == 8 { Mnemonic::Cqo } else { Mnemonic::Cdq }, &[]);
            (extend.reads, extend.writes) = (AX.bit(), DX.bit());
        } else {
            self.mov(DX.sized(4), Operand::Immediate(0));
        }
        let division = self.read(mnemonic(op, class.is_signed()), &[divisor]);
        (division.reads, division.writes) = (AX.bit() | DX.bit(), AX.bit() | DX.bit());
        let (wanted, result) = (if op == BinaryOp::Divide { AX } else { DX }, self.general());
        self.mov(result.sized(size), wanted.sized(size));
        result
    }

    pub(super) fn pointer_difference(&mut self, left: Value, right: Value, stride: Value) -> Value {
        let class = Class::Integer { size: self.word, signed: true };
        let bytes = self.wrapping(BinaryOp::Subtract, left, right, class);
        let Value::Constant(stride @ 1..) = stride else {
            return self.wrapping(BinaryOp::Divide, bytes, stride, class);
        };
        // The division is exact, so an odd divisor's inverse does it. Each round of Newton's
        // method doubles the number of right bits.
        let twos = stride.trailing_zeros();
        let odd = stride >> twos;
        let improve = |it: i64, _| it.wrapping_mul(2i64.wrapping_sub(odd.wrapping_mul(it)));
        let inverse = (0..5).fold(odd, improve);
        let shifted =
            self.wrapping(BinaryOp::ShiftRight, bytes, Value::Constant(twos.into()), class);
        self.wrapping(BinaryOp::Multiply, shifted, Value::Constant(inverse), class)
    }
}
