//! The usual case of a load or store, within one open page. Anything else is declined.

use super::page::{Bytes, Page, Place, SIZE, Shadow, Shadowed};
use super::state::{self, FREED, POINTER, UNSET, repeated};
use crate::objects::Objects;
use crate::word::{Tag, Word};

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

impl Widths {
    /// For numbers that are never pointers.
    pub fn plain(size: usize) -> Option<Widths> {
        match size {
            2 => Some(Widths::B2),
            4 => Some(Widths::B4),
            8 => Some(Widths::B8),
            _ => None,
        }
    }
}

/// Some bytes that lie within one page.
pub struct Cell<'a> {
    bytes: &'a mut Bytes,
    shadow: Option<&'a mut Shadow>,
    offset: usize,
}

#[inline(always)]
fn integer_at(plane: &Bytes, offset: usize, size: usize) -> u64 {
    let mut bytes = [0; 8];
    bytes[..size].copy_from_slice(&plane[offset..offset + size]);
    u64::from_le_bytes(bytes)
}

#[inline(always)]
fn set_integer_at(plane: &mut Bytes, offset: usize, size: usize, value: u64) {
    plane[offset..offset + size].copy_from_slice(&value.to_le_bytes()[..size]);
}

#[inline(always)]
fn offset_in(place: &Place, address: u64, size: usize, write: bool) -> Option<usize> {
    let offset = address.wrapping_sub(if write { place.store_address } else { place.address });
    (offset <= SIZE.checked_sub(size)? as u64).then_some(offset as usize)
}

impl<'a> Cell<'a> {
    #[inline(always)]
    pub fn within(page: &'a mut Page, address: u64, size: usize, write: bool) -> Option<Cell<'a>> {
        let offset = offset_in(&page.place, address, size, write)?;
        let (bytes, shadow) = page.parts_mut();
        Some(Cell { bytes, shadow, offset })
    }

    #[inline(always)]
    pub fn within_lent(
        page: &'a mut Shadowed,
        address: u64,
        size: usize,
        write: bool,
    ) -> Option<Cell<'a>> {
        let offset = offset_in(&page.place, address, size, write)?;
        Some(Cell { bytes: &mut page.bytes, shadow: Some(&mut page.shadow), offset })
    }

    /// As [`Cell::within`], for a pointer, which must be plainly allowed there.
    #[inline(always)]
    pub fn reached(
        page: &'a mut Page,
        objects: &Objects,
        pointer: Word,
        size: usize,
        write: bool,
    ) -> Option<Cell<'a>> {
        Cell::allowed(objects, pointer, size, write, || {
            Cell::within(page, pointer.value, size, write)
        })
    }

    /// The cell that `find` gives for a pointer, if the pointer is plainly allowed there.
    #[inline(always)]
    pub fn allowed(
        objects: &Objects,
        pointer: Word,
        size: usize,
        write: bool,
        find: impl FnOnce() -> Option<Cell<'a>>,
    ) -> Option<Cell<'a>> {
        let is_known = pointer.tag != Tag::NONE;
        if is_known && !objects.plainly_holds(pointer.tag, pointer.value, size as u32) {
            return None;
        }
        let cell = find()?;
        let is_freed = |shadow: &&mut Shadow| shadow.states[cell.offset] & FREED != 0;
        (is_known || !write || !cell.shadow.as_ref().is_some_and(is_freed)).then_some(cell)
    }

    #[inline(always)]
    pub fn load<W: Width, const COPY: bool>(&self) -> Option<Word> {
        let value = integer_at(self.bytes, self.offset, W::SIZE);
        let Some(shadow) = &self.shadow else { return Some(value.into()) };
        let states = integer_at(&shadow.states, self.offset, W::SIZE);
        let tag = if W::IS_WORD && states == 0 {
            Tag::NONE
        } else if W::IS_WORD && states == repeated(POINTER, W::SIZE) {
            if !self.offset.is_multiple_of(W::SIZE) {
                return None;
            }
            shadow.tag(self.offset, W::SIZE)
        } else if states & repeated(UNSET | FREED, W::SIZE) == 0 {
            Tag::NONE
        } else if COPY && states & repeated(FREED, W::SIZE) == 0 {
            std::hint::cold_path();
            Tag::unset(state::unset_bits(states))
        } else {
            return None;
        };
        Some(Word { value, tag })
    }

    #[inline(always)]
    pub fn store<W: Width, const COPY: bool>(self, Word { value, tag }: Word) -> Option<()> {
        let Cell { bytes, shadow, offset } = self;
        let Some(shadow) = shadow else {
            return (tag == Tag::NONE).then(|| set_integer_at(bytes, offset, W::SIZE, value));
        };
        let states = if tag == Tag::NONE {
            0
        } else if tag.object().is_none() {
            std::hint::cold_path();
            let unset = tag.unset_bytes();
            (COPY && unset != 0).then_some(state::from_unset_bits(unset))?
        } else if W::IS_WORD && offset.is_multiple_of(W::SIZE) {
            *shadow.tags.get_mut(offset / W::SIZE)? = tag;
            repeated(POINTER, W::SIZE)
        } else {
            return None;
        };
        set_integer_at(bytes, offset, W::SIZE, value);
        set_integer_at(&mut shadow.states, offset, W::SIZE, states);
        Some(())
    }

    /// Frames are mostly small, and a call of `memset` would cost more than their bytes.
    #[inline(always)]
    pub fn set_few_states(self, size: usize, state: u8) -> Option<()> {
        let states = self.shadow?.states.get_mut(self.offset..)?.get_mut(..size)?;
        match size {
            16..=32 => fill_ends::<16>(states, state),
            8..16 => fill_ends::<8>(states, state),
            4..8 => fill_ends::<4>(states, state),
            33..=64 => fill_ends::<32>(states, state),
            _ => return None,
        }
        Some(())
    }

    #[inline(always)]
    pub fn set_states(self, size: usize, state: u8) -> Option<()> {
        self.shadow?.states[self.offset..self.offset + size].fill(state);
        Some(())
    }
}

#[inline(always)]
fn fill_ends<const N: usize>(bytes: &mut [u8], byte: u8) {
    let last = bytes.len() - N;
    bytes[..N].fill(byte);
    bytes[last..].fill(byte);
}
