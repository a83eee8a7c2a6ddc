//! Which target the instructions of a text call for.

use iced_x86::{Mnemonic, Register};
use program::Target;

use crate::encode::needs_64_bits;
use crate::encode::tables::forms;
use crate::instruction::{Instruction, Operand};

/// How many instructions belong in each mode.
#[derive(Clone, Copy, Default)]
pub struct Evidence {
    for_32: usize,
    for_64: usize,
    /// By `bits` or `.code32`.
    pub declared: Option<Target>,
}

impl Evidence {
    pub fn note(&mut self, Instruction { mnemonic, operands, .. }: &Instruction, size: u16) {
        let registers = operands.iter().flat_map(|operand| match *operand {
            Operand::Register(register) => [register, Register::None],
            Operand::Memory(memory) => [memory.base, memory.index],
            Operand::Immediate(_) => [Register::None; 2],
        });
        let forms = forms(*mnemonic);
        let uses_word =
            matches!(mnemonic, Mnemonic::Push | Mnemonic::Pop | Mnemonic::Call | Mnemonic::Jmp);
        let is_narrow = |operand: &Operand| match *operand {
            Operand::Register(register) => {
                register == Register::ESP || (uses_word && register.is_gpr32())
            }
            Operand::Memory(memory) => {
                let has_narrow_address = memory.base.is_gpr32() || memory.index.is_gpr32();
                (has_narrow_address && *mnemonic != Mnemonic::Lea)
                    || (uses_word && memory.size == 4)
            }
            Operand::Immediate(value) => {
                *mnemonic == Mnemonic::Int && value.constant() == Some(0x80)
            }
        };
        let has_wide_suffix = size == 8 && forms.iter().any(|form| form.operand_size == 8);
        let is_stack_work = uses_word || matches!(mnemonic, Mnemonic::Ret | Mnemonic::Leave);
        if registers.into_iter().any(needs_64_bits)
            || has_wide_suffix
            || *mnemonic == Mnemonic::Syscall
            || forms.iter().all(|form| !form.in_32)
        {
            self.for_64 += 1;
        } else if operands.iter().any(is_narrow)
            || (is_stack_work && size == 4)
            || forms.iter().all(|form| !form.in_64)
        {
            self.for_32 += 1;
        }
    }

    /// One 64-bit register rules out i386; 32-bit habits alone rule out x86-64.
    pub fn requires(&self, target: Target) -> bool {
        match (self.declared, target) {
            (Some(declared), _) => declared == target,
            (None, Target::X86_64) => self.for_64 > 0,
            (None, _) => self.for_32 > 0 && self.for_64 == 0,
        }
    }

    /// Whether to try `target`, given how the other one went.
    pub fn calls_for(&self, target: Target, has_assembled: bool) -> bool {
        self.requires(target) || (!has_assembled && self.likeliest() == Some(target))
    }

    /// Where neither target takes all of the text, the greater part decides what is a mistake.
    pub fn likeliest(&self) -> Option<Target> {
        self.declared.or(match (self.for_32, self.for_64) {
            (0, 0) => None,
            (narrow, wide) if narrow > wide => Some(Target::I386),
            _ => Some(Target::X86_64),
        })
    }
}
