//! Guest memory, through the same checks as the guest's own instructions.

use machine::Reading;

use super::{Call, Outcome, Pointer};
use crate::number::{Precision, Real};

impl Call<'_> {
    /// How many of the bytes, from the first, the hardware would let be read or written.
    pub fn accessible(&self, start: Pointer, size: u64, write: bool) -> u64 {
        self.machine.first_refused(start.value, size, write).map_or(size, |at| at - start.value)
    }

    /// Makes the findings that reading these bytes would.
    #[inline]
    pub fn check(&mut self, from: Pointer, size: u64, how: Reading) -> Outcome {
        self.spend(size);
        Ok(self.machine.check_read(from, size, how)?)
    }

    /// Bytes that have been checked.
    pub(super) fn peek(&self, from: Pointer, size: u64) -> Vec<u8> {
        // Callers often add a newline or a terminator.
        let mut bytes = Vec::with_capacity(size as usize + 1);
        bytes.resize(size as usize, 0);
        self.machine.peek(from.value, &mut bytes);
        bytes
    }

    fn read_as(&mut self, from: Pointer, size: u64, how: Reading) -> Outcome<Vec<u8>> {
        self.check(from, size, how).map(|()| self.peek(from, size))
    }

    /// Bytes that are going to be used, and so must have been set.
    pub fn read(&mut self, from: Pointer, size: u64) -> Outcome<Vec<u8>> {
        self.read_as(from, size, Reading::Use)
    }

    /// Bytes that need not have been set, such as those of a struct with padding.
    pub fn read_any(&mut self, from: Pointer, size: u64) -> Outcome<Vec<u8>> {
        self.read_as(from, size, Reading::Copy)
    }

    pub fn write(&mut self, to: Pointer, bytes: &[u8]) -> Outcome {
        self.spend(bytes.len() as u64);
        Ok(self.machine.write(to, bytes)?)
    }

    pub fn fill(&mut self, to: Pointer, byte: u8, size: u64) -> Outcome {
        self.spend(size / 4);
        Ok(self.machine.fill(to, size, byte)?)
    }

    pub fn copy(&mut self, to: Pointer, from: Pointer, size: u64) -> Outcome {
        self.spend(size);
        Ok(self.machine.copy(to, from, size)?)
    }

    pub fn load(&mut self, from: Pointer, bytes: u64) -> Outcome<u64> {
        Ok(self.machine.load(from, bytes as usize)?.value)
    }

    pub fn store(&mut self, to: Pointer, bytes: u64, value: u64) -> Outcome {
        Ok(self.machine.store(to, bytes as usize, value.into())?)
    }

    pub fn load_pointer(&mut self, from: Pointer) -> Outcome<Pointer> {
        Ok(self.machine.load(from, self.word() as usize)?)
    }

    pub fn store_pointer(&mut self, to: Pointer, pointer: Pointer) -> Outcome {
        Ok(self.machine.store(to, self.word() as usize, pointer)?)
    }

    pub fn load_real(&mut self, from: Pointer, precision: Precision) -> Outcome<Real> {
        let mut bytes = [0; 16];
        self.machine.read(from, &mut bytes[..precision.bytes()], Reading::Use)?;
        Ok(Real::from_bits(u128::from_le_bytes(bytes), precision))
    }

    pub fn store_real(&mut self, to: Pointer, value: Real) -> Outcome {
        self.write(to, &value.to_bits().to_le_bytes()[..value.precision().bytes()])
    }

    /// For libc's own bookkeeping, where only a real fault counts.
    #[inline]
    pub fn load_unchecked(&mut self, address: u64, bytes: u64) -> Outcome<u64> {
        match self.machine.peek_integer(address, bytes as usize) {
            Some(value) => Ok(value),
            None => self.load(address.into(), bytes),
        }
    }

    #[inline]
    pub fn store_unchecked(&mut self, address: u64, bytes: u64, value: u64) -> Outcome {
        match self.machine.poke_integer(address, bytes as usize, value) {
            true => Ok(()),
            false => self.store(address.into(), bytes, value),
        }
    }
}
