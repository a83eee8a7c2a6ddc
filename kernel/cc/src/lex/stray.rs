//! Characters that cannot stand in C, and what to say of them.

use program::pasted::{lookalike, meant};

use super::{Token, tokenize_at};
use crate::context::Context;

pub fn is_letter(character: char) -> bool {
    let is_mark_or_emoji = matches!(character, '\u{300}'..='\u{dff}' | '\u{10000}'..);
    (character.is_alphanumeric() || is_mark_or_emoji) && lookalike(character).is_none()
}

/// Text in curly quotes is one stray token, so that it makes one error.
pub fn length(text: &str) -> usize {
    let mut line = text.char_indices().take_while(|&(_, character)| character != '\n');
    let Some((_, first)) = line.next() else { return 1 };
    let is_quote = matches!(meant(first), '"' | '\'');
    let close = is_quote.then(|| line.take(500).find(|&(_, other)| meant(other) == meant(first)));
    close.flatten().map_or(first.len_utf8(), |(at, last)| at + last.len_utf8())
}

/// Reports a stray token, and returns the tokens that were probably meant.
pub fn explain_stray(context: &mut Context, token: Token) -> Vec<Token> {
    let text = context.text(token.name).clone();
    let first = text.chars().next().unwrap_or(' ');
    let at = token.extent;
    if let Some((description, plain)) = lookalike(first) {
        context.error(at, format!("`{first}` (U+{:04X}) is {description}", first as u32));
        context
            .help(format!("C needs the plain `{plain}`: type it again with an English keyboard"));
        return tokenize_at(context, &text.chars().map(meant).collect::<String>(), at);
    }
    if let Some(quote) = text.chars().find(|character| matches!(character, '"' | '\'')) {
        let what = if quote == '"' { "string" } else { "character constant" };
        context.error(at, format!("this {what} has no closing `{quote}` on its line"));
        if let Some(curly) = text.chars().find(|&other| other != quote && meant(other) == quote) {
            context.help(format!("`{curly}` is a curly quote: C needs the plain `{quote}`"));
        }
    } else if program::source::raw_byte(first).is_some() {
        context.error(at, "these bytes are not UTF-8 text");
        context.help("outside comments, the file must be saved as UTF-8");
    } else if first.is_ascii_graphic() {
        context.error(at, format!("stray `{first}` in the program"));
    } else {
        let shown = first.escape_debug();
        context.error(at, format!("`{shown}` (U+{:04X}) cannot be used in C code", first as u32));
    }
    vec![token]
}
