//! Machine code to text, written as `gcc -S` writes it.
#![allow(unused_variables)]

use program::{Syntax, Target};

/// Gives the name to show for an address (`main`, `table+8`, `printf@plt`), if it has one.
pub type SymbolLookup<'a> = &'a dyn Fn(u64) -> Option<String>;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Disassembled {
    pub address: u64,
    pub length: usize,
    /// The mnemonic, one space and the operands: `movl $0, -4(%rbp)`.
    pub text: String,
    /// Where a direct jump or call goes.
    pub branch_target: Option<u64>,
}

/// The instructions in `bytes`, which lie at `address`, decoded as they are asked for.
pub fn disassemble<'a>(
    target: Target,
    syntax: Syntax,
    bytes: &'a [u8],
    address: u64,
    symbols: SymbolLookup<'a>,
) -> impl Iterator<Item = Disassembled> + 'a {
    std::iter::from_fn(|| todo!())
}
