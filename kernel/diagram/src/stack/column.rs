//! The stack itself: frames' names, register badges, addresses, offsets, names and boxes.

use inspect::Memo;
use inspect::moment::{Frame, FrameState, Moment, Role, Row, RowKind, Scope, Slot};
use program::Target;

use super::aims::{self, Aim, Aims};
use super::rows::{self, Painter, ROW_HEIGHT, Setting};
use super::sharing::{Drawings, SlotId};
use super::spots::{self, Spot, Spots};
use super::words::Ruler;
use super::{HEADINGS, words};
use crate::scene::router::snap;
use crate::{Anchor, Detail, High, Ink, Pen, Rect, Scene, Stroke};

const GAP: i32 = 10;
const WIDEST_NAME: i32 = 170;
const NARROWEST_NAMES: i32 = 72;
const WIDEST_FRAME_LABEL: i32 = 150;
const FACT_HEIGHT: i32 = 14;
const BADGE: Pen = Pen::SMALL_CODE.bold().ink(Ink::Inverse);
const RED_ZONE: [&str; 2] = ["red zone", "below rsp"];

/// Where and how a slot stands in a picture.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Standing {
    top: i32,
    ruler: Ruler,
    is_running: bool,
}

type DrawnSlots<'a> = Drawings<'a, (SlotId, Standing, Vec<Aim>)>;

/// The x of each part: the right edge of a column of text, the left edge of the frames' bars.
pub struct Column<'a> {
    painter: &'a Painter,
    slots: DrawnSlots<'a>,
    pub height: i32,
    box_width: i32,
    offsets: i32,
    addresses: i32,
    badges: i32,
    zones: i32,
    pub bars: i32,
}

impl<'a> Column<'a> {
    pub fn measure(moments: &[&Moment], painter: &'a Painter) -> Column<'a> {
        let style = &painter.words.style;
        let (mut height, mut box_width, mut label) = (0, 168, 0);
        let [mut name, mut offset, mut address, mut badge, mut zone] = [0; 5];
        let name_widths = Memo::default();
        for moment in moments {
            let frame_height = |frame| frame_height(frame, painter);
            height = height.max(moment.frames.iter().map(frame_height).sum());
            if style.shows_machine() {
                badge = badges_of(moment)
                    .iter()
                    .map(|it| BADGE.width(&it.text) + 26)
                    .fold(badge, i32::max);
            }
            for frame in &moment.frames {
                let lines = label_lines(frame, painter);
                label = lines.iter().map(|(text, pen)| pen.width(text)).fold(label, i32::max);
                for slot in &frame.slots {
                    box_width = box_width.max(painter.slot_width(slot, true));
                    name = name.max(name_widths.get(painter.twins.id(slot), || name_width(slot)));
                }
                if !style.shows_machine() {
                    continue;
                }
                let (ruler, range) = (Ruler::of(moment, frame), frame.range());
                for at in [range.start, range.end.wrapping_sub(1)]
                    .into_iter()
                    .filter(|_| !range.is_empty())
                {
                    offset = offset.max(Pen::SMALL_CODE.width(&ruler.offset(at)) + GAP);
                }
                address = Pen::SMALL_CODE.width(&painter.words.last_digits(0)) + GAP;
                for slot in &frame.slots {
                    let lines = zone_of(moment, frame, slot).filter(|_| style.shows_names());
                    let width =
                        lines.into_iter().flatten().map(|it| Pen::REMARK.width(it) + 2 * GAP);
                    zone = width.fold(zone, i32::max);
                }
            }
        }
        // A worksheet needs room to write the names in.
        let name = if style.shows_names() { name.max(NARROWEST_NAMES) } else { 110 };
        let offsets = -snap(box_width) - name - 2 * GAP;
        let badges = offsets - offset - address;
        // No badge points into the red zone, so the two share a column.
        let is_cs107 = moments.iter().any(|moment| moment.target == Target::Cs107);
        let zones = if is_cs107 { badges - badge } else { badges };
        let bars = (zones - zone).min(badges - badge) - label - 16;
        let (box_width, addresses) = (snap(box_width), offsets - offset);
        let slots = Drawings::new();
        Column { painter, slots, height, box_width, offsets, addresses, badges, zones, bars }
    }

    pub fn draw(&self, scene: &mut Scene, spots: &mut Spots<'a>, moment: &'a Moment) {
        let style = &self.painter.words.style;
        if self.height == 0 {
            return;
        }
        scene.reserve(Rect::new(self.bars, -HEADINGS, -self.bars, self.height + HEADINGS));
        self.draw_headings(scene);
        let aims = aims::aims(moment);
        let total: i32 = moment.frames.iter().map(|frame| frame_height(frame, self.painter)).sum();
        let mut y = if style.high == High::Top { 0 } else { self.height - total };
        let mut outlines = Vec::new();
        let mut placed_rows = Vec::new();
        for (index, frame) in style.top_down(moment.frames.iter().enumerate().collect()) {
            let room =
                Rect::new(-self.box_width, y, self.box_width, frame_height(frame, self.painter));
            let is_popped = frame.state == FrameState::Popped;
            self.draw_label(scene, frame, room, index + 1 == moment.frames.len());
            scene.group(if is_popped { "ghost" } else { "frame" }, |scene| {
                placed_rows.extend(self.draw_slots(scene, spots, (moment, frame), y, &aims));
            });
            outlines.push((frame.state == FrameState::Running, is_popped, room));
            y = room.bottom();
        }
        outlines.sort_by_key(|&(is_running, ..)| is_running);
        for (is_running, is_popped, room) in outlines {
            let stroke =
                if is_running { Stroke::thick(Ink::Text) } else { Stroke::thin(Ink::Muted) };
            scene.outline(room, if is_popped { stroke.dashed() } else { stroke });
        }
        spots::draw_marks(scene, &spots.cells);
        if style.shows_machine() {
            self.draw_badges(scene, moment, &placed_rows);
        }
    }

    fn draw_headings(&self, scene: &mut Scene) {
        let words = &self.painter.words;
        let direction = if words.style.high == High::Top { "down" } else { "up" };
        let order = if words.style.detail == Detail::Bytes { "; low byte first" } else { "" };
        let heading = format!("STACK (grows {direction}{order})");
        scene.text((-self.box_width / 2, -12), Anchor::Middle, &heading, Pen::HEADING);
        if words.style.shows_machine() {
            scene.text((self.addresses, -12), Anchor::End, &words.prefix(), Pen::SMALL_CODE);
        }
    }

    /// The label stands at the frame's high end, which does not move as the frame grows.
    fn draw_label(&self, scene: &mut Scene, frame: &Frame, room: Rect, is_last: bool) {
        let ink = if frame.state == FrameState::Running { Ink::Pointer } else { Ink::Rule };
        scene.pill(Rect::new(self.bars, room.y + 2, 4, room.height - 4), ink);
        let mut lines = label_lines(frame, self.painter);
        let is_top = self.painter.words.style.high == High::Top;
        if !is_last || !is_top {
            lines.truncate(((room.height - 20) / FACT_HEIGHT + 1) as usize);
        }
        let height = ROW_HEIGHT + (lines.len() as i32 - 1) * FACT_HEIGHT;
        let top = if is_top { room.y } else { room.y.max(room.bottom() - height) };
        for ((text, pen), index) in lines.iter().zip(0..) {
            let y = top + 12 + index * FACT_HEIGHT + index.min(1);
            scene.text((self.bars + 12, y), Anchor::Start, text, *pen);
        }
    }

    /// Gives each row with the height of its first line.
    fn draw_slots(
        &self,
        scene: &mut Scene,
        spots: &mut Spots<'a>,
        (moment, frame): (&Moment, &'a Frame),
        mut y: i32,
        aims: &Aims,
    ) -> Vec<(&'a Row, i32)> {
        let words = &self.painter.words;
        let mut placed = Vec::new();
        let mut zones = Vec::new();
        let (ruler, is_running) = (Ruler::of(moment, frame), frame.state == FrameState::Running);
        for slot in words.style.top_down(frame.slots.iter().collect()) {
            let (top, standing) = (y, Standing { top: y, ruler, is_running });
            let key = (self.painter.twins.id(slot), standing, aims::in_strips(slot, aims));
            self.slots.add(key, (scene, &mut spots.cells), |scene, spots| {
                self.draw_slot(scene, spots, slot, standing, aims);
            });
            for (row, rect) in self.rows_from(slot, top) {
                placed.push((row, first_line(row, rect)));
                y = rect.bottom();
            }
            zones.push((zone_of(moment, frame, slot), top, y));
        }
        if words.style.shows_machine() && words.style.shows_names() {
            for run in zones.chunk_by(|a, b| a.0 == b.0) {
                if let (Some(lines), top, _) = run[0] {
                    self.draw_zone(scene, lines, top, run[run.len() - 1].2);
                }
            }
        }
        placed
    }

    fn rows_from(&self, slot: &'a Slot, top: i32) -> impl Iterator<Item = (&'a Row, Rect)> {
        self.painter.rows_under(slot, Rect::new(-self.box_width, top, self.box_width, 0))
    }

    fn draw_slot(
        &self,
        scene: &mut Scene,
        spots: &mut Vec<Spot<'a>>,
        slot: &'a Slot,
        Standing { top, ruler, is_running }: Standing,
        aims: &Aims,
    ) {
        let (setting, words) = (Setting::new(slot, true), &self.painter.words);
        let offset_pen = Pen::SMALL_CODE.ink(if is_running { Ink::Text } else { Ink::Muted });
        for (row, rect) in self.rows_from(slot, top) {
            self.painter.draw_row(scene, &setting, (row, rect), aims, spots);
            if words.style.shows_machine() {
                let (at, y) = (row.range.start, first_line(row, rect));
                scene.text(
                    (self.addresses, y),
                    Anchor::End,
                    &words.last_digits(at),
                    Pen::SMALL_CODE,
                );
                scene.text((self.offsets, y), Anchor::End, &ruler.offset(at), offset_pen);
            }
        }
        spots::divide_elements(scene, spots);
        self.draw_name(scene, slot, top, top + self.painter.slot_height(slot));
    }

    fn draw_name(&self, scene: &mut Scene, slot: &Slot, top: i32, bottom: i32) {
        let mut x = -self.box_width - GAP;
        let mut y = top + (bottom - top).min(ROW_HEIGHT + 8) / 2;
        if slot.rows.len() > 1 {
            bracket(scene, x + 3, top, bottom);
            y = (top + bottom) / 2;
        } else if slot.rows.iter().any(|row| row.kind == RowKind::Folded) {
            y = (top + bottom) / 2;
        } else if slot.rows.iter().any(|row| row.kind == RowKind::Value) {
            y = y.min(top + ROW_HEIGHT / 2);
        }
        if !self.painter.words.style.shows_names() && slot.role != Role::Unused {
            scene.line(&[(x - 96, y + 7), (x - 4, y + 7)], Stroke::thin(Ink::Rule));
        }
        if slot.rows.len() > 1 {
            let remark = match words::scope(slot.scope) {
                "" if rows::is_union(slot) => "same bytes",
                "" => slot.origin.as_str(),
                scope => scope,
            };
            let remark = Pen::REMARK.fit(remark, name_width(slot).max(NARROWEST_NAMES));
            scene.text((x, y + 13), Anchor::End, &remark, Pen::REMARK);
        }
        for part in name_parts(slot) {
            // `int *p`, as C is written.
            x += if part.0.ends_with('*') { 4 } else { 0 };
            scene.text((x, y), Anchor::End, &part.0, part.1);
            x -= part_width(&part);
        }
    }

    fn draw_zone(&self, scene: &mut Scene, lines: [&str; 2], top: i32, bottom: i32) {
        bracket(scene, self.zones - 5, top, bottom);
        let (x, y) = (self.zones - GAP, (top + bottom) / 2);
        if bottom - top < ROW_HEIGHT {
            scene.text((x, y), Anchor::End, lines[0], Pen::REMARK.italic());
        } else {
            scene.text((x, y - 5), Anchor::End, lines[0], Pen::REMARK.ink(Ink::Text));
            scene.text((x, y + 6), Anchor::End, lines[1], Pen { size: 9, ..Pen::REMARK });
        }
    }

    fn draw_badges(&self, scene: &mut Scene, moment: &Moment, rows: &[(&Row, i32)]) {
        for Badge { row, text, ink } in badges_of(moment) {
            let Some(&(_, y)) = rows.iter().find(|(placed, _)| std::ptr::eq(*placed, row)) else {
                continue;
            };
            let (width, tip) = (BADGE.width(&text) + 12, self.badges + 6);
            let rect = Rect::new(tip - 12 - width, y - 8, width, 16);
            scene.arrow(&[(rect.right() - 1, y), (tip, y)], Stroke::thick(ink));
            scene.pill(rect, ink);
            scene.label(rect, &text, BADGE);
        }
    }
}

/// The height at which a row's address stands.
fn first_line(row: &Row, rect: Rect) -> i32 {
    match row.kind {
        RowKind::Strip => rect.y + 16,
        RowKind::Folded => rect.center_y(),
        _ => rect.y + rect.height.min(ROW_HEIGHT) / 2,
    }
}

/// A register's name, beside the address that it holds.
struct Badge<'a> {
    row: &'a Row,
    text: String,
    ink: Ink,
}

fn badges_of(moment: &Moment) -> Vec<Badge<'_>> {
    let mut badges: Vec<Badge> = Vec::new();
    for ((row, text), ink) in words::pointed_rows(moment)
        .into_iter()
        .zip([Ink::Chain, Ink::Pointer])
        .filter_map(|(it, ink)| Some((it?, ink)))
    {
        let shared = badges.pop_if(|other| std::ptr::eq(other.row, row));
        let text = shared.map_or(text.clone(), |other| format!("{} {text}", other.text));
        badges.push(Badge { row, text, ink });
    }
    badges
}

fn frame_height(frame: &Frame, painter: &Painter) -> i32 {
    let slots = frame.slots.iter().map(|slot| painter.slot_height(slot));
    slots.sum::<i32>().max(ROW_HEIGHT)
}

fn label_lines(frame: &Frame, painter: &Painter) -> Vec<(String, Pen)> {
    let is_live = matches!(frame.state, FrameState::Running | FrameState::Waiting);
    let pen = Pen::CODE.bold().ink(if is_live { Ink::Text } else { Ink::Muted });
    let facts =
        words::frame_facts(frame, &painter.words.style).into_iter().flat_map(|(text, pen)| {
            let mut lines = pen.wrap(&text, WIDEST_FRAME_LABEL);
            if lines.len() > 3 {
                let rest = lines.split_off(2).join(" ");
                lines.push(pen.fit(&rest, WIDEST_FRAME_LABEL));
            }
            lines.into_iter().map(move |line| (line, pen))
        });
    std::iter::once((pen.fit(&frame.function, WIDEST_FRAME_LABEL), pen)).chain(facts).collect()
}

/// From right to left, so that it reads as a declaration.
fn name_parts(slot: &Slot) -> [(String, Pen); 2] {
    let pen = match slot.scope {
        _ if slot.ty.is_empty() => Pen::REMARK,
        Scope::Visible => Pen::CODE.bold(),
        _ => Pen::CODE.ink(Ink::Muted),
    };
    [(&slot.name, pen), (&slot.ty, Pen::SMALL_CODE)]
        .map(|(text, pen)| (pen.fit(text, WIDEST_NAME), pen))
}

fn name_width(slot: &Slot) -> i32 {
    name_parts(slot).iter().map(part_width).sum()
}

fn part_width((text, pen): &(String, Pen)) -> i32 {
    if text.is_empty() { 0 } else { pen.width(text) + 5 }
}

/// The red zone, or a part of a CS107 activation record and whose job it is.
fn zone_of(moment: &Moment, frame: &Frame, slot: &Slot) -> Option<[&'static str; 2]> {
    let is_below = slot.range.end <= moment.stack_pointer;
    let is_live = matches!(frame.state, FrameState::Running | FrameState::Waiting);
    let is_popped = |slot: &Slot| slot.scope == Scope::Popped;
    let is_leaving =
        || frame.slots.iter().any(|it| is_popped(it) && it.role == Role::SavedRegister);
    if !is_live || is_popped(slot) || (is_below && is_leaving()) {
        return None;
    }
    let saved_pc = || frame.slots.iter().find(|slot| slot.role == Role::ReturnAddress);
    // Two records show the pattern; more would only repeat it.
    let is_inner = || {
        let live = moment.frames.iter().filter(|it| it.state != FrameState::Popped);
        live.rev().take(2).any(|it| std::ptr::eq(it, frame))
    };
    match moment.target {
        Target::X86_64
            if is_below && moment.frame_pointer.is_none_or(|it| it >= moment.stack_pointer) =>
        {
            (moment.stack_pointer - slot.range.start <= moment.target.red_zone())
                .then_some(RED_ZONE)
        }
        Target::Cs107 if !is_below && is_inner() => {
            Some(match slot.range.start.cmp(&saved_pc()?.range.start) {
                std::cmp::Ordering::Greater => ["parameters", "by the caller"],
                std::cmp::Ordering::Equal => ["saved PC", "by CALL"],
                std::cmp::Ordering::Less => ["locals", "by the callee"],
            })
        }
        _ => None,
    }
}

fn bracket(scene: &mut Scene, x: i32, top: i32, bottom: i32) {
    let (top, bottom) = (top + 3, bottom - 3);
    scene.line(&[(x + 4, top), (x, top), (x, bottom), (x + 4, bottom)], Stroke::thin(Ink::Muted));
}
