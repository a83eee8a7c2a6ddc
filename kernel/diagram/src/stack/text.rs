//! The stack diagram as plain text, for terminals, screen readers and diffs.

use std::rc::Rc;

use inspect::Memo;
use inspect::moment::{
    Cell, CodeLine, Moment, Object, PointerKind, RegisterValue, Row, RowKind, Slot, Subject, Value,
};

use super::rows::Painter;
use super::sharing::SlotId;
use super::words::{self, Ruler, Words};
use super::{code, registers, rows};
use crate::plain::table;

/// What a slot's lines depend on besides the slot.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Context {
    /// `None` off the stack.
    ruler: Option<Ruler>,
    /// The index of each row that a register points into, and the register.
    pointed: Vec<(usize, String)>,
}

type Line = Rc<[String]>;
pub type SlotLines = Memo<(SlotId, Context), Rc<[Line]>>;

pub fn form(moment: &Moment, painter: &Painter, known: &SlotLines) -> String {
    let (words, pointed) = (&painter.words, words::pointed_rows(moment));
    let lines_of = |slot: &Slot, ruler| {
        let own = pointed.iter().flatten().filter_map(|(row, name)| {
            Some((slot.rows.iter().position(|own| std::ptr::eq(own, *row))?, name.clone()))
        });
        let context = Context { ruler, pointed: own.collect() };
        known.get((painter.twins.id(slot), context.clone()), || {
            let rows = words.style.top_down(slot.rows.iter().enumerate().rev().collect());
            rows.into_iter().map(|row| row_line(slot, row, &context, words).into()).collect()
        })
    };
    let mut lines: Vec<Line> = Vec::new();
    for frame in words.style.top_down(moment.frames.iter().collect()) {
        let facts = words::frame_facts(frame, &words.style).into_iter().map(|(fact, _)| fact);
        lines.push([heading(std::iter::once(frame.function.clone()).chain(facts))].into());
        for slot in words.style.top_down(frame.slots.iter().collect()) {
            lines.extend_from_slice(&lines_of(slot, Some(Ruler::of(moment, frame))));
        }
    }
    for object in &moment.objects {
        lines.push([object_heading(object, words)].into());
        if object.fold.is_none() {
            lines.extend_from_slice(&lines_of(&object.slot, None));
        }
    }
    lines.extend(Some(words::omissions(moment)).filter(|it| !it.is_empty()).map(|it| [it].into()));
    let mut text = table(&lines);

    if !moment.registers.is_empty() {
        let line = |register: &RegisterValue| -> Vec<String> {
            let parts = registers::parts(register).map(|(text, _)| text);
            std::iter::once(format!("  {}", register.name)).chain(parts).collect()
        };
        text += "registers\n";
        text += &table(&moment.registers.iter().map(line).collect::<Vec<_>>());
    }
    for note in &moment.notes {
        text += &format!("note{}: {}\n", subject(moment, &note.subject), note.text);
    }
    let code_line = |line: &CodeLine| -> Vec<String> {
        let marker = if line.current { "=>" } else { "" };
        std::iter::once(marker.to_owned()).chain(code::parts(line)).collect()
    };
    text + &table(&moment.code.iter().map(code_line).collect::<Vec<_>>())
}

fn heading(parts: impl IntoIterator<Item = String>) -> String {
    parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(", ")
}

fn object_heading(object: &Object, words: &Words) -> String {
    let slot = &object.slot;
    if let Some(fold) = &object.fold {
        return format!("heap, {}", super::objects::fold_label(fold));
    }
    let what = format!("{} {}", slot.ty, slot.name).trim().to_owned();
    let region = super::objects::region(slot.role).to_lowercase();
    let origin = super::objects::origin(slot, &words.style).to_owned();
    heading([region, what, origin, words::scope(slot.scope).to_owned()])
}

fn subject(moment: &Moment, subject: &Subject) -> String {
    let name = match subject {
        Subject::Memory(range) => {
            moment.slots().find(|slot| slot.range.contains(&range.start)).map(|slot| &slot.name)
        }
        Subject::Register(index) => moment.registers.get(*index).map(|register| &register.name),
        Subject::Nothing => None,
    };
    name.filter(|name| !name.is_empty()).map_or(String::new(), |name| format!(" on {name}"))
}

fn row_line(
    slot: &Slot,
    (index, row): (usize, &Row),
    context: &Context,
    words: &Words,
) -> Vec<String> {
    let (mut address, mut offset) = Default::default();
    let mut remarks = Vec::new();
    if words.style.shows_machine() {
        address = format!("{:#x}", row.range.start);
        offset = context.ruler.map_or(String::new(), |ruler| ruler.offset(row.range.start));
        let here = context.pointed.iter().filter(|(pointed, _)| *pointed == index);
        let names: Vec<&str> = here.map(|(_, name)| name.as_str()).collect();
        remarks.extend((!names.is_empty()).then(|| format!("<- {}", names.join(" "))));
    }
    if context.ruler.is_some() {
        remarks.extend([slot.origin.clone(), words::scope(slot.scope).to_owned()]);
    }
    let is_strip = row.kind == RowKind::Strip;
    for cell in &row.cells {
        let index = if is_strip { format!("[{}] ", cell.index) } else { String::new() };
        let change = cell.was.as_ref().map(|was| match words.was(Some(was)) {
            was if was.is_empty() => "just set".to_owned(),
            was => was,
        });
        let marks = change.into_iter().chain(cell.marked.then(|| "the mistake".to_owned()));
        remarks.extend(marks.map(|mark| format!("{index}{mark}")));
    }
    let join =
        |each: &dyn Fn(&Cell) -> String| row.cells.iter().map(each).collect::<Vec<_>>().join(" ");
    let is_named = context.ruler.is_some() || !slot.ty.is_empty();
    let mut name = format!("{}{}", if is_named { &slot.name } else { "" }, row.path);
    if let Some(first) = row.cells.first().filter(|_| is_strip && words.style.shows_names()) {
        name += &format!("[{}..]", first.index);
    }
    let ty = if row.ty.is_empty() && row.path.is_empty() { &slot.ty } else { &row.ty };
    let value = join(&|cell| value(cell, is_strip, words));
    let bytes = join(&rows::bytes).trim().to_owned();
    vec![format!("  {address}"), offset, name, ty.clone(), value, bytes, heading(remarks)]
}

fn value(cell: &Cell, narrow: bool, words: &Words) -> String {
    let text = words.value(&cell.value, narrow).0;
    match &cell.value {
        Value::Plain(text) if text.is_empty() => if narrow { "_" } else { "________" }.to_owned(),
        Value::Pointer(pointer) if pointer.kind == PointerKind::Null => text,
        Value::Pointer(pointer) if words.style.shows_machine() && !pointer.name.is_empty() => {
            format!("{text} = {}", pointer.name)
        }
        Value::Pointer(_) if text.is_empty() => "→".to_owned(),
        _ => text,
    }
}
