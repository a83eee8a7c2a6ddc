//! Where a text's blocks and statements lie, by line, told from its tokens alone.

use std::ops::Range;
use std::sync::Arc;

use program::Source;

use crate::context::Context;
use crate::lex::{self, Kind, Spacing, Token};

/// The innermost block around a comment, or else the whole text.
#[derive(Default)]
pub struct Block {
    /// From the line after the comment to the last that is the block's alone.
    pub rest: Range<u32>,
    /// The line on which each of its own statements before the comment begins.
    pub statements: Vec<u32>,
    /// Brackets, and the braces of an initializer, that are open.
    nesting: u32,
    /// Each `do` whose `while` has yet to come.
    open_loops: u32,
    /// Whether its latest statement has a body.
    has_control: bool,
}

/// Each token outside the directives, with its line.
pub struct Outline(Vec<(Kind, u32)>);

impl Outline {
    pub fn of(source: &Arc<Source>) -> Outline {
        let mut context = Context::default();
        let mut in_directive = false;
        let mut tokens = lex::tokenize_source(&mut context, source);
        tokens.retain(|token| {
            if token.spacing == Spacing::LineStart {
                in_directive = token.kind == Kind::Hash;
            }
            !in_directive
        });
        let placed = |token: &Token| {
            let is_word = token.kind == Kind::Word;
            let kind = if is_word { context.word_kind(token.name) } else { token.kind };
            (kind, context.sources.location(token.extent).line)
        };
        Outline(tokens.iter().map(placed).collect())
    }

    /// For a comment at the end of this line.
    pub fn block_around(&self, line: u32) -> Block {
        let (before, after) = self.0.split_at(self.0.partition_point(|&(_, at)| at <= line));
        let (mut outer, mut block) = (Vec::new(), Block::default());
        let (mut previous, mut is_between) = (Kind::Semicolon, true);
        for &(kind, at) in before {
            if std::mem::take(&mut is_between) {
                use Kind::{Do, Else, For, If, OpenBrace, Switch, While};
                block.has_control =
                    matches!(kind, If | Else | For | While | Do | Switch | OpenBrace);
                match kind {
                    While if block.open_loops > 0 => block.open_loops -= 1,
                    Else | Kind::CloseBrace => {}
                    _ => block.statements.push(at),
                }
            }
            let is_outside = block.nesting == 0;
            match kind {
                Kind::OpenBrace if is_outside && previous != Kind::Assign => {
                    outer.push(std::mem::take(&mut block));
                    is_between = true;
                }
                Kind::CloseBrace if is_outside => {
                    (block, is_between) = (outer.pop().unwrap_or_default(), true);
                }
                Kind::OpenBrace | Kind::OpenParen => block.nesting += 1,
                Kind::CloseBrace | Kind::CloseParen if !is_outside => block.nesting -= 1,
                Kind::Semicolon => is_between = is_outside,
                Kind::Do if is_outside => block.open_loops += 1,
                _ => {}
            }
            previous = kind;
        }

        let mut depth = i64::from(block.nesting);
        let close = after.iter().position(|&(kind, _)| {
            depth += i64::from(matches!(kind, Kind::OpenBrace | Kind::OpenParen));
            depth -= i64::from(matches!(kind, Kind::CloseBrace | Kind::CloseParen));
            depth < 0
        });
        let is_function = matches!(&outer[..], [text] if !text.has_control);
        let last_line = match close {
            // An empty function has the code of its closing brace.
            Some(0) if block.statements.is_empty() && is_function => after[0].1,
            Some(0) => line,
            Some(at) => after[at - 1].1,
            None => u32::MAX - 1,
        };
        Block { rest: line + 1..last_line + 1, ..block }
    }

    /// Whether the text stops in the middle of a statement, or after a head that lacks its body.
    pub(crate) fn breaks_off(&self) -> bool {
        use Kind::*;
        let mut kinds = self.0.iter().rev().map(|&(kind, _)| kind);
        match kinds.next() {
            None | Some(Semicolon | CloseBrace | CloseBracket | PlusPlus | MinusMinus) => false,
            Some(CloseParen) => {
                let mut depth = 1;
                kinds.find(|&kind| {
                    depth += i32::from(kind == CloseParen) - i32::from(kind == OpenParen);
                    depth == 0
                });
                match kinds.next() {
                    Some(Word) => matches!(
                        kinds.find(|&kind| kind != Star),
                        Some(Void | Bool | Char | Short | Int | Long | Float | Double | Unsigned)
                    ),
                    head => matches!(head, Some(If | For | While | Switch)),
                }
            }
            Some(last) => matches!(last, Else | Do) || last.punctuation().is_some(),
        }
    }
}
