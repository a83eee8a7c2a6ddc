//! Finds the moment that a `@show` comment means.

use std::collections::HashSet;
use std::ops::Range;
use std::sync::Arc;

use inspect::travel::Interrupted;
use machine::Stop;
use program::object::{Line, SectionKind};
use program::{Location, Object};
use runtime::{Reached, Replay};

use super::Visited;
use crate::cell::markers::Show;
use crate::console::SLICE;

pub enum Found {
    /// From just before the line to just after it.
    Steps(Range<u64>),
    /// The line ran only this often.
    Passes(u64),
}

/// The line of code that a comment belongs to.
#[derive(Clone, Copy)]
pub struct Anchor {
    line: u32,
    /// Whether its moment is after the line, rather than before.
    is_after: bool,
}

impl Anchor {
    /// A comment on a line with no code means the moment before the next code, or if its block ends
    /// first, that after the last. The objects must hold all the code of its source: a later cell
    /// links only the functions that it uses.
    pub fn of<'a>(
        show: &Show,
        objects: impl IntoIterator<Item = &'a Arc<Object>>,
    ) -> Option<Anchor> {
        let marker = &show.location;
        let sections = objects.into_iter().flat_map(|object| &object.sections);
        let lines: Vec<u32> = (sections.filter(|section| section.kind == SectionKind::Text))
            .flat_map(|section| &section.lines)
            .filter(|it| it.starts_statement && Arc::ptr_eq(&it.location.source, &marker.source))
            .map(|entry| entry.location.line)
            .collect();
        let last = lines.iter().copied().filter(|&line| line <= marker.line).max();
        let next = lines.iter().copied().filter(|&line| line > marker.line).min();
        let ends_block =
            |line| Location { line, ..marker.clone() }.text().trim_start().starts_with('}');
        match next {
            Some(line) if last != Some(marker.line) && !(marker.line + 1..line).any(ends_block) => {
                Some(Anchor { line, is_after: false })
            }
            _ => Some(Anchor { line: last?, is_after: true }),
        }
    }
}

pub fn find(
    visited: &Visited,
    show: &Show,
    anchor: Option<Anchor>,
    interrupted: &mut dyn FnMut() -> bool,
) -> Result<Found, Interrupted> {
    let Some(Anchor { line, is_after }) = anchor else { return Ok(Found::Passes(0)) };
    let (run, line) = (visited.run, Location { line, ..show.location.clone() });
    let own = line_starts(visited).filter(|&(_, at)| *at == line);
    let starts: Vec<u64> = own.map(|(address, _)| address).collect();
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
        search.leave(visited, &line)?;
    }
    Ok(Found::Steps(before..search.replay.step()))
}

/// For each comment, whether the run came to its line at all. It takes one replay for all of them,
/// where [`find`] takes one for each that was not reached.
pub fn reached(
    visited: &Visited,
    shows: &[(Show, Option<Anchor>)],
    interrupted: &mut dyn FnMut() -> bool,
) -> Result<Vec<bool>, Interrupted> {
    let key = |at: &Location| (Arc::as_ptr(&at.source), at.line);
    let line_of = |(show, anchor): &(Show, Option<Anchor>)| {
        anchor.map(|anchor| (Arc::as_ptr(&show.location.source), anchor.line))
    };
    let mut waiting: HashSet<_> = shows.iter().filter_map(line_of).collect();
    let mut starts: Vec<_> = line_starts(visited).map(|(address, at)| (address, key(at))).collect();
    let mut search = Search { replay: visited.run.replay(visited.run.first_step()), interrupted };
    loop {
        let machine = search.replay.machine_mut();
        if let Some(line) = machine.image().location(machine.pc()) {
            waiting.remove(&key(line));
        }
        starts.retain(|(_, line)| waiting.contains(line));
        machine.set_breakpoints(starts.iter().map(|&(address, _)| address));
        if starts.is_empty() || search.next_stop()?.is_none() {
            return Ok(shows
                .iter()
                .map(|it| line_of(it).is_some_and(|it| !waiting.contains(&it)))
                .collect());
        }
    }
}

/// Where control enters each line.
fn line_starts<'a>(visited: &Visited<'a>) -> impl Iterator<Item = (u64, &'a Location)> {
    let begins = |&(_, entry, before): &(u64, &Line, Option<&Line>)| {
        entry.starts_statement && before.is_none_or(|it| it.location != entry.location)
    };
    visited.entries().filter(begins).map(|(address, entry, _)| (address, &entry.location))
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
    fn leave(&mut self, visited: &Visited, line: &Location) -> Result<(), Interrupted> {
        let machine = self.replay.machine_mut();
        let (image, depth) = (machine.image().clone(), machine.depth());
        let function = image.site(machine.pc()).and_then(|site| site.function());
        let is_end =
            |&(_, entry, _): &(u64, &Line, _)| entry.location != *line && entry.starts_statement;
        let ends = visited.entries().filter(is_end).map(|(address, ..)| address);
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
