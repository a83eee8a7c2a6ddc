//! Gives sections and symbols their addresses.

use std::sync::Arc;

use crate::diagnostic::Diagnostic;
use crate::image::{Image, Placed};
use crate::object::{Definition, Language, Permissions, Section, SectionKind};
use crate::target::{PAGE_SIZE, Target};

/// The most that a program's code and static data may take together.
pub const MAX_STATIC_SIZE: u64 = 512 << 20;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Plan {
    Packed,
    Spaced,
}

/// Where a live process's four kinds of section start, and then its heap.
fn spaced_starts(target: Target) -> [u64; 5] {
    let text = target.addresses().text;
    let base = text & !0xff_ffff;
    [text, base + 0x200_0000, base + 0x400_0000, base + 0x800_0000, base + 0x3000_0000]
}

pub(super) fn spaced_heap_start(target: Target) -> u64 {
    spaced_starts(target)[4]
}

/// The same for libc's mapping.
const LIBC_STARTS: [u64; 5] = [0, 0x18_0000, 0x1d_0000, 0x1e_0000, 0x22_0000];

pub(super) fn place(image: &mut Image, first_new: usize, plan: Plan) -> Result<(), Diagnostic> {
    let sections = image.modules[first_new..].iter().flat_map(|module| &module.object.sections);
    let room = |section: &Section| section.size.saturating_add(section.align);
    image.static_size = sections.map(room).fold(image.static_size, u64::saturating_add);
    if image.static_size > MAX_STATIC_SIZE {
        let message = "the program's code and static data take more than the limit of 512 MiB";
        return Err(Diagnostic::error(None, message));
    }

    let addresses = image.target.addresses();
    place_spaced(image, first_new, true, LIBC_STARTS.map(|offset| addresses.libc + offset))?;
    if plan == Plan::Spaced {
        place_spaced(image, first_new, false, spaced_starts(image.target))?;
    } else {
        let mut cursor = Cursor { address: addresses.text, permissions: None };
        for kind in SectionKind::ALL {
            if kind == SectionKind::Data {
                // The page that `ld` gives to the dynamic linker's own tables.
                cursor.address = cursor.address.next_multiple_of(PAGE_SIZE) + PAGE_SIZE;
            }
            place_kind(image, first_new, false, kind, &mut cursor);
        }
        image.heap_start = cursor.address.next_multiple_of(PAGE_SIZE);
    }
    image.placed.sort_by_key(|placed| placed.range.start);

    for module in image.modules[first_new..].iter_mut().map(Arc::make_mut) {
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

struct Cursor {
    address: u64,
    /// Those of the section that ends here: other permissions need a page of their own.
    permissions: Option<Permissions>,
}

fn place_spaced(
    image: &mut Image,
    first_new: usize,
    shared: bool,
    starts: [u64; 5],
) -> Result<(), Diagnostic> {
    for (kind, room) in SectionKind::ALL.into_iter().zip(starts.windows(2)) {
        let old = &image.placed[..image.placed.partition_point(|p| p.module < first_new)];
        let below = &old[..old.partition_point(|p| p.range.start < room[1])];
        let last = below.last().filter(|p| p.range.start >= room[0]);
        let mut cursor = Cursor {
            address: last.map_or(room[0], |placed| placed.range.end),
            permissions: last.map(|placed| section_of(image, placed).permissions),
        };
        place_kind(image, first_new, shared, kind, &mut cursor);
        if cursor.address > room[1] {
            let (name, size) = (kind.name(), (room[1] - room[0]) >> 20);
            let message = format!("the live process's {name} is full: it has room for {size} MiB");
            let help = "`%reset` starts a new one; a cell with `main` runs in a process of its own";
            return Err(Diagnostic::error(None, message).with_help(help));
        }
    }
    Ok(())
}

fn place_kind(
    image: &mut Image,
    first_new: usize,
    shared: bool,
    kind: SectionKind,
    cursor: &mut Cursor,
) {
    let mut order = Vec::new();
    for (index, module) in image.modules.iter().enumerate().skip(first_new) {
        for (number, section) in module.object.sections.iter().enumerate() {
            if section.kind == kind && module.shared == shared {
                order.push((rank(section, module.object.language), index, number));
            }
        }
    }
    order.sort();
    for (_, index, number) in order {
        let module = Arc::make_mut(&mut image.modules[index]);
        let section = &module.object.sections[number];
        if section.size > 0 {
            if cursor.permissions.replace(section.permissions) != Some(section.permissions) {
                cursor.address = cursor.address.next_multiple_of(PAGE_SIZE);
            }
            cursor.address = cursor.address.next_multiple_of(section.align.max(1));
            let range = cursor.address..cursor.address + section.size;
            image.placed.push(Placed { range, module: index, section: number });
        }
        module.section_addresses[number] = cursor.address;
        cursor.address += section.size;
    }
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
