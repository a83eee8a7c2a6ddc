//! `=`, the compound assignments, `++` and `--`, and the values of structs.

use program::types::TypeId;

use super::Lowering;
use super::expression::{Operation, Pending};
use super::place::Place;
use super::value::{Class, Value};
use crate::tree::walk::{has_effects, may_call};
use crate::tree::{Builtin, Expr, ExprKind, LocalKind, Update};
use crate::x86::code::Check;

/// Where a scalar is stored.
pub struct Destination {
    pub place: Place,
    pub ty: TypeId,
    /// Whether the source names it as a whole variable.
    pub is_variable: bool,
}

impl<'unit> Lowering<'_, 'unit> {
    /// Gives the value only if it is `wanted`.
    pub(super) fn assign(&mut self, target: &Expr, source: &Expr, wanted: bool) -> Value {
        if self.class(target.ty) == Class::Other {
            self.assign_record(target, source);
            return Value::Nothing;
        }
        let mut pending = self.prepare_stored(source);
        if pending.uses_x87_stack() && may_call(target) {
            let value = self.finish(pending);
            pending = Pending::Done(self.store_away(value, source.ty));
        }
        let waiting = 2 * u32::from(pending.uses_x87_stack());
        self.x87_waiting += waiting;
        let place = self.place(target);
        self.x87_waiting -= waiting;
        if let ExprKind::Local(id) = target.kind
            && let LocalKind::Length(length) = self.function.local(id).kind
        {
            self.reserve_for_length(length);
        }
        let destination = Destination { place, ty: target.ty, is_variable: target.is_variable() };
        // gcc reads a plain variable back, rather than keep its new value.
        let variable = self.plain_variable(target).filter(|_| wanted);
        let kept = wanted && variable.is_none();
        let value = self.store_expression(&destination, source, pending, target.extent.start, kept);
        variable.map_or(value, Value::Stored)
    }

    /// A conversion that changes no bit does not stop a store from being a plain copy.
    pub(super) fn prepare_stored(&mut self, source: &Expr) -> Pending<'unit> {
        self.prepare(self.without_character_cast(source))
    }

    fn without_character_cast<'e>(&self, expr: &'e Expr) -> &'e Expr {
        let is_character = |ty| self.types.is_character(ty);
        match &expr.kind {
            ExprKind::Convert(inner) if is_character(inner.ty) && is_character(expr.ty) => inner,
            _ => expr,
        }
    }

    /// Finishes `source`, which `pending` began, and stores it.
    pub(super) fn store_expression(
        &mut self,
        to: &Destination,
        source: &Expr,
        pending: Pending,
        position: u32,
        wanted: bool,
    ) -> Value {
        let (source, class) = (self.without_character_cast(source), self.class(to.ty));
        self.position = source.extent.start;
        let moves_bytes = !wanted
            && to.place.bits.is_none()
            && (class.size() == 1 || !to.is_variable && !source.is_variable());
        let (value, check) = match pending {
            Pending::Load(from, _) if moves_bytes && from.bits.is_none() => {
                if let Class::X87(_) = class {
                    self.copy_bytes(&to.place, &from, self.types.size(to.ty));
                    return Value::Nothing;
                }
                (self.load(&from, class, Check::Copy), Check::Copy)
            }
            Pending::Done(value @ Value::Stored(_)) if moves_bytes && source.is_variable() => {
                (value, Check::Copy)
            }
            Pending::Binary(operation) if let Some(value) = self.store_in_place(to, operation) => {
                return value;
            }
            // The store itself rounds.
            Pending::Convert { value, from, .. }
                if let (Class::X87(size), Class::X87(_)) = (self.class(from), class) =>
            {
                (self.push_x87(value, size), Check::None)
            }
            pending => (self.finish(pending), Check::None),
        };
        self.position = position;
        self.store(to, value, check, wanted)
    }

    fn store_in_place(&mut self, to: &Destination, operation: Operation) -> Option<Value> {
        let variable = to.place.direct().filter(|_| to.is_variable)?;
        self.operate_in_place(variable, operation).then_some(Value::Stored(variable))
    }

    /// Gives what the place then holds, if that is `wanted`.
    fn store(&mut self, to: &Destination, value: Value, check: Check, wanted: bool) -> Value {
        let class = self.class(to.ty);
        let memory = self.memory(&to.place);
        if let Some(bits) = to.place.bits {
            let value = self.settle(value, class);
            self.store_bits(memory, bits, value, class);
            return if wanted {
                self.cut_to_width(value, bits.width, class)
            } else {
                Value::Nothing
            };
        }
        let value = if wanted { self.settle(value, class) } else { value };
        self.put(memory, value, class, check);
        match value {
            _ if !wanted => Value::Nothing,
            Value::Pushed(_) => self.fetch(memory, class, Check::None),
            Value::Constant(number) => Value::Constant(class.wrap(number)),
            _ => value,
        }
    }

    pub(super) fn update(&mut self, update: &Update, wanted: bool) -> Value {
        let Update { place: target, op, operand, operation: ty, postfix } = update;
        let (class, keeps_old) = (self.class(target.ty), wanted && *postfix);
        // gcc evaluates an operand with effects first, and a variable last.
        let goes_first =
            has_effects(operand) || op.is_commutative() && self.goes_second(target, operand, false);
        let early = goes_first.then(|| {
            let value = self.value(operand);
            self.keep_across(value, operand.ty, target)
        });
        let mut place = self.place(target);
        self.position = target.extent.start;
        let old = match self.plain_variable(target) {
            Some(variable) if !keeps_old => Value::Stored(variable),
            _ => self.load(&place, class, Check::None),
        };
        let working = if keeps_old && old.is_pushed() { self.x87_duplicate() } else { old };
        let left = self.cast(working, target.ty, *ty);
        let waiting = u32::from(left.is_pushed());
        self.x87_waiting += waiting;
        let right = early.unwrap_or_else(|| self.value(operand));
        if !postfix && !target.is_variable() && !has_effects(target) {
            // And it finds such a place a second time.
            place = self.place(target);
        }
        self.x87_waiting -= waiting;

        self.position = target.extent.start;
        let to = Destination { place, ty: target.ty, is_variable: target.is_variable() };
        let operation = Operation::of_source(*op, left, right, self.class(*ty));
        if operation.class.size() == class.size()
            && let Some(new) = self.store_in_place(&to, operation)
        {
            return new;
        }
        let result = self.binary(operation);
        let new = match (operation.class, class) {
            (Class::X87(_), Class::X87(_)) => result,
            _ => self.cast(result, *ty, target.ty),
        };
        let variable = self.plain_variable(target);
        let new = self.store(&to, new, Check::None, wanted && !postfix && variable.is_none());
        if keeps_old { old } else { variable.map_or(new, Value::Stored) }
    }

    fn assign_record(&mut self, target: &Expr, source: &Expr) -> Place {
        if let ExprKind::Call { callee, arguments } = &source.kind
            && !may_call(target)
        {
            let call = self.prepare_call(callee, arguments);
            let place = self.place(target);
            self.position = source.extent.start;
            // The callee may fill its result early, so nothing that it can see may lie there.
            let hidden = matches!(target.kind, ExprKind::Local(id) if !self.function.local(id).address_taken);
            if hidden || !call.returns_in_memory() {
                self.finish_call(call, Some(&place));
            } else {
                let pinned = match place.direct() {
                    Some(_) => place.clone(),
                    None => Place::through(self.address(&place, None)),
                };
                let temporary = Place::slot(self.scratch_slot(source.ty));
                self.finish_call(call, Some(&temporary));
                self.copy_bytes(&pinned, &temporary, self.types.size(target.ty));
            }
            return place;
        }
        let (from, place) = (self.place(source), self.place(target));
        self.position = target.extent.start;
        self.copy_bytes(&place, &from, self.types.size(target.ty));
        place
    }

    /// Makes a struct's value in a place that `source` cannot see.
    pub(super) fn record_into(&mut self, place: &Place, source: &Expr) {
        if let ExprKind::Call { callee, arguments } = &source.kind {
            let call = self.prepare_call(callee, arguments);
            self.position = source.extent.start;
            self.finish_call(call, Some(place));
        } else {
            let from = self.place(source);
            self.copy_bytes(place, &from, self.types.size(source.ty));
        }
    }

    /// Where the value of a struct expression that names no object lies.
    pub(super) fn record_value(&mut self, expr: &Expr) -> Place {
        match &expr.kind {
            ExprKind::Assign { place, value } => return self.assign_record(place, value),
            ExprKind::Builtin(Builtin::VaArg(list)) => return self.next_argument(list, expr.ty),
            ExprKind::Convert(same) => return self.place(same),
            ExprKind::Comma(first, second) => {
                self.discard(first);
                return self.place(second);
            }
            _ => {}
        }
        let temporary = Place::slot(self.record_slot(expr.ty));
        match &expr.kind {
            ExprKind::Conditional { condition, then, otherwise } => {
                self.either(condition, then, otherwise, |this, it| {
                    this.record_into(&temporary, it)
                });
            }
            ExprKind::Statements(block, last) => self.block_within_expression(block, &mut |this| {
                last.iter().for_each(|last| this.record_into(&temporary, last));
            }),
            ExprKind::Call { .. } => self.record_into(&temporary, expr),
            other => unreachable!("{other:?} has no struct as its value"),
        }
        temporary
    }
}
