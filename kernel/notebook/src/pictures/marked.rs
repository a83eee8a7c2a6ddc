//! Finds the moment that a `@show` comment means.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use inspect::travel::{Cursor, Interrupted, Traveller};
use program::{Image, Location};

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
    let is_within = |at: &Location| is_within(at, show, anchor);
    let others = visited.statements().flatten().filter(|(_, at)| !is_within(at));
    let ends = Ends::of(visited.run.latest().image(), &starts, others.map(|(address, _)| address));
    cursor.machine().set_breakpoints(starts.iter().copied());
    if matches!(anchor, Anchor::After(_)) {
        return after_statement(&mut cursor, &starts, &ends, show);
    }
    let mut passes = 0;
    let mut is_at_start = starts.contains(&cursor.machine().pc());
    while std::mem::take(&mut is_at_start) || cursor.next_stop()?.is_some() {
        passes += 1;
        if passes >= show.pass {
            let before = cursor.machine().steps();
            if matches!(anchor, Anchor::On(_)) {
                leave(&mut cursor, &ends)?;
            }
            return Ok(Found::Steps(before..cursor.machine().steps()));
        }
    }
    Ok(Found::Passes(passes))
}

/// Where control has left some lines.
struct Ends {
    /// In order.
    addresses: Vec<u64>,
    is_in_c: bool,
}

impl Ends {
    /// In C they lie in the lines' own function, and before its frame is torn down.
    fn of(image: &Image, starts: &[u64], statements: impl Iterator<Item = u64>) -> Ends {
        let functions = starts.iter().filter_map(|&start| image.site(start)?.function());
        let bodies = Vec::from_iter(functions.map(|(it, at)| at..at + u64::from(it.body.end)));
        let is_near = |at: &u64| bodies.is_empty() || bodies.iter().any(|body| body.contains(at));
        let epilogues = bodies.iter().map(|body| body.end);
        let mut addresses = Vec::from_iter(statements.filter(is_near).chain(epilogues));
        addresses.sort_unstable();
        Ends { addresses, is_in_c: !bodies.is_empty() }
    }

    fn has(&self, address: u64) -> bool {
        self.addresses.binary_search(&address).is_ok()
    }
}

/// In C a line takes in its calls. In assembly `call` ends on entering the routine, unless that is
/// the library's.
fn leave(cursor: &mut Cursor, ends: &Ends) -> Result<(), Interrupted> {
    let machine = cursor.machine();
    let depth = machine.depth();
    if ends.has(machine.pc()) {
        return Ok(());
    }
    machine.set_depths(Some(depth..=usize::MAX));
    machine.set_breakpoints(ends.addresses.iter().copied());
    while cursor.next_stop()?.is_some() && ends.is_in_c && cursor.machine().depth() > depth {}
    Ok(())
}

/// Here passes are counted as the statement ends, which under recursion is innermost first.
fn after_statement(
    cursor: &mut Cursor,
    starts: &[u64],
    ends: &Ends,
    show: &Show,
) -> Result<Found, Interrupted> {
    // The step and the depth at which each run of it began that is under way.
    let mut open: Vec<(u64, usize)> = Vec::new();
    let (mut passes, mut has_ended) = (0, false);
    loop {
        let machine = cursor.machine();
        let (step, depth, was_open) = (machine.steps(), machine.depth(), !open.is_empty());
        // Assembly's last line may be a `ret`, or the branch of a loop.
        let is_left = |&mut (_, at): &mut (u64, usize)| {
            has_ended || depth < at || (depth == at && ends.has(machine.pc()))
        };
        while let Some((before, at)) = open.pop_if(is_left) {
            let location = machine.image().location(machine.pc()).filter(|_| depth == at);
            let is_above = |at: &Location| {
                Arc::ptr_eq(&at.source, &show.location.source) && at.line < show.location.line
            };
            let has_come = match ends.is_in_c {
                true => depth == at && !has_ended,
                false => has_ended || !location.is_some_and(is_above),
            };
            passes += u64::from(has_come);
            if has_come && passes >= show.pass {
                return Ok(Found::Steps(before..step));
            }
        }
        if has_ended {
            return Ok(Found::Passes(passes));
        }
        if starts.contains(&machine.pc()) && open.last().is_none_or(|&(_, at)| at < depth) {
            open.push((step, depth));
        }
        machine.set_depths(open.last().map(|&(_, at)| at..=usize::MAX));
        if was_open == open.is_empty() {
            let ends = ends.addresses.iter().filter(|_| !open.is_empty());
            machine.set_breakpoints(starts.iter().chain(ends).copied());
        }
        has_ended = cursor.next_stop()?.is_none();
    }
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
