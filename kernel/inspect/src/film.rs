//! The moments of a stretch of a run, by line, by stage or by instruction, each with its sentence.

use std::ops::Range;

use runtime::Process;

use crate::moment::{self, Follower, Known, Moment, Request, Trail};
use crate::narration::{self, Stage, Stages};
use crate::travel::{Interrupted, Lines, Tour, Traveller, statement_addresses};

/// A film is cut after this many instructions, however few lines they make.
const MOST_STEPS: u64 = 1_000_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Grain {
    Line,
    Stage,
    Instruction,
}

impl Grain {
    pub fn name(self) -> &'static str {
        match self {
            Grain::Line => "line",
            Grain::Stage => "stage of a call",
            Grain::Instruction => "instruction",
        }
    }
}

pub struct Still {
    pub grain: Grain,
    pub step: u64,
    pub pc: u64,
    /// How many bytes the program had printed.
    pub printed: usize,
    pub sentence: String,
    pub moment: Moment,
}

pub struct Film {
    /// Those of each grain together, in order.
    pub stills: Vec<Still>,
    /// The grains that did not get to the end of the steps asked for, and where each stopped.
    pub cuts: Vec<(Grain, u64)>,
}

struct Track<'a> {
    grain: Grain,
    stills: Vec<Still>,
    /// It stays one still behind. A copy of the machine would cost as much as the program holds.
    behind: Tour<'a>,
    cut_at: Option<u64>,
}

/// Steps inside the library are passed over. No grain gets more than `most` stills.
pub fn shoot(
    traveller: &mut Traveller,
    steps: Range<u64>,
    grains: &[Grain],
    most: usize,
    request: &Request,
) -> Result<Film, Interrupted> {
    let run = traveller.run;
    let image = run.latest().image();
    let statements = statement_addresses(image);
    let mut follower = Follower::new(run, steps.start, request.earlier.as_ref());
    let mut tracks: Vec<Track> = grains
        .iter()
        .map(|&grain| Track { grain, stills: Vec::new(), behind: Tour::new(run), cut_at: None })
        .collect();
    let mut lines = Lines::default();
    let (known, stages) = (Known::default(), Stages::default());
    let mut last_stage = None;

    for step in steps.start..=steps.end {
        if step % 64 == 0 && (traveller.interrupted)() {
            return Err(Interrupted);
        }
        let process = follower.replay.process();
        let machine = process.machine();
        let is_users = image.is_user_code(machine.pc());
        // The return from `main` is worth a picture, though it leads into the library.
        let has_left = !is_users && last_stage == Some(Stage::Return);
        let is_last = step == steps.end && last_stage.is_some();
        if is_users || has_left || is_last {
            let stage = is_users.then(|| stages.next(machine));
            let starts_line =
                statements.binary_search(&machine.pc()).is_ok() && lines.arrives(machine);
            let starts_stage =
                stage != last_stage || matches!(stage, Some(Stage::Call | Stage::Return));
            last_stage = stage;
            for track in tracks.iter_mut().filter(|track| track.cut_at.is_none()) {
                let is_due = match track.grain {
                    Grain::Line => starts_line,
                    Grain::Stage => starts_line || starts_stage,
                    Grain::Instruction => true,
                };
                if is_due
                    || is_last
                    || (has_left && machine.calls().iter().all(|call| !call.is_user()))
                {
                    track.add(process, &follower.trail, request, &known);
                }
            }
        }
        for track in tracks.iter_mut().filter(|_| step < steps.end) {
            if track.stills.len() >= most || step - steps.start >= MOST_STEPS {
                track.cut_at.get_or_insert(step);
            }
        }
        if tracks.iter().all(|track| track.cut_at.is_some()) {
            break;
        }
        follower.advance(1);
    }
    // Leaving flushes what was printed without a newline.
    let whole = tracks.iter_mut().filter(|it| it.cut_at.is_none() && steps.end == run.last_step());
    for last in whole.filter_map(|track| track.stills.last_mut()) {
        last.printed = run.latest().output_size();
    }
    let cuts = tracks.iter().filter_map(|track| Some((track.grain, track.cut_at?))).collect();
    Ok(Film { stills: tracks.into_iter().flat_map(|track| track.stills).collect(), cuts })
}

impl Track<'_> {
    fn add(&mut self, process: &Process, trail: &Trail, request: &Request, known: &Known) {
        let now = process.machine();
        let before = self.stills.last().map(|last| self.behind.at(last.step));
        let moment = moment::of(now, before, trail, request, known);
        let narrate = if self.grain == Grain::Line { narration::stretch } else { narration::step };
        self.stills.push(Still {
            grain: self.grain,
            step: now.steps(),
            pc: now.pc(),
            printed: process.output_size(),
            sentence: narrate(before.unwrap_or(now), now, &moment, request.detail),
            moment,
        });
    }
}
