//! A value's type and where it lies, and the way to its members and elements.

use std::ops::Range;
use std::rc::Rc;
use std::sync::OnceLock;

use program::Target;
use program::types::{BitField, Integer, Length, LengthId, Member, Record, Type, TypeId, Types};

#[derive(Clone)]
pub struct Typed<'a> {
    pub types: &'a Types,
    pub ty: TypeId,
    pub address: u64,
    pub bits: Option<BitField>,
    /// Makes it an array of this many `ty`: a heap block has a length that no declaration gives.
    pub repeat: Option<u64>,
    /// The lengths of the variable-length arrays in its type.
    pub lengths: Option<Rc<[(LengthId, u64)]>>,
    /// Where a flexible array member ends.
    pub(crate) limit: u64,
    /// The bytes of a value that is not in memory; `address` then counts from their start.
    pub(crate) held: Option<&'a [u8]>,
    /// Whether the type is only a guess at raw bytes, in which a word may well be an address.
    pub(crate) is_guess: bool,
}

/// What a value is made of.
pub enum Shape<'a> {
    Scalar,
    Array { count: u64, stride: u64 },
    Record(&'a Record),
}

impl<'a> Typed<'a> {
    pub fn new(types: &'a Types, ty: TypeId, address: u64) -> Typed<'a> {
        let (bits, repeat, held, lengths) = (None, None, None, None);
        Typed { types, ty, address, bits, repeat, lengths, limit: 0, held, is_guess: false }
    }

    /// A value that has no address: a function's result, or a register's content.
    pub fn held(types: &'a Types, ty: TypeId, bytes: &'a [u8]) -> Typed<'a> {
        Typed { held: Some(bytes), ..Typed::new(types, ty, 0) }
    }

    /// Bytes with no declared type, seen as integers of `unit` bytes.
    pub(crate) fn raw(target: Target, range: Range<u64>, unit: u64) -> Typed<'static> {
        static TABLES: [OnceLock<Types>; 3] = [const { OnceLock::new() }; 3];
        let types = TABLES[target as usize].get_or_init(|| Types::new(target));
        let size = range.end - range.start;
        let (kind, unit) = match unit {
            8 if size.is_multiple_of(8) => (Integer::LongLong, 8),
            4 | 8 if size.is_multiple_of(4) => (Integer::Int, 4),
            2 | 4 | 8 if size.is_multiple_of(2) => (Integer::Short, 2),
            _ => (Integer::Char, 1),
        };
        let repeat = (size != unit).then_some(size / unit);
        Typed { repeat, is_guess: true, ..Typed::new(types, TypeId::integer(kind), range.start) }
    }

    /// Something else of the same translation unit and frame.
    pub fn other(&self, ty: TypeId, address: u64) -> Typed<'a> {
        Typed { ty, address, bits: None, repeat: None, ..self.clone() }
    }

    /// What a pointer that holds `address` points to.
    pub fn pointee(&self, address: u64) -> Option<Typed<'a>> {
        Some(Typed { held: None, limit: 0, ..self.other(self.types.pointee(self.ty)?, address) })
    }

    pub fn size_of(&self, ty: TypeId) -> u64 {
        self.types.size_with(ty, &|id| self.length(id)).unwrap_or(0)
    }

    fn length(&self, id: LengthId) -> Option<u64> {
        self.lengths.as_ref()?.iter().find(|&&(known, _)| known == id).map(|&(_, length)| length)
    }

    pub fn size(&self) -> u64 {
        match (self.bits, self.shape()) {
            (Some(bits), _) => bits.bytes(),
            (_, Shape::Array { count, stride }) => count.saturating_mul(stride),
            _ => self.size_of(self.ty),
        }
    }

    pub fn range(&self) -> Range<u64> {
        self.address..self.address.saturating_add(self.size())
    }

    pub fn shape(&self) -> Shape<'a> {
        if let Some(count) = self.repeat {
            return Shape::Array { count, stride: self.size_of(self.ty) };
        }
        let Type::Array(element, length) = self.types.get(self.ty) else {
            return self.types.record(self.ty).map_or(Shape::Scalar, Shape::Record);
        };
        let stride = self.size_of(element);
        let count = match length {
            Length::Fixed(count) => Some(count),
            Length::Variable(id) => self.length(id),
            Length::Unknown => self.limit.saturating_sub(self.address).checked_div(stride),
        };
        Shape::Array { count: count.unwrap_or(0), stride }
    }

    /// For an array.
    pub fn element(&self, index: u64) -> Typed<'a> {
        let inner = self.types.element(self.ty).filter(|_| self.repeat.is_none());
        let ty = inner.unwrap_or(self.ty);
        self.other(ty, self.address.wrapping_add(index.wrapping_mul(self.size_of(ty))))
    }

    pub fn member(&self, member: &Member) -> Typed<'a> {
        Typed {
            bits: member.bits,
            ..self.other(member.ty, self.address.wrapping_add(member.offset))
        }
    }

    /// Members by name and elements as `[2]`, made as they are asked for.
    pub fn children(&self) -> Box<dyn Iterator<Item = (String, Typed<'a>)> + '_> {
        match self.shape() {
            Shape::Scalar => Box::new(std::iter::empty()),
            Shape::Array { count, .. } => {
                Box::new((0..count).map(|index| (format!("[{index}]"), self.element(index))))
            }
            Shape::Record(record) => Box::new(record.members.iter().flat_map(|member| {
                match (&member.name, self.member(member)) {
                    (Some(name), value) => vec![(name.to_string(), value)],
                    (None, anonymous) => anonymous.children().collect(),
                }
            })),
        }
    }

    /// `int[3]`, `struct node *`; a variable-length array has its present length.
    pub fn type_name(&self) -> String {
        let is_sized_now = self.repeat.is_some() || self.types.is_variable_length(self.ty);
        match self.shape() {
            _ if self.is_guess => String::new(),
            Shape::Array { count, .. } if is_sized_now => {
                let mut name = self.element(0).type_name();
                let at = name.find([')', '[']).unwrap_or(name.len());
                name.insert_str(at, &format!("[{count}]"));
                name
            }
            _ => self.types.display(self.ty).replace(" [", "["),
        }
    }

    /// Whether it is a plain `char`. Signed and unsigned ones are taken for small numbers.
    pub fn is_text(&self) -> bool {
        self.repeat.is_none() && self.types.get(self.ty) == Type::Integer(Integer::Char)
    }

    /// The way from here to the part at `address` that is no larger than `size`: `[2].next`.
    pub fn path_to(&self, address: u64, size: u64) -> (String, Typed<'a>) {
        let (mut path, mut part) = (String::new(), self.clone());
        while part.address != address || (size != 0 && part.size() > size) {
            let inner = match part.shape() {
                Shape::Array { count, stride } if stride > 0 => {
                    let index = address.wrapping_sub(part.address) / stride;
                    (index < count).then(|| (format!("[{index}]"), part.element(index)))
                }
                Shape::Record(_) => {
                    let holders = part.children().filter(|(_, it)| it.range().contains(&address));
                    let best = holders.min_by_key(|(_, it)| it.size() != size);
                    best.map(|(name, member)| (format!(".{name}"), member))
                }
                _ => None,
            };
            let Some((step, inner)) = inner else { break };
            path += &step;
            part = inner;
        }
        (path, part)
    }
}
