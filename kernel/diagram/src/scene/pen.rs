//! Kinds of lettering, and how much room text takes in each, measured without loading a font.

use std::borrow::Cow;

use unicode_width::UnicodeWidthChar;

use crate::theme::Ink;

/// Advances of ASCII from the space on, in hundredths of an em, in DejaVu Sans. The fonts that a
/// browser falls back on are no wider.
const SANS_ADVANCES: [u8; 95] = [
    32, 41, 46, 84, 64, 96, 78, 28, 40, 40, 50, 84, 32, 37, 32, 34, 64, 64, 64, 64, 64, 64, 64, 64,
    64, 64, 34, 34, 84, 84, 84, 54, 100, 69, 69, 70, 78, 64, 58, 78, 76, 30, 30, 66, 56, 87, 75,
    79, 61, 79, 70, 64, 62, 74, 69, 99, 69, 62, 69, 40, 34, 40, 84, 50, 50, 62, 64, 55, 64, 62, 36,
    64, 64, 28, 28, 58, 28, 98, 64, 62, 64, 64, 42, 53, 40, 64, 60, 82, 60, 60, 53, 64, 34, 64, 84,
];
const MONOSPACE_ADVANCE: i32 = 61;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Pen {
    pub monospace: bool,
    pub size: i32,
    pub bold: bool,
    pub italic: bool,
    /// Whether what stands between backticks is set as code, without them.
    pub quotes_code: bool,
    pub ink: Ink,
}

impl Pen {
    /// Values, names and code.
    pub const CODE: Pen = Pen {
        monospace: true,
        size: 13,
        bold: false,
        italic: false,
        quotes_code: false,
        ink: Ink::Text,
    };
    /// Addresses, types and indices.
    pub const SMALL_CODE: Pen = Pen { size: 11, ink: Ink::Muted, ..Pen::CODE };
    pub const PROSE: Pen = Pen { monospace: false, ..Pen::CODE };
    pub const SENTENCE: Pen = Pen { quotes_code: true, ..Pen::PROSE };
    /// Remarks beside a box, and the legend.
    pub const REMARK: Pen = Pen { size: 11, ink: Ink::Muted, ..Pen::PROSE };
    /// Above a column, in capitals.
    pub const HEADING: Pen = Pen::REMARK.bold();
    pub const TITLE: Pen = Pen { size: 15, ..Pen::PROSE.bold() };

    pub const fn bold(self) -> Pen {
        Pen { bold: true, italic: false, ..self }
    }

    pub const fn italic(self) -> Pen {
        Pen { italic: true, bold: false, ..self }
    }

    pub const fn ink(self, ink: Ink) -> Pen {
        Pen { ink, ..self }
    }

    /// The distance from one line to the next.
    pub const fn line_height(self) -> i32 {
        self.size + 5
    }

    pub fn width(self, text: &str) -> i32 {
        if self.monospace && !self.quotes_code && is_plain(text) {
            return self.pixels(text.len() as i64 * i64::from(MONOSPACE_ADVANCE));
        }
        self.pixels(self.advances(&printable(text)).map(|(_, advance)| advance).sum())
    }

    /// The text, cut short with an ellipsis if it is wider than `width`.
    pub fn fit(self, text: &str, width: i32) -> String {
        program::interrupt::poll();
        let text = printable(text);
        if text.is_empty() || self.width(&text) <= width {
            return text.into_owned();
        }
        format!("{}…", &text[..self.prefix_within(&text, width - self.width("…"))])
    }

    /// Lines no wider than `width`, broken at spaces where there are any.
    pub fn wrap(self, text: &str, width: i32) -> Vec<String> {
        let mut lines = Vec::new();
        for paragraph in text.lines().map(printable) {
            // A stray backtick is only itself.
            let is_paired = paragraph.matches('`').count().is_multiple_of(2);
            let mut rest = match self.quotes_code && !is_paired {
                true => paragraph.trim().replace('`', "'"),
                false => paragraph.trim().to_owned(),
            };
            while !rest.is_empty() {
                let (line, after) = rest.split_at(self.line_end(&rest, width));
                let is_in_code = self.quotes_code && !line.matches('`').count().is_multiple_of(2);
                let quote = if is_in_code { "`" } else { "" };
                lines.push(format!("{}{quote}", line.trim_end()));
                rest = format!("{quote}{}", after.trim_start());
            }
        }
        lines
    }

    /// At least one visible character is taken.
    fn line_end(self, text: &str, width: i32) -> usize {
        let first = text.char_indices().find(|&(_, letter)| letter != '`');
        let least = first.map_or(text.len(), |(at, letter)| at + letter.len_utf8());
        let end = self.prefix_within(text, width).max(least);
        let breaks_here = |next: char| next == ' ' || next.width() == Some(2);
        match text[end..].starts_with(|next| !breaks_here(next)) {
            true => text[..end].rfind(breaks_here).filter(|&at| at >= least).unwrap_or(end),
            false => end,
        }
    }

    fn prefix_within(self, text: &str, width: i32) -> usize {
        let mut used = 0;
        let too_far = self.advances(text).find(|&(_, advance)| {
            used += advance;
            self.pixels(used) > width
        });
        too_far.map_or(text.len(), |(at, _)| at)
    }

    /// Each character's place in the text, and its advance.
    fn advances(mut self, text: &str) -> impl Iterator<Item = (usize, i64)> {
        text.char_indices().map(move |(at, letter)| {
            let is_quote = self.quotes_code && letter == '`';
            self.monospace ^= is_quote;
            (at, if is_quote { 0 } else { self.advance(letter) })
        })
    }

    fn advance(self, letter: char) -> i64 {
        let columns = letter.width().unwrap_or(1) as i32;
        i64::from(match letter {
            _ if self.monospace => columns * MONOSPACE_ADVANCE,
            ' '..='~' => i32::from(SANS_ADVANCES[letter as usize - 0x20]),
            '·' => 32,
            _ => columns.min(1) * 100,
        })
    }

    fn pixels(self, advance: i64) -> i32 {
        let weight = if self.bold && !self.monospace { 116 } else { 100 };
        ((advance * i64::from(self.size) * weight + 9_999) / 10_000).min(1 << 24) as i32
    }
}

/// Most text is printable ASCII. With no early exit, many bytes are tested at once.
fn is_plain(text: &str) -> bool {
    text.bytes().fold(true, |plain, byte| plain & matches!(byte, b' '..=b'~'))
}

/// Replaces what XML forbids or what would reorder the text around it by a visible sign.
pub fn printable(text: &str) -> Cow<'_, str> {
    if is_plain(text) {
        return text.into();
    }
    let is_unsafe = |letter: char| {
        letter.is_control()
            || program::source::raw_byte(letter).is_some()
            || matches!(letter, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
            || matches!(letter, '\u{fffe}' | '\u{ffff}')
    };
    let replace = |letter: char| match letter {
        '\t' | '\n' => ' ',
        _ if is_unsafe(letter) => char::REPLACEMENT_CHARACTER,
        _ => letter,
    };
    if text.contains(is_unsafe) { text.chars().map(replace).collect() } else { text.into() }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_chinese_character_takes_two_columns() {
        assert_eq!(Pen::CODE.width("栈帧"), Pen::CODE.width("abcd"));
    }

    #[test]
    fn quoted_code_stays_quoted_across_lines() {
        let lines = Pen::SENTENCE.wrap("`int a, b` x", Pen::CODE.width("int a,"));
        assert_eq!(lines, ["`int a,`", "`b` x"]);
    }

    #[test]
    fn text_wraps_at_spaces_and_between_chinese_characters() {
        let width = Pen::CODE.width("12345678");
        assert_eq!(Pen::CODE.wrap("one two three", width), ["one two", "three"]);
        assert_eq!(Pen::CODE.wrap("返回地址被覆盖", width), ["返回地址", "被覆盖"]);
        assert_eq!(Pen::CODE.wrap("unbreakable", width), ["unbreaka", "ble"]);
        assert_eq!(Pen::CODE.fit("unbreakable", width), "unbreak…");
    }
}
