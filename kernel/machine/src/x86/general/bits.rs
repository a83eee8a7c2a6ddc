//! Rotates, double shifts, bit tests, bit counts and BMI.

use iced_x86::{Mnemonic, OpKind, Register};

use super::super::alu;
use super::access::{CF, General, OF, Outcome, SF, STATUS, ZF, flag_if, mask, sign_extend};

/// CRC-32C, bit-reversed.
const CASTAGNOLI: u64 = 0x82f6_3b78;

impl General<'_, '_> {
    pub(super) fn bit_instruction(&mut self) -> Outcome {
        use Mnemonic::*;
        match self.mnemonic() {
            Rol | Ror | Rcl | Rcr => self.rotate(),
            Shld | Shrd => self.double_shift(),
            Bt => self.test_bit(None),
            Bts => self.test_bit(Some(|value, bit| value | bit)),
            Btr => self.test_bit(Some(|value, bit| value & !bit)),
            Btc => self.test_bit(Some(|value, bit| value ^ bit)),
            Bsf | Bsr | Tzcnt | Lzcnt | Popcnt => self.count_bits(),
            Andn | Bextr | Blsi | Blsmsk | Blsr | Bzhi => self.manipulate_bits(),
            Pdep | Pext | Rorx | Sarx | Shlx | Shrx => self.move_bits(),
            Bswap | Movbe => {
                let source = self.read(self.instruction.op_count() - 1)?;
                self.write(0, source.swap_bytes() >> (64 - self.bits(0)))
            }
            Mulx => {
                let bits = self.bits(0);
                let factor = self.register(Register::RDX) & mask(bits);
                let product = u128::from(factor) * u128::from(self.read(2)?);
                self.write(1, product as u64)?;
                self.write(0, (product >> bits) as u64)
            }
            Adcx => self.add_through(CF),
            Adox => self.add_through(OF),
            Crc32 => {
                let mixed = self.read(0)? & mask(32) ^ self.read(1)?;
                let step = |crc: u64, _| crc >> 1 ^ ((crc & 1) * CASTAGNOLI);
                self.write(0, (0..self.bits(1)).fold(mixed, step))
            }
            _ => self.exchange_instruction(),
        }
    }

    fn shift_count(&mut self, operand: u32) -> Outcome<u32> {
        Ok(self.read(operand)? as u32 & if self.bits(0) == 64 { 63 } else { 31 })
    }

    fn rotate(&mut self) -> Outcome {
        let (bits, value, count) = (self.bits(0), self.read(0)?, self.shift_count(1)?);
        if count == 0 {
            return self.write(0, value);
        }
        let through_carry = matches!(self.mnemonic(), Mnemonic::Rcl | Mnemonic::Rcr);
        let leftwards = matches!(self.mnemonic(), Mnemonic::Rol | Mnemonic::Rcl);
        let length = bits + u32::from(through_carry);
        let ring = u128::from(value) | u128::from(through_carry && self.flag(CF)) << bits;
        let left = if leftwards { count % length } else { length - count % length };
        let rotated = ring << left | ring >> (length - left);
        let bit = |index: u32| rotated >> index & 1 != 0;
        let carry = match (through_carry, leftwards) {
            (true, _) => bit(bits),
            (false, true) => bit(0),
            (false, false) => bit(bits - 1),
        };
        let overflow = bit(bits - 1) != if leftwards { carry } else { bit(bits - 2) };
        self.write(0, rotated as u64)?;
        self.set_flags(CF | OF, flag_if(carry, CF) | flag_if(overflow, OF));
        Ok(())
    }

    fn double_shift(&mut self) -> Outcome {
        let (bits, value, filler) = (self.bits(0), self.read(0)?, self.read(1)?);
        // A 16-bit shift by more than 16 is undefined.
        let count = self.shift_count(2)?.min(bits);
        if count == 0 {
            return self.write(0, value);
        }
        let leftwards = self.mnemonic() == Mnemonic::Shld;
        let (result, flags) = alu::double_shift(leftwards, bits as usize / 8, value, filler, count);
        self.write(0, result)?;
        self.set_flags(STATUS, flags);
        Ok(())
    }

    fn test_bit(&mut self, change: Option<fn(u64, u64) -> u64>) -> Outcome {
        let (bits, index) = (self.bits(0), self.read(1)?);
        // An index in a register reaches beyond the operand in memory, either way.
        if self.instruction.op1_kind() == OpKind::Register {
            self.displacement =
                sign_extend(index, bits).div_euclid(bits.into()) * i64::from(bits / 8);
        }
        let (value, bit) = (self.read(0)?, 1 << (index % u64::from(bits)));
        if let Some(change) = change {
            self.write(0, change(value, bit))?;
        }
        self.set_flags(CF, flag_if(value & bit != 0, CF));
        Ok(())
    }

    fn count_bits(&mut self) -> Outcome {
        let (bits, source) = (self.bits(0), self.read(1)?);
        let counted = |count: u32| (count, flag_if(source == 0, CF) | flag_if(count == 0, ZF));
        let (count, flags) = match self.mnemonic() {
            Mnemonic::Popcnt => (source.count_ones(), flag_if(source == 0, ZF)),
            Mnemonic::Tzcnt => counted(source.trailing_zeros().min(bits)),
            Mnemonic::Lzcnt => counted(source.leading_zeros() - (64 - bits)),
            _ if source == 0 => {
                self.set_flags(STATUS, ZF);
                return Ok(());
            }
            Mnemonic::Bsf => (source.trailing_zeros(), 0),
            _ => (source.ilog2(), 0),
        };
        self.set_flags(STATUS, flags);
        self.write(0, count.into())
    }

    fn manipulate_bits(&mut self) -> Outcome {
        let (bits, a) = (self.bits(0), self.read(1)?);
        let b = if self.instruction.op_count() == 3 { self.read(2)? } else { 0 };
        let low_bits = |count: u8| if count >= 64 { u64::MAX } else { (1 << count) - 1 };
        let (result, carry) = match self.mnemonic() {
            Mnemonic::Andn => (!a & b, false),
            Mnemonic::Bextr => (a.unbounded_shr(b as u32 & 0xff) & low_bits((b >> 8) as u8), false),
            Mnemonic::Blsi => (a & a.wrapping_neg(), a != 0),
            Mnemonic::Blsmsk => (a ^ a.wrapping_sub(1), a == 0),
            Mnemonic::Blsr => (a & a.wrapping_sub(1), a == 0),
            _ => (a & low_bits(b as u8), b as u32 & 0xff >= bits),
        };
        let result = sign_extend(result, bits);
        self.set_flags(
            STATUS,
            flag_if(carry, CF) | flag_if(result == 0, ZF) | flag_if(result < 0, SF),
        );
        self.write(0, result as u64)
    }

    /// The BMI2 instructions that leave the flags alone.
    fn move_bits(&mut self) -> Outcome {
        let (bits, a, b) = (self.bits(0), self.read(1)?, self.read(2)?);
        let count = b as u32 % bits;
        let places = (0..bits).filter(|place| b >> place & 1 != 0).enumerate();
        let result = match self.mnemonic() {
            Mnemonic::Pdep => places.map(|(rank, place)| (a >> rank & 1) << place).sum(),
            Mnemonic::Pext => places.map(|(rank, place)| (a >> place & 1) << rank).sum(),
            Mnemonic::Rorx => a >> count | a.unbounded_shl(bits - count),
            Mnemonic::Sarx => (sign_extend(a, bits) >> count) as u64,
            Mnemonic::Shlx => a << count,
            _ => a >> count,
        };
        self.write(0, result)
    }

    fn add_through(&mut self, carry: u64) -> Outcome {
        let (a, b) = (self.read(0)?, self.read(1)?);
        let sum = u128::from(a) + u128::from(b) + u128::from(self.flag(carry));
        self.set_flags(carry, flag_if(sum >> self.bits(0) != 0, carry));
        self.write(0, sum as u64)
    }
}
