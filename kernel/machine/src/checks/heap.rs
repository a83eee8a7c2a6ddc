//! Heap blocks as the checks know them. Where they go is malloc's business.

use std::collections::BTreeMap;
use std::ops::{Range, RangeBounds};
use std::sync::OnceLock;

use program::FindingKind;
use program::object::{Language, SectionKind};
use program::target::PAGE_SIZE;

use crate::Machine;
use crate::calls::Traits;
use crate::finding::{Detail, Finding};
use crate::inspect::span;
use crate::memory::state;
use crate::objects::{End, Object, Origin};
use crate::word::{ObjectId, Tag, Word};

/// How many of a line's leaked blocks its finding lists.
const LISTED_LEAKS: usize = 16;

/// Live blocks by their first byte. It is made when a block is first looked for by its address.
#[derive(Default)]
pub(crate) struct BlockIndex(OnceLock<BTreeMap<u64, ObjectId>>);

impl Clone for BlockIndex {
    fn clone(&self) -> BlockIndex {
        BlockIndex::default()
    }
}

/// What a pointer given to `free` or `realloc` turned out to be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Freeing {
    /// The start of a live block of this size.
    Block { size: u64 },
    /// It has been reported as a double or an invalid free.
    Mistake,
}

fn is_block(object: &Object) -> bool {
    matches!(object.origin, Origin::Heap { .. })
}

fn is_live_block(object: &Object) -> bool {
    is_block(object) && object.ended.is_none()
}

impl Machine {
    /// False once about four million blocks are live; malloc must then fail.
    pub fn has_room_for_block(&self) -> bool {
        !self.objects.is_full()
    }

    /// Registers a block, whose bytes become unset, and gives the pointer to return.
    pub fn allocate_block(&mut self, start: u64, size: u64, allocator: &'static str) -> Word {
        let origin = Origin::Heap { allocator };
        let block = Object {
            range: span(start, size),
            origin,
            made: self.moment(),
            ended: None,
            used_as: None,
        };
        let tag = self.objects.add(block);
        if let Some(index) = self.block_index.0.get_mut() {
            index.insert(start, tag.id());
        }
        self.memory.fill(start, size as usize, None, state::UNSET);
        Word { value: start, tag }
    }

    /// Reports a double or an invalid free, and changes nothing else. The pointer is not null.
    pub fn check_free(&mut self, pointer: Word) -> Freeing {
        let address = pointer.value;
        let known = pointer.tag.object().or_else(|| self.block_id(pointer));
        let object = match known.map(|id| self.objects.get(id)) {
            Some(Some(block)) if is_live_block(block) && block.range.start == address => {
                return Freeing::Block { size: block.range.end - address };
            }
            Some(object) => object.cloned(),
            None => self.last_freed(|block| block.range.start == address),
        };
        let is_double = match &object {
            Some(object) => is_block(object) && object.range.start == address,
            None => known.is_some() && !self.stack_range().contains(&address),
        };
        let kind = if is_double { FindingKind::DoubleFree } else { FindingKind::InvalidFree };
        self.report(kind, |machine| {
            let found = || known.is_none().then(|| machine.object_at(address)).flatten();
            Detail::Free { address, object: object.or_else(found) }
        });
        Freeing::Mistake
    }

    /// Ends the live block that starts at the address, if any does, whatever the pointer's origin.
    /// Call it whenever malloc takes a chunk back, before writing the chunk's links.
    pub fn free_block(&mut self, pointer: Word, how: End) {
        let Some(id) = self.block_id(pointer) else { return };
        let size = self.objects.get(id).map_or(0, |block| block.range.end - block.range.start);
        self.objects.end(id, how, self.moment());
        if let Some(index) = self.block_index.0.get_mut() {
            index.remove(&pointer.value);
        }
        self.memory.fill(pointer.value, size as usize, None, state::FREED);
    }

    /// For `realloc` in place: bytes that are added are unset, and old pointers stay good.
    pub fn resize_block(&mut self, pointer: Word, size: u64, allocator: &'static str) -> Word {
        let start = pointer.value;
        let Some(id) = self.block_id(pointer) else {
            return self.allocate_block(start, size, allocator);
        };
        let old_size = self.objects.get(id).map_or(0, |block| block.range.end - start);
        let (origin, made) = (Origin::Heap { allocator }, self.moment());
        let used_as = self.objects.get(id).and_then(|block| block.used_as);
        self.objects
            .replace(id, Object { range: span(start, size), origin, made, ended: None, used_as });
        self.memory.fill(
            start + old_size,
            size.saturating_sub(old_size) as usize,
            None,
            state::UNSET,
        );
        Word { value: start, tag: Tag::of(id) }
    }

    fn block_id(&self, pointer: Word) -> Option<ObjectId> {
        let starts_here =
            |block: &Object| is_live_block(block) && block.range.start == pointer.value;
        if self.objects.get(pointer.tag.id()).is_some_and(starts_here) {
            return Some(pointer.tag.id());
        }
        self.block_index().get(&pointer.value).copied()
    }

    fn block_index(&self) -> &BTreeMap<u64, ObjectId> {
        self.block_index.0.get_or_init(|| {
            let live = self.objects.iter().filter(|(_, object)| is_live_block(object));
            live.map(|(id, block)| (block.range.start, id)).collect()
        })
    }

    /// The live blocks that start among these addresses, in order. Only a machine's first such
    /// question takes time in proportion to its heap.
    pub fn blocks_in(
        &self,
        addresses: impl RangeBounds<u64>,
    ) -> impl DoubleEndedIterator<Item = &Object> {
        self.block_index().range(addresses).filter_map(|(_, &id)| self.objects.get(id))
    }

    pub fn block_count(&self) -> usize {
        self.block_index().len()
    }

    pub(crate) fn last_freed(&self, wanted: impl Fn(&Object) -> bool) -> Option<Object> {
        let freed = self.freed_blocks().filter(|block| wanted(block));
        freed.max_by_key(|block| block.ended.map(|(_, moment)| moment.step)).cloned()
    }

    /// The live blocks, in order of address.
    pub fn blocks(&self) -> Vec<&Object> {
        let all = self.objects.iter().map(|(_, object)| object);
        let mut blocks: Vec<_> = all.filter(|object| is_live_block(object)).collect();
        blocks.sort_by_key(|block| block.range.start);
        blocks
    }

    /// At least the 4,096 that were freed last, in no useful order.
    pub fn freed_blocks(&self) -> impl Iterator<Item = &Object> {
        let all = self.objects.iter().map(|(_, object)| object);
        all.filter(|object| is_block(object) && object.ended.is_some())
    }

    /// Reports the blocks that nothing leads to from the program's variables, the frames of the
    /// user's calls that are under way, `roots`, or what is no block in `mappings`. Call it when
    /// the program exits.
    pub fn report_leaks(&mut self, roots: &[u64], mappings: &[Range<u64>]) {
        let mut by_call: BTreeMap<u64, Vec<&Object>> = BTreeMap::new();
        for block in self.unreachable_blocks(roots, mappings) {
            by_call.entry(block.made.pc).or_default().push(block);
        }
        let mut by_line: BTreeMap<_, Vec<&Object>> = BTreeMap::new();
        for (pc, blocks) in by_call {
            let line = self.image.location(pc).map(|it| (&it.source.name, it.line));
            by_line.entry(line).or_default().extend(blocks);
        }
        let summary = |mut blocks: Vec<&Object>| {
            blocks.sort_by_key(|block| block.made.step);
            let bytes = blocks.iter().map(|block| block.range.end - block.range.start).sum();
            let listed = Vec::from_iter(blocks.iter().copied().take(LISTED_LEAKS).cloned());
            (listed, blocks.len() as u64, bytes)
        };
        let mut leaks: Vec<_> = by_line.into_values().map(summary).collect();
        leaks.sort_by_key(|(blocks, ..)| blocks[0].made.step);
        for (blocks, count, bytes) in leaks {
            let pc = blocks[0].made.pc;
            let detail = Detail::Leak { blocks, count, bytes };
            let (kind, step) = (FindingKind::Leak, self.steps);
            self.record(Finding { kind, step, pc, library_pc: None, detail });
        }
    }

    fn unreachable_blocks(&self, roots: &[u64], mappings: &[Range<u64>]) -> Vec<&Object> {
        let blocks = self.blocks();
        if blocks.is_empty() {
            return blocks;
        }
        // Searching through the records themselves would miss the host's cache at every turn.
        let starts: Vec<u64> = blocks.iter().map(|block| block.range.start).collect();
        let mut reached = vec![false; blocks.len()];
        let mut to_scan = self.root_ranges();
        for mapping in mappings {
            let [first, last] =
                [mapping.start, mapping.end].map(|at| starts.partition_point(|&start| start < at));
            let mut from = mapping.start;
            for block in &blocks[first..last] {
                to_scan.push(from..block.range.start - block.range.start % PAGE_SIZE);
                from = block.range.end.next_multiple_of(PAGE_SIZE);
            }
            to_scan.push(from..mapping.end);
        }
        let mut reach = |value: u64, to_scan: &mut Vec<_>| {
            let above = starts.partition_point(|&start| start <= value);
            if above > 0 && value <= blocks[above - 1].range.end && !reached[above - 1] {
                reached[above - 1] = true;
                to_scan.push(blocks[above - 1].range.clone());
            }
        };
        // Compiled C keeps no variable in a register.
        let in_assembly = self.calls().iter().any(|call| call.traits.any(Traits::FROM_ASSEMBLY));
        let registers = self.cpu.values.iter().filter(|_| in_assembly || self.in_assembly());
        roots.iter().chain(registers).for_each(|&value| reach(value, &mut to_scan));
        let (mut bytes, mut states) = ([0; PAGE_SIZE as usize], [0; PAGE_SIZE as usize]);
        while let Some(range) = to_scan.pop() {
            for address in range.clone().step_by(PAGE_SIZE as usize) {
                let size = (range.end - address).min(PAGE_SIZE) as usize;
                self.memory.read(address, &mut bytes[..size]);
                self.memory.read_states(address, &mut states[..size]);
                for at in (0..size - size % self.word).step_by(self.word) {
                    let mut value = [0; 8];
                    value[..self.word].copy_from_slice(&bytes[at..at + self.word]);
                    if value != [0; 8] && state::is_initialized(states[at]) {
                        reach(u64::from_le_bytes(value), &mut to_scan);
                    }
                }
            }
        }
        blocks
            .into_iter()
            .zip(reached)
            .filter(|(_, reached)| !reached)
            .map(|(block, _)| block)
            .collect()
    }

    fn root_ranges(&self) -> Vec<Range<u64>> {
        let holds_variables = |placed: &&program::image::Placed| {
            let section = &self.image.modules[placed.module].object.sections[placed.section];
            section.permissions.write || section.kind == SectionKind::Data
        };
        let sections = self.image.placed.iter().filter(holds_variables);
        let word = self.word as u64;
        let aligned = |range: &Range<u64>| range.start.next_multiple_of(word)..range.end;
        // An assembler aligns nothing unasked, so its variables are scanned from every offset.
        let variables = sections.flat_map(|placed| {
            let is_assembly = matches!(self.language_at(placed.range.start), Language::Assembly(_));
            let Range { start, end } = aligned(&placed.range);
            let starts = if is_assembly {
                placed.range.start..placed.range.start + word
            } else {
                start..start + 1
            };
            starts.map(move |start| start..end)
        });
        let stack = self.stack_range();
        let frames = self.stack_pointer().clamp(stack.start, stack.end)..stack.end;
        variables.chain([aligned(&frames)]).collect()
    }
}
