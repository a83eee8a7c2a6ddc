//! The addresses at which arrows end, which decide where a strip needs room for them.

use std::collections::BTreeSet;

use inspect::moment::{Cell, Moment, Row, RowKind, Slot};

/// An address, and the size of what is meant there.
pub type Aim = (u64, u64);
pub type Aims = BTreeSet<Aim>;

/// Those of notes too.
pub fn aims(moment: &Moment) -> Aims {
    let pointers = moment.slots().flat_map(Slot::cells).filter_map(Cell::pointer);
    let noted = moment.notes.iter().filter_map(super::notes::aim).map(|aim| (aim, 0));
    pointers.filter_map(|it| Some((it.aim()?, it.size))).chain(noted).collect()
}

/// Whether a pointer is to a whole strip, or to a struct that starts with it, and not to a cell.
pub fn means_whole(row: &Row, (aim, size): Aim) -> bool {
    aim == row.range.start && size >= row.range.end - aim && row.cells.len() > 1
}

/// The cells that arrows reach by a channel. Off the stack, the first can be reached from the left.
pub fn aimed_at<'a>(
    row: &'a Row,
    aims: &'a Aims,
    on_stack: bool,
) -> impl Iterator<Item = usize> + 'a {
    let is_aimed_at = |&index: &usize| {
        let range = &row.cells[index].range;
        aims.range((range.start, 0)..(range.end, 0)).any(|&aim| !means_whole(row, aim))
    };
    (usize::from(!on_stack && row.path.is_empty())..row.cells.len()).filter(is_aimed_at)
}

/// Those that bear on how a slot is drawn.
pub fn in_strips(slot: &Slot, aims: &Aims) -> Vec<Aim> {
    let strips = slot.rows.iter().filter(|row| row.kind == RowKind::Strip);
    strips.flat_map(|row| aims.range((row.range.start, 0)..(row.range.end, 0))).copied().collect()
}
