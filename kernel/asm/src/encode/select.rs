//! Finds the form that fits an instruction's operands.

use iced_x86::{Mnemonic, Register};
use program::Syntax;

use super::form::{Field, Form, Slot};
use super::registers::is_in;
use super::{Mismatch, Request, Width, explain, tables};
use crate::instruction::{Memory, Operand, Value};

/// How closely an immediate must fit its field.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Fit {
    Exact,
    Truncated,
}

pub fn select(request: &Request) -> Result<(&'static Form, Option<Mismatch>), Mismatch> {
    if let Some(chosen) = choose(request, Fit::Exact)? {
        return Ok(chosen);
    }
    let Some((form, _)) = choose(request, Fit::Truncated)? else {
        return Err(explain::explain(request));
    };
    let problem = explain::too_large(form, request);
    // GNU as refuses what it would have to sign-extend wrongly; nasm only warns.
    if form.operand_size == 8 && !request.is_nasm() {
        return Err(problem);
    }
    Ok((form, Some(problem)))
}

fn choose(
    request: &Request,
    fit: Fit,
) -> Result<Option<(&'static Form, Option<Mismatch>)>, Mismatch> {
    let is_unsized = |operand: &Operand| matches!(operand, Operand::Memory(m) if m.size == 0);
    let unsized_memory = request.operands.iter().position(is_unsized);
    let fitting =
        |fit| tables::forms(request.mnemonic).iter().filter(move |form| fits(form, request, fit));
    let Some(first) = fitting(fit).next() else { return Ok(None) };
    let Some(index) = unsized_memory.filter(|_| request.size == 0) else {
        return Ok(Some((first, None)));
    };
    if fitting(Fit::Truncated).all(|form| form.memory_size == first.memory_size) {
        return Ok(Some((first, None)));
    }
    let sized = |size: u16| fitting(fit).find(|form| form.memory_size == size);
    let unknown = Mismatch::SizeUnknown { index };
    match request.mnemonic {
        Mnemonic::Push | Mnemonic::Pop | Mnemonic::Call | Mnemonic::Jmp => {
            Ok(sized(if request.is_64 { 8 } else { 4 }).map(|form| (form, None)))
        }
        Mnemonic::Cvtsi2sd | Mnemonic::Cvtsi2ss => Ok(Some((first, None))),
        Mnemonic::Movzx | Mnemonic::Movsx if request.wishes.syntax == Syntax::Att => {
            Ok(Some((first, Some(unknown))))
        }
        _ if request.wishes.syntax == Syntax::Att => {
            // `fild` and its kin default to a word, everything else to four bytes.
            let is_x87 = first.map == 0 && (0xd8..=0xdf).contains(&first.opcode);
            let word = if is_x87 { sized(2) } else { None };
            Ok(word.or_else(|| sized(4)).map(|form| (form, Some(unknown))))
        }
        _ => Err(unknown),
    }
}

pub fn fits(form: &Form, request: &Request, fit: Fit) -> bool {
    let size = request.size;
    usize::from(form.count) == request.operands.len()
        && request.operands.iter().zip(form.slots).all(|(operand, slot)| match *operand {
            Operand::Register(register) => takes_register(slot, register),
            Operand::Memory(ref memory) => takes_memory(form, slot, memory, request),
            Operand::Immediate(value) => takes_immediate(slot, value, request, fit),
        })
        && (if request.is_64 { form.in_64 } else { form.in_32 })
        && (if size == 0 { !form.only_by_suffix } else { size == form.suffix_size })
        && !is_plain_nop(form, request)
}

/// In 64-bit code `xchg eax, eax` clears the upper half, which the byte 0x90 does not.
fn is_plain_nop(form: &Form, request: &Request) -> bool {
    request.is_64
        && matches!(form.slots[..2], [Slot::Register(_, Field::Opcode), Slot::Fixed(Register::EAX)])
        && request.operands[0] == Operand::Register(Register::EAX)
}

fn takes_register(slot: Slot, register: Register) -> bool {
    match slot {
        Slot::Register(class, _) | Slot::RegisterOrMemory(class) => is_in(register, class),
        Slot::Fixed(fixed) => fixed == register,
        _ => false,
    }
}

fn takes_memory(form: &Form, slot: Slot, memory: &Memory, request: &Request) -> bool {
    let is_bare = memory.base == Register::None && memory.index == Register::None;
    let is_long = request.is_64
        && is_bare
        && (request.wishes.displacement == Width::Exactly(8)
            || memory.displacement.constant().is_some_and(|at| i32::try_from(at).is_err()));
    let is_right_slot = match slot {
        Slot::Memory | Slot::RegisterOrMemory(_) => !is_long,
        Slot::MemoryOffset => is_bare && (is_long || !request.is_64),
        _ => false,
    };
    // A size on `lea`, `prefetch` or `fsave` says nothing that matters.
    let any_size = form.memory_size == 0 || (slot == Slot::Memory && form.memory_size == 1);
    is_right_slot && (memory.size == 0 || any_size || u16::from(memory.size) == form.memory_size)
}

fn takes_immediate(slot: Slot, value: Value, request: &Request, fit: Fit) -> bool {
    let wish = request.wishes.immediate;
    match slot {
        Slot::One => value.constant() == Some(1) && wish == Width::Shortest,
        Slot::Branch(bytes) => match wish {
            Width::Exactly(wanted) => wanted == bytes,
            _ => true,
        },
        Slot::Immediate { bytes, extended } => {
            let is_full = bytes == extended || bytes == 4;
            match (wish, value.constant()) {
                (Width::Exactly(wanted), _) if wanted != bytes => false,
                (Width::Exactly(_), None) => true,
                (Width::Full, _) | (_, None) if !is_full => false,
                // nasm gives an address all 64 bits of `mov rax, label`.
                (_, None) => !(extended > bytes && request.is_nasm() && loads_register(request)),
                (_, Some(number)) => {
                    holds(number, bytes, extended)
                        || (fit == Fit::Truncated && (is_full || wish != Width::Shortest))
                }
            }
        }
        _ => false,
    }
}

fn loads_register(request: &Request) -> bool {
    request.mnemonic == Mnemonic::Mov && matches!(request.operands[0], Operand::Register(_))
}

/// Whether `number`, signed or not, is what a field of `bytes` sign-extends to in `extended`.
pub fn holds(number: i64, bytes: u8, extended: u8) -> bool {
    let sign_extend = |size: u8| number << (64 - 8 * size) >> (64 - 8 * size);
    let is_in_range = extended == 8 || matches!(number >> (8 * extended), 0 | -1);
    is_in_range && sign_extend(bytes) == sign_extend(extended)
}
