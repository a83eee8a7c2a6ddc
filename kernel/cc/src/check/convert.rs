//! Conversions: those that C makes by itself, and casts.

use program::types::{Integer, Type, TypeId};

use super::Checker;
use super::bit_field::bit_width;
use crate::context::{Outcome, Reported};
use crate::sources::Extent;
use crate::tree::*;

/// Why a value is converted as if by assignment.
#[derive(Clone, Copy)]
pub enum Purpose {
    Assign,
    Initialize,
    Return,
    /// Its position from 1, and the function's text.
    Argument(usize, Extent),
}

impl Checker<'_> {
    /// What an expression gives when its value is wanted.
    pub(super) fn value(&mut self, mut expr: Expr) -> Outcome<Expr> {
        match self.types.get(expr.ty) {
            Type::Array(element, _) => {
                let pointer = self.types.pointer_to(element);
                return self.pointer_into(expr, ExprKind::Decay, pointer);
            }
            Type::Function(_) => return self.address_of(expr),
            Type::Record(_) | Type::Enum(_) => self.require_complete(expr.ty, expr.extent)?,
            _ => {}
        }
        if self.body.wants_constant
            && let Some(constant) = self.read_constant(&expr)
        {
            expr.kind = constant;
        }
        expr.ty = expr.ty.unqualified();
        Ok(expr)
    }

    pub(super) fn condition(&mut self, written: &crate::parse::syntax::Expr) -> Outcome<Expr> {
        let value = self.operand(written)?;
        if self.types.is_scalar(value.ty) {
            return Ok(value);
        }
        self.fail(
            value.extent,
            format!("a condition must be a number or a pointer, not {}", self.show(value.ty)),
        )
    }

    pub(super) fn promote(&mut self, value: Expr) -> Expr {
        let ty = self.promoted_type(&value);
        self.convert(value, ty)
    }

    /// A conversion that is known to be allowed.
    pub(super) fn convert(&mut self, value: Expr, to: TypeId) -> Expr {
        let to = to.unqualified();
        if self.types.get(value.ty) == self.types.get(to) {
            return Expr { ty: to, ..value };
        }
        let converted =
            self.fold_conversion(&value, to).unwrap_or_else(|| value.inside(ExprKind::Convert, to));
        self.cut_to_width(converted)
    }

    pub(super) fn is_null_constant(&self, value: &Expr) -> bool {
        let suits = self.types.is_integer(value.ty)
            || self.types.get(value.ty) == Type::Pointer(TypeId::VOID);
        suits && value.as_integer() == Some(0)
    }

    pub(super) fn convert_for(
        &mut self,
        purpose: Purpose,
        value: Expr,
        to: TypeId,
    ) -> Outcome<Expr> {
        let (from, at) = (value.ty, value.extent);
        let types = &self.types;
        match (types.get(from), types.get(to)) {
            (Type::Error, _) | (_, Type::Error) => return Err(Reported),
            (Type::Void, _) => {
                let subject = self.mention(at);
                return self.fail(at, format!("{subject} is `void`, so it has no value to use"));
            }
            (Type::Record(a), Type::Record(b)) if a == b => {}
            (Type::Pointer(_), Type::Integer(Integer::Bool)) => {}
            (Type::Pointer(source), Type::Pointer(target)) => {
                let is_generic = types.is_void(source) || types.is_void(target);
                let differ_in_sign = types
                    .integer(source)
                    .zip(types.integer(target))
                    .is_some_and(|(a, b)| a.unsigned() == b.unsigned());
                if !is_generic && !differ_in_sign && !types.compatible_unqualified(source, target) {
                    let message = self.mismatch(purpose, from, to);
                    self.context.warn(at, message);
                    self.suggest_indirection(&value, to);
                } else if !target.qualifiers().contains(source.qualifiers()) {
                    let lost = source
                        .qualifiers()
                        .without(target.qualifiers())
                        .words()
                        .next()
                        .unwrap_or("const");
                    let message =
                        format!("{}, so `{lost}` is lost", self.mismatch(purpose, from, to));
                    self.context.warn(at, message);
                }
            }
            (_, Type::Pointer(_)) if self.is_null_constant(&value) => {}
            (Type::Integer(_) | Type::Enum(_), Type::Pointer(_))
            | (Type::Pointer(_), Type::Integer(_)) => {
                let message = self.mismatch(purpose, from, to);
                self.context.warn(at, message);
                self.suggest_indirection(&value, to);
            }
            _ if types.is_arithmetic(from) && types.is_arithmetic(to) => {
                self.warn_of_lost_constant(&value, to)
            }
            _ => {
                let message = self.mismatch(purpose, from, to);
                self.context.error(at, message);
                return Err(self.suggest_indirection(&value, to));
            }
        }
        Ok(self.convert(value, to))
    }

    fn mismatch(&self, purpose: Purpose, from: TypeId, to: TypeId) -> String {
        let (from, to) = (self.show(from), self.show(to.unqualified()));
        match purpose {
            Purpose::Assign => format!("this assigns {from} to {to}"),
            Purpose::Initialize => format!("this initializes {to} with {from}"),
            Purpose::Return => format!("this returns {from} from a function that returns {to}"),
            Purpose::Argument(position, callee) => {
                format!(
                    "argument {position} of {} should be {to}, but this is {from}",
                    self.mention(callee)
                )
            }
        }
    }

    /// Advice for a value that is one `&` or `*` from the type wanted.
    pub(super) fn suggest_indirection(&mut self, value: &Expr, wanted: TypeId) -> Reported {
        let is = |a: Option<TypeId>, b| a.is_some_and(|a| self.types.compatible_unqualified(a, b));
        let element = self.types.pointee(value.ty).and_then(|it| self.types.element(it));
        let is_whole_array = element.is_some_and(|element| is(self.types.pointee(wanted), element));
        let text = self.context.sources.text(value.extent);
        let help = if text.starts_with('"') && is(self.types.pointee(value.ty), wanted) {
            "a single character goes in single quotes".to_owned()
        } else if text.starts_with('\'') && is(self.types.pointee(wanted), TypeId::CHAR) {
            "a string goes in double quotes".to_owned()
        } else if text.len() > 40
            || !text.starts_with(|first: char| first.is_alphabetic() || matches!(first, '&' | '_'))
        {
            return Reported;
        } else if is(self.types.pointee(wanted), value.ty) && !text.starts_with('&') {
            format!("did you mean its address, `&{text}`?")
        } else if is(self.types.pointee(value.ty), wanted)
            || text.starts_with('&') && is_whole_array
        {
            format!(
                "did you mean `{}`?",
                text.strip_prefix('&').map_or(format!("*{text}"), str::to_owned)
            )
        } else {
            return Reported;
        };
        self.context.help(help)
    }

    fn warn_of_lost_constant(&mut self, value: &Expr, to: TypeId) {
        let (Some(before), Some(kind)) = (self.exact(value), self.types.integer(to)) else {
            return;
        };
        let bits = 8 * kind.size(self.target);
        if kind != Integer::Bool
            && !(-1 << (bits - 1)..1 << bits).contains(&before)
            && (kind.is_signed() || value.ty == TypeId::INT && before > 0)
        {
            let after = crate::fold::exact(kind.wrap(before as i64, self.target), kind);
            self.context.warn(
                value.extent,
                format!("{before} does not fit in {}, and becomes {after}", self.show(to)),
            );
        }
    }

    pub(super) fn cast(&mut self, value: Expr, to: TypeId, extent: Extent) -> Outcome<Expr> {
        let (types, from, to) = (&self.types, value.ty, to.unqualified());
        match (types.get(from), types.get(to)) {
            (_, Type::Void) => {}
            (Type::Record(a), Type::Record(b)) if a == b => {}
            (Type::Float(_), Type::Pointer(_)) | (Type::Pointer(_), Type::Float(_)) => {
                return self.bad_cast(from, to, extent);
            }
            _ if types.is_scalar(from) && types.is_scalar(to) => {
                self.require_complete(to, extent)?
            }
            _ => return self.cast_to_union(value, to, extent),
        }
        // The cast ends a bit-field's claim to be promoted as a narrow type.
        if bit_width(&value).is_some() {
            return Ok(value.inside(ExprKind::Convert, to));
        }
        Ok(self.convert(value, to))
    }

    fn cast_to_union(&mut self, value: Expr, to: TypeId, extent: Extent) -> Outcome<Expr> {
        let union = self.types.record(to).filter(|_| self.types.is_union(to));
        if !union.is_some_and(|it| {
            it.members.iter().any(|it| self.types.compatible_unqualified(it.ty, value.ty))
        }) {
            return self.bad_cast(value.ty, to, extent);
        }
        let part = Part { offset: 0, value: PartValue::Value(value) };
        Ok(self.local_literal(to, Initializer::Parts(vec![part]), extent))
    }

    fn bad_cast(&mut self, from: TypeId, to: TypeId, at: Extent) -> Outcome<Expr> {
        self.fail(at, format!("{} cannot be cast to {}", self.show(from), self.show(to)))
    }
}
