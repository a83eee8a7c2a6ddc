//! Sizes the gaps, so that each jump is short if it can be, and then fills them in.

use program::object::Binding;

use super::draft::{Draft, Fixup, GapKind, Position};
use super::{Builder, padding};
use crate::instruction::{Value, Via};

const SHORT_JUMP: u64 = 2;
pub const JMP_SHORT: u8 = 0xeb;
pub const JMP_NEAR: u8 = 0xe9;

/// Each round lengthens at least one jump. Only contrived code needs more; it gets long jumps.
const MAX_ROUNDS: usize = 100;

fn long_jump(opcode: u8) -> Vec<u8> {
    match opcode {
        JMP_SHORT => vec![JMP_NEAR, 0, 0, 0, 0],
        _ => vec![0x0f, opcode + 0x10, 0, 0, 0, 0],
    }
}

impl Builder {
    pub(super) fn size_gaps(&mut self, section: usize) {
        let gaps = &self.drafts[section].gaps;
        let targets: Vec<_> = gaps.iter().map(|gap| self.near_target(&gap.kind, section)).collect();
        let draft = &mut self.drafts[section];
        for round in 0.. {
            draft.add_up_gaps();
            let mut has_grown = false;
            for (index, target) in targets.iter().enumerate() {
                let gap = &draft.gaps[index];
                let (&GapKind::Jump { opcode, .. }, SHORT_JUMP) = (&gap.kind, gap.size) else {
                    continue;
                };
                let distance = target.map(|target| draft.distance(index, target));
                if distance.is_none_or(|bytes| i8::try_from(bytes).is_err()) || round == MAX_ROUNDS
                {
                    draft.gaps[index].size = long_jump(opcode).len() as u64;
                    has_grown = true;
                }
            }
            if !has_grown {
                return;
            }
        }
    }

    /// Where a jump goes, if that is in its own section and the linker cannot change it.
    fn near_target(&self, kind: &GapKind, section: usize) -> Option<(Position, i64)> {
        let GapKind::Jump { target, .. } = *kind else { return None };
        let Value { label, minus: None, addend, via } = self.expand(target)? else { return None };
        let binding = self.binding_of(label?);
        let is_open =
            binding == Some(Binding::Weak) || (via == Via::Plt && binding == Some(Binding::Global));
        let position = self.position_of(label?).filter(|at| at.section == section && !is_open)?;
        Some((position, addend))
    }

    /// Writes the gaps into the section's bytes. Jumps that leave it become fix-ups.
    pub(super) fn fill_gaps(&mut self, section: usize) {
        let draft = &self.drafts[section];
        if draft.is_bss() || draft.gaps.is_empty() {
            return;
        }
        let fixed = &draft.section.bytes;
        let mut bytes = Vec::with_capacity(draft.offset_of(self.end_of(section)) as usize);
        let mut fixups = Vec::new();
        let mut copied = 0;
        for (index, gap) in draft.gaps.iter().enumerate() {
            bytes.extend_from_slice(&fixed[copied..gap.offset as usize]);
            copied = gap.offset as usize;
            match &gap.kind {
                GapKind::Jump { opcode, target, location } => {
                    let near = self.near_target(&gap.kind, section);
                    let distance = near.map_or(0, |target| draft.distance(index, target));
                    if gap.size == SHORT_JUMP {
                        bytes.extend([*opcode, distance as u8]);
                        continue;
                    }
                    bytes.extend(long_jump(*opcode));
                    let field = bytes.len() - 4;
                    bytes[field..].copy_from_slice(&(distance as i32).to_le_bytes());
                    if near.is_none() {
                        let at = Position { section, offset: field as u64, gaps: 0 };
                        let fixup = Fixup::new(at, 4, target.plus(-4));
                        fixups.push(Fixup { relative: true, location: location.clone(), ..fixup });
                    }
                }
                GapKind::Align { fill: None, .. } | GapKind::Spare
                    if draft.section.permissions.execute =>
                {
                    padding::add_no_ops(&mut bytes, gap.size as usize, self.target);
                }
                GapKind::Align { fill: Some(fill), .. } => {
                    bytes.resize(bytes.len() + gap.size as usize, *fill);
                }
                _ => bytes.resize(bytes.len() + gap.size as usize, 0),
            }
        }
        bytes.extend_from_slice(&fixed[copied..]);
        self.drafts[section].section.bytes = bytes;
        self.drafts[section].fixups.extend(fixups);
    }
}

impl Draft {
    fn add_up_gaps(&mut self) {
        program::interrupt::poll();
        let mut total = 0;
        for gap in &mut self.gaps {
            if let GapKind::Align { bytes, most, .. } = gap.kind {
                let start = gap.offset + total;
                let needed = start.next_multiple_of(bytes) - start;
                gap.size = if needed <= most { needed } else { 0 };
            }
            total += gap.size;
            gap.total = total;
        }
    }

    /// From the end of the jump in this gap.
    fn distance(&self, gap: usize, (target, addend): (Position, i64)) -> i64 {
        let end = self.gaps[gap].offset + self.gaps[gap].total;
        (self.offset_of(target) as i64 - end as i64).wrapping_add(addend)
    }
}
