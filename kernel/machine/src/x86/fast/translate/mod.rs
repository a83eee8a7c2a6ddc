//! Turning the instructions from an address on into a trace. It follows jumps and calls, and
//! conditional branches leave it by the side.

mod assembly;
mod control;
mod marks;

use std::sync::Arc;

use iced_x86::{ConditionCode, FlowControl, Mnemonic, OpKind, RflagsBits};
use program::mark::When;

use super::conditions::FlagsFrom;
use super::control::Jump;
use super::op::{self, Kind, Op, UNLINKED, kind};
use super::select::{Forecast, Selection};
use super::x87::{self, ExpectStack};
use crate::Machine;
use crate::calls::Traits;
use crate::cpu::Register;
use crate::float;
use crate::notes::FunctionNotes;
use crate::word::Tag;
use crate::x86::Instructions;
use crate::x86::alu::Operation;
use crate::x86::decode::Decoded;
use crate::x86::integer::binary_operation;

/// In instructions.
pub const LONGEST_TRACE: u8 = 96;

/// Not the x87's condition codes, which iced counts among the flags.
const STATUS_FLAGS: u32 = RflagsBits::OF
    | RflagsBits::SF
    | RflagsBits::ZF
    | RflagsBits::AF
    | RflagsBits::CF
    | RflagsBits::PF;

pub struct Translation<'a> {
    machine: &'a Machine,
    functions: &'a mut Vec<Arc<FunctionNotes>>,
    pub ops: Vec<(Kind, Op)>,
    /// The fields that every operation of the present instruction starts with.
    blank: Op,
    /// The return addresses of the calls that have been followed.
    calls: Vec<u64>,
    flags: FlagsFrom,
    forecast: Forecast,
    /// The `UseRegisters` of the present straight run of assembly.
    usage: Option<usize>,
    /// Whether assembly seems to have a frame pointer in rbp.
    has_frame: bool,
    /// The `ExpectFrame` that still holds.
    frame_check: Option<usize>,
}

/// Where a trace goes after an instruction.
enum Then {
    At(u64),
    End,
}

/// Empty when the first instruction has no fast form.
pub fn translate(
    machine: &Machine,
    instructions: &Instructions,
    functions: &mut Vec<Arc<FunctionNotes>>,
    start: u64,
) -> Vec<(Kind, Op)> {
    let frame = machine.cpu.get(Register::RBP);
    let mut translation = Translation {
        machine,
        functions,
        ops: Vec::new(),
        blank: blank(),
        calls: Vec::new(),
        flags: FlagsFrom::Unknown,
        forecast: Forecast { stack: machine.cpu.fpu.stack, is_relied_on: false },
        usage: None,
        has_frame: machine.stack_range().contains(&frame.value) && frame.tag == Tag::NONE,
        frame_check: None,
    };
    let mut pc = start;
    for steps in 0..LONGEST_TRACE {
        // Code that has never run is not decoded, and is not worth translating.
        let Some(known) = instructions.get(&pc) else { break };
        let must_stop = pc == start
            || known.decoded.notes.host.is_some()
            || machine.observer.breakpoints.binary_search(&pc).is_ok();
        if steps > 0 && must_stop {
            break;
        }
        let (count, blank) = (translation.ops.len(), translation.blank);
        match translation.instruction(&known.decoded, steps) {
            Some(Then::At(next)) => pc = next,
            Some(Then::End) => return translation.ops,
            None if steps == 0 => return Vec::new(),
            None => {
                translation.ops.truncate(count);
                translation.blank = blank;
                break;
            }
        }
    }
    translation.emit(kind::<Jump>(), Op { immediate: pc, ..translation.blank });
    translation.ops
}

pub fn blank() -> Op {
    Op {
        handler: kind::<Jump>().handler,
        pc: 0,
        displacement: 0,
        immediate: 0,
        link: UNLINKED,
        displacement_object: Default::default(),
        immediate_object: Default::default(),
        global_start: 0,
        steps: 0,
        length: 0,
        first: Register::RAX,
        second: Register::RAX,
        base: Register::ZERO,
        index: Register::ZERO,
        scale: 1,
        operation: Operation::Add,
        float_operation: float::Operation::Add,
        condition: ConditionCode::None,
        orders: 0,
        traits: Traits::default(),
        signed: false,
        in_assembly: false,
        is_after: false,
        needs_frame: false,
    }
}

impl<'a> Translation<'a> {
    fn emit(&mut self, kind: Kind, op: Op) {
        self.ops.push((kind, op));
    }

    fn select<'b>(&self, decoded: &'b Decoded) -> Selection<'b>
    where
        'a: 'b,
    {
        let op = Op { signed: decoded.notes.signed, ..self.blank };
        let Translation { machine, flags, forecast, has_frame, .. } = *self;
        Selection {
            machine,
            decoded,
            instruction: &decoded.instruction,
            op,
            flags,
            forecast,
            has_frame,
        }
    }

    fn instruction(&mut self, decoded: &Decoded, steps: u8) -> Option<Then> {
        let Decoded { instruction, notes, .. } = decoded;
        let (pc, length) = (instruction.ip(), instruction.len() as u8);
        self.blank = Op { pc, steps, length, in_assembly: notes.is_assembly(), ..blank() };
        let is_straight =
            instruction.flow_control() == FlowControl::Next && !instruction.is_string_instruction();
        self.begin_usage(decoded);
        if let Some(function) = notes.function.as_ref().filter(|function| function.code.start == pc)
        {
            let size = u64::from(function.frame_size);
            self.unset(Register::RSP, (size + self.machine.word as u64).wrapping_neg(), size);
        }
        self.marks(decoded, When::Before)?;
        let then = if is_straight { self.straight(decoded)? } else { self.control(decoded)? };
        let count = self.ops.len();
        self.blank.is_after = true;
        self.marks(decoded, When::After)?;
        if is_straight {
            self.cross_scopes(decoded, instruction.next_ip());
        } else if self.ops.len() > count {
            return None;
        }
        self.blank.is_after = false;
        self.add_usage(decoded);
        self.usage = self.usage.filter(|_| is_straight);
        self.follow_frame(decoded);
        Some(then)
    }

    fn straight(&mut self, decoded: &Decoded) -> Option<Then> {
        let instruction = &decoded.instruction;
        let next = Then::At(instruction.next_ip());
        if matches!(instruction.mnemonic(), Mnemonic::Nop | Mnemonic::Endbr64 | Mnemonic::Endbr32) {
            return Some(next);
        }
        let mut selection = self.select(decoded);
        let (kind, op) = (selection.straight()?, selection.op);
        let before = std::mem::replace(&mut self.forecast, selection.forecast);
        if self.forecast.is_relied_on && !before.is_relied_on {
            let immediate = x87::as_immediate(before.stack);
            self.emit(op::kind::<ExpectStack>(), Op { immediate, ..self.blank });
        }
        if op.needs_frame && op.in_assembly {
            self.expect_frame(op.displacement);
        }
        let binary = binary_operation(instruction.mnemonic());
        let is_register = instruction.op0_kind() == OpKind::Register;
        if binary.is_some_and(|(_, keeps)| keeps) && is_register && op.first == Register::RSP {
            self.move_stack_pointer(decoded, &op)?;
        }
        self.emit(kind, op);
        if instruction.rflags_modified() & STATUS_FLAGS != 0 {
            let size = if is_register {
                instruction.op0_register().size()
            } else {
                instruction.memory_size().size()
            };
            self.flags = match binary {
                Some((operation, _)) => FlagsFrom::Arithmetic(operation, size),
                None if selection.compares_floats() => FlagsFrom::FloatComparison,
                None => FlagsFrom::Unknown,
            };
        }
        Some(next)
    }
}
