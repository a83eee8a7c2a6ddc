//! GNU's data and alignment directives.

use super::Gnu;
use crate::text::lexer::{Kind, Tokens};
use crate::text::literal;
use crate::text::problem::{Parsed, Problem};

impl Gnu<'_, '_> {
    fn each_item(
        &mut self,
        tokens: &mut Tokens,
        mut item: impl FnMut(&mut Self, &mut Tokens) -> Parsed<()>,
    ) -> Parsed<()> {
        self.assembler.begin_data();
        while !tokens.at_end() {
            item(self, tokens)?;
            if !tokens.eat(",") {
                break;
            }
        }
        Ok(())
    }

    pub(super) fn integers(&mut self, size: usize, tokens: &mut Tokens) -> Parsed<()> {
        self.each_item(tokens, |gnu, tokens| {
            let (digits, radix) = literal::gnu_digits(tokens.peek().text);
            let wide = (size == 16).then(|| u128::from_str_radix(digits, radix).ok()).flatten();
            let Some(number) = wide.filter(|&number| number > u128::from(i64::MAX as u64)) else {
                return gnu.assembler.store_expression(size, tokens);
            };
            tokens.advance();
            Ok(gnu.assembler.store(&number.to_le_bytes(), 1)?)
        })?;
        // GNU as stores a zero for the value that is missing after a last comma.
        let ends_in_comma =
            tokens.text[..tokens.taken_end].ends_with(',') && !tokens.text.ends_with("',");
        Ok(self.assembler.store(&[0], if ends_in_comma { size as u64 } else { 0 })?)
    }

    pub(super) fn floats(&mut self, size: usize, tokens: &mut Tokens) -> Parsed<()> {
        self.each_item(tokens, |gnu, tokens| {
            let start = tokens.peek().start;
            while !(tokens.at_end() || tokens.peek().is(",")) {
                tokens.advance();
            }
            let text = &tokens.text[tokens.since(start)];
            let marked =
                ["0f", "0d", "0r", "0F", "0D"].iter().find_map(|mark| text.strip_prefix(mark));
            let bytes = match text.contains(['x', 'X']) {
                true => Err(Problem::BadNumber(text.to_owned())),
                false => literal::float(marked.unwrap_or(text), size),
            };
            Ok(gnu
                .assembler
                .store(&bytes.map_err(|problem| problem.at(tokens.since(start)))?, 1)?)
        })
    }

    /// Strings that stand side by side are one.
    pub(super) fn strings(&mut self, terminated: bool, tokens: &mut Tokens) -> Parsed<()> {
        self.each_item(tokens, |gnu, tokens| {
            let mut bytes = Vec::new();
            loop {
                let token = tokens.take_kind(Kind::String, "a string in double quotes")?;
                bytes.extend(literal::string(token.text, false));
                if tokens.peek().kind != Kind::String {
                    break;
                }
            }
            bytes.extend(terminated.then_some(0));
            Ok(gnu.assembler.store(&bytes, 1)?)
        })
    }

    /// A further argument, which may be left empty.
    fn optional(&mut self, tokens: &mut Tokens) -> Parsed<Option<i64>> {
        let is_given = tokens.eat(",") && !(tokens.at_end() || tokens.peek().is(","));
        is_given.then(|| self.assembler.constant(tokens)).transpose()
    }

    /// space = count ["," value]
    pub(super) fn space(&mut self, size: usize, tokens: &mut Tokens) -> Parsed<()> {
        self.assembler.begin_data();
        let count = self.assembler.count(tokens)?;
        let value = self.optional(tokens)?.unwrap_or(0);
        Ok(self.assembler.store(&value.to_le_bytes()[..size], count)?)
    }

    /// fill = count ["," size ["," value]], of which value only the low four bytes are used
    pub(super) fn fill(&mut self, tokens: &mut Tokens) -> Parsed<()> {
        self.assembler.begin_data();
        let count = self.assembler.count(tokens)?;
        let size = self.optional(tokens)?.unwrap_or(1).clamp(0, 8) as usize;
        let value = u64::from(self.optional(tokens)?.unwrap_or(0) as u32);
        Ok(self.assembler.store(&value.to_le_bytes()[..size], count)?)
    }

    pub(super) fn alignment(&mut self, is_power: bool, tokens: &mut Tokens) -> Parsed<i64> {
        let number = self.assembler.count(tokens)?;
        Ok(if is_power { 1 << number.min(62) } else { number.max(1) as i64 })
    }

    /// align = alignment ["," [fill] ["," most]]
    pub(super) fn align(&mut self, is_power: bool, tokens: &mut Tokens) -> Parsed<()> {
        let bytes = self.alignment(is_power, tokens)?;
        let is_code = self.assembler.builder.current_section().permissions.execute;
        let fill = self
            .optional(tokens)?
            .map(|fill| fill as u8)
            .filter(|&fill| !(is_code && fill == 0x90));
        let most =
            self.optional(tokens)?.filter(|&most| most > 0).map_or(u64::MAX, |most| most as u64);
        Ok(self.assembler.align(bytes, fill, most)?)
    }

    /// origin = (address | offset) ["," byte]
    pub(super) fn origin(&mut self, tokens: &mut Tokens) -> Parsed<()> {
        let mut target = self.assembler.expression(tokens)?;
        if !target.is_address() {
            target = target.plus(self.assembler.section_start());
        }
        let mut distance = target.plus(self.assembler.current_address().times(-1));
        let value = self.assembler.constant_of(&mut distance)?;
        let backwards = Problem::OutOfRange { what: "the step", allowed: "forwards", value };
        let byte = self.optional(tokens)?.unwrap_or(0);
        Ok(self.assembler.store(&[byte as u8], value.try_into().map_err(|_| backwards)?)?)
    }
}
