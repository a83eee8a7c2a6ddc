//! Facts about expressions that let them be reordered, so that few values wait in registers.

use super::function::Generator;
use crate::tree::{Expr, ExprKind};

/// Searches stop this deep and assume the worst, so that long expressions take linear time.
const DEPTH: u32 = 8;

pub fn is_place(expr: &Expr) -> bool {
    use ExprKind::*;
    matches!(
        expr.kind,
        Local(_) | Global(_) | Deref(_) | Index { .. } | Member { .. } | CompoundLiteral(..)
    )
}

pub fn is_variable(expr: &Expr) -> bool {
    matches!(expr.kind, ExprKind::Local(_) | ExprKind::Global(_))
}

/// The operands of an expression that changes nothing itself.
fn pure_operands(expr: &Expr) -> Option<[Option<&Expr>; 3]> {
    use ExprKind::*;
    Some(match &expr.kind {
        Integer(_) | Float(_) | Local(_) | Global(_) | LabelAddress(_) => [None; 3],
        Deref(a)
        | AddressOf(a)
        | Decay(a)
        | Convert(a)
        | Unary(_, a)
        | Member { record: a, .. } => [Some(a), None, None],
        Binary(_, a, b) | Compare(_, a, b) | And(a, b) | Or(a, b) => [Some(a), Some(b), None],
        Offset { pointer, bytes, .. } => [Some(pointer), Some(bytes), None],
        Index { array: a, index: b, stride: c }
        | Difference { left: a, right: b, stride: c }
        | Conditional { condition: a, then: b, otherwise: c } => [Some(a), Some(b), Some(c)],
        _ => return None,
    })
}

fn all_within(expr: &Expr, depth: u32, test: &dyn Fn(&Expr) -> bool) -> bool {
    let passes = |operands: [Option<&Expr>; 3]| {
        operands.into_iter().flatten().all(|operand| all_within(operand, depth - 1, test))
    };
    depth > 0 && test(expr) && pure_operands(expr).is_some_and(passes)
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
            _ => !is_place(part),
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
            _ => is_variable(place),
        }
    }

    /// A character that is read as it is, which may be a byte of anything, and so unset.
    pub fn is_bare_character(&self, expr: &Expr) -> bool {
        self.types.size(expr.ty) == 1
            && match &expr.kind {
                ExprKind::Convert(from) => {
                    self.only_drops_bytes(from.ty, expr.ty) && self.is_bare_character(from)
                }
                _ => is_place(expr) && expr.bit_field().is_none(),
            }
    }
}
