//! Replays part of a run, and reports each moment at which a move could end.

use std::collections::BTreeSet;
use std::ops::{ControlFlow, Range};

use machine::{Machine, Stop};
use program::Location;
use program::object::Language;

use super::cursor::Cursor;
use super::places::statement_addresses;
use super::traps::Watcher;
use super::{Interrupted, Motion, Reason, Traps};
use crate::listing::function_code;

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

/// How often a line is met running before it is taken for a loop.
const REPEATS_OF_A_LOOP: u32 = 16;

/// Which statements have a breakpoint. Each change makes the machine translate its code afresh, so
/// one is made only when it saves many stops.
#[derive(Clone, PartialEq)]
enum Armed {
    All,
    /// A loop on one line, in one frame, has nothing new until it ends.
    AllBut(ActivationId, Location),
    /// A call that is stepped over runs the same code as a frame that counts.
    None,
}

/// The statements at which a step over calls can end. Assembly has no functions to go by.
fn statements_under_way(machine: &Machine) -> Vec<u64> {
    let image = machine.image();
    let pcs: BTreeSet<u64> =
        machine.calls().iter().map(|call| call.call_site).chain([machine.pc()]).collect();
    let extent = |pc| function_code(image.site(pc)?);
    let functions: Vec<Range<u64>> = pcs.into_iter().filter_map(extent).collect();
    let mut addresses = statement_addresses(image);
    addresses.retain(|address| {
        functions.iter().any(|function| function.contains(address))
            || image.site(*address).is_some_and(|site| site.language() != Language::C)
    });
    addresses
}

impl Sieve {
    pub fn new(machine: &Machine, motion: Motion) -> Sieve {
        let calls =
            |depth| Some(machine.calls().iter().take(depth).map(|call| call.step).collect());
        let (grain, home) = match motion {
            // From the start-up code, stepping over calls would pass the whole program.
            Motion::Next if machine.image().is_user_code(machine.pc()) => {
                (Grain::Statement(statements_under_way(machine)), calls(usize::MAX))
            }
            Motion::Step | Motion::Next => {
                (Grain::Statement(statement_addresses(machine.image())), None)
            }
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
    pub fn away_from(&self, machine: &Machine) -> Option<usize> {
        let (home, calls) = (self.home.as_ref()?, machine.calls());
        let shared = (0..home.len().min(calls.len())).rfind(|&at| home[at] == calls[at].step);
        Some(shared.map_or(0, |at| at + 1)).filter(|&shared| shared < calls.len())
    }

    /// Whether a scan could find anything.
    pub fn is_needed(&self, traps: &Traps) -> bool {
        !traps.is_empty() || !matches!(self.grain, Grain::Nothing)
    }

    /// Visits the candidates after the cursor's step, up to and including its end.
    pub fn scan<T>(
        &self,
        mut cursor: Cursor,
        traps: &Traps,
        mut visit: impl FnMut(Candidate) -> ControlFlow<T>,
    ) -> Result<Option<T>, Interrupted> {
        let end = cursor.end();
        let machine = cursor.machine();
        let mut watcher = Watcher::set(traps.watches, machine);
        let mut away = self.away_from(machine);
        let mut armed = Armed::All;
        self.set_breakpoints(machine, traps, &armed);
        self.set_depths(machine, away, &armed);

        let (mut visited, mut last_line, mut repeats) = (machine.steps(), None, 0);
        loop {
            let each_step = away.is_none() && matches!(self.grain, Grain::Instruction);
            let Some(stop) = cursor.advance(if each_step { 1 } else { u64::MAX })? else {
                return Ok(None);
            };
            // Nothing in a long call that is stepped over can end the move.
            if stop == Stop::OutOfFuel
                && traps.is_empty()
                && let Some(depth) = self.away_from(cursor.machine())
                && cursor.leap_within_call(depth)
            {
                armed = Armed::None;
            }
            let machine = cursor.machine();
            let step = machine.steps();
            if let Stop::Watch(write) = stop
                && let trap @ Some(_) = watcher.changed_by(&write, machine)
                && let ControlFlow::Break(found) =
                    visit(Candidate { step: (write.step + 1).min(end), trap, line: None })
            {
                return Ok(Some(found));
            }

            away = self.away_from(machine);
            let line = self.line_starting(machine);
            if line.is_some() {
                repeats = if line == last_line { repeats + 1 } else { 0 };
                last_line.clone_from(&line);
            }
            let wanted = match (line.clone(), &armed) {
                (Some(_), _) if away.is_some() => Armed::None,
                (Some((activation, location)), _) if repeats >= REPEATS_OF_A_LOOP => {
                    Armed::AllBut(activation, location)
                }
                (None, _) if away.is_some() => armed.clone(),
                (None, Armed::AllBut(looping, _)) if innermost_users(machine) == *looping => {
                    armed.clone()
                }
                _ => Armed::All,
            };
            if wanted != armed {
                self.set_breakpoints(machine, traps, &wanted);
                armed = wanted;
            }
            self.set_depths(machine, away, &armed);

            if std::mem::replace(&mut visited, step) < step {
                let (trap, line) = (traps.breakpoint_met(machine), line.filter(|_| away.is_none()));
                let counts =
                    line.is_some() || (away.is_none() && matches!(self.grain, Grain::Instruction));
                if (counts || trap.is_some())
                    && let ControlFlow::Break(found) = visit(Candidate { step, trap, line })
                {
                    return Ok(Some(found));
                }
            }
        }
    }

    fn statements(&self) -> &[u64] {
        if let Grain::Statement(addresses) = &self.grain { addresses } else { &[] }
    }

    fn line_starting(&self, machine: &Machine) -> Option<(ActivationId, Location)> {
        self.statements().binary_search(&machine.pc()).ok().and_then(|_| line_of(machine))
    }

    fn set_breakpoints(&self, machine: &mut Machine, traps: &Traps, armed: &Armed) {
        let image = machine.image().clone();
        let statements = self.statements().iter().copied().filter(|&address| match armed {
            Armed::All => true,
            Armed::AllBut(_, line) => image.location(address) != Some(line),
            Armed::None => false,
        });
        machine.set_breakpoints(traps.addresses().chain(statements));
    }

    fn set_depths(&self, machine: &mut Machine, away: Option<usize>, armed: &Armed) {
        let depth = machine.depth();
        let at_any_change = (self.home.is_some() || *armed != Armed::All).then_some(depth..=depth);
        machine.set_depths(away.map(|home| home + 1..=usize::MAX).or(at_any_change));
    }
}

/// Calls into the library apart.
fn innermost_users(machine: &Machine) -> ActivationId {
    machine.calls().iter().rfind(|call| call.is_user()).map_or(0, |call| call.step + 1)
}
