//! CS107 words to the course's notation.

use program::cs107::{INSTRUCTION_SIZE, Instruction, Opcode, Operand, Relocated, decode};

use crate::disassemble::{Disassembled, SymbolLookup};

/// `bytes` must reach the end of their section, where the constant pool is. The listing ends at
/// the zero word before the pool.
pub fn disassemble<'a>(
    bytes: &'a [u8],
    start: u64,
    symbols: SymbolLookup<'a>,
) -> impl Iterator<Item = Disassembled> + 'a {
    let fetch = move |address: u32| {
        let offset = address.wrapping_sub(start as u32) as usize;
        Some(u32::from_le_bytes(*bytes.get(offset..)?.first_chunk()?))
    };
    (start..).step_by(INSTRUCTION_SIZE as usize).map_while(move |address| {
        let word = fetch(address as u32).filter(|&word| word != 0)?;
        let instruction = decode(address as u32, fetch);
        let printer = Printer { address: address as u32, symbols };
        Some(Disassembled {
            address,
            length: INSTRUCTION_SIZE as usize,
            text: instruction.map_or_else(|| format!("(bad: {word:#010x})"), |it| printer.text(it)),
            branch_target: instruction.and_then(|it| printer.branch_target(it)).map(u64::from),
        })
    })
}

struct Printer<'a> {
    address: u32,
    symbols: SymbolLookup<'a>,
}

impl Printer<'_> {
    fn text(&self, instruction: Instruction<Relocated>) -> String {
        let [a, b, c] = [instruction.a, instruction.b, instruction.c].map(|it| self.operand(it));
        let memory = || match instruction.c {
            _ if instruction.b == Operand::ZERO => format!("M[{c}]"),
            Operand::Integer(0) => format!("M[{b}]"),
            Operand::Integer(offset @ ..0) => format!("M[{b} - {}]", offset.unsigned_abs()),
            _ => format!("M[{b} + {c}]"),
        };
        let target = || match instruction.c {
            Operand::Address(to) if c.contains('+') || !c.starts_with('<') => {
                self.operand(Operand::Relative(to.value.wrapping_sub(self.address) as i32))
            }
            _ => c.clone(),
        };
        match instruction.opcode {
            Opcode::Move(width) => format!("{a} ={} {c}", width.text()),
            Opcode::Load(width) => format!("{a} ={} {}", width.text(), memory()),
            Opcode::Store(width) => format!("{} ={} {a}", memory(), width.text()),
            Opcode::Compute(operator, domain) => {
                format!("{a} = {b} {}{} {c}", operator.text(), domain.text())
            }
            Opcode::Convert(conversion) => format!("{a} = {} {c}", conversion.text()),
            Opcode::Branch(condition, domain) => {
                let name = format!("{}{}", condition.text(), domain.text().to_uppercase());
                format!("{name} {a}, {b}, {}", target())
            }
            Opcode::Jump => format!("JMP {}", target()),
            Opcode::Call => format!("CALL {c}"),
            Opcode::Return | Opcode::ReturnFromCell => "RET".to_owned(),
        }
    }

    fn operand(&self, operand: Operand<Relocated>) -> String {
        match operand {
            Operand::Register(register) => register.to_string(),
            Operand::Integer(value) => value.to_string(),
            Operand::Float(value) if value.is_finite() => format!("{value:?}"),
            Operand::Float(value) => format!("{:#x}", value.to_bits()),
            Operand::Relative(bytes) => format!("PC{bytes:+}"),
            Operand::Address(Relocated { value, .. }) => match (self.symbols)(value.into()) {
                Some(name) => format!("<{name}>"),
                None => format!("{value:#x}"),
            },
        }
    }

    fn branch_target(&self, instruction: Instruction<Relocated>) -> Option<u32> {
        if !matches!(instruction.opcode, Opcode::Branch(..) | Opcode::Jump | Opcode::Call) {
            return None;
        }
        match instruction.c {
            Operand::Integer(address) => Some(address as u32),
            Operand::Relative(bytes) => Some(self.address.wrapping_add_signed(bytes)),
            Operand::Address(address) => Some(address.value),
            Operand::Register(_) | Operand::Float(_) => None,
        }
    }
}
