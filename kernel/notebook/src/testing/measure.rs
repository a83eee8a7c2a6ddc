//! What a stretch of a run used: instructions, nested calls, bytes of stack.

use std::ops::Range;

use inspect::wording::count;
use runtime::{Process, Reached, Run};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Measure {
    Steps,
    Depth,
    Stack,
}

impl Measure {
    pub fn amount(self, number: u64) -> String {
        match self {
            Measure::Steps => count(number, "instruction"),
            Measure::Depth => count(number, "nested call"),
            Measure::Stack => count(number, "byte") + " of stack",
        }
    }
}

/// The step at which the call that `process` has just entered is over.
pub(super) fn after_return(run: &Run, process: &Process) -> u64 {
    let mut replay = run.replay(process.step());
    replay.machine_mut().set_depths(Some(process.machine().depth()..=usize::MAX));
    replay.advance(u64::MAX);
    replay.step()
}

/// The greatest amount, and the step at which it was reached. Calls into libc and the stack that
/// those use do not count.
pub(super) fn greatest(run: &Run, steps: Range<u64>, measure: Measure) -> (u64, u64) {
    if measure == Measure::Steps {
        return (steps.end.saturating_sub(steps.start), steps.end);
    }
    let mut replay = run.replay(steps.start);
    let level = |process: &Process| {
        let machine = process.machine();
        match measure {
            Measure::Depth => machine.calls().last().map_or(0, |call| i128::from(call.user_depth)),
            _ if machine.image().is_user_code(machine.pc()) => -i128::from(machine.stack_pointer()),
            _ => i128::MIN,
        }
    };
    let base = level(replay.process());
    let mut greatest = (0, steps.start);
    while replay.step() < steps.end {
        program::interrupt::poll();
        let left = steps.end - replay.step();
        // Depth changes only at calls, which the machine can stop at; the stack pointer, anywhere.
        let depth = replay.process().machine().depth();
        replay.machine_mut().set_depths(Some(depth..=depth));
        let reached = replay.advance(if measure == Measure::Depth { left } else { 1 });
        let amount = u64::try_from(level(replay.process()).saturating_sub(base)).unwrap_or(0);
        if amount > greatest.0 {
            greatest = (amount, replay.step());
        }
        if reached == Reached::End {
            break;
        }
    }
    greatest
}
