//! One CS107 instruction from its tokens. What the course forbids is refused with the allowed way.

use std::ops::Range;

use program::cs107::{
    Condition, Conversion, Domain, Instruction, Opcode, Operand, Operator, Register, Width,
};
use program::diagnostic::did_you_mean;

use super::lexer::{Kind, Token};

#[derive(Clone, Debug, PartialEq)]
pub enum Reference<'a> {
    Name { name: &'a str, addend: i32, is_bracketed: bool, range: Range<usize> },
    Text(Vec<u8>),
}

pub struct Mistake {
    pub range: Range<usize>,
    pub message: String,
    pub help: Option<String>,
}

type Parsed<T> = Result<T, Mistake>;
type Value<'a> = Operand<Reference<'a>>;

/// A value, or `M[base + offset]`.
struct Term<'a> {
    value: Value<'a>,
    base: Option<Value<'a>>,
    range: Range<usize>,
}

pub struct Parser<'a, 't> {
    /// The whole source.
    text: &'a str,
    /// Not empty.
    tokens: &'t [Token<'a>],
    next: usize,
}

fn mistake(range: &Range<usize>, message: impl Into<String>, help: impl Into<String>) -> Mistake {
    Mistake { range: range.clone(), message: message.into(), help: Some(help.into()) }
}

fn is_memory(word: &str) -> bool {
    word.eq_ignore_ascii_case("m") || word.eq_ignore_ascii_case("mem")
}

fn branch(word: &str) -> Option<Opcode> {
    let (condition, domain) = word.split_at_checked(3)?;
    Some(Opcode::Branch(Condition::spelled(condition)?, Domain::spelled(domain)?))
}

impl<'a, 't> Parser<'a, 't> {
    pub fn parse(text: &'a str, tokens: &'t [Token<'a>]) -> Parsed<Instruction<Reference<'a>>> {
        let mut parser = Parser { text, tokens, next: 0 };
        let instruction = parser.instruction()?;
        match parser.peek() {
            None => Ok(instruction),
            Some(_) => Err(parser.expected("the end of the instruction")),
        }
    }

    fn peek(&self) -> Option<&'t Kind<'a>> {
        self.tokens.get(self.next).map(|token| &token.kind)
    }

    fn eat(&mut self, sign: &'static str) -> bool {
        let found = self.peek() == Some(&Kind::Punctuation(sign));
        self.next += usize::from(found);
        found
    }

    fn expect(&mut self, sign: &'static str) -> Parsed<()> {
        if self.eat(sign) { Ok(()) } else { Err(self.expected(&format!("`{sign}`"))) }
    }

    fn expected(&self, what: &str) -> Mistake {
        let (range, message) = match self.tokens.get(self.next) {
            Some(Token { range, .. }) => {
                (range.clone(), format!("expected {what}, found `{}`", self.quote(range)))
            }
            None => (self.since(self.tokens.len() - 1), format!("expected {what} after this")),
        };
        Mistake { range, message, help: None }
    }

    fn since(&self, first: usize) -> Range<usize> {
        self.tokens[first].range.start..self.tokens[self.next - 1].range.end
    }

    fn quote(&self, range: &Range<usize>) -> &'a str {
        &self.text[range.clone()]
    }

    /// A register that the instruction does not name, for showing the allowed way.
    fn spare_register(&self, skip: usize) -> Register {
        let is_named = |register: &Register| {
            let names =
                |token: &Token| self.quote(&token.range).eq_ignore_ascii_case(register.name());
            self.tokens.iter().any(names)
        };
        Register::all().skip(1).filter(|it| !is_named(it)).nth(skip).unwrap_or(Register::RV)
    }

    /// The instruction, with one piece of it computed first into a spare register.
    fn in_two_steps(&self, piece: &Range<usize>) -> String {
        let (spare, last) = (self.spare_register(0), &self.tokens[self.tokens.len() - 1]);
        let before = &self.text[self.tokens[0].range.start..piece.start];
        let after = &self.text[piece.end..last.range.end];
        format!("take two steps: `{spare} = {}; {before}{spare}{after};`", self.quote(piece))
    }

    /// instruction = RET | CALL target | JMP target | branch value "," value "," target | assignment
    fn instruction(&mut self) -> Parsed<Instruction<Reference<'a>>> {
        let Some(&Kind::Word(word)) = self.peek() else {
            return Err(self.expected("an instruction"));
        };
        let assigns = matches!(self.tokens.get(1), Some(Token { kind: Kind::Assign(_), .. }));
        if assigns || is_memory(word) || Register::named(word).is_some() {
            return self.assignment();
        }
        self.next += 1;
        match (word.to_ascii_uppercase().as_str(), branch(word)) {
            ("RET", _) => Ok(Instruction::new(Opcode::Return, 0, 0, 0)),
            ("CALL", _) => Ok(Instruction::new(Opcode::Call, 0, 0, self.target()?)),
            ("JMP", _) => Ok(Instruction::new(Opcode::Jump, 0, 0, self.target()?)),
            (_, Some(opcode)) => {
                let a = self.plain_value("a branch compares only registers and constants")?;
                self.expect(",")?;
                let b = self.plain_value("a branch compares only registers and constants")?;
                self.expect(",")?;
                Ok(Instruction::new(opcode, a, b, self.target()?))
            }
            _ => {
                let known = Condition::ALL.iter().map(|it| it.text()).chain(["JMP", "CALL", "RET"]);
                let help = did_you_mean(word, known).map_or_else(
                    || {
                        "there are assignments (`R1 = M[SP + 4]`), branches, JMP, CALL and RET"
                            .into()
                    },
                    |name| format!("did you mean `{name}`?"),
                );
                Err(mistake(&self.since(0), format!("`{word}` is not a CS107 instruction"), help))
            }
        }
    }

    /// assignment = term "=" size? (conversion value | term | value operator value)
    fn assignment(&mut self) -> Parsed<Instruction<Reference<'a>>> {
        let to = self.term()?;
        let Some(&Kind::Assign(size)) = self.peek() else { return Err(self.expected("`=`")) };
        self.next += 1;
        let (equals, first) = (self.since(self.next - 1), self.next);
        let width =
            Width::spelled(size).or((size == ".4").then_some(Width::Word)).ok_or_else(|| {
                mistake(
                    &equals,
                    format!("`{size}` is not a size"),
                    "write `=.1`, `=.2`, or `=` for 4 bytes",
                )
            })?;

        let (opcode, b, c) = self.right_side(width)?;
        let right = self.since(first);
        let instruction = match (to.base, opcode) {
            (None, _) => Instruction::new(opcode, to.value, b, c),
            (Some(base), Opcode::Move(_)) => {
                Instruction::new(Opcode::Store(width), c, base, to.value)
            }
            (Some(_), Opcode::Load(_)) => {
                let message = "an instruction cannot copy from memory to memory";
                return Err(mistake(&right, message, self.in_two_steps(&right)));
            }
            (Some(_), _) => {
                let message = "the result of an operation must go to a register, not to memory";
                return Err(mistake(&right, message, self.in_two_steps(&right)));
            }
        };
        match instruction.opcode {
            Opcode::Compute(..) | Opcode::Convert(_) if width != Width::Word => {
                let message = "operations work on all 4 bytes, and take no size";
                Err(mistake(&equals, message, self.in_two_steps(&right)))
            }
            opcode if !opcode.exists() => {
                let message = "a register cannot hold a double";
                Err(mistake(&equals, message, "this size is for loads and stores"))
            }
            _ => Ok(instruction),
        }
    }

    fn right_side(&mut self, width: Width) -> Parsed<(Opcode, Value<'a>, Value<'a>)> {
        const NO_MEMORY: &str = "arithmetic works only on registers and constants, not on memory";
        let first = self.next;
        let conversion = match self.peek() {
            Some(Kind::Word(word)) => Conversion::spelled(word),
            _ => None,
        };
        let operation = if let Some(conversion) = conversion {
            self.next += 1;
            (Opcode::Convert(conversion), Operand::ZERO, self.plain_value(NO_MEMORY)?)
        } else {
            let left = self.term()?;
            match (self.operator()?, left.base) {
                (None, None) => return Ok((Opcode::Move(width), Operand::ZERO, left.value)),
                (None, Some(base)) => return Ok((Opcode::Load(width), base, left.value)),
                (Some(_), Some(_)) => {
                    return Err(mistake(&left.range, NO_MEMORY, self.in_two_steps(&left.range)));
                }
                (Some(opcode), None) => (opcode, left.value, self.plain_value(NO_MEMORY)?),
            }
        };
        let (so_far, second) = (self.since(first), self.next);
        let Some(further) = self.operator()? else { return Ok(operation) };
        let binds_tightly = |opcode| {
            use Operator::{Add, Subtract};
            !matches!(opcode, Opcode::Compute(Add | Subtract, _))
        };
        let (sign, mut piece) = (self.since(second), so_far);
        if binds_tightly(further) && !binds_tightly(operation.0) {
            piece = self.tokens[second - 1].range.start..self.term()?.range.end;
        }
        Err(mistake(&sign, "an instruction does only one operation", self.in_two_steps(&piece)))
    }

    /// operator = sign ("u" | "f")?
    fn operator(&mut self) -> Parsed<Option<Opcode>> {
        let Some(Kind::Punctuation(sign)) = self.peek() else { return Ok(None) };
        let Some(operator) = Operator::spelled(sign) else { return Ok(None) };
        self.next += 1;
        let Some(Kind::Word(word)) = self.peek() else {
            return Ok(Some(Opcode::Compute(operator, Domain::Plain)));
        };
        let domain = Domain::spelled(word).unwrap_or(Domain::Plain);
        self.next += usize::from(domain != Domain::Plain);
        if !operator.works_on(domain) {
            let help =
                "the unsigned forms are /u, %u and >>u; the float forms are +f, -f, *f and /f";
            return Err(mistake(&self.since(self.next - 2), "there is no such operator", help));
        }
        Ok(Some(Opcode::Compute(operator, domain)))
    }

    fn plain_value(&mut self, rule: &str) -> Parsed<Value<'a>> {
        match self.term()? {
            Term { base: None, value, .. } => Ok(value),
            Term { range, .. } => Err(mistake(&range, rule, self.in_two_steps(&range))),
        }
    }

    /// term = value | "M" "[" value (("+" | "-") value)? "]"
    fn term(&mut self) -> Parsed<Term<'a>> {
        const RULE: &str =
            "an address is a constant, a register, or a register plus or minus a constant";
        let first = self.next;
        if !matches!(self.peek(), Some(Kind::Word(word)) if is_memory(word)) {
            return Ok(Term { value: self.value()?, base: None, range: self.since(first) });
        }
        self.next += 1;
        self.expect("[")?;
        let mut depth = 1;
        let closes = |token: &Token| {
            depth += i32::from(token.kind == Kind::Punctuation("["));
            depth -= i32::from(token.kind == Kind::Punctuation("]"));
            depth == 0
        };
        let close = self.tokens[self.next..].iter().position(closes).map(|count| self.next + count);
        let address = match self.peek() {
            Some(Kind::Word(word)) if is_memory(word) => None,
            _ => self.address()?,
        };
        match (address, close) {
            (Some((base, value)), _) if self.eat("]") => {
                Ok(Term { value, base: Some(base), range: self.since(first) })
            }
            (_, Some(close)) => {
                self.next = close;
                let inside = self.since(first + 2);
                Err(mistake(&inside, RULE, self.in_two_steps(&inside)))
            }
            (_, None) => Err(self.expected("`]`")),
        }
    }

    /// The base and the offset; `None` if the course does not allow them.
    fn address(&mut self) -> Parsed<Option<(Value<'a>, Value<'a>)>> {
        use Operand::{Address, Integer, Register};
        let first = self.value()?;
        let subtracts = self.eat("-");
        let second = if subtracts || self.eat("+") { self.value()? } else { Operand::ZERO };
        let second = match second {
            Integer(offset) if subtracts => Integer(offset.wrapping_neg()),
            _ if subtracts => return Ok(None),
            second => second,
        };
        Ok(match (first, second) {
            (base @ Register(_), offset @ (Integer(_) | Address(_)))
            | (offset @ (Integer(_) | Address(_)), base @ Register(_)) => Some((base, offset)),
            (Integer(base), Integer(offset)) => {
                Some((Operand::ZERO, Integer(base.wrapping_add(offset))))
            }
            (Address(Reference::Name { name, range, .. }), Integer(addend)) => Some((
                Operand::ZERO,
                Address(Reference::Name { name, addend, is_bracketed: true, range }),
            )),
            _ => None,
        })
    }

    /// target = "PC" ("+" | "-") integer | label | value
    fn target(&mut self) -> Parsed<Value<'a>> {
        let first = self.next;
        if let Some(&Kind::Word(name)) = self.peek()
            && Register::named(name).is_none()
            && !is_memory(name)
        {
            self.next += 1;
            let range = self.since(first);
            return Ok(Operand::Address(Reference::Name {
                name,
                addend: 0,
                is_bracketed: false,
                range,
            }));
        }
        match self.plain_value("a target is a label, an address, a register or PC+n")? {
            Operand::Register(Register::PC) if self.peek().is_some() => match self.value()? {
                Operand::Integer(bytes) if bytes % 4 == 0 => Ok(Operand::Relative(bytes)),
                _ => {
                    let help = "count in bytes from this instruction, 4 for each: PC+8 skips one";
                    Err(mistake(&self.since(first), "no instruction starts there", help))
                }
            },
            Operand::Float(_) | Operand::Address(Reference::Text(_)) => {
                self.next = first;
                Err(self.expected("a label, an address or PC+n"))
            }
            target => Ok(target),
        }
    }

    /// value = register | ("+" | "-")? number | "<" name ">" | string
    fn value(&mut self) -> Parsed<Value<'a>> {
        let first = self.next;
        let sign = if !self.eat("+") && self.eat("-") { -1 } else { 1 };
        let is_signed = self.next > first;
        let Some(kind) = self.peek() else { return Err(self.expected("a value")) };
        let range = self.tokens[self.next].range.clone();
        let value = match *kind {
            Kind::Integer(magnitude)
                if (i32::MIN.into()..=u32::MAX.into()).contains(&(sign * magnitude)) =>
            {
                Operand::Integer((sign * magnitude) as i32)
            }
            Kind::Integer(_) => {
                let help = "a register holds from -2147483648 to 4294967295";
                return Err(mistake(&range, "this number does not fit in 4 bytes", help));
            }
            Kind::Float(magnitude) => Operand::Float(magnitude.copysign(sign as f32)),
            Kind::Word(word) if sign < 0 => {
                let help = format!("subtract it from zero: `0 - {word}`");
                return Err(mistake(&range, "only a constant can have a sign", help));
            }
            _ if is_signed => return Err(self.expected("a number")),
            Kind::Word(word) => {
                Register::named(word).ok_or_else(|| unknown_name(word, &range))?.into()
            }
            Kind::Symbol(name) => {
                Operand::Address(Reference::Name { name, addend: 0, is_bracketed: true, range })
            }
            Kind::Text(ref bytes) => Operand::Address(Reference::Text(bytes.clone())),
            _ => return Err(self.expected("a register or a constant")),
        };
        self.next += 1;
        Ok(value)
    }
}

fn unknown_name(word: &str, range: &Range<usize>) -> Mistake {
    let is_numbered = word.strip_prefix(['r', 'R']).is_some_and(|it| it.parse::<u32>().is_ok());
    let help = if is_numbered {
        "the 32 registers are R0 to R28, RV, SP and PC".to_owned()
    } else {
        format!(
            "a local variable is reached through SP, as in M[SP + 4]; a label's address is <{word}>"
        )
    };
    mistake(range, format!("`{word}` is not a register"), help)
}
