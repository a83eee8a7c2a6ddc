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
        let text = normalized(text);
        let after_newlines = text.match_indices('\n').map(|(at, _)| at as u32 + 1);
        let line_starts = std::iter::once(0).chain(after_newlines).collect();
        Source { name, text, line_starts, written: None }
    }

    /// A byte that is not UTF-8 becomes a stand-in, from which [`raw_byte`] gets it back: gcc and
    /// as copy a string in GBK or Latin-1 into the program as it is.
    pub fn from_bytes(name: impl Into<String>, bytes: &[u8]) -> Arc<Source> {
        let mut text = String::with_capacity(bytes.len());
        for chunk in bytes.utf8_chunks() {
            text += chunk.valid();
            let stand_in = |&byte: &u8| char::from_u32(STAND_INS + u32::from(byte));
            text.extend(chunk.invalid().iter().filter_map(stand_in));
        }
        Source::new(name, &text)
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

/// Without a byte order mark or the Ctrl-Z with which old editors end a file, and with `\n` for
/// every line ending.
pub fn normalized(text: &str) -> String {
    let text = text.trim_start_matches('\u{feff}');
    let marked = text.trim_end().strip_suffix('\u{1a}');
    let text = marked.map_or(text, |text| text.trim_end_matches('\u{1a}'));
    text.replace("\r\n", "\n").replace('\r', "\n")
}

/// In a plane that Unicode keeps for private use.
const STAND_INS: u32 = 0x10_fe00;

/// The byte of a file that this character of its text stands for, if that was not UTF-8.
pub fn raw_byte(character: char) -> Option<u8> {
    u8::try_from(u32::from(character).checked_sub(STAND_INS)?).ok().filter(|byte| !byte.is_ascii())
}

/// A piece of a source's text, as its file had it.
pub fn raw_bytes(text: &str) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(text.len());
    for character in text.chars() {
        match raw_byte(character) {
            Some(byte) => bytes.push(byte),
            None => bytes.extend(character.encode_utf8(&mut [0; 4]).bytes()),
        }
    }
    bytes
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
    /// The line for showing, so only the start of a very long one.
    pub fn text(&self) -> &str {
        const LONGEST: usize = 1000;
        let line = self.source.written.as_ref().unwrap_or(&self.source).line(self.line);
        &line[..line.floor_char_boundary(LONGEST)]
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
