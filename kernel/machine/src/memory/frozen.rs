//! The frozen pages of an address space, in groups that clones share until one changes.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::page::{Frozen, SIZE};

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
