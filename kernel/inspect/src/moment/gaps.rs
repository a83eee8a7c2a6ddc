//! Names the bytes of a frame that no variable owns: by what put them there, if that is known.

use std::ops::Range;

use machine::Register;

use super::frames::Stack;
use super::instruction::{Instruction, Stored};
use super::item::{Content, Item};
use super::trail::Stamp;
use super::{Role, Scope, crowded};
use crate::value::{Activation, Typed, memory};

/// A stretch of more words than this is drawn as an array.
const MOST_SEPARATE_WORDS: u64 = 16;
pub const BEYOND: &str = "past the stack's end";

struct Filler<'s, 'r, 'a> {
    stack: &'s Stack<'r, 'a>,
    activation: &'s Activation<'a>,
    callee: Option<&'s Activation<'a>>,
    /// From low addresses to high.
    items: Vec<Item<'a>>,
}

/// The known items, and others for the rest of `extent`, from high addresses to low.
pub fn fill<'a>(
    stack: &Stack<'_, 'a>,
    activation: &Activation<'a>,
    callee: Option<&Activation<'a>>,
    mut known: Vec<Item<'a>>,
    extent: Range<u64>,
) -> Vec<Item<'a>> {
    known.sort_by_key(|item| item.slot.range.start);
    let mut filler = Filler { stack, activation, callee, items: Vec::new() };
    let mut filled = extent.start;
    for item in known {
        filler.add_gap(filled..item.slot.range.start);
        filled = filled.max(item.slot.range.end);
        filler.items.push(item);
    }
    filler.add_gap(filled..extent.end);
    let mut items = crowded::folded(stack.reader, filler.items);
    items.reverse();
    items
}

impl<'a> Filler<'_, '_, 'a> {
    fn is_assembly(&self) -> bool {
        self.activation.function().is_none() && self.activation.is_user()
    }

    fn add_gap(&mut self, gap: Range<u64>) {
        let mut filled = gap.start;
        if self.is_assembly() {
            for item in self.stamped_in(gap.clone()) {
                self.add_unstamped(filled..item.slot.range.start);
                filled = item.slot.range.end;
                self.items.push(item);
            }
        }
        self.add_unstamped(filled..gap.end);
    }

    fn stamped_in(&self, range: Range<u64>) -> Vec<Item<'a>> {
        let Stack { machine, reader, trail } = self.stack;
        let ranges: Vec<_> = trail.stamps(range).map(|(at, stamp)| at..at + stamp.size).collect();
        crowded::thinned(reader, &ranges, None, |index| {
            let (start, stamp) = trail.stamps(ranges[index].clone()).next()?;
            // Taking stack again unsets what an earlier store left there.
            machine.is_initialized(start).then(|| self.stamped(start, stamp))
        })
    }

    /// Cuts at whatever is pointed at or marked, so that each has a row of its own.
    fn add_unstamped(&mut self, gap: Range<u64>) {
        if gap.is_empty() {
            return;
        }
        let machine = self.stack.machine;
        let marks = self.stack.reader.marks.iter().flat_map(|mark| [mark.start, mark.end]);
        let own_end = self
            .activation
            .function()
            .map(|it| self.activation.base().wrapping_sub(it.frame_size.into()));
        let top = self.stack.trail.stack_top.filter(|_| self.activation.call.is_none());
        let mut cuts: Vec<u64> = (marks
            .chain(own_end)
            .chain(top)
            .chain([machine.stack_pointer(), machine.stack_range().start]))
        .filter(|cut| gap.contains(cut))
        .chain([gap.start, gap.end])
        .collect();
        cuts.sort_unstable();
        cuts.dedup();
        for piece in cuts.windows(2).map(|ends| ends[0]..ends[1]) {
            let is_marked = self.stack.reader.marks.iter().any(|mark| mark.contains(&piece.start));
            if top.is_some_and(|top| piece.start >= top) {
                self.items.push(self.first_word(piece));
            } else if machine.permissions(piece.start).is_none() {
                self.items.push(Item::gap(piece, BEYOND));
            } else if is_marked {
                self.add_values(piece, Role::Unused, "no variable");
            } else if !self.activation.is_user() {
                self.items.push(Item::gap(piece, "of the library's own"));
            } else if piece.start < machine.stack_pointer()
                || own_end.is_some_and(|end| piece.start >= end)
            {
                self.add_unused(piece);
            } else if self.is_assembly() {
                self.add_values(piece, Role::Temporary, "");
            } else {
                let signature = self
                    .callee
                    .and_then(|it| it.c)
                    .and_then(|(it, types, _)| types.signature(it.ty));
                let is_variadic = signature.is_some_and(|it| it.variadic);
                self.add_values(
                    piece,
                    Role::Argument,
                    if is_variadic { "variadic argument" } else { "argument" },
                );
            }
        }
    }

    /// Joins it to unused bytes just below, unless the stack pointer lies between.
    fn add_unused(&mut self, mut range: Range<u64>) {
        let is_apart = range.start == self.stack.machine.stack_pointer();
        let is_unused = |item: &mut Item| matches!(&item.content, Content::Words(words) if words.ends_with("unused"));
        if let Some(below) = self.items.pop_if(|item| !is_apart && is_unused(item)) {
            range.start = below.slot.range.start;
        }
        self.items.push(Item::gap(range, "unused"));
    }

    /// What lay at the stack pointer when the process began.
    fn first_word(&self, range: Range<u64>) -> Item<'a> {
        let target = self.stack.machine.target();
        match self.activation.name() == "_start" && range.end - range.start == target.word() {
            true => Item::typed(Role::Argument, "argc", Typed::raw(target, range, target.word())),
            false => Item::new(
                range,
                Role::Unused,
                "base",
                Content::Words("the stack began here".into()),
            ),
        }
    }

    /// Words that have been set are values, and the rest are unused.
    fn add_values(&mut self, range: Range<u64>, role: Role, name: &str) {
        let (machine, target) = (self.stack.machine, self.stack.machine.target());
        let (size, word) = (range.end - range.start, target.word());
        let is_set = |part: &Range<u64>| memory::is_partly_set(machine, part.clone());
        let raw = |part: Range<u64>, unit| Item::typed(role, name, Typed::raw(target, part, unit));
        if size > MOST_SEPARATE_WORDS * word {
            let name = if role == Role::Argument { "made at run time" } else { name };
            let values =
                Item::typed(Role::Temporary, name, Typed::raw(target, range.clone(), word));
            return if is_set(&range) { self.items.push(values) } else { self.add_unused(range) };
        }
        let words: Vec<Range<u64>> =
            range.clone().step_by(word as usize).map(|at| at..range.end.min(at + word)).collect();
        for run in words.chunk_by(|a, b| !is_set(a) && !is_set(b)) {
            let part = run[0].start..run[run.len() - 1].end;
            if is_set(&part) { self.items.push(raw(part, word)) } else { self.add_unused(part) }
        }
    }

    fn stamped(&self, start: u64, stamp: Stamp) -> Item<'a> {
        let (machine, target) = (self.stack.machine, self.stack.machine.target());
        let range = start..start + stamp.size;
        let instruction = Instruction::at(machine, stamp.user_pc);
        let is_pushed = instruction.as_ref().is_some_and(Instruction::is_push);
        let (role, verb) =
            if is_pushed { (Role::Temporary, "pushed") } else { (Role::Local, "stored") };
        let unit = if stamp.pc == stamp.user_pc {
            stamp.size.min(8)
        } else {
            1.max(stamp.size * u64::from(stamp.size <= 8))
        };
        let raw =
            |role, name: String| Item::typed(role, name, Typed::raw(target, range.clone(), unit));
        let mut item = match instruction.as_ref().map(Instruction::stored) {
            _ if stamp.pc != stamp.user_pc => raw(Role::Local, "set by a library call".to_owned()),
            _ if instruction.is_some_and(|it| it.is_call()) => {
                Item::new(range, Role::ReturnAddress, "return address", Content::ReturnAddress)
            }
            Some(Stored::Register(name)) if name == Register::RBP.name(target) && is_pushed => {
                Item::new(
                    range,
                    Role::SavedRegister,
                    format!("saved {name}"),
                    Content::SavedFramePointer,
                )
            }
            Some(Stored::Register(name)) if self.saves(&name, stamp) => {
                raw(Role::SavedRegister, format!("saved {name}"))
            }
            Some(Stored::Register(name)) => raw(role, format!("{verb} {name}")),
            Some(Stored::Constant(number @ -9999..=9999)) => raw(role, format!("{verb} {number}")),
            Some(Stored::Constant(address)) => {
                let name = crate::listing::place_name(machine.image(), address as u64);
                raw(role, format!("{verb} {}", name.as_deref().unwrap_or("a constant")))
            }
            _ => raw(role, format!("{verb} a value")),
        };
        let is_above = self.activation.call.is_some_and(|call| start > call.return_slot);
        if is_above {
            item.slot.role = Role::Argument;
        }
        if start < machine.stack_pointer() && (is_pushed || target.red_zone() == 0) {
            item.slot.scope = Scope::Popped;
        }
        let line = machine.image().location(stamp.user_pc).map(|it| format!("line {}", it.line));
        item.from(line.unwrap_or_default())
    }

    /// Whether the store keeps the caller's value: it comes before anything else names the register.
    fn saves(&self, register: &str, stamp: Stamp) -> bool {
        const LONGEST_PROLOGUE: u64 = 64;
        let (machine, target) = (self.stack.machine, self.stack.machine.target());
        let mut general = (0..16).map(Register);
        let is_kept = general.any(|it| it.is_callee_saved(target) && it.name(target) == register)
            // No check holds CS107 to it, but calls keep this one there.
            || register == "R28";
        let Some(call) = self.activation.call.filter(|_| is_kept) else { return false };
        stamp.pc.wrapping_sub(call.function) < LONGEST_PROLOGUE
            && !super::mentions::is_mentioned(machine, register, call.function..stamp.pc)
    }
}
