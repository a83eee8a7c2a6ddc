//! Decoded code, which the clones of a machine hand on to each other.

use std::sync::{Arc, Mutex, PoisonError};

use crate::notes::Functions;
use crate::{cs107, x86};

/// What has been worked out from memory that cannot be written.
#[derive(Default)]
pub(crate) struct Code {
    pub functions: Functions,
    pub x86: x86::Cache,
    pub cs107: cs107::Cache,
}

/// A machine borrows a copy when it first runs and keeps it until it is dropped, so that stopping
/// for a host call takes no lock, and each replay finds the code that the last one decoded.
#[derive(Default)]
pub(crate) struct CodeShelf {
    borrowed: Option<Box<Code>>,
    spare: Arc<Mutex<Option<Box<Code>>>>,
}

impl CodeShelf {
    #[inline]
    pub fn take(&mut self) -> Box<Code> {
        let spare = || self.spare.lock().unwrap_or_else(PoisonError::into_inner).take();
        self.borrowed.take().or_else(spare).unwrap_or_default()
    }

    #[inline]
    pub fn keep(&mut self, code: Box<Code>) {
        self.borrowed = Some(code);
    }

    pub fn give_back(&mut self) {
        if let Some(code) = self.borrowed.take() {
            *self.spare.lock().unwrap_or_else(PoisonError::into_inner) = Some(code);
        }
    }
}

impl Clone for CodeShelf {
    fn clone(&self) -> CodeShelf {
        CodeShelf { borrowed: None, spare: self.spare.clone() }
    }
}

impl Drop for CodeShelf {
    fn drop(&mut self) {
        self.give_back();
    }
}
