//! Copying and filling. Each function serves `char` and `wchar_t`, by the size `UNIT`.

use crate::call::{Call, Outcome, Pointer};
use crate::libc::ending::check_room;
use crate::libc::statics::Static;
use crate::libc::table::{Function, functions};
use crate::malloc;
use crate::system::Errno;

pub static FUNCTIONS: &[Function] = functions! {
    "memcpy" | "memmove" => memmove::<1>,
    "wmemcpy" | "wmemmove" => memmove::<4>,
    "mempcpy" => |call: &mut Call, to, from, size| {
        Ok(memmove::<1>(call, to, from, size)?.offset(size))
    },
    "bcopy" => |call: &mut Call, from, to, size| memmove::<1>(call, to, from, size),
    "memccpy" => memccpy,
    "memset" => memset,
    "wmemset" => wmemset,
    "memset_pattern16" => memset_pattern16,
    "bzero" | "explicit_bzero" | "__bzero" => |call: &mut Call, to, size| memset(call, to, 0, size),
    "strcpy" => strcpy::<1>,
    "wcscpy" => strcpy::<4>,
    "stpcpy" => stpcpy::<1>,
    "strncpy" => |call: &mut Call, to, from, size| stpncpy::<1>(call, to, from, size).map(|_| to),
    "wcsncpy" => |call: &mut Call, to, from, size| stpncpy::<4>(call, to, from, size).map(|_| to),
    "stpncpy" => stpncpy::<1>,
    "strcat" => |call: &mut Call, to, from| strncat::<1>(call, to, from, u64::MAX),
    "wcscat" => |call: &mut Call, to, from| strncat::<4>(call, to, from, u64::MAX),
    "strncat" => strncat::<1>,
    "wcsncat" => strncat::<4>,
    "strlcpy" => strlcpy,
    "strlcat" => strlcat,
    "strxfrm" => strlcpy,
    "strdup" | "__strdup" => |call: &mut Call, from| strndup::<1>(call, from, u64::MAX),
    "wcsdup" => |call: &mut Call, from| strndup::<4>(call, from, u64::MAX),
    "strndup" => strndup::<1>,
    "strerror" => strerror,
    "__memcpy_chk" | "__memmove_chk" => |call: &mut Call, to, from, size, room| {
        check_room(call, size, room)?;
        memmove::<1>(call, to, from, size)
    },
    "__memset_chk" => |call: &mut Call, to, byte, size, room| {
        check_room(call, size, room)?;
        memset(call, to, byte, size)
    },
    "__strncpy_chk" => |call: &mut Call, to, from, size, room| {
        check_room(call, size, room)?;
        stpncpy::<1>(call, to, from, size).map(|_| to)
    },
    "__strcpy_chk" => |call: &mut Call, to, from, room| {
        stpcpy_checked(call, to, from, room).map(|_| to)
    },
    "__stpcpy_chk" => stpcpy_checked,
    "__strcat_chk" => |call: &mut Call, to, from, room| {
        strncat_checked(call, to, from, u64::MAX, room)
    },
    "__strncat_chk" => strncat_checked,
};

fn memmove<const UNIT: u64>(
    call: &mut Call,
    to: Pointer,
    from: Pointer,
    count: u64,
) -> Outcome<Pointer> {
    call.copy(to, from, count.saturating_mul(UNIT)).map(|()| to)
}

fn memccpy(call: &mut Call, to: Pointer, from: Pointer, last: u32, size: u64) -> Outcome<Pointer> {
    let before = call.scan_for::<1>(from, size, [last; 2])?;
    call.copy(to, from, size.min(before + 1))?;
    Ok(if before < size { to.offset(before + 1) } else { Pointer::NULL })
}

fn memset(call: &mut Call, to: Pointer, byte: i32, size: u64) -> Outcome<Pointer> {
    call.fill(to, byte as u8, size).map(|()| to)
}

/// clang calls it in code for macOS.
fn memset_pattern16(call: &mut Call, to: Pointer, pattern: Pointer, size: u64) -> Outcome {
    (0..size).step_by(16).try_for_each(|at| call.copy(to.offset(at), pattern, (size - at).min(16)))
}

fn wmemset(call: &mut Call, to: Pointer, character: u32, count: u64) -> Outcome<Pointer> {
    (0..count).try_for_each(|index| call.store(to.offset(4 * index), 4, character.into()))?;
    Ok(to)
}

fn strcpy<const UNIT: u64>(call: &mut Call, to: Pointer, from: Pointer) -> Outcome<Pointer> {
    stpcpy::<UNIT>(call, to, from).map(|_| to)
}

fn stpcpy<const UNIT: u64>(call: &mut Call, to: Pointer, from: Pointer) -> Outcome<Pointer> {
    let size = call.length::<UNIT>(from, u64::MAX)? * UNIT;
    call.copy(to, from, size + UNIT).map(|()| to.offset(size))
}

fn stpncpy<const UNIT: u64>(
    call: &mut Call,
    to: Pointer,
    from: Pointer,
    count: u64,
) -> Outcome<Pointer> {
    let size = call.length::<UNIT>(from, count)? * UNIT;
    call.copy_padded(to, from, size, count.saturating_mul(UNIT)).map(|()| to.offset(size))
}

fn strncat<const UNIT: u64>(
    call: &mut Call,
    to: Pointer,
    from: Pointer,
    most: u64,
) -> Outcome<Pointer> {
    let end = to.offset(call.length::<UNIT>(to, u64::MAX)? * UNIT);
    let size = call.length::<UNIT>(from, most)? * UNIT;
    call.copy_padded(end, from, size, size + UNIT).map(|()| to)
}

fn strlcpy(call: &mut Call, to: Pointer, from: Pointer, size: u64) -> Outcome<u64> {
    let length = call.length::<1>(from, u64::MAX)?;
    if size > 0 {
        call.copy_padded(to, from, length.min(size - 1), size.min(length + 1))?;
    }
    Ok(length)
}

fn strlcat(call: &mut Call, to: Pointer, from: Pointer, size: u64) -> Outcome<u64> {
    let used = call.length::<1>(to, size)?;
    Ok(used + strlcpy(call, to.offset(used), from, size - used)?)
}

fn strndup<const UNIT: u64>(call: &mut Call, from: Pointer, most: u64) -> Outcome<Pointer> {
    let size = call.length::<UNIT>(from, most)? * UNIT;
    let copy = malloc::malloc(call, size + UNIT)?;
    call.copy_padded(copy, from, size, size + UNIT).map(|()| copy)
}

/// Each known message has a place of its own, so that two can be printed by one call.
fn strerror(call: &mut Call, number: i32) -> Outcome<Pointer> {
    let errno = Errno(number);
    let place = Static::Messages.pointer(call.target()).offset(errno.message_offset());
    call.write_string(place, errno.message().into()).map(|()| place)
}

fn stpcpy_checked(call: &mut Call, to: Pointer, from: Pointer, room: u64) -> Outcome<Pointer> {
    let length = call.length::<1>(from, u64::MAX)?;
    check_room(call, length + 1, room)?;
    stpcpy::<1>(call, to, from)
}

fn strncat_checked(
    call: &mut Call,
    to: Pointer,
    from: Pointer,
    most: u64,
    room: u64,
) -> Outcome<Pointer> {
    let length = call.length::<1>(to, u64::MAX)? + call.length::<1>(from, most)?;
    check_room(call, length + 1, room)?;
    strncat::<1>(call, to, from, most)
}
