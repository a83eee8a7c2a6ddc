//! A function's instructions, among the source lines that they came from.

use std::ops::Range;

use iced_x86::{Decoder, DecoderOptions, OpKind, Register};
use program::debug::{Function, Place, Role, Variable};
use program::image::{Module, Site};
use program::object::{Language, SectionKind};
use program::{Image, Location, Syntax, Target};
use rustc_hash::FxHashMap;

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
        let mut labelled = routines_from(module, number, start).peekable();
        let first = labelled.peek().map_or(start + section.size, |routine| routine.code.start);
        let unlabelled = Routine { name: object.name.clone(), code: start..first };
        routines.extend((first > start).then_some(unlabelled).into_iter().chain(labelled));
    }
    routines
}

/// One for each label of a section from an address on.
fn routines_from(module: &Module, section: usize, from: u64) -> impl Iterator<Item = Routine> {
    let end = module.section_addresses[section] + module.object.sections[section].size;
    let (_, later) = module.symbols_around(from.saturating_sub(1));
    let mut labels = (later.take_while(move |&(_, address)| address <= end))
        .filter(move |(symbol, _)| symbol.is_shown() && symbol.is_in(section))
        .peekable();
    std::iter::from_fn(move || {
        let (symbol, start) = labels.next()?;
        let next = labels.peek().map_or(end, |&(_, next)| next);
        let end = if symbol.size > 0 { next.min(start + symbol.size) } else { next };
        Some(Routine { name: symbol.name.clone(), code: start..end })
    })
}

pub fn routine_named(image: &Image, name: &str) -> Option<Routine> {
    let code = routine_at(image, image.address_of(name)?)?;
    Some(Routine { name: name.to_owned(), code })
}

/// The code of the routine that starts at a label. In assembly it takes in the labels after it
/// that it branches to or falls into.
pub fn routine_at(image: &Image, start: u64) -> Option<Range<u64>> {
    let site = image.site(start).filter(|site| site.section.kind == SectionKind::Text)?;
    let mut following = routines_from(site.module, site.section_index, start).map(|it| it.code);
    let mut end = following.find(|code| code.end > start)?.end;
    if !matches!(site.language(), Language::Assembly(_)) {
        return Some(start..end);
    }
    let mut instructions =
        asm::disassemble(image.target, Syntax::Intel, bytes(site), start, &|_| None).peekable();
    let (main, mut falls_through, mut furthest) = (image.address_of("main"), true, 0);
    for next in following {
        while let Some(instruction) = instructions.next_if(|it| it.address < end) {
            let text = instruction.text.to_lowercase();
            falls_through = !["ret", "jmp"].iter().any(|ending| text.starts_with(ending));
            let is_branch = !["call", "jmp"].iter().any(|other| text.starts_with(other));
            furthest = furthest.max(instruction.branch_target.filter(|_| is_branch).unwrap_or(0));
        }
        if next.start != end || main == Some(end) || !(falls_through || furthest >= end) {
            break;
        }
        end = next.end;
    }
    Some(start..end)
}

/// The code of the C function that holds an address.
pub fn function_code(site: Site) -> Option<Range<u64>> {
    let (function, start) = site.function()?;
    Some(start..start + site.module.object.symbols[function.symbol].size)
}

/// An address at or before this one where an instruction is sure to begin.
pub fn line_start(image: &Image, address: u64) -> Option<u64> {
    let site = image.site(address)?;
    Some(address - u64::from(site.offset - site.line()?.offset))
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
    let (function, function_start) = start.function().unzip();
    let (variables, function_start) =
        (by_offset(function), function_start.unwrap_or(start.address));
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
        let meaning = meaning(image, &variables, &bytes, (address - function_start) as u32);
        let text = instruction.text;
        let listed = ListedInstruction { address, offset, bytes, text, meaning };
        listing.lines.push(ListedLine::Instruction(listed));
    }
    listing
}

/// A function's named variables, by their offsets in its frame.
type Variables<'a> = FxHashMap<i32, Vec<&'a Variable>>;

fn by_offset(function: Option<&Function>) -> Variables<'_> {
    let mut variables = Variables::default();
    for variable in function.iter().flat_map(|function| &function.variables) {
        if let (Place::Frame(offset), Role::Local | Role::Parameter { .. }) =
            (variable.place, &variable.role)
        {
            variables.entry(offset).or_default().push(variable);
        }
    }
    variables.values_mut().for_each(|sharers| sharers.sort_by_key(|it| it.scope.start));
    variables
}

fn meaning(image: &Image, variables: &Variables, bytes: &[u8], offset: u32) -> Option<String> {
    let bitness = (image.target != Target::Cs107).then_some(8 * image.target.word() as u32)?;
    let instruction = Decoder::new(bitness, bytes, DecoderOptions::NONE).decode();
    if matches!(instruction.memory_base(), Register::RBP | Register::EBP) {
        let sharers = variables.get(&(instruction.memory_displacement32() as i32))?;
        // Those that share a slot have scopes that follow one another.
        let found = sharers.get(sharers.partition_point(|it| it.scope.end <= offset));
        let found = found.filter(|variable| variable.scope.contains(&offset));
        return found.or(sharers.first()).map(|variable| variable.name.clone());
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
