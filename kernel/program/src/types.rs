//! C types, as the compiler checks them and the diagrams show them.

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TypeId(pub u32);

/// The types of one translation unit.
#[derive(Clone, Debug, Default)]
pub struct Types {}
