//! The frame around every view: title, headline, legend and margins.

use crate::figure::Figure;
use crate::scene::{Anchor, Pen, Rect, Scene, printable};
use crate::theme::{Fill, Ink};

const MARGIN: i32 = 16;
const GAP: i32 = 12;
const LEAST_WIDTH: i32 = 420;
const LONGEST_HEADLINE: i32 = 620;
const LONGEST_TITLE: i32 = 520;
const MOST_HEADLINE_LINES: usize = 12;

#[derive(Clone, Debug, Default)]
pub struct Page {
    pub title: String,
    /// A sentence or a short paragraph under the title.
    pub headline: String,
    /// Whether the headline explains a mistake.
    pub alarming: bool,
    /// Small print at the top right: the target, the step.
    pub corner: String,
    pub legend: Vec<(Fill, String)>,
    /// For those who cannot see the picture. The headline is added to it.
    pub description: String,
    /// Room is kept for this many lines of headline, so that a series holds still.
    pub headline_lines: usize,
}

impl Page {
    pub fn new(title: impl Into<String>) -> Page {
        Page { title: title.into(), ..Page::default() }
    }

    /// Adds an entry to the legend, unless it is there.
    pub fn explain(&mut self, fill: Fill, meaning: &str) {
        if !self.legend.iter().any(|(known, words)| *known == fill && words == meaning) {
            self.legend.push((fill, meaning.to_owned()));
        }
    }

    pub fn has_room_for_title(title: &str) -> bool {
        Pen::TITLE.width(title) <= LONGEST_TITLE
    }

    /// The width inside the margins, around a body of the given width.
    pub fn width_around(&self, body_width: i32) -> i32 {
        let title = Pen::TITLE.width(&self.title).min(LONGEST_TITLE);
        body_width
            .max(Pen::SENTENCE.width(&self.headline).clamp(LEAST_WIDTH, LONGEST_HEADLINE))
            .max(title + 2 * GAP + Pen::REMARK.width(&self.corner))
    }

    pub fn wrapped_headline(&self, width: i32) -> Vec<String> {
        let mut lines = Pen::SENTENCE.wrap(&self.headline, width);
        if lines.len() > MOST_HEADLINE_LINES {
            lines.truncate(MOST_HEADLINE_LINES - 1);
            lines.push("…".to_owned());
        }
        lines
    }

    /// `text` is the body's text form; the title and the headline are put above it.
    pub fn figure(self, body: Scene, text: &str) -> Figure {
        let width = self.width_around(body.bounds().width);
        let mut scene = Scene::new();
        let top = self.draw_header(&mut scene, width);
        let body = scene.place(body, (MARGIN, top + GAP));
        self.draw_legend(&mut scene, body.bottom() + GAP, width);
        scene.reserve(Rect::new(0, 0, width + 2 * MARGIN, scene.bounds().bottom() + MARGIN));

        let corner =
            if self.corner.is_empty() { "".into() } else { format!("  ({})", self.corner) };
        let parts = [&format!("{}{corner}", self.title), self.headline.trim(), text.trim_end()];
        let lines = parts.iter().flat_map(|part| part.lines());
        let text = lines.flat_map(|line| [printable(line), "\n".into()]).collect();
        let description = match format!("{} {}", self.description, self.headline).trim() {
            "" => self.title.clone(),
            words => words.to_owned(),
        };
        Figure { title: self.title, description, text, scene }
    }

    fn draw_header(&self, scene: &mut Scene, width: i32) -> i32 {
        let y = MARGIN + 6;
        let ink = if self.alarming { Ink::Mistake } else { Ink::Text };
        let title = Pen::TITLE.fit(&self.title, LONGEST_TITLE);
        scene.text((MARGIN, y), Anchor::Start, &title, Pen::TITLE.ink(ink));
        scene.text((MARGIN + width, y), Anchor::End, &self.corner, Pen::REMARK);
        let (top, step) = (y + 13, Pen::SENTENCE.line_height());
        let lines = self.wrapped_headline(width);
        for (line, index) in lines.iter().zip(0..) {
            scene.text((MARGIN, top + step * index + step / 2), Anchor::Start, line, Pen::SENTENCE);
        }
        top + step * lines.len().max(self.headline_lines) as i32
    }

    fn draw_legend(&self, scene: &mut Scene, top: i32, width: i32) {
        let (mut x, mut y) = (MARGIN, top);
        for (fill, meaning) in &self.legend {
            let entry = 18 + Pen::REMARK.width(meaning);
            if x > MARGIN && x + entry > MARGIN + width {
                (x, y) = (MARGIN, y + 20);
            }
            scene.cell(Rect::new(x, y, 12, 12), *fill);
            scene.text((x + 18, y + 6), Anchor::Start, meaning, Pen::REMARK);
            x += entry + 18;
        }
    }
}
