//! Every function that libc has, and the number that its stub is marked with.

use super::{callbacks, ctype, ending, jump, libgcc, math, start, stdio, stdlib, string};
use super::{locale, mapping, time, unistd, wide};
use crate::call::{Call, Outcome};
use crate::malloc;
use crate::number::Precision;

pub struct Function {
    pub name: &'static str,
    pub aliases: &'static [&'static str],
    pub body: fn(&mut Call) -> Outcome,
}

/// A list of `"name" | "alias" => body`, where the body is any [`crate::call::Body`].
macro_rules! functions {
    ($($name:literal $(| $alias:literal)* => $body:expr,)*) => {
        &[$(Function {
            name: $name,
            aliases: &[$($alias),*],
            body: |call| $crate::call::Body::invoke($body, call),
        }),*]
    };
}

pub(crate) use functions;

/// What guest code a function needs around the host's work.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Plain,
    /// Plain, and also named with `f` and `l` for the other precisions.
    Mathematical,
    /// Plain, but part of the program itself, as libgcc is.
    Helper,
    /// Returns a struct, whose hidden pointer an i386 callee removes.
    ReturnsStruct,
    /// Starts a [`callbacks::Task`].
    CallsBack,
    /// Goes on at the address left in the scratch register.
    Jumps,
    /// No function, but a step inside a stub.
    Step,
}

static GROUPS: &[(Kind, &[Function])] = &[
    (Kind::Plain, stdio::printf::FUNCTIONS),
    (Kind::Plain, stdio::scanf::FUNCTIONS),
    (Kind::Plain, malloc::FUNCTIONS),
    (Kind::Step, start::STEPS),
    (Kind::Step, callbacks::STEPS),
    (Kind::Plain, stdio::transfer::FUNCTIONS),
    (Kind::Plain, stdio::opening::FUNCTIONS),
    (Kind::Plain, string::comparing::FUNCTIONS),
    (Kind::Plain, string::copying::FUNCTIONS),
    (Kind::Plain, string::searching::FUNCTIONS),
    (Kind::Plain, string::splitting::FUNCTIONS),
    (Kind::Plain, stdlib::numbers::FUNCTIONS),
    (Kind::ReturnsStruct, stdlib::numbers::DIVISIONS),
    (Kind::Plain, stdlib::random::FUNCTIONS),
    (Kind::Plain, stdlib::environment::FUNCTIONS),
    (Kind::Plain, stdlib::getopt::FUNCTIONS),
    (Kind::CallsBack, stdlib::sort::FUNCTIONS),
    (Kind::Plain, ending::FUNCTIONS),
    (Kind::CallsBack, ending::EXITS),
    (Kind::Plain, stdio::complaints::FUNCTIONS),
    (Kind::CallsBack, stdio::complaints::EXITS),
    (Kind::Plain, jump::SAVING),
    (Kind::Jumps, jump::JUMPING),
    (Kind::Plain, ctype::FUNCTIONS),
    (Kind::Plain, wide::FUNCTIONS),
    (Kind::Plain, time::FUNCTIONS),
    (Kind::Plain, unistd::FUNCTIONS),
    (Kind::Plain, mapping::FUNCTIONS),
    (Kind::Plain, locale::FUNCTIONS),
    (Kind::Helper, libgcc::FUNCTIONS),
    (Kind::Mathematical, math::elementary::FUNCTIONS),
    (Kind::Mathematical, math::exact::FUNCTIONS),
];

const SUFFIXES: [(&str, Precision); 3] =
    [("", Precision::Double), ("f", Precision::Float), ("l", Precision::LongDouble)];

#[derive(Clone, Copy)]
pub struct Entry {
    pub kind: Kind,
    pub function: &'static Function,
    pub precision: Precision,
    /// From its lowest byte: the function, its group, and its suffix.
    pub number: u32,
}

impl Entry {
    pub fn named(name: &str) -> Option<Entry> {
        let mut stems = SUFFIXES.iter().map(|(suffix, _)| name.strip_suffix(suffix)).zip(0..);
        stems.find_map(|(stem, suffix)| {
            let stem = stem?;
            let groups = GROUPS.iter().zip(0..);
            let mut groups =
                groups.filter(|((kind, _), _)| suffix == 0 || *kind == Kind::Mathematical);
            groups.find_map(|((_, functions), group)| {
                let index = functions
                    .iter()
                    .position(|it| it.name == stem || it.aliases.contains(&stem))?;
                Entry::numbered(u32::from_le_bytes([index as u8, group, suffix, 0]))
            })
        })
    }

    pub fn numbered(number: u32) -> Option<Entry> {
        let [index, group, suffix, _] = number.to_le_bytes().map(usize::from);
        let &(kind, functions) = GROUPS.get(group)?;
        let (function, precision) = (functions.get(index)?, SUFFIXES.get(suffix)?.1);
        Some(Entry { kind, function, precision, number })
    }
}
