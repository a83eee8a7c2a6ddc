//! A function's debug record, made once the assembler knows where its labels lie.

use asm::{Finished, Label};
use program::debug::{self, Place, Role, Variable};
use program::types::{Integer, Length, TypeId, Types};

use super::body::{Body, Scope, Slot};
use super::frame::Frame;
use crate::tree::{Function, Unit};

pub struct Labels {
    pub symbol: Label,
    pub epilogue: Label,
    pub end: Label,
}

/// What is kept of a function after its code has gone to the assembler.
pub struct Emitted<'a> {
    function: &'a Function,
    slots: Vec<Slot>,
    scopes: Vec<Scope>,
    frame: Frame,
    labels: Labels,
}

/// The index that each slot will have among the debug record's variables.
pub fn variable_numbers(frame: &Frame) -> Vec<u32> {
    let mut placed = 0;
    let number = |offset: &Option<i32>| {
        let before = placed;
        placed += u32::from(offset.is_some());
        before
    };
    frame.offsets.iter().map(number).collect()
}

impl<'a> Emitted<'a> {
    pub fn new(function: &'a Function, body: Body, frame: Frame, labels: Labels) -> Emitted<'a> {
        Emitted { function, slots: body.slots, scopes: body.scopes, frame, labels }
    }

    pub fn describe(self, unit: &Unit, finished: &Finished, types: &mut Types) -> debug::Function {
        let Emitted { function, slots, scopes, frame, labels } = self;
        let global = unit.global(function.global);
        let location = unit.sources.location(global.extent);
        let start = finished.offset(labels.symbol);
        let at = |label: Label| (finished.offset(label) - start) as u32;
        let whole = 0..at(labels.end);

        let mut variables = Vec::with_capacity(slots.len() + frame.saved.len());
        let mut unused = Vec::new();
        for (slot, &offset) in slots.into_iter().zip(&frame.offsets) {
            let Some(offset) = offset else {
                unused.extend((slot.role == Role::Local).then_some(slot.name));
                continue;
            };
            let scope = match slot.role {
                Role::Local | Role::Length(_) if slot.scope == 0 => at(scopes[0].start)..whole.end,
                _ if slot.scope == 0 => whole.clone(),
                _ => at(scopes[slot.scope].start)..at(scopes[slot.scope].end),
            };
            let byte = TypeId::integer(Integer::UnsignedChar);
            variables.push(Variable {
                name: slot.name,
                ty: slot.ty.unwrap_or_else(|| types.array_of(byte, Length::Fixed(slot.size))),
                role: slot.role,
                place: if slot.indirect { Place::Indirect(offset) } else { Place::Frame(offset) },
                declared: slot.declared.map_or(scope.start, at),
                has_initializer: slot.has_initializer,
                scope,
                location: slot.extent.map_or(location.clone(), |it| unit.sources.location(it)),
            });
        }
        let word = unit.target.word() as u8;
        variables.extend(frame.saved.iter().zip(1..).map(|(register, depth)| Variable {
            name: register.name(word).to_owned(),
            ty: types.size_t(),
            role: Role::SavedRegister,
            place: Place::Frame(-depth * i32::from(word)),
            scope: whole.clone(),
            declared: 0,
            has_initializer: false,
            location: location.clone(),
        }));
        debug::Function {
            name: global.name.to_string(),
            symbol: finished.symbol(labels.symbol),
            ty: global.ty,
            location,
            variables,
            body: at(scopes[0].start)..at(labels.epilogue),
            frame_size: frame.size,
            unused,
        }
    }
}
