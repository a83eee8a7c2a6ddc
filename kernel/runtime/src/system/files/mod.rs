//! The guest's files: what it writes stays in memory, over the host's files, which it only reads.

mod contents;

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, PoisonError};

use program::files::MAX_FILE_SIZE;
use program::{FileError, Files};

use self::contents::Contents;
use super::Errno;

pub const MAX_FILES: usize = 1000;
/// For the files in memory together, and again for the host's files that one run reads.
pub const MAX_FILES_SIZE: usize = 128 << 20;
const MAX_MISSING_NAMES: usize = 100_000;

/// Cheap to clone.
#[derive(Clone)]
pub struct GuestFiles {
    host: Arc<dyn Files>,
    /// A replay must find the host's files as the run did, so each is read once a run.
    host_as_seen: Arc<Mutex<Seen>>,
    /// `None` hides a file of the host's that the guest has removed.
    in_memory: Arc<BTreeMap<String, Option<Arc<Contents>>>>,
}

#[derive(Default)]
struct Seen {
    files: BTreeMap<String, Result<Arc<Contents>, FileError>>,
    size: usize,
}

impl GuestFiles {
    pub fn new(host: Arc<dyn Files>) -> GuestFiles {
        GuestFiles { host, host_as_seen: Arc::default(), in_memory: Arc::default() }
    }

    /// Makes or replaces a file in memory.
    pub fn write(&mut self, path: &str, bytes: &[u8]) {
        self.set(&normal_form(path), Some(Arc::new(Contents::new(bytes))));
    }

    /// A file that lies in memory, and not on the host.
    pub fn in_memory(&self, path: &str) -> Option<Vec<u8>> {
        Some(self.in_memory.get(&normal_form(path))?.as_ref()?.read(0, usize::MAX))
    }

    pub fn names_in_memory(&self) -> impl Iterator<Item = &str> {
        self.present().map(|(name, _)| name).filter(|name| !name.starts_with(NAMELESS))
    }

    /// The files in memory that are not as they were in `earlier`.
    pub fn written_since(&self, earlier: &GuestFiles) -> Vec<String> {
        let is_new = |name: &&str| match (&self.in_memory[*name], earlier.in_memory.get(*name)) {
            (Some(now), Some(Some(before))) => !Arc::ptr_eq(now, before),
            _ => true,
        };
        self.names_in_memory().filter(is_new).map(str::to_owned).collect()
    }

    fn present(&self) -> impl Iterator<Item = (&str, &Contents)> {
        self.in_memory.iter().filter_map(|(name, file)| Some((name.as_str(), file.as_deref()?)))
    }

    fn set(&mut self, name: &str, contents: Option<Arc<Contents>>) {
        Arc::make_mut(&mut self.in_memory).insert(name.to_owned(), contents);
    }

    /// Lets a new run see the host's files as they are now.
    pub(crate) fn forget_host(&mut self) {
        self.host_as_seen = Arc::default();
    }

    pub(crate) fn size_beyond(&self, other: &GuestFiles) -> usize {
        let in_other = |name: &str| other.in_memory.get(name)?.as_deref();
        self.present().map(|(name, file)| file.size_beyond(in_other(name))).sum()
    }

    /// This and the methods below take names in normal form.
    pub(super) fn find(&self, name: &str) -> Result<Arc<Contents>, FileError> {
        match self.in_memory.get(name) {
            Some(file) => file.clone().ok_or(FileError::NotFound),
            None => self.find_on_host(name),
        }
    }

    fn find_on_host(&self, name: &str) -> Result<Arc<Contents>, FileError> {
        let mut seen = self.host_as_seen.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(found) = seen.files.get(name) {
            return found.clone();
        }
        if seen.files.len() >= MAX_MISSING_NAMES {
            return Err(FileError::NotFound);
        }
        let found = self.host.read(name).and_then(|bytes| {
            if seen.size + bytes.len() > MAX_FILES_SIZE {
                return Err(FileError::TooLarge);
            }
            seen.size += bytes.len();
            Ok(Arc::new(Contents::new(&bytes)))
        });
        seen.files.insert(name.to_owned(), found.clone());
        found
    }

    /// Makes an empty file, in a folder that exists or in `/tmp`.
    pub(super) fn create(&mut self, name: &str) -> Result<(), Errno> {
        self.check_room_for(name)?;
        self.set(name, Some(Arc::default()));
        Ok(())
    }

    fn check_room_for(&self, name: &str) -> Result<(), Errno> {
        match name.rsplit_once('/') {
            _ if self.in_memory.contains_key(name) => Ok(()),
            _ if self.in_memory.len() >= MAX_FILES => Err(Errno::NO_SPACE),
            None | Some(("/tmp", _)) => Ok(()),
            Some(("", _)) => Err(Errno::DENIED),
            // A folder is the one thing that is there and cannot be read as a file.
            Some((folder, _)) => match self.find(folder) {
                Err(FileError::Unreadable) => Ok(()),
                _ => Err(Errno::NO_SUCH_FILE),
            },
        }
    }

    pub(super) fn write_at(&mut self, name: &str, offset: u64, bytes: &[u8]) -> Result<(), Errno> {
        let end = offset.saturating_add(bytes.len() as u64);
        if end > MAX_FILE_SIZE {
            return Err(Errno::FILE_TOO_LARGE);
        }
        let found = self.find(name).unwrap_or_default();
        let growth = (end as usize).saturating_sub(found.size());
        if self.present().map(|(_, file)| file.size()).sum::<usize>() + growth > MAX_FILES_SIZE {
            return Err(Errno::NO_SPACE);
        }
        let entry = Arc::make_mut(&mut self.in_memory).entry(name.to_owned()).or_default();
        Arc::make_mut(entry.insert(found)).write(offset as usize, bytes);
        Ok(())
    }

    pub(super) fn rename(&mut self, from: &str, to: &str) -> Result<(), Errno> {
        let contents = self.find(from)?;
        self.check_room_for(to)?;
        self.remove(from);
        self.set(to, Some(contents));
        Ok(())
    }

    pub(super) fn remove(&mut self, name: &str) {
        if !name.starts_with(NAMELESS) && self.find_on_host(name).is_ok() {
            self.set(name, None);
        } else {
            Arc::make_mut(&mut self.in_memory).remove(name);
        }
    }
}

impl Files for GuestFiles {
    fn read(&self, path: &str) -> Result<Arc<[u8]>, FileError> {
        self.in_memory(path).map_or_else(|| self.host.read(path), |bytes| Ok(bytes.into()))
    }
}

impl From<FileError> for Errno {
    fn from(error: FileError) -> Errno {
        match error {
            FileError::NotFound | FileError::Outside => Errno::NO_SUCH_FILE,
            FileError::Unreadable => Errno::IS_FOLDER,
            FileError::TooLarge => Errno::FILE_TOO_LARGE,
        }
    }
}

/// Starts the name of a file that was removed while open. No C string can hold it.
pub(super) const NAMELESS: char = '\0';

/// The path without `.`, doubled slashes, or a `..` that can be cancelled.
pub(super) fn normal_form(path: &str) -> String {
    let mut parts: Vec<&str> = Vec::new();
    for part in path.split('/').filter(|part| !matches!(*part, "" | ".")) {
        if part != ".." || parts.pop_if(|last| *last != "..").is_none() {
            parts.push(part);
        }
    }
    let root = if path.starts_with('/') { "/" } else { "" };
    format!("{root}{}", parts.join("/"))
}
