//! `stackbook grade`.

use std::path::{Path, PathBuf};
use std::process::Command;

use indicatif::ProgressBar;
use notebook::grading::{self, Assignment, submissions};
use notebook::{Document, Options};
use rayon::prelude::*;

use crate::allowance::{self, OVERDUE};
use crate::{Error, about};

#[derive(clap::Args)]
pub struct Grade {
    /// The teacher's notebook, whose %%test cells are used
    #[arg(long, value_name = "NOTEBOOK")]
    tests: PathBuf,
    /// Holds a notebook, a source file or a folder for each student
    folder: PathBuf,
    /// Where to write the grades
    #[arg(short, long, value_name = "CSV")]
    output: PathBuf,
    /// Where to write a notebook for each student [default: `feedback`, beside the grades]
    #[arg(long, value_name = "FOLDER")]
    feedback: Option<PathBuf>,
    /// Grade only this submission, for another `stackbook grade`
    #[arg(long, hide = true)]
    worker: Option<PathBuf>,
    #[command(flatten)]
    options: Options,
}

impl Grade {
    pub fn carry_out(self) -> Result<u8, Error> {
        let teacher = Document::read(&self.tests).map_err(about(&self.tests))?;
        let assignment = Assignment::of(&teacher, &self.options).map_err(about(&self.tests))?;
        match &self.worker {
            Some(path) => self.work(&assignment, path)?,
            None => self.grade_all(&assignment)?,
        }
        Ok(0)
    }

    fn feedback_folder(&self) -> PathBuf {
        self.feedback.clone().unwrap_or_else(|| self.output.with_file_name("feedback"))
    }

    fn grade_all(&self, assignment: &Assignment) -> Result<(), Error> {
        let mut paths = submissions(&self.folder).map_err(about(&self.folder))?;
        let feedback = self.feedback_folder();
        std::fs::create_dir_all(&feedback).map_err(about(&feedback))?;
        let ours = [&self.tests, &self.output, &feedback].map(|path| path.canonicalize());
        let holds_ours = |real: PathBuf| ours.iter().flatten().any(|it| it.starts_with(&real));
        paths.retain(|path| path.is_symlink() || !path.canonicalize().is_ok_and(holds_ours));

        let progress = ProgressBar::new(paths.len() as u64);
        let grade = |path: &PathBuf| {
            progress.inc(1);
            self.grade_apart(assignment, path)
        };
        let grades: Vec<_> =
            paths.par_iter().with_max_len(1).map(grade).collect::<Result<_, _>>()?;
        progress.finish_and_clear();
        assignment.write_sheet(&grades, &self.output).map_err(about(&self.output))?;
        let (sheet, feedback) = (self.output.display(), feedback.display());
        say!("Graded {}: the grades are in {sheet}, and the feedback in {feedback}.", grades.len());
        Ok(())
    }

    /// In a process of its own, so that whatever it does to memory or time ends only that.
    fn grade_apart(&self, assignment: &Assignment, path: &Path) -> Result<grading::Grade, Error> {
        let mut worker = Command::new(std::env::current_exe()?);
        worker.args(["grade", "--worker"]).arg(Path::new(".").join(path));
        let done = worker.args(std::env::args_os().skip(2)).output()?;
        if let Ok(grade) = serde_json::from_slice(&done.stdout) {
            eprint!("{}", String::from_utf8_lossy(&done.stderr));
            return Ok(grade);
        }
        let reason = match done.status.code() {
            Some(OVERDUE) => {
                format!("it took longer than {} seconds", assignment.time_allowed().as_secs())
            }
            _ => format!("it ran out of memory, or ended the grader otherwise ({})", done.status),
        };
        Ok(self.with_feedback_written(assignment.zero(path, &reason)))
    }

    /// Grades one submission, and prints the grade for the process that started this one.
    fn work(&self, assignment: &Assignment, path: &Path) -> Result<(), Error> {
        allowance::enforce(assignment.time_allowed());
        let grade = self.with_feedback_written(assignment.grade(path));
        say!("{}", serde_json::to_string(&grade)?);
        Ok(())
    }

    fn with_feedback_written(
        &self,
        (grade, notebook): (grading::Grade, Document),
    ) -> grading::Grade {
        let path = self.feedback_folder().join(format!("{}.feedback.ipynb", grade.submission));
        // One student's odd file name must not cost the others their grades.
        if let Err(error) = notebook.write(&path) {
            eprintln!("stackbook: {}", about(&path)(error));
        }
        grade
    }
}
