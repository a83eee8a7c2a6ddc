//! Splits a command's arguments into words.

/// Quotes hold a word together. Backslashes stay, unlike in a shell, so that `--stdin 3\n4` and
/// `data\marks.txt` mean what they seem to; only a quote after one loses its meaning.
pub fn split(line: &str) -> Result<Vec<String>, UnclosedQuote> {
    let mut words = Vec::new();
    let mut word: Option<String> = None;
    let mut quote = None;
    let mut characters = line.chars().peekable();
    while let Some(character) = characters.next() {
        match (character, quote) {
            ('\\', Some(open)) => {
                let word = word.get_or_insert_default();
                match characters.next_if(|&next| next == open || next == '\\') {
                    Some('\\') => word.push_str(r"\\"),
                    escaped => word.push(escaped.unwrap_or('\\')),
                }
            }
            // An apostrophe inside a word is a letter.
            ('"' | '\'', None)
                if character == '"' || word.as_ref().is_none_or(|w| w.ends_with('=')) =>
            {
                quote = Some(character);
                word.get_or_insert_default();
            }
            (_, Some(open)) if character == open => quote = None,
            (_, None) if character.is_whitespace() => words.extend(word.take()),
            _ => word.get_or_insert_default().push(character),
        }
    }
    words.extend(word);
    if quote.is_none() { Ok(words) } else { Err(UnclosedQuote) }
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error("a quote is opened and never closed")]
pub struct UnclosedQuote;

#[cfg(test)]
mod tests {
    #[test]
    fn splits_at_spaces_outside_quotes() {
        for (line, words) in [
            ("a  b\tc", &["a", "b", "c"][..]),
            (r#"--stdin "3 4\n" ''"#, &["--stdin", r"3 4\n", ""]),
            (r#""say \"hi\"" Ann's --args='a b'"#, &[r#"say "hi""#, "Ann's", "--args=a b"]),
            (r#"3\n4 "a\\""#, &[r"3\n4", r"a\\"]),
        ] {
            assert_eq!(super::split(line).unwrap(), words, "{line}");
        }
        assert_eq!(super::split("\"open"), Err(super::UnclosedQuote));
    }
}
