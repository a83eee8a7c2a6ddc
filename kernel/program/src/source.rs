//! The text of a cell or file, and places in it.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

pub struct Source {
    /// `Cell [3]`, or the path as the user gave it.
    pub name: String,
    /// Without a byte order mark, and with `\n` ending every line.
    pub text: String,
    line_starts: Vec<u32>,
    /// What the user wrote, when `text` was made from that line by line.
    written: Option<Arc<Source>>,
}

impl Source {
    pub fn new(name: impl Into<String>, text: &str) -> Arc<Source> {
        Arc::new(Source::of(name.into(), text))
    }

    /// A text to compile in place of this one. Its lines are shown as they were written here.
    pub fn rewritten(self: &Arc<Source>, text: &str) -> Arc<Source> {
        Arc::new(Source { written: Some(self.clone()), ..Source::of(self.name.clone(), text) })
    }

    fn of(name: String, text: &str) -> Source {
        let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n");
        let after_newlines = text.match_indices('\n').map(|(at, _)| at as u32 + 1);
        let line_starts = std::iter::once(0).chain(after_newlines).collect();
        Source { name, text, line_starts, written: None }
    }

    /// Bytes that are not UTF-8 become U+FFFD: harmless in a comment, and an error elsewhere.
    pub fn from_bytes(name: impl Into<String>, bytes: &[u8]) -> Arc<Source> {
        Source::new(name, &String::from_utf8_lossy(bytes))
    }

    /// The line, counted from 1, that holds this byte.
    pub fn line_of(&self, offset: usize) -> u32 {
        self.line_starts.partition_point(|&start| start as usize <= offset) as u32
    }

    pub fn line_count(&self) -> u32 {
        self.line_starts.len() as u32
    }

    /// The bytes of a line without its newline; empty when there is no such line.
    pub fn line_range(&self, line: u32) -> Range<usize> {
        let end = self.text.len();
        let Some(&start) = self.line_starts.get((line as usize).wrapping_sub(1)) else {
            return end..end;
        };
        start as usize..self.line_starts.get(line as usize).map_or(end, |&next| next as usize - 1)
    }

    pub fn line(&self, line: u32) -> &str {
        &self.text[self.line_range(line)]
    }
}

impl fmt::Debug for Source {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.name)
    }
}

/// Some bytes of a source. Front ends keep smaller spans of their own, and make these to report.
#[derive(Clone, Debug)]
pub struct Span {
    pub source: Arc<Source>,
    pub range: Range<usize>,
}

impl Span {
    pub fn new(source: &Arc<Source>, range: Range<usize>) -> Span {
        Span { source: source.clone(), range }
    }

    pub fn location(&self) -> Location {
        Location { source: self.source.clone(), line: self.source.line_of(self.range.start) }
    }
}

/// A line of a source, counted from 1.
#[derive(Clone, Debug)]
pub struct Location {
    pub source: Arc<Source>,
    pub line: u32,
}

impl Location {
    pub fn text(&self) -> &str {
        self.source.written.as_ref().unwrap_or(&self.source).line(self.line)
    }

    /// The line without the space around it.
    pub fn span(&self) -> Span {
        let line = self.source.line_range(self.line);
        let text = self.source.line(self.line);
        let start = line.end - text.trim_start().len();
        Span::new(&self.source, start..start + text.trim().len())
    }
}

impl PartialEq for Location {
    fn eq(&self, other: &Location) -> bool {
        self.line == other.line && Arc::ptr_eq(&self.source, &other.source)
    }
}

impl Eq for Location {}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}, line {}", self.source.name, self.line)
    }
}
