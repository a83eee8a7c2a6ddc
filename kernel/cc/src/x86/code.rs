//! Instructions whose registers and stack slots are not yet chosen.

use asm::Label;
use iced_x86::Mnemonic;

use super::body::SlotId;
use super::register::{Reg, Registers};

#[derive(Clone, Copy, Debug)]
pub struct Instruction {
    pub form: Form,
    pub mnemonic: Mnemonic,
    /// The destination comes first.
    pub operands: [Operand; 3],
    /// Real registers that it uses without naming them.
    pub reads: Registers,
    pub writes: Registers,
    pub check: Check,
    /// Where in the sources it comes from.
    pub position: u32,
    pub starts_statement: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    /// Copies the second operand to the first, by whichever instruction suits the two.
    Move,
    /// Writes the first operand and reads the rest.
    Define,
    /// The first operand becomes the second combined with the third.
    Combine,
    /// Reads every operand, and changes the first.
    Modify,
    Read,
    /// Zeroes a register by combining it with itself.
    Clear,
    /// A string instruction with `rep`.
    Repeat,
    Label(Label),
    Jump(Label),
    Branch(Condition, Label),
    /// Jumps through its operand to one of the labels of the body's table with this index.
    Dispatch(u32),
    /// No code: the comparisons that follow lead to the labels of this table. To gcc they are one step.
    Fork(u32),
    /// The body's `asm` statement with this index.
    Assembly(u32),
    /// A label that only the debug information uses.
    Position(Label),
    /// No code: the register is in use from here.
    Reserve,
    /// No code: the register is in use up to here.
    Keep,
    /// No code: tells the checks about the value in the register.
    Note(Note),
}

/// What the checks must know about an instruction; see [`program::Mark`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Check {
    None,
    Copy,
    BitField,
    Signed,
    CrossProduct { is_first: bool },
    NoResult,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Note {
    /// The operand, which may be a constant, is a subscript. A variable length names its slot.
    Index {
        access: u32,
        length: program::mark::ElementCount,
        stride: u32,
    },
    Product(i32),
    Narrow(u32),
    Widen,
    Forget,
    UsedAs(program::types::TypeId),
    DynamicSize,
    Dynamic {
        slot: Option<SlotId>,
        size: Option<u32>,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operand {
    None,
    /// With its size in bytes, as for `Memory`.
    Register(Reg, u8),
    Memory(Memory, u8),
    Immediate(i64),
    Address(Label, i32),
    /// `st(n)`
    Float(u8),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Memory {
    pub anchor: Anchor,
    pub base: Option<Reg>,
    pub index: Option<Reg>,
    pub scale: u8,
    pub offset: i32,
    /// For an array element with checked subscripts, its number from 1; else 0.
    pub access: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Anchor {
    None,
    Slot(SlotId),
    Label(Label),
    /// The thread's copy of the canary.
    Guard,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Use {
    Read,
    Write,
    Both,
}

impl Memory {
    pub fn anchored(anchor: Anchor) -> Memory {
        Memory { anchor, base: None, index: None, scale: 1, offset: 0, access: 0 }
    }

    pub fn slot(slot: SlotId) -> Memory {
        Memory::anchored(Anchor::Slot(slot))
    }

    pub fn at(base: Reg) -> Memory {
        Memory { base: Some(base), ..Memory::anchored(Anchor::None) }
    }

    pub fn plus(self, bytes: i32) -> Memory {
        Memory { offset: self.offset.wrapping_add(bytes), ..self }
    }

    pub fn sized(self, size: u8) -> Operand {
        Operand::Memory(self, size)
    }
}

impl Reg {
    pub fn sized(self, size: u8) -> Operand {
        Operand::Register(self, size)
    }
}

impl Operand {
    pub fn is_memory(&self) -> bool {
        matches!(self, Operand::Memory(..))
    }

    pub fn register(&self) -> Option<Reg> {
        if let Operand::Register(register, _) = *self { Some(register) } else { None }
    }
}

impl Instruction {
    pub fn new(form: Form, mnemonic: Mnemonic, given: &[Operand]) -> Instruction {
        let mut operands = [Operand::None; 3];
        operands[..given.len()].copy_from_slice(given);
        Instruction {
            form,
            mnemonic,
            operands,
            reads: 0,
            writes: 0,
            check: Check::None,
            position: 0,
            starts_statement: false,
        }
    }

    pub fn makes_code(&self) -> bool {
        use Form::{Fork, Keep, Label, Note, Position, Reserve};
        !matches!(self.form, Label(_) | Position(_) | Fork(_) | Reserve | Keep | Note(_))
    }

    pub fn use_of(&self, operand: usize) -> Use {
        match self.form {
            _ if operand > 0 => Use::Read,
            Form::Move | Form::Define | Form::Combine | Form::Clear | Form::Reserve => Use::Write,
            Form::Modify => Use::Both,
            // These change what the checks know of the register.
            Form::Note(Note::Narrow(_) | Note::Widen | Note::Forget | Note::Dynamic { .. }) => {
                Use::Both
            }
            _ => Use::Read,
        }
    }

    pub fn is_commutative(&self) -> bool {
        use Mnemonic::*;
        matches!(self.mnemonic, Add | Imul | And | Or | Xor | Addsd | Addss | Mulsd | Mulss)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Condition {
    Equal,
    NotEqual,
    Less,
    GreaterOrEqual,
    Greater,
    LessOrEqual,
    Below,
    AboveOrEqual,
    Above,
    BelowOrEqual,
    Sign,
    NoSign,
    Parity,
    NoParity,
}

/// Each condition, beside its opposite, with the instructions that jump and set a byte on it.
const CONDITIONS: [(Condition, Mnemonic, Mnemonic); 14] = {
    use Condition::*;
    use Mnemonic::*;
    [
        (Equal, Je, Sete),
        (NotEqual, Jne, Setne),
        (Less, Jl, Setl),
        (GreaterOrEqual, Jge, Setge),
        (Greater, Jg, Setg),
        (LessOrEqual, Jle, Setle),
        (Below, Jb, Setb),
        (AboveOrEqual, Jae, Setae),
        (Above, Ja, Seta),
        (BelowOrEqual, Jbe, Setbe),
        (Sign, Js, Sets),
        (NoSign, Jns, Setns),
        (Parity, Jp, Setp),
        (NoParity, Jnp, Setnp),
    ]
};

impl Condition {
    pub fn opposite(self) -> Condition {
        CONDITIONS[self as usize ^ 1].0
    }

    pub fn jump(self) -> Mnemonic {
        CONDITIONS[self as usize].1
    }

    pub fn set(self) -> Mnemonic {
        CONDITIONS[self as usize].2
    }
}
