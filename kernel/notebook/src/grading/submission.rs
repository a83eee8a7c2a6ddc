//! What a student handed in: a notebook, a source file, or a folder of them.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use program::Files;
use program::files::NoFiles;

use crate::document::{Document, ReadError};
use crate::folders::Folders;
use crate::session::Piece;
use crate::toolchain::SourceFile;

const MOST_PIECES: usize = 2000;

pub(super) struct Submission {
    pub pieces: Vec<Piece>,
    /// Only a submission that is a folder has files to read: its own.
    pub files: Arc<dyn Files>,
}

#[derive(Debug, thiserror::Error)]
pub(super) enum SubmissionError {
    #[error("it is a link, or some other thing that is not a plain file")]
    NotPlain,
    #[error("it is not a notebook, or a .c, .s, .asm or .cs107 file")]
    Unknown,
    #[error("it has no code")]
    Empty,
    #[error("it has more than {MOST_PIECES} cells and files")]
    TooMany,
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error(transparent)]
    Notebook(#[from] ReadError),
}

/// All that the folder holds, in order of name, but for hidden files.
pub fn submissions(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let mut paths = Vec::new();
    for entry in folder.read_dir()? {
        let entry = entry?;
        if !entry.file_name().to_string_lossy().starts_with('.') {
            paths.push(entry.path());
        }
    }
    paths.sort();
    Ok(paths)
}

fn is_notebook(path: &Path) -> bool {
    path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("ipynb"))
}

fn is_code(path: &Path) -> bool {
    is_notebook(path) || SourceFile::language_of(path).is_some()
}

impl Submission {
    pub fn read(path: &Path) -> Result<Submission, SubmissionError> {
        let (paths, files): (_, Arc<dyn Files>) = if path.symlink_metadata()?.is_dir() {
            let code = submissions(path)?.into_iter().filter(|path| is_code(path));
            (code.collect(), Arc::new(Folders::new(path)))
        } else {
            (vec![path.to_owned()], Arc::new(NoFiles))
        };
        let mut pieces = Vec::new();
        for path in &paths {
            pieces.extend(pieces_of(path)?);
            if pieces.len() > MOST_PIECES {
                return Err(SubmissionError::TooMany);
            }
        }
        if pieces.is_empty() {
            Err(SubmissionError::Empty)
        } else {
            Ok(Submission { pieces, files })
        }
    }
}

fn pieces_of(path: &Path) -> Result<Vec<Piece>, SubmissionError> {
    if !path.symlink_metadata()?.is_file() {
        return Err(SubmissionError::NotPlain);
    }
    if is_notebook(path) {
        let document = Document::read(path)?;
        let cells = document.runnable_cells().map(|(_, cell)| cell.source());
        let own = cells.filter(|text| !text.trim_start().starts_with("%%test"));
        return Ok(own.map(|text| Piece::Cell(text, document.language())).collect());
    }
    if !is_code(path) {
        return Err(SubmissionError::Unknown);
    }
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    Ok(vec![Piece::File(SourceFile::read(path, &name)?)])
}
