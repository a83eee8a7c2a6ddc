//! What Linux gives a process: files, a console, memory and a clock.

pub mod calls;
mod console;
mod descriptors;
mod errno;
mod files;
mod space;

use machine::Machine;
use program::FileError;
use thiserror::Error;

pub use self::console::{Console, Input, Stream};
use self::descriptors::Descriptors;
pub use self::descriptors::{MAX_DESCRIPTORS, Whence, flags};
pub use self::errno::Errno;
pub use self::files::GuestFiles;
pub use self::space::MAX_HEAP;

const MAX_NOTES: usize = 10;

/// Something that the user should know, though it is no mistake of a known kind.
#[derive(Clone, Debug, PartialEq, Eq, Error)]
pub enum Note {
    #[error(
        "`int 0x80` makes a 32-bit system call even in 64-bit code: it takes i386's call numbers \
         and cuts addresses to 32 bits, so it cannot reach the stack. Use `syscall`."
    )]
    LegacySystemCall,
    #[error(
        "`{0}` was called with al = 0, so it did not get the number in the xmm register. Before \
         calling a function that takes `...`, set eax to how many xmm registers hold arguments."
    )]
    VectorCountIsZero(&'static str),
    #[error(
        "`{0}` was called with the direction flag set, which makes a real libc copy backwards and \
         crash. Run `cld` before any call or `ret`."
    )]
    DirectionFlagSet(&'static str),
    #[error("Stackbook has no system call number {0}, so the call failed with ENOSYS.")]
    UnknownSystemCall(u64),
    #[error("The program could not open `{path}`: {reason}.")]
    FileRefused { path: String, reason: FileError },
    #[error(
        "A write failed, because a program's file may hold {} MiB, and all of them {} MiB.",
        program::files::MAX_FILE_SIZE >> 20,
        files::MAX_FILES_SIZE >> 20
    )]
    FilesFull,
    #[error(
        "An allocation gave NULL, because the heap may hold {} GiB, in about 4 million blocks.",
        crate::MAX_HEAP >> 30
    )]
    HeapFull,
    #[error("`system(\"{0}\")` did nothing: Stackbook starts no other programs.")]
    CommandNotRun(String),
}

#[derive(Clone)]
pub struct System {
    pub console: Console,
    pub files: GuestFiles,
    descriptors: Descriptors,
    terminal: bool,
    pub program_break: u64,
    pub noise: Noise,
    /// In nanoseconds.
    pub slept: u64,
    /// In instructions' worth.
    pub library_work: u64,
    pub notes: Vec<Note>,
}

impl System {
    pub fn new(files: GuestFiles, terminal: bool, program_break: u64) -> System {
        System {
            console: Console::default(),
            files,
            descriptors: Descriptors::default(),
            terminal,
            program_break,
            noise: Noise(0),
            slept: 0,
            library_work: 0,
            notes: Vec::new(),
        }
    }

    /// Instructions run, and the library's work as if it were instructions.
    pub fn effort(&self, machine: &Machine) -> u64 {
        machine.steps() + self.library_work
    }

    pub fn note(&mut self, note: Note) {
        if self.notes.len() < MAX_NOTES && !self.notes.contains(&note) {
            self.notes.push(note);
        }
    }
}

/// Random bytes that are the same in every run.
#[derive(Clone)]
pub struct Noise(u64);

impl Noise {
    pub fn byte(&mut self) -> u8 {
        self.0 = self.0.wrapping_add(1).wrapping_mul(0x5851_f42d_4c95_7f2d);
        (self.0 >> 56) as u8
    }

    /// For the name of a temporary file.
    pub fn letters(&mut self) -> [u8; 6] {
        std::array::from_fn(|_| b'a' + self.byte() % 26)
    }
}
