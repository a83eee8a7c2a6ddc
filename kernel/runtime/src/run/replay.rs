//! Going over part of a run again.

use machine::{Machine, Stop};

use super::Run;
use crate::process::{Halt, Process};

#[derive(Clone)]
pub struct Replay<'a> {
    run: &'a Run,
    process: Process,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Reached {
    /// The step that was asked for.
    Step,
    /// The last step that the run has got to.
    End,
    /// One of the breakpoints, watches or depths set through [`Replay::machine_mut`].
    Stop(Stop),
}

impl<'a> Replay<'a> {
    pub(super) fn new(run: &'a Run, process: Process) -> Replay<'a> {
        Replay { run, process }
    }

    pub fn advance(&mut self, steps: u64) -> Reached {
        let wanted = self.step().saturating_add(steps);
        let last = self.run.last_step();
        loop {
            let halt = self.process.advance(wanted.min(last), u64::MAX);
            let console = &mut self.process.system.console;
            console.outbox.clear();
            match (halt, self.run.inputs.get(console.inputs_given)) {
                (Halt::NeedsInput, Some(input)) => self.process.give(input),
                (Halt::Noticed(stop), _) => return Reached::Stop(stop),
                (Halt::Arrived, _) if wanted < last => return Reached::Step,
                _ => return Reached::End,
            }
        }
    }

    pub fn step(&self) -> u64 {
        self.process.step()
    }

    pub fn process(&self) -> &Process {
        &self.process
    }

    pub fn into_process(mut self) -> Process {
        self.process.machine.hand_on_code();
        self.process
    }

    /// For setting breakpoints and watches, and taking events. Any other change spoils the replay.
    pub fn machine_mut(&mut self) -> &mut Machine {
        &mut self.process.machine
    }
}
