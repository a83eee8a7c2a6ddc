//! The x86 CPU, in 32-bit and 64-bit mode.

mod alu;
mod control;
mod decode;
mod fast;
pub(crate) mod flags;
mod general;
mod integer;
mod operands;

use iced_x86::FlowControl;
use program::FindingKind;
use rustc_hash::FxHashMap;

use crate::checks::marks::Flow;
use crate::code::Code;
use crate::cpu::Register;
use crate::finding::Detail;
use crate::notes::Functions;
use crate::{Machine, Stop};
use decode::{Decoded, Usage, decode};
use fast::{Handover, Start};
use operands::Execution;

/// Beyond this many, an instruction is decoded each time it runs.
const MOST_INSTRUCTIONS: usize = 1 << 20;

#[derive(Default)]
pub(crate) struct Cache {
    instructions: Instructions,
    traces: fast::Traces,
}

/// Those that have run, by address.
type Instructions = FxHashMap<u64, Box<Known>>;

struct Known {
    decoded: Decoded,
    start: Start,
}

/// Runs at least one instruction, and none beyond step `limit`.
#[inline(always)]
pub(crate) fn advance(machine: &mut Machine, code: &mut Code, limit: u64) -> Result<(), Stop> {
    let Code { functions, x86: Cache { instructions, traces }, .. } = code;
    let handover = traces.run(machine, instructions, limit);
    match handover {
        Handover::Between => Ok(()),
        Handover::Host(number) => Err(machine.stop_for_host(number)),
        _ => take_over(machine, functions, instructions, handover),
    }
}

#[inline(never)]
fn take_over(
    machine: &mut Machine,
    functions: &mut Functions,
    instructions: &mut Instructions,
    handover: Handover,
) -> Result<(), Stop> {
    let pc = machine.cpu.pc;
    match (handover, instructions.get(&pc)) {
        (Handover::Marks, Some(known)) => {
            let Decoded { instruction, notes, .. } = &known.decoded;
            machine.language = notes.language;
            let flow = Flow::Local(instruction.next_ip());
            machine.after_instruction(notes, known.decoded.result(), flow);
            Ok(())
        }
        (_, Some(known)) => step(machine, functions, &known.decoded),
        (_, None) => {
            let decoded = decode(machine, functions, pc).ok_or_else(|| machine.refuse_fetch())?;
            let outcome = step(machine, functions, &decoded);
            if !decoded.is_volatile && instructions.len() < MOST_INSTRUCTIONS {
                instructions
                    .insert(pc, Box::new(Known { decoded, start: Start::Cold { runs: 0 } }));
            }
            outcome
        }
    }
}

/// The careful path: runs any one instruction, with every check.
fn step(machine: &mut Machine, functions: &mut Functions, decoded: &Decoded) -> Result<(), Stop> {
    let Decoded { instruction, notes, .. } = decoded;
    machine.await_host(notes)?;
    machine.before_instruction(notes);
    if notes.is_assembly() {
        check_usage(machine, decoded);
    }
    if machine.pending.no_result.is_some() {
        check_result_is_unused(machine, decoded);
    }
    let flow = Flow::Local(machine.wrap(instruction.next_ip()));
    let mut execution = Execution { machine, decoded, instruction, flow };
    if !execution.integer()? && !execution.control(functions)? {
        general::execute(&mut execution)?;
    }
    let flow = execution.flow;
    machine.after_instruction(notes, decoded.result(), flow);
    Ok(())
}

fn check_usage(machine: &mut Machine, decoded: &Decoded) {
    let (usage, instruction) = (decoded.usage, &decoded.instruction);
    let loops_to = instruction.is_loop().then(|| instruction.near_branch_target());
    machine.resolve_doubts(usage.reads, loops_to);
    let this_call = machine.calls.stack.last().map_or(0, |call| call.step);
    let is_callee = this_call > machine.convention.last_call.step;
    machine.check_not_destroyed(usage.reads & !if is_callee { usage.stores } else { 0 });
    if machine.pending.until != 0 {
        let used = (0..16).filter(|number| usage.uses >> number & 1 != 0);
        used.for_each(|number| machine.check_is_set(Register(number)));
    }
    machine.convention.note_use(usage.reads, usage.reads & !usage.writes, usage.writes);
}

/// After a function has returned with no result, its caller must not read rax before writing it.
fn check_result_is_unused(machine: &mut Machine, decoded: &Decoded) {
    let Some((function, depth)) = machine.pending.no_result else { return };
    if machine.calls.stack.len() >= depth {
        return;
    }
    let (usage, result) = (Usage::of(&decoded.instruction), 1 << Register::RAX.index());
    let is_pushed = decoded.instruction.mnemonic() == iced_x86::Mnemonic::Push
        && decoded.instruction.op0_register().full_register() == iced_x86::Register::RAX;
    let is_read = usage.reads & result != 0 || is_pushed;
    if is_read && decoded.notes.function.is_some() {
        machine.report(FindingKind::Uninitialized, |_| Detail::NoResult { function });
    }
    if is_read
        || usage.writes & result != 0
        || decoded.instruction.flow_control() != FlowControl::Next
    {
        machine.forget_signs();
    }
}
