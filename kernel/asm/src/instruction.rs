//! An x86 instruction as data. Operands stand in Intel's order: the destination is first.

use iced_x86::{Mnemonic, Register};
use smallvec::SmallVec;

/// A place or a symbol of one [`crate::Builder`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Label(pub(crate) u32);

/// `label - minus + addend`
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Value {
    pub label: Option<Label>,
    /// Must lie in the same section as `label`, or as the field that holds the value.
    pub minus: Option<Label>,
    pub addend: i64,
    pub via: Via,
}

/// The `@` modifiers of position-independent code.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Via {
    #[default]
    Direct,
    Plt,
    GotPcRel,
    Got,
    GotOff,
}

impl Value {
    pub fn new(label: Label, addend: i64) -> Value {
        Value { label: Some(label), addend, ..Value::default() }
    }

    pub fn difference(label: Label, minus: Label) -> Value {
        Value { minus: Some(minus), ..label.into() }
    }

    pub fn plus(self, addend: i64) -> Value {
        Value { addend: self.addend.wrapping_add(addend), ..self }
    }

    pub fn constant(self) -> Option<i64> {
        (self.label.is_none() && self.minus.is_none()).then_some(self.addend)
    }
}

impl From<i64> for Value {
    fn from(addend: i64) -> Value {
        Value { addend, ..Value::default() }
    }
}

impl From<i32> for Value {
    fn from(addend: i32) -> Value {
        i64::from(addend).into()
    }
}

impl From<Label> for Value {
    fn from(label: Label) -> Value {
        Value::new(label, 0)
    }
}

/// `segment:[base + index * scale + displacement]`; an absent register is `Register::None`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Memory {
    pub segment: Register,
    /// With `Register::RIP`, a label in the displacement is reached relative to the instruction.
    pub base: Register,
    pub index: Register,
    pub scale: u8,
    pub displacement: Value,
    /// In bytes; 0 leaves it to the other operands.
    pub size: u8,
}

impl Memory {
    pub fn at(base: Register, displacement: impl Into<Value>) -> Memory {
        Memory {
            segment: Register::None,
            base,
            index: Register::None,
            scale: 1,
            displacement: displacement.into(),
            size: 0,
        }
    }

    pub fn absolute(address: impl Into<Value>) -> Memory {
        Memory::at(Register::None, address)
    }

    pub fn indexed(self, index: Register, scale: u8) -> Memory {
        Memory { index, scale, ..self }
    }

    pub fn in_segment(self, segment: Register) -> Memory {
        Memory { segment, ..self }
    }

    pub fn sized(self, size: u8) -> Memory {
        Memory { size, ..self }
    }

    pub fn plus(self, bytes: i64) -> Memory {
        Memory { displacement: self.displacement.plus(bytes), ..self }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Operand {
    Register(Register),
    /// A number, an address, or the target of a jump or call.
    Immediate(Value),
    Memory(Memory),
}

impl From<Register> for Operand {
    fn from(register: Register) -> Operand {
        Operand::Register(register)
    }
}

impl From<Memory> for Operand {
    fn from(memory: Memory) -> Operand {
        Operand::Memory(memory)
    }
}

impl<T: Into<Value>> From<T> for Operand {
    fn from(value: T) -> Operand {
        Operand::Immediate(value.into())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(u8)]
pub enum Prefix {
    Lock = 0xf0,
    Repne = 0xf2,
    Rep = 0xf3,
}

/// String instructions (`Mnemonic::Stosq`) need no operands, and `st(0)` may be left out where
/// assemblers allow it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Instruction {
    pub prefix: Option<Prefix>,
    pub mnemonic: Mnemonic,
    pub operands: SmallVec<[Operand; 3]>,
}

impl Instruction {
    pub fn new(mnemonic: Mnemonic, operands: impl IntoIterator<Item = Operand>) -> Instruction {
        Instruction { prefix: None, mnemonic, operands: operands.into_iter().collect() }
    }

    pub fn with_prefix(self, prefix: Prefix) -> Instruction {
        Instruction { prefix: Some(prefix), ..self }
    }
}

pub(crate) fn segment_prefix(segment: Register) -> Option<u8> {
    match segment {
        Register::ES => Some(0x26),
        Register::CS => Some(0x2e),
        Register::SS => Some(0x36),
        Register::DS => Some(0x3e),
        Register::FS => Some(0x64),
        Register::GS => Some(0x65),
        _ => None,
    }
}
