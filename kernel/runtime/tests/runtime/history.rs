//! The state reached by going back is the state first seen there.

use std::hash::{DefaultHasher, Hash, Hasher};

use machine::Register;
use program::Target;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use runtime::{Options, Pause, Process, Run};

use crate::build::{compile, start, text_of};

/// The registers, the live stack, all other writable memory, the blocks, the file and the output.
fn fingerprint(run: &Run, process: &Process) -> u64 {
    let (machine, mut hasher) = (process.machine(), DefaultHasher::new());
    let registers: Vec<u64> = (0..16).map(|number| machine.register(Register(number))).collect();
    (registers, machine.pc(), machine.steps(), machine.depth()).hash(&mut hasher);
    for region in machine.regions().iter().filter(|region| region.permissions.write) {
        let is_stack = region.range.contains(&machine.stack_pointer());
        let start = if is_stack { machine.stack_pointer() } else { region.range.start };
        let mut bytes = vec![0; (region.range.end - start) as usize];
        assert!(machine.peek(start, &mut bytes));
        let some_states =
            (start..region.range.end).step_by(61).map(|at| machine.is_initialized(at));
        (bytes, some_states.collect::<Vec<_>>()).hash(&mut hasher);
    }
    machine.blocks().iter().for_each(|block| block.range.hash(&mut hasher));
    (process.files().in_memory("log"), text_of(run.output_until(process))).hash(&mut hasher);
    hasher.finish()
}

proptest! {
    #![proptest_config(Config {
        cases: 4,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    })]

    #[test]
    fn going_back_finds_what_was_there(
        target in prop::sample::select(&[Target::X86_64, Target::I386][..]),
        counts in prop::collection::vec(1..400u32, 20..30),
        slices in prop::collection::vec(1..150_000u64, 8),
    ) {
        let options = Options { terminal: true, ..Options::default() };
        let mut run = start(compile(target, include_str!("busy.c")), &options);
        let (mut counts, mut seen) = (counts.into_iter(), Vec::new());
        for slice in slices.into_iter().cycle() {
            match (run.resume(slice), run.last_step()) {
                (Pause::Slice, step) => seen.push((step, fingerprint(&run, run.latest()))),
                (Pause::Input, _) => match counts.next() {
                    Some(count) => run.give_input(format!("{count}\n").as_bytes()),
                    None => run.give_end_of_input(),
                },
                (Pause::Ended, _) => break,
            }
        }
        prop_assert!(seen.len() > 3 && run.checkpoint_before(run.last_step()) > 0);
        run.take_output().count();
        for (step, expected) in seen.into_iter().rev() {
            prop_assert_eq!(fingerprint(&run, &run.at(step)), expected, "at step {}", step);
        }
        prop_assert!(run.take_output().next().is_none());
    }
}
