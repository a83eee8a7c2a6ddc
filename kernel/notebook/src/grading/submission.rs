//! What a student handed in: a notebook, a source file, or a folder of them.

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use program::Files;
use program::files::NoFiles;

use crate::document::{Document, ReadError};
use crate::folders::Folders;
use crate::session::{CellLanguage, Piece};
use crate::testing::tokens;
use crate::toolchain::{SourceError, SourceFile};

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
    #[error(transparent)]
    Source(#[from] SourceError),
}

/// All that the folder holds, in order of name, but for hidden files.
pub fn submissions(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let mut paths = Vec::new();
    for entry in folder.read_dir()? {
        let entry = entry?;
        if !is_hidden(&entry.file_name().to_string_lossy()) {
            paths.push(entry.path());
        }
    }
    paths.sort();
    Ok(paths)
}

/// With what the file managers of Windows and macOS leave in a folder.
fn is_hidden(name: &str) -> bool {
    let is_named = |other: &&str| name.eq_ignore_ascii_case(other);
    name.starts_with('.') || ["desktop.ini", "Thumbs.db", "__MACOSX"].iter().any(is_named)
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
            let (folder, code) = code_in(path)?;
            (code, Arc::new(Folders::new(&folder)))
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
        keep_statics_apart(&mut pieces);
        if pieces.is_empty() {
            Err(SubmissionError::Empty)
        } else {
            Ok(Submission { pieces, files })
        }
    }
}

/// An archive often unpacks into one more folder, which then stands for the submission.
fn code_in(folder: &Path) -> io::Result<(PathBuf, Vec<PathBuf>)> {
    let (code, rest): (Vec<_>, Vec<_>) =
        submissions(folder)?.into_iter().partition(|it| is_code(it));
    let is_inner = |path: &PathBuf| path.is_dir() && !path.is_symlink();
    match &Vec::from_iter(rest.into_iter().filter(is_inner))[..] {
        [inner] if code.is_empty() => code_in(inner),
        _ => Ok((folder.to_owned(), code)),
    }
}

/// Files are remembered as cells are, where a later name replaces an earlier. So a `static` name
/// that another file has too gets its file's number.
fn keep_statics_apart(pieces: &mut [Piece]) {
    if pieces.len() < 2 {
        return;
    }
    let mut files_with: BTreeMap<String, usize> = BTreeMap::new();
    for piece in pieces.iter().filter(|piece| matches!(piece, Piece::File(_))) {
        for name in BTreeSet::from_iter(tokens::names(piece.text())) {
            *files_with.entry(name.to_owned()).or_default() += 1;
        }
    }
    for (number, piece) in (1..).zip(pieces) {
        if let Piece::File(SourceFile { source, language: CellLanguage::C, .. }) = piece {
            let mut shared = tokens::static_names(&source.text);
            shared.retain(|&name| files_with.get(name).is_some_and(|&count| count > 1));
            if !shared.is_empty() {
                let text = tokens::renamed(&source.text, &shared, &format!("_in_file_{number}"));
                *source = source.rewritten(&text);
            }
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
        return Ok(cells.map(|text| Piece::Cell(text, document.language())).collect());
    }
    if !is_code(path) {
        return Err(SubmissionError::Unknown);
    }
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    Ok(vec![Piece::File(SourceFile::read(path, &name)?)])
}
