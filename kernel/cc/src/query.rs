//! A lone expression, as a debugger takes it: type names are resolved, and other names are not.

use std::sync::Arc;

use program::types::{TypeId, Types};
use program::{Built, Source};

use crate::tree::{BinaryOp, Comparison, UnaryOp};

#[derive(Clone, Debug)]
pub enum Query {
    /// A number, a character, or `sizeof (type)`.
    Integer(i64, TypeId),
    Float(f64, TypeId),
    /// Without its terminator.
    String(Vec<u8>),
    /// A variable, function or enum constant; or `$rsp`, since `$` is a letter.
    Name(String),
    /// `a->b` is `Member(Deref(a), b)`, and `a[i]` is `Deref(Binary(Add, a, i))`.
    Member(Box<Query>, String),
    Deref(Box<Query>),
    AddressOf(Box<Query>),
    SizeOf(Box<Query>),
    Cast(TypeId, Box<Query>),
    Unary(UnaryOp, Box<Query>),
    Binary(BinaryOp, Box<Query>, Box<Query>),
    Compare(Comparison, Box<Query>, Box<Query>),
    And(Box<Query>, Box<Query>),
    Or(Box<Query>, Box<Query>),
    Conditional(Box<Query>, Box<Query>, Box<Query>),
}

/// Typedef names and tags are those in `types`, and then the standard headers', whose macros
/// (`NULL`, `INT_MAX`) work too. Assignments and calls are refused.
pub fn parse(source: &Arc<Source>, types: &mut Types) -> Built<Query> {
    todo!()
}
