//! A move backwards: ever longer stretches before the present are replayed forwards, and what
//! they hold is taken in reverse.

use std::collections::VecDeque;
use std::ops::{ControlFlow, Range};

use runtime::Run;

use super::scan::{Candidate, Sieve};
use super::{Interrupted, Landing, Motion, Reason, Traps, Traveller, begins_with_a_step};

/// Only the last so many candidates of a stretch are kept; the rest are found again if needed.
const MOST_KEPT: usize = 1 << 16;

/// Stretches that go back from a step, longer and longer, so that a near goal costs little and a
/// far one about one replay.
pub(super) struct Stretches<'a> {
    run: &'a Run,
    remaining: Range<u64>,
    length: u64,
}

impl Stretches<'_> {
    /// One this long begins at a checkpoint, since getting to any other step is a replay too.
    const LONG: u64 = 1 << 18;

    pub fn new(run: &Run, remaining: Range<u64>) -> Stretches<'_> {
        Stretches { run, remaining, length: 64 }
    }
}

impl Iterator for Stretches<'_> {
    type Item = Range<u64>;

    fn next(&mut self) -> Option<Range<u64>> {
        self.length = (self.length * 8).min(1 << 27);
        let Range { start, end } = self.remaining;
        let mut cut = end.saturating_sub(self.length);
        if self.length >= Self::LONG {
            cut = self.run.checkpoint_before(cut);
        }
        self.remaining.end = cut.max(start);
        (start < end).then_some(self.remaining.end..end)
    }
}

struct Rewinder<'a> {
    sieve: Sieve,
    traps: &'a Traps<'a>,
    stretches: Stretches<'a>,
    found: VecDeque<Candidate>,
}

impl Rewinder<'_> {
    fn previous(&mut self, traveller: &mut Traveller) -> Result<Option<Candidate>, Interrupted> {
        while self.found.is_empty() && self.sieve.is_needed(self.traps) {
            let Some(stretch) = self.stretches.next() else { break };
            let mut cursor = traveller.cursor(stretch);
            // Nothing in a call that is stepped over can end the move, so the search goes on
            // from where that call was made.
            if let Some(depth) = self.sieve.away_from(cursor.machine())
                && self.traps.is_empty()
            {
                let before = self.stretches.remaining.start..cursor.machine().calls()[depth].step;
                self.stretches = Stretches::new(self.stretches.run, before);
            }
            self.sieve.scan(cursor, self.traps, |candidate| {
                if self.found.len() == MOST_KEPT
                    && let Some(dropped) = self.found.pop_front()
                {
                    self.stretches.remaining.end = dropped.step;
                }
                self.found.push_back(candidate);
                ControlFlow::<()>::Continue(())
            })?;
        }
        Ok(self.found.pop_back())
    }
}

impl Traveller<'_> {
    pub fn backwards(
        &mut self,
        from: u64,
        motion: Motion,
        count: u64,
        traps: &Traps,
    ) -> Result<Landing, Interrupted> {
        let (process, first) = (self.run.at(from), self.run.first_step());
        let machine = process.machine();
        if begins_with_a_step(machine, motion, count) {
            let first = self.backwards(from, motion, 1, traps)?;
            return first.or_go_on(|step| self.backwards(step, motion, count - 1, traps));
        }
        let goal = match motion {
            Motion::StepInstruction => Some(from.checked_sub(count)),
            Motion::Finish { depth } => {
                Some(depth.checked_sub(1).map(|at| machine.calls()[at].step))
            }
            _ => None,
        };
        let sieve = if goal.is_some() { Sieve::traps_only() } else { Sieve::new(machine, motion) };
        let goal = goal.flatten().filter(|&goal| goal >= first);
        let stretches = Stretches::new(self.run, goal.unwrap_or(first)..from.saturating_sub(1));
        let mut rewinder = Rewinder { sieve, traps, stretches, found: VecDeque::new() };

        let mut remaining = count;
        let mut next = rewinder.previous(self)?;
        while let Some(Candidate { step, trap, line }) = next {
            if let Some(reason) =
                trap.clone().filter(|_| motion != Motion::Continue || remaining == 1)
            {
                return Ok(Landing { step, reason });
            }
            // A line's statements count as one, which begins with the first.
            next = if line.is_some() || remaining > 1 { rewinder.previous(self)? } else { None };
            if line.is_none() || next.as_ref().is_none_or(|earlier| earlier.line != line) {
                remaining -= 1;
            }
            if remaining == 0 {
                return Ok(Landing { step, reason: Reason::Arrived });
            }
        }
        Ok(match goal {
            Some(step) => Landing { step, reason: Reason::Arrived },
            None => Landing { step: self.start()?.min(from), reason: Reason::Edge },
        })
    }
}
