//! libc's own variables, in a mapping just below its code, where glibc's thread block lies.

use program::Target;

use crate::call::{Call, Pointer};
use crate::system::Errno;

pub const SIZE: u64 = 0x4000;

/// Each is its offset in the mapping, and has the room up to the next.
#[derive(Clone, Copy)]
pub enum Static {
    Errno = 0x6c0,
    /// What `%fs` or `%gs` points at.
    ThreadBlock = 0x740,
    /// Stands in for `environ` in a program that does not name it.
    Environment = 0x800,
    /// strtok's place.
    Token = 0x808,
    /// The three pointers that `__ctype_b_loc` and its like return the address of.
    TablePointers = 0x810,
    BrokenDownTime = 0x840,
    TimeText = 0x880,
    TimeZone = 0x8f0,
    LocaleName = 0x900,
    LocaleConventions = 0x920,
    TemporaryName = 0x9c0,
    Stdin = 0xa00,
    Stdout = 0xb00,
    Stderr = 0xc00,
    Bins = 0xd00,
    SortRoom = 0x1800,
    ClassTable = 0x1c00,
    LowerTable = 0x2000,
    UpperTable = 0x2800,
    Messages = 0x3000,
}

impl Static {
    pub fn address(self, target: Target) -> u64 {
        start(target) + self as u64
    }

    pub fn pointer(self, target: Target) -> Pointer {
        Pointer::from(self.address(target))
    }
}

pub fn start(target: Target) -> u64 {
    target.addresses().libc - SIZE
}

/// The stack protector's value, whose low byte is zero so that no string can carry it.
pub fn canary(target: Target) -> u64 {
    crate::call::truncate(0x5be1_c73a_94d2_6f00, target.word())
}

impl Call<'_> {
    pub fn errno(&self) -> Errno {
        let place = Static::Errno.address(self.target());
        Errno(self.machine.peek_integer(place, 4).unwrap_or(0) as i32)
    }

    pub fn set_errno(&mut self, errno: Errno) {
        self.store_unchecked(Static::Errno.address(self.target()), 4, errno.0 as u64).ok();
    }

    /// One of the variables that join the program when it names them.
    pub fn variable(&self, name: &str) -> Option<Pointer> {
        let image = self.machine.image();
        let &(module, symbol) = image.library_globals.get(name)?;
        Some(Pointer::from(image.modules[module].symbol_addresses[symbol]))
    }
}
