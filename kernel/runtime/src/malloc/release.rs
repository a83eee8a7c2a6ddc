//! Freeing a chunk, with the checks that glibc makes on the way.

use machine::End;

use super::arena::Arena;
use super::geometry::{ALIGNMENT, FLAGS, Field, MAPPED, PREVIOUS_IN_USE};
use crate::call::{Outcome, Pointer};

/// Freeing this much at once also empties the fastbins, and may shrink the heap.
const LARGE_RELEASE: u64 = 64 << 10;

impl Arena<'_, '_> {
    pub fn is_mapped(&mut self, chunk: u64) -> Outcome<bool> {
        Ok(self.get(chunk, Field::Size)? & MAPPED != 0)
    }

    /// Whether the chunk is aligned and does not run past the end of the address space.
    pub fn could_be_chunk(&self, chunk: u64, size: u64) -> bool {
        let end = u128::from(chunk) + u128::from(size);
        size > 0 && end <= 1 << (8 * self.geometry.word) && self.geometry.is_aligned(chunk)
    }

    pub fn release_block(&mut self, block: Pointer, how: End) -> Outcome {
        self.call.machine.free_block(block, how);
        self.release(self.geometry.chunk(block.value))
    }

    pub fn release(&mut self, chunk: u64) -> Outcome {
        let size_word = self.get(chunk, Field::Size)?;
        let size = size_word & !FLAGS;
        if size_word & MAPPED != 0 {
            return self.unmap(chunk, size);
        }
        self.require(self.could_be_chunk(chunk, size), "free(): invalid pointer")?;
        let is_a_size = size >= self.geometry.smallest() && size.is_multiple_of(ALIGNMENT);
        self.require(is_a_size, "free(): invalid size")?;
        self.require_not_in_tcache(chunk, size)?;
        if self.put_in_tcache(chunk, size)? {
            return Ok(());
        }
        if let Some(bin) = self.geometry.fastbin(size) {
            return self.put_in_fastbin(chunk, size, bin);
        }
        self.require_freeable(chunk, size)?;
        let merged = self.merge(chunk, size, "corrupted size vs. prev_size while consolidating")?;
        if merged >= LARGE_RELEASE {
            self.empty_fastbins()?;
            self.trim()?;
        }
        Ok(())
    }

    fn require_freeable(&mut self, chunk: u64, size: u64) -> Outcome {
        let (top, next) = (self.heap().top, chunk.wrapping_add(size));
        self.require(chunk != top, "double free or corruption (top)")?;
        let end = top.saturating_add(self.top_size()?);
        self.require(next < end, "double free or corruption (out)")?;
        let next_size = self.get(next, Field::Size)?;
        self.require(next_size & PREVIOUS_IN_USE != 0, "double free or corruption (!prev)")?;
        let plausible = self.is_plausible(next_size);
        self.require(plausible, "free(): invalid next size (normal)")
    }

    /// Joins the chunk to its free neighbours or to the top, and returns the size of the whole.
    pub fn merge(&mut self, chunk: u64, size: u64, if_corrupted: &'static str) -> Outcome<u64> {
        let next = chunk.wrapping_add(size);
        let next_size = self.size(next)?;
        let mut start = chunk;
        if self.get(chunk, Field::Size)? & PREVIOUS_IN_USE == 0 {
            let previous_size = self.get(chunk, Field::PreviousSize)?;
            start = chunk.wrapping_sub(previous_size);
            let agrees = self.size(start)? == previous_size;
            self.require(agrees, if_corrupted)?;
            self.unlink(start)?;
        }
        let mut whole = next.wrapping_sub(start);
        if next == self.heap().top {
            whole = whole.wrapping_add(next_size);
            return self.set_top(start, whole).map(|()| whole);
        }
        if self.is_in_use(next, next_size)? {
            self.set_in_use(chunk, size, false)?;
        } else {
            whole = whole.wrapping_add(self.unlink(next)?);
        }
        self.put_in_unsorted(start, whole, "free(): corrupted unsorted chunks").map(|()| whole)
    }
}
