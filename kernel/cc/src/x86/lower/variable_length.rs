//! Variable-length arrays and `alloca`.

use iced_x86::Mnemonic;
use program::types::{Length, LengthId, Type};

use super::Lowering;
use crate::tree::{Expr, LocalId};
use crate::x86::body::SlotId;
use crate::x86::code::{Memory, Note, Operand};
use crate::x86::register::{self, Reg, SP};

impl Lowering<'_, '_> {
    /// `outer_levels` is how many stack levels exist outside the array's block.
    pub(super) fn allocate_array(&mut self, id: LocalId, size: &Expr, outer_levels: usize) {
        let (word, slot) = (self.word, SlotId(id.0));
        self.mark_declaration(id);
        // A block's arrays go together, unless a jump could come back between them.
        if self.jumps.levels.len() == outer_levels || self.function.label_count > 0 {
            let saved = self.reserve_for_block();
            self.mov(saved.sized(word), SP.sized(word));
            self.jumps.levels.push(Some(saved));
        }
        self.reserve_for_size_in_bits();
        let row = self.types.element(self.function.local(id).ty);
        // gcc's sizes for several dimensions take every register.
        if row.is_some_and(|row| self.types.is_variable_length(row)) {
            self.pretend_to_use(register::callee_saved(word));
        }
        let start = self.grow_stack(size, Some(slot));
        self.mov(Memory::slot(slot).sized(word), start.sized(word));
    }

    /// Returns the address of the new room, which is for the array in `slot` or else for `alloca`.
    pub(super) fn grow_stack(&mut self, size: &Expr, slot: Option<SlotId>) -> Reg {
        let word = self.word;
        let wanted = slot.map(|slot| &self.function.locals[slot.0 as usize]);
        let align = wanted
            .map_or(16, |it| self.types.align(it.ty).max(it.align.unwrap_or(1)).max(16))
            as i64;
        let size = self.value(size);
        let size = self.register(size, word);
        self.note(Note::DynamicSize, size.sized(word));
        let rounded = self.combine(Mnemonic::Add, word, size, Operand::Immediate(align - 1));
        self.modify(Mnemonic::And, &[rounded.sized(word), Operand::Immediate(-16)]);
        self.modify(Mnemonic::Sub, &[SP.sized(word), rounded.sized(word)]);
        let start = self.copy_of(word, SP.sized(word));
        if align > 16 {
            self.round_up(start, align);
        }
        self.note(Note::Dynamic { slot, size: None }, start.sized(word));
        self.require_alignment(16);
        self.body.moves_stack = true;
        start
    }

    /// How many arrays and pointers lie outside this length in a local's type, at most. `None` for
    /// one that no local has, such as a parameter's first.
    pub(super) fn depth_of_length(&self, id: LengthId) -> Option<usize> {
        let inner = |&ty: &_| self.types.element(ty).or_else(|| self.types.pointee(ty));
        let has_length =
            |ty| matches!(self.types.get(ty), Type::Array(_, Length::Variable(it)) if it == id);
        let depth_in = |ty| std::iter::successors(Some(ty), inner).position(has_length);
        self.function.locals.iter().filter_map(|local| depth_in(local.ty)).max()
    }

    /// Sets aside the registers that gcc uses from where a length is worked out.
    pub(super) fn reserve_for_length(&mut self, id: LengthId) {
        let Some(depth) = self.depth_of_length(id) else { return };
        self.reserve_for_size_in_bits();
        if depth > 0 {
            self.reserve_for_block();
        }
    }

    /// On x86-64, gcc works each variable size out in bits as well, in two registers.
    fn reserve_for_size_in_bits(&mut self) {
        if self.word == 8 {
            self.reserve_since_entry(2);
            self.body.least_alignment = 16;
        }
    }
}
