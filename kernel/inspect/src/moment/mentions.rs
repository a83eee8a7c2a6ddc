//! Which registers a stretch of code names, and at what width.

use std::ops::Range;
use std::rc::Rc;

use iced_x86::{InstructionInfoFactory, Mnemonic, OpAccess, Register as X86};
use machine::Machine;
use program::Target;

use super::instruction::{Instruction, register_name};
use crate::value::Activation;
use crate::{Memo, listing};

/// How much of the code around the program counter is searched.
const MOST_INSTRUCTIONS: usize = 400;
/// In a long routine the search begins between one and two times this many bytes back.
const REACH: u64 = 512;

/// In the order in which they are listed.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    General(u8),
    Flags,
    Xmm(u8),
    X87(u8),
}

/// How a register is read.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum View {
    Whole,
    Part(X86),
    /// As this many floats of this many bytes; with a count of 0, as bits.
    Floats(u32, u32),
}

#[derive(Clone, Copy)]
pub struct Mention {
    pub kind: Kind,
    pub view: View,
    pub pc: u64,
    pub writes: bool,
}

impl Mention {
    pub fn whole(kind: Kind) -> Mention {
        Mention { kind, view: View::Whole, pc: 0, writes: false }
    }
}

pub fn named(name: &str, target: Target) -> Option<Kind> {
    if target == Target::Cs107 {
        return Some(Kind::General(program::cs107::Register::named(name)?.number()));
    }
    let name = name.to_lowercase();
    let mut plain = X86::values().filter(|it| it.is_gpr() || it.is_xmm());
    let register = plain.find(|&it| register_name(it) == name);
    register
        .and_then(kind_of)
        .or(["flags", "eflags", "rflags"].contains(&&*name).then_some(Kind::Flags))
}

fn kind_of(register: X86) -> Option<Kind> {
    let number = register.full_register().number() as u8;
    match register {
        _ if register.is_gpr() => Some(Kind::General(number)),
        _ if register.is_xmm() && number < 16 => Some(Kind::Xmm(number)),
        _ => None,
    }
}

/// Each use of a register in a stretch of code, in order of address.
fn mentions(machine: &Machine, code: Range<u64>) -> Vec<Mention> {
    let (mut mentions, mut factory, mut pc) =
        (Vec::new(), InstructionInfoFactory::new(), code.start);
    for _ in 0..MOST_INSTRUCTIONS {
        let Some(instruction) = Instruction::at(machine, pc).filter(|_| pc < code.end) else {
            break;
        };
        let mut add = |kind, view, writes| mentions.push(Mention { kind, view, pc, writes });
        match &instruction {
            Instruction::Cs107(it) => {
                for register in [it.a, it.b, it.c].iter().filter_map(|operand| operand.register()) {
                    add(
                        Kind::General(register.number()),
                        View::Whole,
                        it.destination() == Some(register),
                    );
                }
            }
            Instruction::X86(it) => {
                let operands: Vec<X86> =
                    (0..it.op_count()).map(|index| it.op_register(index)).collect();
                for used in factory.info(it).used_registers() {
                    let Some(kind) = kind_of(used.register()) else { continue };
                    // A write to eax is reported as one to rax.
                    let written = operands.iter().find(|&&it| kind_of(it) == Some(kind));
                    let view = match kind {
                        Kind::Xmm(_) => floats_of(it.mnemonic()),
                        _ => View::Part(*written.unwrap_or(&used.register())),
                    };
                    add(kind, view, !matches!(used.access(), OpAccess::Read | OpAccess::CondRead));
                }
                if it.rflags_modified() != 0 && instruction.stack_adjustment().is_none() {
                    add(Kind::Flags, View::Whole, true);
                }
            }
        }
        pc += instruction.length();
    }
    mentions
}

fn floats_of(mnemonic: Mnemonic) -> View {
    let name = format!("{mnemonic:?}").to_lowercase();
    let name = name.strip_suffix("2si").unwrap_or(&name);
    match &name[name.len() - 2..] {
        _ if name.starts_with('p') => View::Floats(0, 4),
        "ss" => View::Floats(1, 4),
        "sd" | "vq" => View::Floats(1, 8),
        "vd" => View::Floats(1, 4),
        "ps" => View::Floats(4, 4),
        "pd" => View::Floats(2, 8),
        _ => View::Floats(0, 4),
    }
}

/// Whether the code names this register, or a part of it.
pub fn is_mentioned(machine: &Machine, name: &str, code: Range<u64>) -> bool {
    let kind = named(name, machine.target());
    mentions(machine, code).iter().any(|mention| Some(mention.kind) == kind)
}

#[derive(Default)]
pub struct Mentions {
    routines: Memo<u64, Option<Range<u64>>>,
    stretches: Memo<Range<u64>, Rc<[Mention]>>,
}

impl Mentions {
    /// Those of the code that is running.
    pub fn around(&self, activation: &Activation) -> Rc<[Mention]> {
        let (machine, mut code) = (activation.machine, self.code_of(activation));
        let skipped = (activation.pc.saturating_sub(code.start) / REACH).saturating_sub(1) * REACH;
        let nearer = listing::line_start(machine.image(), code.start + skipped);
        code.start = code.start.max(nearer.unwrap_or(0));
        self.stretches.get(code.clone(), || mentions(machine, code).into())
    }

    /// A C function; in assembly, the routine that was called, or else the whole section.
    fn code_of(&self, activation: &Activation) -> Range<u64> {
        let image = activation.machine.image();
        let Some(site) = image.site(activation.pc).filter(|_| activation.is_user()) else {
            return 0..0;
        };
        listing::function_code(site).unwrap_or_else(|| {
            let start = site.address - u64::from(site.offset);
            let label = activation.call.and_then(|call| {
                let (_, past) = image.site(call.function)?.symbol()?;
                Some(call.function - past)
            });
            let routine =
                label.and_then(|it| self.routines.get(it, || listing::routine_at(image, it)));
            let routine = routine.filter(|code| code.contains(&activation.pc));
            routine.unwrap_or(start..start + site.section.size)
        })
    }
}
