//! Holds a notebook's saved outputs against those of a fresh run.

use std::fmt;

use super::comparable::{Reach, presentation, results};
use super::{Cell, Document, Saved};
use crate::VERSION;
use crate::options::Options;

#[derive(Debug)]
pub struct Difference {
    /// Counted from 1 among all cells, text cells too.
    pub cell: usize,
    pub first_line: String,
    pub verdict: Verdict,
}

#[derive(Debug, PartialEq, Eq)]
pub enum Verdict {
    NotRun,
    /// It has outputs, and a tag that keeps it from running.
    Skipped,
    /// The program's output, a value, a finding, a test's result or an error is another.
    Result {
        saved: String,
        fresh: String,
    },
    /// This same version draws or words something else.
    Presentation,
    /// The results hold, and only what another version drew or worded differs.
    Version(String),
}

impl Verdict {
    pub fn is_failure(&self) -> bool {
        !matches!(self, Verdict::Version(_))
    }
}

impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "cell {} ({}): ", self.cell, self.first_line)?;
        match &self.verdict {
            Verdict::NotRun => write!(f, "it has no saved output, but a fresh run gives some"),
            Verdict::Skipped => {
                write!(f, "it is tagged skip-execution, so its saved output cannot be verified")
            }
            Verdict::Result { saved, fresh } => {
                write!(f, "the result differs\n    saved: {saved}\n    fresh: {fresh}")
            }
            Verdict::Presentation => write!(f, "a diagram or message differs from a fresh run's"),
            Verdict::Version(version) => {
                write!(
                    f,
                    "same results, but a diagram or message differs. The file claims that version \
                     {} made it, which {VERSION} cannot check",
                    excerpt(version)
                )
            }
        }
    }
}

impl Document {
    pub fn verify(&self, options: &Options) -> Vec<Difference> {
        let mut fresh = self.clone();
        fresh.execute_watched(options, true, |_, _, _| {});
        // Streams and errors have no room for a version, so theirs is that of other cells' outputs.
        let usual_version = self.cells.iter().find_map(|cell| version_of(&cell.outputs()));
        let compare = |(place, cell): (usize, &Cell)| {
            let saved = cell.outputs();
            let version = version_of(&saved).or(usual_version.clone());
            let verdict = match cell.is_skipped() {
                true => (!saved.is_empty()).then_some(Verdict::Skipped)?,
                false => judge(&saved, &fresh.cells[place - 1].outputs(), version)?,
            };
            let first_line = cell.source().trim().lines().next().map(excerpt).unwrap_or_default();
            Some(Difference { cell: place, first_line, verdict })
        };
        (1..).zip(&self.cells).filter(|(_, cell)| cell.is_code()).filter_map(compare).collect()
    }
}

fn judge(saved: &[Saved], fresh: &[Saved], version: Option<String>) -> Option<Verdict> {
    let has_echo =
        saved.iter().any(|it| matches!(it, Saved::Stream { name, .. } if name == "stdin"));
    let both = |reach| (results(saved, reach), results(fresh, reach));
    let (saved_results, fresh_results) = Some(both(Reach { has_echo, crosses_streams: false }))
        .filter(|(saved, fresh)| saved == fresh)
        .unwrap_or_else(|| both(Reach { has_echo, crosses_streams: true }));
    if saved_results == fresh_results && presentation(saved) == presentation(fresh) {
        return None;
    }
    let other_version = version.filter(|version| version != VERSION);
    Some(match other_version {
        Some(version) if saved_results == fresh_results => Verdict::Version(version),
        _ if saved.is_empty() => Verdict::NotRun,
        _ if saved_results == fresh_results => Verdict::Presentation,
        _ => {
            let same = saved_results.iter().zip(&fresh_results).take_while(|(a, b)| a == b);
            let first = same.count();
            let show =
                |all: &[String]| all.get(first).map_or("nothing more".to_owned(), |r| excerpt(r));
            Verdict::Result { saved: show(&saved_results), fresh: show(&fresh_results) }
        }
    })
}

fn version_of(outputs: &[Saved]) -> Option<String> {
    outputs.iter().find_map(|output| output.bundle()?.stamp()).map(|stamp| stamp.version)
}

fn excerpt(text: &str) -> String {
    const LONGEST: usize = 80;
    let shown: String = text.chars().take(LONGEST).filter(|c| !c.is_control()).collect();
    if text.chars().count() > LONGEST { shown + "…" } else { shown }
}
