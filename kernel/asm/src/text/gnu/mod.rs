//! GNU assembly, in AT&T or Intel syntax: statements, conditionals, repeats and includes.

mod data;
mod directives;
pub mod macho;
mod macros;
mod reader;
mod sections;

use std::rc::Rc;
use std::sync::Arc;

use program::{Source, Syntax};
use rustc_hash::FxHashMap;

pub use self::directives::is_directive;
use self::macros::Macro;
use self::reader::Statement;
use super::assembler::Assembler;
use super::lexer::{Kind, Token, Tokens};
use super::line::Line;
use super::literal;
use super::problem::{Parsed, Problem};
use super::sections::Bookmark;
use super::sum::Sum;

struct Gnu<'g, 'a> {
    assembler: &'g mut Assembler<'a>,
    macros: FxHashMap<String, Rc<Macro>>,
    /// How many macro calls there have been, for `\@`.
    calls: usize,
    previous_section: Option<Bookmark>,
    pushed_sections: Vec<Bookmark>,
    /// How many macros and repeats are under way.
    expansions: usize,
    /// Set by `.exitm` until the innermost of those has been left.
    is_leaving_macro: bool,
    has_ended: bool,
}

type Block<'s> = super::block::Block<'s, Statement>;

pub fn run(assembler: &mut Assembler, source: &Arc<Source>) {
    for (name, value) in &assembler.setting.options.defines {
        if let Ok(number) = literal::gnu_integer(value) {
            let label = assembler.label_named(name);
            assembler.set_equate(label, Sum::number(number));
        }
    }
    let mut gnu = Gnu {
        assembler,
        macros: FxHashMap::default(),
        calls: 0,
        previous_section: None,
        pushed_sections: Vec::new(),
        expansions: 0,
        is_leaving_macro: false,
        has_ended: false,
    };
    gnu.run_source(source);
}

/// Takes the label that comes next, if one does.
fn take_label<'t>(tokens: &mut Tokens<'t>) -> Option<Token<'t>> {
    let can_be_label = matches!(tokens.peek().kind, Kind::Name | Kind::Number | Kind::String);
    (can_be_label && tokens.peek_second().is(":")).then(|| (tokens.advance(), tokens.advance()).0)
}

fn starts_with(statement: &Statement, directives: &[&str]) -> bool {
    let mut tokens = Tokens::new(&statement.line.text, Syntax::Att);
    while take_label(&mut tokens).is_some() {}
    directives.iter().any(|directive| tokens.peek().is(directive))
}

impl Gnu<'_, '_> {
    fn run_source(&mut self, source: &Arc<Source>) {
        self.run_block(&reader::read(
            source,
            self.assembler.setting.style.has_semicolon_comments(),
        ));
    }

    fn must_stop(&self) -> bool {
        self.assembler.has_given_up || self.is_leaving_macro || self.has_ended
    }

    fn run_block(&mut self, statements: &[Statement]) {
        let mut block = Block::new(statements);
        while let Some(Statement { line, may_be_comment }) = statements.get(block.next) {
            if self.must_stop() {
                return;
            }
            block.next += 1;
            self.assembler.begin_statement(line);
            let mut result = self.statement(line, &mut block);
            if *may_be_comment && result.as_ref().is_err_and(|error| !error.problem.is_fatal()) {
                self.assembler.warn(Problem::SemicolonComment);
                result = Ok(());
            }
            self.assembler.end_statement(line, result);
        }
        if let Some(index) = block.conditions.unclosed().filter(|_| !self.must_stop()) {
            let unclosed = Problem::Unclosed(".endif").into();
            self.assembler.end_statement(&statements[index].line, Err(unclosed));
        }
    }

    /// statement = {label ":"} [name "=" expression | directive | macro-call | instruction]
    fn statement(&mut self, line: &Line, block: &mut Block) -> Parsed<()> {
        self.assembler.spend(1, line.text.len())?;
        let tokens = &mut Tokens::new(&line.text, self.assembler.syntax);
        let is_kept = block.conditions.is_active() && !self.assembler.sections.is_discarding;
        while let Some(label) = take_label(tokens) {
            if is_kept {
                self.define_label(label).map_err(|problem| problem.at(label.range()))?;
            }
        }
        let first = tokens.peek();
        let lower = first.text.to_ascii_lowercase();
        if lower.starts_with('.') && self.conditional(&lower, tokens, block)? {
            return Ok(());
        }
        if !block.conditions.is_active() || tokens.at_end() {
            return Ok(());
        }
        if let Some(definition) = self.macros.get(&lower).cloned() {
            tokens.advance();
            return self.call_macro(&definition, line, tokens.rest());
        }
        if matches!(tokens.peek_second().text, "=" | "==") {
            tokens.nth(1);
            return self.assign(first, tokens, true);
        }
        match first.text.as_bytes()[0] {
            b'.' => {
                tokens.advance();
                self.directive(&lower, first, line, tokens, block)
            }
            b'#' => {
                self.assembler.warn(Problem::Preprocessor);
                Ok(())
            }
            _ if is_kept => self.assembler.instruction(tokens),
            _ => Ok(()),
        }
    }

    fn define_label(&mut self, token: Token) -> Result<(), Problem> {
        match token.kind {
            Kind::Number => {
                let number =
                    token.text.parse().map_err(|_| Problem::BadNumber(token.text.into()))?;
                self.assembler.define_numeric(number);
                Ok(())
            }
            _ => self.assembler.define_label(&symbol_name(token)),
        }
    }

    /// Returns whether the directive was one of the `.if` family.
    fn conditional(&mut self, name: &str, tokens: &mut Tokens, block: &mut Block) -> Parsed<bool> {
        match name {
            ".else" => block.conditions.decide(|| Parsed::Ok(true))?,
            ".elseif" => block.conditions.decide(|| self.test("", tokens))?,
            ".endif" => block.conditions.close()?,
            _ => {
                let Some(test) = name.strip_prefix(".if") else { return Ok(false) };
                block.conditions.open(block.next - 1);
                block.conditions.decide(|| self.test(test, tokens))?;
            }
        }
        Ok(true)
    }

    fn test(&mut self, test: &str, tokens: &mut Tokens) -> Parsed<bool> {
        let directive = tokens.advance();
        Ok(match test {
            "def" => self.assembler.is_defined(tokens.advance().text),
            "ndef" | "notdef" => !self.assembler.is_defined(tokens.advance().text),
            "b" | "nb" => tokens.at_end() == (test == "b"),
            "c" | "nc" | "eqs" | "nes" => {
                let start = tokens.peek().start;
                let comma =
                    tokens.clone().find(|token| token.is(",")).map(|token| token.start - start);
                let text = tokens.rest();
                let (left, right) = comma.map_or(("", ""), |at| (&text[..at], &text[at + 1..]));
                (left.trim() == right.trim()) != test.starts_with('n')
            }
            "" | "ne" => self.assembler.constant(tokens)? != 0,
            "eq" => self.assembler.constant(tokens)? == 0,
            "gt" => self.assembler.constant(tokens)? > 0,
            "ge" => self.assembler.constant(tokens)? >= 0,
            "lt" => self.assembler.constant(tokens)? < 0,
            "le" => self.assembler.constant(tokens)? <= 0,
            _ => return Err(directives::unknown(directive)),
        })
    }

    fn repeat(&mut self, tokens: &mut Tokens, block: &mut Block) -> Parsed<()> {
        let body = block.take_body(&macros::REPEATS, &[".endr"], starts_with)?;
        let count = self.assembler.count(tokens)?;
        self.assembler.spend(count as usize, 0)?;
        self.expand(None, |gnu| {
            (0..count).for_each(|_| gnu.run_block(body));
            Ok(())
        })
    }

    /// Runs a repeat, or the macro that `call` uses, up to its end or an `.exitm`.
    fn expand(
        &mut self,
        call: Option<&Line>,
        run: impl FnOnce(&mut Self) -> Parsed<()>,
    ) -> Parsed<()> {
        let outer = self.assembler.enter(call)?;
        self.expansions += 1;
        let result = run(self);
        (self.expansions, self.is_leaving_macro) = (self.expansions - 1, false);
        self.assembler.leave(outer);
        result
    }

    fn include(&mut self, line: &Line, tokens: &mut Tokens) -> Parsed<()> {
        let (path, bytes) = self.assembler.read_file(line, tokens)?;
        let outer = self.assembler.enter(None)?;
        self.run_source(&Source::from_bytes(path, &bytes));
        self.assembler.leave(outer);
        Ok(())
    }
}

/// A symbol may be written in quotes.
fn symbol_name(token: Token) -> String {
    match token.kind {
        Kind::String => literal::string_text(token.text, false),
        _ => token.text.to_owned(),
    }
}
