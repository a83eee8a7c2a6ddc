//! A file's bytes in shared blocks, so that a checkpoint costs only what was written since.

use std::sync::Arc;

const BLOCK: usize = 16 << 10;

#[derive(Clone, Default, PartialEq, Eq)]
pub struct Contents {
    /// All but the last are full.
    blocks: Vec<Arc<Vec<u8>>>,
}

impl Contents {
    pub fn new(bytes: &[u8]) -> Contents {
        Contents { blocks: bytes.chunks(BLOCK).map(|block| Arc::new(block.to_vec())).collect() }
    }

    pub fn size(&self) -> usize {
        self.blocks.last().map_or(0, |last| (self.blocks.len() - 1) * BLOCK + last.len())
    }

    pub fn read(&self, offset: usize, count: usize) -> Vec<u8> {
        let end = offset.saturating_add(count).min(self.size());
        let mut bytes = Vec::with_capacity(end.saturating_sub(offset));
        while offset + bytes.len() < end {
            let at = offset + bytes.len();
            let rest = &self.blocks[at / BLOCK][at % BLOCK..];
            bytes.extend(&rest[..rest.len().min(end - at)]);
        }
        bytes
    }

    pub fn write(&mut self, mut offset: usize, mut bytes: &[u8]) {
        self.grow(offset + bytes.len());
        while !bytes.is_empty() {
            let room = &mut Arc::make_mut(&mut self.blocks[offset / BLOCK])[offset % BLOCK..];
            let (now, later) = bytes.split_at(room.len().min(bytes.len()));
            room[..now.len()].copy_from_slice(now);
            (offset, bytes) = (offset + now.len(), later);
        }
    }

    fn grow(&mut self, size: usize) {
        while let missing @ 1.. = size.saturating_sub(self.size()) {
            match self.blocks.last_mut().filter(|last| last.len() < BLOCK) {
                Some(last) => {
                    let length = (last.len() + missing).min(BLOCK);
                    Arc::make_mut(last).resize(length, 0);
                }
                None => self.blocks.push(Arc::default()),
            }
        }
    }

    /// The bytes in blocks that `other` does not share.
    pub fn size_beyond(&self, other: Option<&Contents>) -> usize {
        let is_shared = |index: usize, block| {
            other.and_then(|other| other.blocks.get(index)).is_some_and(|b| Arc::ptr_eq(b, block))
        };
        let own = self.blocks.iter().enumerate().filter(|&(index, block)| !is_shared(index, block));
        own.map(|(_, block)| block.len()).sum()
    }
}
