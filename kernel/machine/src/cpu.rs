//! The registers of all three targets.

use program::Target;

use crate::float::{Fpu, Sse};
use crate::word::{Tag, Word};
use crate::x86::flags::Flags;

/// A general register, by its number in the encoding. On i386 `RAX` is eax.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Register(pub u8);

impl Register {
    pub const RAX: Register = Register(0);
    pub const RCX: Register = Register(1);
    pub const RDX: Register = Register(2);
    pub const RBX: Register = Register(3);
    pub const RSP: Register = Register(4);
    pub const RBP: Register = Register(5);
    pub const RSI: Register = Register(6);
    pub const RDI: Register = Register(7);
    pub const R8: Register = Register(8);
    pub const R9: Register = Register(9);
    pub const R10: Register = Register(10);
    pub const R11: Register = Register(11);
    pub const R12: Register = Register(12);
    pub const R13: Register = Register(13);
    pub const R14: Register = Register(14);
    pub const R15: Register = Register(15);
    pub const CS107_RV: Register = Register(29);
    pub const CS107_SP: Register = Register(30);
    /// Those in which x86-64 passes a function's first integers and pointers.
    pub const ARGUMENTS: [Register; 6] =
        [Register::RDI, Register::RSI, Register::RDX, Register::RCX, Register::R8, Register::R9];
    /// Stands for a base or an index that an address does without.
    pub(crate) const ZERO: Register = Register(32);
    /// The base of `%fs` on x86-64 and of `%gs` on i386.
    pub(crate) const THREAD_BLOCK: Register = Register(33);

    pub fn stack_pointer(target: Target) -> Register {
        if target == Target::Cs107 { Register::CS107_SP } else { Register::RSP }
    }

    /// Where a function leaves an integer or a pointer.
    pub fn result(target: Target) -> Register {
        if target == Target::Cs107 { Register::CS107_RV } else { Register::RAX }
    }

    /// The name of the whole register, without `%`.
    pub fn name(self, target: Target) -> String {
        const STEMS: [&str; 8] = ["ax", "cx", "dx", "bx", "sp", "bp", "si", "di"];
        match (target, STEMS.get(self.index())) {
            (Target::Cs107, _) if self == Register::CS107_RV => "RV".to_owned(),
            (Target::Cs107, _) if self == Register::CS107_SP => "SP".to_owned(),
            (Target::Cs107, _) => format!("R{}", self.0),
            (Target::I386, Some(stem)) => format!("e{stem}"),
            (Target::X86_64, Some(stem)) => format!("r{stem}"),
            (_, None) => format!("r{}", self.0),
        }
    }

    #[inline(always)]
    pub(crate) fn index(self) -> usize {
        usize::from(self.0)
    }
}

/// Far more than there are, so that no number needs a bounds check.
const COUNT: usize = 256;

#[derive(Clone)]
pub(crate) struct Cpu {
    pub values: [u64; COUNT],
    pub tags: [Tag; COUNT],
    pub pc: u64,
    pub flags: Flags,
    pub fpu: Fpu,
    pub sse: Sse,
}

impl Default for Cpu {
    fn default() -> Cpu {
        let (pc, flags, fpu, sse) = Default::default();
        Cpu { values: [0; COUNT], tags: [Tag::NONE; COUNT], pc, flags, fpu, sse }
    }
}

impl Cpu {
    #[inline(always)]
    pub fn value(&self, register: Register) -> u64 {
        self.values[register.index()]
    }

    #[inline(always)]
    pub fn get(&self, register: Register) -> Word {
        Word { value: self.value(register), tag: self.tags[register.index()] }
    }

    #[inline(always)]
    pub fn set(&mut self, register: Register, word: Word) {
        self.values[register.index()] = word.value;
        self.tags[register.index()] = word.tag;
    }
}
