//! Reading and writing through a stream's buffers, which are filled and emptied when glibc's are.

use super::Handle;
use super::file::{Buffering, File};
use crate::call::{Call, Interrupt, Outcome};
use crate::malloc::{self, Purpose};
use crate::system::{Errno, Whence, flags};

impl Handle {
    /// Sets the error indicator when the result is an error.
    fn noting<T>(self, call: &mut Call, result: Outcome<T>) -> Outcome<T> {
        self.file(call)?.failed |= result.is_err();
        result
    }

    fn check_allows(self, call: &mut Call, allows: fn(u32) -> bool) -> Outcome {
        let allowed = allows(self.file(call)?.flags);
        self.noting(call, if allowed { Ok(()) } else { Err(Errno::BAD_DESCRIPTOR.into()) })
    }

    pub(super) fn prepare_buffer(self, call: &mut Call) -> Outcome {
        let &mut File { backing, capacity: 0, .. } = self.file(call)? else { return Ok(()) };
        let descriptor = backing.descriptor().unwrap_or(-1);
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

    #[inline]
    pub fn write_byte(self, call: &mut Call, byte: u8) -> Outcome {
        let file = self.file(call)?;
        // Bytes that wait already show that the stream is buffered, and is being written.
        let has_room = (1..file.capacity).contains(&file.unwritten.len());
        if has_room
            && (byte != b'\n' || file.buffering == Some(Buffering::Full))
            && file.unread().is_empty()
        {
            file.unwritten.push(byte);
            return Ok(());
        }
        self.write(call, &[byte])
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
                let after_newline = memchr::memrchr(b'\n', bytes).map(|at| bytes.len() - 1 - at);
                after_newline.map_or(0, |after| held - after).max(overflowing)
            }
            _ => overflowing,
        };
        self.send(call, due)
    }

    fn send(self, call: &mut Call, count: usize) -> Outcome {
        if count == 0 {
            return Ok(());
        }
        let mut held = std::mem::take(&mut self.file(call)?.unwritten);
        let result = self.write_backing(call, held.drain(..count).as_slice());
        self.file(call)?.unwritten = held;
        self.noting(call, result)
    }

    /// Moves the descriptor back over input that was read ahead, where it can be moved.
    fn give_back_input(self, call: &mut Call) -> Outcome {
        let ahead = self.file(call)?.unread().len() as i64;
        if ahead > 0 && self.seek_backing(call, -ahead, Whence::Current).is_ok() {
            self.file(call)?.discard_input();
        }
        Ok(())
    }

    fn send_all(self, call: &mut Call) -> Outcome {
        let held = self.file(call)?.unwritten.len();
        self.send(call, held)
    }

    pub fn flush(self, call: &mut Call) -> Outcome {
        self.send_all(call)?;
        self.give_back_input(call)
    }

    /// Must come before the first read of each call.
    pub(super) fn begin_reading(self, call: &mut Call) -> Outcome {
        self.check_allows(call, flags::can_read)?;
        let file = self.file(call)?;
        file.restart = file.position;
        Ok(())
    }

    /// The bytes read ahead, after reading more if there were none. Empty at the end of the file.
    #[inline]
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
        let (capacity, descriptor) = (file.capacity, file.backing.descriptor());
        let read = match file.position {
            MOST_IN_ONE_CALL.. => Err(Errno::NO_MEMORY.into()),
            _ => self.read_backing(call, capacity),
        };
        // The host decides how the console's input is cut up, which the clock must not show.
        if !descriptor.is_some_and(|descriptor| call.system.is_console(descriptor)) {
            call.spend(capacity as u64);
        }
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

    /// `None` at the end of the file.
    #[inline]
    pub(super) fn read_byte(self, call: &mut Call) -> Outcome<Option<u8>> {
        if self.file(call)?.unread().is_empty() {
            self.begin_reading(call)?;
            self.fill(call)?;
        }
        let file = self.file(call)?;
        Ok(file.unread().first().copied().inspect(|_| file.consume(1)))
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
            let found = delimiter.and_then(|wanted| memchr::memchr(wanted, ready));
            let taken = found.map_or(ready.len(), |at| at + 1);
            bytes.extend_from_slice(&ready[..taken]);
            self.file(call)?.consume(taken);
            if found.is_some() || taken == 0 {
                break;
            }
        }
        // Or each checkpoint would copy all that a large read took.
        let file = self.file(call)?;
        if file.position > 2 * file.capacity {
            file.input = file.input.split_off(std::mem::take(&mut file.position));
            file.restart = 0;
        }
        Ok(bytes)
    }

    pub(super) fn tell(self, call: &mut Call) -> Outcome<i64> {
        let file = self.file(call)?;
        let lead = file.unwritten.len() as i64 - file.unread().len() as i64;
        let is_appending = file.flags & flags::APPEND != 0 && lead > 0;
        let whence = if is_appending { Whence::End } else { Whence::Current };
        Ok(self.seek_backing(call, 0, whence)? as i64 + lead)
    }
}

/// Returns the first error, but goes on past it.
pub fn flush_all(call: &mut Call) -> Outcome {
    let mut result = Ok(());
    for handle in (0..call.libc.streams.files.len()).rev().map(Handle) {
        if handle.file(call).is_ok() {
            result = result.and(handle.send_all(call));
        }
    }
    result
}
