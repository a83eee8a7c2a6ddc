//! `<ctype.h>` and `<wctype.h>`, and the tables that glibc's macros index.

use std::sync::LazyLock;

use super::statics::Static;
use super::table::{Function, functions};
use crate::call::{Call, Outcome, Pointer};
use crate::number::is_space;

const UPPER: u32 = 0x100;
const LOWER: u32 = 0x200;
const ALPHA: u32 = 0x400;
const DIGIT: u32 = 0x800;
const HEX_DIGIT: u32 = 0x1000;
const SPACE: u32 = 0x2000;
const PRINT: u32 = 0x4000;
const GRAPH: u32 = 0x8000;
const BLANK: u32 = 1;
const CONTROL: u32 = 2;
const PUNCTUATION: u32 = 4;
const ALPHANUMERIC: u32 = 8;

pub static FUNCTIONS: &[Function] = functions! {
    "isupper" => is::<UPPER>,
    "islower" => is::<LOWER>,
    "isalpha" => is::<ALPHA>,
    "isdigit" => is::<DIGIT>,
    "isxdigit" => is::<HEX_DIGIT>,
    "isspace" => is::<SPACE>,
    "isprint" => is::<PRINT>,
    "isgraph" => is::<GRAPH>,
    "isblank" => is::<BLANK>,
    "iscntrl" => is::<CONTROL>,
    "ispunct" => is::<PUNCTUATION>,
    "isalnum" => is::<ALPHANUMERIC>,
    "iswupper" => is_wide::<UPPER>,
    "iswlower" => is_wide::<LOWER>,
    "iswalpha" => is_wide::<ALPHA>,
    "iswdigit" => is_wide::<DIGIT>,
    "iswxdigit" => is_wide::<HEX_DIGIT>,
    "iswspace" => is_wide::<SPACE>,
    "iswprint" => is_wide::<PRINT>,
    "iswgraph" => is_wide::<GRAPH>,
    "iswblank" => is_wide::<BLANK>,
    "iswcntrl" => is_wide::<CONTROL>,
    "iswpunct" => is_wide::<PUNCTUATION>,
    "iswalnum" => is_wide::<ALPHANUMERIC>,
    "isascii" => |_: &mut Call, character: u32| Ok(character < 128),
    "toascii" => |_: &mut Call, character: u32| Ok(character & 127),
    "tolower" | "__tolower" => |_: &mut Call, character| {
        Ok(recase(character, u8::to_ascii_lowercase))
    },
    "toupper" | "__toupper" => |_: &mut Call, character| {
        Ok(recase(character, u8::to_ascii_uppercase))
    },
    "towlower" => |call: &mut Call, character| Ok(recase_wide(call, character, char::to_lowercase)),
    "towupper" => |call: &mut Call, character| Ok(recase_wide(call, character, char::to_uppercase)),
    "__ctype_b_loc" => |call: &mut Call| table(call, 0),
    "__ctype_tolower_loc" => |call: &mut Call| table(call, 1),
    "__ctype_toupper_loc" => |call: &mut Call| table(call, 2),
};

fn classes_of(character: char) -> u32 {
    let is_blank =
        if character.is_ascii() { is_space(character as u8) } else { character.is_whitespace() };
    let is_graphic = !character.is_control() && !is_blank;
    let tests = [
        (UPPER, character.is_uppercase()),
        (LOWER, character.is_lowercase()),
        (ALPHA, character.is_alphabetic()),
        (DIGIT, character.is_ascii_digit()),
        (HEX_DIGIT, character.is_ascii_hexdigit()),
        (SPACE, is_blank),
        (PRINT, !character.is_control()),
        (GRAPH, is_graphic),
        (BLANK, is_blank && (character == '\t' || !character.is_control())),
        (CONTROL, character.is_control()),
        (PUNCTUATION, is_graphic && !character.is_alphanumeric()),
        (ALPHANUMERIC, character.is_alphanumeric()),
    ];
    tests.into_iter().map(|(class, holds)| if holds { class } else { 0 }).sum()
}

fn narrow_classes(character: i32) -> u32 {
    static ASCII: LazyLock<[u32; 128]> =
        LazyLock::new(|| std::array::from_fn(|code| classes_of((code as u8).into())));
    ASCII.get(character as usize).copied().unwrap_or(0)
}

/// The result is the class's bit, as glibc's is.
fn is<const CLASS: u32>(_: &mut Call, character: i32) -> Outcome<u32> {
    Ok(narrow_classes(character) & CLASS)
}

fn known_to_locale(call: &Call, character: u32) -> Option<char> {
    char::from_u32(character).filter(|character| character.is_ascii() || call.libc.utf8_locale)
}

fn is_wide<const CLASS: u32>(call: &mut Call, character: u32) -> Outcome<bool> {
    Ok(known_to_locale(call, character).is_some_and(|character| classes_of(character) & CLASS != 0))
}

/// A negative char comes back as the byte that it stands for; EOF stays.
fn recase(character: i32, change: fn(&u8) -> u8) -> i32 {
    if matches!(character, -128..=-2 | 0..=255) {
        change(&(character as u8)).into()
    } else {
        character
    }
}

fn recase_wide<I: ExactSizeIterator<Item = char>>(
    call: &Call,
    character: u32,
    change: fn(char) -> I,
) -> u32 {
    let changed = known_to_locale(call, character).map(change).filter(|changed| changed.len() == 1);
    changed.and_then(|mut changed| changed.next()).map_or(character, u32::from)
}

/// The address of the pointer to one table. Each runs from -128 to 255.
fn table(call: &mut Call, which: u64) -> Outcome<Pointer> {
    let pointers = Static::TablePointers.pointer(call.target());
    if !std::mem::replace(&mut call.libc.has_ctype_tables, true) {
        type Entry = fn(i32) -> i32;
        let tables: [(Static, u64, Entry); 3] = [
            (Static::ClassTable, 2, |character| narrow_classes(character) as i32),
            (Static::LowerTable, 4, |character| recase(character, u8::to_ascii_lowercase)),
            (Static::UpperTable, 4, |character| recase(character, u8::to_ascii_uppercase)),
        ];
        for (index, (place, size, entry)) in (0..).zip(tables) {
            let start = place.pointer(call.target());
            let entries =
                (-128..256).flat_map(|c| entry(c).to_le_bytes().into_iter().take(size as usize));
            call.write(start, &entries.collect::<Vec<u8>>())?;
            call.store_pointer(pointers.offset(8 * index), start.offset(128 * size))?;
        }
    }
    Ok(pointers.offset(8 * which))
}
