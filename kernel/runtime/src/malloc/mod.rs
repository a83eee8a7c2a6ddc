//! malloc, with glibc's chunks in guest memory: the same addresses, reuse and aborts.

mod allocate;
mod arena;
mod bins;
mod caches;
mod geometry;
mod growth;
mod release;
mod resize;
pub mod survey;

use machine::{End, Freeing};

use self::arena::Arena;
pub use self::arena::Heap;
use self::geometry::ALIGNMENT;
use crate::call::{Call, Outcome, Pointer, truncate};
use crate::libc::statics::Static;
use crate::libc::table::{Function, functions};
use crate::system::{Errno, Note};

pub static FUNCTIONS: &[Function] = functions! {
    "malloc" => malloc,
    "free" => free,
    "calloc" => calloc,
    "realloc" => realloc,
    "reallocarray" => |call: &mut Call, block, count, size| {
        realloc(call, block, product(call, count, size)?)
    },
    "aligned_alloc" | "memalign" => memalign,
    "valloc" => |call: &mut Call, size| memalign(call, program::target::PAGE_SIZE, size),
    "posix_memalign" => posix_memalign,
    "malloc_usable_size" => |call: &mut Call, block: Pointer| {
        let mut arena = Arena::open(call)?;
        if block.is_null() { Ok(0) } else { arena.usable_size(arena.geometry.chunk(block.value)) }
    },
};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum MallocMode {
    /// Today's glibc.
    #[default]
    Tcache,
    /// glibc before 2.26: no tcache, and links that are plain addresses.
    Fastbin,
}

/// What libc took a block for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    Tcache,
    Buffer { descriptor: i32 },
    File,
    Sorting,
    Environment,
}

impl Purpose {
    /// Whether the program can get a pointer to it, so that the checks must know it.
    fn is_exposed(self) -> bool {
        !matches!(self, Purpose::Tcache | Purpose::Buffer { .. })
    }
}

fn find_block(call: &mut Call, size: u64, from_tcache: bool) -> Outcome<Option<u64>> {
    if !call.machine.has_room_for_block() {
        return Ok(None);
    }
    let mut arena = Arena::open(call)?;
    let cached = match arena.geometry.size_for(size) {
        Some(chunk_size) if from_tcache => arena.take_from_tcache(chunk_size)?,
        _ => None,
    };
    let chunk = if cached.is_some() { cached } else { arena.allocate(size)? };
    Ok(chunk.map(|chunk| arena.geometry.block(chunk)))
}

/// A real machine would refuse an absurd size too, and then there is nothing to explain.
fn refusal(call: &mut Call, size: u64) -> Errno {
    if size < if call.word() == 8 { 64 << 30 } else { 2 << 30 } {
        call.system.note(Note::HeapFull);
    }
    Errno::NO_MEMORY
}

fn hand_out(call: &mut Call, block: Option<u64>, size: u64) -> Outcome<Pointer> {
    let block = block.ok_or_else(|| refusal(call, size))?;
    call.spend(size / 32);
    Ok(call.machine.allocate_block(block, size, call.name))
}

pub fn malloc(call: &mut Call, size: u64) -> Outcome<Pointer> {
    let block = find_block(call, size, true)?;
    hand_out(call, block, size)
}

pub fn new_string(call: &mut Call, text: Vec<u8>) -> Outcome<Pointer> {
    let copy = malloc(call, text.len() as u64 + 1)?;
    call.write_string(copy, text).map(|()| copy)
}

/// `None` when the heap is full. The block is never called a leak.
pub fn allocate_for_libc(call: &mut Call, size: u64, purpose: Purpose) -> Outcome<Option<Pointer>> {
    let Some(block) = find_block(call, size, true)? else { return Ok(None) };
    call.libc.heap.purposes.push((block, purpose));
    Ok(Some(if purpose.is_exposed() { hand_out(call, Some(block), size)? } else { block.into() }))
}

/// Frees what [`allocate_for_libc`] gave, or nothing for null.
pub fn free_for_libc(call: &mut Call, block: Pointer) -> Outcome {
    let purposes = &mut call.libc.heap.purposes;
    let known = purposes.iter().rposition(|&(address, _)| address == block.value);
    match known.map(|index| purposes.remove(index)) {
        Some((_, purpose)) if !purpose.is_exposed() => give_back(call, block),
        _ => free(call, block),
    }
}

fn product(call: &Call, count: u64, size: u64) -> Result<u64, Errno> {
    count.checked_mul(size).filter(|&all| truncate(all, call.word()) == all).ok_or(Errno::NO_MEMORY)
}

pub fn calloc(call: &mut Call, count: u64, size: u64) -> Outcome<Pointer> {
    let size = product(call, count, size)?;
    let block = find_block(call, size, false)?;
    let block = hand_out(call, block, size)?;
    call.fill(block, 0, size).map(|()| block)
}

/// After a finding it goes on as glibc would, which may abort or damage the heap.
pub fn free(call: &mut Call, block: Pointer) -> Outcome {
    if block.is_null() {
        return Ok(());
    }
    if let Freeing::Block { size } = call.machine.check_free(block) {
        call.spend(size / 32);
    }
    give_back(call, block)
}

fn give_back(call: &mut Call, block: Pointer) -> Outcome {
    let mut arena = Arena::open(call)?;
    let chunk = arena.geometry.chunk(block.value);
    arena.adapt_thresholds(chunk)?;
    arena.release_block(block, End::Freed)
}

pub fn realloc(call: &mut Call, old: Pointer, size: u64) -> Outcome<Pointer> {
    if old.is_null() {
        return malloc(call, size);
    }
    if size == 0 {
        return free(call, old).map(|()| Pointer::NULL);
    }
    let freeing = call.machine.check_free(old);
    let mut arena = Arena::open(call)?;
    let chunk = arena.geometry.chunk(old.value);
    if arena.resize_in_place(chunk, size)? {
        return Ok(call.machine.resize_block(old, size, call.name));
    }
    let (old_size, source) = match freeing {
        Freeing::Block { size } => (size, old),
        Freeing::Mistake => (arena.usable_size(chunk)?, old.value.into()),
    };
    let (old_chunk_size, found) = (arena.size(chunk)?, find_block(call, size, false)?);
    let found = found.ok_or_else(|| refusal(call, size))?;
    if Arena::open(call)?.absorb_if_next(chunk, old_chunk_size, found, size)? {
        return Ok(call.machine.resize_block(old, size, call.name));
    }
    let new = hand_out(call, Some(found), size)?;
    call.copy(new, source, old_size.min(size))?;
    Arena::open(call)?.release_block(old, End::Reallocated).map(|()| new)
}

fn memalign(call: &mut Call, alignment: u64, size: u64) -> Outcome<Pointer> {
    if alignment <= ALIGNMENT {
        return malloc(call, size);
    }
    if alignment > crate::MAX_HEAP || !call.machine.has_room_for_block() {
        return Err(Errno::NO_MEMORY.into());
    }
    let mut arena = Arena::open(call)?;
    let chunk = arena.allocate_aligned(alignment.next_power_of_two(), size)?;
    let block = chunk.map(|chunk| arena.geometry.block(chunk));
    hand_out(call, block, size)
}

fn posix_memalign(call: &mut Call, to: Pointer, alignment: u64, size: u64) -> Outcome<i32> {
    if !alignment.is_power_of_two() || alignment < call.word() {
        return Ok(Errno::INVALID.0);
    }
    let block = memalign(call, alignment, size);
    let Some(block) = call.recover(block)? else { return Ok(Errno::NO_MEMORY.0) };
    call.store_pointer(to, block).map(|()| 0)
}

/// What libc itself still points to is no leak.
pub fn report_leaks(call: &mut Call) {
    let mut roots: Vec<u64> = call.libc.heap.purposes.iter().map(|&(block, _)| block).collect();
    let token = Static::Token.address(call.target());
    roots.extend(call.machine.peek_integer(token, call.word() as usize));
    roots.extend(call.libc.streams.lent_buffers());
    let mappings: Vec<_> = call.mappings().collect();
    call.machine.report_leaks(&roots, &mappings);
}
