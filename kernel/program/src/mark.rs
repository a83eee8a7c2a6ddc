//! What the compiler and libc tell the emulator about an instruction. Marks add no code.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mark {
    /// The runtime carries out the library function with this number before the instruction runs.
    Host(u32),
}
