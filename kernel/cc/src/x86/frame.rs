//! Gives each slot the offset that gcc gives it. docs/frames.md tells the rules.

use std::cmp::Reverse;
use std::ops::Range;

use super::body::{Area, Body, Hazard, SlotId};
use super::register::{self, Reg, Registers};

const LARGEST_FRAME: i64 = 1 << 30;
/// gcc keeps the last 8 bytes of the red zone free.
const USABLE_RED_ZONE: u32 = 120;
/// Objects of inner blocks that are at least this large may share their room.
const SMALLEST_SHARED: u64 = 32;

pub struct Frame {
    /// From the frame pointer; `None` for a slot that the code does not need.
    pub offsets: Vec<Option<i32>>,
    /// In the order in which they are pushed.
    pub saved: Vec<Reg>,
    /// The bytes below the frame pointer, and how many of them the prologue's `sub` makes.
    pub size: u32,
    pub subtracted: u32,
    /// What the function expects of its caller's stack pointer.
    pub alignment: u32,
}

impl Frame {
    pub fn offset(&self, slot: SlotId) -> i32 {
        self.offsets[slot.0 as usize].unwrap_or(0)
    }
}

/// `scalars` are in gcc's order. Fails if the frame is too large.
pub fn lay_out(body: &Body, scalars: &[SlotId], used: Registers, protect: bool) -> Option<Frame> {
    let word = u32::from(body.word);
    let mut placer = Placer {
        body,
        offsets: vec![None; body.slots.len()],
        bottom: 0,
        gaps: Vec::new(),
        alignment: body.least_alignment.max(body.call_alignment.unwrap_or(word)),
    };
    placer.place_variables(scalars, protect);
    placer.place_late_slots();
    let Placer { offsets, bottom, alignment, .. } = placer;
    if bottom < -LARGEST_FRAME {
        return None;
    }

    let used = used | body.also_saved;
    let mut saved: Vec<Reg> = register::members(used & register::callee_saved(body.word)).collect();
    saved.reverse();
    // Depths count from the caller's stack pointer, which is aligned, to the frame pointer and on.
    let to_frame_pointer = 2 * word;
    let pushed = to_frame_pointer + word * saved.len() as u32;
    let mut depth = pushed;
    let save_area = body.slots.iter().find(|slot| slot.area == Area::RegisterSave);
    if let Some(area) = save_area {
        depth = depth.next_multiple_of(16) + area.size as u32;
    }
    let variables = (-bottom as u32).next_multiple_of(alignment);
    if variables > 0 || body.call_alignment.is_some() {
        depth = depth.next_multiple_of(alignment);
    }
    let top = to_frame_pointer as i32 - depth as i32;
    depth = (depth + variables).next_multiple_of(body.call_alignment.unwrap_or(1));

    let offsets = body.slots.iter().zip(offsets).map(|(slot, offset)| match slot.area {
        Area::Incoming(offset) => Some(offset),
        Area::RegisterSave => Some(top),
        _ => offset.map(|offset| top + offset as i32),
    });
    let has_red_zone = word == 8 && body.call_alignment.is_none() && !body.moves_stack;
    let red_zone = if has_red_zone { USABLE_RED_ZONE } else { 0 };
    Some(Frame {
        offsets: offsets.collect(),
        saved,
        size: depth - to_frame_pointer,
        subtracted: (depth - pushed).saturating_sub(red_zone),
        // The vector registers are saved with `movaps`.
        alignment: if save_area.is_some() { alignment.max(16) } else { alignment },
    })
}

/// Offsets here count down from the top of the variables.
struct Placer<'a> {
    body: &'a Body,
    offsets: Vec<Option<i64>>,
    bottom: i64,
    /// Padding between late slots, which later ones may fill; the newest is last.
    gaps: Vec<Range<i64>>,
    alignment: u32,
}

fn align_down(offset: i64, align: u32) -> i64 {
    offset & -i64::from(align)
}

impl Placer<'_> {
    fn slots_in(&self, wanted: fn(Area) -> bool) -> Vec<SlotId> {
        let all = (0..self.body.slots.len() as u32).map(SlotId);
        all.filter(|&id| wanted(self.body.slot(id).area)).collect()
    }

    fn size(&self, id: SlotId) -> i64 {
        self.body.slot(id).size.clamp(1, LARGEST_FRAME as u64 + 1) as i64
    }

    fn place_variables(&mut self, scalars: &[SlotId], protect: bool) {
        let mut objects = self.slots_in(|area| matches!(area, Area::Object(_)));
        objects.sort_by_key(|&id| self.body.slot(id).scope);
        let temporaries = self.slots_in(|area| area == Area::Temporary);
        for canary in self.slots_in(|area| area == Area::Canary) {
            self.place_together(&[canary]);
        }
        let mut deferred = Vec::new();
        for &id in scalars.iter().chain(&temporaries).chain(&objects) {
            let slot = self.body.slot(id);
            if protect || slot.scope > 0 && slot.size >= SMALLEST_SHARED {
                deferred.push(id);
            } else {
                self.place_together(&[id]);
            }
        }
        self.place_deferred(deferred, scalars.len() * usize::from(protect), protect);
        self.bottom = align_down(self.bottom, 16);
    }

    /// The largest come first, and under a canary the arrays. The first `scalars` of `deferred`
    /// are scalars.
    fn place_deferred(&mut self, deferred: Vec<SlotId>, scalars: usize, protect: bool) {
        let body = self.body;
        let hazard = |id: SlotId| match body.slot(id).area {
            Area::Object(hazard) if protect => hazard,
            _ => Hazard::None,
        };
        let mut ranked: Vec<(usize, SlotId)> = deferred.into_iter().enumerate().collect();
        ranked.sort_by_key(|&(position, id)| {
            let slot = body.slot(id);
            let is_scalar = position < scalars;
            let age = if is_scalar { position as u32 } else { id.0 };
            (hazard(id), Reverse(slot.size), slot.align, Reverse((is_scalar, age)))
        });
        let mut groups: Vec<Vec<SlotId>> = Vec::new();
        for (_, id) in ranked {
            let fits = |group: &&mut Vec<SlotId>| {
                hazard(group[0]) == hazard(id) && group.iter().all(|&it| self.may_share(it, id))
            };
            match groups.iter_mut().find(fits) {
                Some(group) => group.push(id),
                None => groups.push(vec![id]),
            }
        }
        for group in groups {
            self.place_together(&group);
        }
    }

    fn may_share(&self, a: SlotId, b: SlotId) -> bool {
        program::interrupt::poll();
        let (a, b) = (self.body.slot(a), self.body.slot(b));
        let (earlier, later) = (a.scope.min(b.scope), a.scope.max(b.scope));
        a.area != Area::Scalar
            && b.area != Area::Scalar
            && self.body.scopes[earlier].next_outside <= later
    }

    /// The first is the largest.
    fn place_together(&mut self, group: &[SlotId]) {
        let align = group.iter().map(|&id| self.body.slot(id).align).fold(1, u32::max);
        self.alignment = self.alignment.max(align);
        self.bottom = align_down(self.bottom - self.size(group[0]), align);
        for id in group {
            self.offsets[id.0 as usize] = Some(self.bottom);
        }
    }

    fn place_late_slots(&mut self) {
        let mut late = self.slots_in(|area| matches!(area, Area::Home(_) | Area::Scratch));
        late.sort_by_key(|&id| match self.body.slot(id).area {
            Area::Home(rank) => rank,
            _ => u32::MAX,
        });
        for id in late {
            let (size, align) = (self.size(id), self.body.slot(id).align);
            self.alignment = self.alignment.max(align);
            let start_in = |end: i64| align_down(end - size, align);
            let room = match self.gaps.iter().rposition(|gap| start_in(gap.end) >= gap.start) {
                Some(gap) => self.gaps.remove(gap),
                None => start_in(self.bottom)..self.bottom,
            };
            let offset = start_in(room.end);
            self.bottom = self.bottom.min(offset);
            let left_over = [room.start..offset, offset + size..room.end];
            self.gaps.extend(left_over.into_iter().filter(|gap| !gap.is_empty()));
            self.offsets[id.0 as usize] = Some(offset);
        }
    }
}
