//! Replays part of a run, and reports each moment at which a move could end.

use std::ops::{ControlFlow, Range};

use machine::{Machine, Stop};
use program::Location;
use runtime::{Reached, Replay};

use super::places::statement_addresses;
use super::{Interrupted, Motion, Reason, Traps, Traveller};
use crate::value::memory::overlap;

/// The user's patience is asked about after this many steps, or this many stops.
const SLICE: u64 = 1 << 20;
const STOPS_PER_POLL: u32 = 256;

/// A replay that can be interrupted, and that ends at a given step.
pub(crate) struct Cursor<'a> {
    replay: Replay<'a>,
    end: u64,
    stops: u32,
    interrupted: &'a mut dyn FnMut() -> bool,
}

impl Traveller<'_> {
    pub(crate) fn cursor(&mut self, steps: Range<u64>) -> Cursor<'_> {
        let (replay, end) = (self.run.replay(steps.start), steps.end.min(self.run.last_step()));
        Cursor { replay, end, stops: 0, interrupted: self.interrupted }
    }
}

impl Cursor<'_> {
    pub fn machine(&mut self) -> &mut Machine {
        self.replay.machine_mut()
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

/// One run of one function: the step after its call, or 0 outside all calls.
pub(super) type ActivationId = u64;

pub(super) fn activation_ids(machine: &Machine) -> impl DoubleEndedIterator<Item = ActivationId> {
    std::iter::once(0).chain(machine.calls().iter().map(|call| call.step + 1))
}

pub(super) fn line_of(machine: &Machine) -> Option<(ActivationId, Location)> {
    activation_ids(machine).next_back().zip(machine.image().location(machine.pc()).cloned())
}

pub(super) struct Candidate {
    pub step: u64,
    /// Set when a breakpoint or a watch ends any move here.
    pub trap: Option<Reason>,
    /// Set when a statement begins here.
    pub line: Option<(ActivationId, Location)>,
}

/// Which moments count for a move, besides those of breakpoints and watches.
pub(super) struct Sieve {
    grain: Grain,
    /// When calls are stepped over: the steps of the calls whose frames the move may end in.
    home: Option<Vec<u64>>,
}

enum Grain {
    Nothing,
    Instruction,
    Statement(Vec<u64>),
}

impl Sieve {
    pub fn new(machine: &Machine, motion: Motion) -> Sieve {
        let calls =
            |depth| Some(machine.calls().iter().take(depth).map(|call| call.step).collect());
        let statements = || Grain::Statement(statement_addresses(machine.image()));
        let (grain, home) = match motion {
            // From the start-up code, stepping over calls would pass the whole program.
            Motion::Next if machine.image().is_user_code(machine.pc()) => {
                (statements(), calls(usize::MAX))
            }
            Motion::Step | Motion::Next => (statements(), None),
            Motion::NextInstruction => (Grain::Instruction, calls(usize::MAX)),
            Motion::Finish { depth } => (Grain::Instruction, calls(depth.saturating_sub(1))),
            Motion::StepInstruction | Motion::Continue => (Grain::Nothing, None),
        };
        Sieve { grain, home }
    }

    pub fn traps_only() -> Sieve {
        Sieve { grain: Grain::Nothing, home: None }
    }

    /// Inside a call that is being stepped over, the depth at which that call was made.
    fn away_from(&self, machine: &Machine) -> Option<usize> {
        let (home, calls) = (self.home.as_ref()?, machine.calls());
        let shared = (0..home.len().min(calls.len())).rfind(|&at| home[at] == calls[at].step);
        Some(shared.map_or(0, |at| at + 1)).filter(|&shared| shared < calls.len())
    }

    /// Visits the candidates after the step `steps.start`, up to and including `steps.end`.
    pub fn scan<T>(
        &self,
        traveller: &mut Traveller,
        steps: Range<u64>,
        traps: &Traps,
        mut visit: impl FnMut(Candidate) -> ControlFlow<T>,
    ) -> Result<Option<T>, Interrupted> {
        if traps.is_empty() && matches!(self.grain, Grain::Nothing) {
            return Ok(None);
        }
        let mut cursor = traveller.cursor(steps.clone());
        let machine = cursor.machine();
        machine.set_watches(traps.watches.iter().map(|watch| watch.bytes.clone()));
        let mut contents: Vec<_> =
            traps.watches.iter().map(|watch| watch.content(machine)).collect();
        let mut away = self.away_from(machine);
        self.arm(machine, traps, away, true);

        let mut visited = steps.start;
        loop {
            let each_step = away.is_none() && matches!(self.grain, Grain::Instruction);
            let Some(stop) = cursor.advance(if each_step { 1 } else { u64::MAX })? else {
                return Ok(None);
            };
            let machine = cursor.machine();
            let step = machine.steps();
            let candidate = if let Stop::Watch(write) = stop {
                let mut changed = None;
                for (watch, content) in traps.watches.iter().zip(&mut contents) {
                    let was = std::mem::replace(content, watch.content(machine));
                    let is_hit = overlap(&write.bytes, &watch.bytes);
                    if (was != *content || was.is_none() && is_hit) && watch.is_alive(machine) {
                        changed = changed.or(Some(Reason::Watch(watch.number)));
                    }
                }
                let step = (write.step + 1).min(steps.end);
                changed.map(|trap| Candidate { step, trap: Some(trap), line: None })
            } else {
                None
            };
            if let Some(ControlFlow::Break(found)) = candidate.map(&mut visit) {
                return Ok(Some(found));
            }

            let was_away = std::mem::replace(&mut away, self.away_from(machine));
            self.arm(machine, traps, away, was_away.is_some() != away.is_some());
            if std::mem::replace(&mut visited, step) < step
                && let Some(candidate) = self.candidate(machine, traps, away.is_none())
                && let ControlFlow::Break(found) = visit(candidate)
            {
                return Ok(Some(found));
            }
        }
    }

    fn arm(
        &self,
        machine: &mut Machine,
        traps: &Traps,
        away: Option<usize>,
        with_breakpoints: bool,
    ) {
        if with_breakpoints {
            let statements = match &self.grain {
                Grain::Statement(addresses) if away.is_none() => addresses.as_slice(),
                _ => &[],
            };
            machine.set_breakpoints(traps.addresses().chain(statements.iter().copied()));
        }
        if self.home.is_some() {
            let depth = machine.depth();
            machine.set_depths(Some(away.map_or(depth..=depth, |home| home + 1..=usize::MAX)));
        }
    }

    fn candidate(&self, machine: &Machine, traps: &Traps, is_home: bool) -> Option<Candidate> {
        let (trap, mut line) = (traps.breakpoint_met(machine), None);
        let counts = match &self.grain {
            Grain::Statement(addresses)
                if is_home && addresses.binary_search(&machine.pc()).is_ok() =>
            {
                line = line_of(machine);
                true
            }
            Grain::Instruction => is_home,
            _ => false,
        };
        (counts || trap.is_some()).then_some(Candidate { step: machine.steps(), trap, line })
    }
}
