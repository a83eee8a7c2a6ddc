//! The sizes and field offsets of glibc's chunks, and which list each size belongs to.
//!
//! A chunk's address is that of its `prev_size` word. Its size word follows, then the user's
//! block, whose first words hold the links while the chunk is free.

pub const ALIGNMENT: u64 = 16;
pub const PREVIOUS_IN_USE: u64 = 1;
pub const MAPPED: u64 = 2;
pub const FLAGS: u64 = 7;

pub const UNSORTED_BIN: usize = 1;
pub const FIRST_LARGE_BIN: usize = 64;
pub const BIN_COUNT: usize = 128;
pub const FASTBIN_COUNT: usize = 7;
pub const TCACHE_BINS: usize = 64;
pub const TCACHE_DEPTH: u64 = 7;

/// A chunk's words, in order.
#[derive(Clone, Copy)]
pub enum Field {
    PreviousSize,
    Size,
    Forward,
    /// In the tcache, the key that marks a block as free.
    Back,
    /// In a large bin, the first chunk of each size is also on a ring of sizes.
    Smaller,
    Larger,
}

#[derive(Clone, Copy)]
pub struct Geometry {
    pub word: u64,
}

impl Geometry {
    pub fn field(self, chunk: u64, field: Field) -> u64 {
        chunk.wrapping_add(field as u64 * self.word)
    }

    pub fn block(self, chunk: u64) -> u64 {
        self.field(chunk, Field::Forward)
    }

    pub fn chunk(self, block: u64) -> u64 {
        block.wrapping_sub(self.header())
    }

    pub fn header(self) -> u64 {
        2 * self.word
    }

    pub fn smallest(self) -> u64 {
        4 * self.word
    }

    pub fn is_aligned(self, chunk: u64) -> bool {
        self.block(chunk).is_multiple_of(ALIGNMENT)
    }

    /// The first place for a chunk at or after the address.
    pub fn first_chunk(self, address: u64) -> u64 {
        self.chunk(self.block(address).next_multiple_of(ALIGNMENT))
    }

    /// A block may use the next chunk's first word. `None` when no size could hold the request.
    pub fn size_for(self, request: u64) -> Option<u64> {
        (request >> (8 * self.word - 1) == 0)
            .then(|| (request + self.word).next_multiple_of(ALIGNMENT).max(self.smallest()))
    }

    /// The sizes from the smallest up, counted from 0.
    fn rank(self, size: u64) -> usize {
        (size.wrapping_sub(self.smallest()).div_ceil(ALIGNMENT)) as usize
    }

    pub fn size_of_rank(self, rank: usize) -> u64 {
        self.smallest() + rank as u64 * ALIGNMENT
    }

    pub fn tcache_bin(self, size: u64) -> Option<usize> {
        Some(self.rank(size)).filter(|&bin| bin < TCACHE_BINS)
    }

    pub fn fastbin(self, size: u64) -> Option<usize> {
        (self.smallest()..=16 * self.word).contains(&size).then(|| self.rank(size))
    }

    pub fn is_small(self, size: u64) -> bool {
        size < self.size_of_rank(FIRST_LARGE_BIN - 2)
    }

    /// Small bins hold one size each. Large ones hold ranges that widen in steps.
    pub fn bin(self, size: u64) -> usize {
        if self.is_small(size) {
            return self.rank(size.max(self.smallest())) + 2;
        }
        let first = if self.word == 8 { (6, 48, 48) } else { (6, 45, 49) };
        let steps = [first, (9, 20, 91), (12, 10, 110), (15, 4, 119), (18, 2, 124)];
        let step = steps.into_iter().find(|&(shift, most, _)| size >> shift <= most);
        step.map_or(126, |(shift, _, base)| base + (size >> shift) as usize)
    }

    /// The tcache's own block holds a two-byte count for each bin, then each bin's first block.
    pub fn tcache_size(self) -> u64 {
        TCACHE_BINS as u64 * (2 + self.word)
    }

    pub fn tcache_count(self, tcache: u64, bin: usize) -> u64 {
        tcache + 2 * bin as u64
    }

    pub fn tcache_head(self, tcache: u64, bin: usize) -> u64 {
        tcache + 2 * TCACHE_BINS as u64 + self.word * bin as u64
    }

    /// A bin is only two links, but is addressed as if it were the chunk that held them.
    pub fn bin_head(self, bins: u64, bin: usize) -> u64 {
        self.chunk(bins + self.header() * (bin as u64 - 1))
    }
}
