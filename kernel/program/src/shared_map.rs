//! A sorted map whose clones share whatever neither has changed, so that a cell can work on a copy
//! of what thousands of cells have defined.

use std::borrow::Borrow;
use std::sync::Arc;

const LONGEST_CHUNK: usize = 64;

type Chunk<K, V> = Arc<Vec<(K, V)>>;

/// Unlike the published persistent maps, it finds the entry at or below a key with no allocation,
/// and the emulator does that for an address at every call.
#[derive(Clone, Debug)]
pub struct SharedMap<K, V> {
    /// In order, and none is empty.
    chunks: Arc<Vec<Chunk<K, V>>>,
    len: usize,
}

impl<K, V> Default for SharedMap<K, V> {
    fn default() -> Self {
        SharedMap { chunks: Arc::default(), len: 0 }
    }
}

impl<K: Ord + Clone, V: Clone> SharedMap<K, V> {
    pub fn len(&self) -> usize {
        self.len
    }

    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// The chunk that the key belongs in, and where in that it is or would go.
    fn search<Q: Ord + ?Sized>(&self, key: &Q) -> (usize, Result<usize, usize>)
    where
        K: Borrow<Q>,
    {
        let chunk = self.chunks.partition_point(|it| it[0].0.borrow() <= key).saturating_sub(1);
        let within = |it: &Chunk<K, V>| it.binary_search_by(|(known, _)| known.borrow().cmp(key));
        (chunk, self.chunks.get(chunk).map_or(Err(0), within))
    }

    pub fn get<Q: Ord + ?Sized>(&self, key: &Q) -> Option<&V>
    where
        K: Borrow<Q>,
    {
        let (chunk, index) = self.search(key);
        index.ok().map(|index| &self.chunks[chunk][index].1)
    }

    pub fn contains_key<Q: Ord + ?Sized>(&self, key: &Q) -> bool
    where
        K: Borrow<Q>,
    {
        self.get(key).is_some()
    }

    pub fn at_or_below(&self, key: &K) -> Option<&V> {
        let (chunk, index) = self.search(key);
        let index = index.map_or_else(|above| above.checked_sub(1), Some)?;
        Some(&self.chunks[chunk][index].1)
    }

    fn chunk_mut(&mut self, chunk: usize) -> &mut Vec<(K, V)> {
        Arc::make_mut(&mut Arc::make_mut(&mut self.chunks)[chunk])
    }

    pub fn get_mut(&mut self, key: &K) -> Option<&mut V> {
        let (chunk, index) = self.search(key);
        index.ok().map(|index| &mut self.chunk_mut(chunk)[index].1)
    }

    pub fn insert(&mut self, key: K, value: V) {
        match self.search(&key) {
            (chunk, Ok(index)) => return self.chunk_mut(chunk)[index].1 = value,
            _ if self.is_empty() => self.chunks = Arc::new(vec![Arc::new(vec![(key, value)])]),
            (chunk, Err(index)) => {
                let entries = self.chunk_mut(chunk);
                entries.insert(index, (key, value));
                if entries.len() == LONGEST_CHUNK {
                    let upper = Arc::new(entries.split_off(LONGEST_CHUNK / 2));
                    Arc::make_mut(&mut self.chunks).insert(chunk + 1, upper);
                }
            }
        }
        self.len += 1;
    }

    pub fn remove<Q: Ord + ?Sized>(&mut self, key: &Q)
    where
        K: Borrow<Q>,
    {
        let (chunk, Ok(index)) = self.search(key) else { return };
        self.chunk_mut(chunk).remove(index);
        if self.chunks[chunk].is_empty() {
            Arc::make_mut(&mut self.chunks).remove(chunk);
        }
        self.len -= 1;
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = &(K, V)> + Clone {
        self.chunks.iter().flat_map(|chunk| chunk.iter())
    }

    pub fn keys(&self) -> impl DoubleEndedIterator<Item = &K> + Clone {
        self.iter().map(|(key, _)| key)
    }

    pub fn values(&self) -> impl DoubleEndedIterator<Item = &V> + Clone {
        self.iter().map(|(_, value)| value)
    }

    /// The entries at and above a key.
    pub fn iter_from(&self, key: &K) -> impl Iterator<Item = &(K, V)> + use<'_, K, V> {
        let (chunk, Ok(index) | Err(index)) = self.search(key);
        self.chunks[chunk..].iter().flat_map(|chunk| chunk.iter()).skip(index)
    }

    /// The keys that `other` lacks or has another value for. What the two share is not looked at.
    pub fn keys_unlike<'a>(
        &'a self,
        other: &'a Self,
        is_same: impl Fn(&V, &V) -> bool,
    ) -> impl Iterator<Item = &'a K> {
        let is_shared = move |chunk: &Chunk<K, V>| {
            let twin = other.chunks.get(other.search(&chunk[0].0).0);
            twin.is_some_and(|twin| Arc::ptr_eq(twin, chunk))
        };
        let chunks = if Arc::ptr_eq(&self.chunks, &other.chunks) { &[] } else { &self.chunks[..] };
        (chunks.iter().filter(move |chunk| !is_shared(chunk)).flat_map(|chunk| chunk.iter()))
            .filter(move |(key, ours)| !other.get(key).is_some_and(|theirs| is_same(ours, theirs)))
            .map(|(key, _)| key)
    }
}

impl<K: Ord + Clone, V: Clone> FromIterator<(K, V)> for SharedMap<K, V> {
    fn from_iter<I: IntoIterator<Item = (K, V)>>(entries: I) -> Self {
        let mut map = SharedMap::default();
        entries.into_iter().for_each(|(key, value)| map.insert(key, value));
        map
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use super::*;

    #[test]
    fn agrees_with_the_standard_map_and_leaves_its_clones_alone() {
        let (mut map, mut model) = (SharedMap::default(), BTreeMap::new());
        let mut noise = 1u32;
        for round in 0..60 {
            let (before, model_before) = (map.clone(), model.clone());
            for _ in 0..round * 2 {
                noise = noise.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
                let key = (noise >> 16) % 500;
                if round < 30 {
                    map.insert(key, round);
                    model.insert(key, round);
                } else {
                    map.remove(&key);
                    model.remove(&key);
                }
                let probe = (noise >> 8) % 500;
                assert_eq!(map.get(&probe), model.get(&probe));
                assert_eq!(map.at_or_below(&probe), model.range(..=probe).last().map(|it| it.1));
                assert_eq!(map.iter_from(&probe).count(), model.range(probe..).count());
            }
            assert_eq!(map.len(), model.len());
            assert!(map.iter().copied().eq(model.clone()));
            assert!(before.iter().copied().eq(model_before.clone()));
            let changed = model.keys().filter(|key| model.get(key) != model_before.get(key));
            assert!(map.keys_unlike(&before, |a, b| a == b).eq(changed));
        }
    }
}
