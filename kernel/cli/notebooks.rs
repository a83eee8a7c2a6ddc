//! `stackbook exec`, `verify` and `figures`.

use std::path::{Path, PathBuf};

use diagram::{Figure, Theme};
use notebook::{CellFailure, Document, Options};
use rayon::prelude::*;

use crate::{Error, about};

#[derive(clap::Args)]
pub struct Exec {
    notebook: PathBuf,
    /// Where to write the notebook with its outputs; this may be the same file
    #[arg(short, long, value_name = "NOTEBOOK")]
    output: PathBuf,
    #[command(flatten)]
    options: Options,
}

#[derive(clap::Args)]
pub struct Verify {
    #[arg(required = true, value_name = "NOTEBOOK")]
    notebooks: Vec<PathBuf>,
    #[command(flatten)]
    options: Options,
}

#[derive(clap::Args)]
pub struct Figures {
    notebook: PathBuf,
    /// Where to write the files
    #[arg(short, long, value_name = "FOLDER")]
    output: PathBuf,
    #[arg(long, default_value = "svg", ignore_case = true)]
    format: Format,
    /// Draw on a dark ground, as SVG or PNG
    #[arg(long)]
    dark: bool,
    /// Draw every step of each cell's run, for slides
    #[arg(long, value_name = "SIZE", num_args = 0..=1, require_equals = true)]
    #[arg(default_missing_value = "line", value_parser = notebook::grains())]
    steps: Option<notebook::Grain>,
    #[command(flatten)]
    options: Options,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Svg,
    Pdf,
    Png,
}

/// Names the cells that failed, and gives the exit status.
fn status_after(notebook: &Path, failures: &[CellFailure]) -> u8 {
    for CellFailure { cell, failure } in failures {
        eprintln!("{}: cell {cell}: {}: {}", notebook.display(), failure.ename, failure.evalue);
    }
    u8::from(!failures.is_empty())
}

impl Exec {
    pub fn carry_out(self) -> Result<u8, Error> {
        let mut document = Document::read(&self.notebook).map_err(about(&self.notebook))?;
        let failures = document.execute(&self.options);
        document.write(&self.output).map_err(about(&self.output))?;
        Ok(status_after(&self.notebook, &failures))
    }
}

impl Verify {
    pub fn carry_out(self) -> Result<u8, Error> {
        let mut has_failed = false;
        for path in &self.notebooks {
            let name = path.display();
            match Document::read(path).map(|document| document.verify(&self.options)) {
                Ok(differences) => {
                    differences.iter().for_each(|difference| say!("{name}: {difference}"));
                    let differs = differences.iter().any(|it| it.verdict.is_failure());
                    let summary = match (differs, differences.is_empty()) {
                        (true, _) => "DIFFERS",
                        (false, true) => "verified",
                        (false, false) => {
                            "verified by its results alone. The diagrams and messages of the cells \
                             above are NOT verified, and may have been edited: only the version \
                             that the file claims can tell"
                        }
                    };
                    say!("{name}: {summary}");
                    has_failed |= differs;
                }
                Err(error) => {
                    say!("{name}: cannot be read: {error}");
                    has_failed = true;
                }
            }
        }
        Ok(has_failed.into())
    }
}

impl Figures {
    pub fn carry_out(self) -> Result<u8, Error> {
        let document = Document::read(&self.notebook).map_err(about(&self.notebook))?;
        let (cells, failures) = document.figures(&self.options, self.steps);
        std::fs::create_dir_all(&self.output).map_err(about(&self.output))?;
        let stem = self.notebook.file_stem().unwrap_or_default().to_string_lossy();
        let mut numbered = Vec::new();
        for cell in &cells {
            let count = cell.figures.len();
            if !cell.is_whole {
                eprintln!("cell {}: only the first {count} steps are drawn", cell.cell);
            }
            let name = |number| format!("{stem}-cell{:02}-{number:03}", cell.cell);
            numbered.extend((1..=count).map(name).zip(&cell.figures));
        }
        let write = |(name, figure): (String, &Figure)| {
            let (ending, bytes) = self.encoded(figure)?;
            let path = self.output.join(format!("{name}.{ending}"));
            std::fs::write(&path, bytes).map_err(about(&path))?;
            Ok(path)
        };
        for path in numbered.into_par_iter().map(write).collect::<Result<Vec<_>, Error>>()? {
            say!("{}", path.display());
        }
        Ok(status_after(&self.notebook, &failures))
    }

    fn encoded(&self, figure: &Figure) -> Result<(&str, Vec<u8>), diagram::ExportError> {
        let theme = if self.dark { Theme::Dark } else { Theme::Light };
        Ok(match self.format {
            Format::Svg => ("svg", figure.svg_in(theme).into_bytes()),
            Format::Pdf => ("pdf", figure.pdf()?),
            Format::Png => ("png", figure.png(theme)?),
        })
    }
}
