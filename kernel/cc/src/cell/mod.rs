//! Cells: C that leans on what earlier cells defined.

use std::sync::Arc;

use program::types::{TypeId, Types};
use program::{Built, Files, Object, Source, Span};

use crate::Options;

/// The `void (void)` function that holds a cell's loose statements. It is local to the object.
pub const LOOSE_FUNCTION: &str = "(cell)";
/// The variable that holds the value of a cell's last expression. It is local to the object, and
/// absent when there is no such expression or it is void.
pub const RESULT_VARIABLE: &str = "(result)";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CellKind {
    /// Nothing to run, and nothing to link: the object is only for show.
    Definitions,
    /// It has `main` or `_start`, and the object holds all the remembered C that it uses.
    Program,
    /// Link the object onto the live process and call [`LOOSE_FUNCTION`].
    Loose,
}

pub struct Cell {
    pub kind: CellKind,
    pub object: Object,
    /// To keep if the cell succeeds.
    pub definitions: Definitions,
    /// What the live process holds once a loose cell is linked onto it; otherwise unchanged.
    pub held: Held,
    /// The functions and variables that the cell itself defines.
    pub defined: Vec<Arc<str>>,
}

/// What earlier cells defined, for any target. Cheap to clone.
#[derive(Clone, Default)]
pub struct Definitions {}

/// Which versions of the remembered functions and variables a live process holds. Cheap to
/// clone; the default is that of a new process.
#[derive(Clone, Default)]
pub struct Held {}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NameKind {
    Function,
    Variable,
    Type,
    Constant,
    Macro,
}

impl Definitions {
    /// In alphabetical order. Tags come without their keyword.
    pub fn names(&self) -> Vec<(&str, NameKind)> {
        todo!()
    }

    /// The text that defined a name.
    pub fn source_of(&self, name: &str) -> Option<Span> {
        todo!()
    }

    /// Whether it is a function or variable that [`compile_remembered`] can give.
    pub fn defines_symbol(&self, name: &str) -> bool {
        todo!()
    }

    /// An assembly cell now defines this name. Its C definition goes, a prototype stays, and C
    /// may call it with no prototype.
    pub fn define_in_assembly(&mut self, name: &str) {
        todo!()
    }
}

pub fn compile_cell(
    source: &Arc<Source>,
    options: &Options,
    files: &dyn Files,
    definitions: &Definitions,
    held: &Held,
) -> Built<Cell> {
    todo!()
}

/// An object with these remembered names and all that they use, but for what the process holds
/// already; and what it then holds. Names that are not remembered are passed over.
pub fn compile_remembered(
    names: &[&str],
    options: &Options,
    definitions: &Definitions,
    held: &Held,
) -> Built<(Object, Held)> {
    todo!()
}

/// The type that a type name such as `struct node` or `int *[3]` means in a cell.
pub fn remembered_type(
    source: &Arc<Source>,
    options: &Options,
    definitions: &Definitions,
) -> Built<(Types, TypeId)> {
    todo!()
}

/// False while a bracket, comment or `#if` is open, or the last line ends with a backslash.
pub fn is_complete(text: &str) -> bool {
    todo!()
}
