//! From lines and functions to the addresses at which a debugger stops.

use program::object::{Language, Line};
use program::{Image, Location};

/// Each start of a statement in the user's code. One in a prologue moves to the prologue's end.
fn statements(image: &Image) -> impl Iterator<Item = (u64, &Line)> {
    let modules = image.modules.iter().filter(|module| module.object.language != Language::Library);
    modules.flat_map(|module| {
        let functions = module.object.debug.iter().flat_map(|unit| &unit.functions);
        let mut prologues: Vec<(u64, u64)> = functions
            .map(|function| (module.symbol_addresses[function.symbol], function.body.start.into()))
            .collect();
        prologues.sort_unstable();
        let past_prologue = move |address: u64| {
            let below = &prologues[..prologues.partition_point(|&(start, _)| start <= address)];
            below.last().map_or(address, |(start, length)| address.max(start + length))
        };
        let sections = module.object.sections.iter().zip(&module.section_addresses);
        let code = sections.filter(|(section, _)| section.permissions.execute);
        let lines =
            code.flat_map(|(section, start)| section.lines.iter().map(move |line| (start, line)));
        let starts = lines.filter(|(_, line)| line.starts_statement);
        starts.map(move |(start, line)| (past_prologue(start + u64::from(line.offset)), line))
    })
}

/// In order.
pub fn statement_addresses(image: &Image) -> Vec<u64> {
    let mut addresses: Vec<u64> = statements(image).map(|(address, _)| address).collect();
    addresses.sort_unstable();
    addresses.dedup();
    addresses
}

/// Where the line begins in each function that has code for it. A line with no code of its own
/// stands for the next one that has.
pub fn line_addresses(image: &Image, source: &str, line: u32) -> Vec<u64> {
    let is_candidate =
        |location: &Location| location.source.name == source && location.line >= line;
    let mut found: Vec<_> =
        statements(image).map(|(address, line)| (address, &line.location)).collect();
    found.retain(|(_, location)| is_candidate(location));
    let nearest = found.iter().map(|(_, location)| location.line).min();
    found.retain(|(_, location)| Some(location.line) == nearest);
    found.sort_by_key(|&(address, _)| address);
    found.dedup_by_key(|(address, _)| {
        image
            .site(*address)
            .map(|site| (site.module_index, site.function().map(|(_, start)| start)))
    });
    found.into_iter().map(|(address, _)| address).collect()
}

/// Just after a C function's prologue, or at a label.
pub fn function_entry(image: &Image, name: &str) -> Option<u64> {
    let site =
        image.site(image.address_of(name)?).filter(|site| site.section.permissions.execute)?;
    let body = site.function().map(|(function, start)| start + u64::from(function.body.start));
    Some(body.unwrap_or(site.address))
}
