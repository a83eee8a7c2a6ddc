//! Slots for a function's variables, and for the values that it must keep in memory.

use iced_x86::Mnemonic;

use program::types::{Float, Type, TypeId};
use rustc_hash::FxHashMap;

use super::Lowering;
use super::place::Place;
use super::value::Value;
use crate::tree::{Local, LocalId, LocalKind};
use crate::x86::body::{Area, Hazard, Slot, SlotId};
use crate::x86::code::{Anchor, Memory, Note, Operand};

/// The most that the frame pointer is known to be aligned to.
const FRAME_ALIGNMENT: u32 = 16;

/// Slots for values that last no longer than a statement.
#[derive(Default)]
pub struct Scratch {
    free: FxHashMap<TypeId, Vec<SlotId>>,
    pub busy: Vec<(TypeId, SlotId)>,
}

impl Scratch {
    /// Frees all but the first `kept` of the busy slots.
    pub fn release(&mut self, kept: usize) {
        for (ty, slot) in self.busy.drain(kept..) {
            self.free.entry(ty).or_default().push(slot);
        }
    }
}

impl Lowering<'_, '_> {
    pub(super) fn declare_locals(&mut self) {
        self.body.slots = self.function.locals.iter().map(|local| self.slot_for(local)).collect();
    }

    fn slot_for(&self, local: &Local) -> Slot {
        let align = self.alignment(local.ty).max(local.align.unwrap_or(1) as u32);
        let is_array_of_variable_length = self.types.is_variable_length(local.ty);
        let indirect = is_array_of_variable_length
            || align > FRAME_ALIGNMENT && local.kind != LocalKind::Parameter;
        let plain =
            self.types.is_scalar(local.ty) && !local.address_taken && !local.ty.is_volatile();
        let area = match local.kind {
            _ if is_array_of_variable_length => Area::Scalar,
            // gcc has no slot for these.
            LocalKind::Temporary => Area::Scratch,
            LocalKind::CompoundLiteral if !local.address_taken && self.fits_registers(local.ty) => {
                Area::Scratch
            }
            LocalKind::Length(id) if self.depth_of_length(id).is_none() => Area::Scratch,
            _ if indirect || local.is_register && plain => Area::Scratch,
            _ if plain => Area::Scalar,
            _ => Area::Object(self.hazard(local.ty)),
        };
        let (role, name) = local.role_and_name();
        let (size, align) = match indirect {
            true => (self.word.into(), self.word.into()),
            false => (self.types.size(local.ty), align.min(FRAME_ALIGNMENT)),
        };
        let hidden = Slot::hidden(name, Some(local.ty), size, align, area);
        Slot { role, indirect, extent: Some(local.extent), ..hidden }
    }

    /// What gcc gives a variable of this type, which may be more than the ABI asks.
    fn alignment(&self, ty: TypeId) -> u32 {
        let types = self.types;
        let record = types.record(types.element(ty).unwrap_or(ty));
        let is_va_list = record.is_some_and(|it| it.tag.as_deref() == Some("__va_list_tag"));
        let first = types.element(ty).or_else(|| Some(record?.members.first()?.ty));
        let preferred = match first.and_then(|ty| types.float(ty)) {
            _ if self.word == 8 && first.is_some() && types.size(ty) >= 16 && !is_va_list => 16,
            Some(Float::LongDouble) => 16,
            Some(Float::Double) => 8,
            _ => 1,
        };
        types.preferred_align(ty).max(preferred) as u32
    }

    fn hazard(&self, ty: TypeId) -> Hazard {
        match self.types.get(ty) {
            Type::Array(element, _) if self.types.is_character(element) => Hazard::CharacterArray,
            Type::Array(..) => Hazard::HoldsArray,
            _ => {
                let mut members = self.types.record(ty).into_iter().flat_map(|it| &it.members);
                let holds_array = members.any(|member| self.hazard(member.ty) != Hazard::None);
                if holds_array { Hazard::HoldsArray } else { Hazard::None }
            }
        }
    }

    /// The rule of `-fstack-protector-strong`.
    pub(super) fn needs_canary(&self) -> bool {
        let variables = &self.function.locals[self.function.parameter_count..];
        let exposed = |local: &Local| local.address_taken || self.hazard(local.ty) != Hazard::None;
        self.context.canary
            && (self.lends_result_room
                || self.function.grows_stack
                || variables.iter().any(exposed))
    }

    pub(super) fn local_place(&self, id: LocalId) -> Place {
        let slot = SlotId(id.0);
        match self.body.slot(slot).indirect {
            true => Place::through(Value::Stored(Memory::slot(slot))),
            false => Place::slot(slot),
        }
    }

    /// A variable that needs more alignment than the frame has lies inside a larger slot. So that
    /// no jump can pass its address by, it lasts for the whole call.
    pub(super) fn place_over_aligned_locals(&mut self) {
        let word = self.word;
        for (index, local) in self.function.locals.iter().enumerate() {
            let id = SlotId(index as u32);
            if !self.is_over_aligned(id) {
                continue;
            }
            let size = self.types.size(local.ty);
            let align = u64::from(self.alignment(local.ty)).max(local.align.unwrap_or(1));
            let room =
                Slot::hidden("room to align", None, size.saturating_add(align), 1, Area::Scratch);
            let room = Memory::anchored(Anchor::Slot(self.body.add_slot(room)));
            let start = self.define(Mnemonic::Lea, word, room.plus(align as i32 - 1).sized(0));
            self.modify(Mnemonic::And, &[start.sized(word), Operand::Immediate(-(align as i64))]);
            self.note(Note::Dynamic { slot: Some(id), size: Some(size as u32) }, start.sized(word));
            self.mov(Memory::slot(id).sized(word), start.sized(word));
        }
    }

    pub(super) fn is_over_aligned(&self, id: SlotId) -> bool {
        let slot = self.body.slot(id);
        slot.indirect && slot.area == Area::Scratch
    }

    /// A slot that is free until the end of the statement.
    pub(super) fn scratch_slot(&mut self, ty: TypeId) -> SlotId {
        let free = self.scratch.free.get_mut(&ty).and_then(Vec::pop);
        let slot = free.unwrap_or_else(|| self.temporary_slot(ty, Area::Scratch));
        self.scratch.busy.push((ty, slot));
        slot
    }

    /// For a struct's value. On x86-64 gcc keeps one of a register's size in registers; any other
    /// gets a slot among the variables.
    pub(super) fn record_slot(&mut self, ty: TypeId) -> SlotId {
        if self.word == 8 && self.fits_registers(ty) {
            self.scratch_slot(ty)
        } else {
            self.temporary_slot(ty, Area::Temporary)
        }
    }

    fn fits_registers(&self, ty: TypeId) -> bool {
        let size = self.types.size(ty);
        size.is_power_of_two() && size <= 2 * u64::from(self.word)
    }

    fn temporary_slot(&mut self, ty: TypeId, area: Area) -> SlotId {
        let align = self.alignment(ty).min(FRAME_ALIGNMENT);
        self.body.add_slot(Slot::hidden("temporary", Some(ty), self.types.size(ty), align, area))
    }
}
