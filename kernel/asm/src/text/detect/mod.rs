//! Tells from the text which dialect it is in, and which target it is for.

mod dialect;
mod target;

use program::Syntax;

pub use self::target::Evidence;

/// A text with none of these is a fragment, or a filtered listing.
const STRUCTURE: [&str; 12] = [
    "section",
    "segment",
    "global",
    "%include",
    ".section",
    ".text",
    ".data",
    ".bss",
    ".globl",
    ".global",
    ".pushsection",
    ".include",
];

#[derive(Clone, Copy, Default)]
pub struct Style {
    pub syntax: Syntax,
    /// Names no section and exports nothing.
    pub is_bare: bool,
    /// C's names start with an underscore.
    pub is_macho: bool,
    /// Has `.intel_syntax`, and so is in AT&T syntax up to there.
    pub declares_intel: bool,
}

impl Style {
    pub fn of(text: &str, chosen: Option<Syntax>) -> Style {
        let has = |word: &str| text.contains(word) && starts_a_line(text, &[word]);
        let declares_intel = has(".intel_syntax");
        let syntax = match chosen {
            _ if declares_intel => Syntax::Intel,
            Some(chosen) => chosen,
            None => dialect::likeliest(text),
        };
        let has_macho_sections = text.contains("__TEXT,") && has(".section");
        Style {
            syntax,
            is_bare: !starts_a_line(text, &STRUCTURE),
            is_macho: has_macho_sections || (has("_main:") && !has("main:") && !has("_start:")),
            declares_intel,
        }
    }

    /// Intel syntax that does not say so was not written for GNU as.
    pub fn has_semicolon_comments(self) -> bool {
        self.syntax == Syntax::Intel && !self.declares_intel
    }
}

/// Whether one of the words, in either letter case, is the first of some line.
fn starts_a_line(text: &str, words: &[&str]) -> bool {
    let starts = |line: &[u8], word: &str| {
        let Some((start, rest)) = line.split_at_checked(word.len()) else { return false };
        let goes_on =
            rest.first().is_some_and(|next| next.is_ascii_alphanumeric() || b"_:".contains(next));
        start.eq_ignore_ascii_case(word.as_bytes()) && (!goes_on || word.ends_with(':'))
    };
    let lines = text.lines().map(|line| line.trim_start().trim_start_matches('['));
    lines.into_iter().any(|line| words.iter().any(|word| starts(line.as_bytes(), word)))
}
