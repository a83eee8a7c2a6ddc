//! `%play`: replays a window of the run, and keeps a picture at each stop.

use std::ops::Range;

use diagram::Figure;
use diagram::player::{Player, Shot};
use diagram::stack::{Caption, series};
use inspect::film::{self, Film, Grain, Still};
use inspect::moment::FrameState;
use inspect::travel::{Breakpoint, Motion, Reason, Traps, Traveller};
use inspect::wording::grouped;

use super::commands::Play;
use super::listings::Listings;
use super::moves::ending;
use super::{Walk, WalkError};
use crate::error::CellError;
use crate::options::Options;
use crate::outcome::verdict;
use crate::role::Role;
use crate::session::Latest;

/// Output before a window's last this many bytes is not kept in the player.
const MOST_OUTPUT: usize = 64 << 10;
pub const USUAL_SHOTS: usize = 1000;

/// A figure for each of the run's first steps, and whether those are all.
pub fn slides(latest: &Latest, grain: Grain) -> (Vec<Figure>, bool) {
    let options = &latest.options;
    let (run, request) = (&latest.run, latest.camera(options).request());
    let mut traveller = Traveller { run, interrupted: &mut || false };
    let film = film::shoot(
        &mut traveller,
        run.first_step()..run.last_step(),
        &[grain],
        USUAL_SHOTS,
        &request,
    );
    film.map_or((Vec::new(), false), |film| (figures(film.stills, options), film.cuts.is_empty()))
}

fn figures(stills: Vec<Still>, options: &Options) -> Vec<Figure> {
    let captioned =
        |still: Still| (still.moment, Caption { headline: still.sentence, ..Caption::default() });
    series(stills.into_iter().map(captioned).collect(), &options.style())
}

/// The length in UTF-16 of the whole characters before each byte, and before the end.
fn units_before_each_byte(output: &[u8]) -> Vec<usize> {
    let (mut counts, mut count) = (Vec::new(), 0);
    for chunk in output.utf8_chunks() {
        let letters = chunk.valid().chars().map(|it| (it.len_utf8(), it.len_utf16()));
        let replaced = Some((chunk.invalid().len(), 1)).filter(|&(bytes, _)| bytes > 0);
        for (bytes, units) in letters.chain(replaced) {
            counts.extend(std::iter::repeat_n(count, bytes));
            count += units;
        }
    }
    counts.push(count);
    counts
}

impl Walk<'_, '_> {
    pub fn play(&mut self, command: &Play) -> Result<(), CellError> {
        let window = self.window(command)?;
        let (run, style) = (&self.latest.run, self.options.style());
        let request = self.latest.camera(self.options).request();
        let grains = match command.by {
            Some(grain) => vec![grain],
            None if style.shows_machine() => vec![Grain::Line, Grain::Stage, Grain::Instruction],
            None => vec![Grain::Line, Grain::Stage],
        };
        let mut traveller = Traveller { run, interrupted: &mut || self.out.frontend.interrupted() };
        let Film { mut stills, cuts } =
            film::shoot(&mut traveller, window.clone(), &grains, command.steps, &request)?;

        let is_cut_short = verdict(run).is_err();
        for last in stills.iter_mut().filter(|still| is_cut_short && still.step == run.last_step())
        {
            last.sentence = ending(run);
        }

        // Where the player cannot run, the deepest moment of its first track stands for it.
        let depth = |still: &Still| {
            still.moment.frames.iter().filter(|it| it.state != FrameState::Popped).count()
        };
        let first_track = stills.iter().take_while(|still| still.grain == stills[0].grain);
        let (deepest, _) = first_track
            .enumerate()
            .max_by_key(|(_, still)| depth(still))
            .ok_or(WalkError::NothingToPlay)?;

        let mut player = Player::default();
        player.note = self.window_note(window, &cuts);
        let shots =
            self.shots(&stills, Listings::new(run.latest().image(), request.syntax), &mut player);
        // A track is laid out by itself, since a figure takes far more memory than its stored form.
        let (mut stills, mut shots, mut still) =
            (stills.into_iter().peekable(), shots.into_iter(), None);
        for grain in grains {
            let track = std::iter::from_fn(|| stills.next_if(|still| still.grain == grain));
            let figures = figures(track.collect(), self.options);
            still = still.or_else(|| figures.get(deepest).cloned());
            for (figure, shot) in figures.iter().zip(&mut shots) {
                if self.out.frontend.interrupted() {
                    return Err(CellError::Interrupted);
                }
                player.add(grain.name(), shot, figure);
            }
        }

        let still = &still.ok_or(WalkError::NothingToPlay)?;
        let html = player.html(&still.html_image(&still.svg()));
        let text =
            format!("A player, for front ends that show HTML. {}\n{}", player.note, still.text);
        let bundle =
            self.out.bundle(still, self.options)?.with("text/html", html).with("text/plain", text);
        self.out.show(bundle, Role::Diagram);
        Ok(())
    }

    /// Gives the player the output and the listings that the shots point into.
    fn shots(&self, stills: &[Still], mut listings: Listings, player: &mut Player) -> Vec<Shot> {
        let (run, style) = (&self.latest.run, self.options.style());
        let printed = stills.iter().map(|still| still.printed).max().unwrap_or(0);
        let output = &run.output()[..printed];
        let skipped = if style.shows_values() {
            output.len().saturating_sub(MOST_OUTPUT)
        } else {
            output.len()
        };
        let output = &output[skipped..];
        let units = units_before_each_byte(output);
        let shot = |still: &Still| Shot {
            step: self.user_step(still.step),
            sentence: if style.shows_values() { still.sentence.clone() } else { String::new() },
            source: listings.source_mark(still.pc),
            assembly: style.shows_machine().then(|| listings.assembly_mark(still.pc)).flatten(),
            printed: units[still.printed.saturating_sub(skipped).min(output.len())],
        };
        let shots = stills.iter().map(shot).collect();
        (player.output, player.listings) =
            (String::from_utf8_lossy(output).into_owned(), listings.all);
        shots
    }

    fn window(&mut self, command: &Play) -> Result<Range<u64>, CellError> {
        let run = &self.latest.run;
        let from = self.machine_step(command.from.unwrap_or(0))?;
        let to = self.machine_step(command.to.unwrap_or(u64::MAX).min(run.steps()))?;
        let Some(name) = &command.function else { return Ok(from..to) };

        let never = || WalkError::NeverCalled(name.clone(), command.from.unwrap_or(0));
        let address = run.latest().image().address_of(name).ok_or_else(never)?;
        let traps = Traps {
            breakpoints: vec![Breakpoint { number: 0, address, condition: None }],
            watches: &[],
        };
        let mut traveller = Traveller { run, interrupted: &mut || self.out.frontend.interrupted() };
        let entry = traveller.forwards(from, Motion::Continue, 1, &traps)?;
        if let Reason::Edge = entry.reason {
            return Err(never().into());
        }
        // From the start of the calling line to the start of the next, so that the arguments are
        // seen being placed and removed.
        let none = Traps::default();
        let calls = run.at(entry.step).machine().calls().to_vec();
        let finish = Motion::Finish { depth: calls.len() };
        let returned = traveller.forwards(entry.step, finish, 1, &none)?.step;
        let Some(call) = calls.last().filter(|it| run.latest().image().is_user_code(it.call_site))
        else {
            return Ok(entry.step..returned.min(to));
        };
        let start = traveller.backwards(call.step + 1, Motion::Step, 1, &none)?.step;
        let end = traveller.forwards(returned, Motion::Step, 1, &none)?.step;
        Ok(start.max(from)..end.min(to))
    }

    fn window_note(&self, window: Range<u64>, cuts: &[(Grain, u64)]) -> String {
        let run = &self.latest.run;
        if cuts.is_empty() && window == (run.first_step()..run.last_step()) {
            return String::new();
        }
        let shown = |step| grouped(self.user_step(step));
        let mut note = format!(
            "Steps {} to {} of {}",
            shown(window.start),
            shown(window.end),
            grouped(run.steps())
        );
        for &(grain, step) in cuts {
            note += &format!("; by {} only to {}", grain.name(), shown(step));
        }
        match cuts.first() {
            Some(&(_, step)) => format!(
                "{note}. For what follows: %play --from {}. For one call: %play FUNCTION.",
                self.user_step(step)
            ),
            None => note + ".",
        }
    }
}
