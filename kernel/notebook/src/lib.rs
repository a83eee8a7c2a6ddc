//! Cells, commands, options and definitions to outputs. The kernel and the command line are thin
//! callers of this crate, and it is the first that may touch the host's files.

mod cell;
mod console;
mod definitions;
mod document;
mod error;
mod folders;
mod frontend;
pub mod grading;
mod help;
mod options;
mod outcome;
mod output;
mod pictures;
mod presenter;
mod role;
mod session;
pub mod standalone;
mod testing;
mod toolchain;
mod walk;
mod writing;

pub use console::{Console, Supply};
pub use document::{CellFailure, Difference, Document, LanguageInfo, ReadError, Verdict};

pub use frontend::{Frontend, Input, InterruptFlag};
pub use inspect::film::Grain;
pub use options::Options;
pub use output::{Bundle, Failure, Output, Stream};
pub use session::{CellLanguage, Completeness, Completions, Session, cell_name};
pub use toolchain::Inputs;
pub use walk::{debugger, grains};
pub use writing::write_output;

pub const VERSION: &str = env!("CARGO_PKG_VERSION");

/// The stack that a thread needs to run cells: the parsers recurse as deep as their limits allow.
pub const STACK_SIZE: usize = 256 << 20;
