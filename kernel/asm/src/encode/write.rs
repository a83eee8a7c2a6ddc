//! Writes out the bytes of a form with its operands.

use iced_x86::Register;
use smallvec::SmallVec;

use super::address::{Address, address, segment_prefix};
use super::form::{Field, Form, Slot};
use super::registers::{is_high_byte, needs_rex, number};
use super::{Encoded, Hole, Mismatch, Request, Width, tables};
use crate::instruction::{Operand, Prefix, Value};

const REX: u8 = 0x40;
const REX_W: u8 = 8;
const REX_R: u8 = 4;
pub const OPERAND_SIZE: u8 = 0x66;
pub const ADDRESS_SIZE: u8 = 0x67;
const FWAIT: u8 = 0x9b;

/// The operands, sorted into the parts of an encoding.
#[derive(Default)]
struct Parts {
    segment: Option<u8>,
    other_address_size: bool,
    /// 0 when there is no REX prefix.
    rex: u8,
    in_opcode: u8,
    vvvv: u8,
    modrm: u8,
    sib: Option<u8>,
    /// The displacement, then the immediates: size, value, and whether it is relative.
    numbers: SmallVec<[(u8, Value, bool); 3]>,
}

pub fn write(form: &Form, request: &Request, prefix: Option<Prefix>) -> Result<Encoded, Mismatch> {
    let writes_memory = matches!(request.operands.first(), Some(Operand::Memory(_)));
    if prefix == Some(Prefix::Lock) && !(form.lockable && writes_memory) {
        return Err(Mismatch::NotLockable);
    }
    let parts = gather(form, request)?;
    let mut encoded = Encoded::default();
    let bytes = &mut encoded.bytes;
    if form.waits {
        bytes.push(FWAIT);
    }
    let mut group = prefix.map(|prefix| prefix as u8);
    bytes.extend(group.take_if(|_| request.is_nasm()));
    bytes.extend_from_slice(&request.wishes.prefixes);
    let operand_size = (form.operand_size == 2).then_some(OPERAND_SIZE);
    let address_size = parts.other_address_size.then_some(ADDRESS_SIZE);
    let prefixes = if request.is_nasm() {
        [parts.segment, operand_size, address_size, group]
    } else {
        [parts.segment, address_size, operand_size, group]
    };
    bytes.extend(prefixes.into_iter().flatten());
    match form.vex_length {
        Some(length) => write_vex(bytes, form, &parts, length),
        None => {
            bytes.extend([form.prefix, parts.rex].into_iter().filter(|&byte| byte != 0));
            let escapes: [&[u8]; 4] = [&[], &[0x0f], &[0x0f, 0x38], &[0x0f, 0x3a]];
            bytes.extend_from_slice(escapes[usize::from(form.map)]);
        }
    }
    let opcode = (form.opcode + u16::from(parts.in_opcode)).to_be_bytes();
    bytes.extend_from_slice(&opcode[2 - usize::from(form.opcode_length)..]);
    if form.has_modrm() {
        bytes.push(parts.modrm);
        bytes.extend(parts.sib);
    }
    for (size, value, relative) in parts.numbers {
        let known = value.constant().filter(|_| !relative);
        if known.is_none() {
            encoded.holes.push(Hole { at: bytes.len() as u8, size, value, relative });
        }
        bytes.extend_from_slice(&known.unwrap_or(0).to_le_bytes()[..size.into()]);
    }
    encoded.may_grow = form.slots[0] == Slot::Branch(1)
        && !matches!(request.wishes.immediate, Width::Exactly(_))
        && tables::forms(request.mnemonic).iter().any(|form| form.slots[0] == Slot::Branch(4));
    Ok(encoded)
}

fn gather(form: &Form, request: &Request) -> Result<Parts, Mismatch> {
    let word = if request.is_64 { 8 } else { 4 };
    let mut parts = Parts {
        other_address_size: form.address_size != 0 && form.address_size != word,
        rex: if form.wide { REX | REX_W } else { 0 },
        modrm: form.group.unwrap_or(0) << 3,
        ..Parts::default()
    };
    let mut high_byte = None;
    for (&operand, slot) in request.operands.iter().zip(form.slots) {
        match (operand, slot) {
            (Operand::Register(register), Slot::Register(..) | Slot::RegisterOrMemory(_)) => {
                high_byte = high_byte.or(is_high_byte(register).then_some(register));
                let field = if let Slot::Register(_, field) = slot { field } else { Field::Rm };
                parts.place(register, field);
            }
            (Operand::Memory(memory), Slot::MemoryOffset) => {
                parts.segment = segment_prefix(&memory, request);
                parts.numbers.push((word, memory.displacement, false));
            }
            (Operand::Memory(memory), _) => {
                let Address { modrm, sib, displacement_size, rex, is_narrow } =
                    address(&memory, request)?;
                parts.segment = segment_prefix(&memory, request);
                parts.other_address_size |= is_narrow;
                parts.modrm |= modrm;
                parts.sib = sib;
                parts.rex |= if rex == 0 { 0 } else { REX | rex };
                let relative = memory.base.is_ip() && memory.displacement.label.is_some();
                parts.numbers.insert(0, (displacement_size, memory.displacement, relative));
            }
            (Operand::Immediate(value), Slot::Immediate { bytes, .. }) => {
                parts.numbers.push((bytes, value, false));
            }
            (Operand::Immediate(value), Slot::Branch(bytes)) => {
                parts.numbers.push((bytes, value, true));
            }
            _ => {}
        }
    }
    match high_byte {
        Some(register) if parts.rex != 0 => Err(Mismatch::HighByteWithRex(register)),
        _ => Ok(parts),
    }
}

impl Parts {
    fn place(&mut self, register: Register, field: Field) {
        let (low, high) = (number(register) & 7, number(register) >> 3);
        let rex = if needs_rex(register) { REX } else { 0 };
        match field {
            Field::Reg => {
                self.modrm |= low << 3;
                self.rex |= rex | (high * REX_R);
            }
            Field::Rm => {
                self.modrm |= 0xc0 | low;
                self.rex |= rex | high;
            }
            Field::Opcode => {
                self.in_opcode = low;
                self.rex |= rex | high;
            }
            Field::Vvvv => self.vvvv = number(register),
            Field::Is4 => self.numbers.push((1, i32::from(number(register) << 4).into(), false)),
        }
    }
}

fn write_vex(bytes: &mut SmallVec<[u8; 16]>, form: &Form, parts: &Parts, length: u8) {
    let prefix = [0, 0x66, 0xf3, 0xf2].iter().position(|&byte| byte == form.prefix).unwrap_or(0);
    let last = (!parts.vvvv & 15) << 3 | length << 2 | prefix as u8;
    let inverted = !parts.rex << 5;
    if form.map == 1 && parts.rex & !(REX | REX_R) == 0 {
        bytes.extend([0xc5, inverted & 0x80 | last]);
    } else {
        bytes.extend([0xc4, inverted | form.map, u8::from(form.wide) << 7 | last]);
    }
}
