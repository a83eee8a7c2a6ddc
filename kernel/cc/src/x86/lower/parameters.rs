//! How a function begins: its parameters get their slots, and the canary is set.

use iced_x86::Mnemonic;
use program::debug::Role;
use program::types::TypeId;

use super::Lowering;

use super::value::{Class, Value};

use crate::x86::abi::{GENERAL_ARGUMENTS, Passing, Returning, VECTOR_ARGUMENTS};
use crate::x86::body::{Area, Slot, SlotId};
use crate::x86::code::{Anchor, Check, Condition, Form, Memory};
use crate::x86::register::{AX, Reg, XMM0};

/// Where the vector registers begin in a variadic function's save area, and its size.
pub const SAVED_GENERAL_BYTES: i32 = 48;
pub const SAVE_AREA_BYTES: i32 = SAVED_GENERAL_BYTES + 16 * VECTOR_ARGUMENTS as i32;

/// The scalar that these real registers hold.
pub fn in_registers(pieces: &[(Reg, u8)]) -> Value {
    match *pieces {
        [(only, _)] => Value::Register(only),
        [(low, _), (high, _)] => Value::Pair(low, high),
        _ => Value::Nothing,
    }
}

impl Lowering<'_, '_> {
    pub(super) fn receive_parameters(&mut self) {
        let (word, plan) = (self.word, self.plan.clone());
        self.body.popped = plan.popped;
        if self.needs_canary() {
            let slot = self.word_slot("canary", self.types.size_t(), Role::Canary, Area::Canary);
            self.canary = Some(slot);
        }
        if let Returning::Memory(passing) = &plan.result {
            let (area, from) = match *passing {
                Passing::Registers(ref pieces) => {
                    (Area::Home(0), Some(Value::Register(pieces[0].0)))
                }
                Passing::Stack(offset) if self.canary.is_none() => (self.incoming(offset), None),
                Passing::Stack(offset) => {
                    let original = self.word_slot(
                        "result address",
                        TypeId::VOID_POINTER,
                        Role::Argument,
                        self.incoming(offset),
                    );
                    (Area::Home(0), Some(Value::Stored(Memory::slot(original))))
                }
            };
            let slot =
                self.word_slot("result address", TypeId::VOID_POINTER, Role::ReturnPointer, area);
            self.return_pointer = Some(slot);
            if let Some(from) = from {
                self.put(Memory::slot(slot), from, self.word_class(), Check::None);
            }
        }
        let mut converted = Vec::new();
        for (index, passing) in plan.arguments.iter().enumerate() {
            converted.extend(self.receive(SlotId(index as u32), passing));
        }
        if word == 8 && self.signature.variadic {
            self.save_argument_registers();
        }
        for (slot, value, from) in converted {
            let ty = self.function.locals[slot.0 as usize].ty;
            let value = self.cast(value, from, ty);
            self.put(Memory::slot(slot), value, self.class(ty), Check::None);
        }
        if let Some(canary) = self.canary {
            let guard = self.copy_of(word, Memory::anchored(Anchor::Guard).sized(word));
            self.mov(Memory::slot(canary).sized(word), guard.sized(word));
            self.modify(Mnemonic::Xor, &[guard.sized(4), guard.sized(4)]);
        }
    }

    fn word_slot(&mut self, name: &str, ty: TypeId, role: Role, area: Area) -> SlotId {
        let slot = Slot::hidden(name, Some(ty), self.word.into(), self.word.into(), area);
        self.body.add_slot(Slot { role, ..slot })
    }

    fn incoming(&self, offset: u32) -> Area {
        Area::Incoming(2 * i32::from(self.word) + offset as i32)
    }

    /// Gives a parameter its slot. One that is narrowed is returned, to be stored after the rest.
    fn receive(&mut self, id: SlotId, passing: &Passing) -> Option<(SlotId, Value, TypeId)> {
        let ty = self.function.locals[id.0 as usize].ty;
        let passed = self.unit.passed_type(self.function, ty);
        let (class, size) = (self.class(ty), self.types.size(ty));
        let narrow = class.is_integer() && size < 4;
        let changes = narrow || self.class(passed) != class;
        let arrives_as = if narrow { Class::INT } else { self.class(passed) };
        let home_size = if narrow || size == 0 {
            4
        } else if size.is_power_of_two() {
            size
        } else {
            size.next_multiple_of(8)
        };
        let slot = self.body.slot_mut(id);
        let (declared_size, declared_align) = (slot.size, slot.align);
        (slot.area, slot.size) = (Area::Home(id.0 + 1), home_size);
        if class != Class::Other {
            slot.align = home_size.min(16) as u32;
        }

        let value = match passing {
            Passing::Registers(pieces) => {
                let name = |&(it, offset): &(Reg, u8)| {
                    it.name(if home_size <= u64::from(offset) + 4 { 4 } else { 8 })
                };
                slot.role = Role::Parameter { registers: pieces.iter().map(name).collect() };
                if class == Class::Other {
                    for &(register, offset) in pieces {
                        let (home, left) =
                            (Memory::slot(id).plus(offset.into()), size - u64::from(offset));
                        self.store_piece(home, left.next_power_of_two(), register);
                    }
                    return None;
                }
                in_registers(pieces)
            }
            Passing::Stack(offset) => {
                let area = self.incoming(*offset);
                // gcc copies what it wants better aligned, and pointers that an overflow could reach.
                let misaligned = self.word == 4 && size == 8 && class != Class::Other;
                let exposed = self.canary.is_some() && self.types.is_pointer(ty);
                let slot = self.body.slot_mut(id);
                if !(changes || misaligned || exposed) {
                    (slot.area, slot.size, slot.align) = (area, declared_size, declared_align);
                    return None;
                }
                let original =
                    Slot { role: Role::Argument, area, ty: Some(passed), ..slot.clone() };
                Value::Stored(Memory::slot(self.body.add_slot(original)))
            }
        };
        if !changes {
            let bits =
                if self.word == 4 && size == 8 { Class::Pair { signed: false } } else { class };
            self.copy_parameter(Memory::slot(id), value, bits);
            return None;
        }
        let copy = match arrives_as {
            Class::X87(_) => value,
            _ => {
                let copy = self.fresh(arrives_as);
                self.set(copy, value, arrives_as);
                copy
            }
        };
        Some((id, copy, passed))
    }

    fn copy_parameter(&mut self, home: Memory, value: Value, class: Class) {
        match (value, class) {
            (Value::Stored(from), Class::Pair { .. }) => {
                for offset in [0, 4] {
                    self.put(
                        home.plus(offset),
                        Value::Stored(from.plus(offset)),
                        Class::INT,
                        Check::None,
                    );
                }
            }
            _ => self.put(home, value, class, Check::None),
        }
    }

    fn save_argument_registers(&mut self) {
        let slot = Slot::hidden(
            "argument registers",
            None,
            SAVE_AREA_BYTES as u64,
            16,
            Area::RegisterSave,
        );
        let slot = self.body.add_slot(Slot { role: Role::RegisterSaveArea, ..slot });
        self.register_save_area = Some(slot);
        let area = Memory::slot(slot);
        for (index, register) in (0..).zip(GENERAL_ARGUMENTS).skip(self.plan.general_used as usize)
        {
            self.mov(area.plus(8 * index).sized(8), register.sized(8)).check = Check::Copy;
        }
        let none_passed = self.label();
        self.read(Mnemonic::Test, &[AX.sized(1), AX.sized(1)]);
        self.jump_if(Condition::Equal, none_passed);
        for index in self.plan.vector_used..VECTOR_ARGUMENTS {
            let to = area.plus(SAVED_GENERAL_BYTES + 16 * index as i32).sized(16);
            self.op(Form::Define, Mnemonic::Movaps, &[to, Reg(XMM0.0 + index).sized(16)]).check =
                Check::Copy;
        }
        self.bind(none_passed);
    }
}
