//! A process around the machine: start-up, libc, system calls, files and history.
//!
//! [`Libc`] gives the linker its stubs. A [`Process`] is everything that decides what a program
//! does next, so a clone of one is a checkpoint. A [`Run`] drives a process and can give it back as
//! it was at any step.

mod call;
mod ending;
mod libc;
mod malloc;
mod number;
mod process;
mod run;
mod system;

pub use ending::{Abort, Ending, Limit};
pub use libc::{CELL_ENTRY, Libc};
pub use malloc::{MallocMode, Purpose, survey as heap};
pub use process::{Options, Process};
pub use run::{DEFAULT_LIMIT, MAX_INPUT, MAX_OUTPUT, Pause, Reached, Replay, Run};
pub use system::{GuestFiles, MAX_HEAP, Note, Stream};
