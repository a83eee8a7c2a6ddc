//! Freezing the pages that have changed, which is what makes a checkpoint.

use super::Memory;
use super::frozen::{Frozen, FrozenPages};
use super::page::{Body, NOWHERE, Page};
use super::plane::Plane;

impl Memory {
    /// Freezes what has changed, so that clones made now share it. Gives the number of pages.
    pub fn share(&mut self) -> usize {
        let count = self.changed.len();
        for address in self.changed.drain() {
            let Some(page) = self.open.get_mut(address) else { continue };
            let is_plain = freeze_into(&mut self.frozen, page, self.word).is_plain();
            if is_plain && self.regions.is_stack(address) == Some(false) {
                page.drop_shadow();
            }
            page.place.store_address = NOWHERE;
        }
        count
    }

    /// As [`Memory::share`], but it gives up the open pages where that would compare and copy them.
    /// So it is far quicker, and the result has less in common with earlier checkpoints.
    pub fn close(&mut self) {
        for address in self.changed.drain() {
            match self.open.remove(address) {
                Some(Page { body: Body::Plain(bytes), .. }) => {
                    *self.frozen.entry(address) = Some(Frozen::plain(Plane::holding(bytes)));
                }
                Some(page) => {
                    *self.frozen.entry(address) = Some(Frozen::of(&page, None, self.word))
                }
                None => {}
            }
        }
    }

    pub fn bytes_beyond(&self, other: Option<&Memory>) -> usize {
        let nothing = FrozenPages::default();
        self.open.iter().map(Page::host_size).sum::<usize>()
            + self.frozen.bytes_beyond(other.map_or(&nothing, |other| &other.frozen))
    }
}

fn freeze_into<'a>(frozen: &'a mut FrozenPages, page: &Page, word: usize) -> &'a Frozen {
    let entry = frozen.entry(page.place.address);
    let now = Frozen::of(page, entry.as_ref(), word);
    entry.insert(now)
}

impl Clone for Memory {
    fn clone(&self) -> Memory {
        let mut frozen = self.frozen.clone();
        for page in self.changed.iter().filter_map(|&address| self.open.get(address)) {
            freeze_into(&mut frozen, page, self.word);
        }
        Memory { regions: self.regions.clone(), frozen, ..Memory::new(self.word) }
    }
}
