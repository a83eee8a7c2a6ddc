//! The arithmetic types, and qualifiers.

use crate::target::Target;

/// In order of rank.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Integer {
    Bool,
    /// Signed on every target.
    Char,
    SignedChar,
    UnsignedChar,
    Short,
    UnsignedShort,
    Int,
    UnsignedInt,
    Long,
    UnsignedLong,
    LongLong,
    UnsignedLongLong,
}

use Integer::*;

impl Integer {
    pub const ALL: [Integer; 12] = [
        Bool,
        Char,
        SignedChar,
        UnsignedChar,
        Short,
        UnsignedShort,
        Int,
        UnsignedInt,
        Long,
        UnsignedLong,
        LongLong,
        UnsignedLongLong,
    ];

    pub fn is_signed(self) -> bool {
        matches!(self, Char | SignedChar | Short | Int | Long | LongLong)
    }

    pub fn is_character(self) -> bool {
        matches!(self, Char | SignedChar | UnsignedChar)
    }

    pub fn rank(self) -> u8 {
        match self {
            Bool => 0,
            Char | SignedChar | UnsignedChar => 1,
            Short | UnsignedShort => 2,
            Int | UnsignedInt => 3,
            Long | UnsignedLong => 4,
            LongLong | UnsignedLongLong => 5,
        }
    }

    pub fn unsigned(self) -> Integer {
        match self {
            Char | SignedChar => UnsignedChar,
            Short => UnsignedShort,
            Int => UnsignedInt,
            Long => UnsignedLong,
            LongLong => UnsignedLongLong,
            _ => self,
        }
    }

    pub fn size(self, target: Target) -> u64 {
        match self {
            Bool | Char | SignedChar | UnsignedChar => 1,
            Short | UnsignedShort => 2,
            Int | UnsignedInt => 4,
            Long | UnsignedLong => target.word(),
            LongLong | UnsignedLongLong => 8,
        }
    }

    /// Converts as C does, and extends the result to 64 bits by this type's sign.
    pub fn wrap(self, value: i64, target: Target) -> i64 {
        let unused = 64 - 8 * self.size(target);
        match self {
            Bool => i64::from(value != 0),
            _ if self.is_signed() => value << unused >> unused,
            _ => ((value as u64) << unused >> unused) as i64,
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Bool => "_Bool",
            Char => "char",
            SignedChar => "signed char",
            UnsignedChar => "unsigned char",
            Short => "short",
            UnsignedShort => "unsigned short",
            Int => "int",
            UnsignedInt => "unsigned int",
            Long => "long",
            UnsignedLong => "unsigned long",
            LongLong => "long long",
            UnsignedLongLong => "unsigned long long",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Float {
    Float,
    Double,
    /// The x87's 80 bits, then padding.
    LongDouble,
}

impl Float {
    pub const ALL: [Float; 3] = [Float::Float, Float::Double, Float::LongDouble];

    pub fn size(self, target: Target) -> u64 {
        match self {
            Float::Float => 4,
            Float::Double => 8,
            Float::LongDouble => 8 + target.word(),
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Float::Float => "float",
            Float::Double => "double",
            Float::LongDouble => "long double",
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Qualifiers(pub(super) u8);

impl Qualifiers {
    pub const NONE: Qualifiers = Qualifiers(0);
    pub const CONST: Qualifiers = Qualifiers(1);
    pub const VOLATILE: Qualifiers = Qualifiers(2);
    pub const RESTRICT: Qualifiers = Qualifiers(4);
    pub(super) const ALL: Qualifiers = Qualifiers(7);
    pub(super) const BITS: u32 = 3;

    pub fn contains(self, other: Qualifiers) -> bool {
        self.0 & other.0 == other.0
    }

    pub fn without(self, other: Qualifiers) -> Qualifiers {
        Qualifiers(self.0 & !other.0)
    }

    pub fn words(self) -> impl Iterator<Item = &'static str> {
        [(Self::CONST, "const"), (Self::VOLATILE, "volatile"), (Self::RESTRICT, "restrict")]
            .into_iter()
            .filter_map(move |(qualifier, word)| self.contains(qualifier).then_some(word))
    }
}

impl std::ops::BitOr for Qualifiers {
    type Output = Qualifiers;

    fn bitor(self, other: Qualifiers) -> Qualifiers {
        Qualifiers(self.0 | other.0)
    }
}
