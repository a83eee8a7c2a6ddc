//! The shell's requests in order, and which of them a failed cell takes with it.

use std::collections::VecDeque;
use std::sync::mpsc::Receiver;
use std::time::{Duration, Instant, SystemTime};

use crate::debugger::DebugRequest;
use crate::outbox::Responder;
use crate::protocol::ShellRequest;
use crate::wire::Parent;

/// A cell can fail before the rest of a "Run All" has arrived. Its reply is held until no cell has
/// come for this long; whatever came by then was sent without knowing of the failure.
const QUIET_AFTER_FAILURE: Duration = Duration::from_millis(25);
/// A browser redraws between the requests of a "Run All", and its server may delay them further.
/// So the wait is longer, and a late request still counts if it was sent within that time of the
/// one before, which is sooner than it could have heard.
const QUIET_FOR_A_PAGE: Duration = Duration::from_millis(400);
const MOST_HELD: usize = 10_000;

pub struct Queued {
    pub responder: Responder,
    pub job: Job,
}

pub enum Job {
    Request(serde_json::Result<ShellRequest>),
    /// A debugger that has just been attached wants the globals, which only the session has.
    Variables(DebugRequest),
}

impl Queued {
    fn is_cell(&self) -> bool {
        matches!(self.job, Job::Request(Ok(ShellRequest::Execute(_))))
    }
}

pub struct Queue {
    arrivals: Receiver<Queued>,
    behind_failure: VecDeque<Queued>,
    /// When a page sent the request that failed, or the last one aborted behind it.
    last_doomed: Option<SystemTime>,
}

impl Queue {
    pub fn new(arrivals: Receiver<Queued>) -> Queue {
        Queue { arrivals, behind_failure: VecDeque::new(), last_doomed: None }
    }

    /// Waits for a request, and says whether it is a cell to be aborted.
    pub fn next(&mut self) -> Option<(Queued, bool)> {
        let held = self.behind_failure.pop_front();
        let was_held = held.is_some();
        let queued = held.or_else(|| self.arrivals.recv().ok())?;
        let sent = queued.responder.parent.sent_from_page;
        let gap =
            sent.zip(self.last_doomed).and_then(|(sent, last)| sent.duration_since(last).ok());
        let is_doomed =
            queued.is_cell() && (was_held || gap.is_some_and(|gap| gap < QUIET_FOR_A_PAGE));
        if is_doomed {
            self.last_doomed = sent;
        }
        Some((queued, is_doomed))
    }

    /// Only cells prolong the wait: a page asks for help at every key that is typed.
    pub fn abort_behind(&mut self, failed: &Parent) {
        self.last_doomed = failed.sent_from_page;
        let quiet = self.last_doomed.map_or(QUIET_AFTER_FAILURE, |_| QUIET_FOR_A_PAGE);
        let mut end = Instant::now() + quiet;
        while self.behind_failure.len() < MOST_HELD
            && let Ok(queued) =
                self.arrivals.recv_timeout(end.saturating_duration_since(Instant::now()))
        {
            if queued.is_cell() {
                end = Instant::now() + quiet;
            }
            self.behind_failure.push_back(queued);
        }
    }
}
