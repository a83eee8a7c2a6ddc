//! Look-ups in the tables that the build script makes.

use iced_x86::{Mnemonic, Register};

use super::form::{Class, Field, Form, Slot};

include!(concat!(env!("OUT_DIR"), "/tables.rs"));

/// Shortest first.
pub fn forms(mnemonic: Mnemonic) -> &'static [Form] {
    let index = mnemonic as usize;
    &FORMS[FIRST_FORMS[index].into()..FIRST_FORMS[index + 1].into()]
}

pub fn mnemonic_names() -> impl Iterator<Item = &'static str> {
    MNEMONICS.iter().map(|&(name, _)| name)
}

/// `name` is Intel's, in lower case.
pub fn mnemonic_named(name: &str) -> Option<Mnemonic> {
    find(MNEMONICS, name)
}

/// In either letter case, with no `%`.
pub fn register_named(name: &str) -> Option<Register> {
    let mut buffer = [0; 5];
    let lower = buffer.get_mut(..name.len())?;
    lower.copy_from_slice(name.as_bytes());
    lower.make_ascii_lowercase();
    find(REGISTERS, str::from_utf8(lower).ok()?)
}

pub fn register_names() -> impl Iterator<Item = &'static str> {
    REGISTERS.iter().map(|&(name, _)| name)
}

pub fn register_name(register: Register) -> &'static str {
    REGISTERS.iter().find(|entry| entry.1 == register).map_or("", |entry| entry.0)
}

fn find<T: Copy>(table: &[(&str, T)], name: &str) -> Option<T> {
    table.binary_search_by_key(&name, |entry| entry.0).ok().map(|index| table[index].1)
}
