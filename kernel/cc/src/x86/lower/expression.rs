//! Expressions, each in two steps: its operands, and then its own operation.
//!
//! gcc finds the place on the left of `=` between those two steps of the right side.

use iced_x86::Mnemonic;
use program::types::TypeId;

use super::Lowering;
use super::call::Call;
use super::place::Place;
use super::value::{Class, Value};
use crate::backend::reach::narrowed_size;
use crate::tree::walk::has_effects;
use crate::tree::{BinaryOp, Builtin, Expr, ExprKind, UnaryOp};
use crate::x86::code::{Anchor, Check};

/// An operation whose operands are ready.
pub enum Pending<'unit> {
    Done(Value),
    Load(Place, Class),
    Binary(Operation),
    Convert {
        value: Value,
        from: TypeId,
        to: TypeId,
    },
    /// To gcc, a conversion between pointers is no operation.
    Retype {
        pointer: Box<Pending<'unit>>,
        from: TypeId,
        to: TypeId,
    },
    Call(Call<'unit>),
}

#[derive(Clone, Copy)]
pub struct Operation {
    pub op: BinaryOp,
    pub left: Value,
    pub right: Value,
    pub class: Class,
    /// [`Check::Signed`] if it is the source's own operator on a signed type.
    pub check: Check,
}

impl Operation {
    pub fn of_source(op: BinaryOp, left: Value, right: Value, class: Class) -> Operation {
        let check = if class.is_signed() { Check::Signed } else { Check::None };
        Operation { op, left, right, class, check }
    }
}

impl Pending<'_> {
    pub fn uses_x87_stack(&self) -> bool {
        match self {
            Pending::Done(value) | Pending::Convert { value, .. } => value.is_pushed(),
            Pending::Binary(operation) => operation.left.is_pushed() || operation.right.is_pushed(),
            Pending::Call(call) => call.uses_x87_stack(),
            Pending::Retype { pointer, .. } => pointer.uses_x87_stack(),
            Pending::Load(..) => false,
        }
    }
}

impl<'unit> Lowering<'_, 'unit> {
    /// Of a scalar or void expression.
    pub(super) fn value(&mut self, expr: &Expr) -> Value {
        let pending = self.prepare(expr);
        self.position = expr.extent.start;
        self.finish(pending)
    }

    pub(super) fn prepare(&mut self, expr: &Expr) -> Pending<'unit> {
        let class = self.class(expr.ty);
        match &expr.kind {
            ExprKind::Call { callee, arguments } => match self.magnitude(expr, callee, arguments) {
                Some(value) => Pending::Done(value),
                None => Pending::Call(self.prepare_call(callee, arguments)),
            },
            _ if class == Class::Other => {
                self.discard(expr);
                Pending::Done(Value::Nothing)
            }
            _ if let Some(slot) = self.plain_variable(expr) => Pending::Done(Value::Stored(slot)),
            _ if expr.is_place() => Pending::Load(self.place(expr), class),
            ExprKind::Builtin(Builtin::VaArg(list)) => {
                Pending::Load(self.next_argument(list, expr.ty), class)
            }
            ExprKind::Convert(operand)
                if self.types.is_pointer(expr.ty) && self.types.is_pointer(operand.ty) =>
            {
                Pending::Retype {
                    pointer: Box::new(self.prepare(operand)),
                    from: operand.ty,
                    to: expr.ty,
                }
            }
            ExprKind::Convert(operand) if !self.types.is_bool(expr.ty) => {
                Pending::Convert { value: self.value(operand), from: operand.ty, to: expr.ty }
            }
            ExprKind::Binary(op, left, right) => {
                let swap = op.is_commutative() && self.goes_second(left, right, false);
                let (left, right) = if swap { (right, left) } else { (left, right) };
                let (left, right) = self.operands(left, right);
                Pending::Binary(Operation::of_source(*op, left, right, class))
            }
            ExprKind::Offset { pointer, bytes, subtract } => {
                let left = self.value(pointer);
                let right = self.offset_of_neighbour(bytes).unwrap_or_else(|| self.value(bytes));
                if let (Value::Address(_), Value::Constant(_), false) = (left, right, subtract) {
                    return Pending::Done(self.offset_pointer(left, right));
                }
                let op = if *subtract { BinaryOp::Subtract } else { BinaryOp::Add };
                Pending::Binary(Operation::of_source(op, left, right, class))
            }
            _ => Pending::Done(self.whole_value(expr, class)),
        }
    }

    pub(super) fn finish(&mut self, pending: Pending) -> Value {
        match pending {
            Pending::Done(value) => value,
            Pending::Load(place, class) => self.load(&place, class, Check::None),
            Pending::Binary(operation) => self.binary(operation),
            Pending::Convert { value, from, to } => self.cast(value, from, to),
            Pending::Retype { pointer, from, to } => {
                let pointer = self.finish(*pointer);
                self.cast(pointer, from, to)
            }
            Pending::Call(call) => self.finish_call(call, None),
        }
    }

    /// The kinds of expression that are not split in two steps.
    fn whole_value(&mut self, expr: &Expr, class: Class) -> Value {
        match &expr.kind {
            ExprKind::Integer(number) => Value::Constant(*number),
            ExprKind::Float(bits) => Value::Float(*bits),
            ExprKind::AddressOf(object) | ExprKind::Decay(object) => {
                let is_row_address = matches!(
                    (&expr.kind, &object.kind),
                    (ExprKind::AddressOf(_), ExprKind::Index { .. })
                );
                let reach = narrowed_size(self.types, object).filter(|_| !is_row_address);
                let place = self.place(object);
                self.address(&place, reach)
            }
            ExprKind::LabelAddress(label) => Value::at(Anchor::Label(self.source_label(*label))),
            ExprKind::Unary(op @ (UnaryOp::Negate | UnaryOp::Complement), operand) => {
                let operand = self.value(operand);
                self.position = expr.extent.start;
                self.unary(*op, operand, class)
            }
            ExprKind::Difference { left, right, stride } => {
                let (left, right) = self.operands(left, right);
                let stride = self.value(stride);
                self.pointer_difference(left, right, stride)
            }
            ExprKind::Conditional { condition, then, otherwise } => {
                if let Some(value) = self.extreme(condition, then, otherwise) {
                    return value;
                }
                let mut result = self.fresh(class);
                self.either(condition, then, otherwise, |this, branch| {
                    let value = this.value(branch);
                    this.set(result, value, class);
                });
                if result.is_pushed() {
                    result = self.newly_pushed();
                }
                result
            }
            ExprKind::Comma(first, second) => {
                self.discard(first);
                self.value(second)
            }
            ExprKind::Assign { place, value } => self.assign(place, value, true),
            ExprKind::Update(update) => self.update(update, true),
            ExprKind::Statements(block, last) => {
                let mut result = Value::Nothing;
                self.block_within_expression(block, &mut |this| {
                    result = last.as_ref().map_or(Value::Nothing, |last| this.value(last));
                    result = this.settle(result, class);
                });
                result
            }
            ExprKind::Builtin(builtin) => self.builtin(builtin),
            _ => self.truth_value(expr),
        }
    }

    /// Evaluates an expression of any type for its effects alone.
    pub(super) fn discard(&mut self, expr: &Expr) {
        match &expr.kind {
            ExprKind::Assign { place, value } => {
                self.assign(place, value, false);
            }
            ExprKind::Update(update) => {
                self.update(update, false);
            }
            ExprKind::Call { callee, arguments } => self.call_for_effects(expr, callee, arguments),
            _ if !has_effects(expr) => {}
            ExprKind::Convert(operand) => self.discard(operand),
            ExprKind::Comma(first, second) => {
                self.discard(first);
                self.discard(second);
            }
            ExprKind::Conditional { condition, then, otherwise } => {
                self.either(condition, then, otherwise, Self::discard);
            }
            ExprKind::And(first, second) | ExprKind::Or(first, second) => {
                let end = self.label();
                self.branch(first, matches!(expr.kind, ExprKind::Or(..)), end);
                self.discard(second);
                self.bind(end);
            }
            ExprKind::Statements(block, last) => {
                self.block_within_expression(block, &mut |this| {
                    last.iter().for_each(|it| this.discard(it))
                });
            }
            ExprKind::Builtin(builtin) if self.types.is_void(expr.ty) => {
                self.builtin(builtin);
            }
            _ if self.class(expr.ty) == Class::Other => {
                self.place(expr);
            }
            _ => {
                let value = match self.prepare(expr) {
                    Pending::Load(_, _) if !expr.ty.is_volatile() => return,
                    Pending::Load(place, class) => self.load(&place, class, Check::Copy),
                    pending => self.finish(pending),
                };
                self.drop_value(value);
            }
        }
    }

    /// Evaluates one of two expressions with `take`.
    pub(super) fn either(
        &mut self,
        condition: &Expr,
        then: &Expr,
        otherwise: &Expr,
        mut take: impl FnMut(&mut Self, &Expr),
    ) {
        // gcc puts a constant, or else a variable, in the second arm.
        let swap = self.goes_second(then, otherwise, false) && self.is_invertible(condition);
        let (then, otherwise) = if swap { (otherwise, then) } else { (then, otherwise) };
        let (other, end) = (self.label(), self.label());
        self.branch(condition, swap, other);
        take(self, then);
        self.jump(end);
        self.bind(other);
        take(self, otherwise);
        self.bind(end);
    }

    /// Evaluates both, in order.
    pub(super) fn operands(&mut self, left: &Expr, right: &Expr) -> (Value, Value) {
        let first = self.value(left);
        let first = self.keep_across(first, left.ty, right);
        let waiting = u32::from(first.is_pushed());
        self.x87_waiting += waiting;
        let second = self.value(right);
        self.x87_waiting -= waiting;
        (first, second)
    }

    /// Where the order does not change the result, gcc puts a constant last, and before that a
    /// variable. So in `total + f()` it reads `total` after the call.
    pub(super) fn goes_second(&self, left: &Expr, right: &Expr, sign_matters: bool) -> bool {
        let rank = |mut expr: &Expr| {
            while let ExprKind::Convert(inner) = &expr.kind
                && let (from, to) = (self.class(inner.ty), self.class(expr.ty))
                && (from == to
                    || !sign_matters
                        && from.is_integer()
                        && to.is_integer()
                        && from.size() == to.size())
            {
                expr = inner;
            }
            match expr.kind {
                ExprKind::Integer(_) | ExprKind::Float(_) => 2,
                ExprKind::Local(_) | ExprKind::Global(_) => 1,
                _ => 0,
            }
        };
        rank(left) > rank(right)
    }

    pub(super) fn binary(&mut self, operation: Operation) -> Value {
        match operation.class {
            Class::Pair { .. } => self.pair_binary(operation),
            Class::Sse(size) => self.sse_binary(operation, size),
            Class::X87(size) => self.x87_binary(operation, size),
            _ => self.integer_binary(operation),
        }
    }

    /// An operation of the compiler's own, which may wrap round.
    pub(super) fn wrapping(
        &mut self,
        op: BinaryOp,
        left: Value,
        right: Value,
        class: Class,
    ) -> Value {
        self.binary(Operation { op, left, right, class, check: Check::None })
    }

    fn unary(&mut self, op: UnaryOp, operand: Value, class: Class) -> Value {
        match class {
            Class::Pair { signed } => self.pair_unary(op, operand, signed),
            Class::Sse(size) => self.sse_negate(operand, size),
            Class::X87(size) => self.x87_unary(Mnemonic::Fchs, operand, size),
            _ => self.integer_unary(op, operand, class),
        }
    }
}
