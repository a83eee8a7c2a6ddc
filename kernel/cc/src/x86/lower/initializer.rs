//! The first values of locals and compound literals.

use program::types::{Length, RecordKind, Type, TypeId};

use super::Lowering;
use super::assign::Destination;
use super::place::Place;
use super::value::Class;
use crate::tree::{Expr, ExprKind, Initializer, LocalId, Part, PartValue};
use crate::x86::body::SlotId;

impl Lowering<'_, '_> {
    pub(super) fn initialize(&mut self, id: LocalId, initializer: &Initializer) {
        let (place, ty) = (self.local_place(id), self.function.local(id).ty);
        self.body.slot_mut(SlotId(id.0)).has_initializer = true;
        match initializer {
            Initializer::Value(value) => self.initialize_with(place, value, true),
            Initializer::Parts(parts) => self.initialize_parts(&place, ty, parts),
        }
    }

    pub(super) fn compound_literal(&mut self, id: LocalId, initializer: &Initializer) {
        self.initialize(id, initializer);
        let local = self.function.local(id);
        let size = self.types.size(local.ty);
        if !local.address_taken && self.word == 8 && matches!(size, 8 | 16) {
            self.reserve_since_entry(size / 8);
        }
    }

    fn initialize_with(&mut self, place: Place, value: &Expr, is_variable: bool) {
        if self.class(value.ty) == Class::Other {
            return self.record_into(&place, value);
        }
        let pending = self.prepare_stored(value);
        let to = Destination { place, ty: value.ty, is_variable };
        self.store_expression(&to, value, pending, value.extent.start, false);
    }

    fn initialize_parts(&mut self, place: &Place, ty: TypeId, parts: &[Part]) {
        let size = self.types.size(ty);
        if let [Part { offset: 0, value: PartValue::Bytes(text) }] = parts {
            return self.initialize_string(place, text, size);
        }
        if let Some(bytes) = self.as_table(parts, size) {
            return self.store_bytes(place, &bytes);
        }
        let cleared = !self.cover_every_member(parts, ty);
        if cleared {
            self.clear_bytes(place, size);
        }
        let mut written_to = 0;
        for Part { offset, value } in parts {
            let mut part = place.clone().plus(*offset as i64);
            let untouched = cleared && *offset >= written_to;
            match value {
                PartValue::Value(value) if untouched && value.as_integer() == Some(0) => {}
                PartValue::Value(value) => self.initialize_with(part, value, false),
                PartValue::Bits(bits, value) => {
                    part.bits = Some(*bits);
                    self.initialize_with(part, value, false);
                }
                PartValue::Bytes(text) => self.store_bytes(&part, text),
            }
            written_to = written_to.max(offset + value.size(self.types));
        }
    }

    fn initialize_string(&mut self, place: &Place, text: &[u8], size: u64) {
        let in_words = (text.len() as u64).next_multiple_of(self.word.into()).min(size);
        let stored = if size <= self.most_bytes_moved_singly() { size } else { in_words };
        let mut padded = text.to_vec();
        padded.resize(stored as usize, 0);
        self.store_bytes(place, &padded);
        self.clear_bytes(&place.clone().plus(stored as i64), size - stored);
    }

    /// The bytes of a large constant that is mostly not zero, which gcc copies from `.rodata`.
    fn as_table(&self, parts: &[Part], size: u64) -> Option<Vec<u8>> {
        let given: u64 = parts.iter().map(|part| part.value.size(self.types)).sum();
        if size <= self.most_bytes_moved_singly() || given < size / 2 {
            return None;
        }
        let mut table = vec![0; size as usize];
        for Part { offset, value } in parts {
            let number = match value {
                PartValue::Value(Expr { kind: ExprKind::Integer(number), .. }) => *number as u128,
                PartValue::Value(Expr { kind: ExprKind::Float(bits), .. }) => *bits,
                _ => return None,
            };
            let size = value.size(self.types) as usize;
            table[*offset as usize..][..size].copy_from_slice(&number.to_le_bytes()[..size]);
        }
        Some(table)
    }

    /// If they do, gcc leaves the padding as it is.
    fn cover_every_member(&self, parts: &[Part], ty: TypeId) -> bool {
        let (mut covered, mut end) = (0, 0);
        for Part { offset, value } in parts {
            covered += match value {
                _ if *offset < end => return false,
                PartValue::Bits(..) => return false,
                PartValue::Value(value) => self.bytes_in_members(value.ty),
                PartValue::Bytes(text) => text.len() as u64,
            };
            end = offset + value.size(self.types);
        }
        covered == self.bytes_in_members(ty)
    }

    /// The size less the padding, where a union or a bit-field's unit counts whole.
    fn bytes_in_members(&self, ty: TypeId) -> u64 {
        match (self.types.get(ty), self.types.record(ty)) {
            (Type::Array(element, Length::Fixed(count)), _) => {
                count * self.bytes_in_members(element)
            }
            (_, Some(record))
                if record.kind == RecordKind::Struct
                    && record.members.iter().all(|it| it.bits.is_none()) =>
            {
                record.members.iter().map(|member| self.bytes_in_members(member.ty)).sum()
            }
            _ => self.types.size(ty),
        }
    }
}
