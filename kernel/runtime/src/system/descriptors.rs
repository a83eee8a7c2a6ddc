//! Open files, and the calls that work on them.

use program::FileError;

use super::console::Stream;
use super::files::{NAMELESS, normal_form};
use super::{Errno, Note, System};

pub const MAX_DESCRIPTORS: usize = 1024;
const MAX_PATH: usize = 4096;

/// The flags of `open`, as Linux numbers them.
pub mod flags {
    pub const READ_ONLY: u32 = 0;
    pub const WRITE_ONLY: u32 = 1;
    pub const READ_WRITE: u32 = 2;
    pub const CREATE: u32 = 0o100;
    pub const EXCLUSIVE: u32 = 0o200;
    pub const TRUNCATE: u32 = 0o1000;
    pub const APPEND: u32 = 0o2000;

    pub fn can_read(flags: u32) -> bool {
        flags & 3 != WRITE_ONLY
    }

    pub fn can_write(flags: u32) -> bool {
        flags & 3 != READ_ONLY
    }
}

/// Where an offset counts from.
#[derive(Clone, Copy)]
pub enum Whence {
    Start,
    Current,
    End,
}

#[derive(Clone, PartialEq, Eq)]
enum Device {
    Console(Stream),
    Null,
    Zero,
    Random,
    File(String),
}

enum Named {
    Descriptor(i32),
    Device(Device),
}

static DEVICES: [(&str, Named); 8] = [
    ("/dev/stdin", Named::Descriptor(0)),
    ("/dev/stdout", Named::Descriptor(1)),
    ("/dev/stderr", Named::Descriptor(2)),
    ("/dev/tty", Named::Device(Device::Console(Stream::Stdout))),
    ("/dev/null", Named::Device(Device::Null)),
    ("/dev/zero", Named::Device(Device::Zero)),
    ("/dev/random", Named::Device(Device::Random)),
    ("/dev/urandom", Named::Device(Device::Random)),
];

#[derive(Clone)]
struct OpenFile {
    device: Device,
    flags: u32,
    offset: u64,
}

#[derive(Clone)]
pub struct Descriptors {
    /// Each descriptor's index in `open`, which duplicates share.
    numbers: Vec<Option<usize>>,
    open: Vec<OpenFile>,
    nameless_made: u64,
}

impl Default for Descriptors {
    fn default() -> Descriptors {
        let console = |stream| OpenFile {
            device: Device::Console(stream),
            flags: flags::READ_WRITE,
            offset: 0,
        };
        Descriptors {
            numbers: vec![Some(0), Some(0), Some(1)],
            open: vec![console(Stream::Stdout), console(Stream::Stderr)],
            nameless_made: 0,
        }
    }
}

impl Descriptors {
    fn index(&self, descriptor: i32) -> Result<usize, Errno> {
        let number = usize::try_from(descriptor).ok().and_then(|number| self.numbers.get(number));
        number.copied().flatten().ok_or(Errno::BAD_DESCRIPTOR)
    }

    fn get(&mut self, descriptor: i32) -> Result<&mut OpenFile, Errno> {
        let index = self.index(descriptor)?;
        Ok(&mut self.open[index])
    }

    fn lowest_free(&self) -> Result<usize, Errno> {
        let free = self.numbers.iter().position(Option::is_none).unwrap_or(self.numbers.len());
        if free < MAX_DESCRIPTORS { Ok(free) } else { Err(Errno::TOO_MANY_OPEN) }
    }

    fn assign(&mut self, number: usize, index: usize) -> i32 {
        self.numbers.resize(self.numbers.len().max(number + 1), None);
        self.numbers[number] = Some(index);
        number as i32
    }

    fn add(&mut self, device: Device, flags: u32) -> Result<i32, Errno> {
        let number = self.lowest_free()?;
        self.open.push(OpenFile { device, flags, offset: 0 });
        Ok(self.assign(number, self.open.len() - 1))
    }

    fn new_nameless(&mut self) -> String {
        self.nameless_made += 1;
        format!("{NAMELESS}{}", self.nameless_made)
    }

    fn is_open(&self, name: &str) -> bool {
        self.open.iter().any(|file| matches!(&file.device, Device::File(own) if own == name))
    }
}

fn name_of(path: &[u8]) -> Result<String, Errno> {
    match path.len() {
        0 => Err(Errno::NO_SUCH_FILE),
        MAX_PATH.. => Err(Errno::NAME_TOO_LONG),
        _ => Ok(normal_form(&String::from_utf8_lossy(path))),
    }
}

impl System {
    pub fn open(&mut self, path: &[u8], flags: u32) -> Result<i32, Errno> {
        let name = name_of(path)?;
        let device = match DEVICES.iter().find(|&&(own, _)| own == name) {
            Some((_, Named::Descriptor(descriptor))) => return self.duplicate(*descriptor),
            Some((_, Named::Device(device))) => device.clone(),
            None if name == "/tmp" => return Err(Errno::IS_FOLDER),
            None => {
                self.find_or_create(&name, flags)?;
                Device::File(name)
            }
        };
        self.descriptors.add(device, flags)
    }

    fn find_or_create(&mut self, name: &str, flags: u32) -> Result<(), Errno> {
        let has = |flag| flags & flag != 0;
        match self.files.find(name) {
            Ok(_) if has(flags::CREATE) && has(flags::EXCLUSIVE) => Err(Errno::EXISTS),
            Ok(_) | Err(FileError::TooLarge) if has(flags::TRUNCATE) => self.files.create(name),
            Ok(_) => Ok(()),
            Err(FileError::NotFound | FileError::Outside) if has(flags::CREATE) => {
                self.files.create(name)
            }
            Err(error) => {
                if matches!(error, FileError::Outside | FileError::TooLarge) {
                    self.note(Note::FileRefused { path: name.to_owned(), reason: error });
                }
                Err(error.into())
            }
        }
    }

    /// A file that no name leads to, and that goes when it is closed.
    pub fn open_nameless(&mut self) -> Result<i32, Errno> {
        self.descriptors.lowest_free()?;
        let name = self.descriptors.new_nameless();
        self.files.create(&name)?;
        self.descriptors.add(Device::File(name), flags::READ_WRITE)
    }

    pub fn close(&mut self, descriptor: i32) -> Result<(), Errno> {
        let table = &mut self.descriptors;
        let index = table.index(descriptor)?;
        table.numbers[descriptor as usize] = None;
        if table.numbers.contains(&Some(index)) {
            return Ok(());
        }
        let closed = table.open.remove(index);
        table.numbers.iter_mut().flatten().filter(|later| **later > index).for_each(|i| *i -= 1);
        if let Device::File(name) = closed.device
            && name.starts_with(NAMELESS)
            && !table.is_open(&name)
        {
            self.files.remove(&name);
        }
        Ok(())
    }

    pub fn duplicate(&mut self, descriptor: i32) -> Result<i32, Errno> {
        let table = &mut self.descriptors;
        Ok(table.assign(table.lowest_free()?, table.index(descriptor)?))
    }

    pub fn duplicate_to(&mut self, descriptor: i32, new: i32) -> Result<i32, Errno> {
        self.descriptors.index(descriptor)?;
        if new as usize >= MAX_DESCRIPTORS {
            return Err(Errno::BAD_DESCRIPTOR);
        }
        if new != descriptor && self.descriptors.index(new).is_ok() {
            self.close(new)?;
        }
        Ok(self.descriptors.assign(new as usize, self.descriptors.index(descriptor)?))
    }

    pub fn open_flags(&mut self, descriptor: i32) -> Result<u32, Errno> {
        Ok(self.descriptors.get(descriptor)?.flags)
    }

    /// `None` for a device.
    pub fn file_size(&mut self, descriptor: i32) -> Result<Option<u64>, Errno> {
        let Device::File(name) = &self.descriptors.get(descriptor)?.device else { return Ok(None) };
        Ok(Some(self.files.find(name)?.size() as u64))
    }

    pub fn is_terminal(&mut self, descriptor: i32) -> bool {
        self.terminal && self.is_console(descriptor)
    }

    pub fn is_console(&mut self, descriptor: i32) -> bool {
        self.descriptors.get(descriptor).is_ok_and(|file| matches!(file.device, Device::Console(_)))
    }

    /// `None` when input must be asked for.
    pub fn read(&mut self, descriptor: i32, count: usize) -> Result<Option<Vec<u8>>, Errno> {
        /// An endless device may give less than was asked for.
        const MOST_AT_ONCE: usize = 1 << 20;
        let file = self.descriptors.get(descriptor)?;
        if !flags::can_read(file.flags) {
            return Err(Errno::BAD_DESCRIPTOR);
        }
        let bytes = match &file.device {
            Device::Console(_) => return Ok(self.console.read(count)),
            Device::Null => Vec::new(),
            Device::Zero => vec![0; count.min(MOST_AT_ONCE)],
            Device::Random => (0..count.min(MOST_AT_ONCE)).map(|_| self.noise.byte()).collect(),
            Device::File(name) => self.files.find(name)?.read(file.offset as usize, count),
        };
        file.offset += bytes.len() as u64;
        Ok(Some(bytes))
    }

    pub fn write(&mut self, descriptor: i32, bytes: &[u8]) -> Result<(), Errno> {
        let file = self.descriptors.get(descriptor)?;
        match &file.device {
            _ if !flags::can_write(file.flags) => return Err(Errno::BAD_DESCRIPTOR),
            Device::Console(stream) => self.console.write(*stream, bytes),
            Device::File(name) if !bytes.is_empty() => {
                if file.flags & flags::APPEND != 0 {
                    file.offset = self.files.find(name)?.size() as u64;
                }
                let written = self.files.write_at(name, file.offset, bytes);
                if written.is_ok() {
                    file.offset += bytes.len() as u64;
                } else {
                    self.note(Note::FilesFull);
                }
                return written;
            }
            _ => {}
        }
        Ok(())
    }

    pub fn seek(&mut self, descriptor: i32, offset: i64, whence: Whence) -> Result<u64, Errno> {
        let file = self.descriptors.get(descriptor)?;
        let base = match (&file.device, whence) {
            (Device::Console(_), _) => return Err(Errno::ILLEGAL_SEEK),
            (_, Whence::Current) => file.offset,
            (Device::File(name), Whence::End) => self.files.find(name)?.size() as u64,
            (_, Whence::Start | Whence::End) => 0,
        };
        let sought = base.checked_add_signed(offset).filter(|&sought| sought < 1 << 44);
        file.offset = sought.ok_or(Errno::INVALID)?;
        Ok(file.offset)
    }

    pub fn check_exists(&self, path: &[u8]) -> Result<(), Errno> {
        let name = name_of(path)?;
        match self.files.find(&name) {
            Ok(_) | Err(FileError::Unreadable | FileError::TooLarge) => Ok(()),
            Err(_) if name == "/tmp" || DEVICES.iter().any(|&(own, _)| own == name) => Ok(()),
            Err(error) => Err(error.into()),
        }
    }

    pub fn unlink(&mut self, path: &[u8]) -> Result<(), Errno> {
        let name = name_of(path)?;
        self.files.find(&name)?;
        if self.descriptors.is_open(&name) {
            let nameless = self.descriptors.new_nameless();
            return self.move_file(name, nameless);
        }
        self.files.remove(&name);
        Ok(())
    }

    pub fn rename(&mut self, from: &[u8], to: &[u8]) -> Result<(), Errno> {
        let (old, new) = (name_of(from)?, name_of(to)?);
        self.files.find(&old)?;
        if old != new && self.descriptors.is_open(&new) {
            self.unlink(to)?;
        }
        self.move_file(old, new)
    }

    fn move_file(&mut self, old: String, new: String) -> Result<(), Errno> {
        self.files.rename(&old, &new)?;
        let old = Device::File(old);
        for file in self.descriptors.open.iter_mut().filter(|file| file.device == old) {
            file.device = Device::File(new.clone());
        }
        Ok(())
    }
}
