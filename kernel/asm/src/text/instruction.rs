//! An instruction statement: its prefixes, its name and its operands, on their way to the encoder.

use iced_x86::Mnemonic;
use program::{Syntax, Target};
use smallvec::SmallVec;

use super::assembler::Assembler;
use super::lexer::{Kind, Token, Tokens};
use super::mnemonic;
use super::problem::{Error, Parsed, Problem};
use super::statement::Statement;
use super::sum::Sum;
use crate::encode::tables::register_named;
use crate::encode::{ADDRESS_SIZE, Mismatch, OPERAND_SIZE, Width, Wishes, encode, is_branch};
use crate::instruction::{Instruction, Prefix, Value, segment_prefix};

/// No instruction has more operands than this.
const MAX_OPERANDS: usize = 5;

enum PrefixWord {
    Group(Prefix),
    Byte(u8),
}

fn prefix_named(lower: &str) -> Option<PrefixWord> {
    Some(match lower {
        "lock" => PrefixWord::Group(Prefix::Lock),
        "rep" | "repe" | "repz" => PrefixWord::Group(Prefix::Rep),
        "repne" | "repnz" | "bnd" => PrefixWord::Group(Prefix::Repne),
        "notrack" => PrefixWord::Byte(0x3e),
        "data16" | "o16" => PrefixWord::Byte(OPERAND_SIZE),
        "addr32" => PrefixWord::Byte(ADDRESS_SIZE),
        "rex64" => PrefixWord::Byte(0x48),
        _ if lower.len() == 2 => PrefixWord::Byte(segment_prefix(register_named(lower)?)?),
        _ => return None,
    })
}

pub fn starts_instruction(lower: &str, syntax: Syntax) -> bool {
    mnemonic::resolve(lower, syntax).is_some() || prefix_named(lower).is_some()
}

pub fn unknown_instruction(token: Token, syntax: Syntax) -> Box<Error> {
    let similar = mnemonic::similar(&token.text.to_ascii_lowercase(), syntax);
    Problem::UnknownInstruction { name: token.text.to_owned(), similar }.at(token.range())
}

impl Assembler<'_> {
    /// instruction = {prefix} [name [operand {"," operand}]]
    pub fn instruction(&mut self, tokens: &mut Tokens) -> Parsed<()> {
        let start = tokens.peek().start;
        let mut wishes = Wishes { syntax: self.syntax, ..Wishes::default() };
        let mut prefix = None;
        let name = loop {
            let token = tokens.take_kind(Kind::Name, "an instruction")?;
            let lower = token.text.to_ascii_lowercase();
            match prefix_named(&lower) {
                Some(PrefixWord::Group(group)) => prefix = Some(group),
                Some(PrefixWord::Byte(byte)) => wishes.prefixes.push(byte),
                None => {
                    let name = mnemonic::resolve(&lower, self.syntax);
                    break name.ok_or_else(|| unknown_instruction(token, self.syntax))?;
                }
            }
            if tokens.at_end() || wishes.prefixes.len() > MAX_OPERANDS {
                self.begin_code();
                wishes.prefixes.extend(prefix.map(|prefix| prefix as u8));
                return Ok(self.store(&wishes.prefixes, 1)?);
            }
        };
        self.begin_code();
        let mut statement = Statement {
            instruction: Instruction { prefix, ..Instruction::new(name.mnemonic, []) },
            wishes: Wishes { size: name.size, ..wishes },
            ranges: SmallVec::new(),
            immediate_size: 0,
        };
        self.operands(&mut statement, tokens)?;
        let whole = tokens.since(start);
        let is_64 = self.builder.target() == Target::X86_64;
        statement
            .complete(name, is_64)
            .map_err(|mismatch| statement.locate(mismatch, whole.clone()))?;
        self.evidence.note(&statement.instruction, statement.wishes.size);
        self.note_instruction(&statement.instruction);
        let encoded = encode(&statement.instruction, &statement.wishes, is_64);
        let forgotten_dollar = statement.forgotten_dollar(tokens.text);
        let encoded = match (encoded, forgotten_dollar) {
            (
                Err(Mismatch::MemoryToMemory | Mismatch::ShiftCount { .. } | Mismatch::NoForm),
                Some(error),
            ) => {
                return Err(error);
            }
            (Err(mismatch), _) => return Err(statement.locate(mismatch, whole)),
            (Ok(encoded), warning) => {
                let doubt = encoded.doubt.clone().map(|doubt| statement.locate(doubt, whole));
                warning.or(doubt).into_iter().for_each(|warning| self.warn(warning));
                encoded
            }
        };
        if self.builder.current_section().kind == program::object::SectionKind::Bss {
            self.warn(Problem::DataInBss);
        }
        self.call_has_code = true;
        self.builder.put_encoded(&encoded);
        Ok(())
    }

    fn operands(&mut self, statement: &mut Statement, tokens: &mut Tokens) -> Parsed<()> {
        let is_branch = is_branch(statement.instruction.mnemonic);
        while !tokens.at_end() {
            if !statement.ranges.is_empty() && !tokens.eat(",") {
                return Err(tokens.peek().unexpected("a comma or the end of the line"));
            }
            if tokens.at_end() && self.is_nasm() {
                break;
            }
            let start = tokens.peek().start;
            let operand = match self.syntax {
                _ if statement.ranges.len() == MAX_OPERANDS => return tokens.expect_end(),
                Syntax::Att => self.att_operand(tokens, &mut statement.wishes, is_branch)?,
                _ => self.intel_operand(tokens, statement, is_branch)?,
            };
            statement.instruction.operands.push(operand);
            statement.ranges.push(tokens.since(start));
        }
        let keeps_order =
            matches!(statement.instruction.mnemonic, Mnemonic::Enter | Mnemonic::Bound);
        if self.syntax == Syntax::Att && !keeps_order {
            statement.instruction.operands.reverse();
            statement.ranges.reverse();
        }
        Ok(())
    }

    /// nasm shortens whatever it can work out in any pass, and GNU as only what it knows at once.
    pub fn operand_value(&mut self, sum: &mut Sum, width: &mut Width) -> Result<Value, Problem> {
        self.fold(sum, self.is_nasm());
        let value = self.value_of(sum)?;
        if sum.is_late && !self.is_nasm() && *width == Width::Shortest {
            *width = Width::Full;
        }
        Ok(value)
    }
}
