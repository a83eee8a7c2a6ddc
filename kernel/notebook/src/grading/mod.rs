//! Grades submissions with a teacher's tests.

mod feedback;
mod sheet;
mod submission;

use std::path::Path;
use std::time::{Duration, Instant};

pub use submission::submissions;

use crate::cell::Cell;
use crate::cell::command::{Header, UsageError};
use crate::document::{Document, Recorder, Saved};
use crate::options::Options;
use crate::output::Failure;
use crate::session::{CellLanguage, Session, Settings};
use submission::Submission;

/// Instructions are limited too; this is for code that spends its time inside libc.
const TIME_FOR_A_TEST: Duration = Duration::from_secs(20);
const TIME_FOR_COMPILING: Duration = Duration::from_secs(20);

pub struct Assignment {
    tests: Vec<Test>,
}

struct Test {
    name: String,
    points: f64,
    text: String,
    /// What the teacher's notebook had set by then.
    settings: Settings,
}

#[derive(Debug, thiserror::Error)]
pub enum AssignmentError {
    #[error("it has no %%test cell")]
    NoTests,
    #[error("two tests are named {0:?}; each needs a name of its own")]
    SameName(String),
    #[error("cell {0}: {1}")]
    Cell(usize, UsageError),
}

pub struct Grade {
    pub submission: String,
    /// For each test, why it earned nothing.
    failures: Vec<Option<String>>,
}

impl Assignment {
    pub fn of(teacher: &Document, options: &Options) -> Result<Assignment, AssignmentError> {
        let mut settings = Settings::insisting_on(options.clone());
        let mut tests: Vec<Test> = Vec::new();
        for (place, cell) in teacher.runnable_cells() {
            let text = cell.source();
            let in_cell = |error| AssignmentError::Cell(place, error);
            let cell = Cell::parse(&text, teacher.language()).map_err(in_cell)?;
            let before = settings.clone();
            for command in cell.before.iter().chain(&cell.after) {
                settings.follow(command).map_err(in_cell)?;
            }
            if let Some(Header::Test(header)) = cell.header {
                let name = header.name();
                if tests.iter().any(|test| test.name == name) {
                    return Err(AssignmentError::SameName(name));
                }
                tests.push(Test { name, points: header.points, text, settings: before });
            }
        }
        if tests.is_empty() { Err(AssignmentError::NoTests) } else { Ok(Assignment { tests }) }
    }

    /// Also gives the feedback notebook. The submission's cells are compiled but not run.
    pub fn grade(&self, path: &Path) -> (Grade, Document) {
        let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let mut cells = Vec::new();
        let failures = match Submission::read(path) {
            Ok(submission) => self.try_out(&submission, &mut cells),
            Err(error) => vec![Some(format!("it cannot be read: {error}")); self.tests.len()],
        };
        let grade = Grade { submission: name, failures };
        let feedback = self.feedback(&grade, cells);
        (grade, feedback)
    }

    fn try_out(
        &self,
        submission: &Submission,
        cells: &mut Vec<(String, Vec<Saved>)>,
    ) -> Vec<Option<String>> {
        let mut session = Session::apart(submission.files.clone(), CellLanguage::C);
        session.settings = self.tests[0].settings.clone();
        let mut first_error = None;
        let deadline = Instant::now() + TIME_FOR_COMPILING;
        for (count, piece) in
            (1..).zip(&submission.pieces).take_while(|_| Instant::now() < deadline)
        {
            let failure = session.learn(piece, count).err();
            first_error = first_error.or(failure.as_ref().map(|failure| failure.evalue.clone()));
            cells.push((piece.text().to_owned(), Vec::from_iter(failure.map(Saved::Error))));
        }

        let mut try_test = |test: &Test| {
            let count = cells.len() as u32 + 1;
            let mut recorder = Recorder::until(Instant::now() + TIME_FOR_A_TEST);
            session.settings = test.settings.clone();
            let failure = session.execute(&test.text, count, &mut recorder).err();
            let reason = failure.as_ref().map(|failure| reason(failure, first_error.as_deref()));
            cells.push((test.text.clone(), Saved::of(recorder.outputs, failure, count)));
            reason
        };
        self.tests.iter().map(&mut try_test).collect()
    }

    fn earned<'a>(&'a self, grade: &'a Grade) -> impl Iterator<Item = f64> + 'a {
        let pairs = self.tests.iter().zip(&grade.failures);
        pairs.map(|(test, failure)| if failure.is_none() { test.points } else { 0.0 })
    }
}

/// A test that cannot be built is better explained by the cell that did not compile.
fn reason(failure: &Failure, first_error: Option<&str>) -> String {
    match first_error {
        _ if failure.ename == Failure::INTERRUPTED => {
            format!("it took longer than {} seconds", TIME_FOR_A_TEST.as_secs())
        }
        Some(error) if failure.ename == Failure::COMPILE_ERROR => {
            format!("the submission does not compile: {error}")
        }
        _ => failure.evalue.clone(),
    }
}

/// Without the noise that adding tenths leaves.
pub(crate) fn points_text(points: f64) -> String {
    ((points * 1e6).round() / 1e6 + 0.0).to_string()
}
