//! `movs`, `stos`, `lods`, `cmps` and `scas`. Each round of a repeated one is a step, as in gdb.

use iced_x86::{Mnemonic, OpKind, Register};

use super::super::alu::Operation;
use super::access::{DF, General, Outcome, ZF, sized};
use crate::Reading;
use crate::word::Word;

/// The register that an operand of this kind points with.
fn pointer(kind: OpKind) -> Option<Register> {
    Some(match kind {
        OpKind::MemorySegSI => Register::SI,
        OpKind::MemorySegESI => Register::ESI,
        OpKind::MemorySegRSI => Register::RSI,
        OpKind::MemoryESDI => Register::DI,
        OpKind::MemoryESEDI => Register::EDI,
        OpKind::MemoryESRDI => Register::RDI,
        _ => return None,
    })
}

impl General<'_, '_> {
    pub(super) fn string_instruction(&mut self) -> Outcome {
        use Mnemonic::*;
        let instruction = self.instruction;
        let pointers = [instruction.op0_kind(), instruction.op1_kind()].map(pointer);
        let address_bits = pointers.iter().flatten().next().map_or(64, |r| 8 * r.size() as u32);
        let counter = sized(Register::RCX, address_bits);
        let repeats = instruction.has_rep_prefix() || instruction.has_repne_prefix();
        if repeats && self.register(counter) == 0 {
            return Ok(());
        }

        let mut may_go_on = true;
        match self.mnemonic() {
            Insb | Insw | Insd | Outsb | Outsw | Outsd => return Err(self.refusal()),
            Cmpsb | Cmpsw | Cmpsd | Cmpsq | Scasb | Scasw | Scasd | Scasq => {
                let a = self.string_operand(0, Reading::Some)?.value;
                let b = self.string_operand(1, Reading::Some)?.value;
                self.set_flags_as(Operation::Subtract, a, b);
                may_go_on = self.flag(ZF) != instruction.has_repne_prefix();
            }
            _ => {
                let word = self.string_operand(1, Reading::Copy)?;
                match pointers[0] {
                    Some(to) => self.execution.store(
                        self.execution.register(to),
                        self.execution.size(0),
                        word,
                    )?,
                    None => self.execution.set_register(instruction.op0_register(), word),
                }
            }
        }

        let stride = i64::from(self.bits(0) / 8) * if self.flag(DF) { -1 } else { 1 };
        for pointer in pointers.into_iter().flatten() {
            self.execution
                .set_register(pointer, self.execution.register(pointer).offset(stride as u64));
        }
        if repeats {
            let remaining = self.register(counter) - 1;
            self.set_register(counter, remaining);
            if remaining != 0 && may_go_on {
                self.execution.jump(instruction.ip());
            }
        }
        Ok(())
    }

    fn string_operand(&mut self, operand: u32, reading: Reading) -> Outcome<Word> {
        let Some(pointer) = pointer(self.instruction.op_kind(operand)) else {
            return self.execution.operand(operand);
        };
        let (address, size) = (self.execution.register(pointer), self.execution.size(operand));
        self.execution.machine.load_as(address, size, reading)
    }
}
