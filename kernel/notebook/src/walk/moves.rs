//! Commands that change the current moment, and draw the new one.

use diagram::stack::Caption;
use inspect::backtrace::levels;
use inspect::expression::ExpressionError;
use inspect::travel::{
    Interrupted, Landing, Motion, Reason, Traps, Traveller, Watch, statement_addresses,
};
use inspect::value::Activation;
use runtime::{Ending, Run};

use super::commands::{Destination, Move};
use super::inquiry::Inquiry;
use super::questions::{frame_line, writer};
use super::{Walk, WalkError};
use crate::error::CellError;
use crate::outcome::{Explained, findings, verdict};
use crate::pictures::Shot;

impl Walk<'_, '_> {
    pub fn go(&mut self, motion: Motion, how: &Move) -> Result<(), CellError> {
        let count = if matches!(motion, Motion::Finish { .. }) { 1 } else { how.count };
        let (run, progress) = (&self.latest.run, &self.latest.progress);
        let traps =
            Traps { breakpoints: self.breakpoints.in_run(run)?, watches: &progress.watches };
        let mut traveller = Traveller { run, interrupted: &mut || self.out.frontend.interrupted() };
        let from = self.latest.step;
        let is_first = !progress.has_moved && !how.back;
        let landing = match motion {
            _ if count == 0 => Landing { step: from, reason: Reason::Arrived },
            _ if how.back => traveller.backwards(from, motion, count, &traps)?,
            Motion::Continue if is_first => traveller.rerun(count, &traps)?,
            _ if is_first && from == run.last_step() => {
                let start = traveller.start()?;
                traveller.forwards(start, motion, count, &traps)?
            }
            _ => traveller.forwards(from, motion, count, &traps)?,
        };
        self.land(landing, motion)
    }

    pub fn finish(&mut self, how: &Move) -> Result<(), CellError> {
        let level = Inquiry::new(self.latest).level;
        let depth = (level as u64).checked_sub(how.count).ok_or(WalkError::NotCalled)? + 1;
        if how.count == 0 {
            self.go(Motion::Step, how)
        } else {
            self.go(Motion::Finish { depth: depth as usize }, how)
        }
    }

    pub fn go_to(&mut self, destination: Destination, number: usize) -> Result<(), CellError> {
        let run = &self.latest.run;
        let step = match destination {
            Destination::Step(step) => self.machine_step(step)?,
            Destination::Start => {
                Traveller { run, interrupted: &mut || self.out.frontend.interrupted() }.start()?
            }
            Destination::End => {
                return self.land(
                    Landing { step: run.last_step(), reason: Reason::Edge },
                    Motion::Continue,
                );
            }
            Destination::Finding => {
                let finding = number.checked_sub(1).and_then(|index| findings(run).nth(index));
                let finding =
                    finding.ok_or_else(|| WalkError::NoSuchFinding(findings(run).count()))?;
                return self.move_to(Shot::of_finding(run, &Explained::new(run, finding)));
            }
        };
        self.land(Landing { step, reason: Reason::Arrived }, Motion::Continue)
    }

    pub fn watch(&mut self, text: &str, back: bool) -> Result<(), CellError> {
        let (text, back) =
            text.strip_suffix(" --back").map_or((text, back), |text| (text.trim(), true));
        let inquiry = Inquiry::about(self.latest, text);
        let mut watch = inquiry.with_object(text, |object| {
            Watch::new(0, text.to_owned(), object, inquiry.machine())
        })?;
        let (address, machines) =
            (watch.bytes.start, [inquiry.machine(), self.latest.run.latest().machine()]);
        if !machines.iter().any(|machine| machine.peek(address, &mut [0])) {
            return Err(ExpressionError::Unmapped(address).into());
        }
        let watches = &mut self.latest.progress.watches;
        let same =
            watches.iter().position(|known| known.text == watch.text && known.bytes == watch.bytes);
        watch.number = same
            .map_or_else(|| self.breakpoints.new_number(), |index| watches.remove(index).number);
        watches.push(watch);

        let (run, progress) = (&self.latest.run, &self.latest.progress);
        let watches = &progress.watches[progress.watches.len() - 1..];
        let traps = Traps { breakpoints: Vec::new(), watches };
        let mut traveller = Traveller { run, interrupted: &mut || self.out.frontend.interrupted() };
        let landing = match (back, progress.has_moved) {
            (true, _) => traveller.backwards(self.latest.step, Motion::Continue, 1, &traps)?,
            (false, true) => traveller.forwards(self.latest.step, Motion::Continue, 1, &traps)?,
            (false, false) => traveller.rerun(1, &traps)?,
        };
        if let Reason::Edge = landing.reason {
            let (number, side) = (watches[0].number, if back { "before" } else { "after" });
            self.out.note(format!("Watch {number}: {text} does not change {side} this moment."));
            return Ok(());
        }
        self.land(landing, Motion::Continue)
    }

    pub fn select_frame(&mut self, number: Option<usize>) -> Result<(), CellError> {
        let process = self.latest.run.at(self.latest.step);
        let levels = levels(process.machine());
        let number = number
            .filter(|&it| it < levels.len())
            .ok_or(WalkError::NoSuchFrame(levels.len() - 1))?;
        self.latest.progress.frame = number;
        let activation = Activation::at_level(process.machine(), levels[number]);
        let title = format!("Frame {number}: {}", activation.name());
        let caption = Caption {
            title,
            headline: frame_line(&activation, number, self.options),
            ..Caption::default()
        };
        let figure = self.latest.camera(self.options).stack(&Shot {
            step: self.latest.step,
            caption,
            ..Shot::default()
        });
        self.out.draw(&figure, self.options)
    }

    fn land(&mut self, Landing { step, reason }: Landing, motion: Motion) -> Result<(), CellError> {
        let run = &self.latest.run;
        let mut traveller = Traveller { run, interrupted: &mut || self.out.frontend.interrupted() };
        let mut since = Some(step.saturating_sub(1).max(run.first_step()));
        let mut caption = Caption::default();
        match reason {
            Reason::Watch(number) => {
                let watch =
                    self.latest.progress.watches.iter().find(|watch| watch.number == number);
                if let Some(watch) = watch {
                    let [was, is] =
                        [step - 1, step].map(|step| watch.value(run.at(step).machine()));
                    let writer = writer(run.at(step - 1).machine());
                    caption.title = format!("Watch {number}");
                    caption.headline =
                        format!("{} was {was} and is now {is}, written by {writer}", watch.text);
                }
            }
            Reason::Edge if step == run.last_step() => {
                (caption.title, caption.headline) = ("The end of the run".to_owned(), ending(run));
            }
            Reason::Edge => {
                (caption.title, since) = ("The start of the run".to_owned(), Some(step))
            }
            Reason::BadCondition(number, error) => {
                caption.title = format!("Breakpoint {number}");
                caption.headline = format!("Its condition cannot be worked out: {error}.");
            }
            Reason::NewLine(previous) => since = Some(previous),
            Reason::Breakpoint(_) | Reason::Arrived => {
                if let Reason::Breakpoint(number) = reason {
                    caption.title = format!("Breakpoint {number}");
                }
                since = previous_line(&mut traveller, step, motion)?.or(since);
            }
        }
        self.move_to(Shot { step, since, caption, ..Shot::default() })
    }

    fn move_to(&mut self, shot: Shot) -> Result<(), CellError> {
        let figure = self.latest.camera(self.options).stack(&shot);
        (self.latest.step, self.latest.shot) = (shot.step, shot);
        (self.latest.progress.frame, self.latest.progress.has_moved) = (0, true);
        self.out.draw(&figure, self.options)
    }
}

/// At the start of a line, changes are counted from the line before, whichever way the move went.
fn previous_line(
    traveller: &mut Traveller,
    step: u64,
    motion: Motion,
) -> Result<Option<u64>, Interrupted> {
    let process = traveller.run.at(step);
    let motion = match motion {
        _ if statement_addresses(process.image())
            .binary_search(&process.machine().pc())
            .is_err() =>
        {
            return Ok(None);
        }
        Motion::Step | Motion::Continue => Motion::Step,
        Motion::Next => Motion::Next,
        Motion::StepInstruction | Motion::NextInstruction | Motion::Finish { .. } => {
            return Ok(None);
        }
    };
    Ok(Some(traveller.backwards(step, motion, 1, &Traps::default())?.step))
}

pub(super) fn ending(run: &Run) -> String {
    match (run.ending(), verdict(run)) {
        (Some(Ending::Exit(status)), _) => format!("The program has exited with status {status}."),
        (_, Ok(())) => "The cell has run to its end.".to_owned(),
        (None, _) => "The run was interrupted here.".to_owned(),
        (_, Err(error)) => {
            format!("The run stops here. {}.", error.to_string().trim_end_matches('.'))
        }
    }
}
