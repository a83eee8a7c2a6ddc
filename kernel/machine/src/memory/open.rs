//! The pages that a running machine has touched, in a table that an address indexes directly.

use rustc_hash::FxHashMap;

use super::page::{Page, SIZE};

const FIRST_SLOTS: usize = 64;
const MOST_SLOTS: usize = 1 << 20;

#[derive(Default)]
pub struct OpenPages {
    /// A power of two of them, or none. The table grows until no two pages want the same slot.
    slots: Vec<Option<Page>>,
    /// Those that lost their slot in a table that can grow no more.
    displaced: FxHashMap<u64, Page>,
}

impl OpenPages {
    #[inline(always)]
    fn slot_of(&self, address: u64) -> usize {
        (address / SIZE as u64) as usize & self.slots.len().wrapping_sub(1)
    }

    /// The page in the address's slot, which may be another's.
    #[inline(always)]
    pub fn candidate(&mut self, address: u64) -> Option<&mut Page> {
        let slot = self.slot_of(address);
        self.slots.get_mut(slot)?.as_mut()
    }

    /// `address` is a page's first.
    #[inline]
    pub fn get(&self, address: u64) -> Option<&Page> {
        match self.slots.get(self.slot_of(address))? {
            Some(page) if page.place.address == address => Some(page),
            _ => self.displaced.get(&address),
        }
    }

    pub fn get_mut(&mut self, address: u64) -> Option<&mut Page> {
        match self.has_in_slot(address) {
            true => self.candidate(address),
            false => self.displaced.get_mut(&address),
        }
    }

    #[inline]
    pub fn has_in_slot(&mut self, address: u64) -> bool {
        self.candidate(address).is_some_and(|page| page.place.address == address)
    }

    #[inline]
    pub fn remove(&mut self, address: u64) -> Option<Page> {
        if self.has_in_slot(address) {
            let slot = self.slot_of(address);
            return self.slots[slot].take();
        }
        self.displaced.remove(&address)
    }

    #[inline]
    pub fn insert(&mut self, page: Page) {
        let slot = self.slot_of(page.place.address);
        match self.slots.get_mut(slot) {
            Some(vacant @ None) => *vacant = Some(page),
            _ => self.make_room_for(page),
        }
    }

    #[cold]
    fn make_room_for(&mut self, page: Page) {
        while self.slots.is_empty()
            || self.slots.len() < MOST_SLOTS && self.candidate(page.place.address).is_some()
        {
            self.grow();
        }
        let slot = self.slot_of(page.place.address);
        if let Some(other) = self.slots[slot].replace(page) {
            self.displaced.insert(other.place.address, other);
        }
    }

    fn grow(&mut self) {
        let larger = (0..(self.slots.len() * 2).max(FIRST_SLOTS)).map(|_| None).collect();
        for page in std::mem::replace(&mut self.slots, larger).into_iter().flatten() {
            let slot = self.slot_of(page.place.address);
            self.slots[slot] = Some(page);
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = &Page> {
        self.slots.iter().flatten().chain(self.displaced.values())
    }

    pub fn iter_mut(&mut self) -> impl Iterator<Item = &mut Page> {
        self.slots.iter_mut().flatten().chain(self.displaced.values_mut())
    }
}
