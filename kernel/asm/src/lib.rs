//! Assembly text, or the compiler's instructions, to an object.

mod builder;
pub mod cs107;
mod disassemble;
mod encode;
mod instruction;
mod text;

pub use builder::{Builder, Finished};
pub use disassemble::{Disassembled, SymbolLookup, disassemble};
pub use iced_x86::{Mnemonic, Register};
pub use instruction::{Instruction, Label, Memory, Operand, Prefix, Value};
pub use text::{Assembled, LooseCode, Options, assemble};
