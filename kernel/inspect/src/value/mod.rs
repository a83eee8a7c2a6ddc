//! Typed values in a machine's memory: where they lie, what they hold and what they point to.

mod activation;
mod line;
pub(crate) mod memory;
pub(crate) mod places;
pub(crate) mod pointers;
mod result;
mod scalar;
mod typed;

pub use activation::{Activation, Local};
pub use scalar::{character, float, guessed};
pub use typed::{Shape, Typed};
