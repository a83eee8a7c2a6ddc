//! `stackbook grade`.

use std::path::{Path, PathBuf};

use indicatif::ProgressBar;
use notebook::grading::{Assignment, submissions};
use notebook::{Document, Options};
use rayon::prelude::*;

use crate::{Error, about, other};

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
    #[command(flatten)]
    options: Options,
}

impl Grade {
    pub fn carry_out(self) -> Result<u8, Error> {
        let teacher = Document::read(&self.tests).map_err(about(&self.tests))?;
        let assignment = Assignment::of(&teacher, &self.options).map_err(about(&self.tests))?;
        let mut paths = submissions(&self.folder).map_err(about(&self.folder))?;
        let feedback = self.feedback.unwrap_or_else(|| self.output.with_file_name("feedback"));
        std::fs::create_dir_all(&feedback).map_err(about(&feedback))?;
        let real = |path: &Path| path.canonicalize().ok();
        let ours = [real(&self.tests), real(&self.output), real(&feedback)];
        paths.retain(|path| path.is_symlink() || !ours.contains(&real(path)));

        let progress = ProgressBar::new(paths.len() as u64);
        let grade = |path: &PathBuf| {
            let (grade, notebook) = assignment.grade(path);
            let path = feedback.join(format!("{}.feedback.ipynb", grade.submission));
            // One student's odd file name must not cost the others their grades.
            if let Err(error) = notebook.write(&path) {
                progress.suspend(|| eprintln!("stackbook: {}", about(&path)(error)));
            }
            progress.inc(1);
            grade
        };
        let threads = rayon::ThreadPoolBuilder::new().stack_size(notebook::STACK_SIZE);
        let grades: Vec<_> =
            threads.build().map_err(other)?.install(|| paths.par_iter().map(grade).collect());
        progress.finish_and_clear();
        assignment.write_sheet(&grades, &self.output).map_err(about(&self.output))?;
        let (sheet, feedback) = (self.output.display(), feedback.display());
        println!(
            "Graded {}: the grades are in {sheet}, and the feedback in {feedback}.",
            grades.len()
        );
        Ok(0)
    }
}
