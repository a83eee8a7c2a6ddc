//! The table of registers beside the stack.

use inspect::moment::{Moment, RegisterValue, Value};

use super::rows::ROW_HEIGHT;
use super::spots::Spots;
use crate::scene::Point;
use crate::scene::router::{PITCH, Port, Side, snap};
use crate::{Anchor, Fill, Ink, Pen, Rect, Scene, Stroke};

const PADDING: i32 = 8;
const WIDEST: i32 = 300;

pub struct Table {
    name_width: i32,
    pub width: i32,
    pub height: i32,
}

/// The value, what it means and what it was.
pub fn parts(register: &RegisterValue) -> [(String, Pen); 3] {
    let was = match &register.was {
        Some(Value::Plain(old)) => format!("was {old}"),
        _ => String::new(),
    };
    let pen = if register.was.is_some() { Pen::CODE.bold() } else { Pen::CODE };
    [
        (&register.value, pen),
        (&register.meaning, Pen::SMALL_CODE),
        (&was, Pen::REMARK.ink(Ink::Change)),
    ]
    .map(|(text, pen)| (pen.fit(text, WIDEST), pen))
}

fn part_width((text, pen): &(String, Pen)) -> i32 {
    if text.is_empty() { 0 } else { pen.width(text) + PADDING }
}

impl Table {
    pub fn measure(moments: &[&Moment]) -> Table {
        let registers = || moments.iter().flat_map(|moment| &moment.registers);
        let name = registers().map(|it| Pen::SMALL_CODE.width(&it.name)).max().unwrap_or(0);
        let value = registers().map(|it| parts(it).iter().map(part_width).sum()).fold(96, i32::max);
        let rows = moments.iter().map(|moment| moment.registers.len()).max().unwrap_or(0);
        let name_width = name + 2 * PADDING;
        Table {
            name_width,
            width: snap(name_width + PADDING + value),
            height: rows as i32 * ROW_HEIGHT,
        }
    }

    pub fn draw(&self, scene: &mut Scene, spots: &mut Spots, moment: &Moment, (x, top): Point) {
        if moment.registers.is_empty() {
            return;
        }
        let heading = scene.text((x, top - 12), Anchor::Start, "REGISTERS", Pen::HEADING);
        let whole = Rect::new(x, top, self.width, self.height);
        spots.obstacles.extend([heading.grown(1), whole.grown(PITCH)]);
        let mut changed = Vec::new();
        for (register, index) in moment.registers.iter().zip(0..) {
            let row = Rect::new(x, top + index * ROW_HEIGHT, self.width, ROW_HEIGHT);
            let (name, y) = (Rect { width: self.name_width, ..row }, row.center_y());
            let value = Rect::between((name.right(), row.y), (row.right(), row.bottom()));
            scene.cell(name, Fill::Panel);
            scene.cell(value, Fill::Paper);
            scene.label(name, &register.name, Pen::SMALL_CODE.ink(Ink::Text));
            let mut at = value.x + PADDING;
            for part in parts(register) {
                scene.text((at, y), Anchor::Start, &part.0, part.1);
                at += part_width(&part);
            }
            changed.extend(register.was.as_ref().map(|_| value));
            spots.registers.push(vec![Port { at: (x, y), side: Side::Left }]);
        }
        changed.into_iter().for_each(|rect| scene.outline(rect, Stroke::thick(Ink::Change)));
    }
}
