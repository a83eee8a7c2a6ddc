//! The shapes and widths of operands, as types, so that each handler is compiled for its own.

use program::target::STACK_SIZE;

use super::op::{Op, Run};
use crate::Machine;
use crate::cpu::Register;
use crate::memory::Memory;
pub use crate::memory::cell::{B1, B2, B4, B8, Cell, W4, W8, Width, Widths};
use crate::memory::page::{SIZE, Shadowed};
use crate::word::{Tag, Word, mask};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Shapes {
    First,
    Second,
    Immediate,
    Vector,
    Frame,
    Global,
    Based,
    InFrame,
    InGlobal,
    Anywhere,
}

/// The registers `Op::first` and `Op::second`.
pub struct First;
pub struct Second;
pub struct Immediate;
/// The low part of an xmm register: `Op::second` when read, `Op::first` when written.
pub struct Vector;
/// `displacement(%rbp)` in compiled C, or in assembly after an `ExpectFrame`.
pub struct Frame;
/// A fixed address that was found to lie in its variable when it was translated.
pub struct Global;
/// `displacement(base)` in compiled C.
pub struct Based;
/// `displacement(%rbp,index,scale)` in compiled C.
pub struct InFrame;
/// `global+displacement(,index,scale)` in compiled C.
pub struct InGlobal;
/// Any memory operand.
pub struct Anywhere;

/// With `COPY`, unset bytes are carried along in the tag; without, they make an operation decline.
pub trait Source: 'static {
    fn read<W: Width, const COPY: bool>(run: &mut Run, op: &Op) -> Option<Word>;
}

pub trait Destination: Source {
    /// Whether a write would succeed.
    fn accepts<W: Width>(run: &mut Run, op: &Op) -> bool;
    fn write<W: Width, const COPY: bool>(run: &mut Run, op: &Op, word: Word) -> Option<()>;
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
            fn write<W: Width, const COPY: bool>(run: &mut Run, op: &Op, word: Word) -> Option<()> {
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
    fn write<W: Width, const COPY: bool>(run: &mut Run, op: &Op, word: Word) -> Option<()> {
        *xmm(run, op.first) = word.value.into();
        Some(())
    }
}

#[inline(always)]
fn cell_at<'a>(
    frame: &'a mut Shadowed,
    memory: &'a mut Memory,
    address: u64,
    size: usize,
    write: bool,
) -> Option<Cell<'a>> {
    match address.wrapping_sub(frame.place.address) < SIZE as u64 {
        true => Cell::within_lent(frame, address, size, write),
        false => Cell::within(memory.open.candidate(address)?, address, size, write),
    }
}

impl<'a> Cell<'a> {
    /// In the frame's page or any other that is open.
    #[inline(always)]
    pub fn at(run: &'a mut Run, address: u64, size: usize, write: bool) -> Option<Cell<'a>> {
        cell_at(run.frame, &mut run.machine.memory, address, size, write)
    }

    /// As [`Cell::at`], for a pointer, which must be plainly allowed there.
    #[inline(always)]
    pub fn through(run: &'a mut Run, pointer: Word, size: usize, write: bool) -> Option<Cell<'a>> {
        let (frame, Machine { memory, objects, .. }) = (&mut *run.frame, &mut *run.machine);
        Cell::allowed(
            objects,
            pointer,
            size,
            write,
            #[inline(always)]
            || cell_at(frame, memory, pointer.value, size, write),
        )
    }
}

/// Bytes at the stack pointer: with `NEAR` in the frame's page, else in any page of the stack.
#[inline(always)]
pub fn stack_cell<'a, const NEAR: bool>(
    run: &'a mut Run,
    address: u64,
    size: usize,
    write: bool,
) -> Option<Cell<'a>> {
    if NEAR {
        return Cell::within_lent(run.frame, address, size, write);
    }
    if run.machine.stack_range().contains(&address) {
        Cell::at(run, address, size, write)
    } else {
        None
    }
}

pub trait Place: 'static {
    fn cell<'a>(run: &'a mut Run, op: &Op, size: usize, write: bool) -> Option<Cell<'a>>;
}

impl Place for Frame {
    #[inline(always)]
    fn cell<'a>(run: &'a mut Run, op: &Op, size: usize, write: bool) -> Option<Cell<'a>> {
        let address = run.machine.cpu.value(Register::RBP).wrapping_add(op.displacement);
        Cell::within_lent(run.frame, address, size, write)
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

#[inline(always)]
fn scaled_index(run: &Run, op: &Op) -> u64 {
    run.machine.cpu.value(op.index).wrapping_mul(op.scale.into()).wrapping_add(op.displacement)
}

impl Place for InFrame {
    #[inline(always)]
    fn cell<'a>(run: &'a mut Run, op: &Op, size: usize, write: bool) -> Option<Cell<'a>> {
        let address = run.machine.cpu.value(Register::RBP).wrapping_add(scaled_index(run, op));
        Cell::through(run, address.into(), size, write)
    }
}

impl Place for InGlobal {
    #[inline(always)]
    fn cell<'a>(run: &'a mut Run, op: &Op, size: usize, write: bool) -> Option<Cell<'a>> {
        let address = scaled_index(run, op);
        if address.wrapping_sub(op.global_start.into()) > op.link.into() {
            return None;
        }
        let page = run.machine.memory.open.candidate(address)?;
        Cell::within(page, address, size, write)
    }
}

/// The address as `lea` gives it, not yet cut to size.
#[inline(always)]
pub fn effective_address(run: &Run, op: &Op) -> Word {
    let (base, index) = (run.machine.cpu.get(op.base), run.machine.cpu.get(op.index));
    let value = base.value.wrapping_add(scaled_index(run, op));
    let tag = match Tag::of(op.displacement_object) {
        Tag::NONE if op.base == Register::RBP && !op.in_assembly => Tag::NONE,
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
    fn write<W: Width, const COPY: bool>(run: &mut Run, op: &Op, word: Word) -> Option<()> {
        P::cell(run, op, W::SIZE, true)?.store::<W, COPY>(word)
    }
}
