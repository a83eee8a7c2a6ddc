//! Compares the machine's fast and careful paths, here and in the fuzzer.

use machine::{Machine, Register};
use runtime::Run;

pub fn state(machine: &Machine) -> impl PartialEq + std::fmt::Debug {
    let registers: Vec<_> = (0..16).map(|number| machine.register(Register(number))).collect();
    let stack_pointer = machine.stack_pointer();
    let stack: Vec<_> = (stack_pointer.wrapping_sub(160)..stack_pointer.wrapping_add(320))
        .map(|at| {
            (machine.peek_integer(at, 1), machine.is_initialized(at), machine.pointer_origin(at))
        })
        .collect();
    let cpu =
        (machine.steps(), machine.pc(), registers, machine.rflags(), machine.sse(), machine.fpu());
    (cpu, stack, machine.calls(), machine.deepest_call(), machine.blocks(), machine.findings())
}

/// Replays a run on both paths, and compares them after every `stride` steps.
pub fn check_paths_agree(name: &str, run: &Run, stride: u64) {
    let [mut fast, mut careful] = [(); 2].map(|()| run.replay(run.first_step()));
    careful.machine_mut().observe(true);
    while fast.step() < run.last_step() {
        assert_eq!(fast.advance(stride), careful.advance(stride), "{name}");
        careful.machine_mut().take_events();
        assert_eq!(state(fast.process().machine()), state(careful.process().machine()), "{name}");
    }
}
