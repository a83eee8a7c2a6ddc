//! Variadic arguments, `alloca`, and the other operations that are not library calls.

use iced_x86::Mnemonic;
use program::types::TypeId;

use super::Lowering;
use super::parameters::{SAVE_AREA_BYTES, SAVED_GENERAL_BYTES};
use super::place::Place;
use super::value::{Class, Value};
use crate::tree::{BinaryOp, Builtin, Comparison, Expr};
use crate::x86::abi;
use crate::x86::classify::{Kind, classify};
use crate::x86::code::{Check, Memory, Operand};
use crate::x86::register::{BP, Reg};

/// The fields of x86-64's `va_list`.
const GENERAL_OFFSET: i64 = 0;
const VECTOR_OFFSET: i64 = 4;
const NEXT_ON_STACK: i64 = 8;
const SAVE_AREA: i64 = 16;

const OFFSET: Class = Class::Integer { size: 4, signed: false };

impl Lowering<'_, '_> {
    pub(super) fn builtin(&mut self, builtin: &Builtin) -> Value {
        let word = self.word;
        match builtin {
            Builtin::VaStart(list) => self.start_arguments(list),
            Builtin::VaArg(list) => self.discard(list),
            Builtin::Trap => {
                self.read(Mnemonic::Ud2, &[]);
            }
            Builtin::Alloca(size) => {
                self.jumps.levels.fill(None);
                return Value::Register(self.grow_stack(size, None));
            }
            Builtin::FrameAddress(depth) => {
                let frame = self.frame_above(*depth);
                return Value::Register(self.copy_of(word, frame.sized(word)));
            }
            Builtin::ReturnAddress(depth) => {
                let slot = Memory::at(self.frame_above(*depth)).plus(word.into());
                return Value::Register(self.copy_of(word, slot.sized(word)));
            }
        }
        Value::Nothing
    }

    fn frame_above(&mut self, depth: u32) -> Reg {
        (0..depth.min(1 << 10))
            .fold(BP, |frame, _| self.copy_of(self.word, Memory::at(frame).sized(self.word)))
    }

    pub(super) fn round_up(&mut self, address: Reg, align: i64) {
        self.modify(Mnemonic::Add, &[address.sized(self.word), Operand::Immediate(align - 1)]);
        self.modify(Mnemonic::And, &[address.sized(self.word), Operand::Immediate(-align)]);
    }

    fn argument_list(&mut self, list: &Expr) -> Place {
        let pointer = self.value(list);
        self.pointed_to(pointer, 0, if self.word == 8 { 24 } else { 4 })
    }

    fn read_field(&mut self, list: &Place, field: i64, class: Class) -> Value {
        self.load(&list.clone().plus(field), class, Check::None)
    }

    fn write_field(&mut self, list: &Place, field: i64, class: Class, value: Value) {
        let memory = self.memory(&list.clone().plus(field));
        self.put(memory, value, class, Check::None);
    }

    fn start_arguments(&mut self, list: &Expr) {
        let (list, word, pointer) = (self.argument_list(list), self.word, self.word_class());
        let unnamed = Memory::at(BP).plus(2 * i32::from(word) + self.plan.stack_bytes as i32);
        let unnamed = Value::Register(self.define(Mnemonic::Lea, word, unnamed.sized(0)));
        let Some(area) = self.register_save_area else {
            return self.write_field(&list, 0, pointer, unnamed);
        };
        self.write_field(&list, NEXT_ON_STACK, pointer, unnamed);
        let general = 8 * i64::from(self.plan.general_used);
        let vector = i64::from(SAVED_GENERAL_BYTES) + 16 * i64::from(self.plan.vector_used);
        self.write_field(&list, GENERAL_OFFSET, OFFSET, Value::Constant(general));
        self.write_field(&list, VECTOR_OFFSET, OFFSET, Value::Constant(vector));
        let area = self.address(&Place::slot(area), None);
        self.write_field(&list, SAVE_AREA, pointer, area);
    }

    /// Moves the list on, and gives where the argument lies.
    pub(super) fn next_argument(&mut self, list: &Expr, ty: TypeId) -> Place {
        let (list, pointer) = (self.argument_list(list), self.word_class());
        let kinds = classify(self.types, ty).filter(|it| self.word == 8 && it[0] != Kind::X87);
        let Some(kinds) = kinds else { return Place::through(self.next_on_stack(&list, ty)) };

        let (address, on_stack, done) = (self.fresh(pointer), self.label(), self.label());
        for (kind, field, step, end) in [
            (Kind::General, GENERAL_OFFSET, 8, SAVED_GENERAL_BYTES),
            (Kind::Vector, VECTOR_OFFSET, 16, SAVE_AREA_BYTES),
        ] {
            let needed = step * kinds.iter().filter(|&&it| it == kind).count() as i32;
            if needed > 0 {
                let used = self.read_field(&list, field, OFFSET);
                let most = Value::Constant((end - needed).into());
                let full = self.compare(Comparison::Greater, used, most, OFFSET);
                self.jump_on(full, on_stack);
            }
        }
        let saved = self.next_in_registers(&list, kinds, ty);
        self.set(address, saved, pointer);
        self.jump(done);
        self.bind(on_stack);
        let pushed = self.next_on_stack(&list, ty);
        self.set(address, pushed, pointer);
        self.bind(done);
        Place::through(address)
    }

    /// Two pieces may lie apart, and are put together in a temporary.
    fn next_in_registers(&mut self, list: &Place, kinds: [Kind; 2], ty: TypeId) -> Value {
        if let [kind @ (Kind::General | Kind::Vector), Kind::Padding] = kinds
            && self.types.size(ty) <= 8
        {
            return self.next_saved_register(list, kind);
        }
        let (whole, size) = (Place::slot(self.scratch_slot(ty)), self.types.size(ty));
        for (kind, offset) in kinds.into_iter().zip([0, 8]).filter(|it| it.0 != Kind::Padding) {
            let piece = Place::through(self.next_saved_register(list, kind));
            self.copy_bytes(&whole.clone().plus(offset as i64), &piece, (size - offset).min(8));
        }
        self.address(&whole, None)
    }

    fn next_saved_register(&mut self, list: &Place, kind: Kind) -> Value {
        let (field, step) =
            if kind == Kind::General { (GENERAL_OFFSET, 8) } else { (VECTOR_OFFSET, 16) };
        let pointer = self.word_class();
        let used = self.read_field(list, field, OFFSET);
        let after = self.wrapping(BinaryOp::Add, used, Value::Constant(step), OFFSET);
        self.write_field(list, field, OFFSET, after);
        let used = self.convert(used, OFFSET, pointer);
        let area = self.read_field(list, SAVE_AREA, pointer);
        self.offset_pointer(area, used)
    }

    fn next_on_stack(&mut self, list: &Place, ty: TypeId) -> Value {
        let (word, pointer) = (self.word, self.word_class());
        let field = if word == 8 { NEXT_ON_STACK } else { 0 };
        let address = self.read_field(list, field, pointer);
        let alignment = abi::stack_alignment(self.types, ty);
        if alignment > word.into() {
            let register = self.register(address, word);
            self.round_up(register, alignment.into());
        }
        let room = self.types.size(ty).next_multiple_of(word.into());
        let after = self.offset_pointer(address, Value::Constant(room as i64));
        self.write_field(list, field, pointer, after);
        address
    }
}
