//! What a moment's picture shows as changed, as phrases.

use crate::moment::{Cell, Frame, Moment, PointerKind, Role, Slot, Value};
use crate::wording::count;

const MOST_LISTED: usize = 3;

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
                let Some(value) = value_of(cell) else { continue };
                changes.push(Changed { slot, name: name_of(slot, &row.path, cell), value });
            }
        }
    }
    changes
}

fn name_of(slot: &Slot, path: &str, cell: &Cell) -> String {
    let index = cell.index.trim_matches(['[', ']']);
    let path = if index.is_empty() { path.to_owned() } else { format!("{path}[{index}]") };
    match slot.role {
        Role::Heap if path.is_empty() => "the heap block".to_owned(),
        Role::Heap => format!("{} in a heap block", path.trim_start_matches('.')),
        Role::ReturnAddress | Role::SavedRegister | Role::Canary => format!("the {}", slot.name),
        Role::Temporary | Role::Argument => "a slot on the stack".to_owned(),
        _ => format!("{}{path}", slot.name),
    }
}

fn value_of(cell: &Cell) -> Option<String> {
    Some(match &cell.value {
        Value::Plain(text) | Value::Code { name: text, .. } => text.clone(),
        Value::Pointer(pointer) if pointer.kind == PointerKind::Null => "NULL".to_owned(),
        Value::Pointer(pointer) if pointer.name.is_empty() => "an address".to_owned(),
        Value::Pointer(pointer) => pointer.name.clone(),
        _ => return None,
    })
}

/// `left = 40`, for each parameter that has its value.
pub fn parameters(frame: &Frame) -> Vec<String> {
    let describe = |slot: &Slot| match slot.cells().collect::<Vec<_>>()[..] {
        [cell] => Some(format!("{} = {}", slot.name, value_of(cell)?)),
        _ => Some(slot.name.clone()),
    };
    frame.slots.iter().filter(|slot| slot.role == Role::Parameter).filter_map(describe).collect()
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
