//! The top level of a file or cell.

use std::rc::Rc;

use super::declarator::Naming;
use super::syntax::*;
use super::{Parser, Word};
use crate::context::{Context, Outcome};
use crate::lex::{Kind, Token, closing_parenthesis};

/// Whether the tokens define `main` or `_start`.
pub fn defines_entry_point(context: &Context, tokens: &[Token]) -> bool {
    let mut depth = 0;
    tokens.iter().enumerate().any(|(index, token)| {
        depth +=
            i32::from(token.kind == Kind::OpenBrace) - i32::from(token.kind == Kind::CloseBrace);
        let is_entry = || matches!(context.spelling(token), "main" | "_start");
        depth == 0
            && token.kind == Kind::Word
            && is_entry()
            && body_follows(context, &tokens[index + 1..])
    })
}

/// Whether the tokens are a list in parentheses and then a body or K&R declarations.
fn body_follows(context: &Context, tokens: &[Token]) -> bool {
    let close = closing_parenthesis(tokens);
    let Some((close, after)) = close.and_then(|at| Some((at, tokens.get(at + 1)?))) else {
        return false;
    };
    let kind = if after.kind == Kind::Word { context.word_kind(after.name) } else { after.kind };
    let only_names =
        || tokens[1..close].iter().all(|it| matches!(it.kind, Kind::Word | Kind::Comma));
    let declares = matches!(kind, Kind::Int | Kind::Char) && close > 1 && only_names();
    kind == Kind::OpenBrace
        || declares && tokens[close..].iter().any(|it| it.kind == Kind::OpenBrace)
}

impl Parser<'_> {
    pub(super) fn items(&mut self, loose: bool) -> Vec<Item> {
        let mut items = Vec::new();
        while !self.at(Kind::End) && !self.given_up {
            if self.eat(Kind::Semicolon)
                || self.eat(Kind::Extension)
                || self.skip_standard_attributes()
            {
                continue;
            }
            let start = self.next;
            let is_stray_body =
                self.at(Kind::OpenBrace) && items.last().is_some_and(Item::is_prototype);
            let kind = if loose && !is_stray_body { self.loose_item() } else { self.item() };
            let introduces = std::mem::take(&mut self.introduced);
            match kind {
                Ok(kind) => items.push(Item { kind, tokens: start..self.next, introduces }),
                Err(_) => self.recover(start),
            }
        }
        items
    }

    /// loose-item = item | statement | expression END
    fn loose_item(&mut self) -> Outcome<ItemKind> {
        let is_old_function =
            self.at(Kind::Word) && body_follows(self.context, &self.tokens[self.next + 1..]);
        if self.starts_declaration() || self.at(Kind::StaticAssert) || is_old_function {
            return self.item();
        }
        if self.starts_statement_form() {
            return Ok(ItemKind::Statement(self.scoped(Self::statement)?));
        }
        let start = self.token().extent;
        let expr = self.scoped(Self::expression)?;
        if self.at(Kind::End) {
            return Ok(ItemKind::Result(expr));
        }
        self.semicolon()?;
        let kind = StatementKind::Expression(expr);
        Ok(ItemKind::Statement(Statement { kind, extent: self.since(start) }))
    }

    /// item = declaration | function | static-assert | "asm" "(" string ")" ";"
    fn item(&mut self) -> Outcome<ItemKind> {
        match self.kind() {
            Kind::StaticAssert => return Ok(ItemKind::StaticAssert(self.static_assert()?)),
            Kind::Asm => {
                self.advance();
                let text = self.parenthesized(Self::strings)?;
                self.semicolon()?;
                return Ok(ItemKind::Assembly(text));
            }
            _ => self.reject_statement()?,
        }
        let specifiers = self.specifiers()?;
        if self.ends_bare_declaration(&specifiers)? {
            return Ok(ItemKind::Declaration(Declaration { specifiers, declarators: Vec::new() }));
        }
        let declarator = self.declarator(Naming::Required)?;
        let has_body = match declarator.parameters() {
            Some(Parameters::Names(names)) if !names.is_empty() => {
                self.at(Kind::OpenBrace) || self.starts_declaration()
            }
            other => other.is_some() && self.at(Kind::OpenBrace),
        };
        if has_body {
            return Ok(ItemKind::Function(Rc::new(self.function(specifiers, declarator)?)));
        }
        Ok(ItemKind::Declaration(self.rest_of_declaration(specifiers, declarator)?))
    }

    /// Explains what is plainly not a declaration.
    fn reject_statement(&mut self) -> Outcome<()> {
        let token = self.token();
        let calls = token.kind == Kind::Word
            && self.ahead(1).kind == Kind::OpenParen
            && matches!(self.ahead(2).kind, Kind::String | Kind::Number | Kind::Ampersand);
        if token.kind == Kind::CloseBrace {
            self.context.error(token.extent, "this `}` closes nothing");
            return Err(self.context.help("there is a `{` too few or a `}` too many before it"));
        }
        if token.kind == Kind::OpenBrace && self.previous().kind == Kind::Semicolon {
            self.context.error(token.extent, "this block is not the body of a function");
            return Err(self.context.related(self.previous().extent, "is this `;` a slip?"));
        }
        if calls || self.starts_statement_form() {
            self.context.error(token.extent, "a statement must be inside a function");
            return Err(self
                .context
                .help("check that an earlier `}` does not end the function too soon"));
        }
        Ok(())
    }

    /// function = specifiers declarator declaration* block
    pub(super) fn function(
        &mut self,
        specifiers: Specifiers,
        declarator: Declarator,
    ) -> Outcome<Function> {
        if let Some(name) = declarator.name {
            self.introduce(name, Role::Function);
        }
        self.scoped(|parser| {
            if let Some(Parameters::Prototype { parameters, .. }) = declarator.parameters() {
                for name in parameters.iter().filter_map(|it| it.declarator.name) {
                    parser.words.bind(name.name, Word::Value);
                }
            } else if let Some(Parameters::Names(names)) = declarator.parameters() {
                names.iter().for_each(|name| parser.words.bind(name.name, Word::Value));
            }
            let mut declarations = Vec::new();
            while parser.starts_declaration() {
                declarations.push(parser.declaration()?);
            }
            Ok(Function { specifiers, declarator, declarations, body: parser.block()? })
        })
    }
}
