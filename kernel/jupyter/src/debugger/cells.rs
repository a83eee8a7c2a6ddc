//! The paths by which Lab knows cells: made from a hash of their text, with no file behind them.

use std::collections::BTreeMap;

use murmur2::murmur2;
use notebook::cell_name;
use notebook::debugger::Source;

pub const HASH_SEED: u32 = 0xC70F_6907;
/// Lab labels a frame "Cell [3]" only if its path holds `ipykernel_`.
pub const PATH_PREFIX: &str = "/stackbook/ipykernel_cells/";
pub const PATH_SUFFIX: &str = ".c";

#[derive(Default)]
pub struct Cells {
    /// Of each cell's text, by its execution count.
    hashes: Vec<u32>,
    /// By path: those that Lab has sent, or has been told of.
    texts: BTreeMap<String, String>,
}

fn hash(code: &str) -> u32 {
    murmur2(code.as_bytes(), HASH_SEED)
}

fn path(hash: u32) -> String {
    format!("{PATH_PREFIX}{hash}{PATH_SUFFIX}")
}

impl Cells {
    /// Every cell is noted, since the debugger may be turned on after it has run.
    pub fn note_execution(&mut self, code: &str, count: u32) {
        self.hashes.resize(self.hashes.len().max(count as usize + 1), 0);
        self.hashes[count as usize] = hash(code);
    }

    pub fn dump(&mut self, code: &str) -> String {
        let path = path(hash(code));
        self.texts.insert(path.clone(), code.to_owned());
        path
    }

    pub fn text_at(&self, path: &str) -> Option<&str> {
        self.texts.get(path).map(String::as_str)
    }

    /// A cell has a name for each time that it has run.
    pub fn names_at(&self, path: &str) -> Vec<String> {
        let digits = path.strip_prefix(PATH_PREFIX).and_then(|it| it.strip_suffix(PATH_SUFFIX));
        let Some(Ok(wanted)) = digits.map(str::parse::<u32>) else { return vec![path.to_owned()] };
        let runs = (0..).zip(&self.hashes).filter(|&(_, &hash)| hash == wanted);
        runs.map(|(count, _)| cell_name(count)).collect()
    }

    /// A source that is not a cell, such as an included file, goes by its own name.
    pub fn path_of(&mut self, Source { name, text, .. }: &Source) -> String {
        let count = name.trim_matches(|it: char| !it.is_ascii_digit()).parse().ok();
        let count = count.filter(|&count| cell_name(count) == *name);
        let Some(&hash) = count.and_then(|count| self.hashes.get(count as usize)) else {
            self.texts.insert(name.clone(), text.clone());
            return name.clone();
        };
        self.texts.entry(path(hash)).or_insert_with(|| text.clone());
        path(hash)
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
