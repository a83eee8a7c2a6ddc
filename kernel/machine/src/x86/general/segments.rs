//! Segment registers, which hold what Linux gives a process and cannot be pointed elsewhere.

use iced_x86::{Mnemonic, Register};

use super::access::{General, Outcome};
use crate::finding::BadInstruction;

const USER_DATA: u64 = 0x2b;

impl General<'_, '_> {
    fn selector(&self, segment: Register) -> u64 {
        match (segment, self.word_bits()) {
            (Register::CS, 64) => 0x33,
            (Register::CS, _) => 0x23,
            (Register::SS, _) | (Register::DS | Register::ES, 32) => USER_DATA,
            (Register::GS, 32) => 0x63,
            _ => 0,
        }
    }

    pub(super) fn segment_instruction(&mut self) -> Outcome {
        let first = self.instruction.op0_register();
        let loaded = match self.mnemonic() {
            Mnemonic::Push => return self.push(self.selector(first), self.stack_bits()),
            Mnemonic::Pop => self.pop(self.stack_bits())?.value,
            _ if first.is_segment_register() => self.read(1)?,
            _ => return self.write(0, self.selector(self.instruction.op1_register())),
        };
        if [self.selector(first), USER_DATA].contains(&(loaded & 0xffff)) {
            return Ok(());
        }
        let name = format!("{:?} to {first:?}", self.mnemonic()).to_lowercase();
        Err(self.execution.machine.refuse(BadInstruction::Rejected(name)))
    }
}
