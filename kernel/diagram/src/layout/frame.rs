//! A function's frame as a column of slots, with no values in them.

use inspect::layout::{FrameLayout, FrameSlot, SlotUse};
use inspect::wording::count;
use program::Target;

use crate::plain;
use crate::{Anchor, Detail, Figure, Fill, Ink, Page, Pen, Rect, Scene, Stroke, Style};

const ROW: i32 = 26;
const PADDING_ROW: i32 = 18;
/// The line on which a worksheet's answer is written.
const BLANK: i32 = 56;
const WIDEST_TYPE: i32 = 300;
const MOST_SLOTS: usize = 200;
/// With `detail bytes`: the most boxes for one slot, of which a longer one keeps the first and last.
const MOST_BYTES: u64 = 8;

pub fn frame_layout(layout: &FrameLayout, style: &Style) -> Figure {
    let mut page = Page::new(format!("The frame of {}", layout.name));
    page.corner = format!("{} · {}", layout.target, style.direction());
    let is_shown = |slot: &&FrameSlot| {
        style.shows_machine()
            || matches!(slot.used_as, SlotUse::Parameter | SlotUse::Local | SlotUse::ReturnAddress)
    };
    if style.shows_names() {
        page.headline = headline(layout, layout.slots.iter().filter(is_shown).count());
    }
    let slots = style.top_down(layout.slots.iter().filter(is_shown).take(MOST_SLOTS).collect());
    let widest = slots.iter().map(|slot| Pen::CODE.bold().width(&slot.name)).max().unwrap_or(0);
    let width = (widest + 24).clamp(190, 340);

    let words: Vec<Words> = slots.iter().map(|it| Words::of(it, layout.target, style)).collect();
    let widest = |width: fn(&Words) -> i32| words.iter().map(width).max().unwrap_or(0).max(BLANK);
    let sizes = width + 12 + widest(|it| Pen::REMARK.width(&it.size));
    let remarks = sizes + 28 + widest(|it| Pen::SMALL_CODE.width(&it.type_name)).min(WIDEST_TYPE);

    let bytes = remarks + 16 + widest(|it| Pen::REMARK.width(&it.remark));
    let byte_width = 8 + words
        .iter()
        .flat_map(|it| &it.bytes)
        .map(|it| Pen::SMALL_CODE.width(it))
        .fold(16, i32::max);

    let mut scene = Scene::new();
    if words.iter().any(|words| !words.bytes.is_empty()) {
        scene.text((bytes, -12), Anchor::Start, "OFFSET OF EACH BYTE", Pen::HEADING);
    }
    let offset = if style.shows_machine() { "OFFSET" } else { "" };
    scene.text((-10, -12), Anchor::End, offset, Pen::HEADING);
    scene.text((width / 2, -12), Anchor::Middle, "SLOT", Pen::HEADING);
    scene.text((sizes, -12), Anchor::End, "SIZE", Pen::HEADING);
    scene.text((sizes + 14, -12), Anchor::Start, "TYPE", Pen::HEADING);
    let mut rows = Vec::new();
    let mut y = 0;
    for (slot, words) in slots.into_iter().zip(words) {
        let height = if slot.used_as == SlotUse::Padding { PADDING_ROW } else { ROW };
        let rect = Rect::new(0, y, width, height);
        let fill = draw_slot(&mut scene, &mut page, rect, slot, &words, style);
        let (middle, code) = (rect.center_y(), Pen::SMALL_CODE.ink(Ink::Text));
        scene.text((-10, middle), Anchor::End, &words.offset, code);
        scene.text((sizes, middle), Anchor::End, &words.size, Pen::REMARK);
        scene.text(
            (sizes + 14, middle),
            Anchor::Start,
            &code.fit(&words.type_name, WIDEST_TYPE),
            code,
        );
        scene.text((remarks, middle), Anchor::Start, &words.remark, Pen::REMARK);
        for (offset, index) in words.bytes.iter().zip(0..) {
            let byte = Rect::new(bytes + index * byte_width, y, byte_width, height);
            scene.cell(byte, fill);
            scene.label(byte, offset, code);
        }
        let blanks = [
            (-10, !style.shows_values() && style.shows_machine()),
            (sizes, !style.shows_values()),
            (sizes + 14 + BLANK, !style.shows_names()),
        ];
        for (end, _) in blanks.into_iter().filter(|&(_, is_blank)| is_blank) {
            let y = rect.bottom() - 3;
            scene.line(&[(end - BLANK, y), (end, y)], Stroke::thin(Ink::Rule));
        }
        rows.push(vec![
            words.offset,
            words.name,
            words.type_name,
            words.size,
            words.remark,
            words.bytes.join(" "),
        ]);
        y += height;
    }
    scene.outline(Rect::new(0, 0, width, y), Stroke::thick(Ink::Text));
    page.figure(scene, &plain::table(&rows))
}

fn headline(layout: &FrameLayout, slots: usize) -> String {
    let mut text = layout.declaration.clone();
    if !layout.unused.is_empty() {
        text += &format!("\nNever used, and so given no slot: {}.", layout.unused.join(", "));
    }
    if slots > MOST_SLOTS {
        text += &format!("\nThe lowest {} slots are left out.", slots - MOST_SLOTS);
    }
    text
}

/// What is written in and beside a slot, less what a worksheet leaves out.
struct Words {
    offset: String,
    name: String,
    type_name: String,
    size: String,
    remark: String,
    /// The offset of each byte, lowest first.
    bytes: Vec<String>,
}

impl Words {
    fn of(slot: &FrameSlot, target: Target, style: &Style) -> Words {
        let base = match target {
            Target::X86_64 => "rbp",
            Target::I386 => "ebp",
            Target::Cs107 => "",
        };
        let offset = match slot.offset {
            0 if !base.is_empty() => base.to_owned(),
            offset => format!("{base}{offset:+}"),
        };
        let when = |shown: bool, text: &str| if shown { text.to_owned() } else { String::new() };
        let shown =
            if style.detail == Detail::Bytes && style.shows_values() { slot.size } else { 0 };
        let byte = |index: u64| match MOST_BYTES - index {
            2 if shown > MOST_BYTES => "…".to_owned(),
            1 => format!("{:+}", slot.offset + shown as i64 - 1),
            _ => format!("{:+}", slot.offset + index as i64),
        };
        Words {
            bytes: (0..shown.min(MOST_BYTES)).map(byte).collect(),
            offset: when(style.shows_values() && style.shows_machine(), &offset),
            name: when(style.shows_names(), &slot.name),
            type_name: when(style.shows_names(), &slot.type_name),
            size: when(style.shows_values(), &count(slot.size, "byte")),
            remark: when(style.shows_values() && style.shows_machine(), &slot.remark),
        }
    }
}

fn draw_slot(
    scene: &mut Scene,
    page: &mut Page,
    rect: Rect,
    slot: &FrameSlot,
    words: &Words,
    style: &Style,
) -> Fill {
    let (fill, meaning, pen) = match slot.used_as {
        _ if !style.shows_names() => (Fill::Paper, "", Pen::CODE),
        SlotUse::Parameter => (Fill::Parameter, "parameter", Pen::CODE.bold()),
        SlotUse::Local => (Fill::Local, "local", Pen::CODE.bold()),
        SlotUse::ReturnAddress => (Fill::ReturnAddress, "return address", Pen::PROSE),
        SlotUse::SavedRegister => (Fill::SavedRegister, "saved register", Pen::PROSE),
        SlotUse::Canary => (Fill::Canary, "canary", Pen::PROSE),
        SlotUse::Hidden => (Fill::Code, "the compiler's own", Pen::PROSE),
        SlotUse::Padding => (Fill::Unused, "", Pen::REMARK.italic()),
    };
    if !meaning.is_empty() {
        page.explain(fill, meaning);
    }
    scene.cell(rect, fill);
    scene.label(rect, &words.name, pen);
    fill
}
