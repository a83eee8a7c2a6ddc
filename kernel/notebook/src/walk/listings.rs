//! The source and assembly that the player shows beside its pictures.

use std::collections::HashMap;

use diagram::player::Listing;
use inspect::listing::{ListedLine, Routine, function_code, line_start, listing};
use program::{Image, Location, Syntax};

/// A longer source is shown a page at a time.
const MOST_SOURCE_LINES: u32 = 400;
/// And so is a longer function's code.
const MOST_CODE_BYTES: u64 = 8192;

/// The listings that shots point into, made as they are first needed.
pub struct Listings<'a> {
    image: &'a Image,
    syntax: Syntax,
    pub all: Vec<Listing>,
    /// The first line of each page of source, and its listing.
    sources: Vec<(Location, usize)>,
    /// For the start of each page of code, its instructions' addresses and its listing.
    code: HashMap<u64, (Vec<u64>, usize)>,
}

impl<'a> Listings<'a> {
    pub fn new(image: &'a Image, syntax: Syntax) -> Listings<'a> {
        Listings { image, syntax, all: Vec::new(), sources: Vec::new(), code: HashMap::new() }
    }

    pub fn source_mark(&mut self, pc: u64) -> Option<(usize, usize)> {
        let Location { source, line } = self.image.location(pc)?;
        let index = (line - 1) % MOST_SOURCE_LINES;
        let first = Location { source: source.clone(), line: line - index };
        if !self.sources.iter().any(|(known, _)| *known == first) {
            let numbers = (first.line..=source.line_of(source.text.trim_end().len()).max(*line))
                .take(MOST_SOURCE_LINES as usize);
            let lines = numbers
                .map(|number| (format!("{number:3}"), source.line(number).to_owned()))
                .collect();
            self.sources.push((first.clone(), self.all.len()));
            self.all.push(Listing { title: source.name.clone(), lines });
        }
        self.sources
            .iter()
            .find(|(known, _)| *known == first)
            .map(|&(_, listing)| (listing, index as usize))
    }

    /// Assembly is its own source, and needs no second listing.
    pub fn assembly_mark(&mut self, pc: u64) -> Option<(usize, usize)> {
        let site = self.image.site(pc)?;
        let (name, code) = (&site.function()?.0.name, function_code(site)?);
        let page = pc - (pc - code.start) % MOST_CODE_BYTES;
        let (addresses, index) = self.code.entry(page).or_insert_with(|| {
            let start = line_start(self.image, page).unwrap_or(0).max(code.start);
            let end = code.end.min(page + MOST_CODE_BYTES);
            let routine = Routine { name: name.clone(), code: start..end };
            let lines = listing(self.image, &routine, self.syntax).lines.into_iter();
            let instructions = lines.filter_map(|line| {
                let ListedLine::Instruction(it) = line else { return None };
                let offset = format!("+{}", it.address - code.start);
                Some((it.address, (format!("{offset:>4}"), it.text)))
            });
            let (addresses, lines) = instructions.unzip();
            self.all.push(Listing { title: format!("{name}, compiled"), lines });
            (addresses, self.all.len() - 1)
        });
        Some((*index, addresses.binary_search(&pc).ok()?))
    }
}
