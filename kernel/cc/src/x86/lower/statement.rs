//! Statements and blocks.

use asm::Label;
use rustc_hash::FxHashMap;

use super::Lowering;
use crate::tree::{Block, Expr, LabelId, LocalId, Statement, StatementKind};
use crate::x86::body::{Area, Scope, SlotId, Table, Virtual};
use crate::x86::code::Form;
use crate::x86::register::{self, Reg, SP};

/// Where jumps go, and what each must do to the stack pointer.
#[derive(Default)]
pub struct Jumps {
    breaks: Vec<Target>,
    continues: Vec<Target>,
    /// What the stack pointer was before each variable-length array that now exists. After
    /// `alloca`, which must last until the function returns, it is never put back.
    pub levels: Vec<Option<Reg>>,
    /// How many of those exist at each label.
    levels_at: FxHashMap<LabelId, usize>,
    /// The table of every label, for computed `goto`s.
    anywhere: Option<u32>,
}

#[derive(Clone, Copy)]
struct Target {
    label: Label,
    levels: usize,
}

impl Jumps {
    /// Notes how many levels exist at each label in the statement; returns how many do after it.
    fn survey(&mut self, statement: &Statement, levels: usize) -> usize {
        match &statement.kind {
            StatementKind::Allocate(..) => return levels + 1,
            StatementKind::Label(label) => {
                self.levels_at.insert(*label, levels);
            }
            StatementKind::Block(block) => self.survey_block(block, levels),
            StatementKind::If { then, otherwise, .. } => {
                for branch in std::iter::once(then).chain(otherwise) {
                    self.survey(branch, levels);
                }
            }
            StatementKind::Loop { body, .. }
            | StatementKind::DoWhile { body, .. }
            | StatementKind::Switch { body, .. } => {
                self.survey(body, levels);
            }
            _ => {}
        }
        levels
    }

    fn survey_block(&mut self, block: &Block, levels: usize) {
        block.statements.iter().fold(levels, |levels, statement| self.survey(statement, levels));
    }
}

impl Lowering<'_, '_> {
    pub(super) fn block_within_expression(
        &mut self,
        block: &Block,
        last: &mut dyn FnMut(&mut Self),
    ) {
        self.block(block, Some(last));
    }

    /// `last` runs inside the block's scope, after its statements.
    pub(super) fn block(&mut self, block: &Block, last: Option<&mut dyn FnMut(&mut Self)>) {
        let is_outermost = self.body.scopes.is_empty();
        let (outer, levels) = (self.scope, self.jumps.levels.len());
        if self.function.grows_stack && (is_outermost || last.is_some()) {
            self.jumps.survey_block(block, levels);
        }
        let has_scope = is_outermost || !block.locals.is_empty();
        if has_scope {
            self.open_scope(&block.locals);
        }
        if is_outermost {
            self.place_over_aligned_locals();
        }
        let (lasting, named) = (self.lasting.len(), self.named_registers.len());
        self.reserve_register_variables(&block.locals);
        for statement in &block.statements {
            self.statement(statement, levels);
        }
        if let Some(last) = last {
            last(self);
        }
        if !is_outermost && self.jumps.levels.len() > levels {
            self.position = block.close.start;
            self.unwind_to(levels);
        }
        self.jumps.levels.truncate(levels);
        self.named_registers.truncate(named);
        for register in self.lasting.split_off(lasting) {
            self.pseudo(Form::Keep, &[register.sized(self.word)]);
        }
        if has_scope {
            self.body.scopes[self.scope].next_outside = self.body.scopes.len();
            self.pseudo(Form::Position(self.body.scopes[self.scope].end), &[]);
            self.scope = outer;
        }
    }

    fn open_scope(&mut self, locals: &[LocalId]) {
        let (start, end) = (self.label(), self.label());
        self.scope = self.body.scopes.len();
        self.body.scopes.push(Scope { start, end, next_outside: usize::MAX });
        self.pseudo(Form::Position(start), &[]);
        for id in locals.iter().map(|id| SlotId(id.0)) {
            if !self.is_over_aligned(id) {
                self.body.slot_mut(id).scope = self.scope;
            }
        }
    }

    /// gcc keeps a `register` variable in one. Here it has a slot, where it can be shown, but the
    /// register is set aside all the same so that the rest of the frame agrees.
    fn reserve_register_variables(&mut self, locals: &[LocalId]) {
        for &id in locals {
            let local = self.function.local(id);
            let takes_any = local.is_register && local.register_name.is_none();
            if takes_any && local.used && self.body.slot(SlotId(id.0)).area == Area::Scratch {
                self.reserve_for_block();
                let destroyed = register::caller_saved(self.word);
                self.pseudo(Form::Keep, &[]).writes = destroyed;
            }
        }
    }

    /// A register that is in use from here to the end of the block.
    pub(super) fn reserve_for_block(&mut self) -> Reg {
        let register = self.body.add_virtual(Virtual::Lasting);
        self.pseudo(Form::Reserve, &[register.sized(self.word)]);
        self.lasting.push(register);
        register
    }

    fn start_statement(&mut self, position: u32) {
        (self.position, self.statement_start) = (position, Some(position));
    }

    pub(super) fn nested(&mut self, statement: &Statement) {
        self.statement(statement, self.jumps.levels.len());
    }

    /// `outer_levels` is how many stack levels exist outside the statement's block.
    fn statement(&mut self, statement: &Statement, outer_levels: usize) {
        program::interrupt::poll();
        let scratch = self.scratch.busy.len();
        self.start_statement(statement.extent.start);
        match &statement.kind {
            StatementKind::Expression(expr) => self.discard(expr),
            StatementKind::Declare(id, initializer) => {
                self.mark_declaration(*id);
                initializer.iter().for_each(|initializer| self.initialize(*id, initializer));
                self.declare_named_register(*id, initializer.is_some());
            }
            StatementKind::Allocate(id, size) => self.allocate_array(*id, size, outer_levels),
            StatementKind::Block(block) => self.block(block, None),
            StatementKind::If { condition, then, otherwise } => {
                self.if_statement(condition, then, otherwise.as_deref());
            }
            StatementKind::Loop { condition, step, body } => {
                self.repeat_while(condition.as_ref(), step.as_ref(), body, true);
            }
            StatementKind::DoWhile { body, condition } => {
                self.repeat_while(Some(condition), None, body, false);
            }
            StatementKind::Switch { value, cases, default, body } => {
                let end = self.label();
                self.dispatch(value, cases, *default, end);
                self.jumps.breaks.push(Target { label: end, levels: self.jumps.levels.len() });
                self.nested(body);
                self.jumps.breaks.pop();
                self.bind(end);
            }
            StatementKind::Label(label) => {
                let label = self.source_label(*label);
                self.bind(label);
            }
            StatementKind::Goto(id) => {
                let levels = self.jumps.levels_at.get(id).copied().unwrap_or(usize::MAX);
                let label = self.source_label(*id);
                self.leave_for(Some(Target { label, levels }));
            }
            StatementKind::GotoAddress(address) => self.computed_goto(address),
            StatementKind::Break => self.leave_for(self.jumps.breaks.last().copied()),
            StatementKind::Continue => self.leave_for(self.jumps.continues.last().copied()),
            StatementKind::Return(value) => self.return_statement(value.as_ref()),
            StatementKind::Assembly(assembly) => self.assembly(assembly, statement.extent),
        }
        self.statement_start = None;
        self.scratch.release(scratch);
    }

    pub(super) fn mark_declaration(&mut self, id: LocalId) {
        let label = self.label();
        self.body.slot_mut(SlotId(id.0)).declared = Some(label);
        self.pseudo(Form::Position(label), &[]);
    }

    fn if_statement(&mut self, condition: &Expr, then: &Statement, otherwise: Option<&Statement>) {
        let other = self.label();
        self.branch(condition, false, other);
        self.nested(then);
        let Some(otherwise) = otherwise else { return self.bind(other) };
        let end = self.label();
        self.jump(end);
        self.bind(other);
        self.nested(otherwise);
        self.bind(end);
    }

    /// The test stands after the body, where a loop that tests first begins by jumping.
    fn repeat_while(
        &mut self,
        condition: Option<&Expr>,
        step: Option<&Expr>,
        body: &Statement,
        tests_first: bool,
    ) {
        let [top, next, test, end] = [(); 4].map(|()| self.label());
        let start = self.position;
        let condition = condition.filter(|it| it.as_integer().is_none_or(|truth| truth == 0));
        if tests_first && condition.is_some() {
            self.jump(test);
        }
        self.bind(top);
        let levels = self.jumps.levels.len();
        self.jumps.breaks.push(Target { label: end, levels });
        self.jumps.continues.push(Target { label: next, levels });
        let before_body = self.body.code.len();
        self.nested(body);
        self.jumps.breaks.pop();
        self.jumps.continues.pop();
        self.bind(next);
        if let Some(step) = step {
            self.start_statement(step.extent.start);
            self.discard(step);
        }
        self.bind(test);
        match condition {
            Some(condition) => {
                self.start_statement(condition.extent.start);
                self.branch(condition, true, top);
            }
            None => {
                if !self.body.code[before_body..].iter().any(|it| it.makes_code()) {
                    self.start_statement(start);
                }
                self.jump(top);
            }
        }
        self.bind(end);
    }

    fn leave_for(&mut self, target: Option<Target>) {
        if let Some(Target { label, levels }) = target {
            self.unwind_to(levels);
            self.jump(label);
        }
    }

    /// Gives back the variable-length arrays beyond the first `levels`.
    fn unwind_to(&mut self, levels: usize) {
        if let Some(&Some(saved)) = self.jumps.levels.get(levels) {
            self.mov(SP.sized(self.word), saved.sized(self.word));
        }
    }

    fn computed_goto(&mut self, address: &Expr) {
        let address = self.value(address);
        let address = self.register(address, self.word);
        let table = self.jumps.anywhere.unwrap_or_else(|| {
            let labels = (0..self.function.label_count).map(|id| self.source_label(LabelId(id)));
            let targets = labels.collect();
            self.body.tables.push(Table { label: None, targets });
            self.body.tables.len() as u32 - 1
        });
        self.jumps.anywhere = Some(table);
        self.pseudo(Form::Dispatch(table), &[address.sized(self.word)]);
    }
}
