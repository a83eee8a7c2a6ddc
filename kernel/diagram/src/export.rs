//! A figure as PDF or PNG, lettered with fonts that come with the program.

use std::sync::{Arc, OnceLock};

use resvg::tiny_skia::{Pixmap, Transform};
use resvg::usvg::{self, fontdb};

use crate::figure::Figure;
use crate::theme::Theme;

const MOST_PIXELS: f32 = 32e6;

#[derive(Debug, thiserror::Error)]
pub enum ExportError {
    #[error("the diagram could not be read back: {0}")]
    Svg(#[from] usvg::Error),
    #[error("the diagram could not be written as PDF: {0}")]
    Pdf(svg2pdf::ConversionError),
    #[error("the diagram could not be written as PNG")]
    Png,
}

impl Figure {
    pub fn pdf(&self) -> Result<Vec<u8>, ExportError> {
        let page = svg2pdf::PageOptions { dpi: 96.0 };
        // Embedded fonts are written in hash order; outlines give the same bytes each time.
        let options = svg2pdf::ConversionOptions { embed_text: false, ..Default::default() };
        svg2pdf::to_pdf(&self.tree(Theme::Light)?, options, page).map_err(ExportError::Pdf)
    }

    /// At twice the SVG's size, or less for a picture so large that memory would suffer.
    pub fn png(&self, theme: Theme) -> Result<Vec<u8>, ExportError> {
        let tree = self.tree(theme)?;
        let (width, height) = (tree.size().width(), tree.size().height());
        let scale = (MOST_PIXELS / (width * height)).sqrt().min(2.0);
        let mut pixels =
            Pixmap::new((width * scale) as u32, (height * scale) as u32).ok_or(ExportError::Png)?;
        resvg::render(&tree, Transform::from_scale(scale, scale), &mut pixels.as_mut());
        pixels.encode_png().map_err(|_| ExportError::Png)
    }

    fn tree(&self, theme: Theme) -> Result<usvg::Tree, usvg::Error> {
        let options = usvg::Options { fontdb: fonts(), ..Default::default() };
        usvg::Tree::from_str(&self.svg_in(theme), &options)
    }
}

fn fonts() -> Arc<fontdb::Database> {
    static FONTS: OnceLock<Arc<fontdb::Database>> = OnceLock::new();
    let load = || {
        let mut fonts = fontdb::Database::new();
        for face in [
            dejavu::sans_mono::regular(),
            dejavu::sans_mono::bold(),
            dejavu::sans_mono::oblique(),
            dejavu::sans::regular(),
            dejavu::sans::bold(),
            dejavu::sans::oblique(),
            include_bytes!("../fonts/NotoSansCJK-subset.otf"),
        ] {
            fonts.load_font_source(fontdb::Source::Binary(Arc::new(face)));
        }
        Arc::new(fonts)
    };
    FONTS.get_or_init(load).clone()
}
