//! One plain sentence for each step, in the terms in which a call is taught.

mod action;
mod effects;
mod sentences;
mod stage;

use machine::Machine;

use crate::Detail;
use crate::listing::place_name;
use crate::moment::Moment;
use sentences::Narrator;
pub use stage::Stage;

/// What happened between two states that are one instruction, or one [`Stage`], apart.
/// `moment` is the picture of `now`, with its changes counted from `before`.
pub fn step(before: &Machine, now: &Machine, moment: &Moment, detail: Detail) -> String {
    Narrator { before, now, moment, simple: detail == Detail::Simple }.stage()
}

/// The same for states that are any distance apart: a source line, say.
pub fn stretch(before: &Machine, now: &Machine, moment: &Moment, detail: Detail) -> String {
    Narrator { before, now, moment, simple: detail == Detail::Simple }.stretch()
}

/// The name of the function or label at an address that is called.
pub fn callee_name(machine: &Machine, address: u64) -> String {
    match place_name(machine.image(), address) {
        Some(name) if name == cc::LOOSE_FUNCTION => "the cell".to_owned(),
        Some(name) => name.trim_end_matches("@plt").to_owned(),
        None => format!("the code at {address:#x}"),
    }
}

/// Who is running when `depth` calls are under way and the program counter is `pc`. In assembly
/// that is the routine called, not the nearest label.
pub fn routine_name(machine: &Machine, depth: usize, pc: u64) -> String {
    let site = machine.image().site(pc);
    let call = depth.checked_sub(1).and_then(|index| machine.calls().get(index));
    match (site.and_then(|site| site.function()), call) {
        (Some((_, start)), _) => callee_name(machine, start),
        (None, Some(call)) => callee_name(machine, call.function),
        (None, None) => match machine.image().address_of("_start") {
            Some(start) if start <= pc => "_start".to_owned(),
            _ => "the cell".to_owned(),
        },
    }
}
