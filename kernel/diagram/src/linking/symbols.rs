//! `%symbols`: each object's symbol table as `nm` lists it, with its letters explained.

use std::collections::BTreeMap;

use inspect::linking::{PerObject, SymbolEntry, meaning_of_letter};

use super::{
    Columns, GAP, LONGEST_NAME, PLAIN, draw_object_name, fill_of, more, page, size_text,
    text_table, when,
};
use crate::{Anchor, Figure, Fill, Ink, Pen, Rect, Scene, Stroke, Style};

const ROW: i32 = 22;
const BADGE: i32 = 18;
/// The letter's column is left empty, for its badge.
const PENS: &[Pen] = &[PLAIN, Pen::CODE, Pen::CODE.bold(), Pen::SMALL_CODE, PLAIN, Pen::REMARK];
const LETTER: usize = 1;

fn words(symbol: &SymbolEntry, style: &Style) -> Vec<String> {
    let number = |number: Option<u64>| {
        let shown = number.filter(|_| style.shows_machine() && style.shows_values());
        shown.map(|number| format!("{number:#x}")).unwrap_or_default()
    };
    vec![
        number(symbol.value),
        if style.shows_values() { symbol.letter } else { '_' }.to_string(),
        Pen::CODE.fit(&symbol.name, LONGEST_NAME),
        when(symbol.size > 0 && style.shows_values(), size_text(symbol.size)),
        number(symbol.address),
        when(style.shows_values(), Pen::REMARK.fit(&symbol.found, LONGEST_NAME)),
    ]
}

pub fn symbols(tables: &PerObject<SymbolEntry>, style: &Style) -> Figure {
    let mut page = page("Symbols", tables);
    page.description = "The symbols of each object file, with nm's letters.".to_owned();
    let has_numbers = style.shows_machine() && style.shows_values();
    let headings = [
        when(has_numbers, "offset"),
        " ".into(),
        "name".into(),
        when(style.shows_values(), "size"),
        when(has_numbers, "linked at"),
    ]
    .to_vec();
    let rows: Vec<Vec<Vec<String>>> = tables
        .objects
        .iter()
        .map(|object| object.entries.iter().map(|it| words(it, style)).collect())
        .collect();
    let columns = Columns::new(0, PENS, rows.iter().flatten().chain([&headings]));

    let (mut scene, mut text, mut y) = (Scene::new(), String::new(), 0);
    let mut letters = BTreeMap::new();
    for (heading, &x) in headings.iter().zip(&columns.starts) {
        scene.text((x, y), Anchor::Start, heading, Pen::HEADING);
    }
    for (object, rows) in tables.objects.iter().zip(rows) {
        scene.line(&[(0, y + 12), (columns.right(), y + 12)], Stroke::thin(Ink::Rule));
        y = draw_object_name(&mut scene, (0, y + 18), &object.name, 2 * LONGEST_NAME) - ROW / 2;
        for (symbol, row) in object.entries.iter().zip(&rows) {
            y += ROW;
            let mut row = row.clone();
            let letter = when(style.shows_values(), std::mem::take(&mut row[LETTER]));
            let kind = symbol.section.filter(|_| style.shows_values());
            let fill = kind.map_or(Fill::Paper, |kind| fill_of(kind, style));
            columns.draw(&mut scene, y, &row);
            draw_badge(&mut scene, (columns.starts[LETTER] - 5, y), &letter, fill);
            letters.insert((symbol.letter.to_ascii_lowercase(), symbol.letter), fill);
        }
        let remark =
            if object.entries.is_empty() { "no symbols".into() } else { more(object.left_out) };
        if !remark.is_empty() {
            y += ROW;
            scene.text((0, y), Anchor::Start, &remark, Pen::REMARK.italic());
        }
        y += 4;
        text += &text_table(
            &object.name,
            rows.into_iter().chain((!remark.is_empty()).then(|| vec![remark])),
        );
    }

    // On a worksheet the list of letters in use would give too much away.
    if style.shows_values() {
        scene.line(&[(0, y + 12), (columns.right(), y + 12)], Stroke::thin(Ink::Rule));
        y += GAP / 2;
        let mut meanings = Vec::new();
        for ((_, letter), fill) in letters {
            y += ROW;
            draw_badge(&mut scene, (0, y), &letter.to_string(), fill);
            scene.text((BADGE + 10, y), Anchor::Start, meaning_of_letter(letter), Pen::REMARK);
            meanings.push(vec![letter.to_string(), meaning_of_letter(letter).to_owned()]);
        }
        text += &text_table("Letters", meanings);
    }
    page.figure(scene, &text)
}

fn draw_badge(scene: &mut Scene, (x, y): (i32, i32), letter: &str, fill: Fill) {
    let rect = Rect::new(x, y - BADGE / 2, BADGE, BADGE);
    scene.cell(rect, fill);
    scene.label(rect, letter, Pen::CODE.bold());
}
