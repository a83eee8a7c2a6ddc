//! The checks that only assembly needs, each made once for a run of instructions.

use iced_x86::Mnemonic;

use super::super::marks::{ExpectFrame, UseRegisters};
use super::super::op::{Op, kind};
use super::Translation;
use crate::cpu::Register;
use crate::x86::decode::Decoded;

impl Translation<'_> {
    pub(super) fn begin_usage(&mut self, Decoded { notes, .. }: &Decoded) {
        if notes.is_assembly() && self.usage.is_none() {
            self.usage = Some(self.ops.len());
            self.emit(kind::<UseRegisters>(), Op { link: 0, ..self.blank });
        }
    }

    pub(super) fn add_usage(&mut self, decoded: &Decoded) {
        if let Some(index) = self.usage {
            let op = &mut self.ops[index].1;
            op.displacement |= u64::from(decoded.usage.reads) & !op.immediate;
            op.immediate |= u64::from(decoded.usage.writes);
            op.link = (op.link | decoded.usage.reads) & !decoded.usage.writes;
        }
    }

    /// One check serves every access through rbp until that or the stack pointer changes.
    pub(super) fn expect_frame(&mut self, offset: u64) {
        let displacement = offset.wrapping_add(self.machine.target.red_zone());
        match self.frame_check.map(|index| &mut self.ops[index].1.displacement) {
            Some(lowest) => *lowest = (*lowest as i64).min(displacement as i64) as u64,
            None => {
                self.frame_check = Some(self.ops.len());
                self.emit(kind::<ExpectFrame>(), Op { displacement, ..self.blank });
            }
        }
    }

    pub(super) fn follow_frame(&mut self, Decoded { instruction, notes, usage, .. }: &Decoded) {
        let writes = |register: Register| usage.writes >> register.index() & 1 != 0;
        let mnemonic = instruction.mnemonic();
        if writes(Register::RBP) && !matches!(mnemonic, Mnemonic::Pop | Mnemonic::Leave) {
            self.has_frame = instruction.op1_register().full_register() == iced_x86::Register::RSP;
        }
        if writes(Register::RBP)
            || writes(Register::RSP) && mnemonic != Mnemonic::Push
            || !notes.is_assembly()
        {
            self.frame_check = None;
        }
    }
}
