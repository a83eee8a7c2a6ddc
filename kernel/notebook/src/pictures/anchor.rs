//! Ties a `@show` comment to the code that it stands by.

use std::ops::{Range, RangeInclusive};
use std::sync::Arc;

use program::object::{Definition, Language, SectionKind};
use program::{Object, Source};

use crate::cell::markers::Show;

/// Each holds a line of the comment's source.
#[derive(Clone, Copy, PartialEq)]
pub enum Anchor {
    /// The comment is on a line of code, and each time that the line is entered is a pass.
    On(u32),
    Before(u32),
    /// The comment follows a statement that has code from this line on.
    After(u32),
}

/// The lines of one source on which statements begin, in order.
#[derive(Default)]
struct Code {
    all: Vec<u32>,
    /// Of a cell's loose statements.
    loose: Vec<u32>,
    is_c: bool,
}

impl Code {
    fn of<'a>(source: &Arc<Source>, objects: impl IntoIterator<Item = &'a Arc<Object>>) -> Code {
        let mut code = Code::default();
        for object in objects {
            let sections = object.sections.iter().enumerate();
            for (index, section) in sections.filter(|(_, it)| it.kind == SectionKind::Text) {
                let loose = loose_statements(object, index);
                for entry in &section.lines {
                    if entry.starts_statement && Arc::ptr_eq(&entry.location.source, source) {
                        let (line, offset) = (entry.location.line, u64::from(entry.offset));
                        code.all.push(line);
                        code.loose.extend(loose.contains(&offset).then_some(line));
                        code.is_c = object.language == Language::C;
                    }
                }
            }
        }
        code.all.sort_unstable();
        code.loose.sort_unstable();
        code
    }
}

fn loose_statements(object: &Object, in_section: usize) -> Range<u64> {
    let mut functions = object.debug.iter().flat_map(|unit| &unit.functions);
    let Some(function) = functions.find(|it| it.name == cc::LOOSE_FUNCTION) else { return 0..0 };
    match object.symbols[function.symbol].definition {
        Definition::At { section, offset } if section == in_section => {
            offset + u64::from(function.body.start)..offset + u64::from(function.body.end)
        }
        _ => 0..0,
    }
}

/// The lines up to this one, and those below it.
fn split(lines: &[u32], line: u32) -> (&[u32], &[u32]) {
    lines.split_at(lines.partition_point(|&other| other <= line))
}

impl Anchor {
    /// One for each of a source's comments, if it has code beside it. The objects must hold all of
    /// the source's code: a later cell links only the functions that it uses.
    pub fn of_each<'a>(
        shows: &[Show],
        objects: impl IntoIterator<Item = &'a Arc<Object>>,
    ) -> Vec<Option<Anchor>> {
        let Some(source) = shows.first().map(|it| &it.location.source) else { return Vec::new() };
        let code = Code::of(source, objects);
        let outline = code.is_c.then(|| cc::Outline::of(source));
        let anchor = |show: &Show| {
            program::interrupt::poll();
            match (show.location.line, &outline) {
                (line, _) if code.all.binary_search(&line).is_ok() => Some(Anchor::On(line)),
                (line, Some(outline)) => Anchor::in_c(line, &code, outline),
                (line, None) => Anchor::in_assembly(line, &code.all, source),
            }
        };
        shows.iter().map(anchor).collect()
    }

    fn in_c(line: u32, code: &Code, outline: &cc::Outline) -> Option<Anchor> {
        let gap = outline.gap_after(line);
        let is_loose = gap.is_outside_blocks && !code.loose.is_empty();
        let (above, below) = split(if is_loose { &code.loose } else { &code.all }, line);
        let last = above.last().copied();
        if gap.within.is_some() && gap.within <= last {
            return last.map(Anchor::On);
        }
        let before = below.first().copied().filter(|it| gap.rest.contains(it)).map(Anchor::Before);
        let statement = gap.statements.into_iter().rfind(|&start| Some(start) <= last);
        let first = statement.and_then(|start| above.iter().copied().find(|&line| line >= start));
        let after = first.map(Anchor::After);
        if gap.precedes_a_join { after.or(before) } else { before.or(after) }
    }

    /// Other paths join at a label, and loose instructions end at one.
    fn in_assembly(line: u32, code: &[u32], source: &Source) -> Option<Anchor> {
        let (above, below) = split(code, line);
        let (last, next) = (above.last().copied(), below.first().copied());
        let words = |line| source.line(line).split_whitespace();
        let is_label = |line| words(line).next().is_some_and(|word| word.ends_with(':'));
        let goes_on = |line| {
            let mnemonic = words(line).find(|word| !word.ends_with(':')).unwrap_or_default();
            !["ret", "jmp"].iter().any(|stem| mnemonic.to_lowercase().starts_with(stem))
        };
        let precedes_a_join = last
            .is_some_and(|last| goes_on(last) && !(last + 1..=line).any(is_label))
            && next.is_some_and(|next| (line + 1..=next).any(is_label));
        next.filter(|_| !precedes_a_join).map(Anchor::Before).or(last.map(Anchor::After))
    }

    /// The lines that control enters for a pass of the comment on line `comment`.
    pub fn lines(self, comment: u32) -> RangeInclusive<u32> {
        match self {
            Anchor::On(line) | Anchor::Before(line) => line..=line,
            Anchor::After(first) => first..=comment,
        }
    }
}
