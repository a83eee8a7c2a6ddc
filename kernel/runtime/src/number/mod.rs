//! Numbers with no guest in sight: to text and back exactly, and the elementary functions.

mod digits;
mod pair;
mod parse;
pub mod precise;
mod print;
mod real;

pub use pair::{Pair, Scaled};
pub use parse::{is_space, parse_integer, parse_real};
pub use print::{Notation, print_real};
pub use real::{Precision, Real};
