//! The text of an `asm` statement, with its operands put in.

use std::fmt::Write;

use super::body::SlotId;
use super::frame::Frame;
use super::register::{BP, Reg, WITH_LOW_BYTE};
use crate::tree::{Assembly, Extent};

pub struct Template {
    /// Each piece of text, and the slot that is named after it.
    parts: Vec<(String, Option<(SlotId, i32)>)>,
    word: u8,
    pub extent: Extent,
}

/// Where an operand is while the statement runs.
#[derive(Clone, Debug)]
pub enum Location {
    Register(Reg, u8),
    Immediate(String),
    Slot(SlotId, i32),
    /// Memory outside the frame, as it is written.
    Memory(String),
}

#[derive(Debug, thiserror::Error)]
pub enum TemplateError {
    #[error("this `asm` statement has no operand `%{0}`")]
    NoOperand(String),
    #[error("`%{0}` does not name an operand; write a register as `%%{0}` when there are operands")]
    SinglePercent(String),
    #[error("the operand modifier `%{0}` is not supported here")]
    Modifier(char),
}

impl Template {
    pub fn new(
        statement: &Assembly,
        operands: &[Location],
        word: u8,
        extent: Extent,
    ) -> Result<Template, TemplateError> {
        let mut template = Template { parts: vec![(String::new(), None)], word, extent };
        let mut rest = statement.template.as_str();
        while statement.extended
            && let Some((before, after)) = rest.split_once('%')
        {
            template.push(before);
            rest = match after.chars().next() {
                Some(escaped @ ('%' | '{' | '|' | '}')) => {
                    template.push(escaped);
                    &after[1..]
                }
                Some('=') => {
                    template.push(extent.start);
                    &after[1..]
                }
                _ => {
                    let (modifier, index, rest) = reference(statement, after)?;
                    template.push_operand(&operands[index], modifier)?;
                    rest
                }
            };
        }
        template.push(rest);
        Ok(template)
    }

    pub fn text(&self, frame: &Frame) -> String {
        let base = BP.name(self.word);
        let with_slot = |(text, slot): &(String, Option<(SlotId, i32)>)| match *slot {
            Some((slot, offset)) => format!("{text}{}(%{base})", frame.offset(slot) + offset),
            None => text.clone(),
        };
        self.parts.iter().map(with_slot).collect()
    }

    fn push(&mut self, piece: impl std::fmt::Display) {
        if let Some((text, _)) = self.parts.last_mut() {
            // Writing to a string cannot fail.
            let _ = write!(text, "{piece}");
        }
    }

    fn push_operand(&mut self, at: &Location, modifier: Option<char>) -> Result<(), TemplateError> {
        let size = modifier.and_then(|it| "bwkq".find(it)).map(|at| self.word.min(1 << at));
        match (at, modifier) {
            (Location::Register(register, _), Some('h')) if register.bit() & WITH_LOW_BYTE != 0 => {
                self.push(format_args!("%{}h", &register.name(1)[..1]));
            }
            (Location::Register(register, _), Some('a')) => {
                self.push(format_args!("(%{})", register.name(self.word)));
            }
            (Location::Immediate(text), Some('c' | 'P' | 'a')) => self.push(text),
            (_, Some(other)) if size.is_none() => return Err(TemplateError::Modifier(other)),
            (Location::Register(register, own_size), _) => {
                self.push(format_args!("%{}", register.name(size.unwrap_or(*own_size))));
            }
            (Location::Immediate(text), _) => self.push(format_args!("${text}")),
            (Location::Memory(text), _) => self.push(text),
            (Location::Slot(slot, offset), _) => {
                let last = self.parts.len() - 1;
                self.parts[last].1 = Some((*slot, *offset));
                self.parts.push((String::new(), None));
            }
        }
        Ok(())
    }
}

/// Reads `1`, `k1` or `[name]`, and gives the modifier, the operand's index and the text after.
fn reference<'a>(
    statement: &Assembly,
    text: &'a str,
) -> Result<(Option<char>, usize, &'a str), TemplateError> {
    let modifier = text.chars().next().filter(char::is_ascii_alphabetic);
    let after = &text[usize::from(modifier.is_some())..];
    let mut operands = statement.outputs.iter().chain(&statement.inputs);
    let (name, index, rest) = match after.strip_prefix('[').and_then(|it| it.split_once(']')) {
        Some((name, rest)) => {
            (name, operands.position(|it| it.name.as_deref() == Some(name)), rest)
        }
        None => {
            let rest = after.trim_start_matches(|it: char| it.is_ascii_digit());
            let digits = &after[..after.len() - rest.len()];
            if digits.is_empty() {
                let word = text.chars().take_while(char::is_ascii_alphanumeric).collect();
                return Err(TemplateError::SinglePercent(word));
            }
            (digits, digits.parse().ok().filter(|&index| index < operands.count()), rest)
        }
    };
    Ok((modifier, index.ok_or_else(|| TemplateError::NoOperand(name.to_owned()))?, rest))
}
