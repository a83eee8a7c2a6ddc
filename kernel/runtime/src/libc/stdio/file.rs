//! A `FILE` and its buffers, which reach the system when glibc's would.

use crate::call::{Call, Interrupt, Outcome, Pointer};
use crate::libc::statics::Static;
use crate::malloc::{self, Purpose};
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
    pub descriptor: i32,
    flags: u32,
    /// Chosen at the first use, unless the guest has chosen.
    pub buffering: Option<Buffering>,
    /// 0 until the first use.
    pub capacity: usize,
    /// The room that glibc would take from the heap, so that other blocks lie where they would.
    pub reserved: Option<Pointer>,
    /// The buffer that the guest gave to setvbuf.
    pub lent: u64,
    unwritten: Vec<u8>,
    input: Vec<u8>,
    position: usize,
    /// Where reading stood when this call began. A call that must wait for input is made again
    /// from there.
    restart: usize,
    pub at_end: bool,
    pub failed: bool,
}

impl File {
    pub fn new(descriptor: i32, flags: u32) -> File {
        File {
            descriptor,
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
        self.files.iter().flatten().map(|file| file.lent)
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
        call.check_readable(file, 4)?;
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

    /// Sets the error indicator when the result is an error.
    fn noting<T>(self, call: &mut Call, result: Result<T, Errno>) -> Result<T, Errno> {
        self.file(call)?.failed |= result.is_err();
        result
    }

    fn check_allows(self, call: &mut Call, allows: fn(u32) -> bool) -> Result<(), Errno> {
        let allowed = allows(self.file(call)?.flags);
        self.noting(call, if allowed { Ok(()) } else { Err(Errno::BAD_DESCRIPTOR) })
    }

    pub(super) fn prepare_buffer(self, call: &mut Call) -> Outcome {
        let &mut File { descriptor, capacity: 0, .. } = self.file(call)? else { return Ok(()) };
        let (usual, capacity) = match call.system.is_terminal(descriptor) {
            true => (Buffering::Line, 1024),
            false => (Buffering::Full, 4096),
        };
        let file = self.file(call)?;
        if *file.buffering.get_or_insert(usual) == Buffering::None {
            file.capacity = 1;
            return Ok(());
        }
        file.capacity = capacity;
        let purpose = Purpose::Buffer { descriptor };
        self.file(call)?.reserved = malloc::allocate_for_libc(call, capacity as u64, purpose)?;
        Ok(())
    }

    pub fn write(self, call: &mut Call, bytes: &[u8]) -> Outcome {
        self.check_allows(call, flags::can_write)?;
        if bytes.is_empty() {
            return Ok(());
        }
        self.prepare_buffer(call)?;
        self.give_back_input(call)?;
        let file = self.file(call)?;
        file.unwritten.extend_from_slice(bytes);
        let held = file.unwritten.len();
        let overflowing = if held > file.capacity { held - held % file.capacity } else { 0 };
        let due = match file.buffering {
            Some(Buffering::None) => held,
            Some(Buffering::Line) => {
                let after_newline = bytes.iter().rev().position(|&byte| byte == b'\n');
                after_newline.map_or(0, |after| held - after).max(overflowing)
            }
            _ => overflowing,
        };
        Ok(self.send(call, due)?)
    }

    fn send(self, call: &mut Call, count: usize) -> Result<(), Errno> {
        let Some(Some(file)) = call.libc.streams.files.get_mut(self.0).filter(|_| count > 0) else {
            return Ok(());
        };
        let result = call.system.write(file.descriptor, file.unwritten.drain(..count).as_slice());
        self.noting(call, result)
    }

    /// Moves the descriptor back over input that was read ahead, where it can be moved.
    fn give_back_input(self, call: &mut Call) -> Result<(), Errno> {
        let file = self.file(call)?;
        let (descriptor, ahead) = (file.descriptor, file.unread().len() as i64);
        if ahead > 0 && call.system.seek(descriptor, -ahead, 1).is_ok() {
            self.file(call)?.discard_input();
        }
        Ok(())
    }

    fn send_all(self, call: &mut Call) -> Result<(), Errno> {
        let held = self.file(call)?.unwritten.len();
        self.send(call, held)
    }

    pub fn flush(self, call: &mut Call) -> Result<(), Errno> {
        self.send_all(call)?;
        self.give_back_input(call)
    }

    /// Must come before the first read of each call.
    pub(super) fn begin_reading(self, call: &mut Call) -> Result<(), Errno> {
        self.check_allows(call, flags::can_read)?;
        let file = self.file(call)?;
        file.restart = file.position;
        Ok(())
    }

    /// The bytes read ahead, after reading more if there were none. Empty at the end of the file.
    pub(super) fn fill<'a>(self, call: &'a mut Call) -> Outcome<&'a [u8]> {
        let file = self.file(call)?;
        if file.unread().is_empty() && !file.at_end {
            self.read_more(call)?;
        }
        Ok(self.file(call)?.unread())
    }

    fn read_more(self, call: &mut Call) -> Outcome {
        /// No line or field can be longer than this; without it `/dev/zero` would be.
        const MOST_IN_ONE_CALL: usize = 256 << 20;
        self.prepare_buffer(call)?;
        self.send_all(call)?;
        let is_interactive = self.file(call)?.buffering != Some(Buffering::Full);
        let stdout_buffering = Handle::STDOUT.file(call).ok().and_then(|stdout| stdout.buffering);
        if is_interactive && stdout_buffering == Some(Buffering::Line) {
            Handle::STDOUT.send_all(call).ok();
        }
        let file = self.file(call)?;
        file.input.drain(..file.restart);
        file.position -= std::mem::take(&mut file.restart);
        let (descriptor, capacity) = (file.descriptor, file.capacity);
        let read = match file.position {
            MOST_IN_ONE_CALL.. => Err(Errno::NO_MEMORY),
            _ => call.system.read(descriptor, capacity),
        };
        call.spend(capacity as u64);
        let read = self.noting(call, read)?;
        let file = self.file(call)?;
        let Some(bytes) = read else {
            file.position = 0;
            return Err(Interrupt::NeedsInput);
        };
        file.at_end = bytes.is_empty();
        file.input.extend(bytes);
        Ok(())
    }

    /// Up to `limit` bytes, ending early after the delimiter or at the end of the file.
    pub(super) fn read(
        self,
        call: &mut Call,
        limit: u64,
        delimiter: Option<u8>,
    ) -> Outcome<Vec<u8>> {
        self.begin_reading(call)?;
        let mut bytes = Vec::new();
        while (bytes.len() as u64) < limit {
            let ready = self.fill(call)?;
            let ready = &ready[..(ready.len() as u64).min(limit - bytes.len() as u64) as usize];
            let found = delimiter.and_then(|wanted| ready.iter().position(|&byte| byte == wanted));
            let taken = found.map_or(ready.len(), |at| at + 1);
            bytes.extend_from_slice(&ready[..taken]);
            self.file(call)?.consume(taken);
            if found.is_some() || taken == 0 {
                break;
            }
        }
        Ok(bytes)
    }

    pub(super) fn tell(self, call: &mut Call) -> Result<i64, Errno> {
        let file = self.file(call)?;
        let lead = file.unwritten.len() as i64 - file.unread().len() as i64;
        let (descriptor, appending) =
            (file.descriptor, file.flags & flags::APPEND != 0 && lead > 0);
        Ok(call.system.seek(descriptor, 0, if appending { 2 } else { 1 })? as i64 + lead)
    }
}

/// Returns the first error, but goes on past it.
pub fn flush_all(call: &mut Call) -> Result<(), Errno> {
    let mut result = Ok(());
    for handle in (0..call.libc.streams.files.len()).rev().map(Handle) {
        if handle.file(call).is_ok() {
            result = result.and(handle.send_all(call));
        }
    }
    result
}
