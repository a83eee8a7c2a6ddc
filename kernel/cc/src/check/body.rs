//! What is being built of one function.

use std::mem;
use std::sync::Arc;

use program::types::{LengthId, TypeId};
use rustc_hash::FxHashMap;

use super::cleanup::Cleanup;
use super::jump::Jumps;
use super::{Checker, Entity};
use crate::sources::Extent;
use crate::tree::*;

#[derive(Default)]
pub struct Body {
    /// `None` outside any function.
    pub owner: Option<GlobalId>,
    pub is_loose: bool,
    pub locals: Vec<Local>,
    /// The innermost block so far.
    pub block_locals: Vec<LocalId>,
    pub statements: Vec<Statement>,
    pub calls: bool,
    pub grows_stack: bool,
    pub waits_for_cleanup: bool,
    /// Whether control can come to the next statement.
    pub reachable: bool,
    pub jumps: Jumps,
    /// Of the variables in scope, outermost first.
    pub cleanups: Vec<Cleanup>,
    pub length_slots: FxHashMap<LengthId, LocalId>,
    /// Assignments to those slots, which must run before the type that was just read is used.
    pub pending_lengths: Vec<Expr>,
    pub in_prototype: bool,
    pub in_parameter: bool,
    /// In a static initializer, where gcc folds more than elsewhere.
    pub wants_constant: bool,
    /// The values of the `const` locals that have constant initializers.
    pub constants: FxHashMap<LocalId, Expr>,
    /// Parameters that were written as arrays.
    pub array_parameters: Vec<LocalId>,
    /// What it uses of the file's scope. Only kept for the live process.
    pub dependencies: Vec<Entity>,
}

impl Body {
    pub fn new_local(
        &mut self,
        name: Arc<str>,
        ty: TypeId,
        kind: LocalKind,
        at: Extent,
    ) -> LocalId {
        let id = LocalId(self.locals.len() as u32);
        self.locals.push(Local {
            name,
            ty,
            kind,
            align: None,
            is_register: false,
            register_name: None,
            address_taken: false,
            used: !matches!(kind, LocalKind::Parameter | LocalKind::Variable),
            extent: at,
        });
        if kind != LocalKind::Parameter {
            self.block_locals.push(id);
        }
        id
    }

    pub fn local(&mut self, id: LocalId) -> &mut Local {
        &mut self.locals[id.0 as usize]
    }

    pub fn emit(&mut self, kind: StatementKind, extent: Extent) {
        self.statements.push(Statement { kind, extent });
    }

    pub fn emit_pending_lengths(&mut self, extent: Extent) {
        for assignment in mem::take(&mut self.pending_lengths) {
            self.emit(StatementKind::Expression(assignment), extent);
        }
    }

    /// Ends the innermost block.
    pub fn take_block(&mut self, open: Extent, close: Extent) -> Block {
        let (locals, statements) =
            (mem::take(&mut self.block_locals), mem::take(&mut self.statements));
        Block { locals, statements, open, close }
    }
}

impl Checker<'_> {
    /// Makes a block, with a scope, of what `fill` declares and emits.
    pub(super) fn in_block<T>(
        &mut self,
        open: Extent,
        close: Extent,
        fill: impl FnOnce(&mut Self) -> T,
    ) -> (Block, T) {
        let outer = self.body.take_block(open, close);
        let jumps = self.body.jumps.enter_block();
        self.blocks.enter();
        let cleanups = self.body.cleanups.len();
        let value = fill(self);
        self.emit_cleanups(cleanups, close);
        self.body.cleanups.truncate(cleanups);
        self.blocks.leave();
        self.body.jumps.leave_block(jumps);
        let block = self.body.take_block(open, close);
        (self.body.block_locals, self.body.statements) = (outer.locals, outer.statements);
        (block, value)
    }

    /// For an operand whose type is all that matters.
    pub(super) fn unevaluated<T>(&mut self, check: impl FnOnce(&mut Self) -> T) -> T {
        let Body { calls, grows_stack, reachable, .. } = self.body;
        let value = check(self);
        (self.body.calls, self.body.grows_stack, self.body.reachable) =
            (calls, grows_stack, reachable);
        value
    }

    pub(super) fn wanting_constant<T>(
        &mut self,
        wanted: bool,
        check: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let outer = mem::replace(&mut self.body.wants_constant, wanted);
        let value = check(self);
        self.body.wants_constant = outer;
        value
    }

    /// Stores a value that is needed twice. Returns the assignment, and the place to read.
    pub(super) fn temporary(&mut self, value: Expr) -> (Expr, Expr) {
        let Expr { ty, extent, .. } = value;
        let id = self.body.new_local(Arc::default(), ty, LocalKind::Temporary, extent);
        let place = Expr { kind: ExprKind::Local(id), ty, extent };
        (Expr::assign(place.clone(), value), place)
    }
}

impl Expr {
    pub(super) fn integer(value: i64, ty: TypeId, extent: Extent) -> Expr {
        Expr { kind: ExprKind::Integer(value), ty, extent }
    }

    pub(super) fn assign(place: Expr, value: Expr) -> Expr {
        let (ty, extent) = (place.ty.unqualified(), place.extent.to(value.extent));
        Expr { kind: ExprKind::Assign { place: place.into(), value: value.into() }, ty, extent }
    }

    pub(super) fn comma(first: Expr, second: Expr) -> Expr {
        let Expr { ty, extent, .. } = second;
        Expr { kind: ExprKind::Comma(first.into(), second.into()), ty, extent }
    }

    /// An expression with this one as its only operand.
    pub(super) fn inside(self, kind: impl FnOnce(Box<Expr>) -> ExprKind, ty: TypeId) -> Expr {
        Expr { extent: self.extent, kind: kind(self.into()), ty }
    }
}
