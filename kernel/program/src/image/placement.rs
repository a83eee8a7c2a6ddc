//! Which section lies at which addresses.

use std::ops::Range;

use crate::SharedMap;

#[derive(Clone, Debug)]
pub struct Placed {
    pub range: Range<u64>,
    pub module: usize,
    pub section: usize,
}

/// Every section that is not empty, in order of address.
#[derive(Clone, Debug, Default)]
pub struct Placement(SharedMap<u64, Placed>);

impl Placement {
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = &Placed> + Clone {
        self.0.values()
    }

    /// The last that starts at or below the address.
    pub fn at_or_below(&self, address: u64) -> Option<&Placed> {
        self.0.at_or_below(&address)
    }

    pub(crate) fn starting_in(&self, range: Range<u64>) -> impl Iterator<Item = &Placed> {
        let above = self.0.iter_from(&range.start).map(|(_, placed)| placed);
        above.take_while(move |placed| placed.range.start < range.end)
    }

    pub(crate) fn insert(&mut self, placed: Placed) {
        if !placed.range.is_empty() {
            self.0.insert(placed.range.start, placed);
        }
    }
}

impl FromIterator<Placed> for Placement {
    fn from_iter<I: IntoIterator<Item = Placed>>(sections: I) -> Placement {
        let mut placement = Placement::default();
        sections.into_iter().for_each(|placed| placement.insert(placed));
        placement
    }
}
