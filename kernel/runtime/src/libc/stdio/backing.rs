//! What lies behind a stream: a descriptor, or for `fmemopen` some of the program's memory.

use super::Handle;
use crate::call::{Call, Outcome, Pointer};
use crate::system::{Errno, Whence};

#[derive(Clone, Copy)]
pub(super) enum Backing {
    Descriptor(i32),
    Memory(Window),
}

#[derive(Clone, Copy)]
pub(super) struct Window {
    pub start: Pointer,
    pub size: u64,
    /// How much of it holds the stream's bytes.
    pub length: u64,
    pub position: u64,
    pub appends: bool,
    /// Whether libc allocated it.
    pub is_own: bool,
}

impl Backing {
    pub fn descriptor(self) -> Option<i32> {
        match self {
            Backing::Descriptor(descriptor) => Some(descriptor),
            Backing::Memory(_) => None,
        }
    }

    /// `None` when input must be asked for.
    fn read(&mut self, call: &mut Call, count: usize) -> Outcome<Option<Vec<u8>>> {
        match self {
            Backing::Descriptor(descriptor) => Ok(call.system.read(*descriptor, count)?),
            Backing::Memory(window) => {
                let count = window.length.saturating_sub(window.position).min(count as u64);
                let bytes = call.read_any(window.start.offset(window.position), count)?;
                window.position += count;
                Ok(Some(bytes))
            }
        }
    }

    fn write(&mut self, call: &mut Call, bytes: &[u8]) -> Outcome {
        match self {
            Backing::Descriptor(descriptor) => Ok(call.system.write(*descriptor, bytes)?),
            Backing::Memory(window) => window.write(call, bytes),
        }
    }

    fn seek(&mut self, call: &mut Call, offset: i64, whence: Whence) -> Outcome<u64> {
        match self {
            Backing::Descriptor(descriptor) => Ok(call.system.seek(*descriptor, offset, whence)?),
            Backing::Memory(window) => {
                let base = match whence {
                    Whence::Start => 0,
                    Whence::Current => window.position,
                    Whence::End => window.length,
                };
                let sought = base.checked_add_signed(offset).filter(|&at| at <= window.size);
                window.position = sought.ok_or(Errno::INVALID)?;
                Ok(window.position)
            }
        }
    }
}

impl Window {
    /// Writes what fits. As in glibc, text that grows is terminated, even at its last byte's cost.
    fn write(&mut self, call: &mut Call, bytes: &[u8]) -> Outcome {
        let at = if self.appends { self.length } else { self.position };
        let (room, needs_terminator) = (self.size - at, bytes.last() != Some(&0));
        let fits = bytes.len() as u64 <= room;
        if !fits && room <= needs_terminator.into() {
            return Err(Errno::NO_SPACE.into());
        }
        let bytes = if fits { bytes } else { &bytes[..room as usize] };
        call.write(self.start.offset(at), bytes)?;
        self.position = at + bytes.len() as u64;
        if self.position > self.length {
            self.length = self.position;
            if needs_terminator && (self.length < self.size || !self.appends) {
                call.store(self.start.offset(self.length.min(self.size - 1)), 1, 0)?;
            }
        }
        if fits { Ok(()) } else { Err(Errno::NO_SPACE.into()) }
    }
}

/// These go past the stream's buffers.
impl Handle {
    fn with_backing<T>(
        self,
        call: &mut Call,
        act: impl FnOnce(&mut Backing, &mut Call) -> Outcome<T>,
    ) -> Outcome<T> {
        let mut backing = self.file(call)?.backing;
        let outcome = act(&mut backing, call);
        self.file(call)?.backing = backing;
        outcome
    }

    pub(super) fn read_backing(self, call: &mut Call, count: usize) -> Outcome<Option<Vec<u8>>> {
        self.with_backing(call, |backing, call| backing.read(call, count))
    }

    pub(super) fn write_backing(self, call: &mut Call, bytes: &[u8]) -> Outcome {
        self.with_backing(call, |backing, call| backing.write(call, bytes))
    }

    pub(super) fn seek_backing(self, call: &mut Call, offset: i64, whence: Whence) -> Outcome<u64> {
        self.with_backing(call, |backing, call| backing.seek(call, offset, whence))
    }
}
