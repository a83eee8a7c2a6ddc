//! Checked reads and writes of many bytes at once, as the library makes them.

use super::access::Reading;
use crate::Machine;
use crate::finding::Fault;
use crate::memory::state;
use crate::objects::Object;
use crate::word::{Tag, Word};

impl Machine {
    /// Makes the findings that reading these bytes would.
    pub fn check_read(&mut self, pointer: Word, size: u64, how: Reading) -> Result<(), Fault> {
        if !self.prepare_read(pointer, size)? {
            self.check_states_at(pointer.value, size as usize, how);
        }
        Ok(())
    }

    pub fn read(&mut self, pointer: Word, into: &mut [u8], how: Reading) -> Result<(), Fault> {
        self.check_read(pointer, into.len() as u64, how)?;
        self.memory.read(pointer.value, into);
        Ok(())
    }

    /// How many bytes come before a zero, which is checked too; or `most` if none of those is zero.
    pub fn string_length(&mut self, pointer: Word, most: u64) -> Result<u64, Fault> {
        let length = self.search(pointer.value, most, |bytes| memchr::memchr(0, bytes));
        let size = most.min(length + 1);
        if !self.objects.plainly_holds(pointer.tag, pointer.value, size as u32) {
            self.blame_unset_bytes(pointer, size);
        }
        self.check_read(pointer, size, Reading::Use).map(|()| length)
    }

    /// A string that runs through unset bytes on its way out of its object is blamed on those,
    /// since whether it gets that far depends on what they happen to hold.
    fn blame_unset_bytes(&mut self, pointer: Word, size: u64) {
        let object = pointer.tag.object().and_then(|id| self.objects.get(id));
        if let Some(Object { range, ended: None, .. }) = object
            && range.contains(&pointer.value)
            && let inside = range.end - pointer.value
            && inside < size
        {
            self.check_states_at(pointer.value, inside as usize, Reading::Use);
        }
    }

    /// How many bytes come before the one that `find` picks, or the first that is not mapped; at
    /// most `most`. It is shown them a stretch at a time, unchecked.
    #[inline]
    pub fn search(
        &mut self,
        address: u64,
        most: u64,
        mut find: impl FnMut(&[u8]) -> Option<usize>,
    ) -> u64 {
        let mut passed = 0;
        loop {
            let bytes = self.memory.rest_of_page(address.wrapping_add(passed));
            let length = (bytes.len() as u64).min(most - passed) as usize;
            match find(&bytes[..length]) {
                Some(index) => return passed + index as u64,
                None if length == 0 => return passed,
                None => passed += length as u64,
            }
        }
    }

    /// As [`Machine::search`], through two places in step. The stretches are of one length.
    #[inline]
    pub fn search_both(
        &mut self,
        addresses: [u64; 2],
        most: u64,
        find: impl Fn(&[u8], &[u8]) -> Option<usize>,
    ) -> u64 {
        let mut passed = 0;
        loop {
            let [a, b] = self.memory.rest_of_pages(addresses.map(|it| it.wrapping_add(passed)));
            let length = (a.len().min(b.len()) as u64).min(most - passed) as usize;
            match find(&a[..length], &b[..length]) {
                Some(index) => return passed + index as u64,
                None if length == 0 => return passed,
                None => passed += length as u64,
            }
        }
    }

    pub fn write(&mut self, pointer: Word, bytes: &[u8]) -> Result<(), Fault> {
        self.prepare_write(pointer, bytes.len() as u64)?;
        self.memory.write(pointer.value, bytes);
        Ok(())
    }

    /// As `memset`. Whole pages cost next to nothing.
    pub fn fill(&mut self, pointer: Word, size: u64, byte: u8) -> Result<(), Fault> {
        self.prepare_write(pointer, size)?;
        self.memory.fill(pointer.value, size as usize, Some(byte), state::SET);
        Ok(())
    }

    /// As `memmove`: unset bytes stay unset, and pointers keep their objects.
    pub fn copy(&mut self, to: Word, from: Word, size: u64) -> Result<(), Fault> {
        if self.copy_plainly(to, from, size).is_some() {
            return Ok(());
        }
        if !self.prepare_read(from, size)? && from.tag == Tag::NONE {
            self.check_not_freed(from.value, size, false);
        }
        self.prepare_write(to, size)?;
        self.memory.copy(to.value, from.value, size as usize);
        Ok(())
    }

    /// For one `int` or word, as `qsort` mostly moves.
    #[inline]
    fn copy_plainly(&mut self, to: Word, from: Word, size: u64) -> Option<()> {
        let size = usize::try_from(size).ok()?;
        let word = self.load_plainly(from, size)?;
        if self.memory.all_states(from.value, size) & state::REPORTED != 0 {
            return None;
        }
        self.store_plainly(to, size, word)
    }

    /// Gives whether the bytes lie outside the pointer's object.
    #[inline(always)]
    fn prepare_read(&mut self, pointer: Word, size: u64) -> Result<bool, Fault> {
        let is_stray = self.check_object(pointer, size, false);
        if size > self.memory.rest_of_page(pointer.value).len() as u64
            && self.memory.regions.first_refused(pointer.value, size, false).is_some()
        {
            return Err(self.refuse_access(pointer, size, false));
        }
        Ok(is_stray)
    }

    #[inline(always)]
    fn check_states_at(&mut self, address: u64, size: usize, how: Reading) {
        let suspect = if how == Reading::Copy { state::FREED } else { state::FREED | state::UNSET };
        if self.memory.all_states(address, size) & suspect != 0 {
            std::hint::cold_path();
            let mut states = vec![0; size];
            self.memory.read_states(address, &mut states);
            self.check_states(address, &states, how);
        }
    }
}
