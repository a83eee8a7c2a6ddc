//! Finding a chunk: the lists are tried in glibc's order, and then the top is cut.

use super::arena::Arena;
use super::geometry::{Field, PREVIOUS_IN_USE, UNSORTED_BIN};
use crate::call::Outcome;

impl Arena<'_, '_> {
    /// The tcache is tried first by malloc alone: calloc and realloc start here.
    pub fn allocate(&mut self, request: u64) -> Outcome<Option<u64>> {
        let Some(size) = self.geometry.size_for(request) else { return Ok(None) };
        if let Some(chunk) = self.take_from_fastbin(size)? {
            return Ok(Some(chunk));
        }
        if !self.geometry.is_small(size) {
            self.empty_fastbins()?;
        } else if let Some(chunk) = self.take_from_small_bin(size)? {
            return Ok(Some(chunk));
        }
        loop {
            for source in [Self::sort_unsorted, Self::split_from_bins, Self::cut_from_top] {
                if let Some(chunk) = source(self, size)? {
                    return Ok(Some(chunk));
                }
            }
            if !self.heap().has_fast_chunks {
                return self.allocate_from_system(size);
            }
            self.empty_fastbins()?;
        }
    }

    fn pop_small_bin(&mut self, size: u64) -> Outcome<Option<u64>> {
        let Some(chunk) = self.last_of(self.geometry.bin(size))? else { return Ok(None) };
        self.remove(chunk, "malloc(): smallbin double linked list corrupted")?;
        self.set_in_use(chunk, size, true).map(|()| Some(chunk))
    }

    /// Others of the same size move up to the tcache meanwhile.
    fn take_from_small_bin(&mut self, size: u64) -> Outcome<Option<u64>> {
        let Some(chunk) = self.pop_small_bin(size)? else { return Ok(None) };
        while self.tcache_has_room(size)?
            && let Some(other) = self.pop_small_bin(size)?
        {
            self.put_in_tcache(other, size)?;
        }
        Ok(Some(chunk))
    }

    /// Returns the chunk's size.
    fn remove_from_unsorted(&mut self, chunk: u64) -> Outcome<u64> {
        let size = self.size(chunk)?;
        let plausible = self.is_plausible(size);
        self.require(plausible, "malloc(): invalid size (unsorted)")?;
        let next_size = self.get(chunk + size, Field::Size)?;
        let plausible = self.is_plausible(next_size | PREVIOUS_IN_USE);
        self.require(plausible, "malloc(): invalid next size (unsorted)")?;
        let repeated = self.get(chunk + size, Field::PreviousSize)?;
        self.require(repeated == size, "malloc(): mismatching next->prev_size (unsorted)")?;
        self.remove(chunk, "malloc(): unsorted double linked list corrupted")?;
        let in_use = self.is_in_use(chunk, size)?;
        self.require(!in_use, "malloc(): invalid next->prev_inuse (unsorted)").map(|()| size)
    }

    /// Moves chunks to their own bins, oldest first, until one is just right.
    fn sort_unsorted(&mut self, wanted: u64) -> Outcome<Option<u64>> {
        const MOST_AT_ONCE: usize = 10_000;
        let (mut cached, mut sorted) = (false, 0);
        while sorted < MOST_AT_ONCE
            && let Some(chunk) = self.last_of(UNSORTED_BIN)?
        {
            let size = self.remove_from_unsorted(chunk)?;
            // A run of small requests is cut from one chunk, so that they lie together.
            if chunk == self.heap().last_remainder
                && self.geometry.is_small(wanted)
                && size > wanted + self.geometry.smallest()
                && self.last_of(UNSORTED_BIN)?.is_none()
            {
                self.heap().last_remainder = chunk + wanted;
                return self.split(chunk, size, wanted).map(|()| Some(chunk));
            }
            if size != wanted {
                self.put_in_bin(chunk, size)?;
                sorted += 1;
                continue;
            }
            self.set_in_use(chunk, size, true)?;
            if !self.put_in_tcache(chunk, size)? {
                return Ok(Some(chunk));
            }
            cached = true;
        }
        if cached { self.take_from_tcache(wanted) } else { Ok(None) }
    }

    fn split_from_bins(&mut self, wanted: u64) -> Outcome<Option<u64>> {
        let (own_bin, is_small) = (self.geometry.bin(wanted), self.geometry.is_small(wanted));
        let mut found = if is_small { None } else { self.best_fit(own_bin, wanted)? };
        while found.is_none() {
            let larger_bins = self.heap().used_bins >> (own_bin + 1);
            if larger_bins == 0 {
                break;
            }
            let bin = own_bin + 1 + larger_bins.trailing_zeros() as usize;
            found = self.last_of(bin)?;
            if found.is_none() {
                self.heap().used_bins &= !(1 << bin);
            }
        }
        let Some(chunk) = found else { return Ok(None) };
        let size = self.unlink(chunk)?;
        if is_small && size >= wanted + self.geometry.smallest() {
            self.heap().last_remainder = chunk + wanted;
        }
        self.split(chunk, size, wanted).map(|()| Some(chunk))
    }

    /// Uses the start of a free chunk that is in no bin. A rest too small to be a chunk goes too.
    fn split(&mut self, chunk: u64, size: u64, wanted: u64) -> Outcome {
        if size < wanted + self.geometry.smallest() {
            return self.set_in_use(chunk, size, true);
        }
        self.set_size(chunk, wanted)?;
        self.put_in_unsorted(chunk + wanted, size - wanted, "malloc(): corrupted unsorted chunks")
    }

    pub fn top_size(&mut self) -> Outcome<u64> {
        match self.heap().top {
            0 => Ok(0),
            top => self.size(top),
        }
    }

    pub fn cut_from_top(&mut self, wanted: u64) -> Outcome<Option<u64>> {
        let (top, size) = (self.heap().top, self.top_size()?);
        let plausible = size <= self.heap().size;
        self.require(plausible, "malloc(): corrupted top size")?;
        if size < wanted + self.geometry.smallest() {
            return Ok(None);
        }
        self.set_size(top, wanted)?;
        self.set_top(top + wanted, size - wanted).map(|()| Some(top))
    }

    pub fn set_top(&mut self, top: u64, size: u64) -> Outcome {
        self.heap().top = top;
        self.set_size(top, size)
    }
}
