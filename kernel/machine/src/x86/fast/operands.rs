//! The shapes and widths of operands, as types, so that each handler is compiled for its own.

use program::target::STACK_SIZE;

use super::op::{Op, Run};
use crate::cpu::Register;
use crate::memory::page::{Page, SIZE};
use crate::memory::state::{self, FREED, POINTER, UNSET, repeated};
use crate::word::{Tag, Word, mask};

pub trait Width: 'static {
    const SIZE: usize;
    /// Whether a pointer is this wide, so that tags are moved too.
    const IS_WORD: bool;
}

macro_rules! widths {
    ($($name:ident = $size:literal, $is_word:literal;)*) => {
        #[derive(Clone, Copy, PartialEq, Eq)]
        pub enum Widths { $($name,)* }

        $(pub struct $name;
        impl Width for $name {
            const SIZE: usize = $size;
            const IS_WORD: bool = $is_word;
        })*
    };
}

widths! {
    B1 = 1, false;
    B2 = 2, false;
    B4 = 4, false;
    B8 = 8, false;
    W4 = 4, true;
    W8 = 8, true;
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Shapes {
    First,
    Second,
    Immediate,
    Vector,
    Frame,
    Global,
    Based,
    Anywhere,
}

/// The registers `Op::first` and `Op::second`.
pub struct First;
pub struct Second;
pub struct Immediate;
/// The low part of an xmm register: `Op::second` when read, `Op::first` when written.
pub struct Vector;
/// `displacement(%rbp)` in compiled C.
pub struct Frame;
/// A fixed address that was found to lie in its variable when it was translated.
pub struct Global;
/// `displacement(base)` in compiled C.
pub struct Based;
/// Any memory operand.
pub struct Anywhere;

/// With `COPY`, unset bytes are carried along in the tag; without, they make an operation decline.
pub trait Source: 'static {
    fn read<W: Width, const COPY: bool>(run: &mut Run, op: &Op) -> Option<Word>;
}

pub trait Destination: Source {
    /// Whether a write would succeed.
    fn accepts<W: Width>(run: &mut Run, op: &Op) -> bool;
    fn write<W: Width>(run: &mut Run, op: &Op, word: Word) -> Option<()>;
}

macro_rules! register_operand {
    ($shape:ident, $field:ident) => {
        impl Source for $shape {
            #[inline(always)]
            fn read<W: Width, const COPY: bool>(run: &mut Run, op: &Op) -> Option<Word> {
                let Word { value, tag } = run.machine.cpu.get(op.$field);
                let tag = tag.at_width(W::IS_WORD, COPY);
                Some(Word { value: value & mask(W::SIZE), tag })
            }
        }

        impl Destination for $shape {
            #[inline(always)]
            fn accepts<W: Width>(_: &mut Run, _: &Op) -> bool {
                true
            }

            #[inline(always)]
            fn write<W: Width>(run: &mut Run, op: &Op, word: Word) -> Option<()> {
                run.machine.cpu.set_low(op.$field, W::SIZE, word);
                Some(())
            }
        }
    };
}

register_operand!(First, first);
register_operand!(Second, second);

impl Source for Immediate {
    #[inline(always)]
    fn read<W: Width, const COPY: bool>(_: &mut Run, op: &Op) -> Option<Word> {
        let tag = Tag::of(op.immediate_object).at_width(W::IS_WORD, false);
        Some(Word { value: op.immediate & mask(W::SIZE), tag })
    }
}

#[inline(always)]
pub fn xmm<'a>(run: &'a mut Run, register: Register) -> &'a mut u128 {
    &mut run.machine.cpu.sse.xmm[register.index() % 16]
}

impl Source for Vector {
    #[inline(always)]
    fn read<W: Width, const COPY: bool>(run: &mut Run, op: &Op) -> Option<Word> {
        Some((*xmm(run, op.second) as u64 & mask(W::SIZE)).into())
    }
}

impl Destination for Vector {
    #[inline(always)]
    fn accepts<W: Width>(_: &mut Run, _: &Op) -> bool {
        true
    }

    #[inline(always)]
    fn write<W: Width>(run: &mut Run, op: &Op, word: Word) -> Option<()> {
        *xmm(run, op.first) = word.value.into();
        Some(())
    }
}

/// Some bytes that lie within one page.
pub struct Cell<'a> {
    page: &'a mut Page,
    offset: usize,
}

#[inline(always)]
fn integer_at(plane: &[u8; SIZE], offset: usize, size: usize) -> u64 {
    let mut bytes = [0; 8];
    bytes[..size].copy_from_slice(&plane[offset..offset + size]);
    u64::from_le_bytes(bytes)
}

#[inline(always)]
fn set_integer_at(plane: &mut [u8; SIZE], offset: usize, size: usize, value: u64) {
    plane[offset..offset + size].copy_from_slice(&value.to_le_bytes()[..size]);
}

impl<'a> Cell<'a> {
    #[inline(always)]
    pub fn within(page: &'a mut Page, address: u64, size: usize, write: bool) -> Option<Cell<'a>> {
        let offset = address.wrapping_sub(if write { page.store_address } else { page.address });
        (offset <= SIZE.checked_sub(size)? as u64).then_some(Cell { page, offset: offset as usize })
    }

    /// In the frame's page or any other that is open.
    #[inline(always)]
    pub fn at(run: &'a mut Run, address: u64, size: usize, write: bool) -> Option<Cell<'a>> {
        let in_frame = address.wrapping_sub(run.frame.address) < SIZE as u64;
        let page =
            if in_frame { &mut *run.frame } else { run.machine.memory.open.candidate(address)? };
        Cell::within(page, address, size, write)
    }

    /// As [`Cell::at`], for a pointer, which must be plainly allowed there.
    #[inline(always)]
    pub fn through(run: &'a mut Run, pointer: Word, size: usize, write: bool) -> Option<Cell<'a>> {
        let is_known = pointer.tag != Tag::NONE;
        if is_known && !run.machine.objects.plainly_holds(pointer.tag, pointer.value, size as u32) {
            return None;
        }
        let cell = Cell::at(run, pointer.value, size, write)?;
        (is_known || !write || cell.page.states[cell.offset] & FREED == 0).then_some(cell)
    }

    #[inline(always)]
    pub fn load<W: Width, const COPY: bool>(&self) -> Option<Word> {
        let states = integer_at(&self.page.states, self.offset, W::SIZE);
        let value = integer_at(&self.page.bytes, self.offset, W::SIZE);
        let tag = if W::IS_WORD && states == repeated(POINTER, W::SIZE) {
            if !self.offset.is_multiple_of(W::SIZE) {
                return None;
            }
            self.page.tag(self.offset, W::SIZE)
        } else if states & repeated(UNSET | FREED, W::SIZE) == 0 {
            Tag::NONE
        } else if COPY && states & repeated(FREED, W::SIZE) == 0 {
            Tag::unset(state::unset_bits(states))
        } else {
            return None;
        };
        Some(Word { value, tag })
    }

    #[inline(always)]
    pub fn store<W: Width>(self, Word { value, tag }: Word) -> Option<()> {
        let Cell { page, offset } = self;
        let states = if tag == Tag::NONE {
            0
        } else if tag.unset_bytes() != 0 {
            std::hint::cold_path();
            state::from_unset_bits(tag.unset_bytes())
        } else if W::IS_WORD && offset.is_multiple_of(W::SIZE) {
            page.tags.as_mut()?[offset / W::SIZE] = tag;
            repeated(POINTER, W::SIZE)
        } else {
            0
        };
        set_integer_at(&mut page.bytes, offset, W::SIZE, value);
        set_integer_at(&mut page.states, offset, W::SIZE, states);
        Some(())
    }

    /// Frames are mostly small, and a call of `memset` would cost more than their bytes.
    #[inline(always)]
    pub fn set_states(self, size: usize, state: u8) {
        let states = &mut self.page.states[self.offset..self.offset + size];
        match size {
            4..8 => fill_ends::<4>(states, state),
            8..16 => fill_ends::<8>(states, state),
            16..=32 => fill_ends::<16>(states, state),
            33..=64 => fill_ends::<32>(states, state),
            _ => states.fill(state),
        }
    }
}

#[inline(always)]
fn fill_ends<const N: usize>(bytes: &mut [u8], byte: u8) {
    let last = bytes.len() - N;
    bytes[..N].fill(byte);
    bytes[last..].fill(byte);
}

pub trait Place: 'static {
    fn cell<'a>(run: &'a mut Run, op: &Op, size: usize, write: bool) -> Option<Cell<'a>>;
}

impl Place for Frame {
    #[inline(always)]
    fn cell<'a>(run: &'a mut Run, op: &Op, size: usize, write: bool) -> Option<Cell<'a>> {
        let address = run.machine.cpu.value(Register::RBP).wrapping_add(op.displacement);
        Cell::within(run.frame, address, size, write)
    }
}

impl Place for Global {
    #[inline(always)]
    fn cell<'a>(run: &'a mut Run, op: &Op, size: usize, write: bool) -> Option<Cell<'a>> {
        let page = run.machine.memory.open.candidate(op.displacement)?;
        Cell::within(page, op.displacement, size, write)
    }
}

impl Place for Based {
    #[inline(always)]
    fn cell<'a>(run: &'a mut Run, op: &Op, size: usize, write: bool) -> Option<Cell<'a>> {
        let pointer = run.machine.cpu.get(op.base).offset(op.displacement);
        Cell::through(run, pointer, size, write)
    }
}

/// The address as `lea` gives it, not yet cut to size.
#[inline(always)]
pub fn effective_address(run: &Run, op: &Op) -> Word {
    let (base, index) = (run.machine.cpu.get(op.base), run.machine.cpu.get(op.index));
    let scaled = index.value.wrapping_mul(op.scale.into());
    let value = base.value.wrapping_add(scaled).wrapping_add(op.displacement);
    let tag = match Tag::of(op.displacement_object) {
        Tag::NONE => base.tag.indexed(index.tag, op.scale.into()),
        global => global,
    };
    Word { value, tag }
}

impl Place for Anywhere {
    #[inline(always)]
    fn cell<'a>(run: &'a mut Run, op: &Op, size: usize, write: bool) -> Option<Cell<'a>> {
        let mut pointer = effective_address(run, op);
        pointer.value = run.machine.wrap(pointer.value);
        if op.in_assembly {
            let floor =
                run.machine.cpu.value(Register::RSP).wrapping_sub(run.machine.target.red_zone());
            if floor.wrapping_sub(pointer.value).wrapping_sub(1) < STACK_SIZE {
                return None;
            }
        }
        Cell::through(run, pointer, size, write)
    }
}

impl<P: Place> Source for P {
    #[inline(always)]
    fn read<W: Width, const COPY: bool>(run: &mut Run, op: &Op) -> Option<Word> {
        P::cell(run, op, W::SIZE, false)?.load::<W, COPY>()
    }
}

impl<P: Place> Destination for P {
    #[inline(always)]
    fn accepts<W: Width>(run: &mut Run, op: &Op) -> bool {
        P::cell(run, op, W::SIZE, true).is_some()
    }

    #[inline(always)]
    fn write<W: Width>(run: &mut Run, op: &Op, word: Word) -> Option<()> {
        P::cell(run, op, W::SIZE, true)?.store::<W>(word)
    }
}
