//! What a picture needs to know of one instruction, on any target.

use iced_x86::{Decoder, DecoderOptions, Mnemonic, OpKind, Register as X86};
use machine::Machine;
use program::cs107::{self, Opcode, Operand, Operator, Relocated};
use program::{Syntax, Target};

use crate::listing::place_name;

const LONGEST: usize = 15;

pub enum Instruction {
    X86(iced_x86::Instruction),
    Cs107(cs107::Instruction<Relocated>),
}

/// What an instruction puts in memory.
pub enum Stored {
    Register(String),
    Constant(i64),
    /// It works on what is there, which so keeps its meaning.
    Update,
    Other,
}

fn code(machine: &Machine, address: u64) -> Vec<u8> {
    let mut bytes = vec![0; LONGEST];
    while !bytes.is_empty() && !machine.peek(address, &mut bytes) {
        bytes.pop();
    }
    bytes
}

pub fn register_name(register: X86) -> String {
    let name = format!("{register:?}").to_lowercase();
    // Intel calls the low byte of r8 `r8l`; assemblers call it `r8b`.
    match name.strip_suffix('l').filter(|_| name.starts_with('r')) {
        Some(stem) => format!("{stem}b"),
        None => name,
    }
}

pub fn text(machine: &Machine, address: u64, syntax: Syntax) -> Option<String> {
    let (image, live) = (machine.image(), code(machine, address));
    let site = image.site(address).filter(|_| image.target == Target::Cs107);
    let bytes =
        site.and_then(|site| site.module.contents[site.section_index].get(site.offset as usize..));
    let names = |address| place_name(image, address);
    let first =
        asm::disassemble(image.target, syntax, bytes.unwrap_or(&live), address, &names).next();
    first.map(|instruction| instruction.text)
}

impl Instruction {
    pub fn at(machine: &Machine, address: u64) -> Option<Instruction> {
        let target = machine.target();
        if target == Target::Cs107 {
            let fetch = |address: u32| Some(machine.peek_integer(address.into(), 4)? as u32);
            return cs107::decode(address as u32, fetch).map(Instruction::Cs107);
        }
        let (bitness, bytes) = (8 * target.word() as u32, code(machine, address));
        let decoded = Decoder::with_ip(bitness, &bytes, address, DecoderOptions::NONE).decode();
        (!decoded.is_invalid()).then_some(Instruction::X86(decoded))
    }

    pub fn length(&self) -> u64 {
        match self {
            Instruction::X86(instruction) => instruction.len() as u64,
            Instruction::Cs107(_) => cs107::INSTRUCTION_SIZE.into(),
        }
    }

    pub fn is_return(&self) -> bool {
        match self {
            Instruction::X86(instruction) => instruction.mnemonic() == Mnemonic::Ret,
            Instruction::Cs107(instruction) => instruction.opcode == Opcode::Return,
        }
    }

    pub fn is_call(&self) -> bool {
        match self {
            Instruction::X86(instruction) => instruction.mnemonic() == Mnemonic::Call,
            Instruction::Cs107(instruction) => instruction.opcode == Opcode::Call,
        }
    }

    pub fn is_push(&self) -> bool {
        matches!(self, Instruction::X86(instruction) if instruction.stack_pointer_increment() < 0)
    }

    /// The constant that it adds to the stack pointer, if that is all it does.
    pub fn stack_adjustment(&self) -> Option<i64> {
        let (is_addition, amount) = match self {
            Instruction::X86(it) if it.op0_register().full_register() == X86::RSP => {
                let is_known = matches!(it.mnemonic(), Mnemonic::Add | Mnemonic::Sub);
                (
                    it.mnemonic() == Mnemonic::Add,
                    it.try_immediate(1).ok().filter(|_| is_known)? as i32,
                )
            }
            Instruction::Cs107(it) if it.destination() == Some(cs107::Register::SP) => {
                match (it.opcode, it.c) {
                    (
                        Opcode::Compute(operator @ (Operator::Add | Operator::Subtract), _),
                        Operand::Integer(amount),
                    ) => (operator == Operator::Add, amount),
                    _ => return None,
                }
            }
            _ => return None,
        };
        Some(if is_addition { amount.into() } else { -i64::from(amount) })
    }

    /// Whether it gives stack back, as an epilogue does.
    pub fn is_teardown(&self) -> bool {
        match self {
            Instruction::X86(it) => match it.mnemonic() {
                Mnemonic::Pop | Mnemonic::Leave | Mnemonic::Popa | Mnemonic::Popad => true,
                Mnemonic::Mov | Mnemonic::Lea | Mnemonic::Add => {
                    it.op0_register().full_register() == X86::RSP
                }
                _ => false,
            },
            Instruction::Cs107(it) => it.destination() == Some(cs107::Register::SP),
        }
    }

    pub fn stored(&self) -> Stored {
        match self {
            Instruction::Cs107(it) => match it.a {
                Operand::Register(register) => Stored::Register(register.name().to_owned()),
                Operand::Integer(value) => Stored::Constant(value.into()),
                _ => Stored::Other,
            },
            Instruction::X86(it) if it.mnemonic() == Mnemonic::Enter => Stored::Register(
                if it.code_size() == iced_x86::CodeSize::Code64 { "rbp" } else { "ebp" }.into(),
            ),
            Instruction::X86(it) => {
                let is_move = format!("{:?}", it.mnemonic()).starts_with("Mov");
                let source = it.op_count().saturating_sub(1);
                match it.op_kind(source) {
                    _ if it.op_count() == 0 => Stored::Other,
                    _ if !is_move && !self.is_push() => Stored::Update,
                    OpKind::Register => Stored::Register(register_name(it.op_register(source))),
                    OpKind::Immediate32 => Stored::Constant((it.immediate32() as i32).into()),
                    _ => it
                        .try_immediate(source)
                        .map_or(Stored::Other, |it| Stored::Constant(it as i64)),
                }
            }
        }
    }
}
