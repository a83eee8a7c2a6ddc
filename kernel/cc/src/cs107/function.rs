//! The state of one function's translation, and its instructions as they are gathered.

use asm::{Label, Value};
use program::cs107::{Domain, INSTRUCTION_SIZE, Instruction, Opcode, Operator, Register, Width};
use program::types::Types;
use program::{Diagnostic, Location, Mark};

use super::frame::{Frame, Plan};
use super::statement::Exit;
use crate::backend::Output;
use crate::tree::{Extent, Function, LocalId, Unit};

pub type Operand = program::cs107::Operand<Value>;

pub enum Item {
    Instruction(Instruction<Value>),
    Label(Label),
    Line(Location, bool),
    Mark(Mark),
}

pub struct Generator<'a, 'u> {
    pub unit: &'a Unit,
    pub types: &'a Types,
    pub function: &'a Function,
    /// Only for making labels: the code is kept apart until the plan is known to be right.
    pub output: &'a mut Output<'u>,
    pub plan: &'a Plan,
    /// What this translation shows that the plan should have been.
    pub found: Plan,
    pub frame: Frame,
    pub code: Vec<Item>,
    /// In bytes from the function's start.
    pub offset: u32,
    /// Whether control can come to the next instruction. If not, it is left out.
    pub is_reachable: bool,
    pub body: std::ops::Range<u32>,
    /// Bytes of arguments that lie below the frame, for calls not yet made.
    pub depth: i32,
    /// A bit for each register that holds a value still needed.
    pub live: u32,
    pub breaks: Vec<Exit>,
    pub continues: Vec<Exit>,
    /// The variable-length arrays in scope, outermost first.
    pub arrays: Vec<LocalId>,
    pub accesses: u32,
    pub errors: Vec<Diagnostic>,
}

impl Generator<'_, '_> {
    pub fn emit(
        &mut self,
        opcode: Opcode,
        a: impl Into<Operand>,
        b: impl Into<Operand>,
        c: impl Into<Operand>,
    ) {
        if self.is_reachable {
            self.code.push(Item::Instruction(Instruction::new(opcode, a, b, c)));
            self.offset += INSTRUCTION_SIZE;
            self.is_reachable = !matches!(opcode, Opcode::Jump | Opcode::Return);
        }
    }

    /// Marks the next instruction.
    pub fn mark(&mut self, mark: Mark) {
        self.code.extend(self.is_reachable.then_some(Item::Mark(mark)));
    }

    pub fn line(&mut self, extent: Extent, starts_statement: bool) {
        self.code.push(Item::Line(self.unit.sources.location(extent), starts_statement));
    }

    pub fn bind(&mut self, label: Label) {
        self.code.push(Item::Label(label));
        self.is_reachable = true;
    }

    pub fn here(&mut self) -> Label {
        let label = self.output.builder.label();
        self.bind(label);
        label
    }

    pub fn jump(&mut self, label: Label) {
        self.emit(Opcode::Jump, 0, 0, Operand::Address(label.into()));
    }

    /// `to = from + bytes`, written as the course would write it.
    pub fn add_constant(&mut self, to: Register, from: Register, bytes: i32) {
        let plain = |operator| Opcode::Compute(operator, Domain::Plain);
        match bytes {
            0 if to == from => {}
            0 => self.emit(Opcode::Move(Width::Word), to, 0, from),
            1.. => self.emit(plain(Operator::Add), to, from, bytes),
            _ => self.emit(plain(Operator::Subtract), to, from, bytes.wrapping_neg()),
        }
    }

    /// Reports what the machine lacks, once a line, and gives a value to go on with.
    pub fn refuse(&mut self, extent: Extent, message: impl Into<String>, help: &str) -> Operand {
        let span = self.unit.sources.span(extent);
        let previous = self.errors.last().and_then(|error| error.span.as_ref());
        if previous.is_none_or(|previous| previous.location() != span.location()) {
            self.errors.push(Diagnostic::error(span, message).with_help(help));
        }
        Operand::ZERO
    }
}
