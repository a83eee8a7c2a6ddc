//! A notebook's diagrams, one by one.

use diagram::Figure;

use super::{CellFailure, Document};
use crate::options::Options;

pub struct CellFigures {
    /// Counted from 1 among all cells, text cells too.
    pub cell: usize,
    pub figures: Vec<Figure>,
}

impl Document {
    /// Runs the notebook afresh.
    pub fn figures(mut self, options: &Options) -> (Vec<CellFigures>, Vec<CellFailure>) {
        let mut all = Vec::new();
        let failures = self
            .execute_watched(options, |cell, _, figures| all.push(CellFigures { cell, figures }));
        (all, failures)
    }
}
