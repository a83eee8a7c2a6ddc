//! Cells, commands, options and definitions to outputs. The kernel and the command line are thin
//! callers of this crate, and it is the first that may touch the host's files.

mod frontend;
mod output;
mod session;

pub use frontend::{Frontend, Input};
pub use output::{Bundle, Failure, Output, Stream};
pub use session::{CellLanguage, Completeness, Completions, Session};

pub const VERSION: &str = env!("CARGO_PKG_VERSION");

/// The stack that a thread needs to run cells: the parsers recurse as deep as their limits allow.
pub const STACK_SIZE: usize = 256 << 20;
