//! Values as they move through registers and memory, each with what is known of its origin.

use std::ops::Range;

/// A value and, when it is a pointer of known origin, the object that it belongs to.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Word {
    pub value: u64,
    pub(crate) tag: Tag,
}

impl Word {
    pub const NULL: Word = Word { value: 0, tag: Tag::NONE };

    pub fn is_null(self) -> bool {
        self.value == 0
    }

    /// A pointer into the same object, this many bytes further on.
    pub fn offset(self, bytes: u64) -> Word {
        Word { value: self.value.wrapping_add(bytes), tag: self.tag }
    }
}

impl From<u64> for Word {
    fn from(value: u64) -> Word {
        Word { value, tag: Tag::NONE }
    }
}

/// The low half names an object. For a pointer that may reach only a part of it, the high half
/// holds the low 16 bits of that part's address, and its size. With no object, the high half says
/// which bytes of a copied value were unset, or that the value is a distance between pointers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Tag(u64);

/// A slot of the object table, and in the high bits how often that slot has been used.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct ObjectId(pub u32);

impl ObjectId {
    pub const SLOTS: usize = 1 << 22;

    #[inline(always)]
    pub fn slot(self) -> usize {
        self.0 as usize % Self::SLOTS
    }

    pub fn next_use(self) -> ObjectId {
        ObjectId(self.0.wrapping_add(Self::SLOTS as u32))
    }
}

impl Tag {
    pub const NONE: Tag = Tag(0);
    /// Optimised code adds the distance between two objects to a pointer into the first.
    pub const DISTANCE: Tag = Tag(1 << 40);
    /// On CS107, a value that makes arithmetic floating.
    pub const FLOAT: Tag = Tag(1 << 41);

    #[inline(always)]
    pub fn of(object: ObjectId) -> Tag {
        Tag(object.0.into())
    }

    /// Bit n of `bytes` says that byte n was unset.
    #[inline(always)]
    pub fn unset(bytes: u8) -> Tag {
        Tag(u64::from(bytes) << 32)
    }

    #[inline(always)]
    pub fn id(self) -> ObjectId {
        ObjectId(self.0 as u32)
    }

    #[inline(always)]
    pub fn object(self) -> Option<ObjectId> {
        (self.id().0 != 0).then_some(self.id())
    }

    #[inline(always)]
    pub fn unset_bytes(self) -> u8 {
        if self.object().is_none() { (self.0 >> 32) as u8 } else { 0 }
    }

    /// The tag of a sum: that of the one operand that has any.
    #[inline(always)]
    pub fn plus(self, other: Tag) -> Tag {
        if self.0 == 0 || other.0 == 0 { Tag(self.0 | other.0) } else { Tag::NONE }
    }

    /// The tag of an address made of a base and a scaled index.
    #[inline(always)]
    pub fn indexed(self, index: Tag, scale: u32) -> Tag {
        self.plus(if scale == 1 || index == Tag::DISTANCE { index } else { Tag::NONE })
    }

    /// Only a whole word is a pointer, but a part of one that is being copied may be unset.
    #[inline(always)]
    pub fn at_width(self, is_word: bool, is_copied: bool) -> Tag {
        match is_word {
            true => self,
            false if is_copied => Tag::unset(self.unset_bytes()),
            false => Tag::NONE,
        }
    }

    /// Larger parts than 16 bits can measure are left unchecked.
    #[inline(always)]
    pub fn narrowed(self, start: u64, size: u32) -> Tag {
        match (self.object(), u16::try_from(size)) {
            (Some(id), Ok(size)) => {
                Tag(u64::from(id.0) | u64::from(start as u16) << 32 | u64::from(size) << 48)
            }
            _ => self,
        }
    }

    #[inline(always)]
    pub fn widened(self) -> Tag {
        Tag::of(self.id())
    }

    #[inline(always)]
    pub fn part_holds(self, address: u64, size: u64) -> bool {
        let part_size = self.0 >> 48;
        part_size == 0 || u64::from(self.offset_in_part(address)).saturating_add(size) <= part_size
    }

    /// The part that lies nearest to `address`, of those with the right low bits.
    pub fn part_near(self, address: u64) -> Option<Range<u64>> {
        let size = self.0 >> 48;
        let offset = u64::from(self.offset_in_part(address));
        let is_before = offset > (size + (1 << 16)) / 2;
        let start = address.wrapping_sub(offset).wrapping_add(u64::from(is_before) << 16);
        (size != 0).then_some(start..start.saturating_add(size))
    }

    #[inline(always)]
    fn offset_in_part(self, address: u64) -> u16 {
        (address as u16).wrapping_sub((self.0 >> 32) as u16)
    }
}

/// All ones in the low `size` bytes, of 1 to 8.
#[inline(always)]
pub const fn mask(size: usize) -> u64 {
    u64::MAX >> (64 - 8 * size)
}

#[inline(always)]
pub const fn sign_extend(value: u64, size: usize) -> i64 {
    let unused = 64 - 8 * size;
    (value << unused) as i64 >> unused
}
