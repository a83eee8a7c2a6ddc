//! Expressions that name objects, and their addresses.

use program::types::{Type, TypeId};

use super::Checker;
use crate::context::{Outcome, Reported};
use crate::parse::syntax::{self, Identifier};
use crate::sources::Extent;
use crate::tree::*;

fn is_place(written: &syntax::Expr, expr: &Expr) -> bool {
    written.can_be_place() && expr.is_place()
}

/// The local that a place is, or is part of.
fn enclosing_local(place: &Expr) -> Option<LocalId> {
    match &place.kind {
        ExprKind::Local(id) | ExprKind::CompoundLiteral(id, _) => Some(*id),
        ExprKind::Member { record: outer, .. } | ExprKind::Index { array: outer, .. } => {
            enclosing_local(outer)
        }
        _ => None,
    }
}

impl Checker<'_> {
    pub(super) fn local_pointed_to(&self, pointer: &Expr) -> Option<LocalId> {
        match &pointer.kind {
            ExprKind::AddressOf(place) | ExprKind::Decay(place) => enclosing_local(place),
            ExprKind::Convert(inner) | ExprKind::Offset { pointer: inner, .. } => {
                self.local_pointed_to(inner)
            }
            _ => None,
        }
    }

    pub(super) fn deref(&mut self, pointer: Expr) -> Outcome<Expr> {
        let Some(pointee) = self.types.pointee(pointer.ty) else {
            let (subject, ty) = (self.mention(pointer.extent), self.show(pointer.ty));
            return self
                .fail(pointer.extent, format!("`*` needs a pointer, but {subject} has type {ty}"));
        };
        Ok(pointer.inside(ExprKind::Deref, pointee))
    }

    pub(super) fn address_of_written(&mut self, written: &syntax::Expr) -> Outcome<Expr> {
        let place = self.expression(written)?;
        if !is_place(written, &place) {
            let subject = self.mention(written.extent);
            return self
                .fail(written.extent, format!("{subject} is only a value, so it has no address"));
        }
        if place.bit_field().is_some() {
            return self.fail(written.extent, "a bit-field has no address");
        }
        self.address_of(place)
    }

    pub(super) fn address_of(&mut self, place: Expr) -> Outcome<Expr> {
        let ty = self.types.pointer_to(place.ty);
        match place.kind {
            ExprKind::Deref(pointer) => Ok(self.convert(*pointer, ty)),
            _ => self.pointer_into(place, ExprKind::AddressOf, ty),
        }
    }

    /// `kind` is `AddressOf` or `Decay`.
    pub(super) fn pointer_into(
        &mut self,
        place: Expr,
        kind: fn(Box<Expr>) -> ExprKind,
        ty: TypeId,
    ) -> Outcome<Expr> {
        if let Some(local) = enclosing_local(&place).map(|id| self.body.local(id)) {
            local.address_taken = true;
            if local.is_register {
                let message =
                    format!("`{}` is a `register` variable, so it has no address", local.name);
                return self.fail(place.extent, message);
            }
        }
        // The old way to write `offsetof` must be a constant.
        match self.constant_place(&place) {
            Some((None, address)) if !self.body.in_prototype => {
                Ok(self.wrapped(address, ty, place.extent))
            }
            _ => Ok(place.inside(kind, ty)),
        }
    }

    pub(super) fn require_modifiable(
        &mut self,
        written: &syntax::Expr,
        place: &Expr,
    ) -> Outcome<()> {
        let (at, subject) = (written.extent, || self.mention(written.extent));
        let (message, help) = match self.types.get(place.ty) {
            Type::Array(element, _) => {
                let help = if self.types.is_character(element) {
                    "to copy a string, use `strcpy`"
                } else {
                    "assign each element, or use `memcpy`"
                };
                (format!("{} is an array, and cannot be assigned to", subject()), Some(help))
            }
            Type::Function(_) | Type::Void => {
                (format!("{} is not a variable, and cannot be changed", subject()), None)
            }
            _ if !is_place(written, place) => {
                (format!("{} is only a value, and cannot be changed", subject()), None)
            }
            _ if place.ty.is_const() => {
                (format!("{} is `const`, and cannot be changed", subject()), None)
            }
            _ if self.holds_const(place.ty) => {
                (format!("{} has a `const` member, and cannot be assigned to", subject()), None)
            }
            _ => return self.require_complete(place.ty, at),
        };
        self.context.error(at, message);
        Err(help.map_or(Reported, |help| self.context.help(help)))
    }

    pub(super) fn index(
        &mut self,
        base: &syntax::Expr,
        index: &syntax::Expr,
        extent: Extent,
    ) -> Outcome<Expr> {
        let (base, index) = (self.expression(base), self.expression(index));
        let (mut base, mut index) = (base?, index?);
        if self.types.is_integer(base.ty)
            && matches!(self.types.get(index.ty), Type::Array(..) | Type::Pointer(_))
        {
            std::mem::swap(&mut base, &mut index);
        }
        let index = self.value(index)?;
        self.element(base, index, extent)
    }

    pub(super) fn element(&mut self, base: Expr, index: Expr, extent: Extent) -> Outcome<Expr> {
        let (Type::Array(element, _) | Type::Pointer(element)) = self.types.get(base.ty) else {
            let (subject, ty) = (self.mention(base.extent), self.show(base.ty));
            return self.fail(
                extent,
                format!("`[]` needs an array or a pointer, but {subject} has type {ty}"),
            );
        };
        if !self.types.is_integer(index.ty) {
            return self.fail(
                index.extent,
                format!("an index must be an integer, not {}", self.show(index.ty)),
            );
        }
        if self.types.signature(element).is_some() {
            return self.fail(extent, "`[]` cannot be used on a pointer to a function");
        }
        if self.types.is_pointer(base.ty) {
            let pointer = self.value(base)?;
            return Ok(self
                .offset(pointer, index, false, extent)?
                .inside(ExprKind::Deref, element));
        }
        let word = if self.types.is_signed(index.ty) {
            self.types.ptrdiff_t()
        } else {
            self.types.size_t()
        };
        let (index, stride) = (self.convert(index, word), self.size_of(element, extent)?);
        let kind =
            ExprKind::Index { array: base.into(), index: index.into(), stride: stride.into() };
        Ok(Expr { kind, ty: element, extent })
    }

    pub(super) fn member(
        &mut self,
        written: &syntax::Expr,
        member: Identifier,
        arrow: bool,
    ) -> Outcome<Expr> {
        let base = if arrow { self.operand(written) } else { self.expression(written) }?;
        let pointee = self.types.pointee(base.ty);
        let is_record = self.types.record(pointee.unwrap_or(base.ty)).is_some();
        if is_record && arrow == pointee.is_some() {
            let record = if arrow { self.deref(base)? } else { base };
            return self.named_member(record, member);
        }
        let (subject, ty, name) =
            (self.mention(base.extent), self.show(base.ty), self.text(member.name));
        let wanted = if arrow { "`->` needs a pointer to a struct" } else { "`.` needs a struct" };
        self.context.error(member.extent, format!("{wanted}, but {subject} has type {ty}"));
        if is_record {
            self.context.help(format!("write `{}{name}`", if arrow { "." } else { "->" }));
        }
        Err(Reported)
    }

    pub(super) fn member_path(
        &mut self,
        record: TypeId,
        member: Identifier,
    ) -> Outcome<Vec<usize>> {
        self.require_complete(record, member.extent)?;
        let path = self.types.member_path(record, self.context.text(member.name));
        path.ok_or_else(|| self.unknown_member(record, member))
    }

    pub(super) fn named_member(&mut self, mut record: Expr, member: Identifier) -> Outcome<Expr> {
        for index in self.member_path(record.ty, member)? {
            let found = &self.types.record(record.ty).ok_or(Reported)?.members[index];
            let (ty, offset, bits) = (found.ty, found.offset, found.bits);
            let ty = self.types.qualified(ty, record.ty.qualifiers());
            record = record.inside(|record| ExprKind::Member { record, index, offset, bits }, ty);
        }
        Ok(record)
    }
}
