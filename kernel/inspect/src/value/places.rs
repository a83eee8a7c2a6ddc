//! The variable, global or literal that lies at an address.

use machine::{Machine, Object, Origin};
use program::Image;
use program::image::Site;
use program::object::{Language, SectionKind};

use super::{Activation, Local, Typed};

pub struct Place<'a> {
    /// Empty for a literal.
    pub name: String,
    pub value: Typed<'a>,
    /// For a static local, its function's name.
    pub owner: Option<&'a str>,
}

impl Place<'_> {
    /// With the elements of a flexible array member.
    pub fn range(&self) -> std::ops::Range<u64> {
        self.value.address..self.value.range().end.max(self.value.limit)
    }
}

/// `origin` is the object that a pointer to there was made from, which spares a search.
pub fn at<'a>(machine: &'a Machine, address: u64, origin: Option<&Object>) -> Option<Place<'a>> {
    match machine.stack_range().contains(&address) {
        true => on_stack(machine, address, origin),
        false => in_image(machine.image(), address),
    }
}

fn on_stack<'a>(machine: &'a Machine, address: u64, origin: Option<&Object>) -> Option<Place<'a>> {
    // Parameters may lie above the return address, in what is otherwise the caller's frame.
    let calls = machine.calls();
    let level = calls.partition_point(|call| call.return_slot > address);
    let activations =
        (level..=calls.len().min(level + 1)).map(|it| Activation::at_level(machine, it));
    let likeliest = activations.clone().filter_map(|activation| {
        let Origin::Local { variable } = origin?.origin else { return None };
        activation.slot(activation.function()?.variables.get(variable? as usize)?)
    });
    let holds = |local: &Local| local.is_visible() && local.value.range().contains(&address);
    let local = likeliest.chain(activations.flat_map(Activation::slots)).find(holds)?;
    Some(Place { name: local.variable.name.clone(), value: local.value, owner: None })
}

pub fn in_image(image: &Image, address: u64) -> Option<Place<'_>> {
    program::interrupt::poll();
    let site = image.site(address).filter(|site| site.section.kind != SectionKind::Text)?;
    match site.language() {
        Language::C => declared(site),
        Language::Assembly(_) => labelled(site),
        Language::Library => None,
    }
}

fn declared(site: Site<'_>) -> Option<Place<'_>> {
    let object = &site.module.object;
    let (unit, (global, start)) = (object.debug.as_ref()?, site.module.global_at(site.address)?);
    let limit = start + object.symbols[global.symbol].size;
    Some(Place {
        name: global.name.clone(),
        value: Typed { limit, ..Typed::new(&unit.types, global.ty, start) },
        owner: global.function.map(|index| unit.functions[index].name.as_str()),
    })
}

/// Data in assembly runs from one label to the next.
fn labelled(site: Site<'_>) -> Option<Place<'_>> {
    let object = &site.module.object;
    let section_start = site.address - u64::from(site.offset);
    let section = section_start..section_start + site.section.size;
    let (mut below, mut above) = site.module.symbols_around(site.address);
    let nearest = below.next().filter(|(_, start)| section.contains(start))?;
    let mut names = std::iter::once(nearest).chain(below.take_while(|it| it.1 == nearest.1));
    let (symbol, start) = names.find(|(symbol, _)| symbol.is_shown()).unwrap_or(nearest);
    let next = above.next().map(|(_, next)| next).filter(|next| section.contains(next));
    let end = if symbol.size > 0 {
        section.end.min(start + symbol.size)
    } else {
        next.unwrap_or(section.end)
    };
    let unit = symbol.location.as_ref().and_then(|label| {
        let lines = (label.line..label.line + 2).map(|line| label.source.line(line));
        lines.flat_map(|line| line.split([' ', '\t', ':'])).find_map(unit_of_directive)
    });
    let unit = unit.unwrap_or(if end - start > 8 { object.target.word() } else { end - start });
    let value = Typed::raw(object.target, start..end, unit);
    (site.address < end).then(|| Place { name: symbol.name.clone(), value, owner: None })
}

fn unit_of_directive(word: &str) -> Option<u64> {
    Some(match word.to_lowercase().as_str() {
        ".byte" | ".ascii" | ".asciz" | ".string" | "db" | "resb" => 1,
        ".short" | ".word" | ".value" | "dw" | "resw" => 2,
        ".long" | ".int" | ".float" | ".single" | "dd" | "resd" => 4,
        ".quad" | ".double" | "dq" | "resq" => 8,
        _ => return None,
    })
}
