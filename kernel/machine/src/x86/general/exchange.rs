//! Instructions that write both operands.

use iced_x86::{Mnemonic, OpKind, Register};

use super::super::alu::Operation;
use super::access::{General, Outcome, ZF, flag_if, sized};

impl General<'_, '_> {
    pub(super) fn exchange_instruction(&mut self) -> Outcome {
        match self.mnemonic() {
            Mnemonic::Xadd => self.exchange_and_add(),
            Mnemonic::Cmpxchg => self.compare_and_exchange(),
            Mnemonic::Cmpxchg8b | Mnemonic::Cmpxchg16b => self.compare_and_exchange_pair(),
            _ => self.decimal_instruction(),
        }
    }

    fn exchange_and_add(&mut self) -> Outcome {
        let (a, b) = (self.read(0)?, self.read(1)?);
        // Memory goes first, as its address may use the register; but if both operands are one
        // register, the sum stays.
        let mut writes = [(0, a.wrapping_add(b)), (1, a)];
        if self.instruction.op0_kind() == OpKind::Register {
            writes.reverse();
        }
        for (operand, value) in writes {
            self.write(operand, value)?;
        }
        self.set_flags_as(Operation::Add, a, b);
        Ok(())
    }

    fn compare_and_exchange(&mut self) -> Outcome {
        let accumulator = sized(Register::RAX, self.bits(0));
        let (expected, found) = (self.register(accumulator), self.read(0)?);
        if expected == found {
            let replacement = self.read(1)?;
            self.write(0, replacement)?;
        } else {
            // Memory is written either way, so a read-only operand faults either way.
            if self.instruction.op0_kind() != OpKind::Register {
                self.write(0, found)?;
            }
            self.set_register(accumulator, found);
        }
        self.set_flags_as(Operation::Subtract, expected, found);
        Ok(())
    }

    fn compare_and_exchange_pair(&mut self) -> Outcome {
        use Register::{RAX, RBX, RCX, RDX};
        let half = self.bits(0) / 2;
        let [expected, replacement] = [(RDX, RAX), (RCX, RBX)].map(|(high, low)| {
            let [high, low] = [high, low].map(|part| u128::from(self.register(sized(part, half))));
            high << half | low
        });
        let found = self.read_wide(0)?;
        self.write_wide(0, if found == expected { replacement } else { found })?;
        if found != expected {
            self.set_register(sized(RAX, half), found as u64);
            self.set_register(sized(RDX, half), (found >> half) as u64);
        }
        self.set_flags(ZF, flag_if(found == expected, ZF));
        Ok(())
    }
}
