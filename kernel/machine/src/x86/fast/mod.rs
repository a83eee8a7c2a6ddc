//! The fast path. Code that runs often is translated into traces of operations, each compiled for
//! its operands' shapes. An operation does the usual case only, and otherwise hands its instruction
//! to the careful path; so both paths leave the same state, and only one of them explains anything.

mod conditions;
mod control;
mod floating;
mod fuse;
mod idioms;
mod integer;
mod marks;
mod op;
mod operands;
mod select;
mod stack;
mod translate;
mod x87;

use std::sync::Arc;

use program::object::Language;

use super::Instructions;
use crate::Machine;
use crate::calls::MOST_CALLS;
use crate::cpu::Register;
use crate::memory::page::{SIZE, Shadowed};
use crate::notes::FunctionNotes;
use op::{Context, ENTRIES, Entry, Exit, Op, UNLINKED, entry_slot};
use translate::LONGEST_TRACE;

/// How often an instruction runs carefully before a trace is made to start at it.
const HOT: u32 = 16;
/// Past this many operations all are dropped, to bound the memory they take.
const MOST_OPS: usize = 1 << 19;
/// How many instructions a chain of handlers runs before it returns.
const LONGEST_CHAIN: u64 = 2048;

#[derive(Default)]
pub(super) struct Traces {
    ops: Vec<Op>,
    entries: Option<Box<[Entry; ENTRIES]>>,
    functions: Vec<Arc<FunctionNotes>>,
    /// No trace starts at or runs into one of these.
    breakpoints: Arc<[u64]>,
}

/// What is known about starting a trace at an instruction.
#[derive(Clone, Copy)]
pub(super) enum Start {
    Cold { runs: u32 },
    Trace(u32),
    Never,
}

/// What the careful path must do when the fast one gives up.
pub(super) enum Handover {
    /// Nothing: the fast path stopped between instructions.
    Between,
    /// Run the instruction at the program counter.
    Instruction,
    /// That instruction has had its effect, but not the marks that follow it.
    Marks,
    /// Stop for the library function with this number.
    Host(u32),
}

impl Traces {
    /// Runs traces from the program counter for as long as it can, but not beyond step `limit`.
    #[inline]
    pub fn run(
        &mut self,
        machine: &mut Machine,
        instructions: &mut Instructions,
        limit: u64,
    ) -> Handover {
        let last_start = limit.saturating_sub(LONGEST_TRACE.into());
        let must_take_care = machine.pending.until != 0 || machine.observer.events.is_some();
        if must_take_care || machine.steps >= last_start {
            return Handover::Instruction;
        }
        let breakpoints = &machine.observer.breakpoints;
        if self.ops.len() > MOST_OPS || !Arc::ptr_eq(&self.breakpoints, breakpoints) {
            self.renew(breakpoints.clone(), instructions);
        }
        let Some(link) = self.trace_here(machine, instructions) else {
            return Handover::Instruction;
        };
        let stack = machine.stack_range();
        let address = machine.cpu.value(Register::RSP).clamp(stack.start, stack.end - 1);
        let Some(mut frame) = machine.memory.lend(address) else {
            return Handover::Instruction;
        };
        let first_step = machine.steps;
        let handover = self.run_from(link, machine, &mut frame, instructions, last_start);
        machine.memory.give_back(frame);
        if machine.steps != first_step {
            machine.host_call_done = false;
            machine.has_arrived = matches!(handover, Handover::Between);
        }
        handover
    }

    /// Drops the traces if they are too many, or were made for other breakpoints.
    #[cold]
    fn renew(&mut self, breakpoints: Arc<[u64]>, instructions: &mut Instructions) {
        if self.ops.len() > MOST_OPS || self.breakpoints != breakpoints {
            *self = Traces::default();
            instructions.values_mut().for_each(|known| known.start = Start::Cold { runs: 0 });
        }
        self.breakpoints = breakpoints;
    }

    fn run_from(
        &mut self,
        link: u32,
        machine: &mut Machine,
        frame: &mut Box<Shadowed>,
        instructions: &mut Instructions,
        last_start: u64,
    ) -> Handover {
        let mut next = link as usize;
        loop {
            let Some((index, has_jumped)) = self.run_chain(next, machine, frame, last_start) else {
                return Handover::Instruction;
            };
            let op = &self.ops[index];
            if !has_jumped {
                machine.steps += u64::from(op.steps);
                machine.cpu.pc = op.pc;
                return if op.is_after { Handover::Marks } else { Handover::Instruction };
            }
            machine.previous_pc = op.pc;
            machine.host_call_done = false;
            if machine.steps >= last_start || self.ops.len() > MOST_OPS {
                return Handover::Between;
            }
            if let Some((number, _)) = self.host_call_at(machine.cpu.pc) {
                return Handover::Host(number);
            }
            let Some(link) = self.trace_here(machine, instructions) else {
                return if self.breakpoints.is_empty() {
                    Handover::Instruction
                } else {
                    Handover::Between
                };
            };
            self.ops[index].link = link;
            next = link as usize;
        }
    }

    /// Gives the operation that ended the chain, and whether that has jumped.
    fn run_chain(
        &self,
        mut index: usize,
        machine: &mut Machine,
        frame: &mut Box<Shadowed>,
        last_start: u64,
    ) -> Option<(usize, bool)> {
        let depths = machine.observer.depths.clone().unwrap_or(0..=usize::MAX);
        let context = Context {
            ops: &self.ops,
            entries: self.entries.as_ref()?,
            functions: &self.functions,
            last_start: last_start.min(machine.steps + LONGEST_CHAIN),
            deepest: machine.calls.stack.capacity().min(*depths.end()).min(MOST_CALLS),
            shallowest: *depths.start(),
        };
        loop {
            let ops = &self.ops[index..];
            let Exit { remaining, has_jumped } = (ops[0].handler)(machine, frame, ops, &context);
            index = self.ops.len() - remaining;
            if has_jumped || !change_frame(machine, frame, &self.ops[index]) {
                return Some((index, has_jumped));
            }
        }
    }

    #[inline(always)]
    fn host_call_at(&self, pc: u64) -> Option<(u32, u32)> {
        let entry = &self.entries.as_ref()?[entry_slot(pc)];
        entry.host.filter(|_| entry.pc == pc)
    }

    /// The first operation of the trace at the program counter, if there is or should be one.
    #[inline]
    fn trace_here(&mut self, machine: &Machine, instructions: &mut Instructions) -> Option<u32> {
        let pc = machine.cpu.pc;
        if let Some((_, link)) = self.host_call_at(pc) {
            return machine.host_call_done.then_some(link);
        }
        let known = instructions.get_mut(&pc)?;
        let (language, host) = (known.decoded.notes.language, known.decoded.notes.host);
        if host.is_some() && !machine.host_call_done {
            return None;
        }
        let link = match &mut known.start {
            Start::Trace(link) => *link,
            Start::Never => return None,
            Start::Cold { runs } if *runs < HOT => {
                *runs += 1;
                return None;
            }
            Start::Cold { .. } => self.translate(machine, instructions)?,
        };
        self.entries.as_mut()?[entry_slot(pc)] = match host {
            Some(number) => Entry { pc, link: UNLINKED, language, host: Some((number, link)) },
            None => Entry { pc, link, language, host: None },
        };
        Some(link)
    }

    #[cold]
    fn translate(&mut self, machine: &Machine, instructions: &mut Instructions) -> Option<u32> {
        let pc = machine.cpu.pc;
        let trace = match self.breakpoints.binary_search(&pc) {
            Ok(_) => Vec::new(),
            Err(_) => translate::translate(machine, instructions, &mut self.functions, pc),
        };
        let link = (!trace.is_empty()).then_some(self.ops.len() as u32);
        instructions.get_mut(&pc)?.start = link.map_or(Start::Never, Start::Trace);
        // A handler expects an operation after its own, even when it always jumps.
        self.ops.extend(
            fuse::fuse(&trace, machine.word).into_iter().chain(link.map(|_| translate::blank())),
        );
        let vacant = Entry { pc: 0, link: UNLINKED, language: Language::C, host: None };
        self.entries.get_or_insert_with(|| Box::new([vacant; ENTRIES]));
        link
    }
}

/// Makes the page that an operation wants the frame's, if it is another of the stack's.
#[inline(always)]
fn change_frame(machine: &mut Machine, frame: &mut Box<Shadowed>, op: &Op) -> bool {
    let address = machine.cpu.value(Register::RBP).wrapping_add(op.displacement);
    if !op.needs_frame
        || address.wrapping_sub(frame.place.address) < SIZE as u64
        || !machine.stack_range().contains(&address)
    {
        return false;
    }
    let Some(page) = machine.memory.lend(address) else { return false };
    machine.memory.give_back(std::mem::replace(frame, page));
    true
}
