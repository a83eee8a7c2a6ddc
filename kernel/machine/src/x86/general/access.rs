//! Operands of every kind and the flags, as plain numbers. Sizes are in bits.

use iced_x86::{Instruction, Mnemonic, OpKind, Register};
use program::FindingKind;

use super::super::alu::Operation;
use super::super::flags;
pub use super::super::flags::{
    AUXILIARY as AF, CARRY as CF, DIRECTION as DF, OVERFLOW as OF, PARITY as PF, SIGN as SF,
    STATUS, ZERO as ZF, flag_if,
};
use super::super::operands::Execution;
use crate::finding::{Detail, Fault};
use crate::float::{F80, Fpu, Sse};
use crate::word::{self, Word};

pub type Outcome<T = ()> = Result<T, Fault>;

pub struct General<'a, 'e> {
    pub execution: &'a mut Execution<'e>,
    pub instruction: &'a Instruction,
    /// Bytes to add to the memory operand's address.
    pub displacement: i64,
}

pub fn mask(bits: u32) -> u64 {
    word::mask(bits as usize / 8)
}

pub fn sign_extend(value: u64, bits: u32) -> i64 {
    word::sign_extend(value, bits as usize / 8)
}

/// The low part of one of the first eight 64-bit registers; only the first four have an 8-bit one.
pub fn sized(register: Register, bits: u32) -> Register {
    let first = match bits {
        8 => Register::AL,
        16 => Register::AX,
        32 => Register::EAX,
        _ => Register::RAX,
    };
    first + register.number() as u32
}

impl General<'_, '_> {
    pub fn mnemonic(&self) -> Mnemonic {
        self.instruction.mnemonic()
    }

    pub fn word_bits(&self) -> u32 {
        8 * self.execution.machine.word as u32
    }

    pub fn bits(&self, operand: u32) -> u32 {
        8 * self.execution.size(operand) as u32
    }

    pub fn fpu(&mut self) -> &mut Fpu {
        &mut self.execution.machine.cpu.fpu
    }

    pub fn sse(&mut self) -> &mut Sse {
        &mut self.execution.machine.cpu.sse
    }

    pub fn register(&self, register: Register) -> u64 {
        self.execution.register(register).value
    }

    pub fn set_register(&mut self, register: Register, value: u64) {
        self.execution.set_register(register, value);
    }

    pub fn has_memory_operand(&self) -> bool {
        self.instruction.op_kinds().any(|kind| kind == OpKind::Memory)
    }

    pub fn address(&self) -> Word {
        let address = self.execution.address().offset(self.displacement as u64);
        Word { value: self.execution.machine.wrap(address.value), ..address }
    }

    pub fn aligned_address(&mut self) -> Outcome<Word> {
        let address = self.address();
        if address.value.is_multiple_of(16) {
            return Ok(address);
        }
        let detail = Detail::Misaligned { address: address.value };
        Err(self.execution.machine.fault(FindingKind::BadAddress, detail))
    }

    /// A 16-byte operand must be aligned, except for the instructions made to do without.
    fn operand_address(&mut self, operand: u32) -> Outcome<Word> {
        use Mnemonic::*;
        let takes_any = matches!(
            self.mnemonic(),
            Movups
                | Movupd
                | Movdqu
                | Lddqu
                | Pcmpestri
                | Pcmpestri64
                | Pcmpestrm
                | Pcmpestrm64
                | Pcmpistri
                | Pcmpistrm
        );
        if self.bits(operand) == 128 && !takes_any {
            self.aligned_address()
        } else {
            Ok(self.address())
        }
    }

    /// Up to 16 bytes.
    pub fn load(&mut self, address: Word, bytes: u32) -> Outcome<u128> {
        let mut buffer = [0; 16];
        self.execution.read(address, &mut buffer[..bytes as usize])?;
        Ok(u128::from_le_bytes(buffer))
    }

    pub fn store(&mut self, address: Word, bytes: u32, value: u128) -> Outcome {
        self.execution.write(address, &value.to_le_bytes()[..bytes as usize])
    }

    pub fn read(&mut self, operand: u32) -> Outcome<u64> {
        Ok(self.read_wide(operand)? as u64)
    }

    pub fn write(&mut self, operand: u32, value: u64) -> Outcome {
        self.write_wide(operand, value.into())
    }

    pub fn read_wide(&mut self, operand: u32) -> Outcome<u128> {
        let register = self.instruction.op_register(operand);
        Ok(match self.instruction.op_kind(operand) {
            OpKind::Register if register.is_xmm() => self.sse().xmm[register.number()],
            OpKind::Register if register.is_mm() => {
                self.fpu().enter_mmx();
                self.fpu().registers.get(register.number()).significand.into()
            }
            OpKind::Memory => {
                let address = self.operand_address(operand)?;
                self.load(address, self.bits(operand) / 8)?
            }
            _ => self.execution.operand(operand)?.value.into(),
        })
    }

    /// What does not fit the operand is dropped.
    pub fn write_wide(&mut self, operand: u32, value: u128) -> Outcome {
        let register = self.instruction.op_register(operand);
        if self.instruction.op_kind(operand) == OpKind::Memory {
            let address = self.operand_address(operand)?;
            return self.store(address, self.bits(operand) / 8, value);
        } else if register.is_xmm() {
            self.sse().xmm[register.number()] = value;
        } else if register.is_mm() {
            self.fpu().enter_mmx();
            self.fpu()
                .registers
                .set(register.number(), F80 { significand: value as u64, sign_exponent: 0xffff });
        } else {
            self.set_register(register, value as u64);
        }
        Ok(())
    }

    pub fn push(&mut self, word: impl Into<Word>, bits: u32) -> Outcome {
        self.execution.machine.push(word.into(), bits as usize / 8)
    }

    pub fn pop(&mut self, bits: u32) -> Outcome<Word> {
        self.execution.machine.pop(bits as usize / 8)
    }

    /// How many bits the instruction pushes or pops.
    pub fn stack_bits(&self) -> u32 {
        8 * self.instruction.stack_pointer_increment().unsigned_abs()
    }

    pub fn flags(&self) -> u64 {
        self.execution.machine.rflags()
    }

    /// Whether any of them is set.
    pub fn flag(&self, flags: u64) -> bool {
        self.flags() & flags != 0
    }

    /// Sets the flags in `changed` as they are in `values`.
    pub fn set_flags(&mut self, changed: u64, values: u64) {
        let bits = self.flags() & !changed | values & changed;
        self.execution.machine.set_rflags(bits);
    }

    /// ZF, SF and PF come from the result, and the other status flags are given.
    pub fn set_result_flags(&mut self, result: u64, bits: u32, others: u64) {
        self.set_flags(STATUS, flags::of_result(result, bits as usize / 8) | others);
    }

    /// The flags of `a + b` or `a - b`, at the first operand's size.
    pub fn set_flags_as(&mut self, operation: Operation, a: u64, b: u64) {
        let size = self.execution.size(0);
        self.execution.machine.cpu.flags.record(operation, size, a, b);
    }
}
