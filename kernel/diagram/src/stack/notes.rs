//! Notes that point at a slot or a register, in a column between the stack and the objects.

use inspect::moment::{Moment, Note, Subject};

use super::spots::Spots;
use crate::scene::router::{PITCH, snap};
use crate::{Anchor, Fill, Ink, Pen, Rect, Scene, Stroke};

const WIDEST: i32 = 170;
const PADDING: i32 = 8;
const LINE_HEIGHT: i32 = 16;
const MOST_LINES: usize = 12;
const PEN: Pen = Pen::REMARK;

pub struct Placed<'a> {
    pub note: &'a Note,
    pub rect: Rect,
    pub ink: Ink,
}

pub fn aim(note: &Note) -> Option<u64> {
    if let Subject::Memory(range) = &note.subject { Some(range.start) } else { None }
}

fn box_width(note: &Note) -> i32 {
    let widths = PEN.wrap(&note.text, WIDEST).into_iter().map(|line| PEN.width(&line));
    snap(widths.max().unwrap_or(0) + 2 * PADDING)
}

/// With the room for arrows on the column's right.
pub fn width(moment: &Moment) -> i32 {
    moment.notes.iter().map(|note| box_width(note) + 48).max().unwrap_or(0)
}

/// Each stands level with its subject, unless the one above is in the way.
pub fn draw<'a>(
    scene: &mut Scene,
    spots: &mut Spots,
    moment: &'a Moment,
    x: i32,
) -> Vec<Placed<'a>> {
    let level = |note: &Note| match &note.subject {
        Subject::Memory(range) => {
            let spot = spots.holding(range.start, range.end - range.start)?;
            Some(spot.channel.map_or(spot.row.y, |y| y - 12))
        }
        Subject::Register(index) => Some(spots.registers.get(*index)?[0].at.1 - 12),
        Subject::Nothing => None,
    };
    let mut notes: Vec<(i32, &Note)> =
        moment.notes.iter().map(|it| (level(it).unwrap_or(0), it)).collect();
    notes.sort_by_key(|&(level, _)| level);
    let mut placed: Vec<Placed> = Vec::new();
    for (level, note) in notes {
        let mut lines = PEN.wrap(&note.text, WIDEST);
        if lines.len() > MOST_LINES {
            lines.splice(MOST_LINES - 1.., ["…".to_owned()]);
        }
        let y = placed.last().map_or(level, |above| level.max(above.rect.bottom() + 2 * PITCH));
        let rect =
            Rect::new(x, y, box_width(note), lines.len().max(1) as i32 * LINE_HEIGHT + PADDING);
        let ink = if note.is_mistake { Ink::Mistake } else { Ink::Note };
        scene.band(rect, Fill::Panel);
        scene.outline(rect, Stroke::thin(ink));
        for (line, index) in lines.iter().zip(0..) {
            scene.text(
                (x + PADDING, y + 12 + index * LINE_HEIGHT),
                Anchor::Start,
                line,
                PEN.ink(ink),
            );
        }
        spots.obstacles.push(rect.grown(PITCH));
        placed.push(Placed { note, rect, ink });
    }
    placed
}
