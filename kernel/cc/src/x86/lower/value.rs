//! Scalar values, and how they become operands.

use iced_x86::Mnemonic;
use program::types::{Float, Type, TypeId};

use super::Lowering;
use super::integer::addition;
use crate::x86::body::Virtual;
use crate::x86::code::{Anchor, Check, Form, Memory, Note, Operand};
use crate::x86::register::Reg;

/// How values of a type are held. Sizes are in bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    /// Pointers too. Above its size, a register holds anything.
    Integer {
        size: u8,
        signed: bool,
    },
    /// `long long` on i386.
    Pair {
        signed: bool,
    },
    Sse(u8),
    /// 10 bytes for `long double`.
    X87(u8),
    /// `void`, and whatever is not a scalar.
    Other,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Value {
    Nothing,
    Constant(i64),
    /// The bits of a floating constant.
    Float(u128),
    /// Never changed once it is set, since several operations may read it.
    Register(Reg),
    Pair(Reg, Reg),
    /// In the frame or among the constants, where nothing changes it before it is used.
    Stored(Memory),
    Address(Address),
    /// On the x87 stack, above those with a lower number. Using it takes it off.
    Pushed(usize),
}

/// An address that is known without computing anything.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Address {
    pub anchor: Anchor,
    pub offset: i32,
    /// How many bytes may be reached from it, if fewer than the whole object's.
    pub reach: Option<u32>,
}

impl Class {
    pub const INT: Class = Class::Integer { size: 4, signed: true };

    pub fn size(self) -> u8 {
        match self {
            Class::Integer { size, .. } | Class::Sse(size) | Class::X87(size) => size,
            Class::Pair { .. } => 8,
            Class::Other => 0,
        }
    }

    pub fn is_signed(self) -> bool {
        matches!(self, Class::Integer { signed: true, .. } | Class::Pair { signed: true })
    }

    pub fn is_integer(self) -> bool {
        matches!(self, Class::Integer { .. } | Class::Pair { .. })
    }

    /// Cuts a number to this class's size, and extends it again by its sign.
    pub fn wrap(self, value: i64) -> i64 {
        let unused = 64 - 8 * u32::from(self.size());
        if self.is_signed() {
            value << unused >> unused
        } else {
            (value.cast_unsigned() << unused >> unused).cast_signed()
        }
    }
}

impl Value {
    pub fn at(anchor: Anchor) -> Value {
        Value::Address(Address { anchor, offset: 0, reach: None })
    }

    pub fn is_pushed(&self) -> bool {
        matches!(self, Value::Pushed(_))
    }
}

/// The low `size` bytes of a number, as an instruction's signed immediate.
pub fn immediate(value: i64, size: u8) -> Operand {
    Operand::Immediate(Class::Integer { size, signed: true }.wrap(value))
}

impl Lowering<'_, '_> {
    pub(super) fn class(&self, ty: TypeId) -> Class {
        match self.types.get(ty) {
            Type::Pointer(_) => self.word_class(),
            Type::Float(Float::LongDouble) => Class::X87(10),
            Type::Float(kind) if self.word == 4 => Class::X87(kind.size(self.unit.target) as u8),
            Type::Float(kind) => Class::Sse(kind.size(self.unit.target) as u8),
            _ => self.types.integer(ty).map_or(Class::Other, |kind| {
                self.integer_class(kind.size(self.unit.target) as u8, kind.is_signed())
            }),
        }
    }

    pub(super) fn integer_class(&self, size: u8, signed: bool) -> Class {
        if size > self.word { Class::Pair { signed } } else { Class::Integer { size, signed } }
    }

    pub(super) fn word_class(&self) -> Class {
        Class::Integer { size: self.word, signed: false }
    }

    /// An integer as a register, memory or 32-bit immediate operand.
    pub(super) fn operand(&mut self, value: Value, size: u8) -> Operand {
        match value {
            Value::Stored(memory) => memory.sized(size),
            _ => self.register_or_immediate(value, size),
        }
    }

    pub(super) fn register_or_immediate(&mut self, value: Value, size: u8) -> Operand {
        match value {
            Value::Constant(number) if size < 8 || i32::try_from(number).is_ok() => {
                immediate(number, size)
            }
            Value::Address(Address { anchor: Anchor::Label(label), offset, reach: None })
                if size >= 4 =>
            {
                Operand::Address(label, offset)
            }
            _ => self.register(value, size).sized(size),
        }
    }

    pub(super) fn register_or_memory(&mut self, value: Value, size: u8) -> Operand {
        match value {
            Value::Stored(memory) => memory.sized(size),
            _ => self.register(value, size).sized(size),
        }
    }

    /// An integer in a register, which must not be changed.
    pub(super) fn register(&mut self, value: Value, size: u8) -> Reg {
        match value {
            Value::Register(register) | Value::Pair(register, _) => register,
            Value::Stored(memory) => self.copy_of(size, memory.sized(size)),
            Value::Constant(number) => self.copy_of(size.max(4), immediate(number, size.max(4))),
            Value::Float(bits) => self.copy_of(size, immediate(bits as i64, size)),
            Value::Address(address) => self.load_address(address),
            Value::Nothing | Value::Pushed(_) => unreachable!("{value:?} is not an integer"),
        }
    }

    /// An integer in a register that may be changed.
    pub(super) fn own_register(&mut self, value: Value, size: u8) -> Reg {
        match value {
            Value::Register(register) => self.copy_of(size.max(4), register.sized(size.max(4))),
            _ => self.register(value, size),
        }
    }

    fn load_address(&mut self, Address { anchor, offset, reach }: Address) -> Reg {
        let word = self.word;
        let register = match anchor {
            Anchor::Label(label) => self.copy_of(word, Operand::Address(label, offset)),
            _ => {
                let start = self.define(Mnemonic::Lea, word, Memory::anchored(anchor).sized(0));
                if offset != 0 {
                    let (mnemonic, bytes) = addition(offset.into());
                    self.modify(mnemonic, &[start.sized(word), Operand::Immediate(bytes)]);
                }
                start
            }
        };
        if let Some(size) = reach {
            self.note(Note::Narrow(size), register.sized(word));
        }
        register
    }

    /// Reads memory now.
    pub(super) fn fetch(&mut self, memory: Memory, class: Class, check: Check) -> Value {
        let value = match class {
            Class::X87(size) => self.push_x87(Value::Stored(memory), size),
            _ => self.fresh(class),
        };
        match value {
            Value::Register(register) => {
                self.mov(register.sized(class.size()), memory.sized(class.size())).check = check;
            }
            Value::Pair(low, high) => {
                self.mov(low.sized(4), memory.sized(4)).check = check;
                self.mov(high.sized(4), memory.plus(4).sized(4)).check = check;
            }
            _ => self.last().check = check,
        }
        value
    }

    /// Makes a value independent of the variable that holds it.
    pub(super) fn settle(&mut self, value: Value, class: Class) -> Value {
        if let Value::Stored(memory) = value {
            self.fetch(memory, class, Check::None)
        } else {
            value
        }
    }

    /// Writes memory.
    pub(super) fn put(&mut self, memory: Memory, value: Value, class: Class, check: Check) {
        let value = match value {
            Value::Stored(from) => self.fetch(from, class, check),
            _ => value,
        };
        match class {
            Class::Integer { size, .. } => {
                let from = self.register_or_immediate(value, size);
                self.mov(memory.sized(size), from).check = check;
            }
            Class::Pair { .. } => {
                let (low, high) = self.halves(value);
                self.mov(memory.sized(4), low).check = check;
                self.mov(memory.plus(4).sized(4), high).check = check;
            }
            Class::Sse(size) => {
                let from = self.vector(value, size);
                self.mov(memory.sized(size), from.sized(size)).check = check;
            }
            Class::X87(size) => {
                self.push_x87(value, size);
                self.op(Form::Define, Mnemonic::Fstp, &[memory.sized(size)]).check = check;
            }
            Class::Other => {}
        }
    }

    /// Registers for a value that is yet to be set.
    pub(super) fn fresh(&mut self, class: Class) -> Value {
        match class {
            Class::Integer { .. } => Value::Register(self.general()),
            Class::Sse(_) => Value::Register(self.body.add_virtual(Virtual::Vector)),
            Class::Pair { .. } => {
                let (low, high) = self.pair();
                Value::Pair(low, high)
            }
            Class::X87(_) => self.newly_pushed(),
            Class::Other => Value::Nothing,
        }
    }

    /// Sets registers, which may be real ones, or pushes on the x87 stack.
    pub(super) fn set(&mut self, to: Value, value: Value, class: Class) {
        match (to, class) {
            (_, Class::X87(size)) => {
                self.push_x87(value, size);
            }
            (Value::Pair(low, high), _) => {
                let halves = self.halves(value);
                self.mov(low.sized(4), halves.0);
                self.mov(high.sized(4), halves.1);
            }
            (Value::Register(register), Class::Sse(size)) => {
                let from = self.vector_operand(value, size);
                self.mov(register.sized(size), from);
            }
            (Value::Register(register), Class::Integer { size, .. }) => {
                let from = match value {
                    Value::Constant(number) => immediate(number, size.max(4)),
                    _ => self.operand(value, size),
                };
                self.mov(register.sized(size), from);
            }
            _ => {}
        }
    }
}
