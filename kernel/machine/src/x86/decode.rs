//! Decoding an instruction, with all that the checks need to know of it.

use iced_x86::{
    Decoder, DecoderError, DecoderOptions, Instruction, InstructionInfoFactory, Mnemonic, OpAccess,
    OpKind,
};
use program::object::Language;
use program::target::PAGE_SIZE;

use super::operands::locate;
use crate::calls::Traits;
use crate::checks::convention::{FIRST_XMM, RegisterSet};
use crate::cpu::Register;
use crate::notes::{Functions, Notes};
use crate::word::Tag;
use crate::{Machine, Reading};

const LONGEST: u64 = 15;

pub(crate) struct Decoded {
    pub instruction: Instruction,
    pub notes: Notes,
    /// Of the global whose address is in that field.
    pub displacement_tag: Tag,
    pub immediate_tag: Tag,
    /// Worked out for assembly only.
    pub usage: Usage,
    /// Whether it jumps straight to the start of a function.
    pub is_tail_call: bool,
    /// Whether its bytes could be written, so that it must be decoded each time.
    pub is_volatile: bool,
}

impl Decoded {
    /// The general register that is its first operand.
    pub fn result(&self) -> Option<Register> {
        let named = self.instruction.op0_register();
        (self.instruction.op0_kind() == OpKind::Register && named.is_gpr()).then(|| locate(named).0)
    }

    pub fn call_traits(&self) -> Traits {
        let (from, to) = (self.instruction.ip(), self.instruction.next_ip());
        let crosses = self.notes.function.as_ref().is_some_and(|f| f.crosses_scope(from, to));
        if crosses { Traits::CROSSES_SCOPE } else { Traits::default() }
    }
}

/// Which registers an instruction depends on, and which it writes.
#[derive(Clone, Copy, Default)]
pub(crate) struct Usage {
    pub reads: RegisterSet,
    pub writes: RegisterSet,
    /// Those read only to be stored, which a variadic function does whatever they hold.
    pub stores: RegisterSet,
    /// Those whose value decides something, and is not just moved.
    pub uses: RegisterSet,
}

/// None when the instruction does not lie wholly in executable memory.
pub(crate) fn decode(
    machine: &Machine,
    functions: &mut Functions,
    address: u64,
) -> Option<Decoded> {
    let mut is_volatile = machine.permissions(address).filter(|page| page.execute)?.write;
    let mut length = LONGEST.min(PAGE_SIZE - address % PAGE_SIZE);
    if let Some(next) = machine.permissions(address + LONGEST - 1).filter(|page| page.execute) {
        is_volatile |= next.write;
        length = LONGEST;
    }
    let mut bytes = [0; LONGEST as usize];
    let bytes = &mut bytes[..length as usize];
    machine.peek(address, bytes);
    let mut decoder =
        Decoder::with_ip(8 * machine.word as u32, bytes, address, DecoderOptions::NONE);
    let instruction = decoder.decode();
    if decoder.last_error() == DecoderError::NoMoreBytes {
        return None;
    }
    let mut notes = Notes::at(machine, functions, address, instruction.len() as u32);
    let (mut displacement_tag, mut immediate_tag) = (Tag::NONE, Tag::NONE);
    if let Some((tag, offset)) = notes.global {
        let fields = decoder.get_constant_offsets(&instruction);
        let is_immediate = fields.has_immediate() && fields.immediate_offset() == offset as usize;
        *if is_immediate { &mut immediate_tag } else { &mut displacement_tag } = tag;
    }
    let mut usage = Usage::default();
    if notes.is_assembly() {
        usage = Usage::of(&instruction);
        if computes(&instruction) {
            notes.reading = Reading::Some;
        }
    }
    let is_tail_call = instruction.is_jmp_short_or_near()
        && notes.language != Language::Library
        && starts_other_function(machine, address, instruction.near_branch_target());
    Some(Decoded {
        instruction,
        notes,
        displacement_tag,
        immediate_tag,
        usage,
        is_tail_call,
        is_volatile,
    })
}

/// A label with no size in the same module may as well be the head of a loop.
pub(crate) fn starts_other_function(machine: &Machine, from: u64, to: u64) -> bool {
    let (Some(source), Some(target)) = (machine.image.site(from), machine.image.site(to)) else {
        return false;
    };
    let is_near = source.module_index == target.module_index;
    (!is_near || source.language() != Language::C)
        && target.symbol().is_some_and(|(symbol, into)| {
            into == 0 && (!is_near || symbol.size > 0 && !symbol.name.contains(".cold"))
        })
}

/// Whether the result depends on every bit of the operands. Masks and shifts are how compilers fill
/// part of a word that is otherwise unset.
fn computes(instruction: &Instruction) -> bool {
    use Mnemonic::*;
    matches!(
        instruction.mnemonic(),
        Add | Sub | Cmp | Test | Inc | Dec | Neg | Imul | Mul | Div | Idiv
    )
}

impl Usage {
    pub fn of(instruction: &Instruction) -> Usage {
        let mut usage = Usage::default();
        let bit = |named: iced_x86::Register| match named {
            _ if named.is_gpr() => 1 << locate(named).0.index(),
            _ if named.is_vector_register() && named.number() < 16 => {
                1 << (usize::from(FIRST_XMM) + named.number())
            }
            _ => 0,
        };
        for used in InstructionInfoFactory::new().info(instruction).used_registers() {
            let access = used.access();
            if matches!(access, OpAccess::Read | OpAccess::ReadWrite | OpAccess::CondRead) {
                usage.reads |= bit(used.register());
            }
            if !matches!(access, OpAccess::Read | OpAccess::CondRead | OpAccess::None) {
                usage.writes |= bit(used.register());
            }
        }
        let address = bit(instruction.memory_base()) | bit(instruction.memory_index());
        let [first, second] = [0, 1].map(|operand| bit(instruction.op_register(operand)));
        if ignores_first_operand(instruction) {
            let others = if first == second { 0 } else { second };
            usage.reads &= !first | address | others;
        }
        let mnemonic = instruction.mnemonic();
        if matches!(mnemonic, Mnemonic::Mov | Mnemonic::Movaps)
            && instruction.op0_kind() == OpKind::Memory
        {
            usage.stores = second & !address;
        }
        if matches!(mnemonic, Mnemonic::Pushad | Mnemonic::Pusha | Mnemonic::Cpuid | Mnemonic::Nop)
        {
            usage.reads = 0;
        }
        usage.uses = usage.reads & if computes(instruction) { RegisterSet::MAX } else { address };
        if mnemonic == Mnemonic::Lea {
            usage.uses = 0;
        }
        usage
    }
}

/// Idioms that name a register without caring what it holds, and writes to part of an xmm register.
fn ignores_first_operand(instruction: &Instruction) -> bool {
    use Mnemonic::*;
    let same = instruction.op1_kind() == OpKind::Register
        && instruction.op0_register() == instruction.op1_register();
    let constant = instruction.try_immediate(1).ok().map(|value| value as i32);
    match instruction.mnemonic() {
        // Compilers push any register to align the stack.
        Push => true,
        Sbb | Sub | Xor | Pxor | Xorps | Xorpd | Pcmpeqb | Pcmpeqw | Pcmpeqd | Xchg => same,
        Or => constant == Some(-1),
        And => constant == Some(0),
        Bsf | Bsr | Movss | Movsd | Movlps | Movlpd | Movhps | Movhpd | Movhlps | Movlhps
        | Cvtsi2ss | Cvtsi2sd | Cvtss2sd | Cvtsd2ss | Sqrtss | Sqrtsd | Roundss | Roundsd
        | Pinsrb | Pinsrw | Pinsrd | Pinsrq | Punpcklbw | Punpcklwd | Punpckhbw | Punpckhwd => true,
        _ => false,
    }
}
