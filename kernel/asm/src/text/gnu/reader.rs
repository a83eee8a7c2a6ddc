//! Cuts GNU assembly into statements, without their comments.

use std::sync::Arc;

use program::{Source, Span};
use rustc_hash::FxHashSet;

use crate::text::lexer::{character_length, is_name_part, is_space, string_length};
use crate::text::line::Line;

#[derive(Clone)]
pub struct Statement {
    pub line: Line,
    /// Follows ` ;`, so that it may well be a comment written as in other assemblers.
    pub may_be_comment: bool,
}

pub fn read(source: &Arc<Source>, has_semicolon_comments: bool) -> Vec<Statement> {
    let mut reader = Reader { source, statements: Vec::new(), in_block_comment: false };
    for number in 1..=source.line_count() {
        reader.read_line(
            source.line_range(number).start,
            source.line(number),
            has_semicolon_comments,
        );
    }
    drop_parameter_types(&mut reader.statements);
    reader.statements
}

/// Compiler Explorer shows a C++ function's label, and the calls of it, as `square(int)`.
fn drop_parameter_types(statements: &mut [Statement]) {
    let signature = |text: &str| {
        let (name, _) = text.strip_suffix("):")?.split_once('(')?;
        name.chars().all(|c| is_name_part(c, false)).then(|| text[..text.len() - 1].to_owned())
    };
    let signatures: FxHashSet<String> =
        statements.iter().filter_map(|it| signature(&it.line.text)).collect();
    for Statement { line: Line { text, .. }, .. } in
        statements.iter_mut().filter(|_| !signatures.is_empty())
    {
        let operand = text.split_once(is_space).map_or("", |(_, operand)| operand.trim_start());
        if (signature(text).is_some() || signatures.contains(operand))
            && let (Some(open), Some(close)) = (text.find('('), text.rfind(')'))
        {
            text.replace_range(open..=close, &" ".repeat(close + 1 - open));
        }
    }
}

struct Reader<'a> {
    source: &'a Arc<Source>,
    statements: Vec<Statement>,
    in_block_comment: bool,
}

impl Reader<'_> {
    fn read_line(&mut self, line_start: usize, line: &str, has_semicolon_comments: bool) {
        let (mut start, mut text, mut may_be_comment) = (line_start, String::new(), false);
        let mut rest = line;
        while !rest.is_empty() {
            if self.in_block_comment {
                let end = rest.find("*/");
                let length = end.map_or(rest.len(), |end| end + 2);
                text.extend(std::iter::repeat_n(' ', length));
                (rest, self.in_block_comment) = (&rest[length..], end.is_none());
                continue;
            }
            let length = match rest.as_bytes() {
                [b'#', ..] if rest.len() == line.len() && is_for_preprocessor(rest) => rest.len(),
                [b'#', ..] | [b'/', b'/', ..] => break,
                [b'/', b'*', ..] => {
                    text.push_str("  ");
                    (rest, self.in_block_comment) = (&rest[2..], true);
                    continue;
                }
                [b'/', ..] if text.trim().is_empty() => break,
                [b';', ..] if has_semicolon_comments || rest[1..].trim_start().starts_with('@') => {
                    break;
                }
                [b';', ..] => {
                    let follows_space = text.is_empty() || text.ends_with(is_space);
                    let next = start + text.len() + 1;
                    self.add(start, &std::mem::take(&mut text), may_be_comment);
                    (start, rest) = (next, &rest[1..]);
                    may_be_comment |= follows_space;
                    continue;
                }
                [b'"', ..] => string_length(rest, false).unwrap_or(rest.len()),
                [b'\'', ..] => character_length(rest),
                [b'/', ..] => 1,
                _ => rest.find(['#', '/', ';', '"', '\'']).unwrap_or(rest.len()),
            };
            text.push_str(&rest[..length]);
            rest = &rest[length..];
        }
        self.add(start, &text, may_be_comment);
    }

    fn add(&mut self, start: usize, text: &str, may_be_comment: bool) {
        let trimmed = text.trim_start_matches(is_space);
        let start = start + text.len() - trimmed.len();
        // The space in a last `' ` is a character's.
        let trimmed = if trimmed.ends_with("' ") { trimmed } else { trimmed.trim_end() };
        if !trimmed.is_empty() {
            let origin = Span::new(self.source, start..start + trimmed.len());
            self.statements.push(Statement { line: Line::new(trimmed, origin), may_be_comment });
        }
    }
}

/// Such a line is kept, to be warned of.
fn is_for_preprocessor(line: &str) -> bool {
    ["#include <", "#include \"", "#define "].iter().any(|start| line.starts_with(start))
}
