//! The chunks and free lists as they lie in guest memory, however damaged, for drawing.

use machine::Machine;
use rustc_hash::FxHashMap;

use super::geometry::{
    ALIGNMENT, BIN_COUNT, FIRST_LARGE_BIN, FLAGS, Field, Geometry, MAPPED, PREVIOUS_IN_USE,
    TCACHE_BINS, UNSORTED_BIN,
};
use super::{Heap, MallocMode, Purpose};
use crate::Process;
use crate::libc::statics::Static;

pub struct Survey {
    pub mode: MallocMode,
    /// In order of address: those of the heap, the top, then those with a mapping of their own.
    pub chunks: Vec<Chunk>,
    /// Those that are not empty, in the order that malloc looks in them.
    pub lists: Vec<FreeList>,
}

#[derive(Clone, Copy, Debug)]
pub struct Chunk {
    /// The address that malloc returns for it. The size word lies just below.
    pub block: u64,
    pub size_word: u64,
    /// The word below the size word, when the flags say that it holds the lower chunk's size.
    pub previous_size: Option<u64>,
    /// Whether the size word cannot be right.
    pub is_damaged: bool,
    pub is_top: bool,
    pub purpose: Option<Purpose>,
}

impl Chunk {
    pub fn size(&self) -> u64 {
        self.size_word & !FLAGS
    }

    pub fn is_mapped(&self) -> bool {
        self.size_word & MAPPED != 0 && !self.is_damaged
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ListKind {
    Tcache { size: u64 },
    Fastbin { size: u64 },
    Unsorted,
    Small { size: u64 },
    Large,
}

pub struct FreeList {
    pub kind: ListKind,
    /// From the head on, each once.
    pub blocks: Vec<u64>,
    pub end: ListEnd,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ListEnd {
    /// With null, or in a doubly linked list back at the head.
    Proper,
    /// The last block leads back to the one at this index.
    Cycle(usize),
    /// The last link leads to this address, where no chunk can be.
    Broken(u64),
}

struct Surveyor<'a> {
    machine: &'a Machine,
    heap: &'a Heap,
    geometry: Geometry,
    program_break: u64,
}

impl Process {
    pub fn survey_heap(&self) -> Survey {
        let (machine, heap) = (self.machine(), &self.libc.heap);
        let geometry = Geometry { word: machine.target().word() };
        let surveyor = Surveyor { machine, heap, geometry, program_break: self.program_break() };
        let lists = if heap.started { surveyor.lists() } else { Vec::new() };
        Survey { mode: heap.mode, chunks: surveyor.chunks(&lists), lists }
    }
}

impl Surveyor<'_> {
    fn word(&self, address: u64) -> u64 {
        self.machine.peek_integer(address, self.geometry.word as usize).unwrap_or(0)
    }

    fn chunk(&self, address: u64) -> Chunk {
        let field = |field| self.word(self.geometry.field(address, field));
        let (block, size_word) = (self.geometry.block(address), field(Field::Size));
        let has_previous_size = size_word & (PREVIOUS_IN_USE | MAPPED) == 0;
        let purpose = self.heap.purposes.iter().find(|&&(own, _)| own == block);
        Chunk {
            block,
            size_word,
            previous_size: has_previous_size.then(|| field(Field::PreviousSize)),
            is_damaged: false,
            is_top: address == self.heap.top,
            purpose: purpose.map(|&(_, purpose)| purpose),
        }
    }

    /// Follows the size words. Past a damaged one it goes on from the next chunk that is known.
    fn chunks(&self, lists: &[FreeList]) -> Vec<Chunk> {
        let (geometry, top) = (self.geometry, self.heap.top);
        let live = self.machine.blocks().into_iter().map(|block| block.range.start);
        let for_libc = self.heap.purposes.iter().map(|&(block, _)| block);
        let free = lists.iter().flat_map(|list| list.blocks.iter().copied());
        let mut known: Vec<u64> =
            live.chain(for_libc).chain(free).map(|it| geometry.chunk(it)).collect();
        known.extend((top != 0).then_some(top));
        known.sort_unstable();
        known.dedup();

        let mut chunks = Vec::new();
        let mut address = self.heap.first;
        for &next in known.iter().filter(|&&next| (self.heap.first..=top).contains(&next)) {
            while address < next {
                let chunk = self.chunk(address);
                let size = chunk.size();
                // Where the program moved the break itself, two tiny chunks end the old stretch.
                let is_fence = size == geometry.header() && known.binary_search(&address).is_err();
                let fits = (geometry.smallest()..=next - address).contains(&size);
                let is_damaged =
                    !fits || !size.is_multiple_of(ALIGNMENT) || chunk.size_word & MAPPED != 0;
                chunks.extend((!is_fence).then_some(Chunk { is_damaged, ..chunk }));
                address = if is_damaged { next } else { address + size };
            }
        }
        for &address in
            known.iter().filter(|&&address| address == top || address >= self.program_break)
        {
            let chunk = self.chunk(address);
            let is_sound = match chunk.is_top {
                true => chunk.size() == self.heap.first + self.heap.size - top,
                false => chunk.size_word & FLAGS == MAPPED,
            };
            chunks.push(Chunk { is_damaged: !is_sound, ..chunk });
        }
        chunks
    }

    fn lists(&self) -> Vec<FreeList> {
        let (geometry, heap) = (self.geometry, self.heap);
        let unscrambled = |block| heap.scramble(block, self.word(block));
        let block_or_null = |chunk| if chunk == 0 { 0 } else { geometry.block(chunk) };
        let mut lists = Vec::new();
        for bin in (0..TCACHE_BINS).filter(|_| heap.tcache != 0) {
            let first = self.word(geometry.tcache_head(heap.tcache, bin));
            let kind = ListKind::Tcache { size: geometry.size_of_rank(bin) };
            lists.push(self.follow(kind, first, 0, unscrambled));
        }
        for (bin, &first) in heap.fastbins.iter().enumerate() {
            let kind = ListKind::Fastbin { size: geometry.size_of_rank(bin) };
            let next = |block| block_or_null(unscrambled(block));
            lists.push(self.follow(kind, block_or_null(first), 0, next));
        }
        for bin in UNSORTED_BIN..BIN_COUNT {
            let kind = match bin {
                UNSORTED_BIN => ListKind::Unsorted,
                FIRST_LARGE_BIN.. => ListKind::Large,
                _ => ListKind::Small { size: geometry.size_of_rank(bin - 2) },
            };
            let head =
                geometry.block(geometry.bin_head(Static::Bins.address(self.machine.target()), bin));
            let next = |block| geometry.block(self.word(block));
            lists.push(self.follow(kind, next(head), head, next));
        }
        lists.retain(|list| !list.blocks.is_empty() || list.end != ListEnd::Proper);
        lists
    }

    fn follow(&self, kind: ListKind, first: u64, last: u64, next: impl Fn(u64) -> u64) -> FreeList {
        let (mut blocks, mut indices, mut block) = (Vec::new(), FxHashMap::default(), first);
        let end = loop {
            if block == last {
                break ListEnd::Proper;
            }
            if block % ALIGNMENT != 0 || !(self.heap.first..self.heap.top).contains(&block) {
                break ListEnd::Broken(block);
            }
            if let Some(index) = indices.insert(block, blocks.len()) {
                break ListEnd::Cycle(index);
            }
            blocks.push(block);
            block = next(block);
        };
        FreeList { kind, blocks, end }
    }
}
