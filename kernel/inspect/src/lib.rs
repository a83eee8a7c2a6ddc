//! A moment of a run as plain data.

pub mod layout;
pub mod listing;
mod options;

pub use options::{Detail, Limits};
