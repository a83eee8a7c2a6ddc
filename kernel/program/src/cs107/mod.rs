//! The instruction set of Stanford's CS107 teaching machine.

mod encoding;
mod opcode;

use std::fmt;

pub use encoding::{Constant, Encoded, Relocated, decode, is_call_target, pool_of};
pub use opcode::{Condition, Conversion, Domain, Opcode, Operator, Width};

pub const INSTRUCTION_SIZE: u32 = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Register(u8);

impl Register {
    pub const COUNT: u8 = 32;
    /// R28, which a C function that sizes its frame at run time points at its saved PC.
    pub const FRAME: Register = Register(28);
    pub const RV: Register = Register(29);
    pub const SP: Register = Register(30);
    pub const PC: Register = Register(31);

    /// From the low five bits.
    pub const fn new(number: u8) -> Register {
        Register(number % Register::COUNT)
    }

    pub const fn number(self) -> u8 {
        self.0
    }

    pub fn all() -> impl Iterator<Item = Register> {
        (0..Register::COUNT).map(Register)
    }

    pub fn name(self) -> &'static str {
        [
            "R0", "R1", "R2", "R3", "R4", "R5", "R6", "R7", "R8", "R9", "R10", "R11", "R12", "R13",
            "R14", "R15", "R16", "R17", "R18", "R19", "R20", "R21", "R22", "R23", "R24", "R25",
            "R26", "R27", "R28", "RV", "SP", "PC",
        ][usize::from(self.0)]
    }

    /// In any letter case.
    pub fn named(name: &str) -> Option<Register> {
        Register::all().find(|register| register.name().eq_ignore_ascii_case(name))
    }
}

impl fmt::Display for Register {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.name())
    }
}

/// `A` stands for an address: a symbol before linking, and a [`Relocated`] word after it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Operand<A> {
    Register(Register),
    Integer(i32),
    Float(f32),
    /// `PC+n`, from the instruction itself.
    Relative(i32),
    Address(A),
}

impl<A> Operand<A> {
    pub const ZERO: Operand<A> = Operand::Integer(0);

    pub fn register(&self) -> Option<Register> {
        if let Operand::Register(register) = *self { Some(register) } else { None }
    }
}

impl<A> From<Register> for Operand<A> {
    fn from(register: Register) -> Operand<A> {
        Operand::Register(register)
    }
}

impl<A> From<i32> for Operand<A> {
    fn from(integer: i32) -> Operand<A> {
        Operand::Integer(integer)
    }
}

/// Each [`Opcode`] says what it does with the operands; those it does not use are zero.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Instruction<A> {
    pub opcode: Opcode,
    pub a: Operand<A>,
    pub b: Operand<A>,
    pub c: Operand<A>,
}

impl<A> Instruction<A> {
    pub fn new(
        opcode: Opcode,
        a: impl Into<Operand<A>>,
        b: impl Into<Operand<A>>,
        c: impl Into<Operand<A>>,
    ) -> Instruction<A> {
        Instruction { opcode, a: a.into(), b: b.into(), c: c.into() }
    }

    /// The register that it assigns to.
    pub fn destination(&self) -> Option<Register> {
        self.a.register().filter(|_| self.opcode.assigns())
    }
}
