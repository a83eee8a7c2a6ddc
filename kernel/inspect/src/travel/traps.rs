//! Breakpoints and watches, as they apply to one run.

use std::ops::Range;

use machine::{Call, Machine, Write, overlap};
use program::types::{BitField, TypeId, Types};

use super::Reason;
use crate::expression::{Context, Expression};
use crate::value::memory;
use crate::value::{Activation, Local, Typed};

/// A watch compares at most this many bytes; any write to a larger object counts as a change.
const MOST_COMPARED: u64 = 4096;

/// What a write must alter to count. `None` for an object too large to compare.
type Content = Option<Vec<Option<u8>>>;

#[derive(Default)]
pub struct Traps<'a> {
    pub breakpoints: Vec<Breakpoint>,
    pub watches: &'a [Watch],
}

pub struct Breakpoint {
    pub number: u32,
    pub address: u64,
    pub condition: Option<Expression>,
}

/// On the place that an expression named when the watch was set, as with gdb's `watch -l`.
pub struct Watch {
    pub number: u32,
    pub text: String,
    pub bytes: Range<u64>,
    types: Types,
    ty: TypeId,
    bits: Option<BitField>,
    repeat: Option<u64>,
    /// For a local, the depth of its frame and the call that made it.
    owner: Option<(usize, Call)>,
}

impl Traps<'_> {
    pub fn is_empty(&self) -> bool {
        self.breakpoints.is_empty() && self.watches.is_empty()
    }

    pub(super) fn addresses(&self) -> impl Iterator<Item = u64> {
        self.breakpoints.iter().map(|breakpoint| breakpoint.address)
    }

    pub fn breakpoint_met(&self, machine: &Machine) -> Option<Reason> {
        let pc = machine.pc();
        self.breakpoints.iter().filter(|it| it.address == pc).find_map(|breakpoint| {
            let Breakpoint { number, condition, .. } = breakpoint;
            match condition.as_ref().map_or(Ok(true), |it| it.is_true(Context::innermost(machine)))
            {
                Ok(holds) => holds.then_some(Reason::Breakpoint(*number)),
                Err(error) => Some(Reason::BadCondition(*number, Box::new(error))),
            }
        })
    }
}

impl Watch {
    pub fn new(number: u32, text: String, object: &Typed, machine: &Machine) -> Watch {
        let holds = |local: &Local| local.value.range().contains(&object.address);
        let owner = (1..=machine.calls().len()).rev().find_map(|level| {
            let activation = Activation::at_level(machine, level);
            activation
                .call
                .filter(|_| activation.variables().iter().any(holds))
                .map(|call| (level, call))
        });
        let Typed { ty, bits, repeat, .. } = *object;
        Watch {
            number,
            text,
            bytes: object.range(),
            types: object.types.clone(),
            ty,
            bits,
            repeat,
            owner,
        }
    }

    fn object(&self) -> Typed<'_> {
        let mut object = Typed::new(&self.types, self.ty, self.bytes.start);
        (object.bits, object.repeat) = (self.bits, self.repeat);
        object
    }

    pub fn value(&self, machine: &Machine) -> String {
        self.object().line(machine)
    }

    /// Other frames use a local's bytes before and after its life.
    fn is_alive(&self, machine: &Machine) -> bool {
        self.owner.is_none_or(|(depth, call)| {
            machine.calls().get(depth - 1).is_some_and(|it| it.step == call.step)
        })
    }

    fn content(&self, machine: &Machine) -> Content {
        let mask = self.bits.map(|bits| ((1u128 << bits.width) - 1) << bits.shift);
        let size = self.bytes.end - self.bytes.start;
        let bytes =
            (size <= MOST_COMPARED).then(|| memory::read(machine, self.bytes.start, size))?;
        let mut bytes = bytes.unwrap_or_else(|| vec![None; size as usize]);
        for (byte, kept) in bytes.iter_mut().zip(mask.into_iter().flat_map(u128::to_le_bytes)) {
            *byte = byte.map(|byte| byte & kept);
        }
        Some(bytes)
    }
}

/// Watches during one replay, each with what it last saw.
pub(super) struct Watcher<'a>(Vec<(&'a Watch, Content)>);

impl<'a> Watcher<'a> {
    pub fn set(watches: &'a [Watch], machine: &mut Machine) -> Watcher<'a> {
        machine.set_watches(watches.iter().map(|watch| watch.bytes.clone()));
        Watcher(watches.iter().map(|watch| (watch, watch.content(machine))).collect())
    }

    /// The first watch that a write has changed.
    pub fn changed_by(&mut self, write: &Write, machine: &Machine) -> Option<Reason> {
        let mut changed = None;
        for (watch, content) in &mut self.0 {
            let was = std::mem::replace(content, watch.content(machine));
            let is_hit = overlap(&write.bytes, &watch.bytes);
            if (was != *content || was.is_none() && is_hit) && watch.is_alive(machine) {
                changed = changed.or(Some(Reason::Watch(watch.number)));
            }
        }
        changed
    }
}
