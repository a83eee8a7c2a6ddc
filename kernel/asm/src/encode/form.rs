//! One way to encode an instruction. The build script fills tables of these from iced-x86.

use iced_x86::Register;

#[derive(Clone, Copy, Debug)]
pub struct Form {
    pub slots: [Slot; 4],
    pub count: u8,
    pub in_32: bool,
    pub in_64: bool,
    /// Sizes are in bytes, and 0 where the form has none.
    pub operand_size: u8,
    pub address_size: u8,
    pub memory_size: u16,
    /// What an AT&T suffix on this form says.
    pub suffix_size: u16,
    /// Has an unusual operand size that no operand shows, as `pushw $1` has.
    pub only_by_suffix: bool,
    /// REX.W or VEX.W.
    pub wide: bool,
    pub vex_length: Option<u8>,
    /// Starts with `fwait`.
    pub waits: bool,
    pub lockable: bool,
    /// The prefix that is part of the opcode, or 0.
    pub prefix: u8,
    /// 0, or 1 to 3 for the escapes `0f`, `0f 38` and `0f 3a`.
    pub map: u8,
    pub opcode: u16,
    pub opcode_length: u8,
    /// The part of the opcode that stands in ModRM's `reg`.
    pub group: Option<u8>,
}

impl Form {
    pub fn has_modrm(&self) -> bool {
        self.slots.iter().any(|slot| {
            matches!(
                slot,
                Slot::Register(_, Field::Reg | Field::Rm)
                    | Slot::RegisterOrMemory(_)
                    | Slot::Memory
            )
        })
    }
}

/// What an operand may be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Slot {
    None,
    Register(Class, Field),
    RegisterOrMemory(Class),
    Fixed(Register),
    Memory,
    /// A bare address, as in `mov eax, [address]`.
    MemoryOffset,
    /// `bytes` long, and sign-extended to `extended` bytes.
    Immediate {
        bytes: u8,
        extended: u8,
    },
    /// The count of `shl eax, 1`.
    One,
    Branch(u8),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    Byte,
    Word,
    Long,
    Quad,
    Segment,
    Control,
    Debug,
    Float,
    Mmx,
    Xmm,
    Ymm,
}

/// Where a register's number goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Field {
    Reg,
    Rm,
    Opcode,
    Vvvv,
    Is4,
}
