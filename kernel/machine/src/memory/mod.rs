//! Guest memory: bytes, a state for each, and the tags of stored pointers. It checks nothing.
//!
//! A page is opened when a run first touches it. A clone holds only frozen pages, which it shares
//! with every other clone in which they are the same.

pub(crate) mod cell;
mod freezing;
mod frozen;
mod open;
pub(crate) mod page;
mod plane;
mod ranges;
mod regions;
pub(crate) mod state;
mod unaligned;

use std::ops::Range;

use frozen::{Frozen, FrozenPages};
use open::OpenPages;
use page::{Body, Bytes, NOWHERE, Page, SIZE, Shadowed};
use plane::Plane;
pub use regions::Region;
use regions::Regions;
use rustc_hash::FxHashSet;

use crate::word::{Tag, Word};

pub(crate) struct Memory {
    pub regions: Regions,
    pub open: OpenPages,
    /// The addresses of the open pages that differ from their frozen selves.
    changed: FxHashSet<u64>,
    frozen: FrozenPages,
    /// The size of a pointer.
    word: usize,
    /// Every store to a page that holds one of these must be looked at.
    watched: Vec<Range<u64>>,
}

/// The part of some bytes that lies in one page.
struct Piece {
    page: u64,
    within: Range<usize>,
    among_all: Range<usize>,
}

fn pieces(address: u64, size: usize) -> impl Iterator<Item = Piece> {
    let mut done = 0;
    std::iter::from_fn(move || {
        let next = address.wrapping_add(done as u64);
        let offset = next as usize % SIZE;
        let length = (size - done).min(SIZE - offset);
        let among_all = done..done + length;
        done += length;
        let page = next - offset as u64;
        (length > 0).then_some(Piece { page, within: offset..offset + length, among_all })
    })
}

pub fn overlap(a: &Range<u64>, b: &Range<u64>) -> bool {
    a.start < b.end && b.start < a.end
}

impl Memory {
    pub fn new(word: usize) -> Memory {
        let (regions, open, changed, frozen) = Default::default();
        Memory { regions, open, changed, frozen, word, watched: Vec::new() }
    }

    /// Pages that were mapped keep their contents.
    pub fn map(&mut self, region: Region) {
        if self.regions.all().iter().any(|old| overlap(&old.range, &region.range)) {
            self.open.iter_mut().for_each(|page| page.place.store_address = NOWHERE);
        }
        self.regions.insert(region);
    }

    pub fn unmap(&mut self, range: Range<u64>) {
        for region in self.regions.all() {
            let mapped = region.range.start.max(range.start)..region.range.end.min(range.end);
            for address in mapped.step_by(SIZE) {
                self.open.remove(address);
                self.changed.remove(&address);
                self.frozen.remove(address);
            }
        }
        self.regions.remove(&range);
    }

    pub fn watched(&self) -> &[Range<u64>] {
        &self.watched
    }

    pub fn watch(&mut self, ranges: Vec<Range<u64>>) {
        self.watched = ranges;
        self.open.iter_mut().for_each(|page| page.place.store_address = NOWHERE);
    }

    fn frozen(&self, address: u64) -> Option<&Frozen> {
        static FRESH: [Frozen; 2] = [Frozen::zeroed(state::UNSET), Frozen::zeroed(state::SET)];
        let fresh = || Some(&FRESH[usize::from(self.regions.at(address)?.initialized)]);
        self.frozen.get(address).or_else(fresh)
    }

    /// False for a page that is as it was mapped, or is not mapped.
    pub fn is_touched(&self, address: u64) -> bool {
        self.frozen.get(address).is_some()
            || self.open.get(address - address % SIZE as u64).is_some()
    }

    /// Opens the page that holds the address, if it is mapped.
    #[inline]
    pub fn page(&mut self, address: u64) -> Option<&mut Page> {
        let address = address - address % SIZE as u64;
        if !self.open.has_in_slot(address) {
            self.open_page(address)?;
        }
        self.open.candidate(address)
    }

    #[cold]
    fn open_page(&mut self, address: u64) -> Option<()> {
        let is_stack = self.regions.is_stack(address)?;
        let displaced = self.open.remove(address);
        let mut page =
            displaced.or_else(|| Some(self.frozen(address)?.open(address, self.word)))?;
        if is_stack {
            // The fast path counts on it.
            page.shadow_mut();
        }
        self.open.insert(page);
        Some(())
    }

    #[inline]
    fn page_to_change(&mut self, address: u64) -> Option<&mut Page> {
        if self.page(address)?.place.store_address == address {
            return self.open.candidate(address);
        }
        let permissions = self.regions.at(address)?.permissions;
        let span = address..address + SIZE as u64;
        let is_watched = self.watched.iter().any(|range| overlap(range, &span));
        let page = self.open.candidate(address)?;
        self.changed.insert(address);
        if permissions.write && !is_watched {
            page.place.store_address = address;
        }
        Some(page)
    }

    /// Takes out a page of the stack for the fast path, which must give it back.
    #[inline(always)]
    pub fn lend(&mut self, address: u64) -> Option<Box<Shadowed>> {
        let address = self.page(address).filter(|page| page.shadow().is_some())?.place.address;
        let Page { place, body: Body::Shadowed(mut lent) } = self.open.remove(address)? else {
            unreachable!("it has a shadow")
        };
        lent.place = place;
        Some(lent)
    }

    #[inline(always)]
    pub fn give_back(&mut self, lent: Box<Shadowed>) {
        self.open.insert(Page { place: lent.place, body: Body::Shadowed(lent) });
    }

    /// False when some byte is not mapped.
    pub fn read(&self, address: u64, into: &mut [u8]) -> bool {
        self.read_plane(address, into, Page::bytes, |page| &page.bytes)
    }

    pub fn read_states(&self, address: u64, into: &mut [u8]) -> bool {
        self.read_plane(address, into, Page::states, |page| &page.states)
    }

    /// The byte and the state that fill the page at this address, if that is known at a glance.
    pub fn uniform(&self, page: u64) -> Option<(u8, u8)> {
        match self.frozen(page).filter(|_| self.open.get(page).is_none())? {
            &Frozen { bytes: Plane::Uniform(byte), states: Plane::Uniform(state), .. } => {
                Some((byte, state))
            }
            _ => None,
        }
    }

    fn read_plane(
        &self,
        address: u64,
        into: &mut [u8],
        of_open: impl Fn(&Page) -> &Bytes,
        of_frozen: impl Fn(&Frozen) -> &Plane,
    ) -> bool {
        pieces(address, into.len()).all(|Piece { page, within, among_all }| {
            let into = &mut into[among_all];
            match self.open.get(page) {
                Some(page) => into.copy_from_slice(&of_open(page)[within]),
                None => match self.frozen(page) {
                    Some(page) => of_frozen(page).read(within.start, into),
                    None => return false,
                },
            }
            true
        })
    }

    /// Up to 8 bytes with their tag, and their states in the same order.
    pub fn load(&mut self, address: u64, size: usize) -> Option<(Word, u64)> {
        let (word, offset) = (self.word, address as usize % SIZE);
        let page = self.page(address)?;
        let (mut bytes, mut states) = ([0; 8], [0; 8]);
        if let Some(eight) = page.bytes()[offset..].first_chunk() {
            bytes = *eight;
            states.copy_from_slice(&page.states()[offset..offset + 8]);
        } else if !self.read(address, &mut bytes[..size]) {
            return None;
        } else {
            self.read_states(address, &mut states[..size]);
        }
        let [value, states] =
            [bytes, states].map(|eight| u64::from_le_bytes(eight) & crate::word::mask(size));
        let is_pointer = states == state::repeated(state::POINTER, word) && offset % word == 0;
        let has_tag = is_pointer && size == word || unaligned::is_tagged(states);
        let tag = if has_tag { self.tag(address) } else { Tag::NONE };
        Some((Word { value, tag }, states))
    }

    /// The tag last stored in the word at this address.
    fn tag(&self, address: u64) -> Tag {
        let offset = address as usize % SIZE;
        let page = address - offset as u64;
        let frozen = || {
            let pointers = self.frozen.get(page)?.pointers.as_ref()?;
            let found = pointers.binary_search_by_key(&(offset / self.word), |&(at, _)| at.into());
            Some(pointers[found.ok()?].1)
        };
        let open = self
            .open
            .get(page)
            .map(|page| page.shadow().map_or(Tag::NONE, |it| it.tag(offset, self.word)));
        open.or_else(frozen).unwrap_or_default()
    }

    pub fn stored_tag(&self, address: u64) -> Tag {
        let mut states = [0; 8];
        self.read_states(address, &mut states[..self.word]);
        let states = u64::from_le_bytes(states);
        let is_pointer = states == state::repeated(state::POINTER, self.word);
        if is_pointer && address.is_multiple_of(self.word as u64) || unaligned::is_tagged(states) {
            return self.tag(address);
        }
        Tag::NONE
    }

    /// Up to 8 bytes. Those that the tag says are unset become so.
    pub fn store(&mut self, address: u64, size: usize, Word { value, tag }: Word) {
        let (word, offset) = (self.word, address as usize % SIZE);
        let unset = tag.unset_bytes();
        let is_pointer = tag != Tag::NONE && unset == 0 && size == word && offset % word == 0;
        let states = match is_pointer {
            true => state::repeated(state::POINTER, word),
            false => state::from_unset_bits(unset),
        };
        self.change(address, size, |page, within, among_all| {
            page.bytes_mut()[within.clone()]
                .copy_from_slice(&value.to_le_bytes()[among_all.clone()]);
            page.set_states(within, &states.to_le_bytes()[among_all]);
            if is_pointer {
                page.shadow_mut().set_tag(offset, word, tag);
            }
        });
    }

    /// Calls `change` with each mapped page that holds some of the bytes, where they are in it, and
    /// which of them all those are.
    pub fn change(
        &mut self,
        address: u64,
        size: usize,
        mut change: impl FnMut(&mut Page, Range<usize>, Range<usize>),
    ) {
        for Piece { page, within, among_all } in pieces(address, size) {
            if let Some(page) = self.page_to_change(page) {
                change(page, within, among_all);
            }
        }
    }

    pub fn write(&mut self, address: u64, bytes: &[u8]) {
        self.change(address, bytes.len(), |page, within, among_all| {
            page.bytes_mut()[within.clone()].copy_from_slice(&bytes[among_all]);
            page.fill_states(within, state::SET);
        });
    }

    /// Sets the state of some bytes, and their value if one is given. Whole pages that are not open
    /// stay so, which makes a large block cost nothing until it is used.
    pub fn fill(&mut self, address: u64, size: usize, byte: Option<u8>, state: u8) {
        for Piece { page, within, .. } in pieces(address, size) {
            if within.len() == SIZE && self.open.get(page).is_none() {
                let Some(before) = self.frozen(page) else { continue };
                let bytes = byte.map_or_else(|| before.bytes.clone(), Plane::Uniform);
                let states = Plane::Uniform(state);
                *self.frozen.entry(page) = Some(Frozen { bytes, states, pointers: None });
            } else if let Some(page) = self.page_to_change(page) {
                if let Some(byte) = byte {
                    page.bytes_mut()[within.clone()].fill(byte);
                }
                page.fill_states(within, state);
            }
        }
    }
}
