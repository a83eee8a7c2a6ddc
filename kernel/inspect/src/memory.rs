//! A process's address space: its regions, and what each holds.

use std::ops::Range;

use machine::Machine;
use program::image::Placed;
use program::object::{Definition, Language, Permissions, SectionKind};
use program::target::PAGE_SIZE;
use program::{Image, Target};
use runtime::Process;

use crate::Limits;
use crate::value::{Activation, places};
use crate::wording::count;

const LONGEST_VALUE: usize = 36;
const MOST_BYTES: usize = 8;
const NAMES_ON_A_LINE: usize = 5;

#[derive(Clone, Debug)]
pub struct AddressSpace {
    pub target: Target,
    /// From high addresses to low.
    pub regions: Vec<Region>,
}

#[derive(Clone, Debug)]
pub struct Region {
    pub kind: RegionKind,
    /// The part that is in use.
    pub range: Range<u64>,
    /// `None` where the program may do nothing.
    pub permissions: Option<Permissions>,
    pub entries: Vec<Entry>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RegionKind {
    Kernel,
    Stack,
    Libc,
    Mapping,
    Heap,
    Section(SectionKind),
    Unmapped,
    Reserved,
}

/// A line about a variable, a frame, or the region as a whole.
#[derive(Clone, Debug, Default)]
pub struct Entry {
    pub name: String,
    pub value: String,
    /// Without addresses.
    pub simple_value: String,
    /// The first of a variable's.
    pub bytes: Vec<u8>,
    pub is_remark: bool,
    /// The bytes that it stands for, at which arrows may end.
    pub range: Range<u64>,
    pub points_to: Option<u64>,
}

impl Entry {
    fn about(range: Range<u64>, name: String) -> Entry {
        Entry { name, range, ..Entry::default() }
    }

    fn remark(range: Range<u64>, name: String) -> Entry {
        Entry { is_remark: true, ..Entry::about(range, name) }
    }
}

pub fn address_space(process: &Process, limits: Limits) -> AddressSpace {
    let (machine, image) = (process.machine(), process.image());
    let addresses = image.target.addresses();
    let region = |kind, range, like: Option<SectionKind>, entries| Region {
        kind,
        range,
        permissions: like.map(SectionKind::permissions),
        entries,
    };
    let data = Some(SectionKind::Data);
    let mut used = vec![region(RegionKind::Reserved, 0..PAGE_SIZE, None, Vec::new())];
    for kind in SectionKind::ALL {
        let entries = || section_entries(machine, kind, limits.blocks);
        used.extend(
            image
                .extent(kind)
                .map(|range| region(RegionKind::Section(kind), range, Some(kind), entries())),
        );
    }
    let heap = image.heap_start..process.program_break();
    used.push(region(RegionKind::Heap, heap.clone(), data, vec![blocks_in(machine, &heap)]));
    let mapped = machine.regions().iter().filter(|it| {
        heap.end.next_multiple_of(PAGE_SIZE) <= it.range.start
            && it.range.end <= process.libc_data().start
    });
    let mapped = mapped.map(|it| it.range.clone()).reduce(|low, high| low.start..high.end);
    used.extend(mapped.map(|range| {
        region(RegionKind::Mapping, range.clone(), data, vec![blocks_in(machine, &range)])
    }));
    if let Some(range) = image.libc_extent() {
        let names: Vec<&str> = image.imports.iter().map(|import| &*import.name).collect();
        used.push(region(
            RegionKind::Libc,
            range.clone(),
            Some(SectionKind::Text),
            name_lines(&names, range),
        ));
    }
    let stack = machine.stack_pointer().clamp(machine.stack_range().start, addresses.stack_top)
        ..addresses.stack_top;
    used.push(region(RegionKind::Stack, stack, data, frames(process, limits.frames)));
    used.push(region(RegionKind::Kernel, addresses.kernel..u64::MAX, None, Vec::new()));

    let mut regions: Vec<Region> = Vec::new();
    for next in used {
        let gap = regions.last().map_or(0, |last| last.range.end)..next.range.start;
        let is_wide = gap.end.saturating_sub(gap.start) > 256 * PAGE_SIZE;
        if is_wide && !matches!(next.kind, RegionKind::Section(_) | RegionKind::Kernel) {
            regions.push(region(RegionKind::Unmapped, gap, None, Vec::new()));
        }
        regions.push(next);
    }
    regions.reverse();
    AddressSpace { target: image.target, regions }
}

fn frames(process: &Process, most: usize) -> Vec<Entry> {
    let machine = process.machine();
    let top = machine.stack_range().end;
    let mut entries = vec![Entry::remark(
        process.initial_stack_pointer()..top,
        "argv and the environment".to_owned(),
    )];
    let calls = machine.calls();
    let levels: Vec<usize> =
        (1..=calls.len()).filter(|&level| calls[level - 1].is_user()).collect();
    let folded = most.div_ceil(2)..levels.len().saturating_sub(most / 2);
    for (index, &level) in levels
        .iter()
        .enumerate()
        .filter(|(index, _)| *index == folded.start || !folded.contains(index))
    {
        let low = calls.get(level).map_or(machine.stack_range().start, |inner| inner.return_slot);
        let range = low..calls[level - 1].return_slot;
        if folded.contains(&index) {
            entries.push(Entry::remark(range, count(folded.len() as u64, "more frame")));
            continue;
        }
        let frame = Activation::at_level(machine, level);
        let names: Vec<String> =
            frame.variables().iter().map(|local| local.variable.name.clone()).collect();
        let colon = if names.is_empty() { "" } else { ": " };
        entries.push(Entry::about(range, format!("{}{colon}{}", frame.name(), names.join(", "))));
    }
    entries
}

fn blocks_in(machine: &Machine, range: &Range<u64>) -> Entry {
    let blocks: Vec<_> =
        machine.blocks().into_iter().filter(|block| range.contains(&block.range.start)).collect();
    let bytes = blocks.iter().map(|block| block.range.end - block.range.start).sum();
    match blocks.len() {
        0 if range.is_empty() => {
            Entry::remark(range.clone(), "empty until malloc is called".to_owned())
        }
        0 => Entry::remark(range.clone(), "no block in use".to_owned()),
        number => Entry::about(
            range.clone(),
            format!("{} in use, {}", count(number as u64, "block"), count(bytes, "byte")),
        ),
    }
}

fn name_lines(names: &[&str], range: Range<u64>) -> Vec<Entry> {
    const MOST_LINES: usize = 4;
    let lines = names.chunks(NAMES_ON_A_LINE).take(MOST_LINES);
    let mut entries: Vec<Entry> =
        lines.map(|line| Entry::about(range.clone(), line.join(", "))).collect();
    let rest = names.len().saturating_sub(MOST_LINES * NAMES_ON_A_LINE);
    entries.extend((rest > 0).then(|| Entry::remark(range, format!("and {rest} more"))));
    entries
}

/// The user's symbols in sections of this kind, in order of address.
fn symbols(image: &Image, kind: SectionKind) -> Vec<(u64, &str)> {
    let mut symbols = Vec::new();
    for &Placed { module, section, .. } in image.placed.iter() {
        let module = &image.modules[module];
        if module.object.sections[section].kind != kind
            || module.object.language == Language::Library
        {
            continue;
        }
        let here =
            module.object.symbols.iter().zip(&module.symbol_addresses).filter(|(symbol, _)| {
                matches!(symbol.definition, Definition::At { section: its, .. } if its == section)
                    && (symbol.is_shown() || kind != SectionKind::Text)
                    && ![cc::LOOSE_FUNCTION, cc::RESULT_VARIABLE].contains(&&*symbol.name)
            });
        symbols.extend(here.map(|(symbol, &address)| (address, &*symbol.name)));
    }
    symbols.sort_unstable();
    symbols
}

fn section_entries(machine: &Machine, kind: SectionKind, most: usize) -> Vec<Entry> {
    let image = machine.image();
    let (mut symbols, extent) = (symbols(image, kind), image.extent(kind).unwrap_or_default());
    if kind == SectionKind::Text {
        return name_lines(&symbols.iter().map(|&(_, name)| name).collect::<Vec<_>>(), extent);
    }
    symbols.dedup_by_key(|&mut (address, _)| address);
    let rest = symbols.len().saturating_sub(most);
    let mut entries: Vec<Entry> =
        symbols.iter().take(most).filter_map(|&(address, _)| variable(machine, address)).collect();
    entries.extend((rest > 0).then(|| Entry::remark(extent.clone(), format!("and {rest} more"))));
    let remark = match (kind, entries.is_empty()) {
        (SectionKind::Bss, false) => Some("no initializer: zeroed when the program is loaded"),
        (_, true) => Some("only the linker's and libc's own"),
        _ => None,
    };
    entries.extend(remark.map(|remark| Entry::remark(extent, remark.to_owned())));
    entries
}

fn variable(machine: &Machine, address: u64) -> Option<Entry> {
    let places::Place { name, value, owner } = places::in_image(machine.image(), address)?;
    let mut text = value.line(machine);
    if let Some((cut, _)) = text.char_indices().nth(LONGEST_VALUE) {
        text.replace_range(cut.., "…");
    }
    let range = value.range();
    let bytes = range.clone().take(MOST_BYTES).filter_map(|at| machine.peek_integer(at, 1));
    let bytes = bytes.map(|byte| byte as u8).collect();
    if name.is_empty() {
        return Some(Entry { bytes, ..Entry::about(range, text) });
    }
    let is_c = machine.image().site(address)?.language() == Language::C;
    let declared = if is_c { value.types.declaration(value.ty, &name) } else { name };
    let name = owner.map_or(declared.clone(), |owner| format!("{declared} (in {owner})"));
    let held = value
        .types
        .is_pointer(value.ty)
        .then(|| machine.peek_integer(address, value.size() as usize));
    Some(match held.flatten().filter(|&held| held != 0) {
        Some(held) => Entry {
            value: format!("{held:#x}"),
            points_to: Some(held),
            bytes,
            ..Entry::about(range, name)
        },
        None => {
            Entry { simple_value: text.clone(), value: text, bytes, ..Entry::about(range, name) }
        }
    })
}
