//! Conditions as branches.

use asm::Label;
use program::cs107::{Condition, Domain, Opcode, Width};
use program::types::TypeId;

use super::function::{Generator, Operand};
use crate::tree::{Comparison, Expr, ExprKind, UnaryOp};

fn condition(comparison: Comparison) -> Condition {
    match comparison {
        Comparison::Equal => Condition::Equal,
        Comparison::NotEqual => Condition::NotEqual,
        Comparison::Less => Condition::Less,
        Comparison::LessOrEqual => Condition::LessOrEqual,
        Comparison::Greater => Condition::Greater,
        Comparison::GreaterOrEqual => Condition::GreaterOrEqual,
    }
}

impl Generator<'_, '_> {
    /// Goes to `target` if the expression's truth is `wanted`.
    pub fn branch(&mut self, expr: &Expr, wanted: bool, target: Label) {
        match &expr.kind {
            ExprKind::Integer(value) if (*value != 0) == wanted => self.jump(target),
            ExprKind::Integer(_) => {}
            ExprKind::Unary(UnaryOp::Not, operand) => self.branch(operand, !wanted, target),
            ExprKind::And(left, right) | ExprKind::Or(left, right) => {
                let deciding = matches!(expr.kind, ExprKind::Or(..));
                let skip = self.output.builder.label();
                self.branch(left, deciding, if deciding == wanted { target } else { skip });
                self.branch(right, wanted, target);
                self.bind(skip);
            }
            ExprKind::Compare(comparison, left, right) => {
                let are_floats = self.is_really_float(left) && self.is_really_float(right);
                let operands = self.pair(
                    left,
                    right,
                    if are_floats { Self::float_value } else { Self::value },
                );
                self.compare(condition(*comparison), left.ty, operands, wanted, target);
            }
            _ => {
                let operands = (self.value(expr), Operand::ZERO);
                self.compare(Condition::NotEqual, expr.ty, operands, wanted, target);
            }
        }
    }

    /// Uses up the operands.
    pub fn compare(
        &mut self,
        condition: Condition,
        ty: TypeId,
        (a, b): (Operand, Operand),
        wanted: bool,
        target: Label,
    ) {
        let is_equality = matches!(condition, Condition::Equal | Condition::NotEqual);
        let domain = match self.domain(ty) {
            Domain::Unsigned if is_equality => Domain::Plain,
            domain => domain,
        };
        if !wanted && domain == Domain::Float && !is_equality {
            // With a NaN, neither a comparison nor its opposite holds.
            self.emit(Opcode::Branch(condition, domain), a, b, Operand::Relative(8));
            self.jump(target);
            self.here();
        } else {
            let condition = if wanted { condition } else { condition.opposite() };
            self.emit(Opcode::Branch(condition, domain), a, b, Operand::Address(target.into()));
        }
        self.release(a);
        self.release(b);
    }

    pub fn choose<T>(
        &mut self,
        condition: &Expr,
        arms: [&T; 2],
        mut work: impl FnMut(&mut Self, &T),
    ) {
        let (otherwise, end) = (self.output.builder.label(), self.output.builder.label());
        self.branch(condition, false, otherwise);
        work(self, arms[0]);
        let joins = self.is_reachable;
        if joins {
            self.jump(end);
        }
        self.bind(otherwise);
        work(self, arms[1]);
        if joins {
            self.bind(end);
        }
    }

    pub fn truth(&mut self, expr: &Expr) -> Operand {
        self.zero_or_one(|this, if_false| this.branch(expr, false, if_false))
    }

    pub fn is_not_zero(&mut self, value: Operand, ty: TypeId) -> Operand {
        self.zero_or_one(|this, if_false| {
            this.compare(Condition::NotEqual, ty, (value, Operand::ZERO), false, if_false);
        })
    }

    fn zero_or_one(&mut self, test: impl FnOnce(&mut Self, Label)) -> Operand {
        let if_false = self.output.builder.label();
        test(self, if_false);
        let result = self.fresh();
        self.emit(Opcode::Move(Width::Word), result, 0, 1);
        self.emit(Opcode::Jump, 0, 0, Operand::Relative(8));
        self.bind(if_false);
        self.emit(Opcode::Move(Width::Word), result, 0, 0);
        self.here();
        result.into()
    }
}
