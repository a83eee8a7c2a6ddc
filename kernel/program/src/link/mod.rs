//! The linker: objects and the library members they need, to an image.

mod place;
mod relocate;
mod resolve;
mod tables;

use std::sync::Arc;

use crate::diagnostic::{Built, Diagnostic};
use crate::image::{Image, Module, Names};
use crate::library::Library;
use crate::object::{Language, Object};
use crate::target::Target;

pub use place::MAX_STATIC_SIZE;
pub(crate) use place::boundary;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Linkage {
    #[default]
    Dynamic,
    Static,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Options<'a> {
    /// CS107 has no PLT, and is always linked statically.
    pub linkage: Linkage,
    /// Whether a later object may define a name again, as a later cell may.
    pub later_replaces: bool,
    /// Names to link though no object uses them, such as `_start`.
    pub roots: &'a [&'a str],
}

/// Links a whole program, its sections packed as `ld` packs them.
pub fn link(
    target: Target,
    objects: &[Arc<Object>],
    library: &dyn Library,
    options: Options,
) -> Built<Image> {
    add(Image::empty(target), objects, library, options, place::Plan::Packed)
}

/// Adds objects to a live process's image, which starts as [`Image::empty`] and leaves each kind
/// of section room to grow.
pub fn extend(
    image: &Image,
    objects: &[Arc<Object>],
    library: &dyn Library,
    options: Options,
) -> Built<Image> {
    add(image.clone(), objects, library, options, place::Plan::Spaced)
}

impl Image {
    pub fn empty(target: Target) -> Image {
        Image {
            target,
            modules: Vec::new(),
            placed: Vec::new(),
            imports: Vec::new(),
            globals: Names::default(),
            library_globals: Names::default(),
            heap_start: place::spaced_heap_start(target),
            assembly: Vec::new(),
            static_size: 0,
        }
    }

    /// Appends a module that has no addresses yet, and returns its index.
    fn push(&mut self, object: Arc<Object>, shared: bool) -> usize {
        if let Language::Assembly(_) = object.language {
            self.assembly.push(object.clone());
        }
        self.modules.push(Arc::new(Module {
            shared,
            section_addresses: vec![0; object.sections.len()],
            symbol_addresses: vec![0; object.symbols.len()],
            contents: object.sections.iter().map(|section| section.bytes.clone()).collect(),
            landmarks: Default::default(),
            object,
        }));
        self.modules.len() - 1
    }
}

fn add(
    mut image: Image,
    objects: &[Arc<Object>],
    library: &dyn Library,
    options: Options,
    plan: place::Plan,
) -> Built<Image> {
    if let Some(stranger) = objects.iter().find(|object| object.target != image.target) {
        let Object { name, target, .. } = &**stranger;
        let message = format!("{name} is {target} code, but the program is {}", image.target);
        return Built::failed(vec![Diagnostic::error(None, message)]);
    }
    let first_new = image.modules.len();
    let linked = resolve::gather(&mut image, objects, library, options).and_then(|stale| {
        let to_relocate: Vec<usize> =
            stale.into_iter().chain(first_new..image.modules.len()).collect();
        let tables = tables::Tables::add(&mut image, &to_relocate);
        place::place(&mut image, first_new, plan).map_err(|error| vec![error])?;
        tables.fill_plt(&mut image);
        relocate::relocate(&mut image, &to_relocate, first_new, &tables)
    });
    match linked {
        Ok(()) => Built::new(image, Vec::new()),
        Err(errors) => Built::failed(errors),
    }
}
