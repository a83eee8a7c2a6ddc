//! The expressions of `#if`, in which every value has 64 bits.

use program::Target;
use program::types::Integer;

use super::Preprocessor;
use crate::context::{Context, Outcome};
use crate::fold;
use crate::lex::literal::{self, Number};
use crate::lex::{Kind, Token};
use crate::parse::{Infix, infix};
use crate::sources::Extent;
use crate::tree::BinaryOp;

const MAX_DEPTH: usize = 500;

impl Preprocessor<'_> {
    pub(super) fn condition(&mut self, operands: &[Token], at: Extent) -> Outcome<bool> {
        self.in_condition = true;
        self.push_line(operands);
        let mut tokens = Vec::new();
        loop {
            let token = self.next_expanded()?;
            tokens.push(match token.kind {
                Kind::End => break,
                Kind::Word if self.context.spelling(&token) == "defined" => self.defined(token)?,
                _ => token,
            });
        }
        self.in_condition = false;
        tokens.push(Token::mark(Kind::End, operands.last().map_or(at, |last| last.extent)));
        let mut evaluator = Evaluator { context: self.context, tokens: &tokens, depth: 0 };
        let value = evaluator.expression(true)?;
        evaluator.expect(Kind::End, "an operator")?;
        Ok(value.bits != 0)
    }

    fn defined(&mut self, word: Token) -> Outcome<Token> {
        let mut operand = self.next_raw()?;
        if operand.kind == Kind::OpenParen {
            operand = self.next_raw()?;
            if operand.kind == Kind::End || self.next_raw()?.kind != Kind::CloseParen {
                return Err(self.context.error(word.extent, "`defined(` has no closing `)`"));
            }
        }
        let name = self.macro_name(&[operand], word.extent)?;
        let value = if self.is_defined(name) { "1" } else { "0" };
        Ok(Token::new(Kind::Number, self.context.intern(value), word.extent))
    }
}

#[derive(Clone, Copy)]
struct Value {
    bits: i64,
    unsigned: bool,
}

impl Value {
    fn truth(holds: bool) -> Value {
        Value { bits: holds.into(), unsigned: false }
    }
}

/// In each method, `live` is false in an operand that is not evaluated.
struct Evaluator<'a> {
    context: &'a mut Context,
    tokens: &'a [Token],
    depth: usize,
}

impl Evaluator<'_> {
    fn advance(&mut self) -> Token {
        let token = self.tokens[0];
        self.tokens = &self.tokens[usize::from(token.kind != Kind::End)..];
        token
    }

    fn expect(&mut self, kind: Kind, what: &str) -> Outcome<()> {
        match self.advance() {
            token if token.kind == kind => Ok(()),
            token => {
                Err(self.context.error(token.extent, format!("expected {what} in this `#if`")))
            }
        }
    }

    fn nested(&mut self, read: impl FnOnce(&mut Self) -> Outcome<Value>) -> Outcome<Value> {
        if self.depth == MAX_DEPTH {
            return Err(self
                .context
                .error(self.tokens[0].extent, "this `#if` is nested too deeply"));
        }
        self.depth += 1;
        let value = read(self);
        self.depth -= 1;
        value
    }

    fn expression(&mut self, live: bool) -> Outcome<Value> {
        let mut value = self.conditional(live)?;
        while self.tokens[0].kind == Kind::Comma {
            self.advance();
            value = self.conditional(live)?;
        }
        Ok(value)
    }

    fn conditional(&mut self, live: bool) -> Outcome<Value> {
        let condition = self.binary(0, live)?;
        if self.tokens[0].kind != Kind::Question {
            return Ok(condition);
        }
        self.advance();
        let holds = condition.bits != 0;
        let then = self.nested(|it| it.expression(live && holds))?;
        self.expect(Kind::Colon, "`:`")?;
        let otherwise = self.nested(|it| it.conditional(live && !holds))?;
        let bits = if holds { then.bits } else { otherwise.bits };
        Ok(Value { bits, unsigned: then.unsigned || otherwise.unsigned })
    }

    fn binary(&mut self, above: u8, live: bool) -> Outcome<Value> {
        let mut left = self.unary(live)?;
        while let Some((op, precedence)) = infix(self.tokens[0].kind).filter(|it| it.1 > above) {
            let at = self.advance().extent;
            let decided = op == if left.bits == 0 { Infix::And } else { Infix::Or };
            let right = self.binary(precedence, live && !decided)?;
            let is_shift = matches!(op, Infix::Binary(BinaryOp::ShiftLeft | BinaryOp::ShiftRight));
            let unsigned = left.unsigned || right.unsigned && !is_shift;
            let kind = if unsigned { Integer::UnsignedLongLong } else { Integer::LongLong };
            let (a, b) = (fold::exact(left.bits, kind), fold::exact(right.bits, kind));
            left = match op {
                Infix::And => Value::truth(a != 0 && b != 0),
                Infix::Or => Value::truth(a != 0 || b != 0),
                Infix::Compare(comparison) => {
                    Value::truth(fold::holds(comparison, Some(a.cmp(&b))))
                }
                Infix::Binary(op) => match fold::combine(op, a, b) {
                    None if live => {
                        return Err(self.context.error(at, "this `#if` has no defined value"));
                    }
                    exact => Value { bits: exact.unwrap_or(0) as i64, unsigned },
                },
            };
        }
        Ok(left)
    }

    fn unary(&mut self, live: bool) -> Outcome<Value> {
        let token = self.advance();
        match token.kind {
            Kind::Plus | Kind::Minus | Kind::Tilde | Kind::Bang => {
                let value = self.nested(|it| it.unary(live))?;
                Ok(match token.kind {
                    Kind::Minus => Value { bits: value.bits.wrapping_neg(), ..value },
                    Kind::Tilde => Value { bits: !value.bits, ..value },
                    Kind::Bang => Value::truth(value.bits == 0),
                    _ => value,
                })
            }
            Kind::OpenParen => {
                let value = self.nested(|it| it.expression(live))?;
                self.expect(Kind::CloseParen, "`)`")?;
                Ok(value)
            }
            Kind::Word => Ok(Value::truth(false)),
            Kind::Character => {
                let (bits, kind) = literal::character(self.context, token, Target::X86_64)?;
                Ok(Value { bits, unsigned: !kind.is_signed() })
            }
            Kind::Number => match literal::number(self.context, token, Target::X86_64)? {
                Number::Integer(bits, _) => {
                    let unsigned = bits < 0 || self.context.spelling(&token).contains(['u', 'U']);
                    Ok(Value { bits, unsigned })
                }
                Number::Float(..) => {
                    Err(self.context.error(token.extent, "`#if` takes only integers"))
                }
            },
            _ => Err(self.context.error(token.extent, "expected a value in this `#if`")),
        }
    }
}
