//! Which variables point where.

use std::collections::BTreeMap;

use machine::Machine;

use crate::backtrace;
use crate::value::{Activation, Typed, memory};

const FRAMES_SEARCHED: usize = 8;
const PARTS_SEARCHED: usize = 32;
const DEPTH_SEARCHED: usize = 2;
const MOST_NAMES: usize = 3;

/// For each address, the variables and parts of variables that hold it.
pub(super) fn pointers(machine: &Machine) -> BTreeMap<u64, Vec<String>> {
    let mut found = BTreeMap::new();
    for level in backtrace::levels(machine).into_iter().take(FRAMES_SEARCHED) {
        for local in Activation::at_level(machine, level).variables() {
            search(machine, &local.variable.name, &local.value, DEPTH_SEARCHED, &mut found);
        }
    }
    for module in machine.image().modules.iter().rev() {
        let Some(unit) = &module.object.debug else { continue };
        for global in unit.globals.iter().filter(|it| machine.image().is_current(module, it)) {
            let value = Typed::new(&unit.types, global.ty, module.symbol_addresses[global.symbol]);
            search(machine, &global.name, &value, DEPTH_SEARCHED, &mut found);
        }
    }
    found
}

fn search(
    machine: &Machine,
    name: &str,
    value: &Typed,
    depth: usize,
    found: &mut BTreeMap<u64, Vec<String>>,
) {
    if value.types.is_pointer(value.ty) {
        let Some(address) = memory::word(machine, value.address) else { return };
        let has_ended = machine.pointer_origin(value.address).is_some_and(|it| it.ended.is_some());
        let name = if has_ended { format!("{name} (dangling)") } else { name.to_owned() };
        let names = found.entry(address).or_default();
        if names.len() < MOST_NAMES && !names.contains(&name) {
            names.insert(if has_ended { names.len() } else { 0 }, name);
        }
    } else if depth > 0 {
        for (part, inner) in value.children().take(PARTS_SEARCHED) {
            let joint = if part.starts_with('[') { "" } else { "." };
            search(machine, &format!("{name}{joint}{part}"), &inner, depth - 1, found);
        }
    }
}
