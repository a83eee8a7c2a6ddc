//! Looking at many bytes where they lie, and moving them.

use smallvec::SmallVec;

use super::page::{SIZE, Shadow};
use super::{Memory, Piece, pieces, state};
use crate::word::Word;

impl Memory {
    /// From the address to the end of its page; empty when that is not mapped.
    #[inline(always)]
    pub fn rest_of_page(&mut self, address: u64) -> &[u8] {
        self.page(address).map_or(&[], |page| &page.bytes()[address as usize % SIZE..])
    }

    #[inline(always)]
    pub fn rest_of_pages(&mut self, [a, b]: [u64; 2]) -> [&[u8]; 2] {
        self.page(a);
        self.page(b);
        let rest = |address: u64| {
            let offset = address as usize % SIZE;
            self.open.get(address - offset as u64).map_or(&[][..], |page| &page.bytes()[offset..])
        };
        [rest(a), rest(b)]
    }

    /// The bits that are in the state of any of these bytes.
    #[inline(always)]
    pub fn all_states(&mut self, address: u64, size: usize) -> u8 {
        let mut all = state::SET;
        for Piece { page, within, .. } in pieces(address, size) {
            if let Some(shadow) = self.page(page).and_then(|page| page.shadow()) {
                all |= union(&shadow.states[within]);
            }
        }
        all
    }

    /// Moves bytes with their states and tags; the ranges may overlap.
    pub fn copy(&mut self, to: u64, from: u64, size: usize) {
        // The buffers have to be cleared first, which would be most of a short copy's work.
        const SHORT: usize = 64;
        const CHUNK: usize = 1024;
        if size <= SHORT && from as usize % SIZE + size <= SIZE {
            return self.copy_chunk::<SHORT>(to, from, size);
        }
        let backwards = to.wrapping_sub(from) < size as u64;
        // Chunks end at aligned addresses, so that no pointer is split between two.
        let lead = from as usize % CHUNK;
        let count = (lead + size).div_ceil(CHUNK);
        for index in 0..count {
            let index = if backwards { count - 1 - index } else { index };
            let start = (index * CHUNK).saturating_sub(lead);
            let end = ((index + 1) * CHUNK - lead).min(size);
            self.copy_chunk::<CHUNK>(to + start as u64, from + start as u64, end - start);
        }
    }

    /// The source lies in one page.
    fn copy_chunk<const MOST: usize>(&mut self, to: u64, from: u64, size: usize) {
        let (word, offset) = (self.word, from as usize % SIZE);
        let Some(page) = self.page(from) else { return };
        let mut bytes = [0; MOST];
        bytes[..size].copy_from_slice(&page.bytes()[offset..offset + size]);
        let is_needed = |shadow: &&Shadow| union(&shadow.states[offset..][..size]) != state::SET;
        let Some(shadow) = page.shadow().filter(is_needed) else {
            return self.write(to, &bytes[..size]);
        };
        let mut states = [0; MOST];
        states[..size].copy_from_slice(&shadow.states[offset..offset + size]);
        let mut pointers = SmallVec::<[_; 8]>::new();
        if !shadow.tags.is_empty() {
            let starts = offset.next_multiple_of(word) - offset..size.saturating_sub(word - 1);
            for at in starts.step_by(word) {
                if states[at..at + word].iter().all(|&state| state == state::POINTER) {
                    pointers.push((at, shadow.tag(offset + at, word)));
                }
            }
        }
        states[..size].iter_mut().for_each(|state| *state &= state::UNSET | state::REPORTED);
        self.change(to, size, |page, within, among_all| {
            page.bytes_mut()[within.clone()].copy_from_slice(&bytes[among_all.clone()]);
            page.set_states(within, &states[among_all]);
        });
        for (at, tag) in pointers {
            let mut value = [0; 8];
            value[..word].copy_from_slice(&bytes[at..at + word]);
            self.store(to + at as u64, word, Word { value: u64::from_le_bytes(value), tag });
        }
    }
}

/// Most strings are short, and for those two overlapping loads are quicker than a loop.
#[inline(always)]
fn union(states: &[u8]) -> u8 {
    #[inline(always)]
    fn of_ends<const N: usize>(states: &[u8]) -> u8 {
        let (first, last) = (&states[..N], &states[states.len() - N..]);
        first.iter().zip(last).fold(0, |all, (a, b)| all | a | b)
    }
    match states.len() {
        4..=8 => of_ends::<4>(states),
        9..=16 => of_ends::<8>(states),
        17..=32 => of_ends::<16>(states),
        _ => states.iter().fold(0, |all, state| all | state),
    }
}
