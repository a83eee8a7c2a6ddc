//! What a moment's picture shows as changed, as phrases.

use machine::Register;
use program::Target;

use crate::moment::{Cell, Moment, PointerKind, Role, Slot, Value};
use crate::wording::count;

pub const MOST_LISTED: usize = 3;

pub struct Changed<'a> {
    pub slot: &'a Slot,
    /// `total`, `marks[2]`, `p.x`.
    pub name: String,
    pub value: String,
}

pub fn changes(moment: &Moment) -> Vec<Changed<'_>> {
    let mut changes = Vec::new();
    for slot in moment.slots().filter(|slot| slot.role != Role::Unused) {
        for row in &slot.rows {
            for cell in row.cells.iter().filter(|cell| cell.was.is_some()) {
                let Some(value) = value_of(moment, cell) else { continue };
                changes.push(Changed { slot, name: name_of(moment, slot, &row.path, cell), value });
            }
        }
    }
    changes
}

fn name_of(moment: &Moment, slot: &Slot, path: &str, cell: &Cell) -> String {
    let index = cell.index.trim_matches(['[', ']']);
    let path = if index.is_empty() { path.to_owned() } else { format!("{path}[{index}]") };
    match slot.role {
        Role::Heap if path.is_empty() => "the heap block".to_owned(),
        Role::Heap => format!("the heap block's {}", path.trim_start_matches('.')),
        Role::ReturnAddress | Role::SavedRegister | Role::Canary => format!("the {}", slot.name),
        _ if is_named(slot) => format!("{}{path}", slot.name),
        _ => {
            let register = Register::stack_pointer(moment.target).name(moment.target);
            match cell.range.start.wrapping_sub(moment.stack_pointer) as i64 {
                0 => format!("the slot at {register}"),
                offset => format!("the slot at {register}{offset:+}"),
            }
        }
    }
}

/// Whether its name is one from the source, and not a description of what put it there.
pub fn is_named(slot: &Slot) -> bool {
    match slot.role {
        Role::Temporary | Role::Argument => false,
        Role::Local | Role::Parameter => !slot.ty.is_empty(),
        _ => true,
    }
}

fn value_of(moment: &Moment, cell: &Cell) -> Option<String> {
    let is_in =
        |role, address| moment.slots().any(|it| it.role == role && it.range.contains(&address));
    Some(match &cell.value {
        Value::Plain(text) | Value::Code { name: text, .. } => text.clone(),
        Value::Pointer(pointer) if pointer.kind == PointerKind::Null => "NULL".to_owned(),
        Value::Pointer(pointer) if !pointer.name.is_empty() => pointer.name.clone(),
        Value::Pointer(pointer) if is_in(Role::Heap, pointer.address) => {
            "a pointer into the heap".to_owned()
        }
        Value::Pointer(pointer) if is_in(Role::ReadOnly, pointer.address) => {
            "a pointer to a literal".to_owned()
        }
        Value::Pointer(_) => "an address".to_owned(),
        _ => return None,
    })
}

/// `left = 40`, for each parameter that has its value.
pub fn parameters(moment: &Moment) -> Vec<String> {
    let describe = |slot: &Slot| match slot.cells().collect::<Vec<_>>()[..] {
        [cell] => Some(format!("{} = {}", slot.name, value_of(moment, cell)?)),
        _ => Some(slot.name.clone()),
    };
    let slots = moment.running().into_iter().flat_map(|frame| &frame.slots);
    let named = slots.filter(|slot| slot.role == Role::Parameter && is_named(slot));
    let mut described: Vec<String> = named.filter_map(describe).collect();
    // On the stack the first parameter lies lowest; copied from registers, highest.
    if moment.target != Target::X86_64 {
        described.reverse();
    }
    described
}

/// `a`, `a and b`, `a, b, c and 5 more changes`.
pub fn listed(mut phrases: Vec<String>, noun: &str) -> String {
    if phrases.len() > MOST_LISTED + 1 {
        let rest = phrases.split_off(MOST_LISTED);
        phrases.push(count(rest.len() as u64, &format!("more {noun}")));
    }
    match phrases.split_last() {
        Some((last, others)) if !others.is_empty() => format!("{} and {last}", others.join(", ")),
        _ => phrases.concat(),
    }
}
