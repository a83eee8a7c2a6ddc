//! Calls, and the declarations that they imply.

use program::diagnostic::counted;
use program::types::{Signature, TypeId};

use super::convert::Purpose;
use super::{Checker, Entity, Space};
use crate::context::Outcome;
use crate::parse::syntax::{self, Identifier};
use crate::sources::Extent;
use crate::tree::*;

impl Checker<'_> {
    pub(super) fn call(
        &mut self,
        callee: &syntax::Expr,
        written: &[syntax::Expr],
        extent: Extent,
    ) -> Outcome<Expr> {
        let function = match callee.kind {
            syntax::ExprKind::Name(name) => {
                let name = Identifier { name, extent: callee.extent };
                if let Some(result) = self.builtin(name, written, extent) {
                    return result;
                }
                match self.look_up((Space::Ordinary, name.name)) {
                    None if !callee.parenthesized => {
                        self.undeclared_function(name).and_then(|it| self.value(it))
                    }
                    _ => self.operand(callee),
                }
            }
            _ => self.operand(callee),
        };
        let arguments: Vec<_> = written.iter().map(|argument| self.operand(argument)).collect();
        let (function, arguments) =
            (function?, arguments.into_iter().collect::<Outcome<Vec<_>>>()?);
        let Some(signature) =
            self.types.pointee(function.ty).and_then(|it| self.types.signature(it)).cloned()
        else {
            let (subject, ty) = (self.mention(callee.extent), self.show(function.ty));
            return self
                .fail(callee.extent, format!("{subject} is not a function: it has type {ty}"));
        };
        let named = match &function.kind {
            ExprKind::AddressOf(place) => {
                if let ExprKind::Global(id) = place.kind {
                    Some(id)
                } else {
                    None
                }
            }
            _ => None,
        };
        self.check_count(&signature, arguments.len(), callee.extent, named)?;
        if let Some(id) = named {
            self.check_format(id, written, &arguments);
            self.body.reachable &= !self.facts(id).noreturn;
        }
        let converted = arguments.into_iter().enumerate().map(|(index, value)| {
            self.argument(
                value,
                signature.parameters.get(index).copied(),
                Purpose::Argument(index + 1, callee.extent),
            )
        });
        let arguments: Vec<Expr> = converted.collect::<Outcome<_>>()?;
        if let Some(value) =
            named.and_then(|id| self.fold_call(id, &arguments, signature.result, extent))
        {
            return Ok(value);
        }
        if !self.types.is_void(signature.result) {
            self.require_complete(signature.result, extent)?;
        }
        self.body.calls = true;
        Ok(Expr {
            kind: ExprKind::Call { callee: function.into(), arguments },
            ty: signature.result,
            extent,
        })
    }

    fn check_count(
        &mut self,
        signature: &Signature,
        given: usize,
        at: Extent,
        named: Option<GlobalId>,
    ) -> Outcome<()> {
        let wanted = signature.parameters.len();
        if !signature.prototyped || given == wanted || signature.variadic && given > wanted {
            return Ok(());
        }
        let least = if signature.variadic { "at least " } else { "" };
        let message = format!(
            "{} takes {least}{}, not {given}",
            self.mention(at),
            counted(wanted, "argument")
        );
        if named.is_some_and(|id| self.facts(id).lacks_header) {
            self.context.warn(at, message);
            return Ok(());
        }
        let reported = self.context.error(at, message);
        if let Some(declared) = named.map(|id| self.global(id).extent) {
            self.context.related(declared, "it is declared here");
        }
        Err(reported)
    }

    fn argument(
        &mut self,
        value: Expr,
        parameter: Option<TypeId>,
        purpose: Purpose,
    ) -> Outcome<Expr> {
        let ty =
            parameter.unwrap_or_else(|| self.types.argument_promoted(self.promoted_type(&value)));
        self.convert_for(purpose, value, ty)
    }

    /// A C library function gets its true type, and any other is taken to return `int`.
    fn undeclared_function(&mut self, name: Identifier) -> Outcome<Expr> {
        let (text, at) = (self.text(name.name), name.extent);
        if self.skipped_names.contains(&name.name) {
            return Err(crate::context::Reported);
        }
        if let Some(plain) = text.strip_prefix("__builtin_") {
            // gcc's own jump buffer is smaller than the C library's.
            let plain = (!plain.ends_with("jmp")).then(|| self.context.intern(plain));
            let Some((id, _)) = plain.and_then(|plain| self.library_function(plain)) else {
                return self.fail(at, format!("Stackbook does not support `{text}`"));
            };
            return Ok(self.use_global(id, at));
        }
        if text.starts_with("__atomic_") || text.starts_with("__sync_") {
            return self.fail(at, format!("`{text}`: Stackbook does not support atomics"));
        }
        let is_own = self.defines((Space::Ordinary, name.name));
        let id = match if is_own { None } else { self.library_function(name.name) } {
            Some((id, header)) => {
                if !self.facts(id).used {
                    self.facts(id).lacks_header = true;
                    self.context.warn(at, format!("`{text}` is used without its header"));
                    self.context.help(format!("add `#include <{header}>`"));
                }
                id
            }
            None => self.implicit_function(name, is_own),
        };
        self.bind(Space::Ordinary, name, Entity::Global(id));
        Ok(self.use_global(id, at))
    }

    fn implicit_function(&mut self, name: Identifier, is_own: bool) -> GlobalId {
        if let Some(&id) = self.linked.get(&name.name) {
            return id;
        }
        let text = self.text(name.name);
        if !self.surroundings.definitions.is_some_and(|it| it.is_assembly(&text)) || is_own {
            self.context.warn(
                name.extent,
                format!("`{text}` is not declared, so it is assumed to return `int`"),
            );
            if is_own {
                self.context.help("it is defined further down: put a prototype above this call");
            } else {
                self.suggest_name(name.name, false);
            }
        }
        let ty = self
            .types
            .function(Signature { prototyped: false, ..Signature::returning(TypeId::INT) });
        let id = self.external(name.name, ty, name.extent);
        self.facts(id).implicit = true;
        id
    }
}
