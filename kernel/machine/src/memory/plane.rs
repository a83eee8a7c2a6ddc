//! A byte for each byte of a frozen page, kept in as little host memory as is quick to read.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::page::{Bytes, SIZE};

/// Beyond this many, changes take more room than a copy of the page.
const MOST_CHANGES: usize = SIZE / size_of::<Change>();

#[derive(Clone)]
pub enum Plane {
    Uniform(u8),
    /// A journal's first bytes, after this many of its changes.
    Mixed(Arc<Journal>, u16),
}

/// Serves a page for a row of checkpoints, so that a program which changes a few bytes on each of
/// many pages does not copy them all each time. Changes are only ever added at the end.
pub struct Journal {
    first: Box<Bytes>,
    changes: Mutex<Vec<Change>>,
}

#[derive(Clone, Copy)]
struct Change {
    offset: [u8; 2],
    byte: u8,
}

impl Change {
    #[inline(always)]
    fn offset(self) -> usize {
        usize::from(u16::from_le_bytes(self.offset)) % SIZE
    }
}

fn apply(changes: &[Change], page: &mut Bytes) {
    changes.iter().for_each(|change| page[change.offset()] = change.byte);
}

impl Journal {
    fn changes(&self) -> MutexGuard<'_, Vec<Change>> {
        self.changes.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn read(&self, changes: &[Change], offset: usize, into: &mut [u8]) {
        into.copy_from_slice(&self.first[offset..offset + into.len()]);
        for change in changes {
            if let Some(byte) = into.get_mut(change.offset().wrapping_sub(offset)) {
                *byte = change.byte;
            }
        }
    }

    /// Adds what it takes to get from the first `count` changes to `now`, and gives the new count.
    /// `None` when that is too much, or another machine has gone on from there already.
    fn extend(&self, count: u16, now: &Bytes) -> Option<u16> {
        let (mut changes, count) = (self.changes(), usize::from(count));
        let mut before = *self.first;
        apply(&changes[..count], &mut before);
        if before == *now {
            return Some(count as u16);
        }
        let added =
            differences(&before, now, MOST_CHANGES - count).filter(|_| changes.len() == count)?;
        if changes.capacity() < count + added.len() {
            changes.reserve_exact(added.len() + count / 4);
        }
        changes.extend(added);
        Some(changes.len() as u16)
    }
}

fn differences(before: &Bytes, now: &Bytes, most: usize) -> Option<Vec<Change>> {
    // Counting is done many bytes at a time, and listing only one.
    let in_piece = |(old, new): (&[u8; 128], &[u8; 128])| {
        usize::from(
            old.iter().zip(new).map(|(old, new)| u8::from(old != new)).fold(0, u8::wrapping_add),
        )
    };
    let count: usize = before.as_chunks().0.iter().zip(now.as_chunks().0).map(in_piece).sum();
    if count > most {
        return None;
    }
    let mut changes = Vec::with_capacity(count);
    let pieces = before.as_chunks::<16>().0.iter().zip(now.as_chunks::<16>().0);
    for (index, (old, new)) in pieces.enumerate() {
        let mut differing = u128::from_le_bytes(*old) ^ u128::from_le_bytes(*new);
        while differing != 0 {
            let at = differing.trailing_zeros() as usize / 8;
            changes
                .push(Change { offset: ((index * 16 + at) as u16).to_le_bytes(), byte: new[at] });
            differing &= !(0xff << (8 * at));
        }
    }
    Some(changes)
}

impl Plane {
    pub fn of(bytes: &Bytes, before: Option<&Plane>) -> Plane {
        if bytes[1..] == bytes[..SIZE - 1] {
            return Plane::Uniform(bytes[0]);
        }
        if let Some(Plane::Mixed(journal, count)) = before
            && let Some(count) = journal.extend(*count, bytes)
        {
            return Plane::Mixed(journal.clone(), count);
        }
        Plane::holding(Box::new(*bytes))
    }

    /// Takes no time, and shares nothing.
    pub fn holding(first: Box<Bytes>) -> Plane {
        Plane::Mixed(Arc::new(Journal { first, changes: Mutex::default() }), 0)
    }

    pub fn copy(&self) -> Box<Bytes> {
        match self {
            Plane::Uniform(byte) => Box::new([*byte; SIZE]),
            Plane::Mixed(journal, count) => {
                let mut bytes = journal.first.clone();
                apply(&journal.changes()[..usize::from(*count)], &mut bytes);
                bytes
            }
        }
    }

    pub fn read(&self, offset: usize, into: &mut [u8]) {
        match self {
            Plane::Uniform(byte) => into.fill(*byte),
            Plane::Mixed(journal, 0) => journal.read(&[], offset, into),
            Plane::Mixed(journal, count) => {
                journal.read(&journal.changes()[..usize::from(*count)], offset, into);
            }
        }
    }

    pub fn bytes_beyond(&self, other: Option<&Plane>) -> usize {
        let with_slack = |changes: u16| usize::from(changes) * size_of::<Change>() * 5 / 4;
        match (self, other) {
            (Plane::Uniform(_), _) => 0,
            (Plane::Mixed(ours, count), Some(Plane::Mixed(theirs, shared)))
                if Arc::ptr_eq(ours, theirs) =>
            {
                with_slack(count.saturating_sub(*shared))
            }
            (Plane::Mixed(_, count), _) => size_of::<Journal>() + SIZE + with_slack(*count),
        }
    }
}
