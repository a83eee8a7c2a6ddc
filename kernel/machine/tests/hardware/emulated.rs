//! Runs states through the emulator, loading and saving the floating-point part as the harness does.

use std::sync::Arc;

use machine::{Machine, Register, Stop};
use program::object::Permissions;
use program::target::PAGE_SIZE;
use program::{Image, Target};

use crate::state::{CODE, DATA, State};

const AREA: u64 = 0x3000_0000;
/// `fxrstor (%rax)` and `fxsave (%rax)`, and where they lie.
const RESTORE_AND_SAVE: [u8; 6] = [0x0f, 0xae, 0x08, 0x0f, 0xae, 0x00];
const RESTORE: u64 = 0x4000_0000;
const SAVE: u64 = RESTORE + 3;

const RUNS_UNTIL_HOT: usize = 20;

pub struct Emulated {
    machine: Machine,
}

impl Emulated {
    pub fn new(bitness: u32) -> Emulated {
        let target = if bitness == 64 { Target::X86_64 } else { Target::I386 };
        let mut machine = Machine::new(Arc::new(Image::empty(target)));
        for (start, is_code) in [(CODE, true), (RESTORE, true), (DATA, false), (AREA, false)] {
            machine
                .map(start..start + PAGE_SIZE, Permissions { write: !is_code, execute: is_code });
        }
        machine.poke(RESTORE, &RESTORE_AND_SAVE);
        Emulated { machine }
    }

    fn transfer(&mut self, routine: u64) {
        self.machine.set_register(Register::RAX, AREA);
        self.machine.set_pc(routine);
        assert_eq!(self.machine.run(1), Stop::OutOfFuel);
    }

    /// One step of code that has never run.
    pub fn step(&mut self, before: &State) -> State {
        self.machine.poke(CODE, &before.code);
        self.run(before, 1)
    }

    /// The same step again, once it has run often enough to be translated for the fast path.
    pub fn step_when_hot(&mut self, before: &State, next: u64) -> State {
        self.machine.set_breakpoints([next]);
        let after = (0..RUNS_UNTIL_HOT).map(|_| self.run(before, 1000)).last().unwrap();
        self.machine.set_breakpoints([]);
        after
    }

    fn run(&mut self, before: &State, fuel: u64) -> State {
        self.machine.poke(DATA, &before.data);
        self.machine.poke(AREA, &before.fxsave);
        self.transfer(RESTORE);
        let machine = &mut self.machine;
        (0..)
            .zip(before.registers)
            .for_each(|(number, value)| machine.set_register(Register(number), value));
        machine.set_rflags(before.flags);
        machine.set_pc(before.pc);

        let mut after = before.clone();
        after.signal = match machine.run(fuel) {
            Stop::OutOfFuel | Stop::Breakpoint => 0,
            Stop::Fault(fault) => fault.signal().into(),
            other => panic!("the machine stopped with {other:?}"),
        };
        after.registers = std::array::from_fn(|number| machine.register(Register(number as u8)));
        (after.pc, after.flags) = (machine.pc(), machine.rflags());
        machine.peek(DATA, &mut after.data);
        machine.clear_findings();
        self.transfer(SAVE);
        self.machine.peek(AREA, &mut after.fxsave);
        after
    }
}
