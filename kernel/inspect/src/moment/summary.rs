//! Keeps a picture with many large variables to a page, by putting some on one line each.

use super::item::{Content, Item};
use super::rows::Reader;
use super::{Cell, Pointer, RowKind, Value};

/// Rows of one column for each element that an array may show, or else for each frame.
const ROWS_PER_ELEMENT: usize = 4;
const ROWS_PER_FRAME: usize = 7;

/// Shortens the longest of a column's items until it fits, and gives their number. What is pointed
/// at, marked or the last to change stays whole, and so does whatever an arrow leaves.
pub fn fit<'i, 'a: 'i>(reader: &Reader, items: impl Iterator<Item = &'i mut Item<'a>>) -> usize {
    let limits = reader.limits;
    let most = (ROWS_PER_ELEMENT * limits.elements).max(ROWS_PER_FRAME * limits.frames);
    let mut items: Vec<&mut Item> = items.collect();
    let mut rows: usize = items.iter().map(|item| item.slot.rows.len()).sum();
    if rows <= most {
        return 0;
    }
    items.retain(|item| item.slot.rows.len() > 1 && !matters(reader, item));
    items.sort_by_key(|item| std::cmp::Reverse(item.slot.rows.len()));
    let mut count = 0;
    for item in items {
        let (Content::Typed(value) | Content::Across(value)) = &item.content else { continue };
        if rows <= most {
            break;
        }
        let line = value.line(reader.now).replace("<uninitialized>", "?");
        let is_unset = |cell: &Cell| matches!(cell.value, Value::Uninitialized | Value::Remark(_));
        let value = match item.slot.cells().all(is_unset) {
            true => Value::Uninitialized,
            false => Value::Plain(line),
        };
        let has_changed = item.slot.cells().any(|cell| cell.was.is_some());
        let was = has_changed.then_some(Value::Uninitialized);
        let cell = Cell { was, ..reader.blank_cell(item.slot.range.clone(), value) };
        rows -= item.slot.rows.len() - 1;
        item.slot.rows = vec![reader.row(RowKind::Value, cell)];
        count += 1;
    }
    count
}

fn matters(reader: &Reader, item: &Item) -> bool {
    let has_arrow = |cell: &Cell| cell.pointer().and_then(Pointer::aim).is_some();
    item.slot.scope == super::Scope::Freed
        || item.slot.rows.iter().any(|row| row.link || row.outside)
        || item.slot.cells().any(|cell| cell.marked || has_arrow(cell))
        || reader.focus.range(item.slot.range.clone()).next().is_some()
}
