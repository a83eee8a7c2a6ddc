//! Writing the host's files.

use std::fs;
use std::io::{self, Write};
use std::path::Path;

/// Writes to a path that the user gave. That may be a link, a pipe or a device such as
/// `/dev/null`, none of which must be replaced by a file.
pub fn write_output(path: &Path, bytes: &[u8]) -> io::Result<()> {
    match path.metadata() {
        Ok(existing) if existing.is_file() => write_atomically(&path.canonicalize()?, bytes),
        Err(_) if !path.is_symlink() => write_atomically(path, bytes),
        _ => fs::write(path, bytes),
    }
}

/// Whoever reads the file sees all of the old bytes or all of the new.
pub fn write_atomically(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let folder = Path::new(".").join(path.parent().unwrap_or(Path::new("")));
    // Made as any new file is, where a temporary one would be private to its owner.
    let mut draft = tempfile::Builder::new().make_in(folder, |name| fs::File::create_new(name))?;
    draft.write_all(bytes)?;
    if let Ok(old) = path.metadata() {
        draft.as_file().set_permissions(old.permissions())?;
    }
    draft.persist(path)?;
    Ok(())
}
