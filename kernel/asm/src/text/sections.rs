//! Which section statements go to.

use program::Syntax;
use program::object::{Permissions, SectionKind};

use super::assembler::Assembler;
use super::problem::Problem;
use crate::instruction::Label;

const MAX_SECTIONS: usize = 10_000;
const MAX_ALIGNMENT: i64 = 1 << 21;

#[derive(Default)]
pub struct Sections {
    /// In debug information and notes, which no program reads.
    pub is_discarding: bool,
    /// In a `struc` or after `absolute`, labels take this number and nothing is stored.
    pub counter: Option<i64>,
    /// The labels with nothing after them yet.
    fresh: Vec<Label>,
}

/// A section, to come back to.
#[derive(Clone, Copy)]
pub struct Bookmark {
    pub section: usize,
    is_discarding: bool,
}

/// What a section's attributes say; its name tells the rest.
#[derive(Clone, Copy, Default)]
pub struct Attributes {
    pub write: Option<bool>,
    pub execute: Option<bool>,
    pub is_empty: Option<bool>,
}

fn kind_by_name(name: &str) -> Option<SectionKind> {
    let stem = name.strip_prefix('.')?.split('.').next()?;
    match stem {
        "text" | "init" | "fini" => Some(SectionKind::Text),
        "rodata" | "rodata1" | "lrodata" => Some(SectionKind::Rodata),
        "data" | "data1" | "ldata" | "init_array" | "fini_array" => Some(SectionKind::Data),
        "bss" | "lbss" => Some(SectionKind::Bss),
        _ => None,
    }
}

fn is_discarded(name: &str) -> bool {
    const PREFIXES: [&str; 7] =
        [".debug", ".note", ".comment", ".eh_frame", ".gcc_except_table", ".llvm", ".stab"];
    PREFIXES.iter().any(|prefix| name.starts_with(prefix))
}

impl Assembler<'_> {
    pub fn open_section(&mut self, name: &str, attributes: Attributes) -> Result<(), Problem> {
        self.sections = Sections { is_discarding: is_discarded(name), ..Sections::default() };
        if self.sections.is_discarding {
            return Ok(());
        }
        if name.starts_with(".tbss") || name.starts_with(".tdata") {
            return Err(Problem::Unsupported("thread-local storage".to_owned()));
        }
        let known = self.builder.section_count();
        if known > MAX_SECTIONS {
            return Err(Problem::TooMuch(MAX_SECTIONS, "sections"));
        }
        let named = kind_by_name(name).unwrap_or(SectionKind::Rodata);
        let write = attributes.write.unwrap_or(named.permissions().write);
        let execute = attributes.execute.unwrap_or(named.permissions().execute);
        let kind = match attributes.is_empty.unwrap_or(named == SectionKind::Bss) {
            true => SectionKind::Bss,
            false if execute && named != SectionKind::Data => SectionKind::Text,
            false if write => SectionKind::Data,
            false => SectionKind::Rodata,
        };
        self.builder.named_section(name, kind);
        let is_untouched = self.builder.position().offset == 0;
        if is_untouched && (attributes.write.is_some() || attributes.execute.is_some()) {
            let write = write || kind == SectionKind::Bss;
            self.builder.set_permissions(Permissions { write, execute });
        }
        Ok(())
    }

    pub fn bookmark(&self) -> Bookmark {
        let section = self.builder.position().section;
        Bookmark { section, is_discarding: self.sections.is_discarding }
    }

    pub fn return_to(&mut self, Bookmark { section, is_discarding }: Bookmark) {
        self.builder.switch_to(section);
        self.sections = Sections { is_discarding, ..Sections::default() };
    }

    pub fn place_label(&mut self, label: Label) {
        self.builder.bind(label);
        self.sections.fresh.push(label);
    }

    pub fn begin_code(&mut self) {
        if self.setting.style.is_bare {
            self.move_fresh_labels(SectionKind::Text, 1);
        }
        self.note_instruction_start();
        self.sections.fresh.clear();
    }

    /// A listing with no section directives, as Compiler Explorer shows it, has lost its
    /// alignment too. Its labelled data goes where a compiler would have put it.
    pub fn begin_data(&mut self) {
        let Some(&first) = self.sections.fresh.first() else { return };
        if self.setting.style.is_bare && !self.loose.follows_call {
            let is_literal = self.builder.name_of(first).starts_with(".L");
            let kind = if is_literal { SectionKind::Rodata } else { SectionKind::Data };
            let is_compiled = is_literal || self.syntax == Syntax::Intel;
            self.move_fresh_labels(kind, if is_compiled { 16 } else { 1 });
        }
        self.loose.routines.extend(self.sections.fresh.drain(..));
    }

    fn move_fresh_labels(&mut self, kind: SectionKind, alignment: u64) {
        if self.builder.current_section().kind != kind || alignment > 1 {
            self.builder.section(kind);
            self.builder.align(alignment);
            self.sections.fresh.iter().for_each(|&label| self.builder.bind(label));
        }
    }

    pub fn align(&mut self, bytes: i64, fill: Option<u8>, most: u64) -> Result<(), Problem> {
        let alignment = checked_alignment(bytes)?;
        self.spend_data(alignment)?;
        match &mut self.sections.counter {
            Some(counter) => *counter = counter.wrapping_add(bytes - 1) & -bytes,
            None => self.builder.align_with(alignment, fill, most),
        }
        Ok(())
    }
}

pub fn checked_alignment(bytes: i64) -> Result<u64, Problem> {
    if bytes.count_ones() != 1 || !(1..=MAX_ALIGNMENT).contains(&bytes) {
        let allowed = "a power of 2 up to 2 MiB";
        return Err(Problem::OutOfRange { what: "an alignment", allowed, value: bytes });
    }
    Ok(bytes as u64)
}
