//! The type that specifiers and a declarator describe.

use std::mem;
use std::sync::Arc;

use program::types::{Convention, Length, Qualifiers, Signature, Type, TypeId};

use super::{Binding, Checker, Entity, Key, Space};
use crate::context::Outcome;
use crate::parse::syntax::{self, *};
use crate::sources::Extent;
use crate::tree::walk::may_call;
use crate::tree::{Expr, ExprKind, LocalKind};

/// Typedefs can double a type's parts at each step.
const MAX_COMPLEXITY: u32 = 10_000;

/// What a function's definition needs of its parameter list.
#[derive(Default)]
pub struct Prototype {
    /// Each parameter's specifiers' type, and its own.
    pub types: Vec<(TypeId, TypeId)>,
    /// The tags and enum constants that the list declared.
    pub declared: Vec<(Key, Binding)>,
}

impl Prototype {
    pub fn parameter_types(&self) -> Vec<TypeId> {
        self.types.iter().map(|(_, ty)| ty.unqualified()).collect()
    }
}

impl Checker<'_> {
    pub fn type_name(&mut self, name: &TypeName) -> Outcome<TypeId> {
        let base = self.base_type(&name.specifiers, false)?;
        let attributes = self.attributes_of(&name.specifiers, &name.declarator);
        let ty = self.derive(base, &name.declarator, attributes.convention)?;
        let ty = self.with_mode(ty, &attributes);
        Ok(match attributes.align {
            Some(align) => self.types.alias(self.types.display(ty).into(), ty, Some(align)),
            None => ty,
        })
    }

    /// `is_bare` when no declarator follows.
    pub(super) fn base_type(&mut self, specifiers: &Specifiers, is_bare: bool) -> Outcome<TypeId> {
        let ty = match &specifiers.ty {
            TypeSpecifier::Basic(ty) => *ty,
            // A statement such as `__attribute__((fallthrough));`.
            TypeSpecifier::ImplicitInt if is_bare => TypeId::INT,
            TypeSpecifier::ImplicitInt => {
                self.context.warn(specifiers.extent, "there is no type here, so `int` is assumed");
                TypeId::INT
            }
            TypeSpecifier::Inferred => {
                return self
                    .fail(specifiers.extent, "`__auto_type` needs one variable with a value");
            }
            TypeSpecifier::Named(name) => match self.look_up((Space::Ordinary, name.name)) {
                Some(Binding { entity: Entity::Type(TypeId::ERROR), .. }) => {
                    return Err(crate::context::Reported);
                }
                Some(Binding { entity: Entity::Type(ty), .. }) => ty,
                _ => return Err(self.unknown_type(*name)),
            },
            TypeSpecifier::Record(record) => self.record(record, is_bare)?,
            TypeSpecifier::Enum(enumeration) => self.enumeration(enumeration)?,
            TypeSpecifier::TypeOf(operand) => self.type_of(operand, "typeof")?,
        };
        let mut innermost = ty;
        while let Some(element) = self.types.element(innermost) {
            innermost = element;
        }
        if specifiers.qualifiers.contains(Qualifiers::RESTRICT) && !self.types.is_pointer(innermost)
        {
            return self.fail(specifiers.extent, "only a pointer can be `restrict`");
        }
        Ok(self.types.qualified(ty, specifiers.qualifiers))
    }

    /// An operand that is a variable-length array is evaluated with the pending lengths.
    pub(super) fn type_of(&mut self, operand: &TypeOrExpr, keyword: &str) -> Outcome<TypeId> {
        let value = match operand {
            TypeOrExpr::Type(name) => return self.type_name(name),
            TypeOrExpr::Expr(expr) => self.measured(expr, keyword)?,
        };
        let ty = value.ty;
        if self.types.is_variably_modified(ty) && !matches!(value.kind, ExprKind::Local(_)) {
            let value = self.value(value)?;
            self.body.calls |= may_call(&value);
            self.body.pending_lengths.push(value);
        }
        Ok(ty)
    }

    /// The operand of `sizeof` or the like.
    pub(super) fn measured(&mut self, written: &syntax::Expr, keyword: &str) -> Outcome<Expr> {
        let value =
            self.unevaluated(|it| it.wanting_constant(false, |it| it.expression(written)))?;
        if value.bit_field().is_some() && written.can_be_place() {
            return self
                .fail(written.extent, format!("`{keyword}` cannot be applied to a bit-field"));
        }
        Ok(value)
    }

    pub(super) fn derive(
        &mut self,
        base: TypeId,
        declarator: &Declarator,
        convention: Convention,
    ) -> Outcome<TypeId> {
        self.derive_function(base, declarator, convention).map(|(ty, _)| ty)
    }

    /// Also returns the parameter list nearest the name.
    pub(super) fn derive_function(
        &mut self,
        base: TypeId,
        declarator: &Declarator,
        convention: Convention,
    ) -> Outcome<(TypeId, Prototype)> {
        let (mut ty, mut nearest) = (base, Prototype::default());
        let at = declarator.at();
        let is_function = |it: &Derivation| matches!(it, Derivation::Function(_));
        let first_function = declarator.derivations.iter().position(is_function);
        for (index, derivation) in declarator.derivations.iter().enumerate().rev() {
            ty = match derivation {
                Derivation::Pointer(qualifiers) => {
                    let pointer = self.types.pointer_to(ty);
                    self.types.qualified(pointer, *qualifiers)
                }
                Derivation::Array(suffix) => {
                    let is_marked = suffix.is_static || suffix.qualifiers != Qualifiers::NONE;
                    if is_marked && (index > 0 || !self.body.in_parameter) {
                        return self
                            .fail(at, "only a parameter can have `static` or a qualifier in `[]`");
                    }
                    self.array(ty, suffix, at)?
                }
                Derivation::Function(parameters) => {
                    let own = if first_function == Some(index) {
                        convention
                    } else {
                        Convention::Default
                    };
                    let signature;
                    (signature, nearest) = self.signature(ty, parameters, own, at)?;
                    self.types.function(signature)
                }
            };
        }
        if self.types.complexity(ty) > MAX_COMPLEXITY {
            return self.fail(
                at,
                format!("written out in full, this type has over {MAX_COMPLEXITY} parts"),
            );
        }
        Ok((ty, nearest))
    }

    fn array(&mut self, element: TypeId, suffix: &ArraySuffix, at: Extent) -> Outcome<TypeId> {
        if !self.complete(element) {
            let message = format!("an array cannot hold {}, which has no size", self.show(element));
            self.context.error(at, message);
            if self.types.element(element).is_some() {
                self.context.help("every length but the first must be given");
            }
            return Err(crate::context::Reported);
        }
        let length = match &suffix.length {
            Some(length) => self.length(length)?,
            None if !suffix.unspecified => Length::Unknown,
            None if self.body.in_prototype => Length::Variable(self.types.new_length("*".into())),
            None => return self.fail(at, "`[*]` can only stand in a prototype"),
        };
        let ty = self.types.array_of(element, length);
        self.limit_size(ty, at)
    }

    pub(super) fn limit_size(&mut self, ty: TypeId, at: Extent) -> Outcome<TypeId> {
        if self.types.size(ty) >> (8 * self.target.word() - 1) != 0 {
            return self.fail(at, format!("{} is too large for the address space", self.show(ty)));
        }
        Ok(ty)
    }

    fn length(&mut self, written: &syntax::Expr) -> Outcome<Length> {
        // In a cell, `const int n = 4; int a[n];` makes an array that can outlast the cell.
        let folds_const = self.at_file_scope() && self.takes_loose_declarations();
        let value = self.wanting_constant(folds_const, |checker| checker.operand(written))?;
        if !self.types.is_integer(value.ty) {
            let message =
                format!("an array's length must be an integer, not {}", self.show(value.ty));
            return self.fail(value.extent, message);
        }
        match value.as_integer() {
            Some(0..) => return Ok(Length::Fixed(value.as_integer().unwrap_or(0) as u64)),
            Some(_) => return self.fail(value.extent, "an array's length cannot be negative"),
            None => {}
        }
        if self.body.owner.is_none() && !self.body.in_prototype {
            self.context
                .error(value.extent, "outside a function, an array's length must be a constant");
            return Err(self
                .context
                .help("a `const` variable is not one in C: use `#define` or `enum`"));
        }
        let id = self.types.new_length(self.context.sources.text(value.extent).into());
        if !self.body.in_prototype {
            let (ty, extent) = (self.types.size_t(), value.extent);
            let slot = self.body.new_local(Arc::default(), ty, LocalKind::Length(id), extent);
            self.body.length_slots.insert(id, slot);
            let value = self.convert(value, ty);
            let place = Expr { kind: ExprKind::Local(slot), ty, extent };
            self.body.pending_lengths.push(Expr::assign(place, value));
        }
        Ok(Length::Variable(id))
    }

    fn signature(
        &mut self,
        result: TypeId,
        parameters: &Parameters,
        convention: Convention,
        at: Extent,
    ) -> Outcome<(Signature, Prototype)> {
        match self.types.get(result) {
            Type::Array(..) => return self.fail(at, "a function cannot return an array"),
            Type::Function(_) => return self.fail(at, "a function cannot return a function"),
            _ => {}
        }
        let (prototype, variadic, prototyped) = match parameters {
            Parameters::Names(_) => (Prototype::default(), false, false),
            Parameters::Prototype { parameters, variadic } => (
                self.in_prototype(|checker| checker.prototype(parameters, *variadic))?,
                *variadic,
                true,
            ),
        };
        let parameters = prototype.parameter_types();
        let convention = if variadic { Convention::Default } else { convention };
        let result = result.unqualified();
        Ok((Signature { result, parameters, variadic, prototyped, convention }, prototype))
    }

    /// In a scope of parameters, whose lengths are not computed.
    pub(super) fn in_prototype<T>(&mut self, check: impl FnOnce(&mut Self) -> T) -> T {
        let outer = mem::replace(&mut self.body.in_prototype, true);
        let pending = self.body.pending_lengths.len();
        self.blocks.enter();
        let value = self.unevaluated(check);
        self.blocks.leave();
        self.body.pending_lengths.truncate(pending);
        self.body.in_prototype = outer;
        value
    }

    fn prototype(&mut self, parameters: &[TypeName], variadic: bool) -> Outcome<Prototype> {
        let mut types = Vec::with_capacity(parameters.len());
        for TypeName { specifiers, declarator } in parameters {
            let base = self.base_type(specifiers, false).unwrap_or(TypeId::ERROR);
            let is_plain = declarator.name.is_none() && declarator.derivations.is_empty();
            if is_plain && self.types.is_void(base) {
                let is_bare = base.qualifiers() == Qualifiers::NONE && specifiers.storage.is_none();
                if parameters.len() > 1 || variadic || !is_bare {
                    return self
                        .fail(specifiers.extent, "`void` must stand alone in a parameter list");
                }
                break;
            }
            types.push((base, self.parameter(base, specifiers, declarator)));
        }
        Ok(Prototype { types, declared: self.declared_in_prototype() })
    }

    pub(super) fn declared_in_prototype(&self) -> Vec<(Key, Binding)> {
        let mut declared = self.blocks.innermost();
        declared.retain(|(_, binding)| !matches!(binding.entity, Entity::Described(_)));
        declared
    }

    /// Declares it in the prototype's scope, and returns its type.
    pub(super) fn parameter(
        &mut self,
        base: TypeId,
        specifiers: &Specifiers,
        declarator: &Declarator,
    ) -> TypeId {
        let attributes = self.attributes_of(specifiers, declarator);
        if specifiers.storage.is_some_and(|it| it != Storage::Register) || attributes.has_alignas {
            self.context.error(
                declarator.at(),
                "a parameter can have no storage class but `register`, and no `_Alignas`",
            );
        }
        let ty =
            self.parameter_type(base, declarator, attributes.convention).unwrap_or(TypeId::ERROR);
        if let Some(name) = declarator.name {
            self.bind_new(name, Entity::Described(ty));
        }
        ty
    }

    /// Arrays and functions become pointers.
    pub(super) fn parameter_type(
        &mut self,
        base: TypeId,
        declarator: &Declarator,
        convention: Convention,
    ) -> Outcome<TypeId> {
        if base == TypeId::ERROR {
            return Ok(base);
        }
        let outer = mem::replace(&mut self.body.in_parameter, true);
        let ty = self.derive(base, declarator, convention);
        self.body.in_parameter = outer;
        let qualifiers = match declarator.derivations.first() {
            Some(Derivation::Array(suffix)) => suffix.qualifiers,
            _ => Qualifiers::NONE,
        };
        let pointer = match self.types.get(ty?) {
            Type::Array(element, _) => self.types.pointer_to(element),
            Type::Function(_) => self.types.pointer_to(ty?),
            _ => ty?,
        };
        Ok(self.types.qualified(pointer, qualifiers))
    }
}
