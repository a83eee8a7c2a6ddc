//! Questions about what evaluating an expression may do.

use crate::tree::{Builtin, Expr, ExprKind};

/// Whether it may change anything, or reads something volatile.
pub fn has_effects(expr: &Expr) -> bool {
    use ExprKind::{Assign, Builtin, Update};
    any(expr, &|it| {
        is_opaque(it)
            || it.ty.is_volatile()
            || matches!(it.kind, Assign { .. } | Update(_) | Builtin(_))
    })
}

/// Whether it may call a function or jump away.
pub fn may_call(expr: &Expr) -> bool {
    any(expr, &is_opaque)
}

fn is_opaque(expr: &Expr) -> bool {
    use ExprKind::{Call, CompoundLiteral, Statements};
    matches!(expr.kind, Call { .. } | Statements(..) | CompoundLiteral(..))
}

/// Does not look inside what [`is_opaque`].
fn any(expr: &Expr, wanted: &dyn Fn(&Expr) -> bool) -> bool {
    use ExprKind::*;
    let inside = |part: &Expr| any(part, wanted);
    wanted(expr)
        || match &expr.kind {
            Deref(a) | AddressOf(a) | Decay(a) | Convert(a) | Unary(_, a) => inside(a),
            Member { record, .. } => inside(record),
            Builtin(builtin) => operand_of(builtin).is_some_and(inside),
            Binary(_, a, b) | Compare(_, a, b) | And(a, b) | Or(a, b) | Comma(a, b) => {
                inside(b) || inside(a)
            }
            Offset { pointer: a, bytes: b, .. } | Assign { place: a, value: b } => {
                inside(a) || inside(b)
            }
            Index { array: a, index: b, stride: c }
            | Difference { left: a, right: b, stride: c }
            | Conditional { condition: a, then: b, otherwise: c } => {
                inside(a) || inside(b) || inside(c)
            }
            Update(update) => inside(&update.place) || inside(&update.operand),
            Integer(_) | Float(_) | Local(_) | Global(_) | LabelAddress(_) => false,
            Call { .. } | Statements(..) | CompoundLiteral(..) => false,
        }
}

fn operand_of(builtin: &Builtin) -> Option<&Expr> {
    match builtin {
        Builtin::VaStart(operand) | Builtin::VaArg(operand) | Builtin::Alloca(operand) => {
            Some(operand)
        }
        Builtin::FrameAddress(_) | Builtin::ReturnAddress(_) | Builtin::Trap => None,
    }
}

/// Whether the two are surely the same computation.
pub fn same(first: &Expr, second: &Expr) -> bool {
    use ExprKind::*;
    first.ty.unqualified() == second.ty.unqualified()
        && match (&first.kind, &second.kind) {
            (Integer(a), Integer(b)) => a == b,
            (Local(a), Local(b)) => a == b,
            (Global(a), Global(b)) => a == b,
            (Deref(a), Deref(b)) | (Decay(a), Decay(b)) | (Convert(a), Convert(b)) => same(a, b),
            (Member { record: a, index: i, .. }, Member { record: b, index: j, .. }) => {
                i == j && same(a, b)
            }
            (Index { array: a, index: i, .. }, Index { array: b, index: j, .. }) => {
                same(a, b) && same(i, j)
            }
            (Binary(op, a, c), Binary(other, b, d)) => op == other && same(a, b) && same(c, d),
            (
                Offset { pointer: a, bytes: c, subtract },
                Offset { pointer: b, bytes: d, subtract: other },
            ) => subtract == other && same(a, b) && same(c, d),
            _ => false,
        }
}
