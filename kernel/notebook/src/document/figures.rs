//! A notebook's diagrams, one by one.

use diagram::Figure;
use inspect::film::Grain;

use super::{CellFailure, Document};
use crate::options::Options;
use crate::walk::slides;

pub struct CellFigures {
    /// Counted from 1 among all cells, text cells too.
    pub cell: usize,
    pub figures: Vec<Figure>,
    /// False when the cell's run has more steps than were drawn.
    pub is_whole: bool,
}

impl Document {
    /// Runs the notebook afresh. With `steps`, a cell that runs code gives a figure for each step
    /// in place of its own.
    pub fn figures(
        mut self,
        options: &Options,
        steps: Option<Grain>,
    ) -> (Vec<CellFigures>, Vec<CellFailure>) {
        let (mut all, mut runs) = (Vec::new(), 0);
        let failures = self.execute_watched(options, false, |cell, session, figures| {
            let has_run = std::mem::replace(&mut runs, session.runs) != session.runs;
            let (figures, is_whole) = match steps.zip(session.latest.as_ref()).filter(|_| has_run) {
                Some((grain, latest)) => slides(latest, grain),
                None => (figures, true),
            };
            all.push(CellFigures { cell, figures, is_whole });
        });
        (all, failures)
    }
}
