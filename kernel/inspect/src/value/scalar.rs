//! One number or pointer, in words.

use machine::Machine;
use program::object::SectionKind;
use program::types::{Float, Integer, Type};
use rustc_apfloat::ieee::{Double, X87DoubleExtended};
use rustc_apfloat::{Float as _, FloatConvert};

use super::{Typed, memory, pointers};
use crate::listing::place_name;
use crate::moment::Value;

impl Typed<'_> {
    /// `None` for each byte that was never set; nothing if the memory is not mapped.
    pub(crate) fn bytes(&self, machine: &Machine, count: u64) -> Option<Vec<Option<u8>>> {
        match self.held {
            Some(bytes) => {
                let bytes = bytes.get(self.address as usize..)?.get(..count as usize)?;
                Some(bytes.iter().copied().map(Some).collect())
            }
            None => memory::read(machine, self.address, count),
        }
    }

    /// A scalar's bits, or what to show when it has none.
    pub(crate) fn raw_bits(&self, machine: &Machine) -> Result<u128, Value> {
        // The rest of a long double is padding.
        let size =
            if self.types.float(self.ty).is_some() { self.size().min(10) } else { self.size() };
        let bytes =
            self.bytes(machine, size.min(16)).ok_or(Value::Remark("no such memory".into()))?;
        if bytes.iter().all(Option::is_none) {
            return Err(Value::Uninitialized);
        }
        let bits =
            bytes.iter().rev().try_fold(0, |bits: u128, &byte| Some(bits << 8 | u128::from(byte?)));
        bits.ok_or_else(|| {
            let digits = |byte: &Option<u8>| byte.map_or("??".to_owned(), |it| format!("{it:02x}"));
            Value::Plain(format!("0x{}", bytes.iter().rev().map(digits).collect::<String>()))
        })
    }

    pub(crate) fn scalar(&self, machine: &Machine) -> Value {
        let bits = match self.raw_bits(machine) {
            Ok(bits) => bits,
            Err(value) => return value,
        };
        match self.types.get(self.ty) {
            Type::Float(kind) => Value::Plain(float(bits, kind, self.size())),
            Type::Pointer(pointee) if self.types.signature(pointee).is_some() => {
                match code_name(machine, bits as u64) {
                    Some(name) => Value::Code { address: bits as u64, name },
                    None => Value::Pointer(pointers::classify(machine, bits as u64, None, None)),
                }
            }
            Type::Pointer(_) => {
                let (target, home) =
                    (self.pointee(bits as u64), self.held.is_none().then_some(self.address));
                Value::Pointer(pointers::classify(machine, bits as u64, target.as_ref(), home))
            }
            _ if self.is_guess && self.size() == 4 && machine.is_float_at(self.address) => {
                Value::Plain(float(bits, Float::Float, 4))
            }
            _ if self.is_guess => guessed(machine, self.integer(bits) as i64, self.size()),
            _ => Value::Plain(self.integer_text(self.integer(bits))),
        }
    }

    pub(crate) fn integer(&self, bits: u128) -> i128 {
        let (shift, width) =
            self.bits.map_or((0, 8 * self.size()), |it| (it.shift, it.width.into()));
        let spare = 128 - width.clamp(1, 128) as u32;
        let aligned = bits >> shift << spare;
        if self.types.is_signed(self.ty) {
            aligned as i128 >> spare
        } else {
            (aligned >> spare) as i128
        }
    }

    fn integer_text(&self, number: i128) -> String {
        let constants = self.types.enumeration(self.ty).map_or(&[][..], |it| &it.constants);
        if let Some((name, _)) = constants.iter().find(|&&(_, value)| i128::from(value) == number) {
            return name.to_string();
        }
        match (self.types.integer(self.ty), number) {
            (Some(Integer::Bool), 0 | 1) => (number == 1).to_string(),
            (Some(Integer::Char), 0 | 9 | 10 | 13 | 32..127) if self.bits.is_none() => {
                format!("{number} '{}'", character(number as u8))
            }
            _ => number.to_string(),
        }
    }
}

/// A byte as it would be written between quotes.
pub fn character(byte: u8) -> String {
    match byte {
        0 => "\\0".to_owned(),
        b'"' | b'\'' => char::from(byte).to_string(),
        _ => byte.escape_ascii().to_string(),
    }
}

/// The shortest digits that tell it from its neighbours; a long double is rounded to a double.
pub fn float(bits: u128, kind: Float, size: u64) -> String {
    let text = match (kind, size) {
        (_, 4) => format!("{:?}", f32::from_bits(bits as u32)),
        (Float::LongDouble, 10..) => {
            let extended = X87DoubleExtended::from_bits(bits);
            let double: Double = extended.convert(&mut false).value;
            match extended.is_finite_non_zero() && !double.is_normal() {
                true => extended.to_string(),
                false => format!("{:?}", f64::from_bits(double.to_bits() as u64)),
            }
        }
        _ => format!("{:?}", f64::from_bits(bits as u64)),
    };
    text.to_lowercase()
}

fn code_name(machine: &Machine, address: u64) -> Option<String> {
    machine.image().site(address).filter(|site| site.section.kind == SectionKind::Text)?;
    Some(place_name(machine.image(), address)?.trim_end_matches("@plt").to_owned())
}

/// Raw bytes from assembly: an address if they make one, and otherwise a number.
pub fn guessed(machine: &Machine, number: i64, size: u64) -> Value {
    let bits = number as u64 & (u64::MAX >> (64 - 8 * size.clamp(1, 8)));
    if size == machine.target().word() && memory::read(machine, bits, 1).is_some() {
        return match code_name(machine, bits) {
            Some(name) => Value::Code { address: bits, name },
            None => Value::Pointer(pointers::classify(machine, bits, None, None)),
        };
    }
    Value::Plain(if number.unsigned_abs() < 10_000_000 {
        number.to_string()
    } else {
        format!("{bits:#x}")
    })
}
