//! Answers that are worked out once, for the many pictures of a series that ask for them.

use std::cell::RefCell;
use std::hash::Hash;

use rustc_hash::FxHashMap;

pub struct Memo<K, V>(RefCell<FxHashMap<K, V>>);

impl<K, V> Default for Memo<K, V> {
    fn default() -> Self {
        Memo(RefCell::default())
    }
}

impl<K: Hash + Eq, V: Clone> Memo<K, V> {
    /// The key must hold all that the answer depends on.
    pub fn get(&self, key: K, work_out: impl FnOnce() -> V) -> V {
        self.0.borrow_mut().entry(key).or_insert_with(work_out).clone()
    }
}
