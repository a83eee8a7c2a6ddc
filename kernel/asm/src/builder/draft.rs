//! A section while it is being written: bytes of known size, and gaps whose size is settled later.

use program::object::{Line, Section, SectionKind};
use program::{Location, Mark};

use crate::instruction::Value;

/// The most bytes in a section that has contents, and in `.bss`.
const MAX_SECTION_SIZE: u64 = 256 << 20;
const MAX_BSS_SIZE: u64 = 1 << 40;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Position {
    pub section: usize,
    /// Not counting the gaps.
    pub offset: u64,
    /// How many gaps come before.
    pub gaps: usize,
}

impl Position {
    pub fn plus(self, bytes: u64) -> Position {
        Position { offset: self.offset + bytes, ..self }
    }
}

pub struct Draft {
    pub section: Section,
    pub gaps: Vec<Gap>,
    pub fixups: Vec<Fixup>,
    pub lines: Vec<(Position, Line)>,
    pub line_serial: u32,
    pub marks: Vec<(Position, Mark)>,
}

pub struct Gap {
    pub offset: u64,
    pub kind: GapKind,
    pub size: u64,
    /// The sizes of this gap and all before it.
    pub total: u64,
}

pub enum GapKind {
    /// `opcode` is that of the short form.
    Jump {
        opcode: u8,
        target: Value,
        location: Option<Location>,
    },
    Align {
        bytes: u64,
        fill: Option<u8>,
        most: u64,
    },
    Spare,
}

/// A field that waits for a label's value.
pub struct Fixup {
    pub at: Position,
    pub size: u8,
    pub value: Value,
    /// Whether the field's own address is subtracted.
    pub relative: bool,

    pub location: Option<Location>,
}

impl Fixup {
    pub fn new(at: Position, size: u8, value: Value) -> Fixup {
        Fixup { at, size, value, relative: false, location: None }
    }
}

impl Draft {
    pub fn new(section: Section) -> Draft {
        let (gaps, fixups, lines, marks) = Default::default();
        Draft { section, gaps, fixups, lines, line_serial: 0, marks }
    }

    pub fn is_bss(&self) -> bool {
        self.section.kind == SectionKind::Bss
    }

    pub fn limit(&self) -> u64 {
        if self.is_bss() { MAX_BSS_SIZE } else { MAX_SECTION_SIZE }
    }

    pub fn too_large(&self) -> String {
        format!("section {} would be larger than {} MiB", self.section.name, self.limit() >> 20)
    }

    /// Returns false, and adds nothing, if the section would pass its limit.
    pub fn append(&mut self, bytes: &[u8], count: u64) -> bool {
        let size = (bytes.len() as u64).saturating_mul(count).saturating_add(self.section.size);
        if size > self.limit() {
            return false;
        }
        self.section.size = size;
        match (bytes, count) {
            _ if self.is_bss() => {}
            (_, 1) => self.section.bytes.extend_from_slice(bytes),
            (&[byte], _) => self.section.bytes.resize(size as usize, byte),
            ([], _) => {}
            _ => self.section.bytes.extend(bytes.repeat(count as usize)),
        }
        true
    }

    pub fn add_gap(&mut self, kind: GapKind, size: u64) {
        self.gaps.push(Gap { offset: self.section.size, kind, size, total: 0 });
    }

    /// Meaningful once the gaps have been sized.
    pub fn offset_of(&self, position: Position) -> u64 {
        position.offset + self.gaps[..position.gaps].last().map_or(0, |gap| gap.total)
    }
}
