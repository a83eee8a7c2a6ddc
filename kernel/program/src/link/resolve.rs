//! Decides which definition each name means, taking library members as they are needed.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::{Linkage, Options, place, tables};
use crate::diagnostic::{Diagnostic, did_you_mean};
use crate::image::Image;
use crate::library::{Library, Lookup, RESOLVER};
use crate::object::{Binding, Definition, Language, Object, Section, SectionKind, Symbol};
use crate::source::Location;
use crate::target::Target;

/// Each undefined name's advice takes a search of all the names.
const MOST_ERRORS: usize = 50;

/// The module and symbol that a name means to code in this language.
pub(super) fn find(image: &Image, user: Language, name: &str) -> Option<(usize, usize)> {
    let (first, second) = match user {
        Language::Library => (&image.library_globals, &image.globals),
        _ => (&image.globals, &image.library_globals),
    };
    first.get(name).or_else(|| second.get(name)).copied()
}

/// Adds the objects, and the members they need, to the image. Lists as `relinked` the older modules
/// that use a name which now means something else.
pub(super) fn gather(
    image: &mut Image,
    objects: &[Arc<Object>],
    library: &dyn Library,
    options: Options,
) -> Result<(), Vec<Diagnostic>> {
    let first_new = image.modules.next_index();
    let mut gatherer = Gatherer {
        is_dynamic: options.linkage == Linkage::Dynamic && image.target != Target::Cs107,
        later_replaces: options.later_replaces,
        image,
        library,
        stale: BTreeSet::new(),
        errors: Vec::new(),
    };
    for object in objects {
        gatherer.add_object(object.clone());
    }
    gatherer.add_commons(objects);
    for root in options.roots {
        gatherer.need(root, None, Language::C);
    }
    gatherer.add_members(first_new);

    let Gatherer { image, stale, errors, .. } = gatherer;
    image.relinked = stale.into_iter().collect();
    if errors.is_empty() { Ok(()) } else { Err(errors) }
}

struct Gatherer<'a> {
    image: &'a mut Image,
    library: &'a dyn Library,
    is_dynamic: bool,
    later_replaces: bool,
    stale: BTreeSet<usize>,
    errors: Vec<Diagnostic>,
}

fn exported(object: &Object) -> impl Iterator<Item = (usize, &Symbol)> {
    object.symbols.iter().enumerate().filter(|(_, symbol)| symbol.is_exported())
}

impl Gatherer<'_> {
    fn add_object(&mut self, object: Arc<Object>) {
        let module = self.image.push(object.clone(), false);
        for (index, global) in object.debug.iter().flat_map(|unit| &unit.globals).enumerate() {
            if global.is_named()
                && global.function.is_none()
                && object.symbols[global.symbol].size > 0
            {
                self.image.variables.insert((Reverse(module), global.symbol), index);
            }
        }
        for (index, symbol) in exported(&object) {
            let name: Arc<str> = symbol.name.as_str().into();
            if let Some(&(old_module, old_index)) = self.image.globals.get(&name) {
                let old = &self.image.modules[old_module].object.symbols[old_index];
                if symbol.binding == Binding::Weak && old.binding == Binding::Global {
                    self.image.variables.remove(&(Reverse(module), index));
                    continue;
                }
                if old.binding == Binding::Global && !self.later_replaces {
                    self.errors.push(defined_twice(symbol, old));
                }
                self.image.variables.remove(&(Reverse(old_module), old_index));
            }
            self.stale.extend(self.image.users.of(&name));
            self.image.globals.insert(name, (module, index));
        }
    }

    /// Gives room to each `.comm` name that nothing defines, as large as its largest use.
    fn add_commons(&mut self, objects: &[Arc<Object>]) {
        let mut wanted: BTreeMap<&str, (&Symbol, u64, u64)> = BTreeMap::new();
        for symbol in objects.iter().flat_map(|object| &object.symbols) {
            if let Definition::Common { align } = symbol.definition
                && !self.image.globals.contains_key(&*symbol.name)
            {
                let room = wanted.entry(&symbol.name).or_insert((symbol, 0, 1));
                *room = (room.0, room.1.max(symbol.size), room.2.max(align));
            }
        }
        if wanted.is_empty() {
            return;
        }
        let mut bss = Section::new(SectionKind::Bss);
        let mut symbols = Vec::new();
        for (symbol, size, align) in wanted.into_values() {
            let offset = bss.size.checked_next_multiple_of(align).unwrap_or(u64::MAX);
            bss.size = offset.saturating_add(size);
            bss.align = bss.align.max(align);
            let definition = Definition::At { section: 0, offset };
            symbols.push(Symbol { binding: Binding::Global, definition, size, ..symbol.clone() });
        }
        self.add_object(Arc::new(Object {
            name: "COMMON".to_owned(),
            target: self.image.target,
            language: Language::Assembly(Default::default()),
            sections: vec![bss],
            symbols,
            debug: None,
        }));
    }

    /// Members join the list that this walks, so that what they need is taken too.
    fn add_members(&mut self, mut module: usize) {
        while let Some(object) = self.image.modules.get(module).map(|m| m.object.clone()) {
            let mut is_used = vec![false; object.symbols.len()];
            for relocation in object.sections.iter().flat_map(|section| &section.relocations) {
                is_used[relocation.symbol] = true;
            }
            for (symbol, _) in object.symbols.iter().zip(is_used).filter(|&(_, used)| used) {
                if symbol.definition == Definition::Undefined {
                    self.need(&symbol.name, Some(symbol), object.language);
                }
            }
            module += 1;
        }
    }

    fn need(&mut self, name: &str, symbol: Option<&Symbol>, user: Language) {
        let is_users = self.image.globals.contains_key(name);
        if self.image.library_globals.contains_key(name)
            || (is_users && user != Language::Library)
            || name == tables::GOT
        {
            return;
        }
        let span = symbol.and_then(|symbol| symbol.location.as_ref()).map(Location::span);
        match self.library.member(self.image.target, name) {
            Lookup::Shared(member) if self.is_dynamic => {
                self.add_member(member, true);
                self.need(RESOLVER, None, Language::Library);
            }
            Lookup::Shared(member) | Lookup::Joined(member) => self.add_member(member, false),
            _ if is_users || place::is_boundary(name) => {}
            _ if symbol.is_some_and(|symbol| symbol.binding == Binding::Weak) => {}
            Lookup::Refused(reason) => self.errors.push(Diagnostic::error(span, reason)),
            Lookup::Unknown if name == "main" => self.errors.push(
                Diagnostic::error(span, "the program has no `main`")
                    .with_help("a program starts at `main`, or in assembly at a global `_start`"),
            ),
            Lookup::Unknown if self.errors.len() >= MOST_ERRORS => {}
            Lookup::Unknown => {
                let error = Diagnostic::error(span, format!("undefined reference to `{name}`"));
                self.errors.push(error.with_help(self.help_for(name)));
            }
        }
    }

    fn add_member(&mut self, member: Arc<Object>, shared: bool) {
        let module = self.image.push(member.clone(), shared);
        for (index, symbol) in exported(&member) {
            if !self.image.library_globals.contains_key(&*symbol.name) {
                self.image.library_globals.insert(symbol.name.as_str().into(), (module, index));
            }
        }
    }

    fn help_for(&self, name: &str) -> String {
        let defines = |s: &Symbol| s.name == name && s.definition != Definition::Undefined;
        let mut objects = self.image.modules.iter().map(|module| &module.object);
        if let Some(owner) = objects.find(|object| object.symbols.iter().any(defines)) {
            let fix = match owner.language {
                Language::C => "remove `static`",
                _ => "declare it global there",
            };
            return format!("{} has a `{name}`, but keeps it to itself: {fix}", owner.name);
        }
        match did_you_mean(name, self.image.globals.keys().map(|known| &**known)) {
            Some(known) => format!("did you mean `{known}`?"),
            None => format!("`{name}` is used here, but nothing defines it"),
        }
    }
}

fn defined_twice(symbol: &Symbol, first: &Symbol) -> Diagnostic {
    let span = symbol.location.as_ref().map(Location::span);
    let error = Diagnostic::error(span, format!("multiple definition of `{}`", symbol.name));
    match &first.location {
        Some(location) => error.with_related(location.span(), "first defined here"),
        None => error,
    }
}
