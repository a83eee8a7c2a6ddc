//! Conversions, and what little the machine can do with a `double`.

use program::Mark;
use program::cs107::{Conversion, Opcode, Width};
use program::mark::When;
use program::types::TypeId;

use super::function::{Generator, Operand};
use super::place::Place;
use crate::backend::reach::{gains_type, widens};
use crate::tree::{Expr, ExprKind, Extent};

impl Generator<'_, '_> {
    pub fn only_drops_bytes(&self, from: TypeId, to: TypeId) -> bool {
        let types = self.types;
        types.is_integer(from)
            && types.is_integer(to)
            && !types.is_bool(to)
            && types.size(to) <= types.size(from)
    }

    pub fn conversion(&mut self, whole: &Expr, from: &Expr) -> Operand {
        if self.types.is_void(whole.ty) {
            self.discard(from);
            return Operand::ZERO;
        }
        if self.is_double(from.ty) {
            return self.narrow_double(from, whole.ty);
        }
        let value = self.value(from);
        self.convert(value, from.ty, whole.ty)
    }

    pub fn convert(&mut self, value: Operand, from: TypeId, to: TypeId) -> Operand {
        let types = self.types;
        let is_unsigned_word = |ty| types.size(ty) == 4 && !types.is_signed(ty);
        let conversion = match (types.float(from).is_some(), types.float(to).is_some()) {
            _ if self.types.is_bool(to) => return self.is_not_zero(value, from),
            (true, true) => return value,
            (false, true) if is_unsigned_word(from) => Conversion::UnsignedToFloat,
            (false, true) => Conversion::IntegerToFloat,
            (true, false) if is_unsigned_word(to) => Conversion::FloatToUnsigned,
            (true, false) => Conversion::FloatToInteger,
            (false, false) => return self.convert_word(value, from, to),
        };
        let converted = self.produce(Opcode::Convert(conversion), 0, value);
        self.convert_word(converted, TypeId::INT, to)
    }

    fn convert_word(&mut self, value: Operand, from: TypeId, to: TypeId) -> Operand {
        let types = self.types;
        if let Some((pointee, register)) = types.pointee(to).zip(value.register()) {
            match types.pointee(from) {
                None => self.mark(Mark::Forget(When::Before, register.number())),
                Some(before) if widens(types, before, pointee) => {
                    self.mark(Mark::Widen(When::Before, register.number()));
                }
                Some(_) => {}
            }
            if types.pointee(from).is_some_and(|before| gains_type(types, before, pointee)) {
                self.mark(Mark::UsedAs(When::Before, register.number(), pointee.unqualified()));
            }
        }
        let width = self.width(to);
        let fits =
            types.size(from) < types.size(to) && (types.is_signed(to) || !types.is_signed(from));
        if width == Width::Word || width == self.width(from) || fits {
            return value;
        }
        self.produce(Opcode::Move(width), 0, value)
    }

    /// Whether it is a `float`, or a `double` whose value a `float` surely holds.
    pub fn is_really_float(&self, expr: &Expr) -> bool {
        match &expr.kind {
            _ if !self.is_double(expr.ty) => {
                self.types.float(expr.ty).is_some() && self.types.size(expr.ty) == 4
            }
            ExprKind::Float(bits) => {
                let value = f64::from_bits(*bits as u64);
                f64::from(value as f32) == value
            }
            ExprKind::Convert(from) => self.is_really_float(from) || self.types.size(from.ty) < 4,
            _ => false,
        }
    }

    /// The value of an expression that [`Self::is_really_float`].
    pub fn float_value(&mut self, expr: &Expr) -> Operand {
        match &expr.kind {
            _ if !self.is_double(expr.ty) => {
                let value = self.value(expr);
                self.convert(value, expr.ty, TypeId::FLOAT)
            }
            ExprKind::Float(bits) => Operand::Float(f64::from_bits(*bits as u64) as f32),
            ExprKind::Convert(from) => self.float_value(from),
            _ => self.refuse_wide(expr),
        }
    }

    fn narrow_double(&mut self, double: &Expr, to: TypeId) -> Operand {
        if self.is_really_float(double) {
            let value = self.float_value(double);
            return self.convert(value, TypeId::FLOAT, to);
        }
        let to_float = self.types.float(to).is_some();
        // One operation on floats rounds to the same float whether or not it goes through double.
        if let ExprKind::Binary(op, left, right) = &double.kind
            && to_float
            && self.is_really_float(left)
            && self.is_really_float(right)
        {
            let (a, b) = self.pair(left, right, Self::float_value);
            return self.operate(*op, TypeId::FLOAT, a, b);
        }
        if !to_float && !self.fits_in_int(to) || self.types.is_bool(to) {
            return self.refuse_wide(double);
        }
        let place = self.place(double);
        self.release_place(place);
        let value = self
            .load_as(if to_float { Width::DoubleAsFloat } else { Width::DoubleAsInteger }, place);
        self.convert_word(value, TypeId::INT, to)
    }

    fn fits_in_int(&self, ty: TypeId) -> bool {
        self.types.is_signed(ty) || self.types.size(ty) < 4
    }

    pub fn put_as_double(&mut self, to: Place, from: &Expr) {
        let is_float = self.types.float(from.ty).is_some();
        let value = match is_float || self.fits_in_int(from.ty) {
            true => self.value(from),
            false => self.refuse_wide_type(from.extent, TypeId::DOUBLE),
        };
        let width = if is_float { Width::DoubleAsFloat } else { Width::DoubleAsInteger };
        self.access(Opcode::Store(width), value, &to);
        self.release(value);
    }

    pub fn refuse_wide(&mut self, expr: &Expr) -> Operand {
        self.refuse_wide_type(expr.extent, expr.ty)
    }

    pub fn refuse_wide_type(&mut self, extent: Extent, ty: TypeId) -> Operand {
        if self.is_double(ty) {
            let help = "use float, and write constants such as 2.5f; a double can only be copied, \
                        passed to a function, and converted to or from float or int";
            return self.refuse(extent, "the CS107 machine has no arithmetic on `double`", help);
        }
        let name = self.types.display(self.types.resolved(ty).unqualified());
        let help = "its registers hold 4 bytes: use int or float, or `%set target i386`";
        self.refuse(extent, format!("the CS107 machine has no `{name}`"), help)
    }
}
