//! Cuts NASM text into lines, without their comments.

use std::sync::Arc;

use program::{Source, Span};

use crate::text::lexer::{is_space, string_length};
use crate::text::line::Line;

pub fn read(source: &Arc<Source>) -> Vec<Line> {
    let mut lines = Vec::new();
    let mut numbers = 1..=source.line_count();
    while let Some(number) = numbers.next() {
        let mut text = source.line(number).to_owned();
        let is_continued = text.ends_with('\\');
        while text.ends_with('\\') {
            text.pop();
            text.push_str(numbers.next().map_or("", |next| source.line(next)));
        }
        let code = without_comment(&text).trim_end_matches(is_space);
        let trimmed = code.trim_start_matches(is_space);
        if !trimmed.is_empty() {
            let range = source.line_range(number);
            let within = |offset: usize| (range.start + offset).min(range.end);
            let origin = Span::new(source, within(code.len() - trimmed.len())..within(code.len()));
            lines.push(Line { is_verbatim: !is_continued, ..Line::new(trimmed, origin) });
        }
    }
    lines
}

fn without_comment(text: &str) -> &str {
    let mut at = 0;
    while let Some(found) = text[at..].find([';', '"', '\'', '`']) {
        at += found;
        if text[at..].starts_with(';') {
            return &text[..at];
        }
        at += string_length(&text[at..], true).unwrap_or(1);
    }
    text
}
