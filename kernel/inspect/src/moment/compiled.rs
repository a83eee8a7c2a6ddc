//! The slots that a call is known to have: its return address, and what the compiler describes.

use std::cmp::Reverse;
use std::ops::Range;

use machine::{Register, overlap};
use program::Target;
use program::debug::{self, Place};
use rustc_hash::FxHashMap;

use super::instruction::Instruction;
use super::item::{Content, Item};
use super::rows::Reader;
use super::{FrameState, Role, Scope, crowded};
use crate::value::{Activation, Local, Typed};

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
pub fn items<'a>(
    reader: &Reader,
    activation: &Activation<'a>,
    state: FrameState,
    floor: u64,
) -> Vec<Item<'a>> {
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
    items.extend(variables(reader, activation, &items));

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

/// The bytes that a variable would have.
struct Claim<'a> {
    range: Range<u64>,
    variable: &'a debug::Variable,
    in_scope: bool,
    /// Whether they are those of the hidden pointer that leads to a variable-length array.
    is_address: bool,
}

/// In order of address, and clear of one another and of `taken`.
fn claims<'a>(activation: &Activation<'a>, taken: &[Item]) -> Vec<Claim<'a>> {
    let mut all = Vec::new();
    for Local { variable, value, in_scope } in activation.slots() {
        all.push(Claim { range: value.range(), variable, in_scope, is_address: false });
        if let Place::Indirect(offset) = variable.place {
            let start = activation.address(offset);
            let range = start..start.saturating_add(activation.machine.target().word());
            all.push(Claim { range, variable, in_scope, is_address: true });
        }
    }
    let is_clear = |range| !taken.iter().any(|item| overlap(&item.slot.range, &range));
    all.retain(|claim| !claim.range.is_empty() && is_clear(claim.range.clone()));
    all.sort_by_key(|claim| claim.range.start);

    // Blocks that never meet may share bytes: the one in scope has them, or else the latest.
    let offset = activation.c.map_or(0, |(.., offset)| offset);
    let rank = |Claim { in_scope, variable, .. }: &Claim| {
        (!in_scope, variable.scope.start > offset, Reverse(variable.scope.end), variable.declared)
    };
    let (mut granted, mut rivals) = (Vec::with_capacity(all.len()), Vec::new());
    let (mut all, mut end) = (all.into_iter().peekable(), 0);
    while let Some(claim) = all.next() {
        end = claim.range.end.max(end);
        rivals.push(claim);
        if all.peek().is_none_or(|next| next.range.start >= end) {
            while let Some(best) = (0..rivals.len()).min_by_key(|&index| rank(&rivals[index])) {
                let best = rivals.remove(best);
                rivals.retain(|rival| !overlap(&rival.range, &best.range));
                granted.push(best);
            }
        }
    }
    granted.sort_by_key(|claim| claim.range.start);
    granted
}

fn variables<'a>(reader: &Reader, activation: &Activation<'a>, taken: &[Item]) -> Vec<Item<'a>> {
    let (claims, target) = (claims(activation, taken), activation.machine.target());
    let offset = activation.c.map_or(0, |(.., offset)| offset);
    // Where each local that is in scope was last declared.
    let mut latest: FxHashMap<&str, u32> = FxHashMap::default();
    for claim in claims.iter().filter(|claim| claim.in_scope) {
        let debug::Variable { name, declared, role, .. } = claim.variable;
        if *role == debug::Role::Local && *declared <= offset {
            latest.entry(name).and_modify(|it| *it = (*it).max(*declared)).or_insert(*declared);
        }
    }
    let ranges: Vec<_> = claims.iter().map(|claim| claim.range.clone()).collect();
    crowded::thinned(reader, &ranges, Some(activation.base()), |index| {
        let &Claim { variable, is_address, .. } = &claims[index];
        let debug::Variable { name, declared, .. } = variable;
        if is_address {
            let value = Typed::raw(target, ranges[index].clone(), target.word());
            return Some(Item::typed(Role::Temporary, format!("address of {name}"), value));
        }
        let local = activation.slot(variable)?;
        let mut item = item_of(activation, &local);
        if !local.in_scope {
            item.slot.scope = Scope::Outside;
        } else if local.is_named() && latest.get(&**name).is_some_and(|it| it > declared) {
            item.slot.scope = Scope::Shadowed;
        }
        Some(item)
    })
}

fn item_of<'a>(activation: &Activation<'a>, local: &Local<'a>) -> Item<'a> {
    program::interrupt::poll();
    let (name, value) = (&local.variable.name, local.value.clone());
    let hidden =
        |role, name: String| Item::new(value.range(), role, name, Content::Typed(value.clone()));
    let raw = |role, name: String| {
        let raw = Typed::raw(activation.machine.target(), value.range(), 8);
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
