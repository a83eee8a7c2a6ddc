//! Stops compiling or drawing when the user interrupts it.
//!
//! That work changes nothing until it is done, so it is abandoned by unwinding, and its deep
//! recursions need not pass an error up.

use std::cell::RefCell;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

/// Its clones are one flag, which any thread may set.
#[derive(Clone, Debug, Default)]
pub struct Flag(Arc<AtomicBool>);

struct Abandoned;

thread_local! {
    static WATCHED: RefCell<Option<Flag>> = const { RefCell::new(None) };
}

impl Flag {
    pub fn set(&self, is_set: bool) {
        self.0.store(is_set, Ordering::Relaxed);
    }

    pub fn is_set(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }

    /// Gives `None` if `work` came to a [`poll`] while the flag was set.
    pub fn watch<T>(self, work: impl FnOnce() -> T) -> Option<T> {
        let outer = WATCHED.replace(Some(self));
        let result = catch_unwind(AssertUnwindSafe(work));
        WATCHED.set(outer);
        match result {
            Ok(value) => Some(value),
            Err(cause) if cause.is::<Abandoned>() => None,
            Err(panic) => resume_unwind(panic),
        }
    }
}

/// For loops whose length the input decides. It does nothing outside [`Flag::watch`].
pub fn poll() {
    if WATCHED.with_borrow(|flag| flag.as_ref().is_some_and(Flag::is_set)) {
        resume_unwind(Box::new(Abandoned));
    }
}
