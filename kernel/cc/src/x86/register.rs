//! Real and virtual registers.

use iced_x86::Register;

/// Real registers have gcc's numbers, in which a double-word value takes two neighbours.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Reg(pub u32);

/// A set of real registers, one bit each.
pub type Registers = u32;

pub const AX: Reg = Reg(0);
pub const DX: Reg = Reg(1);
pub const CX: Reg = Reg(2);
pub const BX: Reg = Reg(3);
pub const SI: Reg = Reg(4);
pub const DI: Reg = Reg(5);
pub const BP: Reg = Reg(6);
pub const SP: Reg = Reg(7);
pub const XMM0: Reg = Reg(16);

pub const VECTOR: Registers = 0xffff_0000;
/// Those whose low byte i386 can name.
pub const WITH_LOW_BYTE: Registers = 0b1111;

const FIRST_VIRTUAL: u32 = 32;

#[rustfmt::skip]
const NAMES: [[&str; 16]; 4] = [
    ["al", "dl", "cl", "bl", "sil", "dil", "bpl", "spl",
        "r8b", "r9b", "r10b", "r11b", "r12b", "r13b", "r14b", "r15b"],
    ["ax", "dx", "cx", "bx", "si", "di", "bp", "sp",
        "r8w", "r9w", "r10w", "r11w", "r12w", "r13w", "r14w", "r15w"],
    ["eax", "edx", "ecx", "ebx", "esi", "edi", "ebp", "esp",
        "r8d", "r9d", "r10d", "r11d", "r12d", "r13d", "r14d", "r15d"],
    ["rax", "rdx", "rcx", "rbx", "rsi", "rdi", "rbp", "rsp",
        "r8", "r9", "r10", "r11", "r12", "r13", "r14", "r15"],
];

const VECTOR_NAMES: [&str; 16] = [
    "xmm0", "xmm1", "xmm2", "xmm3", "xmm4", "xmm5", "xmm6", "xmm7", "xmm8", "xmm9", "xmm10",
    "xmm11", "xmm12", "xmm13", "xmm14", "xmm15",
];

/// The registers that may hold integers, on a machine with words of this size.
pub fn general(word: u8) -> Registers {
    if word == 8 { 0xff3f } else { 0x3f }
}

pub fn callee_saved(word: u8) -> Registers {
    if word == 8 { 0xf000 | BX.bit() } else { BX.bit() | SI.bit() | DI.bit() }
}

pub fn caller_saved(word: u8) -> Registers {
    general(word) & !callee_saved(word) | VECTOR
}

/// The one that gcc tries first: those that need no saving come before the rest.
pub fn first_choice(free: Registers, word: u8) -> Option<Reg> {
    let unsaved = free & !callee_saved(word);
    members(if unsaved == 0 { free } else { unsaved }).next()
}

pub fn members(mut set: Registers) -> impl Iterator<Item = Reg> {
    std::iter::from_fn(move || {
        let lowest = (set != 0).then(|| Reg(set.trailing_zeros()))?;
        set &= set - 1;
        Some(lowest)
    })
}

impl Reg {
    pub fn virtual_at(index: usize) -> Reg {
        Reg(FIRST_VIRTUAL + index as u32)
    }

    pub fn virtual_index(self) -> Option<usize> {
        self.0.checked_sub(FIRST_VIRTUAL).map(|index| index as usize)
    }

    pub fn named(name: &str) -> Option<Reg> {
        let position = |names: &[&str; 16]| names.iter().position(|&it| it == name);
        let vector = || position(&VECTOR_NAMES).map(|index| index + 16);
        NAMES.iter().find_map(position).or_else(vector).map(|index| Reg(index as u32))
    }

    pub fn bit(self) -> Registers {
        1 << self.0
    }

    pub fn is_vector(self) -> bool {
        (XMM0.0..FIRST_VIRTUAL).contains(&self.0)
    }

    pub fn name(self, size: u8) -> &'static str {
        let index = self.0 as usize % 16;
        if self.is_vector() { VECTOR_NAMES[index] } else { NAMES[size.ilog2() as usize][index] }
    }

    /// Its number in an instruction's encoding.
    pub fn encoding(self) -> u8 {
        *[0, 2, 1, 3, 6, 7, 5, 4].get(self.0 as usize).unwrap_or(&(self.0 as u8 % 16))
    }

    pub fn part(self, size: u8) -> Register {
        let number = u32::from(self.encoding());
        match size {
            _ if self.is_vector() => Register::XMM0 + number,
            1 if number >= 4 => Register::SPL + (number - 4),
            1 => Register::AL + number,
            2 => Register::AX + number,
            4 => Register::EAX + number,
            _ => Register::RAX + number,
        }
    }
}
