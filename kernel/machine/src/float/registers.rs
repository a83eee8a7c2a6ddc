//! The x87's eight registers, and the stack that they are used as.

use super::{F80, Pair};

/// Which register is the top, and which are not empty.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(C, align(2))]
pub struct Stack {
    pub top: u8,
    /// A bit for each, by physical number.
    pub occupied: u8,
}

impl Stack {
    #[inline(always)]
    pub fn physical(self, index: usize) -> usize {
        (usize::from(self.top) + index) % 8
    }

    /// The physical number of `st(index)`, unless it is empty.
    #[inline(always)]
    pub fn holding(self, index: usize) -> Option<usize> {
        Some(self.physical(index)).filter(|physical| self.occupied >> physical & 1 != 0)
    }

    /// Makes `st(index)` not empty, and gives its physical number.
    #[inline(always)]
    pub fn occupy(&mut self, index: usize) -> usize {
        self.occupied |= 1 << self.physical(index);
        self.physical(index)
    }

    #[inline(always)]
    pub fn free(&mut self, index: usize) {
        self.occupied &= !(1 << self.physical(index));
    }

    /// Makes `st(index)` the top.
    #[inline(always)]
    pub fn rotate(&mut self, index: usize) {
        self.top = self.physical(index) as u8;
    }

    /// Gives the new top's physical number, unless that was in use.
    #[inline(always)]
    pub fn push(&mut self) -> Option<usize> {
        self.rotate(7);
        let was_empty = self.holding(0).is_none();
        Some(self.occupy(0)).filter(|_| was_empty)
    }

    #[inline(always)]
    pub fn pop(&mut self) {
        self.free(0);
        self.rotate(1);
    }
}

/// By physical number, which is also the MMX register's.
#[derive(Clone, Debug, Default)]
pub struct Registers {
    /// Apart, since one wide load of a pair would have to wait for both of its stores.
    highs: [f64; 8],
    lows: [f64; 8],
    /// Each counts only where the pair is [`Pair::NONE`].
    others: [F80; 8],
}

impl Registers {
    #[inline(always)]
    pub fn pair(&self, physical: usize) -> Pair {
        Pair { high: self.highs[physical % 8], low: self.lows[physical % 8] }
    }

    #[inline(always)]
    pub fn set_pair(&mut self, physical: usize, Pair { high, low }: Pair) {
        (self.highs[physical % 8], self.lows[physical % 8]) = (high, low);
    }

    #[inline(never)]
    pub fn get(&self, physical: usize) -> F80 {
        self.pair(physical).to_extended().unwrap_or(self.others[physical])
    }

    #[inline(never)]
    pub fn set(&mut self, physical: usize, value: F80) {
        self.set_pair(physical, Pair::from_extended(value).unwrap_or(Pair::NONE));
        self.others[physical] = value;
    }

    #[inline(always)]
    pub fn copy(&mut self, to: usize, from: usize) {
        self.set_pair(to, self.pair(from));
        self.others[to % 8] = self.others[from % 8];
    }

    #[inline(always)]
    pub fn swap(&mut self, first: usize, second: usize) {
        let (first, second) = (first % 8, second % 8);
        self.highs.swap(first, second);
        self.lows.swap(first, second);
        self.others.swap(first, second);
    }
}

/// A number can be split in more than one way.
impl PartialEq for Registers {
    fn eq(&self, other: &Registers) -> bool {
        (0..8).all(|physical| self.get(physical) == other.get(physical))
    }
}

impl Eq for Registers {}
