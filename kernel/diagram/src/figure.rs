//! A finished diagram, in each of its forms.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;

use crate::scene::{Flaw, Rect, Scene, Stroke, printable};
use crate::svg;
use crate::theme::{Ink, Theme};

#[derive(Clone, Debug)]
pub struct Figure {
    pub title: String,
    pub description: String,
    /// What the picture says, as aligned plain text.
    pub text: String,
    pub(crate) scene: Scene,
}

impl Figure {
    /// SVG that follows the reader's light or dark theme. Each element has a line of its own.
    pub fn svg(&self) -> String {
        self.svg_in(Theme::Auto)
    }

    pub fn svg_in(&self, theme: Theme) -> String {
        svg::document(self, theme)
    }

    /// An `img` element that holds `svg`: the one form that an untrusted notebook shows.
    pub fn html_image(&self, svg: &str) -> String {
        let alt =
            crate::plain::escaped(&printable(&format!("{}. {}", self.title, self.description)));
        let data = STANDARD.encode(svg);
        format!(
            r#"<img alt="{alt}" style="max-width:100%" src="data:image/svg+xml;base64,{data}">"#
        )
    }

    /// Width and height in pixels.
    pub fn size(&self) -> (u32, u32) {
        (self.scene.bounds().width as u32, self.scene.bounds().height as u32)
    }

    pub fn flaws(&self) -> Vec<Flaw> {
        self.scene.flaws()
    }

    /// One figure of several, left to right, with a rule between them.
    pub fn side_by_side(figures: Vec<Figure>) -> Figure {
        let join = |part: fn(&Figure) -> &str, between: &str| {
            figures.iter().map(part).collect::<Vec<_>>().join(between)
        };
        let mut whole = Figure {
            title: join(|figure| &figure.title, "; "),
            description: join(|figure| &figure.description, " Next: "),
            text: join(|figure| &figure.text, "\n"),
            scene: Scene::new(),
        };
        let height = figures.iter().map(|figure| figure.size().1).max().unwrap_or(0) as i32;
        whole.scene.reserve(Rect::new(0, 0, 0, height));
        for figure in figures {
            let x = whole.scene.bounds().right();
            if x > 0 {
                whole.scene.line(&[(x, 12), (x, height - 12)], Stroke::thin(Ink::Rule));
            }
            whole.scene.place(figure.scene, (x, 0));
        }
        whole
    }
}
