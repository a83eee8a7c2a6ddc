//! What an output is, kept in its metadata so that a saved notebook can be replayed and verified.
//! Saved notebooks hold these names: add to them, but never change one.

use serde::{Deserialize, Serialize};

use crate::output::Bundle;

const KEY: &str = "stackbook";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "role", rename_all = "kebab-case")]
pub enum Role {
    Diagram,
    /// A value or other answer in words.
    Answer,
    Finding {
        kind: String,
        line: Option<u32>,
    },
    Test {
        name: String,
        passed: bool,
    },
    /// The lines typed at the cell's prompts.
    Input {
        lines: Vec<String>,
    },
    /// A warning or a remark; and any role from a later version.
    #[serde(other)]
    Note,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Stamp {
    pub version: String,
    #[serde(flatten)]
    pub role: Role,
}

impl Bundle {
    pub(crate) fn stamped(mut self, role: Role) -> Bundle {
        let stamp = Stamp { version: crate::VERSION.to_owned(), role };
        self.metadata.insert(KEY.to_owned(), serde_json::json!(stamp));
        self
    }

    pub(crate) fn stamp(&self) -> Option<Stamp> {
        Stamp::deserialize(self.metadata.get(KEY)?).ok()
    }

    pub(crate) fn role(&self) -> Option<Role> {
        self.stamp().map(|stamp| stamp.role)
    }
}
