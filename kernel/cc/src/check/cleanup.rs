//! `__attribute__((cleanup(f)))`: each way out of a variable's scope gets a call `f(&variable)`.

use program::types::TypeId;
use rustc_hash::FxHashSet;

use super::Checker;
use crate::context::{Name, Outcome};
use crate::parse::syntax::{self, ExprKind as Written, Identifier, Label};
use crate::sources::Extent;
use crate::tree::{Expr, StatementKind};

/// Every jump out of their scopes repeats their calls.
const MAX_IN_SCOPE: usize = 100;

pub struct Cleanup {
    call: Expr,
    /// A `goto` to one of these stays in the variable's scope.
    labels_in_scope: FxHashSet<Name>,
}

/// No jump leads into `({ })`, so the labels there do not matter.
fn gather_labels(statement: &syntax::Statement, found: &mut FxHashSet<Name>) {
    use syntax::StatementKind::*;
    match &statement.kind {
        Labeled(labels, inner) => {
            found.extend(labels.iter().filter_map(|label| match label {
                Label::Named(identifier) => Some(identifier.name),
                Label::Case(..) | Label::Default(_) => None,
            }));
            gather_labels(inner, found);
        }
        Block(block) => block.statements.iter().for_each(|inner| gather_labels(inner, found)),
        If(_, then, otherwise) => {
            otherwise.iter().chain([then]).for_each(|inner| gather_labels(inner, found));
        }
        While(_, body) | DoWhile(body, _) | Switch(_, body) => gather_labels(body, found),
        For(written) => gather_labels(&written.body, found),
        _ => {}
    }
}

impl Checker<'_> {
    pub(super) fn add_cleanup(
        &mut self,
        variable: Identifier,
        function: Identifier,
    ) -> Outcome<()> {
        if self.body.cleanups.len() == MAX_IN_SCOPE {
            let message = format!("over {MAX_IN_SCOPE} variables with `cleanup` are in scope here");
            return self.fail(variable.extent, message);
        }
        let written = |kind, extent| syntax::Expr { kind, extent, parenthesized: true };
        let place = written(Written::Name(variable.name), variable.extent);
        let address = written(Written::AddressOf(place.into()), variable.extent);
        let callee = written(Written::Name(function.name), function.extent);
        let call = self.perhaps(true, |it| it.call(&callee, &[address], function.extent))?;
        self.body.cleanups.push(Cleanup { call, labels_in_scope: FxHashSet::default() });
        Ok(())
    }

    /// Checks a statement. The scope of any variable that it declares is `rest`.
    pub(super) fn statement_before(
        &mut self,
        statement: &syntax::Statement,
        rest: &[syntax::Statement],
    ) {
        let outer = self.body.cleanups.len();
        let _ = self.statement(statement);
        for cleanup in &mut self.body.cleanups[outer..] {
            rest.iter().for_each(|later| gather_labels(later, &mut cleanup.labels_in_scope));
        }
    }

    /// How many cleanups are still to come after a jump to this label.
    pub(super) fn cleanups_at(&self, label: Name) -> usize {
        let stays = |cleanup: &Cleanup| cleanup.labels_in_scope.contains(&label);
        self.body.cleanups.iter().rposition(stays).map_or(0, |index| index + 1)
    }

    /// The calls of all but the first `kept`, latest first.
    fn cleanup_calls(&self, kept: usize, extent: Extent) -> Vec<Expr> {
        let left = self.body.cleanups[kept..].iter().rev();
        left.map(|cleanup| Expr { extent, ..cleanup.call.clone() }).collect()
    }

    pub(super) fn emit_cleanups(&mut self, kept: usize, at: Extent) {
        for call in self.cleanup_calls(kept, at) {
            self.body.emit(StatementKind::Expression(call), at);
        }
    }

    /// Comes just before a jump that leaves the scopes of all but the first `kept`.
    pub(super) fn clean_up_for_jump(&mut self, kept: usize, at: Extent) {
        self.body.waits_for_cleanup |= self.body.cleanups.len() > kept;
        self.emit_cleanups(kept, at);
    }

    /// An expression that works the value out, makes the calls, and then gives that value.
    pub(super) fn with_cleanups(&mut self, value: Expr, kept: usize) -> Expr {
        let calls = self.cleanup_calls(kept, value.extent);
        if calls.is_empty() {
            return value;
        }
        if self.types.is_void(value.ty) {
            return self.convert(calls.into_iter().fold(value, Expr::comma), TypeId::VOID);
        }
        self.body.waits_for_cleanup = true;
        let (stored, result) = self.temporary(value);
        Expr::comma(calls.into_iter().fold(stored, Expr::comma), result)
    }
}
