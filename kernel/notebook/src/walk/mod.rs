//! Walking through the latest run: moves, breakpoints, questions, the player and the debugger.

mod breakpoints;
mod commands;
pub mod debugger;
mod inquiry;
mod listings;
mod moves;
mod play;
mod questions;

use inspect::travel::{Motion, Watch};
use inspect::wording::{count, grouped};

use crate::error::CellError;
use crate::options::Options;
use crate::presenter::Presenter;
use crate::session::Latest;
pub use breakpoints::Breakpoints;
pub use commands::{WalkCommand, grains};
pub(crate) use play::slides;

#[derive(Debug, thiserror::Error)]
pub enum WalkError {
    #[error("the run has only {}", count(*.0, "step"))]
    NoSuchStep(u64),
    #[error("the run has {}", count(*.0 as u64, "finding"))]
    NoSuchFinding(usize),
    #[error("the frames here are numbered from 0 to {0}")]
    NoSuchFrame(usize),
    #[error("nothing called this frame, so it has no return address and cannot be finished")]
    NotCalled,
    #[error("there is no breakpoint or watch {0}")]
    NoSuchTrap(u32),
    #[error(
        "`{0}` is not a place: give LINE, CELL:LINE, a function, a label or *ADDRESS, and then perhaps `if CONDITION`"
    )]
    BadPlace(String),
    #[error("`{}` is not called from step {} on", .0, grouped(*.1))]
    NeverCalled(String, u64),
    #[error("none of your code runs in those steps")]
    NothingToPlay,
}

/// What the commands remember of one run, besides its current step.
#[derive(Default)]
pub struct Progress {
    /// As gdb numbers them.
    frame: usize,
    /// Until then, the current step is only the one that the run's own diagram chose.
    has_moved: bool,
    watches: Vec<Watch>,
}

/// One command at work.
struct Walk<'a, 'b> {
    latest: &'a mut Latest,
    breakpoints: &'a mut Breakpoints,
    options: &'a Options,
    out: &'a mut Presenter<'b>,
}

pub(crate) fn obey(
    command: &WalkCommand,
    breakpoints: &mut Breakpoints,
    latest: Option<&mut Latest>,
    options: &Options,
    out: &mut Presenter,
) -> Result<(), CellError> {
    let latest = match (command, latest) {
        (WalkCommand::Break { place }, latest) => {
            out.note(breakpoints.set_or_list(place.join(" ").trim(), latest.as_deref())?);
            return Ok(());
        }
        (WalkCommand::Delete { numbers }, latest) => {
            out.note(breakpoints.delete(numbers, latest)?);
            return Ok(());
        }
        (_, latest) => latest.ok_or(CellError::NoRun)?,
    };
    let mut walk = Walk { latest, breakpoints, options, out };
    let frame = walk.latest.progress.frame;
    match command {
        WalkCommand::Break { .. } | WalkCommand::Delete { .. } => Ok(()),
        WalkCommand::Play(play) => walk.play(play),
        WalkCommand::Step(how) => walk.go(Motion::Step, how),
        WalkCommand::Next(how) => walk.go(Motion::Next, how),
        WalkCommand::Stepi(how) => walk.go(Motion::StepInstruction, how),
        WalkCommand::Nexti(how) => walk.go(Motion::NextInstruction, how),
        WalkCommand::Continue(how) => walk.go(Motion::Continue, how),
        WalkCommand::Finish(how) => walk.finish(how),
        WalkCommand::Goto { destination, number, .. } => walk.go_to(*destination, *number),
        WalkCommand::Watch { back, expression } => walk.watch(&expression.text(), *back),
        WalkCommand::Frame { number, .. } => walk.select_frame(Some(number.unwrap_or(frame))),
        WalkCommand::Up(climb) => walk.select_frame(frame.checked_add(climb.count)),
        WalkCommand::Down(climb) => walk.select_frame(frame.checked_sub(climb.count)),
        WalkCommand::Print(words) => walk.print(&words.text()),
        WalkCommand::X(words) => walk.examine(&words.text()),
        WalkCommand::Backtrace { count } => walk.backtrace(*count),
        WalkCommand::Origin(words) => walk.origin(&words.text()),
        WalkCommand::Calls(calls) => walk.calls(calls),
    }
}

impl Walk<'_, '_> {
    /// Users count steps from the start of the run, and the machine from the start of the process.
    fn machine_step(&self, step: u64) -> Result<u64, WalkError> {
        let run = &self.latest.run;
        if step <= run.steps() {
            Ok(run.first_step() + step)
        } else {
            Err(WalkError::NoSuchStep(run.steps()))
        }
    }

    fn user_step(&self, step: u64) -> u64 {
        step - self.latest.run.first_step()
    }
}
