//! The PLT and the GOT, through which a program reaches libc and finds addresses.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::resolve;
use crate::image::{Image, Import};
use crate::library::RESOLVER;
use crate::object::{
    Binding, Definition, Language, Object, RelocationKind, Section, SectionKind, Symbol,
};
use crate::target::Target;

pub(super) const GOT: &str = "_GLOBAL_OFFSET_TABLE_";

const PLT_SECTION: usize = 0;
const GOT_PLT_SECTION: usize = 1;
const GOT_SECTION: usize = 2;
const ENTRY_SIZE: u64 = 16;
/// The dynamic linker's words at the start of `.got.plt`; the third is the resolver's address.
const RESERVED_SLOTS: u64 = 3;

/// The tables of one link. Each cell that a live process takes brings its own.
#[derive(Default)]
pub(super) struct Tables {
    module: Option<usize>,
    /// The library functions that get a PLT entry, with their module and symbol.
    imports: Vec<(Arc<str>, (usize, usize))>,
    /// The number of each `.got` slot, by the module and symbol that use it.
    slots: FxHashMap<(usize, usize), u64>,
}

/// Whether code outside libc's mapping reaches this definition through the PLT.
pub(super) fn is_imported(image: &Image, (module, symbol): (usize, usize)) -> bool {
    let module = &image.modules[module];
    module.shared
        && matches!(module.object.symbols[symbol].definition, Definition::At { section, .. }
            if module.object.sections[section].kind == SectionKind::Text)
}

impl Tables {
    /// Adds a module with room for what these modules need, if they need anything.
    pub(super) fn add(image: &mut Image, users: &[usize]) -> Tables {
        let mut tables = Tables::default();
        let mut names_got = false;
        for &user in users.iter().filter(|&&user| !image.modules[user].shared) {
            let object = &image.modules[user].object;
            for relocation in object.sections.iter().flat_map(|section| &section.relocations) {
                let symbol = &object.symbols[relocation.symbol];
                names_got |= symbol.name == GOT || relocation.kind == RelocationKind::GotOffset;
                if let RelocationKind::GotSlotRelative | RelocationKind::GotSlotOffset =
                    relocation.kind
                {
                    let next = tables.slots.len() as u64;
                    tables.slots.entry((user, relocation.symbol)).or_insert(next);
                }
                if symbol.definition == Definition::Undefined
                    && let Some(found) = resolve::find(image, object.language, &symbol.name)
                    && is_imported(image, found)
                    && !image.imports.iter().any(|import| *import.name == symbol.name)
                    && !tables.imports.iter().any(|(name, _)| **name == symbol.name)
                {
                    tables.imports.push((symbol.name.as_str().into(), found));
                }
            }
        }
        if names_got || !tables.slots.is_empty() || !tables.imports.is_empty() {
            tables.module = Some(image.push(Arc::new(tables.object(image.target)), false));
        }
        tables
    }

    fn object(&self, target: Target) -> Object {
        let section = |name: &str, kind, size: u64| Section {
            name: name.to_owned(),
            align: if kind == SectionKind::Text { ENTRY_SIZE } else { target.word() },
            size,
            bytes: vec![0; size as usize],
            ..Section::new(kind)
        };
        let symbol = |name: String, section, offset, size| Symbol {
            name,
            binding: Binding::Local,
            definition: Definition::At { section, offset },
            size,
            location: None,
        };
        let count = self.imports.len() as u64;
        let mut symbols = vec![symbol(GOT.to_owned(), GOT_PLT_SECTION, 0, 0)];
        symbols.extend((count > 0).then(|| symbol(".plt".to_owned(), PLT_SECTION, 0, ENTRY_SIZE)));
        for (number, (name, _)) in (0..).zip(&self.imports) {
            let slot = (RESERVED_SLOTS + number) * target.word();
            let entry = (number + 1) * ENTRY_SIZE;
            symbols.push(symbol(format!("{name}@plt"), PLT_SECTION, entry, ENTRY_SIZE));
            symbols.push(symbol(format!("{name}@got.plt"), GOT_PLT_SECTION, slot, target.word()));
        }
        Object {
            name: "the linker".to_owned(),
            target,
            language: Language::Library,
            sections: vec![
                section(".plt", SectionKind::Text, (count + u64::from(count > 0)) * ENTRY_SIZE),
                section(".got.plt", SectionKind::Data, (RESERVED_SLOTS + count) * target.word()),
                section(".got", SectionKind::Data, self.slots.len() as u64 * target.word()),
            ],
            symbols,
            debug: None,
        }
    }

    fn address(&self, image: &Image, section: usize) -> u64 {
        self.module.map_or(0, |module| image.modules[module].section_addresses[section])
    }

    pub(super) fn got(&self, image: &Image) -> u64 {
        self.address(image, GOT_PLT_SECTION)
    }

    pub(super) fn first_slot(&self, image: &Image) -> u64 {
        self.address(image, GOT_SECTION)
    }

    /// How far from the first is the slot of this module's symbol.
    pub(super) fn slot_offset(&self, user: (usize, usize), target: Target) -> u64 {
        self.slots.get(&user).map_or(0, |number| number * target.word())
    }

    /// Stores each address at its offset from the first slot.
    pub(super) fn fill_slots(&self, image: &mut Image, slots: &[(u64, u64)]) {
        let Some(module) = self.module else { return };
        let word = image.target.word() as usize;
        for &(offset, address) in slots {
            image.modules.change(module).contents[GOT_SECTION][offset as usize..][..word]
                .copy_from_slice(&address.to_le_bytes()[..word]);
        }
    }

    /// Writes the PLT's code, with each slot pointing back into its entry for lazy binding.
    pub(super) fn fill_plt(&self, image: &mut Image) {
        let Some(module) = self.module.filter(|_| !self.imports.is_empty()) else { return };
        let (target, word) = (image.target, image.target.word());
        let (plt, got) = (self.address(image, PLT_SECTION), self.got(image));
        let through = |opcode: [u8; 2], at: u64, slot: u64| {
            let next = if target == Target::X86_64 { at + 6 } else { 0 };
            opcode.into_iter().chain((slot.wrapping_sub(next) as u32).to_le_bytes())
        };
        const PUSH: [u8; 2] = [0xff, 0x35];
        const JUMP: [u8; 2] = [0xff, 0x25];
        const NOP: [u8; 4] = [0x0f, 0x1f, 0x40, 0x00];

        let mut code: Vec<u8> = through(PUSH, plt, got + word).collect();
        code.extend(through(JUMP, plt + 6, got + 2 * word).chain(NOP));
        let mut slots = vec![0, 0, image.address_of(RESOLVER).unwrap_or(0)];
        for (name, (owner, symbol)) in &self.imports {
            let (entry, slot) = (plt + code.len() as u64, got + slots.len() as u64 * word);
            code.extend(through(JUMP, entry, slot));
            code.push(0x68);
            code.extend((image.imports.len() as u32).to_le_bytes());
            code.push(0xe9);
            code.extend((plt.wrapping_sub(entry + ENTRY_SIZE) as u32).to_le_bytes());
            slots.push(entry + 6);
            let address = image.modules[*owner].symbol_addresses[*symbol];
            image.imports.push(Import { name: name.clone(), entry, slot, address });
        }
        let contents = &mut image.modules.change(module).contents;
        contents[PLT_SECTION] = code;
        contents[GOT_PLT_SECTION] = slots
            .iter()
            .flat_map(|slot| slot.to_le_bytes().into_iter().take(word as usize))
            .collect();
    }
}
