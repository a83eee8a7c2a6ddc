//! One instruction as it runs on the careful path, and checked access to its operands.

use iced_x86::{Instruction, OpKind, Register as Named};

use super::decode::Decoded;
use crate::checks::marks::Flow;
use crate::cpu::{Cpu, Register};
use crate::finding::Fault;
use crate::word::{Tag, Word, mask};
use crate::{Machine, Reading};

/// The program counter stays the instruction's own until it is done.
pub(crate) struct Execution<'a> {
    pub machine: &'a mut Machine,
    pub decoded: &'a Decoded,
    pub instruction: &'a Instruction,
    pub flow: Flow,
}

/// The whole register that holds a named part of one, and how far up the part lies.
#[inline]
pub(crate) fn locate(named: Named) -> (Register, u32) {
    let is_high_byte = (Named::AH..=Named::BH).contains(&named);
    (Register(named.full_register().number() as u8), if is_high_byte { 8 } else { 0 })
}

impl Cpu {
    /// Writes the low `size` bytes, as x86 does: 4 of them clear the rest, and fewer keep it.
    #[inline(always)]
    pub(crate) fn set_low(&mut self, register: Register, size: usize, word: Word) {
        let kept = if size < 4 { self.value(register) & !mask(size) } else { 0 };
        self.set(register, Word { value: kept | word.value & mask(size), tag: word.tag });
    }
}

impl Execution<'_> {
    /// A general register of any size. Only a whole one has a pointer's tag.
    pub fn register(&self, named: Named) -> Word {
        let (register, shift) = locate(named);
        let word = self.machine.cpu.get(register);
        let value = word.value >> shift & mask(named.size());
        Word { value, tag: self.tag_at_size(word.tag, named.size(), shift == 0) }
    }

    pub fn set_register(&mut self, named: Named, word: impl Into<Word>) {
        let (register, shift) = locate(named);
        let Word { value, tag } = word.into();
        if shift == 0 {
            let tag = self.tag_at_size(tag, named.size(), true);
            self.machine.cpu.set_low(register, named.size(), Word { value, tag });
        } else {
            let low = self.machine.cpu.value(register) & 0xff;
            self.machine.cpu.set_low(register, 2, (value << shift | low).into());
        }
    }

    fn tag_at_size(&self, tag: Tag, size: usize, is_low: bool) -> Tag {
        let is_copied = is_low && self.decoded.notes.reading == Reading::Copy;
        tag.at_width(size == self.machine.word, is_copied)
    }

    /// The memory operand's address as `lea` gives it.
    pub fn effective_address(&self) -> Word {
        let instruction = self.instruction;
        let mut address = Word::from(instruction.memory_displacement64());
        let mut size = self.machine.word;
        let (base, index) = (instruction.memory_base(), instruction.memory_index());
        for (named, scale) in [(base, 1), (index, instruction.memory_index_scale())] {
            if named.is_gpr() {
                let Word { value, tag } = self.register(named);
                address.value = address.value.wrapping_add(value.wrapping_mul(scale.into()));
                address.tag = address.tag.indexed(tag, scale);
                size = if named.size() > 1 { named.size() } else { size };
            }
        }
        // An index into the frame may be a distance between pointers that has kept a tag.
        if base.full_register() == Named::RBP && !self.decoded.notes.is_assembly() {
            address.tag = Tag::NONE;
        }
        if self.decoded.displacement_tag != Tag::NONE {
            address.tag = self.decoded.displacement_tag;
        }
        address.value &= mask(size);
        address
    }

    /// The memory operand's address, with its segment's base.
    pub fn address(&self) -> Word {
        let address = self.effective_address();
        match self.instruction.segment_prefix() {
            Named::FS | Named::GS => self
                .machine
                .wrap(address.value.wrapping_add(self.machine.cpu.value(Register::THREAD_BLOCK)))
                .into(),
            _ => address,
        }
    }

    /// In bytes. An immediate has none of its own.
    pub fn size(&self, operand: u32) -> usize {
        match self.instruction.op_kind(operand) {
            OpKind::Register => self.instruction.op_register(operand).size(),
            _ => self.instruction.memory_size().size(),
        }
    }

    /// A general register, a memory operand of up to 8 bytes, or a sign-extended immediate.
    pub fn operand(&mut self, operand: u32) -> Result<Word, Fault> {
        match self.instruction.op_kind(operand) {
            OpKind::Register => Ok(self.register(self.instruction.op_register(operand))),
            OpKind::Memory => self.load(self.address(), self.size(operand)),
            _ => {
                let value = self.instruction.immediate(operand);
                Ok(Word { value, tag: self.decoded.immediate_tag })
            }
        }
    }

    pub fn set_operand(&mut self, operand: u32, word: impl Into<Word>) -> Result<(), Fault> {
        if self.instruction.op_kind(operand) == OpKind::Register {
            self.set_register(self.instruction.op_register(operand), word);
            return Ok(());
        }
        self.store(self.address(), self.size(operand), word.into())
    }

    pub fn load(&mut self, pointer: Word, size: usize) -> Result<Word, Fault> {
        self.check_stack(pointer, size, false);
        self.machine.load_as(pointer, size, self.decoded.notes.reading)
    }

    pub fn store(&mut self, pointer: Word, size: usize, word: Word) -> Result<(), Fault> {
        self.check_stack(pointer, size, true);
        self.machine.store(pointer, size, word)
    }

    /// For operands of more than 8 bytes.
    pub fn read(&mut self, pointer: Word, into: &mut [u8]) -> Result<(), Fault> {
        self.check_stack(pointer, into.len(), false);
        self.machine.read(pointer, into, self.decoded.notes.reading)
    }

    pub fn write(&mut self, pointer: Word, bytes: &[u8]) -> Result<(), Fault> {
        self.check_stack(pointer, bytes.len(), true);
        self.machine.write(pointer, bytes)
    }

    fn check_stack(&mut self, pointer: Word, size: usize, write: bool) {
        if self.decoded.notes.is_assembly() {
            self.machine.check_above_stack_pointer(pointer.value, size as u64, write);
        }
    }

    /// Goes on from there instead of from the next instruction.
    pub fn jump(&mut self, target: u64) {
        self.flow = Flow::Local(self.machine.wrap(target));
    }
}
