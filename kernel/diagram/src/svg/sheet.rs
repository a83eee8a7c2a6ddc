//! The style sheet, the same in every picture of a theme so that a series can share it.

use std::sync::OnceLock;

use crate::theme::{Fill, Ink, Paint, Theme};

/// Every rule is under `.sb`, since an inline SVG's sheet applies to the whole page.
const SHAPES: &str = "\
.sb,.sb tspan{font-family:'DejaVu Sans Mono',Menlo,Consolas,'Liberation Mono',monospace;font-size:13px}\
.sb text{white-space:pre}\
.sb .p{font-family:'DejaVu Sans',Verdana,'Helvetica Neue',Arial,sans-serif}\
.sb .s{font-size:11px}.sb .b{font-weight:bold}.sb .i{font-style:italic}\
.sb .m{text-anchor:middle}.sb .e{text-anchor:end}\
.sb .o{fill:none}.sb .w{stroke-width:1.6}.sb rect.w{stroke-width:2}\
.sb .d{stroke-dasharray:5 3}.sb .ghost{opacity:.68}";

pub fn sheet(theme: Theme) -> &'static str {
    static SHEETS: [OnceLock<String>; 3] = [const { OnceLock::new() }; 3];
    SHEETS[theme as usize].get_or_init(|| {
        let (light, dark) = (colors(|paint| paint.light), colors(|paint| paint.dark));
        match theme {
            Theme::Auto => format!("{SHAPES}{light}@media(prefers-color-scheme:dark){{{dark}}}"),
            Theme::Light => format!("{SHAPES}{light}"),
            Theme::Dark => format!("{SHAPES}{dark}"),
        }
    })
}

/// Plain rules, because Inkscape, librsvg and resvg know no CSS variables.
fn colors(pick: fn(&Paint) -> u32) -> String {
    let fill = |paint: &Paint| format!(".sb .{}{{fill:#{:06x}}}", paint.class, pick(paint));
    let stroke = |paint: &Paint| format!(".sb .o{}{{stroke:#{:06x}}}", paint.class, pick(paint));
    let border = format!(".sb .c{{stroke:#{:06x}}}", pick(&Ink::PAINTS[Ink::Rule as usize]));
    let fills = Fill::PAINTS.iter().chain(Ink::PAINTS).map(fill);
    fills.chain(Ink::PAINTS.iter().map(stroke)).chain([border]).collect()
}
