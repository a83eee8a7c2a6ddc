//! Bit-fields. Only the bytes that a field touches are read or written.

use program::types::BitField;

use super::Lowering;

use super::value::{Class, Value};
use crate::backend::pieces;
use crate::tree::BinaryOp::{And, Or, ShiftLeft, ShiftRight};
use crate::x86::code::{Check, Memory};

fn low_bits(count: u32) -> u128 {
    (1 << count) - 1
}

impl Lowering<'_, '_> {
    /// Wide enough for a field of this class, and for arithmetic.
    fn working_class(&self, class: Class, signed: bool) -> Class {
        self.integer_class(class.size().max(4), signed)
    }

    /// Left for a positive count, and right for a negative one.
    fn shifted(&mut self, value: Value, count: i64, class: Class) -> Value {
        match value {
            _ if count == 0 => value,
            Value::Constant(number) if count > 0 => Value::Constant(class.wrap(number << count)),
            Value::Constant(number) => Value::Constant(class.wrap(number >> -count)),
            _ => {
                let op = if count > 0 { ShiftLeft } else { ShiftRight };
                self.wrapping(op, value, Value::Constant(count.abs()), class)
            }
        }
    }

    pub(super) fn load_bits(&mut self, memory: Memory, bits: BitField, class: Class) -> Value {
        let working = self.working_class(class, false);
        let mut gathered = None;
        for (offset, size) in pieces(bits.bytes(), self.word) {
            let piece_class = Class::Integer { size, signed: false };
            let piece = self.fetch(memory.plus(offset), piece_class, Check::BitField);
            let piece = self.convert(piece, piece_class, working);
            let piece = self.shifted(piece, i64::from(8 * offset) - i64::from(bits.shift), working);
            gathered = Some(gathered.map_or(piece, |low| self.wrapping(Or, low, piece, working)));
        }
        self.cut_to_width(gathered.unwrap_or(Value::Constant(0)), bits.width, class)
    }

    /// What a field of this width holds when it is given the value.
    pub(super) fn cut_to_width(&mut self, value: Value, width: u8, class: Class) -> Value {
        let working = self.working_class(class, class.is_signed());
        let spare = i64::from(8 * working.size() - width);
        if class.is_signed() {
            let raised = self.shifted(value, spare, working);
            self.shifted(raised, -spare, working)
        } else {
            self.masked(value, low_bits(width.into()) as i64, working)
        }
    }

    fn masked(&mut self, value: Value, mask: i64, class: Class) -> Value {
        match value {
            Value::Constant(number) => Value::Constant(number & mask),
            _ => self.wrapping(And, value, Value::Constant(mask), class),
        }
    }

    /// `value` is in a register or constant.
    pub(super) fn store_bits(
        &mut self,
        memory: Memory,
        bits: BitField,
        value: Value,
        class: Class,
    ) {
        let working = self.working_class(class, false);
        let field_mask = low_bits(bits.width.into()) << bits.shift;
        for (offset, size) in pieces(bits.bytes(), self.word) {
            let piece_class = Class::Integer { size, signed: false };
            let wide = self.working_class(piece_class, false);
            let mask = (field_mask >> (8 * offset) & low_bits(8 * u32::from(size))) as i64;
            let new = self.shifted(value, i64::from(bits.shift) - i64::from(8 * offset), working);
            let new = self.convert(new, working, wide);
            let new = self.masked(new, mask, wide);
            let old = self.fetch(memory.plus(offset), piece_class, Check::Copy);
            let kept = self.masked(old, !mask, wide);
            let merged = self.wrapping(Or, kept, new, wide);
            self.put(memory.plus(offset), merged, piece_class, Check::None);
        }
    }
}
