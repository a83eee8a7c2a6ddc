//! The x87's control words, and its whole state as `fsave` and `fxsave` lay it out. The addresses
//! of the last instruction and operand are not kept, and are stored as zero.

use iced_x86::{MemorySize, Mnemonic};

use super::super::access::{General, Outcome};
use crate::float::{F80, Fpu, exception};
use crate::word::Word;

const EXCEPTION_BITS: u16 = 0x80ff;
const FXSAVE_X87: u64 = 32;
const FXSAVE_XMM: u64 = 160;

impl General<'_, '_> {
    pub(super) fn x87_state_instruction(&mut self) -> Outcome {
        match self.mnemonic() {
            Mnemonic::Fninit => reset(self.fpu()),
            Mnemonic::Fnclex => self.fpu().set_conditions(EXCEPTION_BITS, 0),
            Mnemonic::Fldcw => {
                let control = self.read(0)? as u16;
                self.fpu().set_control(control);
            }
            Mnemonic::Fnstcw => {
                let control = self.fpu().control();
                self.write(0, control.into())?;
            }
            Mnemonic::Fnstsw => {
                let status = self.fpu().status();
                self.write(0, status.into())?;
            }
            Mnemonic::Fnstenv => {
                self.store_environment()?;
                let fpu = self.fpu();
                fpu.set_control(fpu.control() | u16::from(exception::ALL));
            }
            Mnemonic::Fldenv => drop(self.load_environment()?),
            Mnemonic::Fnsave => {
                let registers = self.store_environment()?;
                self.store_stack(registers, 10)?;
                reset(self.fpu());
            }
            Mnemonic::Frstor => {
                let registers = self.load_environment()?;
                self.load_stack(registers, 10)?;
            }
            _ => return Err(self.refusal()),
        }
        Ok(())
    }

    /// The size in bytes of each of the environment's seven fields.
    fn environment_field(&self) -> u32 {
        match self.instruction.memory_size() {
            MemorySize::FpuEnv14 | MemorySize::FpuState94 => 2,
            _ => 4,
        }
    }

    /// Gives the address after it.
    fn store_environment(&mut self) -> Outcome<Word> {
        let (mut address, size, fpu) = (self.address(), self.environment_field(), self.fpu());
        let padded = |word: u16| 0xffff_0000 | u128::from(word);
        let [control, status, tags] = [fpu.control(), fpu.status(), fpu.tag_word()].map(padded);
        for field in [control, status, tags, 0, 0, 0, padded(0)] {
            self.store(address, size, field)?;
            address = address.offset(size.into());
        }
        Ok(address)
    }

    fn load_environment(&mut self) -> Outcome<Word> {
        let (address, size) = (self.address(), u64::from(self.environment_field()));
        let control = self.load(address, 2)? as u16;
        let status = self.load(address.offset(size), 2)? as u16;
        let tags = self.load(address.offset(2 * size), 2)?;
        let fpu = self.fpu();
        fpu.set_control(control);
        fpu.set_status(status);
        fpu.stack.occupied =
            (0..8).map(|index| u8::from(tags >> (2 * index) & 3 != 3) << index).sum();
        Ok(address.offset(7 * size))
    }

    fn store_stack(&mut self, address: Word, stride: u32) -> Outcome {
        (0..8).try_for_each(|index| {
            let fpu = self.fpu();
            let value = fpu.registers.get(fpu.stack.physical(index)).to_bits();
            self.store(address.offset(index as u64 * u64::from(stride)), stride, value)
        })
    }

    fn load_stack(&mut self, address: Word, stride: u64) -> Outcome {
        for index in 0..8 {
            let value = F80::from_bits(self.load(address.offset(index as u64 * stride), 10)?);
            let fpu = self.fpu();
            fpu.registers.set(fpu.stack.physical(index), value);
        }
        Ok(())
    }

    /// Each register's number, and its place in an `fxsave` area.
    fn xmm_places(&self, area: Word) -> impl Iterator<Item = (usize, Word)> + use<> {
        (0..self.word_bits() as usize / 4)
            .map(move |number| (number, area.offset(FXSAVE_XMM + 16 * number as u64)))
    }

    pub(in super::super) fn fxsave(&mut self) -> Outcome {
        let (area, fpu) = (self.aligned_address()?, self.fpu());
        let words = u128::from(fpu.control()) | u128::from(fpu.status()) << 16;
        let header = words | u128::from(fpu.stack.occupied) << 32;
        self.store(area, 16, header)?;
        let mxcsr_and_its_mask = u128::from(self.sse().mxcsr()) | 0xffff << 32;
        self.store(area.offset(16), 16, mxcsr_and_its_mask << 64)?;
        self.store_stack(area.offset(FXSAVE_X87), 16)?;
        self.xmm_places(area).try_for_each(|(number, address)| {
            let value = self.sse().xmm[number];
            self.store(address, 16, value)
        })
    }

    pub(in super::super) fn fxrstor(&mut self) -> Outcome {
        let area = self.aligned_address()?;
        let (header, mxcsr) = (self.load(area, 8)?, self.load(area.offset(24), 4)?);
        self.set_mxcsr(mxcsr as u32)?;
        let fpu = self.fpu();
        fpu.set_control(header as u16);
        fpu.set_status((header >> 16) as u16);
        fpu.stack.occupied = (header >> 32) as u8;
        self.load_stack(area.offset(FXSAVE_X87), 16)?;
        for (number, address) in self.xmm_places(area) {
            self.sse().xmm[number] = self.load(address, 16)?;
        }
        Ok(())
    }
}

/// `fninit` empties the registers but leaves their bits.
fn reset(fpu: &mut Fpu) {
    fpu.registers = std::mem::take(fpu).registers;
}
