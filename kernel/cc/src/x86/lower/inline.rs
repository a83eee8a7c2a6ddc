//! The library calls and idioms that gcc replaces even at -O0. They matter to the frame, since a
//! function with no call left is laid out as a leaf.

use iced_x86::Mnemonic;
use program::types::TypeId;

use super::Lowering;
use super::value::{Class, Value};
use crate::tree::walk::{has_effects, same};
use crate::tree::{BinaryOp, Comparison, Expr, ExprKind, GlobalId, GlobalKind, Unit};
use crate::x86::code::{Anchor, Check};

/// What a pointer is the plain address of.
fn object_at(pointer: &Expr) -> Option<&Expr> {
    match &pointer.kind {
        ExprKind::Convert(inner) => object_at(inner),
        ExprKind::AddressOf(object) | ExprKind::Decay(object) => Some(object),
        _ => None,
    }
}

pub fn global_at(pointer: &Expr) -> Option<GlobalId> {
    if let ExprKind::Global(id) = object_at(pointer)?.kind { Some(id) } else { None }
}

/// The characters of a string literal, up to its first zero.
fn literal_at<'a>(unit: &'a Unit, pointer: &Expr) -> Option<&'a [u8]> {
    let literal = unit.global(global_at(pointer)?);
    let data = literal.data.as_ref().filter(|_| literal.kind == GlobalKind::Literal)?;
    data.bytes.split(|&byte| byte == 0).next()
}

impl<'unit> Lowering<'_, 'unit> {
    fn library_name(&self, callee: &Expr) -> Option<&'unit str> {
        let function = self.unit.global(global_at(callee)?);
        self.context.library_is_standard.then_some(&*function.symbol)
    }

    /// For a call whose result is not used. `None` if it must be made as it stands.
    pub(super) fn replace_effects(&mut self, callee: &Expr, arguments: &[Expr]) -> Option<()> {
        match (self.library_name(callee)?, arguments) {
            ("printf", [format]) => self.print_plain_text(format),
            ("strcpy", [to, from]) => {
                // One that may not fit stays a call, so that the finding can speak of `strcpy`.
                let (array, text) = (object_at(to)?, literal_at(self.unit, from)?);
                let room = self.types.size(array.ty).min(self.most_bytes_moved_singly());
                if array.ty.is_const()
                    || !matches!(array.kind, ExprKind::Local(_) | ExprKind::Member { .. })
                    || text.len() as u64 >= room
                {
                    return None;
                }
                let place = self.place(array);
                self.store_bytes(&place, &[text, &[0]].concat());
                Some(())
            }
            _ => None,
        }
    }

    fn print_plain_text(&mut self, format: &Expr) -> Option<()> {
        let (name, argument) =
            match literal_at(self.unit, format).filter(|it| !it.contains(&b'%'))? {
                &[character] => ("putchar", (Value::Constant(character.into()), TypeId::INT)),
                [line @ .., b'\n'] => {
                    let label = self.output.constant(&[line, &[0]].concat(), Some(format.extent));
                    ("puts", (Value::at(Anchor::Label(label)), TypeId::VOID_POINTER))
                }
                _ => return None,
            };
        self.call_library(name, &[argument], TypeId::VOID);
        Some(())
    }

    /// For a call of `abs` or its kin.
    pub(super) fn magnitude(
        &mut self,
        call: &Expr,
        callee: &Expr,
        arguments: &[Expr],
    ) -> Option<Value> {
        let class = self.class(call.ty);
        let [argument] = arguments else { return None };
        let is_magnitude = match self.library_name(callee)? {
            "abs" | "labs" => matches!(class, Class::Integer { size: 4.., signed: true }),
            "fabs" | "fabsf" => matches!(class, Class::Sse(_) | Class::X87(_)),
            _ => false,
        };
        if !is_magnitude || self.class(argument.ty) != class {
            return None;
        }
        let (value, size) = (self.value(argument), class.size());
        self.position = call.extent.start;
        Some(match class {
            Class::Sse(_) => self.sse_magnitude(value, size),
            Class::X87(_) => self.x87_unary(Mnemonic::Fabs, value, size),
            _ => {
                let value = self.register(value, size).sized(size);
                let result = self.copy_of(size, value);
                self.modify(Mnemonic::Neg, &[result.sized(size)]).check = Check::Signed;
                self.modify(Mnemonic::Cmovs, &[result.sized(size), value]);
                Value::Register(result)
            }
        })
    }

    /// For the scaled subscript of `p[i + 1]` or `p[i - 1]`, gcc widens `i` before it adds.
    pub(super) fn offset_of_neighbour(&mut self, bytes: &Expr) -> Option<Value> {
        let ExprKind::Binary(BinaryOp::Multiply, widened, stride) = &bytes.kind else {
            return None;
        };
        let ExprKind::Convert(sum) = &widened.kind else { return None };
        let ExprKind::Binary(op @ (BinaryOp::Add | BinaryOp::Subtract), index, step) = &sum.kind
        else {
            return None;
        };
        let (stride, step) = (stride.as_integer()?, step.as_integer()?);
        if self.word != 8 || self.class(sum.ty) != Class::INT {
            return None;
        }
        let (index, class) = (self.value(index), self.word_class());
        let mut offset = self.convert(index, Class::INT, class);
        let steps = match op {
            BinaryOp::Add => [(*op, step), (BinaryOp::Multiply, stride)],
            _ => [(BinaryOp::Multiply, stride), (*op, step.wrapping_mul(stride))],
        };
        for (op, constant) in steps {
            offset = self.wrapping(op, offset, Value::Constant(constant), class);
        }
        Some(offset)
    }

    /// `a > b ? a : b` and its like take each operand once, and no jump.
    pub(super) fn extreme(
        &mut self,
        condition: &Expr,
        then: &Expr,
        otherwise: &Expr,
    ) -> Option<Value> {
        let ExprKind::Compare(comparison, left, right) = &condition.kind else { return None };
        let Class::Integer { size: size @ 4.., signed } = self.class(then.ty) else { return None };
        let left_is_greater = match comparison {
            Comparison::Greater | Comparison::GreaterOrEqual => true,
            Comparison::Less | Comparison::LessOrEqual => false,
            Comparison::Equal | Comparison::NotEqual => return None,
        };
        let takes_left = same(left, then) && same(right, otherwise);
        if !(takes_left || same(right, then) && same(left, otherwise)) || has_effects(condition) {
            return None;
        }
        let replace_if = match (takes_left == left_is_greater, signed) {
            (true, true) => Mnemonic::Cmovge,
            (true, false) => Mnemonic::Cmovae,
            (false, true) => Mnemonic::Cmovle,
            (false, false) => Mnemonic::Cmovbe,
        };
        let (first, second) = self.operands(otherwise, then);
        let first = self.register(first, size).sized(size);
        let result = self.own_register(second, size);
        self.read(Mnemonic::Cmp, &[first, result.sized(size)]);
        self.modify(replace_if, &[result.sized(size), first]);
        Some(Value::Register(result))
    }
}
