//! The allocator's own state, and its access to chunks.

use super::geometry::{BIN_COUNT, FASTBIN_COUNT, FLAGS, Field, Geometry, PREVIOUS_IN_USE};
use super::{MallocMode, Purpose};
use crate::call::{Call, Outcome};
use crate::ending::Abort;
use crate::libc::ending;
use crate::libc::statics::Static;

/// What glibc keeps outside the chunks, but for the bins, which chunks point at.
#[derive(Clone)]
pub struct Heap {
    pub(super) mode: MallocMode,
    /// The lowest chunk; 0 until there is one.
    pub(super) first: u64,
    /// 0 until the heap has first grown.
    pub(super) top: u64,
    /// The block that holds the tcache; 0 when there is none.
    pub(super) tcache: u64,
    pub(super) fastbins: [u64; FASTBIN_COUNT],
    pub(super) has_fast_chunks: bool,
    /// A bit for each bin that may hold chunks.
    pub(super) used_bins: u128,
    pub(super) last_remainder: u64,
    pub(super) size: u64,
    pub(super) map_threshold: u64,
    pub(super) trim_threshold: u64,
    pub(super) started: bool,
    /// The blocks that libc took for itself.
    pub(super) purposes: Vec<(u64, Purpose)>,
}

impl Heap {
    pub fn new(mode: MallocMode) -> Heap {
        Heap {
            mode,
            first: 0,
            top: 0,
            tcache: 0,
            fastbins: [0; FASTBIN_COUNT],
            has_fast_chunks: false,
            used_bins: 0,
            last_remainder: 0,
            size: 0,
            map_threshold: 128 << 10,
            trim_threshold: 128 << 10,
            started: false,
            purposes: Vec::new(),
        }
    }

    /// Today's glibc hides a singly linked list's link by mixing in where it lies. Doing so twice
    /// gives the link back.
    pub(super) fn scramble(&self, place: u64, link: u64) -> u64 {
        if self.mode == MallocMode::Tcache { link ^ place >> 12 } else { link }
    }
}

pub(super) struct Arena<'a, 'b> {
    pub call: &'a mut Call<'b>,
    pub geometry: Geometry,
    bins: u64,
}

impl<'a, 'b> Arena<'a, 'b> {
    pub fn open(call: &'a mut Call<'b>) -> Outcome<Self> {
        let (geometry, bins) =
            (Geometry { word: call.word() }, Static::Bins.address(call.target()));
        let mut arena = Arena { call, geometry, bins };
        if !arena.heap().started {
            arena.start()?;
        }
        Ok(arena)
    }

    #[cold]
    fn start(&mut self) -> Outcome {
        self.heap().started = true;
        for bin in 1..BIN_COUNT {
            let head = self.bin_head(bin);
            self.link(head, head)?;
        }
        if self.heap().mode == MallocMode::Tcache {
            self.make_tcache()?;
        }
        Ok(())
    }

    pub fn heap(&mut self) -> &mut Heap {
        &mut self.call.libc.heap
    }

    pub fn bin_head(&self, bin: usize) -> u64 {
        self.geometry.bin_head(self.bins, bin)
    }

    pub fn get(&mut self, chunk: u64, field: Field) -> Outcome<u64> {
        self.call.load_unchecked(self.geometry.field(chunk, field), self.geometry.word)
    }

    pub fn set(&mut self, chunk: u64, field: Field, value: u64) -> Outcome {
        self.call.store_unchecked(self.geometry.field(chunk, field), self.geometry.word, value)
    }

    pub fn size(&mut self, chunk: u64) -> Outcome<u64> {
        Ok(self.get(chunk, Field::Size)? & !FLAGS)
    }

    /// For a chunk whose lower neighbour is known to be in use.
    pub fn set_size(&mut self, chunk: u64, size: u64) -> Outcome {
        self.set(chunk, Field::Size, size | PREVIOUS_IN_USE)
    }

    pub fn resize(&mut self, chunk: u64, size: u64) -> Outcome {
        let flags = self.get(chunk, Field::Size)? & FLAGS;
        self.set(chunk, Field::Size, size | flags)
    }

    /// The next chunk keeps that fact.
    pub fn is_in_use(&mut self, chunk: u64, size: u64) -> Outcome<bool> {
        Ok(self.get(chunk.wrapping_add(size), Field::Size)? & PREVIOUS_IN_USE != 0)
    }

    pub fn set_in_use(&mut self, chunk: u64, size: u64, in_use: bool) -> Outcome {
        let next = chunk.wrapping_add(size);
        let word = self.get(next, Field::Size)?;
        self.set(next, Field::Size, word & !PREVIOUS_IN_USE | u64::from(in_use))
    }

    /// Whether a size word could be that of a chunk in this heap.
    pub fn is_plausible(&mut self, size_word: u64) -> bool {
        size_word > self.geometry.header() && size_word & !FLAGS <= self.heap().size
    }

    /// Aborts with glibc's message unless the heap is sound in this respect.
    pub fn require(&mut self, sound: bool, message: &'static str) -> Outcome {
        if sound { Ok(()) } else { ending::abort(self.call, Abort::Heap(message)) }
    }

    /// Call for each step along a list. A corrupted one could go round for ever, as it would in
    /// glibc, but a single call must end.
    pub fn count_step(&mut self, steps: &mut u64) -> Outcome {
        *steps += 1;
        self.call.spend(64);
        let most = self.heap().size / self.geometry.smallest();
        self.require(*steps <= most, "malloc(): a list of free chunks goes round in a circle")
    }
}
