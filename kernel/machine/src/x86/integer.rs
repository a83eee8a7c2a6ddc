//! The common integer instructions, on the careful path.

use iced_x86::{Code, ConditionCode, Mnemonic, OpKind, Register as Named};
use program::FindingKind;

use super::alu::{self, Operation};
use super::operands::Execution;
use crate::cpu::Register;
use crate::finding::{Detail, Fault, Operator};
use crate::word::{Tag, Word, mask, sign_extend};

/// The operation of a two-operand instruction, and whether its result is kept.
pub(crate) fn binary_operation(mnemonic: Mnemonic) -> Option<(Operation, bool)> {
    Some(match mnemonic {
        Mnemonic::Add => (Operation::Add, true),
        Mnemonic::Sub => (Operation::Subtract, true),
        Mnemonic::And => (Operation::And, true),
        Mnemonic::Or => (Operation::Or, true),
        Mnemonic::Xor => (Operation::Xor, true),
        Mnemonic::Cmp => (Operation::Subtract, false),
        Mnemonic::Test => (Operation::And, false),
        _ => return None,
    })
}

pub(crate) fn shift_operation(mnemonic: Mnemonic) -> Option<Operation> {
    match mnemonic {
        Mnemonic::Shl | Mnemonic::Sal => Some(Operation::ShiftLeft),
        Mnemonic::Shr => Some(Operation::ShiftRight),
        Mnemonic::Sar => Some(Operation::ShiftRightSigned),
        _ => None,
    }
}

impl Execution<'_> {
    /// False when the instruction is not one of these.
    pub(super) fn integer(&mut self) -> Result<bool, Fault> {
        use Mnemonic::*;
        let instruction = self.instruction;
        let is_special = |operand| {
            instruction.op_kind(operand) == OpKind::Register
                && !instruction.op_register(operand).is_gpr()
        };
        if (0..instruction.op_count()).any(is_special) {
            return Ok(false);
        }
        let mnemonic = instruction.mnemonic();
        match mnemonic {
            Nop | Endbr64 | Endbr32 | Pause => {}
            Mov => self.mov(None)?,
            Movzx => self.mov(Some(false))?,
            Movsx | Movsxd => self.mov(Some(true))?,
            Lea => self.lea(),
            Xchg => {
                let (first, second) = (self.operand(0)?, self.operand(1)?);
                self.set_operand(0, second)?;
                self.set_operand(1, first)?;
            }
            Adc | Sbb => self.with_carry(mnemonic == Adc)?,
            Inc | Dec => self.step_by_one(mnemonic == Inc)?,
            Neg => {
                let value = self.operand(0)?;
                self.compute(Operation::Subtract, 0.into(), value, true)?;
            }
            Not => {
                let value = self.operand(0)?.value;
                self.set_operand(0, !value)?;
            }
            Imul if instruction.op_count() > 1 => {
                let left = self.operand(instruction.op_count() - 2)?;
                let right = self.operand(instruction.op_count() - 1)?;
                if let Some(is_first) = self.decoded.notes.cross_product
                    && let Some((left, right)) =
                        self.machine.wide_factors(is_first, left.value, right.value)
                {
                    self.machine.check_signed(Operator::Multiply, left, right, 8);
                }
                self.compute(Operation::Multiply, left, right, true)?;
            }
            Imul | Mul => self.multiply_wide(mnemonic == Imul)?,
            Idiv | Div => self.divide(mnemonic == Idiv)?,
            Cbw => self.extend(Named::AX, Named::AL, 0),
            Cwde => self.extend(Named::EAX, Named::AX, 0),
            Cdqe => self.extend(Named::RAX, Named::EAX, 0),
            Cwd => self.extend(Named::DX, Named::AX, 63),
            Cdq => self.extend(Named::EDX, Named::EAX, 63),
            Cqo => self.extend(Named::RDX, Named::RAX, 63),
            Push => {
                let word = self.operand(0)?;
                self.machine.push(word, self.stack_change())?;
            }
            Pop => {
                let word = self.machine.pop(self.stack_change())?;
                self.set_operand(0, word)?;
            }
            Leave if instruction.code() != Code::Leavew => {
                let frame = self.machine.cpu.value(Register::RBP);
                let saved =
                    self.machine.load_as(frame.into(), self.machine.word, crate::Reading::Copy)?;
                self.machine.set_stack_pointer(frame.wrapping_add(self.machine.word as u64));
                self.machine.cpu.set(Register::RBP, saved);
            }
            _ => return self.by_family(),
        }
        Ok(true)
    }

    fn by_family(&mut self) -> Result<bool, Fault> {
        let instruction = self.instruction;
        let condition = instruction.condition_code();
        if let Some((operation, keeps)) = binary_operation(instruction.mnemonic()) {
            let (left, right) = (self.operand(0)?, self.operand(1)?);
            self.compute(operation, left, right, keeps)?;
            if self.decoded.result() == Some(Register::RSP) {
                self.machine.grow_stack(&self.decoded.notes, left.value);
            }
        } else if let Some(operation) = shift_operation(instruction.mnemonic()) {
            self.shift(operation)?;
        } else if condition == ConditionCode::None || instruction.is_loopcc() {
            return Ok(false);
        } else if instruction.is_jcc_short_or_near() {
            if self.machine.cpu.flags.holds(condition) {
                self.jump(instruction.near_branch_target());
            }
        } else if instruction.op_count() == 1 {
            self.set_operand(0, u64::from(self.machine.cpu.flags.holds(condition)))?;
        } else if instruction.op_count() == 2 {
            let choices = [self.operand(0)?, self.operand(1)?];
            self.set_operand(0, choices[usize::from(self.machine.cpu.flags.holds(condition))])?;
        } else {
            return Ok(false);
        }
        Ok(true)
    }

    fn stack_change(&self) -> usize {
        self.instruction.stack_pointer_increment().unsigned_abs() as usize
    }

    /// `signed` says how to extend a narrower source.
    fn mov(&mut self, signed: Option<bool>) -> Result<(), Fault> {
        let mut word = self.operand(1)?;
        if signed == Some(true) {
            word.value = sign_extend(word.value, self.size(1)) as u64;
        }
        self.set_operand(0, word)?;
        // An address that fits is loaded into half a register.
        if let Some(register) =
            self.decoded.result().filter(|_| self.decoded.immediate_tag != Tag::NONE)
        {
            self.machine.cpu.tags[register.index()] = word.tag;
        }
        Ok(())
    }

    fn extend(&mut self, to: Named, from: Named, shift: u32) {
        let value = sign_extend(self.register(from).value, from.size()) >> shift;
        self.set_register(to, value as u64);
    }

    fn lea(&mut self) {
        let instruction = self.instruction;
        let address = self.effective_address();
        if self.decoded.notes.signed {
            let size = self.size(0);
            let signed = |named: Named| match named {
                Named::None => 0,
                _ => sign_extend(self.register(named).value, size),
            };
            let (base, index) =
                (signed(instruction.memory_base()), signed(instruction.memory_index()));
            let scale = i64::from(instruction.memory_index_scale());
            let constant = sign_extend(instruction.memory_displacement64(), 4);
            match index.checked_mul(scale).and_then(|scaled| scaled.checked_add(constant)) {
                Some(rest) => self.machine.check_signed(Operator::Add, base, rest, size),
                None => self.machine.check_signed(Operator::Multiply, index, scale, size),
            }
        }
        self.set_register(instruction.op0_register(), address);
    }

    /// Does an operation at the first operand's size, and if `keeps` puts the result there.
    fn compute(
        &mut self,
        operation: Operation,
        left: Word,
        right: Word,
        keeps: bool,
    ) -> Result<(), Fault> {
        let size = self.size(0);
        let tag = operation.tag(left.tag, right.tag, self.decoded.notes.is_assembly());
        let tag = if size == self.machine.word { tag } else { Tag::NONE };
        let (left, right) = (left.value & mask(size), right.value & mask(size));
        if self.decoded.notes.signed && operation.overflows(size, left, right) {
            self.report_overflow(operation, sign_extend(left, size), sign_extend(right, size));
        }
        if keeps {
            self.set_operand(0, Word { value: operation.result(size, left, right), tag })?;
        }
        self.machine.cpu.flags.record(operation, size, left, right);
        Ok(())
    }

    fn report_overflow(&mut self, operation: Operation, left: i64, right: i64) {
        let (operator, right) = match operation {
            _ if self.instruction.mnemonic() == Mnemonic::Neg => (Operator::Negate, right),
            Operation::Add | Operation::AddAndCarry => (Operator::Add, right),
            Operation::Subtract | Operation::SubtractAndBorrow => (Operator::Subtract, right),
            Operation::Increment => (Operator::Add, 1),
            Operation::Decrement => (Operator::Subtract, 1),
            Operation::Multiply => (Operator::Multiply, right),
            _ => return,
        };
        if matches!(self.instruction.mnemonic(), Mnemonic::Adc | Mnemonic::Sbb) {
            // The instruction before did the low halves, and the flags still hold its operands.
            let (low_left, low_right) = self.machine.cpu.flags.operands();
            let join = |high: i64, low: u64| high << 32 | i64::from(low as u32);
            self.machine.check_signed(operator, join(left, low_left), join(right, low_right), 8);
        } else {
            self.machine.check_signed(operator, left, right, self.size(0));
        }
    }

    fn with_carry(&mut self, adds: bool) -> Result<(), Fault> {
        let operation = Operation::with_carry(adds, self.machine.cpu.flags.carry());
        let (left, right) = (self.operand(0)?.value, self.operand(1)?.value);
        self.compute(operation, left.into(), right.into(), true)
    }

    fn step_by_one(&mut self, adds: bool) -> Result<(), Fault> {
        let operation = if adds { Operation::Increment } else { Operation::Decrement };
        let (value, carry) = (self.operand(0)?, self.machine.cpu.flags.carry());
        self.compute(operation, value, u64::from(carry).into(), true)
    }

    fn shift(&mut self, operation: Operation) -> Result<(), Fault> {
        let (value, count, size) = (self.operand(0)?.value, self.operand(1)?.value, self.size(0));
        if self.decoded.notes.signed && operation == Operation::ShiftLeft {
            let (left, right) = (sign_extend(value, size), sign_extend(count, 1));
            self.machine.check_signed(Operator::ShiftLeft, left, right, size);
        }
        match alu::shift_count(size, count) {
            0 => self.set_operand(0, value),
            count => self.compute(operation, value.into(), count.into(), true),
        }
    }

    /// The registers that hold the high and low halves of a product or a dividend.
    fn halves(&self) -> (Named, Named) {
        match self.size(0) {
            1 => (Named::AH, Named::AL),
            2 => (Named::DX, Named::AX),
            4 => (Named::EDX, Named::EAX),
            _ => (Named::RDX, Named::RAX),
        }
    }

    fn multiply_wide(&mut self, signed: bool) -> Result<(), Fault> {
        let ((high, low), size) = (self.halves(), self.size(0));
        let (left, right) = (self.register(low).value, self.operand(0)?.value);
        let operation = if signed { Operation::Multiply } else { Operation::MultiplyUnsigned };
        self.set_register(low, operation.result(size, left, right));
        self.set_register(high, alu::high_product(signed, size, left, right));
        self.machine.cpu.flags.record(operation, size, left, right);
        Ok(())
    }

    fn divide(&mut self, signed: bool) -> Result<(), Fault> {
        let ((high_half, low_half), size) = (self.halves(), self.size(0));
        let (high, low) = (self.register(high_half).value, self.register(low_half).value);
        let divisor = self.operand(0)?.value;
        let Some((quotient, remainder)) = alu::divide(signed, size, high, low, divisor) else {
            let kind =
                if divisor == 0 { FindingKind::DivideByZero } else { FindingKind::DivideOverflow };
            let size = size as u8;
            return Err(self
                .machine
                .fault(kind, Detail::Division { high, low, divisor, size, signed }));
        };
        self.set_register(low_half, quotient);
        self.set_register(high_half, remainder);
        Ok(())
    }
}
