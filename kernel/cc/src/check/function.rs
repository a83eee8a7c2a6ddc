//! Function definitions.

use std::mem;
use std::rc::Rc;
use std::sync::Arc;

use program::types::{Float, Signature, TypeId};

use super::body::Body;
use super::declaration::Declared;
use super::declarator::Prototype;
use super::{Checker, Entity, Origin, Space};
use crate::context::{Outcome, Reported};
use crate::parse::syntax::{self, *};
use crate::tree::{self, GlobalId, LocalId, LocalKind};

/// A function that is declared, and whose body is still to be checked.
pub struct Heading {
    id: GlobalId,
    written: Rc<syntax::Function>,
    prototype: Prototype,
    pub origin: Origin,
}

/// A parameter as it is written. A K&R one that is not declared has only its name.
struct Parameter<'f> {
    name: Option<Identifier>,
    declaration: Option<(&'f Specifiers, &'f Declarator)>,
}

fn parameters(function: &syntax::Function) -> Vec<Parameter<'_>> {
    match function.declarator.parameters() {
        Some(Parameters::Prototype { parameters, .. }) => parameters
            .iter()
            .map(|it| Parameter {
                name: it.declarator.name,
                declaration: Some((&it.specifiers, &it.declarator)),
            })
            .collect(),
        Some(Parameters::Names(names)) => names
            .iter()
            .map(|&name| {
                let is_it =
                    |(_, it): &(_, &Declarator)| it.name.is_some_and(|it| it.name == name.name);
                let mut all = function.declarations.iter().flat_map(|declaration| {
                    declaration.declarators.iter().map(|(it, _)| (&declaration.specifiers, it))
                });
                Parameter { name: Some(name), declaration: all.find(is_it) }
            })
            .collect(),
        None => Vec::new(),
    }
}

impl Checker<'_> {
    pub(super) fn function_definition(&mut self, written: &Rc<syntax::Function>) -> Outcome<()> {
        let name = written.declarator.name.ok_or(Reported)?;
        let heading = self.heading(written, name).inspect_err(|_| {
            self.skipped_names.insert(name.name);
        })?;
        match self.origin {
            Origin::Own => self.function_body(heading),
            _ => self.imports.bodies.push(heading),
        }
        Ok(())
    }

    fn heading(&mut self, written: &Rc<syntax::Function>, name: Identifier) -> Outcome<Heading> {
        let syntax::Function { specifiers, declarator, .. } = &**written;
        if specifiers.storage == Some(Storage::Typedef) {
            return self.fail(name.extent, "a function with a body cannot be a `typedef`");
        }
        let base = self.base_type(specifiers, false).unwrap_or(TypeId::ERROR);
        let attributes = self.attributes_of(specifiers, declarator);
        let (mut ty, mut prototype) =
            self.derive_function(base, declarator, attributes.convention)?;
        let is_old = matches!(declarator.parameters(), Some(Parameters::Names(_)));
        if let Some(Parameters::Names(names)) = declarator.parameters() {
            prototype = self.in_prototype(|checker| checker.old_parameters(written, names));
            ty = self.old_definition_type(ty, &prototype, name)?;
        }
        let (initializer, extent) = (None, declarator.extent);
        let id = self.declare_linked(&Declared {
            name,
            ty,
            specifiers,
            declarator,
            attributes,
            initializer,
            extent,
        })?;
        let signature = self.types.signature(ty).ok_or(Reported)?.clone();
        // Arguments arrive promoted, unless a prototype says that one is a plain `float`.
        if is_old
            && !signature.parameters.iter().any(|&it| self.types.float(it) == Some(Float::Float))
        {
            let own = self.types.function(Signature {
                parameters: Vec::new(),
                prototyped: false,
                variadic: false,
                ..*signature
            });
            self.facts(id).old_definition = Some((own, prototype.parameter_types()));
        }
        self.mark_defined(id, name)?;
        if !self.types.is_void(signature.result) && base != TypeId::ERROR {
            self.require_complete(signature.result, name.extent)?;
        }
        Ok(Heading { id, written: written.clone(), prototype, origin: self.origin })
    }

    fn old_parameters(&mut self, written: &syntax::Function, names: &[Identifier]) -> Prototype {
        let mut known = Vec::new();
        for Declaration { specifiers, declarators } in &written.declarations {
            let base = self.base_type(specifiers, false).unwrap_or(TypeId::ERROR);
            for (declarator, initializer) in declarators {
                program::interrupt::poll();
                let name = declarator.name.map(|it| it.name);
                if initializer.is_some() || !names.iter().any(|it| Some(it.name) == name) {
                    self.context.error(
                        declarator.at(),
                        "only parameters, with no values, can be declared here",
                    );
                }
                known.push((name, (base, self.parameter(base, specifiers, declarator))));
            }
        }
        let mut types = Vec::new();
        for (index, name) in names.iter().enumerate() {
            program::interrupt::poll();
            if names[..index].iter().any(|earlier| earlier.name == name.name) {
                self.context.error(name.extent, "two parameters have this name");
            }
            types.push(known.iter().find(|(it, _)| *it == Some(name.name)).map_or_else(
                || {
                    self.context
                        .warn(name.extent, "this parameter has no type, so `int` is assumed");
                    (TypeId::INT, TypeId::INT)
                },
                |&(_, types)| types,
            ));
        }
        Prototype { types, declared: self.declared_in_prototype() }
    }

    /// Whether a K&R definition's parameters agree with a function type's prototype.
    pub(super) fn suits_prototype(&self, parameters: &[TypeId], function: TypeId) -> bool {
        let Some(signature) = self.types.signature(function).filter(|it| it.prototyped) else {
            return true;
        };
        let suits = |(&own, &promised): (&TypeId, &TypeId)| {
            [own, self.types.argument_promoted(own)]
                .iter()
                .any(|&it| self.types.compatible_unqualified(it, promised))
        };
        parameters.len() == signature.parameters.len()
            && parameters.iter().zip(&signature.parameters).all(suits)
    }

    /// A K&R definition takes the parameters of an earlier prototype, if they suit its own.
    fn old_definition_type(
        &mut self,
        own: TypeId,
        prototype: &Prototype,
        name: Identifier,
    ) -> Outcome<TypeId> {
        self.import_included((Space::Ordinary, name.name));
        let Some(&id) = self.linked.get(&name.name) else { return Ok(own) };
        let tree::Global { ty, extent, .. } = *self.global(id);
        if !self.suits_prototype(&prototype.parameter_types(), ty) {
            return Err(self.redeclared(
                name,
                "has parameters that do not match its prototype",
                extent,
            ));
        }
        let (Some(earlier), Some(written)) = (self.types.signature(ty), self.types.signature(own))
        else {
            return Ok(own);
        };
        Ok(self.types.function(Signature { result: written.result, ..Signature::clone(earlier) }))
    }

    pub(super) fn function_body(&mut self, heading: Heading) {
        let Heading { id, written, prototype, .. } = heading;
        let fresh = Body { owner: Some(id), reachable: true, ..Body::default() };
        let outer = mem::replace(&mut self.body, fresh);
        let (block, ()) = self.in_block(written.body.open, written.body.close, |checker| {
            for &(key, binding) in &prototype.declared {
                checker.blocks.bind(key, binding);
            }
            checker.declare_parameters(&written, &prototype);
            checker.statements(&written.body.statements);
        });
        self.warn_of_missing_return(id, &written);
        self.finish_function(block, prototype.types.len());
        self.body = outer;
    }

    pub(super) fn finish_function(&mut self, block: tree::Block, parameter_count: usize) {
        self.check_jumps();
        let body = mem::take(&mut self.body);
        let Some(global) = body.owner else { return };
        self.facts(global).dependencies = body.dependencies;
        self.functions.push(tree::Function {
            global,
            locals: body.locals,
            parameter_count,
            body: block,
            label_count: body.jumps.label_count(),
            calls: body.calls,
            grows_stack: body.grows_stack,
            waits_for_cleanup: body.waits_for_cleanup,
            runs_before_main: None,
            runs_after_main: None,
        });
    }

    fn declare_parameters(&mut self, written: &syntax::Function, prototype: &Prototype) {
        let parameters = parameters(written);
        let fallback = written.declarator.at();
        for (parameter, &(_, ty)) in parameters.iter().zip(&prototype.types) {
            let (text, at) = parameter
                .name
                .map_or((Arc::default(), fallback), |it| (self.text(it.name), it.extent));
            let ty = self.require_complete(ty, at).map_or(TypeId::ERROR, |()| ty);
            let id = self.body.new_local(text, ty, LocalKind::Parameter, at);
            if let Some(name) = parameter.name {
                self.bind(Space::Ordinary, name, Entity::Local(id));
            }
        }
        for (index, (parameter, &(base, ty))) in parameters.iter().zip(&prototype.types).enumerate()
        {
            let Some((specifiers, declarator)) = parameter.declaration else { continue };
            let id = LocalId(index as u32);
            self.body.local(id).is_register = specifiers.storage == Some(Storage::Register);
            let mut has_effects = false;
            if let Some(Derivation::Array(suffix)) = declarator.derivations.first() {
                self.body.array_parameters.push(id);
                has_effects = suffix.unspecified
                    || suffix.length.as_ref().is_some_and(|it| {
                        matches!(
                            it.kind,
                            ExprKind::Step { .. }
                                | ExprKind::Assign(..)
                                | ExprKind::Call(..)
                                | ExprKind::Comma(..)
                        )
                    });
            }
            // The prototype computed no lengths, so such a type is read again in the body.
            if has_effects || self.types.is_variably_modified(ty) {
                let ty = self.parameter_type(base, declarator, Default::default());
                self.body.local(id).ty = ty.unwrap_or(TypeId::ERROR);
                self.body.emit_pending_lengths(declarator.extent);
            }
        }
    }

    pub(super) fn result_type(&mut self) -> TypeId {
        let ty = self.body.owner.map_or(TypeId::ERROR, |id| self.global(id).ty);
        self.types.signature(ty).map_or(TypeId::ERROR, |signature| signature.result)
    }

    fn warn_of_missing_return(&mut self, id: GlobalId, written: &syntax::Function) {
        let (name, result) = (self.global(id).name.clone(), self.result_type());
        let is_exempt = matches!(written.specifiers.ty, TypeSpecifier::ImplicitInt)
            || self.types.is_void(result)
            || &*name == "main";
        if self.body.reachable && !is_exempt && self.context.error_count() == 0 {
            self.context.warn(
                written.body.close,
                format!("`{name}` can get here without returning a value"),
            );
            self.context.help(format!("it must return {} on every path", self.show(result)));
        }
    }
}
