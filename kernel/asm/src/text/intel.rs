//! Operands in Intel's syntax, as GNU as and as NASM read it.

use iced_x86::{Mnemonic, Register};
use program::{Syntax, Target};

use super::assembler::Assembler;
use super::expression::Parser;
use super::lexer::{Kind, Tokens};
use super::problem::{Parsed, Problem};
use super::statement::Statement;
use super::sum::{Scaled, Sum};
use crate::encode::tables::register_named;
use crate::encode::{Mismatch, Width};
use crate::instruction::{Memory, Operand};

const SIZES: [(&str, u8); 14] = [
    ("byte", 1),
    ("word", 2),
    ("dword", 4),
    ("fword", 6),
    ("qword", 8),
    ("mmword", 8),
    ("tword", 10),
    ("tbyte", 10),
    ("xword", 10),
    ("oword", 16),
    ("dqword", 16),
    ("xmmword", 16),
    ("yword", 32),
    ("ymmword", 32),
];

pub fn size_named(word: &str) -> Option<u8> {
    SIZES.iter().find(|(name, _)| word.eq_ignore_ascii_case(name)).map(|&(_, size)| size)
}

/// The keywords and brackets met in an operand's expression.
#[derive(Default)]
pub struct Notes {
    has_brackets: bool,
    size: u8,
    /// NASM's `[dword ebx + 1]`.
    displacement_size: u8,
    segment: Register,
    is_offset: bool,
    is_strict: bool,
    /// `short` or `near`, in bytes.
    reach: u8,
    /// `rel` or `abs`.
    is_relative: Option<bool>,
    keeps_scale: bool,
    /// NASM's `fadd to st1`.
    is_destination: bool,
}

impl Parser<'_, '_, '_> {
    /// Takes the next token if it is a keyword, and notes it.
    pub fn operand_keyword(&mut self) -> Parsed<bool> {
        let token = self.tokens.peek();
        let Some(notes) = self.notes.as_deref_mut().filter(|_| token.kind == Kind::Name) else {
            return Ok(false);
        };
        let next = self.tokens.peek_second();
        let is_nasm = self.assembler.is_nasm();
        // A keyword with nothing after it, or with an operator, is a label's name.
        let has_operand = match next.kind {
            Kind::Punctuation => matches!(next.text, "[" | "(" | "$" | "$$" | "~"),
            kind => kind != Kind::End,
        };
        let is_keyword = |word: &str| has_operand && token.is(word);
        if next.is(":") {
            match register_named(token.text).filter(|register| register.is_segment_register()) {
                Some(segment) => notes.segment = segment,
                None if token.is("flat") => {}
                None => return Ok(false),
            }
            self.tokens.advance();
        } else if let Some(size) = size_named(token.text).filter(|_| is_nasm || next.is("ptr")) {
            if is_nasm && next.is("ptr") && !self.assembler.is_defined(next.text) {
                return Err(Problem::NotNasm.at(next.range()));
            }
            *if is_nasm && notes.has_brackets {
                &mut notes.displacement_size
            } else {
                &mut notes.size
            } = size;
            if !is_nasm {
                self.tokens.advance();
            }
        } else if is_keyword("offset") && !(is_nasm && next.is("[")) {
            if is_nasm {
                return Err(Problem::NotNasm.at(token.range()));
            }
            notes.is_offset = true;
        } else if is_keyword("short") || is_keyword("near") {
            notes.reach = if token.is("short") { 1 } else { 4 };
            if next.is("ptr") {
                self.tokens.advance();
            }
        } else if is_keyword("far") {
            return Err(Problem::Unsupported("a far jump or call".to_owned()).at(token.range()));
        } else if !is_nasm {
            return Ok(false);
        } else if is_keyword("rel") || is_keyword("abs") {
            notes.is_relative = Some(token.is("rel"));
        } else if is_keyword("long") {
            notes.size = 4;
        } else if is_keyword("strict") {
            notes.is_strict = true;
        } else if is_keyword("nosplit") {
            notes.keeps_scale = true;
        } else if is_keyword("to") {
            notes.is_destination = true;
        } else {
            return Ok(false);
        }
        self.tokens.advance();
        Ok(true)
    }

    /// The rest of `"[" expression "]"`.
    pub fn brackets(&mut self) -> Parsed<Sum> {
        if let Some(notes) = &mut self.notes {
            notes.has_brackets = true;
        }
        let sum = self.expression()?;
        self.tokens.expect("`]`").map(|()| sum)
    }
}

impl Assembler<'_> {
    pub fn intel_operand(
        &mut self,
        tokens: &mut Tokens,
        statement: &mut Statement,
        is_branch: bool,
    ) -> Parsed<Operand> {
        let start = tokens.peek().start;
        let mut notes = Notes::default();
        let sum = self.expression_with(tokens, Some(&mut notes))?;
        self.classify(sum, &notes, statement, is_branch)
            .map_err(|problem| problem.at(tokens.since(start)))
    }

    fn classify(
        &mut self,
        mut sum: Sum,
        notes: &Notes,
        statement: &mut Statement,
        is_branch: bool,
    ) -> Result<Operand, Problem> {
        if let Some(register) = sum.as_register().filter(|_| !notes.has_brackets) {
            if notes.is_destination {
                statement.instruction.operands.push(register.into());
                return Ok(Register::ST0.into());
            }
            return Ok(register.into());
        }
        // GNU as reads a bare name as the variable itself; NASM, as its address.
        let names_variable = self.syntax == Syntax::Intel
            && sum.is_address()
            && (!is_branch || notes.size != 0)
            && !sum
                .labels
                .iter()
                .any(|&(label, _)| self.builder.name_of(label) == "_GLOBAL_OFFSET_TABLE_");
        let mnemonic = statement.instruction.mnemonic;
        let is_memory = notes.has_brackets
            || notes.segment != Register::None
            || names_variable
            || (mnemonic == Mnemonic::Lea && sum.registers.is_empty());
        if is_memory && !notes.is_offset {
            return self
                .intel_memory(sum, notes, &mut statement.wishes.displacement)
                .map(Operand::Memory);
        }
        let width = &mut statement.wishes.immediate;
        let is_move = mnemonic == Mnemonic::Mov;
        if notes.reach != 0 && self.is_nasm() {
            *width = Width::Exactly(notes.reach);
        } else if notes.size != 0
            && (notes.is_strict || is_branch || (is_move && notes.size == 4 && self.is_nasm()))
        {
            *width = Width::Exactly(if is_move { notes.size } else { notes.size.min(4) });
        }
        statement.immediate_size = notes.size;
        let mut unused = Width::Shortest;
        Ok(self.operand_value(&mut sum, if is_branch { &mut unused } else { width })?.into())
    }

    fn intel_memory(
        &mut self,
        mut sum: Sum,
        notes: &Notes,
        width: &mut Width,
    ) -> Result<Memory, Problem> {
        let mut registers = std::mem::take(&mut sum.registers).into_vec();
        if self.is_nasm() {
            registers = regroup(&registers, notes.keeps_scale);
        }
        if notes.displacement_size != 0 {
            *width = Width::Exactly(notes.displacement_size);
        }
        let displacement = self.operand_value(&mut sum, width)?;
        let mut memory = Memory::absolute(displacement).sized(notes.size).in_segment(notes.segment);
        let is_stack_pointer =
            |term: Scaled| matches!(term.register, Register::ESP | Register::RSP);
        let (base, index) = match registers[..] {
            [] => (None, None),
            [only] if only.scale.is_none() => (Some(only), None),
            [only] => (None, Some(only)),
            [first, second]
                if second.scale.is_none()
                    && (first.scale.is_some() || is_stack_pointer(second)) =>
            {
                (Some(second), Some(first))
            }
            [first, second] if first.scale.unwrap_or(1) == 1 => (Some(first), Some(second)),
            _ => return Err(Problem::BadAddress),
        };
        memory.base = base.map_or(Register::None, |term| term.register);
        if let Some(Scaled { register, scale }) = index {
            let scale = scale.unwrap_or(1);
            memory =
                memory.indexed(register, scale.try_into().map_err(|_| Mismatch::BadScale(scale))?);
        }
        let is_thread_data = matches!(notes.segment, Register::FS | Register::GS);
        let is_relative = notes.is_relative.unwrap_or(self.default_relative && !is_thread_data);
        let is_64 = self.builder.target() == Target::X86_64;
        if is_relative && is_64 && registers.is_empty() && displacement.label.is_some() {
            memory.base = Register::RIP;
        }
        Ok(memory)
    }
}

/// nasm adds up the uses of a register, and writes `[eax*2]` or `[eax*5]` with a base.
fn regroup(terms: &[Scaled], keeps_scale: bool) -> Vec<Scaled> {
    let mut totals: Vec<(Register, i64)> = Vec::new();
    for term in terms {
        match totals.iter_mut().find(|total| total.0 == term.register) {
            Some(total) => total.1 = total.1.wrapping_add(term.scale.unwrap_or(1)),
            None => totals.push((term.register, term.scale.unwrap_or(1))),
        }
    }
    totals.retain(|&(_, scale)| scale != 0);
    match totals[..] {
        [(_, 2)] if keeps_scale => {}
        [(register, scale @ (2 | 3 | 5 | 9))] => {
            totals = vec![(register, 1), (register, scale - 1)]
        }
        // `eax*1` asks not to be the base.
        [(_, 1), (_, 1)] if terms[0].scale.is_some() => totals.reverse(),
        _ => {}
    }
    let scaled = |(register, scale)| Scaled { register, scale: Some(scale).filter(|&it| it != 1) };
    totals.into_iter().map(scaled).collect()
}
