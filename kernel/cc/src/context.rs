//! What every stage of one compilation shares: names, sources and messages.

use std::sync::Arc;

use program::Diagnostic;
use rustc_hash::FxHashMap;

use crate::lex::{Kind, Token};
use crate::sources::{Extent, Sources};

/// More errors than this only follow from the first few.
const MAX_ERRORS: usize = 20;
const MAX_WARNINGS: usize = 50;

/// The interned text of a word or literal.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Name(u32);

impl Name {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// Stands for an error that is already among the diagnostics.
#[derive(Clone, Copy, Debug)]
pub struct Reported;

pub type Outcome<T> = Result<T, Reported>;

#[derive(Default)]
pub struct Context {
    pub sources: Sources,
    /// Each name's text, and the keyword that it is or else [`Kind::Word`].
    names: Vec<(Arc<str>, Kind)>,
    interned: FxHashMap<Arc<str>, Name>,
    messages: Vec<(Extent, Diagnostic)>,
    errors: usize,
    /// Set for code whose warnings were shown when its own cell ran.
    pub mute_warnings: bool,
    last_was_kept: bool,
}

impl Context {
    pub fn intern(&mut self, text: &str) -> Name {
        if let Some(&name) = self.interned.get(text) {
            return name;
        }
        let name = Name(self.names.len() as u32);
        let text: Arc<str> = text.into();
        self.names.push((text.clone(), Kind::keyword(&text).unwrap_or(Kind::Word)));
        self.interned.insert(text, name);
        name
    }

    pub fn text(&self, name: Name) -> &Arc<str> {
        &self.names[name.index()].0
    }

    pub fn word_kind(&self, name: Name) -> Kind {
        self.names[name.index()].1
    }

    pub fn spelling(&self, token: &Token) -> &str {
        token.kind.punctuation().unwrap_or_else(|| self.text(token.name))
    }

    /// The source text in backquotes, if it is short enough to stand in a message.
    pub fn quote(&self, extent: Extent) -> Option<String> {
        let text = self.sources.text(extent);
        (!text.is_empty() && text.len() <= 40 && !text.contains('\n')).then(|| format!("`{text}`"))
    }

    pub fn error(&mut self, at: Extent, message: impl Into<String>) -> Reported {
        self.errors += 1;
        self.report(at, Diagnostic::error(None, message), self.errors <= MAX_ERRORS);
        Reported
    }

    pub fn warn(&mut self, at: Extent, message: impl Into<String>) {
        let wanted = !self.mute_warnings && self.messages.len() < MAX_WARNINGS;
        self.report(at, Diagnostic::warning(None, message), wanted);
    }

    fn report(&mut self, at: Extent, mut diagnostic: Diagnostic, wanted: bool) {
        let repeats = |(extent, old): &(Extent, Diagnostic)| {
            *extent == at && (old.is_error() || old.message == diagnostic.message)
        };
        self.last_was_kept = wanted && !self.messages.iter().any(repeats);
        if self.last_was_kept {
            diagnostic.span = Some(self.sources.span(at));
            self.messages.push((at, diagnostic));
        }
    }

    /// False when the latest message was dropped, so that advice would be wasted work.
    pub fn wants_help(&self) -> bool {
        self.last_was_kept
    }

    /// Adds advice to the latest message.
    pub fn help(&mut self, help: impl Into<String>) -> Reported {
        if let (true, Some((_, last))) = (self.last_was_kept, self.messages.last_mut()) {
            last.help = Some(help.into());
        }
        Reported
    }

    /// Adds a second place to the latest message.
    pub fn related(&mut self, at: Extent, label: impl Into<String>) -> Reported {
        if let (true, Some((_, last))) = (self.last_was_kept, self.messages.last_mut()) {
            last.related.push((self.sources.span(at), label.into()));
        }
        Reported
    }

    pub fn error_count(&self) -> usize {
        self.errors
    }

    pub fn has_too_many_errors(&self) -> bool {
        self.errors >= MAX_ERRORS
    }

    /// In the order of the text, whichever stage found them.
    pub fn take_diagnostics(&mut self) -> Vec<Diagnostic> {
        self.messages.sort_by_key(|(extent, _)| extent.start);
        self.messages.drain(..).map(|(_, diagnostic)| diagnostic).collect()
    }
}
