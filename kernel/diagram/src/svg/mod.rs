//! Draws a scene through plotters as an SVG document.

mod backend;
mod sheet;

use std::cell::RefCell;
use std::rc::Rc;

use plotters::coord::Shift;
use plotters::prelude::{
    Circle, Color, DrawingArea, FontDesc, FontFamily, FontStyle, PathElement, Polygon, Rectangle,
};
use plotters::style::text_anchor::{HPos, Pos, VPos};

use crate::scene::{Anchor, Look, Pen, Point, Rect, Scene, Shape, Stroke};
use crate::theme::{Fill, Theme};
use backend::{Escaped, Finish, SvgBackend};

/// What plotters draws a chart on.
pub type Chart = DrawingArea<SvgBackend, Shift>;

const HEAD_LENGTH: f64 = 8.0;
const HEAD_HALF_WIDTH: f64 = 4.0;

/// The scene's bounds must start at the origin.
pub fn document(scene: &Scene, title: &str, description: &str, theme: Theme) -> String {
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
    scene.shapes.iter().for_each(|shape| canvas.draw(shape));
    canvas.write(format_args!("</svg>\n"));
    canvas.into_text()
}

/// The elements of a chart, with the origin at its own corner.
pub fn fragment<T>(rect: Rect, draw: impl FnOnce(&Chart) -> T) -> (String, T) {
    let canvas = Canvas::new(rect);
    let result = draw(&canvas.area);
    (canvas.into_text(), result)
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

    fn into_text(self) -> String {
        std::mem::take(&mut self.backend.borrow_mut().out)
    }

    fn write(&self, text: std::fmt::Arguments) {
        self.backend.borrow_mut().write(text);
    }

    fn draw(&self, shape: &Shape) {
        match shape {
            Shape::Box { rect, look } => self.draw_box(*rect, *look),
            Shape::Text { rect, anchor, text, pen } => self.draw_text(*rect, *anchor, text, *pen),
            Shape::Line { points, stroke, head } => self.draw_line(points, *stroke, *head),
            Shape::Dot { center, ink } => {
                self.area.draw(&Circle::new(*center, 3, ink.color().filled())).expect(INFALLIBLE);
            }
            Shape::Chart { rect: Rect { x, y, .. }, svg } => {
                self.write(format_args!("<g transform=\"translate({x} {y})\">\n{svg}</g>\n"));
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

    fn draw_line(&self, points: &[Point], stroke: Stroke, head: bool) {
        let mut points = points.to_vec();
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
