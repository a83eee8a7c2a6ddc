//! `%sections`: each object file as a column of sections, with what each holds beside it.

use inspect::linking::{Item, PerObject, SectionContents};
use program::object::SectionKind;

use super::{
    Columns, GAP, LONGEST_NAME, PLAIN, draw_object_name, fill_of, more, page, size_text,
    text_table, when,
};
use crate::{Anchor, Detail, Figure, Fill, Ink, Pen, Rect, Scene, Stroke, Style};

const WIDTH: i32 = 220;
const LINE: i32 = 20;
const BYTES_SHOWN: usize = 8;
const PENS: &[Pen] = &[Pen::SMALL_CODE, Pen::CODE, Pen::SMALL_CODE, PLAIN, Pen::REMARK];

fn item_words(item: &Item, kind: SectionKind, style: &Style) -> Vec<String> {
    let most = match (style.detail, kind) {
        (Detail::Bytes, _) => item.bytes.len(),
        (Detail::Simple, _) | (_, SectionKind::Text) => 0,
        _ => BYTES_SHOWN.min(item.bytes.len()),
    };
    let byte = |byte: &Option<u8>| byte.map_or("??".to_owned(), |byte| format!("{byte:02x}"));
    let mut bytes: Vec<String> = item.bytes[..most].iter().map(byte).collect();
    bytes.extend((most > 0 && item.size > most as u64).then(|| "…".to_owned()));
    let remark = if kind == SectionKind::Bss {
        "zeros, which take no room in the file"
    } else {
        &item.needs
    };
    vec![
        when(style.shows_machine(), format!("+{:#x}", item.offset)),
        Pen::CODE.fit(&item.name, LONGEST_NAME),
        size_text(item.size),
        bytes.join(" "),
        Pen::REMARK.fit(remark, LONGEST_NAME),
    ]
}

/// What lies where is the very question of a worksheet.
fn rows_of(section: &SectionContents, style: &Style) -> Vec<Vec<String>> {
    let items = section.items.iter().filter(|_| style.shows_values());
    let rows = items.rev().map(|item| item_words(item, section.kind, style)).collect();
    style.top_down(rows)
}

pub fn sections(objects: &PerObject<SectionContents>, style: &Style) -> Figure {
    let mut page = page("Sections", objects);
    page.description = "The sections of each object file, and what each holds.".to_owned();
    if style.shows_values() && style.shows_machine() {
        page.headline.insert_str(0, "Before linking, each section counts its offsets from 0, and ?? is a byte that the linker will fill in. ");
    }
    let all = objects.objects.iter().flat_map(|object| &object.entries);
    let all_rows: Vec<Vec<String>> = all.flat_map(|section| rows_of(section, style)).collect();
    let columns = Columns::new(WIDTH + 16, PENS, all_rows.iter());

    let (mut scene, mut text, mut y) = (Scene::new(), String::new(), 0);
    for object in &objects.objects {
        y = draw_object_name(&mut scene, (0, y), &object.name, 2 * LONGEST_NAME);
        let (top, mut table) = (y, Vec::new());
        for section in style.top_down(object.entries.iter().rev().collect()) {
            let rows = rows_of(section, style);
            let remark = when(style.shows_values(), more(section.left_out));
            let lines = (rows.len() + usize::from(!remark.is_empty())) as i32;
            let least = if style.shows_values() { 1 } else { 2 };
            let rect = Rect::new(0, y, WIDTH, lines.max(least) * LINE + 8);
            let mut head = draw_section(&mut scene, rect, section, style).to_vec();
            let mut line = y + 4 + LINE / 2;
            for row in &rows {
                columns.draw(&mut scene, line, row);
                line += LINE;
            }
            scene.text((WIDTH + 16, line), Anchor::Start, &remark, Pen::REMARK.italic());
            if y > top {
                let right = columns.right().max(2 * WIDTH);
                scene.line(&[(WIDTH + 8, y), (right, y)], Stroke::thin(Ink::Rule).dashed());
            }
            for row in if rows.is_empty() { vec![Vec::new()] } else { rows } {
                table.push([std::mem::replace(&mut head, vec![String::new(); 2]), row].concat());
            }
            table.extend((!remark.is_empty()).then(|| vec![remark]));
            y = rect.bottom();
        }
        scene.outline(Rect::new(0, top, WIDTH, y - top), Stroke::thick(Ink::Text));
        scene.text((0, y + LINE / 2), Anchor::Start, &more(object.left_out), Pen::REMARK.italic());
        y += GAP;
        text += &text_table(&object.name, table);
    }
    page.figure(scene, &text)
}

/// Returns the words written in it.
fn draw_section(
    scene: &mut Scene,
    rect: Rect,
    section: &SectionContents,
    style: &Style,
) -> [String; 2] {
    let is_empty = section.size == 0 && style.shows_values();
    scene.cell(rect, if is_empty { Fill::Paper } else { fill_of(section.kind, style) });
    let facts = match is_empty {
        true => "empty".to_owned(),
        false => when(
            style.shows_values(),
            format!("{}  {}", section.permissions, size_text(section.size)),
        ),
    };
    let facts_room =
        scene.text((rect.right() - 10, rect.center_y()), Anchor::End, &facts, Pen::SMALL_CODE);
    let pen = if is_empty { Pen::CODE.ink(Ink::Muted) } else { Pen::CODE.bold() };
    let name = when(style.shows_names(), &section.name);
    scene.text((10, rect.center_y()), Anchor::Start, &pen.fit(&name, facts_room.x - 16), pen);
    [name, facts]
}
