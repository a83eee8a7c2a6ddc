//! Characters that web pages, word processors and Chinese keyboards put in place of plain ones.

/// No-break, ideographic and zero-width spaces are taken as spaces.
pub fn is_space(character: char) -> bool {
    character.is_whitespace()
        || matches!(character, '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{feff}')
}

/// What the character is called, and the one that was meant.
pub fn lookalike(character: char) -> Option<(&'static str, char)> {
    Some(match character {
        '“' | '”' | '„' | '″' => ("a curly quote", '"'),
        '‘' | '’' | '′' | '´' => ("a curly quote", '\''),
        '；' => ("a full-width semicolon", ';'),
        '，' => ("a full-width comma", ','),
        '：' => ("a full-width colon", ':'),
        '（' => ("a full-width parenthesis", '('),
        '）' => ("a full-width parenthesis", ')'),
        '！'..='～' => ("a full-width character", char::from((character as u32 - 0xfee0) as u8)),
        '。' => ("an ideographic full stop", '.'),
        '、' => ("an ideographic comma", ','),
        '【' => ("a Chinese bracket", '['),
        '】' => ("a Chinese bracket", ']'),
        '《' => ("a Chinese angle bracket", '<'),
        '》' => ("a Chinese angle bracket", '>'),
        '‐'..='―' | '−' => ("a typographic dash", '-'),
        '×' | '∗' => ("a multiplication sign", '*'),
        '÷' => ("a division sign", '/'),
        '\u{37e}' => ("a Greek question mark", ';'),
        _ => return None,
    })
}

/// The plain character that this one stands for, or else itself.
pub fn meant(character: char) -> char {
    lookalike(character).map_or(character, |(_, plain)| plain)
}
