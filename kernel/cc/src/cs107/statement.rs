//! Statements.

use asm::Label;
use program::cs107::{Condition, Domain, Opcode, Operator, Register, Width};
use program::types::TypeId;

use super::function::{Generator, Operand};
use crate::tree::{Block, Case, Expr, LabelId, Statement, StatementKind};

/// A label, with what the stack holds there beyond the frame.
#[derive(Clone, Copy)]
pub struct Exit {
    label: Label,
    depth: i32,
    arrays: usize,
}

impl Generator<'_, '_> {
    pub fn label(&mut self, label: LabelId) -> Label {
        self.output.label(self.function.global, label)
    }

    /// `ending` runs after the statements, while the block's locals still exist.
    pub fn block<T>(&mut self, block: &Block, ending: impl FnOnce(&mut Self) -> T) -> T {
        let (start, arrays) = (self.offset, self.arrays.len());
        block.statements.iter().for_each(|statement| self.statement(statement));
        let result = ending(self);
        if self.is_reachable {
            self.drop_arrays(arrays);
        }
        self.arrays.truncate(arrays);
        let scope = start..self.offset;
        block.locals.iter().for_each(|&local| self.frame.slot(local).scope = scope.clone());
        result
    }

    /// Gives back the room of all variable-length arrays but the first `kept`. Blocks from
    /// `alloca` last until the function returns, and so does whatever lies between them.
    fn drop_arrays(&mut self, kept: usize) {
        if kept >= self.arrays.len() || self.plan.uses_alloca {
            return;
        }
        match kept.checked_sub(1) {
            Some(last) => {
                let slot = self.local(self.arrays[last]);
                self.access(Opcode::Load(Width::Word), Register::SP.into(), &slot);
            }
            None => self.add_constant(Register::SP, Register::FRAME, -self.plan.size - self.depth),
        }
    }

    fn exit(&mut self) -> Exit {
        Exit { label: self.output.builder.label(), depth: self.depth, arrays: self.arrays.len() }
    }

    fn leave(&mut self, Exit { label, depth, arrays }: Exit) {
        self.drop_arrays(arrays);
        self.add_constant(Register::SP, Register::SP, self.depth - depth);
        self.jump(label);
    }

    fn statement(&mut self, statement: &Statement) {
        program::interrupt::poll();
        let (live, temporaries) = (self.live, self.frame.busy_temporaries());
        self.line(statement.extent, true);
        match &statement.kind {
            StatementKind::Expression(expr) => self.discard(expr),
            StatementKind::Declare(local, initializer) => {
                self.frame.slot(*local).declared = self.offset;
                self.frame.slot(*local).has_initializer = initializer.is_some();
                initializer.iter().for_each(|initializer| self.initialize(*local, initializer));
            }
            StatementKind::Allocate(local, size) => {
                self.frame.slot(*local).declared = self.offset;
                let (array, slot) = (self.allocate(size, Some(*local)), self.local(*local));
                self.store(slot, TypeId::VOID_POINTER, array);
                self.arrays.push(*local);
            }
            StatementKind::Block(block) => self.block(block, |_| ()),
            StatementKind::If { condition, then, otherwise: Some(otherwise) } => {
                self.choose(condition, [&**then, otherwise], Self::statement);
            }
            StatementKind::If { condition, then, otherwise: None } => {
                let end = self.output.builder.label();
                self.branch(condition, false, end);
                self.statement(then);
                self.bind(end);
            }
            StatementKind::Loop { condition, step, body } => {
                let (top, end) = (self.here(), self.exit());
                if let Some(condition) = condition {
                    self.line(condition.extent, true);
                    self.branch(condition, false, end.label);
                }
                self.loop_body(body, end);
                self.line(
                    step.as_ref().map_or(statement.extent, |step| step.extent),
                    step.is_some(),
                );
                step.iter().for_each(|step| self.discard(step));
                self.jump(top);
                self.bind(end.label);
            }
            StatementKind::DoWhile { body, condition } => {
                let (top, end) = (self.here(), self.exit());
                self.loop_body(body, end);
                self.line(condition.extent, true);
                self.branch(condition, true, top);
                self.bind(end.label);
            }
            StatementKind::Switch { value, cases, default, body } => {
                self.switch(value, cases, *default, body)
            }
            StatementKind::Label(id) => {
                self.found.labels[id.0 as usize] = (self.depth, self.arrays.len());
                let label = self.label(*id);
                self.bind(label);
            }
            StatementKind::Goto(id) => {
                let (label, (depth, arrays)) = (self.label(*id), self.plan.labels[id.0 as usize]);
                self.leave(Exit { label, depth, arrays });
            }
            StatementKind::GotoAddress(pointer) => {
                let target = self.value(pointer);
                self.emit(Opcode::Jump, 0, 0, target);
            }
            StatementKind::Break => {
                self.breaks.last().copied().into_iter().for_each(|it| self.leave(it))
            }
            StatementKind::Continue => {
                self.continues.last().copied().into_iter().for_each(|it| self.leave(it))
            }
            StatementKind::Return(Some(value)) => self.return_value(value),
            StatementKind::Return(None) => self.epilogue(),
            StatementKind::Assembly(assembly) if assembly.template.trim().is_empty() => {}
            StatementKind::Assembly(_) => {
                let help = "write the function in a `%%cs107` cell, and call it from C";
                self.refuse(statement.extent, "`asm` statements are for the x86 targets", help);
            }
        }
        self.live = live;
        self.frame.release_temporaries_but(&temporaries);
    }

    fn loop_body(&mut self, body: &Statement, end: Exit) {
        let next = self.exit();
        self.breaks.push(end);
        self.continues.push(next);
        self.statement(body);
        self.continues.pop();
        self.breaks.pop();
        self.bind(next.label);
    }

    fn switch(&mut self, value: &Expr, cases: &[Case], default: Option<LabelId>, body: &Statement) {
        let (value, end) = (self.value(value), self.exit());
        for &Case { low, high, label } in cases {
            let target = Operand::Address(self.label(label).into());
            if low == high {
                self.emit(
                    Opcode::Branch(Condition::Equal, Domain::Plain),
                    value,
                    low as i32,
                    target,
                );
            } else {
                let distance = self.fresh();
                self.emit(
                    Opcode::Compute(Operator::Subtract, Domain::Plain),
                    distance,
                    value,
                    low as i32,
                );
                let within = Opcode::Branch(Condition::LessOrEqual, Domain::Unsigned);
                self.emit(within, distance, high.wrapping_sub(low) as i32, target);
                self.release(distance);
            }
        }
        self.release(value);
        let otherwise = default.map_or(end.label, |default| self.label(default));
        self.jump(otherwise);
        self.breaks.push(end);
        self.statement(body);
        self.breaks.pop();
        self.bind(end.label);
    }
}
