//! What each section of each object holds, before linking.

use program::Image;
use program::object::{Definition, Object, Permissions, Section, SectionKind};

use super::{PerObject, name_or_text, per_object};
use crate::Limits;
use crate::wording::count;

const MOST_BYTES: usize = 16;
const LONGEST_TEXT: usize = 40;

#[derive(Clone, Debug)]
pub struct SectionContents {
    pub name: String,
    pub kind: SectionKind,
    pub permissions: Permissions,
    pub size: u64,
    pub items: Vec<Item>,
    pub left_out: usize,
}

/// A function, variable or literal.
#[derive(Clone, Debug)]
pub struct Item {
    pub offset: u64,
    pub size: u64,
    pub name: String,
    /// The first few; `None` is one that the linker will fill in. Empty in `.bss`.
    pub bytes: Vec<Option<u8>>,
    /// What its relocations ask for.
    pub needs: String,
}

/// The four usual sections are listed even when empty, so that each object has the same shape.
pub fn sections(image: &Image, limits: Limits) -> PerObject<SectionContents> {
    per_object(image, limits, SectionKind::ALL.len().max(limits.elements), |index| {
        let object = &image.modules[index].object;
        let filled = object.sections.iter().enumerate().filter(|(_, section)| section.size > 0);
        let mut all: Vec<SectionContents> = filled
            .map(|(number, section)| contents(section, items(object, number), limits))
            .collect();
        for kind in SectionKind::ALL {
            if all.iter().all(|section| section.kind != kind) {
                all.push(contents(&Section::new(kind), Vec::new(), limits));
            }
        }
        all.sort_by_key(|section| section.kind);
        all
    })
}

fn contents(section: &Section, mut items: Vec<Item>, limits: Limits) -> SectionContents {
    let left_out = items.len().saturating_sub(limits.elements);
    items.truncate(limits.elements);
    let Section { ref name, kind, permissions, size, .. } = *section;
    SectionContents { name: name.clone(), kind, permissions, size, items, left_out }
}

fn items(object: &Object, number: usize) -> Vec<Item> {
    let section = &object.sections[number];
    let start = |(index, symbol): (usize, &program::object::Symbol)| match symbol.definition {
        Definition::At { section: its, offset } if its == number && offset < section.size => {
            (symbol.is_shown() || section.kind != SectionKind::Text).then_some((
                offset,
                !symbol.is_shown(),
                index,
            ))
        }
        _ => None,
    };
    let mut starts: Vec<_> = object.symbols.iter().enumerate().filter_map(start).collect();
    starts.sort();
    starts.dedup_by_key(|start| start.0);
    let ends = starts.iter().skip(1).map(|start| start.0).chain([section.size]);
    let item = |(&(offset, _, symbol), end): (&(u64, bool, usize), u64)| {
        let size =
            Some(object.symbols[symbol].size).filter(|&size| size > 0).unwrap_or(end - offset);
        let first = section.relocations.partition_point(|it| u64::from(it.offset) < offset);
        let inside = section.relocations[first..]
            .iter()
            .take_while(|it| u64::from(it.offset) < offset + size);
        let shown = section.bytes.iter().skip(offset as usize).take(MOST_BYTES.min(size as usize));
        let mut bytes: Vec<Option<u8>> = shown.copied().map(Some).collect();
        for relocation in inside.clone() {
            let field = bytes.iter_mut().skip((u64::from(relocation.offset) - offset) as usize);
            field.take(relocation.size.into()).for_each(|byte| *byte = None);
        }
        let needs = match (inside.clone().count(), inside.clone().next()) {
            (1, Some(only)) => {
                format!("needs the address of {}", name_or_text(object, only.symbol))
            }
            (0, _) => String::new(),
            (many, _) => format!("has {}", count(many as u64, "relocation")),
        };
        Item { offset, size, name: name_or_text(object, symbol), bytes, needs }
    };
    starts.iter().zip(ends).map(item).collect()
}

/// The bytes as a C string, if they are one. `size` is 0 when it is not known.
pub(super) fn as_text(bytes: &[u8], size: u64) -> Option<String> {
    let length = bytes.iter().position(|&byte| byte == 0)?;
    let text = str::from_utf8(&bytes[..length]).ok()?;
    let is_whole = if size == 0 { length > 0 } else { length as u64 + 1 == size };
    let is_text =
        is_whole && text.chars().all(|letter| !letter.is_control() || letter.is_whitespace());
    let start: String = text.chars().take(LONGEST_TEXT).collect();
    is_text.then(|| format!("{start:?}{}", if start.len() < length { "…" } else { "" }))
}
