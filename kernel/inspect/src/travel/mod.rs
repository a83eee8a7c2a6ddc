//! Moves through a run's history, forwards and backwards, with gdb's meanings.
//!
//! Every move is a replay under the machine's own breakpoints, watches and depth limits, so what
//! it passes over runs at full speed. A long call that is stepped over is leapt by its checkpoints.

mod backward;
mod cursor;
mod forward;
mod origin;
mod places;
mod scan;
mod tour;
mod traps;

use machine::Machine;
use runtime::Run;

use crate::expression::ExpressionError;
pub use cursor::Cursor;
pub use forward::{Forward, Lines};
pub use origin::last_write;
pub use places::{function_entry, line_addresses, statement_addresses};
pub use tour::Tour;
pub use traps::{Breakpoint, Traps, Watch};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Motion {
    Step,
    Next,
    StepInstruction,
    NextInstruction,
    /// Out of the frame that has this many calls under way.
    Finish {
        depth: usize,
    },
    Continue,
}

#[derive(Clone, Debug)]
pub struct Landing {
    pub step: u64,
    pub reason: Reason,
}

impl Landing {
    /// Makes the rest of a move, unless something has stopped it.
    fn or_go_on(
        self,
        rest: impl FnOnce(u64) -> Result<Landing, Interrupted>,
    ) -> Result<Landing, Interrupted> {
        match self.reason {
            Reason::Arrived | Reason::NewLine(_) => rest(self.step),
            _ => Ok(self),
        }
    }
}

/// From outside the user's code `next` first steps into it, and only then passes over calls.
fn begins_with_a_step(machine: &Machine, motion: Motion, count: u64) -> bool {
    motion == Motion::Next && count > 1 && !machine.image().is_user_code(machine.pc())
}

#[derive(Clone, Debug)]
pub enum Reason {
    /// The move went as far as it was asked to.
    Arrived,
    /// The same, for a move by lines that knows at which step the line before began.
    NewLine(u64),
    Breakpoint(u32),
    /// As in gdb, a condition that cannot be worked out stops the move.
    BadCondition(u32, Box<ExpressionError>),
    /// The step before the landing changed what this watch looks at.
    Watch(u32),
    /// The run has no more steps in that direction.
    Edge,
}

#[derive(Clone, Copy, Debug, thiserror::Error)]
#[error("interrupted")]
pub struct Interrupted;

/// A run, and a way to learn that the user has tired of waiting.
pub struct Traveller<'a> {
    pub run: &'a Run,
    pub interrupted: &'a mut dyn FnMut() -> bool,
}

impl Traveller<'_> {
    pub fn forwards(
        &mut self,
        from: u64,
        motion: Motion,
        count: u64,
        traps: &Traps,
    ) -> Result<Landing, Interrupted> {
        let (process, last) = (self.run.at(from), self.run.last_step());
        if begins_with_a_step(process.machine(), motion, count) {
            let first = self.forwards(from, motion, 1, traps)?;
            return first.or_go_on(|step| self.forwards(step, motion, count - 1, traps));
        }
        let mut search = Forward::new(process.machine(), motion, count);
        let landing = search.within(self, from..last, traps)?;
        Ok(landing.unwrap_or(Landing { step: last, reason: Reason::Edge }))
    }

    /// Continues from the very start of the run, where a breakpoint may already lie.
    pub fn rerun(&mut self, count: u64, traps: &Traps) -> Result<Landing, Interrupted> {
        let step = self.run.first_step();
        match traps.breakpoint_met(self.run.first().machine()) {
            Some(reason) if count == 1 => Ok(Landing { step, reason }),
            met => self.forwards(step, Motion::Continue, count - u64::from(met.is_some()), traps),
        }
    }

    /// The moment before the user's first statement, where gdb's `start` stops.
    pub fn start(&mut self) -> Result<u64, Interrupted> {
        let first = self.run.first_step();
        let process = self.run.at(first);
        let machine = process.machine();
        if statement_addresses(machine.image()).contains(&machine.pc()) {
            return Ok(first);
        }
        let landing = self.forwards(first, Motion::Step, 1, &Traps::default())?;
        Ok(if matches!(landing.reason, Reason::Edge) { first } else { landing.step })
    }
}
