//! A cell's outputs in forms that are equal when only the front end or the counts differ.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;

use super::{Saved, joined};
use crate::output::Bundle;
use crate::role::Role;

/// How far back a carriage return reached, in the front end that saved a cell.
#[derive(Clone, Copy)]
pub(super) struct Reach {
    /// JupyterLab's echo of a typed line stops it.
    pub has_echo: bool,
    /// In JupyterLab, so does text on the other stream.
    pub crosses_streams: bool,
}

/// What the code did, which no version of Stackbook may change; a line each.
pub(super) fn results(outputs: &[Saved], reach: Reach) -> Vec<String> {
    let is_prompt = |output: &Saved| match output {
        Saved::Stream { name, .. } => name == "stdin",
        other => other.bundle().is_some_and(|bundle| bundle.data.is_empty()),
    };
    let mut results = Vec::new();
    for (stream, other) in [("stdout", "stderr"), ("stderr", "stdout")] {
        let is_barrier = |output: &Saved| match output {
            Saved::Stream { name, .. } if name == other => !reach.crosses_streams,
            _ => reach.has_echo && is_prompt(output),
        };
        let displayed = |stretch: &[Saved]| {
            let pieces = stretch.iter().filter_map(|output| match output {
                Saved::Stream { name, text } if name == stream => Some(joined(text)),
                _ => None,
            });
            // A failed `assert` names its cell.
            as_displayed(&uncounted(&pieces.collect::<String>()))
        };
        let text: String = outputs.split(is_barrier).map(displayed).collect();
        results.extend(text.split_inclusive('\n').map(|line| format!("{stream} {line:?}")));
    }
    let typed = Saved::typed(outputs);
    let is_typed =
        |echo: &str| echo.lines().all(|line| typed.iter().any(|it| it.trim() == line.trim()));
    results.extend(outputs.iter().filter_map(|output| match output {
        Saved::Stream { name, .. } if name == "stdout" || name == "stderr" => None,
        // JupyterLab's echo of a line that was typed.
        Saved::Stream { name, text } if name == "stdin" && is_typed(&joined(text)) => None,
        Saved::Stream { name, text } => Some(format!("{name} {:?}", joined(text))),
        Saved::Error(failure) => Some(format!("the error {}", failure.ename)),
        Saved::ExecuteResult { bundle, .. } => {
            Some(format!("the value {}", bundle.data.get("text/plain").map(joined)?))
        }
        Saved::DisplayData(bundle) => match bundle.role()? {
            Role::Finding { kind, line } => {
                Some(format!("the finding {kind} on line {}", line.unwrap_or_default()))
            }
            Role::Test { name, passed } => {
                Some(format!("the test {name:?} {}", if passed { "passed" } else { "failed" }))
            }
            Role::Diagram | Role::Answer | Role::Input { .. } | Role::Note => None,
        },
    }));
    results
}

/// JupyterLab carries out carriage returns and backspaces before it saves a stream.
fn as_displayed(text: &str) -> String {
    let displayed = |line: &str| {
        // What lies after the cursor is kept last first, so that each edit is at an end.
        let (mut before, mut after) = (Vec::new(), Vec::new());
        for character in line.chars() {
            match character {
                '\r' => after.extend(before.drain(..).rev()),
                '\u{8}' => drop(before.pop()),
                _ => {
                    after.pop();
                    before.push(character);
                }
            }
        }
        String::from_iter(before.iter().chain(after.iter().rev()))
    };
    text.split('\n').map(displayed).collect::<Vec<_>>().join("\n")
}

/// Every form of every output but the streams, with nothing that depends on execution counts.
pub(super) fn presentation(outputs: &[Saved]) -> Vec<String> {
    let forms = |output: &Saved| match output {
        Saved::Stream { .. } => Vec::new(),
        Saved::Error(failure) => {
            failure.traceback.iter().chain([&failure.evalue]).map(|line| uncounted(line)).collect()
        }
        Saved::DisplayData(bundle) | Saved::ExecuteResult { bundle, .. } => bundle_forms(bundle),
    };
    outputs.iter().flat_map(forms).collect()
}

const CELL_NAME: &str = "Cell [";

/// A cell's name moves what is drawn after it, so a diagram with one is compared by its words. A
/// PDF is left out: it may be asked for on the command line.
fn bundle_forms(bundle: &Bundle) -> Vec<String> {
    let form = |mime_type: &str| bundle.data.get(mime_type).map(joined).unwrap_or_default();
    let mime_types = bundle.data.keys().filter(|mime_type| *mime_type != "application/pdf");
    let svg = form("image/svg+xml");
    let compared = |mime_type: &String| match mime_type.as_str() {
        "text/html" if !svg.contains(CELL_NAME) => {
            uncounted(&diagram::player::unpacked(&form(mime_type), CELL_NAME))
        }
        _ if !svg.contains(CELL_NAME) => uncounted(&form(mime_type)),
        "text/html" => form(mime_type).contains(&STANDARD.encode(&svg)).to_string(),
        "image/svg+xml" => {
            let words = svg.split('<').filter_map(|element| Some(element.split_once('>')?.1));
            uncounted(&words.collect::<String>()).split_whitespace().collect()
        }
        _ => uncounted(&form(mime_type)).split_whitespace().collect(),
    };
    mime_types.map(compared).collect()
}

fn uncounted(text: &str) -> String {
    let mut pieces = text.split(CELL_NAME);
    let first = pieces.next().unwrap_or_default();
    let rest = pieces.map(|piece| piece.trim_start_matches(|c: char| c.is_ascii_digit()));
    std::iter::once(first).chain(rest).collect::<Vec<_>>().join(CELL_NAME)
}
