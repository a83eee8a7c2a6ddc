//! What a cell gives back, in the shapes of Jupyter's messages and of a saved notebook.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

#[derive(Clone, Debug, PartialEq)]
pub enum Output {
    Stream {
        name: Stream,
        text: String,
    },
    Display(Bundle),
    /// The value of the cell's last expression.
    Result(Bundle),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Stream {
    Stdout,
    Stderr,
}

/// One thing in several forms, keyed by MIME type.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Bundle {
    pub data: Map<String, Value>,
    pub metadata: Map<String, Value>,
}

impl Bundle {
    pub fn text(text: impl Into<String>) -> Bundle {
        Bundle::default().with("text/plain", text)
    }

    pub fn with(mut self, mime_type: &str, content: impl Into<String>) -> Bundle {
        self.data.insert(mime_type.to_owned(), Value::String(content.into()));
        self
    }
}

/// Why a cell failed: the content of Jupyter's `error` message, which follows its outputs.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Failure {
    pub ename: String,
    pub evalue: String,
    pub traceback: Vec<String>,
}
