//! One more checkpoint, just before the place last gone to: views and moves keep returning there.

use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::process::Process;

/// How far before that place it lies, since diagrams and moves look back a little.
const LEAD: u64 = 5_000;
/// A shorter replay is not worth remembering. Diagrams of assembly look back almost this far, and
/// must not lose the bookmark to the replay that follows them.
const LONG_REPLAY: u64 = 120_000;

#[derive(Default)]
pub(super) struct Bookmark(Mutex<Option<Process>>);

impl Bookmark {
    /// A copy of whichever is the better start for a step: this, or the checkpoint.
    pub fn start_for(&self, step: u64, checkpoint: &Process) -> Process {
        let kept = self.open();
        let nearer = kept.as_ref().filter(|it| (checkpoint.step()..=step).contains(&it.step()));
        nearer.unwrap_or(checkpoint).clone()
    }

    /// How many steps into a replay of this length it should be moved, if at all.
    pub fn place_in(steps: u64) -> Option<u64> {
        (steps > LONG_REPLAY).then(|| steps - LEAD)
    }

    /// Frees its memory for the replay that will replace it.
    pub fn clear(&self) {
        *self.open() = None;
    }

    pub fn move_to(&self, process: Process) {
        *self.open() = Some(process);
    }

    fn open(&self) -> MutexGuard<'_, Option<Process>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
