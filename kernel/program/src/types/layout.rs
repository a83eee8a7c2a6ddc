//! Sizes and alignments.

use super::{Length, LengthId, Type, TypeId, Types};
use crate::target::Target;

impl Types {
    /// In bytes; 0 for a type that is incomplete or whose size is known only at run time.
    pub fn size(&self, ty: TypeId) -> u64 {
        self.size_with(ty, &|_| None).unwrap_or(0)
    }

    /// The size, given the number of elements of each variable-length array in the type.
    pub fn size_with(
        &self,
        ty: TypeId,
        length_of: &dyn Fn(LengthId) -> Option<u64>,
    ) -> Option<u64> {
        match self.get(ty) {
            Type::Error | Type::Void | Type::Function(_) => None,
            Type::Integer(_) | Type::Enum(_) => Some(self.integer(ty)?.size(self.target)),
            Type::Float(kind) => Some(kind.size(self.target)),
            Type::Pointer(_) => Some(self.target.word()),
            Type::Record(_) => self.record(ty).filter(|it| it.complete).map(|it| it.size),
            Type::Array(element, length) => {
                let count = match length {
                    Length::Fixed(count) => count,
                    Length::Unknown => return None,
                    Length::Variable(id) => length_of(id)?,
                };
                Some(self.size_with(element, length_of)?.saturating_mul(count))
            }
        }
    }

    /// The alignment as a member of a struct, which is what `_Alignof` gives.
    pub fn align(&self, ty: TypeId) -> u64 {
        if let Some(align) = self.entries[ty.index()].align {
            return align;
        }
        match (self.get(ty), self.target) {
            (_, Target::Cs107) => 1,
            (Type::Array(element, _), _) => self.align(element),
            (Type::Record(id), _) => self.records[id.0 as usize].align,
            (_, Target::I386) => self.size(ty).clamp(1, 4),
            (_, Target::X86_64) => self.size(ty).max(1),
        }
    }

    /// The alignment as a variable, which `__alignof__` gives: 8 for i386's 8-byte scalars.
    pub fn preferred_align(&self, ty: TypeId) -> u64 {
        match self.get(ty) {
            _ if self.target != Target::I386 || self.entries[ty.index()].align.is_some() => {
                self.align(ty)
            }
            Type::Array(element, _) => self.preferred_align(element),
            _ if self.is_arithmetic(ty) && self.size(ty) == 8 => 8,
            _ => self.align(ty),
        }
    }

    /// Whether it is an object type whose size is known, at run time at the latest.
    pub fn is_complete(&self, ty: TypeId) -> bool {
        let undefined_enum = self.enumeration(ty).is_some_and(|it| it.constants.is_empty());
        !undefined_enum && self.size_with(ty, &|_| Some(1)).is_some()
    }

    /// Whether its size is known only at run time.
    pub fn is_variable_length(&self, ty: TypeId) -> bool {
        match self.get(ty) {
            Type::Array(_, Length::Variable(_)) => true,
            Type::Array(element, _) => self.is_variable_length(element),
            _ => false,
        }
    }

    /// Whether it is, or leads through pointers to, a variable-length array.
    pub fn is_variably_modified(&self, ty: TypeId) -> bool {
        match self.get(ty) {
            Type::Array(_, Length::Variable(_)) => true,
            Type::Array(inner, _) | Type::Pointer(inner) => self.is_variably_modified(inner),
            _ => false,
        }
    }
}
