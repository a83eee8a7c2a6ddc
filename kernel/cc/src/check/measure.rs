//! `sizeof`, `_Alignof` and `offsetof`.

use program::types::{Length, Type, TypeId};

use super::{Checker, Entity, Space};
use crate::context::Outcome;
use crate::parse::syntax::{self, Designator, ExprKind as Written, TypeName, TypeOrExpr};
use crate::sources::Extent;
use crate::tree::{Expr, ExprKind};

impl Checker<'_> {
    pub(super) fn size_of_written(
        &mut self,
        operand: &TypeOrExpr,
        extent: Extent,
    ) -> Outcome<Expr> {
        if let TypeOrExpr::Expr(syntax::Expr { kind: Written::Name(name), .. }) = operand
            && let Some(Entity::Local(id)) =
                self.blocks.get((Space::Ordinary, *name)).map(|it| it.entity)
            && self.body.array_parameters.contains(&id)
        {
            let message =
                format!("`{}` is a parameter, so this is the size of a pointer", self.text(*name));
            self.context.warn(extent, message);
            self.context.help("an array is passed as its address: pass its length too");
        }
        self.with_lengths(|checker| {
            let ty = checker.type_of(operand, "sizeof")?;
            if !checker.types.is_variable_length(ty) {
                checker.body.pending_lengths.clear();
            }
            checker.size_of(ty, extent)
        })
    }

    /// A `size_t`. As in gcc, `void` and functions have size 1.
    pub(super) fn size_of(&mut self, ty: TypeId, extent: Extent) -> Outcome<Expr> {
        let size_t = self.types.size_t();
        let (element, count) = match self.types.get(ty) {
            Type::Void | Type::Function(_) => return Ok(Expr::integer(1, size_t, extent)),
            Type::Array(element, Length::Variable(id)) => match self.body.length_slots.get(&id) {
                Some(&slot) => (element, Expr { kind: ExprKind::Local(slot), ty: size_t, extent }),
                None if self.body.in_prototype => (
                    element,
                    Expr::integer(0, TypeId::VOID_POINTER, extent).inside(ExprKind::Deref, size_t),
                ),
                None => {
                    return self.fail(
                        extent,
                        format!("the length of {} is not known here", self.show(ty)),
                    );
                }
            },
            Type::Array(element, Length::Fixed(count)) if self.types.is_variable_length(ty) => {
                (element, Expr::integer(count as i64, size_t, extent))
            }
            _ => {
                self.require_complete(ty, extent)?;
                return Ok(Expr::integer(self.types.size(ty) as i64, size_t, extent));
            }
        };
        let stride = self.size_of(element, extent)?;
        Ok(self.scale(count, stride))
    }

    pub(super) fn align_of(
        &mut self,
        operand: &TypeOrExpr,
        preferred: bool,
        extent: Extent,
    ) -> Outcome<Expr> {
        let pending = self.body.pending_lengths.len();
        let (ty, object) = match operand {
            TypeOrExpr::Type(name) => (self.type_name(name)?, None),
            TypeOrExpr::Expr(written) => {
                self.measured(written, "_Alignof").map(|it| (it.ty, Some(it.kind)))?
            }
        };
        self.body.pending_lengths.truncate(pending);
        if !matches!(self.types.get(ty), Type::Void | Type::Function(_)) {
            self.require_complete(ty, extent)?;
        }
        let natural = self.types.preferred_align(ty);
        let align = match object {
            None if !preferred => self.types.align(ty),
            Some(ExprKind::Local(id)) => self.body.local(id).align.unwrap_or(natural),
            Some(ExprKind::Global(id)) => self.global(id).align.max(natural),
            Some(ExprKind::Member { record, index, .. }) => {
                self.types.record(record.ty).map_or(natural, |it| it.members[index].align)
            }
            _ => natural,
        };
        Ok(Expr::integer(align as i64, self.types.size_t(), extent))
    }

    pub(super) fn offset_of(
        &mut self,
        name: &TypeName,
        path: &[Designator],
        extent: Extent,
    ) -> Outcome<Expr> {
        let ty = self.type_name(name)?;
        let mut place =
            Expr::integer(0, self.types.pointer_to(ty), extent).inside(ExprKind::Deref, ty);
        for designator in path {
            place = match designator {
                Designator::Member(member) => self.named_member(place, *member)?,
                Designator::Index(index, _) => {
                    self.operand(index).and_then(|it| self.element(place, it, extent))?
                }
            };
        }
        if place.bit_field().is_some() {
            return self.fail(extent, "a bit-field has no offset in bytes");
        }
        let address = self.address_of(place)?;
        Ok(self.convert(address, self.types.size_t()))
    }
}
