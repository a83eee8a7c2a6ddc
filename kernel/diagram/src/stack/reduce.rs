//! Takes out of a moment what the style leaves out, so that no form of the figure can show it.

use inspect::moment::{Moment, PointerKind, Role, RowKind, Scope, Slot, Subject, Value};

use super::Caption;
use crate::Style;

pub fn apply(moment: &mut Moment, caption: &mut Caption, style: &Style) {
    if !style.shows_machine() {
        simplify(moment);
    }
    if !style.shows_values() {
        caption.headline.clear();
        blank_values(moment);
    }
    if !style.shows_names() {
        moment.frames.iter_mut().for_each(|frame| frame.unused.clear());
        slots(moment).for_each(blank_names);
    }
}

fn slots(moment: &mut Moment) -> impl Iterator<Item = &mut Slot> {
    let in_frames = moment.frames.iter_mut().flat_map(|frame| &mut frame.slots);
    in_frames.chain(moment.objects.iter_mut().map(|object| &mut object.slot))
}

fn simplify(moment: &mut Moment) {
    let aims: Vec<u64> = (moment.slots().flat_map(Slot::cells))
        .filter_map(|cell| cell.pointer().filter(|it| it.kind != PointerKind::Chain)?.aim())
        .collect();
    for frame in &mut moment.frames {
        // In assembly, what was pushed is all there is to see.
        let has_variables = frame.slots.iter().any(|slot| !slot.ty.is_empty());
        frame.slots.retain(|slot| {
            let is_plumbing = match slot.role {
                Role::SavedRegister | Role::Canary => true,
                Role::Unused => {
                    slot.cells().all(|cell| !matches!(cell.value, Value::Elided { .. }))
                }
                Role::Temporary => has_variables,
                _ => slot.scope == Scope::Outside,
            };
            !is_plumbing
                || slot.cells().any(|cell| cell.marked)
                || aims.iter().any(|aim| slot.range.contains(aim))
        });
        frame.slots.iter_mut().for_each(|slot| slot.origin.clear());
    }
    for slot in slots(moment) {
        slot.rows.retain(|row| row.kind != RowKind::Padding || row.outside);
    }
    moment.registers.clear();
    moment.code.retain(|line| line.location.is_some());
    moment.code.iter_mut().for_each(|line| line.instruction = None);
    if let [earlier, current] = &moment.code[..]
        && earlier.location == current.location
    {
        moment.code.remove(0);
    }
    for note in moment.notes.iter_mut().filter(|note| matches!(note.subject, Subject::Register(_)))
    {
        note.subject = Subject::Nothing;
    }
}

fn blank_values(moment: &mut Moment) {
    for slot in slots(moment) {
        // `pushed 5` would give the value away.
        let constant = slot.name.split_once(' ').filter(|(_, rest)| rest.parse::<i64>().is_ok());
        slot.name.truncate(constant.map_or(slot.name.len(), |(verb, _)| verb.len()));
    }
    for cell in slots(moment).flat_map(|slot| &mut slot.rows).flat_map(|row| &mut row.cells) {
        match &mut cell.value {
            Value::Remark(_) => {}
            Value::Elided { all, .. } => *all = None,
            value => *value = Value::Plain(String::new()),
        }
        cell.bytes.clear();
        (cell.was, cell.marked) = (None, false);
    }
    for register in &mut moment.registers {
        (register.value, register.meaning, register.was) = Default::default();
    }
    moment.frames.iter_mut().for_each(|frame| frame.result = None);
    moment.notes.retain(|note| !note.is_mistake);
}

fn blank_names(slot: &mut Slot) {
    (slot.name, slot.ty, slot.origin) = Default::default();
    for row in &mut slot.rows {
        (row.path, row.ty) = Default::default();
    }
}
