//! The linker: objects and the library members they need, to an image.

mod place;
mod reach;
mod relocate;
mod resolve;
mod room;
mod tables;
mod users;

use std::sync::Arc;

use crate::diagnostic::{Built, Diagnostic};
use crate::image::{Image, Module};
use crate::library::Library;
use crate::object::{Language, Object};
use crate::target::Target;

pub use place::MAX_STATIC_SIZE;
pub(crate) use place::boundary;
pub use reach::{RECENT_MODULES, Reach};
pub(crate) use room::Rooms;
pub use room::live_addresses;
pub(crate) use users::Users;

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
/// of section room to grow. `runs_once` is the symbol, in the last object, of a function that will
/// have returned for good before the image is extended again.
pub fn extend(
    image: &Image,
    objects: &[Arc<Object>],
    runs_once: Option<usize>,
    library: &dyn Library,
    options: Options,
) -> Built<Image> {
    let first_new = image.modules.next_index();
    add(image.clone(), objects, library, options, place::Plan::Spaced).map(|mut image| {
        if let Some(function) = runs_once {
            let module = image.modules.change(first_new + objects.len() - 1);
            module.run_once = users::parts_of(&module.object, function);
        }
        for index in first_new..image.modules.next_index() {
            image.users.add(index, &image.modules[index]);
        }
        image
    })
}

impl Image {
    pub fn empty(target: Target) -> Image {
        Image {
            target,
            modules: Default::default(),
            placed: Default::default(),
            imports: Vec::new(),
            globals: Default::default(),
            library_globals: Default::default(),
            heap_start: live_addresses(target).end,
            relinked: Vec::new(),
            rooms: Rooms::new(target),
            users: Users::default(),
            assembly_syntax: None,
            static_size: 0,
            variables: Default::default(),
        }
    }

    /// Appends a module that has no addresses yet, and returns its index.
    fn push(&mut self, object: Arc<Object>, shared: bool) -> usize {
        if let Language::Assembly(syntax) = object.language {
            let has_code = object.sections.iter().any(|section| !section.lines.is_empty());
            let older = self.assembly_syntax.unwrap_or_default();
            self.assembly_syntax = Some(if has_code { syntax } else { older });
        }
        self.modules.push(Module::new(object, shared))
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
    let first_new = image.modules.next_index();
    let linked = resolve::gather(&mut image, objects, library, options).and_then(|()| {
        let new = first_new..image.modules.next_index();
        let to_relocate: Vec<usize> = image.relinked.iter().copied().chain(new).collect();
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
