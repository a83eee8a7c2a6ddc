//! Errors about unknown names, with what was probably meant.

use std::sync::Arc;

use program::diagnostic::did_you_mean;
use program::types::TypeId;

use super::{Checker, Entity, Space};
use crate::cell::NameKind;
use crate::context::{Name, Reported};
use crate::library::{self, Class};
use crate::parse::syntax::Identifier;

const TYPE_KEYWORDS: [&str; 11] = [
    "int", "char", "float", "double", "void", "long", "short", "unsigned", "struct", "const",
    "return",
];

impl Checker<'_> {
    pub(super) fn undeclared(&mut self, name: Identifier) -> Reported {
        // One error for each name is enough.
        if !self.skipped_names.insert(name.name) {
            return Reported;
        }
        self.context.error(name.extent, format!("`{}` is not declared", self.text(name.name)));
        if self.defines((Space::Ordinary, name.name)) {
            return self.context.help("it is declared further down: move that above this line");
        }
        self.suggest_name(name.name, false)
    }

    pub(super) fn unknown_type(&mut self, name: Identifier) -> Reported {
        if !self.skipped_names.insert(name.name) {
            return Reported;
        }
        let text = self.text(name.name);
        self.context.error(name.extent, format!("`{text}` is not a type"));
        if let Some(Entity::Type(tagged)) =
            self.look_up((Space::Tag, name.name)).map(|it| it.entity)
        {
            return self.context.help(format!("C needs the keyword too: {}", self.show(tagged)));
        }
        match &*text {
            _ if self.own.get(&(Space::Ordinary, name.name))
                == Some(&crate::parse::syntax::Role::Typedef) =>
            {
                self.context.help("its `typedef` is not complete until further down")
            }
            "string" | "String" => {
                self.context.help("a string in C is a `char *` or an array of `char`")
            }
            "using" | "class" | "namespace" | "template" | "public" => {
                self.context.help("this is not C++ or Java, but C")
            }
            _ => self.suggest_name(name.name, true),
        }
    }

    pub(super) fn unknown_member(&mut self, record: TypeId, member: Identifier) -> Reported {
        let (text, shown) = (self.text(member.name), self.show(record.unqualified()));
        self.context.error(member.extent, format!("{shown} has no member `{text}`"));
        if !self.context.wants_help() {
            return Reported;
        }
        let names = self.types.member_names(record);
        match did_you_mean(&text, names.iter().copied()) {
            Some(meant) => self.context.help(format!("did you mean `{meant}`?")),
            None if (1..=8).contains(&names.len()) => {
                self.context.help(format!("it has `{}`", names.join("`, `")))
            }
            None => Reported,
        }
    }

    /// For a struct that is not defined.
    pub(super) fn suggest_tag(&mut self, ty: TypeId) -> Reported {
        let Some(tag) = self.types.record(ty).and_then(|record| record.tag.clone()) else {
            return Reported;
        };
        if let Some(entry) =
            library::entries(&tag, self.target).find(|entry| entry.class == Class::Tag)
        {
            return self.context.help(format!("add `#include <{}>`", entry.header_name()));
        }
        let tags = self.names_in_scope(|space, _| space == Space::Tag);
        self.suggest_among(&tag, tags.iter().map(|it| &**it))
    }

    pub(super) fn suggest_name(&mut self, name: Name, is_type: bool) -> Reported {
        if !self.context.wants_help() {
            return Reported;
        }
        let text = self.text(name);
        if let Some(entry) =
            library::entries(&text, self.target).find(|entry| entry.class != Class::Tag)
        {
            return self.context.help(format!("add `#include <{}>`", entry.header_name()));
        }
        if matches!(&*text, "cout" | "cin" | "std" | "endl" | "new" | "delete") {
            return self.context.help("that is C++: C has `printf`, `scanf`, `malloc` and `free`");
        }
        let own = self.names_in_scope(|space, entity| {
            space == Space::Ordinary && matches!(entity, Entity::Type(_)) == is_type
        });
        let mut remembered = self.surroundings.definitions.map(|it| it.names()).unwrap_or_default();
        remembered.retain(|&(_, kind)| (kind == NameKind::Type) == is_type);
        let headers = self.surroundings.included | self.surroundings.ambient;
        let standard =
            library::names(headers).filter(|&(_, class)| (class == Class::Typedef) == is_type);
        let mut known: Vec<&str> =
            own.iter().map(|it| &**it).chain(remembered.iter().map(|it| it.0)).collect();
        if did_you_mean(&text, known.iter().copied()).is_none() {
            known = standard
                .map(|(name, _)| name)
                .chain(
                    if is_type { &TYPE_KEYWORDS[..] } else { &["printf", "scanf"] }.iter().copied(),
                )
                .collect();
        }
        self.suggest_among(&text, known)
    }

    fn suggest_among<'n>(
        &mut self,
        name: &str,
        known: impl IntoIterator<Item = &'n str>,
    ) -> Reported {
        did_you_mean(name, known)
            .map_or(Reported, |meant| self.context.help(format!("did you mean `{meant}`?")))
    }

    fn names_in_scope(&self, wanted: impl Fn(Space, Entity) -> bool) -> Vec<Arc<str>> {
        let all =
            self.blocks.iter().chain(self.file_scope.iter().map(|(&key, &binding)| (key, binding)));
        all.filter(|((space, _), binding)| wanted(*space, binding.entity))
            .map(|((_, name), _)| self.text(name))
            .collect()
    }
}
