//! Structs, unions and enums.

use program::types::RecordKind;

use super::Parser;
use super::declarator::Naming;
use super::syntax::*;
use crate::context::Outcome;
use crate::lex::{Kind, Token};

impl Parser<'_> {
    /// The tag and body after `struct`, `union` or `enum`.
    fn tagged<T>(
        &mut self,
        attributes: &mut Vec<Attribute>,
        body: fn(&mut Self) -> Outcome<T>,
    ) -> Outcome<(Option<Identifier>, Option<T>)> {
        self.attributes(attributes)?;
        let tag = self.optional_identifier();
        if !self.eat(Kind::OpenBrace) {
            return if tag.is_some() {
                Ok((tag, None))
            } else {
                Err(self.expected("a name or `{`"))
            };
        }
        if let Some(tag) = tag {
            self.introduce(tag, Role::Tag);
        }
        let body = body(self)?;
        self.expect(Kind::CloseBrace)?;
        self.attributes(attributes)?;
        Ok((tag, Some(body)))
    }

    /// record = ("struct" | "union") name? ("{" member* "}")?
    pub(super) fn record(&mut self, kind: RecordKind, keyword: Token) -> Outcome<TypeSpecifier> {
        let mut attributes = Vec::new();
        let (tag, members) = self.tagged(&mut attributes, |parser| {
            let mut members = Vec::new();
            while !parser.at(Kind::CloseBrace) {
                if !parser.eat(Kind::Semicolon) && !parser.eat(Kind::Extension) {
                    members.push(parser.member()?);
                }
            }
            Ok(members)
        })?;
        let (pack, extent) = (self.previous().pack, keyword.extent);
        Ok(TypeSpecifier::Record(Box::new(Record { kind, tag, members, attributes, pack, extent })))
    }

    /// member = specifiers (declarator? (":" conditional)? ","...)? ";" | static-assert
    fn member(&mut self) -> Outcome<MemberItem> {
        if self.at(Kind::StaticAssert) {
            return Ok(MemberItem::StaticAssert(self.static_assert()?));
        }
        let specifiers = self.type_specifiers("a member's type")?;
        let mut members = Vec::new();
        if !self.at(Kind::Semicolon) {
            members = self.separated(|parser| {
                let naming =
                    if parser.at(Kind::Colon) { Naming::Forbidden } else { Naming::Required };
                let mut declarator = parser.declarator(naming)?;
                let width =
                    if parser.eat(Kind::Colon) { Some(parser.conditional()?) } else { None };
                parser.attributes(&mut declarator.attributes)?;
                Ok((declarator, width))
            })?;
        }
        if self.at(Kind::Assign) {
            self.context.error(self.token().extent, "a member cannot have an initial value");
            return Err(self.context.help("initialize each variable of the struct's type instead"));
        }
        if !self.at(Kind::CloseBrace) {
            self.semicolon()?;
        }
        Ok(MemberItem::Members(specifiers, members))
    }

    /// enumeration = "enum" name? ("{" name ("=" conditional)? ","... ","? "}")?
    pub(super) fn enumeration(&mut self) -> Outcome<TypeSpecifier> {
        let mut attributes = Vec::new();
        let (tag, constants) = self.tagged(&mut attributes, |parser| {
            let mut constants = Vec::new();
            loop {
                let name = parser.identifier()?;
                parser.attributes(&mut Vec::new())?;
                let value =
                    if parser.eat(Kind::Assign) { Some(parser.conditional()?) } else { None };
                parser.introduce(name, Role::Constant);
                constants.push((name, value));
                if !parser.eat(Kind::Comma) && !parser.at(Kind::CloseBrace) {
                    return Err(parser.expected("`,` or `}`"));
                }
                if parser.at(Kind::CloseBrace) {
                    return Ok(constants);
                }
            }
        })?;
        Ok(TypeSpecifier::Enum(Box::new(Enum { tag, constants, attributes })))
    }
}
