//! Expressions whose value fits in a register.

use program::Mark;
use program::cs107::{Domain, Opcode, Operator, Register};
use program::types::TypeId;

use super::analysis::is_pure;
use super::function::{Generator, Operand};
use super::place::split_constant;
use crate::tree::walk::{has_effects, may_call};
use crate::tree::{BinaryOp, Expr, ExprKind, UnaryOp, Update};

fn operator(op: BinaryOp) -> Operator {
    match op {
        BinaryOp::Add => Operator::Add,
        BinaryOp::Subtract => Operator::Subtract,
        BinaryOp::Multiply => Operator::Multiply,
        BinaryOp::Divide => Operator::Divide,
        BinaryOp::Remainder => Operator::Remainder,
        BinaryOp::And => Operator::And,
        BinaryOp::Or => Operator::Or,
        BinaryOp::Xor => Operator::Xor,
        BinaryOp::ShiftLeft => Operator::ShiftLeft,
        BinaryOp::ShiftRight => Operator::ShiftRight,
    }
}

impl Generator<'_, '_> {
    pub fn discard(&mut self, expr: &Expr) {
        match &expr.kind {
            ExprKind::Convert(inner) if self.types.is_void(expr.ty) => self.discard(inner),
            ExprKind::Comma(first, second) => {
                [first, second].iter().for_each(|it| self.discard(it))
            }
            ExprKind::Conditional { condition, then, otherwise } => {
                self.choose(condition, [&**then, otherwise], Self::discard);
            }
            ExprKind::Statements(block, value) => {
                self.block(block, |this| value.iter().for_each(|value| this.discard(value)));
            }
            _ if !has_effects(expr) && (!expr.is_place() || !self.types.is_scalar(expr.ty)) => {}
            _ if expr.is_place() || self.is_aggregate(expr.ty) => {
                let place = self.locate(expr, false);
                if self.types.is_scalar(expr.ty) && expr.is_place() && !expr.is_variable() {
                    self.mark(Mark::Copy);
                    let unused = self.load(place.with_bits(None), TypeId::CHAR);
                    self.release(unused);
                }
                self.release_place(place);
            }
            _ => {
                let value = match &expr.kind {
                    ExprKind::Assign { place, value } => self.assign(place, value, false),
                    ExprKind::Update(update) => self.update(expr, update, false),
                    _ => self.value(expr),
                };
                self.release(value);
            }
        }
    }

    /// A constant, or a register that the caller must release. Narrow types are fully extended.
    pub fn value(&mut self, expr: &Expr) -> Operand {
        if self.types.size(expr.ty) > 4 {
            return self.refuse_wide(expr);
        }
        if self.is_crowded() {
            return self.with_registers_saved(|this| [this.value(expr)])[0];
        }
        match &expr.kind {
            ExprKind::Integer(value) => Operand::Integer(*value as i32),
            ExprKind::Float(bits) => Operand::Float(f32::from_bits(*bits as u32)),
            ExprKind::Local(_)
            | ExprKind::Global(_)
            | ExprKind::Deref(_)
            | ExprKind::Index { .. }
            | ExprKind::Member { .. }
            | ExprKind::CompoundLiteral(..) => self.read(expr, false),
            ExprKind::AddressOf(place) => {
                let place = self.locate(place, false);
                self.address(place)
            }
            ExprKind::Decay(array) => self.decay(array, 0),
            ExprKind::LabelAddress(label) => Operand::Address(self.label(*label).into()),
            ExprKind::Convert(from) => self.conversion(expr, from),
            ExprKind::Unary(UnaryOp::Negate, operand) if self.types.is_integer(expr.ty) => {
                let value = self.value(operand);
                self.operate(BinaryOp::Subtract, expr.ty, Operand::ZERO, value)
            }
            ExprKind::Unary(op @ (UnaryOp::Negate | UnaryOp::Complement), operand) => {
                let value = self.value(operand);
                self.compute(
                    Operator::Xor,
                    value,
                    if *op == UnaryOp::Negate { i32::MIN } else { -1 },
                )
            }
            ExprKind::Unary(UnaryOp::Not, _)
            | ExprKind::Compare(..)
            | ExprKind::And(..)
            | ExprKind::Or(..) => self.truth(expr),
            ExprKind::Binary(op, left, right) => {
                // gcc reads a global after a call beside it only if the operands may change places.
                let is_fixed = !op.is_commutative();
                let (a, b) = match is_fixed && left.is_variable() && !self.is_stable(left) {
                    true => (self.value(left), self.value(right)),
                    false => self.pair(left, right, Self::value),
                };
                // `RV = RV * R1`, as the course has it.
                let swaps = *op == BinaryOp::Multiply && b == Register::RV.into();
                let (a, b) = if swaps { (b, a) } else { (a, b) };
                self.operate(*op, expr.ty, a, b)
            }
            ExprKind::Offset { pointer, bytes, subtract } => match split_constant(expr) {
                (Expr { kind: ExprKind::Decay(array), .. }, bytes) => self.decay(array, bytes),
                _ => {
                    let (a, b) = self.pair(pointer, bytes, Self::value);
                    let op = if *subtract { BinaryOp::Subtract } else { BinaryOp::Add };
                    self.operate(op, expr.ty, a, b)
                }
            },
            ExprKind::Difference { left, right, stride } => {
                let (a, b) = self.pair(left, right, Self::value);
                let bytes = self.compute(Operator::Subtract, a, b);
                match self.value(stride) {
                    Operand::Integer(1) => bytes,
                    stride => self.compute(Operator::Divide, bytes, stride),
                }
            }
            ExprKind::Conditional { condition, then, otherwise } => {
                let result = self.fresh();
                self.release(result);
                self.choose(condition, [then, otherwise], |this, arm| {
                    let value = this.value(arm);
                    this.move_to(result, value);
                    this.release(result);
                });
                self.claim(result).into()
            }
            ExprKind::Comma(first, second) => {
                self.discard(first);
                self.value(second)
            }
            ExprKind::Assign { place, value } => self.assign(place, value, true),
            ExprKind::Update(update) => self.update(expr, update, true),
            ExprKind::Call { callee, arguments } => self.call_for_value(callee, arguments),
            ExprKind::Statements(block, value) => self.block(block, |this| {
                value.as_ref().map_or(Operand::ZERO, |value| this.value(value))
            }),
            ExprKind::Builtin(builtin) => self.builtin(expr, builtin),
        }
    }

    fn read(&mut self, expr: &Expr, is_copy: bool) -> Operand {
        let place = self.place(expr);
        if place.bits.is_none() {
            // The value may as well replace the pointer to it.
            self.release_place(place);
        }
        if is_copy {
            self.mark(Mark::Copy);
        }
        let value = self.load(place, expr.ty);
        if place.bits.is_some() {
            self.release_place(place);
        }
        value
    }

    /// Two operands, left first; but one that a call in the other cannot change goes after it.
    pub fn pair(
        &mut self,
        left: &Expr,
        right: &Expr,
        evaluate: fn(&mut Self, &Expr) -> Operand,
    ) -> (Operand, Operand) {
        if !is_pure(right) && (left.is_variable() || self.is_stable(left)) {
            let b = evaluate(self, right);
            return (evaluate(self, left), b);
        }
        let a = evaluate(self, left);
        if a != Register::RV.into() || !may_call(right) {
            return (a, evaluate(self, right));
        }
        // The second call needs RV for its own result.
        let slot = self.keep(Register::RV);
        self.release(a);
        let (b, a) = (evaluate(self, right), self.fresh());
        self.restore(a, slot);
        (a.into(), b)
    }

    pub fn domain(&self, ty: TypeId) -> Domain {
        match self.types.float(ty) {
            Some(_) => Domain::Float,
            None if self.types.is_signed(ty) => Domain::Plain,
            None => Domain::Unsigned,
        }
    }

    pub fn operate(&mut self, op: BinaryOp, ty: TypeId, a: Operand, b: Operand) -> Operand {
        use BinaryOp::{Add, Multiply, ShiftLeft, Subtract};
        if self.types.is_signed(ty) && matches!(op, Add | Subtract | Multiply | ShiftLeft) {
            self.mark(Mark::Signed);
        }
        let domain = Some(self.domain(ty)).filter(|&domain| operator(op).works_on(domain));
        self.produce(Opcode::Compute(operator(op), domain.unwrap_or(Domain::Plain)), a, b)
    }

    /// As `value`, but the high bytes may be wrong, since a narrow store drops them anyway.
    pub fn value_to_store(&mut self, expr: &Expr, is_copy: bool) -> Operand {
        match &expr.kind {
            ExprKind::Convert(from) if self.only_drops_bytes(from.ty, expr.ty) => {
                self.value_to_store(from, is_copy)
            }
            _ if is_copy && self.types.size(expr.ty) <= 4 => self.read(expr, true),
            _ => self.value(expr),
        }
    }

    fn assign(&mut self, target: &Expr, source: &Expr, is_used: bool) -> Operand {
        let is_whole = target.bit_field().is_none() && source.bit_field().is_none();
        let between_elements = source.is_place() && !source.is_variable() && !target.is_variable();
        let is_copy = !is_used && is_whole && (between_elements || self.is_bare_character(source));
        // gcc finds the place before it makes a call whose result goes straight there.
        let is_call = matches!(source.kind, ExprKind::Call { .. });
        let early = (is_call && !self.is_stable_place(target)).then(|| self.place(target));
        let value = if is_used { self.value(source) } else { self.value_to_store(source, is_copy) };
        let place = early.unwrap_or_else(|| self.place(target));
        if is_copy {
            self.mark(Mark::Copy);
        }
        self.store(place, target.ty, value);
        self.release_place(place);
        match place.bits {
            Some(bits) if is_used => self.cut_to_field(value, bits, target.ty),
            _ => value,
        }
    }

    fn update(&mut self, whole: &Expr, update: &Update, is_used: bool) -> Operand {
        let Update { place: target, op, operand, postfix, .. } = update;
        let mut operation = update.operation;
        let evaluate = if self.is_double(operation)
            && self.is_really_float(target)
            && self.is_really_float(operand)
        {
            operation = TypeId::FLOAT;
            Self::float_value
        } else if self.types.size(operation) > 4 {
            return self.refuse_wide_type(whole.extent, operation);
        } else {
            Self::value
        };
        let early = (!is_pure(operand)).then(|| evaluate(self, operand));
        let place = self.place(target);
        let old = self.load(place, target.ty);
        let kept = (is_used && *postfix).then(|| self.duplicate(old));
        let a = self.convert(old, target.ty, operation);
        let b = early.unwrap_or_else(|| evaluate(self, operand));
        let mut new = self.operate(*op, operation, a, b);
        let gives_new = is_used && !postfix;
        if gives_new || !self.only_drops_bytes(operation, target.ty) {
            new = self.convert(new, operation, target.ty);
        }
        self.store(place, target.ty, new);
        self.release_place(place);
        match (kept, place.bits) {
            (Some(old), _) => {
                self.release(new);
                old.into()
            }
            (None, Some(bits)) if gives_new => self.cut_to_field(new, bits, target.ty),
            (None, _) => new,
        }
    }
}
