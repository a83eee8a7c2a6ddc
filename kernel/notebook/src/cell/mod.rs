//! A cell's text, taken apart: its `%%` line, its commands and its code.

pub mod command;
pub mod markers;
pub mod words;

use command::{Command, Header, UsageError};

use crate::session::CellLanguage;

pub const MAX_SIZE: usize = 16 << 20;

#[derive(Debug, Default)]
pub struct Cell {
    pub header: Option<Header>,
    pub before: Vec<Command>,
    /// With the other lines emptied, so that each line keeps its number. For `%%file`, just the
    /// file's text.
    pub code: String,
    pub after: Vec<Command>,
}

impl Cell {
    pub fn parse(text: &str, usual: CellLanguage) -> Result<Cell, UsageError> {
        if text.len() > MAX_SIZE {
            return Err(UsageError::TooLarge);
        }
        let mut cell = Cell::default();
        let (mut has_code, mut is_between_statements) = (false, true);
        let text = program::source::normalized(text);
        let mut lines = text.split_inclusive('\n');
        while let Some(line) = lines.next() {
            let start = if has_code { line } else { line.trim_start() };
            let is_c = cell.language(usual) == CellLanguage::C;
            if let Some(header) =
                start.strip_prefix("%%").filter(|_| !has_code && cell.header.is_none())
            {
                cell.header = Some(Header::parse(header)?);
                if let Some(Header::File { .. }) = cell.header {
                    cell.code = lines.collect();
                    break;
                }
            } else if let Some(command) = start.strip_prefix('%').filter(|command| {
                // No C statement starts with `%`, but NASM has directives that do.

                Command::is_known(command)
                    || (is_c && is_between_statements && command.starts_with(char::is_alphabetic))
            }) {
                if has_code { &mut cell.after } else { &mut cell.before }
                    .push(Command::parse(command)?);
            } else {
                has_code |= !line.trim().is_empty() && !is_comment(line.trim_start(), is_c);
                if has_code && !line.trim().is_empty() {
                    is_between_statements = line.trim_end().ends_with([';', '}']);
                }
                cell.code += line;
                continue;
            }
            cell.code.push('\n');
        }
        if !has_code && !matches!(cell.header, Some(Header::File { .. })) {
            cell.code.clear();
        }
        Ok(cell)
    }

    pub fn language(&self, usual: CellLanguage) -> CellLanguage {
        match self.header {
            Some(Header::C(_) | Header::Test(_)) => CellLanguage::C,
            Some(Header::Asm(_)) => CellLanguage::Assembly,
            Some(Header::Cs107(_)) => CellLanguage::Cs107,
            Some(Header::File { .. }) | None => usual,
        }
    }
}

fn is_comment(line: &str, is_c: bool) -> bool {
    line.starts_with("//") || (!is_c && line.starts_with(['#', ';']))
}
