//! Moves the values that got no register into the frame.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use iced_x86::Mnemonic;
use program::types::TypeId;
use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use super::body::{Area, Body, Slot, SlotId, Virtual};
use super::code::{Check, Form, Instruction, Memory, Operand, Use};
use super::lifetimes::Life;
use super::register::Reg;

pub fn spill(body: &mut Body, spilled: &[usize], lives: &[Life]) {
    let mut slots = vec![None; body.virtuals.len()];
    for vector in [false, true] {
        let needs_slot = |&index: &usize| {
            lives[index].mentions > 0 && (body.virtuals[index] == Virtual::Vector) == vector
        };
        let alike = spilled.iter().copied().filter(needs_slot).collect();
        share_slots(body, alike, lives, vector, &mut slots);
    }
    let mut code = std::mem::take(&mut body.code);
    let spilled: FxHashSet<Reg> = spilled.iter().map(|&index| Reg::virtual_at(index)).collect();
    code.retain(|it| {
        let holds_spilled = || it.operands[0].register().is_some_and(|it| spilled.contains(&it));
        !(matches!(it.form, Form::Reserve | Form::Keep) && holds_spilled())
    });
    let mut rewriter = Rewriter { body, slots };
    for instruction in code {
        rewriter.rewrite(instruction);
    }
}

/// Values whose lives do not meet use the same slot.
fn share_slots(
    body: &mut Body,
    mut spilled: Vec<usize>,
    lives: &[Life],
    vector: bool,
    slots: &mut [Option<SlotId>],
) {
    let first_point = |index: usize| lives[index].ranges.last().map_or(0, |range| range.0);
    spilled.sort_by_key(|&index| first_point(index));
    let mut busy_until = BinaryHeap::new();
    for index in spilled {
        let slot = match busy_until.peek() {
            Some(&Reverse((last, slot))) if last < first_point(index) => {
                busy_until.pop();
                SlotId(slot)
            }
            _ => {
                let ty = if vector { TypeId::DOUBLE } else { TypeId::LONG };
                let (size, align) = (body.word.into(), body.word.into());
                body.add_slot(Slot::hidden("temporary", Some(ty), size, align, Area::Scratch))
            }
        };
        busy_until.push(Reverse((lives[index].ranges[0].1, slot.0)));
        slots[index] = Some(slot);
    }
}

struct Rewriter<'a> {
    body: &'a mut Body,
    /// For each virtual register that is spilled. A slot is always written whole.
    slots: Vec<Option<SlotId>>,
}

impl Rewriter<'_> {
    fn slot_of(&self, register: Reg) -> Option<Memory> {
        self.slots.get(register.virtual_index()?).copied().flatten().map(Memory::slot)
    }

    fn rewrite(&mut self, mut instruction: Instruction) {
        let first_slot = instruction.operands[0].register().and_then(|it| self.slot_of(it));

        self.use_slot_directly(&mut instruction, first_slot);

        let mut reloads: SmallVec<[(Reg, Reg); 3]> = SmallVec::new();
        let mut operands = instruction.operands;
        let mut store = None;
        for position in (0..3).rev() {
            match &mut operands[position] {
                Operand::Register(register, _) => {
                    let usage = instruction.use_of(position);
                    let slot = self.slot_of(*register);
                    self.replace(register, usage, &mut reloads, &mut instruction);
                    if usage != Use::Read {
                        store = slot.map(|slot| (slot, *register));
                    }
                }
                Operand::Memory(memory, _) => {
                    for register in memory.base.iter_mut().chain(&mut memory.index) {
                        self.replace(register, Use::Read, &mut reloads, &mut instruction);
                    }
                }
                _ => {}
            }
        }
        self.body.code.push(Instruction { operands, ..instruction });
        if let Some((slot, register)) = store {
            instruction.starts_statement = false;
            self.copy(slot.sized(self.body.word), register.sized(self.body.word), &mut instruction);
        }
    }

    fn use_slot_directly(&self, instruction: &mut Instruction, first_slot: Option<Memory>) {
        let word = self.body.word;
        if instruction.operands.iter().any(Operand::is_memory) {
            return;
        }
        use Mnemonic::{Andpd, Andps, Xorpd, Xorps};
        let reads_sixteen_bytes = matches!(instruction.mnemonic, Xorps | Xorpd | Andps | Andpd);
        let position = match instruction.form {
            Form::Move => 1,
            Form::Combine if !reads_sixteen_bytes => 2,
            Form::Read if instruction.mnemonic == Mnemonic::Push => 0,
            _ => return,
        };
        let Operand::Register(source, size) = instruction.operands[position] else { return };
        match (self.slot_of(source), first_slot) {
            (Some(slot), _) => instruction.operands[position] = slot.sized(size),
            (None, Some(slot)) if position == 1 => {
                instruction.operands[..2].copy_from_slice(&[slot.sized(word), source.sized(word)]);
            }
            _ => return,
        }
        if instruction.form != Form::Combine {
            instruction.check = Check::Copy;
        }
    }

    /// Gives a spilled register a stand-in for this instruction.
    fn replace(
        &mut self,
        register: &mut Reg,
        usage: Use,
        reloads: &mut SmallVec<[(Reg, Reg); 3]>,
        origin: &mut Instruction,
    ) {
        let (Some(slot), Some(index)) = (self.slot_of(*register), register.virtual_index()) else {
            return;
        };
        if let Some(&(_, stand_in)) = reloads.iter().find(|(spilled, _)| spilled == register) {
            *register = stand_in;
            return;
        }
        let vector = self.body.virtuals[index] == Virtual::Vector;
        let stand_in = self.body.add_virtual(Virtual::Reload { vector });
        if usage != Use::Write {
            self.copy(stand_in.sized(self.body.word), slot.sized(self.body.word), origin);
        }
        reloads.push((*register, stand_in));
        *register = stand_in;
    }

    fn copy(&mut self, to: Operand, from: Operand, origin: &mut Instruction) {
        self.body.code.push(Instruction {
            check: Check::Copy,
            position: origin.position,
            starts_statement: std::mem::take(&mut origin.starts_statement),
            ..Instruction::new(Form::Move, Mnemonic::Mov, &[to, from])
        });
    }
}
