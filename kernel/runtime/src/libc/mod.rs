//! The C library: Rust functions behind small stubs of guest code.

pub mod callbacks;
mod ctype;
pub mod ending;
mod jump;
mod libgcc;
mod locale;
pub mod mapping;
mod math;
mod members;
pub mod start;
pub mod statics;
mod stdio;
mod stdlib;
mod string;
pub mod table;
mod time;
mod unistd;
mod wide;

pub use members::{CELL_ENTRY, Libc};
pub use stdio::flush_all;

use crate::call::Pointer;
use crate::malloc::{Heap, MallocMode};

/// All that libc keeps outside guest memory.
#[derive(Clone)]
pub struct State {
    pub heap: Heap,
    pub streams: stdio::Streams,
    pub tasks: callbacks::Tasks,
    exit_handlers: Vec<ending::Handler>,
    random: stdlib::random::Generators,
    options: stdlib::getopt::Progress,
    /// Where `argc` lies.
    pub initial_stack: u64,
    /// `argv[0]`, for messages.
    program_name: String,
    /// The array of variables, once setenv has had to move it to the heap.
    grown_environment: Pointer,
    utf8_locale: bool,
    has_ctype_tables: bool,
}

impl State {
    pub fn new(malloc: MallocMode) -> State {
        State {
            heap: Heap::new(malloc),
            streams: Default::default(),
            tasks: Default::default(),
            exit_handlers: Vec::new(),
            random: Default::default(),
            options: Default::default(),
            initial_stack: 0,
            program_name: String::new(),
            grown_environment: Pointer::NULL,
            utf8_locale: false,
            has_ctype_tables: false,
        }
    }

    fn short_program_name(&self) -> &str {
        self.program_name.rsplit('/').next().unwrap_or_default()
    }

    /// Those that it keeps from one cell to the next, and that may lead outside the heap.
    pub fn pointers(&self) -> Vec<Pointer> {
        let handlers = self.exit_handlers.iter().flat_map(ending::Handler::pointers);
        handlers.chain(self.streams.lent_buffers().map(Pointer::from)).collect()
    }
}
