//! Outputs as nbformat stores them.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::output::{Bundle, Failure, Output, Stream};
use crate::role::Role;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "output_type", rename_all = "snake_case")]
pub enum Saved {
    /// JupyterLab saves what was typed at a prompt as a stream too, named `stdin`.
    Stream {
        name: String,
        text: Value,
    },
    DisplayData(Bundle),
    ExecuteResult {
        execution_count: Option<u32>,
        #[serde(flatten)]
        bundle: Bundle,
    },
    Error(Failure),
}

/// nbformat lets any text be stored as a list of pieces.
pub fn joined(text: &Value) -> String {
    match text {
        Value::Array(pieces) => pieces.iter().filter_map(Value::as_str).collect(),
        other => other.as_str().unwrap_or_default().to_owned(),
    }
}

/// Breaks where Python's `splitlines` does, which is what nbformat calls.
pub fn as_lines(text: &str) -> Value {
    let ends_line =
        |it| matches!(it, '\n'..='\r' | '\x1c'..='\x1e' | '\u{85}' | '\u{2028}' | '\u{2029}');
    let mut lines: Vec<String> = Vec::new();
    for piece in text.split_inclusive(ends_line) {
        match lines.last_mut() {
            Some(line) if piece == "\n" && line.ends_with('\r') => line.push('\n'),
            _ => lines.push(piece.to_owned()),
        }
    }
    lines.into()
}

impl Saved {
    /// Neighbouring pieces of one stream become one output, as they do in JupyterLab.
    pub fn of(outputs: Vec<Output>, failure: Option<Failure>, count: u32) -> Vec<Saved> {
        let mut merged: Vec<Output> = Vec::new();
        for output in outputs {
            match (merged.last_mut(), output) {
                (
                    Some(Output::Stream { name, text }),
                    Output::Stream { name: next, text: more },
                ) if *name == next => {
                    text.push_str(&more);
                }
                (_, output) => merged.push(output),
            }
        }
        let save = |output| match output {
            Output::Stream { name, text } => {
                let name = if name == Stream::Stdout { "stdout" } else { "stderr" };
                Saved::Stream { name: name.to_owned(), text: as_lines(&text) }
            }
            Output::Display(bundle) => Saved::DisplayData(in_lines(bundle)),
            Output::Result(bundle) => {
                Saved::ExecuteResult { execution_count: Some(count), bundle: in_lines(bundle) }
            }
        };
        merged.into_iter().map(save).chain(failure.map(Saved::Error)).collect()
    }

    /// The lines that were typed at the prompts of the cell that has these outputs.
    pub fn typed(outputs: &[Saved]) -> Vec<String> {
        let lines = |output: &Saved| match output.bundle()?.role()? {
            Role::Input { lines } => Some(lines),
            _ => None,
        };
        outputs.iter().filter_map(lines).flatten().collect()
    }

    pub fn bundle(&self) -> Option<&Bundle> {
        match self {
            Saved::DisplayData(bundle) | Saved::ExecuteResult { bundle, .. } => Some(bundle),
            Saved::Stream { .. } | Saved::Error(_) => None,
        }
    }
}

/// Splits the forms that Jupyter splits, so that saving there changes nothing.
fn in_lines(mut bundle: Bundle) -> Bundle {
    for (mime_type, content) in &mut bundle.data {
        if mime_type.starts_with("text/") || mime_type == "image/svg+xml" {
            *content = as_lines(&joined(content));
        }
    }
    bundle
}
