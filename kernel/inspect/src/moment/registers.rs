//! The registers worth showing: those that the running code names, at the width that it uses.

use iced_x86::Register as X86;
use machine::{Machine, Register, SPOILED};
use program::Target;
use program::types::Float;

use super::instruction::register_name;
use super::mentions::{Kind, Mention, View, named};
use super::{CodeLine, RegisterValue, Value};
use crate::value::{Activation, float, guessed};

const FLAGS: [(u64, &str); 5] = [
    (machine::CARRY, "CF"),
    (machine::ZERO, "ZF"),
    (machine::SIGN, "SF"),
    (machine::OVERFLOW, "OF"),
    (machine::DIRECTION, "DF"),
];

/// The registers, and for each name in `wanted` its index among them if it is a register's.
/// Given `lines`, a C function's are narrowed to those that these lines use.
pub fn worth_showing(
    activation: &Activation,
    mentions: &[Mention],
    before: Option<&Machine>,
    lines: Option<&[CodeLine]>,
    wanted: &[&str],
) -> (Vec<RegisterValue>, Vec<Option<usize>>) {
    let (machine, target) = (activation.machine, activation.machine.target());
    let is_c = activation.function().is_some();
    let mut all = mentions.to_vec();
    let is_plumbing = |kind| match (kind, target) {
        (Kind::General(number), Target::Cs107) => number >= Register::CS107_SP.0,
        (Kind::General(number), _) => {
            is_c && [Register::RSP, Register::RBP].contains(&Register(number))
        }
        (kind, _) => is_c && kind == Kind::Flags,
    };
    all.retain(|mention| !is_plumbing(mention.kind));
    if is_c {
        let is_on = |line: &CodeLine, pc| line.location.as_ref() == machine.image().location(pc);
        let is_in_use = |pc| lines.is_none_or(|lines| lines.iter().any(|line| is_on(line, pc)));
        // Whole xmm registers are only ever saved for `va_arg`.
        all.retain(|mention| is_in_use(mention.pc) && mention.view != View::Floats(4, 4));
        all.retain(|mention| lines.is_none() || !is_spoiled(machine, mention.kind));
    }
    // Over a line of C, registers are scratch paper: what changed in them is no news.
    let before = before.filter(|before| !is_c || before.steps() + 1 == machine.steps());
    if let Some(before) = before.filter(|_| !is_c && activation.is_user()) {
        let count = if target == Target::Cs107 { Register::CS107_SP.0 + 1 } else { 16 };
        let is_changed =
            |&number: &u8| machine.register(Register(number)) != before.register(Register(number));
        let has_left = before.calls().len() != machine.calls().len();
        let stack_pointer = Register::stack_pointer(target).0;
        let changed = (0..count)
            .filter(is_changed)
            .filter(|&it| it == stack_pointer || (it == 0 && !has_left));
        all.extend(changed.map(|number| Mention::whole(Kind::General(number))));
    }
    all.extend(
        (0..8)
            .take_while(|&it| machine.fpu().peek(it.into()).is_some())
            .map(|it| Mention::whole(Kind::X87(it))),
    );
    let wanted: Vec<Option<Kind>> = wanted.iter().map(|name| named(name, target)).collect();
    all.extend(wanted.iter().flatten().map(|&kind| Mention::whole(kind)));

    // The write that comes last before the program counter says best what a register holds.
    all.sort_by_key(|it| {
        let is_past = it.pc != 0 && it.pc < activation.pc;
        (it.kind, !is_past, it.pc == 0, !it.writes, it.pc.abs_diff(activation.pc))
    });
    all.dedup_by_key(|mention| mention.kind);
    let indices =
        wanted.iter().map(|&kind| all.iter().position(|it| Some(it.kind) == kind)).collect();
    let mut registers: Vec<_> = all.iter().map(|it| describe(it, machine, before)).collect();
    if is_c {
        let is_hexadecimal = |it: &&mut RegisterValue| it.meaning.starts_with("0x");
        registers.iter_mut().filter(is_hexadecimal).for_each(|it| it.meaning.clear());
    }
    (registers, indices)
}

fn describe(mention: &Mention, machine: &Machine, before: Option<&Machine>) -> RegisterValue {
    let target = machine.target();
    let mut view = mention.view;
    let is_heap =
        |value| machine.permissions(value).is_some() && machine.image().site(value).is_none();
    let is_wider = |value: u64| ![0, SPOILED >> 32].contains(&(value >> 32)) || is_heap(value);
    // A 32-bit write clears the upper half; if that is not clear, or the whole is a pointer,
    // something else wrote last.
    if let (Kind::General(number), View::Part(part)) = (mention.kind, view)
        && part.size() == 4
        && is_wider(machine.register(Register(number)))
    {
        view = View::Whole;
    }
    let name = match (mention.kind, view) {
        (Kind::General(_), View::Part(part)) => register_name(part),
        (Kind::General(number), _) => Register(number).name(target),
        (Kind::Flags, _) => "flags".to_owned(),
        (Kind::Xmm(number), _) => format!("xmm{number}"),
        (Kind::X87(number), _) => format!("st{number}"),
    };
    let (value, meaning) = read(machine, mention.kind, view);
    let mut old = before.map(|before| read(before, mention.kind, view).0);
    if let Some(flags) = old.as_mut().filter(|old| mention.kind == Kind::Flags && **old != value) {
        *flags =
            flags.split(' ').filter(|flag| !value.contains(flag)).collect::<Vec<_>>().join(" ");
    }
    RegisterValue {
        name,
        was: old
            .filter(|old| *old != value)
            .map(|old| if old == "?" { Value::Uninitialized } else { Value::Plain(old) }),
        value,
        meaning,
    }
}

fn is_spoiled(machine: &Machine, kind: Kind) -> bool {
    match kind {
        Kind::General(number) => {
            machine.register(Register(number)) == SPOILED >> (64 - 8 * machine.target().word())
        }
        Kind::Xmm(number) => machine.sse().xmm[usize::from(number)] as u64 == SPOILED,
        Kind::Flags | Kind::X87(_) => false,
    }
}

fn read(machine: &Machine, kind: Kind, view: View) -> (String, String) {
    let text = match (kind, view) {
        _ if is_spoiled(machine, kind) => {
            return ("?".to_owned(), "destroyed by a call".to_owned());
        }
        (Kind::General(number), _) => {
            if machine.holds_float(Register(number)) {
                return (
                    float(machine.register(Register(number)).into(), Float::Float, 4),
                    String::new(),
                );
            }
            let (size, shift) = match view {
                View::Part(part @ (X86::AH | X86::BH | X86::CH | X86::DH)) => {
                    (part.size() as u64, 8)
                }
                View::Part(part) => (part.size() as u64, 0),
                _ => (machine.target().word(), 0),
            };
            return integer(machine, machine.register(Register(number)) >> shift, size);
        }
        (Kind::Flags, _) => {
            let flag = |&(bit, name): &(u64, &str)| {
                format!("{name}={}", u8::from(machine.rflags() & bit != 0))
            };
            let shown = FLAGS
                .iter()
                .filter(|&&(bit, _)| bit != machine::DIRECTION || machine.rflags() & bit != 0);
            shown.map(flag).collect::<Vec<_>>().join(" ")
        }
        (Kind::Xmm(number), View::Floats(count @ 1.., size)) => {
            let bits = machine.sse().xmm[usize::from(number)];
            let lane = |lane: u32| float(bits >> (8 * size * lane), Float::Double, size.into());
            (0..count).map(lane).collect::<Vec<_>>().join(", ")
        }
        (Kind::Xmm(number), _) => format!("{:#x}", machine.sse().xmm[usize::from(number)]),
        (Kind::X87(number), _) => {
            let value = machine.fpu().peek(number.into());
            value.map_or("empty".to_owned(), |it| float(it.to_bits(), Float::LongDouble, 10))
        }
    };
    (text, String::new())
}

/// A register's low `size` bytes as a number or an address, and what else can be said of them.
pub fn integer(machine: &Machine, bits: u64, size: u64) -> (String, String) {
    let spare = 64 - 8 * size;
    let (signed, unsigned) = ((bits << spare) as i64 >> spare, bits << spare >> spare);
    // On x86-64 the program's own addresses fit in half a register.
    let is_address = size == 4 && machine.image().site(unsigned).is_some();
    match guessed(machine, signed, if is_address { machine.target().word() } else { size }) {
        Value::Code { address, name } => (format!("{address:#x}"), name),
        Value::Pointer(pointer) => (format!("{:#x}", pointer.address), pointer.name),
        _ if signed.unsigned_abs() >> 40 != 0 => (format!("{unsigned:#x}"), String::new()),
        _ if (0..10).contains(&signed) => (signed.to_string(), String::new()),
        _ => (signed.to_string(), format!("{unsigned:#x}")),
    }
}
