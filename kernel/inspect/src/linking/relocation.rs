//! A few relocations, before and after the linker filled them in.

use std::ops::Range;

use program::image::Module;
use program::object::{Definition, Language, Relocation, RelocationKind};
use program::{Image, Location, Syntax};

use super::name_or_text;
use crate::listing::place_name;

#[derive(Clone, Debug)]
pub struct Patch {
    pub object: String,
    pub section: String,
    pub location: Option<Location>,
    pub symbol: String,
    /// Of the instruction, or of the field if it is data: in the section, and in the process.
    pub offset: u64,
    pub address: u64,
    pub before: Vec<u8>,
    pub after: Vec<u8>,
    /// Which of those bytes the linker wrote.
    pub field: Range<usize>,
    /// As it reads after linking; empty for data.
    pub instruction: String,
    pub is_relative: bool,
    pub addend: i64,
    /// The address that the field came to refer to, and its name.
    pub target: u64,
    pub target_name: String,
    pub value: i64,
}

pub(super) fn little_endian(bytes: &[u8]) -> u64 {
    bytes.iter().rev().fold(0, |number, &byte| number << 8 | u64::from(byte))
}

/// The most telling relative field and absolute one: those that lead out of their object, and best
/// to another of the user's.
pub(super) fn examples(image: &Image, modules: &[usize], symbol: Option<&str>) -> Vec<Patch> {
    let example = |kind: RelocationKind| {
        let all = modules.iter().rev().flat_map(|&module| {
            let module = &*image.modules[module];
            let sections = module.object.sections.iter().enumerate();
            sections.flat_map(move |(number, section)| {
                section.relocations.iter().map(move |it| (module, number, it))
            })
        });
        let wanted = all.filter(|(module, _, relocation)| {
            let name = &module.object.symbols[relocation.symbol].name;
            relocation.kind == kind
                && !name.is_empty()
                && symbol.is_none_or(|symbol| symbol == name)
        });
        let (module, section, relocation) = wanted.min_by_key(|(module, _, relocation)| {
            let symbol = &module.object.symbols[relocation.symbol];
            let is_users = symbol.is_shown() && image.globals.contains_key(symbol.name.as_str());
            (symbol.definition != Definition::Undefined, !is_users)
        })?;
        Some(patch(image, module, section, relocation))
    };
    [RelocationKind::Relative, RelocationKind::Absolute].into_iter().filter_map(example).collect()
}

fn patch(image: &Image, module: &Module, number: usize, relocation: &Relocation) -> Patch {
    let (object, section) = (&module.object, &module.object.sections[number]);
    let (start, linked) = (module.section_addresses[number], &module.contents[number]);
    let field =
        relocation.offset as usize..relocation.offset as usize + usize::from(relocation.size);
    let line = section.line_at(relocation.offset);
    let syntax =
        if let Language::Assembly(syntax) = object.language { syntax } else { Syntax::Att };
    let name = |address| place_name(image, address);
    let instruction = line.and_then(|line| {
        let (bytes, address) = (&linked[line.offset as usize..], start + u64::from(line.offset));
        let mut instructions = asm::disassemble(image.target, syntax, bytes, address, &name);
        instructions.find(|it| (it.address - start) as usize + it.length >= field.end)
    });
    let bytes = instruction.as_ref().map_or(field.clone(), |it| {
        let offset = (it.address - start) as usize;
        offset.min(field.start)..offset + it.length
    });
    let is_relative = relocation.kind == RelocationKind::Relative;
    let unused_bits = if is_relative { 64 - 8 * field.len() } else { 0 };
    let value = (little_endian(&linked[field.clone()]) << unused_bits) as i64 >> unused_bits;
    let base = if is_relative { start + field.start as u64 } else { 0 };
    let target = base.wrapping_add_signed(value.wrapping_sub(relocation.addend));
    let symbol = name_or_text(object, relocation.symbol);
    let is_import = image.imports.iter().any(|import| import.entry == target);
    Patch {
        object: object.name.clone(),
        section: section.name.clone(),
        location: line.filter(|_| instruction.is_some()).map(|line| line.location.clone()),
        target_name: if is_import { format!("{symbol}@plt") } else { symbol.clone() },
        symbol,
        offset: bytes.start as u64,
        address: start + bytes.start as u64,
        before: section.bytes[bytes.clone()].to_vec(),
        after: linked[bytes.clone()].to_vec(),
        field: field.start - bytes.start..field.end - bytes.start,
        instruction: instruction.map(|it| it.text).unwrap_or_default(),
        is_relative,
        addend: relocation.addend,
        target,
        value,
    }
}
