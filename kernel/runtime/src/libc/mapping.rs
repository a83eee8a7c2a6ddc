//! The functions that change the address space: the break, and `<sys/mman.h>`.

use program::object::Permissions;
use program::target::PAGE_SIZE;

use super::table::{Function, functions};
use crate::call::{Call, Outcome, truncate};
use crate::system::{Errno, Whence};

pub static FUNCTIONS: &[Function] = functions! {
    "brk" => brk,
    "sbrk" => |call: &mut Call, growth: i64| {
        let old = call.program_break();
        brk(call, old.wrapping_add_signed(growth)).map(|_| old)
    },
    "mmap" | "mmap64" => mmap,
    "munmap" => |call: &mut Call, start, length| {
        call.unmap(page_start(start)?, length);
        Ok(0)
    },
    "mprotect" => mprotect,
};

fn brk(call: &mut Call, wanted: u64) -> Outcome<i32> {
    let wanted = truncate(wanted, call.word());
    if call.set_program_break(wanted) { Ok(0) } else { Err(Errno::NO_MEMORY.into()) }
}

fn page_start(address: u64) -> Result<u64, Errno> {
    if address.is_multiple_of(PAGE_SIZE) { Ok(address) } else { Err(Errno::INVALID) }
}

/// The system chooses the address. A file can be mapped only as a copy.
pub fn mmap(
    call: &mut Call,
    _hint: u64,
    length: u64,
    protection: u32,
    flags: u32,
    descriptor: i32,
    offset: i64,
) -> Outcome<u64> {
    const SHARED: u32 = 1;
    const FIXED: u32 = 0x10;
    const ANONYMOUS: u32 = 0x20;
    if length == 0 || flags & FIXED != 0 {
        return Err(Errno::INVALID.into());
    }
    let mut contents = Vec::new();
    if flags & ANONYMOUS == 0 {
        if flags & SHARED != 0 && permissions(protection).write {
            return Err(Errno::NO_DEVICE.into());
        }
        let position = call.system.seek(descriptor, 0, Whence::Current)?;
        call.system.seek(descriptor, offset, Whence::Start)?;
        contents = call.system.read(descriptor, length as usize)?.unwrap_or_default();
        call.system.seek(descriptor, position as i64, Whence::Start)?;
    }
    let start = call.map(length).ok_or(Errno::NO_MEMORY)?;
    call.write(start.into(), &contents)?;
    mprotect(call, start, length, protection).map(|_| start)
}

/// Whatever is mapped can be read.
fn permissions(protection: u32) -> Permissions {
    Permissions { write: protection & 2 != 0, execute: protection & 4 != 0 }
}

fn mprotect(call: &mut Call, start: u64, length: u64, protection: u32) -> Outcome<i32> {
    if call.accessible(page_start(start)?.into(), length, false) < length {
        return Err(Errno::NO_MEMORY.into());
    }
    call.spend(call.machine.regions().len() as u64 * 64);
    call.machine.map(start..start + length, permissions(protection));
    Ok(0)
}
