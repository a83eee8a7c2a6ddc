//! How sections were merged into segments, and where those lie in the process.

use std::ops::Range;

use machine::Machine;
use program::Image;
use program::image::Placed;
use program::object::{Language, Permissions, SectionKind};
use program::target::PAGE_SIZE;

use super::relocation::{self, Patch};
use super::{PerObject, per_object, users_modules};
use crate::Limits;

#[derive(Clone, Debug)]
pub struct Linked {
    /// Each object's sections, one piece for each kind.
    pub inputs: PerObject<Piece>,
    /// From low addresses to high.
    pub segments: Vec<Segment>,
    /// What else the process has, from low addresses to high.
    pub above: Vec<Mapping>,
    pub patches: Vec<Patch>,
    pub imports: Vec<Import>,
    pub imports_left_out: usize,
}

/// Sections of one kind and one origin that lie side by side.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Piece {
    pub section: String,
    pub kind: SectionKind,
    /// An object's name, or the names of library routines.
    pub origin: String,
    /// Which of the inputs it came from.
    pub input: Option<usize>,
    pub range: Range<u64>,
}

#[derive(Clone, Debug)]
pub struct Segment {
    pub permissions: Permissions,
    /// Whole pages.
    pub pages: Range<u64>,
    pub pieces: Vec<Piece>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mapping {
    Heap(u64),
    Libc(u64),
    /// Its top.
    Stack(u64),
}

/// A library function that is called through the PLT.
#[derive(Clone, Debug)]
pub struct Import {
    pub name: String,
    pub entry: u64,
    pub slot: u64,
    /// What the slot holds at the moment.
    pub target: u64,
    pub is_bound: bool,
}

/// `machine`, if there is one, runs this image and tells which GOT slots have been filled.
/// `symbol` picks the relocations to show.
pub fn linked(
    image: &Image,
    machine: Option<&Machine>,
    symbol: Option<&str>,
    limits: Limits,
) -> Linked {
    let (shown, _) = users_modules(image, limits);
    let segments = segments(image, &shown);
    let inputs = per_object(image, limits, usize::MAX, |module| {
        let input = shown.iter().position(|&it| it == module);
        let pieces = segments.iter().flat_map(|segment| &segment.pieces);
        pieces.filter(|piece| piece.input == input).cloned().collect()
    });
    let libc = image.libc_extent().filter(|_| !image.imports.is_empty());
    let mut above = vec![Mapping::Heap(image.heap_start)];
    above.extend(libc.map(|libc| Mapping::Libc(libc.start)));
    above.push(Mapping::Stack(image.target.addresses().stack_top));
    let import = |import: &program::image::Import| {
        let site = image.site(import.slot)?;
        let linked = &site.module.contents[site.section_index][site.offset as usize..];
        let linked = relocation::little_endian(&linked[..image.target.word() as usize]);
        let target =
            machine.and_then(|it| crate::value::memory::word(it, import.slot)).unwrap_or(linked);
        let (entry, slot) = (import.entry, import.slot);
        Some(Import {
            name: import.name.to_string(),
            entry,
            slot,
            target,
            is_bound: target == import.address,
        })
    };
    Linked {
        inputs,
        segments,
        above,
        patches: relocation::examples(image, &shown, symbol),
        imports: image.imports.iter().take(limits.elements).filter_map(import).collect(),
        imports_left_out: image.imports.len().saturating_sub(limits.elements),
    }
}

fn segments(image: &Image, shown: &[usize]) -> Vec<Segment> {
    let mut segments: Vec<Segment> = Vec::new();
    for placed in image.placed.iter().filter(|placed| !image.modules[placed.module].shared) {
        let permissions = image.modules[placed.module].object.sections[placed.section].permissions;
        let Range { start, end } = placed.range;
        let pages = start / PAGE_SIZE * PAGE_SIZE..end.next_multiple_of(PAGE_SIZE);
        let piece = piece(image, placed, shown);
        match segments.last_mut() {
            Some(last) if last.permissions == permissions && pages.start <= last.pages.end => {
                last.pages.end = pages.end;
                add_piece(&mut last.pieces, piece);
            }
            _ => segments.push(Segment { permissions, pages, pieces: vec![piece] }),
        }
    }
    segments
}

fn piece(image: &Image, placed: &Placed, shown: &[usize]) -> Piece {
    let object = &image.modules[placed.module].object;
    let section = &object.sections[placed.section];
    let input = shown.iter().position(|&module| module == placed.module);
    let is_table = section.name.starts_with(".plt") || section.name.starts_with(".got");
    let origin = match object.symbols.iter().find(|symbol| symbol.is_shown()) {
        _ if input.is_some() || is_table || object.name == super::COMMON => object.name.clone(),
        Some(symbol) if object.language == Language::Library => symbol.name.clone(),
        _ => "earlier cells".to_owned(),
    };
    let name = if is_table { &section.name } else { section.kind.name() };
    Piece {
        section: name.to_owned(),
        kind: section.kind,
        origin,
        input,
        range: placed.range.clone(),
    }
}

/// Library routines that lie side by side make one piece.
fn add_piece(pieces: &mut Vec<Piece>, new: Piece) {
    match pieces.last_mut() {
        Some(last) if (&last.section, last.input) == (&new.section, new.input) => {
            last.range.end = new.range.end;
            if !last.origin.split(", ").any(|name| name == new.origin) {
                last.origin = format!("{}, {}", last.origin, new.origin);
            }
        }
        _ => pieces.push(new),
    }
}
