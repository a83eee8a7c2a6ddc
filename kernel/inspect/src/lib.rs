//! A moment of a run as plain data.

pub mod backtrace;
pub mod calls;
pub mod expression;
pub mod explain;
pub mod layout;
pub mod listing;
pub mod memory;
pub mod moment;
mod options;
pub mod travel;
pub mod registers;
pub mod value;
pub mod wording;

pub use options::{Detail, Limits};
pub mod narration;

/// The user tired of waiting for a run, or for a search through one.
#[derive(Clone, Copy, Debug, thiserror::Error)]
#[error("interrupted")]
pub struct Interrupted;
