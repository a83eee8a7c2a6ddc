//! Where a comment lies among a text's blocks and statements, told from the tokens alone.

use std::ops::Range;
use std::sync::Arc;

use program::Source;

use crate::context::Context;
use crate::lex::{self, Kind, Spacing, Token};

/// The surroundings of a comment at the end of a line, all as line numbers.
pub struct Gap {
    /// Where the statement began whose part the comment stands beside, if that was earlier.
    pub within: Option<u32>,
    /// Where each statement of the block begins, before the comment.
    pub statements: Vec<u32>,
    /// The rest of the block.
    pub rest: Range<u32>,
    /// Whether other paths join at what follows, as at a `case`.
    pub precedes_a_join: bool,
    pub is_outside_blocks: bool,
}

#[derive(Default)]
struct Block {
    statements: Vec<u32>,
    /// Parentheses, and the braces of an initializer, that are open.
    nesting: u32,
    /// Each `do` whose `while` has yet to come.
    open_loops: u32,
    /// Whether its latest statement is one that has a body.
    has_control: bool,
}

/// Each token outside the directives and `#if 0`, with its line.
pub struct Outline(pub(crate) Vec<(Kind, u32)>);

impl Outline {
    pub fn of(source: &Arc<Source>) -> Outline {
        let mut context = Context::default();
        let tokens = lex::tokenize_source(&mut context, source);
        let placed = |token: &Token| {
            let is_word = token.kind == Kind::Word;
            let kind = if is_word { context.word_kind(token.name) } else { token.kind };
            (kind, context.sources.location(token.extent).line)
        };
        let (mut kept, mut skipped_depth) = (Vec::new(), 0);
        for line in tokens.chunk_by(|_, next| next.spacing != Spacing::LineStart) {
            let word = |at: usize| line.get(at).map_or("", |token| context.spelling(token));
            match (line[0].kind, word(1), skipped_depth) {
                (Kind::Hash, "if", 0) if word(2) == "0" => skipped_depth = 1,
                (Kind::Hash, "if" | "ifdef" | "ifndef", 1..) => skipped_depth += 1,
                (Kind::Hash, "endif", 1..) | (Kind::Hash, "else" | "elif", 1) => skipped_depth -= 1,
                (Kind::Hash, ..) | (.., 1..) => {}
                _ => kept.extend(line.iter().map(placed)),
            }
        }
        Outline(kept)
    }

    pub fn gap_after(&self, line: u32) -> Gap {
        use Kind::*;
        let (before, mut after) = self.0.split_at(self.0.partition_point(|&(_, at)| at <= line));
        let (mut outer, mut block) = (Vec::<Block>::new(), Block::default());
        let is_function = |outer: &[Block]| matches!(outer, [text] if !text.has_control);
        let (mut previous, mut is_between, mut began) = ((Semicolon, 0), true, 0);
        for (index, &(kind, at)) in before.iter().enumerate() {
            let is_outside = block.nesting == 0;
            // A comment on a function's closing brace belongs inside it.
            if (kind, at, index + 1) == (CloseBrace, line, before.len()) && is_function(&outer) {
                after = &self.0[index..];
                break;
            }
            if std::mem::take(&mut is_between) {
                began = at;
                block.has_control =
                    matches!(kind, If | Else | For | While | Do | Switch | OpenBrace);
                match kind {
                    While if block.open_loops > 0 => block.open_loops -= 1,
                    Else | CloseBrace => {}
                    _ => block.statements.push(at),
                }
            }
            match kind {
                OpenBrace if is_outside && previous.0 != Assign => {
                    outer.push(std::mem::take(&mut block));
                    (is_between, began) = (true, at);
                }
                CloseBrace if is_outside => {
                    (block, is_between, began) = (outer.pop().unwrap_or_default(), true, at);
                }
                OpenBrace | OpenParen => block.nesting += 1,
                CloseBrace | CloseParen if !is_outside => block.nesting -= 1,
                Semicolon => is_between = is_outside,
                Do if is_outside => block.open_loops += 1,
                _ => {}
            }
            previous = (kind, at);
        }

        let mut depth = i64::from(block.nesting);
        let close = after.iter().position(|&(kind, _)| {
            depth += i64::from(matches!(kind, OpenBrace | OpenParen));
            depth -= i64::from(matches!(kind, CloseBrace | CloseParen));
            depth < 0
        });
        let last_line = match close {
            // A function's closing brace has code.
            Some(0) if is_function(&outer) => after[0].1,
            Some(0) => line,
            Some(at) => after[at - 1].1,
            None => u32::MAX - 1,
        };
        let next = after.first().map(|&(kind, _)| kind);
        let is_beside = previous.1 == line && !matches!(previous.0, Else | Do | Colon);
        Gap {
            within: (began < line && (is_beside || next == Some(Else))).then_some(began),
            statements: block.statements,
            rest: line + 1..last_line + 1,
            precedes_a_join: matches!(next, Some(Case | Default | Do | Else | CloseBrace)),
            is_outside_blocks: outer.is_empty(),
        }
    }
}
