//! Labels and symbols: their names, definitions and bindings.

use program::Location;
use program::object::Binding;

use super::{Builder, Position};
use crate::instruction::{Label, Value};

/// How many equates may lead from one to the next.
const MAX_EQUATE_DEPTH: usize = 64;

#[derive(Default)]
pub(super) struct LabelInfo {
    pub name: String,
    pub meaning: Meaning,
    /// Absent unless it was declared.
    pub binding: Option<Binding>,

    /// Stands among the object's symbols even if nothing is relocated against it.
    pub is_listed: bool,
    pub size: Option<Value>,
    pub location: Option<Location>,
}

#[derive(Clone, Copy, Default)]
pub(super) enum Meaning {
    #[default]
    Undefined,
    At(Position),
    Equal(Value),
    Common {
        align: u64,
    },
}

impl Builder {
    /// A new label with no name.
    pub fn label(&mut self) -> Label {
        self.labels.push(LabelInfo::default());
        Label(self.labels.len() as u32 - 1)
    }

    /// The label with this name. It is local if bound, and left to the linker if not.
    pub fn symbol(&mut self, name: &str) -> Label {
        let label = self.unlisted_symbol(name);
        self.info_mut(label).is_listed = true;
        label
    }

    pub fn bind(&mut self, label: Label) {
        self.bind_at(label, self.position());
    }

    /// A new label, bound here.
    pub fn here(&mut self) -> Label {
        let label = self.label();
        self.bind(label);
        label
    }

    pub fn is_defined(&self, label: Label) -> bool {
        !matches!(self.info(label).meaning, Meaning::Undefined)
    }

    pub fn set_binding(&mut self, label: Label, binding: Binding) {
        self.info_mut(label).binding = Some(binding);
    }

    /// Gives a symbol the size from where it was bound to here.
    pub fn end_symbol(&mut self, label: Label) {
        let end = self.here();
        self.set_size(label, Value::difference(end, label));
    }

    /// Makes a label stand for a number, or for another label plus a number.
    pub fn equate(&mut self, label: Label, value: impl Into<Value>) {
        let value = value.into();
        self.note_use(value);
        self.define(label, Meaning::Equal(value));
    }

    pub fn common(&mut self, label: Label, size: u64, align: u64) {
        self.define(label, Meaning::Common { align });
        self.set_binding(label, Binding::Global);
        self.set_size(label, (size as i64).into());
    }

    pub(crate) fn unlisted_symbol(&mut self, name: &str) -> Label {
        self.find_symbol(name).unwrap_or_else(|| {
            let label = self.label();
            self.info_mut(label).name = name.to_owned();
            self.names.insert(name.to_owned(), label);
            label
        })
    }

    pub(crate) fn find_symbol(&self, name: &str) -> Option<Label> {
        self.names.get(name).copied()
    }

    pub(crate) fn all_labels(&self) -> impl Iterator<Item = Label> + use<> {
        (0..self.labels.len() as u32).map(Label)
    }

    pub(crate) fn name_of(&self, label: Label) -> &str {
        &self.info(label).name
    }

    pub(crate) fn binding_of(&self, label: Label) -> Option<Binding> {
        self.info(label).binding
    }

    pub(crate) fn location_of(&self, label: Label) -> Option<&Location> {
        self.info(label).location.as_ref()
    }

    pub(crate) fn position_of(&self, label: Label) -> Option<Position> {
        match self.info(label).meaning {
            Meaning::At(position) => Some(position),
            _ => None,
        }
    }

    pub(crate) fn bind_at(&mut self, label: Label, position: Position) {
        self.define(label, Meaning::At(position));
    }

    pub(crate) fn set_size(&mut self, label: Label, size: Value) {
        self.info_mut(label).size = Some(size);
    }

    pub(super) fn info(&self, label: Label) -> &LabelInfo {
        &self.labels[label.0 as usize]
    }

    pub(super) fn info_mut(&mut self, label: Label) -> &mut LabelInfo {
        &mut self.labels[label.0 as usize]
    }

    fn define(&mut self, label: Label, meaning: Meaning) {
        let location = if self.name_of(label).is_empty() { None } else { self.location() };
        let info = self.info_mut(label);
        (info.meaning, info.location) = (meaning, location);
    }

    pub(super) fn note_use(&mut self, value: Value) {
        if let Some(label) = value.label
            && self.info(label).location.is_none()
            && !self.name_of(label).is_empty()
        {
            self.info_mut(label).location = self.location();
        }
    }

    /// The value with every equate replaced by what it stands for; `None` if they go in a circle.
    pub(super) fn expand(&self, mut value: Value) -> Option<Value> {
        let equate = |label: Option<Label>| match self.info(label?).meaning {
            Meaning::Equal(value) => Some(value),
            _ => None,
        };
        for _ in 0..MAX_EQUATE_DEPTH {
            if let Some(inner) = equate(value.label) {
                if inner.minus.is_some() && value.minus.is_some() {
                    return None;
                }
                let minus = inner.minus.or(value.minus);
                value = Value { label: inner.label, minus, ..value }.plus(inner.addend);
            } else if let Some(inner) = equate(value.minus) {
                if inner.minus.is_some() {
                    return None;
                }
                value = Value { minus: inner.label, ..value }.plus(inner.addend.wrapping_neg());
            } else {
                return Some(value);
            }
        }
        None
    }
}
