//! What the linker asks of libc.

use std::sync::Arc;

use crate::object::Object;
use crate::target::Target;

/// An archive: the linker takes only the members that a program needs, and what those need.
pub trait Library {
    fn member(&self, target: Target, symbol: &str) -> Lookup;
}

pub enum Lookup {
    /// Lies in libc's own mapping and is called through the PLT; with `link static` it joins the
    /// program. On x86-64 that mapping is out of reach of the program's 32-bit fields.
    Shared(Arc<Object>),
    /// Always joins the program: `_start`, and variables such as `stdout`.
    Joined(Arc<Object>),
    /// A name that glibc has and Stackbook does not, with the reason to show.
    Refused(String),
    Unknown,
}

impl Lookup {
    pub fn is_found(&self) -> bool {
        matches!(self, Lookup::Shared(_) | Lookup::Joined(_))
    }
}

/// The member that the PLT's first entry jumps to. On top of the stack is a word that means
/// nothing, and above it the index of an [`crate::image::Import`].
pub const RESOLVER: &str = "_dl_runtime_resolve";
