//! A function's instructions, among the source lines that they came from.

use std::ops::Range;

use iced_x86::{Decoder, DecoderOptions, OpKind, Register};
use program::debug::{Function, Place, Role};
use program::image::Site;
use program::object::{Definition, Language, SectionKind, Symbol};
use program::{Image, Location, Syntax, Target};

#[derive(Clone, Debug)]
pub struct Routine {
    pub name: String,
    pub code: Range<u64>,
}

#[derive(Clone, Debug)]
pub struct Listing {
    pub name: String,
    pub lines: Vec<ListedLine>,
}

#[derive(Clone, Debug)]
pub enum ListedLine {
    Source(Location),
    Label(String),
    Instruction(ListedInstruction),
}

#[derive(Clone, Debug)]
pub struct ListedInstruction {
    pub address: u64,
    /// From the start of the routine.
    pub offset: u64,
    pub bytes: Vec<u8>,
    pub text: String,
    /// The variable or string that an operand stands for.
    pub meaning: Option<String>,
}

/// `main`, `table+8`, `printf@plt`
pub fn place_name(image: &Image, address: u64) -> Option<String> {
    match image.site(address)?.symbol()? {
        (symbol, 0) => Some(symbol.name.clone()),
        (symbol, past) if symbol.size == 0 || past < symbol.size => {
            Some(format!("{}+{past}", symbol.name))
        }
        _ => None,
    }
}

/// A module's C functions. In assembly, where any label may be either a routine or a place in
/// one, each label begins one.
pub fn routines(image: &Image, module: usize) -> Vec<Routine> {
    let module = &image.modules[module];
    let object = &module.object;
    let mut routines: Vec<Routine> = Vec::new();
    for (number, section) in object.sections.iter().enumerate() {
        if section.kind != SectionKind::Text || section.size == 0 {
            continue;
        }
        let start = module.section_addresses[number];
        let mut labels: Vec<(u64, &Symbol)> = (object.symbols.iter().zip(&module.symbol_addresses))
            .filter(|(symbol, _)| symbol.is_shown())
            .filter(|(s, _)| matches!(s.definition, Definition::At { section, .. } if section == number))
            .map(|(symbol, &address)| (address, symbol))
            .collect();
        labels.sort_by_key(|&(address, _)| address);
        let mut labels: Vec<(u64, &str, u64)> = labels
            .into_iter()
            .map(|(address, symbol)| (address, &*symbol.name, symbol.size))
            .collect();
        if labels.first().is_none_or(|&(address, ..)| address > start) {
            labels.insert(0, (start, &object.name, 0));
        }
        let ends =
            labels.iter().skip(1).map(|&(address, ..)| address).chain([start + section.size]);
        routines.extend(labels.iter().zip(ends).map(|(&(address, name, size), end)| Routine {
            name: name.to_owned(),
            code: address..if size > 0 { end.min(address + size) } else { end },
        }));
    }
    routines
}

/// The routine of this name. In assembly it takes in the labels after it that it jumps to or
/// falls into.
pub fn routine_named(image: &Image, name: &str) -> Option<Routine> {
    let start = image.address_of(name)?;
    let site = image.site(start).filter(|site| site.section.kind == SectionKind::Text)?;
    let is_called = |address| image.address_of("main") == Some(address);
    let mut following =
        routines(image, site.module_index).into_iter().filter(|r| r.code.start >= start);
    let mut end = following.by_ref().map(|routine| routine.code.end).find(|&end| end > start)?;
    if matches!(site.language(), Language::Assembly(_)) {
        for next in following {
            if next.code.start != end || is_called(end) || !leads_on(site, end) {
                break;
            }
            end = next.code.end;
        }
    }
    Some(Routine { name: name.to_owned(), code: start..end })
}

/// Whether the code from `site` up to `end` falls or branches past `end`.
fn leads_on(site: Site, end: u64) -> bool {
    let target = site.module.object.target;
    let mut falls_through = true;
    let instructions =
        asm::disassemble(target, Syntax::Intel, bytes(site), site.address, &|_| None);
    for instruction in instructions.take_while(|instruction| instruction.address < end) {
        let text = instruction.text.to_lowercase();
        falls_through = !["ret", "jmp"].iter().any(|ending| text.starts_with(ending));
        let is_branch = !["call", "jmp"].iter().any(|other| text.starts_with(other));
        if is_branch && instruction.branch_target.is_some_and(|target| target >= end) {
            return true;
        }
    }
    falls_through
}

/// To the end of the section, where CS107 keeps its constants.
fn bytes(site: Site<'_>) -> &[u8] {
    &site.module.contents[site.section_index][site.offset as usize..]
}

pub fn listing(image: &Image, routine: &Routine, syntax: Syntax) -> Listing {
    let mut listing = Listing { name: routine.name.clone(), lines: Vec::new() };
    let Some(start) = image.site(routine.code.start).filter(|_| !routine.code.is_empty()) else {
        return listing;
    };
    let code = bytes(start);
    let function = start.function().map(|(function, _)| function);
    let names = |address| place_name(image, address);
    let (_, later) = start.module.symbols_around(start.address);
    let mut labels =
        later.filter(|(it, _)| it.is_shown() && it.is_in(start.section_index)).peekable();
    let mut shown: Option<&Location> = None;
    let instructions = asm::disassemble(image.target, syntax, code, start.address, &names);
    for instruction in instructions.take_while(|instruction| instruction.address < routine.code.end)
    {
        let (address, offset) = (instruction.address, instruction.address - start.address);
        while let Some((label, at)) = labels.next_if(|&(_, at)| at <= address) {
            listing.lines.extend((at == address).then(|| ListedLine::Label(label.name.clone())));
        }
        if let Some(location) = image.location(address).filter(|_| function.is_some())
            && shown.replace(location) != Some(location)
        {
            listing.lines.push(ListedLine::Source(location.clone()));
        }
        let bytes = code[offset as usize..][..instruction.length].to_vec();
        let meaning = meaning(image, function, &bytes, offset as u32);
        let text = instruction.text;
        let listed = ListedInstruction { address, offset, bytes, text, meaning };
        listing.lines.push(ListedLine::Instruction(listed));
    }
    listing
}

fn meaning(
    image: &Image,
    function: Option<&Function>,
    bytes: &[u8],
    offset: u32,
) -> Option<String> {
    let bitness = (image.target != Target::Cs107).then_some(8 * image.target.word() as u32)?;
    let instruction = Decoder::new(bitness, bytes, DecoderOptions::NONE).decode();
    if matches!(instruction.memory_base(), Register::RBP | Register::EBP) {
        let place = Place::Frame(instruction.memory_displacement32() as i32);
        let mut variables = function?.variables.iter().filter(|variable| {
            variable.place == place && matches!(variable.role, Role::Local | Role::Parameter { .. })
        });
        let found = variables.clone().find(|variable| variable.scope.contains(&offset));
        return found.or(variables.next()).map(|variable| variable.name.clone());
    }
    let is_address = |kind| matches!(kind, OpKind::Immediate32 | OpKind::Immediate32to64);
    instruction
        .op_kinds()
        .any(is_address)
        .then(|| string_at(image, instruction.immediate32().into()))?
}

pub(crate) fn string_at(image: &Image, address: u64) -> Option<String> {
    const LONGEST: usize = 32;
    let site = image.site(address).filter(|site| site.section.kind == SectionKind::Rodata)?;
    let text = std::ffi::CStr::from_bytes_until_nul(bytes(site)).ok()?.to_str().ok()?;
    let shown: String = text.chars().take(LONGEST).collect();
    let is_text =
        !text.is_empty() && !text.contains(|c: char| c.is_control() && !c.is_whitespace());
    is_text.then(|| format!("{shown:?}{}", if shown.len() < text.len() { "…" } else { "" }))
}
