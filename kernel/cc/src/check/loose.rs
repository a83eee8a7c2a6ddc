//! A cell's loose statements, which become one function.

use program::types::{MemberDeclaration, Packing, RecordKind, Signature, TypeId};

use super::body::Body;
use super::{Checker, Entity, Origin, Space};
use crate::cell::{LOOSE_FUNCTION, RESULT_VARIABLE};
use crate::context::{Name, Outcome};
use crate::parse::syntax::{self, Item, Role};
use crate::sources::Extent;
use crate::tree::*;

impl Checker<'_> {
    /// Whether a declaration at file scope may be one that a cell wrote among its statements.
    pub(super) fn takes_loose_declarations(&self) -> bool {
        self.body.is_loose || matches!(self.origin, Origin::Remembered(_))
    }

    pub(super) fn begin_loose_function(&mut self) {
        let ty = self.types.function(Signature::returning(TypeId::VOID));
        let id = self.new_global(LOOSE_FUNCTION.into(), ty, Extent::default());
        self.body = Body { owner: Some(id), is_loose: true, reachable: true, ..Body::default() };
    }

    pub(super) fn finish_loose_function(&mut self, items: &[Item]) {
        let introduced =
            |role| items.iter().flat_map(|item| &item.introduces).rfind(|it| it.role == role);
        if let (true, Some(last), None) = (
            self.body.statements.is_empty(),
            introduced(Role::Variable),
            introduced(Role::Function),
        ) {
            // There is nothing to do, but running it puts the variables in the live process.
            let extent = last.identifier.extent;
            let nothing =
                Block { locals: Vec::new(), statements: Vec::new(), open: extent, close: extent };
            self.body.emit(StatementKind::Block(nothing), extent);
        }
        let Body { owner: Some(id), ref statements, .. } = self.body else { return };
        let (Some(first), Some(last)) = (statements.first(), statements.last()) else { return };
        let (open, last) = (first.extent, last.extent);
        let facts = self.facts(id);
        (facts.defined, facts.used) = (true, true);
        self.global(id).extent = open;
        let close = Extent { start: last.end.saturating_sub(1).max(last.start), ..last };
        let block = self.body.take_block(open, close);
        self.finish_function(block, 0);
    }

    pub fn has_loose_function(&self) -> bool {
        self.functions
            .iter()
            .any(|function| &*self.globals[function.global.0 as usize].name == LOOSE_FUNCTION)
    }

    /// Whether a variable of the cell ends with it, since its length is not constant.
    pub fn is_local_to_cell(&self, name: Name) -> bool {
        self.file_scope.get(&(Space::Ordinary, name)).is_some_and(|binding| match binding.entity {
            Entity::Local(_) => true,
            Entity::Type(ty) => self.types.is_variably_modified(ty),
            _ => false,
        })
    }

    /// Keeps the value of the last expression. An array is kept whole, so that it can be shown.
    pub(super) fn loose_result(&mut self, written: &syntax::Expr) -> Outcome<()> {
        let (mut value, extent) = (self.expression(written)?, written.extent);
        if self.types.element(value.ty).is_none()
            || !(1..=1 << 20).contains(&self.types.size(value.ty))
        {
            value = self.value(value)?;
        }
        if !self.types.is_void(value.ty) {
            let ty = if self.types.is_variably_modified(value.ty) {
                TypeId::VOID_POINTER
            } else {
                value.ty
            };
            let id = self.new_global(RESULT_VARIABLE.into(), ty, extent);
            let facts = self.facts(id);
            (facts.has_storage, facts.set_at_run_time) = (true, true);
            let (place, kept) = (self.use_global(id, extent), self.convert(value, ty));
            value = self.copy(place, kept)?;
        }
        self.body.emit(StatementKind::Expression(value), extent);
        Ok(())
    }

    /// An assignment that takes arrays too, by seeing each as a struct that holds it.
    fn copy(&mut self, mut to: Expr, mut from: Expr) -> Outcome<Expr> {
        if self.types.element(to.ty).is_some() {
            let wrapper = self.types.declare_record(RecordKind::Struct, None);
            let array = MemberDeclaration {
                name: Some("".into()),
                ty: to.ty,
                width: None,
                align: None,
                packed: false,
            };
            self.types.define_record(wrapper, vec![array], Packing::default());
            let pointer = self.types.pointer_to(wrapper);
            let mut wrap = |place| {
                self.address_of(place)
                    .map(|it| self.convert(it, pointer).inside(ExprKind::Deref, wrapper))
            };
            (to, from) = (wrap(to)?, wrap(from)?);
        }
        Ok(Expr::assign(to, from))
    }

    /// For a variable of a cell whose initializer, at `at`, is not constant.
    pub(super) fn initialize_at_run_time(
        &mut self,
        id: GlobalId,
        initializer: Initializer,
        at: Extent,
    ) -> Outcome<Option<Expr>> {
        self.facts(id).set_at_run_time = true;
        if self.origin != Origin::Own {
            self.warn_of_lost_value(id, at);
            return Ok(None);
        }
        let place = self.use_global(id, at);
        let value = match initializer {
            Initializer::Value(value) => value,
            parts => {
                self.reject_flexible_initializer(place.ty, &parts, at)?;
                self.local_literal(place.ty, parts, at)
            }
        };
        self.copy(place, value).map(Some)
    }

    fn warn_of_lost_value(&mut self, id: GlobalId, at: Extent) {
        let name = self.global(id).name.clone();
        if !name.is_empty() && !self.is_held(id) {
            let muted = std::mem::replace(&mut self.context.mute_warnings, false);
            self.context
                .warn(at, format!("`{name}` starts as zero here: this ran in another process"));
            self.context.mute_warnings = muted;
        }
    }
}
