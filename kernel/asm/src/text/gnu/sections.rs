//! GNU's section directives.

use program::object::SectionKind;

use super::{Gnu, macho};
use crate::text::lexer::Tokens;
use crate::text::problem::Parsed;
use crate::text::sections::Attributes;

impl Gnu<'_, '_> {
    /// section = name ["," flags ["," type ...]] | segment "," name ...
    pub(super) fn section(&mut self, tokens: &mut Tokens) -> Parsed<()> {
        if tokens.at_end() {
            return Err(tokens.peek().unexpected("a section's name"));
        }
        let parts: Vec<&str> = tokens.rest().split(',').map(str::trim).collect();
        self.previous_section = Some(self.assembler.bookmark());
        if let [segment, name, ..] = parts[..]
            && let Some(name) = macho::section_name(segment, name)
        {
            return Ok(self.assembler.open_section(name, Attributes::default())?);
        }
        // With no flags of its own, a usual name keeps its usual ones.
        let flags = parts.get(1).filter(|flags| flags.starts_with('"'));
        let attributes = Attributes {
            write: flags.and_then(|flags| flags.contains('w').then_some(true)),
            execute: flags.and_then(|flags| flags.contains('x').then_some(true)),
            is_empty: parts.get(2).and_then(|kind| kind.ends_with("nobits").then_some(true)),
        };
        Ok(self.assembler.open_section(parts[0].trim_matches('"'), attributes)?)
    }

    pub(super) fn usual_section(&mut self, kind: SectionKind, tokens: &mut Tokens) -> Parsed<()> {
        self.previous_section = Some(self.assembler.bookmark());
        let name = match if tokens.at_end() { 0 } else { self.assembler.count(tokens)? } {
            0 => kind.name().to_owned(),
            subsection => format!("{}.{subsection}", kind.name()),
        };
        Ok(self.assembler.open_section(&name, Attributes::default())?)
    }

    pub(super) fn previous_section(&mut self) {
        if let Some(previous) = self.previous_section.replace(self.assembler.bookmark()) {
            self.assembler.return_to(previous);
        }
    }

    /// Mach-O's `.zerofill segment, section, name, size, power`.
    pub(super) fn zero_fill(&mut self, tokens: &mut Tokens) -> Parsed<()> {
        tokens.nth(2);
        if !tokens.eat(",") {
            return Ok(());
        }
        let label = self.symbol(tokens)?;
        tokens.expect("`,`")?;
        let size = self.assembler.count(tokens)?;
        let alignment = if tokens.eat(",") { self.alignment(true, tokens)? } else { 1 };
        Ok(self.assembler.reserve_in_bss(label, size, alignment)?)
    }
}
