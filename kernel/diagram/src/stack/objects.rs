//! Heap blocks, globals and literals: each a box with a header, its rows in the stack's order.

use inspect::moment::{Fold, Moment, Object, Role, Row, Scope, Slot};
use inspect::wording::grouped;

use super::rows::{self, Link, Painter, ROW_HEIGHT, Setting, Spot, Spots};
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
    style.shows_machine() && slot.role == Role::Heap && slot.rows.iter().any(|row| row.link)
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

pub fn size(object: &Object, painter: &Painter) -> Point {
    if let Some(fold) = &object.fold {
        return (snap(Pen::REMARK.width(&fold_label(fold)) + 16), HEADER_HEIGHT + ROW_HEIGHT);
    }
    let setting = Setting::new(&object.slot, false);
    let parts = header(object, &painter.words.style);
    let widths =
        parts.iter().filter(|(text, _)| !text.is_empty()).map(|(text, pen)| pen.width(text) + 8);
    let width = painter.slot_width(&setting).max(widths.sum::<i32>() + 6);
    // A worksheet needs room to write in.
    let width =
        width.max(if painter.words.style.shows_values() { NARROWEST } else { 2 * NARROWEST });
    (snap(width), HEADER_HEIGHT + painter.slot_height(&setting))
}

pub fn draw<'a>(
    scene: &mut Scene,
    spots: &mut Spots<'a>,
    moment: &'a Moment,
    arrangement: &Arrangement,
    (left, top): Point,
    painter: &Painter,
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
    let aims = rows::aims(moment);
    let first_spot = spots.cells.len();
    for &(index, rect) in &arrangement.boxes {
        let (object, rect) = (&moment.objects[index], rect.moved((left, top)));
        spots.objects.push((object, rect));
        spots.obstacles.push(rect.grown(PITCH));
        if let Some(fold) = &object.fold {
            scene.outline(rect, Stroke::thin(Ink::Muted).dashed());
            scene.label(
                Rect { height: ROW_HEIGHT, ..rect },
                &fold_label(fold),
                Pen::REMARK.italic(),
            );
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
            spots.cells.extend(object.slot.rows.iter().map(spot));
            continue;
        }
        draw_header(scene, object, Rect { height: HEADER_HEIGHT, ..rect }, &painter.words.style);
        let (setting, mut y) = (Setting::new(&object.slot, false), rect.y + HEADER_HEIGHT);
        let (rows, first_own) = (painter.top_down(&object.slot), spots.cells.len());
        let is_joined = rows.first().is_none_or(|row| !row.outside);
        let mut own = is_joined.then_some(Rect { height: HEADER_HEIGHT, ..rect });
        for row in rows {
            let room = Rect { y, height: painter.height(&setting, row), ..rect };
            painter.draw_row(scene, &setting, (row, room), &aims, spots);
            y = room.bottom();
            if !row.outside {
                own = Some(own.map_or(room, |own| own.union(room)));
            }
        }
        rows::divide_elements(scene, &spots.cells[first_own..]);
        let Some(own) = own else { continue };
        let stroke = Stroke::thin(Ink::Muted);
        scene
            .outline(own, if object.slot.scope == Scope::Freed { stroke.dashed() } else { stroke });
    }
    rows::draw_marks(scene, &spots.cells[first_spot..]);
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
