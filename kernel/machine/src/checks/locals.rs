//! The lives of local variables: when their bytes are unset, and when pointers to them go stale.

use std::ops::Range;

use program::Target;
use program::object::Language;

use crate::Machine;
use crate::calls::Traits;
use crate::cpu::Register;
use crate::inspect::span;
use crate::memory::state;
use crate::notes::{FunctionNotes, Functions, Notes};
use crate::objects::{End, Object, Origin};
use crate::word::Tag;

/// A live local that has an object. They are kept in order of depth.
#[derive(Clone, Copy)]
pub(crate) struct Local {
    tag: Tag,
    /// How many calls were under way.
    depth: u32,
    variable: Option<u32>,
}

impl Machine {
    /// The tag for a variable of the running function.
    pub(crate) fn local(&mut self, variable: u32, offset: i32, size: u32) -> Tag {
        self.known_local(variable).unwrap_or_else(|| {
            let start = self.in_frame(offset);
            self.add_local(Some(variable), span(start, size.into()))
        })
    }

    #[inline(always)]
    pub(crate) fn known_local(&self, variable: u32) -> Option<Tag> {
        let depth = self.calls.stack.len() as u32;
        let mut of_call = self.locals.iter().rev().take_while(|local| local.depth == depth);
        of_call.find(|local| local.variable == Some(variable)).map(|local| local.tag)
    }

    /// The tag for an array that has just been given room.
    pub(crate) fn dynamic_local(&mut self, variable: Option<u32>, range: Range<u64>) -> Tag {
        self.unset_stack(range.clone(), state::UNSET);
        self.renew_local(variable, range)
    }

    /// Ends any room that the variable had before.
    pub(crate) fn renew_local(&mut self, variable: Option<u32>, range: Range<u64>) -> Tag {
        if let Some(variable) = variable {
            self.end_local(variable);
        }
        self.add_local(variable, range)
    }

    fn add_local(&mut self, variable: Option<u32>, range: Range<u64>) -> Tag {
        let origin = Origin::Local { variable };
        let tag = self.objects.add(Object {
            range,
            origin,
            made: self.moment(),
            ended: None,
            used_as: None,
        });
        if let Some(call) = self.calls.stack.last_mut() {
            call.traits = call.traits.with(Traits::HAS_LOCALS);
        }
        if tag != Tag::NONE {
            self.locals.push(Local { tag, depth: self.calls.stack.len() as u32, variable });
        }
        tag
    }

    pub(crate) fn end_local(&mut self, variable: u32) {
        if let Some(tag) = self.known_local(variable) {
            let index = self.locals.iter().rposition(|local| local.tag == tag);
            self.locals.remove(index.unwrap_or_default());
            self.objects.end(tag.id(), End::LeftBlock, self.moment());
        }
    }

    #[inline(never)]
    pub(crate) fn end_locals_of_call(&mut self, how: End) {
        let depth = self.calls.stack.len() as u32;
        while let Some(local) = self.locals.pop_if(|local| local.depth >= depth) {
            self.objects.end(local.tag.id(), how, self.moment());
        }
    }

    /// The address at an offset from the running function's frame base.
    pub(crate) fn in_frame(&self, offset: i32) -> u64 {
        let base = match self.target {
            Target::X86_64 | Target::I386 => self.cpu.value(Register::RBP),
            Target::Cs107 => self.calls.stack.last().map_or(0, |call| call.return_slot),
        };
        self.wrap(base.wrapping_add_signed(offset.into()))
    }

    /// At a C function's first instruction.
    pub(crate) fn unset_frame(&mut self, size: u32) {
        let base = self.target.frame_base(self.stack_pointer());
        self.unset_stack(base.saturating_sub(size.into())..base, state::UNSET);
    }

    /// Unsets what an instruction has just taken from the stack by subtracting from the pointer.
    pub(crate) fn grow_stack(&mut self, notes: &Notes, before: u64) {
        if let Some(kept) = self.kept_by_growth(notes, self.cpu.pc) {
            let taken = self.stack_pointer().saturating_sub(kept)..before.saturating_sub(kept);
            self.unset_stack(taken, state::UNSET);
        }
    }

    /// How far below the stack pointer the bytes lie that such an instruction unsets: assembly may
    /// have filled the red zone already. None in a C prologue, whose whole frame is unset.
    pub(crate) fn kept_by_growth(&self, notes: &Notes, pc: u64) -> Option<u64> {
        let in_prologue = notes.function.as_ref().is_some_and(|function| pc < function.body_start);
        let kept = if notes.language == Language::C { 0 } else { self.target.red_zone() };
        (!in_prologue).then_some(kept)
    }

    pub(crate) fn unset_stack(&mut self, range: Range<u64>, state: u8) {
        let stack = self.stack_range();
        let start = range.start.max(stack.start);
        if range.end <= stack.end {
            self.memory.fill(start, range.end.saturating_sub(start) as usize, None, state);
        }
    }

    pub(crate) fn cross_scopes(&mut self, function: &FunctionNotes, from: u64, to: u64) {
        for scoped in function.scoped_between(from, to) {
            if scoped.is_left(from, to) {
                self.end_local(scoped.variable);
            } else if scoped.is_entered(from, to) {
                let offset = function.offsets[scoped.variable as usize];
                let start = self.in_frame(offset);
                self.unset_stack(span(start, scoped.unset), state::UNSET);
            }
        }
    }

    pub(crate) fn cross_scopes_at_return(&mut self, functions: &mut Functions, call: u64, to: u64) {
        if let Some(function) = self.image.site(call).and_then(|site| functions.at(site)) {
            let returning = std::mem::replace(&mut self.cpu.pc, call);
            let language = std::mem::replace(&mut self.language, Language::C);
            self.cross_scopes(&function, call, to);
            (self.cpu.pc, self.language) = (returning, language);
        }
    }
}
