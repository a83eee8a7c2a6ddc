//! A type's members as bars along its bytes: unions overlap, and padding shows as gaps.

use std::ops::Range;

use inspect::layout::{Part, PartKind, TypeLayout};
use inspect::wording::count;

use crate::plain;
use crate::{Anchor, Detail, Figure, Fill, High, Ink, Page, Pen, Rect, Scene, Stroke, Style};

const ROW: i32 = 24;
const INDENT: i32 = 16;
const BLANK_WIDTH: i32 = 200;
const LONGEST_DECLARATION: i32 = 320;

pub fn type_layout(layout: &TypeLayout, style: &Style) -> Figure {
    let mut page = Page::new(&layout.name);
    page.corner = format!("{} · {}", layout.target, style.direction());
    let is_padding = |part: &&Part| matches!(part.kind, PartKind::Padding { .. });
    let mut parts = top_down(&layout.parts, style);
    parts.retain(|part| style.shows_values() || !is_padding(part));
    let declaration = |part: &Part| {
        let text = if style.shows_names() { &*part.declaration } else { "" };
        Pen::CODE.fit(text, LONGEST_DECLARATION)
    };
    let label_width =
        |part: &&Part| part.depth as i32 * INDENT + Pen::CODE.width(&declaration(part));
    let least = if style.shows_names() { 0 } else { BLANK_WIDTH };
    let left = -16 - parts.iter().map(label_width).fold(least, i32::max);

    let mut scene = Scene::new();
    let scale = Scale::over(&layout.parts, style);
    if style.shows_values() {
        page.headline = headline(layout);
        scale.draw(&mut scene, ROW * parts.len() as i32);
    } else {
        page.headline = "Size ____, alignment ____.".to_owned();
        scene.text((BLANK_WIDTH / 2, -10), Anchor::Middle, "OFFSET AND SIZE", Pen::HEADING);
    }
    let mut rows = Vec::new();
    for (part, y) in parts.iter().zip((0..).step_by(ROW as usize)) {
        let pen = if is_padding(part) { Pen::REMARK.italic() } else { Pen::CODE };
        let x = left + part.depth as i32 * INDENT;
        scene.text((x, y + ROW / 2), Anchor::Start, &declaration(part), pen);
        let mut row = vec!["  ".repeat(part.depth) + &declaration(part)];
        if style.shows_values() {
            let (fill, meaning) = match part.kind {
                PartKind::Value => (Fill::Local, "member"),
                PartKind::BitField => (Fill::Parameter, "bit-field"),
                PartKind::Record => (Fill::SavedRegister, "inner struct or union"),
                PartKind::Padding { .. } => (Fill::Unused, "padding"),
            };
            page.explain(fill, meaning);
            let (start, end) = (scale.x(part.bits.start), scale.x(part.bits.end));
            scene.cell(Rect::new(start, y + 3, (end - start).max(2), ROW - 6), fill);
            for x in scale.bytes_within(&part.bits).filter(|_| style.detail == Detail::Bytes) {
                scene.line(&[(x, y + 3), (x, y + ROW - 3)], Stroke::thin(Ink::Muted));
            }
            row.extend(facts(part, style));
            let words = row[1..].join(", ");
            scene.text((scale.width() + 16, y + ROW / 2), Anchor::Start, &words, Pen::REMARK);
        } else {
            scene.cell(Rect::new(0, y + 3, BLANK_WIDTH, ROW - 6), Fill::Paper);
            if !style.shows_names() {
                let line = [(x, y + ROW - 3), (-16, y + ROW - 3)];
                scene.line(&line, Stroke::thin(Ink::Rule));
            }
        }
        rows.push(row);
    }
    page.figure(scene, &plain::table(&rows))
}

/// Members that start together keep their order, and a struct stays above its own members.
fn top_down<'a>(parts: &'a [Part], style: &Style) -> Vec<&'a Part> {
    let depth = parts.first().map_or(0, |part| part.depth);
    let mut members: Vec<&[Part]> = parts.chunk_by(|_, next| next.depth > depth).collect();
    if style.high == High::Top {
        members.sort_by_key(|member| std::cmp::Reverse(member[0].bits.start));
    }
    let with_inner =
        |member: &'a [Part]| [vec![&member[0]], top_down(&member[1..], style)].concat();
    members.into_iter().flat_map(with_inner).collect()
}

fn headline(layout: &TypeLayout) -> String {
    let mut text = format!("Size {}, alignment {}.", count(layout.size, "byte"), layout.align);
    if layout.omitted > 0 {
        text += &format!(" Left out: {}.", count(layout.omitted as u64, "member"));
    }
    text
}

fn facts(part: &Part, style: &Style) -> Vec<String> {
    let Range { start, end } = part.bits;
    let is_whole = part.kind != PartKind::BitField && start % 8 == 0 && end % 8 == 0;
    let mut facts = if is_whole {
        vec![format!("offset {}", start / 8), count((end - start) / 8, "byte")]
    } else {
        vec![format!("offset {} bit {}", start / 8, start % 8), count(end - start, "bit")]
    };
    if style.detail == Detail::Bytes && start < end {
        facts.push(match (start / 8, (end - 1) / 8) {
            (first, last) if first == last => format!("in byte {first}"),
            (first, last) => format!("in bytes {first} to {last}"),
        });
    }
    match part.kind {
        PartKind::Padding { align, at_end: true } if align > 1 => {
            facts.push(format!("to make the size a multiple of {align}"));
        }
        PartKind::Padding { align, at_end: false } if align > 1 && end % (8 * align) == 0 => {
            facts.push(format!("so that the next starts at a multiple of {align}"));
        }
        _ => {}
    }
    facts
}

/// Bits to pixels: true to scale, but for long stretches, which are shortened.
struct Scale {
    edges: Vec<(u64, i32)>,
}

impl Scale {
    /// With `detail bytes`, each of the first bytes has an edge.
    const MOST_BYTES: u64 = 32;

    fn over(parts: &[Part], style: &Style) -> Scale {
        let mut bits: Vec<u64> = parts.iter().flat_map(|p| [p.bits.start, p.bits.end]).collect();
        let size = bits.iter().max().map_or(0, |end| end / 8);
        let numbered = if style.detail == Detail::Bytes { size.min(Self::MOST_BYTES) } else { 0 };
        bits.extend((0..=numbered).map(|byte| 8 * byte));
        bits.sort_unstable();
        bits.dedup();
        const WIDTH: u64 = 512;
        let total = bits[bits.len() - 1].max(1);
        let (per_byte, longest) = match total {
            ..=WIDTH => ((8 * WIDTH / total).min(32), WIDTH),
            _ => (12, (2 * WIDTH / bits.len() as u64).clamp(24, 160)),
        };
        let mut edges = vec![(0, 0)];
        for pair in bits.windows(2) {
            let per_byte = if pair[0] < 8 * numbered { per_byte.max(20) } else { per_byte };
            let width = ((pair[1] - pair[0]).saturating_mul(per_byte) / 8).clamp(4, longest) as i32;
            edges.push((pair[1], edges[edges.len() - 1].1 + width));
        }
        Scale { edges }
    }

    fn x(&self, bit: u64) -> i32 {
        self.edges[self.edges.partition_point(|&(edge, _)| edge < bit)].1
    }

    /// The places of the edges between bytes, inside some bits.
    fn bytes_within(&self, bits: &Range<u64>) -> impl Iterator<Item = i32> {
        let inside = self.edges.iter().filter(|(bit, _)| bits.start < *bit && *bit < bits.end);
        inside.filter(|(bit, _)| bit % 8 == 0).map(|&(_, x)| x)
    }

    fn width(&self) -> i32 {
        self.edges[self.edges.len() - 1].1
    }

    fn draw(&self, scene: &mut Scene, height: i32) {
        scene.text((-16, -12), Anchor::End, "byte", Pen::REMARK);
        let mut written = i32::MIN;
        for &(bit, x) in self.edges.iter().filter(|(bit, _)| bit % 8 == 0) {
            scene.line(&[(x, -3), (x, height)], Stroke::thin(Ink::Rule).dashed());
            let label = (bit / 8).to_string();
            if x - Pen::SMALL_CODE.width(&label) / 2 > written {
                written = scene.text((x, -12), Anchor::Middle, &label, Pen::SMALL_CODE).right() + 2;
            }
        }
    }
}
