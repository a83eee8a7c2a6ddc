//! `%registers`: each register's value and its part in the calling convention, and the flags.

use inspect::registers::{Duty, Flag, Register, Registers};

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

    let mut rows: Vec<Vec<String>> = rows.into_iter().map(Vec::from).collect();
    let flags = registers.flags.iter().map(|flag| format!(" {}={}", flag.name, bit(flag, style)));
    rows.extend(
        (!registers.flags.is_empty()).then(|| vec![format!("flags{}", String::from_iter(flags))]),
    );
    page.figure(scene, &plain::table(&rows))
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
