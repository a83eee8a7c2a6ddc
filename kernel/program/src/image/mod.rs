//! A linked program: objects with addresses, and look-ups by address and by name.

mod landmarks;
mod module;
mod placement;

use std::cmp::Reverse;
use std::ops::Range;
use std::sync::Arc;

pub use self::module::{Module, Modules};
pub use self::placement::{Placed, Placement};
use crate::SharedMap;
use crate::debug::{Function, Global};
use crate::link::{Rooms, Users};
use crate::mark::Mark;
use crate::object::{Language, Line, Section, SectionKind, Symbol};
use crate::source::Location;
use crate::target::{Syntax, Target};

/// A live process's image gains a few modules a cell, and loses those that nothing leads to. The
/// rest keep their index and addresses. A clone shares nearly everything.
#[derive(Clone, Debug)]
pub struct Image {
    pub target: Target,
    pub modules: Modules,
    pub placed: Placement,
    /// The library functions called through the PLT.
    pub imports: Vec<Import>,
    /// The user's global names.
    pub globals: Names,
    /// The library's, kept apart so that a user's `strlen` does not become libc's.
    pub library_globals: Names,
    /// Where the heap starts, on a page boundary.
    pub heap_start: u64,
    /// The older modules whose read-only sections the latest link gave new contents.
    pub relinked: Vec<usize>,
    pub(crate) rooms: Rooms,
    pub(crate) users: Users,
    // These spare each cell a pass over the modules of all the cells before it.
    pub(crate) assembly_syntax: Option<Syntax>,
    pub(crate) static_size: u64,
    /// By module and symbol, each variable's index in its unit's globals.
    pub(crate) variables: SharedMap<(Reverse<usize>, usize), usize>,
}

/// Each name's module and symbol.
pub type Names = SharedMap<Arc<str>, (usize, usize)>;

#[derive(Clone, Debug)]
pub struct Import {
    pub name: Arc<str>,
    /// The PLT entry, whose symbol is `name@plt`.
    pub entry: u64,
    /// The GOT slot, which the resolver fills with `address` at the first call.
    pub slot: u64,
    pub address: u64,
}

/// An address inside a section.
#[derive(Clone, Copy)]
pub struct Site<'a> {
    pub module_index: usize,
    pub module: &'a Module,
    pub section_index: usize,
    pub section: &'a Section,
    pub address: u64,
    pub offset: u32,
}

impl Image {
    pub fn site(&self, address: u64) -> Option<Site<'_>> {
        let placed = self.placed.at_or_below(address).filter(|it| address < it.range.end)?;
        let module = &self.modules[placed.module];
        Some(Site {
            module_index: placed.module,
            module,
            section_index: placed.section,
            section: &module.object.sections[placed.section],
            address,
            offset: (address - placed.range.start) as u32,
        })
    }

    /// Whether any of it is, or was, written in assembly.
    pub fn has_assembly(&self) -> bool {
        self.assembly_syntax.is_some()
    }

    /// That of the newest instructions written by hand.
    pub fn assembly_syntax(&self) -> Option<Syntax> {
        self.assembly_syntax
    }

    /// The bytes that its code and static data take.
    pub fn static_size(&self) -> u64 {
        self.static_size
    }

    /// C's named variables outside functions, but for replaced ones; the newest module's first.
    pub fn variables(&self) -> impl Iterator<Item = (&Module, &Global)> {
        self.variables.iter().filter_map(|&((Reverse(module), _), global)| {
            let module = &*self.modules[module];
            Some((module, &module.object.debug.as_ref()?.globals[global]))
        })
    }

    pub fn variable_count(&self) -> usize {
        self.variables.len()
    }

    /// Whether one of a module's variables has a name, which no later definition has taken.
    pub fn is_current(&self, module: &Module, variable: &Global) -> bool {
        let symbol = &module.object.symbols[variable.symbol];
        let address = module.symbol_addresses[variable.symbol];
        variable.is_named()
            && (!symbol.is_exported() || self.address_of(&symbol.name) == Some(address))
    }

    /// The same program, for show, with some modules in several parts. Each part must have all of
    /// its module's symbols, since names go on leading to the first.
    pub fn split(&self, parts_of: impl Fn(&Module) -> Option<Vec<Module>>) -> Image {
        let mut split = self.clone();
        let mut placed: Vec<Placed> = Vec::new();
        let mut wholes = std::collections::BTreeSet::new();
        for whole in self.modules.indices() {
            for part in parts_of(&self.modules[whole]).into_iter().flatten() {
                let module = if wholes.insert(whole) {
                    *split.modules.change(whole) = part;
                    whole
                } else {
                    split.modules.push(part)
                };
                let part = &split.modules[module];
                let place =
                    |section| Placed { range: part.section_range(section), module, section };
                placed.extend((0..part.object.sections.len()).map(place));
            }
        }
        let others = self.placed.iter().filter(|it| !wholes.contains(&it.module)).cloned();
        split.placed = placed.into_iter().chain(others).collect();
        split
    }

    pub fn location(&self, address: u64) -> Option<&Location> {
        self.site(address)?.line().map(|line| &line.location)
    }

    /// Whether the user wrote the code at this address.
    pub fn is_user_code(&self, address: u64) -> bool {
        self.site(address).is_some_and(|site| site.language() != Language::Library)
    }

    /// The address of a global name; or else of the newest local symbol of that name, or of
    /// the edge of a section, such as `__init_array_start`.
    pub fn address_of(&self, name: &str) -> Option<u64> {
        if let Some(&(module, symbol)) = self.globals.get(name).or(self.library_globals.get(name)) {
            return Some(self.modules[module].symbol_addresses[symbol]);
        }
        let local = self.modules.iter().rev().find_map(|module| module.address_of(name));
        local.or_else(|| crate::link::boundary(self, name))
    }

    /// The addresses that the program's sections of one kind span, libc's mapping apart.
    pub fn extent(&self, kind: SectionKind) -> Option<Range<u64>> {
        self.span_of(|module, section| !module.shared && section.kind == kind)
    }

    pub fn libc_extent(&self) -> Option<Range<u64>> {
        self.span_of(|module, _| module.shared)
    }

    fn span_of(&self, wanted: impl Fn(&Module, &Section) -> bool) -> Option<Range<u64>> {
        let is_wanted = |placed: &&Placed| {
            let module = &self.modules[placed.module];
            wanted(module, &module.object.sections[placed.section])
        };
        let first = self.placed.iter().find(is_wanted)?;
        Some(first.range.start..self.placed.iter().rfind(is_wanted)?.range.end)
    }
}

impl<'a> Site<'a> {
    pub fn language(self) -> Language {
        self.module.object.language
    }

    pub fn line(self) -> Option<&'a Line> {
        self.section.line_at(self.offset)
    }

    pub fn marks(self) -> impl Iterator<Item = Mark> {
        self.section.marks_at(self.offset)
    }

    /// The C function that holds the address, and the address of its first byte.
    pub fn function(self) -> Option<(&'a Function, u64)> {
        self.module.function_at(self.address)
    }

    /// The nearest shown symbol at or below the address, and how far below it is.
    pub fn symbol(self) -> Option<(&'a Symbol, u64)> {
        let section_start = self.address - u64::from(self.offset);
        let mut shown = (self.module.symbols_around(self.address).0)
            .take_while(|&(_, start)| start >= section_start)
            .filter(|(symbol, _)| symbol.is_shown() && symbol.is_in(self.section_index));
        let nearest = shown.next()?;
        // Of several names for one address, the first.
        let (symbol, start) = shown.take_while(|it| it.1 == nearest.1).last().unwrap_or(nearest);
        Some((symbol, self.address - start))
    }
}
