//! Attributes: GNU's, C23's, and the keywords that act like them.

use super::Parser;
use super::syntax::*;
use crate::context::Outcome;
use crate::lex::{Kind, Token};

impl Parser<'_> {
    /// attributes = ("__attribute__" "(" "(" (word arguments?)? ","... ")" ")")*
    pub(super) fn attributes(&mut self, found: &mut Vec<Attribute>) -> Outcome<()> {
        while self.eat(Kind::Attribute) {
            let attribute = |parser: &mut Self| {
                let Token { kind, name, extent, .. } = parser.token();
                if kind == Kind::Word || kind.is_keyword() {
                    parser.advance();
                    let arguments =
                        if parser.at(Kind::OpenParen) { parser.arguments()? } else { Vec::new() };
                    found.push(Attribute { name: Identifier { name, extent }, arguments });
                }
                Ok(())
            };
            self.parenthesized(|outer| outer.parenthesized(|inner| inner.separated(attribute)))?;
        }
        Ok(())
    }

    /// "_Noreturn" | "_Alignas" "(" (type-name | expression) ")"
    pub(super) fn keyword_attribute(&mut self) -> Outcome<Attribute> {
        let Token { kind, name, extent, .. } = self.advance();
        let mut arguments = Vec::new();
        if kind == Kind::Alignas {
            arguments.push(match self.parenthesized(Self::type_or_expression)? {
                TypeOrExpr::Expr(value) => value,
                ty => {
                    self.finish(ExprKind::AlignOf { operand: ty.into(), preferred: false }, extent)
                }
            });
        }
        Ok(Attribute { name: Identifier { name, extent }, arguments })
    }

    /// "[" "[" (name arguments?) ","... "]" "]". None of C23's attributes changes what a program does.
    pub(super) fn skip_standard_attributes(&mut self) -> bool {
        if !self.at(Kind::OpenBracket) || self.ahead(1).kind != Kind::OpenBracket {
            return false;
        }
        let inside = self.tokens[self.next + 2..].iter().take_while(|it| {
            matches!(
                it.kind,
                Kind::Word | Kind::Comma | Kind::OpenParen | Kind::String | Kind::CloseParen
            )
        });
        let length = inside.count() + 4;
        let closes = [1, 2].iter().all(|back| self.ahead(length - back).kind == Kind::CloseBracket);
        self.next += if closes { length } else { 0 };
        closes
    }
}
