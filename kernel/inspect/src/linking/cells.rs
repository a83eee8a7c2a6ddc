//! A C cell is compiled together with the earlier definitions that it uses. This takes such an
//! object apart again, into one for each cell, with every byte left at its address.

use std::ops::Range;
use std::sync::Arc;

use program::image::Module;
use program::object::{Binding, Definition, Line, Object, Relocation, Section, Symbol};
use program::{Image, Source};

/// Some bytes of a section, and the cell that they came from.
struct Stretch<'a> {
    section: usize,
    range: Range<u64>,
    cell: &'a str,
}

pub fn by_cell(image: &Image, is_cell: impl Fn(&Source) -> bool) -> Image {
    image.split(|module| {
        let stretches = stretches(&module.object, &is_cell);
        let mut cells: Vec<&str> = stretches.iter().map(|stretch| stretch.cell).collect();
        cells.sort_by_key(|name| (name.len(), *name));
        cells.dedup();
        let part_of = |&cell: &&str| {
            let own: Vec<&Stretch> = stretches.iter().filter(|it| it.cell == cell).collect();
            part(module, cell, &own)
        };
        (cells.len() > 1).then(|| cells.iter().map(part_of).collect())
    })
}

/// Each definition's stretch lasts until the next one's.
fn stretches<'a>(object: &'a Object, is_cell: impl Fn(&Source) -> bool) -> Vec<Stretch<'a>> {
    let Some(unit) = &object.debug else { return Vec::new() };
    let functions = unit.functions.iter().map(|it| (it.symbol, &it.location.source));
    let globals = unit.globals.iter().map(|it| (it.symbol, &it.location.source));
    let start = |(symbol, source): (usize, &'a Arc<Source>)| match object.symbols[symbol].definition
    {
        Definition::At { section, offset } if is_cell(source) => {
            Some((section, offset, source.name.as_str()))
        }
        _ => None,
    };
    let mut starts: Vec<_> = functions.chain(globals).filter_map(start).collect();
    starts.sort();
    starts.dedup_by_key(|&mut (section, _, cell)| (section, cell));
    let mut stretches = Vec::new();
    for (section, Section { size, .. }) in object.sections.iter().enumerate() {
        let mut inside = starts.iter().filter(|start| start.0 == section);
        let mut open = (0, inside.next().map_or(object.name.as_str(), |first| first.2));
        for (end, next) in inside.map(|&(_, offset, cell)| (offset, cell)).chain([(*size, "")]) {
            stretches.push(Stretch { section, range: open.0..end, cell: open.1 });
            open = (end, next);
        }
    }
    stretches.retain(|stretch| !stretch.range.is_empty());
    stretches
}

fn part(module: &Module, cell: &str, stretches: &[&Stretch]) -> Module {
    let whole = &module.object;
    let symbol = |symbol: &Symbol| {
        let Definition::At { section, offset } = symbol.definition else { return symbol.clone() };
        match stretches.iter().position(|it| it.section == section && it.range.contains(&offset)) {
            Some(section) => {
                let offset = offset - stretches[section].range.start;
                Symbol { definition: Definition::At { section, offset }, ..symbol.clone() }
            }
            None => Symbol {
                definition: Definition::Undefined,
                binding: Binding::Global,
                size: 0,
                ..symbol.clone()
            },
        }
    };
    let object = Object {
        name: cell.to_owned(),
        target: whole.target,
        language: whole.language,
        sections: stretches.iter().map(|it| cut(&whole.sections[it.section], &it.range)).collect(),
        symbols: whole.symbols.iter().map(symbol).collect(),
        debug: None,
    };
    let address = |it: &&Stretch| module.section_addresses[it.section] + it.range.start;
    let contents = |it: &&Stretch| slice(&module.contents[it.section], &it.range);
    let mut part = Module::new(Arc::new(object), false);
    part.section_addresses = stretches.iter().map(address).collect();
    part.symbol_addresses = module.symbol_addresses.clone();
    part.contents = stretches.iter().map(contents).collect();
    part
}

/// Empty for `.bss`.
fn slice(bytes: &[u8], range: &Range<u64>) -> Vec<u8> {
    bytes.get(range.start as usize..range.end as usize).unwrap_or_default().to_vec()
}

fn cut(section: &Section, range: &Range<u64>) -> Section {
    let moved = |offset: u32| range.contains(&offset.into()).then(|| offset - range.start as u32);
    let relocation = |it: &Relocation| Some(Relocation { offset: moved(it.offset)?, ..*it });
    let line = |it: &Line| Some(Line { offset: moved(it.offset)?, ..it.clone() });
    Section {
        name: section.name.clone(),
        permissions: section.permissions,
        size: range.end - range.start,
        bytes: slice(&section.bytes, range),
        relocations: section.relocations.iter().filter_map(relocation).collect(),
        lines: section.lines.iter().filter_map(line).collect(),
        ..Section::new(section.kind)
    }
}
