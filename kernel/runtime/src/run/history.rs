//! A run's checkpoints: spread evenly over the work done so far, and thinned to a budget.

use crate::process::Process;

/// The most host memory that they may hold.
const BUDGET: usize = 192 << 20;
/// While the budget allows, no gap is more than one part in this many of the whole run.
const PARTS: u64 = 250;
/// Replaying this much takes too little time to be worth a checkpoint.
const SHORTEST_GAP: u64 = 250_000;

/// Freezing a changed page, or opening it again, takes about as long as this many instructions.
const PAGE_WORK: u64 = 500;
/// A jump of this much work takes well under a hundredth of a run of a billion instructions.
const LONGEST_WANTED_JUMP: u64 = 5_000_000;

/// Checkpoints may take a twentieth of the time; or most of it, where a jump would otherwise be
/// too long. A jump replays the gap, and opens again the pages that change in it.
fn affordable_gap(changed_pages: u64, new_bytes: u64) -> u64 {
    let work = (changed_pages * PAGE_WORK).max(new_bytes / 4);
    let wanted = LONGEST_WANTED_JUMP.saturating_sub(changed_pages * PAGE_WORK);
    (20 * work).min(wanted).max(work / 2)
}

struct Checkpoint {
    process: Process,
    /// What it holds that the one before does not.
    size: usize,
}

pub(super) struct History {
    /// In order. The first is the start of the run, and always stays.
    checkpoints: Vec<Checkpoint>,
    next_due: u64,
}

impl History {
    pub fn new(process: &mut Process) -> History {
        process.machine.share_pages();
        let checkpoints = vec![Checkpoint { process: process.clone(), size: 0 }];
        History { checkpoints, next_due: process.effort() + SHORTEST_GAP }
    }

    /// The effort at which the next checkpoint is to be taken.
    pub fn next_due(&self) -> u64 {
        self.next_due
    }

    pub fn size(&self) -> usize {
        self.checkpoints.iter().map(|checkpoint| checkpoint.size).sum()
    }

    /// The last checkpoint at or before the step, or else the first.
    pub fn before(&self, step: u64) -> &Process {
        let after =
            self.checkpoints.partition_point(|checkpoint| checkpoint.process.step() <= step);
        &self.checkpoints[after.saturating_sub(1)].process
    }

    fn effort(&self, index: usize) -> u64 {
        self.checkpoints[index].process.effort()
    }

    pub fn record_if_due(&mut self, process: &mut Process) {
        if process.effort() < self.next_due {
            return;
        }
        let pages = process.machine.share_pages() as u64;
        let mut copy = process.clone();
        copy.system.console.outbox = Vec::new();
        let size = copy.bytes_beyond(self.before(u64::MAX));
        self.checkpoints.push(Checkpoint { process: copy, size });
        let gap = ((process.effort() - self.effort(0)) / PARTS).max(SHORTEST_GAP);
        self.thin(gap);
        self.next_due = process.effort() + gap.max(affordable_gap(pages, size as u64));
    }

    /// Drops the checkpoints that leave the smallest gap, while that is small or memory is short.
    fn thin(&mut self, wanted_gap: u64) {
        loop {
            let gap_without = |index: usize| self.effort(index + 1) - self.effort(index - 1);
            let least = (1..self.checkpoints.len() - 1).min_by_key(|&index| gap_without(index));
            let Some(index) =
                least.filter(|&i| gap_without(i) <= wanted_gap || self.size() > BUDGET)
            else {
                return;
            };
            self.checkpoints.remove(index);
            let [before, after] = [index - 1, index].map(|index| &self.checkpoints[index].process);
            self.checkpoints[index].size = after.bytes_beyond(before);
        }
    }
}
