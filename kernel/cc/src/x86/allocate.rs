//! Hands out registers as gcc's quick allocator does: the most used value first, later values
//! before earlier ones, and to each the first register that is free for all its life.

use std::cmp::Reverse;

use super::body::{Body, Virtual};
use super::lifetimes::{Life, Lifetimes, lifetimes};
use super::register::{self, Reg, Registers, VECTOR, WITH_LOW_BYTE};
use super::spill::spill;

pub struct Allocation {
    /// For each virtual register that the code mentions.
    chosen: Vec<Option<Reg>>,
    /// Every real register that the function touches.
    pub used: Registers,
}

impl Allocation {
    pub fn real(&self, register: Reg) -> Reg {
        register.virtual_index().and_then(|index| self.chosen[index]).unwrap_or(register)
    }
}

/// Fails only if an `asm` statement leaves no register to work with.
pub fn allocate(body: &mut Body) -> Option<Allocation> {
    loop {
        let Lifetimes { taken, lives, mut order } = lifetimes(body);
        order.sort_by_cached_key(|&it| Reverse(priority(body.virtuals[it], &lives[it])));
        let chosen = vec![None; lives.len()];
        let mut allocator = Allocator { body, lives: &lives, taken, chosen };
        order.retain(|&index| !allocator.place(index));
        let Allocator { taken, chosen, .. } = allocator;
        if order.is_empty() {
            return Some(Allocation { chosen, used: taken.iter().fold(0, |all, it| all | it) });
        }
        if order.iter().any(|&index| matches!(body.virtuals[index], Virtual::Reload { .. })) {
            return None;
        }
        spill(body, &order, &lives);
    }
}

/// Follows gcc's estimate of what keeping the value in memory would cost.
fn priority(kind: Virtual, life: &Life) -> u32 {
    match kind {
        Virtual::Reload { .. } => u32::MAX - u32::from(!life.used_as_byte),
        Virtual::Lasting => 0,
        Virtual::PairLow | Virtual::PairHigh if life.mentions == 0 => 0,
        // Between a word with five mentions and one with six.
        Virtual::PairLow | Virtual::PairHigh => 66,
        Virtual::General | Virtual::Vector => {
            let mentions = life.mentions.max(1);
            let cost =
                4 * mentions + u32::from(life.received) - u32::from(life.computed && life.stored);
            cost * (mentions.ilog2() + 1)
        }
    }
}

struct Allocator<'a> {
    body: &'a Body,
    lives: &'a [Life],
    taken: Vec<Registers>,
    chosen: Vec<Option<Reg>>,
}

impl Allocator<'_> {
    /// Returns whether the virtual register now has a real one.
    fn place(&mut self, index: usize) -> bool {
        program::interrupt::poll();
        match self.body.virtuals[index] {
            _ if self.chosen[index].is_some() => return true,
            Virtual::PairLow => self.place_pair(index),
            Virtual::PairHigh => self.place_pair(index - 1),
            _ => {}
        }
        if self.chosen[index].is_none()
            && let Some(register) = register::first_choice(self.free(index), self.body.word)
        {
            self.take(index, register);
        }
        self.chosen[index].is_some()
    }

    fn place_pair(&mut self, low: usize) {
        if self.chosen[low].is_some() || self.chosen[low + 1].is_some() {
            return;
        }
        let starts = self.free(low) & self.free(low + 1) >> 1;
        let even = register::members(starts & 0x5555).next();
        if let Some(first) = even.or_else(|| register::members(starts).next()) {
            self.take(low, first);
            self.take(low + 1, Reg(first.0 + 1));
        }
    }

    fn free(&self, index: usize) -> Registers {
        let life = &self.lives[index];
        let mut free = match self.body.virtuals[index] {
            // gcc passes a floating value that it only moves through an integer register.
            Virtual::Vector if life.operated_on || !life.meets_xmm0 => VECTOR,
            Virtual::Reload { vector: true } => VECTOR,
            _ if life.used_as_byte && self.body.word == 4 => WITH_LOW_BYTE,
            _ => register::general(self.body.word),
        };
        for &(first, last) in &life.ranges {
            for taken in &self.taken[first as usize..=last as usize] {
                free &= !taken;
                if free == 0 {
                    return 0;
                }
            }
        }
        free
    }

    fn take(&mut self, index: usize, register: Reg) {
        self.chosen[index] = Some(register);
        for &(first, last) in &self.lives[index].ranges {
            for taken in &mut self.taken[first as usize..=last as usize] {
                *taken |= register.bit();
            }
        }
    }
}
