//! The gallery: each case is legible, and is kept as an SVG and as text in `snapshots/`.
//!
//! `INSTA_UPDATE=always` accepts changes. `GALLERY=folder` also writes PNGs in both themes there.

mod base;
mod runs;
mod stack;

use diagram::{Figure, Theme};

fn check(name: &str, figure: &Figure) {
    if let Some(folder) = std::env::var_os("GALLERY").map(std::path::PathBuf::from) {
        std::fs::create_dir_all(&folder).unwrap();
        for (theme, ending) in [(Theme::Light, "png"), (Theme::Dark, "dark.png")] {
            let png = figure.png(theme).unwrap();
            std::fs::write(folder.join(format!("{name}.{ending}")), png).unwrap();
        }
    }
    assert_eq!(figure.flaws(), [], "{name} is hard to read");
    insta::with_settings!({prepend_module_to_snapshot => false, omit_expression => true}, {
        insta::assert_snapshot!(format!("{name}-text"), figure.text);
        insta::assert_binary_snapshot!(&format!("{name}.svg"), figure.svg().into_bytes());
    });
}
