//! The macros that a cell gets without asking: earlier cells' and the common headers'.

use rustc_hash::FxHashSet;

use super::Definitions;
use crate::context::{Context, Name};
use crate::lex::{Kind, Token};
use crate::library::Headers;
use crate::preprocess::Ambient;

pub struct AmbientMacros<'a> {
    /// `None` when the cell is to get no macros at all.
    definitions: Option<&'a Definitions>,
    headers: Headers,
    /// Names that the cell plainly defines for itself.
    hidden: FxHashSet<Name>,
}

impl<'a> AmbientMacros<'a> {
    pub fn new(
        context: &Context,
        tokens: &[Token],
        definitions: &'a Definitions,
        headers: Headers,
    ) -> Self {
        use Kind::*;
        let defined = tokens.windows(3).filter(|run| run[1].kind == Word).filter_map(|run| {
            let [before, word, after] = [run[0], run[1], run[2]];
            if before.starts_directive() {
                return (context.spelling(&word) == "define").then_some(after.name);
            }
            let follows_type = before.kind == Word
                && matches!(
                    context.word_kind(before.name),
                    Void | Char | Short | Int | Long | Float | Double | Unsigned
                );
            let ends_declarator = matches!(
                after.kind,
                Assign | Semicolon | Comma | OpenParen | OpenBracket | CloseParen
            );
            (follows_type && ends_declarator).then_some(word.name)
        });
        AmbientMacros { definitions: Some(definitions), headers, hidden: defined.collect() }
    }

    pub fn none() -> Self {
        AmbientMacros {
            definitions: None,
            headers: Headers::default(),
            hidden: FxHashSet::default(),
        }
    }
}

impl Ambient for AmbientMacros<'_> {
    fn remembered(&self, context: &mut Context, name: Name) -> Option<Vec<Token>> {
        self.definitions.filter(|_| !self.hidden.contains(&name))?.macro_line(context, name)
    }

    /// A remembered variable or constant hides a header's macro, as it did in its own cell.
    fn headers_for(&self, context: &Context, name: Name) -> Headers {
        let is_declared =
            |it: &Definitions| it.find(crate::check::Space::Ordinary, context.text(name)).is_some();
        if self.hidden.contains(&name) || self.definitions.is_some_and(is_declared) {
            Headers::default()
        } else {
            self.headers
        }
    }
}
