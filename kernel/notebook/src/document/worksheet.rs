//! Takes out of a cell's outputs whatever a worksheet asks the student to work out. The diagrams
//! are drawn blank already.

use super::{Saved, as_lines};
use crate::output::Bundle;
use crate::role::Role;

const LINE: &str = "________________________________";

pub(super) fn without_answers(outputs: Vec<Saved>) -> Vec<Saved> {
    let mut kept: Vec<Saved> = outputs.into_iter().filter_map(question).collect();
    kept.dedup_by(|later, earlier| later == earlier);
    kept
}

fn question(output: Saved) -> Option<Saved> {
    let asked = |what: &str| {
        let mut bundle = Bundle::default().stamped(Role::Note);
        bundle.data.insert("text/plain".to_owned(), as_lines(&format!("{what} {LINE}")));
        Some(Saved::DisplayData(bundle))
    };
    match output {
        Saved::Stream { .. } => asked("The program prints:"),
        Saved::ExecuteResult { .. } => asked("The value is:"),
        Saved::Error(_) => asked("What goes wrong:"),
        Saved::DisplayData(bundle) => match bundle.role()? {
            Role::Diagram | Role::Input { .. } => Some(Saved::DisplayData(bundle)),
            Role::Finding { .. } if bundle.data.contains_key("image/svg+xml") => {
                Some(Saved::DisplayData(bundle.stamped(Role::Diagram)))
            }
            Role::Finding { .. } => asked("What goes wrong:"),
            Role::Answer => asked("The answer is:"),
            Role::Test { .. } | Role::Note => None,
        },
    }
}
