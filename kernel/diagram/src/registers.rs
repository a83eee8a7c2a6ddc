//! `%registers`: each register's value and its part in the calling convention, and the flags.

use inspect::registers::{Area, Duty, Flag, Register, Registers};

use crate::{Anchor, Detail, Figure, Fill, Ink, Page, Pen, Rect, Scene, Stroke, Style, plain};

const ROW: i32 = 22;

pub fn registers(registers: &Registers, style: &Style) -> Figure {
    let mut page = Page::new("Registers");
    page.corner = registers.target.to_string();
    if style.detail == Detail::Bytes {
        page.corner += " · high byte first";
    }
    page.description = "The processor's registers and flags.".to_owned();
    let rows: Vec<[String; 4]> = registers.registers.iter().map(|r| words(r, style)).collect();
    let width =
        |column: usize| rows.iter().map(|row| Pen::CODE.width(&row[column])).max().unwrap_or(0);
    let (value_width, meaning_width) = (width(1).max(120) + 20, width(2));

    let mut scene = Scene::new();
    let mut changed = Vec::new();
    for ((register, [name, value, meaning, duty]), y) in
        registers.registers.iter().zip(&rows).zip((0..).step_by(ROW as usize))
    {
        let rect = Rect::new(0, y, value_width, ROW);
        let (fill, legend) = match register.duty {
            _ if !style.shows_names() => (Fill::Paper, None),
            Duty::CallerSaved => (Fill::Local, Some("caller-saved: a call may change it")),
            Duty::CalleeSaved => (Fill::SavedRegister, Some("callee-saved: a call keeps it")),
            Duty::Other => (Fill::Code, None),
        };
        legend.into_iter().for_each(|legend| page.explain(fill, legend));
        scene.cell(rect, fill);
        let y = rect.center_y();
        scene.text((-8, y), Anchor::End, name, Pen::CODE.bold());
        scene.text((value_width - 10, y), Anchor::End, value, Pen::CODE);
        scene.text((value_width + 12, y), Anchor::Start, meaning, Pen::CODE);
        scene.text((value_width + meaning_width + 32, y), Anchor::Start, duty, Pen::REMARK);
        changed.extend((register.has_changed && style.shows_values()).then_some(rect));
    }
    changed.into_iter().for_each(|rect| scene.outline(rect, Stroke::thick(Ink::Change)));
    draw_flags(&mut scene, &registers.flags, ROW * rows.len() as i32 + 28, style);

    let aims = aims(registers, style);
    draw_aims(&mut scene, &aims, style);

    let mut rows: Vec<Vec<String>> = rows.into_iter().map(Vec::from).collect();
    let flags = registers.flags.iter().map(|flag| format!(" {}={}", flag.name, bit(flag, style)));
    rows.extend(
        (!registers.flags.is_empty()).then(|| vec![format!("flags{}", String::from_iter(flags))]),
    );
    let mut text = plain::table(&rows);
    if !aims.is_empty() {
        text += &format!("where they point, {}\n{}", style.direction(), plain::table(&aims));
    }
    page.figure(scene, &text)
}

/// Each address that registers hold, their names and what lies there, in the order of memory.
fn aims(registers: &Registers, style: &Style) -> Vec<[String; 3]> {
    let all = registers.registers.iter().filter(|_| style.shows_values());
    let mut all: Vec<_> = all.filter_map(|it| Some((it.aim?, it.name.as_str()))).collect();
    all.sort_by_key(|&((address, _), _)| std::cmp::Reverse(address));
    let row = |sharers: &[((u64, Area), &str)]| {
        let ((address, area), _) = sharers[0];
        let names: Vec<&str> = sharers.iter().map(|&(_, name)| name).collect();
        let area = match area {
            Area::Stack => "stack",
            Area::Heap => "heap",
            Area::Libc => "libc",
            Area::Section(kind) => kind.name(),
        };
        let address = if style.shows_machine() { format!("{address:#x}") } else { String::new() };
        [address, names.join(" "), area.to_owned()]
    };
    style.top_down(all.chunk_by(|a, b| a.0 == b.0).map(row).collect())
}

/// To the right of all else.
fn draw_aims(scene: &mut Scene, aims: &[[String; 3]], style: &Style) {
    let widest = |column: usize, pen: Pen| aims.iter().map(|row| pen.width(&row[column])).max();
    let Some((addresses, names)) = widest(0, Pen::SMALL_CODE).zip(widest(1, Pen::CODE)) else {
        return;
    };
    let (x, width) = (scene.bounds().right() + addresses + 32, (names + 20).max(130));
    scene.text((x + width / 2, ROW / 2), Anchor::Middle, "WHERE THEY POINT", Pen::HEADING);
    let mut rect = Rect::new(x, 0, width, ROW);
    for [address, names, area] in aims {
        rect.y += ROW;
        scene.cell(rect, Fill::Panel);
        scene.label(rect, names, Pen::CODE.bold());
        scene.text((x - 8, rect.center_y()), Anchor::End, address, Pen::SMALL_CODE);
        scene.text((rect.right() + 8, rect.center_y()), Anchor::Start, area, Pen::REMARK);
    }
    scene.text(
        (rect.center_x(), rect.bottom() + 12),
        Anchor::Middle,
        style.direction(),
        Pen::REMARK,
    );
}

fn words(register: &Register, style: &Style) -> [String; 4] {
    let Register { name, hexadecimal, bytes, meaning, purpose, .. } = register;
    let (value, meaning) = match style.detail {
        _ if !style.shows_values() => Default::default(),
        Detail::Full => (hexadecimal.clone(), meaning.clone()),
        Detail::Simple if meaning.is_empty() => ("an address".to_owned(), String::new()),
        Detail::Simple => (meaning.clone(), String::new()),
        Detail::Bytes => {
            let most_significant_first = bytes.iter().rev().map(|byte| format!("{byte:02x}"));
            (most_significant_first.collect::<Vec<_>>().join(" "), meaning.clone())
        }
    };
    // In words too, for readers who cannot tell the two fills apart.
    let purpose = match register.duty {
        _ if !style.shows_names() => String::new(),
        Duty::CalleeSaved if purpose.is_empty() => "callee-saved".to_owned(),
        Duty::CalleeSaved => format!("{purpose}, callee-saved"),
        _ => purpose.to_string(),
    };
    [name.clone(), value, Pen::CODE.fit(&meaning, 360), purpose]
}

fn bit(flag: &Flag, style: &Style) -> &'static str {
    match flag.is_set {
        _ if !style.shows_values() => "",
        true => "1",
        false => "0",
    }
}

fn draw_flags(scene: &mut Scene, flags: &[Flag], top: i32, style: &Style) {
    const WIDTH: i32 = 60;
    for (flag, x) in flags.iter().zip((0..).step_by(WIDTH as usize)) {
        let rect = Rect::new(x, top, WIDTH, ROW);
        scene.cell(rect, if bit(flag, style) == "1" { Fill::Highlight } else { Fill::Paper });
        scene.label(rect, bit(flag, style), Pen::CODE);
        scene.text((rect.center_x(), top - 9), Anchor::Middle, flag.name, Pen::CODE.bold());
        scene.text(
            (rect.center_x(), rect.bottom() + 10),
            Anchor::Middle,
            flag.meaning,
            Pen::REMARK,
        );
    }
}
