//! A module's symbols, functions and variables in order of address, for quick look-ups.

use std::sync::OnceLock;

use super::Module;
use crate::debug::{Function, Global};
use crate::object::{Definition, Symbol};

/// An address, and an index into one of the object's lists.
type Entry = (u64, usize);
type Table = Vec<Entry>;

/// Each table is made when it is first needed, which is after the linker has placed the module.
#[derive(Clone, Debug, Default)]
pub struct Landmarks {
    symbols: OnceLock<Table>,
    functions: OnceLock<Table>,
    globals: OnceLock<Table>,
}

fn split_after(table: &Table, address: u64) -> (&[Entry], &[Entry]) {
    table.split_at(table.partition_point(|&(start, _)| start <= address))
}

impl Module {
    /// The symbols defined at or below an address, and those above it; each the nearest first.
    pub fn symbols_around(
        &self,
        address: u64,
    ) -> (impl Iterator<Item = (&Symbol, u64)>, impl Iterator<Item = (&Symbol, u64)>) {
        let symbols = &self.object.symbols;
        let table = self.landmarks.symbols.get_or_init(|| {
            let is_placed = |&it: &usize| matches!(symbols[it].definition, Definition::At { .. });
            self.table((0..symbols.len()).filter(is_placed).map(|index| (index, index)))
        });
        let (below, above) = split_after(table, address);
        let symbol = |&(start, index): &Entry| (&symbols[index], start);
        (below.iter().rev().map(symbol), above.iter().map(symbol))
    }

    /// The C function that holds an address, and the address of its first byte.
    pub fn function_at(&self, address: u64) -> Option<(&Function, u64)> {
        let functions = &self.object.debug.as_ref()?.functions;
        self.holder(&self.landmarks.functions, functions, |function| function.symbol, address)
    }

    /// The same for a global, a static variable or a literal.
    pub fn global_at(&self, address: u64) -> Option<(&Global, u64)> {
        let globals = &self.object.debug.as_ref()?.globals;
        self.holder(&self.landmarks.globals, globals, |global| global.symbol, address)
    }

    /// The items must not overlap.
    fn holder<'a, T>(
        &self,
        table: &OnceLock<Table>,
        items: &'a [T],
        symbol: fn(&T) -> usize,
        address: u64,
    ) -> Option<(&'a T, u64)> {
        let size = |index: usize| self.object.symbols[symbol(&items[index])].size;
        let table = table.get_or_init(|| {
            let symbols = items.iter().map(symbol).enumerate();
            self.table(symbols.filter(|&(index, _)| size(index) > 0))
        });
        let &(start, index) = split_after(table, address).0.last()?;
        (address - start < size(index)).then(|| (&items[index], start))
    }

    /// From each entry's index and its symbol.
    fn table(&self, entries: impl Iterator<Item = (usize, usize)>) -> Table {
        let mut table: Table =
            entries.map(|(index, symbol)| (self.symbol_addresses[symbol], index)).collect();
        table.sort();
        table
    }
}
