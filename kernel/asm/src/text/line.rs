//! A statement's text, and where it came from.

use std::ops::Range;

use program::Span;

#[derive(Clone)]
pub struct Line {
    /// Without comments.
    pub text: String,
    pub origin: Span,
    /// Whether each byte of `text` stands where it did in `origin`.
    pub is_verbatim: bool,
}

impl Line {
    pub fn new(text: impl Into<String>, origin: Span) -> Line {
        Line { text: text.into(), origin, is_verbatim: true }
    }

    pub fn rewritten(&self, text: String) -> Line {
        let is_verbatim = self.is_verbatim && text == self.text;
        Line { text, origin: self.origin.clone(), is_verbatim }
    }

    /// The span of some bytes of the text; of the whole statement if it has been rewritten.
    pub fn span(&self, range: Range<usize>) -> Span {
        let start = self.origin.range.start;
        match self.is_verbatim {
            true => Span::new(&self.origin.source, start + range.start..start + range.end),
            false => self.origin.clone(),
        }
    }

    pub fn whole(&self) -> Range<usize> {
        0..self.text.len()
    }
}
