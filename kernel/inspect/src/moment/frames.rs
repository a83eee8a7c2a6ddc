//! Divides the stack among the calls, and folds away the middle of a deep one.

use std::collections::BTreeSet;
use std::ops::Range;

use machine::{Machine, Register};
use program::Target;
use program::debug::{Place, Variable};

use super::instruction::Instruction;
use super::item::{Content, Item};
use super::rows::Reader;
use super::trail::Trail;
use super::{Frame, FrameState, Role, Scope, compiled, gaps};
use crate::backtrace::outermost_users;
use crate::value::{Activation, Typed, memory};
use crate::wording::grouped;

/// How far below the stack pointer loose code's leftovers are shown, on every target.
const BELOW: u64 = 128;

const LARGEST_FRAME: u64 = 1 << 30;

pub struct Draft<'a> {
    pub frame: Frame,
    /// From high addresses to low.
    pub items: Vec<Item<'a>>,
    pub activation: Option<Activation<'a>>,
}

pub struct Stack<'r, 'a> {
    pub machine: &'a Machine,
    pub reader: &'r Reader<'a>,
    pub trail: &'r Trail,
}

/// Where in the stack the running function's variables point.
pub fn pointed_at(machine: &Machine) -> impl Iterator<Item = u64> {
    let pointers = Activation::running(machine).variables().into_iter().filter_map(|local| {
        local.value.types.pointee(local.value.ty)?;
        memory::word(machine, local.value.address)
    });
    pointers.filter(|address| machine.stack_range().contains(address))
}

impl<'a> Stack<'_, 'a> {
    /// The levels from the user's outermost function to the running one.
    fn levels(&self) -> Range<usize> {
        let count = self.machine.calls().len() + 1;
        outermost_users(self.machine).unwrap_or(count)..count
    }

    pub fn drafts(&self) -> Vec<Draft<'a>> {
        let (levels, most) = (self.levels(), self.reader.limits.frames.max(2));
        let mut shown: BTreeSet<usize> = levels.clone().rev().take(most).collect();
        if levels.len() > most {
            let outer = (most / 3).max(1);
            shown = levels
                .clone()
                .take(outer)
                .chain(levels.clone().rev().take(most - outer - 1))
                .collect();
            shown.insert(levels.end - 1);
            shown.extend(
                self.levels_in_focus(&shown).into_iter().filter(|it| levels.contains(it)).take(2),
            );
        }
        let mut drafts = Vec::new();
        let mut next = levels.start;
        for level in shown {
            match level - next {
                0 => {}
                1 => drafts.push(self.live(next)),
                _ => drafts.push(self.folded(next..level)),
            }
            drafts.push(self.live(level));
            next = level + 1;
        }
        drafts
    }

    /// The levels that hold what is marked, or what the running function's variables point to.
    fn levels_in_focus(&self, shown: &BTreeSet<usize>) -> Vec<usize> {
        let (machine, calls) = (self.machine, self.machine.calls());
        let marked = self.reader.marks.iter().map(|mark| mark.start);
        let addresses = marked.chain(pointed_at(machine));
        let levels = addresses
            .filter(|address| machine.stack_range().contains(address))
            .map(|address| calls.partition_point(|call| call.return_slot > address));
        levels.filter(|level| !shown.contains(level)).collect()
    }

    /// Where a level's frame ends: above its return address, and above its parameters.
    fn top(&self, level: usize) -> u64 {
        let (machine, target) = (self.machine, self.machine.target());
        let activation = Activation::at_level(machine, level);
        let Some(call) = activation.call else {
            let inner = machine.calls().first().map(|call| call.return_slot + target.word());
            let lowest = inner.unwrap_or(machine.stack_pointer());
            return self
                .trail
                .stack_top
                .unwrap_or(0)
                .max(lowest)
                .saturating_add(target.word())
                .min(machine.stack_range().end);
        };
        let above = call.return_slot + target.word();
        let top = match activation.function() {
            Some(function) => {
                let is_above = |it: &&Variable| matches!(it.place, Place::Frame(0..));
                let parameters = function.variables.iter().filter(is_above);
                let slots = parameters.filter_map(|variable| activation.slot(variable));
                let ends = slots.map(|it| it.value.range().end);
                let size = ends.fold(above, u64::max) - above;
                // A narrow argument fills only a part of the word that was pushed for it.
                let unit = if target == Target::Cs107 { 1 } else { target.word() };
                above.saturating_add(size.div_ceil(unit).saturating_mul(unit))
            }
            // Hand-written CS107 says how many parameters it passed by removing them.
            None if target == Target::Cs107 && activation.is_user() => {
                let next = Instruction::at(machine, call.return_address)
                    .filter(|_| machine.image().is_user_code(call.call_site));
                above + next.and_then(|it| it.stack_adjustment()).unwrap_or(0).max(0) as u64
            }
            None => above,
        };
        let caller = level.checked_sub(2).map(|index| machine.calls()[index].return_slot);
        top.min(caller.unwrap_or(machine.stack_range().end)).max(above)
    }

    fn live(&self, level: usize) -> Draft<'a> {
        let machine = self.machine;
        let activation = Activation::at_level(machine, level);
        let is_running = level == machine.calls().len();
        let top = self.top(level);
        let floor = if is_running { machine.stack_pointer() } else { self.top(level + 1) };
        // A wrecked stack pointer must not make a frame of the whole address space.
        let floor = if top.wrapping_sub(floor) > LARGEST_FRAME {
            self.lowest_sure(&activation, top)
        } else {
            floor
        };
        let state = if is_running { FrameState::Running } else { FrameState::Waiting };
        let mut items = compiled::items(self.reader, &activation, state, floor);
        let mut low = items.iter().map(|item| item.slot.range.start).fold(floor, u64::min);
        if is_running && activation.function().is_none() && activation.is_user() {
            let below = self.trail.stamps(floor.saturating_sub(BELOW)..floor).next();
            low = below.map_or(low, |(start, _)| start);
        }
        items.retain(|item| item.slot.range.end <= top);
        let callee = (!is_running).then(|| Activation::at_level(machine, level + 1));
        let items = gaps::fill(self, &activation, callee.as_ref(), items, low..top);

        let saved = items.iter().find(|item| matches!(item.content, Content::SavedFramePointer));
        let base = saved
            .filter(|item| item.slot.scope == Scope::Visible)
            .map(|item| item.slot.range.start);
        let is_astray = is_running && machine.image().site(machine.pc()).is_none();
        let frame = Frame {
            base: base.filter(|&base| !is_running || machine.register(Register::RBP) == base),
            result: (is_running && compiled::is_returning(&activation))
                .then(|| activation.result())
                .flatten(),
            location: activation.location().filter(|_| !is_astray).cloned(),
            unused: activation.function().map(|it| it.unused.clone()).unwrap_or_default(),
            ..Frame { function: activation.name(), state, ..Frame::default() }
        };
        Draft { frame, items, activation: Some(activation) }
    }

    /// The lowest address that a frame holds whatever the stack pointer says.
    fn lowest_sure(&self, activation: &Activation, top: u64) -> u64 {
        match (activation.function(), activation.call) {
            (Some(function), Some(_)) => {
                activation.base().saturating_sub(function.frame_size.into())
            }
            (_, Some(call)) => call.return_slot,
            (_, None) => top.saturating_sub(self.machine.target().word()),
        }
    }

    fn folded(&self, levels: Range<usize>) -> Draft<'a> {
        const LOOKED_AT: usize = 64;
        let mut names: Vec<String> = Vec::new();
        for name in
            levels.clone().take(LOOKED_AT).map(|it| Activation::at_level(self.machine, it).name())
        {
            if !names.contains(&name) {
                names.push(name);
            }
        }
        let range = self.top(levels.end)..self.top(levels.start);
        let frames = levels.len() as u64;
        let depth = |level: usize| grouped((level - self.levels().start + 1) as u64);
        let depths = format!("depth {} to {}", depth(levels.start), depth(levels.end - 1));
        let item = Item::new(range, Role::Unused, depths, Content::Folded(frames));
        let frame = Frame {
            function: names.join(", "),
            state: FrameState::Folded(levels.len()),
            ..Frame::default()
        };
        Draft { frame, items: vec![item], activation: None }
    }

    /// Frames that have returned, as long as their return addresses have not been written over.
    pub fn add_ghosts(&self, drafts: &mut Vec<Draft<'a>>) {
        let (machine, word) = (self.machine, self.machine.target().word());
        for ghost in self
            .trail
            .ghosts
            .iter()
            .take(self.reader.limits.frames.saturating_sub(drafts.len()).max(1))
        {
            let Some(top) =
                drafts.last().and_then(|draft| draft.items.last()).map(|it| it.slot.range.start)
            else {
                return;
            };
            let call = ghost.call;
            if call.return_slot + word > top {
                return;
            }
            let activation = Activation::new(machine, Some(call), call.function);
            let mut items = compiled::items(self.reader, &activation, FrameState::Popped, 0);
            items.retain(|item| item.slot.range.end <= top);
            let low = items.iter().map(|item| item.slot.range.start).fold(top, u64::min);
            let items = gaps::fill(self, &activation, None, items, low..top);
            let (function, result) = (activation.name(), ghost.result.clone());
            let frame = Frame { function, result, state: FrameState::Popped, ..Frame::default() };
            drafts.push(Draft { frame, items, activation: None });
        }
    }

    /// Shows the dead stack that a dangling pointer or a finding leads to, below all the frames.
    pub fn add_remains(&self, drafts: &mut Vec<Draft<'a>>, wanted: &BTreeSet<(u64, u64)>) {
        const MOST: usize = 4;
        let Some(mut top) =
            drafts.last().and_then(|draft| draft.items.last()).map(|it| it.slot.range.start)
        else {
            return;
        };
        let (mut items, bottom) = (Vec::new(), self.machine.stack_range().start);
        let lowest = bottom.saturating_sub(program::target::PAGE_SIZE).min(top);
        for &(start, size) in wanted.range((lowest, 0)..(top, 0)).rev().take(MOST) {
            let end = top.min(start.saturating_add(if size == 0 {
                self.machine.target().word()
            } else {
                size
            }));
            if start < end {
                items.extend((end < top).then(|| Item::gap(end..top, "unused")));
                let value = Typed::raw(self.machine.target(), start..end, size.min(8));
                items.push(match start < bottom {
                    true => Item::gap(start..end, gaps::BEYOND),
                    false => Item::typed(Role::Local, "left over", value),
                });
                top = start;
            }
        }
        if !items.is_empty() {
            let frame = Frame {
                function: "no frame".into(),
                state: FrameState::Popped,
                ..Frame::default()
            };
            drafts.push(Draft { frame, items, activation: None });
        }
    }
}
