//! Putting an image, and other mappings, into the address space.

use std::ops::Range;
use std::sync::Arc;

use program::Image;
use program::image::{Module, Placed};
use program::object::{Definition, Language, Permissions, Relocation, RelocationKind, SectionKind};
use program::target::PAGE_SIZE;

use crate::Machine;
use crate::memory::{Region, state};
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
        self.load_modules(old.modules.next_index());
        for module in image.relinked.iter().map(|&index| &image.modules[index]) {
            self.write_sections(module, |permissions| !permissions.write);
            self.tag_pointers_in_data(module, |permissions| !permissions.write);
        }
    }

    pub(crate) fn load_modules(&mut self, first: usize) {
        let image = self.image.clone();
        let new = (first..image.modules.next_index()).map(|index| (index, &*image.modules[index]));
        for (index, module) in new.clone() {
            for (number, section) in module.object.sections.iter().enumerate() {
                let range = module.section_range(number);
                if section.kind == SectionKind::Bss && first > 0 {
                    // An earlier cell may have overrun its own variable, as far as the page's end.
                    let size = range.end.min(range.start.next_multiple_of(PAGE_SIZE)) - range.start;
                    self.memory.fill(range.start, size as usize, Some(0), state::SET);
                }
                if !range.is_empty() {
                    self.map_section(range, section.permissions);
                }
            }
            self.write_sections(module, |_| true);
            self.add_globals(index, module);
        }
        new.for_each(|(_, module)| self.tag_pointers_in_data(module, |_| true));
        self.forget_code();
    }

    /// Takes an image that has lost these sections. A stray pointer into one then finds the data
    /// that it did or faults, and never runs code that is no longer kept linked.
    pub(crate) fn unload(&mut self, image: Arc<Image>, lost: &[Placed]) {
        /// Several of these are no instruction on any target.
        const NO_CODE: u8 = 0xff;
        let is_in_use = |page: u64| {
            image.placed.at_or_below(page + PAGE_SIZE - 1).is_some_and(|it| it.range.end > page)
        };
        for Placed { range, .. } in lost {
            let Range { mut start, mut end } = whole_pages(range.clone());
            start += PAGE_SIZE * u64::from(is_in_use(start));
            end -= PAGE_SIZE * u64::from(is_in_use(end - PAGE_SIZE));
            self.unmap(start..end);
            if self.is_executable(range.start) || self.is_executable(range.end - 1) {
                let size = (range.end - range.start) as usize;
                self.memory.fill(range.start, size, Some(NO_CODE), state::SET);
            }
        }
        let globals = self.globals.iter().copied();
        self.globals = globals.filter(|&(start, _)| image.site(start).is_some()).collect();
        self.image = image;
        self.share_pages();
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
            self.globals.insert(start, tag);
        }
    }

    fn tag_pointers_in_data(&mut self, module: &Module, wanted: impl Fn(Permissions) -> bool) {
        let object = &module.object;
        for (number, section) in object.sections.iter().enumerate() {
            let is_data = object.language == Language::C && section.kind != SectionKind::Text;
            if !is_data || !wanted(section.permissions) {
                continue;
            }
            for relocation in &section.relocations {
                let address = module.section_addresses[number] + u64::from(relocation.offset);
                let tag = self.global_named_by(module, number, relocation);
                if relocation.kind == RelocationKind::Absolute
                    && let Some(value) = self.peek_integer(address, self.word)
                {
                    self.memory.store(address, self.word, Word { value, tag });
                }
            }
        }
    }

    /// The tag of the global that a relocated field points into.
    pub(crate) fn global_named_by(
        &self,
        module: &Module,
        section: usize,
        field: &Relocation,
    ) -> Tag {
        let start = module.referent(section, field);
        start.and_then(|start| self.globals.get(&start)).copied().unwrap_or_default()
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

    /// The first of these bytes that the hardware would not let be read, or written.
    pub fn first_refused(&self, address: u64, size: u64, write: bool) -> Option<u64> {
        self.memory.regions.first_refused(address, size, write)
    }

    pub fn permissions(&self, address: u64) -> Option<Permissions> {
        self.memory.regions.at(address).map(|region| region.permissions)
    }

    pub(crate) fn is_executable(&self, address: u64) -> bool {
        self.permissions(address).is_some_and(|permissions| permissions.execute)
    }
}
