//! `#include`.

use std::sync::Arc;

use program::diagnostic::did_you_mean;
use program::files::find_include;
use program::{FileError, Source};

use super::Preprocessor;
use crate::context::{Outcome, Reported};
use crate::lex::{self, Kind, Token};
use crate::library::{self, Headers};
use crate::sources::Extent;

const MAX_DEPTH: usize = 200;
const MAX_TOTAL_SIZE: usize = 256 << 20;
/// Looking for a file takes about as long as this many tokens, even if it is empty.
const TOKENS_PER_SEARCH: usize = 200;

/// One of the user's headers, kept for when it is included again.
pub struct UserHeader {
    tokens: Vec<Token>,
    size: usize,
    once: bool,
}

enum Found {
    Standard(Headers),
    File(String, Arc<[u8]>),
}

impl Preprocessor<'_> {
    pub(super) fn include(&mut self, operands: &[Token], at: Extent) -> Outcome<()> {
        let at = operands.last().map_or(at, |last| operands[0].extent.to(last.extent));
        self.spend(TOKENS_PER_SEARCH, at)?;
        let (name, quoted) = self.header_name(operands, at)?;
        match self.find(&name, quoted).map_err(|error| self.not_found(&name, quoted, error, at))? {
            Found::Standard(headers) => self.include_standard(headers),
            Found::File(path, bytes) => self.include_file(normalized(&path).into(), &bytes, at)?,
        }
        Ok(())
    }

    pub(super) fn has_include(&mut self, operands: &[Token], at: Extent) -> Outcome<bool> {
        let (name, quoted) = self.header_name(operands, at)?;
        Ok(self.find(&name, quoted).is_ok())
    }

    pub(super) fn include_once(&mut self) {
        let path = self.file().path.clone();
        if let Some(header) = self.headers.get_mut(&path) {
            header.once = true;
        }
    }

    /// The name, and whether it was in quotes.
    fn header_name(&mut self, operands: &[Token], at: Extent) -> Outcome<(String, bool)> {
        let operands = match operands.first() {
            Some(Token { kind: Kind::Word, .. }) => self.expand_all(operands)?,
            _ => operands.to_vec(),
        };
        let close = operands.iter().position(|token| token.kind == Kind::Greater);
        match (operands.first().map(|first| first.kind), close) {
            (Some(Kind::String), _) => {
                Ok((self.spell(&operands[..1]).trim_matches('"').into(), true))
            }
            (Some(Kind::Less), Some(close)) => Ok((self.spell(&operands[1..close]), false)),
            (Some(Kind::Stray), _) => {
                lex::explain_stray(self.context, operands[0]);
                Err(Reported)
            }
            _ => Err(self.context.error(at, "`#include` needs `<file.h>` or `\"file.h\"`")),
        }
    }

    fn find(&mut self, name: &str, quoted: bool) -> Result<Found, FileError> {
        let standard = Headers::named(name).map(Found::Standard);
        if !quoted && let Some(found) = standard {
            return Ok(found);
        }
        let includer = self.file().path.clone();
        match find_include(self.files, &includer, &self.options.include_folders, name) {
            Ok((path, bytes)) => Ok(Found::File(path, bytes)),
            Err(error) => standard.ok_or(error),
        }
    }

    fn not_found(&mut self, name: &str, quoted: bool, error: FileError, at: Extent) -> Reported {
        let reason = match library::refusal(name) {
            Some(reason) => reason.to_owned(),
            None if !quoted && error == FileError::NotFound => {
                format!("Stackbook has no such header, and {error}")
            }
            None => error.to_string(),
        };
        self.context.error(at, format!("cannot include `{name}`: {reason}"));
        let meant = did_you_mean(name, library::header_names());
        if let (None, Some(meant)) = (library::refusal(name), meant) {
            self.context.help(format!("did you mean `<{meant}>`?"));
        }
        Reported
    }

    fn include_file(&mut self, path: Arc<str>, bytes: &[u8], at: Extent) -> Outcome<()> {
        if self.open_files.len() >= MAX_DEPTH {
            self.context.error(at, format!("`#include` is nested over {MAX_DEPTH} deep"));
            return Err(self.context.help("a header that includes itself needs `#pragma once`"));
        }
        if !self.headers.contains_key(&path) {
            if self.headers.values().map(|it| it.size).sum::<usize>() + bytes.len() > MAX_TOTAL_SIZE
            {
                return Err(self.context.error(at, "the included files come to over 256 MiB"));
            }
            let tokens = lex::tokenize_source(self.context, &Source::from_bytes(&*path, bytes));
            self.headers
                .insert(path.clone(), UserHeader { tokens, size: bytes.len(), once: false });
        }
        match &self.headers[&path] {
            UserHeader { once: true, .. } => Ok(()),
            UserHeader { tokens, .. } => self.open(path.clone(), tokens.clone(), at),
        }
    }
}

/// One spelling for each file, so that `#pragma once` knows it again.
fn normalized(path: &str) -> String {
    let mut parts: Vec<&str> = Vec::new();
    for part in path.split('/') {
        match part {
            "." => {}
            ".." if parts.last().is_some_and(|last| !matches!(*last, ".." | "")) => {
                parts.truncate(parts.len() - 1)
            }
            _ => parts.push(part),
        }
    }
    parts.join("/")
}
