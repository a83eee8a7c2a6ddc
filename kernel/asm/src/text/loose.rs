//! Finds a cell's loose code: from its first instruction, if no label comes before, to the first
//! routine that it would run into.

use iced_x86::Mnemonic;
use rustc_hash::FxHashSet;

use super::assembler::Assembler;
use crate::builder::Position;
use crate::instruction::{Instruction, Label, Operand};

#[derive(Default)]
pub struct Loose {
    start: Option<Label>,
    has_instructions: bool,
    /// The labels that could end it, each with room for the filler before it.
    candidates: Vec<(Label, Position)>,
    /// How many of them have a `ret` somewhere after them.
    before_return: usize,
    /// Labels that are called, declared to be functions, or followed by data.
    pub routines: FxHashSet<Label>,
    jump_targets: FxHashSet<Label>,
    pub follows_call: bool,
    follows_jump: bool,
}

impl Assembler<'_> {
    pub fn note_instruction_start(&mut self) {
        if std::mem::replace(&mut self.loose.has_instructions, true) || !self.setting.options.cell {
            return;
        }
        let section = self.builder.position().section;
        let is_labelled = self.builder.all_labels().any(|label| {
            self.builder.position_of(label).is_some_and(|position| position.section == section)
                && !self.builder.name_of(label).starts_with('.')
        });
        if !is_labelled {
            let start = self.builder.symbol(".Lloose");
            self.builder.bind(start);
            self.loose.start = Some(start);
        }
    }

    /// Comes just before the label is bound.
    pub fn note_label(&mut self, label: Label) {
        let start = self.loose.start.and_then(|start| self.builder.position_of(start));
        let is_among_code = start.is_some_and(|at| at.section == self.builder.position().section);
        if (is_among_code || (start.is_some() && self.setting.style.is_bare))
            && !self.loose.follows_jump
        {
            let here = self.bookmark();
            self.builder.switch_to(start.map_or(0, |start| start.section));
            self.loose.candidates.push((label, self.builder.spare()));
            self.builder.switch_to(here.section);
        }
    }

    pub fn note_instruction(&mut self, Instruction { mnemonic, operands, .. }: &Instruction) {
        let loose = &mut self.loose;
        loose.follows_call = *mnemonic == Mnemonic::Call;
        loose.follows_jump = *mnemonic == Mnemonic::Jmp;
        if *mnemonic == Mnemonic::Ret {
            loose.before_return = loose.candidates.len();
        }
        if let [Operand::Immediate(target)] = operands[..]
            && loose.start.is_some()
        {
            let is_jump = !loose.follows_call && *mnemonic != Mnemonic::Push;
            if is_jump { &mut loose.jump_targets } else { &mut loose.routines }
                .extend(target.label);
        }
    }

    /// Puts in the filler, and gives the labels of the start and the end.
    pub fn end_loose_code(&mut self) -> Option<[Label; 2]> {
        let start = self.loose.start?;
        let section = self.builder.position_of(start)?.section;
        let Loose { candidates, before_return, routines, jump_targets, .. } = &self.loose;
        let ends_it = |&(index, &(label, _)): &(usize, &(Label, Position))| {
            let stays_here =
                self.builder.position_of(label).is_some_and(|at| at.section == section);
            let looks_like_routine = index < *before_return && !jump_targets.contains(&label);
            let is_declared = self.builder.binding_of(label).is_some();
            stays_here && (routines.contains(&label) || is_declared || looks_like_routine)
        };
        let found = candidates.iter().enumerate().find(ends_it).map(|(_, &(_, spare))| spare);
        self.builder.switch_to(section);
        let spare = found.unwrap_or_else(|| self.builder.spare());
        self.builder.fill_spare(spare);
        let end = self.builder.symbol(".Lloose_end");
        self.builder.bind_at(end, spare);
        Some([start, end])
    }
}
