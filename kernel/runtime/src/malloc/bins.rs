//! The doubly linked lists: the unsorted bin, the small bins and the large bins.

use super::arena::Arena;
use super::geometry::{Field, UNSORTED_BIN};
use crate::call::Outcome;

impl Arena<'_, '_> {
    pub fn link(&mut self, earlier: u64, later: u64) -> Outcome {
        self.set(earlier, Field::Forward, later)?;
        self.set(later, Field::Back, earlier)
    }

    fn link_sizes(&mut self, larger: u64, smaller: u64) -> Outcome {
        self.set(larger, Field::Smaller, smaller)?;
        self.set(smaller, Field::Larger, larger)
    }

    fn insert_before(&mut self, later: u64, chunk: u64) -> Outcome {
        let earlier = self.get(later, Field::Back)?;
        self.link(earlier, chunk)?;
        self.link(chunk, later)
    }

    /// The oldest chunk of a bin; in a large bin, the smallest.
    pub fn last_of(&mut self, bin: usize) -> Outcome<Option<u64>> {
        let head = self.bin_head(bin);
        Ok(Some(self.get(head, Field::Back)?).filter(|&last| last != head))
    }

    /// Whether both neighbours along these links point back at the chunk.
    fn is_linked(&mut self, chunk: u64, onward: Field, back: Field) -> Outcome<bool> {
        let (next, previous) = (self.get(chunk, onward)?, self.get(chunk, back)?);
        Ok(self.get(next, back)? == chunk && self.get(previous, onward)? == chunk)
    }

    pub fn remove(&mut self, chunk: u64, if_corrupted: &'static str) -> Outcome {
        let linked = self.is_linked(chunk, Field::Forward, Field::Back)?;
        self.require(linked, if_corrupted)?;
        let (earlier, later) = (self.get(chunk, Field::Back)?, self.get(chunk, Field::Forward)?);
        self.link(earlier, later)
    }

    /// Takes a free chunk out of whichever bin holds it, and returns its size.
    pub fn unlink(&mut self, chunk: u64) -> Outcome<u64> {
        let size = self.size(chunk)?;
        let repeated = self.get(chunk.wrapping_add(size), Field::PreviousSize)?;
        self.require(repeated == size, "corrupted size vs. prev_size")?;
        self.remove(chunk, "corrupted double-linked list")?;
        if !self.geometry.is_small(size) && self.get(chunk, Field::Smaller)? != 0 {
            self.leave_size_ring(chunk)?;
        }
        Ok(size)
    }

    /// The next chunk of the same size, if there is one, takes the place.
    fn leave_size_ring(&mut self, chunk: u64) -> Outcome {
        let linked = self.is_linked(chunk, Field::Smaller, Field::Larger)?;
        self.require(linked, "corrupted double-linked list (not small)")?;
        let (smaller, larger) = (self.get(chunk, Field::Smaller)?, self.get(chunk, Field::Larger)?);
        let heir = self.get(chunk, Field::Forward)?;
        if self.get(heir, Field::Smaller)? != 0 {
            self.link_sizes(larger, smaller)
        } else if smaller == chunk {
            self.link_sizes(heir, heir)
        } else {
            self.link_sizes(larger, heir)?;
            self.link_sizes(heir, smaller)
        }
    }

    pub fn put_in_unsorted(
        &mut self,
        chunk: u64,
        size: u64,
        if_corrupted: &'static str,
    ) -> Outcome {
        let head = self.bin_head(UNSORTED_BIN);
        let first = self.get(head, Field::Forward)?;
        let linked = self.get(first, Field::Back)? == head;
        self.require(linked, if_corrupted)?;
        self.insert_before(first, chunk)?;
        if !self.geometry.is_small(size) {
            self.set(chunk, Field::Smaller, 0)?;
            self.set(chunk, Field::Larger, 0)?;
        }
        self.set_size(chunk, size)?;
        self.set(chunk.wrapping_add(size), Field::PreviousSize, size)
    }

    pub fn put_in_bin(&mut self, chunk: u64, size: u64) -> Outcome {
        let bin = self.geometry.bin(size);
        self.heap().used_bins |= 1 << bin;
        let later = match self.geometry.is_small(size) {
            true => self.get(self.bin_head(bin), Field::Forward)?,
            false => self.join_large_bin(chunk, size, bin)?,
        };
        self.insert_before(later, chunk)
    }

    /// A large bin runs from its largest chunk down. Returns the one that the new chunk precedes.
    fn join_large_bin(&mut self, chunk: u64, size: u64, bin: usize) -> Outcome<u64> {
        let head = self.bin_head(bin);
        let Some(smallest) = self.last_of(bin)? else {
            return self.link_sizes(chunk, chunk).map(|()| head);
        };
        let mut rival = self.get(head, Field::Forward)?;
        let goes_last = size < self.size(smallest)?;
        let mut steps = 0;
        while !goes_last && size < self.size(rival)? {
            self.count_step(&mut steps)?;
            rival = self.get(rival, Field::Smaller)?;
        }
        if size == self.size(rival)? {
            return self.get(rival, Field::Forward);
        }
        let larger = self.get(rival, Field::Larger)?;
        self.link_sizes(larger, chunk)?;
        self.link_sizes(chunk, rival)?;
        Ok(if goes_last { head } else { rival })
    }

    /// The smallest chunk of a large bin that is big enough; of two alike, the second.
    pub fn best_fit(&mut self, bin: usize, size: u64) -> Outcome<Option<u64>> {
        let Some(last) = self.last_of(bin)? else { return Ok(None) };
        let largest = self.get(self.bin_head(bin), Field::Forward)?;
        if self.size(largest)? < size {
            return Ok(None);
        }
        let (mut fit, mut steps) = (self.get(largest, Field::Larger)?, 0);
        while self.size(fit)? < size {
            self.count_step(&mut steps)?;
            fit = self.get(fit, Field::Larger)?;
        }
        let second = self.get(fit, Field::Forward)?;
        Ok(Some(if fit != last && self.size(second)? == self.size(fit)? { second } else { fit }))
    }
}
