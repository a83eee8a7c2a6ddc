//! The typed tree: a checked translation unit, which is all that a back end reads.
//!
//! Every conversion is explicit, constants are folded, names are resolved, and static data is
//! already bytes.

mod expression;
mod statement;
pub(crate) mod walk;

use std::sync::Arc;

pub use expression::*;
use program::Target;
use program::debug::Role;
use program::types::{LengthId, Signature, TypeId, Types};
pub use statement::*;

pub use crate::sources::{Extent, Sources};

#[derive(Debug)]
pub struct Unit {
    /// The cell or file.
    pub name: String,
    pub target: Target,
    pub types: Types,
    pub sources: Sources,
    /// Indexed by [`GlobalId`]. Some are only declared, and perhaps never used.
    pub globals: Vec<Global>,
    /// The functions to emit, in order of definition.
    pub functions: Vec<Function>,
    /// The text of each `asm("...")` outside a function.
    pub assembly: Vec<(String, Extent)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct GlobalId(pub u32);

/// An index into its function's `locals`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct LocalId(pub u32);

/// Counted from 0 in each function.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct LabelId(pub u32);

/// Whatever has a symbol: a function, a variable with static storage, or a literal.
#[derive(Debug)]
pub struct Global {
    /// As the source spells it; empty for a literal.
    pub name: Arc<str>,
    /// Unique in the unit: `count`, `count.0` for a static local, `.LC0` for a string.
    pub symbol: Arc<str>,
    pub ty: TypeId,
    pub kind: GlobalKind,
    pub linkage: Linkage,
    /// `None` for a function, and for a variable that is defined elsewhere.
    pub data: Option<Data>,
    /// What the type and the source ask for; gcc gives large arrays more.
    pub align: u64,
    /// Whether the program defines it: in this unit, in an earlier cell, or in assembly.
    pub is_programs_own: bool,
    /// From the `section` attribute of a variable.
    pub section: Option<String>,
    /// The function that holds a static local.
    pub owner: Option<GlobalId>,
    pub extent: Extent,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GlobalKind {
    Function,
    /// Read-only when its type is const. A compound literal at file scope is one with no name.
    Variable,
    /// A string literal, which is read-only.
    Literal,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Linkage {
    Internal,
    External,
    Weak,
}

#[derive(Debug, Default)]
pub struct Data {
    /// More than the type's when a flexible array member is initialized.
    pub size: u64,
    /// The first bytes; the rest are zero. Empty, with no `addresses`, when all are zero.
    pub bytes: Vec<u8>,
    /// Pointer-sized fields that the linker fills, in order of offset. They lie within `bytes`.
    pub addresses: Vec<(u64, Address)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Address {
    pub base: AddressBase,
    pub addend: i64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AddressBase {
    Global(GlobalId),
    /// `&&label` in this function.
    Label(GlobalId, LabelId),
}

#[derive(Debug)]
pub struct Function {
    /// Its name, linkage and type. A K&R definition's type has no prototype: its arguments arrive
    /// as [`Types::argument_promoted`] says, and are converted to the parameters' own types.
    pub global: GlobalId,
    /// The parameters in order, then the rest in order of declaration.
    pub locals: Vec<Local>,
    pub parameter_count: usize,
    /// `main` has no `return 0` added: that is the back end's.
    pub body: Block,
    pub label_count: u32,
    /// Whether the tree holds a call, and whether it holds `alloca` or a variable-length array.
    pub calls: bool,
    pub grows_stack: bool,
    /// Whether a result, or where a jump goes, has to outlast the call of a `cleanup` function.
    pub waits_for_cleanup: bool,
    /// The priorities of `__attribute__((constructor))` and `destructor`.
    pub runs_before_main: Option<i64>,
    pub runs_after_main: Option<i64>,
}

#[derive(Debug)]
pub struct Local {
    /// Empty when the source gives it none.
    pub name: Arc<str>,
    pub ty: TypeId,
    pub kind: LocalKind,
    /// From `_Alignas` or the `aligned` attribute.
    pub align: Option<u64>,
    pub is_register: bool,
    /// `register int x asm("ebx")`
    pub register_name: Option<String>,
    /// By `&`, or by an array in it decaying to a pointer.
    pub address_taken: bool,
    /// Whether any expression names it.
    pub used: bool,
    pub extent: Extent,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LocalKind {
    Parameter,
    Variable,
    CompoundLiteral,
    /// The `size_t` that holds a variable-length array's number of elements. The tree assigns it.
    Length(LengthId),
    /// A value that the tree needs twice, as in `a ?: b`.
    Temporary,
}

impl Unit {
    pub fn global(&self, id: GlobalId) -> &Global {
        &self.globals[id.0 as usize]
    }

    pub fn signature(&self, function: &Function) -> &Signature {
        self.types.signature(self.global(function.global).ty).expect("a function's type")
    }

    /// The type in which a parameter arrives: a K&R definition gets it promoted.
    pub fn passed_type(&self, function: &Function, declared: TypeId) -> TypeId {
        if self.signature(function).prototyped {
            declared
        } else {
            self.types.argument_promoted(declared)
        }
    }
}

impl Function {
    pub fn local(&self, id: LocalId) -> &Local {
        &self.locals[id.0 as usize]
    }
}

impl Local {
    /// What the debug information says of it.
    pub fn role_and_name(&self) -> (Role, &str) {
        match self.kind {
            LocalKind::Parameter => (Role::Parameter { registers: Vec::new() }, &self.name),
            LocalKind::Variable => (Role::Local, &self.name),
            LocalKind::CompoundLiteral => (Role::Local, "compound literal"),
            LocalKind::Length(id) => (Role::Length(id), "array length"),
            LocalKind::Temporary => (Role::Temporary, "temporary"),
        }
    }
}

/// Constructors with no priority run after all that have one.
pub const LAST_PRIORITY: i64 = 65535;
