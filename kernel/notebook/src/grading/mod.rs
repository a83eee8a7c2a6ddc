//! Grades submissions with a teacher's tests.

mod feedback;
mod sheet;
mod submission;

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

use program::{FileError, Files};
use runtime::GuestFiles;
use serde::{Deserialize, Serialize};
pub use submission::submissions;

use crate::cell::Cell;
use crate::cell::command::{Header, UsageError};
use crate::document::{Document, Recorder, Saved};
use crate::error::CellError;
use crate::folders::Folders;
use crate::options::Options;
use crate::output::Failure;
use crate::session::{CellLanguage, Piece, Session, Settings};
use submission::Submission;

/// Instructions are limited too; this is for code that spends its time inside libc.
const TIME_FOR_A_TEST: Duration = Duration::from_secs(20);
const TIME_FOR_COMPILING: Duration = Duration::from_secs(20);

pub struct Assignment {
    tests: Vec<Test>,
    /// The teacher's files that tests name with `--given`.
    given: Vec<(String, Arc<[u8]>)>,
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
    #[error("the given file `{0}`: {1}")]
    Given(String, FileError),
}

#[derive(Serialize, Deserialize)]
pub struct Grade {
    pub submission: String,
    /// For each test, why it earned nothing.
    failures: Vec<Option<String>>,
}

impl Assignment {
    pub fn of(teacher: &Document, options: &Options) -> Result<Assignment, AssignmentError> {
        let mut settings = Settings::insisting_on(options.clone());
        let mut tests: Vec<Test> = Vec::new();
        let mut files = GuestFiles::new(Arc::new(Folders::new(&teacher.folder)));
        let mut given = Vec::new();
        for (place, cell) in teacher.runnable_cells() {
            let text = cell.source();
            let in_cell = |error| AssignmentError::Cell(place, error);
            let cell = Cell::parse(&text, teacher.language()).map_err(in_cell)?;
            let before = settings.clone();
            for command in cell.before.iter().chain(&cell.after) {
                settings.follow(command).map_err(in_cell)?;
            }
            if let Some(Header::File { name }) = &cell.header {
                files.write(name, cell.code.as_bytes());
            }
            if let Some(Header::Test(header)) = cell.header {
                for name in &header.given {
                    let unread = |error| AssignmentError::Given(name.clone(), error);
                    given.push((name.clone(), Files::read(&files, name).map_err(unread)?));
                }
                let name = header.name();
                if tests.iter().any(|test| test.name == name) {
                    return Err(AssignmentError::SameName(name));
                }
                tests.push(Test { name, points: header.points, text, settings: before });
            }
        }
        if tests.is_empty() {
            Err(AssignmentError::NoTests)
        } else {
            Ok(Assignment { tests, given })
        }
    }

    /// Also gives the feedback notebook. The submission's cells are compiled but not run.
    pub fn grade(&self, path: &Path) -> (Grade, Document) {
        let mut cells = Vec::new();
        match Submission::read(path) {
            Ok(submission) => self.graded(path, self.try_out(&submission, &mut cells), cells),
            Err(error) => self.zero(path, &format!("it cannot be read: {error}")),
        }
    }

    /// For a submission that could not be tried.
    pub fn zero(&self, path: &Path, reason: &str) -> (Grade, Document) {
        self.graded(path, vec![Some(reason.to_owned()); self.tests.len()], Vec::new())
    }

    /// Grading one submission takes no longer, unless it is stuck where nothing interrupts it.
    pub fn time_allowed(&self) -> Duration {
        2 * TIME_FOR_COMPILING + TIME_FOR_A_TEST * self.tests.len() as u32
    }

    fn graded(
        &self,
        path: &Path,
        failures: Vec<Option<String>>,
        cells: Vec<(String, Vec<Saved>)>,
    ) -> (Grade, Document) {
        let submission = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let grade = Grade { submission, failures };
        let feedback = self.feedback(&grade, cells);
        (grade, feedback)
    }

    /// In place of any that the submission has made under the same names.
    fn give_files(&self, session: &mut Session) {
        self.given.iter().for_each(|(name, bytes)| session.files.write(name, bytes));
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
        // An assignment may ask for several programs, each tested by the cells below it.
        let mut programs = BTreeMap::new();
        for piece in submission.pieces.iter().take_while(|_| Instant::now() < deadline) {
            if let Some(name) = copied_test(piece) {
                programs.extend(session.program.clone().map(|program| (name, program)));
                continue;
            }
            self.give_files(&mut session);
            let failure = session.learn(piece, cells.len() as u32 + 1).err();
            first_error = first_error.or(failure.as_ref().map(|failure| failure.evalue.clone()));
            cells.push((piece.text().to_owned(), Vec::from_iter(failure.map(Saved::Error))));
        }

        self.give_files(&mut session);
        let last_program = session.program.take();
        let mut try_test = |test: &Test| {
            let count = cells.len() as u32 + 1;
            let mut recorder = Recorder::until(Instant::now() + TIME_FOR_A_TEST);
            session.settings = test.settings.clone();
            session.program = programs.remove(&test.name).or(last_program.clone());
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

/// The name of the test, if this is a student's copy of one.
fn copied_test(piece: &Piece) -> Option<String> {
    let Piece::Cell(text, language) = piece else { return None };
    match Cell::parse(text, *language).ok()?.header? {
        Header::Test(header) => Some(header.name()),
        _ => None,
    }
}

/// A test that cannot be built is better explained by the cell that did not compile.
fn reason(failure: &Failure, first_error: Option<&str>) -> String {
    let lacks_code = failure.ename == Failure::COMPILE_ERROR
        || failure.evalue == CellError::NoProgram.to_string();
    match first_error {
        _ if failure.ename == Failure::INTERRUPTED => {
            format!("it took longer than {} seconds", TIME_FOR_A_TEST.as_secs())
        }
        Some(error) if lacks_code => {
            format!("the submission does not compile: {error}")
        }
        _ => failure.evalue.clone(),
    }
}

/// Without the noise that adding tenths leaves.
pub(crate) fn points_text(points: f64) -> String {
    ((points * 1e6).round() / 1e6 + 0.0).to_string()
}
