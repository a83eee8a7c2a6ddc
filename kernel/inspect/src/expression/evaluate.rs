//! Walks a parsed expression.

use cc::query::Query;
use cc::tree::BinaryOp;
use program::diagnostic::did_you_mean;
use program::types::{Type, TypeId, Types};

use super::{Context, ExpressionError, Operand};
use crate::value::{Shape, Typed};

pub struct Evaluator<'a> {
    pub context: Context<'a>,
    /// Those that the query's casts name.
    pub types: &'a Types,
}

pub type Evaluated<'a> = Result<Operand<'a>, ExpressionError>;

impl<'a> Evaluator<'a> {
    pub fn evaluate(&self, query: &Query) -> Evaluated<'a> {
        let machine = self.context.machine;
        let value = |query| self.evaluate(query)?.value(machine);
        // A label's elements are as wide as its data says.
        let elements = |query| match self.evaluate(query)? {
            Operand::Object(label) if label.types.is_void(label.ty) => {
                let data = Operand::Object(label).unlabelled(machine).in_memory()?;
                let is_array = matches!(data.shape(), Shape::Array { .. });
                Ok(Operand::Pointer(if is_array { data.element(0) } else { data }))
            }
            other => other.value(machine),
        };
        let is_true = |query| self.evaluate(query)?.is_true(machine);
        Ok(match query {
            Query::Integer(number, ty) => Operand::Integer(*number, *ty),
            Query::Float(number, ty) => Operand::Float(*number, *ty),
            Query::String(_) => {
                let done = "used here, since it is not in the program's memory";
                return Err(ExpressionError::WrongType { ty: "string literal".into(), done });
            }
            Query::Name(name) => self.look_up(name)?,
            Query::Member(record, name) => self.member(self.evaluate(record)?, name)?,
            Query::Deref(pointer) => Operand::Object(self.target_of(elements(pointer)?)?),
            Query::Index(base, index) => {
                let element = self.binary(BinaryOp::Add, elements(base)?, value(index)?)?;
                Operand::Object(self.target_of(element)?)
            }
            Query::AddressOf(object) => Operand::Pointer(self.evaluate(object)?.in_memory()?),
            Query::SizeOf(operand) => Operand::Integer(
                self.evaluate(operand)?.size(self.types) as i64,
                self.types.size_t(),
            ),
            Query::Cast(ty, operand) => self.cast(self.evaluate(operand)?, *ty)?,
            Query::Unary(operator, operand) => self.unary(*operator, value(operand)?)?,
            Query::Binary(operator, left, right) => {
                self.binary(*operator, value(left)?, value(right)?)?
            }
            Query::Compare(comparison, left, right) => {
                self.compare(*comparison, value(left)?, value(right)?)?
            }
            Query::And(left, right) => truth(is_true(left)? && is_true(right)?),
            Query::Or(left, right) => truth(is_true(left)? || is_true(right)?),
            Query::Conditional(test, yes, no) => {
                self.evaluate(if is_true(test)? { yes } else { no })?
            }
        })
    }

    /// As in gdb, `.` reaches through a pointer too.
    fn member(&self, record: Operand<'a>, name: &str) -> Evaluated<'a> {
        let record = match record {
            Operand::Object(object) if object.types.record(object.ty).is_some() => object,
            other => self.target_of(other.value(self.context.machine)?).map_err(|_| {
                ExpressionError::WrongType { ty: "number".into(), done: "asked for a member" }
            })?,
        };
        let found = record
            .types
            .record(record.ty)
            .and_then(|_| record.children().find(|(known, _)| known == name));
        found.map(|(_, member)| Operand::Object(member)).ok_or_else(|| {
            let near = did_you_mean(name, record.types.member_names(record.ty)).map(str::to_owned);
            ExpressionError::UnknownMember { ty: record.type_name(), name: name.to_owned(), near }
        })
    }

    /// What a `void *` or a plain address leads to is taken for a word.
    fn target_of(&self, pointer: Operand<'a>) -> Result<Typed<'a>, ExpressionError> {
        match pointer {
            Operand::Pointer(target) if !target.types.is_void(target.ty) => Ok(target),
            Operand::Float(_, ty) => Err(self.wrong_type(ty, "followed as a pointer")),
            other => {
                let (address, target) = (other.address(self.context.machine)?, self.types.target());
                Ok(Typed::raw(
                    target,
                    address..address.saturating_add(target.word()),
                    target.word(),
                ))
            }
        }
    }

    pub fn cast(&self, operand: Operand<'a>, ty: TypeId) -> Evaluated<'a> {
        let machine = self.context.machine;
        // A label has no type of its own, and takes the one that it is given.
        if let Operand::Object(label) = &operand
            && label.types.is_void(label.ty)
            && !self.types.is_pointer(ty)
        {
            return Ok(Operand::Object(Typed::new(self.types, ty, label.address)));
        }
        let value = operand.value(machine)?;
        Ok(match (self.types.get(ty), self.types.integer(ty)) {
            (Type::Pointer(pointee), _) => {
                Operand::Pointer(Typed::new(self.types, pointee, value.address(machine)?))
            }
            (Type::Float(kind), _) => {
                let number = match value {
                    Operand::Float(number, _) => number,
                    Operand::Integer(number, from) if !self.types.is_signed(from) => {
                        number as u64 as f64
                    }
                    other => other.whole(machine)? as f64,
                };
                let is_single = self.types.size(ty) == 4;
                Operand::Float(
                    if is_single { f64::from(number as f32) } else { number },
                    TypeId::float(kind),
                )
            }
            (_, Some(kind)) => Operand::Integer(
                kind.wrap(value.whole(machine)?, self.types.target()),
                TypeId::integer(kind),
            ),
            _ => return Err(self.wrong_type(ty, "made by a cast")),
        })
    }

    pub fn wrong_type(&self, ty: TypeId, done: &'static str) -> ExpressionError {
        ExpressionError::WrongType { ty: self.types.display(ty), done }
    }
}

pub fn truth<'a>(is_true: bool) -> Operand<'a> {
    Operand::Integer(is_true.into(), TypeId::INT)
}
