//! A moment of a run as plain data.

pub mod backtrace;
pub mod calls;
pub mod chunks;
pub mod explain;
pub mod expression;
pub mod film;
pub mod layout;
pub mod linking;
pub mod listing;
mod memo;
pub mod memory;
pub mod moment;
pub mod narration;
mod options;
pub mod registers;
pub mod travel;
pub mod value;
pub mod wording;

pub use memo::Memo;
pub use options::{Detail, Limits};
