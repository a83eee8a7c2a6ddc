//! A moment of a run as plain data.

pub mod layout;
pub mod listing;
pub mod moment;
mod options;
pub mod value;
pub mod wording;

pub use options::{Detail, Limits};
pub mod narration;
