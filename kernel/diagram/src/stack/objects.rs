//! Heap blocks, globals and literals: each a box with a header, its rows in the stack's order.

use inspect::Memo;
use inspect::moment::{Fold, Moment, Object, Role, Row, Scope, Slot};
use inspect::wording::grouped;

use super::aims::{self, Aim, Aims};
use super::rows::{Painter, ROW_HEIGHT, Setting};
use super::sharing::{Drawings, SlotId};
use super::spots::{self, Link, Spot, Spots};
use super::structures::Arrangement;
use super::words;
use crate::scene::Point;
use crate::scene::router::{PITCH, snap};
use crate::{Anchor, Fill, Ink, Pen, Rect, Scene, Stroke, Style};

pub const HEADER_HEIGHT: i32 = 16;
const NARROWEST: i32 = 72;
const WIDEST_TITLE: i32 = 220;
const NAME: Pen = Pen::SMALL_CODE.bold().ink(Ink::Text);

pub fn region(role: Role) -> &'static str {
    match role {
        Role::Heap => "HEAP",
        Role::Global => "GLOBAL",
        Role::ReadOnly => "READ-ONLY",
        _ => "ABOVE THE FRAMES",
    }
}

/// A block's `malloc` is part of the program; a global's section is part of the machine.
pub fn origin<'a>(slot: &'a Slot, style: &Style) -> &'a str {
    if style.shows_machine() || slot.role == Role::Heap { &slot.origin } else { "" }
}

/// The nodes of a structure have their type in its caption, and only an address in their header.
fn is_bare_node(slot: &Slot, style: &Style) -> bool {
    style.shows_machine() && slot.role == Role::Heap && slot.is_node()
}

/// What stands above a structure, for all of it.
pub fn caption(object: &Object, style: &Style) -> String {
    caption_with(&object.slot, origin(&object.slot, style), style)
}

/// For the rows of a table, which share a caption: what differs among their origins is left out.
pub fn shared_caption(rows: &[&Slot], style: &Style) -> String {
    let [first, others @ ..] = rows else { return String::new() };
    let line = |slot: &Slot| slot.origin.split_once(", ").map(|(_, line)| format!("from {line}"));
    let origin = match others.iter().all(|other| other.origin == first.origin) {
        true => Some(first.origin.clone()),
        false => line(first).filter(|_| others.iter().all(|other| line(other) == line(first))),
    };
    caption_with(first, &origin.unwrap_or_default(), style)
}

fn caption_with(slot: &Slot, origin: &str, style: &Style) -> String {
    let ty = if is_bare_node(slot, style) { &slot.ty } else { "" };
    let parts = [region(slot.role), ty, origin];
    parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(" · ")
}

/// From left to right. The last part stands at the right end.
fn header(object: &Object, style: &Style) -> [(String, Pen); 3] {
    let slot = &object.slot;
    let address =
        if style.shows_machine() { format!("{:#x}", slot.range.start) } else { "".into() };
    let (ty, name) = match slot.scope {
        Scope::Freed => ("", (words::scope(slot.scope), NAME.ink(Ink::Mistake))),
        _ if is_bare_node(slot, style) => ("", ("", NAME)),
        _ if slot.role == Role::ReadOnly && slot.name.is_empty() => ("", ("literal", Pen::REMARK)),
        _ if slot.ty.is_empty() => ("", (slot.name.as_str(), Pen::REMARK)),
        _ => (slot.ty.as_str(), (slot.name.as_str(), NAME)),
    };
    [(ty, Pen::SMALL_CODE), name, (&address, Pen::SMALL_CODE)]
        .map(|(text, pen)| (pen.fit(text, WIDEST_TITLE), pen))
}

pub fn fold_label(fold: &Fold) -> String {
    format!("{}{} more", grouped(fold.blocks as u64), if fold.has_more { "+" } else { "" })
}

/// The objects of all the pictures of a series.
pub struct Boxes<'a> {
    pub painter: &'a Painter,
    sizes: Memo<SlotId, Point>,
    drawn: Drawings<'a, (SlotId, Rect, Vec<Aim>)>,
}

impl<'a> Boxes<'a> {
    pub fn new(painter: &'a Painter) -> Boxes<'a> {
        Boxes { painter, sizes: Memo::default(), drawn: Drawings::new() }
    }

    pub fn size(&self, object: &Object) -> Point {
        if let Some(fold) = &object.fold {
            return (snap(Pen::REMARK.width(&fold_label(fold)) + 16), HEADER_HEIGHT + ROW_HEIGHT);
        }
        let (painter, slot) = (self.painter, &object.slot);
        self.sizes.get(painter.twins.id(slot), || {
            let parts = header(object, &painter.words.style);
            let parts = parts.iter().filter(|(text, _)| !text.is_empty());
            let header: i32 = parts.map(|(text, pen)| pen.width(text) + 8).sum();
            // A worksheet needs room to write in.
            let least = if painter.words.style.shows_values() { NARROWEST } else { 2 * NARROWEST };
            let width = painter.slot_width(slot, false).max(header + 6).max(least);
            (snap(width), HEADER_HEIGHT + painter.slot_height(slot))
        })
    }

    pub fn draw(
        &self,
        scene: &mut Scene,
        spots: &mut Spots<'a>,
        moment: &'a Moment,
        arrangement: &Arrangement,
        (left, top): Point,
    ) {
        for (room, caption) in &arrangement.captions {
            let (x, y) = (room.x, top + room.center_y());
            let (region, rest) = caption.split_once(" · ").unwrap_or((caption, ""));
            let is_heading = !region.contains(char::is_lowercase);
            let pen = if is_heading { Pen::HEADING } else { Pen::REMARK.italic() };
            let heading = scene.text((left + x, y), Anchor::Start, region, pen);
            let rest = scene.text((heading.right() + 6, y), Anchor::Start, rest, Pen::REMARK);
            spots.obstacles.push(heading.union(rest).grown(1));
        }
        let aims = aims::aims(moment);
        let first_spot = spots.cells.len();
        for &(index, rect) in &arrangement.boxes {
            let (object, rect) = (&moment.objects[index], rect.moved((left, top)));
            spots.objects.push((object, rect));
            spots.obstacles.push(rect.grown(PITCH));
            if let Some(fold) = &object.fold {
                draw_fold(scene, &mut spots.cells, (fold, &object.slot), rect);
                continue;
            }
            let slot = &object.slot;
            let key = (self.painter.twins.id(slot), rect, aims::in_strips(slot, &aims));
            self.drawn.add(key, (scene, &mut spots.cells), |scene, spots| {
                self.draw_object(scene, spots, object, rect, &aims);
            });
        }
        spots::draw_marks(scene, &spots.cells[first_spot..]);
    }

    fn draw_object(
        &self,
        scene: &mut Scene,
        spots: &mut Vec<Spot<'a>>,
        object: &'a Object,
        rect: Rect,
        aims: &Aims,
    ) {
        let (painter, header) = (self.painter, Rect { height: HEADER_HEIGHT, ..rect });
        draw_header(scene, object, header, &painter.words.style);
        let setting = Setting::new(&object.slot, false);
        let mut rows = painter.rows_under(&object.slot, header).peekable();
        let mut own = rows.peek().is_none_or(|(row, _)| !row.outside).then_some(header);
        for (row, room) in rows {
            painter.draw_row(scene, &setting, (row, room), aims, spots);
            if !row.outside {
                own = Some(own.map_or(room, |own| own.union(room)));
            }
        }
        spots::divide_elements(scene, spots);
        let (stroke, is_freed) = (Stroke::thin(Ink::Muted), object.slot.scope == Scope::Freed);
        if let Some(own) = own {
            scene.outline(own, if is_freed { stroke.dashed() } else { stroke });
        }
    }
}

fn draw_fold<'a>(
    scene: &mut Scene,
    spots: &mut Vec<Spot<'a>>,
    (fold, slot): (&Fold, &'a Slot),
    rect: Rect,
) {
    scene.outline(rect, Stroke::thin(Ink::Muted).dashed());
    scene.label(Rect { height: ROW_HEIGHT, ..rect }, &fold_label(fold), Pen::REMARK.italic());
    let row = Rect { y: rect.y + HEADER_HEIGHT, height: ROW_HEIGHT, ..rect };
    let spot = |holder: &'a Row| Spot {
        cell: &holder.cells[0],
        holder,
        rect,
        row,
        in_strip: false,
        on_stack: false,
        channel: None,
        link: Some(Link::Next),
    };
    spots.extend(slot.rows.iter().map(spot));
}

fn draw_header(scene: &mut Scene, object: &Object, rect: Rect, style: &Style) {
    scene.cell(rect, Fill::Panel);
    let [ty, name, address] = header(object, style);
    let (mut x, y) = (rect.x + 6, rect.center_y());
    for (text, pen) in [ty, name].into_iter().filter(|(text, _)| !text.is_empty()) {
        x = scene.text((x, y), Anchor::Start, &text, pen).right() + 6;
    }
    scene.text((rect.right() - 6, y), Anchor::End, &address.0, address.1);
}
