//! Facts about expressions that let them be reordered, so that few values wait in registers.

use super::function::Generator;
use crate::tree::walk::{may_change_anything, operands};
use crate::tree::{Expr, ExprKind};

/// Searches stop this deep and assume the worst, so that long expressions take linear time.
const DEPTH: u32 = 8;

fn all_within(expr: &Expr, depth: u32, test: &dyn Fn(&Expr) -> bool) -> bool {
    depth > 0
        && test(expr)
        && !may_change_anything(expr)
        && operands(expr).all(|operand| all_within(operand, depth - 1, test))
}

/// Whether it surely calls nothing and changes nothing.
pub fn is_pure(expr: &Expr) -> bool {
    all_within(expr, DEPTH, &|_| true)
}

impl Generator<'_, '_> {
    /// Whether no call can change its value.
    pub fn is_stable(&self, expr: &Expr) -> bool {
        all_within(expr, DEPTH, &|part| match &part.kind {
            _ if self.types.element(part.ty).is_some() => true,
            ExprKind::Local(local) => !self.function.local(*local).address_taken,
            _ => !part.is_place(),
        })
    }

    /// Whether no call can change where it is.
    pub fn is_stable_place(&self, place: &Expr) -> bool {
        match &place.kind {
            ExprKind::Member { record, .. } => self.is_stable_place(record),
            ExprKind::Deref(pointer) => self.is_stable(pointer),
            ExprKind::Index { array, index, .. } => {
                self.is_stable_place(array) && self.is_stable(index)
            }
            _ => place.is_variable(),
        }
    }

    /// A character that is read as it is, which may be a byte of anything, and so unset.
    pub fn is_bare_character(&self, expr: &Expr) -> bool {
        self.types.size(expr.ty) == 1
            && match &expr.kind {
                ExprKind::Convert(from) => {
                    self.only_drops_bytes(from.ty, expr.ty) && self.is_bare_character(from)
                }
                _ => expr.is_place() && expr.bit_field().is_none(),
            }
    }
}
