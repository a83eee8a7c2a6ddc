//! Storing data, for the directives of every dialect.

use program::object::SectionKind;

use super::assembler::Assembler;
use super::lexer::Tokens;
use super::line::Line;
use super::problem::{Parsed, Problem};
use super::sections::{Attributes, checked_alignment};
use crate::instruction::{Label, Value};

impl Assembler<'_> {
    pub fn store(&mut self, bytes: &[u8], count: u64) -> Result<(), Problem> {
        let size = (bytes.len() as u64).saturating_mul(count);
        if let Some(counter) = &mut self.sections.counter {
            *counter = counter.wrapping_add(size as i64);
            return Ok(());
        }
        self.begin_data();
        if let Some(limit) = self.builder.limit_passed_by(size) {
            return Err(Problem::SectionTooLarge(limit >> 20));
        }
        if self.builder.current_section().kind != SectionKind::Bss {
            self.spend_data(size)?;
        } else if bytes.iter().any(|&byte| byte != 0) {
            self.warn(Problem::DataInBss);
        }
        self.builder.repeat(bytes, count);
        Ok(())
    }

    /// Stores the expression that comes next in `size` bytes, which may be more than 8.
    pub fn store_expression(&mut self, size: usize, tokens: &mut Tokens) -> Parsed<()> {
        let start = tokens.peek().start;
        let value = self.value(tokens)?;
        self.store_value(size, value, tokens.since(start))
    }

    fn store_value(
        &mut self,
        size: usize,
        value: Value,
        range: std::ops::Range<usize>,
    ) -> Parsed<()> {
        match value.constant() {
            Some(number) => {
                if size < 8 && !matches!(number >> (8 * size), 0 | -1) {
                    self.warn(Problem::Truncated(number, 8 * size as u8).at(range));
                }
                Ok(self.store(&i128::from(number).to_le_bytes()[..size], 1)?)
            }
            None if size > 8 => Err(Problem::NotConstant.at(range)),
            None if self.sections.counter.is_some() => Ok(self.store(&[0], size as u64)?),
            None => {
                self.builder.field(size as u8, value);
                Ok(())
            }
        }
    }

    pub fn reserve_in_bss(
        &mut self,
        label: Label,
        size: u64,
        alignment: i64,
    ) -> Result<(), Problem> {
        self.check_new(label)?;
        let here = self.bookmark();
        self.open_section(SectionKind::Bss.name(), Attributes::default())?;
        let stored = self.align(alignment, None, u64::MAX).and_then(|()| {
            self.builder.bind(label);
            self.builder.set_size(label, (size as i64).into());
            self.store(&[0], size)
        });
        self.return_to(here);
        stored
    }

    pub fn common(&mut self, label: Label, size: u64, alignment: i64) -> Result<(), Problem> {
        if self.builder.position_of(label).is_some() {
            self.check_new(label)?;
        }
        self.builder.common(label, size, checked_alignment(alignment)?);
        Ok(())
    }

    /// incbin = file ["," skip ["," count]]
    pub fn store_file(&mut self, line: &Line, tokens: &mut Tokens) -> Parsed<()> {
        let (_, bytes) = self.read_file(line, tokens)?;
        let skip = if tokens.eat(",") { self.count(tokens)? } else { 0 };
        let count = if tokens.eat(",") { self.count(tokens)? } else { u64::MAX };
        let rest = &bytes[skip.min(bytes.len() as u64) as usize..];
        Ok(self.store(&rest[..count.min(rest.len() as u64) as usize], 1)?)
    }
}
