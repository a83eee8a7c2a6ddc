//! Constant expressions. Numbers are folded as the tree is built; addresses are found on demand.

use program::types::{Integer, Type, TypeId};

use super::Checker;
use crate::context::Outcome;
use crate::parse::syntax;
use crate::sources::Extent;
use crate::tree::*;
use crate::{float, fold};

/// Bytes from a symbol, or from address 0.
pub type ConstantAddress = (Option<AddressBase>, i64);

impl Checker<'_> {
    pub(super) fn constant_operand(&mut self, written: &syntax::Expr, what: &str) -> Outcome<Expr> {
        let value = self.wanting_constant(false, |checker| checker.operand(written))?;
        if value.as_integer().is_some() && self.types.is_integer(value.ty) {
            return Ok(value);
        }
        let reported =
            self.context.error(value.extent, format!("{what} must be an integer constant"));
        if self.read_constant(&value).is_some() {
            self.context.help("a `const` variable is not one in C: use `#define` or `enum`");
        }
        Err(reported)
    }

    pub(super) fn integer_constant(&mut self, written: &syntax::Expr, what: &str) -> Outcome<i64> {
        Ok(self.constant_operand(written, what)?.as_integer().unwrap_or(0))
    }

    /// The integer type that holds a value of an integer or pointer type.
    fn holder(&self, ty: TypeId) -> Option<Integer> {
        self.types.integer(if self.types.is_pointer(ty) { self.types.size_t() } else { ty })
    }

    pub(super) fn wrapped(&self, value: i64, ty: TypeId, extent: Extent) -> Expr {
        Expr::integer(
            self.holder(ty).map_or(value, |kind| kind.wrap(value, self.target)),
            ty,
            extent,
        )
    }

    pub(super) fn exact(&self, value: &Expr) -> Option<i128> {
        Some(fold::exact(value.as_integer()?, self.holder(value.ty)?))
    }

    pub(super) fn truth(&self, value: &Expr) -> Option<bool> {
        match value.kind {
            ExprKind::Integer(number) => Some(number != 0),
            ExprKind::Float(bits) => Some(!float::is_zero(bits, self.types.float(value.ty)?)),
            _ if self.body.wants_constant => self.constant_address(value).map(|_| true),
            _ => None,
        }
    }

    pub(super) fn is_constant(&self, value: &Expr) -> bool {
        matches!(value.kind, ExprKind::Float(_)) || self.constant_address(value).is_some()
    }

    pub(super) fn fold_conversion(&self, value: &Expr, to: TypeId) -> Option<Expr> {
        let extent = value.extent;
        let kind = match (&value.kind, self.types.get(to)) {
            (_, Type::Void) => return None,
            (_, Type::Integer(Integer::Bool)) => ExprKind::Integer(self.truth(value)?.into()),
            (&ExprKind::Integer(_), Type::Float(kind)) => {
                ExprKind::Float(float::from_integer(self.exact(value)?, kind))
            }
            // gcc widens a pointer as if it were signed.
            (&ExprKind::Integer(address), _) if self.types.is_pointer(value.ty) => {
                let signed = self.wrapped(address, self.types.ptrdiff_t(), extent).as_integer()?;
                return Some(self.wrapped(signed, to, extent));
            }
            (&ExprKind::Integer(number), _) => return Some(self.wrapped(number, to, extent)),
            (&ExprKind::Float(bits), Type::Float(kind)) => {
                ExprKind::Float(float::convert(bits, self.types.float(value.ty)?, kind))
            }
            (&ExprKind::Float(bits), _) => {
                let (whole, kind) =
                    (float::to_integer(bits, self.types.float(value.ty)?), self.holder(to)?);
                let limit = 1 << (8 * kind.size(self.target) - u64::from(kind.is_signed()));
                ExprKind::Integer(
                    whole.clamp(if kind.is_signed() { -limit } else { 0 }, limit - 1) as i64
                )
            }
            _ => return None,
        };
        Some(Expr { kind, ty: to, extent })
    }

    pub(super) fn fold_unary(&self, op: UnaryOp, value: &Expr) -> Option<Expr> {
        let Expr { ty, extent, .. } = *value;
        match (op, &value.kind) {
            (UnaryOp::Negate, &ExprKind::Float(bits)) => Some(Expr {
                kind: ExprKind::Float(float::negate(bits, self.types.float(ty)?)),
                ty,
                extent,
            }),
            (UnaryOp::Negate, ExprKind::Integer(number)) => {
                Some(self.wrapped(number.wrapping_neg(), ty, extent))
            }
            (UnaryOp::Complement, ExprKind::Integer(number)) => {
                Some(self.wrapped(!number, ty, extent))
            }
            _ => None,
        }
    }

    pub(super) fn fold_binary(
        &mut self,
        op: BinaryOp,
        left: &Expr,
        right: &Expr,
        extent: Extent,
    ) -> Option<Expr> {
        let ty = left.ty;
        if let (&ExprKind::Float(a), &ExprKind::Float(b)) = (&left.kind, &right.kind) {
            let kind = self.types.float(ty)?;
            // The CPU's own NaN has the other sign, so gcc leaves one to it when it can.
            let bits = float::combine(op, a, b, kind)
                .filter(|&it| self.body.wants_constant || !float::is_nan(it, kind))?;
            return Some(Expr { kind: ExprKind::Float(bits), ty, extent });
        }
        if op == BinaryOp::Subtract && self.body.wants_constant && left.as_integer().is_none() {
            return Some(self.wrapped(self.constant_distance(left, right)?, ty, extent));
        }
        let exact = fold::combine(op, self.exact(left)?, self.exact(right)?)?;
        let result = self.wrapped(exact as i64, ty, extent);
        if self.types.is_signed(ty)
            && op != BinaryOp::ShiftLeft
            && self.exact(&result) != Some(exact)
        {
            self.context.warn(extent, format!("this overflows {}", self.show(ty)));
        }
        Some(result)
    }

    pub(super) fn fold_comparison(
        &self,
        comparison: Comparison,
        left: &Expr,
        right: &Expr,
    ) -> Option<bool> {
        let order = match (&left.kind, &right.kind) {
            (&ExprKind::Float(a), &ExprKind::Float(b)) => {
                float::compare(a, b, self.types.float(left.ty)?)
            }
            (ExprKind::Integer(_), ExprKind::Integer(_)) => {
                Some(self.exact(left)?.cmp(&self.exact(right)?))
            }
            _ if !self.body.wants_constant => return None,
            _ => match (self.constant_address(left)?, self.constant_address(right)?) {
                ((a, x), (b, y)) if a == b => Some(x.cmp(&y)),
                _ if matches!(comparison, Comparison::Equal | Comparison::NotEqual) => None,
                _ => return None,
            },
        };
        Some(fold::holds(comparison, order))
    }

    /// The bytes between two constant addresses in one object.
    pub(super) fn constant_distance(&self, left: &Expr, right: &Expr) -> Option<i64> {
        let ((a, x), (b, y)) = (self.constant_address(left)?, self.constant_address(right)?);
        (a == b).then(|| x.wrapping_sub(y))
    }

    /// Also of an integer, which may have been made from an address.
    pub(super) fn constant_address(&self, value: &Expr) -> Option<ConstantAddress> {
        let moved = |from: &Expr, by: &Expr, back: bool| {
            let by = by.as_integer()?;
            let (base, offset) = self.constant_address(from)?;
            Some((base, if back { offset.wrapping_sub(by) } else { offset.wrapping_add(by) }))
        };
        match &value.kind {
            ExprKind::Integer(number) => Some((None, *number)),
            ExprKind::AddressOf(place) | ExprKind::Decay(place) => self.constant_place(place),
            ExprKind::LabelAddress(label) => {
                Some((Some(AddressBase::Label(self.body.owner?, *label)), 0))
            }
            ExprKind::Convert(inner)
                if self.holder(value.ty)?.size(self.target) == self.target.word() =>
            {
                self.constant_address(inner)
            }
            ExprKind::Offset { pointer, bytes, subtract } => moved(pointer, bytes, *subtract),
            ExprKind::Binary(BinaryOp::Add, a, b) => {
                moved(a, b, false).or_else(|| moved(b, a, false))
            }
            ExprKind::Binary(BinaryOp::Subtract, a, b) => moved(a, b, true),
            _ => None,
        }
    }

    pub(super) fn constant_place(&self, place: &Expr) -> Option<ConstantAddress> {
        let (outer, offset) = match &place.kind {
            ExprKind::Global(id) => return Some((Some(AddressBase::Global(*id)), 0)),
            ExprKind::Deref(pointer) => return self.constant_address(pointer),
            ExprKind::Member { record, offset, .. } => (record, *offset as i64),
            ExprKind::Index { array, index, stride } => {
                (array, index.as_integer()?.wrapping_mul(stride.as_integer()?))
            }
            _ => return None,
        };
        self.constant_place(outer).map(|(base, start)| (base, start.wrapping_add(offset)))
    }

    /// What a static initializer may take a variable of this type and value to be.
    pub(super) fn constant_value(&self, ty: TypeId, initializer: &Initializer) -> Option<Expr> {
        let Initializer::Value(value) = initializer else { return None };
        (ty.is_const() && !ty.is_volatile() && self.is_constant(value)).then(|| value.clone())
    }

    /// The value of a `const` scalar, or of a number within constant data.
    pub(super) fn read_constant(&self, place: &Expr) -> Option<ExprKind> {
        let known = match place.kind {
            ExprKind::Local(id) => self.body.constants.get(&id),
            ExprKind::Global(id) => self.facts[id.0 as usize].constant.as_ref(),
            _ => None,
        };
        if let Some(value) = known {
            return Some(value.kind.clone());
        }
        let (data, start) =
            self.constant_data(place).filter(|(data, _)| data.addresses.is_empty())?;
        let size = self.types.size(place.ty) as usize;
        if !self.types.is_arithmetic(place.ty) || place.bit_field().is_some() {
            return None;
        }
        let byte = |at| u128::from(data.bytes.get(start as usize + at).copied().unwrap_or(0));
        let bits = (0..size).rfold(0, |bits, at| bits << 8 | byte(at));
        Some(match self.types.float(place.ty) {
            Some(_) => ExprKind::Float(bits),
            None => self.wrapped(bits as i64, place.ty, place.extent).kind,
        })
    }

    /// The data of the literal or `const` global that a place lies in, and its offset there.
    pub(super) fn constant_data(&self, place: &Expr) -> Option<(&Data, u64)> {
        let (Some(AddressBase::Global(id)), offset @ 0..) = self.constant_place(place)? else {
            return None;
        };
        let global = &self.globals[id.0 as usize];
        let never_changes =
            global.name.is_empty() || global.ty.is_const() && !global.ty.is_volatile();
        let data = global.data.as_ref().filter(|_| never_changes)?;
        (offset as u64 + self.types.size(place.ty) <= data.size).then_some((data, offset as u64))
    }
}
