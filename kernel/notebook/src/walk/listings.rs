//! The source and assembly that the player shows beside its pictures.

use diagram::player::Listing;
use inspect::listing::{ListedLine, listing, routines};
use program::object::Language;
use program::{Image, Location, Syntax};

/// A longer source is shown a page at a time.
const MOST_SOURCE_LINES: u32 = 400;

/// The listings that shots point into, made as they are first needed.
pub struct Listings<'a> {
    image: &'a Image,
    syntax: Syntax,
    pub all: Vec<Listing>,
    /// The first line of each page of source, and its listing.
    sources: Vec<(Location, usize)>,
    /// The addresses of each routine's instructions, and its listing.
    code: Vec<(Vec<u64>, usize)>,
}

impl<'a> Listings<'a> {
    pub fn new(image: &'a Image, syntax: Syntax) -> Listings<'a> {
        Listings { image, syntax, all: Vec::new(), sources: Vec::new(), code: Vec::new() }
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
        let mark = |(addresses, listing): &(Vec<u64>, usize)| {
            Some((*listing, addresses.binary_search(&pc).ok()?))
        };
        let site = self.image.site(pc).filter(|site| site.language() == Language::C)?;
        let is_listed = |(addresses, _): &(Vec<u64>, usize)| {
            addresses.first() <= Some(&pc) && Some(&pc) <= addresses.last()
        };
        if !self.code.iter().any(is_listed) {
            let routine = routines(self.image, site.module_index)
                .into_iter()
                .find(|it| it.code.contains(&pc))?;
            let lines = listing(self.image, &routine, self.syntax).lines.into_iter();
            let instructions = lines.filter_map(|line| match line {
                ListedLine::Instruction(it) => {
                    Some((it.address, (format!("{:>4}", format!("+{}", it.offset)), it.text)))
                }
                _ => None,
            });
            let (addresses, lines) = instructions.unzip();
            self.code.push((addresses, self.all.len()));
            self.all.push(Listing { title: format!("{}, compiled", routine.name), lines });
        }
        self.code.iter().find_map(mark)
    }
}
