//! `%stacksize`, `%arg` and `%local`, which name the slots of a frame.

use program::Syntax;

use super::Preprocessor;
use crate::text::intel::size_named;
use crate::text::lexer::{Kind, Tokens};
use crate::text::problem::{Parsed, Problem};

pub struct Frame {
    word: u64,
    /// The bytes that arguments and locals have taken so far.
    arguments: u64,
    locals: u64,
}

impl Default for Frame {
    fn default() -> Frame {
        Frame { word: 4, arguments: 0, locals: 0 }
    }
}

impl Preprocessor<'_, '_> {
    pub(super) fn begin_frame(&mut self, model: &str) -> Result<(), Problem> {
        let word = match model.to_ascii_lowercase().as_str() {
            "flat" => 4,
            "flat64" => 8,
            _ => return Err(Problem::Unsupported(format!("`%stacksize {model}`"))),
        };
        self.frame = Frame { word, ..Frame::default() };
        Ok(())
    }

    /// slots = name ":" size {"," name ":" size}
    pub(super) fn name_slots(&mut self, are_local: bool, text: &str) -> Parsed<()> {
        let tokens = &mut Tokens::new(text, Syntax::Nasm);
        let word = self.frame.word;
        let pointer = if word == 8 { "rbp" } else { "ebp" };
        while !tokens.at_end() {
            let name = tokens.take_kind(Kind::Name, "a name")?.text;
            tokens.expect("`:`")?;
            let size = tokens.advance();
            let size = size_named(size.text).ok_or_else(|| size.unexpected("a size"))?;
            let size = u64::from(size).next_multiple_of(word);
            if are_local {
                self.frame.locals += size;
                self.define("define", &format!("{name} ({pointer}-{})", self.frame.locals))?;
                let total = self.substitute(&format!("%$localsize %$localsize+{size}"))?;
                self.define("assign", &total)?;
            } else {
                let offset = 2 * word + self.frame.arguments;
                self.frame.arguments += size;
                self.define("define", &format!("{name} ({pointer}+{offset})"))?;
            }
            tokens.eat(",");
        }
        Ok(())
    }
}
