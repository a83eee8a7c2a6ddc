//! What a run came to: its findings in words, and whether its cell has failed.

use inspect::explain::{Explanation, explain};
use inspect::travel::Tour;
use machine::Finding;
use runtime::{Ending, Run};

use crate::error::CellError;
use crate::role::Role;

pub struct Explained<'a> {
    pub finding: &'a Finding,
    pub explanation: Explanation,
}

impl<'a> Explained<'a> {
    pub fn new(run: &Run, finding: &'a Finding) -> Explained<'a> {
        Explained { finding, explanation: explain(finding, run.at(finding.step).machine()) }
    }

    /// For findings in the order met, which one replay can pass in turn.
    pub fn in_turn(run: &Run, findings: Vec<&'a Finding>) -> Vec<Explained<'a>> {
        let mut tour = Tour::new(run);
        let explained =
            |finding| Explained { finding, explanation: explain(finding, tour.at(finding.step)) };
        findings.into_iter().map(explained).collect()
    }

    pub fn line(&self) -> Option<u32> {
        self.explanation.location.as_ref().map(|location| location.line)
    }

    pub fn role(&self) -> Role {
        Role::Finding { kind: self.finding.kind.name().to_owned(), line: self.line() }
    }

    /// `Cell [2], line 5: ...`
    pub fn message(&self) -> String {
        let Explanation { location, what, .. } = &self.explanation;
        location.as_ref().map_or_else(|| what.clone(), |location| format!("{location}: {what}"))
    }

    /// With its line of source, as a compiler's message is.
    pub fn text(&self) -> String {
        let Explanation { kind, location, what, fix, .. } = &self.explanation;
        let place = location.as_ref().map(|place| {
            let code: String = place.text().trim().chars().take(200).collect();
            format!(" --> {}:{}\n  | {code}\n", place.source.name, place.line)
        });
        format!("{}: {what}\n{}  = help: {fix}", kind.name(), place.unwrap_or_default())
    }
}

/// In the order met. A fault is last, even on a line that has had a finding of its kind.
pub fn findings(run: &Run) -> impl Iterator<Item = &Finding> {
    let fault = fault(run);
    run.findings().iter().filter(move |&finding| Some(finding) != fault).chain(fault)
}

/// The first `most` findings and a fault, with a remark if that leaves any out. To explain one
/// takes a replay.
pub fn first_findings(run: &Run, most: usize) -> (Vec<&Finding>, Option<String>) {
    let fault = fault(run);
    let (kept, left_out): (Vec<_>, Vec<_>) =
        findings(run).enumerate().partition(|&(index, it)| index < most || Some(it) == fault);
    let remark =
        (!left_out.is_empty()).then(|| format!("There are {} more findings.", left_out.len()));
    (kept.into_iter().map(|(_, finding)| finding).collect(), remark)
}

pub fn fault(run: &Run) -> Option<&Finding> {
    if let Some(Ending::Fault(fault)) = run.ending() { Some(&fault.0) } else { None }
}

/// The error of a run that did not come to its own end.
pub fn verdict(run: &Run) -> Result<(), CellError> {
    match run.ending() {
        Some(Ending::Exit(_) | Ending::Returned) => Ok(()),
        Some(Ending::Fault(fault)) => {
            let message = format!(
                "{} ({})",
                Explained::new(run, &fault.0).message(),
                signal_name(fault.signal())
            );
            Err(CellError::Fault { kind: fault.0.kind, message })
        }
        Some(Ending::Abort(abort)) => Err(CellError::Abort(abort.clone())),
        Some(Ending::Limit(limit)) => Err(CellError::Limit(limit.clone())),
        None => Err(CellError::Interrupted),
    }
}

/// As a shell says it.
pub fn signal_name(signal: u8) -> &'static str {
    match signal {
        4 => "Illegal instruction",
        5 => "Trace/breakpoint trap",
        8 => "Floating point exception",
        _ => "Segmentation fault",
    }
}
