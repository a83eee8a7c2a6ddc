//! Comparisons, and jumps on the truth of an expression.

use asm::Label;
use iced_x86::Mnemonic;

use super::Lowering;
use super::value::{Class, Value};
use crate::tree::{BinaryOp, Comparison, Expr, ExprKind, UnaryOp};
use crate::x86::code::{Condition, Form, Operand};

/// How the flags tell that something is true.
#[derive(Clone, Copy)]
pub enum Flags {
    Holds(Condition),
    /// Floating values are equal, which a NaN never is; or the opposite.
    FloatsEqual(bool),
}

impl Flags {
    fn opposite(self) -> Flags {
        match self {
            Flags::Holds(condition) => Flags::Holds(condition.opposite()),
            Flags::FloatsEqual(equal) => Flags::FloatsEqual(!equal),
        }
    }
}

fn mirrored(comparison: Comparison) -> Comparison {
    use Comparison::*;
    match comparison {
        Less => Greater,
        Greater => Less,
        LessOrEqual => GreaterOrEqual,
        GreaterOrEqual => LessOrEqual,
        same => same,
    }
}

fn condition(comparison: Comparison, signed: bool) -> Condition {
    match (comparison, signed) {
        (Comparison::Equal, _) => Condition::Equal,
        (Comparison::NotEqual, _) => Condition::NotEqual,
        (Comparison::Less, true) => Condition::Less,
        (Comparison::Less, false) => Condition::Below,
        (Comparison::Greater, true) => Condition::Greater,
        (Comparison::Greater, false) => Condition::Above,
        (Comparison::GreaterOrEqual, _) => condition(Comparison::Less, signed).opposite(),
        (Comparison::LessOrEqual, _) => condition(Comparison::Greater, signed).opposite(),
    }
}

/// gcc brings a bound nearer to zero where it can: `i < 10` becomes `i <= 9`.
fn towards_zero(comparison: Comparison, bound: i64, signed: bool) -> (Comparison, i64) {
    use Comparison::*;
    match comparison {
        Less if bound > 0 => (LessOrEqual, bound - 1),
        GreaterOrEqual if bound > 0 => (Greater, bound - 1),
        LessOrEqual if signed && bound < 0 => (Less, bound + 1),
        Greater if signed && bound < 0 => (GreaterOrEqual, bound + 1),
        _ => (comparison, bound),
    }
}

impl Lowering<'_, '_> {
    /// Jumps if the expression's truth is `when`.
    pub(super) fn branch(&mut self, expr: &Expr, when: bool, target: Label) {
        match &expr.kind {
            ExprKind::Integer(number) => {
                if (*number != 0) == when {
                    self.jump(target);
                }
            }
            ExprKind::Unary(UnaryOp::Not, operand) => self.branch(operand, !when, target),
            ExprKind::Convert(operand) if self.keeps_truth(operand, expr) => {
                self.branch(operand, when, target);
            }
            ExprKind::And(first, second) | ExprKind::Or(first, second) => {
                let decisive = matches!(expr.kind, ExprKind::Or(..));
                let skip = (decisive != when).then(|| self.label());
                self.branch(first, decisive, skip.unwrap_or(target));
                self.branch(second, when, target);
                skip.into_iter().for_each(|skip| self.bind(skip));
            }
            _ => {
                let flags = self.flags(expr);
                self.jump_on(if when { flags } else { flags.opposite() }, target);
            }
        }
    }

    pub(super) fn jump_on(&mut self, flags: Flags, target: Label) {
        match flags {
            Flags::Holds(condition) => self.jump_if(condition, target),
            Flags::FloatsEqual(false) => {
                self.jump_if(Condition::Parity, target);
                self.jump_if(Condition::NotEqual, target);
            }
            Flags::FloatsEqual(true) => {
                let unordered = self.label();
                self.jump_if(Condition::Parity, unordered);
                self.jump_if(Condition::Equal, target);
                self.bind(unordered);
            }
        }
    }

    /// 1 or 0, for a comparison, a logical operator or a conversion to `_Bool`.
    pub(super) fn truth_value(&mut self, expr: &Expr) -> Value {
        if !matches!(expr.kind, ExprKind::And(..) | ExprKind::Or(..)) {
            let flags = self.flags(expr);
            return self.flags_value(flags);
        }
        let (result, other, end) = (self.general(), self.label(), self.label());
        self.branch(expr, false, other);
        self.mov(result.sized(4), Operand::Immediate(1));
        self.jump(end);
        self.bind(other);
        self.mov(result.sized(4), Operand::Immediate(0));
        self.bind(end);
        Value::Register(result)
    }

    pub(super) fn flags_value(&mut self, flags: Flags) -> Value {
        let mut set = |condition: Condition| {
            let byte = self.general();
            self.op(Form::Define, condition.set(), &[byte.sized(1)]);
            byte.sized(1)
        };
        let byte = match flags {
            Flags::Holds(condition) => set(condition),
            Flags::FloatsEqual(equal) => {
                let (mnemonic, byte, other) = if equal {
                    (Mnemonic::And, set(Condition::Equal), set(Condition::NoParity))
                } else {
                    (Mnemonic::Or, set(Condition::NotEqual), set(Condition::Parity))
                };
                self.modify(mnemonic, &[byte, other]);
                byte
            }
        };
        Value::Register(self.define(Mnemonic::Movzx, 4, byte))
    }

    /// An order between floating values has no opposite, because of NaNs.
    pub(super) fn is_invertible(&self, condition: &Expr) -> bool {
        !matches!(&condition.kind, ExprKind::Compare(_, left, _) if self.types.float(left.ty).is_some())
    }

    fn keeps_truth(&self, operand: &Expr, converted: &Expr) -> bool {
        let (from, to) = (self.class(operand.ty), self.class(converted.ty));
        self.types.is_bool(converted.ty)
            || from.is_integer() && to.is_integer() && from.size() <= to.size()
    }

    fn flags(&mut self, expr: &Expr) -> Flags {
        match &expr.kind {
            ExprKind::Unary(UnaryOp::Not, operand) => self.flags(operand).opposite(),
            ExprKind::Convert(operand) if self.keeps_truth(operand, expr) => self.flags(operand),
            ExprKind::Compare(comparison, left, right) if self.goes_second(left, right, true) => {
                self.comparison(mirrored(*comparison), right, left, expr)
            }
            ExprKind::Compare(comparison, left, right) => {
                self.comparison(*comparison, left, right, expr)
            }
            // Whether a remainder of a power of two is zero shows in the low bits.
            ExprKind::Binary(BinaryOp::Remainder, dividend, divisor)
                if let Some(power @ 1..) = divisor.as_integer()
                    && power.count_ones() == 1 =>
            {
                let (dividend, class) = (self.value(dividend), self.class(expr.ty));
                let bits =
                    self.wrapping(BinaryOp::And, dividend, Value::Constant(power - 1), class);
                self.test(bits, class)
            }
            _ => {
                let value = self.value(expr);
                self.test(value, self.class(expr.ty))
            }
        }
    }

    fn comparison(
        &mut self,
        comparison: Comparison,
        left: &Expr,
        right: &Expr,
        whole: &Expr,
    ) -> Flags {
        match (comparison, right.as_integer()) {
            (Comparison::NotEqual, Some(0)) => return self.flags(left),
            (Comparison::Equal, Some(0)) => return self.flags(left).opposite(),
            _ => {}
        }
        let (left, right) = self.narrowed(left, right).unwrap_or((left, right));
        let class = self.class(left.ty);
        let (left, right) = self.operands(left, right);
        self.position = whole.extent.start;
        self.compare(comparison, left, right, class)
    }

    /// The operands before their promotion, if comparing those gives the same answer.
    fn narrowed<'e>(&self, left: &'e Expr, right: &'e Expr) -> Option<(&'e Expr, &'e Expr)> {
        let unpromoted = |expr: &'e Expr| {
            let ExprKind::Convert(inner) = &expr.kind else { return None };
            let (from, to) = (self.class(inner.ty), self.class(expr.ty));
            let widens = from.is_integer() && to.is_integer() && from.size() < to.size();
            (widens && (to.is_signed() || !from.is_signed()) && self.types.is_integer(inner.ty))
                .then_some((&**inner, from))
        };
        let (left, class) = unpromoted(left)?;
        match right.as_integer() {
            Some(number) => (class.wrap(number) == number).then_some((left, right)),
            None => unpromoted(right).filter(|it| it.1 == class).map(|it| (left, it.0)),
        }
    }

    /// Whether a value is not zero.
    pub(super) fn test(&mut self, value: Value, class: Class) -> Flags {
        let zero = if class.is_integer() { Value::Constant(0) } else { Value::Float(0) };
        self.compare(Comparison::NotEqual, value, zero, class)
    }

    pub(super) fn compare(
        &mut self,
        comparison: Comparison,
        left: Value,
        right: Value,
        class: Class,
    ) -> Flags {
        use Comparison::*;
        match class {
            Class::Integer { size, signed } => {
                return Flags::Holds(self.integer_compare(comparison, left, right, size, signed));
            }
            Class::Pair { signed } => {
                return Flags::Holds(self.pair_compare(comparison, left, right, signed));
            }
            _ => {}
        }
        // A NaN sets the flags of "below", so only "above" may be asked.
        if matches!(comparison, Less | LessOrEqual) {
            return self.compare(mirrored(comparison), right, left, class);
        }
        let quiet = matches!(comparison, Equal | NotEqual);
        match class {
            Class::Sse(size) => self.sse_compare(left, right, size, quiet),
            _ => self.x87_compare(left, right, class.size(), quiet),
        }
        if quiet {
            Flags::FloatsEqual(comparison == Equal)
        } else {
            Flags::Holds(condition(comparison, false))
        }
    }

    fn integer_compare(
        &mut self,
        mut comparison: Comparison,
        left: Value,
        mut right: Value,
        size: u8,
        signed: bool,
    ) -> Condition {
        if matches!((left, right), (Value::Register(_), Value::Stored(_))) {
            return self.integer_compare(mirrored(comparison), right, left, size, signed);
        }
        if let Value::Constant(bound) = &mut right {
            (comparison, *bound) = towards_zero(comparison, *bound, signed);
        }
        let left = match right {
            Value::Stored(_) => self.register(left, size).sized(size),
            _ => self.register_or_memory(left, size),
        };
        match self.operand(right, size) {
            Operand::Immediate(0) if !left.is_memory() => self.read(Mnemonic::Test, &[left, left]),
            right => self.read(Mnemonic::Cmp, &[left, right]),
        };
        match (condition(comparison, signed), right) {
            (Condition::Less, Value::Constant(0)) => Condition::Sign,
            (Condition::GreaterOrEqual, Value::Constant(0)) => Condition::NoSign,
            (condition, _) => condition,
        }
    }
}
