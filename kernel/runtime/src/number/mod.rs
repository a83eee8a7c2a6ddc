//! Numbers to text and back, exactly and with no guest in sight.

mod digits;
mod parse;
mod print;
mod real;

pub use parse::{is_space, parse_integer, parse_real};
pub use print::{Notation, print_real};
pub use real::{Precision, Real};
