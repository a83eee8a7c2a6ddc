//! Names in assembly text: labels, equates, and what is assumed of those defined further on.

use rustc_hash::FxHashMap;

use super::assembler::Assembler;
use super::problem::Problem;
use super::sum::Sum;
use crate::builder::{Builder, Place, Position};
use crate::instruction::Label;

/// Where a pass put each name.
#[derive(Default)]
pub struct Layout(FxHashMap<String, Place>);

#[derive(Clone, Copy)]
enum Guess {
    NotNumber,
    Is(Place),
}

#[derive(Default)]
pub struct Symbols {
    equates: FxHashMap<Label, Sum>,
    guesses: FxHashMap<Label, Guess>,
    /// How often each numeric label has been defined.
    numeric: FxHashMap<u64, u32>,
    /// References such as `1f`, as they were written.
    pub ahead: Vec<(Label, String)>,
    /// Keeps the made-up names of one `asm` statement apart from the next one's.
    unique: usize,
    addresses: usize,
    /// NASM's `$`, once it has been asked for.
    pub statement_start: Option<Sum>,
    /// The label that NASM's `.local` labels belong to.
    pub scope: String,
}

impl Symbols {
    pub fn new(builder: &Builder) -> Symbols {
        Symbols { unique: builder.all_labels().count(), ..Symbols::default() }
    }
}

impl Assembler<'_> {
    pub fn label_named(&mut self, name: &str) -> Label {
        let full = self.full_name(name);
        let name = full.as_deref().unwrap_or(name);
        if name.starts_with(".L") {
            self.builder.unlisted_symbol(name)
        } else {
            self.builder.symbol(name)
        }
    }

    fn full_name(&self, name: &str) -> Option<String> {
        match name.as_bytes() {
            _ if !self.is_nasm() => None,
            [b'$', ..] => Some(self.full_name(&name[1..]).unwrap_or(name[1..].to_owned())),
            [b'.', b'.', b'@', ..] => Some(format!(".L{name}")),
            [b'.', ..] => Some(format!("{}{name}", self.symbols.scope)),
            _ => None,
        }
    }

    pub fn is_defined(&self, name: &str) -> bool {
        self.builder.find_symbol(name).is_some_and(|label| self.has_definition(label))
    }

    /// GNU's `.equ counter, %ecx`.
    pub fn is_register_alias(&self, name: &str) -> bool {
        let sum = self.builder.find_symbol(name).and_then(|label| self.symbols.equates.get(&label));
        sum.is_some_and(|sum| sum.as_register().is_some())
    }

    pub fn has_definition(&self, label: Label) -> bool {
        self.builder.is_defined(label) || self.symbols.equates.contains_key(&label)
    }

    /// Whether neither this pass nor the one before has met its definition.
    pub fn is_unknown(&self, label: Label) -> bool {
        !self.has_definition(label) && self.previous_place(label) == Place::Elsewhere
    }

    pub fn reference(&mut self, name: &str) -> Sum {
        let label = self.label_named(name);
        if let Some(sum) = self.symbols.equates.get(&label) {
            return sum.clone();
        }
        if !self.builder.is_defined(label) {
            if let Place::Number(number) = self.previous_place(label) {
                self.guess(label);
                return Sum { is_late: true, ..Sum::number(number) };
            }
            self.symbols.guesses.entry(label).or_insert(Guess::NotNumber);
        }
        Sum::label(label)
    }

    fn previous_place(&self, label: Label) -> Place {
        self.previous.0.get(self.builder.name_of(label)).copied().unwrap_or(Place::Elsewhere)
    }

    fn guess(&mut self, label: Label) -> Place {
        let place = self.previous_place(label);
        self.symbols.guesses.insert(label, Guess::Is(place));
        place
    }

    /// How far `to` lies after `from`, and whether that is a guess.
    pub fn distance(&mut self, from: Label, to: Label, may_guess: bool) -> Option<(i64, bool)> {
        match (self.builder.position_of(from), self.builder.position_of(to)) {
            (Some(from), Some(to)) if from.section != to.section => return None,
            (Some(from), Some(to)) if from.gaps == to.gaps => {
                return Some((to.offset as i64 - from.offset as i64, false));
            }
            _ if !may_guess => return None,
            _ => {}
        }
        match (self.guess(from), self.guess(to)) {
            (Place::At { section, offset: from }, Place::At { section: other, offset: to }) => {
                (section == other).then_some((to.wrapping_sub(from), true))
            }
            _ => None,
        }
    }

    pub fn guessed_right(&self, places: &[Place]) -> bool {
        self.symbols.guesses.iter().all(|(label, guess)| match (*guess, places[label.0 as usize]) {
            (Guess::NotNumber, place) => !matches!(place, Place::Number(_)),
            (Guess::Is(guess), place) => guess == place,
        })
    }

    pub fn layout(&self, places: &[Place]) -> Layout {
        let names = self.builder.all_labels().map(|label| self.builder.name_of(label).to_owned());
        Layout(names.zip(places.iter().copied()).collect())
    }

    fn made_up(&mut self, name: std::fmt::Arguments) -> Label {
        self.builder.unlisted_symbol(&format!(".L{}^{name}", self.symbols.unique))
    }

    /// GNU's `.` and NASM's `$`.
    pub fn current_address(&mut self) -> Sum {
        match (&self.symbols.statement_start, self.sections.counter) {
            (_, Some(counter)) => Sum::number(counter),
            (Some(start), _) => start.clone(),
            (None, None) => {
                self.symbols.addresses += 1;
                let count = self.symbols.addresses;
                let label = self.made_up(format_args!(".{count}"));
                self.builder.bind(label);
                Sum::label(label)
            }
        }
    }

    /// NASM's `$$`.
    pub fn section_start(&mut self) -> Sum {
        if self.sections.counter.is_some() {
            return Sum::number(0);
        }
        let section = self.builder.position().section;
        let label = self.made_up(format_args!("${section}"));
        self.builder.bind_at(label, Position { section, offset: 0, gaps: 0 });
        Sum::label(label)
    }

    /// GNU's `1b` and `1f`; `None` for any other number.
    pub fn numeric_reference(&mut self, text: &str) -> Result<Option<Sum>, Problem> {
        let Some(Ok(number)) = text.strip_suffix(['b', 'f']).map(str::parse::<u64>) else {
            return Ok(None);
        };
        let is_ahead = text.ends_with('f');
        let count = self.symbols.numeric.get(&number).unwrap_or(&0) + u32::from(is_ahead);
        if count == 0 {
            return Err(Problem::NoSuchLabel { name: text.to_owned(), similar: None });
        }
        let label = self.made_up(format_args!("{number}^{count}"));
        if is_ahead {
            self.symbols.ahead.push((label, text.to_owned()));
        }
        Ok(Some(Sum::label(label)))
    }

    pub fn define_numeric(&mut self, number: u64) {
        let count =
            *self.symbols.numeric.entry(number).and_modify(|count| *count += 1).or_insert(1);
        let label = self.made_up(format_args!("{number}^{count}"));
        self.place_label(label);
    }

    pub fn check_new(&self, label: Label) -> Result<(), Problem> {
        if !self.has_definition(label) {
            return Ok(());
        }
        let first = self.builder.location_of(label).map(|location| location.span());
        Err(Problem::Redefined { name: self.builder.name_of(label).to_owned(), first })
    }

    pub fn define_label(&mut self, name: &str) -> Result<(), Problem> {
        if let Some(counter) = self.sections.counter {
            return self.define_equate(name, Sum::number(counter), false);
        }
        let label = self.label_named(name);
        self.check_new(label)?;
        self.note_label(label);
        self.place_label(label);
        Ok(())
    }

    pub fn define_equate(
        &mut self,
        name: &str,
        mut sum: Sum,
        may_change: bool,
    ) -> Result<(), Problem> {
        let label = self.label_named(name);
        self.fold(&mut sum, false);
        let is_same = |old: &Sum| old.is_number() && sum.is_number() && old.number == sum.number;
        if !self.symbols.equates.get(&label).is_some_and(|old| may_change || is_same(old)) {
            self.check_new(label)?;
        }
        // What used the name before its first definition gets that one, not the last.
        let is_settled = self.has_definition(label) && self.symbols.guesses.contains_key(&label);
        if sum.as_register().is_none() && !is_settled {
            let value = self.value_of(&mut sum)?;
            self.builder.equate(label, value);
        }
        self.set_equate(label, sum);
        Ok(())
    }

    pub fn set_equate(&mut self, label: Label, sum: Sum) {
        self.symbols.equates.insert(label, sum);
    }
}
