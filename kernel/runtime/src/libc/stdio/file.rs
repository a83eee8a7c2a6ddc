//! The open streams, and the `FILE`s by which the program names them.

use machine::Reading;

use super::backing::Backing;
use crate::call::{Call, Outcome, Pointer};
use crate::libc::statics::Static;
use crate::system::{Errno, flags};

/// Where a guest's `FILE` holds the number of its stream: a place that `free` leaves alone.
const NUMBER_FIELD: u64 = 56;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Buffering {
    Full,
    Line,
    None,
}

#[derive(Clone)]
pub(super) struct File {
    pub backing: Backing,
    pub flags: u32,
    /// Chosen at the first use, unless the guest has chosen.
    pub buffering: Option<Buffering>,
    /// 0 until the first use.
    pub capacity: usize,
    /// The room that glibc would take from the heap, so that other blocks lie where they would.
    pub reserved: Option<Pointer>,
    /// The buffer that the guest gave to setvbuf.
    pub lent: u64,
    pub unwritten: Vec<u8>,
    pub input: Vec<u8>,
    pub position: usize,
    /// Where reading stood when this call began. A call that must wait for input is made again
    /// from there.
    pub restart: usize,
    pub at_end: bool,
    pub failed: bool,
}

impl File {
    pub fn new(descriptor: i32, flags: u32) -> File {
        File {
            backing: Backing::Descriptor(descriptor),
            flags,
            buffering: None,
            capacity: 0,
            reserved: None,
            lent: 0,
            unwritten: Vec::new(),
            input: Vec::new(),
            position: 0,
            restart: 0,
            at_end: false,
            failed: false,
        }
    }

    pub fn unread(&self) -> &[u8] {
        &self.input[self.position..]
    }

    pub fn consume(&mut self, count: usize) {
        self.position += count;
    }

    pub fn push_back(&mut self, byte: u8) {
        if self.position == 0 {
            self.input.insert(0, byte);
        } else {
            self.position -= 1;
            self.input[self.position] = byte;
        }
        self.at_end = false;
    }

    pub fn discard_input(&mut self) {
        self.input.clear();
        (self.position, self.restart) = (0, 0);
    }
}

#[derive(Clone)]
pub struct Streams {
    pub(super) files: Vec<Option<File>>,
}

impl Default for Streams {
    fn default() -> Streams {
        let stderr = File { buffering: Some(Buffering::None), ..File::new(2, flags::WRITE_ONLY) };
        let standard = [File::new(0, flags::READ_ONLY), File::new(1, flags::WRITE_ONLY), stderr];
        Streams { files: standard.map(Some).into() }
    }
}

impl Streams {
    /// Each cell may read anew, though an earlier one met the end of its input.
    pub fn forget_end_of_stdin(&mut self) {
        if let Some(stdin) = &mut self.files[0] {
            stdin.at_end = false;
        }
    }

    pub fn discard_stdin(&mut self) {
        self.files[0].iter_mut().for_each(File::discard_input);
    }

    pub fn lent_buffers(&self) -> impl Iterator<Item = u64> {
        let window = |file: &File| match file.backing {
            Backing::Memory(window) => window.start.value,
            Backing::Descriptor(_) => 0,
        };
        self.files.iter().flatten().flat_map(move |file| [file.lent, window(file)])
    }

    pub fn buffered_bytes(&self) -> usize {
        self.files.iter().flatten().map(|file| file.input.len() + file.unwritten.len()).sum()
    }
}

/// A stream's number. It may have been closed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Handle(pub(super) usize);

impl Handle {
    pub const STDIN: Handle = Handle(0);
    pub const STDOUT: Handle = Handle(1);
    pub const STDERR: Handle = Handle(2);

    /// Reads the guest's `FILE`, so that a null or closed one is noticed.
    pub fn of(call: &mut Call, file: Pointer) -> Outcome<Handle> {
        if let Some(standard) = Handle::standard(call, file) {
            return Ok(standard);
        }
        call.machine.load_as(file, 4, Reading::Copy)?;
        let number = call.load_unchecked(file.value.wrapping_add(NUMBER_FIELD), 4)?;
        Ok(Handle(!(number as u32) as usize))
    }

    pub(super) fn standard(call: &Call, file: Pointer) -> Option<Handle> {
        let is_it = |&which: &Static| which.address(call.target()) == file.value;
        [Static::Stdin, Static::Stdout, Static::Stderr].iter().position(is_it).map(Handle)
    }

    /// The number is kept inverted, so that zeroed memory is no stream.
    pub(super) fn write_into(self, call: &mut Call, file: Pointer) -> Outcome {
        const GLIBC_MAGIC: u64 = 0xfbad_2488;
        call.store(file, 4, GLIBC_MAGIC)?;
        call.store(file.offset(NUMBER_FIELD), 4, !(self.0 as u64))
    }

    pub(super) fn file<'a>(self, call: &'a mut Call) -> Result<&'a mut File, Errno> {
        let file = call.libc.streams.files.get_mut(self.0);
        file.and_then(Option::as_mut).ok_or(Errno::BAD_DESCRIPTOR)
    }
}
