//! Hands a function's instructions to the assembler, with their lines and marks.

use asm::{Label, Prefix, Value};
use iced_x86::{Mnemonic, Register};
use program::Mark;
use program::files::NoFiles;
use program::mark::{ElementCount, Subscript, When};
use program::object::SectionKind;
use smallvec::SmallVec;

use super::allocate::Allocation;
use super::body::{Area, Body, SlotId};
use super::code::{Anchor, Check, Form, Instruction, Memory, Note, Operand};
use super::describe::{Labels, variable_numbers};
use super::frame::Frame;
use super::prologue::{epilogue, prologue};
use super::register::{AX, BP, Reg};
use crate::backend::Output;
use crate::tree::{Extent, Function};

pub fn emit(
    output: &mut Output,
    function: &Function,
    body: &Body,
    allocation: &Allocation,
    frame: &Frame,
) -> Labels {
    let symbol = output.symbol(function.global);
    let mut emitter = Emitter {
        output,
        body,
        allocation,
        frame,
        variables: variable_numbers(frame),
        held: None,
        marks_wait: false,
        line: (0, 0),
        position: 0,
        starts_statement: false,
        element_marked: vec![false; body.element_starts.len()],
    };
    emitter.set_line(function.body.open.start, true);
    emitter.output.builder.bind(symbol);
    prologue(&mut emitter.output.builder, body, frame);
    for instruction in &body.code {
        emitter.instruction(instruction);
    }
    emitter.flush();
    emitter.set_line(
        function.body.close.start,
        body.code.last().is_some_and(|it| it.starts_statement),
    );

    let builder = &mut output.builder;
    let epilogue_start = builder.here();
    epilogue(builder, body, frame);
    let end = builder.here();
    builder.end_symbol(symbol);
    for table in &body.tables {
        let Some(label) = table.label else { continue };
        builder.section(SectionKind::Rodata);
        builder.align(body.word.into());
        builder.bind(label);
        table.targets.iter().for_each(|&target| builder.field(body.word, target));
        builder.section(SectionKind::Text);
    }
    Labels { symbol, epilogue: epilogue_start, end }
}

struct Emitter<'a, 'unit> {
    output: &'a mut Output<'unit>,
    body: &'a Body,
    allocation: &'a Allocation,
    frame: &'a Frame,
    /// Each slot's index among the debug record's variables.
    variables: Vec<u32>,
    /// The latest instruction, kept back so that a note on its result can still mark it.
    held: Option<asm::Instruction>,
    /// Whether marks are waiting for the next instruction.
    marks_wait: bool,
    /// The positions that the latest line covers.
    line: (u32, u32),
    position: u32,
    starts_statement: bool,
    element_marked: Vec<bool>,
}

impl Emitter<'_, '_> {
    fn instruction(&mut self, instruction: &Instruction) {
        program::interrupt::poll();
        let Instruction { form, mnemonic, check, .. } = *instruction;
        let operands = instruction.operands.map(|operand| self.with_real_registers(operand));
        if instruction.makes_code() {
            self.position = instruction.position;
            self.starts_statement |= instruction.starts_statement;
        }
        match form {
            Form::Move => self.copy(operands[0], operands[1], check),
            Form::Combine => self.combine(instruction, operands),
            Form::Define
                if let Some(short) = short_extension(mnemonic, operands[0], operands[1]) =>
            {
                self.put(short, &[], check);
            }
            Form::Define | Form::Modify | Form::Read => self.put(mnemonic, &operands, check),
            Form::Clear => self.put(mnemonic, &[operands[0], operands[0]], check),
            Form::Repeat => {
                self.put(mnemonic, &[], check);
                self.held = self.held.take().map(|held| held.with_prefix(Prefix::Rep));
            }
            Form::Label(label) => {
                // Marks meant for one path must not land on code that another path joins.
                if self.marks_wait {
                    self.put(Mnemonic::Nop, &[], Check::None);
                }
                self.bind(label);
            }
            Form::Position(label) => self.bind(label),
            Form::Jump(label) => self.put(Mnemonic::Jmp, &[Operand::Address(label, 0)], check),
            Form::Branch(condition, label) => {
                self.put(condition.jump(), &[Operand::Address(label, 0)], check);
                self.flush();
            }
            Form::Dispatch(_) => self.put(Mnemonic::Jmp, &operands, check),
            Form::Assembly(index) => {
                self.begin_instruction();
                let template = &self.body.templates[index as usize];
                let span = self.output.unit.sources.span(template.extent);
                self.output.builder.text(&template.text(self.frame), Some(&span), &NoFiles);
                self.output.builder.section(SectionKind::Text);
            }
            Form::Note(note) => self.note(note, operands[0]),
            Form::Fork(_) | Form::Reserve | Form::Keep => {}
        }
    }

    fn copy(&mut self, to: Operand, from: Operand, check: Check) {
        use Mnemonic::*;
        let is_vector = |operand: Operand| operand.register().is_some_and(|it| it.is_vector());
        let (mnemonic, operands) = match (to, from) {
            (Operand::Register(a, _), Operand::Register(b, _)) if a == b => return,
            (Operand::Register(a, size), Operand::Register(b, _)) => {
                let mnemonic = match (a.is_vector(), b.is_vector(), size == 8) {
                    (false, false, _) => Mov,
                    (true, true, true) => Movapd,
                    (true, true, false) => Movaps,
                    (_, _, true) => Movq,
                    (_, _, false) => Movd,
                };
                (mnemonic, [a.sized(size.max(4)), b.sized(size.max(4))])
            }
            (Operand::Memory(_, size), other) | (other, Operand::Memory(_, size))
                if is_vector(other) =>
            {
                (if size == 8 { Movsd } else { Movss }, [to, from])
            }
            (Operand::Register(a, _), Operand::Memory(_, 1 | 2)) => (Movzx, [a.sized(4), from]),
            // Writing the low half of a register clears the rest.
            (Operand::Register(a, 1 | 2), _)
            | (
                Operand::Register(a, _),
                Operand::Immediate(0..=0xffff_ffff) | Operand::Address(..),
            ) => (Mov, [a.sized(4), from]),
            _ => (Mov, [to, from]),
        };
        self.put(mnemonic, &operands, check);
    }

    fn combine(&mut self, instruction: &Instruction, [to, left, right]: [Operand; 3]) {
        let Instruction { mnemonic, check, .. } = *instruction;
        if to == left {
            self.put(mnemonic, &[to, right], check);
        } else if to == right && instruction.is_commutative() {
            self.put(mnemonic, &[to, left], check);
        } else if let Some(address) = as_address(mnemonic, left, right) {
            self.put(Mnemonic::Lea, &[to, address.sized(0)], check);
        } else {
            self.copy(to, left, Check::None);
            self.put(mnemonic, &[to, right], check);
        }
    }

    fn note(&mut self, note: Note, operand: Operand) {
        if let Note::Product(_) = note {
            // It belongs to the line of the instructions that follow.
            self.flush();
        }
        let when = if self.held.is_some() { When::After } else { When::Before };
        let (register, size) = match operand {
            Operand::Register(register, size) => (register.encoding(), size),
            _ => (0, 0),
        };
        let mark = match note {
            Note::Index { access, length, stride } => {
                let index = match operand {
                    Operand::Immediate(index) => Subscript::Constant(index as i32),
                    _ => Subscript::Register { when, register, size },
                };
                let length = match length {
                    ElementCount::Variable(slot) => {
                        ElementCount::Variable(self.variables[slot as usize])
                    }
                    fixed => fixed,
                };
                Mark::Index { access, index, length, stride }
            }
            Note::Product(factor) => Mark::Product { when, register, size, factor: factor.into() },
            Note::Narrow(size) => Mark::Narrow { when, register, offset: 0, size },
            Note::Widen => Mark::Widen(when, register),
            Note::Forget => Mark::Forget(when, register),
            Note::UsedAs(ty) => Mark::UsedAs(when, register, ty),
            Note::DynamicSize => Mark::DynamicSize(when, register),
            Note::Dynamic { slot, size } => {
                let variable = slot.map(|slot| self.variables[slot.0 as usize]);
                Mark::Dynamic { when, register, variable, size }
            }
        };

        self.marks_wait |= self.held.is_none();
        self.output.builder.mark(mark);
    }

    fn put(&mut self, mnemonic: Mnemonic, operands: &[Operand], check: Check) {
        self.begin_instruction();
        match check {
            Check::None => {}
            Check::Copy => self.output.builder.mark(Mark::Copy),
            Check::BitField => self.output.builder.mark(Mark::BitField),
            Check::Signed => self.output.builder.mark(Mark::Signed),
            Check::CrossProduct { is_first } => {
                self.output.builder.mark(Mark::CrossProduct { is_first });
            }
            Check::NoResult => self.output.builder.mark(Mark::NoResult),
        }
        for operand in operands {
            if let Operand::Memory(memory, _) = operand {
                self.mark_memory(mnemonic, memory);
            }
        }
        let mut instruction =
            asm::Instruction { prefix: None, mnemonic, operands: SmallVec::new() };
        for operand in operands {
            let Some(operand) = self.assembler_operand(operand) else { break };
            instruction.operands.push(operand);
        }
        self.held = Some(instruction);
        if mnemonic == Mnemonic::Call {
            self.flush();
        }
    }

    fn mark_memory(&mut self, mnemonic: Mnemonic, memory: &Memory) {
        if mnemonic == Mnemonic::Lea {
            if let Anchor::Slot(slot) = memory.anchor {
                self.mark_local(slot);
            }
        } else if let Some(index) = (memory.access as usize).checked_sub(1)
            && !std::mem::replace(&mut self.element_marked[index], true)
        {
            let offset = memory.offset.wrapping_sub(self.body.element_starts[index]) as u32;
            self.output.builder.mark(Mark::Element { access: memory.access, offset });
        }
    }

    fn mark_local(&mut self, id: SlotId) {
        let slot = self.body.slot(id);
        if let (Some(ty), Some(_)) = (slot.ty, slot.extent)
            && slot.area != Area::Scratch
        {
            let size = self.output.unit.types.size(ty) as u32;
            self.output.builder.mark(Mark::Local { variable: self.variables[id.0 as usize], size });
        }
    }

    fn begin_instruction(&mut self) {
        self.flush();
        self.marks_wait = false;
        let starts_statement = std::mem::take(&mut self.starts_statement);
        self.set_line(self.position, starts_statement);
    }

    fn set_line(&mut self, position: u32, starts_statement: bool) {
        if starts_statement || !(self.line.0..=self.line.1).contains(&position) {
            let extent = Extent { start: position, end: position };
            let sources = &self.output.unit.sources;
            let location = sources.location(extent);
            let (base, range) =
                (sources.entry(extent).0, location.source.line_range(location.line));
            self.line = (base + range.start as u32, base + range.end as u32);
            self.output.builder.line(location, starts_statement);
        }
    }

    fn flush(&mut self) {
        if let Some(instruction) = self.held.take() {
            self.output.builder.emit(&instruction);
        }
    }

    fn bind(&mut self, label: Label) {
        self.flush();
        self.output.builder.bind(label);
    }

    fn with_real_registers(&self, operand: Operand) -> Operand {
        let real = |register| self.allocation.real(register);
        match operand {
            Operand::Register(register, size) => real(register).sized(size),
            Operand::Memory(memory, size) => {
                Memory { base: memory.base.map(real), index: memory.index.map(real), ..memory }
                    .sized(size)
            }
            other => other,
        }
    }

    fn assembler_operand(&self, operand: &Operand) -> Option<asm::Operand> {
        Some(match *operand {
            Operand::None => return None,
            Operand::Register(register, size) => register.part(size).into(),
            Operand::Memory(memory, size) => self.assembler_memory(memory).sized(size).into(),
            Operand::Immediate(value) => value.into(),
            Operand::Address(label, offset) => Value::new(label, offset.into()).into(),
            Operand::Float(depth) => (Register::ST0 + u32::from(depth)).into(),
        })
    }

    fn assembler_memory(&self, memory: Memory) -> asm::Memory {
        let word = self.body.word;
        let part =
            |register: Option<Reg>| register.map_or(Register::None, |register| register.part(word));
        let (base, index) = (part(memory.base), part(memory.index));
        let start = match memory.anchor {
            Anchor::None => asm::Memory::at(base, 0),
            Anchor::Slot(slot) => asm::Memory::at(BP.part(word), self.frame.offset(slot)),
            Anchor::Label(label)
                if word == 8 && (base, index) == (Register::None, Register::None) =>
            {
                asm::Memory::at(Register::RIP, label)
            }
            Anchor::Label(label) => asm::Memory::at(base, label),
            Anchor::Guard if word == 8 => asm::Memory::absolute(40).in_segment(Register::FS),
            Anchor::Guard => asm::Memory::absolute(20).in_segment(Register::GS),
        };
        start.plus(memory.offset.into()).indexed(index, memory.scale)
    }
}

/// Extending the accumulator's sign has instructions of its own.
fn short_extension(mnemonic: Mnemonic, to: Operand, from: Operand) -> Option<Mnemonic> {
    match (mnemonic, to, from) {
        (Mnemonic::Movsxd, Operand::Register(AX, 8), Operand::Register(AX, 4)) => {
            Some(Mnemonic::Cdqe)
        }
        (Mnemonic::Movsx, Operand::Register(AX, 4), Operand::Register(AX, 2)) => {
            Some(Mnemonic::Cwde)
        }
        _ => None,
    }
}

/// The address whose `lea` gives the same as the operation.
fn as_address(mnemonic: Mnemonic, left: Operand, right: Operand) -> Option<Memory> {
    let left = left.register()?;
    let base = Memory::at(left);
    Some(match (mnemonic, right) {
        (Mnemonic::Add, Operand::Register(right, _)) => Memory { index: Some(right), ..base },
        (Mnemonic::Add, Operand::Immediate(value)) => base.plus(value as i32),
        (Mnemonic::Sub, Operand::Immediate(value)) => base.plus((value as i32).checked_neg()?),
        (Mnemonic::Shl, Operand::Immediate(count @ (2 | 3))) => {
            Memory { base: None, index: Some(left), scale: 1 << count, ..base }
        }
        _ => return None,
    })
}
