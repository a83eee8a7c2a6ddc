//! The call stack, kept from `call` and `ret` so that it needs no frame pointer and outlasts
//! whatever is written over the real stack.

use program::FindingKind;
use program::object::Language;

use crate::Machine;
use crate::finding::{BadAccess, Detail, Fault};
use crate::inspect::span;
use crate::notes::Functions;
use crate::objects::End;
use crate::observe::Event;
use crate::word::Word;

/// As many as the stack could hold. Only a program with a larger one of its own gets so far.
pub(crate) const MOST_CALLS: usize = program::target::STACK_SIZE as usize / 4;

/// A call that has not returned.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Call {
    /// Where it went, which may be a PLT entry; after a tail call, where that went.
    pub function: u64,
    /// The address of the `call` instruction.
    pub call_site: u64,
    /// As it was pushed, whatever the stack holds now.
    pub return_address: u64,
    /// Where the return address lies.
    pub return_slot: u64,
    /// How many instructions had run before the `call`. No two calls have the same.
    pub step: u64,
    /// How many calls of the user's functions are under way, counting this one.
    pub user_depth: u32,
    pub(crate) traits: Traits,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Traits(u8);

impl Traits {
    pub const TO_LIBRARY: Traits = Traits(1);
    pub const FROM_LIBRARY: Traits = Traits(2);
    pub const TO_ASSEMBLY: Traits = Traits(4);
    pub const FROM_ASSEMBLY: Traits = Traits(8);
    /// A block of the caller's begins or ends where the call returns.
    pub const CROSSES_SCOPE: Traits = Traits(16);
    /// The callee has taken the address of a local.
    pub const HAS_LOCALS: Traits = Traits(32);
    /// The registers at the call were kept, to be compared at the return.
    pub const KEEPS_REGISTERS: Traits = Traits(64);
    pub const WITH_ASSEMBLY: Traits = Traits::FROM_ASSEMBLY.with(Traits::TO_ASSEMBLY);
    pub const MATTER_AT_RETURN: Traits = Traits(!Traits::FROM_LIBRARY.0);

    #[inline(always)]
    pub fn between(caller: Language, callee: Language) -> Traits {
        let pick = |language, library, assembly| match language {
            Language::C => Traits(0),
            Language::Library => library,
            Language::Assembly(_) => assembly,
        };
        pick(caller, Traits::FROM_LIBRARY, Traits::FROM_ASSEMBLY).with(pick(
            callee,
            Traits::TO_LIBRARY,
            Traits::TO_ASSEMBLY,
        ))
    }

    #[inline(always)]
    pub const fn with(self, other: Traits) -> Traits {
        Traits(self.0 | other.0)
    }

    #[inline(always)]
    pub fn any(self, of: Traits) -> bool {
        self.0 & of.0 != 0
    }
}

impl Call {
    /// Whether the function called is the user's own.
    pub fn is_user(&self) -> bool {
        !self.traits.any(Traits::TO_LIBRARY)
    }
}

/// The first of the user's calls to be nested as deeply as any.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Deepest {
    pub call: Call,
    /// How many instructions had run before its `ret`, or before it was left by `longjmp`.
    pub return_step: u64,
}

#[derive(Clone, Default)]
pub(crate) struct Calls {
    pub stack: Vec<Call>,
    pub deepest: Deepest,
}

impl Calls {
    /// The innermost call that the user's code made.
    pub fn user_call_site(&self) -> Option<u64> {
        let by_user = |call: &&Call| !call.traits.any(Traits::FROM_LIBRARY);
        self.stack.iter().rfind(by_user).map(|call| call.call_site)
    }

    #[inline(always)]
    pub fn user_depth_of(&self, traits: Traits) -> u32 {
        let outer = self.stack.last().map_or(0, |call| call.user_depth);
        outer + u32::from(!traits.any(Traits::TO_LIBRARY))
    }
}

impl Machine {
    /// Outermost first. A call whose return address has been popped or skipped is left out.
    pub fn calls(&self) -> &[Call] {
        let stack_pointer = self.stack_pointer();
        let last = self.calls.stack.iter().rposition(|call| call.return_slot >= stack_pointer);
        &self.calls.stack[..last.map_or(0, |last| last + 1)]
    }

    /// How many calls have begun and not ended.
    pub fn depth(&self) -> usize {
        self.calls.stack.len()
    }

    /// Of the user's calls that have ended; one under way may be deeper.
    pub fn deepest_call(&self) -> Option<Deepest> {
        Some(self.calls.deepest).filter(|deepest| deepest.call.user_depth > 0)
    }

    /// Lets a live process find the deepest call of its next cell.
    pub fn clear_deepest_call(&mut self) {
        self.calls.deepest = Deepest::default();
    }

    /// Does what a `call` instruction at the program counter would, but counts no step.
    pub fn call(&mut self, function: u64, return_address: u64) -> Result<(), Fault> {
        self.enter(function, return_address, Traits::default())?;
        self.set_pc(function);
        Ok(())
    }

    /// Pushes the return address and notes the call; the caller sets the program counter.
    pub(crate) fn enter(&mut self, function: u64, back: u64, extra: Traits) -> Result<(), Fault> {
        self.unwind();
        if self.depth() >= MOST_CALLS {
            let slot = span(self.stack_pointer().wrapping_sub(self.word as u64), self.word as u64);
            let detail = Detail::Access(Box::new(BadAccess::of(slot, true)));
            return Err(self.fault(FindingKind::StackOverflow, detail));
        }
        self.push(back.into(), self.word)?;
        // Position-independent code finds its own address by calling the next instruction.
        let is_own_address = |image: &program::Image| {
            image.site(function).and_then(|site| site.symbol()).is_none_or(|(_, into)| into != 0)
                || self.peek_integer(function, 1).is_some_and(|code| (0x58..0x60).contains(&code))
        };
        if function == back && is_own_address(&self.image) {
            return Ok(());
        }
        let traits = Traits::between(self.language_at(self.cpu.pc), self.language_at(function));
        let call = Call {
            function,
            call_site: self.cpu.pc,
            return_address: back,
            return_slot: self.stack_pointer(),
            step: self.steps,
            user_depth: self.calls.user_depth_of(traits),
            traits: traits.with(extra),
        };
        self.calls.stack.push(call);
        self.check_convention_at_call(self.is_pc_thunk(function));
        self.note(|machine| Event::Call(machine.calls.stack[machine.depth() - 1]));
        Ok(())
    }

    /// Pops the return address, and `extra` bytes of arguments, and gives the address.
    pub(crate) fn leave(&mut self, functions: &mut Functions, extra: u64) -> Result<u64, Fault> {
        let stack_pointer = self.stack_pointer();
        let popped = self.load_as(stack_pointer.into(), self.word, crate::Reading::Copy);
        let found = popped.as_ref().map_or(0, |word| word.value);
        let returning = self.check_return(stack_pointer, found);
        popped?;
        self.set_stack_pointer(stack_pointer.wrapping_add(self.word as u64 + extra));
        if let Some(call) = returning {
            self.check_convention_at_return(&call);
            self.end_call();
            if call.traits.any(Traits::CROSSES_SCOPE) {
                self.cross_scopes_at_return(functions, call.call_site, found);
            }
        }
        Ok(found)
    }

    /// The call that a `ret` ends, if it ends one.
    fn check_return(&mut self, stack_pointer: u64, found: u64) -> Option<Call> {
        let Some(&call) = self.calls.stack.last() else {
            // Nothing called `_start`, so what lies on its stack is no return address.
            if !self.is_executable(found) {
                let call = Call::default();
                let detail = Detail::Return { call, stack_pointer, found };
                self.report(FindingKind::UnbalancedStack, |_| detail);
            }
            return None;
        };
        if found == call.return_address {
            return Some(call);
        }
        let in_assembly = self.in_assembly();
        if in_assembly && stack_pointer < call.return_slot && self.is_executable(found) {
            // Pushing an address and returning to it is a way to jump.
            return None;
        }
        let kind = match in_assembly && stack_pointer != call.return_slot {
            true => FindingKind::UnbalancedStack,
            false => FindingKind::ReturnAddress,
        };
        self.report(kind, |_| Detail::Return { call, stack_pointer, found });
        (stack_pointer >= call.return_slot).then_some(call)
    }

    /// Ends the calls that the stack pointer has risen above.
    pub(crate) fn unwind(&mut self) {
        let stack_pointer = self.stack_pointer();
        while self.calls.stack.last().is_some_and(|call| call.return_slot < stack_pointer) {
            self.end_call();
        }
    }

    /// Ends calls until only `depth` are under way. `longjmp` needs it where arguments are pushed,
    /// since a later call's return address may lie above those of `setjmp`.
    pub fn unwind_to(&mut self, depth: usize) {
        while self.depth() > depth {
            self.end_call();
        }
    }

    fn end_call(&mut self) {
        self.end_locals_of_call(End::Returned);
        let Some(call) = self.calls.stack.pop() else { return };
        if call.traits.any(Traits::KEEPS_REGISTERS) {
            self.convention.end_call(&self.cpu.values);
        }
        if call.is_user() && call.user_depth > self.calls.deepest.call.user_depth {
            self.calls.deepest = Deepest { call, return_step: self.steps };
        }
        let step = self.steps;
        self.note(|_| Event::Return { step, call });
    }

    /// Notes a jump to the start of a function, which takes over the frame if that is empty.
    pub(crate) fn tail_call(&mut self, function: u64) {
        let stack_pointer = self.stack_pointer();
        if let Some(call) = self.calls.stack.last_mut().filter(|c| c.return_slot == stack_pointer) {
            call.function = function;
        }
    }

    /// Code that belongs to no module was written by the program, and counts as assembly.
    pub(crate) fn language_at(&self, address: u64) -> Language {
        let site = self.image.site(address);
        site.map_or(Language::Assembly(Default::default()), |site| site.language())
    }

    pub(crate) fn push(&mut self, word: Word, size: usize) -> Result<(), Fault> {
        let address = self.wrap(self.stack_pointer().wrapping_sub(size as u64));
        self.store(address.into(), size, word)?;
        self.set_stack_pointer(address);
        Ok(())
    }

    pub(crate) fn pop(&mut self, size: usize) -> Result<Word, Fault> {
        let address = self.stack_pointer();
        let word = self.load_as(address.into(), size, crate::Reading::Copy)?;
        self.set_stack_pointer(address.wrapping_add(size as u64));
        Ok(word)
    }
}
