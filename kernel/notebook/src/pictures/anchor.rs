//! Ties a `@show` comment to the code that it stands by.

use std::ops::RangeInclusive;
use std::sync::Arc;

use program::Object;
use program::object::{Language, SectionKind};

use crate::cell::markers::Show;

/// Each holds lines of the comment's source.
#[derive(Clone, Copy, PartialEq)]
pub enum Anchor {
    /// The comment is on a line of code, and each time that the line is entered is a pass.
    On(u32),
    Before(u32),
    /// The comment ends a block, whose last statement has code from this line on.
    After(u32),
}

impl Anchor {
    /// One for each of a source's comments, if it has code beside it. The objects must hold all of
    /// the source's code: a later cell links only the functions that it uses.
    pub fn of_each<'a>(
        shows: &[Show],
        objects: impl IntoIterator<Item = &'a Arc<Object>>,
    ) -> Vec<Option<Anchor>> {
        let Some(source) = shows.first().map(|it| &it.location.source) else { return Vec::new() };
        let (mut lines, mut is_c) = (Vec::new(), false);
        for object in objects {
            let code = object.sections.iter().filter(|section| section.kind == SectionKind::Text);
            for entry in code.flat_map(|section| &section.lines) {
                if entry.starts_statement && Arc::ptr_eq(&entry.location.source, source) {
                    lines.push(entry.location.line);
                    is_c = object.language == Language::C;
                }
            }
        }
        lines.sort_unstable();
        let outline = is_c.then(|| cc::Outline::of(source));
        let anchor = |show: &Show| {
            program::interrupt::poll();
            Anchor::at(show.location.line, &lines, outline.as_ref())
        };
        shows.iter().map(anchor).collect()
    }

    fn at(line: u32, code: &[u32], outline: Option<&cc::Outline>) -> Option<Anchor> {
        let (above, below) = code.split_at(code.partition_point(|&other| other <= line));
        let (last, next) = (above.last().copied(), below.first().copied());
        if last == Some(line) {
            return Some(Anchor::On(line));
        }
        let Some(block) = outline.map(|outline| outline.block_around(line)) else {
            return next.map(Anchor::Before).or(last.map(Anchor::After));
        };
        next.filter(|next| block.rest.contains(next)).map(Anchor::Before).or_else(|| {
            let statement = block.statements.into_iter().rfind(|&start| Some(start) <= last)?;
            above.iter().copied().find(|&line| line >= statement).map(Anchor::After)
        })
    }

    /// The lines that control enters for a pass of the comment on line `comment`.
    pub fn lines(self, comment: u32) -> RangeInclusive<u32> {
        match self {
            Anchor::On(line) | Anchor::Before(line) => line..=line,
            Anchor::After(first) => first..=comment,
        }
    }
}
