//! Expressions: names, literals, and the forms that take types.

use std::mem;
use std::sync::Arc;

use program::types::{Integer, TypeId};

use super::{Checker, Entity, Space};
use crate::context::{Name, Outcome, Reported};
use crate::lex::Token;
use crate::lex::literal::{self, Number, Text};
use crate::parse::syntax::{self, ExprKind as Written, Identifier, TypeName};
use crate::sources::Extent;
use crate::tree::*;

impl Checker<'_> {
    /// An expression whose value is wanted.
    pub(super) fn operand(&mut self, written: &syntax::Expr) -> Outcome<Expr> {
        let expr = self.expression(written)?;
        self.value(expr)
    }

    /// Checks the second even when the first is wrong.
    pub(super) fn operands(
        &mut self,
        left: &syntax::Expr,
        right: &syntax::Expr,
    ) -> Outcome<(Expr, Expr)> {
        let (left, right) = (self.operand(left), self.operand(right));
        Ok((left?, right?))
    }

    /// Arrays and functions keep their types, and places their qualifiers.
    pub fn expression(&mut self, written: &syntax::Expr) -> Outcome<Expr> {
        program::interrupt::poll();
        let extent = written.extent;
        let mut expr = match &written.kind {
            Written::Name(name) => self.name(*name, extent),
            Written::Number(token) => {
                Ok(match literal::number(self.context, *token, self.target)? {
                    Number::Integer(value, kind) => {
                        Expr::integer(value, TypeId::integer(kind), extent)
                    }
                    Number::Float(bits, kind) => {
                        Expr { kind: ExprKind::Float(bits), ty: TypeId::float(kind), extent }
                    }
                })
            }
            Written::Character(token) => literal::character(self.context, *token, self.target)
                .map(|(value, kind)| Expr::integer(value, TypeId::integer(kind), extent)),
            Written::String(pieces) => {
                let text = literal::string(self.context, pieces, self.target);
                Ok(self.string_literal(&text, extent))
            }
            Written::Unary(op, operand) => self.unary(Some(*op), operand, extent),
            Written::Plus(operand) => self.unary(None, operand, extent),
            Written::Deref(pointer) => self.operand(pointer).and_then(|it| self.deref(it)),
            Written::AddressOf(place) => self.address_of_written(place),
            Written::LabelAddress(label) => self.label_address(*label),
            Written::Step { op, place, postfix } => self.update(*op, place, None, *postfix, extent),
            Written::Infix(op, left, right) => self.infix(*op, left, right, extent),
            Written::Assign(None, place, value) => self.assignment(place, value),
            Written::Assign(Some(op), place, value) => {
                self.update(*op, place, Some(value), false, extent)
            }
            Written::Conditional(condition, then, otherwise) => {
                self.conditional(condition, then.as_deref(), otherwise, extent)
            }
            Written::Comma(first, second) => {
                self.operands(first, second).map(|(a, b)| Expr::comma(a, b))
            }
            Written::Call(callee, arguments) => self.call(callee, arguments, extent),
            Written::Index(base, index) => self.index(base, index, extent),
            Written::Member { record, member, arrow } => self.member(record, *member, *arrow),
            Written::Cast(name, operand) => self.with_lengths(|checker| {
                let (ty, value) = (checker.type_name(name), checker.operand(operand));
                checker.cast(value?, ty?, extent)
            }),
            Written::CompoundLiteral(name, initializer) => {
                self.compound_literal(name, initializer, extent)
            }
            Written::SizeOf(operand) => self.size_of_written(operand, extent),
            Written::AlignOf { operand, preferred } => self.align_of(operand, *preferred, extent),
            Written::Generic(control, associations) => self.generic(control, associations),
            Written::Statements(block) => self.statement_expression(block, extent),
            Written::VaArg(list, name) => self.with_lengths(|checker| checker.va_arg(list, name)),
            Written::OffsetOf(name, path) => self.offset_of(name, path, extent),
            Written::TypesCompatible(a, b) => {
                let (a, b) = (self.type_name(a)?, self.type_name(b)?);
                Ok(Expr::integer(
                    self.types.compatible_unqualified(a, b).into(),
                    TypeId::INT,
                    extent,
                ))
            }
        }?;
        expr.extent = extent;
        if expr.ty == TypeId::ERROR { Err(Reported) } else { Ok(expr) }
    }

    fn name(&mut self, name: Name, extent: Extent) -> Outcome<Expr> {
        let Some(binding) = self.look_up((Space::Ordinary, name)) else {
            return self.predefined_name(name, extent);
        };
        match binding.entity {
            Entity::Local(_)
                if !self.body.is_loose && self.blocks.get((Space::Ordinary, name)).is_none() =>
            {
                self.fail(extent, "a function cannot use a cell's array of variable length")
            }
            Entity::Local(id) => {
                let local = self.body.local(id);
                local.used = true;
                Ok(Expr { kind: ExprKind::Local(id), ty: local.ty, extent })
            }
            Entity::Global(id) => Ok(self.use_global(id, extent)),
            Entity::Constant(value, ty) => Ok(Expr::integer(value, ty, extent)),
            // Only its type will be used.
            Entity::Described(ty) => {
                Ok(Expr::integer(0, TypeId::VOID_POINTER, extent).inside(ExprKind::Deref, ty))
            }
            Entity::Type(_) => {
                self.fail(extent, format!("`{}` is a type, not a value", self.text(name)))
            }
        }
    }

    pub(super) fn use_global(&mut self, id: GlobalId, extent: Extent) -> Expr {
        self.facts(id).used = true;
        Expr { kind: ExprKind::Global(id), ty: self.global(id).ty, extent }
    }

    fn predefined_name(&mut self, name: Name, extent: Extent) -> Outcome<Expr> {
        match &*self.text(name) {
            "__func__" | "__FUNCTION__" | "__PRETTY_FUNCTION__" => {
                let function =
                    self.body.owner.map(|id| self.global(id).name.clone()).unwrap_or_default();
                let text = Text {
                    units: function.bytes().map(u32::from).collect(),
                    element: Integer::Char,
                };
                Ok(self.string_literal(&text, extent))
            }
            "nullptr" => Ok(Expr::integer(0, TypeId::VOID_POINTER, extent)),
            word @ ("true" | "false") => {
                Ok(Expr::integer((word == "true").into(), TypeId::INT, extent))
            }
            _ => Err(self.undeclared(Identifier { name, extent })),
        }
    }

    pub(super) fn string_text(&mut self, pieces: &[Token]) -> String {
        literal::string(self.context, pieces, self.target).to_string_lossy()
    }

    fn label_address(&mut self, label: Identifier) -> Outcome<Expr> {
        if self.body.owner.is_none() {
            return self.fail(label.extent, "a label can only be named inside a function");
        }
        let kind = ExprKind::LabelAddress(self.body.jumps.refer(label, false));
        Ok(Expr { kind, ty: TypeId::VOID_POINTER, extent: label.extent })
    }

    /// Computes the variable lengths of the types that `check` reads, before its result.
    pub(super) fn with_lengths(
        &mut self,
        check: impl FnOnce(&mut Self) -> Outcome<Expr>,
    ) -> Outcome<Expr> {
        let outer = mem::take(&mut self.body.pending_lengths);
        let value = check(self);
        let lengths = mem::replace(&mut self.body.pending_lengths, outer);
        Ok(lengths.into_iter().rfold(value?, |value, length| Expr::comma(length, value)))
    }

    fn compound_literal(
        &mut self,
        name: &TypeName,
        written: &syntax::Initializer,
        extent: Extent,
    ) -> Outcome<Expr> {
        let ty = self.type_name(name)?;
        if self.types.is_variable_length(ty) {
            return self.fail(extent, "a compound literal cannot be an array of variable length");
        }
        if self.types.element(ty).is_none() {
            self.require_complete(ty, extent)?;
        }
        if self.at_file_scope() || self.body.wants_constant {
            let id = self.numbered_global(Arc::default(), ty, extent);
            let assignment = self.initialize_global(id, written)?;
            let place = self.use_global(id, extent);
            let Some(assignment) = assignment else { return Ok(place) };
            let ty = place.ty;
            return Ok(Expr::comma(assignment, self.address_of(place)?).inside(ExprKind::Deref, ty));
        }
        let (ty, initializer) = self.initializer(ty, written)?;
        self.reject_flexible_initializer(ty, &initializer, extent)?;
        Ok(self.local_literal(ty, initializer, extent))
    }

    pub(super) fn local_literal(
        &mut self,
        ty: TypeId,
        initializer: Initializer,
        extent: Extent,
    ) -> Expr {
        let id = self.body.new_local(Arc::default(), ty, LocalKind::CompoundLiteral, extent);
        Expr { kind: ExprKind::CompoundLiteral(id, initializer.into()), ty, extent }
    }

    fn generic(
        &mut self,
        control: &syntax::Expr,
        associations: &[(Option<TypeName>, syntax::Expr)],
    ) -> Outcome<Expr> {
        let wanted = self.unevaluated(|it| it.operand(control))?.ty;
        let mut types: Vec<Option<TypeId>> = Vec::new();
        for (name, value) in associations {
            let ty = name.as_ref().map(|it| self.type_name(it)).transpose()?;
            let at = name.as_ref().map_or(value.extent, |it| it.specifiers.extent);
            ty.map_or(Ok(()), |ty| self.require_complete(ty, at))?;
            let repeats = |other: &Option<TypeId>| {
                other.zip(ty).map_or(*other == ty, |(a, b)| self.types.compatible(a, b))
            };
            if types.iter().any(repeats) {
                return self.fail(at, "this `_Generic` has the same choice twice");
            }
            types.push(ty);
        }
        let matching =
            types.iter().position(|ty| ty.is_some_and(|it| self.types.compatible(it, wanted)));
        let Some(chosen) = matching.or(types.iter().position(Option::is_none)) else {
            return self.fail(
                control.extent,
                format!("this `_Generic` has no choice for {}", self.show(wanted)),
            );
        };
        for (_, (_, other)) in associations.iter().enumerate().filter(|(index, _)| *index != chosen)
        {
            self.unevaluated(|it| it.expression(other))?;
        }
        self.expression(&associations[chosen].1)
    }

    fn statement_expression(&mut self, written: &syntax::Block, extent: Extent) -> Outcome<Expr> {
        if self.body.owner.is_none() {
            return self.fail(extent, "`({ })` can only be used inside a function");
        }
        let pending = mem::take(&mut self.body.pending_lengths);
        let (block, value) = self.in_block(written.open, written.close, |checker| {
            checker.body.jumps.add_barrier(written.open);
            checker.wanting_constant(false, |checker| {
                checker.statements_with_value(&written.statements)
            })
        });
        self.body.pending_lengths = pending;
        let value = value?;
        let ty = value.as_ref().map_or(TypeId::VOID, |it| it.ty);
        Ok(Expr { kind: ExprKind::Statements(block.into(), value.map(Box::new)), ty, extent })
    }

    fn statements_with_value(&mut self, statements: &[syntax::Statement]) -> Outcome<Option<Expr>> {
        use syntax::StatementKind::{Empty, Expression, Labeled};
        let Some(position) = statements.iter().rposition(|it| !matches!(it.kind, Empty)) else {
            return Ok(None);
        };
        let cleanups = self.body.cleanups.len();
        for index in 0..position {
            self.statement_before(&statements[index], &statements[index + 1..]);
        }
        let mut last = &statements[position];
        if let Labeled(labels, inner) = &last.kind {
            self.place_labels(labels);
            last = inner;
        }
        match &last.kind {
            Expression(value) => {
                let value = self.operand(value)?;
                let value = self.with_cleanups(value, cleanups);
                self.body.cleanups.truncate(cleanups);
                Ok(Some(value))
            }
            _ => self.statement(last).map(|()| None),
        }
    }
}
