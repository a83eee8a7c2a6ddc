//! Pages frozen for checkpoints to share, in groups that clones share until one changes.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::page::{Body, NOWHERE, Page, Place, SIZE, Shadow, Shadowed};
use super::plane::Plane;
use super::state;
use crate::word::Tag;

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

    pub fn plain(bytes: Plane) -> Frozen {
        Frozen { bytes, ..Frozen::zeroed(state::SET) }
    }

    /// Shares with `before` whatever has not changed.
    pub fn of(page: &Page, before: Option<&Frozen>, word: usize) -> Frozen {
        let bytes = Plane::of(page.bytes(), before.map(|page| &page.bytes));
        let Some(Shadow { tags, states }) = page.shadow() else { return Frozen::plain(bytes) };
        let is_pointer = |&index: &usize| {
            let states = &states[index * word..][..4];
            states[0] == state::POINTER || states[1..].contains(&state::UNALIGNED_FIRST)
        };
        let pointers = (0..tags.len()).filter(is_pointer).map(|index| (index as u16, tags[index]));
        Frozen {
            bytes,
            states: Plane::of(states, before.map(|page| &page.states)),
            pointers: (!tags.is_empty()).then(|| pointers.collect()),
        }
    }

    pub fn is_plain(&self) -> bool {
        matches!(self.states, Plane::Uniform(state::SET))
    }

    pub fn open(&self, address: u64, word: usize) -> Page {
        let place = Place { address, store_address: NOWHERE };
        if self.is_plain() {
            return Page { place, body: Body::Plain(self.bytes.copy()) };
        }
        let mut both = Shadowed::zeroed();
        self.bytes.read(0, &mut both.bytes);
        self.states.read(0, &mut both.shadow.states);
        for &(index, tag) in self.pointers.as_deref().unwrap_or_default() {
            both.shadow.set_tag(usize::from(index) * word, word, tag);
        }
        Page { place, body: Body::Shadowed(both) }
    }

    /// The host memory held that `other` does not hold too.
    fn bytes_beyond(&self, other: Option<&Frozen>) -> usize {
        let pointers = match (&self.pointers, other.and_then(|page| page.pointers.as_ref())) {
            (Some(ours), Some(theirs)) if Arc::ptr_eq(ours, theirs) => 0,
            (ours, _) => ours.as_deref().map_or(0, size_of_val),
        };
        pointers
            + self.bytes.bytes_beyond(other.map(|page| &page.bytes))
            + self.states.bytes_beyond(other.map(|page| &page.states))
    }
}

const GROUP: usize = 32;
type Group = [Option<Frozen>; GROUP];

#[derive(Clone, Default)]
pub struct FrozenPages(FxHashMap<u64, Arc<Group>>);

fn place(address: u64) -> (u64, usize) {
    let number = address / SIZE as u64;
    (number / GROUP as u64, number as usize % GROUP)
}

impl FrozenPages {
    pub fn get(&self, address: u64) -> Option<&Frozen> {
        let (group, index) = place(address);
        self.0.get(&group)?[index].as_ref()
    }

    pub fn entry(&mut self, address: u64) -> &mut Option<Frozen> {
        let (group, index) = place(address);
        let group = self.0.entry(group).or_insert_with(|| Arc::new([const { None }; GROUP]));
        &mut Arc::make_mut(group)[index]
    }

    pub fn remove(&mut self, address: u64) {
        if self.get(address).is_some() {
            *self.entry(address) = None;
        }
    }

    pub fn bytes_beyond(&self, other: &FrozenPages) -> usize {
        let group_bytes = |(key, ours): (&u64, &Arc<Group>)| {
            let theirs = other.0.get(key);
            if theirs.is_some_and(|theirs| Arc::ptr_eq(ours, theirs)) {
                return 0;
            }
            let page_bytes = |index: usize| {
                let twin = theirs.and_then(|group| group[index].as_ref());
                Some(ours[index].as_ref()?.bytes_beyond(twin))
            };
            size_of::<Group>() + (0..GROUP).filter_map(page_bytes).sum::<usize>()
        };
        self.0.capacity() * size_of::<(u64, Arc<Group>)>()
            + self.0.iter().map(group_bytes).sum::<usize>()
    }
}
