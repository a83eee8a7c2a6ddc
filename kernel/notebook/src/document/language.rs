//! How Jupyter describes a kernel's language, in its replies and in a notebook's metadata.

use serde::Serialize;

use crate::session::CellLanguage;

#[derive(Serialize)]
pub struct LanguageInfo {
    pub name: &'static str,
    version: &'static str,
    mimetype: &'static str,
    file_extension: &'static str,
    pygments_lexer: &'static str,
    codemirror_mode: &'static str,
}

impl LanguageInfo {
    pub fn of(language: CellLanguage) -> LanguageInfo {
        let (name, version, mimetype, file_extension, pygments_lexer) = match language {
            CellLanguage::C => ("c", "C17", "text/x-csrc", ".c", "c"),
            CellLanguage::Assembly => ("asm", "x86", "text/x-gas", ".s", "gas"),
            CellLanguage::Cs107 => ("cs107", "CS107", "text/plain", ".cs107", "text"),
        };
        let codemirror_mode = mimetype;
        LanguageInfo { name, version, mimetype, file_extension, pygments_lexer, codemirror_mode }
    }
}
