//! Declarations and initializers.

use super::Parser;
use super::declarator::Naming;
use super::syntax::*;
use crate::context::Outcome;
use crate::lex::{Kind, Spacing};

impl Parser<'_> {
    /// declaration = specifiers (declarator ("=" initializer)? ","...)? ";"
    pub(super) fn declaration(&mut self) -> Outcome<Declaration> {
        let specifiers = self.specifiers()?;
        if self.ends_bare_declaration(&specifiers)? {
            return Ok(Declaration { specifiers, declarators: Vec::new() });
        }
        let first = self.declarator(Naming::Required)?;
        if first.parameters().is_some() && self.at(Kind::OpenBrace) {
            self.context.error(first.at(), "a function cannot be defined inside another");
            return Err(self.context.help(
                "nested functions are not C: move this one out, or add the `}` that is missing above it",
            ));
        }
        self.rest_of_declaration(specifiers, first)
    }

    /// Reads the `;` of a declaration with no declarators, such as a struct's definition.
    pub(super) fn ends_bare_declaration(&mut self, specifiers: &Specifiers) -> Outcome<bool> {
        let has_body = matches!(specifiers.ty, TypeSpecifier::Record(_) | TypeSpecifier::Enum(_))
            && self.previous().kind == Kind::CloseBrace;
        let next_begins =
            self.at(Kind::End) || self.kind().is_keyword() || self.starts_named_declaration();
        let ends = self.at(Kind::Semicolon) || has_body && next_begins;
        if ends {
            self.semicolon()?;
        }
        Ok(ends)
    }

    fn starts_named_declaration(&self) -> bool {
        let token = self.token();
        token.spacing == Spacing::LineStart
            && token.kind == Kind::Word
            && matches!(self.ahead(1).kind, Kind::Word | Kind::Star)
    }

    pub(super) fn rest_of_declaration(
        &mut self,
        specifiers: Specifiers,
        mut declarator: Declarator,
    ) -> Outcome<Declaration> {
        let mut declarators = Vec::with_capacity(1);
        loop {
            let role = match specifiers.storage {
                Some(Storage::Typedef) => Role::Typedef,
                _ if declarator.parameters().is_some() => Role::Declared,
                Some(Storage::Extern) if !self.at(Kind::Assign) => Role::Declared,
                _ => Role::Variable,
            };
            if let Some(name) = declarator.name {
                self.introduce(name, role);
            }
            let initializer = if self.eat(Kind::Assign) { Some(self.initializer()?) } else { None };
            declarators.push((declarator, initializer));
            if !self.eat(Kind::Comma) {
                break;
            }
            declarator = self.declarator(Naming::Required)?;
        }
        self.semicolon()?;
        Ok(Declaration { specifiers, declarators })
    }

    /// static-assert = "_Static_assert" "(" conditional ("," string)? ")" ";"
    pub(super) fn static_assert(&mut self) -> Outcome<StaticAssert> {
        let extent = self.advance().extent;
        let assertion = self.parenthesized(|parser| {
            let condition = parser.conditional()?;
            let message = if parser.eat(Kind::Comma) { parser.strings()? } else { Vec::new() };
            Ok(StaticAssert { condition, message, extent })
        })?;
        self.semicolon()?;
        Ok(assertion)
    }

    /// initializer = assignment | "{" (designation? initializer ","...)? ","? "}"
    pub(super) fn initializer(&mut self) -> Outcome<Initializer> {
        let open = self.token().extent;
        if !self.eat(Kind::OpenBrace) {
            return Ok(Initializer::Expr(self.assignment()?));
        }
        let mut items = Vec::new();
        while !self.at(Kind::CloseBrace) {
            items.push((self.designation()?, self.nested(Self::initializer)?));
            if !self.eat(Kind::Comma) && !self.at(Kind::CloseBrace) {
                return Err(self.expected("`,` or `}`"));
            }
        }
        self.advance();
        Ok(Initializer::List(items, self.since(open)))
    }

    /// designation = designator+ "=" | name ":"
    fn designation(&mut self) -> Outcome<Vec<Designator>> {
        if self.at(Kind::Word) && self.ahead(1).kind == Kind::Colon {
            let member = self.identifier()?;
            self.advance();
            return Ok(vec![Designator::Member(member)]);
        }
        let designators = self.designators()?;
        match designators[..] {
            [] => {}
            [Designator::Index(..)] => drop(self.eat(Kind::Assign)),
            _ => drop(self.expect(Kind::Assign)?),
        }
        Ok(designators)
    }

    /// designator = "." name | "[" conditional ("..." conditional)? "]"
    pub(super) fn designators(&mut self) -> Outcome<Vec<Designator>> {
        let mut designators = Vec::new();
        loop {
            if self.eat(Kind::Dot) {
                designators.push(Designator::Member(self.identifier()?));
            } else if self.eat(Kind::OpenBracket) {
                let (first, last) = self.range()?;
                self.expect(Kind::CloseBracket)?;
                designators.push(Designator::Index(first, last));
            } else {
                return Ok(designators);
            }
        }
    }

    pub(super) fn range(&mut self) -> Outcome<(Expr, Option<Expr>)> {
        let first = self.conditional()?;
        Ok((first, if self.eat(Kind::Ellipsis) { Some(self.conditional()?) } else { None }))
    }
}
