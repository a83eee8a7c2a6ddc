//! How a name becomes an address: a relocation before and after, and the PLT with its GOT.

use inspect::linking::{Import, Linked, Patch};

use super::{LONGEST_NAME, PLAIN, more, text_table, when};
use crate::{Anchor, Fill, Ink, Pen, Rect, Scene, Stroke, Style};

const ROW: i32 = 24;
const BYTE: i32 = 26;

fn signed(number: i64) -> String {
    format!("{}{:#x}", if number < 0 { "−" } else { "" }, number.unsigned_abs())
}

/// A part of the picture, begun with a rule and a heading. Returns the y below those.
fn begin(scene: &mut Scene, heading: &str, width: i32) -> i32 {
    scene.line(&[(0, 0), (width, 0)], Stroke::thin(Ink::Rule));
    scene.text((0, 18), Anchor::Start, &Pen::PROSE.bold().fit(heading, width), Pen::PROSE.bold());
    32
}

fn sum(patch: &Patch) -> String {
    let Patch { target, target_name, addend, value, .. } = patch;
    let term = match addend {
        0 => String::new(),
        _ => format!(" {} {}", if *addend < 0 { '−' } else { '+' }, addend.unsigned_abs()),
    };
    if patch.is_relative {
        let field = patch.address + patch.field.start as u64;
        let value = signed(*value);
        format!(
            "The field counts from the next instruction: {target_name} ({target:#x}){term} − the field's address ({field:#x}) = {value}, low byte first."
        )
    } else if *addend == 0 {
        format!(
            "The field holds the address itself: {target_name} is at {target:#x}, low byte first."
        )
    } else {
        format!(
            "The field holds the address itself: {target_name} ({target:#x}){term} = {value:#x}, low byte first."
        )
    }
}

pub fn patch(patch: &Patch, width: i32, style: &Style) -> (Scene, String) {
    let kind = if patch.is_relative { "A relative" } else { "An absolute" };
    let line =
        patch.location.as_ref().map(|at| format!(", line {}: {}", at.line, at.text().trim()));
    let heading = format!(
        "{kind} relocation for {}, in {}{}",
        patch.symbol,
        patch.object,
        line.unwrap_or_default()
    );
    let mut scene = Scene::new();
    let mut y = begin(&mut scene, &heading, width);
    let waiting = format!("left empty, with a note to the linker: put {} here", patch.symbol);
    let sides = [
        (
            "before",
            format!("{}+{:#x}", patch.section, patch.offset),
            &patch.before,
            waiting,
            Pen::REMARK,
            true,
        ),
        (
            "after",
            format!("{:#x}", patch.address),
            &patch.after,
            patch.instruction.clone(),
            Pen::CODE,
            style.shows_values(),
        ),
    ];
    let left = 60
        + sides.iter().map(|side| PLAIN.width(&side.1)).max().unwrap_or(0).min(LONGEST_NAME)
        + 12;
    let mut rows = Vec::new();
    for (side, place, bytes, remark, pen, is_shown) in sides {
        let middle = y + ROW / 2;
        scene.text((0, middle), Anchor::Start, side, Pen::REMARK);
        scene.text((left - 10, middle), Anchor::End, &PLAIN.fit(&place, LONGEST_NAME), PLAIN);
        let cell = |index: usize| Rect::new(left + index as i32 * BYTE, y, BYTE, ROW);
        let mut digits = Vec::new();
        for (index, byte) in bytes.iter().enumerate() {
            let is_field = patch.field.contains(&index);
            let text = when(is_shown || !is_field, format!("{byte:02x}"));
            scene.cell(cell(index), if is_field { Fill::Highlight } else { Fill::Code });
            scene.label(cell(index), &text, if is_field { Pen::CODE.bold() } else { Pen::CODE });
            digits.push(if text.is_empty() { "__".to_owned() } else { text });
        }
        scene.outline(
            cell(patch.field.start).union(cell(patch.field.end - 1)),
            Stroke::thick(Ink::Change),
        );
        let (x, remark) = (cell(bytes.len()).x + 14, when(is_shown, remark));
        scene.text(
            (x, middle),
            Anchor::Start,
            &pen.fit(&remark, (width - x).max(LONGEST_NAME)),
            pen,
        );
        rows.push(vec![side.to_owned(), place, digits.join(" "), remark]);
        y += ROW + 6;
    }
    let given = format!("{} is at {:#x}.", patch.target_name, patch.target);
    let note = if style.shows_values() { sum(patch) } else { given };
    scene.paragraph((0, y), width, &note, Pen::REMARK);
    rows.push(vec![note]);
    (scene, text_table(&heading, rows))
}

pub fn imports(linked: &Linked, width: i32, style: &Style) -> Option<(Scene, String)> {
    const HEADING: &str = "Calls into libc jump through a GOT slot, which the first call fills in";
    let pen = Pen::CODE;
    let entry_width =
        linked.imports.iter().map(|it| pen.width(&it.name)).max()?.min(LONGEST_NAME) + 140;
    let mut scene = Scene::new();
    let mut y = begin(&mut scene, HEADING, width) + 8;
    let slot_x = entry_width + 40;
    scene.text((0, y), Anchor::Start, "PLT ENTRY", Pen::HEADING);
    scene.text((slot_x, y), Anchor::Start, "GOT SLOT", Pen::HEADING);
    y += 12;
    let mut rows = Vec::new();
    for Import { name, entry, slot, target, is_bound } in &linked.imports {
        let meaning = match is_bound {
            true => format!("bound: {name} itself, in libc"),
            false if (*entry..entry + 16).contains(target) => {
                "not called yet: leads back into the PLT, to the resolver".to_owned()
            }
            false => "overwritten by the program".to_owned(),
        };
        let (value, meaning) = (
            when(style.shows_values(), format!("{target:#x}")),
            when(style.shows_values(), meaning),
        );
        let row =
            [format!("{entry:#x}"), format!("{name}@plt"), format!("{slot:#x}"), value, meaning];
        let boxes = [Rect::new(0, y, entry_width, ROW), Rect::new(slot_x, y, 220, ROW)];
        let middle = y + ROW / 2;
        for ((rect, fill), words) in
            boxes.into_iter().zip([Fill::Code, Fill::Global]).zip(row.chunks(2))
        {
            scene.cell(rect, fill);
            scene.text((rect.x + 8, middle), Anchor::Start, &words[0], Pen::SMALL_CODE);
            scene.text(
                (rect.right() - 8, middle),
                Anchor::End,
                &pen.fit(&words[1], rect.width - 92),
                pen,
            );
        }
        scene.arrow(&[(entry_width + 2, middle), (slot_x - 2, middle)], Stroke::POINTER);
        let remark = if *is_bound { Pen::REMARK.ink(Ink::Note) } else { Pen::REMARK };
        scene.text((boxes[1].right() + 12, middle), Anchor::Start, &row[4], remark);
        rows.push(row.to_vec());
        y += ROW;
    }
    let remark = more(linked.imports_left_out);
    scene.text((0, y + ROW / 2), Anchor::Start, &remark, Pen::REMARK.italic());
    rows.extend((!remark.is_empty()).then(|| vec![remark]));
    Some((scene, text_table(HEADING, rows)))
}
