//! Names from outside the text: the standard headers' and earlier cells'. Each declaration is
//! parsed and checked when a look-up first fails to find its name, so nothing unused can get in
//! the way.

use std::mem;

use program::Target;
use program::types::{Type, TypeId};
use rustc_hash::{FxHashMap, FxHashSet};

use super::function::Heading;
use super::{Binding, Checker, Entity, Key, Origin, Space};
use crate::cell::{Definitions, Held};
use crate::context::{Context, Name};
use crate::lex::{Kind, Token};
use crate::library::{self, Class, Entry, Headers};
use crate::parse::syntax::{Identifier, Role};
use crate::parse::{self, Word};
use crate::tree::GlobalId;

/// What lies around the text being checked.
#[derive(Clone, Copy)]
pub struct Surroundings<'a> {
    pub target: Target,
    pub included: Headers,
    /// Headers that it may use without including them, and whose names it may take for its own.
    pub ambient: Headers,
    pub definitions: Option<&'a Definitions>,
    pub held: Option<&'a Held>,
    /// Whether it is for the live process, and so may hold statements.
    pub loose: bool,
}

impl Surroundings<'_> {
    pub fn of_file(target: Target, included: Headers) -> Self {
        Surroundings {
            target,
            included,
            ambient: Headers::FALLBACK,
            definitions: None,
            held: None,
            loose: false,
        }
    }

    /// What the parser should take a name for when the text has not declared it.
    pub fn word(&self, context: &Context, name: Name) -> Option<Word> {
        let text = context.text(name);
        let word = |is_type| if is_type { Word::Type } else { Word::Value };
        let from = |headers| {
            declaration(text, Space::Ordinary, headers, self.target)
                .map(|it| word(it.class == Class::Typedef))
        };
        let remembered =
            || Some(word(self.definitions?.find(Space::Ordinary, text)?.role == Role::Typedef));
        from(self.included).or_else(remembered).or_else(|| from(self.ambient))
    }
}

fn declaration(
    name: &str,
    space: Space,
    headers: Headers,
    target: Target,
) -> Option<&'static Entry> {
    library::entries(name, target).find(|entry| {
        entry.class != Class::Macro
            && (entry.class == Class::Tag) == (space == Space::Tag)
            && headers.holds(entry)
    })
}

#[derive(Default)]
pub struct Imports {
    /// The headers' own file scope, which the program's names do not disturb.
    library_scope: FxHashMap<Key, Binding>,
    /// The remembered items that have been checked.
    done: FxHashSet<u32>,
    /// Remembered structs that are named, and whose bodies are still to be checked.
    deferred_tags: Vec<(Type, Name)>,
    /// Imported functions' bodies wait until the end, when all that they use is declared.
    pub bodies: Vec<Heading>,
    /// Set for a cell that runs nothing, and so needs only the declarations of what it uses.
    pub needs_no_code: bool,
}

impl Checker<'_> {
    /// Whether the text itself defines it at file scope.
    pub(super) fn defines(&self, key: Key) -> bool {
        self.own.get(&key).is_some_and(|&role| role != Role::Declared)
    }

    /// False for a name in a remembered item that a later definition has taken over.
    pub(super) fn is_current(&self, key: Key) -> bool {
        let Origin::Remembered(item) = self.origin else { return true };
        !self.at_file_scope() || !self.defines(key) && self.remembered_item(key) == Some(item)
    }

    pub(super) fn remembered_item(&self, (space, name): Key) -> Option<u32> {
        Some(self.surroundings.definitions?.find(space, self.context.text(name))?.item.id)
    }

    pub(super) fn import(&mut self, key: Key) -> Option<Binding> {
        let Surroundings { included, ambient, loose, .. } = self.surroundings;
        if self.origin == Origin::Library {
            return self.check_library_entry(key, Headers::ALL);
        }
        // A whole program gets the C library's function, whatever an earlier cell has called so.
        if (!loose || self.defines(key))
            && let Some(binding) = self.import_included(key)
        {
            return Some(binding);
        }
        if self.defines(key) {
            return None;
        }
        if self.remembered_item(key).is_some() && !self.keeps_library_name(key) {
            let waits =
                key.0 == Space::Tag && self.origin != Origin::Own && self.remembers_record(key.1);
            return if waits { None } else { self.import_remembered(key) };
        }
        self.import_library(
            key,
            if self.origin == Origin::Own { included | ambient } else { Headers::ALL },
        )
    }

    /// One program's own `strlen` is not for the next, even if that does not include the header.
    fn keeps_library_name(&self, (space, name): Key) -> bool {
        let text = self.context.text(name);
        let found = self.surroundings.definitions.and_then(|it| it.find(space, text));
        !self.surroundings.loose
            && self.origin == Origin::Own
            && found.is_some_and(|it| it.is_from_program)
            && declaration(text, space, Headers::common(), self.target).is_some()
    }

    fn remembers_record(&self, tag: Name) -> bool {
        let found = self
            .surroundings
            .definitions
            .and_then(|it| it.find(Space::Tag, self.context.text(tag)));
        found.is_some_and(|it| !it.item.has_enum(self.context.text(tag)))
    }

    /// From a header that the text includes. A name that is not standard C is left to a program
    /// that wants it.
    pub(super) fn import_included(&mut self, key: Key) -> Option<Binding> {
        let headers = self.surroundings.included;
        let entry = declaration(self.context.text(key.1), key.0, headers, self.target)?;
        let is_left =
            entry.is_extension && self.own.contains_key(&key) || self.file_scope.contains_key(&key);
        if self.origin != Origin::Own || is_left { None } else { self.import_library(key, headers) }
    }

    pub(super) fn warn_of_library_extension(&mut self, name: Identifier, ty: TypeId) {
        let key = (Space::Ordinary, name.name);
        if self.origin == Origin::Own
            && let Some(Binding { entity: Entity::Described(other), extent }) =
                self.library_binding(key, self.surroundings.included)
            && !self.types.compatible(ty, other)
        {
            self.context
                .warn(name.extent, format!("the C library also has a `{}`", self.text(name.name)));
            self.context.related(extent, "it is declared here");
            self.context.help("yours is used, but gcc rejects this unless given `-std=c17`");
        }
    }

    fn import_library(&mut self, key: Key, headers: Headers) -> Option<Binding> {
        let binding = self.library_binding(key, headers)?;
        let binding = self.with_symbol(key.1, binding);
        self.file_scope.insert(key, binding);
        Some(binding)
    }

    /// A function of any header, and that header's name.
    pub(super) fn library_function(&mut self, name: Name) -> Option<(GlobalId, &'static str)> {
        let entry =
            declaration(self.context.text(name), Space::Ordinary, Headers::ALL, self.target);
        let header = entry.filter(|entry| entry.class == Class::Function)?.header_name();
        let binding = self.library_binding((Space::Ordinary, name), Headers::ALL)?;
        if let Entity::Global(id) = self.with_symbol(name, binding).entity {
            Some((id, header))
        } else {
            None
        }
    }

    fn with_symbol(&mut self, name: Name, binding: Binding) -> Binding {
        let Entity::Described(ty) = binding.entity else { return binding };
        let id = self.external(name, ty, binding.extent);
        self.facts(id).from_library = true;
        Binding { entity: Entity::Global(id), ..binding }
    }

    fn library_binding(&mut self, key: Key, headers: Headers) -> Option<Binding> {
        declaration(self.context.text(key.1), key.0, headers, self.target)?;
        self.apart(Origin::Library, |checker| {
            checker
                .file_scope
                .get(&key)
                .copied()
                .or_else(|| checker.check_library_entry(key, headers))
        })
    }

    fn check_library_entry(&mut self, key: Key, headers: Headers) -> Option<Binding> {
        let mut tokens = declaration(self.context.text(key.1), key.0, headers, self.target)?
            .tokens(self.context);
        for token in tokens.iter_mut().filter(|token| token.kind == Kind::Word) {
            token.kind = self.context.word_kind(token.name);
        }
        let surroundings = Surroundings::of_file(self.target, Headers::ALL);
        self.apart(Origin::Library, |checker| checker.check_tokens(tokens, surroundings));
        self.file_scope.get(&key).copied()
    }

    fn check_tokens(&mut self, mut tokens: Vec<Token>, surroundings: Surroundings) {
        tokens.extend(tokens.last().map(|last| Token::mark(Kind::End, last.extent)));
        let is_library = self.origin == Origin::Library;
        let own = &self.own;
        let outside = |context: &Context, name| match own.get(&(Space::Ordinary, name)) {
            Some(Role::Typedef) if !is_library => Some(Word::Type),
            Some(_) if !is_library => Some(Word::Value),
            _ => surroundings.word(context, name),
        };
        for item in parse::items(self.context, &tokens, &outside, false).items {
            let _ = self.item(&item);
        }
    }

    /// Checks code from elsewhere at its own file scope, in the midst of whatever needs it.
    fn apart<T>(&mut self, origin: Origin, check: impl FnOnce(&mut Self) -> T) -> T {
        let swaps = (origin == Origin::Library) != (self.origin == Origin::Library);
        let swap_scopes = |checker: &mut Self| {
            if swaps {
                mem::swap(&mut checker.file_scope, &mut checker.imports.library_scope);
            }
        };
        swap_scopes(self);
        let outer = (
            mem::take(&mut self.blocks),
            mem::take(&mut self.body),
            mem::replace(&mut self.origin, origin),
            mem::replace(&mut self.context.mute_warnings, true),
        );
        let value = check(self);
        (self.blocks, self.body, self.origin, self.context.mute_warnings) = outer;
        swap_scopes(self);
        value
    }

    fn import_remembered(&mut self, key: Key) -> Option<Binding> {
        let item = &self.surroundings.definitions?.find(key.0, self.context.text(key.1))?.item;
        if self.imports.done.insert(item.id) {
            let tokens = item.tokens(self.context, self.target);
            let surroundings = Surroundings {
                included: Headers::BUILT_IN,
                ambient: Headers::ALL,
                ..self.surroundings
            };
            let errors = self.context.error_count();
            self.as_remembered(item.id, |checker| checker.check_tokens(tokens, surroundings));
            self.skipped_names.extend((self.context.error_count() > errors).then_some(key.1));
        }
        while self.origin == Origin::Own
            && let Some((_, tag)) = self.imports.deferred_tags.pop()
        {
            self.as_remembered(item.id, |checker| checker.import_remembered((Space::Tag, tag)));
        }
        self.file_scope.get(&key).copied()
    }

    fn as_remembered<T>(&mut self, item: u32, check: impl FnOnce(&mut Self) -> T) -> T {
        let errors = self.context.error_count();
        let value = self.apart(Origin::Remembered(item), check);
        if self.context.error_count() > errors {
            self.context.help("this was defined earlier, and no longer fits what has been defined since: define it again");
        }
        value
    }

    /// Gives a new, incomplete type to a tag that remembered code names, if a definition is to
    /// come. Checking that definition at once could need the one that is in hand.
    pub(super) fn defer_tag(&mut self, tag: Identifier, ty: TypeId) -> bool {
        let key = (Space::Tag, tag.name);
        let is_to_come = self.defines(key) || self.remembered_item(key).is_some();
        if !matches!(self.origin, Origin::Remembered(_)) || !is_to_come {
            return false;
        }
        if !self.defines(key) {
            self.imports.deferred_tags.push((self.types.get(ty), tag.name));
        }
        self.file_scope.insert(key, Binding { entity: Entity::Type(ty), extent: tag.extent });
        true
    }

    /// Whether a type has a size, once a deferred definition of it is checked.
    pub(super) fn complete(&mut self, ty: TypeId) -> bool {
        let kind = self.types.get(ty);
        if let Some(position) = self.imports.deferred_tags.iter().position(|(it, _)| *it == kind) {
            let (_, tag) = self.imports.deferred_tags.remove(position);
            self.import_remembered((Space::Tag, tag));
        }
        self.types.is_complete(ty)
    }

    /// Brings in a remembered function or variable, as if the text used it.
    pub fn require(&mut self, name: &str) {
        let key = (Space::Ordinary, self.context.intern(name));
        if let Some(Binding { entity: Entity::Global(id), .. }) = self.import_remembered(key) {
            self.facts(id).used = true;
        }
    }

    /// Gives a typedef name or tag a type that is already in the table.
    pub fn assume_type(&mut self, space: Space, name: &str, ty: TypeId) {
        let name = self.context.intern(name);
        self.bind(space, Identifier { name, extent: Default::default() }, Entity::Type(ty));
    }

    /// Checks the waiting bodies, and finds definitions for what the text only declared.
    pub(super) fn finish_imports(&mut self) {
        let (mut next_global, mut unresolved) = (0, Vec::new());
        loop {
            for heading in mem::take(&mut self.imports.bodies) {
                match heading.origin {
                    Origin::Remembered(_) if self.imports.needs_no_code => {}
                    Origin::Remembered(item) => {
                        self.as_remembered(item, |it| it.function_body(heading))
                    }
                    origin => self.apart(origin, |it| it.function_body(heading)),
                }
            }
            unresolved
                .extend((next_global..self.globals.len()).map(|index| GlobalId(index as u32)));
            next_global = self.globals.len();
            let used: Vec<_> =
                unresolved.extract_if(.., |id| self.facts[id.0 as usize].used).collect();
            for id in used {
                self.import_definition(id);
            }
            while let Some((_, tag)) = self.imports.deferred_tags.pop() {
                self.import_remembered((Space::Tag, tag));
            }
            if self.imports.bodies.is_empty() && next_global == self.globals.len() {
                return;
            }
        }
    }

    fn import_definition(&mut self, id: GlobalId) {
        let (facts, name) = (&self.facts[id.0 as usize], &self.globals[id.0 as usize].name);
        let is_settled = facts.defined || facts.has_storage || facts.from_library;
        if !is_settled
            && !self.imports.needs_no_code
            && self.surroundings.definitions.is_some_and(|it| it.defines_symbol(name))
        {
            let key = (Space::Ordinary, self.context.intern(name));
            if !self.keeps_library_name(key) {
                self.import_remembered(key);
            }
        }
    }
}
