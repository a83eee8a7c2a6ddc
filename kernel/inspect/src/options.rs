//! How much of a moment to look at.

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Detail {
    #[default]
    Full,
    /// No addresses, registers or assembly.
    Simple,
    /// Each value's bytes too.
    Bytes,
}

/// Past these counts a picture is folded, and says what it left out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limits {
    pub frames: usize,
    /// Of one array.
    pub elements: usize,
    /// Heap blocks; and apart from them, globals.
    pub blocks: usize,
}

impl Limits {
    /// The most that an option may ask for.
    pub const MOST: Limits = Limits { frames: 200, elements: 1000, blocks: 200 };
}

impl Default for Limits {
    fn default() -> Limits {
        Limits { frames: 7, elements: 12, blocks: 15 }
    }
}
