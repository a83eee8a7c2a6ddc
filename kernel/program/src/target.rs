//! The machines that code is built for, and the ways their assembly is written.

use std::fmt;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Target {
    #[default]
    X86_64,
    I386,
    Cs107,
}

impl Target {
    pub const ALL: [Target; 3] = [Target::X86_64, Target::I386, Target::Cs107];

    pub fn name(self) -> &'static str {
        match self {
            Target::X86_64 => "x86-64",
            Target::I386 => "i386",
            Target::Cs107 => "cs107",
        }
    }

    /// The size in bytes of a pointer, and of a return address.
    pub fn word(self) -> u64 {
        match self {
            Target::X86_64 => 8,
            Target::I386 | Target::Cs107 => 4,
        }
    }

    /// How many bytes below the stack pointer a function may use.
    pub fn red_zone(self) -> u64 {
        match self {
            Target::X86_64 => 128,
            Target::I386 | Target::Cs107 => 0,
        }
    }

    /// The address that a C function's variables are counted from, given where its return
    /// address lies: the frame pointer, or on CS107 the saved PC.
    pub fn frame_base(self, return_slot: u64) -> u64 {
        match self {
            Target::X86_64 | Target::I386 => return_slot.wrapping_sub(self.word()),
            Target::Cs107 => return_slot,
        }
    }

    /// Where Linux puts things when address randomisation is off, as it is under gdb.
    pub fn addresses(self) -> Addresses {
        match self {
            Target::X86_64 => Addresses {
                text: 0x40_1000,
                libc: 0x7fff_f7dd_0000,
                stack_top: 0x7fff_ffff_f000,
                kernel: 0xffff_8000_0000_0000,
            },
            Target::I386 | Target::Cs107 => Addresses {
                text: 0x0804_9000,
                libc: 0xb7dd_0000,
                stack_top: 0xc000_0000,
                kernel: 0xc000_0000,
            },
        }
    }
}

impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.name())
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Addresses {
    pub text: u64,
    /// Anonymous mappings grow down from here.
    pub libc: u64,
    pub stack_top: u64,
    pub kernel: u64,
}

pub const PAGE_SIZE: u64 = 4096;
pub const STACK_SIZE: u64 = 8 << 20;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Syntax {
    #[default]
    Att,
    Intel,
    Nasm,
}
