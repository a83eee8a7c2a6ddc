//! A laid-out picture: boxes, text and arrows at fixed places, coloured by role.
//!
//! Coordinates may be negative; a page moves the whole into view. Later shapes cover earlier ones.

mod geometry;
mod lanes;
mod legibility;
mod pen;
pub(crate) mod router;

use std::sync::Arc;

pub use geometry::{Point, Rect, moved};
pub use lanes::lanes;
pub use legibility::Flaw;
pub use pen::{Pen, printable};

use crate::svg::{self, Chart};
use crate::theme::{Fill, Ink};

#[derive(Clone, Debug, Default)]
pub struct Scene {
    pub(crate) shapes: Vec<Shape>,
    bounds: Option<Rect>,
    lost_arrows: usize,
}

/// Which part of a text lies at the x given.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Anchor {
    Start,
    Middle,
    End,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Stroke {
    pub ink: Ink,
    pub width: u32,
    pub dashed: bool,
}

impl Stroke {
    pub const POINTER: Stroke = Stroke::thick(Ink::Pointer);

    pub const fn thin(ink: Ink) -> Stroke {
        Stroke { ink, width: 1, dashed: false }
    }

    pub const fn thick(ink: Ink) -> Stroke {
        Stroke { ink, width: 2, dashed: false }
    }

    pub const fn dashed(self) -> Stroke {
        Stroke { dashed: true, ..self }
    }
}

#[derive(Clone, Debug)]
pub(crate) enum Shape {
    Box {
        rect: Rect,
        look: Look,
    },
    Text {
        rect: Rect,
        anchor: Anchor,
        text: String,
        pen: Pen,
    },
    Line {
        points: Vec<Point>,
        stroke: Stroke,
        head: bool,
    },
    Dot {
        center: Point,
        ink: Ink,
    },
    Chart {
        rect: Rect,
        svg: String,
    },
    Group(&'static str),
    EndGroup,
    /// Shapes that other pictures of a series have too, and how far they have been moved.
    Shared {
        part: Arc<Scene>,
        by: Point,
    },
}

impl Shape {
    fn shift(&mut self, by: Point) {
        let shift = |point: &mut Point| *point = moved(*point, by);
        match self {
            Shape::Box { rect, .. } | Shape::Text { rect, .. } | Shape::Chart { rect, .. } => {
                *rect = rect.moved(by);
            }
            Shape::Line { points, .. } => points.iter_mut().for_each(shift),
            Shape::Dot { center: point, .. } | Shape::Shared { by: point, .. } => shift(point),
            Shape::Group(_) | Shape::EndGroup => {}
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Look {
    Cell(Fill),
    Panel(Fill),
    Band(Fill),
    Pill(Ink),
    Outline(Stroke),
}

impl Scene {
    pub fn new() -> Scene {
        Scene::default()
    }

    /// What has been drawn or reserved so far.
    pub fn bounds(&self) -> Rect {
        self.bounds.unwrap_or_default()
    }

    /// Counts room as used, so that pictures of a series come out the same size.
    pub fn reserve(&mut self, rect: Rect) {
        self.bounds = Some(self.bounds.map_or(rect, |bounds| bounds.union(rect)));
    }

    /// A filled box with a thin border.
    pub fn cell(&mut self, rect: Rect, fill: Fill) {
        self.add_box(rect, Look::Cell(fill));
    }

    /// A cell with round corners.
    pub fn panel(&mut self, rect: Rect, fill: Fill) {
        self.add_box(rect, Look::Panel(fill));
    }

    /// A filled box with no border.
    pub fn band(&mut self, rect: Rect, fill: Fill) {
        self.add_box(rect, Look::Band(fill));
    }

    /// A solid box with round ends: a badge, or a bar beside a frame.
    pub fn pill(&mut self, rect: Rect, ink: Ink) {
        self.add_box(rect, Look::Pill(ink));
    }

    pub fn outline(&mut self, rect: Rect, stroke: Stroke) {
        self.add_box(rect, Look::Outline(stroke));
    }

    /// One line of text whose middle is at height `y`. Returns the room it takes.
    pub fn text(&mut self, (x, y): Point, anchor: Anchor, text: &str, pen: Pen) -> Rect {
        let width = pen.width(text);
        let left = match anchor {
            Anchor::Start => x,
            Anchor::Middle => x - width / 2,
            Anchor::End => x - width,
        };
        let rect = Rect::new(left, y - pen.size / 2, width, pen.size);
        if !text.trim().is_empty() {
            self.reserve(rect);
            self.shapes.push(Shape::Text { rect, anchor, text: printable(text).into(), pen });
        }
        rect
    }

    /// Text in the middle of a box, cut short if it does not fit.
    pub fn label(&mut self, rect: Rect, text: &str, pen: Pen) -> Rect {
        let text = pen.fit(text, rect.width - 4);
        self.text((rect.center_x(), rect.center_y()), Anchor::Middle, &text, pen)
    }

    /// Wrapped text whose top left corner is given. Returns the y below its last line.
    pub fn paragraph(&mut self, (x, mut y): Point, width: i32, text: &str, pen: Pen) -> i32 {
        for line in pen.wrap(text, width) {
            self.text((x, y + pen.line_height() / 2), Anchor::Start, &line, pen);
            y += pen.line_height();
        }
        y
    }

    pub fn line(&mut self, points: &[Point], stroke: Stroke) {
        self.add_line(points, stroke, false);
    }

    /// A line with round bends and a head whose tip is the last point.
    pub fn arrow(&mut self, points: &[Point], stroke: Stroke) {
        self.add_line(points, stroke, true);
    }

    /// An arrow that starts at a dot.
    pub fn pointer(&mut self, points: &[Point], stroke: Stroke) {
        if let Some(&start) = points.first() {
            self.arrow(points, stroke);
            self.dot(start, stroke.ink);
        }
    }

    pub fn dot(&mut self, center: Point, ink: Ink) {
        self.reserve(Rect::between(center, center).grown(3));
        self.shapes.push(Shape::Dot { center, ink });
    }

    /// Lets plotters draw in `rect`. Colours from [`Ink::color`] and [`Fill::color`] follow the theme.
    pub fn chart<T>(&mut self, rect: Rect, draw: impl FnOnce(&Chart) -> T) -> T {
        let (svg, result) = svg::fragment(rect, draw);
        self.reserve(rect);
        self.shapes.push(Shape::Chart { rect, svg });
        result
    }

    /// Puts what `draw` adds in an SVG group of this class. The class `ghost` is drawn faded.
    pub fn group<T>(&mut self, class: &'static str, draw: impl FnOnce(&mut Scene) -> T) -> T {
        self.shapes.push(Shape::Group(class));
        let result = draw(self);
        self.shapes.push(Shape::EndGroup);
        result
    }

    /// Adds another scene with the top left corner of its bounds at `corner`. Returns its room.
    pub fn place(&mut self, other: Scene, corner: Point) -> Rect {
        let bounds = other.bounds();
        let by = (corner.0 - bounds.x, corner.1 - bounds.y);
        self.shapes.reserve(other.shapes.len());
        for mut shape in other.shapes {
            shape.shift(by);
            self.shapes.push(shape);
        }
        self.lost_arrows += other.lost_arrows;
        self.reserve(bounds.moved(by));
        bounds.moved(by)
    }

    /// Adds a scene where it lies, without copying it.
    pub(crate) fn share(&mut self, part: Arc<Scene>) {
        part.bounds.into_iter().for_each(|bounds| self.reserve(bounds));
        self.lost_arrows += part.lost_arrows;
        self.shapes.push(Shape::Shared { part, by: (0, 0) });
    }

    /// With those of shared parts in their places.
    fn all_shapes(&self) -> Vec<Shape> {
        let unpacked = |shape: &Shape| match shape {
            Shape::Shared { part, by } => {
                let mut shapes = part.all_shapes();
                shapes.iter_mut().for_each(|shape| shape.shift(*by));
                shapes
            }
            _ => vec![shape.clone()],
        };
        self.shapes.iter().flat_map(unpacked).collect()
    }

    /// Notes an arrow for which no way was found, so that the legibility check fails.
    pub(crate) fn report_lost_arrow(&mut self) {
        self.lost_arrows += 1;
    }

    fn add_box(&mut self, rect: Rect, look: Look) {
        self.reserve(rect);
        self.shapes.push(Shape::Box { rect, look });
    }

    fn add_line(&mut self, points: &[Point], stroke: Stroke, head: bool) {
        let mut points = points.to_vec();
        points.dedup();
        if points.len() > 1 {
            points.iter().for_each(|&point| self.reserve(Rect::between(point, point)));
            self.shapes.push(Shape::Line { points, stroke, head });
        }
    }
}
