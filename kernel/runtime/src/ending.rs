//! How a run can end.

use machine::Fault;
use thiserror::Error;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Ending {
    Exit(u8),
    /// A cell of the live process came to its end.
    Returned,
    Fault(Fault),
    Abort(Abort),
    Limit(Limit),
}

impl Ending {
    /// What a shell would report.
    pub fn status(&self) -> u8 {
        const SIGABRT: u8 = 6;
        match self {
            Ending::Exit(status) => *status,
            Ending::Returned => 0,
            Ending::Fault(fault) => 128 + fault.signal(),
            Ending::Abort(_) => 128 + SIGABRT,
            Ending::Limit(_) => 125,
        }
    }
}

/// Its text is glibc's. Unless the program called `abort` itself, that is already on its stderr.
#[derive(Clone, Debug, PartialEq, Eq, Error)]
pub enum Abort {
    #[error("the program called abort")]
    Called,
    #[error("{0}")]
    Assertion(String),
    #[error("*** stack smashing detected ***: terminated")]
    Canary,
    #[error("*** buffer overflow detected ***: terminated")]
    Fortify,
    /// malloc found its chunks damaged.
    #[error("{0}")]
    Heap(&'static str),
}

/// Why Stackbook stopped a run that the hardware would have gone on with.
#[derive(Clone, Debug, PartialEq, Eq, Error)]
pub enum Limit {
    #[error("the run reached its limit of {0} instructions")]
    Instructions(u64),
    #[error("the run's library calls did as much work as {0} instructions")]
    LibraryWork(u64),
    #[error("the program printed more than {} MiB", crate::MAX_OUTPUT >> 20)]
    Output,
    #[error("the program read more than {} MiB of input", crate::MAX_INPUT >> 20)]
    Input,
    #[error("qsort found no room on the heap, which holds at most {} MiB", crate::MAX_HEAP >> 20)]
    Heap,
    #[error("Stackbook does not support the system call `{0}`")]
    SystemCall(&'static str),
}
