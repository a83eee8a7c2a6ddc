//! Finding mistakes. No check changes what the program does.

pub(crate) mod access;
pub(crate) mod convention;
pub(crate) mod heap;
pub(crate) mod locals;
pub(crate) mod marks;
mod private;
mod ranges;
