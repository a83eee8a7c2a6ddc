//! The CPU of the CS107 teaching machine.

mod decode;
mod execute;

use program::FindingKind;
use program::cs107::INSTRUCTION_SIZE;
use program::target::PAGE_SIZE;
use rustc_hash::FxHashMap;

use self::decode::{Decoded, decode};
use self::execute::Execution;
use crate::checks::marks::Flow;
use crate::code::Code;
use crate::cpu::Register;
use crate::finding::Detail;
use crate::notes::Functions;
use crate::{Machine, Stop};

const PER_PAGE: usize = (PAGE_SIZE / INSTRUCTION_SIZE as u64) as usize;

/// Decoded instructions, by page and by place in it.
#[derive(Default)]
pub(crate) struct Cache {
    pages: FxHashMap<u64, Vec<Option<Box<Decoded>>>>,
}

/// Runs at least one instruction, and none beyond step `limit`.
pub(crate) fn advance(machine: &mut Machine, code: &mut Code, limit: u64) -> Result<(), Stop> {
    let start = machine.cpu.pc - machine.cpu.pc % PAGE_SIZE;
    let page = code.cs107.pages.entry(start).or_default();
    page.resize_with(PER_PAGE, || None);

    while machine.steps < limit {
        let pc = machine.cpu.pc;
        let Some(slot) = page.get_mut((pc.wrapping_sub(start) / 4) as usize) else { break };
        let decoded = match slot {
            Some(decoded) if !decoded.is_volatile && pc.is_multiple_of(4) => decoded,
            _ => slot.insert(Box::new(decode(machine, &mut code.functions)?)),
        };
        step(machine, &mut code.functions, decoded)?;
        let observer = &machine.observer;
        let is_at_breakpoint = observer.breakpoints.binary_search(&machine.cpu.pc).is_ok();
        if is_at_breakpoint || observer.watch_hit.is_some() || observer.depths.is_some() {
            break;
        }
    }
    Ok(())
}

#[inline(always)]
fn step(machine: &mut Machine, functions: &mut Functions, decoded: &Decoded) -> Result<(), Stop> {
    machine.await_host(&decoded.notes)?;
    machine.before_instruction(&decoded.notes);
    if machine.pending.no_result.is_some() {
        check_result_is_unused(machine, decoded);
    }
    let flow = Flow::Local(machine.wrap(machine.cpu.pc + u64::from(INSTRUCTION_SIZE)));
    let mut execution = Execution { machine, decoded, flow };
    execution.run(functions)?;
    let flow = execution.flow;
    machine.after_instruction(&decoded.notes, decoded.destination, flow);
    Ok(())
}

/// After a function has returned with no result, its caller must not read RV before writing it.
fn check_result_is_unused(machine: &mut Machine, decoded: &Decoded) {
    let Some((function, depth)) = machine.pending.no_result else { return };
    if machine.calls.stack.len() >= depth {
        return;
    }
    let result = Some(Register::CS107_RV);
    let sources = [decoded.a, decoded.b, decoded.c];
    let is_read =
        sources[usize::from(decoded.opcode.assigns())..].iter().any(|it| it.register() == result);
    if is_read && decoded.notes.function.is_some() {
        machine.report(FindingKind::Uninitialized, |_| Detail::NoResult { function });
    }
    if is_read || decoded.destination == result || decoded.opcode == program::cs107::Opcode::Call {
        machine.forget_signs();
    }
}
