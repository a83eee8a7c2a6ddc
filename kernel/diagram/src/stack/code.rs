//! The panel under the picture: what ran last and what runs next, as source and as instructions.

use inspect::moment::{CodeLine, Moment};

use crate::{Anchor, Fill, Ink, Pen, Rect, Scene};

const LINE_HEIGHT: i32 = 20;
const PADDING: i32 = 12;
/// The panel may make the picture this wide.
const WIDEST: i32 = 860;
const PEN: Pen = Pen { size: 12, ..Pen::CODE };

pub struct Panel {
    pub width: i32,
    lines: i32,
    number_width: i32,
    source_width: i32,
    instruction_width: i32,
}

/// The line's number, its source and its instruction.
pub fn parts(line: &CodeLine) -> [String; 3] {
    let (number, source) = match &line.location {
        Some(location) => (location.line.to_string(), without_markers(location.text()).to_owned()),
        None => Default::default(),
    };
    let instruction =
        line.instruction.as_ref().map(|(address, text)| format!("{address:x}  {text}"));
    [number, source, instruction.unwrap_or_default()]
}

/// What `@show` and `@note` say is in the picture already.
fn without_markers(line: &str) -> &str {
    let marker = ["@show", "@note"].iter().filter_map(|marker| line.find(marker)).min();
    let before = marker.map(|at| line[..at].trim_end());
    let code = ["//", "/*", "#", ";"].iter().find_map(|opener| before?.strip_suffix(opener));
    code.unwrap_or(line).trim()
}

impl Panel {
    pub fn measure(moments: &[&Moment], least_width: i32) -> Panel {
        let mut widths = [0; 3];
        for parts in moments.iter().flat_map(|moment| &moment.code).map(parts) {
            widths = std::array::from_fn(|index| widths[index].max(PEN.width(&parts[index])));
        }
        let [number_width, source_width, instruction_width] = widths;
        let instruction_width = instruction_width.min(WIDEST / 2);
        let wanted = number_width + source_width + instruction_width + 7 * PADDING;
        let lines = moments.iter().map(|moment| moment.code.len() as i32).max().unwrap_or(0);
        Panel {
            width: wanted.min(WIDEST).max(least_width),
            lines,
            number_width,
            source_width,
            instruction_width,
        }
    }

    /// Draws it under `above`, and as wide.
    pub fn draw(&self, scene: &mut Scene, moment: &Moment, above: Rect) {
        if self.lines == 0 {
            return;
        }
        let panel =
            Rect::new(above.x, above.bottom() + 16, above.width, self.lines * LINE_HEIGHT + 8);
        scene.panel(panel, Fill::Panel);
        let numbers = panel.x + 2 * PADDING + self.number_width;
        let wanted = (numbers + self.source_width + 3 * PADDING).max(panel.center_x());
        let instructions = wanted.min(panel.right() - PADDING - self.instruction_width);
        let mut y = panel.bottom() - 4 - moment.code.len() as i32 * LINE_HEIGHT;
        for line in &moment.code {
            let (mut pen, middle) = (PEN.ink(Ink::Muted), y + LINE_HEIGHT / 2);
            if line.current {
                pen = PEN.bold();
                scene
                    .band(Rect::new(panel.x + 1, y, panel.width - 2, LINE_HEIGHT), Fill::Highlight);
                scene.text((panel.x + 7, middle), Anchor::Start, "▶", PEN);
            }
            let [mut number, mut source, instruction] = parts(line);
            let is_repeated = |next: &CodeLine| next.current && next.location == line.location;
            if !line.current && !instruction.is_empty() && moment.code.iter().any(is_repeated) {
                (number, source) = Default::default();
            }
            let source = pen.fit(&source, instructions - numbers - 2 * PADDING);
            let instruction = pen.fit(&instruction, self.instruction_width);
            scene.text((numbers, middle), Anchor::End, &number, pen);
            scene.text((numbers + PADDING, middle), Anchor::Start, &source, pen);
            scene.text((instructions, middle), Anchor::Start, &instruction, pen);
            y += LINE_HEIGHT;
        }
    }
}
