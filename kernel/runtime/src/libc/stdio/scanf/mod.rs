//! The scanf family.

mod format;
mod reader;

use self::reader::{Reader, Source};
use super::Handle;
use crate::call::{Call, Outcome, Pointer, Rest, VaList, Variadic};
use crate::libc::table::{Function, functions};

pub static FUNCTIONS: &[Function] = functions! {
    "scanf" | "__isoc99_scanf" | "__isoc23_scanf" => scanf::<Rest>,
    "vscanf" | "__isoc99_vscanf" | "__isoc23_vscanf" => scanf::<VaList>,
    "fscanf" | "__isoc99_fscanf" | "__isoc23_fscanf" => fscanf::<Rest>,
    "vfscanf" | "__isoc99_vfscanf" | "__isoc23_vfscanf" => fscanf::<VaList>,
    "sscanf" | "__isoc99_sscanf" | "__isoc23_sscanf" => sscanf::<Rest>,
    "vsscanf" | "__isoc99_vsscanf" | "__isoc23_vsscanf" => sscanf::<VaList>,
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
