//! Three columns: object files, the executable that their sections merge into, and the process.

use inspect::linking::{Linked, Mapping, Piece, Segment};
use inspect::wording::count;
use program::object::SectionKind;
use program::target::PAGE_SIZE;

use super::{PLAIN, draw_object_name, fill_of, size_text, text_table, when};
use crate::{Anchor, Fill, High, Ink, Pen, Rect, Scene, Stroke, Style};

const ROW: i32 = 24;
const SEGMENT_GAP: i32 = 10;
const OBJECT_WIDTH: i32 = 140;
const EXECUTABLE_X: i32 = 250;
const EXECUTABLE_WIDTH: i32 = 330;
const PROCESS_X: i32 = 624;
const PROCESS_WIDTH: i32 = 160;

enum Area<'a> {
    Segment(&'a Segment),
    Other(Mapping),
}

/// The scene, and its text form.
pub fn draw(linked: &Linked, style: &Style) -> (Scene, String) {
    let segments = linked.segments.iter().map(Area::Segment);
    let areas = segments.chain(linked.above.iter().copied().map(Area::Other));
    let (mut scene, mut rows, mut ends) = (Scene::new(), Vec::new(), Vec::new());
    let mut y = 0;
    let mut executable: Option<Rect> = None;
    for area in style.top_down(areas.rev().collect()) {
        let height = match area {
            Area::Segment(segment) => (segment.pieces.len() as i32 * ROW).max(ROW + 14),
            Area::Other(_) => ROW + 2,
        };
        let mapped = Rect::new(PROCESS_X, y, PROCESS_WIDTH, height);
        match area {
            Area::Segment(segment) => {
                let rect = Rect { x: EXECUTABLE_X, width: EXECUTABLE_WIDTH, ..mapped };
                rows.push(draw_mapped_segment(&mut scene, mapped, segment, style));
                let pieces = style.top_down(segment.pieces.iter().rev().collect());
                let step = height / pieces.len() as i32;
                for (piece, index) in pieces.into_iter().zip(0..) {
                    let row = Rect { y: y + index * step, height: step, ..rect };
                    rows.push(draw_piece(&mut scene, row, piece, style));
                    ends.push((piece, row.center_y()));
                }
                scene.outline(rect, Stroke::thick(Ink::Text));
                let middle = rect.center_y();
                scene.arrow(
                    &[(rect.right() + 4, middle), (PROCESS_X - 3, middle)],
                    Stroke::thick(Ink::Muted),
                );
                executable = Some(executable.map_or(rect, |so_far| so_far.union(rect)));
            }
            Area::Other(mapping) => rows.push(draw_other(&mut scene, mapped, mapping, style)),
        }
        y += height + SEGMENT_GAP;
    }
    let middle = executable.map_or(0, Rect::center_y);
    draw_objects(&mut scene, linked, &ends, middle, style);
    for (x, heading) in
        [(0, "OBJECT FILES"), (EXECUTABLE_X, "EXECUTABLE: SEGMENTS"), (PROCESS_X, "PROCESS")]
    {
        scene.text((x, -16), Anchor::Start, heading, Pen::HEADING);
    }
    (scene, text_table("Segments, and the sections in them", rows))
}

/// The objects, around the height `middle`, with an arrow from each section to its place.
fn draw_objects(
    scene: &mut Scene,
    linked: &Linked,
    ends: &[(&Piece, i32)],
    middle: i32,
    style: &Style,
) {
    let objects = &linked.inputs.objects;
    let height: i32 =
        objects.iter().map(|it| it.entries.len() as i32 * ROW + 22 + SEGMENT_GAP).sum();
    let mut y = (middle - height / 2).max(0);
    for (index, object) in style.top_down(objects.iter().enumerate().rev().collect()) {
        y = draw_object_name(scene, (0, y), &object.name, OBJECT_WIDTH);
        let top = y;
        let ink = [Ink::Pointer, Ink::Change, Ink::Note, Ink::Chain][index % 4];
        for piece in style.top_down(object.entries.iter().rev().collect()) {
            let rect = Rect::new(0, y, OBJECT_WIDTH, ROW);
            let row = rect.center_y();
            scene.cell(rect, fill_of(piece.kind, style));
            scene.text(
                (8, row),
                Anchor::Start,
                &when(style.shows_names(), &piece.section),
                Pen::CODE.bold(),
            );
            let size = Pen::SMALL_CODE.fit(&size_text(piece.range.end - piece.range.start), 68);
            scene.text((OBJECT_WIDTH - 6, row), Anchor::End, &size, Pen::SMALL_CODE);
            if let Some(&(_, end)) = ends.iter().find(|end| end.0 == piece && style.shows_values())
            {
                let bends = [(OBJECT_WIDTH + 14, row), (EXECUTABLE_X - 22, end)];
                let points = [(OBJECT_WIDTH, row), bends[0], bends[1], (EXECUTABLE_X - 2, end)];
                scene.arrow(&points, Stroke::thick(ink));
            }
            y += ROW;
        }
        scene.outline(Rect::new(0, top, OBJECT_WIDTH, y - top), Stroke::thick(ink));
        y += SEGMENT_GAP;
    }
}

fn address_text(address: u64, style: &Style) -> String {
    when(style.shows_machine() && style.shows_values(), format!("{address:#x}"))
}

/// Each of these returns its row of the text form.
fn draw_piece(scene: &mut Scene, rect: Rect, piece: &Piece, style: &Style) -> Vec<String> {
    let is_users = piece.input.is_some();
    scene.cell(rect, fill_of(piece.kind, style));
    let (y, address) = (rect.center_y(), address_text(piece.range.start, style));
    let name = when(style.shows_names(), &piece.section);
    let origin = when(style.shows_values() || !is_users, &piece.origin);
    scene.text(
        (rect.x + 8, y),
        Anchor::Start,
        &name,
        if is_users { Pen::CODE.bold() } else { Pen::CODE },
    );
    let address_room = scene.text((rect.right() - 8, y), Anchor::End, &address, PLAIN);
    let pen = if is_users { Pen::REMARK.ink(Ink::Text) } else { Pen::REMARK.italic() };
    scene.text(
        (rect.x + 80, y),
        Anchor::Start,
        &pen.fit(&origin, address_room.x - rect.x - 88),
        pen,
    );
    let size = when(style.shows_values(), size_text(piece.range.end - piece.range.start));
    vec![address, format!("  {name}"), size, origin]
}

fn draw_mapped_segment(
    scene: &mut Scene,
    rect: Rect,
    segment: &Segment,
    style: &Style,
) -> Vec<String> {
    let kind = segment.pieces[0].kind;
    let name = match kind {
        SectionKind::Text => "code",
        SectionKind::Rodata => "constants",
        SectionKind::Data | SectionKind::Bss => "variables",
    };
    let pages = count((segment.pages.end - segment.pages.start) / PAGE_SIZE, "page");
    let facts = when(style.shows_values(), format!("{}  {pages}", segment.permissions));
    scene.cell(rect, fill_of(kind, style));
    let name = when(style.shows_names(), name);
    scene.text((rect.center_x(), rect.center_y() - 8), Anchor::Middle, &name, Pen::PROSE.bold());
    scene.text((rect.center_x(), rect.center_y() + 9), Anchor::Middle, &facts, Pen::SMALL_CODE);
    vec![draw_address(scene, rect, segment.pages.start, false, style), name, facts]
}

fn draw_other(scene: &mut Scene, rect: Rect, mapping: Mapping, style: &Style) -> Vec<String> {
    let (name, fill, address) = match mapping {
        Mapping::Heap(start) => ("heap", Fill::Heap, start),
        Mapping::Libc(start) => ("libc, shared", Fill::Code, start),
        Mapping::Stack(top) => ("stack", Fill::Local, top),
    };
    let name = when(style.shows_names(), name);
    scene.cell(rect, if style.shows_names() { fill } else { Fill::Paper });
    scene.label(rect, &name, Pen::PROSE);
    vec![draw_address(scene, rect, address, matches!(mapping, Mapping::Stack(_)), style), name]
}

/// Beside the edge that has the address.
fn draw_address(
    scene: &mut Scene,
    rect: Rect,
    address: u64,
    is_end: bool,
    style: &Style,
) -> String {
    let text = address_text(address, style);
    let y = if (style.high == High::Top) == is_end { rect.y + 6 } else { rect.bottom() - 6 };
    scene.text((rect.right() + 8, y), Anchor::Start, &text, Pen::SMALL_CODE);
    text
}
