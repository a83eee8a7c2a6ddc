//! Assignment, compound assignment, `++` and `--`.

use program::types::TypeId;

use super::Checker;
use super::convert::Purpose;
use crate::context::Outcome;
use crate::parse::syntax;
use crate::sources::Extent;
use crate::tree::*;

impl Checker<'_> {
    pub(super) fn assignment(
        &mut self,
        written: &syntax::Expr,
        value: &syntax::Expr,
    ) -> Outcome<Expr> {
        let (place, value) = (self.expression(written), self.operand(value));
        let place = place?;
        self.require_modifiable(written, &place)?;
        let value = self.convert_for(Purpose::Assign, value?, place.ty)?;
        Ok(Expr::assign(place, value))
    }

    /// With no operand, it is `++` or `--`.
    pub(super) fn update(
        &mut self,
        op: BinaryOp,
        written: &syntax::Expr,
        operand: Option<&syntax::Expr>,
        postfix: bool,
        extent: Extent,
    ) -> Outcome<Expr> {
        let place = self.expression(written);
        let operand =
            operand.map_or(Ok(Expr::integer(1, TypeId::INT, extent)), |it| self.operand(it));
        let (place, operand) = (place?, operand?);
        self.require_modifiable(written, &place)?;
        let ty = place.ty.unqualified();
        let moves_pointer =
            self.types.is_pointer(ty) && matches!(op, BinaryOp::Add | BinaryOp::Subtract);
        let (operation, operand) = if moves_pointer && self.types.is_integer(operand.ty) {
            (ty, self.bytes(ty, operand, extent)?)
        } else if self.mixes_pointer_in(op, &place, &operand) {
            self.warn_of_mixed("combines", &place, &operand, extent);
            return self.update_through_temporary(op, place, operand, extent);
        } else {
            self.operation(op, &place, operand, extent)?
        };
        Ok(Expr {
            kind: ExprKind::Update(Box::new(Update { place, op, operand, operation, postfix })),
            ty,
            extent,
        })
    }

    /// `integer += pointer` and `pointer -= pointer`, which gcc only warns of.
    fn mixes_pointer_in(&self, op: BinaryOp, place: &Expr, operand: &Expr) -> bool {
        self.types.is_pointer(operand.ty)
            && (op == BinaryOp::Add && self.types.is_integer(place.ty)
                || op == BinaryOp::Subtract && self.types.is_pointer(place.ty))
    }

    fn update_through_temporary(
        &mut self,
        op: BinaryOp,
        place: Expr,
        operand: Expr,
        extent: Extent,
    ) -> Outcome<Expr> {
        let ty = place.ty;
        let address = self.address_of(place)?;
        let (found, address) = self.temporary(address);
        let place = address.inside(ExprKind::Deref, ty);
        let value = self.binary(op, place.clone(), operand, extent)?;
        Ok(Expr::comma(found, Expr::assign(place, self.convert(value, ty))))
    }
}
