//! Structs, unions and enums.

use std::sync::Arc;

use program::types::{self, Integer, Length, MemberDeclaration, Packing, RecordKind, Type, TypeId};
use rustc_hash::FxHashSet;

use super::attribute::Attributes;
use super::{Checker, Entity, Space};
use crate::context::{Outcome, Reported};
use crate::fold;
use crate::parse::syntax::*;
use crate::sources::Extent;

/// A record's members so far.
#[derive(Default)]
struct Members {
    list: Vec<(MemberDeclaration, Extent)>,
    names: FxHashSet<Arc<str>>,
}

const MAX_MEMBERS: u32 = 100_000;
const MAX_DEPTH: u32 = 200;

/// Of a struct or union with those inside it written out, an array counting as one element.
#[derive(Clone, Copy, Default)]
pub struct Bulk {
    members: u32,
    depth: u32,
}

impl Checker<'_> {
    /// The type that a tag names, which is new if there is none. `kind` is `None` for an enum;
    /// `here` keeps the search to this scope.
    fn tag(
        &mut self,
        tag: Option<Identifier>,
        kind: Option<RecordKind>,
        here: bool,
    ) -> Outcome<TypeId> {
        let old = tag.and_then(|tag| match here {
            true => self.in_this_scope((Space::Tag, tag.name)),
            false => self.look_up((Space::Tag, tag.name)),
        });
        if let (Some(tag), Some(old)) = (tag, old)
            && let Entity::Type(ty) = old.entity
        {
            if self.types.record(ty).map(|record| record.kind) != kind {
                let complaint = format!("is already the tag of {}", self.show(ty));
                return Err(self.redeclared(tag, &complaint, old.extent));
            }
            return Ok(ty);
        }
        let text = tag.map(|tag| self.text(tag.name));
        let ty = match kind {
            Some(kind) => self.types.declare_record(kind, text),
            None => self.types.declare_enum(text),
        };
        if let Some(tag) = tag
            && (here || !self.defer_tag(tag, ty))
        {
            if self.body.in_prototype && !here {
                let message = format!("{} is first named in this parameter list", self.show(ty));
                self.context.warn(tag.extent, message);
                self.context.help("it is a different type from any outside: declare it above");
            }
            self.bind(Space::Tag, tag, Entity::Type(ty));
        }
        Ok(ty)
    }

    fn tag_to_define(
        &mut self,
        tag: Option<Identifier>,
        kind: Option<RecordKind>,
    ) -> Outcome<TypeId> {
        let ty = self.tag(tag, kind, true)?;
        let Some(tag) = tag else { return Ok(ty) };
        if self.types.is_complete(ty) || self.open_records.contains(&ty) {
            self.context.error(tag.extent, format!("{} is defined twice", self.show(ty)));
            let first = self.look_up((Space::Tag, tag.name)).ok_or(Reported)?;
            return Err(self.context.related(first.extent, "the first definition"));
        }
        self.bind(Space::Tag, tag, Entity::Type(ty));
        Ok(ty)
    }

    pub(super) fn record(&mut self, record: &Record, is_bare: bool) -> Outcome<TypeId> {
        let is_current = record.tag.is_none_or(|tag| self.is_current((Space::Tag, tag.name)));
        let Some(items) = record.members.as_ref().filter(|_| is_current) else {
            return self.tag(record.tag, Some(record.kind), is_bare && !self.at_file_scope());
        };
        let ty = self.tag_to_define(record.tag, Some(record.kind))?;
        let mut members = Members::default();
        self.open_records.push(ty);
        for item in items {
            let _ = match item {
                MemberItem::StaticAssert(assertion) => self.static_assert(assertion),
                MemberItem::Members(specifiers, list) => {
                    self.members(specifiers, list, &mut members)
                }
            };
        }
        self.open_records.pop();
        let count = members.list.len();
        for (index, (member, at)) in members.list.iter().enumerate() {
            let is_flexible = matches!(self.types.get(member.ty), Type::Array(_, Length::Unknown));
            if is_flexible && (index + 1 < count || index == 0 || record.kind == RecordKind::Union)
            {
                let message =
                    "an array with no length can only come last in a struct, after other members";
                self.context.error(*at, message);
            }
            if self.holds_const(member.ty) {
                self.records_with_const.insert(self.types.get(ty));
            }
        }
        let Attributes { packed, align, .. } =
            self.attributes(&record.attributes, Attributes::default());
        let max_member_align = (record.pack > 0).then_some(record.pack.into());
        let list: Vec<_> = members.list.into_iter().map(|(member, _)| member).collect();
        self.limit_bulk(ty, &list, record.extent)?;
        self.types.define_record(ty, list, Packing { packed, align, max_member_align });
        self.limit_size(ty, record.extent)
    }

    /// Size alone does not bound a walk over members: those of a union share their bytes.
    fn limit_bulk(&mut self, ty: TypeId, members: &[MemberDeclaration], at: Extent) -> Outcome<()> {
        let mut bulk = Bulk::default();
        for inner in members.iter().map(|member| self.bulk_of(member.ty)) {
            bulk.members = bulk.members.saturating_add(inner.members + 1);
            bulk.depth = bulk.depth.max(inner.depth + 1);
        }
        if bulk.members > MAX_MEMBERS {
            let message = format!("with those inside them, this has over {MAX_MEMBERS} members");
            return self.fail(at, message);
        }
        if bulk.depth > MAX_DEPTH {
            return self.fail(at, format!("structs and unions are nested over {MAX_DEPTH} deep"));
        }
        self.bulks.insert(self.types.get(ty), bulk);
        Ok(())
    }

    fn bulk_of(&self, ty: TypeId) -> Bulk {
        match self.types.get(ty) {
            Type::Array(element, _) => self.bulk_of(element),
            kind => self.bulks.get(&kind).copied().unwrap_or_default(),
        }
    }

    /// Whether it or any part of it is const.
    pub(super) fn holds_const(&self, ty: TypeId) -> bool {
        match self.types.get(ty) {
            Type::Array(element, _) => self.holds_const(element),
            kind => ty.is_const() || self.records_with_const.contains(&kind),
        }
    }

    fn members(
        &mut self,
        specifiers: &Specifiers,
        list: &[(Declarator, Option<Expr>)],
        members: &mut Members,
    ) -> Outcome<()> {
        let base = self.base_type(specifiers, false);
        let shared = self.attributes(&specifiers.attributes, Attributes::default());
        if list.is_empty() {
            if !matches!(&specifiers.ty, TypeSpecifier::Record(record) if record.tag.is_none()) {
                self.context.warn(specifiers.extent, "this declares no member");
                return Ok(());
            }
            let Attributes { align, packed, .. } = shared;
            let member = MemberDeclaration { name: None, ty: base?, width: None, align, packed };
            self.add_member(member, specifiers.extent, members);
        }
        for (declarator, width) in list {
            let attributes = self.attributes(&declarator.attributes, shared.clone());
            let typed = base
                .and_then(|base| self.member_type(base, declarator, width.as_ref(), &attributes));
            let (ty, width) = typed.unwrap_or((TypeId::ERROR, None));
            let name = declarator.name.map(|it| self.text(it.name));
            let Attributes { align, packed, .. } = attributes;
            self.add_member(
                MemberDeclaration { name, ty, width, align, packed },
                declarator.at(),
                members,
            );
        }
        Ok(())
    }

    fn add_member(&mut self, member: MemberDeclaration, at: Extent, members: &mut Members) {
        let names: Vec<Arc<str>> = match &member.name {
            Some(name) => vec![name.clone()],
            None => self.types.member_names(member.ty).into_iter().map(Arc::from).collect(),
        };
        for name in names {
            if !members.names.insert(name.clone()) {
                self.context.error(at, format!("there is already a member called `{name}`"));
            }
        }
        members.list.push((member, at));
    }

    fn member_type(
        &mut self,
        base: TypeId,
        declarator: &Declarator,
        width: Option<&Expr>,
        attributes: &Attributes,
    ) -> Outcome<(TypeId, Option<u8>)> {
        let ty = self.derive(base, declarator, attributes.convention)?;
        let (ty, at) = (self.with_mode(ty, attributes), declarator.at());
        if self.types.signature(ty).is_some() {
            self.context.error(at, "a member cannot be a function");
            return Err(self.context.help("it can be a pointer to one: `int (*name)(int)`"));
        }
        if self.types.is_variable_length(ty) {
            return self.fail(at, "an array in a struct must have a constant length");
        }
        if !matches!(self.types.get(ty), Type::Array(_, Length::Unknown)) {
            self.require_complete(ty, at).inspect_err(|_| {
                if self.open_records.contains(&self.types.resolved(ty).unqualified()) {
                    self.context
                        .help("a struct cannot hold itself, but it can hold a pointer to its kind");
                }
            })?;
        }
        self.check_alignas(ty, attributes, at)?;
        let Some(width) = width else { return Ok((ty, None)) };
        let most = match self.types.integer(ty).filter(|_| !attributes.has_alignas) {
            None => {
                return self.fail(at, "a bit-field must have an integer type, and no `_Alignas`");
            }
            Some(Integer::Bool) => 1,
            Some(kind) => 8 * kind.size(self.target) as i64,
        };
        let least = i64::from(declarator.name.is_some());
        match self.integer_constant(width, "a bit-field's width")? {
            bits if (least..=most).contains(&bits) => {
                Ok((self.bit_field_type(ty, bits as u8), Some(bits as u8)))
            }
            _ => self.fail(
                width.extent,
                format!("this bit-field's width must be from {least} to {most}"),
            ),
        }
    }

    pub(super) fn check_alignas(
        &mut self,
        ty: TypeId,
        attributes: &Attributes,
        at: Extent,
    ) -> Outcome<()> {
        if attributes.has_alignas && attributes.align < Some(self.types.align(ty)) {
            return self
                .fail(at, format!("`_Alignas` cannot lower the alignment of {}", self.show(ty)));
        }
        Ok(())
    }

    pub(super) fn enumeration(&mut self, written: &Enum) -> Outcome<TypeId> {
        let tag = written.tag.filter(|tag| self.is_current((Space::Tag, tag.name)));
        let Some(list) = &written.constants else { return self.tag(written.tag, None, false) };
        let ty = self.tag_to_define(tag, None)?;
        let mut constants = Vec::with_capacity(list.len());
        let (mut next, mut least, mut greatest) = (0i128, 0, 0);
        let mut kind = Integer::Int;
        for (name, value) in list {
            if let Some(value) = value {
                let value = self.constant_operand(value, "an enum constant's value");
                kind = value
                    .as_ref()
                    .ok()
                    .and_then(|it| self.types.integer(it.ty))
                    .unwrap_or(Integer::Int);
                next = fold::exact(value.ok().and_then(|it| it.as_integer()).unwrap_or(0), kind);
            } else if fold::exact(kind.wrap(next as i64, self.target), kind) != next {
                self.context.error(name.extent, "this enum constant overflows");
            }
            if i32::try_from(next).is_ok() {
                kind = Integer::Int;
            }
            if self.is_current((Space::Ordinary, name.name)) {
                self.bind_new(*name, Entity::Constant(next as i64, TypeId::integer(kind)));
            }
            constants.push((self.text(name.name), next as i64));
            (least, greatest, next) = (least.min(next), greatest.max(next), next + 1);
        }
        let packed = self.attributes(&written.attributes, Attributes::default()).packed;
        let bits = 128 - greatest.max(!least).leading_zeros() + u32::from(least < 0);
        let size = u64::from(bits.div_ceil(8)).clamp(if packed { 1 } else { 4 }, 8);
        let underlying = self.integer_of_size(size, least < 0);
        for ((name, _), &(_, value)) in list.iter().zip(&constants) {
            if i32::try_from(fold::exact(value, underlying)).is_err()
                && self.is_current((Space::Ordinary, name.name))
            {
                self.bind(Space::Ordinary, *name, Entity::Constant(value, ty));
            }
        }
        let tag = written.tag.map(|tag| self.text(tag.name));
        self.types.define_enum(ty, types::Enum { tag, underlying, constants });
        Ok(ty)
    }

    pub(super) fn require_complete(&mut self, ty: TypeId, at: Extent) -> Outcome<()> {
        if self.complete(ty) {
            return Ok(());
        }
        // Its definition may have been passed over after a syntax error.
        let tag = self.types.record(ty).and_then(|record| record.tag.clone());
        if tag.is_some_and(|tag| self.skipped_names.contains(&self.context.intern(&tag))) {
            return Err(Reported);
        }
        let (subject, shown) = (self.mention(at), self.show(ty));
        match self.types.get(ty) {
            Type::Error => Err(Reported),
            Type::Record(_) | Type::Enum(_) => {
                self.context.error(
                    at,
                    format!("{subject} needs the definition of {shown}, and there is none yet"),
                );
                Err(self.suggest_tag(ty))
            }
            _ => self.fail(at, format!("{subject} involves the type {shown}, which has no size")),
        }
    }
}
