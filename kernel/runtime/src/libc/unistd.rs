//! The functions that are thin wrappers of system calls.

use program::target::{PAGE_SIZE, STACK_SIZE};

use super::table::{Function, functions};
use crate::call::{Call, Interrupt, LongLong, Outcome, Pointer};
use crate::system::{Errno, MAX_DESCRIPTORS, flags};

pub static FUNCTIONS: &[Function] = functions! {
    "read" | "__read_chk" => read,
    "write" => write,
    "writev" => writev,
    "open" | "open64" | "__open_2" => open,
    "openat" => |call: &mut Call, _folder: i32, path, flags| open(call, path, flags),
    "creat" | "creat64" => |call: &mut Call, path| {
        open(call, path, flags::WRITE_ONLY | flags::CREATE | flags::TRUNCATE)
    },
    "mkstemp" => mkstemp,
    "close" => |call: &mut Call, descriptor| Ok(call.system.close(descriptor).map(|()| 0)?),
    "fsync" => |call: &mut Call, descriptor| Ok(call.system.open_flags(descriptor).map(|_| 0)?),
    "lseek" => |call: &mut Call, descriptor, to, whence| {
        Ok(call.system.seek(descriptor, to, whence)?)
    },
    "lseek64" => |call: &mut Call, descriptor, to: LongLong, whence| {
        Ok(LongLong(call.system.seek(descriptor, to.0, whence)? as i64))
    },
    "dup" => |call: &mut Call, descriptor| Ok(call.system.duplicate(descriptor)?),
    "dup2" => |call: &mut Call, descriptor, new| Ok(call.system.duplicate_to(descriptor, new)?),
    "isatty" => isatty,
    "fstat" => fstat,
    "stat" | "lstat" => stat,
    "syscall" => syscall,
    "access" => |call: &mut Call, name| {
        let name = path(call, name)?;
        Ok(call.system.check_exists(&name).map(|()| 0)?)
    },
    "unlink" | "remove" => |call: &mut Call, name| {
        let name = path(call, name)?;
        Ok(call.system.unlink(&name).map(|()| 0)?)
    },
    "rename" => |call: &mut Call, from, to| {
        let (from, to) = (path(call, from)?, path(call, to)?);
        Ok(call.system.rename(&from, &to).map(|()| 0)?)
    },
    "getrandom" => getrandom,
    "getpid" => |_: &mut Call| Ok(4242),
    "getppid" => |_: &mut Call| Ok(4241),
    "getuid" | "geteuid" | "getgid" | "getegid" => |_: &mut Call| Ok(1000),
    "getpagesize" => |_: &mut Call| Ok(PAGE_SIZE),
    "sysconf" => sysconf,
    "getrlimit" => getrlimit,
};

/// The system does not fault on a bad pointer: it uses what it can reach, or fails.
fn reachable(call: &Call, start: Pointer, size: u64, write: bool) -> Result<u64, Errno> {
    Some(call.accessible(start, size, write))
        .filter(|&n| n > 0 || size == 0)
        .ok_or(Errno::BAD_ADDRESS)
}

fn path(call: &mut Call, name: Pointer) -> Outcome<Vec<u8>> {
    let most = reachable(call, name, PAGE_SIZE, false)?;
    call.string_within(name, most)
}

fn open(call: &mut Call, name: Pointer, flags: u32) -> Outcome<i32> {
    let name = path(call, name)?;
    Ok(call.system.open(&name, flags)?)
}

fn mkstemp(call: &mut Call, template: Pointer) -> Outcome<i32> {
    let mut name = call.string(template)?;
    let stem = name.strip_suffix(b"XXXXXX").ok_or(Errno::INVALID)?.len();
    name[stem..].copy_from_slice(&call.system.noise.letters());
    call.write(template, &name)?;
    Ok(call.system.open(&name, flags::READ_WRITE | flags::CREATE | flags::EXCLUSIVE)?)
}

fn read(call: &mut Call, descriptor: i32, to: Pointer, size: u64) -> Outcome<u64> {
    call.system.open_flags(descriptor)?;
    let size = reachable(call, to, size, true)? as usize;
    let bytes = call.system.read(descriptor, size)?.ok_or(Interrupt::NeedsInput)?;
    call.write(to, &bytes).map(|()| bytes.len() as u64)
}

fn write(call: &mut Call, descriptor: i32, from: Pointer, size: u64) -> Outcome<u64> {
    call.system.open_flags(descriptor)?;
    let size = reachable(call, from, size, false)?.min(crate::MAX_OUTPUT as u64 + 1);
    let bytes = call.read_any(from, size)?;
    Ok(call.system.write(descriptor, &bytes).map(|()| size)?)
}

fn writev(call: &mut Call, descriptor: i32, pieces: Pointer, count: u32) -> Outcome<u64> {
    const MAX_PIECES: u32 = 1024;
    if count > MAX_PIECES {
        return Err(Errno::INVALID.into());
    }
    let (word, mut written) = (call.word(), 0);
    for piece in (0..count.into()).map(|index: u64| pieces.offset(index * 2 * word)) {
        let (start, size) = (call.load_pointer(piece)?, call.load(piece.offset(word), word)?);
        if written <= crate::MAX_OUTPUT as u64 {
            written += write(call, descriptor, start, size)?;
        }
    }
    Ok(written)
}

/// Gives the kind of file, its permissions and its size; the rest is zero.
fn store_status(call: &mut Call, to: Pointer, mode: u64, size: u64) -> Outcome<i32> {
    let (whole, mode_at, size_at) = if call.word() == 8 { (144, 24, 48) } else { (88, 16, 44) };
    call.fill(to, 0, whole)?;
    call.store(to.offset(mode_at), 4, mode)?;
    call.store(to.offset(size_at), call.word(), size).map(|()| 0)
}

fn fstat(call: &mut Call, descriptor: i32, to: Pointer) -> Outcome<i32> {
    const REGULAR_FILE: u64 = 0o100644;
    const DEVICE: u64 = 0o20620;
    let size = call.system.file_size(descriptor)?;
    store_status(call, to, if size.is_some() { REGULAR_FILE } else { DEVICE }, size.unwrap_or(0))
}

fn stat(call: &mut Call, name: Pointer, to: Pointer) -> Outcome<i32> {
    const FOLDER: u64 = 0o40755;
    let descriptor = match open(call, name, flags::READ_ONLY) {
        Err(Interrupt::Failed(Errno::IS_FOLDER)) => {
            return store_status(call, to, FOLDER, PAGE_SIZE);
        }
        opened => opened?,
    };
    let status = fstat(call, descriptor, to);
    call.system.close(descriptor)?;
    status
}

fn syscall(call: &mut Call, number: u32) -> Outcome {
    call.skips_an_argument = true;
    crate::system::calls::perform_numbered(call, number, call.word() == 4)
}

fn isatty(call: &mut Call, descriptor: i32) -> Outcome<bool> {
    let is_terminal = call.system.is_terminal(descriptor);
    if !is_terminal {
        let errno = call.system.open_flags(descriptor).err().unwrap_or(Errno::NOT_TERMINAL);
        call.set_errno(errno);
    }
    Ok(is_terminal)
}

fn getrandom(call: &mut Call, to: Pointer, size: u64) -> Outcome<u64> {
    let size = reachable(call, to, size.min(1 << 20), true)?;
    let bytes: Vec<u8> = (0..size).map(|_| call.system.noise.byte()).collect();
    call.write(to, &bytes).map(|()| size)
}

fn sysconf(_: &mut Call, name: i32) -> Outcome<u64> {
    const CLOCK_TICKS: i32 = 2;
    const PAGE: i32 = 30;
    const PROCESSORS: i32 = 83;
    const PROCESSORS_ONLINE: i32 = 84;
    match name {
        CLOCK_TICKS => Ok(100),
        PAGE => Ok(PAGE_SIZE),
        PROCESSORS | PROCESSORS_ONLINE => Ok(1),
        _ => Err(Errno::INVALID.into()),
    }
}

/// Only the stack and the descriptors have limits that a program is told of.
fn getrlimit(call: &mut Call, resource: u32, to: Pointer) -> Outcome<i32> {
    const STACK: u32 = 3;
    const DESCRIPTORS: u32 = 7;
    const COUNT: u32 = 16;
    let limits = match resource {
        STACK => [STACK_SIZE, u64::MAX],
        DESCRIPTORS => [MAX_DESCRIPTORS as u64; 2],
        COUNT.. => return Err(Errno::INVALID.into()),
        _ => [u64::MAX; 2],
    };
    call.store(to, call.word(), limits[0])?;
    call.store(to.offset(call.word()), call.word(), limits[1]).map(|()| 0)
}
