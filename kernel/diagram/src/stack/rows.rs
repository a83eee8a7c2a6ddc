//! Measures and draws the rows of a slot, on the stack or off it, and notes where each cell lies.

use std::collections::{BTreeMap, BTreeSet};

use inspect::moment::{Cell, Moment, Pointer, Role, Row, RowKind, Slot, Value};

use super::words::{self, Words};
use crate::scene::router::{PITCH, Port};
use crate::{Anchor, Detail, Fill, High, Ink, Pen, Rect, Scene, Stroke};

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

/// Where a cell was drawn.
pub struct Spot<'a> {
    pub cell: &'a Cell,
    pub holder: &'a Row,
    pub rect: Rect,
    pub row: Rect,
    pub in_strip: bool,
    pub on_stack: bool,
    /// In a strip, the height at which an arrow can pass under the other cells to reach this one.
    pub channel: Option<i32>,
    pub link: Option<Link>,
}

/// A pointer's part in a structure, which decides on which side its arrow leaves.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Link {
    Next,
    Previous,
    Branch,
}

/// What arrows must know of a picture.
#[derive(Default)]
pub struct Spots<'a> {
    pub cells: Vec<Spot<'a>>,
    pub objects: Vec<(&'a inspect::moment::Object, Rect)>,
    pub registers: Vec<Vec<Port>>,
    pub obstacles: Vec<Rect>,
    pub high: High,
}

impl<'a> Spots<'a> {
    /// Each pointer that has an arrow, with the height at which the arrow starts.
    pub fn pointers(&self) -> impl Iterator<Item = (u64, i32)> {
        let source = |spot: &Spot| Some((spot.cell.pointer()?.aim()?, spot.row.y + ROW_HEIGHT / 2));
        self.cells.iter().filter_map(source)
    }

    /// Of a union's members, the one whose size is `size`, if there is one.
    pub fn holding(&self, address: u64, size: u64) -> Option<&Spot<'a>> {
        let holders = self.cells.iter().filter(|spot| spot.cell.range.contains(&address));
        holders.min_by_key(|spot| spot.cell.range.end - spot.cell.range.start != size)
    }
}

pub struct Painter {
    pub words: Words,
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
            is_tree: !on_stack && super::structures::forward_links(slot) > 1,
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
        let nodes = |moment: &&Moment| {
            moment.objects.iter().filter(|it| it.slot.rows.iter().any(|row| row.link)).count()
        };
        let has_many_nodes = moments.iter().map(nodes).any(|count| count > FEW_NODES);
        Painter { words, channels, has_many_nodes }
    }

    fn shows_bytes(&self, row: &Row) -> bool {
        self.words.style.detail == Detail::Bytes && row.cells.iter().any(|it| !it.bytes.is_empty())
    }

    pub fn height(&self, setting: &Setting, row: &Row) -> i32 {
        let is_gap = setting.slot.role == Role::Unused
            && row.cells.iter().all(|cell| matches!(cell.value, Value::Remark(_)));
        let plain = match row.kind {
            RowKind::Strip => match self.channels.get(&row.range.start).copied().unwrap_or(0) {
                0 => STRIP_HEIGHT,
                count => STRIP_HEIGHT + (count + 1) * PITCH,
            },
            RowKind::Padding => THIN_HEIGHT,
            RowKind::Folded if setting.slot.role == Role::Unused => 2 * ROW_HEIGHT,
            _ if is_gap && setting.slot.name.is_empty() => THIN_HEIGHT,
            RowKind::Value | RowKind::Folded => ROW_HEIGHT,
        };
        plain + if self.shows_bytes(row) { BYTES_HEIGHT } else { 0 }
    }

    /// A slot's rows from the top down.
    pub fn top_down<'a>(&self, slot: &'a Slot) -> Vec<&'a Row> {
        self.words.style.top_down(slot.rows.iter().rev().collect())
    }

    pub fn slot_height(&self, setting: &Setting) -> i32 {
        setting.slot.rows.iter().map(|row| self.height(setting, row)).sum()
    }

    pub fn slot_width(&self, setting: &Setting) -> i32 {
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
        spots: &mut Spots<'a>,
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
                spots.cells.push(Spot {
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
            spots.cells.push(Spot {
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

/// Draws a darker line between the elements of an array of structs. `spots` are the array's.
pub fn divide_elements(scene: &mut Scene, spots: &[Spot]) {
    let element = |spot: &Spot| Some(spot.holder.path.split_once("].")?.0.to_owned());
    let named: Vec<&Spot> = spots.iter().filter(|it| it.holder.path.starts_with('[')).collect();
    for pair in named.windows(2).filter(|pair| element(pair[0]) != element(pair[1])) {
        // Padding between two elements belongs to the one at the lower address.
        let (upper, lower) = (pair[0].row, pair[1].row);
        let y = if pair[0].cell.range.start > pair[1].cell.range.start {
            upper.bottom()
        } else {
            lower.y
        };
        scene.line(&[(upper.x, y), (upper.right(), y)], Stroke::thin(Ink::Muted));
    }
}

/// Outlines what has changed and what a finding is about. Neighbours in a strip share an outline.
pub fn draw_marks(scene: &mut Scene, spots: &[Spot]) {
    let stroke = |spot: &Spot| match spot.cell {
        Cell { marked: true, .. } => Some(Stroke::thick(Ink::Mistake).dashed()),
        Cell { was: Some(_), .. } => Some(Stroke::thick(Ink::Change)),
        _ => None,
    };
    let touch = |a: &Spot, b: &Spot| {
        a.rect == a.row && b.rect == b.row && a.row.bottom() == b.row.y && a.row.x == b.row.x
    };
    let runs = spots.chunk_by(|a, b| {
        stroke(a) == stroke(b) && (a.row == b.row || (a.cell.marked && touch(a, b)))
    });
    let (marked, changed): (Vec<_>, Vec<_>) = runs.partition(|run| run[0].cell.marked);
    for run in changed.into_iter().chain(marked) {
        if let Some(stroke) = stroke(&run[0]) {
            scene.outline(run[0].rect.union(run[run.len() - 1].rect), stroke);
        }
    }
}

pub fn bytes(cell: &Cell) -> String {
    let hex = |byte: &Option<u8>| byte.map_or("??".to_owned(), |byte| format!("{byte:02x}"));
    cell.bytes.iter().map(hex).collect::<Vec<_>>().join(" ")
}

/// The addresses at which arrows end, each with the size of what is meant there.
pub type Aims = BTreeSet<(u64, u64)>;

/// Those of notes too.
pub fn aims(moment: &Moment) -> Aims {
    let pointers = moment.slots().flat_map(Slot::cells).filter_map(Cell::pointer);
    let noted = moment.notes.iter().filter_map(super::notes::aim).map(|aim| (aim, 0));
    pointers.filter_map(|it| Some((it.aim()?, it.size))).chain(noted).collect()
}

/// Whether a pointer is to a whole strip, or to a struct that starts with it, and not to a cell.
pub fn means_whole(row: &Row, (aim, size): (u64, u64)) -> bool {
    aim == row.range.start && size >= row.range.end - aim && row.cells.len() > 1
}

/// The cells that arrows reach by a channel. Off the stack, the first can be reached from the left.
fn aimed_at<'a>(row: &'a Row, aims: &'a Aims, on_stack: bool) -> impl Iterator<Item = usize> + 'a {
    let is_aimed_at = |&index: &usize| {
        let range = &row.cells[index].range;
        aims.range((range.start, 0)..(range.end, 0)).any(|&aim| !means_whole(row, aim))
    };
    (usize::from(!on_stack && row.path.is_empty())..row.cells.len()).filter(is_aimed_at)
}
