//! The slots that a call is known to have: its return address, and what the compiler describes.

use std::collections::BTreeMap;

use machine::Register;
use program::Target;
use program::debug::{self, Place};
use rustc_hash::FxHashMap;

use super::instruction::Instruction;
use super::item::{Content, Item};
use super::{FrameState, Role, Scope};
use crate::value::{Activation, Local};

/// Whether a C function has its result ready and only its epilogue left.
pub fn is_returning(activation: &Activation) -> bool {
    let Some((function, _, offset)) = activation.c else { return false };
    let at = |address| Instruction::at(activation.machine, address);
    let returns_next = |it: Instruction| {
        it.is_return()
            || (it.is_teardown()
                && at(activation.pc + it.length()).is_some_and(|it| it.is_return()))
    };
    // On CS107 each `return` has its own epilogue.
    match activation.machine.target() {
        Target::Cs107 => at(activation.pc).is_some_and(returns_next),
        _ => offset >= function.body.end,
    }
}

/// In no order. `floor` is the stack pointer, or where the next frame begins.
pub fn items<'a>(activation: &Activation<'a>, state: FrameState, floor: u64) -> Vec<Item<'a>> {
    let (machine, target) = (activation.machine, activation.machine.target());
    let word = |start: u64| start..start.saturating_add(target.word());
    let mut items = Vec::new();
    if let Some(call) = activation.call {
        let name = if target == Target::Cs107 { "saved PC" } else { "return address" };
        items.push(Item::new(
            word(call.return_slot),
            Role::ReturnAddress,
            name,
            Content::ReturnAddress,
        ));
    }
    let Some((function, _, offset)) = activation.c else { return items };
    let base = activation.base();
    if target != Target::Cs107 {
        let name = format!("saved {}", Register::RBP.name(target));
        items.push(Item::new(word(base), Role::SavedRegister, name, Content::SavedFramePointer));
    }
    add_variables(activation, &mut items);

    let has_begun = offset >= function.body.start;
    let is_making_room = || {
        let next = Instruction::at(machine, activation.pc);
        next.is_some_and(|it| it.is_push() || it.stack_adjustment().is_some())
    };
    let uses_red_zone = state == FrameState::Running
        && machine.register(Register::RBP) == base
        && (has_begun || !is_making_room());
    let lowest = floor.saturating_sub(if uses_red_zone { target.red_zone() } else { 0 });
    let is_leaving = state == FrameState::Running && has_begun && is_returning(activation);
    items.retain_mut(|item| {
        let is_gone = item.slot.range.start < lowest;
        if is_gone {
            item.slot.scope = Scope::Popped;
        }
        !is_gone || is_leaving
    });
    items
}

fn add_variables<'a>(activation: &Activation<'a>, items: &mut Vec<Item<'a>>) {
    let offset = activation.c.map_or(0, |(.., offset)| offset);
    let mut slots = activation.slots();
    // Where each name that is in scope was last declared.
    let mut latest: FxHashMap<&str, u32> = FxHashMap::default();
    for local in slots.iter().filter(|it| it.in_scope && it.is_named()) {
        let debug::Variable { name, declared, .. } = local.variable;
        if *declared <= offset {
            latest.entry(name).and_modify(|it| *it = (*it).max(*declared)).or_insert(*declared);
        }
    }
    let is_shadowed = |local: &Local| {
        let debug::Variable { name, declared, .. } = local.variable;
        local.is_named() && latest.get(&**name).is_some_and(|latest| latest > declared)
    };
    let mut taken: BTreeMap<u64, u64> =
        items.iter().map(|it| (it.slot.range.start, it.slot.range.end)).collect();
    // Blocks that never meet may share bytes: the one in scope has them, or else the latest.
    slots.sort_by_key(|it| {
        (!it.in_scope, it.variable.scope.start > offset, std::cmp::Reverse(it.variable.scope.end))
    });
    for local in slots {
        let mut item = item_of(activation, &local);
        if !local.in_scope {
            item.slot.scope = Scope::Outside;
        } else if is_shadowed(&local) {
            item.slot.scope = Scope::Shadowed;
        }
        let address = address_slot(activation, &local);
        for item in [item].into_iter().chain(address) {
            let range = &item.slot.range;
            let below = taken.range(..range.end).next_back();
            if !range.is_empty() && below.is_none_or(|(_, &end)| end <= range.start) {
                taken.insert(range.start, range.end);
                items.push(item);
            }
        }
    }
}

/// A variable-length array is reached through a hidden pointer.
fn address_slot<'a>(activation: &Activation<'a>, local: &Local<'a>) -> Option<Item<'a>> {
    let Place::Indirect(offset) = local.variable.place else { return None };
    let (start, target) =
        (activation.base().wrapping_add_signed(offset.into()), activation.machine.target());
    let value = crate::value::Typed::raw(target, start..start + target.word(), target.word());
    Some(Item::typed(Role::Temporary, format!("address of {}", local.variable.name), value))
}

fn item_of<'a>(activation: &Activation<'a>, local: &Local<'a>) -> Item<'a> {
    program::interrupt::poll();
    let (name, value) = (&local.variable.name, local.value.clone());
    let hidden =
        |role, name: String| Item::new(value.range(), role, name, Content::Typed(value.clone()));
    let raw = |role, name: String| {
        let raw = crate::value::Typed::raw(activation.machine.target(), value.range(), 8);
        Item::typed(role, name, raw)
    };
    match &local.variable.role {
        debug::Role::Local => Item::typed(Role::Local, name, value),
        debug::Role::Parameter { registers } if registers.is_empty() => {
            Item::typed(Role::Parameter, name, value)
        }
        debug::Role::Parameter { registers } => {
            Item::typed(Role::Parameter, name, value).from(format!("from {}", registers.join(", ")))
        }
        debug::Role::Argument => hidden(Role::Argument, format!("argument for {name}")),
        debug::Role::Temporary => hidden(Role::Temporary, name.clone()),
        debug::Role::Length(_) => hidden(Role::Temporary, "array length".to_owned()),
        debug::Role::SavedRegister => raw(Role::SavedRegister, format!("saved {name}")),
        debug::Role::Canary => Item::new(value.range(), Role::Canary, "canary", Content::Pattern),
        debug::Role::ReturnPointer => hidden(Role::Parameter, "where the result goes".to_owned()),
        debug::Role::RegisterSaveArea => Item::new(
            value.range(),
            Role::Argument,
            "variadic arguments",
            Content::RegisterSaveArea,
        ),
    }
}
