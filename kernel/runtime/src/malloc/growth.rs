//! Getting memory from the system and giving it back: the break, and mappings for large chunks.

use program::target::PAGE_SIZE;

use super::arena::Arena;
use super::geometry::{ALIGNMENT, Field, MAPPED};
use crate::call::Outcome;

/// The heap grows by this much more than it must, and keeps this much when it shrinks.
const SPARE: u64 = 128 << 10;

impl Arena<'_, '_> {
    pub fn allocate_from_system(&mut self, size: u64) -> Outcome<Option<u64>> {
        if size >= self.heap().map_threshold
            && let Some(chunk) = self.map(size)?
        {
            return Ok(Some(chunk));
        }
        if self.grow(size)? { self.cut_from_top(size) } else { Ok(None) }
    }

    /// A mapped chunk has no neighbour to borrow a word from. Its `prev_size` says how far into
    /// the mapping it starts.
    fn map(&mut self, size: u64) -> Outcome<Option<u64>> {
        let length = (size + self.geometry.word).next_multiple_of(PAGE_SIZE);
        let Some(start) = self.call.map(length) else { return Ok(None) };
        let chunk = self.geometry.first_chunk(start);
        self.set(chunk, Field::PreviousSize, chunk - start)?;
        self.set(chunk, Field::Size, (start + length - chunk) | MAPPED).map(|()| Some(chunk))
    }

    fn mapping_of(&mut self, chunk: u64, size: u64, if_none: &'static str) -> Outcome<(u64, u64)> {
        let offset = self.get(chunk, Field::PreviousSize)?;
        let (start, length) = (chunk.wrapping_sub(offset), size.wrapping_add(offset));
        self.require((start | length).is_multiple_of(PAGE_SIZE), if_none)?;
        Ok((start, length))
    }

    pub fn unmap(&mut self, chunk: u64, size: u64) -> Outcome {
        let (start, length) = self.mapping_of(chunk, size, "munmap_chunk(): invalid pointer")?;
        self.call.unmap(start, length);
        Ok(())
    }

    /// A size that has been freed once is likely to be again, so it comes from the heap next time.
    pub fn adapt_thresholds(&mut self, chunk: u64) -> Outcome {
        let highest = if self.geometry.word == 8 { 32 << 20 } else { 512 << 10 };
        let size = self.size(chunk)?;
        if self.is_mapped(chunk)? && (self.heap().map_threshold..highest).contains(&size) {
            self.heap().map_threshold = size;
            self.heap().trim_threshold = 2 * size;
        }
        Ok(())
    }

    /// Says whether the mapping could take the new size where it lies, as with `mremap`.
    pub fn remap(&mut self, chunk: u64, size: u64, wanted: u64) -> Outcome<bool> {
        let (start, length) = self.mapping_of(chunk, size, "mremap_chunk(): invalid pointer")?;
        let offset = chunk.wrapping_sub(start);
        let needed = offset.saturating_add(wanted + self.geometry.word);
        let Some(needed) = needed.checked_next_multiple_of(PAGE_SIZE) else { return Ok(false) };
        if needed <= length {
            self.call.unmap(start.wrapping_add(needed), length - needed);
        } else if !self.call.map_at(start.saturating_add(length)..start.saturating_add(needed)) {
            return Ok(false);
        }
        self.set(chunk, Field::Size, (needed - offset) | MAPPED).map(|()| true)
    }

    /// Makes the top large enough, and says whether the system allowed it.
    fn grow(&mut self, wanted: u64) -> Outcome<bool> {
        let (old_top, old_size) = (self.heap().top, self.top_size()?);
        let old_break = self.call.program_break();
        // The program may have moved the break itself, and then the heap starts afresh above.
        let adjoins = old_top + old_size == old_break;
        let needed = wanted + SPARE + self.geometry.smallest();
        let growth = needed.saturating_sub(old_size).next_multiple_of(PAGE_SIZE);
        let (top, end) = match adjoins {
            true => (old_top, old_break + growth),
            false => {
                let top = self.geometry.first_chunk(old_break);
                (top, (top + growth + old_size).next_multiple_of(PAGE_SIZE))
            }
        };
        if !self.call.set_program_break(end) {
            return Ok(false);
        }
        if old_top == 0 {
            self.heap().first = top;
        }
        let heap = self.heap();
        heap.size = end.saturating_sub(heap.first);
        self.set_top(top, end - top)?;
        if old_top != 0 && !adjoins {
            self.retire_top(old_top, old_size)?;
        }
        Ok(true)
    }

    /// Ends an old top with two tiny chunks that look in use, so that nothing merges past it.
    fn retire_top(&mut self, top: u64, size: u64) -> Outcome {
        let header = self.geometry.header();
        let kept = size.saturating_sub(2 * header) & !(ALIGNMENT - 1);
        self.set_size(top, kept)?;
        self.set_size(top + kept, header)?;
        self.set_size(top + kept + header, header)?;
        if kept >= self.geometry.smallest() { self.release(top) } else { Ok(()) }
    }

    pub fn trim(&mut self) -> Outcome {
        let (top, size) = (self.heap().top, self.top_size()?);
        let surplus = size.saturating_sub(self.geometry.smallest() + 1 + SPARE) & !(PAGE_SIZE - 1);
        let end = top.wrapping_add(size);
        if size >= self.heap().trim_threshold
            && end == self.call.program_break()
            && self.call.set_program_break(end - surplus)
        {
            self.heap().size -= surplus;
            self.set_top(top, size - surplus)?;
        }
        Ok(())
    }
}
