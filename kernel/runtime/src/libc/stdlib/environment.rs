//! What surrounds a program: its variables, `errno`'s place, and a shell that runs nothing.

use crate::call::{Call, Outcome, Pointer};
use crate::libc::statics::Static;
use crate::libc::table::{Function, functions};
use crate::malloc::{self, Purpose};
use crate::system::{Errno, Note};

pub static FUNCTIONS: &[Function] = functions! {
    "getenv" | "secure_getenv" => getenv,
    "setenv" => setenv,
    "putenv" => putenv,
    "unsetenv" => |call: &mut Call, name| {
        let name = valid_name(call, name)?;
        replace(call, &name, None)
    },
    "system" => system,
    "__errno_location" | "__error" => |call: &mut Call| Ok(Static::Errno.pointer(call.target())),
};

/// The place of the pointer to the array of variables.
pub fn environ(call: &Call) -> Pointer {
    call.variable("environ").unwrap_or(Static::Environment.pointer(call.target()))
}

/// Every variable, and the index of the one with this name.
fn find(call: &mut Call, name: &[u8]) -> Outcome<(Vec<Pointer>, Option<usize>)> {
    let array = call.load_pointer(environ(call))?;
    let (mut entries, mut found) = (Vec::new(), None);
    while !array.is_null() {
        let entry = call.load_pointer(array.offset(entries.len() as u64 * call.word()))?;
        if entry.is_null() {
            break;
        }
        let start = call.string_within(entry, name.len() as u64 + 1)?;
        found = found.or((start.strip_suffix(b"=") == Some(name)).then_some(entries.len()));
        entries.push(entry);
    }
    Ok((entries, found))
}

fn getenv(call: &mut Call, name: Pointer) -> Outcome<Pointer> {
    let name = call.string(name)?;
    let (entries, found) = find(call, &name)?;
    Ok(found.map_or(Pointer::NULL, |index| entries[index].offset(name.len() as u64 + 1)))
}

fn allocate(call: &mut Call, size: u64) -> Outcome<Pointer> {
    Ok(malloc::allocate_for_libc(call, size, Purpose::Environment)?.ok_or(Errno::NO_MEMORY)?)
}

fn replace(call: &mut Call, name: &[u8], entry: Option<Pointer>) -> Outcome<i32> {
    let (mut entries, found) = find(call, name)?;
    let replaced = found.map_or(entries.len()..entries.len(), |index| index..index + 1);
    entries.splice(replaced, entry);
    entries.push(Pointer::NULL);
    let array = allocate(call, entries.len() as u64 * call.word())?;
    for (index, entry) in (0..).zip(entries) {
        call.store_pointer(array.offset(index * call.word()), entry)?;
    }
    let old = std::mem::replace(&mut call.libc.grown_environment, array);
    malloc::free_for_libc(call, old)?;
    call.store_pointer(environ(call), array).map(|()| 0)
}

fn valid_name(call: &mut Call, name: Pointer) -> Outcome<Vec<u8>> {
    let name = if name.is_null() { Vec::new() } else { call.string(name)? };
    if name.is_empty() || name.contains(&b'=') { Err(Errno::INVALID.into()) } else { Ok(name) }
}

fn setenv(call: &mut Call, name: Pointer, value: Pointer, overwrite: i32) -> Outcome<i32> {
    let name = valid_name(call, name)?;
    if overwrite == 0 && find(call, &name)?.1.is_some() {
        return Ok(0);
    }
    let text = [&name[..], b"=", &call.string(value)?].concat();
    let entry = allocate(call, text.len() as u64 + 1)?;
    call.write_string(entry, text)?;
    replace(call, &name, Some(entry))
}

fn putenv(call: &mut Call, entry: Pointer) -> Outcome<i32> {
    let text = call.string(entry)?;
    let equals = text.iter().position(|&byte| byte == b'=');
    replace(call, &text[..equals.unwrap_or(text.len())], equals.map(|_| entry))
}

/// Answers as a shell that knows no command, so that `system("pause")` does no harm.
fn system(call: &mut Call, command: Pointer) -> Outcome<i32> {
    const NOT_FOUND: i32 = 127 << 8;
    if command.is_null() {
        return Ok(0);
    }
    let command = String::from_utf8_lossy(&call.string_within(command, 200)?).into_owned();
    call.system.note(Note::CommandNotRun(command));
    Ok(NOT_FOUND)
}
