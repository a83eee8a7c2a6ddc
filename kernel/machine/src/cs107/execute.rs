//! What each CS107 instruction does.

use std::cmp::Ordering;

use program::FindingKind;
use program::cs107::{Condition, Conversion, Domain, INSTRUCTION_SIZE, Opcode, Operator, Width};

use super::decode::{Decoded, Source};
use crate::Machine;
use crate::checks::marks::Flow;
use crate::cpu::Register;
use crate::finding::{self, Detail, Fault};
use crate::float::{Operation, Sse};
use crate::memory::cell::{B1, Cell, W4};
use crate::notes::Functions;
use crate::word::{Tag, Word};

pub struct Execution<'a> {
    pub machine: &'a mut Machine,
    pub decoded: &'a Decoded,
    pub flow: Flow,
}

fn word(value: u32, tag: Tag) -> Word {
    Word { value: value.into(), tag }
}

fn float_word(value: f32) -> Word {
    word(value.to_bits(), Tag::FLOAT)
}

fn holds(condition: Condition, order: Option<Ordering>) -> bool {
    let Some(order) = order else { return condition == Condition::NotEqual };
    match condition {
        Condition::Equal => order.is_eq(),
        Condition::NotEqual => order.is_ne(),
        Condition::Less => order.is_lt(),
        Condition::LessOrEqual => order.is_le(),
        Condition::Greater => order.is_gt(),
        Condition::GreaterOrEqual => order.is_ge(),
    }
}

impl Execution<'_> {
    #[inline(always)]
    pub fn run(&mut self, functions: &mut Functions) -> Result<(), Fault> {
        let Decoded { opcode, a, b, c, .. } = *self.decoded;
        let result = match opcode {
            Opcode::Move(width) => narrowed(width, self.word(c)),
            Opcode::Load(width) => self.load(width)?,
            Opcode::Store(width) => return self.store(width),
            Opcode::Compute(operator, domain) => self.compute(operator, domain)?,
            Opcode::Convert(conversion) => self.convert(conversion),
            Opcode::Branch(condition, domain) => {
                if holds(condition, self.compare(domain, a, b)) {
                    self.flow = Flow::Local(self.word(c).value);
                }
                return Ok(());
            }
            Opcode::Jump => {
                self.flow = Flow::Local(self.word(c).value);
                return Ok(());
            }
            Opcode::Call => {
                let back = self.machine.cpu.pc + u64::from(INSTRUCTION_SIZE);
                self.flow = Flow::Across(self.word(c).value);
                return self.machine.enter(self.word(c).value, back, self.decoded.traits);
            }
            Opcode::Return => {
                self.flow = Flow::Across(self.machine.leave(functions, 0)?);
                return Ok(());
            }
            Opcode::ReturnFromCell => {
                self.flow = Flow::Local(self.word(c).value);
                return self.machine.pop(4).map(drop);
            }
        };
        match self.decoded.destination {
            Some(Register::CS107_SP) => self.move_stack_pointer(result.value),
            Some(register) => self.machine.cpu.set(register, result),
            None => self.flow = Flow::Local(result.value),
        }
        Ok(())
    }

    #[inline(always)]
    fn word(&self, source: Source) -> Word {
        match source {
            Source::Register(register) => self.machine.cpu.get(register),
            Source::Constant(word) => word,
        }
    }

    fn sse(&mut self) -> &mut Sse {
        &mut self.machine.cpu.sse
    }

    /// An integer constant is converted; a register's bits are taken as they are.
    fn float(&self, source: Source) -> f32 {
        match source {
            Source::Constant(Word { value, tag }) if tag != Tag::FLOAT => value as i32 as f32,
            _ => f32::from_bits(self.word(source).value as u32),
        }
    }

    /// Compiled code says when it means floats, so that it can work on a float's bits.
    #[inline(always)]
    fn is_floating(&self, domain: Domain, operands: [Source; 2]) -> bool {
        let infers = domain == Domain::Plain && self.decoded.notes.is_assembly();
        domain == Domain::Float
            || infers && operands.iter().any(|&it| self.word(it).tag == Tag::FLOAT)
    }

    fn move_stack_pointer(&mut self, to: u64) {
        let before = self.machine.stack_pointer();
        self.machine.set_stack_pointer(to);
        if to < before {
            self.machine.grow_stack(&self.decoded.notes, before);
        } else if self.decoded.notes.function.is_some() {
            // After `longjmp`, a call that was left may have had its saved PC where `setjmp`'s argument is.
            self.machine.unwind();
        }
    }

    #[inline(always)]
    fn address(&mut self, width: Width, write: bool) -> Word {
        let (base, offset) = (self.word(self.decoded.b), self.word(self.decoded.c));
        let address = word((base.value + offset.value) as u32, base.tag.plus(offset.tag));
        if self.decoded.notes.is_assembly() {
            self.machine.check_above_stack_pointer(address.value, width.bytes().into(), write);
        }
        address
    }

    /// A byte or an aligned word that can be reached with nothing to report or to record.
    #[inline(always)]
    fn cell(&mut self, pointer: Word, width: Width, write: bool) -> Option<Cell<'_>> {
        let Machine { memory, objects, pending, observer, .. } = &mut *self.machine;
        let is_usual =
            width.bytes() == 1 || width == Width::Word && pointer.value.is_multiple_of(4);
        if !is_usual || pending.until != 0 || observer.events.is_some() {
            return None;
        }
        Cell::reached(
            memory.open.candidate(pointer.value)?,
            objects,
            pointer,
            width.bytes() as usize,
            write,
        )
    }

    #[inline(always)]
    fn load(&mut self, width: Width) -> Result<Word, Fault> {
        let address = self.address(width, false);
        let plain = self.cell(address, width, false).and_then(|cell| match width {
            Width::Word => cell.load::<W4, false>(),
            _ => cell.load::<B1, false>(),
        });
        let loaded = match plain {
            Some(loaded) => loaded,
            None => {
                self.machine.load_as(address, width.bytes() as usize, self.decoded.notes.reading)?
            }
        };
        let double = f64::from_bits(loaded.value);
        Ok(match width {
            Width::DoubleAsFloat => float_word(self.sse().convert(double)),
            Width::DoubleAsInteger => {
                word(self.sse().to_integer(double, 32, true) as u32, Tag::NONE)
            }
            _ => narrowed(width, loaded),
        })
    }

    #[inline(always)]
    fn store(&mut self, width: Width) -> Result<(), Fault> {
        let (address, source) = (self.address(width, true), self.decoded.a);
        let stored = match width {
            Width::DoubleAsFloat => {
                let single = self.float(source);
                self.sse().convert::<f32, f64>(single).to_bits().into()
            }
            Width::DoubleAsInteger => f64::from(self.word(source).value as i32).to_bits().into(),
            _ => self.word(source),
        };
        let plain = self.cell(address, width, true).and_then(|cell| match width {
            Width::Word => cell.store::<W4, true>(stored),
            _ => cell.store::<B1, true>(stored),
        });
        if plain.is_some() {
            return Ok(());
        }
        self.machine.store(address, width.bytes() as usize, stored)?;
        if width == Width::Word && !address.value.is_multiple_of(4) {
            self.machine.memory.tag_unaligned(address.value, stored.tag);
        }
        Ok(())
    }

    fn convert(&mut self, conversion: Conversion) -> Word {
        let (integer, float) = (self.word(self.decoded.c).value as u32, self.float(self.decoded.c));
        let mut truncated = |bits| word(self.sse().to_integer(float, bits, true) as u32, Tag::NONE);
        match conversion {
            Conversion::IntegerToFloat => float_word(integer as i32 as f32),
            Conversion::UnsignedToFloat => float_word(integer as f32),
            Conversion::FloatToInteger => truncated(32),
            Conversion::FloatToUnsigned => truncated(64),
        }
    }

    #[inline(always)]
    fn compare(&self, domain: Domain, a: Source, b: Source) -> Option<Ordering> {
        if self.is_floating(domain, [a, b]) {
            return self.float(a).partial_cmp(&self.float(b));
        }
        let (a, b) = (self.word(a).value, self.word(b).value);
        Some(if domain == Domain::Unsigned { a.cmp(&b) } else { (a as i32).cmp(&(b as i32)) })
    }

    #[inline(always)]
    fn compute(&mut self, operator: Operator, domain: Domain) -> Result<Word, Fault> {
        let Decoded { b, c, .. } = *self.decoded;
        if self.is_floating(domain, [b, c])
            && let Some(operation) = float_operation(operator)
        {
            let (left, right) = (self.float(b), self.float(c));
            return Ok(float_word(self.sse().arithmetic(operation, left, right)));
        }
        let (left, right) = (self.word(b), self.word(c));
        let (x, y, signed) = (left.value as u32, right.value as u32, domain == Domain::Plain);
        if self.decoded.notes.signed {
            self.check_overflow(operator, x as i32, y as i32);
        }
        let value = match operator {
            Operator::Add => x.wrapping_add(y),
            Operator::Subtract => x.wrapping_sub(y),
            Operator::Multiply => x.wrapping_mul(y),
            Operator::Divide => self.divide(x, y, signed)?,
            Operator::Remainder => x.wrapping_sub(self.divide(x, y, signed)?.wrapping_mul(y)),
            Operator::And => x & y,
            Operator::Or => x | y,
            Operator::Xor => x ^ y,
            Operator::ShiftLeft => x.wrapping_shl(y),
            Operator::ShiftRight if signed => (x as i32).wrapping_shr(y) as u32,
            Operator::ShiftRight => x.wrapping_shr(y),
        };
        let tag = match operator {
            Operator::Add => left.tag.plus(right.tag),
            Operator::Subtract if right.tag == Tag::NONE => left.tag,
            _ => Tag::NONE,
        };
        Ok(word(value, if tag.object().is_some() { tag } else { Tag::NONE }))
    }

    fn divide(&mut self, x: u32, y: u32, signed: bool) -> Result<u32, Fault> {
        let quotient = match signed {
            true => (x as i32).checked_div(y as i32).map(i32::cast_unsigned),
            false => x.checked_div(y),
        };
        quotient.ok_or_else(|| {
            let kind = if y == 0 { FindingKind::DivideByZero } else { FindingKind::DivideOverflow };
            let high = if signed && (x as i32) < 0 { u32::MAX.into() } else { 0 };
            let detail =
                Detail::Division { high, low: x.into(), divisor: y.into(), size: 4, signed };
            self.machine.fault(kind, detail)
        })
    }

    #[inline(always)]
    fn check_overflow(&mut self, operator: Operator, x: i32, y: i32) {
        let (operator, fits) = match operator {
            Operator::Add => (finding::Operator::Add, x.checked_add(y)),
            Operator::Subtract => (finding::Operator::Subtract, x.checked_sub(y)),
            Operator::Multiply => (finding::Operator::Multiply, x.checked_mul(y)),
            _ => (finding::Operator::ShiftLeft, None),
        };
        if fits.is_none() {
            self.machine.check_signed(operator, x.into(), y.into(), 4);
        }
    }
}

/// A part of a word is no pointer, but stays unset if it was.
#[inline(always)]
fn narrowed(width: Width, whole: Word) -> Word {
    match width {
        Width::Word => whole,
        _ => word(width.extend(whole.value as u32), Tag::unset(whole.tag.unset_bytes())),
    }
}

fn float_operation(operator: Operator) -> Option<Operation> {
    match operator {
        Operator::Add => Some(Operation::Add),
        Operator::Subtract => Some(Operation::Subtract),
        Operator::Multiply => Some(Operation::Multiply),
        Operator::Divide => Some(Operation::Divide),
        _ => None,
    }
}
