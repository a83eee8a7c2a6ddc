//! Chooses, or links, the image that a view of code looks at.

use std::sync::Arc;

use program::library::{Library, Lookup};
use program::object::{Binding, Definition, Language, Section, SectionKind, Symbol};
use program::{Built, Image, Object, Target, link};

use super::Session;
use crate::definitions::Surroundings;
use crate::error::CellError;
use crate::options::Options;

fn built<T>(built: Built<T>) -> Result<T, CellError> {
    built.value.ok_or(CellError::Compile(built.diagnostics))
}

impl Session {
    /// The names that a view is of, when it is not of the latest run's code: those defined since,
    /// or those of that run's cell if the flags ask for them to be built another way.
    pub(super) fn names_in_view(&self, flags: &Options) -> Result<Vec<&str>, CellError> {
        if !self.newly_defined.is_empty() {
            return Ok(self.newly_defined.iter().map(|name| &**name).collect());
        }
        let latest = self.latest()?;
        let ran_on = latest.run.latest().image().target;
        if flags.canary.is_none() && flags.target.is_none_or(|target| target == ran_on) {
            return Ok(Vec::new());
        }
        let names = latest.defined.iter().map(|name| &**name);
        let names: Vec<&str> = names.filter(|name| self.definitions.defines(name)).collect();
        if names.is_empty() { Err(CellError::NothingToRebuild) } else { Ok(names) }
    }

    /// What has been defined since the latest run, or else that run's program. `--link` links the
    /// same objects again, the other way.
    pub(super) fn linked_image(&self, flags: &Options) -> Result<Arc<Image>, CellError> {
        let names = self.names_in_view(flags)?;
        if !names.is_empty() {
            return self.image_with(&names, flags);
        }
        let image = self.latest()?.run.latest().image();
        if flags.link.is_none() {
            return Ok(image.clone());
        }
        let objects = image.modules.iter().map(|module| module.object.clone());
        let objects: Vec<_> = objects.filter(|it| it.language != Language::Library).collect();
        let roots: &[&str] = if image.address_of("main").is_some() { &["_start"] } else { &[] };
        built(link::link(image.target, &objects, &Lenient, flags.for_linking(roots))).map(Arc::new)
    }

    /// The latest run's image, where addresses are those that the diagrams show. If that does not
    /// hold these names as they are defined now, or the options ask for other code, they are
    /// linked afresh.
    pub(crate) fn image_with(
        &self,
        names: &[&str],
        flags: &Options,
    ) -> Result<Arc<Image>, CellError> {
        let options = self.settings.with(flags);
        let set = self.settings.with(&Options::default());
        let latest =
            self.latest.as_ref().filter(|latest| latest.was_set == (set.target, set.canary));
        let latest = latest.map(|latest| latest.run.latest().image());
        let is_current = |image: &&Arc<Image>| {
            self.newly_defined.is_empty()
                && flags.canary.is_none()
                && flags.target.is_none_or(|target| target == image.target)
                && names.iter().all(|name| self.is_up_to_date(image, name))
        };
        if let Some(image) = latest.filter(is_current) {
            return Ok(image.clone());
        }
        let written_for = names.iter().find_map(|name| self.definitions.target_of(name));
        let target = options.target.or(written_for).unwrap_or_default();
        let around = Surroundings::fresh(&options, &self.files);
        let objects = built(self.definitions.gather_named(names, target, around))?.objects;
        built(link::link(target, &objects, &Lenient, options.for_linking(&[]))).map(Arc::new)
    }

    /// A live process keeps the old form of a definition until something uses the new one.
    fn is_up_to_date(&self, image: &Image, name: &str) -> bool {
        let Some(wanted) = self.definitions.home_of(name) else { return true };
        let symbol = image.address_of(name).and_then(|address| image.site(address)?.symbol());
        symbol.and_then(|(symbol, _)| symbol.location.as_ref()).is_some_and(|linked| {
            std::iter::once(&wanted).chain(&self.failed).any(|it| Arc::ptr_eq(it, &linked.source))
        })
    }
}

/// libc, and an empty stand-in for any other name: code can be looked at before all that it calls
/// has been written.
struct Lenient;

impl Library for Lenient {
    fn member(&self, target: Target, name: &str) -> Lookup {
        let member = runtime::Libc.member(target, name);
        if member.is_found() {
            return member;
        }
        let definition = Definition::At { section: 0, offset: 0 };
        let symbol = Symbol {
            name: name.to_owned(),
            binding: Binding::Global,
            definition,
            size: 0,
            location: None,
        };
        Lookup::Joined(Arc::new(Object {
            name: name.to_owned(),
            target,
            language: Language::Library,
            sections: vec![Section { size: 4, align: 4, ..Section::new(SectionKind::Bss) }],
            symbols: vec![symbol],
            debug: None,
        }))
    }
}
