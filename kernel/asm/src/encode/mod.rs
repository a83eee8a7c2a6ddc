//! One instruction to bytes, in the form that GNU as, or nasm, takes.

mod address;
mod explain;
mod form;
mod normalise;
mod registers;
mod select;
pub mod tables;
mod write;

use iced_x86::Mnemonic;
use program::Syntax;
use smallvec::SmallVec;

pub use self::explain::Mismatch;
pub use self::registers::needs_64_bits;
pub use self::write::{ADDRESS_SIZE, OPERAND_SIZE};
use crate::instruction::{Instruction, Operand, Value};

/// What the text asks for beyond the instruction itself.
#[derive(Clone, Debug, Default)]
pub struct Wishes {
    pub syntax: Syntax,
    /// The operand size that a suffix gave, in bytes; or 0.
    pub size: u16,
    pub immediate: Width,
    pub displacement: Width,
    /// Segment overrides, hints and other prefixes written as words.
    pub prefixes: SmallVec<[u8; 2]>,
}

/// How long a number's field is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Width {
    #[default]
    Shortest,
    /// As for an address: GNU as does not shorten what it cannot work out on the spot.
    Full,
    Exactly(u8),
}

#[derive(Debug, Default)]
pub struct Encoded {
    pub bytes: SmallVec<[u8; 16]>,
    pub holes: SmallVec<[Hole; 2]>,
    /// A short jump, which is to be made long if its target is too far.
    pub may_grow: bool,
    /// What was accepted only as the usual assemblers accept it: with a warning.
    pub doubt: Option<Mismatch>,
}

/// A field whose value depends on a label.
#[derive(Clone, Copy, Debug)]
pub struct Hole {
    pub at: u8,
    pub size: u8,
    pub value: Value,
    /// Whether it counts from the end of the instruction.
    pub relative: bool,
}

#[derive(Clone)]
struct Request<'a> {
    mnemonic: Mnemonic,
    operands: SmallVec<[Operand; 3]>,
    /// The suffix's, unless the operands have been rewritten.
    size: u16,
    wishes: &'a Wishes,
    is_64: bool,
}

impl Request<'_> {
    fn is_nasm(&self) -> bool {
        self.wishes.syntax == Syntax::Nasm
    }
}

pub fn encode(
    instruction: &Instruction,
    wishes: &Wishes,
    is_64: bool,
) -> Result<Encoded, Mismatch> {
    let Instruction { prefix, mnemonic, ref operands } = *instruction;
    let mut request =
        Request { mnemonic, operands: operands.clone(), size: wishes.size, wishes, is_64 };
    registers::check(&request)?;
    normalise::normalise(&mut request);
    let (form, doubt) = select::select(&request)?;
    Ok(Encoded { doubt, ..write::write(form, &request, prefix)? })
}

/// Whether a bare address among its operands is where it goes.
pub fn is_branch(mnemonic: Mnemonic) -> bool {
    tables::forms(mnemonic).iter().any(|form| matches!(form.slots[0], form::Slot::Branch(_)))
}
