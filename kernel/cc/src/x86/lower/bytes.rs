//! Copying and filling blocks of memory, and moving a struct's bytes through registers.

use iced_x86::Mnemonic;

use super::Lowering;
use super::place::Place;
use super::value::{Class, Value, immediate};
use crate::backend::pieces;
use crate::x86::code::{Anchor, Check, Form, Memory, Operand};
use crate::x86::register::{AX, BX, CX, DI, Reg, SI};

impl Lowering<'_, '_> {
    /// Above this, gcc uses a string instruction.
    pub(super) fn most_bytes_moved_singly(&self) -> u64 {
        if self.word == 8 { 256 } else { 64 }
    }

    pub(super) fn copy_bytes(&mut self, to: &Place, from: &Place, size: u64) {
        if size > self.most_bytes_moved_singly() {
            // gcc brings a computed address to esi or edi by way of ebx.
            if self.word == 4 && (to.direct().is_none() || from.direct().is_none()) {
                self.pretend_to_use(BX.bit());
            }
            let [to, from] = [to, from].map(|place| self.address_register(place));
            let rest = self.repeat([Mnemonic::Movsd, Mnemonic::Movsq], size, to, Some(from));
            return self.move_singly(Memory::at(DI), Memory::at(SI), rest);
        }
        let (to, from) = (self.memory_without_index(to), self.memory_without_index(from));
        self.move_singly(to, from, size);
    }

    fn move_singly(&mut self, to: Memory, from: Memory, size: u64) {
        let word = self.word;
        // On i386 only a struct of two words goes through two registers.
        let largest = if word == 8 || size == 8 { 2 * word } else { word };
        for (offset, size) in pieces(size, largest) {
            let (to, from) = (to.plus(offset), from.plus(offset));
            if size <= word {
                let class = Class::Integer { size, signed: false };
                self.put(to, Value::Stored(from), class, Check::Copy);
                continue;
            }
            let (low, high) = self.pair();
            let halves = [(low.sized(word), 0), (high.sized(word), word.into())];
            for (register, offset) in halves {
                self.mov(register, from.plus(offset).sized(word)).check = Check::Copy;
            }
            for (register, offset) in halves {
                self.mov(to.plus(offset).sized(word), register).check = Check::Copy;
            }
        }
    }

    fn address_register(&mut self, place: &Place) -> Reg {
        let address = self.address(place, None);
        self.register(address, self.word)
    }

    /// Runs a string instruction over the whole words, and returns how many bytes are left.
    fn repeat(&mut self, mnemonics: [Mnemonic; 2], size: u64, to: Reg, from: Option<Reg>) -> u64 {
        let word = u64::from(self.word);
        self.mov(CX.sized(4), immediate((size / word) as i64, 4));
        self.mov(DI.sized(self.word), to.sized(self.word));
        if let Some(from) = from {
            self.mov(SI.sized(self.word), from.sized(self.word));
        }
        let source = if from.is_some() { SI } else { AX };
        let instruction = self.op(Form::Repeat, mnemonics[usize::from(word == 8)], &[]);
        instruction.reads = DI.bit() | CX.bit() | source.bit();
        instruction.writes = instruction.reads;
        size % word
    }

    pub(super) fn clear_bytes(&mut self, place: &Place, size: u64) {
        let most_singly = if self.word == 8 { 80 } else { 31 };
        let (memory, rest) = if size > most_singly {
            let start = self.address_register(place);
            self.mov(AX.sized(4), Operand::Immediate(0));

            (Memory::at(DI), self.repeat([Mnemonic::Stosd, Mnemonic::Stosq], size, start, None))
        } else {
            (self.memory(place), size)
        };
        self.store_singly(memory, &vec![0; rest as usize]);
    }

    pub(super) fn store_bytes(&mut self, place: &Place, bytes: &[u8]) {
        if bytes.len() as u64 > self.most_bytes_moved_singly() {
            let constant = Place::anchored(Anchor::Label(self.output.constant(bytes, None)));
            return self.copy_bytes(place, &constant, bytes.len() as u64);
        }
        let memory = self.memory(place);
        self.store_singly(memory, bytes);
    }

    fn store_singly(&mut self, memory: Memory, bytes: &[u8]) {
        for (offset, size) in pieces(bytes.len() as u64, self.word) {
            let piece = &bytes[offset as usize..][..size.into()];
            let number = piece.iter().rfold(0, |number, &byte| number << 8 | i64::from(byte));
            let class = Class::Integer { size, signed: false };
            self.put(memory.plus(offset), Value::Constant(number), class, Check::None);
        }
    }

    /// Up to a word of a struct, in a new register; for the register `like`.
    pub(super) fn load_piece(&mut self, memory: Memory, total: u64, like: Reg) -> Reg {
        let word = self.word;
        let mut gathered = None;
        for (offset, size) in pieces(total.min(word.into()), word) {
            let class = if like.is_vector() {
                Class::Sse(size)
            } else {
                Class::Integer { size, signed: false }
            };
            let piece = self.fetch(memory.plus(offset), class, Check::Copy);
            let piece = self.register(piece, size);
            let piece = self.shift_by(Mnemonic::Shl, piece, 8 * offset as u32, word);
            gathered = Some(
                gathered
                    .map_or(piece, |low| self.combine(Mnemonic::Or, word, low, piece.sized(word))),
            );
        }
        gathered.unwrap_or(like)
    }

    pub(super) fn store_piece(&mut self, memory: Memory, total: u64, register: Reg) {
        for (offset, size) in pieces(total.min(self.word.into()), self.word) {
            let piece = self.shift_by(Mnemonic::Shr, register, 8 * offset as u32, self.word);
            self.mov(memory.plus(offset).sized(size), piece.sized(size)).check = Check::Copy;
        }
    }
}
