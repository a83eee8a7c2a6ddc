//! The `@show` comments in earlier cells' definitions.

use std::collections::HashSet;
use std::sync::{Arc, Weak};

use program::Source;
use runtime::Run;

use crate::cell::markers::{Markers, Show};

/// Looking for one comment's moment takes as long as following this many steps one by one.
const STEPS_A_SEARCH: u64 = 500;

/// The cells that have any. One goes when no definition and no process holds its text.
#[derive(Default)]
pub struct RememberedShows(Vec<Weak<Source>>);

impl RememberedShows {
    pub fn add(&mut self, source: &Arc<Source>) {
        self.0.retain(|old| old.strong_count() > 0);
        self.0.push(Arc::downgrade(source));
    }

    /// Those that the run may have reached, oldest first.
    pub fn near(&self, run: &Run) -> Vec<Show> {
        let is_short = run.steps() < STEPS_A_SEARCH * self.0.len() as u64;
        let visited = is_short.then(|| sources_visited(run));
        let is_near = |it: &&Weak<_>| visited.as_ref().is_none_or(|all| all.contains(&it.as_ptr()));
        let sources = self.0.iter().filter(is_near).filter_map(Weak::upgrade);
        sources.flat_map(|source| Markers::of(&source).shows).collect()
    }
}

fn sources_visited(run: &Run) -> HashSet<*const Source> {
    let (mut replay, image) = (run.replay(run.first_step()), run.latest().image());
    let visit = |_| {
        program::interrupt::poll();
        let location = image.location(replay.process().machine().pc());
        replay.advance(1);
        location.map(|location| Arc::as_ptr(&location.source))
    };
    (0..=run.steps()).filter_map(visit).collect()
}
