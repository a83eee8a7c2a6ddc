//! Putting an image, and other mappings, into the address space.

use std::ops::Range;
use std::sync::Arc;

use program::Image;
use program::image::Module;
use program::object::{Definition, Language, Permissions, RelocationKind, SectionKind};
use program::target::PAGE_SIZE;

use crate::Machine;
use crate::memory::Region;
use crate::objects::{Moment, Object, Origin};
use crate::word::{Tag, Word};

fn whole_pages(range: Range<u64>) -> Range<u64> {
    range.start - range.start % PAGE_SIZE
        ..range.end.saturating_add(PAGE_SIZE - 1) / PAGE_SIZE * PAGE_SIZE
}

impl Machine {
    /// Takes an image that has grown from the one loaded: adds its new modules, and reloads the
    /// code and constants of old ones that the linker has patched.
    pub fn load_image(&mut self, image: Arc<Image>) {
        let old = std::mem::replace(&mut self.image, image.clone());
        for (module, before) in image.modules.iter().zip(&old.modules) {
            if !Arc::ptr_eq(module, before) {
                self.write_sections(module, |permissions| !permissions.write);
            }
        }
        self.load_modules(old.modules.len());
    }

    pub(crate) fn load_modules(&mut self, first: usize) {
        let image = self.image.clone();
        for placed in image.placed.iter().filter(|placed| placed.module >= first) {
            let section = &image.modules[placed.module].object.sections[placed.section];
            self.map_section(placed.range.clone(), section.permissions);
        }
        for (index, module) in image.modules.iter().enumerate().skip(first) {
            self.write_sections(module, |_| true);
            self.add_globals(index, module);
        }
        for module in image.modules.iter().skip(first) {
            self.tag_pointers_in_data(module);
        }
        self.forget_code();
    }

    /// A page that two sections share allows what either does.
    fn map_section(&mut self, range: Range<u64>, permissions: Permissions) {
        let range = whole_pages(range);
        let edges = [range.start, range.end - PAGE_SIZE]
            .map(|page| (page, self.memory.regions.at(page).map(|region| region.permissions)));
        if range.end - range.start <= PAGE_SIZE && edges[0].1 == Some(permissions) {
            return;
        }
        self.memory.map(Region { range, permissions, initialized: true });
        for (page, before) in edges {
            if let Some(before) = before.filter(|&before| before != permissions) {
                let permissions = Permissions {
                    write: before.write || permissions.write,
                    execute: before.execute || permissions.execute,
                };
                let range = page..page + PAGE_SIZE;
                self.memory.map(Region { range, permissions, initialized: true });
            }
        }
    }

    fn write_sections(&mut self, module: &Module, wanted: impl Fn(Permissions) -> bool) {
        for (index, section) in module.object.sections.iter().enumerate() {
            if wanted(section.permissions) {
                self.memory.write(module.section_addresses[index], &module.contents[index]);
            }
        }
    }

    fn add_globals(&mut self, index: usize, module: &Module) {
        if module.object.language != Language::C {
            return;
        }
        for (number, symbol) in module.object.symbols.iter().enumerate() {
            let Definition::At { section, .. } = symbol.definition else { continue };
            if symbol.size == 0 || module.object.sections[section].kind == SectionKind::Text {
                continue;
            }
            let start = module.symbol_addresses[number];
            let tag = self.objects.add(Object {
                range: start..start + symbol.size,
                origin: Origin::Global { module: index as u32, symbol: number as u32 },
                made: Moment::default(),
                ended: None,
                used_as: None,
            });
            Arc::make_mut(&mut self.globals).insert(start, tag);
        }
    }

    fn tag_pointers_in_data(&mut self, module: &Module) {
        let object = &module.object;
        for (section, start) in object.sections.iter().zip(&module.section_addresses) {
            if object.language != Language::C || section.kind == SectionKind::Text {
                continue;
            }
            for relocation in &section.relocations {
                let address = start + u64::from(relocation.offset);
                let tag = self.global_at(module.symbol_addresses[relocation.symbol]);
                if relocation.kind == RelocationKind::Absolute
                    && let Some(value) = self.peek_integer(address, self.word)
                {
                    self.memory.store(address, self.word, Word { value, tag });
                }
            }
        }
    }

    /// The tag of the global that starts at the address.
    pub(crate) fn global_at(&self, address: u64) -> Tag {
        self.globals.get(&address).copied().unwrap_or_default()
    }

    /// Maps the pages that hold the range. New ones are zero, which counts as initialized; those
    /// that were mapped keep their contents.
    pub fn map(&mut self, range: Range<u64>, permissions: Permissions) {
        if !range.is_empty() {
            let range = whole_pages(range);
            self.forget_code_in(&range);
            self.memory.map(Region { range, permissions, initialized: true });
        }
    }

    /// Unmaps the pages that hold the range.
    pub fn unmap(&mut self, range: Range<u64>) {
        if !range.is_empty() {
            let range = whole_pages(range);
            self.forget_code_in(&range);
            self.memory.unmap(range);
        }
    }

    /// In order of address.
    pub fn regions(&self) -> &[Region] {
        self.memory.regions.all()
    }

    pub fn permissions(&self, address: u64) -> Option<Permissions> {
        self.memory.regions.at(address).map(|region| region.permissions)
    }

    pub(crate) fn is_executable(&self, address: u64) -> bool {
        self.permissions(address).is_some_and(|permissions| permissions.execute)
    }
}
