//! The `?:` operator.

use program::types::{Type, TypeId};

use super::Checker;
use crate::context::Outcome;
use crate::parse::syntax;
use crate::sources::Extent;
use crate::tree::*;

impl Checker<'_> {
    pub(super) fn conditional(
        &mut self,
        condition: &syntax::Expr,
        then: Option<&syntax::Expr>,
        otherwise: &syntax::Expr,
        extent: Extent,
    ) -> Outcome<Expr> {
        let mut condition = self.condition(condition)?;
        let known = self.truth(&condition);
        let then = match then {
            Some(then) => self.perhaps(known != Some(false), |it| it.operand(then)),
            None if known.is_some() => Ok(condition.clone()),
            None => {
                let promoted = self.promote(condition);
                let (stored, read) = self.temporary(promoted);
                condition = stored;
                Ok(read)
            }
        };
        let otherwise = self.perhaps(known != Some(true), |it| it.operand(otherwise));
        let (then, otherwise) = (then?, otherwise?);
        let ty = self.branch_type(&then, &otherwise, extent)?;
        let (then, otherwise) = (self.convert(then, ty), self.convert(otherwise, ty));
        let chosen = known.map(|truth| if truth { &then } else { &otherwise });
        if let Some(chosen) = chosen.filter(|it| self.is_constant(it)) {
            return Ok(chosen.clone());
        }
        let kind = ExprKind::Conditional {
            condition: condition.into(),
            then: then.into(),
            otherwise: otherwise.into(),
        };
        Ok(Expr { kind, ty, extent })
    }

    fn branch_type(&mut self, a: &Expr, b: &Expr, at: Extent) -> Outcome<TypeId> {
        let types = &self.types;
        Ok(match (types.get(a.ty), types.get(b.ty)) {
            _ if types.is_arithmetic(a.ty) && types.is_arithmetic(b.ty) => self.common_type(a, b),
            (Type::Void, _) | (_, Type::Void) => TypeId::VOID,
            (Type::Record(x), Type::Record(y)) if x == y => a.ty,
            (Type::Pointer(_), _) if self.is_null_constant(b) => a.ty,
            (_, Type::Pointer(_)) if self.is_null_constant(a) => b.ty,
            (Type::Pointer(x), Type::Pointer(y)) => {
                let pointee = if types.compatible_unqualified(x, y) {
                    self.types.composite(x, y)
                } else {
                    if !types.is_void(x) && !types.is_void(y) {
                        self.warn_of_mixed("mixes", a, b, at);
                    }
                    TypeId::VOID
                };
                let pointee = self.types.qualified(pointee, x.qualifiers() | y.qualifiers());
                self.types.pointer_to(pointee)
            }
            (Type::Pointer(_), _) if types.is_integer(b.ty) => {
                self.pointer_with_integer("mixes", a, b, at)
            }
            (_, Type::Pointer(_)) if types.is_integer(a.ty) => {
                self.pointer_with_integer("mixes", b, a, at)
            }
            _ => return Err(self.bad_operands("`?:`", a, b, at)),
        })
    }
}
