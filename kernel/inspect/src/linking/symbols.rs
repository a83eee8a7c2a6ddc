//! Each object's symbol table as `nm` lists it, and what the linker made of each name.

use program::Image;
use program::object::{Binding, Definition, Language, Object, SectionKind, Symbol};

use super::{COMMON, PerObject, per_object};
use crate::Limits;

#[derive(Clone, Debug)]
pub struct SymbolEntry {
    pub name: String,
    pub letter: char,
    pub section: Option<SectionKind>,
    /// The offset in its section, or the number that it stands for.
    pub value: Option<u64>,
    pub size: u64,
    /// In the linked program.
    pub address: Option<u64>,
    /// Where the linker found it, if not here.
    pub found: String,
}

pub fn symbols(image: &Image, limits: Limits) -> PerObject<SymbolEntry> {
    per_object(image, limits, 3 * limits.elements, |index| {
        let module = &image.modules[index];
        let is_used = used_symbols(&module.object);
        let listed = module.object.symbols.iter().enumerate().filter(|&(number, symbol)| {
            symbol.is_shown() && (symbol.definition != Definition::Undefined || is_used[number])
        });
        let entry = |(number, symbol): (usize, &Symbol)| {
            let (section, value) = match symbol.definition {
                Definition::At { section, offset } => {
                    (Some(module.object.sections[section].kind), Some(offset))
                }
                Definition::Absolute(number) => (None, Some(number as u64)),
                Definition::Undefined | Definition::Common { .. } => (None, None),
            };
            let address = module.symbol_addresses[number];
            let is_number = matches!(symbol.definition, Definition::Absolute(_));
            SymbolEntry {
                name: symbol.name.clone(),
                letter: letter(symbol, section),
                section,
                value,
                size: symbol.size,
                address: (address != 0 && !is_number && !is_stand_in(image, symbol, address))
                    .then_some(address),
                found: found(image, symbol, address),
            }
        };
        let mut entries: Vec<SymbolEntry> = listed.map(entry).collect();
        entries.sort_by(|a, b| a.name.cmp(&b.name));
        entries
    })
}

fn used_symbols(object: &Object) -> Vec<bool> {
    let mut is_used = vec![false; object.symbols.len()];
    for relocation in object.sections.iter().flat_map(|section| &section.relocations) {
        is_used[relocation.symbol] = true;
    }
    is_used
}

fn letter(symbol: &Symbol, section: Option<SectionKind>) -> char {
    let capital = match (symbol.definition, section) {
        (Definition::Undefined, _) if symbol.binding == Binding::Weak => return 'w',
        (Definition::Undefined, _) => return 'U',
        (Definition::Common { .. }, _) => return 'C',
        (_, Some(SectionKind::Text)) if symbol.binding == Binding::Weak => return 'W',
        _ if symbol.binding == Binding::Weak => return 'V',
        (_, Some(SectionKind::Text)) => 'T',
        (_, Some(SectionKind::Rodata)) => 'R',
        (_, Some(SectionKind::Data)) => 'D',
        (_, Some(SectionKind::Bss)) => 'B',
        (_, None) => 'A',
    };
    if symbol.binding == Binding::Local { capital.to_ascii_lowercase() } else { capital }
}

pub fn meaning_of_letter(letter: char) -> &'static str {
    match letter {
        'T' => "code in .text, which other files can use",
        't' => "code in .text, for this file only (static)",
        'R' => "a constant in .rodata, which other files can use",
        'r' => "a constant in .rodata, for this file only",
        'D' => "a variable with a first value, in .data, which other files can use",
        'd' => "a variable with a first value, in .data, for this file only (static)",
        'B' => "a variable that starts as zero, in .bss, which other files can use",
        'b' => "a variable that starts as zero, in .bss, for this file only (static)",
        'C' => "common: the linker gives all of this name one place in .bss",
        'A' | 'a' => "absolute: a number, which linking does not change",
        'W' | 'V' => "weak: used only if no other file defines the name",
        'w' => "undefined and weak: 0 if no file defines it",
        _ => "undefined: used here, and left for the linker to find",
    }
}

/// Definitions can be looked at before all that they use exists: each missing name is then linked
/// as an empty library member of that name.
fn is_stand_in(image: &Image, symbol: &Symbol, address: u64) -> bool {
    image.site(address).is_some_and(|site| {
        site.language() == Language::Library && site.module.object.name == symbol.name
    })
}

fn found(image: &Image, symbol: &Symbol, address: u64) -> String {
    let holder = |address| image.site(address).map(|site| &site.module.object);
    if is_stand_in(image, symbol, address) {
        return "not defined yet".to_owned();
    }
    if let Definition::At { .. } = symbol.definition {
        let current = image.address_of(&symbol.name).filter(|_| symbol.binding != Binding::Local);
        let other = current.filter(|&current| current != address).and_then(holder);
        return other.map(|object| format!("replaced by {}", object.name)).unwrap_or_default();
    }
    match holder(address) {
        _ if matches!(symbol.definition, Definition::Absolute(_)) => "",
        _ if address == 0 => "defined nowhere",
        _ if image.imports.iter().any(|import| import.entry == address) => {
            "in libc, through the PLT"
        }
        Some(object) if object.name == COMMON => "in .bss",
        Some(object) if object.language != Language::Library => {
            return format!("in {}", object.name);
        }
        Some(object) if object.name.starts_with("libc") => "copied from libc",
        _ if image.globals.contains_key(symbol.name.as_str()) => "a number from another file",
        _ => "made by the linker",
    }
    .to_owned()
}
