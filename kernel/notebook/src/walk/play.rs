//! `%play`: replays a window of the run, and keeps a picture at each stop.

use std::ops::Range;

use diagram::Figure;
use diagram::player::{Listing, Player, Shot};
use diagram::stack::{Caption, series};
use inspect::film::{self, Film, Still};
use inspect::listing::{ListedLine, listing, routines};
use inspect::travel::{Breakpoint, Motion, Reason, Traps, Traveller};
use inspect::wording::grouped;
use program::object::Language;
use program::{Image, Location, Syntax};

use super::commands::{Grain, Play};
use super::{Walk, WalkError};
use crate::error::CellError;
use crate::role::Role;

/// Output before a window's last this many bytes is not kept in the player.
const MOST_OUTPUT: usize = 64 << 10;
const MOST_SOURCE_LINES: u32 = 400;

impl Walk<'_, '_> {
    pub fn play(&mut self, command: &Play) -> Result<(), CellError> {
        let window = self.window(command)?;
        let (run, style) = (&self.latest.run, self.options.style());
        let camera = self.latest.camera(self.options);
        let request = camera.request();
        let grains: Vec<_> = [
            (Grain::Line, film::Grain::Line),
            (Grain::Stage, film::Grain::Stage),
            (Grain::Instruction, film::Grain::Instruction),
        ]
        .into_iter()
        .filter(|(grain, _)| {
            command
                .by
                .map_or(style.shows_machine() || *grain != Grain::Instruction, |by| by == *grain)
        })
        .map(|(_, grain)| grain)
        .collect();
        let mut traveller = Traveller { run, interrupted: &mut || self.out.frontend.interrupted() };
        let Film { stills, cut_at } =
            film::shoot(&mut traveller, window.clone(), &grains, command.steps, &request)?;
        let last = stills.iter().map(|still| still.step).max().ok_or(WalkError::NothingToPlay)?;

        let mut player = Player::default();
        player.note = self.window_note(
            command,
            window.start..cut_at.map_or(window.end, |_| last),
            cut_at.is_some(),
        );
        let mut output: Vec<u8> = run
            .output_until(&run.at(cut_at.unwrap_or(window.end)))
            .into_iter()
            .flat_map(|(_, bytes)| bytes)
            .collect();
        let skipped = output.len().saturating_sub(MOST_OUTPUT);
        output.drain(..if style.shows_values() { skipped } else { output.len() });
        player.output = String::from_utf8_lossy(&output).into_owned();

        let mut listings = Listings {
            image: run.latest().image(),
            syntax: request.syntax,
            sources: Vec::new(),
            code: Vec::new(),
            all: Vec::new(),
        };
        let (mut shots, mut pictures) = (Vec::new(), Vec::new());
        for Still { grain, step, pc, printed, sentence, moment } in stills {
            let printed = &output[..printed.saturating_sub(skipped).min(output.len())];
            let shot = Shot {
                step: self.user_step(step),
                sentence: if style.shows_values() { sentence.clone() } else { String::new() },
                source: listings.source_mark(pc),
                assembly: style.shows_machine().then(|| listings.assembly_mark(pc)).flatten(),
                printed: String::from_utf8_lossy(printed).encode_utf16().count(),
            };
            shots.push((grain, shot));
            pictures.push((moment, Caption { headline: sentence, ..Caption::default() }));
        }
        player.listings = listings.all;
        let figures: Vec<Figure> = series(pictures, &style);
        let deepest = figures
            .iter()
            .max_by_key(|figure| figure.description.len())
            .cloned()
            .ok_or(WalkError::NothingToPlay)?;
        for ((grain, shot), figure) in shots.into_iter().zip(&figures) {
            player.add(grain.name(), shot, figure);
        }

        let still = deepest.html_image(&deepest.svg());
        let text =
            format!("A player, for front ends that show HTML. {}\n{}", player.note, deepest.text);
        let bundle = self
            .out
            .bundle(&deepest, self.options)?
            .with("text/html", player.html(&still))
            .with("text/plain", text);
        self.out.show(bundle, Role::Diagram);
        Ok(())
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
        let depth = run.at(entry.step).machine().calls().len();
        let returned = traveller.forwards(entry.step, Motion::Finish { depth }, 1, &none)?.step;
        let is_callers = |step| run.latest().image().is_user_code(run.at(step).machine().pc());
        if !is_callers(entry.step - 1) {
            return Ok(entry.step..returned.min(to));
        }
        let start = traveller.backwards(entry.step, Motion::Step, 1, &none)?.step;
        let end = traveller.forwards(returned, Motion::Step, 1, &none)?.step;
        Ok(start.max(from)..end.min(to))
    }

    fn window_note(&self, command: &Play, steps: Range<u64>, is_cut: bool) -> String {
        let run = &self.latest.run;
        if !is_cut && steps == (run.first_step()..run.last_step()) {
            return String::new();
        }
        let (from, to) = (self.user_step(steps.start), self.user_step(steps.end));
        let mut note =
            format!("Steps {} to {} of {}.", grouped(from), grouped(to), grouped(run.steps()));
        if is_cut {
            note += &format!(" For what follows: %play --from {to}. For one call: %play FUNCTION.");
            note += if command.by.is_none() { " To reach further: %play --by line." } else { "" };
        }
        note
    }
}

/// The listings that shots point into, made as they are first needed.
struct Listings<'a> {
    image: &'a Image,
    syntax: Syntax,
    all: Vec<Listing>,
    /// The first line of each page of source, and its listing.
    sources: Vec<(Location, usize)>,
    /// The addresses of each routine's instructions, and its listing.
    code: Vec<(Vec<u64>, usize)>,
}

impl Listings<'_> {
    fn source_mark(&mut self, pc: u64) -> Option<(usize, usize)> {
        let Location { source, line } = self.image.location(pc)?;
        let index = (line - 1) % MOST_SOURCE_LINES;
        let first = Location { source: source.clone(), line: line - index };
        if !self.sources.iter().any(|(known, _)| *known == first) {
            let numbers = (first.line..=source.line_count()).take(MOST_SOURCE_LINES as usize);
            let lines = numbers
                .map(|number| (format!("{number:3}"), source.line(number).to_owned()))
                .collect();
            self.sources.push((first.clone(), self.all.len()));
            self.all.push(Listing { title: source.name.clone(), lines });
        }
        self.sources
            .iter()
            .find(|(known, _)| *known == first)
            .map(|&(_, listing)| (listing, index as usize))
    }

    /// Assembly is its own source, and needs no second listing.
    fn assembly_mark(&mut self, pc: u64) -> Option<(usize, usize)> {
        let mark = |(addresses, listing): &(Vec<u64>, usize)| {
            Some((*listing, addresses.binary_search(&pc).ok()?))
        };
        let site = self.image.site(pc).filter(|site| site.language() == Language::C)?;
        let is_listed = |(addresses, _): &(Vec<u64>, usize)| {
            addresses.first() <= Some(&pc) && Some(&pc) <= addresses.last()
        };
        if !self.code.iter().any(is_listed) {
            let routine = routines(self.image, site.module_index)
                .into_iter()
                .find(|it| it.code.contains(&pc))?;
            let lines = listing(self.image, &routine, self.syntax).lines.into_iter();
            let instructions = lines.filter_map(|line| match line {
                ListedLine::Instruction(it) => {
                    Some((it.address, (format!("{:>4}", format!("+{}", it.offset)), it.text)))
                }
                _ => None,
            });
            let (addresses, lines) = instructions.unzip();
            self.code.push((addresses, self.all.len()));
            self.all.push(Listing { title: format!("{}, compiled", routine.name), lines });
        }
        self.code.iter().find_map(mark)
    }
}
