//! Why no form fits an instruction.

use iced_x86::{Mnemonic, Register};
use program::Syntax;
use program::diagnostic::counted;

use super::Request;
use super::form::{Form, Slot};
use super::select::{Fit, fits, holds};
use super::tables::{self, register_name};
use crate::instruction::{Memory, Operand};

/// An `index` counts operands in Intel's order.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Mismatch {
    #[error("this instruction takes {expected}, not {given}")]
    OperandCount { expected: String, given: usize },
    #[error("an instruction cannot have two memory operands")]
    MemoryToMemory,
    #[error("operand sizes differ: {} and {}", bytes(*.0), bytes(*.1))]
    SizesDiffer(usize, usize),
    #[error("the suffix says {}, but `{}` holds {}", bytes(*.suffix), register_name(*.register), bytes(.register.size()))]
    SuffixDiffers { suffix: usize, register: Register, index: usize },
    #[error("nothing says how many bytes this memory operand has")]
    SizeUnknown { index: usize },
    #[error("this instruction cannot work on {}", bytes(*.0))]
    NoSuchSize(usize),
    #[error("a constant cannot be the destination")]
    ConstantDestination,
    #[error("the destination of this instruction must be a register")]
    DestinationNotRegister,
    #[error("this operand cannot be a constant")]
    ConstantOperand { index: usize },
    #[error("this operand must be in memory")]
    NeedsMemory { index: usize },
    #[error("a shift count must be a constant or `cl`")]
    ShiftCount { index: usize },
    #[error("in 64-bit code the stack and addresses are 8 bytes wide, so this cannot have 4")]
    NarrowStackOperand,
    #[error("this instruction exists only in {}-bit code", if *.0 { 32 } else { 64 })]
    WrongMode(bool),
    #[error("`{}` exists only in 64-bit code", register_name(*.register))]
    RegisterNeeds64 { register: Register, index: usize },
    #[error("`{}` cannot be used with a 64-bit operand, `sil`, `dil` or `r8` to `r15`", register_name(*.0))]
    HighByteWithRex(Register),
    #[error("{number:#x} does not fit in this instruction's {}constant of {}", if *.signed { "signed " } else { "" }, bytes(*.size))]
    TooLarge { number: i64, size: usize, signed: bool, index: usize },
    #[error("the displacement {0:#x} does not fit in 4 bytes")]
    DisplacementTooLarge(i64),
    #[error("`{}` cannot hold an address: only 32-bit and 64-bit registers can", register_name(*.0))]
    NotAnAddressRegister(Register),
    #[error("the registers of an address must have one size, unlike `{}` and `{}`", register_name(*.0), register_name(*.1))]
    AddressSizesDiffer(Register, Register),
    #[error("`{}` can be the base of an address, but not its index", register_name(*.0))]
    StackPointerIndex(Register),
    #[error("an address relative to `rip` cannot use another register")]
    IndexedIp,
    #[error("the scale must be 1, 2, 4 or 8, not {0}")]
    BadScale(i64),
    #[error("`lock` needs an instruction that reads and writes memory")]
    NotLockable,
    #[error("this instruction has no form that takes these operands")]
    NoForm,
}

fn bytes(count: usize) -> String {
    counted(count, "byte")
}

impl Mismatch {
    /// The operand that is at fault, if it is one.
    pub fn operand(&self) -> Option<usize> {
        match *self {
            Mismatch::SuffixDiffers { index, .. }
            | Mismatch::SizeUnknown { index }
            | Mismatch::ConstantOperand { index }
            | Mismatch::NeedsMemory { index }
            | Mismatch::ShiftCount { index }
            | Mismatch::RegisterNeeds64 { index, .. }
            | Mismatch::TooLarge { index, .. } => Some(index),
            Mismatch::ConstantDestination
            | Mismatch::DestinationNotRegister
            | Mismatch::NarrowStackOperand => Some(0),
            _ => None,
        }
    }

    pub fn help(&self, syntax: Syntax) -> Option<&'static str> {
        Some(match (self, syntax) {
            (Mismatch::MemoryToMemory, _) => "load one of them into a register first",
            (Mismatch::SizesDiffer(..), Syntax::Att) => {
                "use registers of one size, or widen the value with `movzbl`, `movslq` or the like"
            }
            (Mismatch::SizesDiffer(..), _) => {
                "use operands of one size, or widen the value with `movzx` or `movsx`"
            }
            (Mismatch::SuffixDiffers { .. }, _) => "`b` is 1 byte, `w` 2, `l` 4 and `q` 8",
            (Mismatch::SizeUnknown { .. }, Syntax::Att) => {
                "give the instruction a suffix: `b`, `w`, `l` or `q`"
            }
            (Mismatch::SizeUnknown { .. }, Syntax::Intel) => {
                "put `BYTE PTR`, `WORD PTR`, `DWORD PTR` or `QWORD PTR` in front of it"
            }
            (Mismatch::SizeUnknown { .. }, Syntax::Nasm) => {
                "put `byte`, `word`, `dword` or `qword` in front of it"
            }
            (Mismatch::ConstantDestination, Syntax::Att) => {
                "in AT&T syntax the source comes first and the destination last"
            }
            (Mismatch::ConstantDestination, _) => {
                "the destination comes first; for the memory at an address, write `[address]`"
            }
            (Mismatch::ConstantOperand { .. }, _) => "move the constant into a register first",
            (Mismatch::NarrowStackOperand, _) => {
                "use the whole register (`rax` for `eax`), or `%set target i386` for 32-bit code"
            }
            (Mismatch::WrongMode(true), _) => "`%set target i386` selects 32-bit code",
            (Mismatch::WrongMode(false) | Mismatch::RegisterNeeds64 { .. }, _) => {
                "`%set target x86-64` selects 64-bit code"
            }
            (Mismatch::TooLarge { signed: true, .. }, _) => {
                "only a move into a register takes a 64-bit constant: load it into one first"
            }
            (Mismatch::IndexedIp, _) => "load the address with `lea` first, then index that",
            _ => return None,
        })
    }
}

pub fn too_large(form: &Form, request: &Request) -> Mismatch {
    let mut pairs = request.operands.iter().zip(form.slots).enumerate();
    let found = pairs.find_map(|(index, pair)| match pair {
        (Operand::Immediate(value), Slot::Immediate { bytes, extended }) => {
            let number = value.constant().filter(|&number| !holds(number, bytes, extended))?;
            Some(Mismatch::TooLarge { number, size: bytes.into(), signed: extended > bytes, index })
        }
        _ => None,
    });
    found.unwrap_or(Mismatch::NoForm)
}

/// Tries small changes to the instruction, and names the one that would make it fit.
pub fn explain(request: &Request) -> Mismatch {
    let Request { mnemonic, ref operands, size, wishes, is_64 } = *request;
    let forms = tables::forms(mnemonic);
    if forms.iter().all(|form| usize::from(form.count) != operands.len()) {
        return operand_count(forms, operands.len());
    }
    if operands.iter().filter(|operand| matches!(operand, Operand::Memory(_))).count() > 1 {
        return Mismatch::MemoryToMemory;
    }
    let any_fits = |request: Request| forms.iter().any(|form| fits(form, &request, Fit::Truncated));
    let needs_64 = super::registers::check(&Request { is_64: false, ..request.clone() }).is_err();
    if any_fits(Request { is_64: !is_64, ..request.clone() }) && !needs_64 {
        let uses_word =
            matches!(mnemonic, Mnemonic::Push | Mnemonic::Pop | Mnemonic::Call | Mnemonic::Jmp);
        return if uses_word && is_64 {
            Mismatch::NarrowStackOperand
        } else {
            Mismatch::WrongMode(is_64)
        };
    }

    let sizes: Vec<usize> = operands.iter().filter_map(size_of).collect();
    if size != 0 && any_fits(Request { size: 0, ..request.clone() }) {
        return suffix_differs(request);
    }
    let with = |index: usize, operand: Operand| {
        let mut changed = Request { size: 0, ..request.clone() };
        changed.operands[index] = operand;
        any_fits(changed)
    };
    let with_register = |index| {
        let registers = [Register::AL, Register::AX, Register::EAX, Register::RAX, Register::XMM0];
        registers.into_iter().any(|register| with(index, register.into()))
    };
    let is_shift = forms.iter().any(|form| form.slots.contains(&Slot::Fixed(Register::CL)));
    let last = operands.len().saturating_sub(1);
    if is_shift && with(last, Register::CL.into()) {
        return Mismatch::ShiftCount { index: last };
    }
    if let [Operand::Immediate(_), _, ..] = operands[..] {
        return Mismatch::ConstantDestination;
    }
    if let Some(index) = (0..operands.len())
        .find(|&index| matches!(operands[index], Operand::Immediate(_)) && with_register(index))
    {
        return Mismatch::ConstantOperand { index };
    }
    let needs_register = |form: &Form| matches!(form.slots[0], Slot::Register(..));
    if let [Operand::Memory(_), _, ..] = operands[..]
        && forms.iter().filter(|form| form.count > 1).all(needs_register)
    {
        return Mismatch::DestinationNotRegister;
    }
    let memory = Memory::absolute(0).into();
    let takes_only_memory = |&index: &usize| !with_register(index) && with(index, memory);
    match ((0..operands.len()).find(takes_only_memory), &sizes[..]) {
        (Some(index), _) if !matches!(operands[index], Operand::Memory(_)) => {
            Mismatch::NeedsMemory { index }
        }
        _ if operands.iter().any(|o| matches!(o, Operand::Register(r) if !r.is_gpr())) => {
            Mismatch::NoForm
        }
        _ if matches!(mnemonic, Mnemonic::Movzx | Mnemonic::Movsx) => Mismatch::NoForm,
        (_, &[to, from]) if to != from && wishes.syntax == Syntax::Att => {
            Mismatch::SizesDiffer(from, to)
        }
        (_, &[to, from]) if to != from => Mismatch::SizesDiffer(to, from),
        (_, &[size, ..]) => Mismatch::NoSuchSize(size),
        _ => Mismatch::NoForm,
    }
}

fn size_of(operand: &Operand) -> Option<usize> {
    match operand {
        Operand::Register(register) => Some(register.size()),
        Operand::Memory(memory) if memory.size != 0 => Some(memory.size.into()),
        _ => None,
    }
}

fn suffix_differs(request: &Request) -> Mismatch {
    let suffix = usize::from(request.size);
    let mut operands = request.operands.iter().enumerate();
    let found = operands.find_map(|(index, operand)| match *operand {
        Operand::Register(register) if register.is_gpr() && register.size() != suffix => {
            Some(Mismatch::SuffixDiffers { suffix, register, index })
        }
        _ => None,
    });
    found.unwrap_or(Mismatch::NoSuchSize(suffix))
}

fn operand_count(forms: &[Form], given: usize) -> Mismatch {
    let counts = (0..=4).filter(|&count| forms.iter().any(|form| form.count == count));
    let counts = counts.map(|count| count.to_string()).collect::<Vec<_>>().join(" or ");
    let expected = match counts.as_str() {
        "0" => "no operands".to_owned(),
        "1" => "1 operand".to_owned(),
        _ => format!("{counts} operands"),
    };
    Mismatch::OperandCount { expected, given }
}
