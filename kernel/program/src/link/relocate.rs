//! Fills in the fields that hold addresses.

use super::tables::{self, Tables};
use super::{place, resolve};
use crate::diagnostic::Diagnostic;
use crate::image::Image;
use crate::object::{Definition, Object, Relocation, RelocationKind, Section};
use crate::target::Target;

/// In modules older than `first_new`, writable sections hold the live process's values and are
/// left alone.
pub(super) fn relocate(
    image: &mut Image,
    modules: &[usize],
    first_new: usize,
    tables: &Tables,
) -> Result<(), Vec<Diagnostic>> {
    let mut errors = Vec::new();
    let (got, first_slot) = (tables.got(image), tables.first_slot(image));
    for &index in modules {
        let object = image.modules[index].object.clone();
        let by_name: Vec<Option<u64>> = (object.symbols.iter())
            .map(|symbol| {
                let is_named = symbol.is_found_by_name();
                is_named.then(|| address_named(image, index, &symbol.name, tables)).flatten()
            })
            .collect();
        let mut slots = Vec::new();
        let module = image.modules.change(index);
        for (number, symbol) in object.symbols.iter().enumerate() {
            if let Definition::Undefined | Definition::Common { .. } = symbol.definition {
                module.symbol_addresses[number] = by_name[number].unwrap_or(0);
            }
        }

        for (number, section) in object.sections.iter().enumerate() {
            if index < first_new && section.permissions.write {
                continue;
            }
            for relocation in &section.relocations {
                // An object's own global may have been replaced, by a later or a stronger one.
                let own = module.symbol_addresses[relocation.symbol];
                let address = by_name[relocation.symbol].unwrap_or(own);
                let field = module.section_addresses[number] + u64::from(relocation.offset);
                let mut slot = || {
                    let offset = tables.slot_offset((index, relocation.symbol), object.target);
                    slots.push((offset, address));
                    first_slot + offset
                };
                let (value, base) = match relocation.kind {
                    RelocationKind::Absolute => (address, 0),
                    RelocationKind::Relative => (address, field),
                    RelocationKind::GotSlotRelative => (slot(), field),
                    RelocationKind::GotSlotOffset => (slot(), got),
                    RelocationKind::GotOffset => (address, got),
                };
                let value = value.wrapping_sub(base).wrapping_add_signed(relocation.addend);
                if !fits(object.target, relocation, value as i64) {
                    errors.push(does_not_fit(&object, section, relocation));
                }
                let (start, size) = (relocation.offset as usize, usize::from(relocation.size));
                module.contents[number][start..start + size]
                    .copy_from_slice(&value.to_le_bytes()[..size]);
            }
        }
        tables.fill_slots(image, &slots);
    }
    if errors.is_empty() { Ok(()) } else { Err(errors) }
}

/// A library function's address, as the program sees it, is that of its PLT entry.
fn address_named(image: &Image, user: usize, name: &str, tables: &Tables) -> Option<u64> {
    if name == tables::GOT {
        return Some(tables.got(image));
    }
    let user = &image.modules[user];
    let Some(found) = resolve::find(image, user.object.language, name) else {
        return place::boundary(image, name);
    };
    if !user.shared && tables::is_imported(image, found) {
        return image
            .imports
            .iter()
            .find(|import| *import.name == *name)
            .map(|import| import.entry);
    }
    Some(image.modules[found.0].symbol_addresses[found.1])
}

fn fits(target: Target, relocation: &Relocation, value: i64) -> bool {
    let bits = 8 * u32::from(relocation.size);
    if u64::from(relocation.size) >= target.word() {
        return true;
    }
    let limit = if relocation.kind == RelocationKind::Absolute { bits } else { bits - 1 };
    (-(1 << (bits - 1))..1 << limit).contains(&value)
}

fn does_not_fit(object: &Object, section: &Section, relocation: &Relocation) -> Diagnostic {
    let name = &object.symbols[relocation.symbol].name;
    let bits = 8 * relocation.size;
    let span = section.line_at(relocation.offset).map(|line| line.location.span());
    Diagnostic::error(
        span,
        format!("the address of `{name}` does not fit in this {bits}-bit field"),
    )
}
