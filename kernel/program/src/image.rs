//! A linked program: objects with addresses, and look-ups by address and by name.

use std::ops::Range;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::debug::Function;
use crate::landmarks::Landmarks;
use crate::mark::Mark;
use crate::object::{Definition, Language, Line, Object, Section, SectionKind, Symbol};
use crate::source::Location;
use crate::target::Target;

/// A live process's image grows by a few modules a cell. Those it has keep their index and
/// addresses. They are the same `Arc` as in the image before, unless they use a name that was
/// replaced: then their read-only sections have new contents.
#[derive(Clone, Debug)]
pub struct Image {
    pub target: Target,
    pub modules: Vec<Arc<Module>>,
    /// Every section that is not empty, in order of address.
    pub placed: Vec<Placed>,
    /// The library functions called through the PLT.
    pub imports: Vec<Import>,
    /// The user's global names.
    pub globals: Names,
    /// The library's, kept apart so that a user's `strlen` does not become libc's.
    pub library_globals: Names,
    /// Where the heap starts, on a page boundary.
    pub heap_start: u64,
    /// These two spare each cell a pass over the modules of all the cells before it.
    pub(crate) assembly: Vec<Arc<Object>>,
    pub(crate) static_size: u64,
}

/// Each name's module and symbol.
pub type Names = FxHashMap<Arc<str>, (usize, usize)>;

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
    pub landmarks: Landmarks,
}

#[derive(Clone, Debug)]
pub struct Placed {
    pub range: Range<u64>,
    pub module: usize,
    pub section: usize,
}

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
        let placed = self.placed[..self.placed.partition_point(|p| p.range.start <= address)]
            .last()
            .filter(|placed| address < placed.range.end)?;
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

    /// The objects written in assembly, oldest first.
    pub fn assembly(&self) -> &[Arc<Object>] {
        &self.assembly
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

impl Module {
    /// Of a symbol that it defines.
    pub fn address_of(&self, name: &str) -> Option<u64> {
        let defines = |s: &Symbol| s.name == name && s.definition != Definition::Undefined;
        Some(self.symbol_addresses[self.object.symbols.iter().position(defines)?])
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
