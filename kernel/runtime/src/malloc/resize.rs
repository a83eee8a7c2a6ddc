//! Changing a chunk's size where it lies, and cutting an aligned one out of a larger.

use super::arena::Arena;
use super::geometry::{Field, MAPPED};
use crate::call::Outcome;

impl Arena<'_, '_> {
    pub fn usable_size(&mut self, chunk: u64) -> Outcome<u64> {
        let overhead = self.geometry.word * if self.is_mapped(chunk)? { 2 } else { 1 };
        Ok(self.size(chunk)?.saturating_sub(overhead))
    }

    /// Says whether the chunk now holds the request.
    pub fn resize_in_place(&mut self, chunk: u64, request: u64) -> Outcome<bool> {
        let size = self.size(chunk)?;
        self.require(self.could_be_chunk(chunk, size), "realloc(): invalid pointer")?;
        let Some(wanted) = self.geometry.size_for(request) else { return Ok(false) };
        if self.is_mapped(chunk)? {
            return self.remap(chunk, size, wanted);
        }
        let plausible = self.is_plausible(size);
        self.require(plausible, "realloc(): invalid old size")?;
        let next = chunk + size;
        let next_word = self.get(next, Field::Size)?;
        let plausible = self.is_plausible(next_word);
        self.require(plausible, "realloc(): invalid next size")?;
        let joined = size + self.size(next)?;
        if size >= wanted {
            self.keep_start(chunk, size, wanted)?;
        } else if next == self.heap().top {
            if joined < wanted + self.geometry.smallest() {
                return Ok(false);
            }
            self.resize(chunk, wanted)?;
            self.set_top(chunk + wanted, joined - wanted)?;
        } else if joined >= wanted && !self.is_in_use(next, joined - size)? {
            self.unlink(next)?;
            self.keep_start(chunk, joined, wanted)?;
        } else {
            return Ok(false);
        }
        Ok(true)
    }

    /// When the block found for a growing chunk is its upper neighbour, the two become one.
    pub fn absorb_if_next(
        &mut self,
        chunk: u64,
        size: u64,
        found: u64,
        request: u64,
    ) -> Outcome<bool> {
        let next = self.geometry.chunk(found);
        let wanted = self.geometry.size_for(request);
        let Some(wanted) = wanted.filter(|_| next == chunk + size) else { return Ok(false) };
        if self.is_mapped(chunk)? || self.is_mapped(next)? {
            return Ok(false);
        }
        let joined = size + self.size(next)?;
        self.keep_start(chunk, joined, wanted).map(|()| true)
    }

    /// Keeps `wanted` of the `size` bytes at the chunk, and frees the rest if it makes a chunk.
    pub fn keep_start(&mut self, chunk: u64, size: u64, wanted: u64) -> Outcome {
        self.set_in_use(chunk, size, true)?;
        if size < wanted + self.geometry.smallest() {
            return self.resize(chunk, size);
        }
        self.resize(chunk, wanted)?;
        self.set_size(chunk + wanted, size - wanted)?;
        self.release(chunk + wanted)
    }

    /// `alignment` is a power of two.
    pub fn allocate_aligned(&mut self, alignment: u64, request: u64) -> Outcome<Option<u64>> {
        let Some(wanted) = self.geometry.size_for(request) else { return Ok(None) };
        let smallest = self.geometry.smallest();
        let Some(found) = self.allocate(wanted.saturating_add(alignment + smallest))? else {
            return Ok(None);
        };
        let mut chunk = self.geometry.chunk(self.geometry.block(found).next_multiple_of(alignment));
        if chunk != found && chunk - found < smallest {
            chunk += alignment;
        }
        let lead = chunk - found;
        let size = self.size(found)?.saturating_sub(lead);
        if self.is_mapped(found)? {
            let offset = self.get(found, Field::PreviousSize)? + lead;
            self.set(chunk, Field::PreviousSize, offset)?;
            return self.set(chunk, Field::Size, size | MAPPED).map(|()| Some(chunk));
        }
        if lead > 0 {
            self.set_size(chunk, size)?;
            self.resize(found, lead)?;
            self.release(found)?;
        }
        if size > wanted + smallest {
            self.keep_start(chunk, size, wanted)?;
        }
        Ok(Some(chunk))
    }
}
