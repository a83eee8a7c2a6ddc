//! Many similar texts, stored as each distinct line once.

use std::collections::HashMap;

use serde::Serialize;

/// A text, as stretches of the stored lines: each a first index and an end.
pub type Runs = Vec<(usize, usize)>;

#[derive(Default, Serialize)]
#[serde(transparent)]
pub struct Pieces {
    lines: Vec<String>,
    #[serde(skip)]
    indices: HashMap<String, usize>,
}

impl Pieces {
    pub fn add(&mut self, text: &str) -> Runs {
        let mut runs = Runs::new();
        for line in text.lines() {
            // Most lines follow the one that they followed before.
            let next = runs.last().map(|&(_, end)| end);
            let next = next.filter(|&next| self.lines.get(next).is_some_and(|it| it == line));
            let index = next.or_else(|| self.indices.get(line).copied()).unwrap_or_else(|| {
                self.indices.insert(line.to_owned(), self.lines.len());
                self.lines.push(line.to_owned());
                self.lines.len() - 1
            });
            match runs.last_mut() {
                Some((_, end)) if *end == index => *end += 1,
                _ => runs.push((index, index + 1)),
            }
        }
        runs
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_is_stored_once() {
        let mut pieces = Pieces::default();
        assert_eq!(pieces.add("a\nb\nc\nd"), [(0, 4)]);
        assert_eq!(pieces.add("a\nb\nX\nd"), [(0, 2), (4, 5), (3, 4)]);
        assert_eq!(pieces.lines, ["a", "b", "c", "d", "X"]);
    }
}
