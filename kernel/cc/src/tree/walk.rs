//! Questions about what evaluating an expression may do.

use super::{Builtin, Expr, ExprKind};

/// Whether it may change anything, or reads something volatile.
pub fn has_effects(expr: &Expr) -> bool {
    any(expr, &|it| may_change_anything(it) || it.ty.is_volatile())
}

/// By its own operation, whatever its operands do.
pub fn may_change_anything(expr: &Expr) -> bool {
    is_opaque(expr)
        || matches!(expr.kind, ExprKind::Assign { .. } | ExprKind::Update(_) | ExprKind::Builtin(_))
}

/// Whether it may call a function or jump away.
pub fn may_call(expr: &Expr) -> bool {
    any(expr, &is_opaque)
}

fn is_opaque(expr: &Expr) -> bool {
    use ExprKind::{Call, CompoundLiteral, Statements};
    matches!(expr.kind, Call { .. } | Statements(..) | CompoundLiteral(..))
}

fn any(expr: &Expr, wanted: &dyn Fn(&Expr) -> bool) -> bool {
    // A long chain leans to the left, so what is near at hand is on the right.
    wanted(expr) || operands(expr).rev().any(|operand| any(operand, wanted))
}

/// None for what [`is_opaque`].
pub fn operands(expr: &Expr) -> impl DoubleEndedIterator<Item = &Expr> {
    use self::Builtin::{Alloca, VaArg, VaStart};
    use ExprKind::*;
    let operands: [Option<&Expr>; 3] = match &expr.kind {
        Deref(a)
        | AddressOf(a)
        | Decay(a)
        | Convert(a)
        | Unary(_, a)
        | Member { record: a, .. }
        | Builtin(VaStart(a) | VaArg(a) | Alloca(a)) => [Some(a), None, None],
        Binary(_, a, b)
        | Compare(_, a, b)
        | And(a, b)
        | Or(a, b)
        | Comma(a, b)
        | Offset { pointer: a, bytes: b, .. }
        | Assign { place: a, value: b } => [Some(a), Some(b), None],
        Index { array: a, index: b, stride: c }
        | Difference { left: a, right: b, stride: c }
        | Conditional { condition: a, then: b, otherwise: c } => [Some(a), Some(b), Some(c)],
        Update(update) => [Some(&update.place), Some(&update.operand), None],
        Integer(_) | Float(_) | Local(_) | Global(_) | LabelAddress(_) | Builtin(_) => [None; 3],
        Call { .. } | Statements(..) | CompoundLiteral(..) => [None; 3],
    };
    operands.into_iter().flatten()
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
