//! What the image says about an instruction, gathered once when it is decoded.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use program::Mark;
use program::debug::{Place, Role};
use program::image::Site;
use program::object::Language;

use crate::word::Tag;
use crate::{Machine, Reading};

pub(crate) struct Notes {
    pub language: Language,
    pub host: Option<u32>,
    pub reading: Reading,
    pub signed: bool,
    /// Whether it is the first, when it has `Mark::CrossProduct`.
    pub cross_product: Option<bool>,
    /// Those not told by the fields above.
    pub marks: Vec<Mark>,
    /// The global that the instruction's last relocation names, and that field's offset in it.
    pub global: Option<(Tag, u32)>,
    pub function: Option<Arc<FunctionNotes>>,
}

/// A C function.
pub(crate) struct FunctionNotes {
    pub code: Range<u64>,
    pub body_start: u64,
    pub frame_size: u32,
    /// Each variable's offset from the frame's base.
    pub offsets: Vec<i32>,
    /// The variables of inner blocks for which entering or leaving the block matters.
    pub scoped: Vec<Scoped>,
    /// Where their blocks start and end, in order, each with its variable's index in `scoped`.
    edges: Vec<(u64, usize)>,
}

pub(crate) struct Scoped {
    pub variable: u32,
    pub code: Range<u64>,
    /// How many bytes become unset when the block is entered.
    pub unset: u64,
    pub is_pointed_to: bool,
}

/// By first address.
#[derive(Default)]
pub(crate) struct Functions(BTreeMap<u64, Arc<FunctionNotes>>);

impl Functions {
    pub fn at(&mut self, site: Site) -> Option<Arc<FunctionNotes>> {
        let known = self.0.range(..=site.address).next_back().map(|(_, function)| function);
        if let Some(function) = known.filter(|function| function.code.contains(&site.address)) {
            return Some(function.clone());
        }
        let function = Arc::new(FunctionNotes::at(site)?);
        self.0.insert(function.code.start, function.clone());
        Some(function)
    }
}

impl FunctionNotes {
    fn at(site: Site) -> Option<FunctionNotes> {
        let (function, start) = site.function()?;
        let object = &site.module.object;
        let types = &object.debug.as_ref()?.types;
        let size = object.symbols[function.symbol].size;
        let first = site.offset - (site.address - start) as u32;
        let marks = &site.section.marks;
        let marks = marks[marks.partition_point(|&(at, _)| at < first)..].iter();
        let mut pointed_to = vec![false; function.variables.len()];
        for (_, mark) in marks.take_while(|&&(at, _)| u64::from(at - first) < size) {
            if let Mark::Local { variable, .. } | Mark::Dynamic { variable: Some(variable), .. } =
                mark
            {
                pointed_to[*variable as usize] = true;
            }
        }
        let mut scoped = Vec::new();
        for (index, variable) in function.variables.iter().enumerate() {
            let (scope, body) = (&variable.scope, &function.body);
            let needs_unsetting = matches!(variable.place, Place::Frame(_))
                && !variable.has_initializer
                && (scope.start > body.start || scope.end < body.end);
            let is_pointed_to = pointed_to[index] && scope.end < body.end;
            if variable.role == Role::Local && (needs_unsetting || is_pointed_to) {
                scoped.push(Scoped {
                    variable: index as u32,
                    code: start + u64::from(scope.start)..start + u64::from(scope.end),
                    unset: if needs_unsetting { types.size(variable.ty) } else { 0 },
                    is_pointed_to,
                });
            }
        }
        let ends = |(index, it): (usize, &Scoped)| [(it.code.start, index), (it.code.end, index)];
        let mut edges: Vec<_> = scoped.iter().enumerate().flat_map(ends).collect();
        edges.sort_unstable();
        let offset = |(Place::Frame(offset) | Place::Indirect(offset))| offset;
        Some(FunctionNotes {
            code: start..start + size,
            body_start: start + u64::from(function.body.start),
            frame_size: function.frame_size,
            offsets: function.variables.iter().map(|variable| offset(variable.place)).collect(),
            scoped,
            edges,
        })
    }

    /// The variables that going from one instruction to another may affect: mostly none.
    pub fn scoped_between(&self, from: u64, to: u64) -> impl Iterator<Item = &Scoped> {
        let ahead = &self.edges[self.edges.partition_point(|&(edge, _)| edge <= from.min(to))..];
        let passed = ahead.iter().take_while(move |&&(edge, _)| edge <= from.max(to));
        passed.map(|&(_, index)| &self.scoped[index])
    }

    /// Whether going from one instruction to another unsets or ends any variable.
    pub fn crosses_scope(&self, from: u64, to: u64) -> bool {
        let mut scoped = self.scoped_between(from, to);
        scoped.any(|scoped| scoped.is_entered(from, to) || scoped.is_left(from, to))
    }
}

impl Scoped {
    pub fn is_entered(&self, from: u64, to: u64) -> bool {
        self.unset > 0 && !self.code.contains(&from) && self.code.contains(&to)
    }

    pub fn is_left(&self, from: u64, to: u64) -> bool {
        self.is_pointed_to && self.code.contains(&from) && !self.code.contains(&to)
    }
}

impl Notes {
    pub fn at(machine: &Machine, functions: &mut Functions, address: u64, length: u32) -> Notes {
        let language = machine.language_at(address);
        let reading = if language == Language::C { Reading::Use } else { Reading::Copy };
        let mut notes = Notes {
            language,
            host: None,
            reading,
            signed: false,
            cross_product: None,
            marks: Vec::new(),
            global: None,
            function: None,
        };
        let Some(site) = machine.image.site(address) else { return notes };
        for mark in site.marks() {
            match mark {
                Mark::Host(number) => notes.host = Some(number),
                Mark::Copy => notes.reading = Reading::Copy,
                Mark::BitField => notes.reading = Reading::Some,
                Mark::Signed => notes.signed = true,
                Mark::CrossProduct { is_first } => notes.cross_product = Some(is_first),
                _ => notes.marks.push(mark),
            }
        }
        if language == Language::C {
            notes.function = functions.at(site);
            let relocations = &site.section.relocations;
            let before_end =
                relocations.partition_point(|field| field.offset < site.offset + length);
            notes.global = relocations[..before_end].last().and_then(|field| {
                let tag = machine.global_named_by(site.module, site.section_index, field);
                Some((tag, field.offset.checked_sub(site.offset)?))
            });
        }
        notes
    }

    pub fn is_assembly(&self) -> bool {
        matches!(self.language, Language::Assembly(_))
    }
}
