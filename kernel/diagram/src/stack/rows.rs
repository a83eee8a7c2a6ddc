//! Measures and draws the rows of a slot, on the stack or off it.

use std::collections::BTreeMap;

use inspect::Memo;
use inspect::moment::{Cell, Moment, Pointer, Role, Row, RowKind, Slot, Value};

use super::aims::{Aims, aimed_at, aims};
use super::sharing::{SlotId, Twins};
use super::spots::{Link, Spot};
use super::words::{self, Words};
use crate::scene::router::PITCH;
use crate::{Anchor, Detail, Fill, Ink, Pen, Rect, Scene};

pub const ROW_HEIGHT: i32 = 24;
const THIN_HEIGHT: i32 = 16;
const STRIP_HEIGHT: i32 = 32;
const BYTES_HEIGHT: i32 = 16;
const PADDING: i32 = 6;
/// At the end of a row, for a pointer's dot.
const DOT_ROOM: i32 = 16;
const WIDEST_VALUE: i32 = 260;
/// The stack grows this wide to keep its values in one line down the middle.
const WIDEST_ALIGNED: i32 = 240;
const WIDEST_LABEL: i32 = 150;
const WIDEST_TYPE: i32 = 100;
const FEW_NODES: usize = 5;
const INDEX: Pen = Pen { size: 9, ..Pen::SMALL_CODE };
const WAS: Pen = Pen::REMARK.ink(Ink::Change);

pub struct Painter {
    pub words: Words,
    pub twins: Twins,
    widths: Memo<(SlotId, bool), i32>,
    /// For a strip's address, how many of its cells arrows end at.
    channels: BTreeMap<u64, i32>,
    /// Then links show only their arrows, as addresses would make a list too long for a line.
    has_many_nodes: bool,
}

/// How the rows of one slot are drawn.
#[derive(Clone, Copy)]
pub struct Setting<'a> {
    slot: &'a Slot,
    on_stack: bool,
    /// Before the labels.
    indent: i32,
    /// In a tree the arrows say enough, and addresses would make it too wide.
    hides_links: bool,
    is_tree: bool,
    strip_label: i32,
    strip_cells: i32,
}

impl<'a> Setting<'a> {
    pub fn new(slot: &'a Slot, on_stack: bool) -> Setting<'a> {
        let strips = || slot.rows.iter().filter(|row| row.kind == RowKind::Strip);
        let label = strips()
            .map(|row| {
                let path = Pen::SMALL_CODE.width(&row.path) + if row.overlays { 22 } else { 0 };
                path.max(INDEX.width(&member_type(row, on_stack)))
            })
            .max()
            .unwrap_or(0);
        let has_dots = !on_stack && slot.cells().any(|cell| cell.pointer().is_some());
        let indent = if has_dots { DOT_ROOM } else { PADDING };
        Setting {
            slot,
            on_stack,
            indent,
            hides_links: !on_stack && slot.rows.iter().filter(|row| row.link).count() > 1,
            is_tree: !on_stack && slot.forward_links() > 1,
            strip_label: if label == 0 { 0 } else { indent + label.min(WIDEST_LABEL) + PADDING },
            strip_cells: strips().map(|row| row.cells.iter().map(columns).sum()).max().unwrap_or(1),
        }
    }

    fn link(&self, row: &Row) -> Option<Link> {
        match (self.is_tree, row.leads_back()) {
            _ if !row.link || self.on_stack => None,
            (true, true) => None,
            (true, false) => Some(Link::Branch),
            (false, true) => Some(Link::Previous),
            (false, false) => Some(Link::Next),
        }
    }

    /// What stands at the left of a row, inside it.
    fn label(&self, row: &Row) -> (String, Pen) {
        if row.overlays && !(self.on_stack && is_union(self.slot)) {
            return (
                Pen::SMALL_CODE.fit(&format!("or {}", row.path), WIDEST_LABEL),
                Pen::SMALL_CODE,
            );
        }
        let (text, pen) = match words::scope(self.slot.scope) {
            _ if !row.path.is_empty() || !self.on_stack => (row.path.as_str(), Pen::SMALL_CODE),
            _ if self.slot.rows.len() > 1 => ("", Pen::REMARK),
            "" => (self.slot.origin.as_str(), Pen::REMARK),
            scope => (scope, Pen::REMARK.italic()),
        };
        (pen.fit(text, WIDEST_LABEL), pen)
    }
}

/// Whether all of a slot's members lie over the same bytes.
pub fn is_union(slot: &Slot) -> bool {
    let mut later = slot.rows.iter().skip_while(|row| !row.overlays).peekable();
    later.peek().is_some_and(|row| row.range.start == slot.range.start)
        && later.all(|row| row.overlays || row.kind == RowKind::Padding)
}

/// It stands in small letters above a member's name. A node's links have the node's own type.
fn member_type(row: &Row, on_stack: bool) -> String {
    let is_shown = row.path.contains('.') && (on_stack || !row.link);
    if is_shown { INDEX.fit(&row.ty, WIDEST_TYPE) } else { String::new() }
}

/// A row's label, under its type if it has one. `y` is the middle of both.
fn draw_label(scene: &mut Scene, (x, y): (i32, i32), (label, pen): &(String, Pen), ty: &str) {
    scene.text((x, y - 6), Anchor::Start, ty, INDEX);
    let pen = if label.contains('.') { pen.ink(Ink::Text) } else { *pen };
    scene.text((x, if ty.is_empty() { y } else { y + 4 }), Anchor::Start, label, pen);
}

/// The texts of a row of one cell.
struct Line {
    ty: String,
    label: (String, Pen),
    value: (String, Pen),
    was: String,
    bytes: String,
    /// The room taken at each end.
    before: i32,
    after: i32,
}

impl Painter {
    pub fn new(words: Words, moments: &[&Moment]) -> Painter {
        let mut channels = BTreeMap::new();
        for moment in moments {
            let aims = aims(moment);
            let on_stack = moment.frames.iter().map(|frame| frame.slots.len()).sum();
            let rows = moment
                .slots()
                .enumerate()
                .flat_map(|(index, slot)| slot.rows.iter().map(move |row| (row, index < on_stack)));
            for (row, on_stack) in rows.filter(|(row, _)| row.kind == RowKind::Strip) {
                let most = channels.entry(row.range.start).or_insert(0);
                *most = (aimed_at(row, &aims, on_stack).count() as i32).max(*most);
            }
        }
        let nodes = |moment: &&Moment| moment.objects.iter().filter(|it| it.slot.is_node()).count();
        let has_many_nodes = moments.iter().map(nodes).any(|count| count > FEW_NODES);
        let (twins, widths) = (Twins::among(moments), Memo::default());
        Painter { words, twins, widths, channels, has_many_nodes }
    }

    fn shows_bytes(&self, row: &Row) -> bool {
        self.words.style.detail == Detail::Bytes && row.cells.iter().any(|it| !it.bytes.is_empty())
    }

    pub fn height(&self, slot: &Slot, row: &Row) -> i32 {
        let is_gap = slot.role == Role::Unused
            && row.cells.iter().all(|cell| matches!(cell.value, Value::Remark(_)));
        let plain = match row.kind {
            RowKind::Strip => match self.channels.get(&row.range.start).copied().unwrap_or(0) {
                0 => STRIP_HEIGHT,
                count => STRIP_HEIGHT + (count + 1) * PITCH,
            },
            RowKind::Padding => THIN_HEIGHT,
            RowKind::Folded if slot.role == Role::Unused => 2 * ROW_HEIGHT,
            _ if is_gap && slot.name.is_empty() => THIN_HEIGHT,
            RowKind::Value | RowKind::Folded => ROW_HEIGHT,
        };
        plain + if self.shows_bytes(row) { BYTES_HEIGHT } else { 0 }
    }

    /// A slot's rows from the top down, each in its place under `above`.
    pub fn rows_under<'a>(
        &self,
        slot: &'a Slot,
        mut above: Rect,
    ) -> impl Iterator<Item = (&'a Row, Rect)> {
        self.words.style.top_down(slot.rows.iter().rev().collect()).into_iter().map(move |row| {
            above = Rect { y: above.bottom(), height: self.height(slot, row), ..above };
            (row, above)
        })
    }

    pub fn slot_height(&self, slot: &Slot) -> i32 {
        slot.rows.iter().map(|row| self.height(slot, row)).sum()
    }

    pub fn slot_width(&self, slot: &Slot, on_stack: bool) -> i32 {
        self.widths
            .get((self.twins.id(slot), on_stack), || self.width(&Setting::new(slot, on_stack)))
    }

    fn width(&self, setting: &Setting) -> i32 {
        let in_strip = |cell: &Cell| {
            let (value, pen) = self.words.value(&cell.value, true);
            let small = INDEX.width(&cell.index).max(Pen::SMALL_CODE.width(&bytes(cell)));
            let each = (pen.width(&value).max(small) + 6) / columns(cell) + 1;
            setting.strip_label + each.max(21) * setting.strip_cells
        };
        let alone = |row: &Row, cell: &Cell| {
            let Line { value: (value, pen), bytes, before, after, .. } =
                self.line(setting, row, cell);
            let (packed, centred) =
                (before + pen.width(&value) + after, 2 * before.max(after) + pen.width(&value));
            let aligned = if setting.on_stack { centred.min(WIDEST_ALIGNED) } else { 0 };
            packed.max(aligned).max(Pen::SMALL_CODE.width(&bytes) + 2 * PADDING)
        };
        let widths = setting.slot.rows.iter().flat_map(|row| {
            let is_strip = row.kind == RowKind::Strip;
            row.cells
                .iter()
                .map(move |cell| if is_strip { in_strip(cell) } else { alone(row, cell) })
        });
        widths.max().unwrap_or(0)
    }

    fn line(&self, setting: &Setting, row: &Row, cell: &Cell) -> Line {
        let (mut value, mut pen) = self.words.value(&cell.value, false);
        let mut was = WAS.fit(&self.words.was(cell.was.as_ref()), WIDEST_LABEL);
        let has_arrow = cell.pointer().and_then(Pointer::aim).is_some();
        if row.link && (setting.hides_links || (self.has_many_nodes && !setting.on_stack)) {
            was.clear();
            match cell.value {
                Value::Uninitialized => (value, pen) = self.words.value(&cell.value, true),
                _ if has_arrow && pen.ink != Ink::Mistake => value.clear(),
                _ => {}
            }
        }
        if cell.was.is_some() && pen.monospace {
            pen = pen.bold();
        }
        let label = setting.label(row);
        let room = |width: i32| if width == 0 { 0 } else { width + PADDING + 2 };
        let ty = member_type(row, setting.on_stack);
        Line {
            before: setting.indent + room(label.1.width(&label.0).max(INDEX.width(&ty))),
            ty,
            after: room(WAS.width(&was)) + if has_arrow { DOT_ROOM } else { PADDING },
            value: (pen.fit(&value, WIDEST_VALUE), pen),
            bytes: bytes(cell),
            label,
            was,
        }
    }

    /// Draws one row in `rect`. `aims` holds the addresses that arrows end at.
    pub fn draw_row<'a>(
        &self,
        scene: &mut Scene,
        setting: &Setting,
        (row, rect): (&'a Row, Rect),
        aims: &Aims,
        spots: &mut Vec<Spot<'a>>,
    ) {
        let fill = match row.kind {
            _ if row.outside => Fill::Paper,
            RowKind::Padding => Fill::Unused,
            _ => self.words.fill(setting.slot),
        };
        let fill_of = |cell: &Cell| if cell.marked { Fill::Mistake } else { fill };
        let on_stack = setting.on_stack;
        if row.kind != RowKind::Strip {
            for cell in &row.cells {
                scene.cell(rect, fill_of(cell));
                draw_line(scene, &self.line(setting, row, cell), rect, setting.indent);
                spots.push(Spot {
                    cell,
                    holder: row,
                    rect,
                    row: rect,
                    in_strip: false,
                    on_stack,
                    channel: None,
                    link: setting.link(row),
                });
            }
            return;
        }
        scene.cell(rect, fill);
        if setting.strip_label > 0 {
            let at = (rect.x + setting.indent, rect.y + STRIP_HEIGHT / 2);
            draw_label(scene, at, &setting.label(row), &member_type(row, on_stack));
        }
        let height = STRIP_HEIGHT + if self.shows_bytes(row) { BYTES_HEIGHT } else { 0 };
        let edge = |index: usize| {
            let room = rect.width - setting.strip_label;
            rect.x
                + setting.strip_label
                + room * row.cells[..index].iter().map(columns).sum::<i32>() / setting.strip_cells
        };
        // The cell nearest the gutter gets the highest channel, so that arrows do not cross.
        let mut aimed: Vec<usize> = aimed_at(row, aims, on_stack).collect();
        if on_stack {
            aimed.reverse();
        }
        for (index, cell) in row.cells.iter().enumerate() {
            let room = Rect::new(edge(index), rect.y, edge(index + 1) - edge(index), height);
            scene.cell(room, fill_of(cell));
            self.draw_strip_cell(scene, cell, room);
            let level = aimed.iter().position(|&it| it == index).filter(|_| rect.height > height);
            let channel = level.map(|level| room.bottom() + (level as i32 + 1) * PITCH + PITCH / 2);
            spots.push(Spot {
                cell,
                holder: row,
                rect: room,
                row: rect,
                in_strip: true,
                on_stack,
                channel,
                link: None,
            });
        }
    }

    fn draw_strip_cell(&self, scene: &mut Scene, cell: &Cell, rect: Rect) {
        let was = self.words.was(cell.was.as_ref());
        let (above, above_pen) = match was.is_empty() || WAS.width(&was) > rect.width - 4 {
            true => (&cell.index, INDEX),
            false => (&was, WAS),
        };
        let (value, pen) = self.words.value(&cell.value, true);
        let pen = if cell.was.is_some() { pen.bold() } else { pen };
        let x = rect.center_x();
        scene.text((x, rect.y + 8), Anchor::Middle, above, above_pen);
        scene.text((x, rect.y + 22), Anchor::Middle, &value, pen);
        scene.text((x, rect.y + 38), Anchor::Middle, &bytes(cell), Pen::SMALL_CODE);
    }
}

fn columns(cell: &Cell) -> i32 {
    1 + cell.widened as i32
}

fn draw_line(scene: &mut Scene, line: &Line, rect: Rect, indent: i32) {
    let y = rect.y + rect.height.min(ROW_HEIGHT) / 2;
    let y = if line.bytes.is_empty() { rect.center_y() } else { y };
    draw_label(scene, (rect.x + indent, y), &line.label, &line.ty);
    let (value, pen) = &line.value;
    let (width, right) = (pen.width(value), rect.right() - line.after);
    let x = rect.center_x().min(right - (width + 1) / 2).max(rect.x + line.before + width / 2);
    scene.text((x, y), Anchor::Middle, value, *pen);
    scene.text((right + PADDING + 2, y), Anchor::Start, &line.was, WAS);
    scene.text((rect.center_x(), rect.bottom() - 10), Anchor::Middle, &line.bytes, Pen::SMALL_CODE);
}

pub fn bytes(cell: &Cell) -> String {
    let hex = |byte: &Option<u8>| byte.map_or("??".to_owned(), |byte| format!("{byte:02x}"));
    cell.bytes.iter().map(hex).collect::<Vec<_>>().join(" ")
}
