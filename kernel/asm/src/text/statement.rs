//! An instruction as it was written, and the names whose meaning depends on its operands.

use std::ops::Range;

use iced_x86::{Mnemonic, Register};
use program::Syntax;
use smallvec::SmallVec;

use super::mnemonic::{Family, Name, STRINGS};
use super::problem::{Error, Problem};
use crate::encode::{ADDRESS_SIZE, Mismatch, Width, Wishes};
use crate::instruction::{Instruction, Operand, segment_prefix};

/// No program has memory below this address.
const FIRST_PAGE_END: i64 = 4096;

/// An instruction while it is being read.
pub struct Statement {
    pub instruction: Instruction,
    pub wishes: Wishes,
    /// Where each operand is written.
    pub ranges: SmallVec<[Range<usize>; 3]>,
    /// The size written on a constant, as in `mov [x], byte 1`.
    pub immediate_size: u8,
}

impl Statement {
    pub fn locate(&self, mismatch: Mismatch, whole: Range<usize>) -> Box<Error> {
        let is_as_written = self.ranges.len() == self.instruction.operands.len();
        let operand = mismatch.operand().filter(|_| is_as_written);
        let range = operand.and_then(|index| self.ranges.get(index).cloned());
        Problem::from(mismatch).at(range.unwrap_or(whole))
    }

    /// `mov 5, %eax` reads address 5.
    pub fn forgotten_dollar(&self, text: &str) -> Option<Box<Error>> {
        let Instruction { mnemonic, operands, .. } = &self.instruction;
        let (Some(Operand::Memory(source)), Some(range)) = (operands.last(), self.ranges.last())
        else {
            return None;
        };
        let is_bare = [source.segment, source.base, source.index] == [Register::None; 3];
        let is_low = source
            .displacement
            .constant()
            .is_some_and(|at| (-FIRST_PAGE_END..FIRST_PAGE_END).contains(&at));
        // Compilers write `movl 0, %eax` for a null pointer that they see being read.
        let is_read = (operands.len() > 1 || matches!(mnemonic, Mnemonic::Push | Mnemonic::Int))
            && *mnemonic != Mnemonic::Lea;
        (self.wishes.syntax == Syntax::Att && is_bare && is_low && is_read)
            .then(|| Problem::MissingDollar(text[range.clone()].to_owned()).at(range.clone()))
    }

    /// Settles the names whose meaning depends on the operands or on the target.
    pub fn complete(&mut self, name: Name, is_64: bool) -> Result<(), Mismatch> {
        self.apply_immediate_size();
        let has_register = |wanted: fn(Register) -> bool| {
            self.instruction
                .operands
                .iter()
                .any(|it| matches!(it, Operand::Register(r) if wanted(*r)))
        };
        let has_vector = has_register(|register| register.is_xmm() || register.is_mm());
        let string = STRINGS.iter().find(|(_, sizes)| sizes.contains(&name.mnemonic));
        let extends = string.is_some_and(|it| it.0 == "movs") && has_register(Register::is_gpr);
        match (name.family, string) {
            (Family::Absolute, _) => {
                self.wishes.displacement = Width::Exactly(if is_64 { 8 } else { 4 });
                if let [Operand::Register(to), Operand::Immediate(_)] =
                    self.instruction.operands[..]
                {
                    self.wishes.immediate = Width::Exactly(to.size() as u8);
                }
            }
            (Family::Extend(from), _) => self.extend_from(from)?,
            (Family::Compare(number), _) => {
                self.instruction.operands.push(i32::from(number).into())
            }
            (Family::WordSized, _) => self.size_by_target(is_64),
            // With a register, `movsb` and `movsw` are sign extensions.
            (_, Some((_, sizes))) if extends => {
                let power = sizes.iter().position(|&it| it == name.mnemonic).unwrap_or(0);
                self.instruction.mnemonic = Mnemonic::Movsx;
                let from = std::mem::take(&mut self.wishes.size).max(1 << power);
                self.extend_from(from as u8)?;
            }
            (family, Some((_, sizes))) if !has_vector => {
                let size = self.take_implied_operands(is_64)?;
                if family == Family::String {
                    let power = [1, 2, 4, 8].iter().position(|&it| it == size);
                    self.instruction.mnemonic =
                        sizes[power.ok_or(Mismatch::SizeUnknown { index: 0 })?];
                }
            }
            _ if name.mnemonic == Mnemonic::Movq
                && !has_vector
                && self.wishes.syntax != Syntax::Nasm =>
            {
                (self.instruction.mnemonic, self.wishes.size) = (Mnemonic::Mov, 8);
            }
            _ if name.mnemonic == Mnemonic::Xlatb => {
                self.take_implied_operands(is_64)?;
            }
            _ if self.wishes.syntax == Syntax::Att => self.reverse_x87(),
            _ => {}
        }
        Ok(())
    }

    fn apply_immediate_size(&mut self) {
        let (size, mnemonic) = (self.immediate_size, self.instruction.mnemonic);
        match &mut self.instruction.operands[..] {
            _ if size == 0 => {}
            [Operand::Memory(memory), Operand::Immediate(_)] if memory.size == 0 => {
                memory.size = size
            }
            [Operand::Immediate(_)] if size == 2 && mnemonic == Mnemonic::Push => {
                self.wishes.size = 2
            }
            _ if size == 1 && !matches!(mnemonic, Mnemonic::Mov | Mnemonic::Test) => {
                self.wishes.immediate = Width::Exactly(1);
            }
            _ => {}
        }
    }

    fn extend_from(&mut self, size: u8) -> Result<(), Mismatch> {
        match self.instruction.operands.get_mut(1) {
            Some(Operand::Memory(memory)) => memory.size = size,
            Some(&mut Operand::Register(register)) if register.size() != size.into() => {
                return Err(Mismatch::SuffixDiffers { suffix: size.into(), register, index: 1 });
            }
            _ => {}
        }
        Ok(())
    }

    fn size_by_target(&mut self, is_64: bool) {
        use Mnemonic::*;
        let sizes = match self.instruction.mnemonic {
            Pushf => [Pushf, Pushfd, Pushfq],
            Popf => [Popf, Popfd, Popfq],
            Pusha => [Pusha, Pushad, Pushad],
            Popa => [Popa, Popad, Popad],
            _ => [Iret, Iretd, Iretd],
        };
        self.instruction.mnemonic = match std::mem::take(&mut self.wishes.size) {
            2 => sizes[0],
            0 if is_64 => sizes[2],
            _ => sizes[1],
        };
    }

    /// The operands of a string instruction say only its prefixes, and its size, which this gives.
    fn take_implied_operands(&mut self, is_64: bool) -> Result<usize, Mismatch> {
        let mut size = usize::from(std::mem::take(&mut self.wishes.size));
        let (mut segment, mut is_narrow) = (None, false);
        for operand in self.instruction.operands.drain(..) {
            match operand {
                Operand::Register(Register::DX) => {}
                Operand::Register(register) => size = size.max(register.size()),
                Operand::Memory(memory) => {
                    size = size.max(memory.size.into());
                    is_narrow |= is_64 && memory.base.is_gpr32();
                    if memory.base.is_gpr16() {
                        return Err(Mismatch::NotAnAddressRegister(memory.base));
                    }
                    let is_destination = memory.base.full_register() == Register::RDI;
                    if !is_destination && memory.segment != Register::DS {
                        segment = segment.or(segment_prefix(memory.segment));
                    }
                }
                Operand::Immediate(_) => return Err(Mismatch::NoForm),
            }
        }
        self.wishes.prefixes.extend(segment.into_iter().chain(is_narrow.then_some(ADDRESS_SIZE)));
        Ok(size)
    }

    /// AT&T's first assembler mixed up `fsub` and `fsubr` where the result is not in `st(0)`, and
    /// all have kept to that.
    fn reverse_x87(&mut self) {
        use Mnemonic::*;
        let Instruction { mnemonic, operands, .. } = &mut self.instruction;
        let is_into_other = match operands[..] {
            [Operand::Register(to), _] => to != Register::ST0,
            _ => operands.is_empty(),
        };
        let always = [[Fsubp, Fsubrp], [Fdivp, Fdivrp]];
        let sometimes = [[Fsub, Fsubr], [Fdiv, Fdivr]].into_iter().filter(|_| is_into_other);
        if let Some([one, other]) =
            always.into_iter().chain(sometimes).find(|pair| pair.contains(mnemonic))
        {
            *mnemonic = if *mnemonic == one { other } else { one };
        }
    }
}
