//! The preprocessor: a source and what it includes, to the tokens that the parser reads.

mod assembly;
mod condition;
mod definition;
mod directive;
mod expand;
mod include;
mod table;

use std::sync::Arc;

pub use assembly::preprocess_assembly;
pub use definition::Macro;
use program::{Files, Source};
use rustc_hash::FxHashMap;
pub use table::expand_target_macros;

use crate::Options;
use crate::context::{Context, Name, Outcome, Reported};
use crate::lex::{self, Kind, MAX_TOKENS, Spacing, Token};
use crate::library::Headers;
use crate::sources::Extent;

/// Macros that a cell may use without defining or including them.
pub trait Ambient {
    /// The tokens after `#define` of an earlier cell's macro.
    fn remembered(&self, context: &mut Context, name: Name) -> Option<Vec<Token>>;

    /// The headers that need no `#include` for this name.
    fn headers_for(&self, context: &Context, name: Name) -> Headers;
}

pub struct Preprocessed {
    /// The last is [`Kind::End`].
    pub tokens: Vec<Token>,
    pub included: Headers,
    /// Each `#define` and `#undef` in order, with the tokens after `#define`. Only for cells.
    pub macro_changes: Vec<(Name, Option<Vec<Token>>)>,
}

/// With `ambient`, macros whose values depend on the target are left for
/// [`expand_target_macros`], so that the tokens can be kept for any target.
pub fn preprocess(
    context: &mut Context,
    source: &Arc<Source>,
    tokens: Vec<Token>,
    options: &Options,
    files: &dyn Files,
    ambient: Option<&dyn Ambient>,
) -> Outcome<Preprocessed> {
    let mut output = Vec::with_capacity(tokens.len() + 1);
    let start = context.sources.add(source);
    let mut preprocessor = Preprocessor::new(context, options, files, ambient);
    preprocessor.start(source, tokens)?;
    loop {
        preprocessor.copy_plain_tokens(&mut output);
        let mut token = preprocessor.next_expanded()?;
        token.pack = preprocessor.pack;
        match token.kind {
            Kind::End => break,
            Kind::Stray => output.extend(lex::explain_stray(preprocessor.context, token)),
            Kind::Word => {
                output.push(Token { kind: preprocessor.context.word_kind(token.name), ..token })
            }
            _ => output.push(token),
        }
    }
    let end = output.last().map_or(Extent { start, end: start }, |last| last.extent.after());
    output.push(Token::mark(Kind::End, end));
    let Preprocessor { included, macro_changes, .. } = preprocessor;
    Ok(Preprocessed { tokens: output, included, macro_changes })
}

struct File {
    tokens: Vec<Token>,
    next: usize,
    path: Arc<str>,
    /// What `__FILE__` gives and what `__LINE__` adds: `#line` changes them.
    presumed_name: String,
    line_shift: i64,
    /// The `#if`s that are open, innermost last.
    conditionals: Vec<directive::Conditional>,
}

struct Preprocessor<'a> {
    context: &'a mut Context,
    options: &'a Options,
    files: &'a dyn Files,
    ambient: Option<&'a dyn Ambient>,
    /// The file being read is the last.
    open_files: Vec<File>,
    /// Tokens to read before the file's, in reverse.
    pending: Vec<Token>,
    /// Indexed by name.
    macros: Vec<table::Slot>,
    macro_changes: Vec<(Name, Option<Vec<Token>>)>,
    pushed_macros: Vec<(Name, Option<Arc<Macro>>)>,
    included: Headers,
    /// Whether `NDEBUG` was defined at the latest `#include <assert.h>`.
    no_debug: bool,
    headers: FxHashMap<Arc<str>, include::UserHeader>,
    pack: u8,
    pushed_packs: Vec<u8>,
    counter: u32,
    in_condition: bool,
    /// In a `.S` file, a `#` that starts no known directive starts a comment.
    in_assembly: bool,
    argument_depth: usize,
    tokens_made: usize,
}

impl<'a> Preprocessor<'a> {
    fn new(
        context: &'a mut Context,
        options: &'a Options,
        files: &'a dyn Files,
        ambient: Option<&'a dyn Ambient>,
    ) -> Preprocessor<'a> {
        Preprocessor {
            context,
            options,
            files,
            ambient,
            open_files: Vec::new(),
            pending: Vec::new(),
            macros: Vec::new(),
            macro_changes: Vec::new(),
            pushed_macros: Vec::new(),
            included: Headers::BUILT_IN,
            no_debug: false,
            headers: FxHashMap::default(),
            pack: 0,
            pushed_packs: Vec::new(),
            counter: 0,
            in_condition: false,
            in_assembly: false,
            argument_depth: 0,
            tokens_made: 0,
        }
    }

    fn start(&mut self, source: &Arc<Source>, tokens: Vec<Token>) -> Outcome<()> {
        let whole = tokens.first().map_or_else(Extent::default, |first| first.extent);
        self.open(source.name.as_str().into(), tokens, whole)?;
        let defines = self.options.defines.iter().map(|define| {
            let (name, value) = define.split_once('=').unwrap_or((define, "1"));
            format!("#define {name} {value}\n")
        });
        let mut text: String = defines.collect();
        if self.in_assembly {
            text += "#define __ASSEMBLER__ 1\n";
        }
        if !text.is_empty() {
            let tokens = lex::tokenize_source(self.context, &Source::new("<command line>", &text));
            self.open("".into(), tokens, whole)?;
        }
        Ok(())
    }

    fn open(&mut self, path: Arc<str>, tokens: Vec<Token>, at: Extent) -> Outcome<()> {
        self.spend(tokens.len(), at)?;
        let (presumed_name, conditionals) = (path.to_string(), Vec::new());
        let file = File { tokens, next: 0, path, presumed_name, line_shift: 0, conditionals };
        self.open_files.push(file);
        Ok(())
    }

    fn file(&mut self) -> &mut File {
        self.open_files.last_mut().expect("the first file stays open")
    }

    fn spend(&mut self, tokens: usize, at: Extent) -> Outcome<()> {
        program::interrupt::poll();
        self.tokens_made += tokens;
        if self.tokens_made > MAX_TOKENS {
            let message = format!("with its macros and includes, this is over {MAX_TOKENS} tokens");
            return Err(self.context.error(at, message));
        }
        if self.context.has_too_many_errors() { Err(Reported) } else { Ok(()) }
    }

    /// Passes on the file's tokens up to the next that may need work, which most do not.
    fn copy_plain_tokens(&mut self, output: &mut Vec<Token>) {
        let Some(file) = self.open_files.last_mut().filter(|_| self.pending.is_empty()) else {
            return;
        };
        for token in &file.tokens[file.next..] {
            let kind = match token.kind {
                Kind::Word
                    if self.macros.get(token.name.index()).is_some_and(table::Slot::is_plain) =>
                {
                    self.context.word_kind(token.name)
                }
                Kind::Word | Kind::Hash | Kind::Stray => break,
                kind => kind,
            };
            output.push(Token { kind, pack: self.pack, ..*token });
            file.next += 1;
        }
    }

    /// The next token, with directives obeyed but no macro expanded.
    fn next_raw(&mut self) -> Outcome<Token> {
        loop {
            if let Some(token) = self.pending.pop() {
                if token.kind != Kind::EndOfMacro {
                    return Ok(token);
                }
                self.slot(token.name).expanding = false;
                continue;
            }
            let file = self.file();
            if let Some(&token) = file.tokens.get(file.next) {
                file.next += 1;
                if !token.starts_directive() {
                    return Ok(token);
                }
                self.directive(token)?;
            } else if let Some(open) = file.conditionals.pop() {
                return Err(self.context.error(open.extent, "this `#if` has no `#endif`"));
            } else if self.open_files.len() > 1 {
                self.open_files.pop();
            } else {
                return Ok(Token::mark(Kind::End, Extent::default()));
            }
        }
    }

    fn rest_of_line(&mut self) -> Vec<Token> {
        let file = self.file();
        let rest = &file.tokens[file.next..];
        let length = rest.iter().take_while(|token| token.spacing != Spacing::LineStart).count();
        file.next += length;
        rest[..length].to_vec()
    }

    /// The tokens as text, with one space wherever there was any.
    fn spell(&self, tokens: &[Token]) -> String {
        let mut text = String::new();
        for token in tokens {
            if token.spacing != Spacing::Nothing && !text.is_empty() {
                text.push(' ');
            }
            text += self.context.spelling(token);
        }
        text
    }
}
