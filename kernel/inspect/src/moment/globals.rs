//! Which globals belong in a picture.

use std::ops::Range;
use std::rc::Rc;

use machine::Machine;
use program::Target;
use program::image::{Module, Site};
use program::object::SectionKind;
use rustc_hash::FxHashSet;

use super::Known;
use super::frames::Draft;
use crate::listing::function_code;
use crate::value::places;

/// The addresses of the globals in use: the first few, and a count of the rest.
pub struct InUse {
    pub first: Vec<u64>,
    pub more: usize,
    /// `None` stands for every global.
    whole: Option<Rc<[u64]>>,
}

impl InUse {
    pub fn is_among_the_rest(&self, machine: &Machine, address: u64) -> bool {
        let is_listed = || match &self.whole {
            Some(whole) => whole.contains(&address),
            None => all(machine).any(|other| other == address),
        };
        self.more > 0 && !self.first.contains(&address) && is_listed()
    }
}

/// Those that the shown functions name, innermost first. Loose statements add the variables of
/// their cell; and once they have run, those of earlier cells too.
pub fn in_use(machine: &Machine, drafts: &[Draft], known: &Known, most: usize) -> InUse {
    let image = machine.image();
    let mut activations = drafts.iter().rev().filter_map(|draft| draft.activation).peekable();
    if activations.peek().is_none() {
        let more = image.variable_count().saturating_sub(most);
        return InUse { first: all(machine).take(most).collect(), more, whole: None };
    }
    let mut lists: Vec<Rc<[u64]>> = Vec::new();
    for site in activations.filter(|it| it.is_user()).filter_map(|it| image.site(it.pc)) {
        let section = site.address - u64::from(site.offset);
        // CS107 keeps addresses in a pool after the code, so all of the unit's count.
        let function =
            function_code(site).filter(|_| image.target != Target::Cs107 || is_loose(site));
        let code = function.unwrap_or(section..section + site.section.size);
        let list = known.globals.get(code.clone(), || named_by(machine, site, code).into());
        if !lists.iter().any(|other| Rc::ptr_eq(other, &list)) {
            lists.push(list);
        }
    }
    let addresses = match &lists[..] {
        [only] => only.clone(),
        _ => distinct(lists.iter().flat_map(|list| list.iter().copied())).collect(),
    };
    let first = addresses.iter().copied().take(most).collect();
    InUse { first, more: addresses.len().saturating_sub(most), whole: Some(addresses) }
}

fn is_loose(site: Site) -> bool {
    site.function().is_some_and(|(function, _)| function.name == cc::LOOSE_FUNCTION)
}

fn named_by(machine: &Machine, site: Site, code: Range<u64>) -> Vec<u64> {
    let section = site.address - u64::from(site.offset);
    let is_pooled = machine.target() == Target::Cs107;
    let fields = site.section.relocations.iter();
    let used = fields.filter(|it| is_pooled || code.contains(&(section + u64::from(it.offset))));
    let own = is_loose(site).then(|| defined_in(machine, site.module));
    let used = used.map(|field| match &site.module.object.symbols[field.symbol] {
        symbol if symbol.is_exported() => machine.image().address_of(&symbol.name).unwrap_or(0),
        _ => site.module.symbol_addresses[field.symbol],
    });
    let addresses = distinct(used.chain(own.into_iter().flatten()));
    addresses.filter(|&address| is_variable(machine, address)).collect()
}

fn distinct(addresses: impl Iterator<Item = u64>) -> impl Iterator<Item = u64> {
    let mut seen = FxHashSet::with_capacity_and_hasher(addresses.size_hint().0, Default::default());
    addresses.filter(move |&address| seen.insert(address))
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
