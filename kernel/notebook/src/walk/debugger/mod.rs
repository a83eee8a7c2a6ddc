//! A graphical debugger's hold on a running cell.
//!
//! The run itself never pauses. It goes ahead a slice at a time, and the debugger follows through
//! its history with the same searches as the moves, holding back output that it has not reached.

mod between_cells;
mod debuggee;

use inspect::expression::Expression;
pub use inspect::expression::ExpressionError;
use inspect::travel::{
    Breakpoint, Forward, Interrupted, Landing, Motion, Reason, Traps, Traveller, line_addresses,
};
use program::FindingKind;
pub use program::Source;
use runtime::{Process, Run};

use crate::frontend::Frontend;
use crate::options::Options;
use crate::outcome::findings;
use crate::pictures::Camera;
pub use debuggee::{Debuggee, StackFrame, Variable};

pub trait Debugger {
    /// Asked again as the cell runs, since the user may change them at any time.
    fn wishes(&mut self) -> Wishes;

    /// Returns when the user goes on; with nothing, if they interrupt the cell.
    fn stopped(&mut self, reason: StopReason, debuggee: &mut Debuggee) -> Option<Resume>;
}

#[derive(Default)]
pub struct Wishes {
    pub breakpoints: Vec<LineBreakpoint>,
    pub pause: bool,
    pub stop_at_mistakes: bool,
}

pub struct LineBreakpoint {
    /// Its name, such as `Cell [3]`.
    pub source: String,
    pub line: u32,
    pub condition: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StopReason {
    Breakpoint,
    Step,
    Pause,
    Mistake(FindingKind),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Resume {
    Continue,
    Next,
    StepIn,
    StepOut,
}

/// How far the debugger has followed one run.
#[derive(Default)]
pub(crate) struct Follower {
    reached: Option<u64>,
    /// The step that the user asked for, until it ends.
    stepping: Option<Forward>,
    last_stop: Option<u64>,
    mistakes_seen: usize,
}

impl Follower {
    /// The next stop in what has run so far.
    pub fn next_stop(
        &mut self,
        run: &Run,
        frontend: &mut dyn Frontend,
    ) -> Result<Option<(StopReason, Process)>, Interrupted> {
        let Some(wishes) = frontend.debugger().map(|debugger| debugger.wishes()) else {
            self.reached = Some(run.last_step());
            return Ok(None);
        };
        let traps = Traps { breakpoints: resolve(&wishes.breakpoints, run), watches: &[] };
        if self.reached.is_none() && traps.breakpoint_met(run.first().machine()).is_some() {
            self.reached = Some(run.first_step());
            return Ok(Some((StopReason::Breakpoint, run.first().clone())));
        }
        let from = self.reached.unwrap_or(run.first_step());
        let mut mistakes =
            findings(run).enumerate().skip(self.mistakes_seen).filter(|(_, it)| it.step >= from);
        let mistake = mistakes
            .next()
            .filter(|(_, it)| wishes.stop_at_mistakes && it.kind != FindingKind::Leak);
        let end = mistake.map_or(run.last_step(), |(_, finding)| finding.step);

        if wishes.pause && self.stepping.is_none() {
            // The nearest instruction of the user's; a loop on one line has no next line.
            let process = run.at(from);
            let in_library = !process.image().is_user_code(process.machine().pc());
            if !in_library {
                return Ok(Some((StopReason::Pause, process)));
            }
            self.stepping = Some(Forward::new(process.machine(), Motion::Step, 1));
        }
        let mut going_on = Forward::new(run.first().machine(), Motion::Continue, 1);
        let mut traveller = Traveller { run, interrupted: &mut || frontend.interrupted() };
        let landing = self.stepping.as_mut().unwrap_or(&mut going_on).within(
            &mut traveller,
            from..end,
            &traps,
        )?;
        let (step, reason) = match (landing, mistake) {
            (Some(Landing { step, reason: Reason::Arrived | Reason::NewLine(_) }), _) => {
                (step, Some(StopReason::Step))
            }
            (Some(Landing { step, .. }), _) => (step, Some(StopReason::Breakpoint)),
            (None, Some((index, finding))) => {
                self.mistakes_seen = index + 1;
                (end, Some(StopReason::Mistake(finding.kind)))
            }
            (None, None) if wishes.pause => (end, Some(StopReason::Pause)),
            (None, None) => (end, None),
        };
        self.reached = Some(step);
        Ok(reason.map(|reason| (reason, run.at(step))))
    }

    pub fn pause(
        &mut self,
        run: &Run,
        (reason, process): (StopReason, Process),
        options: &Options,
        frontend: &mut dyn Frontend,
    ) -> Result<(), Interrupted> {
        let Some(debugger) = frontend.debugger() else { return Ok(()) };
        let (camera, since) =
            (Camera { run, options, earlier: None }, self.last_stop.replace(process.step()));
        let resume = debugger
            .stopped(reason, &mut Debuggee::new(camera, &process, since))
            .ok_or(Interrupted)?;
        let machine = process.machine();
        let depth = machine.calls().len();
        let returns_to_user =
            machine.calls().last().is_some_and(|call| machine.image().is_user_code(call.call_site));
        let motion = match resume {
            Resume::Next => Some(Motion::Next),
            Resume::StepIn => Some(Motion::Step),
            Resume::StepOut if returns_to_user => Some(Motion::Finish { depth }),
            Resume::StepOut | Resume::Continue => None,
        };
        self.reached = Some(process.step());
        self.stepping = motion.map(|motion| Forward::new(machine, motion, 1));
        Ok(())
    }
}

/// A condition that cannot be read stops every time, which is how the user finds out.
fn resolve(wanted: &[LineBreakpoint], run: &Run) -> Vec<Breakpoint> {
    let image = run.latest().image();
    let mut breakpoints = Vec::new();
    for LineBreakpoint { source, line, condition } in wanted {
        breakpoints.extend(line_addresses(image, source, *line).into_iter().map(|address| {
            let condition =
                condition.as_ref().and_then(|text| Expression::parse(text, image, address).ok());
            Breakpoint { number: 0, address, condition }
        }));
    }
    breakpoints
}
