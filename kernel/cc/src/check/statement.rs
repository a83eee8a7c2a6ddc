//! Statements. Each is added to the innermost block.

use std::mem;

use program::types::TypeId;

use super::Checker;
use super::convert::Purpose;
use crate::context::{Outcome, Reported};

use super::jump::Breakable;
use crate::parse::syntax::{self, Infix, StatementKind as Written};
use crate::sources::Extent;
use crate::tree::*;

impl Checker<'_> {
    pub(super) fn statements(&mut self, statements: &[syntax::Statement]) {
        for (index, statement) in statements.iter().enumerate() {
            self.statement_before(statement, &statements[index + 1..]);
        }
    }

    pub(super) fn statement(&mut self, statement: &syntax::Statement) -> Outcome<()> {
        match statement.kind {
            Written::If(..) | Written::While(..) | Written::DoWhile(..) | Written::Switch(..) => {
                self.scoped(|it| it.statement_in_scope(statement))
            }
            _ => self.statement_in_scope(statement),
        }
    }

    /// Even without braces, a statement's parts keep the tags that they declare to themselves.
    fn scoped<T>(&mut self, check: impl FnOnce(&mut Self) -> T) -> T {
        self.blocks.enter();
        let value = check(self);
        self.blocks.leave();
        value
    }

    fn statement_in_scope(&mut self, statement: &syntax::Statement) -> Outcome<()> {
        let extent = statement.extent;
        let kind = match &statement.kind {
            Written::Empty | Written::Invalid => return Ok(()),
            Written::Declaration(declaration) => return self.declaration(declaration),
            Written::StaticAssert(assertion) => return self.static_assert(assertion),
            Written::LocalLabels(names) => {
                names.iter().for_each(|name| self.body.jumps.declare_local(name.name));
                return Ok(());
            }
            Written::Labeled(labels, inner) => {
                self.place_labels(labels);
                return self.statement(inner);
            }
            Written::Expression(expr) => StatementKind::Expression(self.discarded(expr)?),
            Written::Block(block) => StatementKind::Block(
                self.in_block(block.open, block.close, |it| it.statements(&block.statements)).0,
            ),
            Written::If(condition, then, otherwise) => {
                self.if_statement(condition, then, otherwise.as_deref())?
            }
            Written::While(condition, body) => self.repeat(Some(condition), None, body)?,
            Written::DoWhile(body, condition) => {
                let (body, breaks) = self.breakable(true, body);
                let condition = self.tested(condition)?;
                let repeats = self.truth(&condition) == Some(true);
                self.body.reachable = breaks || !repeats && self.body.reachable;
                StatementKind::DoWhile { body, condition }
            }
            Written::For(written) => self.for_statement(written, extent)?,
            Written::Switch(value, body) => self.switch(value, body)?,
            Written::Goto(label) => {
                self.clean_up_for_jump(self.cleanups_at(label.name), extent);
                StatementKind::Goto(self.body.jumps.refer(*label, true))
            }
            Written::GotoAddress(address) => {
                let address = self.operand(address)?;
                if !self.types.is_pointer(address.ty) {
                    return self.fail(address.extent, "`goto *` needs the address of a label");
                }
                StatementKind::GotoAddress(self.convert(address, TypeId::VOID_POINTER))
            }
            Written::Break => self.break_statement(extent)?,
            Written::Continue => self.continue_statement(extent)?,
            Written::Return(value) => self.return_statement(value.as_ref(), extent)?,
            Written::Assembly(assembly) => StatementKind::Assembly(self.assembly(assembly)?.into()),
        };
        use StatementKind::{Break, Continue, Goto, GotoAddress, Return};
        self.body.reachable &=
            !matches!(kind, Goto(_) | GotoAddress(_) | Break | Continue | Return(_));
        self.body.emit(kind, extent);
        Ok(())
    }

    pub(super) fn place_labels(&mut self, labels: &[syntax::Label]) {
        for label in labels {
            let _ = self.place_label(label);
        }
    }

    /// The body of an `if` or a loop, as one statement.
    fn inner(&mut self, written: &syntax::Statement) -> Box<Statement> {
        let outer = mem::take(&mut self.body.statements);
        let _ = self.scoped(|it| it.statement(written));
        let mut statements = mem::replace(&mut self.body.statements, outer);
        let extent = written.extent;
        let only = statements.pop_if(|last| !matches!(last.kind, StatementKind::Label(_)));
        Box::new(match only {
            Some(only) if statements.is_empty() => only,
            last => {
                statements.extend(last);
                let block = Block { locals: Vec::new(), statements, open: extent, close: extent };
                Statement { kind: StatementKind::Block(block), extent }
            }
        })
    }

    fn discarded(&mut self, written: &syntax::Expr) -> Outcome<Expr> {
        let expr = self.expression(written)?;
        let is_function = self.types.signature(expr.ty).is_some();
        if let syntax::ExprKind::Infix(Infix::Compare(Comparison::Equal), ..) = written.kind {
            self.context.warn(written.extent, "this comparison does nothing");
            self.context.help("to assign, write `=`");
        } else if is_function && let syntax::ExprKind::Name(name) = written.kind {
            self.context.warn(written.extent, "this names a function without calling it");
            self.context.help(format!("to call it, write `{}(...)`", self.text(name)));
        }
        self.value(expr)
    }

    /// The condition of a statement.
    fn tested(&mut self, written: &syntax::Expr) -> Outcome<Expr> {
        if matches!(written.kind, syntax::ExprKind::Assign(None, ..)) && !written.parenthesized {
            self.context.warn(written.extent, "this condition assigns a value");
            self.context
                .help("to compare, write `==`; if the assignment is meant, put it in parentheses");
        }
        self.condition(written)
    }

    fn if_statement(
        &mut self,
        condition: &syntax::Expr,
        then: &syntax::Statement,
        otherwise: Option<&syntax::Statement>,
    ) -> Outcome<StatementKind> {
        let condition = self.tested(condition);
        if otherwise.is_none() && self.context.sources.text(then.extent) == ";" {
            self.context.warn(then.extent, "this `;` is the whole body of the `if`");
            self.context.help("what follows it runs whatever the condition");
        }
        let (entered, known) =
            (self.body.reachable, condition.as_ref().ok().and_then(|it| self.truth(it)));
        self.body.reachable = entered && known != Some(false);
        let then = self.inner(then);
        let after_then = mem::replace(&mut self.body.reachable, entered && known != Some(true));
        let otherwise = otherwise.map(|it| self.inner(it));
        self.body.reachable |= after_then;
        Ok(StatementKind::If { condition: condition?, then, otherwise })
    }

    /// Also returns whether a `break` leaves it.
    fn breakable(&mut self, is_loop: bool, body: &syntax::Statement) -> (Box<Statement>, bool) {
        let cleanups = self.body.cleanups.len();
        self.body.jumps.breakable.push(Breakable { is_loop, is_left_by_break: false, cleanups });
        let body = self.inner(body);
        (body, self.body.jumps.breakable.pop().is_some_and(|it| it.is_left_by_break))
    }

    fn break_statement(&mut self, at: Extent) -> Outcome<StatementKind> {
        let Some(innermost) = self.body.jumps.breakable.last_mut() else {
            return self.fail(at, "`break` is not inside a loop or a `switch`");
        };
        innermost.is_left_by_break |= self.body.reachable;
        let kept = innermost.cleanups;
        self.clean_up_for_jump(kept, at);
        Ok(StatementKind::Break)
    }

    fn continue_statement(&mut self, at: Extent) -> Outcome<StatementKind> {
        let Some(innermost) = self.body.jumps.breakable.iter().rfind(|it| it.is_loop) else {
            return self.fail(at, "`continue` is not inside a loop");
        };
        self.clean_up_for_jump(innermost.cleanups, at);
        Ok(StatementKind::Continue)
    }

    fn repeat(
        &mut self,
        condition: Option<&syntax::Expr>,
        step: Option<&syntax::Expr>,
        body: &syntax::Statement,
    ) -> Outcome<StatementKind> {
        let entered = self.body.reachable;
        let condition = condition.map(|it| self.tested(it)).transpose();
        let step = step.map(|it| self.discarded(it)).transpose();
        let (body, breaks) = self.breakable(true, body);
        let (condition, step) = (condition?, step?);
        let ends = condition.as_ref().is_some_and(|it| self.truth(it) != Some(true));
        self.body.reachable = breaks || ends && entered;
        Ok(StatementKind::Loop { condition, step, body })
    }

    fn for_statement(&mut self, written: &syntax::For, extent: Extent) -> Outcome<StatementKind> {
        let syntax::For { start, condition, step, body } = written;
        if let Written::Declaration(declaration) = &start.kind {
            use syntax::Storage::{Extern, Static, Typedef};
            let has_function =
                declaration.declarators.iter().any(|(it, _)| it.parameters().is_some());
            if has_function
                || matches!(declaration.specifiers.storage, Some(Extern | Static | Typedef))
            {
                self.context
                    .error(start.extent, "a `for` loop can only declare ordinary local variables");
            }
        }
        let close = Extent { start: extent.end.saturating_sub(1).max(extent.start), ..extent };
        let (block, outcome) = self.in_block(extent, close, |checker| {
            checker.statement_before(start, std::slice::from_ref(body));
            let kind = checker.repeat(condition.as_ref(), step.as_ref(), body)?;
            checker.body.emit(kind, extent);
            Ok(())
        });
        outcome.map(|()| StatementKind::Block(block))
    }

    fn switch(&mut self, value: &syntax::Expr, body: &syntax::Statement) -> Outcome<StatementKind> {
        let mut is_enum = false;
        let value = self.operand(value).and_then(|value| {
            if !self.types.is_integer(value.ty) {
                return self.fail(
                    value.extent,
                    format!("`switch` needs an integer, not {}", self.show(value.ty)),
                );
            }
            is_enum = self.types.enumeration(value.ty).is_some();
            Ok(self.promote(value))
        });
        self.body.jumps.begin_switch(value.as_ref().map_or(TypeId::ERROR, |it| it.ty));
        let entered = mem::take(&mut self.body.reachable);
        let (body, breaks) = self.breakable(false, body);
        let switch = self.body.jumps.switches.pop().ok_or(Reported)?;
        self.body.reachable |= breaks || entered && switch.default.is_none() && !is_enum;
        let default = switch.default.map(|(label, _)| label);
        Ok(StatementKind::Switch { value: value?, cases: switch.cases, default, body })
    }

    fn return_statement(
        &mut self,
        value: Option<&syntax::Expr>,
        at: Extent,
    ) -> Outcome<StatementKind> {
        let result = self.result_type();
        let Some(value) = value else {
            if !self.types.is_void(result) {
                self.context.warn(at, format!("this function should return {}", self.show(result)));
            }
            self.clean_up_for_jump(0, at);
            return Ok(StatementKind::Return(None));
        };
        let value = self.operand(value)?;
        if self.types.is_void(result) {
            if !self.types.is_void(value.ty) && !self.body.is_loose {
                self.context.warn(value.extent, "this function is `void`, so the value is dropped");
            }
            self.body.emit(StatementKind::Expression(value), at);
            self.clean_up_for_jump(0, at);
            return Ok(StatementKind::Return(None));
        }
        if let Some(local) = self.local_pointed_to(&value).filter(|_| self.types.is_pointer(result))
        {
            let name = self.body.local(local).name.clone();
            let what = if name.is_empty() {
                "a local object".to_owned()
            } else {
                format!("the local variable `{name}`")
            };
            self.context.warn(value.extent, format!("this returns the address of {what}"));
            self.context.help(
                "it ends when the function returns: use `malloc`, or let the caller pass the space",
            );
        }
        let value = self.convert_for(Purpose::Return, value, result)?;
        Ok(StatementKind::Return(Some(self.with_cleanups(value, 0))))
    }
}
