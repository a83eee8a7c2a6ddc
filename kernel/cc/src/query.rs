//! A lone expression, as a debugger takes it: type names are resolved, and other names are not.

use std::sync::Arc;

use program::types::{TypeId, Types};
use program::{Built, Source};

use crate::cell::lone_tokens;
use crate::check::{Checker, Space, Surroundings};
use crate::context::Context;
use crate::library::Headers;
use crate::parse::Word;
use crate::tree::{BinaryOp, Comparison, UnaryOp};
use crate::{Definitions, Options, with_context};

#[derive(Clone, Debug)]
pub enum Query {
    /// A number, a character, or `sizeof (type)`.
    Integer(i64, TypeId),
    Float(f64, TypeId),
    /// Without its terminator.
    String(Vec<u8>),
    /// A variable, function or enum constant; or `$rsp`, since `$` is a letter.
    Name(String),
    /// `a->b` is `Member(Deref(a), b)`.
    Member(Box<Query>, String),
    Index(Box<Query>, Box<Query>),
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
    let target = types.target();
    let named = named_types(types);
    with_context(|context| {
        let options = Options { target, ..Options::default() };
        let tokens = lone_tokens(context, source, &options, &Definitions::default())?;
        let surroundings = Surroundings {
            ambient: Headers::common(),
            ..Surroundings::of_file(target, Headers::BUILT_IN)
        };
        let outside = |context: &Context, name| {
            let is_typedef = named
                .iter()
                .any(|(space, it, _)| *space == Space::Ordinary && *it == **context.text(name));
            Some(if is_typedef {
                Word::Type
            } else {
                surroundings.word(context, name).unwrap_or(Word::Value)
            })
        };
        let written = crate::parse::lone_expression(context, &tokens, &outside)?;
        let mut checker = Checker::new(context, std::mem::take(types), surroundings);
        for (space, name, ty) in &named {
            checker.assume_type(*space, name, *ty);
        }
        let query = checker.query(&written);
        *types = checker.types;
        query
    })
}

/// A later one hides an earlier, and a complete struct one that is not.
fn named_types(types: &Types) -> Vec<(Space, String, TypeId)> {
    let named = types.all().filter_map(|ty| {
        let tag = || {
            types
                .record(ty)
                .map(|it| &it.tag)
                .or(types.enumeration(ty).map(|it| &it.tag))?
                .as_deref()
        };
        match types.typedef_name(ty) {
            Some(name) => Some((Space::Ordinary, name.to_owned(), ty)),
            None => Some((Space::Tag, tag()?.to_owned(), ty)),
        }
    });
    let mut named: Vec<_> = named.collect();
    named.sort_by_key(|&(.., ty)| types.is_complete(ty));
    named
}
