//! A CS107 instruction made ready to run.

use program::cs107::{self, INSTRUCTION_SIZE, Opcode, Operand, Relocated};
use program::object::Language;

use crate::calls::Traits;
use crate::cpu::Register;
use crate::finding::{BadInstruction, Fault};
use crate::notes::{Functions, Notes};
use crate::word::{Tag, Word};
use crate::{Machine, Reading};

#[derive(Clone, Copy)]
pub enum Source {
    Register(Register),
    Constant(Word),
}

pub struct Decoded {
    pub opcode: Opcode,
    pub a: Source,
    pub b: Source,
    pub c: Source,
    /// `None` for the program counter, too.
    pub destination: Option<Register>,
    pub notes: Notes,
    /// What a call from here starts out with.
    pub traits: Traits,
    /// Whether its bytes could be written, so that it must be decoded each time.
    pub is_volatile: bool,
}

impl Source {
    pub fn register(self) -> Option<Register> {
        if let Source::Register(register) = self { Some(register) } else { None }
    }
}

/// The instruction at the program counter.
pub fn decode(machine: &mut Machine, functions: &mut Functions) -> Result<Decoded, Fault> {
    let pc = machine.cpu.pc;
    let page = machine.permissions(pc).filter(|page| page.execute && pc.is_multiple_of(4));
    let is_volatile = page.ok_or_else(|| machine.refuse_fetch())?.write;
    let fetch = |address: u32| machine.peek_integer(address.into(), 4).map(|word| word as u32);
    let Some(instruction) = cs107::decode(pc as u32, fetch) else {
        // Code with no RET runs into the zero word at its end.
        let ran_off = fetch(pc as u32) == Some(0);
        return Err(if ran_off {
            machine.refuse_fetch()
        } else {
            machine.refuse(BadInstruction::Invalid)
        });
    };
    let mut notes = Notes::at(machine, functions, pc, INSTRUCTION_SIZE);
    if notes.is_assembly() {
        // No compiler wrote this, so a load is meant to fetch something.
        notes.reading = Reading::Some;
    }
    let source = |operand: Operand<Relocated>| {
        let (value, tag) = match operand {
            Operand::Register(cs107::Register::PC) => (pc as u32, Tag::NONE),
            Operand::Register(register) => return Source::Register(Register(register.number())),
            Operand::Integer(value) => (value as u32, Tag::NONE),
            Operand::Float(value) => (value.to_bits(), Tag::FLOAT),
            Operand::Relative(bytes) => ((pc as u32).wrapping_add_signed(bytes), Tag::NONE),
            Operand::Address(address) => (address.value, global_named_at(machine, address.field)),
        };
        Source::Constant(Word { value: value.into(), tag })
    };
    let [a, b, c] = [instruction.a, instruction.b, instruction.c].map(source);
    let next = pc + u64::from(INSTRUCTION_SIZE);
    let crosses = notes.function.as_ref().is_some_and(|function| function.crosses_scope(pc, next));
    Ok(Decoded {
        opcode: instruction.opcode,
        a,
        b,
        c,
        destination: a.register().filter(|_| instruction.opcode.assigns()),
        notes,
        traits: if crosses { Traits::CROSSES_SCOPE } else { Traits::default() },
        is_volatile,
    })
}

/// The tag of the global that the relocation of this pool word names, in compiled code.
fn global_named_at(machine: &Machine, field: u32) -> Tag {
    let site = machine.image.site(field.into()).filter(|site| site.language() == Language::C);
    let tag = site.and_then(|site| {
        let relocations = &site.section.relocations;
        let index = relocations.binary_search_by_key(&site.offset, |it| it.offset).ok()?;
        Some(machine.global_named_by(site.module, site.section_index, &relocations[index]))
    });
    tag.unwrap_or_default()
}
