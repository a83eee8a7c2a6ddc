//! The singly linked lists, whose chunks still count as in use: the tcache and the fastbins.

use super::Purpose;
use super::arena::Arena;
use super::geometry::{FASTBIN_COUNT, Field, TCACHE_DEPTH};
use crate::call::Outcome;

/// glibc draws this at random when the process starts.
const TCACHE_KEY: u64 = 0x9d4c_31e7_5b8a_f263;

impl Arena<'_, '_> {
    pub fn make_tcache(&mut self) -> Outcome {
        let bytes = self.geometry.tcache_size();
        if let Some(chunk) = self.allocate(bytes)? {
            let block = self.geometry.block(chunk);
            self.heap().tcache = block;
            self.heap().purposes.push((block, Purpose::Tcache));
            self.call.fill(block.into(), 0, bytes)?;
        }
        Ok(())
    }

    fn next_in_list(&mut self, chunk: u64) -> Outcome<u64> {
        let (place, link) = (self.geometry.block(chunk), self.get(chunk, Field::Forward)?);
        Ok(self.heap().scramble(place, link))
    }

    fn set_next_in_list(&mut self, chunk: u64, next: u64) -> Outcome {
        let place = self.geometry.block(chunk);
        let link = self.heap().scramble(place, next);
        self.set(chunk, Field::Forward, link)
    }

    fn key(&self) -> u64 {
        TCACHE_KEY >> (64 - 8 * self.geometry.word)
    }

    /// Where the tcache keeps the count and the first block for a size.
    fn tcache_places(&mut self, size: u64) -> Option<(u64, u64)> {
        let tcache = Some(self.heap().tcache).filter(|&tcache| tcache != 0)?;
        let bin = self.geometry.tcache_bin(size)?;
        Some((self.geometry.tcache_count(tcache, bin), self.geometry.tcache_head(tcache, bin)))
    }

    pub fn tcache_has_room(&mut self, size: u64) -> Outcome<bool> {
        let Some((count_at, _)) = self.tcache_places(size) else { return Ok(false) };
        Ok(self.call.load_unchecked(count_at, 2)? < TCACHE_DEPTH)
    }

    /// Says whether there was room.
    pub fn put_in_tcache(&mut self, chunk: u64, size: u64) -> Outcome<bool> {
        let Some((count_at, head_at)) = self.tcache_places(size) else { return Ok(false) };
        let count = self.call.load_unchecked(count_at, 2)?;
        if count >= TCACHE_DEPTH {
            return Ok(false);
        }
        let first = self.call.load_unchecked(head_at, self.geometry.word)?;
        self.set(chunk, Field::Back, self.key())?;
        self.set_next_in_list(chunk, first)?;
        self.call.store_unchecked(head_at, self.geometry.word, self.geometry.block(chunk))?;
        self.call.store_unchecked(count_at, 2, count + 1).map(|()| true)
    }

    pub fn take_from_tcache(&mut self, size: u64) -> Outcome<Option<u64>> {
        let Some((count_at, head_at)) = self.tcache_places(size) else { return Ok(None) };
        let count = self.call.load_unchecked(count_at, 2)?;
        if count == 0 {
            return Ok(None);
        }
        let chunk = self.geometry.chunk(self.call.load_unchecked(head_at, self.geometry.word)?);
        self.require(self.geometry.is_aligned(chunk), "malloc(): unaligned tcache chunk detected")?;
        let next = self.next_in_list(chunk)?;
        self.call.store_unchecked(head_at, self.geometry.word, next)?;
        self.call.store_unchecked(count_at, 2, count - 1)?;
        self.set(chunk, Field::Back, 0).map(|()| Some(chunk))
    }

    pub fn require_not_in_tcache(&mut self, chunk: u64, size: u64) -> Outcome {
        let Some((_, head_at)) = self.tcache_places(size) else { return Ok(()) };
        if self.get(chunk, Field::Back)? != self.key() {
            return Ok(());
        }
        let (mut block, mut seen) = (self.call.load_unchecked(head_at, self.geometry.word)?, 0);
        while block != 0 {
            let listed = self.geometry.chunk(block);
            self.require(seen < TCACHE_DEPTH, "free(): too many chunks detected in tcache")?;
            let aligned = self.geometry.is_aligned(listed);
            self.require(aligned, "free(): unaligned chunk detected in tcache 2")?;
            self.require(listed != chunk, "free(): double free detected in tcache 2")?;
            (block, seen) = (self.next_in_list(listed)?, seen + 1);
        }
        Ok(())
    }

    /// Only the first of the list is compared, so freeing A, B, A passes and makes a cycle.
    pub fn put_in_fastbin(&mut self, chunk: u64, size: u64, bin: usize) -> Outcome {
        let next_size = self.get(chunk + size, Field::Size)?;
        let plausible = self.is_plausible(next_size);
        self.require(plausible, "free(): invalid next size (fast)")?;
        let first = self.heap().fastbins[bin];
        self.require(first != chunk, "double free or corruption (fasttop)")?;
        self.heap().fastbins[bin] = chunk;
        self.heap().has_fast_chunks = true;
        self.set_next_in_list(chunk, first)
    }

    fn pop_fastbin(&mut self, bin: usize, if_unaligned: &'static str) -> Outcome<Option<u64>> {
        let chunk = self.heap().fastbins[bin];
        if chunk == 0 {
            return Ok(None);
        }
        self.require(self.geometry.is_aligned(chunk), if_unaligned)?;
        self.heap().fastbins[bin] = self.next_in_list(chunk)?;
        Ok(Some(chunk))
    }

    fn require_belongs(&mut self, chunk: u64, bin: usize, message: &'static str) -> Outcome {
        let size = self.size(chunk)?;
        self.require(self.geometry.fastbin(size) == Some(bin), message)
    }

    /// Others of the same size move up to the tcache meanwhile.
    pub fn take_from_fastbin(&mut self, size: u64) -> Outcome<Option<u64>> {
        let Some(bin) = self.geometry.fastbin(size) else { return Ok(None) };
        let Some(chunk) = self.pop_fastbin(bin, "malloc(): unaligned fastbin chunk detected 2")?
        else {
            return Ok(None);
        };
        self.require_belongs(chunk, bin, "malloc(): memory corruption (fast)")?;
        while self.tcache_has_room(size)?
            && let Some(other) =
                self.pop_fastbin(bin, "malloc(): unaligned fastbin chunk detected 3")?
        {
            self.put_in_tcache(other, size)?;
        }
        Ok(Some(chunk))
    }

    /// Frees every chunk in the fastbins for good, so that it merges with its neighbours.
    pub fn empty_fastbins(&mut self) -> Outcome {
        const UNALIGNED: &str = "malloc_consolidate(): unaligned fastbin chunk detected";
        if !std::mem::take(&mut self.heap().has_fast_chunks) {
            return Ok(());
        }
        let mut steps = 0;
        for bin in 0..FASTBIN_COUNT {
            while let Some(chunk) = self.pop_fastbin(bin, UNALIGNED)? {
                self.count_step(&mut steps)?;
                self.require_belongs(chunk, bin, "malloc_consolidate(): invalid chunk size")?;
                let size = self.size(chunk)?;
                self.merge(chunk, size, "corrupted size vs. prev_size in fastbins")?;
            }
        }
        Ok(())
    }
}
