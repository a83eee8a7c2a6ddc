//! Instructions that the host CPU cannot vouch for: those that are refused, and those whose answer
//! is Stackbook's own.

use std::sync::Arc;

use machine::{BadInstruction, Detail, Machine, Register, Stop};
use program::object::Permissions;
use program::{Image, Target};

const CODE: u64 = 0x1000_0000;

fn machine_with(code: &[u8]) -> Machine {
    let mut machine = Machine::new(Arc::new(Image::empty(Target::X86_64)));
    machine.map(CODE..CODE + 4096, Permissions { write: false, execute: true });
    machine.poke(CODE, code);
    machine.set_pc(CODE);
    machine
}

#[track_caller]
fn check(code: &[u8], signal: u8, expected: BadInstruction) {
    let Stop::Fault(fault) = machine_with(code).run(16) else { panic!("it ran") };
    assert_eq!((fault.signal(), &fault.0.detail), (signal, &Detail::Instruction(expected)));
}

#[test]
fn refused_instructions_are_named() {
    use BadInstruction::{Breakpoint, Invalid, Privileged, Unsupported};
    check(&[0xc5, 0xfc, 0x58, 0xc1], 4, Unsupported("vaddps (AVX)".into()));
    check(&[0x62, 0xf1, 0x7c, 0x48, 0x58, 0xc1], 4, Unsupported("AVX-512".into()));
    check(&[0x66, 0x0f, 0x38, 0xdc, 0xc1], 4, Unsupported("aesenc".into()));
    check(&[0xf4], 11, Privileged("hlt".into()));
    check(&[0xec], 11, Privileged("in".into()));
    check(&[0xcd, 0x21], 11, Privileged("int 0x21".into()));
    check(&[0x0f, 0x0b], 4, Invalid);
    check(&[0xcc], 5, Breakpoint);
}

#[test]
fn unmasked_exceptions_fault() {
    let push_zero = [0x6a, 0x00];
    let (ldmxcsr, divss_zero_by_zero) = ([0x0f, 0xae, 0x14, 0x24], [0xf3, 0x0f, 0x5e, 0xc0]);
    let sse = [&push_zero[..], &ldmxcsr, &divss_zero_by_zero].concat();
    check(&sse, 8, BadInstruction::FloatingPoint);
    let (fldcw, fsqrt_of_nothing, fwait) = ([0xd9, 0x2c, 0x24], [0xd9, 0xfa], [0x9b]);
    let x87 = [&push_zero[..], &fldcw, &fsqrt_of_nothing, &fwait].concat();
    check(&x87, 8, BadInstruction::FloatingPoint);
}

#[test]
fn the_processor_has_its_own_name_and_clock() {
    let (cpuid, rdtsc) = ([0x0f, 0xa2], [0x0f, 0x31]);
    let mut machine = machine_with(&[cpuid, rdtsc].concat());
    machine.run(1);
    let words = [Register::RBX, Register::RDX, Register::RCX].map(|it| machine.register(it) as u32);
    assert_eq!(words.map(u32::to_le_bytes).as_flattened(), b"StackbookCPU");
    machine.run(1);
    assert_eq!(machine.register(Register::RAX), 1);
}
