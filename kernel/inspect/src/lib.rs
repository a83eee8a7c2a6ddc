//! A moment of a run as plain data.

mod options;

pub use options::{Detail, Limits};
