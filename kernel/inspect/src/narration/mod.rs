//! One plain sentence for each step, in the terms in which a call is taught.

mod action;
mod effects;
mod entering;
mod leaving;
mod narrator;
mod stage;
mod working;

use machine::Machine;

use crate::Detail;
use crate::listing::place_name;
use crate::moment::Moment;
use crate::value::Activation;
use narrator::Narrator;
pub use stage::{Stage, Stages};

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
pub(crate) fn callee_name(machine: &Machine, address: u64) -> String {
    match place_name(machine.image(), address) {
        Some(name) if name == cc::LOOSE_FUNCTION => "the cell".to_owned(),
        Some(name) => name.trim_end_matches("@plt").to_owned(),
        None => format!("the code at {address:#x}"),
    }
}

pub(crate) fn routine_name(activation: Activation) -> String {
    Some(activation.name()).filter(|name| name != cc::LOOSE_FUNCTION).unwrap_or("the cell".into())
}
