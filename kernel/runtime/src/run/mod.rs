//! One run of a program or a cell, from its first step to wherever it has got.

mod bookmark;
mod history;
mod record;
mod replay;

use machine::Finding;

use self::bookmark::Bookmark;
use self::history::History;
use self::record::Record;
pub use self::replay::{Reached, Replay};
use crate::ending::{Ending, Limit};
use crate::process::{Halt, Process};
use crate::system::{Input, Note, Stream};

pub const DEFAULT_LIMIT: u64 = 2_000_000_000;
/// A run that prints more is stopped.
pub const MAX_OUTPUT: usize = 64 << 20;
/// So is one that reads more, since it keeps its input for replays.
pub const MAX_INPUT: usize = 256 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pause {
    /// The slice is used up.
    Slice,
    /// Show the output, then call [`Run::give_input`] or [`Run::give_end_of_input`].
    Input,
    Ended,
}

pub struct Run {
    latest: Process,
    history: History,
    bookmark: Bookmark,
    limit: u64,
    inputs: Vec<Input>,
    input_size: usize,
    output: Record,
    /// How much of the output [`Run::take_output`] has given out.
    taken: usize,
    is_waiting: bool,
    ending: Option<Ending>,
}

impl Run {
    /// `limit` is the most instructions that it may run.
    pub fn new(mut process: Process, limit: u64) -> Run {
        process.begin_run();
        Run {
            history: History::new(&mut process),
            bookmark: Bookmark::default(),
            latest: process,
            limit,
            inputs: Vec::new(),
            input_size: 0,
            output: Record::default(),
            taken: 0,
            is_waiting: false,
            ending: None,
        }
    }

    /// Runs at most `steps` instructions, and fewer when library calls take long.
    pub fn resume(&mut self, steps: u64) -> Pause {
        let slice_end = self.latest.effort().saturating_add(steps);
        let last_step = self.first_step().saturating_add(self.limit);
        while self.ending.is_none() && !self.is_waiting && self.latest.effort() < slice_end {
            match self.latest.advance(last_step, slice_end.min(self.history.next_due())) {
                Halt::Arrived => {
                    self.history.record_if_due(&mut self.latest);
                    self.ending = self.limit_reached().map(Ending::Limit);
                }
                Halt::NeedsInput if self.input_size > MAX_INPUT => {
                    self.ending = Some(Ending::Limit(Limit::Input));
                }
                Halt::NeedsInput => self.is_waiting = true,
                Halt::Noticed(_) | Halt::Ended(Ending::Returned) => {
                    self.latest.finish_cell();
                    self.ending = Some(Ending::Returned);
                }
                Halt::Ended(ending) => self.ending = Some(ending),
            }
            for (stream, bytes) in self.latest.system.console.outbox.drain(..) {
                self.output.append(stream, &bytes);
            }
            if self.ending.is_some() {
                self.close_pages();
            }
        }
        match (&self.ending, self.is_waiting) {
            (Some(_), _) => Pause::Ended,
            (None, true) => Pause::Input,
            (None, false) => Pause::Slice,
        }
    }

    /// A clone holds no open pages. Replays then use the host memory that the run's took, and do
    /// not wait for the system to supply more.
    fn close_pages(&mut self) {
        self.latest.machine.share_pages();
        self.latest = self.latest.clone();
    }

    fn limit_reached(&self) -> Option<Limit> {
        let most_work = self.limit.max(DEFAULT_LIMIT).saturating_mul(5);
        if self.steps() >= self.limit {
            Some(Limit::Instructions(self.limit))
        } else if self.latest.system.library_work - self.first().system.library_work >= most_work {
            Some(Limit::LibraryWork(most_work))
        } else {
            (self.latest.output_size() > MAX_OUTPUT).then_some(Limit::Output)
        }
    }

    /// One read gets no more than this, as it gets one line from a terminal.
    pub fn give_input(&mut self, bytes: &[u8]) {
        self.input_size += bytes.len();
        self.give(Input::Bytes(bytes.into()));
    }

    /// Holds for the rest of the run.
    pub fn give_end_of_input(&mut self) {
        self.give(Input::End);
    }

    /// Only what the program has asked for is taken, so that a replay asks at the same steps.
    fn give(&mut self, input: Input) {
        if std::mem::take(&mut self.is_waiting) {
            self.latest.give(&input);
            self.inputs.push(input);
        }
    }

    /// What has been written since the last time.
    pub fn take_output(&mut self) -> impl Iterator<Item = (Stream, &[u8])> {
        let all = self.output.bytes().len();
        self.output.pieces(std::mem::replace(&mut self.taken, all)..all)
    }

    /// All that this run's process had written by then.
    pub fn output_until(&self, process: &Process) -> impl Iterator<Item = (Stream, &[u8])> {
        self.output.pieces(0..process.output_size())
    }

    /// Both streams, in the order written.
    pub fn output(&self) -> &[u8] {
        self.output.bytes()
    }

    pub fn ending(&self) -> Option<&Ending> {
        self.ending.as_ref()
    }

    /// In the order met.
    pub fn findings(&self) -> &[Finding] {
        self.latest.machine().findings()
    }

    pub fn notes(&self) -> &[Note] {
        self.latest.notes()
    }

    pub fn written_files(&self) -> Vec<String> {
        self.latest.files().written_since(self.first().files())
    }

    /// Steps are the machine's own, so in the live process they do not start from 0.
    pub fn first_step(&self) -> u64 {
        self.first().step()
    }

    pub fn last_step(&self) -> u64 {
        self.latest.step()
    }

    /// How many instructions it has run.
    pub fn steps(&self) -> u64 {
        self.last_step() - self.first_step()
    }

    pub fn first(&self) -> &Process {
        self.history.before(0)
    }

    pub fn latest(&self) -> &Process {
        &self.latest
    }

    /// The process once `step` instructions had run; the first or the latest for a step outside
    /// the run.
    pub fn at(&self, step: u64) -> Process {
        if step >= self.last_step() {
            self.latest.clone()
        } else {
            self.replay(step).into_process()
        }
    }

    /// Goes forwards from a step again, without printing or asking for input.
    pub fn replay(&self, step: u64) -> Replay<'_> {
        let step = step.min(self.last_step());
        let start = self.bookmark.start_for(step, self.history.before(step));
        let mut replay = Replay::new(self, start);
        if let Some(steps) = Bookmark::place_in(step.saturating_sub(replay.step())) {
            self.bookmark.clear();
            replay.advance(steps);
            replay.machine_mut().close_pages();
            self.bookmark.move_to(replay.process().clone());
        }
        replay.advance(step.saturating_sub(replay.step()));
        replay
    }

    /// The latest step at or before this one that can be gone to at no cost.
    pub fn checkpoint_before(&self, step: u64) -> u64 {
        self.history.before(step).step()
    }

    /// The host memory that the checkpoints hold.
    pub fn history_size(&self) -> usize {
        self.history.size()
    }
}
