//! `<locale.h>`.

use super::statics::Static;
use super::table::{Function, functions};
use crate::call::{Call, Outcome, Pointer};

pub static FUNCTIONS: &[Function] = functions! {
    "setlocale" => setlocale,
    "localeconv" => localeconv,
};

/// There are two locales, which differ only in how characters are encoded.
fn setlocale(call: &mut Call, category: i32, name: Pointer) -> Outcome<Pointer> {
    const CHARACTER_TYPES: i32 = 0;
    const ALL: i32 = 6;
    let mut is_utf8 = call.libc.utf8_locale;
    if !name.is_null() {
        let name = call.string(name)?.to_ascii_lowercase();
        is_utf8 = name.is_empty() || name.ends_with(b".utf-8") || name.ends_with(b".utf8");
        if !is_utf8 && name != b"c" && name != b"posix" {
            return Ok(Pointer::NULL);
        }
    }
    if matches!(category, CHARACTER_TYPES | ALL) {
        call.libc.utf8_locale = is_utf8;
    }
    let place = Static::LocaleName.pointer(call.target()).offset(if is_utf8 { 2 } else { 0 });
    call.write_string(place, if is_utf8 { "C.UTF-8" } else { "C" }.into()).map(|()| place)
}

/// A `struct lconv` is ten strings, of which only the decimal point is not empty, then fourteen
/// chars that say "not available".
fn localeconv(call: &mut Call) -> Outcome<Pointer> {
    let conventions = Static::LocaleConventions.pointer(call.target());
    let point = conventions.offset(0x80);
    call.write_string(point, ".".into())?;
    for index in 0..10 {
        call.store_pointer(conventions.offset(index * call.word()), point.offset(index.min(1)))?;
    }
    call.fill(conventions.offset(10 * call.word()), 127, 14).map(|()| conventions)
}
