//! `%memory`: the address space as a column of regions, with what each holds beside it.

use inspect::memory::{AddressSpace, Entry, Region, RegionKind};
use inspect::wording::grouped;
use program::object::SectionKind;

use crate::scene::lanes;
use crate::{
    Anchor, Detail, Figure, Fill, High, Ink, Page, Pen, Rect, Scene, Stroke, Style, plain,
};

const WIDTH: i32 = 200;
const LINE: i32 = 20;
const LONGEST_ENTRY: i32 = 560;

/// Where an entry's text ends, for the arrows.
struct Placed<'a> {
    entry: &'a Entry,
    end: (i32, i32),
}

pub fn memory(space: &AddressSpace, style: &Style) -> Figure {
    let mut page = Page::new("Memory layout");
    page.corner = format!("{} · {} · not to scale", space.target, style.direction());
    if style.detail == Detail::Bytes && style.shows_values() {
        page.headline =
            "A variable's first bytes stand in brackets, the lowest address first.".into();
    }
    page.description =
        "The regions of the process's address space, and what each holds.".to_owned();

    let mut scene = Scene::new();
    let (mut rows, mut placed) = (Vec::new(), Vec::new());
    let mut y = 0;
    for region in style.top_down(space.regions.iter().collect()) {
        let words = Words::of(region, style);
        let least = if region.permissions.is_some() { 2 * LINE } else { 26 };
        let rect = Rect::new(0, y, WIDTH, least.max(words.entries.len() as i32 * LINE + 12));
        draw_region(&mut scene, rect, region, &words, style);
        let mut line = rect.center_y() - (words.entries.len() as i32 - 1) * LINE / 2;
        for (entry, text) in &words.entries {
            let pen = if entry.is_remark { Pen::REMARK } else { Pen::CODE };
            let text =
                scene.text((WIDTH + 18, line), Anchor::Start, &pen.fit(text, LONGEST_ENTRY), pen);
            placed.push(Placed { entry, end: (text.right() + 8, line) });
            line += LINE;
        }
        rows.extend(words.rows());
        y = rect.bottom();
    }
    if style.shows_values() {
        draw_arrows(&mut scene, &placed);
    }
    page.figure(scene, &plain::table(&rows))
}

/// What is written of a region, less what the style leaves out.
struct Words<'a> {
    address: String,
    name: String,
    facts: String,
    entries: Vec<(&'a Entry, String)>,
}

impl<'a> Words<'a> {
    fn of(region: &'a Region, style: &Style) -> Words<'a> {
        let is_down = (region.kind == RegionKind::Stack) == (style.high == High::Top);
        let name = match region.kind {
            _ if !style.shows_names() => String::new(),
            RegionKind::Kernel => "kernel space".to_owned(),
            RegionKind::Stack => format!("stack {}", if is_down { '↓' } else { '↑' }),
            RegionKind::Heap => format!("heap {}", if is_down { '↓' } else { '↑' }),
            RegionKind::Libc => "libc".to_owned(),
            RegionKind::Mapping => "mmap".to_owned(),
            RegionKind::Section(kind) => kind.name().to_owned(),
            RegionKind::Unmapped => "unmapped".to_owned(),
            RegionKind::Reserved => "reserved: NULL faults here".to_owned(),
        };
        let facts = region.permissions.filter(|_| style.shows_values()).map(|permissions| {
            match (region.kind, region.range.end - region.range.start) {
                (RegionKind::Libc, _) => permissions.to_string(),
                (_, size @ ..10_000) => format!("{permissions}  {size} B"),
                (_, size @ ..10_000_000) => format!("{permissions}  {} KiB", grouped(size >> 10)),
                (_, size) => format!("{permissions}  {} MiB", size >> 20),
            }
        });
        let has_address = style.shows_machine() && region.kind != RegionKind::Unmapped;
        let text = |entry: &'a Entry| {
            let value = if style.shows_machine() { &entry.value } else { &entry.simple_value };
            let mut text = entry.name.clone();
            if !value.is_empty() {
                text += &format!(" = {value}");
            }
            if style.detail == Detail::Bytes && !entry.bytes.is_empty() {
                let bytes: Vec<String> = entry.bytes.iter().map(|it| format!("{it:02x}")).collect();
                text += &format!("  [{}]", bytes.join(" "));
            }
            (entry, text)
        };
        // What lies where is the very question of a worksheet.
        let mut entries: Vec<_> =
            region.entries.iter().filter(|_| style.shows_values()).map(text).collect();
        // Frames are listed from high to low, and variables from low to high, before any remarks.
        let variables = entries.iter().take_while(|(entry, _)| !entry.bytes.is_empty()).count();
        if style.high == High::Top {
            entries[..variables].reverse();
        }
        Words {
            address: if has_address { format!("{:#x}", region.range.start) } else { String::new() },
            name,
            facts: facts.unwrap_or_default(),
            entries: if region.kind == RegionKind::Stack {
                style.top_down(entries)
            } else {
                entries
            },
        }
    }

    fn rows(self) -> Vec<Vec<String>> {
        let mut entries = self.entries.into_iter().map(|(_, text)| text);
        let first = vec![self.address, self.name, self.facts, entries.next().unwrap_or_default()];
        let rest = entries.map(|text| vec![String::new(), String::new(), String::new(), text]);
        std::iter::once(first).chain(rest).collect()
    }
}

fn draw_region(scene: &mut Scene, rect: Rect, region: &Region, words: &Words, style: &Style) {
    let fill = match region.kind {
        RegionKind::Unmapped => None,
        _ if !style.shows_names() => Some(Fill::Paper),
        RegionKind::Stack => Some(Fill::Local),
        RegionKind::Heap | RegionKind::Mapping => Some(Fill::Heap),
        RegionKind::Section(SectionKind::Data | SectionKind::Bss) => Some(Fill::Global),
        RegionKind::Section(SectionKind::Rodata) => Some(Fill::ReadOnly),
        RegionKind::Section(SectionKind::Text) | RegionKind::Libc => Some(Fill::Code),
        RegionKind::Kernel | RegionKind::Reserved => Some(Fill::Unused),
    };
    match fill {
        Some(fill) => scene.cell(rect, fill),
        None => [rect.x, rect.right()].into_iter().for_each(|x| {
            scene.line(&[(x, rect.y), (x, rect.bottom())], Stroke::thin(Ink::Rule).dashed());
        }),
    }
    if region.permissions.is_some() {
        scene.text((10, rect.center_y()), Anchor::Start, &words.name, Pen::CODE.bold());
        scene.text((WIDTH - 8, rect.center_y()), Anchor::End, &words.facts, Pen::SMALL_CODE);
    } else {
        scene.label(rect, &words.name, Pen::REMARK.italic());
    }
    let low_edge = if style.high == High::Top { rect.bottom() - 6 } else { rect.y + 6 };
    scene.text((-8, low_edge), Anchor::End, &words.address, Pen::SMALL_CODE);
}

/// Each runs right along its own line, past the text of the lines between, and back.
fn draw_arrows(scene: &mut Scene, placed: &[Placed]) {
    let ends = |from: &Placed| {
        let address = from.entry.points_to?;
        let to = placed.iter().find(|to| to.entry.range.contains(&address))?;
        (to.end != from.end).then_some((from.end, to.end))
    };
    let arrows: Vec<_> = placed.iter().filter_map(ends).collect();
    let stretches: Vec<_> = arrows.iter().map(|(from, to)| (from.1, to.1)).collect();
    let is_passed = |y| stretches.iter().any(|&(a, b)| (a.min(b)..=a.max(b)).contains(&y));
    let clear = placed.iter().filter(|p| is_passed(p.end.1)).map(|p| p.end.0).max().unwrap_or(0);
    for ((from, to), lane) in arrows.iter().zip(lanes(&stretches)) {
        let x = clear + 22 + 10 * lane as i32;
        // Below the middle of its line, so that an arrow into the same entry stays apart.
        let start = (from.0, from.1 + 3);
        scene.pointer(&[start, (x, start.1), (x, to.1 - 2), (to.0, to.1 - 2)], Stroke::POINTER);
    }
}
