//! Any bytes as machine code: listed, and run over and over on both paths until they are hot.

use machine::{Machine, Register, Stop};
use program::object::{Binding, Definition, Language, Section, SectionKind, Symbol};
use program::{Object, Syntax, Target};

use crate::agreement::state;
use crate::sources::{UNUSUAL, linked, target_of};

/// Well over the number of visits after which code is hot.
const ROUNDS: u64 = 40;
const STEPS_IN_A_ROUND: u64 = 64;
const VALUES: [u64; 7] = [0, 1, 7, 0x7fff_ffff, 0x8000_0000, 1 << 63, u64::MAX];

pub fn run(variant: u8, code: &[u8]) {
    let target = target_of(variant);
    let syntax = [Syntax::Att, Syntax::Intel, Syntax::Nasm][code.len() % 3];
    asm::disassemble(target, syntax, code, 0x1000, &|_| None).for_each(drop);

    let Some(image) = linked(object(target, code, variant & UNUSUAL != 0)) else { return };
    let start = image.address_of("_start").unwrap();
    let [mut fast, mut careful] = [(); 2].map(|()| Machine::new(image.clone()));
    careful.observe(true);
    let middle = fast.stack_pointer() - 2048;
    let pattern: Vec<u8> = code.iter().copied().cycle().take(256).collect();
    fast.poke(middle, &pattern);
    careful.poke(middle, &pattern);
    for round in 0..ROUNDS {
        let [quick, slow] = [&mut fast, &mut careful].map(|it| run_round(it, start, middle, round));
        assert_eq!(quick, slow);
    }
    assert_eq!(state(&fast), state(&careful));
}

fn object(target: Target, code: &[u8], is_writable: bool) -> Object {
    let mut text = Section::new(SectionKind::Text);
    text.bytes = [code, if target == Target::Cs107 { &[] } else { &[0xcc] }].concat();
    (text.size, text.align) = (text.bytes.len() as u64, 16);
    text.permissions.write = is_writable;
    let start = Symbol {
        name: "_start".to_owned(),
        binding: Binding::Global,
        definition: Definition::At { section: 0, offset: 0 },
        size: 0,
        location: None,
    };
    Object {
        name: "trial".to_owned(),
        target,
        language: Language::Assembly(Syntax::Att),
        sections: vec![text],
        symbols: vec![start],
        debug: None,
    }
}

/// Some registers start by pointing into the stack, so that most operands can be reached.
fn run_round(machine: &mut Machine, start: u64, stack: u64, round: u64) -> (Stop, [u64; 18]) {
    for number in 0..10 {
        let value = VALUES[(round * u64::from(number + 1)) as usize % VALUES.len()];
        let is_pointer = (3..8).contains(&number) || (number == 0 && round % 8 != 7);
        let value = if is_pointer { stack + 16 * u64::from(number) } else { value };
        machine.set_register(Register(number), value);
    }
    machine.set_stack_pointer(stack + 64);
    machine.set_pc(start);
    let before = machine.steps();
    let stop = machine.run(STEPS_IN_A_ROUND);
    assert_eq!(stop == Stop::OutOfFuel, machine.steps() - before == STEPS_IN_A_ROUND);
    machine.take_events();
    let registers = std::array::from_fn(|number| match number {
        16 => machine.pc(),
        17 => machine.rflags(),
        _ => machine.register(Register(number as u8)),
    });
    (stop, registers)
}
