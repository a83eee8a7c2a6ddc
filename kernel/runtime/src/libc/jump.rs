//! setjmp and longjmp.

use machine::Register;
use program::Target;

use super::table::{Function, functions};
use crate::call::{Call, Outcome, Pointer};

pub static SAVING: &[Function] = functions! {
    "setjmp" | "_setjmp" | "__sigsetjmp" | "sigsetjmp" => setjmp,
};

pub static JUMPING: &[Function] = functions! {
    "longjmp" | "_longjmp" | "siglongjmp" | "__longjmp_chk" => longjmp,
};

/// A `jmp_buf` holds these in order, then the stack pointer, the address to go on from, and how
/// many calls were under way.
fn kept_registers(target: Target) -> &'static [Register] {
    use Register as R;
    match target {
        Target::X86_64 => &[R::RBX, R::RBP, R::R12, R::R13, R::R14, R::R15],
        Target::I386 => &[R::RBX, R::RSI, R::RDI, R::RBP],
        Target::Cs107 => const { &[Register(program::cs107::Register::FRAME.number())] },
    }
}

fn setjmp(call: &mut Call, buffer: Pointer) -> Outcome<i32> {
    let (word, stack_pointer) = (call.word(), call.stack_pointer());
    let registers = kept_registers(call.target()).iter();
    let mut saved: Vec<u64> = registers.map(|&register| call.machine.register(register)).collect();
    saved.extend([stack_pointer.wrapping_add(word), call.load_unchecked(stack_pointer, word)?]);
    saved.push(call.machine.depth().saturating_sub(1) as u64);
    for (index, value) in (0..).zip(saved) {
        call.store(buffer.offset(index * word), word, value)?;
    }
    Ok(0)
}

fn longjmp(call: &mut Call, buffer: Pointer, value: i32) -> Outcome<i32> {
    let (word, registers) = (call.word(), kept_registers(call.target()));
    let saved = (0..registers.len() as u64 + 3).map(|at| call.load(buffer.offset(at * word), word));
    let saved = saved.collect::<Outcome<Vec<u64>>>()?;
    for (&register, &value) in registers.iter().zip(&saved) {
        call.machine.set_register(register, value);
    }
    let (stack_pointer, resume) = (saved[registers.len()], saved[registers.len() + 1]);
    call.machine.set_stack_pointer(stack_pointer);
    call.machine.unwind_to(saved[registers.len() + 2] as usize);
    call.libc.tasks.abandon_below(stack_pointer);
    call.set_scratch(resume);
    Ok(if value == 0 { 1 } else { value })
}
