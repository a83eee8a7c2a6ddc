//! Gets to a moment of a run, replaying enough of what led to it to name slots and show changes.

use runtime::{Ending, Process, Replay, Run};

use super::instruction::Instruction;
use super::{FrameState, Known, Moment, Purpose, Request, Trail};
use crate::value::Activation;

/// How far back a trail begins. C needs only the last change and the last returns; in assembly
/// every slot takes its name from the past.
const STEPS_FOR_C: u64 = 400;
const STEPS_FOR_ASSEMBLY: u64 = 100_000;
/// This many of the last steps are taken one by one.
const SINGLE_STEPS: u64 = 48;
const LONGEST_EPILOGUE: u64 = 12;

/// A moment, and the states that it compares.
pub struct Look {
    pub moment: Moment,
    pub before: Option<Process>,
    pub now: Process,
    /// What [`Request::earlier`] wants for the live process's next cell.
    pub trail: Trail,
}

/// A replay that keeps its trail up to date.
pub struct Follower<'a> {
    pub replay: Replay<'a>,
    /// Where the trail begins: nearer than any checkpoint to the states that it may lead back to.
    origin: Replay<'a>,
    pub trail: Trail,
}

impl<'a> Follower<'a> {
    /// Arrives at `step` with the recent past known.
    pub fn new(run: &'a Run, step: u64, earlier: Option<&Trail>) -> Follower<'a> {
        let step = step.clamp(run.first_step(), run.last_step());
        let has_assembly = run.latest().image().has_assembly();
        let reach = if has_assembly { STEPS_FOR_ASSEMBLY } else { STEPS_FOR_C };
        let start = step.saturating_sub(reach).max(run.first_step());
        let mut trail = Trail::new(run.first().initial_stack_pointer());
        if let Some(earlier) = earlier.filter(|_| start == run.first_step()) {
            trail.inherit(earlier);
        }
        let replay = run.replay(start);
        let mut follower = Follower { origin: replay.clone(), replay, trail };
        follower.replay.machine_mut().observe(true);
        follower.advance((step - start).saturating_sub(SINGLE_STEPS));
        for _ in follower.replay.step()..step {
            follower.advance(1);
        }
        follower
    }

    pub fn advance(&mut self, steps: u64) {
        self.replay.advance(steps);
        let events = self.replay.machine_mut().take_events();
        self.trail.follow(&events, self.replay.process().machine());
    }
}

pub fn look(run: &Run, step: u64, request: &Request) -> Look {
    let Follower { replay, mut origin, trail } = Follower::new(run, step, request.earlier.as_ref());
    // A library call that faults has done some of its work, which no replay stops after.
    let now = if step >= run.last_step() { run.latest().clone() } else { replay.into_process() };
    let before = request.since.or_else(|| trail.last_change(now.machine())).map(|step| match step
        .checked_sub(origin.step())
    {
        Some(ahead) => {
            origin.advance(ahead);
            origin.into_process()
        }
        None => run.at(step),
    });
    let mut moment = super::capture(
        now.machine(),
        before.as_ref().map(Process::machine),
        &trail,
        request,
        &Known::default(),
        Purpose::Still,
    );
    if request.since.is_none() {
        moment.registers.iter_mut().for_each(|register| register.was = None);
    }
    if step >= run.last_step() && run.ending() == Some(&Ending::Returned) {
        moment.code.retain(|line| !line.current && line.instruction.is_none());
        for frame in moment.frames.iter_mut().filter(|frame| frame.state == FrameState::Running) {
            (frame.state, frame.location) = (FrameState::Waiting, None);
        }
    }
    Look { moment, before, now, trail }
}

/// The step of a run's own diagram: the fault or whatever else cut it short; else the deepest call
/// just before it returns, its frame still whole; else the end.
pub fn automatic(run: &Run) -> u64 {
    let machine = run.latest().machine();
    let depth_at_end = machine.calls().last().map_or(0, |call| call.user_depth);
    let is_cut_short = !matches!(run.ending(), Some(Ending::Returned | Ending::Exit(_)));
    let is_a_call =
        |call| Activation::new(machine, Some(call), call.function).name() != cc::LOOSE_FUNCTION;
    match machine
        .deepest_call()
        .filter(|it| it.call.user_depth >= depth_at_end && is_a_call(it.call))
    {
        _ if is_cut_short => run.last_step(),
        Some(deepest) => before_epilogue(run, deepest.call.step + 1, deepest.return_step),
        // The program called `exit`, or made that system call.
        None => match machine.calls().iter().rposition(|call| call.is_user()) {
            Some(index) => machine.calls().get(index + 1).map_or(run.last_step(), |call| call.step),
            None => run.last_step(),
        },
    }
}

fn before_epilogue(run: &Run, entry: u64, return_step: u64) -> u64 {
    let mut replay = run.replay(return_step.saturating_sub(LONGEST_EPILOGUE).max(entry));
    let mut chosen = replay.step();
    for step in replay.step()..return_step {
        let running = Activation::running(replay.process().machine());
        let is_teardown = match running.function() {
            Some(_) => super::compiled::is_returning(&running),
            None => Instruction::at(running.machine, running.pc).is_some_and(|it| it.is_teardown()),
        };
        if !is_teardown || running.call.is_none_or(|call| call.step + 1 != entry) {
            chosen = step + 1;
        }
        replay.advance(1);
    }
    chosen
}
