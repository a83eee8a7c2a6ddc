//! Which addresses are mapped, and what may be done with them.

use std::ops::Range;

use program::object::Permissions;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Region {
    /// Whole pages.
    pub range: Range<u64>,
    pub permissions: Permissions,
    /// Whether bytes that were never written count as set, as those of `.bss` do.
    pub initialized: bool,
}

/// In order of address.
#[derive(Clone, Default)]
pub(crate) struct Regions(Vec<Region>);

impl Regions {
    pub fn all(&self) -> &[Region] {
        &self.0
    }

    /// None where nothing is mapped.
    pub fn is_stack(&self, address: u64) -> Option<bool> {
        self.at(address).map(|region| !region.initialized)
    }

    pub fn at(&self, address: u64) -> Option<&Region> {
        let index = self.0.partition_point(|region| region.range.end <= address);
        self.0.get(index).filter(|region| region.range.start <= address)
    }

    /// The first of these bytes that may not be read, or written.
    pub fn first_refused(&self, address: u64, size: u64, write: bool) -> Option<u64> {
        let mut next = address;
        while next - address < size {
            match self.at(next) {
                Some(region) if region.permissions.write || !write => next = region.range.end,
                _ => return Some(next),
            }
        }
        None
    }

    pub fn insert(&mut self, region: Region) {
        self.remove(&region.range);
        let index = self.0.partition_point(|other| other.range.start < region.range.start);
        self.0.insert(index, region);
        self.0.dedup_by(|above, below| {
            let joins = below.range.end == above.range.start
                && (below.permissions, below.initialized) == (above.permissions, above.initialized);
            if joins {
                below.range.end = above.range.end;
            }
            joins
        });
    }

    pub fn remove(&mut self, hole: &Range<u64>) {
        let remains = |region: &Region| {
            let Range { start, end } = region.range;
            [start..end.min(hole.start), start.max(hole.end)..end]
                .map(|range| Region { range, ..region.clone() })
        };
        self.0 = self.0.iter().flat_map(remains).filter(|piece| !piece.range.is_empty()).collect();
    }
}
