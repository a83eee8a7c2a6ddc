//! Nested scopes, for the parser and the checker.

use std::hash::Hash;

use rustc_hash::FxHashMap;

pub struct Scopes<K, V> {
    /// Each key's innermost value, and the depth of the scope that holds it.
    visible: FxHashMap<K, (V, usize)>,
    /// What each binding in an inner scope hid.
    hidden: Vec<(K, Option<(V, usize)>)>,
    /// The length of `hidden` when each inner scope was entered.
    starts: Vec<usize>,
}

impl<K, V> Default for Scopes<K, V> {
    fn default() -> Self {
        Scopes { visible: FxHashMap::default(), hidden: Vec::new(), starts: Vec::new() }
    }
}

impl<K: Copy + Eq + Hash, V: Copy> Scopes<K, V> {
    /// 0 in the outermost scope.
    pub fn depth(&self) -> usize {
        self.starts.len()
    }

    pub fn enter(&mut self) {
        self.starts.push(self.hidden.len());
    }

    pub fn leave(&mut self) {
        let start = self.starts.pop().unwrap_or(0);
        for (key, old) in self.hidden.drain(start..).rev() {
            match old {
                Some(old) => self.visible.insert(key, old),
                None => self.visible.remove(&key),
            };
        }
    }

    pub fn bind(&mut self, key: K, value: V) {
        let old = self.visible.insert(key, (value, self.depth()));
        if self.depth() > 0 {
            self.hidden.push((key, old));
        }
    }

    pub fn get(&self, key: K) -> Option<V> {
        self.visible.get(&key).map(|&(value, _)| value)
    }

    pub fn get_innermost(&self, key: K) -> Option<V> {
        let &(value, depth) = self.visible.get(&key)?;
        (depth == self.depth()).then_some(value)
    }

    /// What the innermost scope binds, unless it is the outermost.
    pub fn innermost(&self) -> Vec<(K, V)> {
        let bound = &self.hidden[self.starts.last().copied().unwrap_or(0)..];
        bound.iter().map(|&(key, _)| (key, self.visible[&key].0)).collect()
    }

    /// In no particular order.
    pub fn iter(&self) -> impl Iterator<Item = (K, V)> {
        self.visible.iter().map(|(&key, &(value, _))| (key, value))
    }
}
