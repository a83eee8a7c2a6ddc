//! Help while typing: completion, inspection, and whether a cell is whole.

use std::ops::Range;

use super::{CellLanguage, Session};
use crate::cell::Cell;
use crate::cell::command::{COMMANDS, HEADERS, options_definition};
use crate::help;
use crate::output::Bundle;

pub struct Completions {
    pub matches: Vec<String>,
    /// The bytes of the code that a match replaces.
    pub replaces: Range<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Completeness {
    Complete,
    Incomplete,
    Invalid,
}

impl Session {
    /// `cursor` is a byte offset.
    pub fn complete(&self, code: &str, cursor: usize) -> Completions {
        let cursor = code.floor_char_boundary(cursor);
        let start = word_start(code, cursor);
        let line = code[..start].rsplit('\n').next().unwrap_or_default();
        let word = &code[start..cursor];
        let mut matches = command_words(line, word).unwrap_or_else(|| self.definitions.names());
        matches.retain(|name| name.starts_with(word));
        matches.sort();
        matches.dedup();
        Completions { matches, replaces: start..cursor }
    }

    /// Help on the name at `cursor`, a byte offset, or else on the function being called there.
    pub fn inspect(&self, code: &str, cursor: usize) -> Option<Bundle> {
        let cursor = code.floor_char_boundary(cursor);
        let about = |cursor: usize| {
            let end = code[cursor..].find(|c| !is_in_name(c)).map_or(code.len(), |n| cursor + n);
            let start = word_start(code, end);
            let name = &code[start..end];
            let is_command = code[..end].rsplit('\n').next()?.starts_with('%');
            let help = is_command.then(|| help::topic(name)).flatten();
            help.or_else(|| self.definitions.source_of(name))
        };
        about(cursor).or_else(|| about(code[..cursor].rfind('(')?)).map(Bundle::text)
    }

    pub fn is_complete(&self, code: &str) -> Completeness {
        let Ok(cell) = Cell::parse(code, self.language) else { return Completeness::Invalid };
        let has_ended = code.trim_end_matches([' ', '\t']).ends_with('\n');
        let is_complete = match cell.language(self.language) {
            // Nothing but an empty line can say that these are over.
            _ if cell.header.is_some() && !has_ended => false,
            CellLanguage::C => cc::is_complete(&cell.code),
            _ => has_ended || !cell.code.lines().any(|line| line.trim_end().ends_with(':')),
        };
        if is_complete { Completeness::Complete } else { Completeness::Incomplete }
    }
}

fn is_in_name(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

/// On a command line, a word takes in its `%` or `--`.
fn word_start(code: &str, end: usize) -> usize {
    let line = code[..end].rsplit('\n').next().unwrap_or_default();
    let is_command = line.starts_with('%');
    let rest = line.trim_end_matches(|c| is_in_name(c) || (is_command && (c == '%' || c == '-')));
    end - line.len() + rest.len()
}

/// What may follow `line` on a command line, unless that is a name from the code.
fn command_words(line: &str, word: &str) -> Option<Vec<String>> {
    let tables = [&*HEADERS, &*COMMANDS];
    if line.is_empty() && word.starts_with('%') {
        let names = |table: &'static crate::cell::command::Table| {
            table.all().map(|command| format!("{}{}", table.prefix, command.get_name()))
        };
        return Some(tables.into_iter().flat_map(names).collect());
    }
    let words: Vec<&str> = line.split_whitespace().collect();
    let first = words.first()?;
    let command = tables.iter().find_map(|table| table.find(first.strip_prefix(table.prefix)?))?;
    let options = options_definition();
    let option_names = || options.get_arguments().map(|option| option.get_id().to_string());
    let values = |name: &str| {
        let option = options.get_arguments().find(|option| option.get_id() == name)?;
        Some(option.get_possible_values().iter().map(|value| value.get_name().to_owned()).collect())
    };
    match words[..] {
        ["%set"] => Some(option_names().collect()),
        ["%set", option] => values(option),
        ["%help"] => {
            let commands = tables.into_iter().flat_map(|table| table.all());
            Some(
                commands
                    .map(|command| command.get_name().to_owned())
                    .chain(option_names())
                    .collect(),
            )
        }
        _ if word.starts_with('-') => Some(
            command
                .get_arguments()
                .filter_map(|arg| Some(format!("--{}", arg.get_long()?)))
                .collect(),
        ),
        _ => values(words.last()?.strip_prefix("--")?),
    }
}
