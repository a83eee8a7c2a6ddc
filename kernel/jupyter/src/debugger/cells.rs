//! The paths by which Lab knows cells: made from a hash of their text, with no file behind them.

use std::collections::BTreeMap;

use murmur2::murmur2;
use notebook::debugger::Source;

pub const HASH_SEED: u32 = 0xC70F_6907;
/// Lab labels a frame "Cell [3]" only if its path holds `ipykernel_`.
pub const PATH_PREFIX: &str = "/stackbook/ipykernel_cells/";
pub const PATH_SUFFIX: &str = ".c";

#[derive(Default)]
pub struct Cells {
    texts: BTreeMap<String, String>,
    /// From a source's name, such as `Cell [3]`.
    paths: BTreeMap<String, String>,
}

impl Cells {
    /// Every cell is noted, since the debugger may be turned on after it has run.
    pub fn note_execution(&mut self, code: &str, count: u32) {
        let path = self.dump(code);
        self.paths.insert(notebook::cell_name(count), path);
    }

    pub fn dump(&mut self, code: &str) -> String {
        let path = format!("{PATH_PREFIX}{}{PATH_SUFFIX}", murmur2(code.as_bytes(), HASH_SEED));
        self.texts.insert(path.clone(), code.to_owned());
        path
    }

    pub fn text_at(&self, path: &str) -> Option<&str> {
        self.texts.get(path).map(String::as_str)
    }

    /// A cell has a name for each time that it has run.
    pub fn names_at(&self, path: &str) -> impl Iterator<Item = &str> {
        self.paths.iter().filter(move |(_, at)| *at == path).map(|(name, _)| name.as_str())
    }

    /// A source that is not a cell, such as an included file, goes by its own name.
    pub fn path_of(&mut self, source: &Source) -> &str {
        let path = self.paths.entry(source.name.clone()).or_insert_with(|| source.name.clone());
        if *path == source.name {
            self.texts.insert(path.clone(), source.text.clone());
        }
        path
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_is_the_one_that_lab_computes() {
        assert_eq!(Cells::default().dump("abc"), format!("{PATH_PREFIX}3350977461.c"));
    }
}
