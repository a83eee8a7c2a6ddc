//! What all views share: the page, escaping and export.

use diagram::{Anchor, Figure, Fill, Ink, Page, Pen, Rect, Scene, Stroke, Theme};

fn sample(words: &str) -> Figure {
    let mut scene = Scene::new();
    let mut page = Page::new("Two cells");
    page.headline = words.to_owned();
    page.corner = "x86-64".to_owned();
    for (y, fill, name) in [(0, Fill::Parameter, "parameter"), (26, Fill::Local, "local")] {
        let rect = Rect::new(0, y, 160, 26);
        scene.cell(rect, fill);
        scene.label(rect, words, Pen::CODE);
        scene.text((-8, rect.center_y()), Anchor::End, name, Pen::REMARK);
        page.explain(fill, name);
    }
    scene.outline(Rect::new(0, 26, 160, 26), Stroke::thick(Ink::Change));
    scene.pointer(&[(160, 13), (190, 13), (190, 39), (160, 39)], Stroke::POINTER);
    page.figure(scene, "")
}

#[test]
fn a_chinese_caption() {
    crate::check("page", &sample("返回地址 lies above the saved rbp"));
}

#[test]
fn markup_and_control_characters_stay_text() {
    let figure = sample("</text><script>\"&\u{1b}\0");
    let svg = figure.svg();
    assert!(svg.contains("&lt;/text&gt;&lt;script&gt;\"&amp;\u{fffd}\u{fffd}"));
    assert!(!svg.contains("<script") && !figure.html_image(&svg).contains("<script"));
    assert!(!figure.text.contains('\u{1b}'));
    assert!(figure.png(Theme::Dark).unwrap().starts_with(b"\x89PNG"));
}

#[test]
fn a_pdf_is_the_same_each_time() {
    let pdf = sample("栈 stack").pdf().unwrap();
    assert!(pdf.starts_with(b"%PDF"));
    assert!(pdf == sample("栈 stack").pdf().unwrap());
}
