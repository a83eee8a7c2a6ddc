//! An object file: what the assembler makes and the linker takes.

use crate::debug::Unit;
use crate::mark::Mark;
use crate::source::Location;
use crate::target::{Syntax, Target};

#[derive(Debug)]
pub struct Object {
    /// The cell, file or library member that it came from.
    pub name: String,
    pub target: Target,
    pub language: Language,
    pub sections: Vec<Section>,
    pub symbols: Vec<Symbol>,
    pub debug: Option<Unit>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    C,
    /// Written by hand or pasted from a compiler. The syntax means nothing on CS107.
    Assembly(Syntax),
    /// Part of libc or the start-up code, or made by the linker.
    Library,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum SectionKind {
    Text,
    Rodata,
    Data,
    Bss,
}

impl SectionKind {
    pub const ALL: [SectionKind; 4] =
        [SectionKind::Text, SectionKind::Rodata, SectionKind::Data, SectionKind::Bss];

    pub fn name(self) -> &'static str {
        match self {
            SectionKind::Text => ".text",
            SectionKind::Rodata => ".rodata",
            SectionKind::Data => ".data",
            SectionKind::Bss => ".bss",
        }
    }

    pub fn permissions(self) -> Permissions {
        let write = matches!(self, SectionKind::Data | SectionKind::Bss);
        Permissions { write, execute: self == SectionKind::Text }
    }
}

/// Whatever is mapped can be read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Permissions {
    pub write: bool,
    pub execute: bool,
}

impl std::fmt::Display for Permissions {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "r{}{}", if self.write { 'w' } else { '-' }, if self.execute { 'x' } else { '-' })
    }
}

#[derive(Clone, Debug)]
pub struct Section {
    /// The linker knows `.init_array` and `.fini_array`; other names are only for show.
    pub name: String,
    pub kind: SectionKind,
    /// The kind's, unless the source asked for code that can be written or data that can be run.
    pub permissions: Permissions,
    pub align: u64,
    pub size: u64,
    /// Empty for `.bss`.
    pub bytes: Vec<u8>,
    pub relocations: Vec<Relocation>,
    /// In order of offset; an entry lasts until the next.
    pub lines: Vec<Line>,
    /// In order of offset, which is that of the instruction's first byte.
    pub marks: Vec<(u32, Mark)>,
}

impl Section {
    pub fn new(kind: SectionKind) -> Section {
        Section {
            name: kind.name().to_owned(),
            kind,
            permissions: kind.permissions(),
            align: 1,
            size: 0,
            bytes: Vec::new(),
            relocations: Vec::new(),
            lines: Vec::new(),
            marks: Vec::new(),
        }
    }

    pub fn line_at(&self, offset: u32) -> Option<&Line> {
        self.lines[..self.lines.partition_point(|line| line.offset <= offset)].last()
    }

    pub fn marks_at(&self, offset: u32) -> impl Iterator<Item = Mark> {
        let first = self.marks.partition_point(|&(at, _)| at < offset);
        self.marks[first..].iter().take_while(move |&&(at, _)| at == offset).map(|&(_, mark)| mark)
    }
}

#[derive(Clone, Debug)]
pub struct Line {
    pub offset: u32,
    pub location: Location,
    /// Whether a step by source lines may stop here.
    pub starts_statement: bool,
}

#[derive(Clone, Debug)]
pub struct Symbol {
    /// Names that start with `.L` are the assembler's own, and are not shown.
    pub name: String,
    pub binding: Binding,
    pub definition: Definition,
    /// 0 when it is not known.
    pub size: u64,
    /// Where it is defined, or else first used.
    pub location: Option<Location>,
}

impl Symbol {
    /// Whether this object defines it for others to use.
    pub fn is_exported(&self) -> bool {
        self.binding != Binding::Local
            && matches!(self.definition, Definition::At { .. } | Definition::Absolute(_))
    }

    /// Whether uses of it go to whichever object's definition of the name wins.
    pub fn is_found_by_name(&self) -> bool {
        self.binding != Binding::Local || self.definition == Definition::Undefined
    }

    pub fn is_in(&self, wanted: usize) -> bool {
        matches!(self.definition, Definition::At { section, .. } if section == wanted)
    }

    pub fn is_shown(&self) -> bool {
        !self.name.is_empty() && !self.name.starts_with(".L")
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Binding {
    Local,
    Global,
    Weak,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Definition {
    Undefined,
    At {
        section: usize,
        offset: u64,
    },
    Absolute(i64),
    /// `.comm`: the linker gives all of one name the same room in `.bss`.
    Common {
        align: u64,
    },
}

/// A field to fill in with `kind`'s formula, in which S is the symbol's address, A the addend and
/// P the field's own address. What the field held is ignored.
#[derive(Clone, Copy, Debug)]
pub struct Relocation {
    pub offset: u32,
    /// 1, 2, 4 or 8 bytes.
    pub size: u8,
    pub kind: RelocationKind,
    pub symbol: usize,
    pub addend: i64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RelocationKind {
    /// S + A. The linker defines `_GLOBAL_OFFSET_TABLE_`, GOT below.
    Absolute,
    /// S + A - P, for `@PLT` too.
    Relative,
    /// `@GOTPCREL`: the address of S's slot in the GOT + A - P.
    GotSlotRelative,
    /// `@GOT`: the address of S's slot + A - GOT.
    GotSlotOffset,
    /// `@GOTOFF`: S + A - GOT.
    GotOffset,
}
