//! gdb's output formats, for `print/x` and for raw memory with `x/8gx`.

use std::str::FromStr;

use machine::Machine;
use program::Syntax;

use super::{ExpressionError, Operand};
use crate::listing::place_name;
use crate::moment::instruction::{self, Instruction};
use crate::value::{Shape, Typed};

const MOST_ITEMS: u64 = 4096;
const MOST_ELEMENTS: usize = 200;
const LONGEST_STRING: u64 = 200;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Hexadecimal,
    Signed,
    Unsigned,
    Octal,
    Binary,
    Address,
    Character,
    Float,
    String,
    Instruction,
}

/// What follows the `/`.
#[derive(Clone, Copy, Debug, Default)]
pub struct Examination {
    count: Option<u64>,
    pub format: Option<Format>,
    size: Option<usize>,
}

impl FromStr for Examination {
    type Err = ExpressionError;

    fn from_str(text: &str) -> Result<Examination, ExpressionError> {
        use Format::{Address, Binary, Character, Float, Hexadecimal, Octal, Signed, Unsigned};
        let (digits, letters) =
            text.split_at(text.find(|c: char| !c.is_ascii_digit()).unwrap_or(text.len()));
        let count = (!digits.is_empty()).then(|| digits.parse().unwrap_or(u64::MAX));
        let mut examination = Examination { count, ..Examination::default() };
        let formats = [
            Hexadecimal,
            Signed,
            Unsigned,
            Octal,
            Binary,
            Address,
            Character,
            Float,
            Format::String,
            Format::Instruction,
        ];
        for letter in letters.chars() {
            match ("xduotacfsi".find(letter), "bhwg".find(letter)) {
                (Some(index), _) => examination.format = Some(formats[index]),
                (_, Some(index)) => examination.size = Some(1 << index),
                _ => return Err(ExpressionError::Format(text.to_owned())),
            }
        }
        if count > Some(MOST_ITEMS) {
            Err(ExpressionError::TooMany(MOST_ITEMS))
        } else {
            Ok(examination)
        }
    }
}

impl Format {
    /// The value in this format; for an array or a struct, each of its parts.
    pub fn show(self, operand: Operand, machine: &Machine) -> Result<String, ExpressionError> {
        let mut room = MOST_ELEMENTS;
        self.show_within(operand, machine, &mut room)
    }

    fn show_within(
        self,
        operand: Operand,
        machine: &Machine,
        room: &mut usize,
    ) -> Result<String, ExpressionError> {
        match &operand {
            _ if matches!(self, Format::String | Format::Instruction | Format::Float) => {
                operand.shown(machine)
            }
            Operand::Object(whole) if !matches!(whole.shape(), Shape::Scalar) => {
                let mut parts = Vec::new();
                for (name, part) in whole.children() {
                    if *room == 0 {
                        parts.push("…".to_owned());
                        break;
                    }
                    *room -= 1;
                    let text = self.show_within(Operand::Object(part.clone()), machine, room);
                    let text = text.unwrap_or_else(|_| part.line(machine));
                    parts.push(if name.starts_with('[') {
                        text
                    } else {
                        format!("{name} = {text}")
                    });
                }
                Ok(format!("{{{}}}", parts.join(", ")))
            }
            _ => {
                let value = operand.value(machine)?;
                let size = value.size(&program::types::Types::new(machine.target())).min(8);
                let shows_bits =
                    matches!(self, Format::Hexadecimal | Format::Binary | Format::Octal);
                let bits = match value {
                    Operand::Float(real, _) if shows_bits && size == 4 => {
                        (real as f32).to_bits().into()
                    }
                    Operand::Float(real, _) if shows_bits => real.to_bits(),
                    other => other.whole(machine)? as u64,
                };
                Ok(self.number(machine, bits, size as usize, false))
            }
        }
    }

    fn number(self, machine: &Machine, bits: u64, size: usize, padded: bool) -> String {
        let spare = 64 - 8 * size;
        let (bits, signed) = (bits << spare >> spare, (bits << spare) as i64 >> spare);
        let width = |digits_per_byte| if padded { digits_per_byte * size } else { 0 };
        match self {
            Format::Hexadecimal => format!("0x{bits:00$x}", width(2)),
            Format::Binary => format!("{bits:00$b}", width(8)),
            Format::Octal if bits != 0 => format!("0{bits:o}"),
            Format::Unsigned => bits.to_string(),
            Format::Address => named(machine, bits),
            Format::Character => {
                format!("{} '{}'", bits as i8, crate::value::character(bits as u8))
            }
            Format::Float if size == 8 => format!("{:?}", f64::from_bits(bits)),
            Format::Float if size == 4 => format!("{:?}", f32::from_bits(bits as u32)),
            _ => signed.to_string(),
        }
    }
}

impl Examination {
    /// Lines as gdb prints them. Memory that ends early ends the lines with a remark.
    pub fn lines(
        self,
        machine: &Machine,
        mut address: u64,
        syntax: Syntax,
    ) -> Result<String, ExpressionError> {
        let format = self.format.unwrap_or(Format::Hexadecimal);
        let size = match format {
            Format::Address => machine.target().word() as usize,
            Format::Character => self.size.unwrap_or(1),
            Format::Float => self.size.unwrap_or(8),
            _ => self.size.unwrap_or(4),
        };
        let per_line = match format {
            Format::String | Format::Instruction => 1,
            _ => (16 / size as u64).min(8),
        };
        let mut text = String::new();
        for index in 0..self.count.unwrap_or(1) {
            let item = match format {
                Format::String => string(machine, address),
                Format::Instruction => instruction(machine, address, syntax),
                _ => machine
                    .peek_integer(address, size)
                    .map(|bits| (format.number(machine, bits, size, true), size as u64)),
            };
            let Some((item, length)) = item else {
                let error = ExpressionError::Unmapped(address);
                return if index == 0 {
                    Err(error)
                } else {
                    Ok(format!("{}\n({error})", text.trim_start()))
                };
            };
            if index % per_line == 0 {
                text += &format!("\n{}:", named(machine, address));
            }
            text += &format!("\t{item}");
            address = address.wrapping_add(length);
        }
        Ok(text.trim_start().to_owned())
    }
}

fn named(machine: &Machine, address: u64) -> String {
    match place_name(machine.image(), address) {
        Some(name) => format!("{address:#x} <{name}>"),
        None => format!("{address:#x}"),
    }
}

fn string(machine: &Machine, address: u64) -> Option<(String, u64)> {
    let byte = |offset| machine.peek_integer(address.wrapping_add(offset), 1);
    byte(0)?;
    let end = (0..LONGEST_STRING).find(|&offset| byte(offset).is_none_or(|byte| byte == 0));
    let length = end.map_or(LONGEST_STRING, |end| end + 1);
    let types = program::types::Types::new(machine.target());
    let mut characters = Typed::new(&types, program::types::TypeId::CHAR, address);
    characters.repeat = Some(length);
    Some((characters.line(machine), length))
}

fn instruction(machine: &Machine, address: u64, syntax: Syntax) -> Option<(String, u64)> {
    let length = Instruction::at(machine, address).map_or(1, |it| it.length());
    Some((instruction::text(machine, address, syntax)?, length))
}
