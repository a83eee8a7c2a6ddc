//! Expressions in all three dialects. In Intel's they include registers and brackets.

use iced_x86::Register;
use program::diagnostic::did_you_mean;
use program::{Syntax, Target};

use super::assembler::Assembler;
use super::intel::{Notes, size_named};
use super::lexer::{Kind, Token, Tokens};
use super::literal;
use super::problem::{Parsed, Problem};
use super::sum::Sum;
use crate::encode::tables::{register_named, register_names};
use crate::instruction::{Value, Via};

const MAX_DEPTH: usize = 200;
/// No real expression leaves this many labels and registers standing.
const MAX_TERMS: usize = 16;

/// From the loosest binding to the tightest.
const GNU_LEVELS: &[&[&str]] = &[
    &["||"],
    &["&&"],
    &["==", "!=", "<>", "<", "<=", ">", ">="],
    &["+", "-", "["],
    &["|", "&", "^", "!"],
    &["*", "/", "%", "<<", ">>"],
];

const NASM_LEVELS: &[&[&str]] = &[
    &["||"],
    &["^^"],
    &["&&"],
    &["=", "==", "!=", "<>", "<", "<=", ">", ">="],
    &["|"],
    &["^"],
    &["&"],
    &["<<", ">>", "<<<", ">>>"],
    &["+", "-", "["],
    &["*", "/", "//", "%", "%%"],
];

const INTEL_WORDS: [(&str, &str); 12] = [
    ("and", "&"),
    ("or", "|"),
    ("xor", "^"),
    ("shl", "<<"),
    ("shr", ">>"),
    ("mod", "%"),
    ("eq", "=="),
    ("ne", "!="),
    ("lt", "<"),
    ("le", "<="),
    ("gt", ">"),
    ("ge", ">="),
];

pub struct Parser<'p, 'a, 't> {
    pub assembler: &'p mut Assembler<'a>,
    pub tokens: &'p mut Tokens<'t>,
    /// Present in an Intel or NASM operand.
    pub notes: Option<&'p mut Notes>,
    depth: usize,
}

impl<'a> Assembler<'a> {
    pub fn expression(&mut self, tokens: &mut Tokens) -> Parsed<Sum> {
        self.expression_with(tokens, None)
    }

    pub fn expression_with(
        &mut self,
        tokens: &mut Tokens,
        notes: Option<&mut Notes>,
    ) -> Parsed<Sum> {
        Parser { assembler: self, tokens, notes, depth: 0 }.expression()
    }

    pub fn constant(&mut self, tokens: &mut Tokens) -> Parsed<i64> {
        let start = tokens.peek().start;
        let mut sum = self.expression(tokens)?;
        self.constant_of(&mut sum).map_err(|problem| problem.at(tokens.since(start)))
    }

    pub fn value(&mut self, tokens: &mut Tokens) -> Parsed<Value> {
        let start = tokens.peek().start;
        let mut sum = self.expression(tokens)?;
        self.value_of(&mut sum).map_err(|problem| problem.at(tokens.since(start)))
    }

    /// A constant that is not negative.
    pub fn count(&mut self, tokens: &mut Tokens) -> Parsed<u64> {
        let start = tokens.peek().start;
        let value = self.constant(tokens)?;
        let negative = Problem::OutOfRange { what: "a count", allowed: "0 or more", value };
        u64::try_from(value).map_err(|_| negative.at(tokens.since(start)))
    }
}

impl Parser<'_, '_, '_> {
    fn syntax(&self) -> Syntax {
        self.assembler.syntax
    }

    /// expression = binary ["?" expression ":" expression] ["wrt" name]
    pub fn expression(&mut self) -> Parsed<Sum> {
        let start = self.tokens.peek().start;
        let mut sum = self.binary(0)?;
        if self.syntax() != Syntax::Nasm {
            return Ok(sum);
        }
        if self.tokens.eat("?") {
            let condition = self.constant(&mut sum, start)?;
            let chosen = self.nested(Self::expression)?;
            self.tokens.expect("`:`")?;
            let other = self.nested(Self::expression)?;
            sum = if condition != 0 { chosen } else { other };
        }
        if self.tokens.eat("wrt") { self.with_respect_to(sum) } else { Ok(sum) }
    }

    fn with_respect_to(&mut self, sum: Sum) -> Parsed<Sum> {
        let name = self.tokens.take_kind(Kind::Name, "`..plt` or the like")?;
        let is_64 = self.assembler.builder.target() == Target::X86_64;
        let via = match name.text.to_ascii_lowercase().as_str() {
            "..plt" => Via::Plt,
            "..sym" => Via::Direct,
            "..got" | "..gotpc" | "..gotpcrel" if is_64 => Via::GotPcRel,
            "..got" => Via::Got,
            "..gotoff" => Via::GotOff,
            "..gotpc" => return Ok(sum.plus(self.assembler.section_start().times(-1))),
            _ => return Err(Problem::Unsupported(format!("`wrt {}`", name.text)).at(name.range())),
        };
        Ok(Sum { via, ..sum })
    }

    pub fn nested(&mut self, parse: fn(&mut Self) -> Parsed<Sum>) -> Parsed<Sum> {
        if self.depth == MAX_DEPTH {
            return Err(Problem::TooDeep("the parts of this expression", MAX_DEPTH).into());
        }
        self.depth += 1;
        let result = parse(self);
        self.depth -= 1;
        result
    }

    fn operator(&self) -> Option<(&'static str, usize)> {
        let token = self.tokens.peek();
        let text = match token.kind {
            Kind::Name if self.syntax() == Syntax::Intel => {
                INTEL_WORDS.iter().find(|(word, _)| token.is(word))?.1
            }
            Kind::Punctuation if token.is("[") && self.notes.is_none() => return None,
            // `mov $1 %eax` lacks a comma; it does not take a remainder.
            Kind::Punctuation if token.is("%") && self.register_follows() => return None,
            Kind::Punctuation if !matches!(token.text, "," | "(" | ")" | "]") => token.text,
            _ => return None,
        };
        let levels = if self.syntax() == Syntax::Nasm { NASM_LEVELS } else { GNU_LEVELS };
        levels.iter().enumerate().find_map(|(level, operators)| {
            Some((*operators.iter().find(|&&operator| operator == text)?, level))
        })
    }

    fn register_follows(&self) -> bool {
        register_named(self.tokens.peek_second().text).is_some()
    }

    /// binary = unary {operator unary}, where `a[b]` is `a + [b]`
    fn binary(&mut self, lowest: usize) -> Parsed<Sum> {
        let start = self.tokens.peek().start;
        let mut left = self.nested(Self::unary)?;
        while let Some((operator, level)) = self.operator().filter(|&(_, level)| level >= lowest) {
            if operator != "[" {
                self.tokens.advance();
            }
            let right = self.binary(level + 1)?;
            left = self.apply(operator, left, right, start)?;
            if left.labels.len() + left.registers.len() > MAX_TERMS {
                return Err(Problem::TooComplex.at(self.tokens.since(start)));
            }
        }
        Ok(left)
    }

    fn constant(&mut self, sum: &mut Sum, start: usize) -> Parsed<i64> {
        self.assembler.constant_of(sum).map_err(|problem| problem.at(self.tokens.since(start)))
    }

    fn apply(
        &mut self,
        operator: &str,
        mut left: Sum,
        mut right: Sum,
        start: usize,
    ) -> Parsed<Sum> {
        if operator == "*" && (left.is_number() || !right.registers.is_empty()) {
            std::mem::swap(&mut left, &mut right);
        }
        match operator {
            "+" | "[" => return Ok(left.plus(right)),
            "-" => return Ok(left.plus(right.times(-1))),
            "*" => {
                let factor = self.constant(&mut right, start)?;
                left.is_late |= right.is_late;
                return Ok(left.times(factor));
            }
            _ => {}
        }
        let (a, b) = (self.constant(&mut left, start)?, self.constant(&mut right, start)?);
        let number = arithmetic(operator, a, b, self.syntax() == Syntax::Nasm);
        let number = number.ok_or_else(|| Problem::DivisionByZero.at(self.tokens.since(start)))?;
        Ok(Sum { is_late: left.is_late || right.is_late, ..Sum::number(number) })
    }

    /// unary = ("-" | "+" | "~" | "!" | operand-keyword) unary | primary
    pub fn unary(&mut self) -> Parsed<Sum> {
        if self.operand_keyword()? {
            return self.nested(Self::unary);
        }
        let token = self.tokens.peek();
        let is_word = self.syntax() == Syntax::Intel && token.is("not");
        if !(is_word || matches!(token.text, "-" | "+" | "~" | "!")) {
            return self.primary();
        }
        self.tokens.advance();
        let mut sum = self.nested(Self::unary)?;
        let number = match token.text {
            "+" => return Ok(sum),
            "-" => return Ok(sum.times(-1)),
            "!" => (self.constant(&mut sum, token.start)? == 0).into(),
            _ => !self.constant(&mut sum, token.start)?,
        };
        Ok(Sum { number, ..sum })
    }

    fn primary(&mut self) -> Parsed<Sum> {
        let token = self.tokens.advance();
        let is_nasm = self.syntax() == Syntax::Nasm;
        let here = |problem: Problem| problem.at(token.range());
        match (token.kind, token.text) {
            (Kind::Number, _) if is_nasm => {
                literal::nasm_integer(token.text).map(Sum::number).map_err(here)
            }
            (Kind::Number, _) => {
                match self.assembler.numeric_reference(token.text).map_err(here)? {
                    Some(sum) => Ok(sum),
                    None => literal::gnu_integer(token.text).map(Sum::number).map_err(here),
                }
            }
            (Kind::Character, _) => {
                if token.text.starts_with("'\\0") {
                    self.assembler.warn(here(Problem::EscapedZero));
                }
                Ok(Sum::number(literal::character(token.text)))
            }
            (Kind::String, _) if is_nasm => characters(token.text).map_err(here),
            (Kind::String, _) => self.symbol(&literal::string_text(token.text, false)),
            (Kind::Name, _) => self.name(token),
            (_, "(") => {
                let sum = self.expression()?;
                self.tokens.expect("`)`").map(|()| sum)
            }
            (_, "[") if self.notes.is_some() => self.brackets(),
            // AT&T syntax groups with square brackets too, but never puts an address in them.
            (_, "[") if !is_nasm => match self.brackets()? {
                sum if sum.registers.is_empty() => Ok(sum),
                _ => Err(Problem::RegisterInExpression.at(self.tokens.since(token.start))),
            },
            (_, "%") if !is_nasm => self.register_after_percent(token).map(Sum::register),
            (_, "$") if self.syntax() != Syntax::Att => Ok(self.assembler.current_address()),
            (_, "$$") => Ok(self.assembler.section_start()),
            _ => Err(token.unexpected("a number, a name or a register")),
        }
    }

    fn name(&mut self, token: Token) -> Parsed<Sum> {
        if self.syntax() != Syntax::Att
            && let Some(register) = register(token.text, self.tokens, self.assembler.syntax)?
        {
            return Ok(Sum::register(register));
        }
        if let (Syntax::Intel, Some(size)) = (self.syntax(), size_named(token.text))
            && self.tokens.peek().is("[")
        {
            self.assembler.warn(Problem::SizeWithoutPtr(size).at(token.range()));
            return Ok(Sum::number(size.into()));
        }
        if self.syntax() != Syntax::Nasm {
            return self.symbol(token.text);
        }
        let size = match token.text.replace('?', "").as_str() {
            "__float16__" => 2,
            "__float32__" => 4,
            "__float64__" => 8,
            _ => return Ok(self.assembler.reference(token.text)),
        };
        self.tokens.expect("`(`")?;
        let mut bytes = super::nasm::float(self.tokens, size)?;
        bytes.resize(8, 0);
        self.tokens.expect("`)`")?;
        Ok(Sum::number(bytes.iter().rev().fold(0, |number, &byte| number << 8 | i64::from(byte))))
    }

    /// symbol = name ["@" modifier]
    fn symbol(&mut self, name: &str) -> Parsed<Sum> {
        let sum = match name {
            "." => self.assembler.current_address(),
            // In 32-bit code the name stands for the table's distance from the instruction.
            "_GLOBAL_OFFSET_TABLE_" if self.assembler.builder.target() == Target::I386 => {
                self.assembler.reference(name).plus(self.assembler.current_address().times(-1))
            }
            _ => self.assembler.reference(name),
        };
        if !self.tokens.eat("@") {
            return Ok(sum);
        }
        let modifier = self.tokens.take_kind(Kind::Name, "`PLT` or the like")?;
        let via = match modifier.text.to_ascii_uppercase().as_str() {
            "PLT" => Via::Plt,
            "GOTPCREL" => Via::GotPcRel,
            "GOT" => Via::Got,
            "GOTOFF" => Via::GotOff,
            other => return Err(Problem::Unsupported(format!("`@{other}`")).at(modifier.range())),
        };
        Ok(Sum { via, ..sum })
    }

    fn register_after_percent(&mut self, percent: Token) -> Parsed<Register> {
        let name = self.tokens.take_kind(Kind::Name, "a register")?;
        register(name.text, self.tokens, Syntax::Att)?.ok_or_else(|| {
            let similar = did_you_mean(name.text, register_names());
            Problem::UnknownRegister { name: format!("%{}", name.text), similar }
                .at(percent.start..name.end())
        })
    }
}

/// The register of this name; GNU's `st(1)` goes on in `tokens`.
fn register(name: &str, tokens: &mut Tokens, syntax: Syntax) -> Parsed<Option<Register>> {
    if syntax == Syntax::Nasm || !name.eq_ignore_ascii_case("st") {
        return Ok(register_named(name));
    }
    if !tokens.eat("(") {
        return Ok(Some(Register::ST0));
    }
    let number = tokens.advance();
    let register = register_named(&format!("st{}", number.text));
    let register = register.ok_or_else(|| number.unexpected("a number from 0 to 7"))?;
    tokens.expect("`)`").map(|()| Some(register))
}

/// NASM's `'ab'`, whose first character is the lowest byte.
fn characters(quoted: &str) -> Result<Sum, Problem> {
    let bytes = literal::string(quoted, true);
    let mut word = [0; 8];
    word.get_mut(..bytes.len()).ok_or(Problem::LongCharacters)?.copy_from_slice(&bytes);
    Ok(Sum::number(i64::from_le_bytes(word)))
}

/// `None` on division by zero.
fn arithmetic(operator: &str, a: i64, b: i64, is_nasm: bool) -> Option<i64> {
    let truth = |holds: bool| if is_nasm { i64::from(holds) } else { -i64::from(holds) };
    Some(match operator {
        "/" | "//" | "%" | "%%" if b == 0 => return None,
        "/" if is_nasm => (a as u64 / b as u64) as i64,
        "%" if is_nasm => (a as u64 % b as u64) as i64,
        "/" | "//" => a.wrapping_div(b),
        "%" | "%%" => a.wrapping_rem(b),
        "<<" | "<<<" => a.unbounded_shl(b as u32),
        ">>" => (a as u64).unbounded_shr(b as u32) as i64,
        ">>>" => a.unbounded_shr(b as u32),
        "&" => a & b,
        "|" => a | b,
        "^" => a ^ b,
        "!" => a | !b,
        "&&" => (a != 0 && b != 0).into(),
        "||" => (a != 0 || b != 0).into(),
        "^^" => ((a != 0) != (b != 0)).into(),
        "=" | "==" => truth(a == b),
        "!=" | "<>" => truth(a != b),
        "<" => truth(a < b),
        "<=" => truth(a <= b),
        ">" => truth(a > b),
        _ => truth(a >= b),
    })
}
