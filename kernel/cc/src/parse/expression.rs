//! Expressions.

use super::syntax::*;
use super::{Parser, Word};
use crate::context::Outcome;
use crate::lex::Kind;
use crate::sources::Extent;
use crate::tree::{BinaryOp, Comparison, UnaryOp};

/// The operator and its precedence, from 1 for the loosest.
pub fn infix(kind: Kind) -> Option<(Infix, u8)> {
    Some(match kind {
        Kind::OrOr => (Infix::Or, 1),
        Kind::AndAnd => (Infix::And, 2),
        Kind::Bar => (Infix::Binary(BinaryOp::Or), 3),
        Kind::Caret => (Infix::Binary(BinaryOp::Xor), 4),
        Kind::Ampersand => (Infix::Binary(BinaryOp::And), 5),
        Kind::EqualEqual => (Infix::Compare(Comparison::Equal), 6),
        Kind::NotEqual => (Infix::Compare(Comparison::NotEqual), 6),
        Kind::Less => (Infix::Compare(Comparison::Less), 7),
        Kind::LessEqual => (Infix::Compare(Comparison::LessOrEqual), 7),
        Kind::Greater => (Infix::Compare(Comparison::Greater), 7),
        Kind::GreaterEqual => (Infix::Compare(Comparison::GreaterOrEqual), 7),
        Kind::ShiftLeft => (Infix::Binary(BinaryOp::ShiftLeft), 8),
        Kind::ShiftRight => (Infix::Binary(BinaryOp::ShiftRight), 8),
        Kind::Plus => (Infix::Binary(BinaryOp::Add), 9),
        Kind::Minus => (Infix::Binary(BinaryOp::Subtract), 9),
        Kind::Star => (Infix::Binary(BinaryOp::Multiply), 10),
        Kind::Slash => (Infix::Binary(BinaryOp::Divide), 10),
        Kind::Percent => (Infix::Binary(BinaryOp::Remainder), 10),
        _ => return None,
    })
}

fn compound_assignment(kind: Kind) -> Option<BinaryOp> {
    Some(match kind {
        Kind::PlusAssign => BinaryOp::Add,
        Kind::MinusAssign => BinaryOp::Subtract,
        Kind::StarAssign => BinaryOp::Multiply,
        Kind::SlashAssign => BinaryOp::Divide,
        Kind::PercentAssign => BinaryOp::Remainder,
        Kind::AmpersandAssign => BinaryOp::And,
        Kind::BarAssign => BinaryOp::Or,
        Kind::CaretAssign => BinaryOp::Xor,
        Kind::ShiftLeftAssign => BinaryOp::ShiftLeft,
        Kind::ShiftRightAssign => BinaryOp::ShiftRight,
        _ => return None,
    })
}

fn step(kind: Kind, place: Expr, postfix: bool) -> ExprKind {
    let op = if kind == Kind::PlusPlus { BinaryOp::Add } else { BinaryOp::Subtract };
    ExprKind::Step { op, place: place.into(), postfix }
}

impl Parser<'_> {
    pub(super) fn finish(&self, kind: ExprKind, start: Extent) -> Expr {
        Expr { kind, extent: self.since(start), parenthesized: false }
    }

    /// expression = assignment ","...
    pub(super) fn expression(&mut self) -> Outcome<Expr> {
        let depth = self.depth;
        let mut left = self.assignment()?;
        while self.eat(Kind::Comma) {
            self.deepen()?;
            let (start, right) = (left.extent, self.assignment()?);
            left = self.finish(ExprKind::Comma(left.into(), right.into()), start);
        }
        self.depth = depth;
        Ok(left)
    }

    /// assignment = conditional (assignment-operator assignment)?
    pub(super) fn assignment(&mut self) -> Outcome<Expr> {
        let place = self.conditional()?;
        let op = compound_assignment(self.kind());
        if op.is_none() && !self.at(Kind::Assign) {
            return Ok(place);
        }
        self.advance();
        let (start, value) = (place.extent, self.nested(Self::assignment)?);
        Ok(self.finish(ExprKind::Assign(op, place.into(), value.into()), start))
    }

    /// conditional = binary ("?" expression? ":" conditional)?
    pub(super) fn conditional(&mut self) -> Outcome<Expr> {
        let condition = self.binary(0)?;
        if !self.eat(Kind::Question) {
            return Ok(condition);
        }
        let then =
            if self.at(Kind::Colon) { None } else { Some(self.nested(Self::expression)?.into()) };
        self.expect(Kind::Colon)?;
        let (start, otherwise) = (condition.extent, self.nested(Self::conditional)?);
        Ok(self.finish(ExprKind::Conditional(condition.into(), then, otherwise.into()), start))
    }

    /// binary = unary (operator unary)*, taking the operators that bind tighter than `above`
    fn binary(&mut self, above: u8) -> Outcome<Expr> {
        let depth = self.depth;
        let mut left = self.unary()?;
        while let Some((op, precedence)) = infix(self.kind()).filter(|it| it.1 > above) {
            self.advance();
            self.deepen()?;
            let (start, right) = (left.extent, self.binary(precedence)?);
            left = self.finish(ExprKind::Infix(op, left.into(), right.into()), start);
        }
        self.depth = depth;
        Ok(left)
    }

    /// unary = prefix-operator unary | "(" type-name ")" unary | "sizeof" measured | postfix
    fn unary(&mut self) -> Outcome<Expr> {
        self.nested(|parser| {
            let token = parser.token();
            let prefix: fn(Box<Expr>) -> ExprKind = match token.kind {
                Kind::Minus => |operand| ExprKind::Unary(UnaryOp::Negate, operand),
                Kind::Tilde => |operand| ExprKind::Unary(UnaryOp::Complement, operand),
                Kind::Bang => |operand| ExprKind::Unary(UnaryOp::Not, operand),
                Kind::Plus => ExprKind::Plus,
                Kind::Star => ExprKind::Deref,
                Kind::Ampersand => ExprKind::AddressOf,
                Kind::PlusPlus => |place| step(Kind::PlusPlus, *place, false),
                Kind::MinusMinus => |place| step(Kind::MinusMinus, *place, false),
                Kind::Extension => |operand| operand.kind,
                Kind::Sizeof | Kind::Alignof | Kind::GnuAlignof => return parser.measure(),
                Kind::OpenParen if parser.starts_type(1) => return parser.cast(),
                _ => {
                    let primary = parser.primary()?;
                    return parser.postfix(primary);
                }
            };
            parser.advance();
            let operand = parser.unary()?;
            Ok(parser.finish(prefix(operand.into()), token.extent))
        })
    }

    fn cast(&mut self) -> Outcome<Expr> {
        let start = self.token().extent;
        let ty = self.parenthesized(Self::type_name)?;
        if self.at(Kind::OpenBrace) {
            return self.compound_literal(ty, start);
        }
        let operand = self.unary()?;
        Ok(self.finish(ExprKind::Cast(ty.into(), operand.into()), start))
    }

    fn compound_literal(&mut self, ty: TypeName, start: Extent) -> Outcome<Expr> {
        let initializer = self.initializer()?;
        self.postfix(self.finish(ExprKind::CompoundLiteral(ty.into(), initializer.into()), start))
    }

    /// measured = "(" type-name ")" | unary
    fn measure(&mut self) -> Outcome<Expr> {
        let keyword = self.advance();
        let open = self.token();
        let operand = Box::new(if open.kind == Kind::OpenParen && self.starts_type(1) {
            match self.parenthesized(Self::type_name)? {
                ty if self.at(Kind::OpenBrace) => {
                    TypeOrExpr::Expr(self.compound_literal(ty, open.extent)?)
                }
                ty => TypeOrExpr::Type(ty),
            }
        } else {
            TypeOrExpr::Expr(self.unary()?)
        });
        let kind = match keyword.kind {
            Kind::Sizeof => ExprKind::SizeOf(operand),
            kind => ExprKind::AlignOf { operand, preferred: kind == Kind::GnuAlignof },
        };
        Ok(self.finish(kind, keyword.extent))
    }

    /// postfix = primary ("[" expression "]" | arguments | ("." | "->") name | "++" | "--")*
    fn postfix(&mut self, mut operand: Expr) -> Outcome<Expr> {
        loop {
            let start = operand.extent;
            let kind = match self.kind() {
                Kind::OpenParen => ExprKind::Call(operand.into(), self.arguments()?),
                Kind::OpenBracket => {
                    self.advance();
                    let index = self.expression()?;
                    self.expect(Kind::CloseBracket)?;
                    ExprKind::Index(operand.into(), index.into())
                }
                Kind::Dot | Kind::Arrow => {
                    let arrow = self.advance().kind == Kind::Arrow;
                    ExprKind::Member { record: operand.into(), member: self.identifier()?, arrow }
                }
                Kind::PlusPlus | Kind::MinusMinus => step(self.advance().kind, operand, true),
                _ => return Ok(operand),
            };
            self.deepen()?;
            operand = self.finish(kind, start);
        }
    }

    /// arguments = "(" (assignment ","...)? ")"
    pub(super) fn arguments(&mut self) -> Outcome<Vec<Expr>> {
        self.parenthesized(|parser| match parser.kind() {
            Kind::CloseParen => Ok(Vec::new()),
            _ => parser.separated(Self::assignment),
        })
    }

    /// primary = name | literal | "(" expression ")" | "(" block ")" | "&&" name | built-in form
    fn primary(&mut self) -> Outcome<Expr> {
        let token = self.token();
        let kind = match token.kind {
            Kind::Word if self.words.get(token.name) != Some(Word::Type) => {
                ExprKind::Name(self.advance().name)
            }
            Kind::Number => ExprKind::Number(self.advance()),
            Kind::Character => ExprKind::Character(self.advance()),
            Kind::String => ExprKind::String(self.strings()?),
            Kind::OpenParen if self.ahead(1).kind == Kind::OpenBrace => {
                ExprKind::Statements(self.parenthesized(Self::block)?.into())
            }
            Kind::OpenParen => {
                let inner = self.parenthesized(Self::expression)?;
                return Ok(Expr { parenthesized: true, ..self.finish(inner.kind, token.extent) });
            }
            Kind::AndAnd if self.ahead(1).kind == Kind::Word => {
                self.advance();
                ExprKind::LabelAddress(self.identifier()?)
            }
            Kind::Generic | Kind::VaArg | Kind::Offsetof | Kind::TypesCompatible => {
                self.advance();
                self.parenthesized(|parser| parser.form_with_types(token.kind))?
            }
            _ => return Err(self.expected("an expression")),
        };
        Ok(self.finish(kind, token.extent))
    }

    /// The operands of a keyword that looks like a call but takes types.
    fn form_with_types(&mut self, keyword: Kind) -> Outcome<ExprKind> {
        if matches!(keyword, Kind::Generic | Kind::VaArg) {
            let operand = self.assignment()?.into();
            self.expect(Kind::Comma)?;
            return Ok(match keyword {
                Kind::Generic => ExprKind::Generic(operand, self.separated(Self::association)?),
                _ => ExprKind::VaArg(operand, self.type_name()?.into()),
            });
        }
        let ty = self.type_name()?.into();
        self.expect(Kind::Comma)?;
        if keyword == Kind::TypesCompatible {
            return Ok(ExprKind::TypesCompatible(ty, self.type_name()?.into()));
        }
        let mut path = vec![Designator::Member(self.identifier()?)];
        path.extend(self.designators()?);
        Ok(ExprKind::OffsetOf(ty, path))
    }

    /// association = (type-name | "default") ":" assignment
    fn association(&mut self) -> Outcome<(Option<TypeName>, Expr)> {
        let ty = if self.eat(Kind::Default) { None } else { Some(self.type_name()?) };
        self.expect(Kind::Colon)?;
        Ok((ty, self.assignment()?))
    }
}
