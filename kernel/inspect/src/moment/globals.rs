//! Which globals belong in a picture.

use std::collections::BTreeSet;

use machine::Machine;
use program::image::Module;
use program::object::SectionKind;

use super::frames::Draft;
use crate::value::{Activation, places};

/// Those that the shown functions name, innermost first. Loose statements add the variables of
/// their cell; and once they have run, those of earlier cells too. Gives at most `most`, and how
/// many more there are.
pub fn in_use(machine: &Machine, drafts: &[Draft], most: usize) -> (Vec<u64>, usize) {
    let image = machine.image();
    let activations: Vec<Activation> = drafts.iter().rev().filter_map(|it| it.activation).collect();
    if activations.is_empty() {
        return (all(machine).take(most).collect(), image.variable_count().saturating_sub(most));
    }
    let mut addresses: Vec<u64> = Vec::new();
    for site in activations.iter().filter(|it| it.is_user()).filter_map(|it| image.site(it.pc)) {
        let section = site.address - u64::from(site.offset);
        // CS107 keeps addresses in a pool after the code, so all of the unit's count.
        let function = site.function().filter(|_| image.target != program::Target::Cs107);
        let code = function.map_or(0..u64::MAX, |(function, start)| {
            start..start + site.module.object.symbols[function.symbol].size
        });
        let used = site
            .section
            .relocations
            .iter()
            .filter(|it| code.contains(&(section + u64::from(it.offset))));
        addresses.extend(used.map(
            |it| match site.module.object.symbols[it.symbol].is_exported() {
                true => image.address_of(&site.module.object.symbols[it.symbol].name).unwrap_or(0),
                false => site.module.symbol_addresses[it.symbol],
            },
        ));
        if site.function().is_some_and(|(function, _)| function.name == cc::LOOSE_FUNCTION) {
            addresses.extend(defined_in(machine, site.module));
        }
    }
    let mut seen = BTreeSet::new();
    addresses.retain(|&address| seen.insert(address) && is_variable(machine, address));
    let hidden = addresses.drain(most.min(addresses.len())..).count();
    (addresses, hidden)
}

/// Of C, the newest cell's first.
pub fn all(machine: &Machine) -> impl Iterator<Item = u64> {
    machine.image().variables().map(|(module, global)| module.symbol_addresses[global.symbol])
}

/// But for those that a later cell has replaced.
fn defined_in(machine: &Machine, module: &Module) -> impl Iterator<Item = u64> {
    let globals = module.object.debug.iter().flat_map(|unit| &unit.globals);
    let outer =
        globals.filter(|it| it.function.is_none() && machine.image().is_current(module, it));
    outer.map(|global| module.symbol_addresses[global.symbol])
}

/// Literals, and assembly's constants, are shown only when something points to them.
fn is_variable(machine: &Machine, address: u64) -> bool {
    let image = machine.image();
    let is_constant = image.site(address).is_some_and(|it| it.section.kind == SectionKind::Rodata);
    places::in_image(image, address).is_some_and(|place| {
        let is_hidden = place.name.is_empty() || place.name == cc::RESULT_VARIABLE;
        !(is_hidden || (place.value.is_guess && is_constant))
    })
}
