//! A plotters backend that writes SVG, one element a line, with classes in place of colours.

use std::convert::Infallible;
use std::fmt::{self, Display, Write};

use plotters_backend::text_anchor::{HPos, VPos};
use plotters_backend::{
    BackendColor, BackendCoord, BackendStyle, BackendTextStyle, DrawingBackend, DrawingErrorKind,
    FontFamily, FontStyle, FontTransform,
};

use crate::scene::{Pen, printable};
use crate::theme::{Fill, Ink};

type Drawn<T = ()> = Result<T, DrawingErrorKind<Infallible>>;

pub struct SvgBackend {
    size: (u32, u32),
    pub(super) out: String,
    /// For the next shape only.
    pub(super) finish: Finish,
}

/// What plotters' styles cannot say.
#[derive(Clone, Copy, Default)]
pub(super) struct Finish {
    /// Of a box's corners or a line's bends.
    pub radius: i32,
    pub dashed: bool,
    pub bordered: bool,
    pub quotes_code: bool,
}

impl SvgBackend {
    pub(super) fn new(size: (u32, u32)) -> SvgBackend {
        SvgBackend { size, out: String::new(), finish: Finish::default() }
    }

    pub(super) fn write(&mut self, text: fmt::Arguments) {
        self.out.write_fmt(text).expect("a String takes any text");
    }

    /// Ends an element with its paint.
    fn close(&mut self, style: &impl BackendStyle, filled: bool) -> Drawn {
        let Finish { dashed, bordered, .. } = std::mem::take(&mut self.finish);
        self.open_class(style.color(), filled);
        let is_thick = !filled && style.stroke_width() > 1;
        self.close_class(&[(bordered, " c"), (is_thick, " w"), (dashed, " d")]);
        self.out.push_str("/>\n");
        Ok(())
    }

    fn open_class(&mut self, color: BackendColor, filled: bool) {
        let (red, green, blue) = color.rgb;
        let rgb = u32::from_be_bytes([0, red, green, blue]);
        if color.alpha < 1.0 {
            self.write(format_args!(" opacity=\"{:.2}\"", color.alpha));
        }
        let roles = if filled { Fill::PAINTS } else { &[] }.iter().chain(Ink::PAINTS);
        match (roles.into_iter().find(|paint| paint.light == rgb), filled) {
            (Some(paint), true) => self.out.extend([" class=\"", paint.class]),
            (Some(paint), false) => self.out.extend([" class=\"o o", paint.class]),
            (None, true) => self.write(format_args!(" fill=\"#{rgb:06x}\" class=\"")),
            (None, false) => self.write(format_args!(" stroke=\"#{rgb:06x}\" class=\"o")),
        }
    }

    fn close_class(&mut self, classes: &[(bool, &str)]) {
        self.out.extend(classes.iter().filter(|(wanted, _)| *wanted).map(|(_, class)| *class));
        self.out.push('"');
    }

    fn open_path(&mut self, points: &[BackendCoord]) {
        self.out.push_str("<path d=\"");
        for (index, &(x, y)) in points.iter().enumerate() {
            let is_bend = self.finish.radius > 0 && index > 0 && index + 1 < points.len();
            if is_bend {
                let near = |(to_x, to_y): BackendCoord| {
                    let length = (to_x - x).abs().max((to_y - y).abs()).max(1);
                    let reach = self.finish.radius.min(length / 2);
                    (x + (to_x - x) * reach / length, y + (to_y - y) * reach / length)
                };
                let ((x1, y1), (x2, y2)) = (near(points[index - 1]), near(points[index + 1]));
                self.write(format_args!("L{x1} {y1}Q{x} {y} {x2} {y2}"));
            } else {
                self.write(format_args!("{}{x} {y}", if index == 0 { 'M' } else { 'L' }));
            }
        }
        self.out.push('"');
    }
}

fn pen_of(style: &impl BackendTextStyle) -> Pen {
    Pen {
        monospace: matches!(style.family(), FontFamily::Monospace),
        size: style.size() as i32,
        bold: matches!(style.style(), FontStyle::Bold),
        italic: matches!(style.style(), FontStyle::Italic | FontStyle::Oblique),
        ..Pen::CODE
    }
}

impl DrawingBackend for SvgBackend {
    type ErrorType = Infallible;

    fn get_size(&self) -> (u32, u32) {
        self.size
    }

    fn ensure_prepared(&mut self) -> Drawn {
        Ok(())
    }

    fn present(&mut self) -> Drawn {
        Ok(())
    }

    fn draw_pixel(&mut self, (x, y): BackendCoord, color: BackendColor) -> Drawn {
        self.draw_rect((x, y), (x + 1, y + 1), &color, true)
    }

    fn draw_line<S: BackendStyle>(&mut self, a: BackendCoord, b: BackendCoord, style: &S) -> Drawn {
        self.draw_path([a, b], style)
    }

    fn draw_rect<S: BackendStyle>(
        &mut self,
        (x, y): BackendCoord,
        (right, bottom): BackendCoord,
        style: &S,
        fill: bool,
    ) -> Drawn {
        let (width, height, radius) = (right - x, bottom - y, self.finish.radius);
        self.write(format_args!(r#"<rect x="{x}" y="{y}" width="{width}" height="{height}""#));
        if radius > 0 {
            self.write(format_args!(r#" rx="{radius}""#));
        }
        self.close(style, fill)
    }

    fn draw_path<S: BackendStyle, I: IntoIterator<Item = BackendCoord>>(
        &mut self,
        path: I,
        style: &S,
    ) -> Drawn {
        if style.color().alpha == 0.0 {
            return Ok(());
        }
        self.open_path(&Vec::from_iter(path));
        self.close(style, false)
    }

    fn fill_polygon<S: BackendStyle, I: IntoIterator<Item = BackendCoord>>(
        &mut self,
        corners: I,
        style: &S,
    ) -> Drawn {
        self.open_path(&Vec::from_iter(corners));
        self.close(style, true)
    }

    fn draw_circle<S: BackendStyle>(
        &mut self,
        (x, y): BackendCoord,
        radius: u32,
        style: &S,
        fill: bool,
    ) -> Drawn {
        self.write(format_args!(r#"<circle cx="{x}" cy="{y}" r="{radius}""#));
        self.close(style, fill)
    }

    fn draw_text<S: BackendTextStyle>(&mut self, text: &str, style: &S, at: BackendCoord) -> Drawn {
        let (pen, anchor, (x, y)) = (pen_of(style), style.anchor(), at);
        // Not every renderer knows `dominant-baseline`.
        let baseline = y + match anchor.v_pos {
            VPos::Top => pen.size * 4 / 5,
            VPos::Center => (pen.size * 3 + 4) / 9,
            VPos::Bottom => -pen.size / 5,
        };
        self.write(format_args!(r#"<text x="{x}" y="{baseline}""#));
        let turn = match style.transform() {
            FontTransform::None => 0,
            FontTransform::Rotate90 => 90,
            FontTransform::Rotate180 => 180,
            FontTransform::Rotate270 => 270,
        };
        if turn != 0 {
            self.write(format_args!(r#" transform="rotate({turn} {x} {y})""#));
        }
        if pen.size != Pen::CODE.size && pen.size != Pen::REMARK.size {
            self.write(format_args!(r#" font-size="{}""#, pen.size));
        }
        self.open_class(style.color(), true);
        self.close_class(&[
            (pen.size == Pen::REMARK.size, " s"),
            (!pen.monospace, " p"),
            (pen.bold, " b"),
            (pen.italic, " i"),
            (matches!(anchor.h_pos, HPos::Center), " m"),
            (matches!(anchor.h_pos, HPos::Right), " e"),
        ]);
        self.out.push('>');
        let quotes_code = std::mem::take(&mut self.finish).quotes_code;
        for (index, part) in text.split(|letter| quotes_code && letter == '`').enumerate() {
            match index % 2 {
                0 => self.write(format_args!("{}", Escaped(part))),
                _ => self.write(format_args!("<tspan>{}</tspan>", Escaped(part))),
            }
        }
        self.out.push_str("</text>\n");
        Ok(())
    }

    fn estimate_text_size<S: BackendTextStyle>(&self, text: &str, style: &S) -> Drawn<(u32, u32)> {
        let pen = pen_of(style);
        Ok((pen.width(text) as u32, pen.size as u32))
    }
}

/// Text that stays text, on one line, between XML tags.
pub(super) struct Escaped<'a>(pub &'a str);

impl Display for Escaped<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let text = printable(self.0);
        let mut written = 0;
        for (at, byte) in text.bytes().enumerate() {
            let entity = match byte {
                b'<' => "&lt;",
                b'>' => "&gt;",
                b'&' => "&amp;",
                _ => continue,
            };
            f.write_str(&text[written..at])?;
            f.write_str(entity)?;
            written = at + 1;
        }
        f.write_str(&text[written..])
    }
}
