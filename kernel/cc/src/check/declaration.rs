//! Declarations of typedef names and of local variables.

use program::types::{Length, Type, TypeId};

use super::attribute::Attributes;
use super::{Checker, Entity, Origin, Space};
use crate::context::{Outcome, Reported};
use crate::parse::syntax::{self, *};
use crate::sources::Extent;
use crate::tree::{self, LocalKind};

/// One name of a declaration, with its type.
pub struct Declared<'d> {
    pub name: Identifier,
    pub ty: TypeId,
    pub specifiers: &'d Specifiers,
    pub declarator: &'d Declarator,
    pub attributes: Attributes,
    pub initializer: Option<&'d Initializer>,
    /// Where the line of its initialization is counted from.
    pub extent: Extent,
}

impl Checker<'_> {
    pub(super) fn declaration(&mut self, declaration: &Declaration) -> Outcome<()> {
        let Declaration { specifiers, declarators } = declaration;
        let base = match (&specifiers.ty, &declarators[..]) {
            (TypeSpecifier::Inferred, [(declarator, Some(Initializer::Expr(value)))]) => {
                let is_plain = specifiers.attributes.is_empty() && declarator.attributes.is_empty();
                if is_plain && !self.at_file_scope() && specifiers.storage.is_none() {
                    return self.inferred_local(
                        specifiers,
                        declarator.name.ok_or(Reported)?,
                        value,
                    );
                }
                let value = self.unevaluated(|checker| checker.operand(value));
                value.map(|value| self.types.qualified(value.ty, specifiers.qualifiers))
            }
            _ => self.base_type(specifiers, declarators.is_empty()),
        };
        let is_tagged = matches!(specifiers.ty, TypeSpecifier::Record(_) | TypeSpecifier::Enum(_));
        if declarators.is_empty() && !is_tagged && specifiers.attributes.is_empty() {
            self.context.warn(specifiers.extent, "this declares nothing");
        }
        let shared = self.attributes(&specifiers.attributes, Attributes::default());
        for (declarator, initializer) in declarators {
            let Some(name) = declarator.name else { continue };
            let key = (Space::Ordinary, name.name);
            if !self.is_current(key) {
                continue;
            }
            let attributes = self.attributes(&declarator.attributes, shared.clone());
            let declared =
                base.and_then(|base| self.derive(base, declarator, attributes.convention));
            let outcome = declared.and_then(|ty| {
                let (ty, initializer) = (self.with_mode(ty, &attributes), initializer.as_ref());
                let extent =
                    name.extent.to(initializer.map_or(declarator.extent, Initializer::extent));
                self.declare(Declared {
                    name,
                    ty,
                    specifiers,
                    declarator,
                    attributes,
                    initializer,
                    extent,
                })
            });
            // So that its uses raise no more errors.
            if outcome.is_err() && self.in_this_scope(key).is_none() {
                let is_type = specifiers.storage == Some(Storage::Typedef);
                let entity = if is_type { Entity::Type } else { Entity::Described };
                self.bind(Space::Ordinary, name, entity(TypeId::ERROR));
            }
        }
        self.body.emit_pending_lengths(specifiers.extent);
        Ok(())
    }

    /// Checks the value only once, since macros nest these deeply.
    fn inferred_local(
        &mut self,
        specifiers: &Specifiers,
        name: Identifier,
        value: &Expr,
    ) -> Outcome<()> {
        let value = self.operand(value)?;
        self.require_complete(value.ty, value.extent)?;
        let (ty, extent) =
            (self.types.qualified(value.ty, specifiers.qualifiers), name.extent.to(value.extent));
        let id = self.body.new_local(self.text(name.name), ty, LocalKind::Variable, name.extent);
        self.bind_new(name, Entity::Local(id));
        self.body
            .emit(tree::StatementKind::Declare(id, Some(tree::Initializer::Value(value))), extent);
        Ok(())
    }

    fn declare(&mut self, declared: Declared) -> Outcome<()> {
        let Declared { name, ty, specifiers, .. } = declared;
        let is_function = self.types.signature(ty).is_some();
        let is_typedef = specifiers.storage == Some(Storage::Typedef);
        if declared.initializer.is_some() && (is_function || is_typedef) {
            return self.fail(name.extent, "only a variable can be given a value");
        }
        if declared.attributes.has_alignas
            && (is_function || is_typedef || specifiers.storage == Some(Storage::Register))
        {
            return self.fail(name.extent, "`_Alignas` can only be given to a variable in memory");
        }
        self.check_alignas(ty, &declared.attributes, name.extent)?;
        self.body.emit_pending_lengths(declared.extent);
        let is_variable = self.types.is_variably_modified(ty);
        if is_variable {
            self.body.jumps.add_barrier(name.extent);
        }
        if let Some(Parameters::Names(names)) = declared.declarator.parameters()
            && let Some(first) = names.first()
        {
            self.context.warn(first.extent, "these parameters have names but no types");
        }
        let is_automatic = !self.at_file_scope()
            && matches!(specifiers.storage, None | Some(Storage::Auto | Storage::Register));
        if let Some(cleanup) = declared.attributes.cleanup.filter(|_| !is_automatic) {
            self.context.warn(
                cleanup.extent,
                "`cleanup` does nothing, since this has no block to end with",
            );
        }
        match specifiers.storage {
            Some(Storage::Typedef) => self.typedef(&declared),
            _ if self.origin == Origin::Library && self.at_file_scope() => {
                self.bind(Space::Ordinary, name, Entity::Described(ty));
                Ok(())
            }
            _ if is_function => self.declare_linked(&declared).map(drop),
            Some(Storage::Extern) => self.global_variable(&declared),
            _ if self.at_file_scope() && !is_variable => self.global_variable(&declared),
            Some(Storage::Static) => self.static_local(&declared),
            _ => {
                self.local_variable(&declared)?;
                let cleanup = declared.attributes.cleanup.filter(|_| is_automatic);
                cleanup.map_or(Ok(()), |function| self.add_cleanup(name, function))
            }
        }
    }

    fn typedef(&mut self, declared: &Declared) -> Outcome<()> {
        let Declared { name, ty, .. } = *declared;
        match self.in_this_scope((Space::Ordinary, name.name)) {
            Some(old) => match old.entity {
                Entity::Type(old) if self.same_type(old, ty) => Ok(()),
                Entity::Type(old_type) => {
                    let complaint =
                        format!("already means {}", self.show(self.types.resolved(old_type)));
                    Err(self.redeclared(name, &complaint, old.extent))
                }
                _ => {
                    Err(self.redeclared(name, "is already declared as something else", old.extent))
                }
            },
            None => {
                let alias = self.types.alias(self.text(name.name), ty, declared.attributes.align);
                self.bind(Space::Ordinary, name, Entity::Type(alias));
                Ok(())
            }
        }
    }

    fn same_type(&self, a: TypeId, b: TypeId) -> bool {
        self.types.compatible(a, b)
            && self.types.size(a) == self.types.size(b)
            && !self.types.is_variably_modified(b)
    }

    /// An array's length may come from its initializer.
    pub(super) fn require_size(&mut self, declared: &Declared) -> Outcome<()> {
        let (at, name) = (declared.name.extent, self.text(declared.name.name));
        match self.types.get(declared.ty) {
            Type::Array(_, Length::Unknown) if declared.initializer.is_some() => Ok(()),
            Type::Array(_, Length::Unknown) => {
                self.fail(at, format!("the array `{name}` needs a length or an initializer"))
            }
            Type::Void => self.fail(at, format!("the variable `{name}` cannot be `void`")),
            _ => self.require_complete(declared.ty, at),
        }
    }

    fn local_variable(&mut self, declared: &Declared) -> Outcome<()> {
        let Declared { name, ty, extent, .. } = *declared;
        self.require_size(declared)?;
        let id = self.body.new_local(self.text(name.name), ty, LocalKind::Variable, name.extent);
        let register = &declared.declarator.assembly_name;
        let is_register = declared.specifiers.storage == Some(Storage::Register);
        let register_name =
            (is_register && !register.is_empty()).then(|| self.string_text(register));
        let local = self.body.local(id);
        local.is_register = is_register;
        (local.align, local.register_name) = (declared.attributes.align, register_name);
        self.bind_new(name, Entity::Local(id));
        if self.types.is_variable_length(ty) {
            if declared.initializer.is_some() {
                self.context.error(
                    name.extent,
                    "an array whose length is not constant cannot have an initializer",
                );
                return Err(self
                    .context
                    .help("give it a constant length, or fill it with a loop or `memset`"));
            }
            let size = self.size_of(ty, extent)?;
            self.body.grows_stack = true;
            self.body.emit(tree::StatementKind::Allocate(id, size), extent);
            return Ok(());
        }
        let initializer =
            declared.initializer.map(|written| self.initializer(ty, written)).transpose();
        let initializer = initializer.inspect_err(|_| self.body.local(id).ty = TypeId::ERROR)?;
        if let Some((complete, initializer)) = &initializer {
            self.body.local(id).ty = *complete;
            if let Some(value) = self.constant_value(ty, initializer) {
                self.body.constants.insert(id, value);
            }
            self.reject_flexible_initializer(*complete, initializer, name.extent)?;
        }
        self.body.emit(tree::StatementKind::Declare(id, initializer.map(|(_, it)| it)), extent);
        Ok(())
    }

    pub(super) fn static_assert(&mut self, assertion: &syntax::StaticAssert) -> Outcome<()> {
        if self.integer_constant(&assertion.condition, "a static assertion")? != 0 {
            return Ok(());
        }
        let message = self.string_text(&assertion.message);
        let message = format!("static assertion failed: {message}");
        self.context.error(assertion.extent, message.trim_end_matches([':', ' ']));
        Err(Reported)
    }
}
