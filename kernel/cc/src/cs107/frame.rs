//! The activation record: parameters above the saved PC, locals below it, and no padding.

use std::ops::Range;

use program::debug::{self, Role};
use program::types::{TypeId, Types};

use super::function::Generator;
use super::place::Place;
use crate::tree::{Function, LocalId, LocalKind, Unit};

pub const WORD: i32 = 4;
/// No single object counts for more, so that offsets cannot overflow unnoticed.
pub const MAX_FRAME: i32 = 1 << 28;

/// What the code depends on but only its translation shows. Addresses count from SP, so a function
/// is translated again if it turns out to need more room than its locals.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Plan {
    /// Bytes below the saved PC.
    pub size: i32,
    /// For each label: the bytes of pending arguments, and how many variable-length arrays exist.
    pub labels: Vec<(i32, usize)>,
    pub uses_alloca: bool,
}

pub struct Slot {
    /// From the saved PC.
    pub offset: i32,
    pub scope: Range<u32>,
    pub declared: u32,
    pub has_initializer: bool,
}

struct Temporary {
    ty: TypeId,
    purpose: &'static str,
    offset: i32,
    is_busy: bool,
}

pub struct Frame {
    /// By `LocalId`.
    pub locals: Vec<Slot>,
    /// Where the caller's arguments end, and any variadic ones start.
    pub parameters_end: i32,
    pub size: i32,
    temporaries: Vec<Temporary>,
}

pub fn size_of(types: &Types, ty: TypeId) -> i32 {
    types.size(ty).min(MAX_FRAME as u64) as i32
}

/// A struct goes back through a pointer that the caller passes first.
pub fn returns_in_memory(types: &Types, result: TypeId) -> bool {
    types.record(result).is_some()
}

impl Frame {
    /// Where a function that grows its frame keeps the caller's R28.
    pub const SAVED_FRAME_REGISTER: i32 = -WORD;

    pub fn new(unit: &Unit, function: &Function) -> Frame {
        let types = &unit.types;
        let has_hidden_pointer = returns_in_memory(types, unit.signature(function).result);
        let mut above = if has_hidden_pointer { 2 * WORD } else { WORD };
        let mut size = if function.grows_stack { WORD } else { 0 };
        let slots = function.locals.iter().map(|local| {
            let mut offset = above;
            if local.kind == LocalKind::Parameter {
                let bytes = size_of(types, unit.passed_type(function, local.ty));
                above = (above + bytes).min(MAX_FRAME);
            } else {
                let is_indirect = types.is_variable_length(local.ty);
                size = (size + if is_indirect { WORD } else { size_of(types, local.ty) })
                    .min(MAX_FRAME);
                offset = -size;
            }
            Slot { offset, scope: 0..u32::MAX, declared: 0, has_initializer: false }
        });
        let locals = slots.collect();
        Frame { locals, parameters_end: above, size, temporaries: Vec::new() }
    }

    pub fn slot(&mut self, local: LocalId) -> &mut Slot {
        &mut self.locals[local.0 as usize]
    }

    pub fn release_temporary(&mut self, offset: i32) {
        self.temporaries
            .iter_mut()
            .filter(|it| it.offset == offset)
            .for_each(|it| it.is_busy = false);
    }

    /// The offsets of the temporaries in use.
    pub fn busy_temporaries(&self) -> Vec<i32> {
        self.temporaries.iter().filter(|it| it.is_busy).map(|it| it.offset).collect()
    }

    pub fn release_temporaries_but(&mut self, kept: &[i32]) {
        self.temporaries.iter_mut().for_each(|it| it.is_busy = kept.contains(&it.offset));
    }
}

impl Generator<'_, '_> {
    /// A slot below the locals, which lasts to the end of the statement.
    pub fn temporary(&mut self, ty: TypeId, purpose: &'static str) -> Place {
        let Frame { temporaries, size, .. } = &mut self.frame;
        let is_free = |it: &Temporary| !it.is_busy && it.ty == ty && it.purpose == purpose;
        let index = temporaries.iter().position(is_free).unwrap_or_else(|| {
            *size = (*size + size_of(self.types, ty)).min(MAX_FRAME);
            temporaries.push(Temporary { ty, purpose, offset: -*size, is_busy: false });
            temporaries.len() - 1
        });
        temporaries[index].is_busy = true;
        Place::in_frame(temporaries[index].offset)
    }

    /// The locals first, so that a `LocalId` is an index here too.
    pub fn variables(&self) -> Vec<debug::Variable> {
        let Generator { unit, function, frame, .. } = self;
        let locals = function.locals.iter().zip(&frame.locals).map(|(local, slot)| {
            let (role, name) = local.role_and_name();
            let is_indirect = unit.types.is_variable_length(local.ty);
            debug::Variable {
                name: name.to_owned(),
                ty: local.ty,
                role,
                place: if is_indirect { debug::Place::Indirect } else { debug::Place::Frame }(
                    slot.offset,
                ),
                scope: slot.scope.start..slot.scope.end.min(self.offset),
                declared: slot.declared,
                has_initializer: slot.has_initializer,
                location: unit.sources.location(local.extent),
            }
        });
        let unnamed = |name: &str, ty, role, offset| debug::Variable {
            name: name.to_owned(),
            ty,
            role,
            place: debug::Place::Frame(offset),
            scope: 0..self.offset,
            declared: 0,
            has_initializer: false,
            location: unit.sources.location(function.body.open),
        };
        let pointer = TypeId::VOID_POINTER;
        let result = returns_in_memory(&unit.types, unit.signature(function).result)
            .then(|| unnamed("result address", pointer, Role::ReturnPointer, WORD));
        let saved = function
            .grows_stack
            .then(|| unnamed("R28", pointer, Role::SavedRegister, Frame::SAVED_FRAME_REGISTER));
        let temporaries = frame
            .temporaries
            .iter()
            .map(|it| unnamed(it.purpose, it.ty, Role::Temporary, it.offset));
        locals.chain(result).chain(saved).chain(temporaries).collect()
    }
}
