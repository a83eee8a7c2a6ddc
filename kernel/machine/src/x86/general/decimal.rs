//! The decimal adjustments of 32-bit code.

use iced_x86::{Mnemonic, Register};

use super::access::{AF, CF, General, Outcome, flag_if};

impl General<'_, '_> {
    pub(super) fn decimal_instruction(&mut self) -> Outcome {
        match self.mnemonic() {
            Mnemonic::Aaa => self.adjust_unpacked(1),
            Mnemonic::Aas => self.adjust_unpacked(-1),
            Mnemonic::Daa => self.adjust_packed(1),
            Mnemonic::Das => self.adjust_packed(-1),
            Mnemonic::Aam => {
                let (value, base) = (self.register(Register::AL), self.read(0)?);
                let tens = value.checked_div(base).ok_or_else(|| self.divide_by_zero(value))?;
                self.set_register(Register::AX, tens << 8 | (value % base));
                self.set_result_flags(value % base, 8, 0);
            }
            Mnemonic::Aad => {
                let tens = self.register(Register::AH) * self.read(0)?;
                let value = (tens + self.register(Register::AL)) & 0xff;
                self.set_register(Register::AX, value);
                self.set_result_flags(value, 8, 0);
            }
            _ => return self.control_instruction(),
        }
        Ok(())
    }

    fn low_digit_carries(&self) -> bool {
        self.register(Register::AL) & 0xf > 9 || self.flag(AF)
    }

    fn adjust_unpacked(&mut self, direction: i64) {
        let carries = self.low_digit_carries();
        let correction = if carries { direction * 0x106 } else { 0 };
        let value = self.register(Register::AX).wrapping_add_signed(correction) & 0xff0f;
        self.set_register(Register::AX, value);
        self.set_result_flags(value, 8, flag_if(carries, AF | CF));
    }

    fn adjust_packed(&mut self, direction: i64) {
        let value = self.register(Register::AL) as i64;
        let (low, high) = (self.low_digit_carries(), value > 0x99 || self.flag(CF));
        let corrected = value + direction * 6 * i64::from(low);
        let result = (corrected + direction * 0x60 * i64::from(high)) as u64;
        self.set_register(Register::AL, result);
        self.set_result_flags(result, 8, flag_if(low, AF) | flag_if(high || corrected < 0, CF));
    }
}
