//! Makes the object: symbols, fields that can be filled in now, and relocations for the rest.

use program::object::{
    Binding, Definition, Language, Line, Relocation, RelocationKind, Section, Symbol,
};
use program::{Built, Diagnostic, Object};

use super::Builder;
use super::draft::{Draft, Fixup};
use super::labels::Meaning;
use crate::instruction::{Label, Value, Via};

/// The object's language is `Library` and it has no debug unit: the caller sets both.
#[derive(Debug)]
pub struct Finished {
    pub object: Object,
    places: Vec<Place>,
    symbols: Vec<Option<usize>>,
}

/// What a label came to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    Elsewhere,
    Number(i64),
    At { section: usize, offset: i64 },
}

impl Finished {
    /// Where a bound label lies in its section.
    pub fn offset(&self, label: Label) -> u64 {
        match self.places[label.0 as usize] {
            Place::At { offset, .. } => offset as u64,
            place => panic!("only a bound label has an offset, and this is {place:?}"),
        }
    }

    /// The index among the object's symbols of a label made by [`Builder::symbol`].
    pub fn symbol(&self, label: Label) -> usize {
        self.symbols[label.0 as usize].expect("the label has a name")
    }
}

#[derive(Debug, thiserror::Error)]
enum FieldError {
    #[error("a symbol here is defined in terms of itself, or of too many other labels")]
    Circular,
    #[error("labels in different sections cannot be subtracted from each other")]
    AcrossSections,
    #[error("the target is {0} bytes away, and this jump reaches only from -128 to 127")]
    TooFar(i64),
    #[error("the value {0} does not fit in its field of {1} bits")]
    TooLarge(i64, u8),
}

/// The object's symbols, as they are gathered.
struct Table {
    symbols: Vec<Symbol>,
    indices: Vec<Option<usize>>,
}

impl Builder {
    pub fn finish(mut self) -> Built<Finished> {
        let places = self.lay_out();
        self.finish_with(places)
    }

    /// Settles every label, and gives their places in order.
    pub(crate) fn lay_out(&mut self) -> Vec<Place> {
        (0..self.drafts.len()).for_each(|section| self.size_gaps(section));
        self.all_labels().map(|label| self.place(label.into())).collect()
    }

    pub(crate) fn finish_with(mut self, places: Vec<Place>) -> Built<Finished> {
        for (section, draft) in self.drafts.iter().enumerate() {
            if draft.offset_of(self.end_of(section)) > draft.limit() {
                self.diagnostics.push(Diagnostic::error(None, draft.too_large()));
            }
        }
        if self.diagnostics.iter().any(Diagnostic::is_error) {
            return Built::failed(self.diagnostics);
        }

        let mut table = Table { symbols: Vec::new(), indices: vec![None; self.labels.len()] };
        for label in self.all_labels().filter(|&label| self.info(label).is_listed) {
            self.symbol_index(label, &mut table);
        }
        for section in 0..self.drafts.len() {
            self.fill_gaps(section);
            for fixup in std::mem::take(&mut self.drafts[section].fixups) {
                if let Err(error) = self.settle(&fixup, &mut table) {
                    let span = fixup.location.map(|location| location.span());
                    self.diagnostics.push(Diagnostic::error(span, error.to_string()));
                }
            }
        }
        let object = Object {
            name: self.name,
            target: self.target,
            language: Language::Library,
            sections: self.drafts.into_iter().map(Draft::into_section).collect(),
            symbols: table.symbols,
            debug: None,
        };
        Built::new(Finished { object, places, symbols: table.indices }, self.diagnostics)
    }

    fn place(&self, value: Value) -> Place {
        let Some(value) = self.expand(value) else { return Place::Elsewhere };
        let bound = |label: Label| {
            let position = self.position_of(label)?;
            Some((position.section, self.drafts[position.section].offset_of(position) as i64))
        };
        match (value.label.map(bound), value.minus.map(bound)) {
            (None, None) => Place::Number(value.addend),
            (Some(Some((section, offset))), None) => {
                Place::At { section, offset: offset.wrapping_add(value.addend) }
            }
            (Some(Some((section, to))), Some(Some((other, from)))) if section == other => {
                Place::Number((to - from).wrapping_add(value.addend))
            }
            _ => Place::Elsewhere,
        }
    }

    fn symbol_of(&self, label: Label) -> Symbol {
        let info = self.info(label);
        let definition = match (info.meaning, self.place(label.into())) {
            (Meaning::Common { align }, _) => Definition::Common { align },
            (_, Place::Elsewhere) => Definition::Undefined,
            (_, Place::Number(number)) => Definition::Absolute(number),
            (_, Place::At { section, offset }) => Definition::At { section, offset: offset as u64 },
        };
        let binding = match info.binding {
            Some(Binding::Weak) => Binding::Weak,
            _ if definition == Definition::Undefined => Binding::Global,
            binding => binding.unwrap_or(Binding::Local),
        };
        let size = match info.size.map(|size| self.place(size)) {
            Some(Place::Number(size)) => size.max(0) as u64,
            _ => 0,
        };
        let name = if info.name.is_empty() { format!(".L{}", label.0) } else { info.name.clone() };
        Symbol { name, binding, definition, size, location: info.location.clone() }
    }

    fn symbol_index(&self, label: Label, table: &mut Table) -> usize {
        let make = || push(&mut table.symbols, self.symbol_of(label));
        *table.indices[label.0 as usize].get_or_insert_with(make)
    }

    fn settle(&mut self, fixup: &Fixup, table: &mut Table) -> Result<(), FieldError> {
        let section = fixup.at.section;
        let field = self.drafts[section].offset_of(fixup.at) as i64;
        let mut value = self.expand(fixup.value).ok_or(FieldError::Circular)?;
        let mut relative = fixup.relative;
        match self.place(value) {
            Place::Number(number) if !relative => return self.fill(fixup, field, number),
            Place::Number(number) => value = number.into(),
            _ => {}
        }
        if let Some(minus) = value.minus.take() {
            match self.place(minus.into()) {
                Place::At { section: other, offset } if other == section && !relative => {
                    (value, relative) = (value.plus(field - offset), true);
                }
                _ => return Err(FieldError::AcrossSections),
            }
        }
        let kind = match value.via {
            Via::Direct | Via::Plt if relative => RelocationKind::Relative,
            Via::Direct | Via::Plt => RelocationKind::Absolute,
            Via::GotPcRel => RelocationKind::GotSlotRelative,
            Via::Got => RelocationKind::GotSlotOffset,
            Via::GotOff => RelocationKind::GotOffset,
        };
        // The linker may put another definition in the place of one that is not local.
        let binding = value.label.and_then(|label| self.binding_of(label));
        let is_open = binding.is_some_and(|binding| binding != Binding::Local) && fixup.size > 1;
        if let Place::At { section: other, offset } = self.place(value)
            && (other, kind, is_open) == (section, RelocationKind::Relative, false)
        {
            return self.fill(fixup, field, offset - field);
        }
        let symbol = match value.label {
            Some(label) => self.symbol_index(label, table),
            None => push(&mut table.symbols, address_zero()),
        };
        let (offset, size, addend) = (field as u32, fixup.size, value.addend);
        if !self.drafts[section].is_bss() {
            let relocations = &mut self.drafts[section].section.relocations;
            relocations.push(Relocation { offset, size, kind, symbol, addend });
        }
        Ok(())
    }

    fn fill(&mut self, fixup: &Fixup, field: i64, number: i64) -> Result<(), FieldError> {
        let (field, size) = (field as usize, usize::from(fixup.size));
        if fixup.relative && size == 1 && i8::try_from(number).is_err() {
            return Err(FieldError::TooFar(number));
        }
        if size < 8 && !matches!(number >> (8 * size), 0 | -1) {
            return Err(FieldError::TooLarge(number, 8 * fixup.size));
        }
        let bytes = &mut self.drafts[fixup.at.section].section.bytes;
        if let Some(bytes) = bytes.get_mut(field..field + size) {
            bytes.copy_from_slice(&number.to_le_bytes()[..size]);
        }
        Ok(())
    }
}

fn push(symbols: &mut Vec<Symbol>, symbol: Symbol) -> usize {
    symbols.push(symbol);
    symbols.len() - 1
}

/// What a jump to a plain number is relocated against.
fn address_zero() -> Symbol {
    let definition = Definition::Absolute(0);
    Symbol { name: String::new(), binding: Binding::Local, definition, size: 0, location: None }
}

impl Draft {
    fn into_section(mut self) -> Section {
        let lines = std::mem::take(&mut self.lines).into_iter();
        let lines = lines.map(|(at, line)| Line { offset: self.offset_of(at) as u32, ..line });
        let lines = lines.collect();
        let marks =
            self.marks.iter().map(|&(at, mark)| (self.offset_of(at) as u32, mark)).collect();
        let size = self.section.size + self.gaps.last().map_or(0, |gap| gap.total);
        self.section.relocations.sort_by_key(|relocation| relocation.offset);
        Section { size, lines, marks, ..self.section }
    }
}
