//! Registers for the values in the middle of an expression: R1 upwards, and RV after a call.

use program::Mark;
use program::cs107::{Opcode, Register, Width};
use program::types::TypeId;

use super::function::{Generator, Item, Operand};
use super::place::Place;

/// How many may be in use when a subexpression starts, so that it has enough for itself.
const CROWDED: u32 = 16;

fn bit(register: Register) -> u32 {
    1 << register.number()
}

impl Generator<'_, '_> {
    pub fn fresh(&mut self) -> Register {
        self.claim(Register::new((self.live | 1).trailing_ones() as u8))
    }

    pub fn claim(&mut self, register: Register) -> Register {
        self.live |= bit(register);
        register
    }

    pub fn is_crowded(&self) -> bool {
        self.live.count_ones() > CROWDED
    }

    pub fn release(&mut self, operand: impl Into<Operand>) {
        self.live &= !operand.into().register().map_or(0, bit);
    }

    /// Emits an instruction that uses up `b` and `c`, and gives its result.
    pub fn produce(
        &mut self,
        opcode: Opcode,
        b: impl Into<Operand>,
        c: impl Into<Operand>,
    ) -> Operand {
        let (b, c) = (b.into(), c.into());
        self.release(b);
        self.release(c);
        let result = self.fresh();
        self.emit(opcode, result, b, c);
        result.into()
    }

    pub fn in_register(&mut self, value: Operand) -> Register {
        value.register().unwrap_or_else(|| self.duplicate(value))
    }

    pub fn duplicate(&mut self, value: Operand) -> Register {
        let register = self.fresh();
        self.emit(Opcode::Move(Width::Word), register, 0, value);
        register
    }

    /// Uses up `value`. If the last instruction made it, that one is aimed at `to` instead.
    pub fn move_to(&mut self, to: Register, value: Operand) {
        if value == to.into() {
            return;
        }
        self.release(value);
        if let [.., before, Item::Instruction(last)] = &mut self.code[..]
            && last.destination().is_some_and(|made| value == made.into())
            && !matches!(before, Item::Mark(Mark::Narrow { .. }))
        {
            last.a = to.into();
        } else {
            self.emit(Opcode::Move(Width::Word), to, 0, value);
        }
    }

    pub fn keep(&mut self, register: Register) -> Place {
        let slot = self.temporary(TypeId::INT, "kept across a call");
        self.mark(Mark::Copy);
        self.access(Opcode::Store(Width::Word), register.into(), &slot);
        slot
    }

    pub fn restore(&mut self, register: Register, slot: Place) {
        self.mark(Mark::Copy);
        self.access(Opcode::Load(Width::Word), register.into(), &slot);
        self.frame.release_temporary(slot.offset);
    }

    /// Runs `work` with every register free, keeping the live ones in the frame meanwhile. The
    /// registers that it gives are moved out of their way.
    pub fn with_registers_saved<const N: usize>(
        &mut self,
        work: impl FnOnce(&mut Self) -> [Operand; N],
    ) -> [Operand; N] {
        let live = self.live;
        let saved: Vec<_> = Register::all()
            .filter(|&register| live & bit(register) != 0)
            .map(|register| (register, self.keep(register)))
            .collect();

        self.live = 0;
        let results = work(self);
        self.live |= live;
        let results = results.map(|result| match result.register() {
            Some(register) if live & bit(register) != 0 => self.duplicate(result).into(),
            _ => result,
        });
        for (register, slot) in saved {
            self.restore(register, slot);
        }
        results
    }
}
