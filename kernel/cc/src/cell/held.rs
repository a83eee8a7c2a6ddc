//! Which versions of the remembered functions and variables a live process holds.

use std::sync::Arc;

use program::SharedMap;

use super::Definitions;
use crate::parse::syntax::Role;

/// Cheap to clone; the default is that of a new process.
#[derive(Clone, Default)]
pub struct Held {
    stamps: SharedMap<Arc<str>, u64>,
    /// The functions and variables that the held functions name.
    used: SharedMap<Arc<str>, ()>,
}

impl Held {
    /// False when no function that was right for the `older` definitions needs making anew for
    /// the `newer`, unless it is itself replaced.
    pub fn may_be_outdated(&self, older: &Definitions, newer: &Definitions) -> bool {
        older.replaced_in(newer).any(|(name, role)| {
            matches!(role, Role::Typedef | Role::Tag | Role::Constant)
                || self.used.contains_key(name)
        })
    }

    pub(crate) fn has(&self, name: &str, stamp: u64) -> bool {
        self.stamps.get(name) == Some(&stamp)
    }

    pub(crate) fn insert<'a>(
        &mut self,
        name: Arc<str>,
        stamp: u64,
        uses: impl Iterator<Item = &'a Arc<str>>,
    ) {
        self.stamps.insert(name, stamp);
        uses.for_each(|used| self.used.insert(used.clone(), ()));
    }
}
