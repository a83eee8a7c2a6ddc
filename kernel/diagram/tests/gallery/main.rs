//! The gallery: each case is legible, and is kept as an SVG and as text in `snapshots/`.
//!
//! `INSTA_UPDATE=always` accepts changes. `GALLERY=folder` also writes PNGs in both themes there.

mod base;
mod chunks;
mod generated;
mod linking;
mod runs;
mod series;
mod stack;
mod values;
mod views;

use diagram::{Figure, Theme};

fn write_pictures(name: &str, figure: &Figure) {
    let Some(folder) = std::env::var_os("GALLERY").map(std::path::PathBuf::from) else { return };
    for (theme, ending) in [(Theme::Light, "png"), (Theme::Dark, "dark.png")] {
        let path = folder.join(format!("{name}.{ending}"));
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, figure.png(theme).unwrap()).unwrap();
    }
}

fn check(name: &str, figure: &Figure) {
    write_pictures(name, figure);
    assert_eq!(figure.flaws(), [], "{name} is hard to read");
    insta::with_settings!({prepend_module_to_snapshot => false, omit_expression => true}, {
        insta::assert_snapshot!(format!("{name}-text"), figure.text);
        insta::assert_binary_snapshot!(&format!("{name}.svg"), figure.svg().into_bytes());
    });
}
