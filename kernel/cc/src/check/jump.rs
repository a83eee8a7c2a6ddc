//! Labels, and where control may go.

use program::types::TypeId;
use rustc_hash::FxHashMap;

use super::Checker;
use crate::context::{Name, Outcome};
use crate::fold;
use crate::parse::syntax::{Expr, Identifier, Label};
use crate::scopes::Scopes;
use crate::sources::Extent;
use crate::tree::{Case, LabelId, StatementKind};

/// The innermost thing that may not be jumped past, as an index into [`Jumps::barriers`].
type Barrier = Option<usize>;

#[derive(Default)]
pub struct Jumps {
    /// Where each label stands, once that is known.
    labels: Vec<Option<(Extent, Barrier)>>,
    named: FxHashMap<Name, LabelId>,
    /// Those declared with `__label__`.
    local: Scopes<Name, LabelId>,
    /// Each `goto` with its barrier, and each `&&label` with none.
    uses: Vec<(Identifier, LabelId, Option<Barrier>)>,
    /// Declarations of variable length and statement expressions, each after the one before it.
    barriers: Vec<(Barrier, Extent)>,
    barrier: Barrier,
    pub breakable: Vec<Breakable>,
    pub switches: Vec<Switch>,
}

/// A loop or a switch around the statement at hand.
pub struct Breakable {
    pub is_loop: bool,
    pub is_left_by_break: bool,
    /// How many are in scope outside its body.
    pub cleanups: usize,
}

pub struct Switch {
    ty: TypeId,
    barrier: Barrier,
    pub cases: Vec<Case>,
    /// Each case's least and greatest value, in order.
    taken: Vec<(i128, i128, Extent)>,
    pub default: Option<(LabelId, Extent)>,
}

impl Jumps {
    pub fn label_count(&self) -> u32 {
        self.labels.len() as u32
    }

    pub fn enter_block(&mut self) -> Barrier {
        self.local.enter();
        self.barrier
    }

    pub fn leave_block(&mut self, barrier: Barrier) {
        self.local.leave();
        self.barrier = barrier;
    }

    pub fn add_barrier(&mut self, at: Extent) {
        self.barriers.push((self.barrier, at));
        self.barrier = Some(self.barriers.len() - 1);
    }

    pub fn begin_switch(&mut self, ty: TypeId) {
        let (barrier, cases, taken) = (self.barrier, Vec::new(), Vec::new());
        self.switches.push(Switch { ty, barrier, cases, taken, default: None });
    }

    fn new_label(&mut self) -> LabelId {
        self.labels.push(None);
        LabelId(self.label_count() - 1)
    }

    pub fn declare_local(&mut self, name: Name) {
        let id = self.new_label();
        self.local.bind(name, id);
    }

    fn label(&mut self, name: Name) -> LabelId {
        self.local.get(name).or(self.named.get(&name).copied()).unwrap_or_else(|| {
            let id = self.new_label();
            self.named.insert(name, id);
            id
        })
    }

    pub fn refer(&mut self, name: Identifier, is_goto: bool) -> LabelId {
        let id = self.label(name.name);
        self.uses.push((name, id, is_goto.then_some(self.barrier)));
        id
    }

    /// What a jump would go past.
    fn skipped(&self, from: Barrier, to: Barrier) -> Option<Extent> {
        let to = to?;
        let mut passed = std::iter::successors(from, |&at| self.barriers[at].0);
        (!passed.any(|at| at == to)).then(|| self.barriers[to].1)
    }
}

impl Checker<'_> {
    pub(super) fn place_label(&mut self, label: &Label) -> Outcome<()> {
        self.body.reachable = true;
        let (id, at) = match label {
            Label::Named(name) => {
                let id = self.body.jumps.label(name.name);
                let here = (name.extent, self.body.jumps.barrier);
                if let Some((first, _)) = self.body.jumps.labels[id.0 as usize].replace(here) {
                    return Err(self.redeclared(
                        *name,
                        "is already a label in this function",
                        first,
                    ));
                }
                (id, name.extent)
            }
            Label::Case(low, high) => (self.case(low, high.as_ref())?, low.extent),
            Label::Default(at) => {
                let id = self.body.jumps.new_label();
                if let Some((_, first)) = self.enclosing_switch(*at)?.default.replace((id, *at)) {
                    self.context.error(*at, "this `switch` already has a `default`");
                    return Err(self.context.related(first, "the first one"));
                }
                (id, *at)
            }
        };
        self.body.emit(StatementKind::Label(id), at);
        Ok(())
    }

    fn enclosing_switch(&mut self, at: Extent) -> Outcome<&mut Switch> {
        let Some(from) = self.body.jumps.switches.last().map(|switch| switch.barrier) else {
            return self.fail(at, "this label is not inside a `switch`");
        };
        self.reject_skip(at, from, self.body.jumps.barrier);
        self.body.jumps.switches.last_mut().ok_or(crate::context::Reported)
    }

    fn case(&mut self, first: &Expr, last: Option<&Expr>) -> Outcome<LabelId> {
        let at = first.extent;
        let ty = self.enclosing_switch(at)?.ty;
        let kind = self.types.integer(ty).ok_or(crate::context::Reported)?;
        let low = kind.wrap(self.integer_constant(first, "a `case` value")?, self.target);
        let high = last.map_or(Ok(low), |it| self.integer_constant(it, "a `case` value"))?;
        let high = kind.wrap(high, self.target);
        let (least, greatest) = (fold::exact(low, kind), fold::exact(high, kind));
        let label = self.body.jumps.new_label();
        if least > greatest {
            self.context.warn(at, "this range of cases is empty");
            return Ok(label);
        }
        let switch = self.enclosing_switch(at)?;
        let position = switch.taken.partition_point(|&(_, end, _)| end < least);
        if let Some(&(.., other)) = switch.taken.get(position).filter(|it| it.0 <= greatest) {
            self.context.error(at, "this `switch` already has a case for this value");
            return Err(self.context.related(other, "the first one"));
        }
        switch.taken.insert(position, (least, greatest, at));
        switch.cases.push(Case { low, high, label });
        Ok(label)
    }

    fn reject_skip(&mut self, at: Extent, from: Barrier, to: Barrier) {
        if let Some(skipped) = self.body.jumps.skipped(from, to) {
            let message =
                "a jump cannot go into the scope of a variable-length array, or into `({ })`";
            self.context.error(at, message);
            self.context.related(skipped, "it would pass over this");
        }
    }

    /// At the end of a function.
    pub(super) fn check_jumps(&mut self) {
        for (name, id, from) in std::mem::take(&mut self.body.jumps.uses) {
            match (self.body.jumps.labels[id.0 as usize], from) {
                (None, _) if !self.skipped_names.contains(&name.name) => {
                    let message =
                        format!("there is no label `{}` in this function", self.text(name.name));
                    self.context.error(name.extent, message);
                }
                (Some((_, to)), Some(from)) => self.reject_skip(name.extent, from, to),
                _ => {}
            }
        }
    }
}
