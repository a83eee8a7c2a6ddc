//! A move forwards. It can be carried on as a run grows, which is how the debugger follows one.

use std::ops::{ControlFlow, Range};

use machine::Machine;
use program::Location;

use super::scan::{ActivationId, Candidate, Sieve, activation_ids, line_of};
use super::{Interrupted, Landing, Motion, Reason, Traps, Traveller};
use crate::value::Activation;

pub struct Forward {
    motion: Motion,
    sieve: Sieve,
    remaining: u64,
    /// Where a move by a number of instructions ends.
    goal: Option<u64>,
    lines: Lines,
    /// The step at which the present line was reached.
    line_began: u64,
}

/// The line that each call under way has reached, outermost first.
#[derive(Default)]
pub struct Lines(Vec<(ActivationId, Option<Location>)>);

impl Lines {
    pub fn of(machine: &Machine) -> Lines {
        let pcs = machine.calls().iter().map(|call| call.call_site).chain([machine.pc()]);
        let lines =
            activation_ids(machine).zip(pcs.map(|pc| machine.image().location(pc).cloned()));
        let mut lines: Vec<_> = lines.collect();
        // From within a prologue, the first statement is news even on the same line.
        if let Some((function, _, offset)) = Activation::running(machine).c
            && offset < function.body.start
        {
            lines.pop();
        }
        Lines(lines)
    }

    /// For a machine at the start of a statement: whether a step by lines stops there.
    pub fn arrives(&mut self, machine: &Machine) -> bool {
        line_of(machine).is_some_and(|line| self.is_new(line))
    }

    /// A step passes the later statements of the line that its frame is on.
    fn is_new(&mut self, (activation, location): (ActivationId, Location)) -> bool {
        self.0.truncate(self.0.partition_point(|(older, _)| *older <= activation));
        let line = (activation, Some(location));
        let was = self.0.pop_if(|(innermost, _)| *innermost == activation);
        let is_new = was.as_ref() != Some(&line);
        self.0.push(line);
        is_new
    }
}

impl Forward {
    pub fn new(machine: &Machine, motion: Motion, count: u64) -> Forward {
        let goal =
            (motion == Motion::StepInstruction).then(|| machine.steps().saturating_add(count));
        Forward {
            motion,
            sieve: Sieve::new(machine, motion),
            remaining: count,
            goal,
            lines: Lines::of(machine),
            line_began: machine.steps(),
        }
    }

    /// Looks at the steps after `steps.start`, up to and including `steps.end`.
    pub fn within(
        &mut self,
        traveller: &mut Traveller,
        steps: Range<u64>,
        traps: &Traps,
    ) -> Result<Option<Landing>, Interrupted> {
        let goal = self.goal.filter(|&goal| goal <= steps.end);
        let visit = |Candidate { step, trap, line }| {
            let by_lines = Option::is_some(&line);
            let counts = line.is_none_or(|line| self.lines.is_new(line));
            self.remaining = self.remaining.saturating_sub(counts.into());
            let began = self.line_began;
            self.line_began = if counts { step } else { began };
            match trap {
                Some(reason) if self.motion != Motion::Continue || self.remaining == 0 => {
                    ControlFlow::Break(Landing { step, reason })
                }
                None if self.remaining == 0 => {
                    let reason = if by_lines { Reason::NewLine(began) } else { Reason::Arrived };
                    ControlFlow::Break(Landing { step, reason })
                }
                _ => ControlFlow::Continue(()),
            }
        };
        let steps = steps.start..goal.unwrap_or(steps.end);
        let found = match self.sieve.is_needed(traps) {
            true => self.sieve.scan(traveller.cursor(steps), traps, visit)?,
            false => None,
        };
        Ok(found.or(goal.map(|step| Landing { step, reason: Reason::Arrived })))
    }
}
