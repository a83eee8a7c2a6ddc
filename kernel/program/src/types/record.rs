//! Structs and unions, laid out as gcc does for the System V ABI.

use std::sync::Arc;

use super::{RecordId, Type, TypeId, Types};
use crate::target::Target;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RecordKind {
    Struct,
    Union,
}

impl RecordKind {
    pub fn keyword(self) -> &'static str {
        match self {
            RecordKind::Struct => "struct",
            RecordKind::Union => "union",
        }
    }
}

#[derive(Clone, Debug)]
pub struct Record {
    pub kind: RecordKind,
    pub tag: Option<Arc<str>>,
    /// False until its members are given.
    pub complete: bool,
    pub members: Vec<Member>,
    /// These are padding to all but the x86-64 calling convention.
    pub unnamed_bit_fields: Vec<Member>,
    pub size: u64,
    pub align: u64,
}

#[derive(Clone, Debug)]
pub struct Member {
    /// `None` for an anonymous struct or union.
    pub name: Option<Arc<str>>,
    pub ty: TypeId,
    /// For a bit-field, of the byte that holds its lowest bit.
    pub offset: u64,
    pub bits: Option<BitField>,
    pub align: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BitField {
    /// From 0 to 7: where the lowest bit lies in the first byte.
    pub shift: u8,
    pub width: u8,
}

impl BitField {
    /// How many bytes it touches: up to 9 in a packed struct.
    pub fn bytes(self) -> u64 {
        u64::from(self.shift + self.width).div_ceil(8)
    }
}

/// A member as the source gives it.
pub struct MemberDeclaration {
    pub name: Option<Arc<str>>,
    pub ty: TypeId,
    pub width: Option<u8>,
    /// From `_Alignas` or the `aligned` attribute.
    pub align: Option<u64>,
    pub packed: bool,
}

/// What attributes and `#pragma pack` ask of a whole record.
#[derive(Clone, Copy, Default)]
pub struct Packing {
    pub packed: bool,
    pub align: Option<u64>,
    pub max_member_align: Option<u64>,
}

impl Types {
    pub fn declare_record(&mut self, kind: RecordKind, tag: Option<Arc<str>>) -> TypeId {
        let (members, unnamed_bit_fields) = Default::default();
        let (complete, size, align) = (false, 0, 1);
        self.records.push(Record { kind, tag, complete, members, unnamed_bit_fields, size, align });
        self.push(Type::Record(RecordId(self.records.len() as u32 - 1)))
    }

    pub fn define_record(
        &mut self,
        ty: TypeId,
        declarations: Vec<MemberDeclaration>,
        packing: Packing,
    ) {
        let Type::Record(RecordId(index)) = self.get(ty) else { return };
        let is_union = self.records[index as usize].kind == RecordKind::Union;
        let mut members = Vec::with_capacity(declarations.len());
        let mut unnamed_bit_fields = Vec::new();
        let mut align = packing.align.unwrap_or(1);
        let mut end_bit = 0u128;
        for declaration in declarations {
            let next_bit = if is_union { 0 } else { end_bit };
            let (start, member_align) = self.place(&declaration, next_bit, packing);
            let MemberDeclaration { name, ty, width, .. } = declaration;
            end_bit = end_bit.max(start + width.map_or(u128::from(self.size(ty)) * 8, u128::from));
            let bits = width.map(|width| BitField { shift: (start % 8) as u8, width });
            let member = Member { name, ty, offset: (start / 8) as u64, bits, align: member_align };
            if member.name.is_some() || width.is_none() {
                align = align.max(member_align);
                members.push(member);
            } else {
                unnamed_bit_fields.push(member);
            }
        }
        let size = end_bit.div_ceil(8).next_multiple_of(align.into());
        let record = &mut self.records[index as usize];
        record.size = u64::try_from(size).unwrap_or(u64::MAX);
        (record.members, record.align, record.complete) = (members, align, true);
        record.unnamed_bit_fields = unnamed_bit_fields;
    }

    /// The member's first bit, and the alignment that it asks of its record.
    fn place(&self, member: &MemberDeclaration, next_bit: u128, packing: Packing) -> (u128, u64) {
        let round_up = |bit: u128, bytes: u64| bit.next_multiple_of(u128::from(bytes) * 8);
        let natural = self.align(member.ty);
        let limit = packing.max_member_align;
        let packed = member.packed || packing.packed || self.target == Target::Cs107;
        let wanted = if packed && limit.is_none() { 1 } else { natural };
        let capped = |align: u64| align.min(limit.unwrap_or(u64::MAX));
        match member.width {
            None => {
                let align = capped(if packed { 1 } else { natural }.max(member.align.unwrap_or(1)));
                (round_up(next_bit, align), align)
            }
            Some(0) => (round_up(next_bit, natural.max(member.align.unwrap_or(1))), 1),
            Some(width) => {
                let start = member.align.map_or(next_bit, |it| round_up(next_bit, capped(it)));
                let end_in_unit = start % (u128::from(natural) * 8) + u128::from(width);
                let straddles = end_in_unit > u128::from(self.size(member.ty)) * 8;
                let moves = straddles && !packed && limit.is_none();
                let align = capped(wanted.max(member.align.unwrap_or(1)));
                (if moves { round_up(start, natural) } else { start }, align)
            }
        }
    }

    /// The way to a named member: its index, after those of the anonymous members that hold it.
    pub fn member_path(&self, ty: TypeId, name: &str) -> Option<Vec<usize>> {
        self.record(ty)?.members.iter().enumerate().find_map(|(index, member)| match &member.name {
            Some(own) => (**own == *name).then(|| vec![index]),
            None => {
                let mut path = self.member_path(member.ty, name)?;
                path.insert(0, index);
                Some(path)
            }
        })
    }

    /// The names that `.` reaches, through anonymous members too.
    pub fn member_names(&self, ty: TypeId) -> Vec<&str> {
        let members = self.record(ty).into_iter().flat_map(|record| &record.members);
        members
            .flat_map(|member| match &member.name {
                Some(name) => vec![&**name],
                None => self.member_names(member.ty),
            })
            .collect()
    }
}
