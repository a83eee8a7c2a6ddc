//! The scanf family.

mod format;
mod reader;

use self::reader::{Reader, Source};
use super::Handle;
use crate::call::{Call, Outcome, Pointer, Rest, VaList, Variadic};
use crate::libc::table::{Function, functions};
use crate::libc::wide;

pub static FUNCTIONS: &[Function] = functions! {
    "scanf" | "__isoc99_scanf" | "__isoc23_scanf" => scanf::<Rest>,
    "vscanf" | "__isoc99_vscanf" | "__isoc23_vscanf" => scanf::<VaList>,
    "fscanf" | "__isoc99_fscanf" | "__isoc23_fscanf" => fscanf::<Rest>,
    "vfscanf" | "__isoc99_vfscanf" | "__isoc23_vfscanf" => fscanf::<VaList>,
    "sscanf" | "__isoc99_sscanf" | "__isoc23_sscanf" => sscanf::<Rest>,
    "vsscanf" | "__isoc99_vsscanf" | "__isoc23_vsscanf" => sscanf::<VaList>,
    "wscanf" | "__isoc99_wscanf" => |call: &mut Call, format, rest: Rest| {
        fwscanf(call, Handle::STDIN, format, rest)
    },
    "fwscanf" | "__isoc99_fwscanf" => fwscanf,
    "swscanf" | "__isoc99_swscanf" => swscanf,
};

fn scanf<V: Variadic>(call: &mut Call, format: Pointer, rest: V) -> Outcome<i32> {
    fscanf(call, Handle::STDIN, format, rest)
}

fn fscanf<V: Variadic>(call: &mut Call, stream: Handle, format: Pointer, rest: V) -> Outcome<i32> {
    stream.begin_reading(call)?;
    let format = call.string(format)?;
    format::scan(Reader::new(call, Source::Stream(stream)), &format, rest.arguments())
}

fn sscanf<V: Variadic>(call: &mut Call, text: Pointer, format: Pointer, rest: V) -> Outcome<i32> {
    let (text, format) = (call.string(text)?, call.string(format)?);
    format::scan(Reader::new(call, Source::Text(&text)), &format, rest.arguments())
}

fn narrowed(call: &mut Call, text: Pointer) -> Outcome<Vec<u8>> {
    Ok(wide::to_utf8(&call.wide_string(text, u64::MAX)?).into_bytes())
}

fn fwscanf(call: &mut Call, stream: Handle, format: Pointer, rest: Rest) -> Outcome<i32> {
    stream.begin_reading(call)?;
    let format = narrowed(call, format)?;
    format::scan(Reader::new(call, Source::Stream(stream)), &format, rest.arguments())
}

fn swscanf(call: &mut Call, text: Pointer, format: Pointer, rest: Rest) -> Outcome<i32> {
    let (text, format) = (narrowed(call, text)?, narrowed(call, format)?);
    format::scan(Reader::new(call, Source::Text(&text)), &format, rest.arguments())
}
