//! Jumps, calls and returns.

use program::object::Language;

use super::conditions::Condition;
use super::integer::push;
use super::op::{Either, Entry, Next, ON, Op, Run, Step, UNLINKED, entry_slot, steps};
use super::operands::{Source, Width, stack_cell};
use crate::calls::{Call, Traits};
use crate::cpu::Register;
use crate::memory::state;
use crate::objects::End;

#[inline(always)]
fn to_target(op: &Op) -> Option<Next> {
    Some(Next::Trace { pc: op.immediate, link: op.link })
}

/// The trace at an address, or one that is not linked.
#[inline(always)]
pub fn entry(run: &Run, pc: u64) -> Entry {
    let entry = run.context.entries[entry_slot(pc)];
    if entry.pc == pc { entry } else { Entry { link: UNLINKED, ..entry } }
}

#[inline(always)]
fn enter<W: Width, const NEAR: bool>(
    run: &mut Run,
    op: &Op,
    function: u64,
    traits: Traits,
) -> Option<()> {
    let stack = &run.machine.calls.stack;
    let outer = stack.last()?;
    let is_stale = outer.return_slot < run.machine.cpu.value(Register::RSP);
    if is_stale || stack.len() >= run.context.deepest {
        return None;
    }
    let user_depth = run.machine.calls.user_depth_of(traits);
    let return_address = op.pc + u64::from(op.length);
    let return_slot = push::<W, NEAR>(run, return_address.into())?;
    let step = run.machine.steps + u64::from(op.steps);
    let call =
        Call { function, call_site: op.pc, return_address, return_slot, step, user_depth, traits };
    let stack = &mut run.machine.calls.stack;
    // The context's limit is at most the capacity; saying so spares the handler a call.
    if stack.len() < stack.capacity() {
        stack.push(call);
    }
    Some(())
}

/// The call that a `ret` would end, if there is nothing to note or report about its address.
#[inline(always)]
fn returning<W: Width, const NEAR: bool>(run: &mut Run) -> Option<(u64, Traits)> {
    let address = run.machine.cpu.value(Register::RSP);
    let found = stack_cell::<NEAR>(run, address, W::SIZE, false)?.load::<W, false>()?.value;
    let calls = &run.machine.calls;
    let call = calls.stack.last()?;
    let is_plain = found == call.return_address
        && (call.user_depth <= calls.deepest.call.user_depth || !call.is_user())
        && calls.stack.len() > run.context.shallowest;
    is_plain.then_some((found, call.traits))
}

/// What more a return involves when the call had any traits.
#[inline(always)]
fn settle_return(run: &mut Run, op: &Op, stack_pointer: u64) -> Option<()> {
    let call = *run.machine.calls.stack.last()?;
    if call.traits.any(Traits::CROSSES_SCOPE) || run.machine.unrestored(&call) != 0 {
        return None;
    }
    let red_zone = run.machine.target.red_zone();
    if call.traits.any(Traits::FROM_ASSEMBLY) && red_zone > 0 {
        let size = red_zone as usize;
        stack_cell::<false>(run, stack_pointer.wrapping_sub(red_zone), size, true)?
            .set_states(size, state::LOST_IN_CALL)?;
    }
    run.machine.note_destroyed(&call);
    if call.traits.any(Traits::KEEPS_REGISTERS) {
        run.machine.convention.end_call(&run.machine.cpu.values);
    }
    if call.traits.any(Traits::HAS_LOCALS) {
        as_of(run, op, |machine| machine.end_locals_of_call(End::Returned));
    }
    Some(())
}

/// Lets code that asks the machine for the present moment run in the middle of a trace.
#[inline(always)]
pub fn as_of<T>(run: &mut Run, op: &Op, act: impl FnOnce(&mut crate::Machine) -> T) -> T {
    let machine = &mut *run.machine;
    (machine.cpu.pc, machine.language) = (op.pc, Language::C);
    machine.steps += u64::from(op.steps);
    let result = act(machine);
    machine.steps -= u64::from(op.steps);
    result
}

pub type CallDirectly<W> = Either<CallFrom<W, true>, CallFrom<W, false>>;
/// With `FOLLOWED`, the call is earlier in the same trace, which goes on after it.
pub type Return<W, const FOLLOWED: bool> =
    Either<ReturnFrom<W, FOLLOWED, true>, ReturnFrom<W, FOLLOWED, false>>;

steps! {
    Jump<>(_run, op) {
        to_target(op)
    }

    Branch<C: Condition>(run, op) {
        if C::holds(run, op) { to_target(op) } else { ON }
    }

    /// A jump to the start of a function, with which the trace goes on.
    TailCall<>(run, op) {
        run.machine.tail_call(op.immediate);
        ON
    }

    /// `immediate` indexes the context's functions if a block's start or end may be jumped over.
    JumpIndirectly<S: Source, W: Width>(run, op) {
        let pc = S::read::<W, false>(run, op)?.value;
        let (slot, stack_pointer) = (run.machine.calls.stack.last()?.return_slot, run.machine.cpu.value(Register::RSP));
        let may_be_tail_call = slot == stack_pointer && !op.traits.any(Traits::FROM_LIBRARY);
        let function = run.context.functions.get(op.immediate as usize);
        if slot < stack_pointer || may_be_tail_call || function.is_some_and(|f| f.crosses_scope(op.pc, pc)) {
            return None;
        }
        Some(Next::Trace { pc, link: entry(run, pc).link })
    }

    /// The trace goes on in the callee. `signed` says that it is a thunk which reads the address.
    CallFrom<W: Width; NEAR>(run, op) {
        let with_assembly = op.traits.any(Traits::WITH_ASSEMBLY);
        if NEAR && with_assembly {
            return None;
        }
        enter::<W, NEAR>(run, op, op.immediate, op.traits)?;
        if with_assembly {
            run.machine.check_convention_at_call(op.signed);
        } else {
            run.machine.convention.destroyed = 0;
        }
        ON
    }

    CallIndirectly<S: Source, W: Width>(run, op) {
        let pc = S::read::<W, false>(run, op)?.value;
        let Entry { link, language, .. } = Some(entry(run, pc)).filter(|entry| entry.link != UNLINKED)?;
        let traits = op.traits.with(Traits::between(Language::C, language));
        enter::<W, false>(run, op, pc, traits)?;
        if traits.any(Traits::WITH_ASSEMBLY) {
            run.machine.check_convention_at_call(false);
        } else {
            run.machine.convention.destroyed = 0;
        }
        Some(Next::Trace { pc, link })
    }

    ReturnFrom<W: Width; FOLLOWED, NEAR>(run, op) {
        let (pc, traits) = returning::<W, NEAR>(run)?;
        let popped = W::SIZE as u64 + op.displacement;
        let stack_pointer = run.machine.cpu.value(Register::RSP) + popped;
        if traits == Traits::TO_LIBRARY {
            run.machine.convention.spoiled = 0;
        } else if traits.any(Traits::MATTER_AT_RETURN) {
            if NEAR {
                return None;
            }
            settle_return(run, op, stack_pointer)?;
        }
        run.machine.calls.stack.pop();
        run.machine.cpu.values[Register::RSP.index()] = stack_pointer;
        if FOLLOWED && pc == op.immediate {
            return ON;
        }
        Some(Next::Trace { pc, link: entry(run, pc).link })
    }
}
