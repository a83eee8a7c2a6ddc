//! The bytes of a type: its members, nested ones too, and the padding between them.

use std::ops::Range;

use program::Target;
use program::types::{Record, TypeId, Types};

#[derive(Clone, Debug)]
pub struct TypeLayout {
    pub name: String,
    pub target: Target,
    pub size: u64,
    pub align: u64,
    /// In order of declaration, each struct or union before its own members.
    pub parts: Vec<Part>,
    /// How many more there are.
    pub omitted: usize,
}

#[derive(Clone, Debug)]
pub struct Part {
    pub depth: usize,
    /// `char name[8]`, `unsigned seen : 1`
    pub declaration: String,
    /// From the start of the whole.
    pub bits: Range<u64>,
    pub kind: PartKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PartKind {
    Value,
    BitField,
    /// A struct or union, whose members follow.
    Record,
    /// Before a member that needs this alignment, or at the end to make the size a multiple of it.
    Padding {
        align: u64,
        at_end: bool,
    },
}

pub fn type_layout(types: &Types, ty: TypeId, most_parts: usize) -> TypeLayout {
    let (name, size) = (types.display(ty), types.size(ty));
    let mut layout = TypeLayout {
        target: types.target(),
        size,
        align: types.align(ty),
        parts: Vec::new(),
        omitted: 0,
        name: name.clone(),
    };
    match types.record(ty) {
        Some(record) => layout.add_members(types, record, 0, 0, most_parts),
        None => layout.parts.push(Part {
            depth: 0,
            declaration: name,
            bits: 0..size.saturating_mul(8),
            kind: PartKind::Value,
        }),
    }
    layout
}

impl TypeLayout {
    fn add_members(
        &mut self,
        types: &Types,
        record: &Record,
        start: u64,
        depth: usize,
        most: usize,
    ) {
        let at = |bytes: u64| start.saturating_add(bytes.saturating_mul(8));
        let padding = |bits: Range<u64>, align, at_end| {
            let kind = PartKind::Padding { align, at_end };
            (!bits.is_empty()).then(|| Part {
                depth,
                declaration: "padding".to_owned(),
                bits,
                kind,
            })
        };
        let mut filled = start;
        for (done, member) in record.members.iter().enumerate() {
            if self.parts.len() >= most {
                self.omitted += record.members.len() - done;
                return;
            }
            let mut declaration =
                types.declaration(member.ty, member.name.as_deref().unwrap_or(""));
            let inner = types.record(member.ty);
            let (bits, kind) = match member.bits {
                Some(field) => {
                    declaration += &format!(" : {}", field.width);
                    let first = at(member.offset).saturating_add(field.shift.into());
                    (first..first.saturating_add(field.width.into()), PartKind::BitField)
                }
                None => (
                    at(member.offset)..at(member.offset + types.size(member.ty)),
                    if inner.is_some() { PartKind::Record } else { PartKind::Value },
                ),
            };
            self.parts.extend(padding(filled..bits.start, member.align, false));
            filled = filled.max(bits.end);
            self.parts.push(Part { depth, declaration, bits, kind });
            if let Some(inner) = inner {
                self.add_members(types, inner, at(member.offset), depth + 1, most);
            }
        }
        self.parts.extend(padding(filled..at(record.size), record.align, true));
    }
}
