//! Runs a notebook's cells in order, as Run All would.

use std::collections::VecDeque;
use std::time::Instant;

use diagram::{Blank, Figure};

use super::size::OutputBudget;
use super::{Cell, Document, LanguageInfo, Saved, worksheet};
use crate::error::CellError;
use crate::frontend::{Frontend, Input};
use crate::options::Options;
use crate::output::{Bundle, Failure, Output};
use crate::session::{Session, Settings};

#[derive(Debug)]
pub struct CellFailure {
    /// Counted from 1 among all cells, text cells too.
    pub cell: usize,
    pub failure: Failure,
}

/// A front end that keeps outputs, and answers prompts with what was typed before.
#[derive(Default)]
pub struct Recorder {
    pub outputs: Vec<Output>,
    pub figures: Vec<Figure>,
    typed: VecDeque<String>,
    deadline: Option<Instant>,
    /// Whether to put an empty output at each prompt, where JupyterLab breaks a stream.
    marks_prompts: bool,
}

impl Recorder {
    /// It interrupts the cell at this time.
    pub fn until(deadline: Instant) -> Recorder {
        Recorder { deadline: Some(deadline), ..Recorder::default() }
    }

    fn replaying(cell: &Cell, marks_prompts: bool) -> Recorder {
        Recorder {
            typed: Saved::typed(&cell.outputs()).into(),
            marks_prompts,
            ..Recorder::default()
        }
    }
}

impl Frontend for Recorder {
    fn output(&mut self, output: Output) {
        self.outputs.push(output);
    }

    fn figure(&mut self, figure: &Figure) {
        self.figures.push(figure.clone());
    }

    fn input(&mut self) -> Input {
        if self.marks_prompts {
            self.outputs.push(Output::Display(Bundle::default()));
        }
        self.typed.pop_front().map_or(Input::Unavailable, Input::Line)
    }

    fn interrupted(&mut self) -> bool {
        self.deadline.is_some_and(|deadline| Instant::now() > deadline)
    }
}

impl Document {
    /// Replaces every cell's outputs, going on past failures. `options` hold for all cells,
    /// whatever those set themselves.
    pub fn execute(&mut self, options: &Options) -> Vec<CellFailure> {
        self.execute_watched(options, false, |_, _, _| {})
    }

    /// `watch` is given each cell's place, the session just after it, and its figures.
    pub(super) fn execute_watched(
        &mut self,
        options: &Options,
        marks_prompts: bool,
        mut watch: impl FnMut(usize, &Session, Vec<Figure>),
    ) -> Vec<CellFailure> {
        let mut session = Session::new(&self.folder, self.language());
        session.settings = Settings::insisting_on(options.clone());
        // Without it, nbconvert highlights the cells as Python.
        let language_info = serde_json::json!(LanguageInfo::of(self.language()));
        self.metadata.insert("language_info".to_owned(), language_info);
        let is_worksheet = options.blank.is_some_and(|blank| blank != Blank::Off);
        let mut failures = Vec::new();
        let (mut count, mut budget) = (0, OutputBudget::default());
        for (place, cell) in (1..).zip(&mut self.cells).filter(|(_, cell)| cell.is_code()) {
            if cell.is_skipped() && !is_worksheet {
                continue;
            }
            if !cell.is_runnable() || budget.is_overspent() {
                cell.set_outputs(None, &[]);
                continue;
            }
            count += 1;
            let mut recorder = Recorder::replaying(cell, marks_prompts);
            let failure = session.execute(&cell.source(), count, &mut recorder).err();
            watch(place, &session, recorder.figures);
            let mut outputs = Saved::of(recorder.outputs, failure.clone(), count);
            if is_worksheet {
                outputs = worksheet::without_answers(outputs);
            }
            let mut unexpected = failure.filter(|_| !cell.has_tag("raises-exception"));
            budget.spend(&outputs);
            if budget.is_overspent() {
                unexpected = Some(CellError::NotebookFull.into());
                outputs = Saved::of(Vec::new(), unexpected.clone(), count);
            }
            cell.set_outputs(Some(count), &outputs);
            failures.extend(unexpected.map(|failure| CellFailure { cell: place, failure }));
        }
        failures
    }
}
