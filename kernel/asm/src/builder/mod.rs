//! Sections, labels, instructions and data, gathered and then laid out as an object.

mod draft;
mod finish;
mod labels;
mod layout;
mod padding;

use iced_x86::Mnemonic;
use program::object::{Line, Permissions, Section, SectionKind};
use program::{Diagnostic, Files, Location, Mark, Span, Syntax, Target};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

pub(crate) use self::draft::Position;
use self::draft::{Draft, Fixup, GapKind};
pub use self::finish::Finished;
pub(crate) use self::finish::Place;
use self::labels::LabelInfo;
use crate::encode::{Encoded, Wishes, encode};
use crate::instruction::{Instruction, Label, Operand, Value};

/// Starts in `.text`. What cannot be encoded is reported by [`Builder::finish`], at its line.
pub struct Builder {
    name: String,
    target: Target,
    drafts: Vec<Draft>,
    current: usize,
    labels: Vec<LabelInfo>,
    names: FxHashMap<String, Label>,
    line: Option<Line>,
    /// Counts calls of [`Builder::line`], so that a section knows whether it has the latest.
    line_serial: u32,
    /// Unoptimised code repeats itself, so the bytes of instructions with no label are kept.
    known_bytes: FxHashMap<Instruction, SmallVec<[u8; 16]>>,
    diagnostics: Vec<Diagnostic>,
}

impl Builder {
    pub fn new(name: impl Into<String>, target: Target) -> Builder {
        Builder {
            name: name.into(),
            target,
            drafts: vec![Draft::new(Section::new(SectionKind::Text))],
            current: 0,
            labels: Vec::new(),
            names: FxHashMap::default(),
            line: None,
            line_serial: 0,
            known_bytes: FxHashMap::default(),
            diagnostics: Vec::new(),
        }
    }

    pub fn target(&self) -> Target {
        self.target
    }

    /// Goes on at the end of the section of this kind.
    pub fn section(&mut self, kind: SectionKind) {
        self.named_section(kind.name(), kind);
    }

    /// As [`Builder::section`], for a section such as `.init_array`.
    pub fn named_section(&mut self, name: &str, kind: SectionKind) {
        let known = self.drafts.iter().position(|draft| draft.section.name == name);
        self.current = known.unwrap_or(self.drafts.len());
        if known.is_none() {
            self.drafts.push(Draft::new(Section { name: name.to_owned(), ..Section::new(kind) }));
        }
    }

    /// The source line of what follows; also where symbols bound or first used there are.
    pub fn line(&mut self, location: Location, starts_statement: bool) {
        self.line = Some(Line { offset: 0, location, starts_statement });
        self.line_serial += 1;
    }

    /// Marks the next instruction.
    pub fn mark(&mut self, mark: Mark) {
        let position = self.position();
        self.draft().marks.push((position, mark));
    }

    /// A jump to a label takes the shortest form that reaches it.
    pub fn emit(&mut self, instruction: &Instruction) {
        if let Some(bytes) = self.known_bytes.get(instruction).cloned() {
            return self.put_encoded(&Encoded { bytes, ..Encoded::default() });
        }
        let wishes = Wishes { syntax: Syntax::Intel, ..Wishes::default() };
        match encode(instruction, &wishes, self.target == Target::X86_64) {
            Ok(encoded) => {
                self.put_encoded(&encoded);
                if encoded.holes.is_empty() {
                    self.known_bytes.insert(instruction.clone(), encoded.bytes);
                }
            }
            Err(problem) => self.fail(format!("cannot encode {instruction:?}: {problem}")),
        }
    }

    pub fn op0(&mut self, mnemonic: Mnemonic) {
        self.emit(&Instruction::new(mnemonic, []));
    }

    pub fn op1(&mut self, mnemonic: Mnemonic, operand: impl Into<Operand>) {
        self.emit(&Instruction::new(mnemonic, [operand.into()]));
    }

    pub fn op2(&mut self, mnemonic: Mnemonic, to: impl Into<Operand>, from: impl Into<Operand>) {
        self.emit(&Instruction::new(mnemonic, [to.into(), from.into()]));
    }

    /// In `.bss` only their count matters.
    pub fn bytes(&mut self, bytes: &[u8]) {
        self.repeat(bytes, 1);
    }

    pub fn zeros(&mut self, count: u64) {
        self.repeat(&[0], count);
    }

    /// Pads to a multiple of `bytes`: x86 code with no-ops, anything else with zeros.
    pub fn align(&mut self, bytes: u64) {
        self.align_with(bytes, None, u64::MAX);
    }

    /// A little-endian field of 1, 2, 4 or 8 bytes. For one relative to an instruction, use
    /// [`Value::difference`] with a label bound there.
    pub fn field(&mut self, size: u8, value: impl Into<Value>) {
        let value = value.into();
        if value.constant().is_none() {
            self.add_fixup(Fixup::new(self.position(), size, value));
        }
        self.bytes(&value.constant().unwrap_or(0).to_le_bytes()[..size.into()]);
    }

    /// Assembles AT&T text here, as for C's `asm`. Errors are reported at `span`.
    pub fn text(&mut self, text: &str, span: Option<&Span>, files: &dyn Files) {
        let section = self.current;
        let diagnostics = crate::text::assemble_inline(self, text, span, files);
        self.diagnostics.extend(diagnostics);
        self.current = section;
    }

    pub(crate) fn put_encoded(&mut self, encoded: &Encoded) {
        self.note_line();
        if let ([prefixes @ .., opcode, _], true) = (&encoded.bytes[..], encoded.may_grow) {
            self.bytes(prefixes);
            let target = encoded.holes[0].value;
            self.note_use(target);
            let location = self.location();
            return self.draft().add_gap(GapKind::Jump { opcode: *opcode, target, location }, 2);
        }
        let start = self.position();
        for hole in &encoded.holes {
            let to_end = encoded.bytes.len() as i64 - i64::from(hole.at);
            let value = if hole.relative { hole.value.plus(-to_end) } else { hole.value };
            let fixup = Fixup::new(start.plus(hole.at.into()), hole.size, value);
            self.add_fixup(Fixup { relative: hole.relative, ..fixup });
        }
        self.bytes(&encoded.bytes);
    }

    pub(crate) fn repeat(&mut self, bytes: &[u8], count: u64) {
        if self.current_section().permissions.execute {
            self.note_line();
        }
        if !self.draft().append(bytes, count) && self.diagnostics.is_empty() {
            self.fail(self.drafts[self.current].too_large());
        }
    }

    /// The section's limit, if this many more bytes would take it past that.
    pub(crate) fn limit_passed_by(&self, bytes: u64) -> Option<u64> {
        let draft = &self.drafts[self.current];
        Some(draft.limit()).filter(|&limit| draft.section.size.saturating_add(bytes) > limit)
    }

    /// What was added since `start`, if none of it waits for a label.
    pub(crate) fn plain_bytes_since(&self, start: Position) -> Option<Vec<u8>> {
        let (end, draft) = (self.position(), &self.drafts[self.current]);
        let is_plain = (start.section, start.gaps) == (end.section, end.gaps)
            && draft.fixups.last().is_none_or(|fixup| fixup.at.offset < start.offset);
        let range = start.offset as usize..end.offset as usize;
        match draft.is_bss() {
            _ if !is_plain => None,
            true => (range.len() <= 4096).then(|| vec![0; range.len()]),
            false => Some(draft.section.bytes[range].to_vec()),
        }
    }

    /// Asks that the section start at a multiple of `bytes`.
    pub(crate) fn align_section(&mut self, bytes: u64) {
        let section = &mut self.draft().section;
        section.align = section.align.max(bytes);
    }

    /// Pads with `fill`, unless that would take more than `most` bytes.
    pub(crate) fn align_with(&mut self, bytes: u64, fill: Option<u8>, most: u64) {
        self.align_section(bytes);
        if bytes > 1 {
            self.draft().add_gap(GapKind::Align { bytes, fill, most }, 0);
        }
    }

    /// Leaves a place for one `nop`, which [`Builder::fill_spare`] can put in later.
    pub(crate) fn spare(&mut self) -> Position {
        let position = self.position();
        self.draft().add_gap(GapKind::Spare, 0);
        position
    }

    pub(crate) fn fill_spare(&mut self, spare: Position) {
        self.drafts[spare.section].gaps[spare.gaps].size = 1;
    }

    pub(crate) fn position(&self) -> Position {
        self.end_of(self.current)
    }

    pub(crate) fn end_of(&self, section: usize) -> Position {
        let draft = &self.drafts[section];
        Position { section, offset: draft.section.size, gaps: draft.gaps.len() }
    }

    pub(crate) fn switch_to(&mut self, section: usize) {
        self.current = section;
    }

    pub(crate) fn section_count(&self) -> usize {
        self.drafts.len()
    }

    pub(crate) fn current_section(&self) -> &Section {
        &self.drafts[self.current].section
    }

    pub(crate) fn set_permissions(&mut self, permissions: Permissions) {
        self.draft().section.permissions = permissions;
    }

    fn draft(&mut self) -> &mut Draft {
        &mut self.drafts[self.current]
    }

    pub(crate) fn location(&self) -> Option<Location> {
        self.line.as_ref().map(|line| line.location.clone())
    }

    fn note_line(&mut self) {
        let position = self.position();
        let draft = &mut self.drafts[self.current];
        if draft.line_serial != self.line_serial {
            draft.line_serial = self.line_serial;
            draft.lines.extend(self.line.clone().map(|line| (position, line)));
        }
    }

    fn add_fixup(&mut self, fixup: Fixup) {
        self.note_use(fixup.value);
        let location = self.location();
        self.draft().fixups.push(Fixup { location, ..fixup });
    }

    fn fail(&mut self, message: String) {
        self.diagnostics.push(Diagnostic::error(self.location().map(|at| at.span()), message));
    }
}
