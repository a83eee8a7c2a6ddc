//! The memory between the program and libc: the heap grows up into it, and mappings down.

use std::ops::Range;

use program::object::Permissions;
use program::target::PAGE_SIZE;

use crate::call::Call;
use crate::libc::statics;

/// For the heap and all mappings together.
pub const MAX_HEAP: u64 = 1 << 30;
/// Each separate mapping slows the making of the next.
const MAX_REGIONS: usize = 4096;

const DATA: Permissions = Permissions { write: true, execute: false };

impl Call<'_> {
    pub fn program_break(&self) -> u64 {
        self.system.program_break
    }

    fn room_for_mappings(&self) -> Range<u64> {
        self.program_break().next_multiple_of(PAGE_SIZE)..statics::start(self.target())
    }

    /// In order of address, and cut to the room that they have.
    pub fn mappings(&self) -> impl DoubleEndedIterator<Item = Range<u64>> {
        let room = self.room_for_mappings();
        let regions = self.machine.regions().iter().map(|region| &region.range);
        let within = regions.map(move |range| range.start.max(room.start)..range.end.min(room.end));
        within.filter(|range| !range.is_empty())
    }

    fn may_grow_by(&mut self, bytes: u64) -> bool {
        self.spend(self.machine.regions().len() as u64 * 64);
        let heap = self.program_break() - self.machine.image().heap_start;
        let used = heap + self.mappings().map(|range| range.end - range.start).sum::<u64>();
        bytes <= MAX_HEAP.saturating_sub(used) && self.machine.regions().len() < MAX_REGIONS
    }

    /// Says whether the system allows it.
    pub fn set_program_break(&mut self, new: u64) -> bool {
        let old = self.program_break();
        let ceiling = self.mappings().next().map_or(self.room_for_mappings().end, |low| low.start);
        if !(self.machine.image().heap_start..ceiling).contains(&new)
            || new > old && !self.may_grow_by(new - old)
        {
            return false;
        }
        let [old_end, new_end] = [old, new].map(|end| end.next_multiple_of(PAGE_SIZE));
        self.machine.map(old_end..new_end, DATA);
        self.machine.unmap(new_end..old_end);
        self.system.program_break = new;
        true
    }

    /// Maps zeroed pages in the highest gap that holds them.
    pub fn map(&mut self, length: u64) -> Option<u64> {
        if !self.may_grow_by(length) {
            return None;
        }
        let (room, length) = (self.room_for_mappings(), length.next_multiple_of(PAGE_SIZE));
        let mut end = room.end;
        for mapping in self.mappings().rev() {
            if end - mapping.end >= length {
                break;
            }
            end = mapping.start;
        }
        let start = end.checked_sub(length).filter(|&start| start >= room.start)?;
        self.machine.map(start..end, DATA);
        Some(start)
    }

    /// Maps these very pages, and says whether they were free and the system allowed it.
    pub fn map_at(&mut self, pages: Range<u64>) -> bool {
        let room = self.room_for_mappings();
        let is_free = room.start <= pages.start
            && pages.end <= room.end
            && !self.mappings().any(|other| machine::overlap(&other, &pages));
        let is_allowed = is_free && self.may_grow_by(pages.end - pages.start);
        if is_allowed {
            self.machine.map(pages, DATA);
        }
        is_allowed
    }

    /// Leaves alone whatever is not one of the program's own mappings.
    pub fn unmap(&mut self, start: u64, length: u64) {
        let room = self.room_for_mappings();
        let range = start.max(room.start)..start.saturating_add(length).min(room.end);
        self.spend(range.end.saturating_sub(range.start).min(MAX_HEAP) / 64);
        self.machine.unmap(range);
    }
}
