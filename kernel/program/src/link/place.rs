//! Gives sections and symbols their addresses.

use super::room::Cursor;
use crate::diagnostic::Diagnostic;
use crate::image::{Image, Placed};
use crate::object::{Definition, Language, Section, SectionKind};
use crate::target::PAGE_SIZE;

/// The most that a program's code and static data may take together.
pub const MAX_STATIC_SIZE: u64 = 512 << 20;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Plan {
    Packed,
    Spaced,
}

const HELP_WHEN_FULL: &str = "`%reset` starts a new live process; a cell with `main` has its own";

/// A module's index, and that of one of its sections.
type SectionIndex = (usize, usize);

pub(super) fn place(image: &mut Image, first_new: usize, plan: Plan) -> Result<(), Diagnostic> {
    let new = first_new..image.modules.next_index();
    let sections = new.clone().flat_map(|index| &image.modules[index].object.sections);
    let room = |section: &Section| section.size.saturating_add(section.align);
    image.static_size = sections.map(room).fold(image.static_size, u64::saturating_add);
    if image.static_size > MAX_STATIC_SIZE {
        let message = "the program's code and static data take more than the limit of 512 MiB";
        let error = Diagnostic::error(None, message);
        return Err(if first_new > 0 { error.with_help(HELP_WHEN_FULL) } else { error });
    }

    place_spaced(image, first_new, true)?;
    match plan {
        Plan::Spaced => place_spaced(image, first_new, false)?,
        Plan::Packed => place_packed(image),
    }
    for index in new {
        let module = image.modules.change(index);
        for (symbol, address) in module.object.symbols.iter().zip(&mut module.symbol_addresses) {
            *address = match symbol.definition {
                Definition::At { section, offset } => {
                    module.section_addresses[section].wrapping_add(offset)
                }
                Definition::Absolute(value) => value as u64,
                Definition::Undefined | Definition::Common { .. } => 0,
            };
        }
    }
    Ok(())
}

fn place_packed(image: &mut Image) {
    let mut cursor = Cursor::at(image.target.addresses().text);
    for kind in SectionKind::ALL {
        if kind == SectionKind::Data {
            // The page that `ld` gives to the dynamic linker's own tables.
            cursor.address = cursor.address.next_multiple_of(PAGE_SIZE) + PAGE_SIZE;
        }
        let order = in_order(image, 0, false, kind);
        cursor = place_from(image, &order, cursor);
    }
    image.heap_start = cursor.address.next_multiple_of(PAGE_SIZE);
}

fn place_spaced(image: &mut Image, first_new: usize, shared: bool) -> Result<(), Diagnostic> {
    for kind in SectionKind::ALL {
        let order = in_order(image, first_new, shared, kind);
        let section =
            |&(index, number): &SectionIndex| &image.modules[index].object.sections[number];
        let sections: Vec<&Section> = order.iter().map(section).collect();
        let room = image.rooms.of(shared, kind);
        room.find_place(&sections, &image.placed).ok_or_else(|| {
            let (name, size) = (kind.name(), room.size() >> 20);
            let message = format!("the live process's {name} is full: it has room for {size} MiB");
            Diagnostic::error(None, message).with_help(HELP_WHEN_FULL)
        })?;
        let start = room.cursor;
        image.rooms.of(shared, kind).cursor = place_from(image, &order, start);
    }
    Ok(())
}

/// The new sections of one kind, in libc's mapping or outside it.
fn in_order(image: &Image, first_new: usize, shared: bool, kind: SectionKind) -> Vec<SectionIndex> {
    let mut order = Vec::new();
    for index in first_new..image.modules.next_index() {
        let module = &image.modules[index];
        for (number, section) in module.object.sections.iter().enumerate() {
            if section.kind == kind && module.shared == shared {
                order.push((rank(section, module.object.language), index, number));
            }
        }
    }
    order.sort();
    order.into_iter().map(|(_, index, number)| (index, number)).collect()
}

fn place_from(image: &mut Image, order: &[SectionIndex], mut cursor: Cursor) -> Cursor {
    for &(index, section) in order {
        let module = image.modules.change(index);
        module.section_addresses[section] = cursor.take(&module.object.sections[section]);
        image.placed.insert(Placed {
            range: module.section_range(section),
            module: index,
            section,
        });
    }
    cursor
}

const ARRAYS: [&str; 2] = [".init_array", ".fini_array"];

/// As with `ld`: the tables, then start-up code, then the user's objects in order.
fn rank(section: &Section, language: Language) -> (bool, usize, u32) {
    let is_unusual = section.permissions != section.kind.permissions();
    for (group, array) in ARRAYS.iter().enumerate() {
        if let Some(priority) = section.name.strip_prefix(array) {
            return (false, group, priority.trim_start_matches('.').parse().unwrap_or(u32::MAX));
        }
    }
    let is_table = section.name.starts_with(".plt") || section.name.starts_with(".got");
    (is_unusual, ARRAYS.len(), u32::from(!is_table) + u32::from(language != Language::Library))
}

fn section_of<'a>(image: &'a Image, placed: &Placed) -> &'a Section {
    &image.modules[placed.module].object.sections[placed.section]
}

enum Boundary {
    StartOf(&'static str),
    EndOf(&'static str),
    After(SectionKind),
}

fn boundary_named(name: &str) -> Option<Boundary> {
    Some(match name {
        "__init_array_start" => Boundary::StartOf(ARRAYS[0]),
        "__init_array_end" => Boundary::EndOf(ARRAYS[0]),
        "__fini_array_start" => Boundary::StartOf(ARRAYS[1]),
        "__fini_array_end" => Boundary::EndOf(ARRAYS[1]),
        "etext" | "_etext" | "__etext" => Boundary::After(SectionKind::Text),
        "edata" | "_edata" | "__bss_start" => Boundary::After(SectionKind::Data),
        "end" | "_end" => Boundary::After(SectionKind::Bss),
        _ => return None,
    })
}

/// Whether this is one of the names that `ld` gives to the edges of sections.
pub(super) fn is_boundary(name: &str) -> bool {
    boundary_named(name).is_some()
}

pub(crate) fn boundary(image: &Image, name: &str) -> Option<u64> {
    let named =
        |prefix| image.placed.iter().filter(move |p| section_of(image, p).name.starts_with(prefix));
    let address = match boundary_named(name)? {
        Boundary::StartOf(prefix) => named(prefix).next().map(|placed| placed.range.start),
        Boundary::EndOf(prefix) => named(prefix).next_back().map(|placed| placed.range.end),
        Boundary::After(kind) => {
            let earlier = SectionKind::ALL.into_iter().filter(|&other| other <= kind);
            earlier.filter_map(|other| image.extent(other)).map(|extent| extent.end).max()
        }
    };
    Some(address.unwrap_or(image.heap_start))
}
