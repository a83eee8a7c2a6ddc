//! Ways to stop a run or follow it closely, for replay. A clone starts with none of them.

use std::ops::{Range, RangeInclusive};
use std::sync::Arc;

use crate::Machine;
use crate::calls::Call;
use crate::memory::{overlap, state};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Event {
    Write(Write),
    Call(Call),
    /// The call ended, by `ret` or `longjmp`, when `step` instructions had run.
    Return {
        step: u64,
        call: Call,
    },
}

/// A store by an instruction, or by the library or the system on its behalf.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Write {
    /// How many instructions had run before.
    pub step: u64,
    pub pc: u64,
    /// `pc`, or when that is in the library the user's call.
    pub user_pc: u64,
    pub bytes: Range<u64>,
    /// What the bytes held: at most the first 4,096 of them.
    pub old: Vec<u8>,
    /// Whether each of `old` had been set.
    pub was_initialized: Vec<bool>,
}

const MOST_OLD_BYTES: u64 = 4096;

#[derive(Default)]
pub(crate) struct Observer {
    /// In order. Traces keep a copy, and tell by its address that they are still good.
    pub breakpoints: Arc<[u64]>,
    pub depths: Option<RangeInclusive<usize>>,
    pub events: Option<Vec<Event>>,
    pub watch_hit: Option<Box<Write>>,
}

impl Clone for Observer {
    fn clone(&self) -> Observer {
        Observer::default()
    }
}

impl Machine {
    /// A run stops when control arrives at one of these, before the instruction there; to go on
    /// from one, just run again. They cost nothing until they are reached.
    pub fn set_breakpoints(&mut self, addresses: impl IntoIterator<Item = u64>) {
        let mut addresses = Vec::from_iter(addresses);
        addresses.sort_unstable();
        self.observer.breakpoints = addresses.into();
    }

    /// A run stops after each write to these bytes, even of the same value. Only stores to the same
    /// pages are slowed.
    pub fn set_watches(&mut self, ranges: impl IntoIterator<Item = Range<u64>>) {
        self.memory.watch(ranges.into_iter().collect());
        self.observer.watch_hit = None;
    }

    /// A run stops with `Stop::Depth` as soon as [`Machine::depth`] has left the range: `n..=n` for
    /// the next call or return, `n..=usize::MAX` for the return of the nth call.
    pub fn set_depths(&mut self, depths: Option<RangeInclusive<usize>>) {
        self.observer.depths = depths;
    }

    /// Starts or stops keeping every write, call and return. Each instruction then takes the
    /// careful path.
    pub fn observe(&mut self, on: bool) {
        self.observer.events = on.then(Vec::new);
    }

    /// What has happened since the last time, in order.
    pub fn take_events(&mut self) -> Vec<Event> {
        self.observer.events.as_mut().map(std::mem::take).unwrap_or_default()
    }

    #[inline]
    pub(crate) fn note(&mut self, event: impl FnOnce(&Machine) -> Event) {
        if self.observer.events.is_some() {
            let event = event(self);
            self.observer.events.get_or_insert_default().push(event);
        }
    }

    /// To be called just before the bytes change.
    #[inline]
    pub(crate) fn note_write(&mut self, address: u64, size: u64) {
        if self.observer.events.is_some() || !self.memory.watched().is_empty() {
            self.observe_write(address, size);
        }
    }

    #[cold]
    fn observe_write(&mut self, address: u64, size: u64) {
        let bytes = address..address.saturating_add(size);
        if self.memory.watched().iter().any(|watched| overlap(watched, &bytes)) {
            self.observer.watch_hit = Some(Box::new(self.describe_write(bytes.clone())));
        }
        self.note(|machine| Event::Write(machine.describe_write(bytes)));
    }

    fn describe_write(&self, bytes: Range<u64>) -> Write {
        let mut old = vec![0; (bytes.end - bytes.start).min(MOST_OLD_BYTES) as usize];
        self.memory.read_states(bytes.start, &mut old);
        let was_initialized = old.iter().map(|&byte| state::is_initialized(byte)).collect();
        self.memory.read(bytes.start, &mut old);
        let (step, pc, user_pc) = (self.steps, self.cpu.pc, self.moment().pc);
        Write { step, pc, user_pc, bytes, old, was_initialized }
    }
}
