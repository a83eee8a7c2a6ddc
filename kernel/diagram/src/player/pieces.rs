//! Many similar texts, stored as each distinct line once.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use serde::Serialize;

use crate::scene::{Point, Scene};
use crate::{Figure, Theme, svg};

/// A text, as stretches of the stored pieces: each a first index and an end.
pub type Runs = Vec<(usize, usize)>;

#[derive(Debug, PartialEq, Serialize)]
#[serde(untagged)]
enum Piece {
    Line(String),
    Lines(Runs),
}

#[derive(Default, Serialize)]
#[serde(transparent)]
pub struct Pieces {
    stored: Vec<Piece>,
    #[serde(skip)]
    lines: FxHashMap<String, usize>,
    /// By their place in the host's memory, which is theirs while they are held here.
    #[serde(skip)]
    parts: FxHashMap<(usize, Point), (Arc<Scene>, usize)>,
}

impl Pieces {
    pub fn add(&mut self, text: &str) -> Runs {
        let mut runs = Runs::new();
        self.add_to(&mut runs, text);
        runs
    }

    pub fn add_picture(&mut self, figure: &Figure) -> Runs {
        let mut runs = Runs::new();
        svg::in_pieces(figure, Theme::Auto, |piece| match piece {
            svg::Piece::Text(text) => self.add_to(&mut runs, &text),
            svg::Piece::Shared(part, place, text) => {
                let key = (Arc::as_ptr(part).addr(), place);
                let index = self.parts.get(&key).map(|&(_, index)| index).unwrap_or_else(|| {
                    let lines = Piece::Lines(self.add(&text()));
                    let index = self.store(lines);
                    self.parts.insert(key, (part.clone(), index));
                    index
                });
                append(&mut runs, index);
            }
        });
        runs
    }

    fn add_to(&mut self, runs: &mut Runs, text: &str) {
        for line in text.lines() {
            // Most lines follow the one that they followed before.
            let is_it =
                |&at: &usize| matches!(self.stored.get(at), Some(Piece::Line(it)) if it == line);
            let next = runs.last().map(|&(_, end)| end).filter(is_it);
            let index = next.or_else(|| self.lines.get(line).copied()).unwrap_or_else(|| {
                self.lines.insert(line.to_owned(), self.stored.len());
                self.store(Piece::Line(line.to_owned()))
            });
            append(runs, index);
        }
    }

    fn store(&mut self, piece: Piece) -> usize {
        self.stored.push(piece);
        self.stored.len() - 1
    }
}

fn append(runs: &mut Runs, index: usize) {
    match runs.last_mut() {
        Some((_, end)) if *end == index => *end += 1,
        _ => runs.push((index, index + 1)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Anchor, Page, Pen};

    fn joined(pieces: &Pieces, runs: &Runs) -> String {
        let text = |piece: &Piece| match piece {
            Piece::Line(line) => format!("{line}\n"),
            Piece::Lines(runs) => joined(pieces, runs),
        };
        runs.iter().flat_map(|&(first, end)| &pieces.stored[first..end]).map(text).collect()
    }

    #[test]
    fn a_line_is_stored_once() {
        let mut pieces = Pieces::default();
        assert_eq!(pieces.add("a\nb\nc\nd"), [(0, 4)]);
        assert_eq!(pieces.add("a\nb\nX\nd"), [(0, 2), (4, 5), (3, 4)]);
        assert_eq!(joined(&pieces, &vec![(0, 5)]), "a\nb\nc\nd\nX\n");
    }

    #[test]
    fn a_shared_part_comes_back_in_each_place_that_it_had() {
        let mut part = Scene::new();
        part.text((0, 0), Anchor::Start, "shared", Pen::CODE);
        let (part, mut pieces) = (Arc::new(part), Pieces::default());
        for height in [-20, -20, -40] {
            let mut body = Scene::new();
            body.text((0, height), Anchor::Start, "own", Pen::CODE);
            body.share(part.clone());
            let figure = Page::new("Title").figure(body, "");
            let runs = pieces.add_picture(&figure);
            assert_eq!(joined(&pieces, &runs), figure.svg());
        }
        assert_eq!(pieces.parts.len(), 2);
    }
}
