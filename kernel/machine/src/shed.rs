//! Lets a live process forget the cells that nothing leads to any more.
//!
//! Whatever might be an address counts as one, at any alignment, since pointers to functions and
//! those of assembly have no tags.

use std::ops::Range;
use std::sync::Arc;

use program::link::{Reach, live_addresses};
use program::object::Language;
use program::target::PAGE_SIZE;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::Machine;
use crate::finding::Detail;
use crate::memory::state;
use crate::objects::{Object, Origin};
use crate::word::{ObjectId, Tag, Word};

const PAGE: usize = PAGE_SIZE as usize;
/// In an object of this many bytes, a word with no tag is most likely a number.
const BULK: u64 = 1024;

impl Machine {
    /// Call it between cells. `pointers` are those that the host keeps for the guest, and `code`
    /// the instructions that it may yet describe. Gives how many bytes it searched.
    pub fn shed(&mut self, pointers: &[Word], code: &[u64]) -> u64 {
        let mut search = Search {
            machine: self,
            reach: Reach::new(&self.image),
            bulk: self.bulk(),
            pointed_to: FxHashSet::default(),
            bytes_searched: 0,
        };
        pointers.iter().for_each(|&pointer| search.pointer(pointer));
        search.registers();
        search.memory();
        let Search { mut reach, pointed_to, bytes_searched, .. } = search;
        code.iter().for_each(|&pc| reach.mention(pc));
        self.mention_calls(&mut reach);
        let unwanted = self.unwanted_records(&pointed_to);
        for (_, object) in self.objects.iter().filter(|(id, _)| !unwanted.contains(id)) {
            reach.mention(object.made.pc);
            object.ended.iter().for_each(|(_, moment)| reach.mention(moment.pc));
            object.used_as.iter().for_each(|&(pc, _)| reach.mention(pc));
        }
        let (image, lost) = reach.finish();
        self.objects.forget(|id, object| match object.origin {
            Origin::Global { .. } => image.site(object.range.start).is_none(),
            _ => unwanted.contains(&id),
        });
        self.unload(Arc::new(image), &lost);
        bytes_searched
    }

    /// What a later finding about a register may name.
    fn mention_calls(&self, reach: &mut Reach) {
        let mut calls = vec![self.convention.last_call, self.convention.destroyer];
        if let Some((_, finding)) = &self.convention.suspicion {
            reach.mention(finding.pc);
            if let Detail::NotRestored { call, .. } = finding.detail {
                calls.push(call);
            }
        }
        for call in calls.iter().chain(&self.calls.stack) {
            reach.mention(call.function);
            reach.mention(call.call_site);
        }
        reach.mention(self.previous_pc);
    }

    /// The ended objects that no pointer came from, but for the last block freed at each address.
    fn unwanted_records(&self, pointed_to: &FxHashSet<ObjectId>) -> FxHashSet<ObjectId> {
        let mut ended: Vec<_> = self.objects.iter().filter(|it| it.1.ended.is_some()).collect();
        ended.sort_by_key(|(_, object)| object.ended.map(|(_, moment)| moment.step));
        let mut covered_to = FxHashMap::default();
        let mut is_found_by_address = |Object { origin, range, .. }: &Object| {
            let is_last = matches!(origin, Origin::Heap { .. })
                && covered_to.get(&range.start).is_none_or(|&end| end < range.end);
            if is_last {
                covered_to.insert(range.start, range.end);
            }
            is_last
        };
        let newest_first = ended.into_iter().rev();
        newest_first
            .filter(|(id, object)| !is_found_by_address(object) && !pointed_to.contains(id))
            .map(|(id, _)| id)
            .collect()
    }

    /// The bytes of the large objects, in order and apart.
    fn bulk(&self) -> Vec<Range<u64>> {
        let ranges = self.objects.iter().map(|(_, object)| object.range.clone());
        let mut ranges: Vec<_> = ranges.filter(|range| range.end - range.start >= BULK).collect();
        ranges.sort_by_key(|range| range.start);
        ranges.dedup_by(|above, below| {
            let meets = above.start <= below.end;
            if meets {
                below.end = below.end.max(above.end);
            }
            meets
        });
        ranges
    }
}

struct Search<'a> {
    machine: &'a Machine,
    reach: Reach<'a>,
    bulk: Vec<Range<u64>>,
    pointed_to: FxHashSet<ObjectId>,
    bytes_searched: u64,
}

impl Search<'_> {
    fn pointer(&mut self, pointer: Word) {
        self.reach.pointer(pointer.value);
        self.tag(pointer.tag);
    }

    /// A pointer holds its object however far it has strayed.
    fn tag(&mut self, tag: Tag) {
        if let Some(id) = tag.object()
            && self.pointed_to.insert(id)
            && let Some(object) = self.machine.objects.get(id)
        {
            self.reach.pointer(object.range.start);
        }
    }

    fn registers(&mut self) {
        let cpu = &self.machine.cpu;
        for (&value, &tag) in cpu.values.iter().zip(&cpu.tags) {
            self.pointer(Word { value, tag });
        }
        let mmx = (0..8).map(|number| cpu.fpu.registers.get(number).significand.into());
        for wide in cpu.sse.xmm.into_iter().chain(mmx) {
            (0..4).for_each(|lane| self.reach.guess((wide >> (32 * lane)) as u32));
        }
        self.reach.mention(cpu.pc);
    }

    /// All that is outside the image, then the variables that have been reached.
    fn memory(&mut self) {
        let image = live_addresses(self.machine.target);
        for region in self.machine.regions() {
            let Range { start, end } = region.range;
            self.bytes(start..end.min(image.start), false);
            self.bytes(start.max(image.end)..end, false);
        }
        while let Some(range) = self.reach.next_to_search() {
            let is_compiled = self.machine.language_at(range.start) == Language::C;
            self.bytes(range, !is_compiled);
        }
    }

    /// Assembly's data `is_unaligned`.
    fn bytes(&mut self, range: Range<u64>, is_unaligned: bool) {
        let (memory, word) = (&self.machine.memory, self.machine.word);
        // A pointer may begin in one page and end in the next.
        let (mut bytes, mut states) = ([0; PAGE + 8], [0; PAGE]);
        let mut start = range.start;
        while start < range.end {
            let size = (range.end.min((start + 1).next_multiple_of(PAGE_SIZE)) - start) as usize;
            let with_next = (size + 8).min((range.end - start) as usize);
            if memory.is_touched(start) || memory.is_touched(start + size as u64) {
                bytes[size..size + 8].fill(0);
                memory.read(start, &mut bytes[..with_next]);
                memory.read_states(start, &mut states[..size]);
                self.bytes_searched += size as u64;
                for (offset, window) in bytes[..size + 7].array_windows::<8>().enumerate() {
                    let (address, value) = (start + offset as u64, u64::from_le_bytes(*window));
                    self.reach.guess(value as u32);
                    let is_aligned = address & (word as u64 - 1) == 0;
                    if is_unaligned || is_aligned && !self.is_plain_data(address, &window[..word]) {
                        self.reach.pointer(value & crate::word::mask(word));
                    }
                    if states[offset] == state::UNALIGNED_FIRST
                        || is_aligned && states[offset] == state::POINTER
                    {
                        self.tag(memory.stored_tag(address));
                    }
                }
            }
            start += size as u64;
        }
    }

    /// Whether a word is text, or one of an array of numbers, rather than a pointer with no tag.
    fn is_plain_data(&self, address: u64, word: &[u8]) -> bool {
        let above = self.bulk.partition_point(|range| range.start <= address);
        self.bulk[..above].last().is_some_and(|range| address < range.end)
            || word.iter().all(|byte| (b' '..=b'~').contains(byte))
    }
}
