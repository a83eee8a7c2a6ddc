//! Collects the earlier definitions that a cell uses, as objects to link with it.

use std::collections::BTreeSet;
use std::sync::Arc;

use program::library::Library;
use program::object::{Definition, Language};
use program::{Built, Diagnostic, Image, Object, Target};

use super::assembly::{Assembly, ENTRY_POINTS, Standing, with_standings};
use super::{Compiled, Definitions, Kind, Made, Resident, Surroundings, take};

/// The names that an object uses and does not define.
pub(super) fn needs(object: &Object) -> impl Iterator<Item = &str> {
    let relocations = object.sections.iter().flat_map(|section| &section.relocations);
    let used = relocations.map(|relocation| &object.symbols[relocation.symbol]);
    used.filter(|symbol| symbol.definition == Definition::Undefined).map(|symbol| &*symbol.name)
}

pub struct Gathered {
    /// The cell's own comes last, so that its names win.
    pub objects: Vec<Arc<Object>>,
    /// Those of the live process, once it has these objects.
    pub holdings: Holdings,
}

/// How far a live process has kept up with the definitions.
#[derive(Clone, Default)]
pub struct Holdings {
    pub(super) held: cc::Held,
    /// Names that its code uses, and whose newest definitions could not be linked yet.
    overdue: Vec<String>,
}

impl Definitions {
    pub fn gather(&self, compiled: &Compiled, around: Surroundings) -> Built<Gathered> {
        let target = compiled.object.target;
        let is_live = matches!(compiled.kind, Kind::Statements | Kind::Instructions(_));
        let mut gatherer = self.gatherer(target, around);
        let live = around.live[target as usize].filter(|_| is_live);
        gatherer.image = live.map(|live| live.image);
        gatherer.held = compiled.held.clone();
        gatherer.own = compiled.defined.iter().map(|name| &**name).collect();
        let own = match &compiled.made {
            Made::C(definitions) => {
                gatherer.c = definitions;
                compiled.object.clone()
            }
            Made::Assembly(_) => with_standings(&compiled.object, |name| {
                let lasts = gatherer.own.contains(name);
                let is_entry = !is_live && ENTRY_POINTS.contains(&name);
                if lasts || is_entry { Standing::Current } else { Standing::Private }
            }),
        };
        if let Some(live) = live {
            gatherer.want_for_assembly(live);
        }
        gatherer.add(own);
        gatherer.complete();
        // Warnings were shown when the cell that they are about ran.
        gatherer.diagnostics.retain(Diagnostic::is_error);
        let overdue = live.map_or(Vec::new(), |live| gatherer.catch_up(live));
        gatherer.finish(overdue)
    }

    /// The objects that hold these remembered names and all that they use.
    pub fn gather_named(
        &self,
        names: &[&str],
        target: Target,
        around: Surroundings,
    ) -> Built<Gathered> {
        let mut gatherer = self.gatherer(target, around);
        gatherer.wanted.extend(names.iter().map(|&name| name.to_owned()));
        gatherer.complete();
        gatherer.finish(Vec::new())
    }

    fn gatherer<'a>(&'a self, target: Target, around: Surroundings<'a>) -> Gatherer<'a> {
        Gatherer {
            definitions: self,
            c: &self.c,
            target,
            around,
            image: None,
            own: BTreeSet::new(),
            held: cc::Held::default(),
            wanted: Vec::new(),
            settled: BTreeSet::new(),
            objects: Vec::new(),
            diagnostics: Vec::new(),
        }
    }
}

struct Gatherer<'a> {
    definitions: &'a Definitions,
    c: &'a cc::Definitions,
    target: Target,
    around: Surroundings<'a>,
    image: Option<&'a Image>,
    /// The names that the new cell defines.
    own: BTreeSet<&'a str>,
    held: cc::Held,
    wanted: Vec<String>,
    settled: BTreeSet<String>,
    objects: Vec<Arc<Object>>,
    diagnostics: Vec<Diagnostic>,
}

impl<'a> Gatherer<'a> {
    fn labels_since(&self, live: Resident<'a>) -> impl Iterator<Item = &'a str> + use<'a> {
        let names = self.definitions.labels.keys_unlike(&live.definitions.labels, Arc::ptr_eq);
        names.map(|name| &**name)
    }

    /// Assembly in the live process must call the newest definitions, and the newest assembly must
    /// be called, though this cell may not name them. The compiler sees to that where C calls C.
    fn want_for_assembly(&mut self, live: Resident<'a>) {
        let (image, c) = (live.image, self.c);
        let is_live = |name: &&str| image.globals.contains_key(*name);
        self.wanted.extend(self.labels_since(live).filter(is_live).map(str::to_owned));
        if !image.has_assembly() {
            return;
        }
        let was_label = |name: &str| live.definitions.labels.contains_key(name);
        if live.holdings.held.may_be_outdated(&live.definitions.c, c)
            || c.symbols_since(&live.definitions.c).any(|it| image.uses(it) || was_label(it))
        {
            let objects = image.modules.iter().map(|module| &module.object);
            let assembly = objects.filter(|it| matches!(it.language, Language::Assembly(_)));
            let symbols = assembly.flat_map(|it| &it.symbols).filter(|it| it.is_found_by_name());
            let names = symbols.map(|symbol| &*symbol.name).filter(is_live);
            self.wanted.extend(names.filter(|name| c.defines_symbol(name)).map(str::to_owned));
        }
    }

    /// The same for what the cell may reach through a pointer to a function. Since it may not, a
    /// definition that is not ready does not fail it. Gives the names of those.
    fn catch_up(&mut self, live: Resident<'a>) -> Vec<String> {
        let changed = self.labels_since(live).chain(self.c.symbols_since(&live.definitions.c));
        let mut names: BTreeSet<&str> = changed.collect();
        names.extend(live.holdings.overdue.iter().map(String::as_str));
        names.retain(|name| !self.settled.contains(*name) && live.image.uses(name));
        names.retain(|name| !self.add_if_ready(name, live.image));
        names.into_iter().map(str::to_owned).collect()
    }

    fn add_if_ready(&mut self, name: &str, image: &Image) -> bool {
        let mut trial = Gatherer {
            wanted: vec![name.to_owned()],
            objects: Vec::new(),
            diagnostics: Vec::new(),
            own: self.own.clone(),
            held: self.held.clone(),
            settled: self.settled.clone(),
            ..*self
        };
        trial.complete();
        let exists = |name: &str| {
            self.definitions.labels.contains_key(name)
                || self.c.defines_symbol(name)
                || self.own.contains(name)
                || image.globals.contains_key(name)
                || runtime::Libc.member(self.target, name).is_found()
        };
        let links =
            |object: &Arc<Object>| object.target == self.target && needs(object).all(exists);
        let is_ready = trial.diagnostics.is_empty() && trial.objects.iter().all(links);
        if is_ready {
            self.objects.extend(trial.objects);
            (self.held, self.settled) = (trial.held, trial.settled);
        }
        is_ready
    }

    fn add(&mut self, object: Arc<Object>) {
        let exported = object.symbols.iter().filter(|symbol| symbol.is_exported());
        self.settled.extend(exported.map(|symbol| symbol.name.clone()));
        self.wanted.extend(needs(&object).map(str::to_owned));
        self.objects.push(object);
    }

    /// Adds what is wanted, and all that that uses.
    fn complete(&mut self) {
        while !self.wanted.is_empty() {
            let mut c_names = Vec::new();
            for name in std::mem::take(&mut self.wanted) {
                if !self.settled.insert(name.clone()) {
                    continue;
                }
                match self.definitions.labels.get(&*name) {
                    Some(assembly) if self.is_resident(&name, assembly) => {}
                    Some(assembly) => self.add_assembly(assembly),
                    None if self.c.defines_symbol(&name) => c_names.push(name),
                    None => {}
                }
            }
            self.add_c(&c_names);
        }
    }

    fn finish(mut self, overdue: Vec<String>) -> Built<Gathered> {
        self.objects.reverse();
        let holdings = Holdings { held: self.held, overdue };
        Built::new(Gathered { objects: self.objects, holdings }, self.diagnostics)
    }

    fn is_resident(&self, name: &str, assembly: &Assembly) -> bool {
        let location = self.image.and_then(|image| {
            let &(module, symbol) = image.globals.get(name)?;
            image.modules[module].object.symbols[symbol].location.as_ref()
        });
        location.is_some_and(|location| Arc::ptr_eq(&location.source, &assembly.source))
    }

    fn add_assembly(&mut self, assembly: &Arc<Assembly>) {
        let built = assembly.object_for(self.target, self.around.files);
        let Some(object) = take(built, &mut self.diagnostics) else { return };
        let standing = |name: &str| match self.definitions.labels.get(name) {
            _ if self.own.contains(name) => Standing::Replaced,
            Some(owner) if Arc::ptr_eq(owner, assembly) => Standing::Current,
            Some(_) => Standing::Replaced,
            None if self.c.defines_symbol(name) && !ENTRY_POINTS.contains(&name) => {
                Standing::Replaced
            }
            None => Standing::Private,
        };
        self.add(with_standings(&object, standing));
    }

    fn add_c(&mut self, names: &[String]) {
        if names.is_empty() {
            return;
        }
        let names: Vec<&str> = names.iter().map(String::as_str).collect();
        let options = self.around.options.for_c(self.target);
        let built = cc::compile_remembered(&names, &options, self.c, &self.held);
        if let Some((object, held)) = take(built, &mut self.diagnostics) {
            self.held = held;
            if object.sections.iter().any(|section| section.size > 0) {
                self.add(Arc::new(object));
            }
        }
    }
}
