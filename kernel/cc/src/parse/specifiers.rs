//! The start of a declaration: storage class, type, qualifiers and attributes.

use program::types::{Integer, Qualifiers, RecordKind, TypeId};

use super::syntax::*;
use super::{Parser, Word};
use crate::context::Outcome;
use crate::lex::{Kind, Token};

/// The keywords of an arithmetic type, which may come in any order.
#[derive(Default, PartialEq)]
struct Keywords {
    base: Option<Kind>,
    sign: Option<Kind>,
    shorts: u8,
    longs: u8,
}

impl Keywords {
    /// Returns the type so far, or `None` if the keyword does not go with the others.
    fn add(&mut self, keyword: Kind) -> Option<TypeId> {
        match keyword {
            Kind::Short => self.shorts += 1,
            Kind::Long => self.longs += 1,
            Kind::Signed | Kind::Unsigned if self.sign.is_none() => self.sign = Some(keyword),
            Kind::Signed | Kind::Unsigned => return None,
            _ if self.base.is_none() => self.base = Some(keyword),
            _ => return None,
        }
        let integer = match (self.base.unwrap_or(Kind::Int), self.shorts, self.longs, self.sign) {
            (Kind::Void, 0, 0, None) => return Some(TypeId::VOID),
            (Kind::Float, 0, 0, None) => return Some(TypeId::FLOAT),
            (Kind::Double, 0, 0, None) => return Some(TypeId::DOUBLE),
            (Kind::Double, 0, 1, None) => return Some(TypeId::LONG_DOUBLE),
            (Kind::Bool, 0, 0, None) => Integer::Bool,
            (Kind::Char, 0, 0, None) => Integer::Char,
            (Kind::Char, 0, 0, _) => Integer::SignedChar,
            (Kind::Int, 1, 0, _) => Integer::Short,
            (Kind::Int, 0, 0, _) => Integer::Int,
            (Kind::Int, 0, 1, _) => Integer::Long,
            (Kind::Int, 0, 2, _) => Integer::LongLong,
            _ => return None,
        };
        let unsigned = self.sign == Some(Kind::Unsigned);
        Some(TypeId::integer(if unsigned { integer.unsigned() } else { integer }))
    }
}

fn is_type_keyword(kind: Kind) -> bool {
    use Kind::*;
    matches!(kind, Void | Bool | Char | Short | Int | Long | Float | Double | Signed | Unsigned)
}

fn storage(kind: Kind) -> Option<Storage> {
    Some(match kind {
        Kind::Typedef => Storage::Typedef,
        Kind::Extern => Storage::Extern,
        Kind::Static => Storage::Static,
        Kind::Auto => Storage::Auto,
        Kind::Register => Storage::Register,
        _ => return None,
    })
}

pub(super) fn qualifier(kind: Kind) -> Option<Qualifiers> {
    Some(match kind {
        Kind::Const => Qualifiers::CONST,
        Kind::Volatile => Qualifiers::VOLATILE,
        Kind::Restrict => Qualifiers::RESTRICT,
        _ => return None,
    })
}

impl Parser<'_> {
    /// Whether the token this far ahead begins a type.
    pub(super) fn starts_type(&self, ahead: usize) -> bool {
        use Kind::*;
        match self.ahead(ahead).kind {
            Word => self.names_type(ahead),
            Struct | Union | Enum | Typeof | AutoType | Attribute | Alignas => true,
            kind => is_type_keyword(kind) || qualifier(kind).is_some(),
        }
    }

    /// A name that nothing declares counts when what follows can only be a declarator, so that
    /// the checker can say that it is not a type.
    fn names_type(&self, ahead: usize) -> bool {
        match self.word(self.ahead(ahead).name) {
            Some(word) => word == Word::Type,
            None => {
                let stars =
                    (1..).take_while(|at| self.ahead(ahead + at).kind == Kind::Star).count();
                let [next, after] = [1, 2].map(|at| self.ahead(ahead + stars + at));
                let in_parentheses = ahead > 0;
                match next.kind {
                    Kind::Word if stars == 0 => next.spacing != crate::lex::Spacing::LineStart,
                    Kind::Word => {
                        !in_parentheses
                            && (self.word(next.name).is_none() || after.kind == Kind::Assign)
                    }
                    Kind::CloseParen | Kind::Comma => stars > 0,
                    _ => false,
                }
            }
        }
    }

    pub(super) fn starts_declaration(&self) -> bool {
        match self.kind() {
            Kind::Word if self.ahead(1).kind == Kind::Colon => false,
            Kind::Inline | Kind::Noreturn => true,
            kind => storage(kind).is_some() || self.starts_type(0),
        }
    }

    /// specifiers = (storage | qualifier | type | "inline" | attribute)*
    pub(super) fn specifiers(&mut self) -> Outcome<Specifiers> {
        let mut found = Specifiers {
            storage: None,
            ty: TypeSpecifier::ImplicitInt,
            qualifiers: Qualifiers::NONE,
            inline: false,
            attributes: Vec::new(),
            extent: self.token().extent,
        };
        let mut keywords = Keywords::default();
        loop {
            let token = self.token();
            let has_type = !matches!(found.ty, TypeSpecifier::ImplicitInt);
            let after_body = has_type && self.previous().kind == Kind::CloseBrace;
            match token.kind {
                Kind::Attribute => self.attributes(&mut found.attributes)?,
                Kind::Alignas | Kind::Noreturn => found.attributes.push(self.keyword_attribute()?),
                Kind::Unsupported => return Err(self.unsupported()),
                Kind::Word if has_type || !self.names_type(0) => break,
                Kind::Word
                | Kind::Struct
                | Kind::Union
                | Kind::Enum
                | Kind::Typeof
                | Kind::AutoType => match has_type {
                    false => found.ty = self.nested(Self::named_type)?,
                    true if after_body => break,
                    true => return Err(self.clashing_type(token)),
                },
                kind if is_type_keyword(kind) && after_body => break,
                kind if is_type_keyword(kind) => {
                    let follows_other = has_type && keywords == Keywords::default();
                    let ty = keywords.add(kind).filter(|_| !follows_other);
                    found.ty = TypeSpecifier::Basic(ty.ok_or_else(|| self.clashing_type(token))?);
                    self.advance();
                }
                kind => {
                    if let Some(qualifier) = qualifier(kind) {
                        found.qualifiers = found.qualifiers | qualifier;
                    } else if let Some(storage) = storage(kind) {
                        if found.storage.replace(storage).is_some() {
                            self.context.error(
                                token.extent,
                                "a declaration can have only one storage class",
                            );
                        }
                    } else if kind == Kind::Inline {
                        found.inline = true;
                    } else if kind != Kind::Extension {
                        break;
                    }
                    self.advance();
                }
            }
        }
        found.extent = self.since(found.extent);
        Ok(found)
    }

    fn clashing_type(&mut self, token: Token) -> crate::context::Reported {
        let word = self.context.spelling(&token);
        let message = format!("`{word}` does not go with the type before it");
        let reported = self.context.error(token.extent, message);
        if let Some(name) = self.context.quote(token.extent).filter(|it| it == "`bool`") {
            self.context.help(format!("<stdbool.h> already defines {name}"));
        }
        reported
    }

    fn named_type(&mut self) -> Outcome<TypeSpecifier> {
        let token = self.advance();
        Ok(match token.kind {
            Kind::Struct => self.record(RecordKind::Struct, token)?,
            Kind::Union => self.record(RecordKind::Union, token)?,
            Kind::Enum => self.enumeration()?,
            Kind::Typeof => {
                TypeSpecifier::TypeOf(self.parenthesized(Self::type_or_expression)?.into())
            }
            Kind::AutoType => TypeSpecifier::Inferred,
            _ => TypeSpecifier::Named(Identifier { name: token.name, extent: token.extent }),
        })
    }

    pub(super) fn type_or_expression(&mut self) -> Outcome<TypeOrExpr> {
        if self.starts_type(0) {
            return Ok(TypeOrExpr::Type(self.type_name()?));
        }
        Ok(TypeOrExpr::Expr(self.expression()?))
    }

    /// Specifiers where a storage class makes no sense.
    pub(super) fn type_specifiers(&mut self, what: &str) -> Outcome<Specifiers> {
        if !self.starts_type(0) && !self.at(Kind::Word) {
            return Err(self.expected(what));
        }
        let specifiers = self.required_specifiers()?;
        if specifiers.storage.is_some() || specifiers.inline {
            return Err(self.context.error(specifiers.extent, "only a type can stand here"));
        }
        Ok(specifiers)
    }

    /// Where `int` cannot be left out, any name must be a type's.
    pub(super) fn required_specifiers(&mut self) -> Outcome<Specifiers> {
        let start = self.next;
        let mut specifiers = self.specifiers()?;
        if self.next == start {
            specifiers.ty = TypeSpecifier::Named(self.identifier()?);
        }
        Ok(specifiers)
    }
}
