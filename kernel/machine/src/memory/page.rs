//! A page that is open, for a running machine to read and write.

use std::ops::Range;

use super::state;
use crate::word::Tag;

pub const SIZE: usize = program::target::PAGE_SIZE as usize;
pub type Bytes = [u8; SIZE];

/// No address is within a page of this one, so a test against it always fails.
pub const NOWHERE: u64 = 1 << 63;

pub struct Page {
    pub place: Place,
    pub body: Body,
}

#[derive(Clone, Copy)]
pub struct Place {
    pub address: u64,
    /// `address` when a store needs no bookkeeping, else [`NOWHERE`].
    pub store_address: u64,
}

pub enum Body {
    /// Every state is [`state::SET`]. Large arrays are mostly such pages, whose states would take
    /// as much of the host's memory and cache as their bytes.
    Plain(Box<Bytes>),
    Shadowed(Box<Shadowed>),
}

#[repr(C)]
pub struct Shadowed {
    /// The page's own, while this is lent to the fast path without it.
    pub place: Place,
    pub bytes: Bytes,
    /// CPUs take a load to depend on a store that was exactly a page away.
    gap: [u64; 64],
    pub shadow: Shadow,
}

/// What is known about a page's bytes.
#[repr(C)]
pub struct Shadow {
    /// One for each word, or none at all. It counts only while the state is [`state::POINTER`].
    pub tags: Box<[Tag]>,
    pub states: Bytes,
}

impl Shadowed {
    pub fn zeroed() -> Box<Shadowed> {
        Box::new(Shadowed {
            place: Place { address: NOWHERE, store_address: NOWHERE },
            bytes: [0; SIZE],
            gap: [0; _],
            shadow: Shadow { tags: Box::default(), states: [state::SET; SIZE] },
        })
    }
}

impl Shadow {
    #[inline(always)]
    pub fn tag(&self, offset: usize, word: usize) -> Tag {
        self.tags.get(offset / word).copied().unwrap_or_default()
    }

    pub fn set_tag(&mut self, offset: usize, word: usize, tag: Tag) {
        if self.tags.is_empty() {
            self.tags = vec![Tag::NONE; SIZE / word].into();
        }
        self.tags[offset / word] = tag;
    }
}

impl Page {
    #[inline(always)]
    pub fn bytes(&self) -> &Bytes {
        match &self.body {
            Body::Plain(bytes) => bytes,
            Body::Shadowed(both) => &both.bytes,
        }
    }

    #[inline(always)]
    pub fn shadow(&self) -> Option<&Shadow> {
        match &self.body {
            Body::Plain(_) => None,
            Body::Shadowed(both) => Some(&both.shadow),
        }
    }

    #[inline(always)]
    pub fn states(&self) -> &Bytes {
        self.shadow().map_or(&[state::SET; SIZE], |shadow| &shadow.states)
    }

    #[inline(always)]
    pub fn parts_mut(&mut self) -> (&mut Bytes, Option<&mut Shadow>) {
        match &mut self.body {
            Body::Plain(bytes) => (bytes, None),
            Body::Shadowed(both) => (&mut both.bytes, Some(&mut both.shadow)),
        }
    }

    #[inline(always)]
    pub fn bytes_mut(&mut self) -> &mut Bytes {
        self.parts_mut().0
    }

    /// For changes that leave a set byte set: on a plain page there is nothing to change.
    #[inline]
    pub fn kept_states_mut(&mut self, within: Range<usize>) -> &mut [u8] {
        self.parts_mut().1.map_or(&mut [], |shadow| &mut shadow.states[within])
    }

    /// A plain page is given one.
    #[inline]
    pub fn shadow_mut(&mut self) -> &mut Shadow {
        if let Body::Plain(bytes) = &self.body {
            self.body = with_shadow(bytes);
        }
        self.parts_mut().1.expect("it has just been given one")
    }

    #[inline]
    pub fn set_states(&mut self, within: Range<usize>, states: &[u8]) {
        if self.shadow().is_some() || states.iter().fold(0, |any, it| any | it) != state::SET {
            self.shadow_mut().states[within].copy_from_slice(states);
        }
    }

    #[inline]
    pub fn fill_states(&mut self, within: Range<usize>, state: u8) {
        match state {
            state::SET => self.kept_states_mut(within).fill(state),
            _ => self.shadow_mut().states[within].fill(state),
        }
    }

    /// Every state must be [`state::SET`].
    pub fn drop_shadow(&mut self) {
        if let Body::Shadowed(both) = &self.body {
            self.body = Body::Plain(Box::new(both.bytes));
        }
    }

    pub fn host_size(&self) -> usize {
        self.shadow().map_or(SIZE, |shadow| size_of::<Shadowed>() + size_of_val(&*shadow.tags))
    }
}

#[cold]
fn with_shadow(bytes: &Bytes) -> Body {
    let mut both = Shadowed::zeroed();
    both.bytes = *bytes;
    Body::Shadowed(both)
}
