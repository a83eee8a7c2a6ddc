//! A whole value on one line, much as gdb prints it.

use machine::Machine;

use super::scalar::character;
use super::{Shape, Typed};
use crate::moment::{PointerKind, Value};

/// Past about this many bytes, what is left of an array or struct becomes an ellipsis.
const LONGEST: usize = 400;
const LONGEST_STRING: u64 = 200;

impl Typed<'_> {
    /// `42`, `"text"`, `{x = 1, y = 2}`, `0x7fffffffe480 <x>`.
    pub fn line(&self, machine: &Machine) -> String {
        let mut text = String::new();
        self.write(machine, &mut text);
        text
    }

    fn write(&self, machine: &Machine, out: &mut String) {
        let is_record = match self.shape() {
            Shape::Scalar => return out.push_str(&self.scalar_text(machine)),
            Shape::Array { count, .. } => {
                let first = self.element(0);
                match first.is_text().then(|| first.string(machine, count)).flatten() {
                    Some(string) => return out.push_str(&string),
                    None => false,
                }
            }
            Shape::Record(_) => true,
        };
        out.push('{');
        for (index, (name, child)) in self.children().enumerate() {
            out.push_str(if index > 0 { ", " } else { "" });
            if out.len() > LONGEST {
                out.push('…');
                break;
            }
            if is_record {
                out.extend([&name, " = "]);
            }
            child.write(machine, out);
        }
        out.push('}');
    }

    fn scalar_text(&self, machine: &Machine) -> String {
        let pointer = match self.scalar(machine) {
            Value::Plain(text) => return text,
            Value::Remark(text) => return format!("<{text}>"),
            Value::Code { address, name } => return format!("{address:#x} <{name}>"),
            Value::Uninitialized | Value::Elided { .. } => return "<uninitialized>".to_owned(),
            Value::Pointer(pointer) => pointer,
        };
        let pointee = self.pointee(pointer.address);
        let string =
            pointee.filter(Typed::is_text).and_then(|first| first.string(machine, u64::MAX));
        let remark = match (pointer.kind, string) {
            (PointerKind::Null, _) => return "NULL".to_owned(),
            (PointerKind::Dangling, _) => " <dangling>".to_owned(),
            (PointerKind::Wild, _) => " <invalid>".to_owned(),
            (PointerKind::PastEnd, _) => " <one past the end>".to_owned(),
            (_, Some(string)) => format!(" {string}"),
            _ if pointer.name.is_empty() => String::new(),
            _ => format!(" <{}>", pointer.name.trim_start_matches('&')),
        };
        format!("{:#x}{remark}", pointer.address)
    }

    /// The quoted string that starts at this character, if all of it is set.
    fn string(&self, machine: &Machine, room: u64) -> Option<String> {
        let mut bytes = Vec::new();
        for index in 0..room.min(LONGEST_STRING + 1) {
            match self.other(self.ty, self.address.wrapping_add(index)).raw_bits(machine).ok()? {
                0 => break,
                byte => bytes.push(byte as u8),
            }
        }
        let is_cut = bytes.len() as u64 > LONGEST_STRING;
        bytes.truncate(LONGEST_STRING as usize);
        let mut text = String::from('"');
        for chunk in bytes.utf8_chunks() {
            for letter in chunk.valid().chars() {
                match letter {
                    '"' => text.push_str("\\\""),
                    _ if letter.is_ascii() => text.push_str(&character(letter as u8)),
                    _ => text.push(letter),
                }
            }
            text.extend(chunk.invalid().iter().map(|&byte| character(byte)));
        }
        Some(text + if is_cut { "\"…" } else { "\"" })
    }
}
