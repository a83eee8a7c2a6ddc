//! Turning the instructions from an address on into a trace. It follows jumps and calls, and
//! conditional branches leave it by the side.

use std::sync::Arc;

use iced_x86::{ConditionCode, FlowControl, Mnemonic, OpKind, RflagsBits};
use program::Mark;
use program::mark::{ElementCount, Subscript, When};
use program::object::Language;

use super::conditions::*;
use super::control::*;
use super::marks::*;
use super::op::{self, Kind, Op, UNLINKED, kind};
use super::operands::*;
use super::select::{Forecast, Selection, each};
use super::stack::UnsetBelow;
use super::x87::{self, ExpectStack};
use crate::Machine;
use crate::calls::Traits;
use crate::cpu::Register;
use crate::float;
use crate::notes::FunctionNotes;
use crate::word::{Tag, mask};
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
        if notes.is_assembly() && self.usage.is_none() {
            self.usage = Some(self.ops.len());
            self.emit(kind::<UseRegisters>(), Op { link: 0, ..self.blank });
        }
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
        if let Some(index) = self.usage {
            let op = &mut self.ops[index].1;
            op.displacement |= u64::from(decoded.usage.reads) & !op.immediate;
            op.immediate |= u64::from(decoded.usage.writes);
            op.link = (op.link | decoded.usage.reads) & !decoded.usage.writes;
        }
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

    /// One check serves every access through rbp until that or the stack pointer changes.
    fn expect_frame(&mut self, offset: u64) {
        let displacement = offset.wrapping_add(self.machine.target.red_zone());
        match self.frame_check.map(|index| &mut self.ops[index].1.displacement) {
            Some(lowest) => *lowest = (*lowest as i64).min(displacement as i64) as u64,
            None => {
                self.frame_check = Some(self.ops.len());
                self.emit(kind::<ExpectFrame>(), Op { displacement, ..self.blank });
            }
        }
    }

    fn follow_frame(&mut self, Decoded { instruction, notes, usage, .. }: &Decoded) {
        let writes = |register: Register| usage.writes >> register.index() & 1 != 0;
        let mnemonic = instruction.mnemonic();
        if writes(Register::RBP) && !matches!(mnemonic, Mnemonic::Pop | Mnemonic::Leave) {
            self.has_frame = instruction.op1_register().full_register() == iced_x86::Register::RSP;
        }
        if writes(Register::RBP)
            || writes(Register::RSP) && mnemonic != Mnemonic::Push
            || !notes.is_assembly()
        {
            self.frame_check = None;
        }
    }

    /// The fast form of `Machine::grow_stack`.
    fn move_stack_pointer(&mut self, decoded: &Decoded, op: &Op) -> Option<()> {
        let instruction = &decoded.instruction;
        let kept = self.machine.kept_by_growth(&decoded.notes, self.blank.pc);
        let size = instruction.try_immediate(1).ok().filter(|&size| size < 1 << 31);
        let by_register = instruction.op1_register().size() == self.machine.word;
        match (instruction.mnemonic(), size, kept) {
            (Mnemonic::Add, Some(_), _) | (Mnemonic::Sub, Some(_), None) => {}
            (Mnemonic::Sub, Some(size), Some(kept)) => {
                self.unset(Register::RSP, (size + kept).wrapping_neg(), size);
            }
            (Mnemonic::Sub, None, Some(displacement)) if by_register => {
                self.emit(
                    kind::<UnsetTaken>(),
                    Op { second: op.second, displacement, ..self.blank },
                );
            }
            _ => return None,
        }
        Some(())
    }

    fn unset(&mut self, base: Register, displacement: u64, size: u64) {
        if size > 0 {
            let kind = if base == Register::RSP { kind::<UnsetBelow>() } else { kind::<Unset>() };
            self.emit(kind, Op { base, displacement, immediate: size, ..self.blank });
        }
    }

    fn control(&mut self, decoded: &Decoded) -> Option<Then> {
        let Decoded { instruction, notes, .. } = decoded;
        let mut selection = self.select(decoded);
        let word = selection.width_of(self.machine.word)?;
        let (target, next) = (instruction.near_branch_target(), instruction.next_ip());
        let traits = Traits::between(notes.language, Language::C).with(decoded.call_traits());
        let is_narrow = instruction.op0_kind() == OpKind::NearBranch16;
        if is_narrow || instruction.is_jcc_short_or_near() {
            return (!is_narrow).then(|| self.branch(decoded))?;
        }
        if instruction.is_jmp_short_or_near() {
            self.cross_scopes(decoded, target);
            if decoded.is_tail_call {
                self.emit(kind::<TailCall>(), Op { immediate: target, ..self.blank });
            }
            return Some(Then::At(target));
        }
        if instruction.is_call_near() && target != next {
            let traits =
                traits.with(Traits::between(Language::C, self.machine.language_at(target)));
            let kind = each!(Widths word, W in [W4, W8] => kind::<CallDirectly<W>>());
            let signed = self.machine.is_pc_thunk(target);
            self.emit(kind, Op { immediate: target, traits, signed, ..self.blank });
            self.calls.push(next);
            return Some(Then::At(target));
        }
        if instruction.mnemonic() == Mnemonic::Ret {
            let back = self.calls.pop();
            let kind = each!(Widths word, W in [W4, W8] => match back {
                Some(_) => kind::<Return<W, true>>(),
                None => kind::<Return<W, false>>(),
            });
            let displacement = instruction.try_immediate(0).unwrap_or(0);
            self.emit(kind, Op { displacement, immediate: back.unwrap_or(0), ..self.blank });
            return Some(back.map_or(Then::End, Then::At));
        }
        let (kind, immediate) = if instruction.is_string_instruction() {
            let crosses =
                notes.function.as_ref().is_some_and(|f| f.crosses_scope(instruction.ip(), next));
            (selection.repeat().filter(|_| !crosses)?, next)
        } else if instruction.is_call_near_indirect() || instruction.is_jmp_near_indirect() {
            let kind = each!(Shapes selection.indirect_target()?, S in [Second, Global, Anywhere] =>
            each!(Widths word, W in [W4, W8] => match instruction.is_call_near_indirect() {
                true => kind::<CallIndirectly<S, W>>(),
                false => kind::<JumpIndirectly<S, W>>(),
            }));
            (kind, self.scoped_function(decoded))
        } else {
            return None;
        };
        self.emit(kind, Op { immediate, traits, ..selection.op });
        Some(Then::End)
    }

    /// An index into the context's functions, or none of them.
    fn scoped_function(&mut self, decoded: &Decoded) -> u64 {
        let function =
            decoded.notes.function.as_ref().filter(|function| !function.scoped.is_empty());
        function.map_or(u64::MAX, |function| {
            self.functions.push(function.clone());
            self.functions.len() as u64 - 1
        })
    }

    /// If one way enters or leaves a block, the trace goes that way, and does what is needed.
    fn branch(&mut self, decoded: &Decoded) -> Option<Then> {
        let mut instruction = decoded.instruction;
        let (mut side, mut ahead) = (instruction.near_branch_target(), instruction.next_ip());
        let function = decoded.notes.function.as_ref();
        let crosses =
            |to| function.is_some_and(|function| function.crosses_scope(self.blank.pc, to));
        if crosses(side) {
            (side, ahead) = (ahead, side);
            instruction.negate_condition_code();
        }
        if crosses(side) {
            return None;
        }
        let mut op = Op { immediate: side, ..self.blank };
        let kind = each!(Conditions self.flags.test(instruction.condition_code(), &mut op),
            C in [AnyFlags, ByOrder, BySign, ByStatus] => kind::<Branch<C>>());
        self.emit(kind, op);
        self.cross_scopes(decoded, ahead);
        Some(Then::At(ahead))
    }

    fn cross_scopes(&mut self, decoded: &Decoded, to: u64) {
        let Some(function) = &decoded.notes.function else { return };
        for scoped in function.scoped_between(self.blank.pc, to) {
            if scoped.is_left(self.blank.pc, to) {
                self.emit(kind::<EndLocal>(), Op { link: scoped.variable, ..self.blank });
            } else if scoped.is_entered(self.blank.pc, to) {
                let offset = i64::from(function.offsets[scoped.variable as usize]);
                self.unset(Register::RBP, offset as u64, scoped.unset);
            }
        }
    }

    fn marks(&mut self, decoded: &Decoded, now: When) -> Option<()> {
        for &mark in &decoded.notes.marks {
            let on = |register: u8| Op { first: Register(register), ..self.blank };
            let (when, kind, op) = match mark {
                Mark::Element { .. } => continue,
                Mark::Index {
                    index: Subscript::Register { when, register, size }, length, ..
                } => {
                    let op = Op { immediate: mask(size.into()), ..on(register) };
                    match length {
                        ElementCount::Fixed(length) => {
                            let displacement = i32::try_from(length).ok()? as u64;
                            (when, kind::<CheckIndex>(), Op { displacement, ..op })
                        }
                        ElementCount::Variable(variable) => {
                            let offset =
                                decoded.notes.function.as_ref()?.offsets[variable as usize];
                            let op = Op { displacement: offset as u64, needs_frame: true, ..op };
                            (when, kind::<CheckVariableIndex>(), op)
                        }
                    }
                }
                Mark::Product { when, register, size, factor } => (
                    when,
                    kind::<CheckProduct>(),
                    Op { scale: size, immediate: factor as u64, ..on(register) },
                ),
                Mark::Local { variable, size } => {
                    let offset = decoded.notes.function.as_ref()?.offsets[variable as usize];
                    let op = Op {
                        link: variable,
                        displacement: offset as u64,
                        ..on(decoded.result()?.0)
                    };
                    (When::After, kind::<PointToLocal>(), Op { immediate: size.into(), ..op })
                }
                Mark::Narrow { when, register, offset, size } => {
                    let (displacement, immediate) = (offset as u64, size.into());
                    (when, kind::<Narrow>(), Op { displacement, immediate, ..on(register) })
                }
                Mark::DynamicSize(when, register) => {
                    (when, kind::<NoteDynamicSize>(), on(register))
                }
                Mark::Dynamic { when, register, variable: Some(link), size: None } => {
                    (when, kind::<PointToDynamic>(), Op { link, ..on(register) })
                }
                Mark::Widen(when, register) => (when, kind::<Widen>(), on(register)),
                Mark::UsedAs(when, register, ty) => {
                    (when, kind::<UsedAs>(), Op { link: ty.0, ..on(register) })
                }
                Mark::Forget(when, register) => (when, kind::<Forget>(), on(register)),
                _ => return None,
            };
            if when == now {
                self.emit(kind, op);
            }
        }
        Some(())
    }
}
