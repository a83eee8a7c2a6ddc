//! Notebook files: reading and writing them, and running them without Jupyter.

mod comparable;
mod execute;
mod figures;
mod language;
mod saved;
mod size;
mod verify;
mod worksheet;

use std::io::{self, Read};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use serde_json::ser::PrettyFormatter;
use serde_json::{Map, Value};

pub use execute::CellFailure;
pub(crate) use execute::Recorder;
pub use language::LanguageInfo;
pub(crate) use saved::{Saved, as_lines, joined};
pub(crate) use size::MOST_MIB as MOST_MIB_IN_A_NOTEBOOK;
pub use verify::{Difference, Verdict};

use crate::session::CellLanguage;
use crate::writing::write_output;

const MAX_SIZE: u64 = (size::MOST_MIB as u64) << 20;

/// The parts of a notebook that Stackbook reads. All else is carried through unchanged.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Document {
    pub(crate) cells: Vec<Cell>,
    #[serde(default)]
    pub(crate) metadata: Map<String, Value>,
    #[serde(flatten)]
    rest: Map<String, Value>,
    #[serde(skip)]
    pub(crate) folder: PathBuf,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(transparent)]
pub(crate) struct Cell(pub Map<String, Value>);

#[derive(Debug, thiserror::Error)]
pub enum ReadError {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error("it is larger than the limit of {} MiB", size::MOST_MIB)]
    TooLarge,
    #[error("it holds more than the limit of {} JSON values", size::MOST_VALUES)]
    TooManyValues,
    #[error("it is in nbformat {0}: convert it to 4 with `jupyter nbconvert --to notebook`")]
    Version(u64),
    #[error("it is not a notebook in nbformat 4: {0}")]
    Malformed(#[from] serde_json::Error),
}

impl Document {
    pub fn read(path: &Path) -> Result<Document, ReadError> {
        let mut text = String::new();
        let file = std::fs::File::open(path)?;
        if file.metadata()?.len() > MAX_SIZE {
            return Err(ReadError::TooLarge);
        }
        file.take(MAX_SIZE).read_to_string(&mut text)?;
        if size::has_too_many_values(&text) {
            return Err(ReadError::TooManyValues);
        }
        let json: Value = serde_json::from_str(text.trim_start_matches('\u{feff}'))?;
        if let Some(version) = json["nbformat"].as_u64().filter(|&version| version != 4) {
            return Err(ReadError::Version(version));
        }
        let document = serde_json::from_value(json)?;
        Ok(Document { folder: path.parent().unwrap_or(path).to_owned(), ..document })
    }

    /// Indented as Jupyter does it, so that version control sees only real changes.
    pub fn write(&self, path: &Path) -> io::Result<()> {
        let mut bytes = Vec::new();
        let formatter = PrettyFormatter::with_indent(b" ");
        self.serialize(&mut serde_json::Serializer::with_formatter(&mut bytes, formatter))?;
        bytes.push(b'\n');
        write_output(path, &bytes)
    }

    pub(crate) fn language(&self) -> CellLanguage {
        // Environment managers register a kernel under names of their own.
        let is_assembly = |spec: &Value| {
            spec["name"] == "stackbook-asm"
                || spec["language"] == LanguageInfo::of(CellLanguage::Assembly).name
        };
        if self.metadata.get("kernelspec").is_some_and(is_assembly) {
            CellLanguage::Assembly
        } else {
            CellLanguage::C
        }
    }

    /// The cells that Run All would send to a kernel, each with its place among all cells, from 1.
    pub(crate) fn runnable_cells(&self) -> impl Iterator<Item = (usize, &Cell)> {
        (1..).zip(&self.cells).filter(|(_, cell)| cell.is_runnable())
    }
}

impl Cell {
    pub fn source(&self) -> String {
        self.0.get("source").map(joined).unwrap_or_default()
    }

    fn is_code(&self) -> bool {
        self.0.get("cell_type").is_some_and(|kind| kind == "code")
    }

    fn is_runnable(&self) -> bool {
        self.is_code() && !self.source().trim().is_empty() && !self.is_skipped()
    }

    fn is_skipped(&self) -> bool {
        self.has_tag("skip-execution")
    }

    fn has_tag(&self, tag: &str) -> bool {
        let tags = self.0.get("metadata").and_then(|metadata| metadata["tags"].as_array());
        tags.is_some_and(|tags| tags.iter().any(|other| other == tag))
    }

    /// An output that is not valid nbformat is left out, and so counts as missing.
    pub fn outputs(&self) -> Vec<Saved> {
        let outputs = self.0.get("outputs").and_then(Value::as_array);
        outputs.into_iter().flatten().filter_map(|output| Saved::deserialize(output).ok()).collect()
    }

    pub fn set_outputs(&mut self, count: Option<u32>, outputs: &[Saved]) {
        self.0.insert("execution_count".to_owned(), count.into());
        self.0.insert("outputs".to_owned(), serde_json::json!(outputs));
        // The times of the run that gave the old outputs.
        if let Some(Value::Object(metadata)) = self.0.get_mut("metadata") {
            metadata.remove("execution");
        }
    }
}
