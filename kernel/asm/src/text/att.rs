//! Operands in AT&T syntax.

use iced_x86::Register;

use super::assembler::Assembler;
use super::lexer::{Kind, Tokens};
use super::problem::{Parsed, Problem};
use super::sum::Sum;
use crate::encode::tables::register_named;
use crate::encode::{Mismatch, Wishes};
use crate::instruction::{Memory, Operand};

impl Assembler<'_> {
    /// operand = "$" expression | ["*"] (register | memory)
    pub fn att_operand(
        &mut self,
        tokens: &mut Tokens,
        wishes: &mut Wishes,
        is_branch: bool,
    ) -> Parsed<Operand> {
        let first = tokens.peek();
        if tokens.eat("$") {
            if is_branch {
                return Err(Problem::DollarOnTarget.at(first.range()));
            }
            let mut sum = self.expression(tokens)?;
            let value = self.operand_value(&mut sum, &mut wishes.immediate);
            return Ok(value.map_err(|problem| problem.at(tokens.since(first.start)))?.into());
        }
        let is_indirect = tokens.eat("*");
        if is_indirect && !is_branch {
            return Err(Problem::MisplacedStar.at(first.range()));
        }
        let operand = self.register_or_memory(tokens, wishes)?;
        match operand {
            _ if is_indirect || !is_branch => {}
            Operand::Memory(memory) if memory == Memory::absolute(memory.displacement) => {
                return Ok(memory.displacement.into());
            }
            _ => self.warn(Problem::MissingStar.at(tokens.since(first.start))),
        }
        Ok(operand)
    }

    /// memory = [segment ":"] [expression] ["(" [base] ["," [index] ["," [scale]]] ")"]
    fn register_or_memory(&mut self, tokens: &mut Tokens, wishes: &mut Wishes) -> Parsed<Operand> {
        let start = tokens.peek().start;
        let mut memory = Memory::absolute(0);
        let mut sum = self.displacement(tokens)?;
        if let Some(register) = sum.as_register() {
            if !(register.is_segment_register() && tokens.eat(":")) {
                return Ok(register.into());
            }
            memory.segment = register;
            sum = self.displacement(tokens)?;
        }
        let displacement = self.operand_value(&mut sum, &mut wishes.displacement);
        memory.displacement = displacement.map_err(|problem| problem.at(tokens.since(start)))?;
        if !tokens.eat("(") {
            return Ok(memory.into());
        }
        memory.base = self.optional_register(tokens)?;
        if tokens.eat(",") {
            let is_scale = tokens.peek().kind == Kind::Number;
            memory.index = if is_scale { Register::None } else { self.optional_register(tokens)? };
            if (is_scale || tokens.eat(",")) && !tokens.peek().is(")") {
                let start = tokens.peek().start;
                memory.scale = match self.constant(tokens)? {
                    scale @ (1 | 2 | 4 | 8) => scale as u8,
                    other => {
                        return Err(
                            Problem::from(Mismatch::BadScale(other)).at(tokens.since(start))
                        );
                    }
                };
            }
        }
        tokens.expect("`)`")?;
        // The port of `in` and `out`.
        Ok(if memory == Memory::at(Register::DX, 0) { Register::DX.into() } else { memory.into() })
    }

    fn displacement(&mut self, tokens: &mut Tokens) -> Parsed<Sum> {
        let inside = tokens.peek_second();
        let opens_registers = tokens.peek().is("(")
            && (matches!(inside.text, "%" | ",") || self.is_register_alias(inside.text));
        if opens_registers { Ok(Sum::default()) } else { self.expression(tokens) }
    }

    fn optional_register(&mut self, tokens: &mut Tokens) -> Parsed<Register> {
        let token = tokens.peek();
        if matches!(token.text, "," | ")") {
            return Ok(Register::None);
        }
        self.expression(tokens)?.as_register().ok_or_else(|| match register_named(token.text) {
            Some(_) => Problem::MissingPercent(token.text.to_owned()).at(token.range()),
            None => token.unexpected("a register"),
        })
    }
}
