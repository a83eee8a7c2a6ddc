//! An object with addresses, and an image's list of them.

use std::ops::{Index, Range};
use std::sync::Arc;

use super::landmarks::Landmarks;
use crate::SharedMap;
use crate::object::{Definition, Object, Relocation, RelocationKind, Symbol};

#[derive(Clone, Debug)]
pub struct Module {
    pub object: Arc<Object>,
    /// Whether it lies in libc's own mapping.
    pub shared: bool,
    pub section_addresses: Vec<u64>,
    /// Undefined symbols too, as they were resolved.
    pub symbol_addresses: Vec<u64>,
    /// Each section's bytes, relocated.
    pub contents: Vec<Vec<u8>>,
    pub(super) landmarks: Landmarks,
    /// The sections and offsets of a cell's loose code, which later definitions need not reach.
    pub(crate) run_once: Vec<(usize, Range<u32>)>,
}

impl Module {
    /// With no addresses yet.
    pub fn new(object: Arc<Object>, shared: bool) -> Module {
        Module {
            shared,
            section_addresses: vec![0; object.sections.len()],
            symbol_addresses: vec![0; object.symbols.len()],
            contents: object.sections.iter().map(|section| section.bytes.clone()).collect(),
            landmarks: Landmarks::default(),
            run_once: Vec::new(),
            object,
        }
    }

    /// Of a symbol that it defines.
    pub fn address_of(&self, name: &str) -> Option<u64> {
        let defines = |s: &Symbol| s.name == name && s.definition != Definition::Undefined;
        Some(self.symbol_addresses[self.object.symbols.iter().position(defines)?])
    }

    pub fn section_range(&self, section: usize) -> Range<u64> {
        let start = self.section_addresses[section];
        start..start + self.object.sections[section].size
    }

    /// What a relocated field leads to, less its addend. That is not the module's own symbol once
    /// a later one has replaced it. `None` for an offset from the GOT.
    pub fn referent(&self, section: usize, relocation: &Relocation) -> Option<u64> {
        let (start, size) = (relocation.offset as usize, usize::from(relocation.size));
        let mut bytes = [0; 8];
        bytes[..size].copy_from_slice(&self.contents[section][start..start + size]);
        let base = match relocation.kind {
            RelocationKind::Absolute => 0,
            RelocationKind::Relative | RelocationKind::GotSlotRelative => {
                self.section_addresses[section] + start as u64
            }
            RelocationKind::GotSlotOffset | RelocationKind::GotOffset => return None,
        };
        let address = u64::from_le_bytes(bytes).wrapping_add(base);
        Some(address.wrapping_sub_signed(relocation.addend) & u64::MAX >> (64 - 8 * size))
    }

    pub(crate) fn runs_once(&self, section: usize, offset: u32) -> bool {
        self.run_once.iter().any(|(its, offsets)| *its == section && offsets.contains(&offset))
    }
}

/// Oldest first. An index is never given twice, so a live process's have gaps.
#[derive(Clone, Debug, Default)]
pub struct Modules {
    by_index: SharedMap<usize, Arc<Module>>,
    next_index: usize,
}

impl Modules {
    pub fn count(&self) -> usize {
        self.by_index.len()
    }

    pub fn next_index(&self) -> usize {
        self.next_index
    }

    pub fn get(&self, index: usize) -> Option<&Arc<Module>> {
        self.by_index.get(&index)
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = &Arc<Module>> + Clone {
        self.by_index.values()
    }

    pub fn indices(&self) -> impl DoubleEndedIterator<Item = usize> + Clone {
        self.by_index.keys().copied()
    }

    pub(crate) fn push(&mut self, module: Module) -> usize {
        self.by_index.insert(self.next_index, Arc::new(module));
        self.next_index += 1;
        self.next_index - 1
    }

    pub(crate) fn change(&mut self, index: usize) -> &mut Module {
        Arc::make_mut(self.by_index.get_mut(&index).expect("a module of the image"))
    }

    pub(crate) fn retain(&mut self, keep: impl Fn(usize) -> bool) {
        self.by_index = self.by_index.iter().filter(|(index, _)| keep(*index)).cloned().collect();
    }
}

impl Index<usize> for Modules {
    type Output = Arc<Module>;

    fn index(&self, index: usize) -> &Arc<Module> {
        self.get(index).expect("a module of the image")
    }
}
