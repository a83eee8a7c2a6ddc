//! The host's files, as far as guest code and `#include` may see them.

use std::fs;
use std::io;
use std::path::{self, Component, MAIN_SEPARATOR_STR, Path, PathBuf};
use std::sync::Arc;

use program::files::MAX_FILE_SIZE;
use program::{FileError, Files};

use crate::writing::write_atomically;

pub struct Folders {
    /// Relative paths start here.
    base: PathBuf,
    /// With links resolved, as is every path that is compared with them.
    allowed: Vec<PathBuf>,
    /// The Windows drives and shares by which the allowed folders were named.
    volumes: Vec<PathBuf>,
}

#[derive(Debug, thiserror::Error)]
pub enum SaveError {
    #[error("it would lie outside the notebook's folder")]
    Outside,
    #[error("a different file of that name exists; `--replace` writes over it")]
    Exists,
    #[error(transparent)]
    Io(#[from] io::Error),
}

impl Folders {
    pub fn new(base: &Path) -> Folders {
        Folders { base: base.to_owned(), allowed: Vec::new(), volumes: Vec::new() }
            .allowing(Path::new("."))
    }

    /// A folder that does not exist allows nothing.
    pub fn allowing(mut self, folder: &Path) -> Folders {
        if let Some(folder) = self.absolute(folder) {
            self.volumes.extend(volume(&folder));
            self.allowed.extend(folder.canonicalize());
        }
        self
    }

    /// Touches no file. Windows gives a device's name, such as `COM1`, a volume of its own here.
    fn absolute(&self, path: &Path) -> Option<PathBuf> {
        path::absolute(self.base.join(".").join(path)).ok()
    }

    /// Follows links as far as the path exists, so that a missing file outside is refused just as
    /// one that is there.
    fn locate(&self, path: &str) -> Option<PathBuf> {
        // After `\\?\`, Windows takes no `/` for a separator.
        let path = self.absolute(path.replace('/', MAIN_SEPARATOR_STR).as_ref())?;
        // Merely to resolve `\\server\share` would make Windows sign in to that server.
        if volume(&path).is_some_and(|volume| !self.volumes.contains(&volume)) {
            return None;
        }
        if path.components().any(names_a_stream) {
            return None;
        }
        let (known, real) = path.ancestors().find_map(|a| Some((a, a.canonicalize().ok()?)))?;
        let rest = path.strip_prefix(known).ok()?;
        let stays_below = rest.components().all(|part| matches!(part, Component::Normal(_)));
        (stays_below && self.allowed.iter().any(|folder| real.starts_with(folder)))
            .then(|| real.components().chain(rest.components()).collect())
    }

    pub fn save(&self, path: &str, bytes: &[u8], replace: bool) -> Result<(), SaveError> {
        let target = self.locate(path).ok_or(SaveError::Outside)?;
        if target.symlink_metadata().is_ok() && !replace {
            let is_same = self.read(path).is_ok_and(|old| *old == *bytes);
            return if is_same { Ok(()) } else { Err(SaveError::Exists) };
        }
        fs::create_dir_all(target.parent().ok_or(SaveError::Outside)?)?;
        Ok(write_atomically(&target, bytes)?)
    }
}

fn volume(path: &Path) -> Option<PathBuf> {
    let first = path.components().next()?;
    matches!(first, Component::Prefix(_)).then(|| first.as_os_str().into())
}

/// On Windows, `file:name` is data hidden behind a file.
fn names_a_stream(part: Component) -> bool {
    cfg!(windows)
        && matches!(part, Component::Normal(name) if name.as_encoded_bytes().contains(&b':'))
}

impl Files for Folders {
    fn read(&self, path: &str) -> Result<Arc<[u8]>, FileError> {
        let path = self.locate(path).ok_or(FileError::Outside)?;
        let metadata = path.metadata().map_err(|_| FileError::NotFound)?;
        if !metadata.is_file() {
            return Err(FileError::Unreadable);
        }
        if metadata.len() > MAX_FILE_SIZE {
            return Err(FileError::TooLarge);
        }
        fs::read(path).map(Arc::from).map_err(|_| FileError::Unreadable)
    }
}
