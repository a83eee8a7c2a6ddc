//! What earlier cells defined, kept as preprocessed tokens so that it suits any target.

use std::sync::Arc;

use program::{SharedMap, Source, Span, Target};

use crate::check::Space;
use crate::context::{Context, Name};
use crate::lex::{Kind, Token};
use crate::library::Headers;
use crate::parse::syntax::{self, ItemKind, Role};
use crate::preprocess::{Preprocessed, expand_target_macros};
use crate::sources::{Extent, Sources};

/// What earlier cells defined, for any target. Cheap to clone.
#[derive(Clone, Default)]
pub struct Definitions {
    ordinary: SharedMap<Arc<str>, Remembered>,
    tags: SharedMap<Arc<str>, Remembered>,
    /// The tokens after each `#define`.
    macros: SharedMap<Arc<str>, Arc<Item>>,
    assembly: SharedMap<Arc<str>, ()>,
    /// What the cells with no `main` have included.
    pub(super) headers: Headers,
    next_id: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum NameKind {
    Function,
    Variable,
    Type,
    Constant,
    Macro,
}

#[derive(Clone)]
pub(crate) struct Remembered {
    pub role: Role,
    /// Whether its cell had `main`.
    pub is_from_program: bool,
    pub item: Arc<Item>,
}

impl Remembered {
    fn is_same(&self, other: &Remembered) -> bool {
        Arc::ptr_eq(&self.item, &other.item)
    }
}

/// One declaration, function or macro of a cell.
pub(crate) struct Item {
    pub id: u32,
    /// Each with its text, since names are interned anew in each compilation.
    tokens: Vec<(Token, Option<Arc<str>>)>,
    sources: Arc<Sources>,
}

impl Item {
    pub fn tokens(&self, context: &mut Context, target: Target) -> Vec<Token> {
        let tokens = self.written_tokens(context);
        expand_target_macros(context, &tokens, target).0
    }

    fn written_tokens(&self, context: &mut Context) -> Vec<Token> {
        let mut bases = None;
        let restore = |(token, text): &(Token, Option<Arc<str>>)| {
            let (old, source) = self.sources.entry(token.extent);
            let (_, new) = *bases.insert(
                bases
                    .filter(|(it, _)| it == old)
                    .unwrap_or_else(|| (*old, context.sources.add(source))),
            );
            let extent =
                Extent { start: token.extent.start - old + new, end: token.extent.end - old + new };
            Token {
                name: text.as_ref().map_or(Name::default(), |it| context.intern(it)),
                extent,
                ..*token
            }
        };
        self.tokens.iter().map(restore).collect()
    }

    fn span(&self) -> Option<Span> {
        Some(self.sources.span(self.tokens.first()?.0.extent.to(self.tokens.last()?.0.extent)))
    }

    /// Whether it holds `enum` and then this tag.
    pub fn has_enum(&self, tag: &str) -> bool {
        self.tokens
            .windows(2)
            .any(|pair| pair[0].0.kind == Kind::Enum && pair[1].1.as_deref() == Some(tag))
    }

    /// Whether this name is followed by `(` in it.
    fn declares_function(&self, name: &str) -> bool {
        self.tokens
            .windows(2)
            .any(|pair| pair[0].1.as_deref() == Some(name) && pair[1].0.kind == Kind::OpenParen)
    }
}

impl Definitions {
    /// In alphabetical order. Tags come without their keyword.
    pub fn names(&self) -> Vec<(&str, NameKind)> {
        let declared = self.ordinary.iter().chain(self.tags.iter()).map(|(name, remembered)| {
            let kind = match remembered.role {
                Role::Function => NameKind::Function,
                Role::Declared if remembered.item.declares_function(name) => NameKind::Function,
                Role::Variable | Role::Declared => NameKind::Variable,
                Role::Typedef | Role::Tag => NameKind::Type,
                Role::Constant => NameKind::Constant,
            };
            (&**name, kind)
        });
        let mut names: Vec<_> =
            declared.chain(self.macros.keys().map(|name| (&**name, NameKind::Macro))).collect();
        names.sort_unstable();
        names.dedup();
        names
    }

    /// The text that defined a name.
    pub fn source_of(&self, name: &str) -> Option<Span> {
        let declared = || self.ordinary.get(name).or(self.tags.get(name)).map(|it| &it.item);
        self.macros.get(name).or_else(declared)?.span()
    }

    /// The cell or file that defines a function or variable.
    pub fn home_of(&self, name: &str) -> Option<Arc<Source>> {
        let remembered = self.ordinary.get(name).filter(|_| self.defines_symbol(name))?;
        Some(remembered.item.span()?.source)
    }

    /// Whether it is a function or variable that [`super::compile_remembered`] can give.
    pub fn defines_symbol(&self, name: &str) -> bool {
        self.ordinary.get(name).is_some_and(|it| matches!(it.role, Role::Function | Role::Variable))
    }

    /// An assembly cell now defines this name. Its C definition goes, a prototype stays, and C
    /// may call it with no prototype.
    pub fn define_in_assembly(&mut self, name: &str) {
        if self.defines_symbol(name) {
            self.ordinary.remove(name);
        }
        self.assembly.insert(name.into(), ());
    }

    /// For code that earlier cells must not be able to rewrite.
    pub fn without_macros(&self) -> Definitions {
        Definitions { macros: SharedMap::default(), ..self.clone() }
    }

    /// Forgets prototypes, types and constants that hide the standard headers' of these names.
    /// Programs may have a `bool`, `true` and `false` of their own, so those stay.
    pub fn without_redeclarations(mut self, names: &[&str]) -> Definitions {
        for &name in names {
            let mut entries = crate::library::entries(name, Target::default());
            let is_standard = entries.any(|entry| !entry.is_extension);
            let is_boolean = ["bool", "true", "false"].contains(&name);
            if is_standard
                && !is_boolean
                && !self.defines_symbol(name)
                && self.ordinary.contains_key(name)
            {
                self.ordinary.remove(name);
            }
        }
        self
    }

    pub(crate) fn is_assembly(&self, name: &str) -> bool {
        self.assembly.contains_key(name)
    }

    pub(crate) fn find(&self, space: Space, name: &str) -> Option<&Remembered> {
        if space == Space::Tag { &self.tags } else { &self.ordinary }.get(name)
    }

    /// The functions and variables that have been defined, or defined again, since `older`.
    pub fn symbols_since<'a>(&'a self, older: &'a Definitions) -> impl Iterator<Item = &'a str> {
        let names = self.ordinary.keys_unlike(&older.ordinary, Remembered::is_same);
        names.map(|name| &**name).filter(|name| self.defines_symbol(name))
    }

    /// What has lost the meaning that it has here, in `newer`.
    pub(super) fn replaced_in<'a>(
        &'a self,
        newer: &'a Definitions,
    ) -> impl Iterator<Item = (&'a str, Role)> {
        [(&self.ordinary, &newer.ordinary), (&self.tags, &newer.tags)].into_iter().flat_map(
            |(old, new)| {
                let names = old.keys_unlike(new, Remembered::is_same);
                names.filter_map(|name| Some((&**name, old.get(name)?.role)))
            },
        )
    }

    pub(super) fn has_macro(&self, name: &str) -> bool {
        self.macros.contains_key(name)
    }

    pub(super) fn macro_line(&self, context: &mut Context, name: Name) -> Option<Vec<Token>> {
        Some(self.macros.get(context.text(name))?.written_tokens(context))
    }

    /// Adds a cell's macros and items. `origins` gives each parsed token's place in `text`, and
    /// `lasts` says which names outlive the cell.
    pub(super) fn remember(
        &mut self,
        context: &Context,
        text: &Preprocessed,
        origins: &[usize],
        items: &[syntax::Item],
        is_from_program: bool,
        lasts: impl Fn(Name) -> bool,
    ) {
        let (sources, first_id) = (Arc::new(context.sources.clone()), self.next_id);
        let keep = |definitions: &mut Definitions, tokens: &[Token]| {
            let with_text = |token: &Token| {
                (
                    *token,
                    token.kind.punctuation().is_none().then(|| context.text(token.name).clone()),
                )
            };
            definitions.next_id += 1;
            Arc::new(Item {
                id: definitions.next_id,
                tokens: tokens.iter().map(with_text).collect(),
                sources: sources.clone(),
            })
        };
        for item in items
            .iter()
            .filter(|it| matches!(it.kind, ItemKind::Declaration(_) | ItemKind::Function(_)))
        {
            let kept =
                keep(self, &text.tokens[origins[item.tokens.start]..=origins[item.tokens.end - 1]]);
            for &syntax::Introduction { identifier, role } in &item.introduces {
                let name = context.text(identifier.name);
                let old = self.find(Space::of(role), name);
                let is_from_this_cell =
                    old.is_some_and(|old| old.item.id > first_id && old.role == role);
                let adds_nothing = match role {
                    Role::Declared => self.defines_symbol(name),
                    Role::Typedef => is_from_this_cell,
                    Role::Variable => is_from_this_cell && !item.initializes(identifier.name),
                    _ => false,
                };
                if role != Role::Tag && !lasts(identifier.name) {
                    self.ordinary.remove(name);
                } else if !adds_nothing {
                    self.insert(name, Remembered { role, is_from_program, item: kept.clone() });
                }
            }
        }
        for (name, line) in &text.macro_changes {
            let name = context.text(*name).clone();
            match line.as_ref().map(|line| keep(self, line)) {
                Some(item) => self.macros.insert(name, item),
                None => self.macros.remove(&name),
            }
        }
    }

    fn insert(&mut self, name: &Arc<str>, remembered: Remembered) {
        if remembered.role == Role::Tag {
            self.tags.insert(name.clone(), remembered);
        } else {
            self.macros.remove(name);
            self.ordinary.insert(name.clone(), remembered);
        }
    }
}
