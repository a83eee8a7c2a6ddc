//! What only the past can tell: who wrote each stack slot, and which frames have been popped.

use std::collections::{BTreeMap, VecDeque};
use std::ops::Range;

use machine::{Call, Event, Machine, Write};
use program::object::Language;

use super::instruction::{Instruction, Stored};
use crate::value::Activation;

const MOST_GHOSTS: usize = 3;
const MOST_WRITES: usize = 256;

/// Give it a machine's events as they happen; see [`Machine::observe`].
#[derive(Clone, Default)]
pub struct Trail {
    /// By the address of the first byte.
    stamps: BTreeMap<u64, Stamp>,
    /// Outermost first.
    pub(super) ghosts: VecDeque<Ghost>,
    /// The step and the bytes of the latest stores.
    writes: VecDeque<(u64, Range<u64>)>,
    /// The step of the latest call.
    last_call: u64,
    /// The user's instruction that ran last.
    pub(super) last_pc: Option<u64>,
    /// The machine's step and program counter when last seen.
    seen: Option<(u64, u64)>,
    /// Where the stack of code that nothing called begins.
    pub(super) stack_top: Option<u64>,
}

/// The store that gave a slot its meaning.
#[derive(Clone, Copy)]
pub(super) struct Stamp {
    pub size: u64,
    pub pc: u64,
    /// `pc`, or when that is in the library the user's call.
    pub user_pc: u64,
}

#[derive(Clone)]
pub(super) struct Ghost {
    pub call: Call,
    pub result: Option<String>,
}

impl Trail {
    /// `stack_top` is where the stack pointer stood when the process began.
    pub fn new(stack_top: u64) -> Trail {
        Trail { stack_top: Some(stack_top), ..Trail::default() }
    }

    /// The instructions that the next cell's pictures may name.
    pub fn instructions(&self) -> impl Iterator<Item = u64> {
        self.stamps.values().flat_map(|stamp| [stamp.pc, stamp.user_pc])
    }

    pub(super) fn inherit(&mut self, earlier: &Trail) {
        self.stamps = earlier.stamps.clone();
    }

    /// `machine` is in the state that the events left. The instruction that ran last and the
    /// results of popped frames are known only when this is called after each step.
    pub fn follow(&mut self, events: &[Event], machine: &Machine) {
        let last = self.seen.replace((machine.steps(), machine.pc()));
        let last = last.filter(|&(step, _)| step + 1 == machine.steps()).map(|(_, pc)| pc);
        self.last_pc = last.filter(|&pc| machine.image().is_user_code(pc)).or(self.last_pc);
        for event in events {
            match event {
                Event::Write(write) => self.note_write(write, machine),
                Event::Call(call) => {
                    self.ghosts.clear();
                    self.last_call = call.step;
                }
                Event::Return { call, step } => {
                    self.forget(0..call.return_slot + 1);
                    if call.is_user() {
                        let is_fresh = step + 1 == machine.steps();
                        let activation = Activation::new(machine, Some(*call), call.function);
                        let result = is_fresh.then(|| activation.result()).flatten();
                        self.ghosts.push_front(Ghost { call: *call, result });
                        self.ghosts.truncate(MOST_GHOSTS);
                    } else {
                        self.ghosts.clear();
                    }
                }
            }
        }
    }

    fn note_write(&mut self, write: &Write, machine: &Machine) {
        if self.writes.len() == MOST_WRITES {
            self.writes.pop_front();
        }
        self.writes.push_back((write.step, write.bytes.clone()));
        if let Some(first) =
            self.ghosts.iter().position(|it| write.bytes.contains(&it.call.return_slot))
        {
            self.ghosts.truncate(first);
        }
        let language = machine.image().site(write.user_pc).map(|site| site.language());
        if language == Some(Language::C) || !machine.stack_range().contains(&write.bytes.start) {
            return;
        }
        let size = write.bytes.end - write.bytes.start;
        let is_update = |old: &Stamp| {
            old.size == size
                && Instruction::at(machine, write.pc).is_some_and(|it| {
                    write.pc == write.user_pc && matches!(it.stored(), Stored::Update)
                })
        };
        if !self.stamps.get(&write.bytes.start).is_some_and(is_update) {
            self.forget(write.bytes.clone());
            self.stamps
                .insert(write.bytes.start, Stamp { size, pc: write.pc, user_pc: write.user_pc });
        }
    }

    fn forget(&mut self, range: Range<u64>) {
        while let Some((&start, stamp)) = self.stamps.range(..range.end).next_back()
            && start + stamp.size > range.start
        {
            self.stamps.remove(&start);
        }
    }

    pub(super) fn stamps(&self, range: Range<u64>) -> impl Iterator<Item = (u64, Stamp)> {
        let within = self.stamps.range(range.start..range.end.max(range.start));
        within
            .filter(move |(start, it)| *start + it.size <= range.end)
            .map(|(&start, &it)| (start, it))
    }

    pub(super) fn written_since(&self, step: u64) -> Vec<Range<u64>> {
        self.writes
            .iter()
            .filter(|&&(when, _)| when >= step)
            .map(|(_, bytes)| bytes.clone())
            .collect()
    }

    /// The step of the latest store whose effect is still in sight.
    pub(super) fn last_change(&self, machine: &Machine) -> Option<u64> {
        let (image, stack) = (machine.image(), machine.stack_range());
        let has_called = machine.calls().last().is_none_or(|call| self.last_call > call.step);
        let red_zone = if has_called { 0 } else { image.target.red_zone() };
        let is_in_sight = |address: u64| match image.site(address) {
            Some(site) => site.language() != Language::Library,
            None => {
                !(stack.start..machine.stack_pointer().saturating_sub(red_zone)).contains(&address)
            }
        };
        self.writes.iter().rfind(|(_, bytes)| is_in_sight(bytes.start)).map(|&(step, _)| step)
    }
}
