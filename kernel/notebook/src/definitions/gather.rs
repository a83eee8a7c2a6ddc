//! Collects the earlier definitions that a cell uses, as objects to link with it.

use std::collections::BTreeSet;
use std::sync::Arc;

use program::object::{Definition, Symbol};
use program::{Built, Diagnostic, Image, Object, Target};

use super::assembly::{Assembly, ENTRY_POINTS, Standing, with_standings};
use super::{Compiled, Definitions, Kind, Made, Surroundings, take};

/// The names that an object uses and does not define.
pub(super) fn needs(object: &Object) -> impl Iterator<Item = &str> {
    let relocations = object.sections.iter().flat_map(|section| &section.relocations);
    let used = relocations.map(|relocation| &object.symbols[relocation.symbol]);
    used.filter(|symbol| symbol.definition == Definition::Undefined).map(|symbol| &*symbol.name)
}

pub struct Gathered {
    /// The cell's own comes last, so that its names win.
    pub objects: Vec<Arc<Object>>,
    pub held: cc::Held,
}

impl Definitions {
    pub fn gather(&self, compiled: &Compiled, around: Surroundings) -> Built<Gathered> {
        let target = compiled.object.target;
        let is_live = matches!(compiled.kind, Kind::Statements | Kind::Instructions(_));
        let mut gatherer = self.gatherer(target, around);
        gatherer.image = around.live[target as usize].image.filter(|_| is_live);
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
        gatherer.want_replacements();
        gatherer.add(own);
        gatherer.finish()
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
        gatherer.finish()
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

impl Gatherer<'_> {
    /// Code that the live process holds must call the newest definitions, though this cell may not
    /// name them. The compiler sees to that where C calls C.
    fn want_replacements(&mut self) {
        let Some(image) = self.image else { return };
        let labels = self.definitions.labels.keys();
        self.wanted
            .extend(labels.filter(|name| image.globals.contains_key(name.as_str())).cloned());
        for object in image.assembly() {
            let is_linked =
                |it: &&Symbol| it.is_exported() || it.definition == Definition::Undefined;
            let names = object.symbols.iter().filter(is_linked).map(|symbol| &symbol.name);
            let is_live = |name: &&String| image.globals.contains_key(name.as_str());
            self.wanted
                .extend(names.filter(is_live).filter(|name| self.c.defines_symbol(name)).cloned());
        }
    }

    fn add(&mut self, object: Arc<Object>) {
        let exported = object.symbols.iter().filter(|symbol| symbol.is_exported());
        self.settled.extend(exported.map(|symbol| symbol.name.clone()));
        self.wanted.extend(needs(&object).map(str::to_owned));
        self.objects.push(object);
    }

    fn finish(mut self) -> Built<Gathered> {
        while !self.wanted.is_empty() {
            let mut c_names = Vec::new();
            for name in std::mem::take(&mut self.wanted) {
                if !self.settled.insert(name.clone()) {
                    continue;
                }
                match self.definitions.labels.get(&name) {
                    Some(assembly) if self.is_resident(&name, assembly) => {}
                    Some(assembly) => self.add_assembly(assembly),
                    None if self.c.defines_symbol(&name) => c_names.push(name),
                    None => {}
                }
            }
            self.add_c(&c_names);
        }
        self.objects.reverse();
        Built::new(Gathered { objects: self.objects, held: self.held }, self.diagnostics)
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
        let mut built = cc::compile_remembered(&names, &options, self.c, &self.held);
        // Warnings were shown when the cell that they are about ran.
        built.diagnostics.retain(Diagnostic::is_error);
        if let Some((object, held)) = take(built, &mut self.diagnostics) {
            self.held = held;
            if object.sections.iter().any(|section| section.size > 0) {
                self.add(Arc::new(object));
            }
        }
    }
}
