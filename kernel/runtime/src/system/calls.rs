//! `syscall` and `int 0x80`. Most calls are libc's function of the same name, with the arguments
//! taken from other registers.

use machine::Register;
use program::Target;

use super::{Errno, Note};
use crate::call::{Body, Call, Outcome, Pointer};
use crate::ending::{Ending, Limit};
use crate::libc::mapping;
use crate::libc::table::Entry;

const NONE: u32 = u32::MAX;

/// The x86-64 number, the i386 number, and the name.
const CALLS: &[(u32, u32, &str)] = &[
    (1, 4, "write"),
    (0, 3, "read"),
    (2, 5, "open"),
    (3, 6, "close"),
    (4, NONE, "stat"),
    (5, NONE, "fstat"),
    (8, 19, "lseek"),
    (9, 192, "mmap"),
    (10, 125, "mprotect"),
    (11, 91, "munmap"),
    (12, 45, "brk"),
    (20, 146, "writev"),
    (21, 33, "access"),
    (32, 41, "dup"),
    (33, 63, "dup2"),
    (35, 162, "nanosleep"),
    (39, 20, "getpid"),
    (60, 1, "_exit"),
    (74, 118, "fsync"),
    (82, 38, "rename"),
    (85, 8, "creat"),
    (87, 10, "unlink"),
    (96, 78, "gettimeofday"),
    (102, 24, "getuid"),
    (104, 47, "getgid"),
    (107, 49, "geteuid"),
    (108, 50, "getegid"),
    (110, 64, "getppid"),
    (201, 13, "time"),
    (228, 265, "clock_gettime"),
    (231, 252, "_exit"),
    (257, 295, "openat"),
    (318, 355, "getrandom"),
    (NONE, 90, "old_mmap"),
    // libc has none of these, so they end the run with their name.
    (13, 174, "rt_sigaction"),
    (22, 42, "pipe"),
    (34, 29, "pause"),
    (37, 27, "alarm"),
    (41, 359, "socket"),
    (56, 120, "clone"),
    (57, 2, "fork"),
    (58, 190, "vfork"),
    (59, 11, "execve"),
    (61, 114, "wait4"),
    (62, 37, "kill"),
    (NONE, 7, "waitpid"),
    (NONE, 48, "signal"),
    (NONE, 102, "socketcall"),
];

pub fn perform(call: &mut Call, legacy: bool) -> Outcome {
    if legacy && call.target() == Target::X86_64 {
        call.system.note(Note::LegacySystemCall);
    }
    let number = call.machine.argument(Register::RAX).value as u32;
    perform_numbered(call, number, legacy)
}

pub fn perform_numbered(call: &mut Call, number: u32, legacy: bool) -> Outcome {
    let known = CALLS.iter().find(|&&(new, old, _)| number == if legacy { old } else { new });
    let Some(&(_, _, name)) = known.filter(|_| number != NONE) else {
        call.system.note(Note::UnknownSystemCall(number.into()));
        call.set_failure(Errno::NOT_IMPLEMENTED, u64::MAX);
        return Ok(());
    };
    match (name, Entry::named(name)) {
        ("brk", _) => brk.invoke(call),
        ("old_mmap", _) => old_mmap.invoke(call),
        (_, Some(entry)) => (entry.function.body)(call),
        (_, None) => Err(Ending::Limit(Limit::SystemCall(name)).into()),
    }
}

/// Unlike libc's, it gives the break, moved or not.
fn brk(call: &mut Call, wanted: u64) -> Outcome<u64> {
    call.set_program_break(wanted);
    Ok(call.program_break())
}

/// Its six arguments lie in memory.
fn old_mmap(call: &mut Call, arguments: Pointer) -> Outcome<u64> {
    let mut argument = |index: u64| call.load(arguments.offset(4 * index), 4);
    let (length, protection, flags) = (argument(1)?, argument(2)?, argument(3)?);
    let descriptor = argument(4)? as i32;
    mapping::mmap(call, 0, length, protection as u32, flags as u32, descriptor, 0)
}
