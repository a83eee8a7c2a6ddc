//! Which of a live process's modules must be linked again when a name gets a new meaning.

use std::ops::Range;
use std::sync::Arc;

use crate::image::{Image, Module};
use crate::object::{Definition, Language, Object};
use crate::target::Target;
use crate::{SharedMap, cs107};

/// Each name with each module whose code or constants hold its address.
#[derive(Clone, Debug, Default)]
pub(crate) struct Users(SharedMap<(Arc<str>, usize), ()>);

impl Users {
    pub(super) fn add(&mut self, index: usize, module: &Module) {
        let Object { language, sections, symbols, .. } = &*module.object;
        if *language == Language::Library {
            return;
        }
        let mut is_added = vec![false; symbols.len()];
        for (number, section) in sections.iter().enumerate().filter(|it| !it.1.permissions.write) {
            for relocation in &section.relocations {
                let symbol = &symbols[relocation.symbol];
                if symbol.is_found_by_name()
                    && !module.runs_once(number, relocation.offset)
                    && !std::mem::replace(&mut is_added[relocation.symbol], true)
                {
                    self.0.insert((symbol.name.as_str().into(), index), ());
                }
            }
        }
    }

    pub(super) fn of<'a>(&'a self, name: &'a str) -> impl Iterator<Item = usize> {
        let entries = self.0.iter_from(&(name.into(), 0));
        entries.map_while(move |((used, module), ())| (**used == *name).then_some(*module))
    }
}

impl Image {
    /// Whether a live process has code that uses this name and may yet run.
    pub fn uses(&self, name: &str) -> bool {
        self.users.of(name).next().is_some()
    }
}

/// The section and offsets of a function's code, and on CS107 of its part of the constant pool.
pub(super) fn parts_of(object: &Object, function: usize) -> Vec<(usize, Range<u32>)> {
    let symbol = &object.symbols[function];
    let Definition::At { section, offset } = symbol.definition else { return Vec::new() };
    let code = offset as u32..(offset + symbol.size) as u32;
    let pool = (object.target == Target::Cs107)
        .then(|| cs107::pool_of(&object.sections[section].bytes, code.clone()));
    std::iter::once(code).chain(pool).map(|offsets| (section, offsets)).collect()
}
