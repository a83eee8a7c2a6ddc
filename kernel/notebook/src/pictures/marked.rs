//! Finds the moment that a `@show` comment means.

use std::ops::Range;

use inspect::travel::Interrupted;
use machine::Stop;
use program::object::{Line, SectionKind};
use program::{Image, Location};
use runtime::{Reached, Replay, Run};

use crate::cell::markers::Show;
use crate::console::SLICE;

pub enum Found {
    /// From just before the line to just after it.
    Steps(Range<u64>),
    /// The line ran only this often.
    Passes(u64),
}

pub fn find(
    run: &Run,
    show: &Show,
    interrupted: &mut dyn FnMut() -> bool,
) -> Result<Found, Interrupted> {
    let image = run.latest().image();
    let Some((line, is_after)) = line_meant(image, &show.location) else {
        return Ok(Found::Passes(0));
    };
    let starts = starts(image, &line);
    if starts.is_empty() {
        return Ok(Found::Passes(0));
    }
    let mut search = Search { replay: run.replay(run.first_step()), interrupted };
    let mut passes = u64::from(starts.contains(&search.replay.process().machine().pc()));
    search.replay.machine_mut().set_breakpoints(starts);
    while passes < show.pass.max(1) {
        if search.next_stop()?.is_none() {
            return Ok(Found::Passes(passes));
        }
        passes += 1;
    }
    let before = search.replay.step();
    if is_after {
        search.leave(&line)?;
    }
    Ok(Found::Steps(before..search.replay.step()))
}

/// Each line entry of code with its address, and the entry before it.
fn entries(image: &Image) -> impl Iterator<Item = (u64, &Line, Option<&Line>)> {
    let sections =
        image.modules.iter().flat_map(|it| it.object.sections.iter().zip(&it.section_addresses));
    sections.filter(|(section, _)| section.kind == SectionKind::Text).flat_map(
        |(section, start)| {
            let previous = std::iter::once(None).chain(section.lines.iter().map(Some));
            section
                .lines
                .iter()
                .zip(previous)
                .map(move |(line, before)| (start + u64::from(line.offset), line, before))
        },
    )
}

fn starts(image: &Image, line: &Location) -> Vec<u64> {
    let begins = |entry: &Line, before: Option<&Line>| {
        entry.location == *line
            && entry.starts_statement
            && before.is_none_or(|it| it.location != *line)
    };
    entries(image)
        .filter(|&(_, entry, before)| begins(entry, before))
        .map(|(address, ..)| address)
        .collect()
}

/// The line, and whether the moment is after it. A comment on a line with no code means the moment
/// before the next code, or if its block ends first, that after the last.
fn line_meant(image: &Image, marker: &Location) -> Option<(Location, bool)> {
    let own = entries(image)
        .filter(|(_, entry, _)| std::sync::Arc::ptr_eq(&entry.location.source, &marker.source));
    let lines: Vec<u32> = own
        .filter(|(_, entry, _)| entry.starts_statement)
        .map(|(_, entry, _)| entry.location.line)
        .collect();
    let at = |line| Location { line, ..marker.clone() };
    let last = lines.iter().copied().filter(|&line| line <= marker.line).max();
    let next = lines.iter().copied().filter(|&line| line > marker.line).min();
    let follows_code = |next: u32| {
        (marker.line + 1..next).any(|line| at(line).text().trim_start().starts_with('}'))
    };
    match next {
        Some(next) if last != Some(marker.line) && !follows_code(next) => Some((at(next), false)),
        _ => Some((at(last?), true)),
    }
}

struct Search<'a> {
    replay: Replay<'a>,
    interrupted: &'a mut dyn FnMut() -> bool,
}

impl Search<'_> {
    fn next_stop(&mut self) -> Result<Option<Stop>, Interrupted> {
        loop {
            match self.replay.advance(SLICE) {
                _ if (self.interrupted)() => return Err(Interrupted),
                Reached::Step => {}
                Reached::End => return Ok(None),
                Reached::Stop(stop) => return Ok(Some(stop)),
            }
        }
    }

    /// In C a line takes in its calls, and ends before its frame is torn down. In assembly `call`
    /// ends on entering the routine, unless that is the library's.
    fn leave(&mut self, line: &Location) -> Result<(), Interrupted> {
        let machine = self.replay.machine_mut();
        let (image, depth) = (machine.image().clone(), machine.depth());
        let function = image.site(machine.pc()).and_then(|site| site.function());
        let is_end =
            |&(_, entry, _): &(u64, &Line, _)| entry.location != *line && entry.starts_statement;
        let ends = entries(&image).filter(is_end).map(|(address, ..)| address);
        machine.set_depths(Some(depth..=usize::MAX));
        let Some((function, start)) = function else {
            machine.set_breakpoints(ends);
            return self.next_stop().map(drop);
        };
        let body = start..start + u64::from(function.body.end);
        machine.set_breakpoints(ends.filter(|end| body.contains(end)).chain([body.end]));
        while self.next_stop()?.is_some() && self.replay.process().machine().depth() > depth {}
        Ok(())
    }
}
