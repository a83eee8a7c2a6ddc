//! What each name means as a macro. Headers and earlier cells are asked when a name is first met.

use std::sync::Arc;

use program::Target;

use super::{Macro, Preprocessor};
use crate::context::{Context, Name};
use crate::lex::{Kind, Token};
use crate::library::{self, Class, Entry, Headers};

#[derive(Clone, Default)]
pub struct Slot {
    meaning: Meaning,
    /// Whether `#define` or `#undef` gave the meaning.
    explicit: bool,
    pub expanding: bool,
}

#[derive(Clone, Default)]
pub enum Meaning {
    #[default]
    NotYetKnown,
    Nothing,
    Macro(Arc<Macro>),
    /// A header's macro that differs between targets.
    TargetMacro(Arc<Macro>),
    Special(Special),
}

#[derive(Clone, Copy)]
pub enum Special {
    Line,
    File,
    BaseFile,
    Counter,
    IncludeLevel,
    Pragma,
    HasInclude,
    /// `__has_attribute` and `__has_builtin`
    HasFeature,
}

impl Slot {
    /// Whether the name is known not to be a macro.
    pub fn is_plain(&self) -> bool {
        matches!(self.meaning, Meaning::Nothing)
    }
}

impl Preprocessor<'_> {
    pub(super) fn slot(&mut self, name: Name) -> &mut Slot {
        if name.index() >= self.macros.len() {
            self.macros.resize(name.index() + 64, Slot::default());
        }
        &mut self.macros[name.index()]
    }

    pub(super) fn meaning(&mut self, name: Name) -> &Meaning {
        if matches!(self.slot(name).meaning, Meaning::NotYetKnown) {
            self.slot(name).meaning = self.look_up(name).unwrap_or(Meaning::Nothing);
        }
        &self.slot(name).meaning
    }

    pub(super) fn is_defined(&mut self, name: Name) -> bool {
        !matches!(self.meaning(name), Meaning::Nothing)
    }

    pub(super) fn definition(&mut self, name: Name) -> Option<Arc<Macro>> {
        match self.meaning(name) {
            Meaning::Macro(definition) | Meaning::TargetMacro(definition) => {
                Some(definition.clone())
            }
            _ => None,
        }
    }

    pub(super) fn set(&mut self, name: Name, definition: Option<Arc<Macro>>) {
        let slot = self.slot(name);
        (slot.meaning, slot.explicit) = (definition.map_or(Meaning::Nothing, Meaning::Macro), true);
    }

    /// The program's own definition, if there is one.
    pub(super) fn explicit_definition(&mut self, name: Name) -> Option<Arc<Macro>> {
        if self.slot(name).explicit { self.definition(name) } else { None }
    }

    /// A header's macros take effect, but for those that the program has defined itself.
    pub(super) fn include_standard(&mut self, headers: Headers) {
        if Some(headers) == Headers::named("assert.h") {
            let [ndebug, assert] = ["NDEBUG", "assert"].map(|word| self.context.intern(word));
            self.no_debug = self.is_defined(ndebug);
            self.slot(assert).explicit = false;
        }
        self.included = self.included | headers;
        for slot in self.macros.iter_mut().filter(|slot| !slot.explicit) {
            slot.meaning = Meaning::NotYetKnown;
        }
    }

    fn look_up(&mut self, name: Name) -> Option<Meaning> {
        let special = match &**self.context.text(name) {
            "__LINE__" => Special::Line,
            "__FILE__" | "__FILE_NAME__" => Special::File,
            "__BASE_FILE__" => Special::BaseFile,
            "__COUNTER__" => Special::Counter,
            "__INCLUDE_LEVEL__" => Special::IncludeLevel,
            "_Pragma" => Special::Pragma,
            "__has_include" => Special::HasInclude,
            "__has_attribute" | "__has_builtin" => Special::HasFeature,
            _ => return self.in_headers(name, self.included).or_else(|| self.in_ambient(name)),
        };
        Some(Meaning::Special(special))
    }

    fn in_ambient(&mut self, name: Name) -> Option<Meaning> {
        let ambient = self.ambient?;
        match ambient.remembered(self.context, name) {
            Some(line) => Some(Meaning::Macro(Macro::parse(self.context, &line).ok()?.into())),
            None => self.in_headers(name, ambient.headers_for(self.context, name)),
        }
    }

    fn in_headers(&mut self, name: Name, headers: Headers) -> Option<Meaning> {
        let entry = macro_entries(self.context.text(name), self.options.target)
            .find(|entry| headers.holds(entry) && entry.suits_ndebug(self.no_debug))?;
        let line = entry.tokens(self.context);
        let definition = Macro::parse(self.context, &line).ok()?;
        let can_wait = entry.depends_on_target() && definition.parameters.is_none();
        Some(if can_wait { Meaning::TargetMacro } else { Meaning::Macro }(definition.into()))
    }
}

fn macro_entries(name: &str, target: Target) -> impl Iterator<Item = &'static Entry> + use<> {
    library::entries(name, target).filter(|entry| entry.class == Class::Macro)
}

/// Expands the macros that were left for the target, which are the painted words that name one.
/// Their bodies hold no other macros. Also returns the index that each new token came from.
pub fn expand_target_macros(
    context: &mut Context,
    tokens: &[Token],
    target: Target,
) -> (Vec<Token>, Vec<usize>) {
    let (mut expanded, mut origins) =
        (Vec::with_capacity(tokens.len()), Vec::with_capacity(tokens.len()));
    for (index, token) in tokens.iter().enumerate() {
        let entry = (token.kind == Kind::Word && token.painted).then(|| {
            macro_entries(context.text(token.name), target).find(|it| it.depends_on_target())
        });
        let Some(entry) = entry.flatten() else {
            expanded.push(*token);
            origins.push(index);
            continue;
        };
        for part in &entry.tokens(context)[1..] {
            let kind =
                if part.kind == Kind::Word { context.word_kind(part.name) } else { part.kind };
            expanded.push(Token { kind, name: part.name, ..*token });
            origins.push(index);
        }
    }
    (expanded, origins)
}
