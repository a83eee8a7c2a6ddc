//! MMX, and SSE up to 4.2: the instructions that move data, and the way to all the others.

mod floating;
mod integer;
mod lanes;
mod shuffle;
mod text;

use iced_x86::{Mnemonic, OpKind, Register};

use self::lanes::{Pair, lane, with_lane};
use super::access::{CF, General, Outcome, STATUS, ZF, flag_if, sized};

impl General<'_, '_> {
    pub(super) fn vector_instruction(&mut self) -> Outcome {
        use Mnemonic::*;
        let between_registers = !self.has_memory_operand();
        let stores = self.instruction.op0_kind() == OpKind::Memory;
        let result = match self.mnemonic() {
            Movaps | Movapd | Movups | Movupd | Movdqa | Movdqu | Lddqu | Movntps | Movntpd
            | Movntdq | Movntdqa | Movntq | Movq2dq | Movdq2q => self.read_wide(1)?,
            Movss if between_registers => self.move_lane(32, 0, 0)?,
            Movsd if between_registers => self.move_lane(64, 0, 0)?,
            Movd | Movss => lane(self.read_wide(1)?, 32, 0).into(),
            Movq | Movsd => lane(self.read_wide(1)?, 64, 0).into(),
            Movlps | Movlpd if stores => self.read_wide(1)?,
            Movhps | Movhpd if stores => self.read_wide(1)? >> 64,
            Movlps | Movlpd => self.move_lane(64, 0, 0)?,
            Movhps | Movhpd | Movlhps => self.move_lane(64, 0, 1)?,
            Movhlps => self.move_lane(64, 1, 0)?,
            Pextrb => self.extract_lane(8)?,
            Pextrw => self.extract_lane(16)?,
            Pextrd | Extractps => self.extract_lane(32)?,
            Pextrq => self.extract_lane(64)?,
            Pmovmskb => self.gather_signs(8)?,
            Movmskps => self.gather_signs(32)?,
            Movmskpd => self.gather_signs(64)?,
            Maskmovq | Maskmovdqu => return self.store_chosen_bytes(),
            Ptest => {
                let Pair { a, b, .. } = self.pair()?;
                self.set_flags(STATUS, flag_if(a & b == 0, ZF) | flag_if(!a & b == 0, CF));
                return Ok(());
            }
            Pcmpestri | Pcmpestri64 | Pcmpestrm | Pcmpestrm64 | Pcmpistri | Pcmpistrm => {
                return self.compare_text();
            }
            mnemonic => {
                let (pair, selector) = (self.pair()?, self.sse().xmm[0]);
                let shuffled = || shuffle::compute(mnemonic, pair, selector, between_registers);
                match integer::compute(mnemonic, pair).or_else(shuffled) {
                    Some(result) => result,
                    None => return self.floating_instruction(pair),
                }
            }
        };
        self.write_wide(0, result)
    }

    /// Of those that name no vector register, these work on their state; the rest are passed on.
    pub(super) fn other_instruction(&mut self) -> Outcome {
        match self.mnemonic() {
            Mnemonic::Ldmxcsr => {
                let mxcsr = self.read(0)?;
                self.set_mxcsr(mxcsr as u32)
            }
            Mnemonic::Stmxcsr => {
                let mxcsr = self.sse().mxcsr();
                self.write(0, mxcsr.into())
            }
            Mnemonic::Wait if self.fpu().pending_exceptions() != 0 => {
                Err(self.floating_point_fault())
            }
            Mnemonic::Wait => Ok(()),
            Mnemonic::Cvtss2si | Mnemonic::Cvttss2si | Mnemonic::Cvtsd2si | Mnemonic::Cvttsd2si => {
                self.vector_instruction()
            }
            Mnemonic::Emms => {
                self.fpu().enter_mmx();
                self.fpu().stack.occupied = 0;
                Ok(())
            }
            Mnemonic::Fxsave | Mnemonic::Fxsave64 => self.fxsave(),
            Mnemonic::Fxrstor | Mnemonic::Fxrstor64 => self.fxrstor(),
            _ => self.bit_instruction(),
        }
    }

    pub(super) fn set_mxcsr(&mut self, mxcsr: u32) -> Outcome {
        if mxcsr > 0xffff {
            return Err(self.refusal());
        }
        self.sse().set_mxcsr(mxcsr);
        Ok(())
    }

    fn pair(&mut self) -> Outcome<Pair> {
        let has_immediate = self.instruction.op_count() == 3;
        Ok(Pair {
            b: self.read_wide(1)?,
            a: self.read_wide(0)?,
            immediate: if has_immediate { self.instruction.immediate8().into() } else { 0 },
            width: self.bits(0),
        })
    }

    fn move_lane(&mut self, bits: u32, from: u32, to: u32) -> Outcome<u128> {
        let Pair { a, b, .. } = self.pair()?;
        Ok(with_lane(a, bits, to, lane(b, bits, from)))
    }

    fn extract_lane(&mut self, bits: u32) -> Outcome<u128> {
        let index = u32::from(self.instruction.immediate8()) % (self.bits(1) / bits);
        Ok(lane(self.read_wide(1)?, bits, index).into())
    }

    fn gather_signs(&mut self, bits: u32) -> Outcome<u128> {
        let vector = self.read_wide(1)?;
        Ok((0..128 / bits).map(|index| (vector >> (bits * index + bits - 1) & 1) << index).sum())
    }

    fn store_chosen_bytes(&mut self) -> Outcome {
        let (data, choice) = (self.read_wide(1)?, self.read_wide(2)?);
        let address = self.execution.register(sized(Register::RDI, self.word_bits()));
        (0..16)
            .filter(|&index| lane(choice, 8, index) >= 0x80)
            .try_for_each(|index| self.store(address.offset(index.into()), 1, data >> (8 * index)))
    }
}
