//! A page in its two forms: open, for a running machine, and frozen, to be shared by checkpoints.

use std::sync::Arc;

use super::plane::Plane;
use super::state;
use crate::word::Tag;

pub const SIZE: usize = program::target::PAGE_SIZE as usize;
const TAGS: usize = SIZE / 4;

/// No address is within a page of this one, so a test against it always fails.
pub const NOWHERE: u64 = 1 << 63;

#[derive(Clone)]
#[repr(C)]
pub struct Page {
    pub address: u64,
    /// `address` when a store needs no bookkeeping, else [`NOWHERE`].
    pub store_address: u64,
    /// One for each word. It counts only while the word's state is [`state::POINTER`].
    pub tags: Option<Box<[Tag; TAGS]>>,
    /// Whether every state is known to be [`state::SET`], so that an access need not touch them.
    pub is_plain: bool,
    pub changed: bool,
    alignment: [u8; 6],
    pub bytes: [u8; SIZE],
    /// CPUs take a load to depend on a store that was exactly a page away.
    gap: [u64; 66],
    pub states: [u8; SIZE],
}

impl Page {
    #[inline(always)]
    pub fn tag(&self, offset: usize, word: usize) -> Tag {
        self.tags.as_ref().map_or(Tag::NONE, |tags| tags[offset / word % TAGS])
    }

    pub fn set_tag(&mut self, offset: usize, word: usize, tag: Tag) {
        self.is_plain = false;
        self.tags.get_or_insert_with(|| Box::new([Tag::NONE; TAGS]))[offset / word] = tag;
    }

    /// Shares with `before` whatever has not changed.
    pub fn freeze(&self, before: Option<&Frozen>, word: usize) -> Frozen {
        let pointers = self.tags.as_ref().map(|tags| {
            let is_pointer = |&index: &usize| {
                let states = &self.states[index * word..][..4];
                states[0] == state::POINTER || states[1..].contains(&state::UNALIGNED_FIRST)
            };
            (0..SIZE / word).filter(is_pointer).map(|index| (index as u16, tags[index])).collect()
        });
        Frozen {
            bytes: Plane::of(&self.bytes, before.map(|page| &page.bytes)),
            states: match self.is_plain {
                true => Plane::Uniform(state::SET),
                false => Plane::of(&self.states, before.map(|page| &page.states)),
            },
            pointers,
        }
    }
}

#[derive(Clone)]
pub struct Frozen {
    pub bytes: Plane,
    pub states: Plane,
    /// Each tagged word's index, in order.
    pub pointers: Option<Arc<[(u16, Tag)]>>,
}

impl Frozen {
    pub const fn zeroed(state: u8) -> Frozen {
        Frozen { bytes: Plane::Uniform(0), states: Plane::Uniform(state), pointers: None }
    }

    pub fn open(&self, address: u64, word: usize, is_stack: bool) -> Box<Page> {
        let mut page = Box::new(Page {
            address,
            store_address: NOWHERE,
            tags: None,
            is_plain: !is_stack && matches!(self.states, Plane::Uniform(state::SET)),
            changed: false,
            alignment: [0; _],
            gap: [0; _],
            bytes: [0; SIZE],
            states: [0; SIZE],
        });
        self.bytes.read(0, &mut page.bytes);
        self.states.read(0, &mut page.states);
        for &(index, tag) in self.pointers.as_deref().unwrap_or_default() {
            page.set_tag(usize::from(index) * word, word, tag);
        }
        page
    }

    /// The host memory held that `other` does not hold too.
    pub fn bytes_beyond(&self, other: Option<&Frozen>) -> usize {
        let pointers = match (&self.pointers, other.and_then(|page| page.pointers.as_ref())) {
            (Some(ours), Some(theirs)) if Arc::ptr_eq(ours, theirs) => 0,
            (ours, _) => ours.as_deref().map_or(0, size_of_val),
        };
        pointers
            + self.bytes.bytes_beyond(other.map(|page| &page.bytes))
            + self.states.bytes_beyond(other.map(|page| &page.states))
    }
}
