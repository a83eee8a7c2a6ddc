//! The types that bit-fields' values have. Under gcc, an unsigned one wider than `int` keeps its
//! width through arithmetic, which wraps around there.

use program::types::TypeId;

use super::Checker;
use crate::tree::{BinaryOp, Expr, ExprKind};

/// A bit-field's width goes with its value through assignments and commas.
pub fn bit_width(expr: &Expr) -> Option<u8> {
    match &expr.kind {
        ExprKind::Member { bits, .. } => bits.map(|bits| bits.width),
        ExprKind::Assign { place: inner, .. } | ExprKind::Comma(_, inner) => bit_width(inner),
        ExprKind::Update(update) => bit_width(&update.place),
        _ => None,
    }
}

impl Checker<'_> {
    /// The type to give a bit-field that was declared with this type and width.
    pub(super) fn bit_field_type(&mut self, declared: TypeId, width: u8) -> TypeId {
        if !(33..64).contains(&width) || self.types.is_signed(declared) {
            return declared;
        }
        let name = self.types.display(declared.unqualified());
        let ty = self.types.alias(name.into(), declared, None);
        self.odd_widths.insert(ty.unqualified(), width);
        ty
    }

    fn odd_width(&self, ty: TypeId) -> Option<u8> {
        self.odd_widths.get(&ty.unqualified()).copied()
    }

    pub(super) fn promoted_type(&self, value: &Expr) -> TypeId {
        match bit_width(value) {
            Some(..32) => TypeId::INT,
            Some(32) if self.types.is_signed(value.ty) => TypeId::INT,
            Some(32) => TypeId::UNSIGNED,
            _ => self.types.promoted(value.ty),
        }
    }

    pub(super) fn common_type(&self, left: &Expr, right: &Expr) -> TypeId {
        let (a, b) = (self.promoted_type(left), self.promoted_type(right));
        let has_odd_width = self.odd_width(a).or(self.odd_width(b)).is_some();
        if !has_odd_width || !self.types.is_integer(a) || !self.types.is_integer(b) {
            return self.types.common(a, b);
        }
        let width = |ty| self.odd_width(ty).unwrap_or(8 * self.types.size(ty) as u8);
        if width(a) >= width(b) { a } else { b }
    }

    /// Cuts the result of an operation or conversion to its type's width, if that is odd.
    pub(super) fn cut_to_width(&mut self, value: Expr) -> Expr {
        let Some(width) = self.odd_width(value.ty) else { return value };
        let Expr { ty, extent, .. } = value;
        self.arithmetic(BinaryOp::And, value, Expr::integer(!(-1 << width), ty, extent), extent)
    }
}
