//! C's operators on values that have been read.

use cc::fold;
use cc::tree::{BinaryOp, Comparison, UnaryOp};
use program::types::TypeId;

use super::evaluate::{Evaluated, Evaluator, truth};
use super::{ExpressionError, Operand};
use crate::value::Typed;

impl<'a> Evaluator<'a> {
    pub fn unary(&self, operator: UnaryOp, operand: Operand<'a>) -> Evaluated<'a> {
        let minus_one = Operand::Integer(-1, TypeId::INT);
        match operator {
            UnaryOp::Not => Ok(truth(!operand.is_true(self.context.machine)?)),
            UnaryOp::Negate => self.binary(BinaryOp::Multiply, operand, minus_one),
            UnaryOp::Complement => self.binary(BinaryOp::Xor, operand, minus_one),
        }
    }

    pub fn binary(
        &self,
        operator: BinaryOp,
        left: Operand<'a>,
        right: Operand<'a>,
    ) -> Evaluated<'a> {
        use BinaryOp::*;
        use Operand::{Float, Integer, Pointer};
        match (operator, left, right) {
            (Add, Pointer(target), Integer(count, _))
            | (Add, Integer(count, _), Pointer(target)) => Ok(self.moved(&target, count)),
            (Subtract, Pointer(target), Integer(count, _)) => {
                Ok(self.moved(&target, count.wrapping_neg()))
            }
            (Subtract, Pointer(to), Pointer(from)) => {
                let bytes = to.address.wrapping_sub(from.address) as i64;
                Ok(Integer(bytes.wrapping_div(to.size().max(1) as i64), self.types.ptrdiff_t()))
            }
            (_, left, right) => {
                let ty = match operator {
                    ShiftLeft | ShiftRight => self.types.promoted(self.number_type(&left)),
                    _ => self.types.common(self.number_type(&left), self.number_type(&right)),
                };
                let result = match (self.cast(left, ty)?, self.cast(right, ty)?) {
                    (Integer(left, _), Integer(right, _)) => {
                        let least = if operator.is_shift() { 0 } else { i128::MIN };
                        let exact = fold::combine(
                            operator,
                            self.widened(left, ty),
                            self.widened(right, ty).max(least),
                        );
                        Integer(exact.ok_or(ExpressionError::DivisionByZero)? as i64, ty)
                    }
                    (Float(left, _), Float(right, _))
                        if let Some(result) = real(operator, left, right) =>
                    {
                        Float(result, ty)
                    }
                    _ => return Err(self.wrong_type(ty, "given to this operator")),
                };
                self.cast(result, ty)
            }
        }
    }

    pub fn compare(
        &self,
        comparison: Comparison,
        left: Operand<'a>,
        right: Operand<'a>,
    ) -> Evaluated<'a> {
        let ty = self.types.common(self.number_type(&left), self.number_type(&right));
        let order = match (self.cast(left, ty)?, self.cast(right, ty)?) {
            (Operand::Integer(left, _), Operand::Integer(right, _)) => {
                Some(self.widened(left, ty).cmp(&self.widened(right, ty)))
            }
            (Operand::Float(left, _), Operand::Float(right, _)) => left.partial_cmp(&right),
            _ => None,
        };
        Ok(truth(fold::holds(comparison, order)))
    }

    /// A `void *`, such as `$rsp`, moves by bytes.
    fn moved(&self, target: &Typed<'a>, count: i64) -> Operand<'a> {
        let bytes = count.wrapping_mul(target.size().max(1) as i64);
        let mut moved = target.clone();
        moved.address = target.address.wrapping_add_signed(bytes);
        moved.address &= u64::MAX >> (64 - 8 * self.types.target().word());
        Operand::Pointer(moved)
    }

    /// A pointer counts as its address, so that `$rsp % 16` works.
    fn number_type(&self, operand: &Operand) -> TypeId {
        match operand {
            Operand::Integer(_, ty) | Operand::Float(_, ty) => *ty,
            Operand::Pointer(_) | Operand::Object(_) => self.types.size_t(),
        }
    }

    fn widened(&self, number: i64, ty: TypeId) -> i128 {
        self.types.integer(ty).map_or((number as u64).into(), |kind| fold::exact(number, kind))
    }
}

fn real(operator: BinaryOp, left: f64, right: f64) -> Option<f64> {
    match operator {
        BinaryOp::Add => Some(left + right),
        BinaryOp::Subtract => Some(left - right),
        BinaryOp::Multiply => Some(left * right),
        BinaryOp::Divide => Some(left / right),
        _ => None,
    }
}
