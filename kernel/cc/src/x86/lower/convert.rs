//! Conversions between scalar types.

use iced_x86::Mnemonic;
use program::types::TypeId;

use super::Lowering;
use super::value::{Address, Class, Value};
use crate::backend::reach::{gains_type, widens};
use crate::x86::code::{Check, Memory, Note};

impl Lowering<'_, '_> {
    /// Converts as C does, and tells the checks what becomes of a pointer.
    pub(super) fn cast(&mut self, value: Value, from: TypeId, to: TypeId) -> Value {
        let (from_class, to_class) = (self.class(from), self.class(to));
        if self.types.is_bool(to) && !self.types.is_bool(from) {
            let flags = self.test(value, from_class);
            return self.flags_value(flags);
        }
        match (self.types.pointee(from), self.types.pointee(to)) {
            (Some(source), Some(target)) => self.cast_pointer(value, source, target),
            (Some(_), None) if to_class.size() >= self.word => {
                let number = self.with_note(value, Note::Forget);
                // gcc extends a pointer by its sign.
                self.convert(number, Class::Integer { size: self.word, signed: true }, to_class)
            }
            (None, Some(_)) => {
                let number = self.convert(value, from_class, to_class);
                self.with_note(number, Note::Forget)
            }
            // gcc reads a variable at once even if only its sign changes.
            _ if from_class != to_class
                && from_class.is_integer()
                && from_class.size() >= to_class.size()
                && to_class.is_integer() =>
            {
                let value = self.convert(value, from_class, to_class);
                self.settle(value, to_class)
            }
            _ => self.convert(value, from_class, to_class),
        }
    }

    fn cast_pointer(&mut self, pointer: Value, source: TypeId, target: TypeId) -> Value {
        let pointer = match pointer {
            _ if !widens(self.types, source, target) => pointer,
            Value::Address(address) => Value::Address(Address { reach: None, ..address }),
            _ => self.with_note(pointer, Note::Widen),
        };

        match pointer {
            Value::Address(_) => pointer,
            _ if gains_type(self.types, source, target) => {
                self.with_note(pointer, Note::UsedAs(target.unqualified()))
            }
            _ => pointer,
        }
    }

    pub(super) fn convert(&mut self, value: Value, from: Class, to: Class) -> Value {
        match (from, to) {
            _ if from == to => value,
            _ if from.is_integer() && to.is_integer() => self.resize_integer(value, from, to),
            _ if from.is_integer() && from.size() < 4 => {
                let promoted = self.convert(value, from, Class::INT);
                self.convert(promoted, Class::INT, to)
            }
            (Class::Sse(from), Class::Sse(to)) => self.resize_sse(value, from, to),
            (Class::X87(from), Class::X87(to)) if from < to => self.push_x87(value, from),
            (Class::X87(from), Class::X87(to) | Class::Sse(to)) => self.round_x87(value, from, to),
            (Class::Sse(size), Class::X87(_)) => {
                let ty = if size == 4 { TypeId::FLOAT } else { TypeId::DOUBLE };
                let slot = Memory::slot(self.scratch_slot(ty));
                self.put(slot, value, from, Check::None);
                self.push_x87(Value::Stored(slot), size)
            }
            (Class::Sse(size), _) => self.sse_to_integer(value, size, to),
            (Class::X87(size), _) => self.x87_to_integer(value, size, to),
            (_, Class::Sse(size)) => self.integer_to_sse(value, from, size),
            (_, Class::X87(size)) => {
                let exact = self.integer_to_x87(value, from);
                let rounds = size < 10 && from == Class::Pair { signed: false };
                if rounds { self.round_x87(exact, 10, size) } else { exact }
            }
            _ => Value::Nothing,
        }
    }

    fn resize_integer(&mut self, value: Value, from: Class, to: Class) -> Value {
        let (size, signed) = (from.size(), from.is_signed());
        let extension = if signed { Mnemonic::Movsx } else { Mnemonic::Movzx };
        match value {
            Value::Constant(number) => Value::Constant(to.wrap(from.wrap(number))),
            Value::Pair(low, _) if to.size() < 8 => Value::Register(low),
            _ if to.size() <= size => value,
            _ if to.size() > self.word => {
                let word = self.convert(value, from, Class::Integer { size: 4, signed });
                self.widen_to_pair(word, signed)
            }
            _ if size < 4 => {
                let operand = self.register_or_memory(value, size);
                let width = if signed { to.size().max(4) } else { 4 };
                Value::Register(self.define(extension, width, operand))
            }
            _ if signed => {
                let narrow = self.register(value, 4);
                Value::Register(self.define(Mnemonic::Movsxd, 8, narrow.sized(4)))
            }
            _ => {
                let narrow = self.register_or_memory(value, 4);
                Value::Register(self.define(Mnemonic::Mov, 4, narrow))
            }
        }
    }
}
