//! The calls under way, as a debugger lists them.

use machine::{Call, Machine};
use program::debug::Role;

use crate::value::{Activation, memory};

/// The level of each frame, innermost first, so that gdb's frame numbers index it. The start-up
/// code that called `main` is left out.
pub fn levels(machine: &Machine) -> Vec<usize> {
    (outermost_users(machine).unwrap_or(0)..=machine.calls().len()).rev().collect()
}

/// The level of the outermost frame of the user's.
pub(crate) fn outermost_users(machine: &Machine) -> Option<usize> {
    (0..=machine.calls().len()).find(|&level| Activation::at_level(machine, level).is_user())
}

/// Where the frame at this level goes on.
pub fn resume_address(machine: &Machine, level: usize) -> u64 {
    machine.calls().get(level).map_or(machine.pc(), |call| call.return_address)
}

/// What a call's slot holds, if that is no longer its return address.
pub fn overwritten_with(machine: &Machine, call: &Call) -> Option<u64> {
    memory::word(machine, call.return_slot).filter(|&value| value != call.return_address)
}

/// Each parameter's name and value.
pub fn arguments<'a>(activation: &Activation<'a>) -> Vec<(&'a str, String)> {
    let mut locals = activation.variables();
    locals.retain(|local| matches!(local.variable.role, Role::Parameter { .. }));
    locals.iter().map(|it| (it.variable.name.as_str(), it.value.line(activation.machine))).collect()
}
