//! Declarators, parameters and type names.

use program::types::Qualifiers;

use super::specifiers::qualifier;
use super::syntax::*;
use super::{Parser, Word};
use crate::context::Outcome;
use crate::lex::Kind;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Naming {
    Required,
    Optional,
    Forbidden,
}

impl Parser<'_> {
    /// type-name = specifiers declarator
    pub(super) fn type_name(&mut self) -> Outcome<TypeName> {
        let specifiers = self.type_specifiers("a type")?;
        Ok(TypeName { specifiers, declarator: self.declarator(Naming::Forbidden)? })
    }

    /// declarator = derivations ("asm" "(" string ")")? attributes
    pub(super) fn declarator(&mut self, naming: Naming) -> Outcome<Declarator> {
        let start = self.token().extent;
        let mut declarator = Declarator::default();
        self.nested(|parser| parser.derivations(naming, &mut declarator))?;
        declarator.extent = self.since(start);
        if naming == Naming::Required && self.eat(Kind::Asm) {
            declarator.assembly_name = self.parenthesized(Self::strings)?;
        }
        self.attributes(&mut declarator.attributes)?;
        Ok(declarator)
    }

    /// derivations = "*" qualifier* derivations | (name | "(" derivations ")")? suffix*
    fn derivations(&mut self, naming: Naming, declarator: &mut Declarator) -> Outcome<()> {
        self.deepen()?;
        self.attributes(&mut declarator.attributes)?;
        if self.eat(Kind::Star) {
            let qualifiers = self.qualifiers(declarator)?;
            self.derivations(naming, declarator)?;
            declarator.derivations.push(Derivation::Pointer(qualifiers));
            return Ok(());
        }
        if self.at(Kind::OpenParen) && self.opens_declarator(naming) {
            self.parenthesized(|parser| parser.derivations(naming, declarator))?;
        } else if naming == Naming::Required {
            declarator.name = Some(self.identifier()?);
        } else if naming == Naming::Optional {
            declarator.name = self.optional_identifier();
        }
        loop {
            while self.skip_standard_attributes() {}
            let suffix = match self.kind() {
                Kind::OpenBracket => self.array_suffix(declarator)?,
                Kind::OpenParen => {
                    Derivation::Function(self.scoped(|it| it.parenthesized(Self::parameters))?)
                }
                _ => return Ok(()),
            };
            declarator.derivations.push(suffix);
            self.deepen()?;
        }
    }

    /// Whether a `(` groups a declarator, and does not begin parameters.
    fn opens_declarator(&self, naming: Naming) -> bool {
        let next = self.ahead(1);
        match next.kind {
            _ if naming == Naming::Required => true,
            Kind::Star | Kind::OpenParen | Kind::OpenBracket | Kind::Attribute => true,
            Kind::Word => naming == Naming::Optional && self.word(next.name) != Some(Word::Type),
            _ => false,
        }
    }

    fn qualifiers(&mut self, declarator: &mut Declarator) -> Outcome<Qualifiers> {
        let mut all = Qualifiers::NONE;
        loop {
            self.attributes(&mut declarator.attributes)?;
            let Some(one) = qualifier(self.kind()) else { return Ok(all) };
            all = all | one;
            self.advance();
        }
    }

    /// "[" "static"? qualifier* "static"? ("*" | assignment)? "]"
    fn array_suffix(&mut self, declarator: &mut Declarator) -> Outcome<Derivation> {
        self.advance();
        let static_first = self.eat(Kind::Static);
        let qualifiers = self.qualifiers(declarator)?;
        let is_static = static_first || self.eat(Kind::Static);
        let unspecified = self.ahead(1).kind == Kind::CloseBracket && self.eat(Kind::Star);
        let is_empty = self.at(Kind::CloseBracket) && !is_static;
        let length = if is_empty { None } else { Some(self.assignment()?) };
        self.expect(Kind::CloseBracket)?;
        Ok(Derivation::Array(Box::new(ArraySuffix { length, unspecified, qualifiers, is_static })))
    }

    /// parameters = (name ","...)? | (specifiers declarator) ","... ("," "...")?
    fn parameters(&mut self) -> Outcome<Parameters> {
        if self.at(Kind::CloseParen) {
            return Ok(Parameters::Names(Vec::new()));
        }
        let is_lone_word =
            self.at(Kind::Word) && matches!(self.ahead(1).kind, Kind::Comma | Kind::CloseParen);
        if is_lone_word && !self.starts_type(0) {
            return Ok(Parameters::Names(self.separated(Self::identifier)?));
        }
        let mut parameters = Vec::new();
        loop {
            while self.skip_standard_attributes() {}
            if !self.starts_declaration() && !self.at(Kind::Word) {
                return Err(self.expected("a parameter's type"));
            }
            let specifiers = self.required_specifiers()?;
            let declarator = self.declarator(Naming::Optional)?;
            if let Some(name) = declarator.name {
                self.words.bind(name.name, Word::Value);
            }
            parameters.push(TypeName { specifiers, declarator });
            let more = self.eat(Kind::Comma);
            if !more || self.eat(Kind::Ellipsis) {
                return Ok(Parameters::Prototype { parameters, variadic: more });
            }
        }
    }
}
