//! All of a machine's registers, each with its part in the calling convention.

use machine::{Machine, Register as General};
use program::Target;
use program::object::SectionKind;
use program::types::Float;

use crate::listing::place_name;
use crate::moment::register_words;
use crate::value::float;

#[derive(Clone, Debug)]
pub struct Registers {
    pub target: Target,
    pub registers: Vec<Register>,
    pub flags: Vec<Flag>,
}

#[derive(Clone, Debug)]
pub struct Register {
    pub name: String,
    /// Least significant first.
    pub bytes: Vec<u8>,
    pub hexadecimal: String,
    /// As a number, or as what it points to.
    pub meaning: String,
    pub duty: Duty,
    pub purpose: &'static str,
    pub has_changed: bool,
    /// Set when it holds an address of some memory.
    pub aim: Option<(u64, Area)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Area {
    Stack,
    Heap,
    Libc,
    Section(SectionKind),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Duty {
    CallerSaved,
    CalleeSaved,
    Other,
}

#[derive(Clone, Copy, Debug)]
pub struct Flag {
    pub name: &'static str,
    pub meaning: &'static str,
    pub is_set: bool,
}

const FLAGS: [(u64, &str, &str); 7] = [
    (machine::CARRY, "CF", "carry"),
    (machine::ZERO, "ZF", "zero"),
    (machine::SIGN, "SF", "sign"),
    (machine::OVERFLOW, "OF", "overflow"),
    (machine::PARITY, "PF", "parity"),
    (machine::AUXILIARY, "AF", "adjust"),
    (machine::DIRECTION, "DF", "direction"),
];

/// The xmm and x87 registers, and CS107's higher ones, are listed only when they hold something.
pub fn of(machine: &Machine, before: Option<&Machine>) -> Registers {
    let mut registers = all(machine);
    let old = before.map(all);
    for register in &mut registers {
        let is_same = |old: &Register| old.name == register.name && old.bytes == register.bytes;
        register.has_changed = old.as_ref().is_some_and(|old| !old.iter().any(is_same));
    }
    let flags = FLAGS.iter().filter(|_| machine.target() != Target::Cs107);
    let flags = flags.map(|&(bit, name, meaning)| Flag {
        name,
        meaning,
        is_set: machine.rflags() & bit != 0,
    });
    Registers { target: machine.target(), registers, flags: flags.collect() }
}

pub fn program_counter(target: Target) -> &'static str {
    match target {
        Target::X86_64 => "rip",
        Target::I386 => "eip",
        Target::Cs107 => "PC",
    }
}

fn all(machine: &Machine) -> Vec<Register> {
    let (target, word) = (machine.target(), machine.target().word() as usize);
    let entry = |name: String, bits: u128, size: usize, meaning, (duty, purpose)| Register {
        name,
        bytes: bits.to_le_bytes()[..size].to_vec(),
        hexadecimal: format!("{bits:#x}"),
        meaning,
        duty,
        purpose,
        has_changed: false,
        aim: (size == word).then(|| aim(machine, bits as u64)).flatten(),
    };
    let general = |register: General| {
        let bits = machine.register(register);
        let (number, name) = register_words(machine, bits, word as u64);
        let meaning = match number {
            _ if bits == machine::SPOILED >> (64 - 8 * word) => "left by libc".to_owned(),
            number if number.starts_with("0x") => name,
            number => number,
        };
        entry(register.name(target), bits.into(), word, meaning, part_of(register, target))
    };
    let numbers: Vec<u8> = match target {
        Target::X86_64 => [0, 3, 1, 2, 6, 7, 5, 4].into_iter().chain(8..16).collect(),
        Target::I386 => vec![0, 3, 1, 2, 6, 7, 5, 4],
        Target::Cs107 => {
            let is_listed = |&number: &u8| {
                (1..=3).contains(&number) || number > 28 || machine.register(General(number)) != 0
            };
            (0..=General::CS107_SP.0).filter(is_listed).collect()
        }
    };
    let mut registers: Vec<Register> = numbers.into_iter().map(General).map(general).collect();
    let place = place_name(machine.image(), machine.pc()).unwrap_or_default();
    registers.push(entry(
        program_counter(target).to_owned(),
        machine.pc().into(),
        word,
        place,
        (Duty::Other, "the next instruction"),
    ));

    // What libc leaves in all of them is of no interest.
    let xmm = &machine.sse().xmm;
    for (number, &bits) in
        xmm.iter().enumerate().filter(|&(_, &bits)| bits != 0 && bits != machine::SPOILED.into())
    {
        let (size, kind) = if bits >> 32 == 0 { (4, "float") } else { (8, "double") };
        let meaning = format!("{} as a {kind}", float(bits, Float::Double, size));
        registers.push(entry(format!("xmm{number}"), bits, 16, meaning, (Duty::CallerSaved, "")));
    }
    for (number, value) in (0..8).filter_map(|number| Some((number, machine.fpu().peek(number)?))) {
        let meaning = float(value.to_bits(), Float::LongDouble, 10);
        registers.push(entry(
            format!("st{number}"),
            value.to_bits(),
            10,
            meaning,
            (Duty::CallerSaved, ""),
        ));
    }
    registers
}

fn aim(machine: &Machine, address: u64) -> Option<(u64, Area)> {
    let is_in_block = || {
        let below = machine.blocks_in(..=address).next_back();
        below.is_some_and(|block| address <= block.range.end)
    };
    let area = match machine.image().site(address) {
        Some(site) if site.module.shared => Area::Libc,
        Some(site) => Area::Section(site.section.kind),
        None if machine.stack_range().contains(&address) => Area::Stack,
        None => is_in_block().then_some(Area::Heap)?,
    };
    Some((address, area))
}

fn part_of(register: General, target: Target) -> (Duty, &'static str) {
    const ARGUMENTS: [(General, &str); 6] = [
        (General::RDI, "argument 1"),
        (General::RSI, "argument 2"),
        (General::RDX, "argument 3"),
        (General::RCX, "argument 4"),
        (General::R8, "argument 5"),
        (General::R9, "argument 6"),
    ];
    let argument = ARGUMENTS.iter().find(|(it, _)| *it == register && target == Target::X86_64);
    match argument {
        Some((_, purpose)) => (Duty::CallerSaved, purpose),
        None if register == General::stack_pointer(target) => (Duty::Other, "stack pointer"),
        None if register == General::result(target) => (Duty::CallerSaved, "result"),
        None if !register.is_callee_saved(target) => (Duty::CallerSaved, ""),
        None if register == General::RBP => (Duty::CalleeSaved, "frame pointer"),
        None => (Duty::CalleeSaved, ""),
    }
}
