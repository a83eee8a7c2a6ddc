//! One notebook's state, from cell to cell.

use std::ops::Range;
use std::path::Path;

use crate::frontend::Frontend;
use crate::output::{Bundle, Failure};

/// What a cell holds when it does not start with `%%`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CellLanguage {
    C,
    Assembly,
    Cs107,
}

pub struct Completions {
    pub matches: Vec<String>,
    /// The bytes of the code that a match replaces.
    pub replaces: Range<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Completeness {
    Complete,
    Incomplete,
    Invalid,
}

pub struct Session {}

impl Session {
    /// Guest code may read the files below `folder`.
    pub fn new(_folder: &Path, _language: CellLanguage) -> Session {
        Session {}
    }

    /// `count` names the cell in messages, as `Cell [3]`. A panic fails this cell only.
    pub fn execute(
        &mut self,
        _code: &str,
        _count: u32,
        _frontend: &mut dyn Frontend,
    ) -> Result<(), Failure> {
        todo!()
    }

    /// `cursor` is a byte offset.
    pub fn complete(&self, _code: &str, _cursor: usize) -> Completions {
        todo!()
    }

    /// Help on the name at `cursor`, a byte offset.
    pub fn inspect(&self, _code: &str, _cursor: usize) -> Option<Bundle> {
        todo!()
    }

    pub fn is_complete(&self, _code: &str) -> Completeness {
        todo!()
    }
}
