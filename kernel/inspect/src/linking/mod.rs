//! The way from object files to a process: symbols, sections, segments and relocations.

mod cells;
mod relocation;
mod sections;
mod segments;
mod symbols;

use program::Image;
use program::object::{Language, Object};

pub use self::cells::by_cell;
pub use self::relocation::Patch;
pub use self::sections::{Item, SectionContents, sections};
pub use self::segments::{Import, Linked, Mapping, Piece, Segment, linked};
pub use self::symbols::{SymbolEntry, meaning_of_letter, symbols};
use crate::Limits;

/// What the linker calls the object in which it puts common symbols.
const COMMON: &str = "COMMON";

/// Something about each of the user's object files.
#[derive(Clone, Debug)]
pub struct PerObject<T> {
    pub target: program::Target,
    pub objects: Vec<ObjectFile<T>>,
    /// How many earlier ones are not shown.
    pub left_out: usize,
}

#[derive(Clone, Debug)]
pub struct ObjectFile<T> {
    pub name: String,
    pub entries: Vec<T>,
    pub left_out: usize,
}

/// The indices of the newest modules that the user wrote, and how many older ones there are.
fn users_modules(image: &Image, limits: Limits) -> (Vec<usize>, usize) {
    let is_users = |&index: &usize| {
        let object = &image.modules[index].object;
        object.language != Language::Library && object.name != COMMON
    };
    let mut modules: Vec<usize> = image.modules.indices().filter(is_users).collect();
    let left_out = modules.len().saturating_sub(limits.frames.max(1));
    (modules.split_off(left_out), left_out)
}

fn per_object<T>(
    image: &Image,
    limits: Limits,
    most: usize,
    entries_of: impl Fn(usize) -> Vec<T>,
) -> PerObject<T> {
    let (modules, left_out) = users_modules(image, limits);
    let object_file = |index: usize| {
        let mut entries = entries_of(index);
        let left_out = entries.len().saturating_sub(most);
        entries.truncate(most);
        ObjectFile { name: image.modules[index].object.name.clone(), entries, left_out }
    };
    PerObject {
        target: image.target,
        objects: modules.into_iter().map(object_file).collect(),
        left_out,
    }
}

/// A symbol's name, or for a label of the assembler's own the text that it stands at.
fn name_or_text(object: &Object, symbol: usize) -> String {
    let symbol = &object.symbols[symbol];
    match symbol.definition {
        program::object::Definition::At { section, offset } if !symbol.is_shown() => {
            let bytes = object.sections[section].bytes.get(offset as usize..).unwrap_or_default();
            sections::as_text(bytes, symbol.size).unwrap_or_else(|| symbol.name.clone())
        }
        _ => symbol.name.clone(),
    }
}
