//! Enough of C's tokens to find names, brackets and operators, before any preprocessing.

use std::ops::Range;

pub(crate) fn names(text: &str) -> impl Iterator<Item = &str> {
    scan(text, true).into_iter().map(|token| &text[token.range]).filter(|word| is_name(word))
}

pub(super) fn is_name(word: &str) -> bool {
    word.starts_with(|c: char| c.is_alphabetic() || c == '_')
}

pub(super) struct Token {
    pub range: Range<usize>,
    /// How many brackets are open around it; a bracket is outside itself.
    pub depth: usize,
}

pub(super) fn closing(tokens: &[Token], open: usize) -> usize {
    let is_back = |&index: &usize| tokens[index].depth <= tokens[open].depth;
    (open + 1..tokens.len()).find(is_back).unwrap_or(tokens.len())
}

/// Comments and directives are passed over.
pub(super) fn tokens(text: &str) -> Vec<Token> {
    scan(text, false)
}

fn scan(text: &str, reads_macros: bool) -> Vec<Token> {
    let mut tokens = Vec::new();
    let (mut at, mut depth, mut is_skipping) = (0, 0usize, false);
    while let Some(first) = text[at..].chars().next() {
        let rest = &text[at..];
        let (length, is_token) = match first {
            '/' if rest.starts_with("/*") => {
                (rest[2..].find("*/").map_or(rest.len(), |n| n + 4), false)
            }
            '/' if rest.starts_with("//") => (line_length(rest), false),
            '\\' if rest.starts_with("\\\n") => (2, false),
            '#' => {
                is_skipping = !reads_macros || rest[1..].trim_start().starts_with("include");
                (1, false)
            }
            '"' | '\'' => (literal_length(rest, first), true),
            _ if first.is_alphanumeric() || first == '_' => {
                (rest.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(rest.len()), true)
            }
            _ if ["==", "!=", "<=", ">=", "&&", "||", "->"]
                .iter()
                .any(|op| rest.starts_with(op)) =>
            {
                (2, true)
            }
            _ => (first.len_utf8(), !first.is_whitespace()),
        };
        if !is_skipping {
            depth = depth.saturating_sub(usize::from(")]}".contains(first)));
            tokens.extend(is_token.then_some(Token { range: at..at + length, depth }));
            depth += usize::from("([{".contains(first));
        }
        is_skipping &= first != '\n';
        at += length;
    }
    tokens
}

/// With the lines that a backslash joins to it, but without its newline.
fn line_length(text: &str) -> usize {
    let mut ends = text.match_indices('\n').map(|(at, _)| at);
    ends.find(|&at| !text[..at].ends_with('\\')).unwrap_or(text.len())
}

fn literal_length(text: &str, quote: char) -> usize {
    let mut is_escaped = false;
    let end = text[1..].find(|character| {
        let ends = character == '\n' || (character == quote && !is_escaped);
        is_escaped = character == '\\' && !is_escaped;
        ends
    });
    // One that is not closed leaves the newline, which may end a directive.
    end.map_or(text.len(), |at| at + 1 + usize::from(text[1 + at..].starts_with(quote)))
}

/// The functions that are declared `static` outside all brackets, and the first variable of each
/// such declaration.
pub(crate) fn static_names(text: &str) -> Vec<&str> {
    let outermost = tokens(text).into_iter().filter(|token| token.depth == 0);
    let words: Vec<&str> = outermost.map(|token| &text[token.range]).collect();
    let is_declared = |pair: &&[&str]| ["(", "[", "=", ",", ";"].contains(&pair[1]);
    let starts = (0..words.len()).filter(|&index| words[index] == "static");
    let declared = starts.filter_map(|start| Some(words[start..].windows(2).find(is_declared)?[0]));
    declared.filter(|word| is_name(word) && !word.starts_with("__") && !is_type(word)).collect()
}

/// What stands before the bracket in `static int (*pointer)(void)`.
fn is_type(word: &str) -> bool {
    ["void", "char", "short", "int", "long", "unsigned", "float", "double"].contains(&word)
}

/// Adds a suffix to these names, but for a member's.
pub(crate) fn renamed(text: &str, names: &[&str], suffix: &str) -> String {
    let (mut result, mut copied, mut previous) = (String::new(), 0, "");
    for Token { range, .. } in scan(text, true) {
        let word = &text[range.clone()];
        if names.contains(&word) && ![".", "->"].contains(&previous) {
            result.extend([&text[copied..range.end], suffix]);
            copied = range.end;
        }
        previous = word;
    }
    result + &text[copied..]
}
