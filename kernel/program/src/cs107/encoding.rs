//! Instructions as 4-byte words. The course gives no encoding, so this one is Stackbook's.
//!
//! From its lowest bit, a word holds a 0, the opcode (6 bits) and the operands a, b and c (7, 7
//! and 11 bits). An operand is a kind (2 bits) and a payload. When a constant does not fit in its
//! payload, the word goes to the constant pool with the constants after it, and in its place
//! stands the distance to it in bytes, plus 1. The word 0 is no instruction.

use std::ops::Range;

use super::{Instruction, Opcode, Operand, Register};

/// Where each operand's field starts, and the size of its payload.
const FIELDS: [(u32, u32); 3] = [(7, 5), (14, 5), (21, 9)];

const REGISTER: u32 = 0;
const SMALL_INTEGER: u32 = 1;
const SMALL_RELATIVE: u32 = 2;
/// The payload is then one of those below.
const POOLED: u32 = 3;

const INTEGER: u32 = 0;
const FLOAT: u32 = 1;
const RELATIVE: u32 = 2;
const ADDRESS: u32 = 3;

pub enum Constant<A> {
    Bits(u32),
    Address(A),
}

/// With no constants, `word` is the whole instruction.
pub struct Encoded<A> {
    pub word: u32,
    pub constants: Vec<Constant<A>>,
}

/// An address that the linker filled in, and the pool word that holds it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Relocated {
    pub value: u32,
    pub field: u32,
}

fn signed(payload: u32, bits: u32) -> i32 {
    (payload << (32 - bits)) as i32 >> (32 - bits)
}

impl<A> Instruction<A> {
    /// The opcode must be one that [`Opcode::exists`].
    pub fn encode(self) -> Encoded<A> {
        let number = Opcode::all().iter().position(|&opcode| opcode == self.opcode);
        let mut word = number.map_or(0, |index| (index as u32 + 1) << 1);
        let mut constants = Vec::new();
        for (operand, (start, bits)) in [self.a, self.b, self.c].into_iter().zip(FIELDS) {
            let fits = |value: i32| signed(value as u32, bits) == value;
            let mut pooled = |kind, constant| {
                constants.push(constant);
                (POOLED, kind)
            };
            let (kind, payload) = match operand {
                Operand::Register(register) => (REGISTER, register.number().into()),
                Operand::Integer(value) if fits(value) => (SMALL_INTEGER, value as u32),
                Operand::Relative(bytes) if fits(bytes) => (SMALL_RELATIVE, bytes as u32),
                Operand::Integer(value) => pooled(INTEGER, Constant::Bits(value as u32)),
                Operand::Relative(bytes) => pooled(RELATIVE, Constant::Bits(bytes as u32)),
                Operand::Float(value) => pooled(FLOAT, Constant::Bits(value.to_bits())),
                Operand::Address(address) => pooled(ADDRESS, Constant::Address(address)),
            };
            word |= (kind | (payload & ((1 << bits) - 1)) << 2) << start;
        }
        Encoded { word, constants }
    }
}

fn opcode_of(word: u32) -> Option<Opcode> {
    let index = (word >> 1 & 63).checked_sub(1).filter(|_| word & 1 == 0)?;
    Opcode::all().get(index as usize).copied()
}

/// The instruction at `address`, unless the words there are none. `fetch` reads a word.
pub fn decode(
    address: u32,
    mut fetch: impl FnMut(u32) -> Option<u32>,
) -> Option<Instruction<Relocated>> {
    let first = fetch(address)?;
    let mut field = if first & 1 == 0 { address } else { address.wrapping_add(first - 1) };
    let word = fetch(field)?;
    let opcode = opcode_of(word)?;
    let [a, b, c] = FIELDS.map(|(start, bits)| {
        let payload = word >> (start + 2) & ((1 << bits) - 1);
        Some(match word >> start & 3 {
            REGISTER => Operand::Register(Register::new(payload as u8)),
            SMALL_INTEGER => Operand::Integer(signed(payload, bits)),
            SMALL_RELATIVE => Operand::Relative(signed(payload, bits)),
            _ if field == address && first & 1 == 0 => return None,
            _ => {
                field = field.wrapping_add(4);
                let value = fetch(field)?;
                match payload {
                    INTEGER => Operand::Integer(value as i32),
                    FLOAT => Operand::Float(f32::from_bits(value)),
                    RELATIVE => Operand::Relative(value as i32),
                    ADDRESS => Operand::Address(Relocated { value, field }),
                    _ => return None,
                }
            }
        })
    });
    let instruction = Instruction { opcode, a: a?, b: b?, c: c? };
    (instruction.destination().is_some() == opcode.assigns()).then_some(instruction)
}

/// Whether the pool word that follows these bytes is the target of a `CALL`.
pub fn is_call_target(before: &[u8]) -> bool {
    before.last_chunk().and_then(|&word| opcode_of(u32::from_le_bytes(word))) == Some(Opcode::Call)
}

/// The part of a section's pool that belongs to the instructions at these offsets.
pub fn pool_of(text: &[u8], code: Range<u32>) -> Range<u32> {
    let first_entry_from = |start: u32| {
        let words = text[start as usize..].as_chunks().0.iter().map(|&it| u32::from_le_bytes(it));
        let mut instructions = (start..).step_by(4).zip(words).take_while(|&(_, word)| word != 0);
        let pooled = instructions.find(|(_, word)| word & 1 == 1);
        pooled.map_or(text.len() as u32, |(offset, word)| offset.saturating_add(word - 1))
    };
    first_entry_from(code.start)..first_entry_from(code.end)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_opcode_and_operand_comes_back() {
        use Operand::{Float, Integer, Relative};
        let edges = [0, 15, 16, -16, -17, 255, 256, -256, -257, i32::MIN];
        let mut operands = vec![Register::PC.into(), Float(1.5)];
        operands.extend(edges.into_iter().flat_map(|edge| [Integer(edge), Relative(edge)]));
        for &opcode in Opcode::all() {
            for (&b, &c) in operands.iter().zip(operands.iter().rev()) {
                let instruction = Instruction::<Relocated>::new(opcode, Register::RV, b, c);
                let Encoded { word, constants } = instruction.encode();
                let mut words = if constants.is_empty() { vec![word] } else { vec![9, 0, word] };
                words.extend(constants.iter().map(|constant| match constant {
                    Constant::Bits(bits) => *bits,
                    Constant::Address(address) => address.value,
                }));
                let decoded = decode(0, |address| words.get(address as usize / 4).copied());
                assert_eq!(decoded, Some(instruction));
            }
        }
    }
}
