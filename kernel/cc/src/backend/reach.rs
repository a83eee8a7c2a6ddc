//! How far subscripts and pointers may go, which the back ends mark for the checks.

use program::types::{Length, Type, TypeId, Types};

use crate::tree::{Expr, ExprKind};

/// A last member of length 0 or 1 is, by an old custom, as long as there is room for.
pub fn checked_length(types: &Types, array: &Expr) -> Option<u32> {
    let Type::Array(_, Length::Fixed(length)) = types.get(array.ty) else { return None };
    let is_last_member = match &array.kind {
        ExprKind::Member { record, index, .. } => {
            types.is_union(record.ty) || types.record(record.ty)?.members.len() == index + 1
        }
        _ => false,
    };
    let has_size = types.size(array.ty) > 0;
    u32::try_from(length).ok().filter(|&length| has_size && (length > 1 || !is_last_member))
}

/// How many bytes a pointer made from this array may reach, if fewer than its whole object's.
pub fn narrowed_size(types: &Types, array: &Expr) -> Option<u32> {
    checked_length(types, array)?;
    let is_part = match &array.kind {
        ExprKind::Member { record, .. } => !types.is_union(record.ty),
        // From the first row of numbers, people walk the whole array.
        ExprKind::Index { index, .. } => {
            index.as_integer() != Some(0) || types.size(types.element(array.ty)?) == 1
        }
        _ => false,
    };
    u32::try_from(types.size(array.ty)).ok().filter(|_| is_part)
}

/// Whether a cast between pointers to these types may lead from a part back to its whole.
pub fn widens(types: &Types, from: TypeId, to: TypeId) -> bool {
    matches!(types.get(to), Type::Record(_) | Type::Array(..)) && types.get(from) != types.get(to)
}

/// Whether such a cast tells what a `void *` points to.
pub fn gains_type(types: &Types, from: TypeId, to: TypeId) -> bool {
    types.is_void(from) && !types.is_void(to)
}
