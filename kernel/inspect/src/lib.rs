//! A moment of a run as plain data.

pub mod backtrace;
pub mod calls;
pub mod expression;
pub mod layout;
pub mod listing;
pub mod moment;
mod options;
pub mod travel;
pub mod value;
pub mod wording;

pub use options::{Detail, Limits};
pub mod narration;
