//! When two types are the same to C, and what promotion makes of a type.

use super::{Float, Integer, Length, Signature, Type, TypeId, Types};

impl Types {
    /// C's compatibility: qualifiers count, typedef names do not.
    pub fn compatible(&self, a: TypeId, b: TypeId) -> bool {
        a.qualifiers() == b.qualifiers() && self.compatible_unqualified(a, b)
            || self.get(a) == Type::Error
            || self.get(b) == Type::Error
    }

    /// The same, but for the qualifiers of the types themselves, or of their elements.
    pub fn compatible_unqualified(&self, a: TypeId, b: TypeId) -> bool {
        match (self.get(a), self.get(b)) {
            (a, b) if a == b => true,
            (Type::Error, _) | (_, Type::Error) => true,
            (Type::Enum(_), Type::Integer(_)) | (Type::Integer(_), Type::Enum(_)) => {
                self.integer(a) == self.integer(b)
            }
            (Type::Pointer(a), Type::Pointer(b)) => self.compatible(a, b),
            (Type::Array(a, a_length), Type::Array(b, b_length)) => {
                let differ =
                    matches!((a_length, b_length), (Length::Fixed(m), Length::Fixed(n)) if m != n);
                !differ && self.compatible_unqualified(a, b)
            }
            (Type::Function(a), Type::Function(b)) => self.compatible_signatures(
                &self.signatures[a.0 as usize],
                &self.signatures[b.0 as usize],
            ),
            _ => false,
        }
    }

    fn compatible_signatures(&self, a: &Signature, b: &Signature) -> bool {
        let survives_promotion = |signature: &Signature| {
            let unchanged = |&ty| self.compatible_unqualified(ty, self.argument_promoted(ty));
            !signature.variadic && signature.parameters.iter().all(unchanged)
        };
        let parameters_agree = match (a.prototyped, b.prototyped) {
            (true, true) => {
                let mut pairs = a.parameters.iter().zip(&b.parameters);
                a.variadic == b.variadic
                    && a.parameters.len() == b.parameters.len()
                    && pairs.all(|(&a, &b)| self.compatible_unqualified(a, b))
            }
            (true, false) => survives_promotion(a),
            (false, true) => survives_promotion(b),
            (false, false) => true,
        };
        parameters_agree
            && a.convention == b.convention
            && self.compatible_unqualified(a.result, b.result)
    }

    /// The type that says all that two compatible types say.
    pub fn composite(&mut self, a: TypeId, b: TypeId) -> TypeId {
        match (self.get(a), self.get(b)) {
            (x, y) if x == y => a,
            (Type::Pointer(x), Type::Pointer(y)) => {
                let pointee = self.composite(x, y);
                if pointee == x { a } else { self.pointer_to(pointee).with(a.qualifiers()) }
            }
            (Type::Array(x, x_length), Type::Array(y, y_length)) => {
                let element = self.composite(x, y);
                let length = match (x_length, y_length) {
                    (Length::Unknown, _) | (_, Length::Fixed(_)) => y_length,
                    _ => x_length,
                };
                self.array_of(element, length)
            }
            (Type::Function(x), Type::Function(y)) => {
                let [x, y] = [x, y].map(|id| self.signatures[id.0 as usize].clone());
                if !x.prototyped || !y.prototyped {
                    return if y.prototyped { b } else { a };
                }
                let pairs = x.parameters.iter().zip(&y.parameters);
                let parameters = pairs.map(|(&x, &y)| self.composite(x, y)).collect();
                let result = self.composite(x.result, y.result);
                let both = Signature { parameters, result, ..*x };
                if both == *x { a } else { self.function(both) }
            }
            _ => a,
        }
    }

    /// The integer promotions.
    pub fn promoted(&self, ty: TypeId) -> TypeId {
        match (self.get(ty), self.integer(ty)) {
            (_, Some(kind)) if kind.rank() < Integer::Int.rank() => TypeId::INT,
            (Type::Enum(_), Some(kind)) => TypeId::integer(kind),
            _ => ty.unqualified(),
        }
    }

    /// The type in which an argument travels when no prototype names one.
    pub fn argument_promoted(&self, ty: TypeId) -> TypeId {
        if self.float(ty) == Some(Float::Float) { TypeId::DOUBLE } else { self.promoted(ty) }
    }

    /// The usual arithmetic conversions: the type in which two arithmetic operands meet.
    pub fn common(&self, a: TypeId, b: TypeId) -> TypeId {
        if let Some(widest) = self.float(a).max(self.float(b)) {
            return TypeId::float(widest);
        }
        let (a, b) = (self.promoted(a), self.promoted(b));
        let (Some(x), Some(y)) = (self.integer(a), self.integer(b)) else { return TypeId::ERROR };
        if x == y {
            return a;
        }
        let (high, low) = if x.rank() >= y.rank() { (x, y) } else { (y, x) };
        let holds_all = low.is_signed() || high.size(self.target) > low.size(self.target);
        TypeId::integer(if holds_all { high } else { high.unsigned() })
    }
}
