//! Guest memory, through the same checks as the guest's own instructions.

use machine::Reading;
use program::target::PAGE_SIZE;

use super::{Call, Outcome, Pointer};
use crate::number::{Precision, Real};

/// The characters in some bytes, when each takes `UNIT` of them.
pub fn units<const UNIT: u64>(bytes: &[u8]) -> impl Iterator<Item = u32> {
    let unit = |bytes: &[u8]| bytes.iter().rev().fold(0, |unit, &byte| unit << 8 | u32::from(byte));
    bytes.chunks_exact(UNIT as usize).map(unit)
}

impl Call<'_> {
    /// How many of the bytes, from the first, the hardware would let be read or written.
    pub fn accessible(&self, start: Pointer, size: u64, write: bool) -> u64 {
        let regions = self.machine.regions();
        let mut end = start.value;
        for region in &regions[regions.partition_point(|region| region.range.end <= end)..] {
            if region.range.start > end || write && !region.permissions.write {
                break;
            }
            end = region.range.end;
        }
        size.min(end - start.value)
    }

    fn read_as(&mut self, from: Pointer, size: u64, how: Reading) -> Outcome<Vec<u8>> {
        // One byte too many is enough to fault, and an absurd size must not be allocated.
        let size =
            if size > PAGE_SIZE { size.min(self.accessible(from, size, false) + 1) } else { size };
        let mut bytes = vec![0; size as usize];
        self.spend(size);
        self.machine.read(from, &mut bytes, how)?;
        Ok(bytes)
    }

    /// Bytes that are going to be used, and so must have been set.
    pub fn read(&mut self, from: Pointer, size: u64) -> Outcome<Vec<u8>> {
        self.read_as(from, size, Reading::Use)
    }

    /// Bytes that need not have been set, such as those of a struct with padding.
    pub fn read_any(&mut self, from: Pointer, size: u64) -> Outcome<Vec<u8>> {
        self.read_as(from, size, Reading::Copy)
    }

    pub fn check_readable(&mut self, from: Pointer, size: u64) -> Outcome {
        self.check(from, size, Reading::Copy)
    }

    fn check(&mut self, from: Pointer, size: u64, how: Reading) -> Outcome {
        match [0; 64].get_mut(..size as usize) {
            Some(small) => Ok(self.machine.read(from, small, how)?),
            None => self.read_as(from, size, how).map(drop),
        }
    }

    pub fn string(&mut self, text: Pointer) -> Outcome<Vec<u8>> {
        self.string_within(text, u64::MAX)
    }

    /// Needs no terminator when `most` bytes are read first.
    pub fn string_within(&mut self, text: Pointer, most: u64) -> Outcome<Vec<u8>> {
        let bytes = self.machine.read_string(text, most.try_into().unwrap_or(usize::MAX))?;
        self.spend(bytes.len() as u64);
        Ok(bytes)
    }

    pub fn wide_string(&mut self, text: Pointer, most: u64) -> Outcome<Vec<u32>> {
        self.characters::<4>(text, most)
    }

    pub fn characters<const UNIT: u64>(&mut self, text: Pointer, most: u64) -> Outcome<Vec<u32>> {
        let length = self.length::<UNIT>(text, most)?;
        Ok(self.unchecked::<UNIT>(text).take(length as usize).collect())
    }

    pub fn length<const UNIT: u64>(&mut self, text: Pointer, most: u64) -> Outcome<u64> {
        match UNIT {
            1 => Ok(self.string_within(text, most)?.len() as u64),
            _ => self.scan::<UNIT>(text, most, |unit| unit == 0),
        }
    }

    /// Every character from the address to the end of its mapping.
    fn unchecked<const UNIT: u64>(&self, start: Pointer) -> impl Iterator<Item = u32> {
        const AT_ONCE: u64 = 64;
        let (mut buffer, mut ready, mut address) = ([0; AT_ONCE as usize], 0..0, start.value);
        std::iter::from_fn(move || {
            if ready.is_empty() {
                let in_page = (PAGE_SIZE - address % PAGE_SIZE).min(AT_ONCE);
                let size = (in_page / UNIT).max(1) * UNIT;
                self.machine.peek(address, &mut buffer[..size as usize]).then_some(())?;
                (ready, address) = (0..size as usize, address + size);
            }
            ready.start += UNIT as usize;
            units::<UNIT>(&buffer[ready.start - UNIT as usize..ready.start]).next()
        })
    }

    /// How many characters come before the first that `stops`, or else `most`. Only those up to
    /// that one are checked, as only those decide the result.
    pub fn scan<const UNIT: u64>(
        &mut self,
        text: Pointer,
        most: u64,
        mut stops: impl FnMut(u32) -> bool,
    ) -> Outcome<u64> {
        let characters = self.unchecked::<UNIT>(text).take(most as usize);
        let before = characters.take_while(|&unit| !stops(unit)).count() as u64;
        self.check(text, most.min(before + 1) * UNIT, Reading::Use).map(|()| before)
    }

    /// As [`Call::scan`] through two strings in step. Gives the pair that stopped it.
    pub fn scan_both<const UNIT: u64>(
        &mut self,
        a: Pointer,
        b: Pointer,
        most: u64,
        stops: impl Fn(u32, u32) -> bool,
    ) -> Outcome<Option<(u32, u32)>> {
        let pairs = self.unchecked::<UNIT>(a).zip(self.unchecked::<UNIT>(b));
        let mut before = 0;
        let stop = pairs.take(most as usize).find(|&(a, b)| {
            let is_last = stops(a, b);
            before += u64::from(!is_last);
            is_last
        });
        let size = most.min(before + 1) * UNIT;
        self.check(a, size, Reading::Use)?;
        self.check(b, size, Reading::Use).map(|()| stop)
    }

    /// The start of a string as far as it is ASCII, unchecked.
    pub fn preview<const UNIT: u64>(&self, text: Pointer, most: usize) -> Vec<u8> {
        let mut start = Vec::with_capacity(most);
        let ascii =
            self.unchecked::<UNIT>(text).take(most).take_while(|unit| (1..128).contains(unit));
        start.extend(ascii.map(|unit| unit as u8));
        start
    }

    pub fn write(&mut self, to: Pointer, bytes: &[u8]) -> Outcome {
        self.spend(bytes.len() as u64);
        Ok(self.machine.write(to, bytes)?)
    }

    pub fn write_string(&mut self, to: Pointer, mut text: Vec<u8>) -> Outcome {
        text.push(0);
        self.write(to, &text)
    }

    pub fn write_wide_string(&mut self, to: Pointer, text: &[u32]) -> Outcome {
        let bytes = text.iter().chain(&[0]).flat_map(|character| character.to_le_bytes());
        self.write(to, &bytes.collect::<Vec<u8>>())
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
    pub fn load_unchecked(&mut self, address: u64, bytes: u64) -> Outcome<u64> {
        match self.machine.peek_integer(address, bytes as usize) {
            Some(value) => Ok(value),
            None => self.load(address.into(), bytes),
        }
    }

    pub fn store_unchecked(&mut self, address: u64, bytes: u64, value: u64) -> Outcome {
        match self.machine.poke_integer(address, bytes as usize, value) {
            true => Ok(()),
            false => self.store(address.into(), bytes, value),
        }
    }
}
