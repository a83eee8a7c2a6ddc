//! Strings in guest memory. A character takes `UNIT` bytes: 1 for `char`, 4 for `wchar_t`.
//!
//! Each search looks first and checks afterwards, and only as far as the character that ended it,
//! as only those decide its result. Where it ran off a mapping, the check faults.

use machine::Reading;

use super::{Call, Outcome, Pointer};

impl Call<'_> {
    pub fn string(&mut self, text: Pointer) -> Outcome<Vec<u8>> {
        self.string_within(text, u64::MAX)
    }

    /// Needs no terminator when `most` bytes are read first.
    pub fn string_within(&mut self, text: Pointer, most: u64) -> Outcome<Vec<u8>> {
        self.length::<1>(text, most).map(|length| self.peek(text, length))
    }

    pub fn wide_string(&mut self, text: Pointer, most: u64) -> Outcome<Vec<u32>> {
        self.characters::<4>(text, most)
    }

    pub fn characters<const UNIT: u64>(&mut self, text: Pointer, most: u64) -> Outcome<Vec<u32>> {
        let length = self.length::<UNIT>(text, most)?;
        Ok((0..length).map_while(|index| self.character::<UNIT>(text, index)).collect())
    }

    #[inline]
    pub fn length<const UNIT: u64>(&mut self, text: Pointer, most: u64) -> Outcome<u64> {
        if UNIT != 1 {
            return self.scan::<UNIT>(text, most, |unit| unit == 0);
        }
        let length = self.machine.string_length(text, most)?;
        self.spend(length);
        Ok(length)
    }

    /// Unchecked; `None` where nothing is mapped.
    #[inline]
    pub fn character<const UNIT: u64>(&self, text: Pointer, index: u64) -> Option<u32> {
        Some(self.machine.peek_integer(text.offset(index * UNIT).value, UNIT as usize)? as u32)
    }

    #[inline]
    fn count_until<const UNIT: u64>(
        &mut self,
        text: Pointer,
        most: u64,
        mut stops: impl FnMut(u32) -> bool,
    ) -> u64 {
        if UNIT == 1 {
            let find = |bytes: &[u8]| bytes.iter().position(|&byte| stops(byte.into()));
            return self.machine.search(text.value, most, find);
        }
        let characters = (0..most).map_while(|index| self.character::<UNIT>(text, index));
        characters.take_while(|&unit| !stops(unit)).count() as u64
    }

    /// How many characters come before the first that `stops`, or else `most`.
    #[inline]
    pub fn scan<const UNIT: u64>(
        &mut self,
        text: Pointer,
        most: u64,
        stops: impl FnMut(u32) -> bool,
    ) -> Outcome<u64> {
        let before = self.count_until::<UNIT>(text, most, stops);
        self.check(text, most.min(before + 1) * UNIT, Reading::Use).map(|()| before)
    }

    /// As [`Call::scan`] for either of two characters, which is far quicker.
    #[inline]
    pub fn scan_for<const UNIT: u64>(
        &mut self,
        text: Pointer,
        most: u64,
        [a, b]: [u32; 2],
    ) -> Outcome<u64> {
        if UNIT != 1 {
            return self.scan::<UNIT>(text, most, |unit| unit == a || unit == b);
        }
        let find = |bytes: &[u8]| memchr::memchr2(a as u8, b as u8, bytes);
        let before = self.machine.search(text.value, most, find);
        self.check(text, most.min(before + 1), Reading::Use).map(|()| before)
    }

    /// As [`Call::scan`] through two places in step, but unchecked.
    #[inline]
    pub fn count_pairs_until<const UNIT: u64>(
        &mut self,
        [a, b]: [Pointer; 2],
        most: u64,
        stops: impl Fn(u32, u32) -> bool,
    ) -> u64 {
        if UNIT == 1 {
            let stops = |a: u8, b: u8| stops(a.into(), b.into());
            return self
                .machine
                .search_both([a.value, b.value], most, |a, b| first_pair(a, b, stops));
        }
        let pair = |index| self.character::<UNIT>(a, index).zip(self.character::<UNIT>(b, index));
        (0..most).map_while(pair).take_while(|&(a, b)| !stops(a, b)).count() as u64
    }

    /// The start of a string as far as it is ASCII, unchecked.
    pub fn preview<const UNIT: u64>(&mut self, text: Pointer, most: usize) -> Vec<u8> {
        let mut start = Vec::with_capacity(most);
        self.count_until::<UNIT>(text, most as u64, |unit| {
            let is_ascii = (1..128).contains(&unit);
            start.extend(is_ascii.then_some(unit as u8));
            !is_ascii
        });
        start
    }

    /// Copies `size` bytes that have been checked, and then zeros up to `padded`. It is one access,
    /// so that a finding gives the whole size.
    pub fn copy_padded(&mut self, to: Pointer, from: Pointer, size: u64, padded: u64) -> Outcome {
        if let Some(short) = [0; 64].get_mut(..padded as usize) {
            self.machine.peek(from.value, &mut short[..size as usize]);
            return self.write(to, short);
        }
        let text = self.peek(from, size);
        self.fill(to, 0, padded)?;
        self.write(to, &text)
    }

    pub fn write_string(&mut self, to: Pointer, mut text: Vec<u8>) -> Outcome {
        text.push(0);
        self.write(to, &text)
    }

    pub fn write_wide_string(&mut self, to: Pointer, text: &[u32]) -> Outcome {
        let bytes = text.iter().chain(&[0]).flat_map(|character| character.to_le_bytes());
        self.write(to, &bytes.collect::<Vec<u8>>())
    }
}

/// Whole blocks are tried first with no early exit, which the host does many bytes at a time.
#[inline]
fn first_pair(a: &[u8], b: &[u8], stops: impl Fn(u8, u8) -> bool) -> Option<usize> {
    const BLOCK: usize = 32;
    let passes = |(a, b): &(&[u8; BLOCK], &[u8; BLOCK])| {
        !a.iter().zip(*b).fold(false, |any, (&a, &b)| any | stops(a, b))
    };
    let passed = BLOCK * a.as_chunks().0.iter().zip(b.as_chunks().0).take_while(passes).count();
    let rest = a[passed..].iter().zip(&b[passed..]).position(|(&a, &b)| stops(a, b));
    rest.map(|index| passed + index)
}
