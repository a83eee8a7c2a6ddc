//! The machine through its own interface: memory against a model, and runs of raw code.

use std::sync::Arc;

use machine::{Machine, Register, Stop};
use program::object::Permissions;
use program::{Image, Target};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

const CODE: u64 = 0x1000_0000;
const DATA: u64 = 0x2000_0000;
const DATA_SIZE: usize = 4 * 4096;
/// `1: add $1, %rax; mov %rax, (%rbx); jmp 1b`
const COUNTING: [u8; 9] = [0x48, 0x83, 0xc0, 0x01, 0x48, 0x89, 0x03, 0xeb, 0xf7];

fn machine_with(code: &[u8], is_writable: bool) -> Machine {
    let mut machine = Machine::new(Arc::new(Image::empty(Target::X86_64)));
    machine.map(CODE..CODE + 1, Permissions { write: is_writable, execute: true });
    machine.map(DATA..DATA + DATA_SIZE as u64, Permissions { write: true, execute: false });
    machine.poke(CODE, code);
    machine.set_register(Register::RBX, DATA);
    machine.set_pc(CODE);
    machine
}

#[test]
fn fuel_is_exact_however_hot_the_code() {
    let mut machine = machine_with(&COUNTING, false);
    let mut steps = 0;
    for fuel in [0, 1, 2, 95, 96, 97, 1000, 4999, 100_000] {
        assert_eq!(machine.run(fuel), Stop::OutOfFuel);
        steps += fuel;
        assert_eq!((machine.steps(), machine.register(Register::RAX)), (steps, steps.div_ceil(3)));
    }
}

#[test]
fn hot_code_stops_at_breakpoints_and_watches() {
    let mut machine = machine_with(&COUNTING, false);
    machine.run(30_000);
    machine.set_breakpoints([CODE + 7]);
    for pass in 0..100 {
        assert_eq!((machine.run(10_000), machine.steps()), (Stop::Breakpoint, 30_002 + 3 * pass));
    }
    machine.set_breakpoints([]);
    machine.run(3000);
    machine.set_watches(Some(DATA + 1..DATA + 2));
    let before = machine.peek_integer(DATA, 8).unwrap();
    let Stop::Watch(write) = machine.run(10_000) else { panic!("the store went unseen") };
    assert_eq!((write.pc, write.old), (CODE + 4, before.to_le_bytes().to_vec()));
}

#[test]
fn code_that_changes_is_decoded_again() {
    // 1: add $0, %eax; incb -7(%rip), which is that 0; jmp 1b
    let mut machine =
        machine_with(&[0x83, 0xc0, 0, 0xfe, 0x05, 0xf9, 0xff, 0xff, 0xff, 0xeb, 0xf5], true);
    machine.run(3 * 100);
    assert_eq!(machine.register(Register::RAX), (0..100).sum());

    let mut machine = machine_with(&COUNTING, false);
    machine.run(3000);
    let mut untouched = machine.clone();
    machine.poke(CODE + 3, &[2]);
    machine.run(3000);
    untouched.run(3000);
    assert_eq!([&machine, &untouched].map(|it| it.register(Register::RAX)), [3000, 2000]);
}

#[derive(Clone, Debug)]
enum Action {
    Write(u8),
    Fill(u8),
    Unset,
    CopyFrom(usize),
    Checkpoint,
}

/// Each byte, and whether it is set.
type Model = Vec<(u8, bool)>;

fn contents(machine: &Machine) -> Model {
    let byte = |at| (machine.peek_integer(at, 1).unwrap() as u8, machine.is_initialized(at));
    (DATA..DATA + DATA_SIZE as u64).map(byte).collect()
}

fn action() -> impl Strategy<Value = (Action, usize, usize)> {
    let half = 0..DATA_SIZE / 2;
    let action = prop_oneof![
        any::<u8>().prop_map(Action::Write),
        any::<u8>().prop_map(Action::Fill),
        Just(Action::Unset),
        half.clone().prop_map(Action::CopyFrom),
        Just(Action::Checkpoint),
    ];
    (action, half.clone(), prop_oneof![0..20usize, half])
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 48, rng_seed: RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn memory_and_its_checkpoints_match_a_model(actions in prop::collection::vec(action(), 1..24)) {
        let (mut machine, mut model) = (machine_with(&[], false), vec![(0, true); DATA_SIZE]);
        let mut checkpoints = Vec::new();
        for (action, start, size) in actions {
            let (address, bytes) = (DATA + start as u64, start..start + size);
            match action {
                Action::Write(first) => {
                    let values: Vec<u8> = (0..size).map(|at| first.wrapping_add(at as u8)).collect();
                    machine.write(address.into(), &values).unwrap();
                    model.splice(bytes, values.into_iter().map(|value| (value, true)));
                }
                Action::Fill(value) => {
                    machine.fill(address.into(), size as u64, value).unwrap();
                    model[bytes].fill((value, true));
                }
                Action::Unset => {
                    machine.allocate_block(address, size as u64, "malloc");
                    model[bytes].iter_mut().for_each(|(_, is_set)| *is_set = false);
                }
                Action::CopyFrom(from) => {
                    machine.copy(address.into(), (DATA + from as u64).into(), size as u64).unwrap();
                    model.copy_within(from..from + size, start);
                }
                Action::Checkpoint => {
                    machine.share_pages();
                    checkpoints.push((machine.clone(), model.clone()));
                }
            }
        }
        checkpoints.extend([(machine.clone(), model.clone()), (machine, model)]);
        for (machine, model) in checkpoints {
            prop_assert!(contents(&machine) == model);
        }
    }
}
