//! Draws a scene through plotters as an SVG document.

mod backend;
mod sheet;

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

use plotters::coord::Shift;
use plotters::prelude::{
    Circle, Color, DrawingArea, FontDesc, FontFamily, FontStyle, PathElement, Polygon, Rectangle,
};
use plotters::style::text_anchor::{HPos, Pos, VPos};

use crate::Figure;
use crate::scene::{Anchor, Look, Pen, Point, Rect, Scene, Shape, Stroke, moved};
use crate::theme::{Fill, Theme};
use backend::{Escaped, Finish, SvgBackend};

/// What plotters draws a chart on.
pub type Chart = DrawingArea<SvgBackend, Shift>;

const HEAD_LENGTH: f64 = 8.0;
const HEAD_HALF_WIDTH: f64 = 4.0;

/// Some whole lines of a document.
pub enum Piece<'a> {
    Text(String),
    /// A shared part and its place, and a way to get its text, which is the same in each figure.
    Shared(&'a Arc<Scene>, Point, &'a dyn Fn() -> String),
}

pub fn document(figure: &Figure, theme: Theme) -> String {
    let canvas = begin(figure, theme);
    figure.scene.shapes.iter().for_each(|shape| canvas.draw(shape, (0, 0)));
    canvas.take_text() + END
}

/// The same document, for a reader who may have seen its shared parts before.
pub fn in_pieces(figure: &Figure, theme: Theme, mut visit: impl FnMut(Piece)) {
    let canvas = begin(figure, theme);
    for shape in &figure.scene.shapes {
        let Shape::Shared { part, by } = shape else {
            canvas.draw(shape, (0, 0));
            continue;
        };
        visit(Piece::Text(canvas.take_text()));
        visit(Piece::Shared(part, *by, &|| {
            canvas.draw(shape, (0, 0));
            canvas.take_text()
        }));
    }
    visit(Piece::Text(canvas.take_text() + END));
}

const END: &str = "</svg>\n";

/// The scene's bounds must start at the origin.
fn begin(Figure { scene, title, description, .. }: &Figure, theme: Theme) -> Canvas {
    let Rect { width, height, .. } = scene.bounds();
    let canvas = Canvas::new(scene.bounds());
    canvas.write(format_args!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" class=\"sb\" role=\"img\" \
         xml:space=\"preserve\" width=\"{width}\" height=\"{height}\" \
         viewBox=\"0 0 {width} {height}\">\n\
         <title>{}</title>\n<desc>{}</desc>\n<style>{}</style>\n",
        Escaped(title),
        Escaped(description),
        sheet::sheet(theme),
    ));
    canvas.draw_box(scene.bounds(), Look::Band(Fill::Paper));
    canvas
}

/// The elements of a chart, with the origin at its own corner.
pub fn fragment<T>(rect: Rect, draw: impl FnOnce(&Chart) -> T) -> (String, T) {
    let canvas = Canvas::new(rect);
    let result = draw(&canvas.area);
    (canvas.take_text(), result)
}

struct Canvas {
    backend: Rc<RefCell<SvgBackend>>,
    area: Chart,
}

const INFALLIBLE: &str = "the backend has no way to fail";

impl Canvas {
    fn new(rect: Rect) -> Canvas {
        let backend = SvgBackend::new((rect.width as u32, rect.height as u32));
        let backend = Rc::new(RefCell::new(backend));
        Canvas { area: DrawingArea::from(&backend), backend }
    }

    fn take_text(&self) -> String {
        std::mem::take(&mut self.backend.borrow_mut().out)
    }

    fn write(&self, text: std::fmt::Arguments) {
        self.backend.borrow_mut().write(text);
    }

    fn draw(&self, shape: &Shape, by: Point) {
        match shape {
            Shape::Box { rect, look } => self.draw_box(rect.moved(by), *look),
            Shape::Text { rect, anchor, text, pen } => {
                self.draw_text(rect.moved(by), *anchor, text, *pen);
            }
            Shape::Line { points, stroke, head } => {
                self.draw_line(points.iter().map(|&it| moved(it, by)).collect(), *stroke, *head);
            }
            Shape::Dot { center, ink } => {
                let dot = Circle::new(moved(*center, by), 3, ink.color().filled());
                self.area.draw(&dot).expect(INFALLIBLE);
            }
            Shape::Chart { rect, svg } => {
                let Rect { x, y, .. } = rect.moved(by);
                self.write(format_args!("<g transform=\"translate({x} {y})\">\n{svg}</g>\n"));
            }
            Shape::Shared { part, by: further } => {
                part.shapes.iter().for_each(|shape| self.draw(shape, moved(by, *further)));
            }
            Shape::Group(class) => self.write(format_args!("<g class=\"{class}\">\n")),
            Shape::EndGroup => self.write(format_args!("</g>\n")),
        }
    }

    fn draw_box(&self, rect: Rect, look: Look) {
        let plain = Finish::default();
        let bordered = Finish { bordered: true, ..plain };
        let (style, finish) = match look {
            Look::Cell(fill) => (fill.color().filled(), bordered),
            Look::Panel(fill) => (fill.color().filled(), Finish { radius: 5, ..bordered }),
            Look::Band(fill) => (fill.color().filled(), plain),
            Look::Pill(ink) => {
                (ink.color().filled(), Finish { radius: rect.width.min(rect.height) / 2, ..plain })
            }
            Look::Outline(Stroke { ink, width, dashed }) => {
                (ink.color().stroke_width(width), Finish { dashed, ..plain })
            }
        };
        self.backend.borrow_mut().finish = finish;
        let corners = [(rect.x, rect.y), (rect.right(), rect.bottom())];
        self.area.draw(&Rectangle::new(corners, style)).expect(INFALLIBLE);
    }

    fn draw_text(&self, rect: Rect, anchor: Anchor, text: &str, pen: Pen) {
        let (x, side) = match anchor {
            Anchor::Start => (rect.x, HPos::Left),
            Anchor::Middle => (rect.center_x(), HPos::Center),
            Anchor::End => (rect.right(), HPos::Right),
        };
        let family = if pen.monospace { FontFamily::Monospace } else { FontFamily::SansSerif };
        let slant = if pen.italic { FontStyle::Italic } else { FontStyle::Normal };
        let face = if pen.bold { FontStyle::Bold } else { slant };
        let font = FontDesc::new(family, pen.size.into(), face);
        let style = font.color(&pen.ink.color()).pos(Pos::new(side, VPos::Center));
        self.backend.borrow_mut().finish.quotes_code = pen.quotes_code;
        self.area.draw_text(text, &style, (x, rect.center_y())).expect(INFALLIBLE);
    }

    fn draw_line(&self, mut points: Vec<Point>, stroke: Stroke, head: bool) {
        let color = stroke.ink.color();
        if let (true, [.., from, tip]) = (head, &mut points[..]) {
            let (dx, dy) = (f64::from(tip.0 - from.0), f64::from(tip.1 - from.1));
            let (length, end) = ((dx * dx + dy * dy).sqrt(), *tip);
            let behind_tip = |back: f64, aside: f64| {
                let (x, y) = (dx * back + dy * aside, dy * back - dx * aside);
                (end.0 - (x / length).round() as i32, end.1 - (y / length).round() as i32)
            };
            let barbs = [HEAD_HALF_WIDTH, -HEAD_HALF_WIDTH].map(|by| behind_tip(HEAD_LENGTH, by));
            let head = Polygon::new([end, barbs[0], barbs[1]], color.filled());
            self.area.draw(&head).expect(INFALLIBLE);
            // The shaft stops inside the head, so that the tip stays sharp.
            *tip = behind_tip(length.min(HEAD_LENGTH / 2.0), 0.0);
        }
        let radius = if head { 6 } else { 0 };
        self.backend.borrow_mut().finish =
            Finish { radius, dashed: stroke.dashed, ..Finish::default() };
        let path = PathElement::new(points, color.stroke_width(stroke.width));
        self.area.draw(&path).expect(INFALLIBLE);
    }
}
