//! The one way in for the host's files.

use std::fmt;
use std::sync::Arc;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileError {
    NotFound,
    /// The path leads out of the folders that may be read.
    Outside,
    Unreadable,
    TooLarge,
}

impl fmt::Display for FileError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            FileError::NotFound => "there is no such file",
            FileError::Outside => "it lies outside the folders that Stackbook may read",
            FileError::Unreadable => "it is not a file that can be read",
            FileError::TooLarge => "it is larger than 64 MiB",
        })
    }
}

pub const MAX_FILE_SIZE: u64 = 64 << 20;

pub trait Files: Send + Sync {
    /// `path` is relative to the notebook's folder, or on the command line to the working folder.
    fn read(&self, path: &str) -> Result<Arc<[u8]>, FileError>;
}

pub struct NoFiles;

impl Files for NoFiles {
    fn read(&self, _: &str) -> Result<Arc<[u8]>, FileError> {
        Err(FileError::NotFound)
    }
}

/// Finds an included file beside the file that names it, then in each include folder, then in
/// the working folder. Returns the path that it was found under, and its bytes.
pub fn find_include(
    files: &dyn Files,
    includer: &str,
    folders: &[String],
    name: &str,
) -> Result<(String, Arc<[u8]>), FileError> {
    let beside = includer.rfind(['/', '\\']).map(|slash| &includer[..slash]);
    let folders = beside.into_iter().chain(folders.iter().map(String::as_str));
    let mut failure = FileError::NotFound;
    for path in folders.map(|folder| format!("{folder}/{name}")).chain([name.to_owned()]) {
        match files.read(&path) {
            Ok(bytes) => return Ok((path, bytes)),
            Err(FileError::NotFound) => {}
            Err(error) => failure = error,
        }
    }
    Err(failure)
}
