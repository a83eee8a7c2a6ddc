//! A debugger's expression: only its literals and type names are checked.

use program::types::Float;

use super::Checker;
use crate::context::Outcome;
use crate::float;
use crate::lex::literal;
use crate::parse::syntax::{Expr, ExprKind as Written, Infix, TypeOrExpr};
use crate::query::Query;
use crate::tree::ExprKind;

impl Checker<'_> {
    pub fn query(&mut self, written: &Expr) -> Outcome<Query> {
        let mut inner = |operand: &Expr| self.query(operand).map(Box::new);
        Ok(match &written.kind {
            Written::Unary(op, operand) => Query::Unary(*op, inner(operand)?),
            Written::Plus(operand) => *inner(operand)?,
            Written::Deref(pointer) => Query::Deref(inner(pointer)?),
            Written::AddressOf(place) => Query::AddressOf(inner(place)?),
            Written::Index(base, index) => Query::Index(inner(base)?, inner(index)?),
            Written::Infix(Infix::Binary(op), a, b) => Query::Binary(*op, inner(a)?, inner(b)?),
            Written::Infix(Infix::Compare(op), a, b) => Query::Compare(*op, inner(a)?, inner(b)?),
            Written::Infix(Infix::And, a, b) => Query::And(inner(a)?, inner(b)?),
            Written::Infix(Infix::Or, a, b) => Query::Or(inner(a)?, inner(b)?),
            Written::Conditional(test, Some(a), b) => {
                Query::Conditional(inner(test)?, inner(a)?, inner(b)?)
            }
            Written::SizeOf(operand) if let TypeOrExpr::Expr(operand) = &**operand => {
                Query::SizeOf(inner(operand)?)
            }
            Written::Member { record, member, arrow } => {
                let record =
                    if *arrow { Query::Deref(inner(record)?).into() } else { inner(record)? };
                Query::Member(record, self.text(member.name).to_string())
            }
            Written::Cast(name, operand) => {
                Query::Cast(self.type_name(name)?, self.query(operand)?.into())
            }
            Written::Name(name) => Query::Name(self.text(*name).to_string()),
            Written::String(pieces) => {
                let units = literal::string(self.context, pieces, self.target).units;
                Query::String(units.into_iter().map(|unit| unit as u8).collect())
            }
            Written::Assign(..) | Written::Step { .. } => {
                self.context.error(written.extent, "a question cannot change the program");
                return Err(self.context.help("to compare, write `==`"));
            }
            _ => self.constant_query(written)?,
        })
    }

    fn constant_query(&mut self, written: &Expr) -> Outcome<Query> {
        // A call that a macro such as `INFINITY` made has its callee's extent.
        let is_call =
            matches!(&written.kind, Written::Call(callee, _) if callee.extent != written.extent);
        let value = if is_call { None } else { Some(self.expression(written)?) };
        match value.map(|it| (it.kind, it.ty, self.types.float(it.ty))) {
            Some((ExprKind::Integer(number), ty, _)) => Ok(Query::Integer(number, ty)),
            Some((ExprKind::Float(bits), ty, Some(kind))) => Ok(Query::Float(
                f64::from_bits(float::convert(bits, kind, Float::Double) as u64),
                ty,
            )),
            _ => self.fail(written.extent, "a question cannot call a function or run code"),
        }
    }
}
