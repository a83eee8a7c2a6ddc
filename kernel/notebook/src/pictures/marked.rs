//! Finds the moment that a `@show` comment means.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use inspect::travel::{Cursor, Interrupted, Traveller};
use machine::Machine;
use program::Location;

use super::{Anchor, Visited};
use crate::cell::markers::Show;

pub enum Found {
    /// From just before the line to just after it.
    Steps(Range<u64>),
    /// The line ran only this often.
    Passes(u64),
}

pub fn find(
    visited: &Visited,
    show: &Show,
    anchor: Anchor,
    interrupted: &mut dyn FnMut() -> bool,
) -> Result<Found, Interrupted> {
    let starts = starts(visited, show, anchor);
    if starts.is_empty() {
        return Ok(Found::Passes(0));
    }
    let mut traveller = Traveller { run: visited.run, interrupted };
    let mut cursor = traveller.cursor(visited.run.first_step()..u64::MAX);
    let (mut passes, mut is_at_start) = (0, starts.contains(&cursor.machine().pc()));
    cursor.machine().set_breakpoints(starts.iter().copied());
    while std::mem::take(&mut is_at_start) || cursor.next_stop()?.is_some() {
        if passes + 1 < show.pass && !matches!(anchor, Anchor::After(_)) {
            passes += 1;
            continue;
        }
        let (before, depth) = (cursor.machine().steps(), cursor.machine().depth());
        if !matches!(anchor, Anchor::Before(_)) {
            leave(&mut cursor, visited, &|at| is_within(at, show, anchor))?;
        }
        let machine = cursor.machine();
        let is_looping = matches!(anchor, Anchor::After(_)) && has_jumped_up(machine, show, depth);
        passes += u64::from(!is_looping);
        if !is_looping && passes >= show.pass {
            return Ok(Found::Steps(before..machine.steps()));
        }
        is_at_start = machine.steps() > before && starts.contains(&machine.pc());
        machine.set_depths(None);
        machine.set_breakpoints(starts.iter().copied());
    }
    Ok(Found::Passes(passes))
}

/// For each comment, whether the run came to its line at all. It takes one replay for all of them,
/// where [`find`] takes one for each that was not reached.
pub fn reached(
    visited: &Visited,
    shows: &[(Show, Option<Anchor>)],
    interrupted: &mut dyn FnMut() -> bool,
) -> Result<Vec<bool>, Interrupted> {
    let mut waiting: HashMap<u64, Vec<usize>> = HashMap::new();
    for (index, (show, anchor)) in shows.iter().enumerate() {
        for address in anchor.iter().flat_map(|&anchor| starts(visited, show, anchor)) {
            waiting.entry(address).or_default().push(index);
        }
    }
    let mut reached = vec![false; shows.len()];
    let mut traveller = Traveller { run: visited.run, interrupted };
    let mut cursor = traveller.cursor(visited.run.first_step()..u64::MAX);
    loop {
        let machine = cursor.machine();
        waiting.remove(&machine.pc()).into_iter().flatten().for_each(|it| reached[it] = true);
        waiting.retain(|_, comments| comments.iter().any(|&it| !reached[it]));
        machine.set_breakpoints(waiting.keys().copied());
        if waiting.is_empty() || cursor.next_stop()?.is_none() {
            return Ok(reached);
        }
    }
}

fn is_within(at: &Location, show: &Show, anchor: Anchor) -> bool {
    Arc::ptr_eq(&at.source, &show.location.source)
        && anchor.lines(show.location.line).contains(&at.line)
}

/// Where a pass begins. A loop's line has code in several places, and is entered at the first.
fn starts(visited: &Visited, show: &Show, anchor: Anchor) -> Vec<u64> {
    let most = if matches!(anchor, Anchor::On(_)) { usize::MAX } else { 1 };
    let in_section = |statements| {
        let mut was_within = false;
        let enters = move |&(_, at): &(u64, &Location)| {
            let is_within = is_within(at, show, anchor);
            !std::mem::replace(&mut was_within, is_within) && is_within
        };
        Iterator::filter(statements, enters).take(most).map(|(address, _)| address)
    };
    visited.statements().flat_map(in_section).collect()
}

/// Assembly's last line may be the branch of a loop.
fn has_jumped_up(machine: &Machine, show: &Show, depth: usize) -> bool {
    let Some(site) = machine.image().site(machine.pc()) else { return false };
    let at = machine.image().location(machine.pc());
    site.function().is_none()
        && machine.depth() == depth
        && at.is_some_and(|at| Arc::ptr_eq(&at.source, &show.location.source))
}

/// In C a line takes in its calls, and ends before its frame is torn down. In assembly `call` ends
/// on entering the routine, unless that is the library's.
fn leave(
    cursor: &mut Cursor,
    visited: &Visited,
    is_within: &dyn Fn(&Location) -> bool,
) -> Result<(), Interrupted> {
    let machine = cursor.machine();
    let (image, depth) = (machine.image().clone(), machine.depth());
    let function = image.site(machine.pc()).and_then(|site| site.function());
    let others = visited.statements().flatten().filter(|(_, at)| !is_within(at));
    let ends = others.map(|(address, _)| address);
    machine.set_depths(Some(depth..=usize::MAX));
    let Some((function, start)) = function else {
        machine.set_breakpoints(ends);
        return cursor.next_stop().map(drop);
    };
    let body = start..start + u64::from(function.body.end);
    if machine.pc() == body.end {
        return Ok(());
    }
    machine.set_breakpoints(ends.filter(|end| body.contains(end)).chain([body.end]));
    while cursor.next_stop()?.is_some() && cursor.machine().depth() > depth {}
    Ok(())
}
