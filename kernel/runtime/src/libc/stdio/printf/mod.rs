//! The printf family: each member formats into bytes, then sends them somewhere.

mod conversion;
mod format;

use self::format::Printer;
use super::Handle;
use crate::call::{Call, Outcome, Pointer, Rest, VaList, Variadic};
use crate::libc::table::{Function, functions};
use crate::libc::{ending, wide};
use crate::malloc;
use crate::system::Errno;

pub static FUNCTIONS: &[Function] = functions! {
    "printf" => printf::<Rest>,
    "vprintf" => printf::<VaList>,
    "fprintf" => fprintf::<Rest>,
    "vfprintf" => fprintf::<VaList>,
    "dprintf" => dprintf::<Rest>,
    "vdprintf" => dprintf::<VaList>,
    "sprintf" => sprintf::<Rest>,
    "vsprintf" => sprintf::<VaList>,
    "snprintf" => snprintf::<Rest>,
    "vsnprintf" => snprintf::<VaList>,
    "asprintf" => asprintf::<Rest>,
    "vasprintf" => asprintf::<VaList>,
    "wprintf" => wprintf::<Rest>,
    "vwprintf" => wprintf::<VaList>,
    "fwprintf" => fwprintf::<Rest>,
    "vfwprintf" => fwprintf::<VaList>,
    "swprintf" => swprintf::<Rest>,
    "vswprintf" => swprintf::<VaList>,
    "__printf_chk" => |call: &mut Call, _: i32, format, rest: Rest| printf(call, format, rest),
    "__vprintf_chk" => |call: &mut Call, _: i32, format, rest: VaList| printf(call, format, rest),
    "__fprintf_chk" => fprintf_checked::<Rest>,
    "__vfprintf_chk" => fprintf_checked::<VaList>,
    "__sprintf_chk" => sprintf_checked::<Rest>,
    "__vsprintf_chk" => sprintf_checked::<VaList>,
    "__snprintf_chk" => snprintf_checked::<Rest>,
    "__vsnprintf_chk" => snprintf_checked::<VaList>,
};

/// What was formatted before a fault or an error is delivered all the same, as in glibc.
fn print(
    call: &mut Call,
    format: Pointer,
    rest: impl Variadic,
    deliver: impl FnOnce(&mut Call, Vec<u8>) -> Outcome,
) -> Outcome<i32> {
    if format.is_null() {
        return Err(Errno::INVALID.into());
    }
    let format = call.string(format)?;
    let (text, outcome) = Printer::run(call, &format, rest.arguments(), false);
    let length = text.len() as i32;
    deliver(call, text).and(outcome).map(|()| length)
}

/// As far as the format can be followed.
pub fn formatted(call: &mut Call, format: Pointer, rest: impl Variadic) -> Outcome<Vec<u8>> {
    let mut kept = Vec::new();
    let printed = print(call, format, rest, |_, text| {
        kept = text;
        Ok(())
    });
    call.recover(printed).map(|_| kept)
}

fn printf<V: Variadic>(call: &mut Call, format: Pointer, rest: V) -> Outcome<i32> {
    fprintf(call, Handle::STDOUT, format, rest)
}

fn fprintf<V: Variadic>(call: &mut Call, stream: Handle, format: Pointer, rest: V) -> Outcome<i32> {
    print(call, format, rest, |call, text| stream.write(call, &text))
}

fn dprintf<V: Variadic>(call: &mut Call, to: i32, format: Pointer, rest: V) -> Outcome<i32> {
    print(call, format, rest, |call, text| Ok(call.system.write(to, &text)?))
}

fn sprintf<V: Variadic>(call: &mut Call, to: Pointer, format: Pointer, rest: V) -> Outcome<i32> {
    snprintf(call, to, u64::MAX, format, rest)
}

fn snprintf<V: Variadic>(
    call: &mut Call,
    to: Pointer,
    size: u64,
    format: Pointer,
    rest: V,
) -> Outcome<i32> {
    print(call, format, rest, |call, mut text| {
        let Some(room) = size.checked_sub(1) else { return Ok(()) };
        text.truncate(room.try_into().unwrap_or(usize::MAX));
        call.write_string(to, text)
    })
}

fn asprintf<V: Variadic>(call: &mut Call, to: Pointer, format: Pointer, rest: V) -> Outcome<i32> {
    print(call, format, rest, |call, text| {
        let copy = malloc::new_string(call, text)?;
        call.store_pointer(to, copy)
    })
}

fn fprintf_checked<V: Variadic>(
    call: &mut Call,
    stream: Handle,
    _level: i32,
    format: Pointer,
    rest: V,
) -> Outcome<i32> {
    fprintf(call, stream, format, rest)
}

fn sprintf_checked<V: Variadic>(
    call: &mut Call,
    to: Pointer,
    _level: i32,
    room: u64,
    format: Pointer,
    rest: V,
) -> Outcome<i32> {
    let length = snprintf(call, to, room, format, rest)?;
    ending::check_room(call, length as u64 + 1, room).map(|()| length)
}

fn snprintf_checked<V: Variadic>(
    call: &mut Call,
    to: Pointer,
    size: u64,
    _level: i32,
    room: u64,
    format: Pointer,
    rest: V,
) -> Outcome<i32> {
    ending::check_room(call, size, room)?;
    snprintf(call, to, size, format, rest)
}

fn print_wide(call: &mut Call, format: Pointer, rest: impl Variadic) -> Outcome<Vec<u32>> {
    let format = wide::to_utf8(&call.wide_string(format, u64::MAX)?);
    let (text, outcome) = Printer::run(call, format.as_bytes(), rest.arguments(), true);
    outcome.map(|()| String::from_utf8_lossy(&text).chars().map(u32::from).collect())
}

fn wprintf<V: Variadic>(call: &mut Call, format: Pointer, rest: V) -> Outcome<i32> {
    fwprintf(call, Handle::STDOUT, format, rest)
}

fn fwprintf<V: Variadic>(call: &mut Call, to: Handle, format: Pointer, rest: V) -> Outcome<i32> {
    let text = print_wide(call, format, rest)?;
    to.write(call, &wide::encode_lossily(call, &text)).map(|()| text.len() as i32)
}

fn swprintf<V: Variadic>(
    call: &mut Call,
    to: Pointer,
    size: u64,
    format: Pointer,
    rest: V,
) -> Outcome<i32> {
    let text = print_wide(call, format, rest)?;
    let Some(room) = size.checked_sub(1) else { return Ok(-1) };
    let kept = (text.len() as u64).min(room) as usize;
    call.write_wide_string(to, &text[..kept])?;
    Ok(if kept == text.len() { kept as i32 } else { -1 })
}
