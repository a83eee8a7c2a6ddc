//! Operators.

use program::types::{Integer, TypeId};

use super::Checker;
use crate::context::{Outcome, Reported};
use crate::parse::syntax::{self, Infix};
use crate::sources::Extent;
use crate::tree::*;

fn symbol(op: BinaryOp) -> &'static str {
    match op {
        BinaryOp::Add => "+",
        BinaryOp::Subtract => "-",
        BinaryOp::Multiply => "*",
        BinaryOp::Divide => "/",
        BinaryOp::Remainder => "%",
        BinaryOp::And => "&",
        BinaryOp::Or => "|",
        BinaryOp::Xor => "^",
        BinaryOp::ShiftLeft => "<<",
        BinaryOp::ShiftRight => ">>",
    }
}

/// Where messages about an operator point: at what lies between its operands.
fn between(left: &Expr, right: &Expr, whole: Extent) -> Extent {
    let (start, end) = (left.extent.end, right.extent.start);
    if whole.start <= start && start < end && end <= whole.end {
        Extent { start, end }
    } else {
        whole
    }
}

impl Checker<'_> {
    /// `op` is `None` for `+`.
    pub(super) fn unary(
        &mut self,
        op: Option<UnaryOp>,
        written: &syntax::Expr,
        extent: Extent,
    ) -> Outcome<Expr> {
        if op == Some(UnaryOp::Not) {
            let value = self.condition(written)?;
            return Ok(match self.truth(&value) {
                Some(truth) => Expr::integer((!truth).into(), TypeId::INT, extent),
                None => value.inside(|it| ExprKind::Unary(UnaryOp::Not, it), TypeId::INT),
            });
        }
        let value = self.operand(written)?;
        let needs_integer = op == Some(UnaryOp::Complement);
        if !self.types.is_integer(value.ty)
            && (needs_integer || !self.types.is_arithmetic(value.ty))
        {
            let wanted =
                if needs_integer { "`~` needs an integer" } else { "a sign needs a number" };
            return self.fail(extent, format!("{wanted}, not {}", self.show(value.ty)));
        }
        let mut value = self.promote(value);
        // `-9223372036854775808` is negative, though the number alone fits no signed type.
        if let syntax::ExprKind::Number(token) = &written.kind
            && op == Some(UnaryOp::Negate)
            && self.context.spelling(token).trim_end_matches(['l', 'L']) == "9223372036854775808"
        {
            value.ty = TypeId::integer(Integer::LongLong);
        }
        let (Some(op), ty) = (op, value.ty) else { return Ok(value) };
        let result = self
            .fold_unary(op, &value)
            .unwrap_or_else(|| value.inside(|it| ExprKind::Unary(op, it), ty));
        Ok(self.cut_to_width(result))
    }

    pub(super) fn infix(
        &mut self,
        op: Infix,
        left: &syntax::Expr,
        right: &syntax::Expr,
        extent: Extent,
    ) -> Outcome<Expr> {
        match op {
            Infix::And | Infix::Or => self.logical(op == Infix::And, left, right, extent),
            Infix::Binary(op) => {
                let (left, right) = self.operands(left, right)?;
                self.binary(op, left, right, extent)
            }
            Infix::Compare(comparison) => {
                self.warn_of_comparison(comparison, left, right, extent);
                let (left, right) = self.operands(left, right)?;
                self.compare(comparison, left, right, extent)
            }
        }
    }

    fn warn_of_comparison(
        &mut self,
        comparison: Comparison,
        left: &syntax::Expr,
        right: &syntax::Expr,
        at: Extent,
    ) {
        use syntax::ExprKind::{Infix as Operator, Number, String};
        let orders = |it| !matches!(it, Comparison::Equal | Comparison::NotEqual);
        match (&left.kind, &right.kind) {
            (String(_), Number(_)) => {}
            (String(_), _) | (_, String(_)) => {
                self.context.warn(at, "this compares addresses, not the characters of the string");
                self.context.help("to compare strings, use `strcmp`");
            }
            (&Operator(Infix::Compare(first), ..), _)
                if !left.parenthesized && orders(first) && orders(comparison) =>
            {
                self.context.warn(at, "this compares the 0 or 1 that the first comparison gives");
                self.context.help("`a < b < c` is written `a < b && b < c`");
            }
            _ => {}
        }
    }

    fn logical(
        &mut self,
        is_and: bool,
        left: &syntax::Expr,
        right: &syntax::Expr,
        extent: Extent,
    ) -> Outcome<Expr> {
        let left = self.condition(left);
        let decided = left.as_ref().is_ok_and(|it| self.truth(it) == Some(!is_and));
        let right = self.perhaps(!decided, |checker| checker.condition(right));
        let (left, right) = (left?, right?);
        let known = if decided { Some(!is_and) } else { self.truth(&left).and(self.truth(&right)) };
        Ok(known.map_or_else(
            || {
                let kind = if is_and { ExprKind::And } else { ExprKind::Or };
                Expr { kind: kind(left.into(), right.into()), ty: TypeId::INT, extent }
            },
            |truth| Expr::integer(truth.into(), TypeId::INT, extent),
        ))
    }

    /// Checks an operand that may not be evaluated. One that is not `live` raises no warnings.
    pub(super) fn perhaps<T>(&mut self, live: bool, check: impl FnOnce(&mut Self) -> T) -> T {
        let (reachable, muted) = (self.body.reachable, self.context.mute_warnings);
        self.context.mute_warnings |= !live;
        let value = check(self);
        (self.body.reachable, self.context.mute_warnings) = (reachable, muted);
        value
    }

    pub(super) fn binary(
        &mut self,
        op: BinaryOp,
        left: Expr,
        right: Expr,
        extent: Extent,
    ) -> Outcome<Expr> {
        let is_integer = |it: &Expr| self.types.is_integer(it.ty);
        match (op, self.types.pointee(left.ty), self.types.pointee(right.ty)) {
            (BinaryOp::Add | BinaryOp::Subtract, Some(_), _) if is_integer(&right) => {
                self.offset(left, right, op == BinaryOp::Subtract, extent)
            }
            (BinaryOp::Add, _, Some(_)) if is_integer(&left) => {
                self.offset(right, left, false, extent)
            }
            (BinaryOp::Subtract, Some(a), Some(b)) if self.types.compatible_unqualified(a, b) => {
                self.difference(left, right, a, extent)
            }
            _ => {
                let (ty, right) = self.operation(op, &left, right, extent)?;
                let left = self.promote(left);
                let left = self.convert(left, ty);
                let result = self.arithmetic(op, left, right, extent);
                Ok(self.cut_to_width(result))
            }
        }
    }

    /// The type in which an arithmetic operator works, and its right operand converted.
    pub(super) fn operation(
        &mut self,
        op: BinaryOp,
        left: &Expr,
        right: Expr,
        extent: Extent,
    ) -> Outcome<(TypeId, Expr)> {
        use BinaryOp::*;
        let takes_floats = matches!(op, Add | Subtract | Multiply | Divide);
        let suits = |it: &Expr| {
            self.types.is_integer(it.ty) || takes_floats && self.types.is_arithmetic(it.ty)
        };
        if !suits(left) || !suits(&right) {
            self.bad_operands(&format!("`{}`", symbol(op)), left, &right, extent);
            let are_numbers =
                self.types.is_arithmetic(left.ty) && self.types.is_arithmetic(right.ty);
            return Err(match op {
                Remainder if are_numbers => {
                    self.context.help("`%` is for integers: use `fmod` from <math.h>")
                }
                Xor if are_numbers => {
                    self.context.help("`^` is exclusive or: for a power, use `pow` from <math.h>")
                }
                _ => Reported,
            });
        }
        if op.is_shift() {
            let ty = self.promoted_type(left);
            let bits = 8 * i128::from(self.types.size(ty));
            if self.exact(&right).is_some_and(|count| !(0..bits).contains(&count)) {
                self.context.warn(
                    right.extent,
                    format!("{} can only be shifted by 0 to {}", self.show(ty), bits - 1),
                );
            }
            return Ok((ty, self.convert(right, TypeId::INT)));
        }
        let ty = self.common_type(left, &right);
        if matches!(op, Divide | Remainder)
            && right.as_integer() == Some(0)
            && self.types.is_integer(ty)
        {
            self.context.warn(right.extent, "this divides by zero");
        }
        let right = self.promote(right);
        Ok((ty, self.convert(right, ty)))
    }

    pub(super) fn bad_operands(
        &mut self,
        operator: &str,
        left: &Expr,
        right: &Expr,
        whole: Extent,
    ) -> Reported {
        let mut at = between(left, right, whole);
        let text = self.context.sources.text(at);
        at.start += (text.len() - text.trim_start().len()) as u32;
        at.end = at.start + text.trim().len() as u32;
        let message =
            format!("{operator} cannot take {} and {}", self.show(left.ty), self.show(right.ty));
        self.context.error(at, message)
    }

    /// Of operands that are already converted.
    pub(super) fn arithmetic(
        &mut self,
        op: BinaryOp,
        left: Expr,
        right: Expr,
        extent: Extent,
    ) -> Expr {
        let ty = left.ty;
        self.fold_binary(op, &left, &right, extent).unwrap_or_else(|| Expr {
            kind: ExprKind::Binary(op, left.into(), right.into()),
            ty,
            extent,
        })
    }

    /// The product of two `size_t`s.
    pub(super) fn scale(&mut self, count: Expr, stride: Expr) -> Expr {
        let extent = count.extent;
        if stride.as_integer() == Some(1) {
            count
        } else {
            self.arithmetic(BinaryOp::Multiply, count, stride, extent)
        }
    }

    pub(super) fn bytes(&mut self, pointer: TypeId, count: Expr, at: Extent) -> Outcome<Expr> {
        let stride = self.size_of(self.types.pointee(pointer).ok_or(Reported)?, at)?;
        let count = self.convert(count, stride.ty);
        Ok(self.scale(count, stride))
    }

    pub(super) fn offset(
        &mut self,
        pointer: Expr,
        count: Expr,
        mut subtract: bool,
        extent: Extent,
    ) -> Outcome<Expr> {
        let ty = pointer.ty;
        let mut bytes = self.bytes(ty, count, extent)?;
        if let Some(amount) = bytes.as_integer() {
            let amount = if std::mem::take(&mut subtract) { amount.wrapping_neg() } else { amount };
            if let Some(address) = pointer.as_integer() {
                return Ok(self.wrapped(address.wrapping_add(amount), ty, extent));
            }
            bytes = self.wrapped(amount, bytes.ty, bytes.extent);
        }
        Ok(Expr {
            kind: ExprKind::Offset { pointer: pointer.into(), bytes: bytes.into(), subtract },
            ty,
            extent,
        })
    }

    fn difference(
        &mut self,
        left: Expr,
        right: Expr,
        pointee: TypeId,
        extent: Extent,
    ) -> Outcome<Expr> {
        let ty = self.types.ptrdiff_t();
        let stride = self.size_of(pointee, extent)?;
        let stride = self.convert(stride, ty);
        match (stride.as_integer(), self.constant_distance(&left, &right)) {
            (Some(0), _) => {
                self.fail(extent, "these point to a type of size 0, so they cannot be subtracted")
            }
            (Some(size), Some(bytes)) => Ok(self.wrapped(bytes / size, ty, extent)),
            _ => {
                let kind = ExprKind::Difference {
                    left: left.into(),
                    right: right.into(),
                    stride: stride.into(),
                };
                Ok(Expr { kind, ty, extent })
            }
        }
    }

    fn compare(
        &mut self,
        comparison: Comparison,
        left: Expr,
        right: Expr,
        extent: Extent,
    ) -> Outcome<Expr> {
        let types = &self.types;
        let ty = match (types.pointee(left.ty), types.pointee(right.ty)) {
            _ if types.is_arithmetic(left.ty) && types.is_arithmetic(right.ty) => {
                self.common_type(&left, &right)
            }
            (Some(a), Some(b)) => {
                if !types.is_void(a) && !types.is_void(b) && !types.compatible_unqualified(a, b) {
                    self.warn_of_mixed("compares", &left, &right, extent);
                }
                left.ty
            }
            (Some(_), _) if types.is_integer(right.ty) => {
                self.pointer_with_integer("compares", &left, &right, extent)
            }
            (_, Some(_)) if types.is_integer(left.ty) => {
                self.pointer_with_integer("compares", &right, &left, extent)
            }
            _ => return Err(self.bad_operands("a comparison", &left, &right, extent)),
        };
        let (left, right) = (self.promote(left), self.promote(right));
        let (left, right) = (self.convert(left, ty), self.convert(right, ty));
        Ok(match self.fold_comparison(comparison, &left, &right) {
            Some(holds) => Expr::integer(holds.into(), TypeId::INT, extent),
            None => Expr {
                kind: ExprKind::Compare(comparison, left.into(), right.into()),
                ty: TypeId::INT,
                extent,
            },
        })
    }

    pub(super) fn warn_of_mixed(&mut self, verb: &str, left: &Expr, right: &Expr, at: Extent) {
        self.context
            .warn(at, format!("this {verb} {} with {}", self.show(left.ty), self.show(right.ty)));
    }

    pub(super) fn pointer_with_integer(
        &mut self,
        verb: &str,
        pointer: &Expr,
        integer: &Expr,
        at: Extent,
    ) -> TypeId {
        if !self.is_null_constant(integer) {
            self.warn_of_mixed(verb, pointer, integer, at);
            self.suggest_indirection(pointer, integer.ty);
        }
        pointer.ty
    }
}
