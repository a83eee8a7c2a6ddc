//! A replay that can be interrupted, and that ends at a given step.

use std::ops::Range;

use machine::{Machine, Stop};
use runtime::{Reached, Replay, Run};

use super::{Interrupted, Traveller};

/// The user's patience is asked about after this many steps, or this many stops.
const SLICE: u64 = 1 << 20;
const STOPS_PER_POLL: u32 = 256;

pub struct Cursor<'a> {
    run: &'a Run,
    replay: Replay<'a>,
    end: u64,
    stops: u32,
    interrupted: &'a mut dyn FnMut() -> bool,
}

impl Traveller<'_> {
    pub fn cursor(&mut self, steps: Range<u64>) -> Cursor<'_> {
        let (replay, end) = (self.run.replay(steps.start), steps.end.min(self.run.last_step()));
        Cursor { run: self.run, replay, end, stops: 0, interrupted: self.interrupted }
    }
}

impl Cursor<'_> {
    pub fn machine(&mut self) -> &mut Machine {
        self.replay.machine_mut()
    }

    pub fn end(&self) -> u64 {
        self.end
    }

    /// Goes straight to the last checkpoint at which the call at this depth is still under way, and
    /// says whether that lay ahead. If so, the machine has no breakpoints or watches.
    pub fn leap_within_call(&mut self, depth: usize) -> bool {
        let call_in = |machine: &Machine| machine.calls().get(depth).map(|call| call.step);
        let (call, start) = (call_in(self.machine()), self.replay.step());
        let (mut reached, mut unsearched) = (start, start..self.end);
        while !unsearched.is_empty() {
            let middle = unsearched.start.midpoint(unsearched.end);
            let checkpoint = self.run.checkpoint_before(middle);
            if checkpoint <= reached || call_in(self.run.at(checkpoint).machine()) == call {
                (reached, unsearched.start) = (reached.max(checkpoint), middle + 1);
            } else {
                unsearched.end = checkpoint;
            }
        }
        if reached > start {
            self.replay = self.run.replay(reached);
        }
        reached > start
    }

    /// Runs to the next breakpoint, watch or depth. `None` at the end.
    pub fn next_stop(&mut self) -> Result<Option<Stop>, Interrupted> {
        loop {
            match self.advance(u64::MAX)? {
                Some(Stop::OutOfFuel) => {}
                other => return Ok(other),
            }
        }
    }

    /// Runs at most `most` steps. `None` once the end has been reached and reported.
    pub fn advance(&mut self, most: u64) -> Result<Option<Stop>, Interrupted> {
        let before = self.machine().steps();
        let stop = self.replay.advance(most.min(SLICE).min(self.end.saturating_sub(before)));
        let taken = self.machine().steps() - before;
        self.stops += 1 + (taken * u64::from(STOPS_PER_POLL) / SLICE) as u32;
        if self.stops >= STOPS_PER_POLL {
            self.stops = 0;
            if (self.interrupted)() {
                return Err(Interrupted);
            }
        }
        Ok(match stop {
            Reached::Stop(stop) => Some(stop),
            Reached::Step | Reached::End => (taken > 0).then_some(Stop::OutOfFuel),
        })
    }
}
