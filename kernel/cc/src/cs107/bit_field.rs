//! Bit-fields. With no padding around them, only the bytes that they touch may be used.

use program::Mark;
use program::cs107::{Domain, Opcode, Operator};
use program::types::{BitField, TypeId};

use super::aggregate::pieces;
use super::function::{Generator, Operand};
use super::place::Place;

impl Generator<'_, '_> {
    /// Leftwards, or with a negative count rightwards, bringing in zeros.
    fn shift(&mut self, value: Operand, count: i32) -> Operand {
        match count {
            0 => value,
            1.. => self.compute(Operator::ShiftLeft, value, count),
            _ => {
                self.produce(Opcode::Compute(Operator::ShiftRight, Domain::Unsigned), value, -count)
            }
        }
    }

    /// The low bits of a value, as a field of this type gives them back.
    pub fn cut_to_field(&mut self, value: Operand, bits: BitField, ty: TypeId) -> Operand {
        let unused = 32 - i32::from(bits.width.min(32));
        let at_top = self.shift(value, unused);
        match self.types.is_signed(ty) {
            true => self.compute(Operator::ShiftRight, at_top, unused),
            false => self.shift(at_top, -unused),
        }
    }

    pub fn load_bits(&mut self, place: Place, bits: BitField, ty: TypeId) -> Operand {
        let mut field = None;
        for (offset, width) in pieces(bits.bytes() as i32) {
            self.mark(Mark::BitField);
            let piece = self.load_as(width, place.plus(offset));
            let piece = self.shift(piece, 8 * offset - i32::from(bits.shift));
            field = Some(field.map_or(piece, |field| self.compute(Operator::Or, field, piece)));
        }
        self.cut_to_field(field.unwrap_or(Operand::ZERO), bits, ty)
    }

    pub fn store_bits(&mut self, place: Place, bits: BitField, value: Operand) {
        let field = ((1u128 << bits.width) - 1) << bits.shift;
        for (offset, width) in pieces(bits.bytes() as i32) {
            let mask = (field >> (8 * offset)) as i32;
            let new = self.duplicate(value).into();
            let new = self.shift(new, i32::from(bits.shift) - 8 * offset);
            let new = self.compute(Operator::And, new, mask);
            self.mark(Mark::Copy);
            let old = self.load_as(width, place.plus(offset));
            let kept = self.compute(Operator::And, old, !mask);
            let merged = self.compute(Operator::Or, kept, new);
            self.store_bytes(place.plus(offset), width.bytes().into(), merged);
            self.release(merged);
        }
    }
}
