//! What the compiler knows about C functions and variables, kept for the checks and the diagrams.

use std::ops::Range;

use crate::source::Location;
use crate::types::{LengthId, TypeId, Types};

/// One translation unit.
#[derive(Debug)]
pub struct Unit {
    pub types: Types,
    pub functions: Vec<Function>,
    /// Globals, statics (those inside functions too) and string literals.
    pub globals: Vec<Global>,
}

#[derive(Debug)]
pub struct Function {
    pub name: String,
    /// An index into the object's symbols; the symbol's size is the function's.
    pub symbol: usize,
    pub ty: TypeId,
    pub location: Location,
    /// Parameters in order, then the rest in order of declaration.
    pub variables: Vec<Variable>,
    /// Bytes from the function's start to the end of the prologue, parameters stored, and to the
    /// start of the epilogue.
    pub body: Range<u32>,
    /// How many bytes below the frame base are the function's own, those in the red zone too.
    pub frame_size: u32,
    /// Scalars that the code never mentions. As under gcc, they have no slot.
    pub unused: Vec<String>,
}

#[derive(Debug)]
pub struct Variable {
    pub name: String,
    pub ty: TypeId,
    pub role: Role,
    pub place: Place,
    /// The code, in bytes from the function's start, in which the variable exists. Variables
    /// whose scopes do not meet may share a slot.
    pub scope: Range<u32>,
    /// Where in that code its declaration stands.
    pub declared: u32,
    pub has_initializer: bool,
    pub location: Location,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Role {
    /// `registers` is empty for one that came on the stack.
    Parameter {
        registers: Vec<&'static str>,
    },
    /// Where the caller put a parameter that the function has copied into its own frame.
    Argument,
    Local,
    /// A slot that the source does not name: `name` says what it is for.
    Temporary,
    /// The `size_t` that holds a variable-length array's number of elements.
    Length(LengthId),
    /// `name` is the register.
    SavedRegister,
    Canary,
    /// Where to write a struct that is returned through memory.
    ReturnPointer,
    /// Where a variadic function keeps its argument registers.
    RegisterSaveArea,
}

/// Offsets count from [`crate::Target::frame_base`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    Frame(i32),
    /// The slot holds the variable's address: a variable-length or over-aligned array.
    Indirect(i32),
}

#[derive(Debug)]
pub struct Global {
    /// Empty for a literal.
    pub name: String,
    /// An index into the object's symbols.
    pub symbol: usize,
    pub ty: TypeId,
    /// For a static local, the index of its function.
    pub function: Option<usize>,
    pub location: Location,
}

impl Global {
    /// False for a literal, and for what the compiler adds under a name in parentheses.
    pub fn is_named(&self) -> bool {
        self.name.starts_with(|first| first != '(')
    }
}
