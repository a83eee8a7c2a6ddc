//! Tokens to a syntax tree. Of names, the parser knows only which are types.

mod attribute;
mod declaration;
mod declarator;
mod errors;
mod expression;
mod item;
mod specifiers;
mod statement;
pub mod syntax;
mod tagged;

pub use expression::infix;
pub use item::defines_entry_point;
use rustc_hash::FxHashSet;
pub use syntax::Infix;
use syntax::{Expr, Identifier, Introduction, Item, Role, TypeName};

use crate::context::{Context, Name, Outcome};
use crate::lex::{Kind, Token};
use crate::scopes::Scopes;
use crate::sources::Extent;

/// How deep a tree may be. Every later stage recurses over it.
const MAX_DEPTH: usize = 4000;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Word {
    Type,
    Value,
}

/// Says what a name is that the tokens have not declared, if it is known at all.
pub type Outside<'a> = &'a dyn Fn(&Context, Name) -> Option<Word>;

pub struct Parsed {
    pub items: Vec<Item>,
    /// Names in text that was passed over after an error, which may have been declared there.
    pub skipped_names: FxHashSet<Name>,
}

/// With `loose`, statements may stand among the items.
pub fn items(context: &mut Context, tokens: &[Token], outside: Outside, loose: bool) -> Parsed {
    let mut parser = Parser::new(context, tokens, outside);
    let items = parser.items(loose);
    Parsed { items, skipped_names: parser.skipped_names }
}

pub fn lone_expression(context: &mut Context, tokens: &[Token], outside: Outside) -> Outcome<Expr> {
    Parser::new(context, tokens, outside).whole(Parser::expression)
}

pub fn lone_type(context: &mut Context, tokens: &[Token], outside: Outside) -> Outcome<TypeName> {
    Parser::new(context, tokens, outside).whole(Parser::type_name)
}

struct Parser<'a> {
    context: &'a mut Context,
    /// The last is [`Kind::End`].
    tokens: &'a [Token],
    next: usize,
    outside: Outside<'a>,
    words: Scopes<Name, Word>,
    /// What the current item has given to the file's scope.
    introduced: Vec<Introduction>,
    skipped_names: FxHashSet<Name>,
    depth: usize,
    /// Set when nothing more is worth reading.
    given_up: bool,
}

impl<'a> Parser<'a> {
    fn new(context: &'a mut Context, tokens: &'a [Token], outside: Outside<'a>) -> Parser<'a> {
        Parser {
            context,
            tokens,
            next: 0,
            outside,
            words: Scopes::default(),
            introduced: Vec::new(),
            skipped_names: FxHashSet::default(),
            depth: 0,
            given_up: false,
        }
    }

    fn whole<T>(mut self, read: fn(&mut Self) -> Outcome<T>) -> Outcome<T> {
        let value = read(&mut self)?;
        if self.at(Kind::End) { Ok(value) } else { Err(self.expected("nothing more")) }
    }

    fn token(&self) -> Token {
        self.tokens[self.next]
    }

    fn kind(&self) -> Kind {
        self.tokens[self.next].kind
    }

    fn ahead(&self, count: usize) -> Token {
        self.tokens[(self.next + count).min(self.tokens.len() - 1)]
    }

    fn at(&self, kind: Kind) -> bool {
        self.kind() == kind
    }

    fn advance(&mut self) -> Token {
        let token = self.token();
        self.next += usize::from(token.kind != Kind::End);
        token
    }

    fn eat(&mut self, kind: Kind) -> bool {
        let found = self.at(kind);
        if found {
            self.advance();
        }
        found
    }

    fn expect(&mut self, kind: Kind) -> Outcome<Extent> {
        if self.at(kind) { Ok(self.advance().extent) } else { Err(self.missing(kind)) }
    }

    fn previous(&self) -> Token {
        self.tokens[self.next.saturating_sub(1)]
    }

    /// From `start` to the last token read.
    fn since(&self, start: Extent) -> Extent {
        start.to(self.previous().extent)
    }

    fn optional_identifier(&mut self) -> Option<Identifier> {
        let Token { name, extent, .. } = self.token();
        self.eat(Kind::Word).then_some(Identifier { name, extent })
    }

    fn identifier(&mut self) -> Outcome<Identifier> {
        self.optional_identifier().ok_or_else(|| self.expected_name())
    }

    /// One or more adjacent string literals.
    fn strings(&mut self) -> Outcome<Vec<Token>> {
        let start = self.next;
        while self.eat(Kind::String) {}
        if self.next == start {
            return Err(self.expected("a string"));
        }
        Ok(self.tokens[start..self.next].to_vec())
    }

    fn parenthesized<T>(&mut self, read: impl FnOnce(&mut Self) -> Outcome<T>) -> Outcome<T> {
        self.expect(Kind::OpenParen)?;
        let value = read(self)?;
        self.expect(Kind::CloseParen)?;
        Ok(value)
    }

    /// One or more, with commas between.
    fn separated<T>(&mut self, mut read: impl FnMut(&mut Self) -> Outcome<T>) -> Outcome<Vec<T>> {
        let mut values = vec![read(self)?];
        while self.eat(Kind::Comma) {
            values.push(read(self)?);
        }
        Ok(values)
    }

    /// Counts one more level of the tree, until the enclosing [`Self::nested`] returns.
    fn deepen(&mut self) -> Outcome<()> {
        program::interrupt::poll();
        self.depth += 1;
        if self.depth > MAX_DEPTH {
            self.given_up = true;
            let message = format!("this is nested or chained more than {MAX_DEPTH} deep");
            return Err(self.context.error(self.token().extent, message));
        }
        Ok(())
    }

    fn nested<T>(&mut self, read: impl FnOnce(&mut Self) -> Outcome<T>) -> Outcome<T> {
        let depth = self.depth;
        let value = self.deepen().and_then(|()| read(self));
        self.depth = depth;
        value
    }

    fn scoped<T>(&mut self, read: impl FnOnce(&mut Self) -> Outcome<T>) -> Outcome<T> {
        self.words.enter();
        let value = read(self);
        self.words.leave();
        value
    }

    fn word(&self, name: Name) -> Option<Word> {
        self.words.get(name).or_else(|| (self.outside)(self.context, name))
    }

    fn introduce(&mut self, identifier: Identifier, role: Role) {
        if role != Role::Tag {
            let word = if role == Role::Typedef { Word::Type } else { Word::Value };
            self.words.bind(identifier.name, word);
        }
        if self.words.depth() == 0 {
            self.introduced.push(Introduction { identifier, role });
        }
    }
}
