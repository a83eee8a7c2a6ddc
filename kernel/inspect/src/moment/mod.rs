//! A moment of a run as plain data: frames, slots, values and what pointers lead to.

mod data;

pub use data::*;
