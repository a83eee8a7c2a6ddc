//! The states at many steps of a run, mostly in order, for the price of one replay.

use machine::Machine;
use runtime::{Replay, Run};

pub struct Tour<'a> {
    run: &'a Run,
    replay: Option<Replay<'a>>,
}

impl<'a> Tour<'a> {
    pub fn new(run: &'a Run) -> Tour<'a> {
        Tour { run, replay: None }
    }

    /// As [`Run::at`].
    pub fn at(&mut self, step: u64) -> &Machine {
        if step >= self.run.last_step() {
            return self.run.latest().machine();
        }
        let good_starts = self.run.checkpoint_before(step)..=step;
        self.replay.take_if(|replay| !good_starts.contains(&replay.step()));
        let replay = self.replay.get_or_insert_with(|| self.run.replay(step));
        replay.advance(step.saturating_sub(replay.step()));
        replay.process().machine()
    }
}
