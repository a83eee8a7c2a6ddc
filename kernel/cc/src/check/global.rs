//! Whatever has a symbol: linkage, redeclaration and definition.

use std::sync::Arc;

use program::types::{Length, Type, TypeId};

use super::declaration::Declared;
use super::{Checker, Entity, Origin, Space};
use crate::context::{Name, Outcome};
use crate::lex::literal::Text;
use crate::parse::syntax::{self, Identifier, Storage};
use crate::sources::Extent;
use crate::tree::*;

const NEVER_RETURN: [&str; 8] =
    ["exit", "_exit", "_Exit", "quick_exit", "abort", "longjmp", "_longjmp", "__assert_fail"];

/// What the checker knows of a global beyond what the tree says.
#[derive(Default)]
pub struct Facts {
    /// Whether it has a body or an initializer.
    pub defined: bool,
    /// Whether it is a variable that this unit gives room to.
    pub has_storage: bool,
    pub used: bool,
    pub noreturn: bool,
    pub implicit: bool,
    pub from_library: bool,
    /// Whether it was called with no declaration, and given its type from the C library.
    pub lacks_header: bool,
    pub inline: bool,
    /// Whether some declaration of a function is `extern` or not `inline`.
    pub wants_symbol: bool,
    pub constructor: Option<i64>,
    pub destructor: Option<i64>,
    /// Whether loose code gives it its first value, so that it must be writable.
    pub set_at_run_time: bool,
    /// The value of a `const` scalar.
    pub constant: Option<Expr>,
    /// A K&R definition's type, and its parameters' types.
    pub old_definition: Option<(TypeId, Vec<TypeId>)>,
    pub dependencies: Vec<Entity>,
}

impl Checker<'_> {
    pub(super) fn global(&mut self, id: GlobalId) -> &mut Global {
        &mut self.globals[id.0 as usize]
    }

    pub(super) fn facts(&mut self, id: GlobalId) -> &mut Facts {
        &mut self.facts[id.0 as usize]
    }

    /// It starts with internal linkage.
    pub(super) fn new_global(&mut self, name: Arc<str>, ty: TypeId, extent: Extent) -> GlobalId {
        let is_function = self.types.signature(ty).is_some();
        self.globals.push(Global {
            symbol: name.clone(),
            name,
            ty,
            kind: if is_function { GlobalKind::Function } else { GlobalKind::Variable },
            linkage: Linkage::Internal,
            data: None,
            align: 1,
            is_programs_own: false,
            section: None,
            owner: None,
            extent,
        });
        self.facts.push(Facts::default());
        GlobalId(self.globals.len() as u32 - 1)
    }

    /// A static local, or with an empty name a compound literal.
    pub(super) fn numbered_global(
        &mut self,
        name: Arc<str>,
        ty: TypeId,
        extent: Extent,
    ) -> GlobalId {
        let stem = if name.is_empty() { "__compound_literal" } else { &name };
        let symbol = format!("{stem}.{}", self.unnamed_count).into();
        self.unnamed_count += 1;
        let id = self.new_global(name, ty, extent);
        self.global(id).symbol = symbol;
        self.global(id).owner = self.body.owner.filter(|_| !self.at_file_scope());
        self.facts(id).has_storage = true;
        id
    }

    /// Equal strings share their bytes, as under gcc.
    pub(super) fn string_literal(&mut self, text: &Text, extent: Extent) -> Expr {
        let length = Length::Fixed(text.units.len() as u64 + 1);
        let ty = self.types.array_of(TypeId::integer(text.element), length);
        let key = (text.bytes(self.target), ty);
        let id = self.literals.get(&key).copied().unwrap_or_else(|| {
            let id = self.new_global(Arc::default(), ty, extent);
            let data =
                Data { size: key.0.len() as u64, bytes: key.0.clone(), addresses: Vec::new() };
            let symbol = format!(".LC{}", self.literals.len()).into();
            let global = self.global(id);
            (global.symbol, global.kind, global.data) = (symbol, GlobalKind::Literal, Some(data));
            self.literals.insert(key, id);
            id
        });
        Expr { kind: ExprKind::Global(id), ty, extent }
    }

    /// The global with this name, which is made external if it is new.
    pub(super) fn external(&mut self, name: Name, ty: TypeId, extent: Extent) -> GlobalId {
        self.linked.get(&name).copied().unwrap_or_else(|| {
            let id = self.new_global(self.text(name), ty, extent);
            self.global(id).linkage = Linkage::External;
            self.facts(id).noreturn = NEVER_RETURN.contains(&&**self.context.text(name));
            self.linked.insert(name, id);
            id
        })
    }

    /// Declares a function, or a variable that is at file scope or `extern`.
    pub(super) fn declare_linked(&mut self, declared: &Declared) -> Outcome<GlobalId> {
        let Declared { name, ty, specifiers, .. } = *declared;
        let is_function = self.types.signature(ty).is_some();
        let is_static = specifiers.storage == Some(Storage::Static);
        if specifiers.storage == Some(Storage::Register)
            && !declared.declarator.assembly_name.is_empty()
        {
            let message = "a variable can be tied to a register only inside a function or `{ }`";
            return self.fail(name.extent, message);
        }
        if matches!(specifiers.storage, Some(Storage::Auto | Storage::Register))
            && (is_function || !self.takes_loose_declarations())
        {
            return self.fail(name.extent, "only a local variable can be `auto` or `register`");
        }
        if is_static && !self.at_file_scope() {
            return self.fail(name.extent, "a function declared inside a block cannot be `static`");
        }
        if self.types.is_variably_modified(ty) {
            return self.fail(
                name.extent,
                "only a local variable can involve an array of variable length",
            );
        }
        let key = (Space::Ordinary, name.name);
        if let Some(old) = self.in_this_scope(key)
            && !matches!(old.entity, Entity::Global(id) if self.linked.get(&name.name) == Some(&id))
        {
            return Err(self.redeclared(name, "is already declared as something else", old.extent));
        }
        self.import_included(key);
        let is_new = !self.linked.contains_key(&name.name);
        let id = self.external(name.name, ty, name.extent);
        let inherits = is_function || specifiers.storage == Some(Storage::Extern);
        // Later cells link to what the live process holds, whether it is static or not.
        let is_internal = is_static && (!self.surroundings.loose || self.origin == Origin::Library);
        if is_new {
            self.warn_of_library_extension(name, ty);
        } else {
            self.redeclare(id, name, ty)?;
            let (was_internal, old) =
                (self.global(id).linkage == Linkage::Internal, self.global(id).extent);
            let is_mixed = matches!(self.origin, Origin::Remembered(_));
            if is_internal != was_internal && (is_internal || !inherits) && !is_mixed {
                let complaint = "is `static` in one declaration and not in another";
                return Err(self.redeclared(name, complaint, old));
            }
        }
        self.apply_attributes(id, declared, is_internal);
        self.bind(Space::Ordinary, name, Entity::Global(id));
        Ok(id)
    }

    fn apply_attributes(&mut self, id: GlobalId, declared: &Declared, is_internal: bool) {
        let Declared { specifiers, attributes, declarator, .. } = declared;
        let written = (!declarator.assembly_name.is_empty())
            .then(|| self.string_text(&declarator.assembly_name));
        let is_outer = self.at_file_scope();
        let global = self.global(id);
        global.align = global.align.max(attributes.align.unwrap_or(1));
        global.section = attributes.section.clone().or(global.section.take());
        if let Some(symbol) = attributes.alias.clone().or(written) {
            global.symbol = symbol.into();
        }
        if is_internal {
            global.linkage = Linkage::Internal;
        } else if attributes.weak {
            global.linkage = Linkage::Weak;
        }
        let facts = self.facts(id);
        facts.noreturn |= attributes.noreturn;
        facts.constructor = attributes.constructor.or(facts.constructor);
        facts.destructor = attributes.destructor.or(facts.destructor);
        facts.inline |= specifiers.inline;
        facts.wants_symbol |=
            is_outer && (!specifiers.inline || specifiers.storage == Some(Storage::Extern));
    }

    fn redeclare(&mut self, id: GlobalId, name: Identifier, ty: TypeId) -> Outcome<()> {
        let Global { ty: old, extent, .. } = *self.global(id);
        let implicit = std::mem::take(&mut self.facts(id).implicit);
        let returns_void = self.types.signature(ty).is_some_and(|it| self.types.is_void(it.result));
        let old_parameters = self.facts(id).old_definition.as_ref().map(|(_, list)| list.clone());
        if std::mem::take(&mut self.facts(id).lacks_header) && self.types.signature(ty).is_some() {
            self.global(id).ty = ty;
        } else if implicit && returns_void {
            let message = format!("`{}` was assumed to return `int`", self.text(name.name));
            self.context.warn(name.extent, message);
            self.context.related(extent, "it is called here, before it is declared");
            self.global(id).ty = ty;
        } else if self.types.compatible(old, ty)
            && old_parameters.is_none_or(|it| self.suits_prototype(&it, ty))
        {
            self.global(id).ty = self.types.composite(old, ty);
        } else {
            let complaint = format!("is declared as {}, but was {}", self.show(ty), self.show(old));
            self.redeclared(name, &complaint, extent);
            if implicit {
                self.context
                    .help("it was called before it was declared: put a prototype above that call");
            } else if self.facts(id).from_library {
                self.context.help("the C library has this name: choose another");
            }
            if self.types.signature(ty).is_some() == self.types.signature(old).is_some() {
                self.global(id).ty = ty;
            }
            return Err(crate::context::Reported);
        }
        Ok(())
    }

    pub(super) fn mark_defined(&mut self, id: GlobalId, name: Identifier) -> Outcome<()> {
        let first = std::mem::replace(&mut self.global(id).extent, name.extent);
        if std::mem::replace(&mut self.facts(id).defined, true) {
            return Err(self.redeclared(name, "is defined twice", first));
        }
        Ok(())
    }

    pub(super) fn global_variable(&mut self, declared: &Declared) -> Outcome<()> {
        let Declared { name, ty, specifiers, initializer, .. } = *declared;
        if initializer.is_some() && !self.at_file_scope() {
            return self
                .fail(name.extent, "an `extern` variable in a block cannot be given a value");
        }
        if self.types.is_void(ty) && specifiers.storage != Some(Storage::Extern) {
            self.require_size(declared)?;
        }
        let id = self.declare_linked(declared)?;
        let is_extern =
            specifiers.storage == Some(Storage::Extern) || declared.attributes.alias.is_some();
        if !is_extern && !self.facts(id).defined {
            self.global(id).extent = name.extent;
        }
        self.facts(id).has_storage |= !is_extern || initializer.is_some();
        let Some(initializer) = initializer else { return Ok(()) };
        let ty = self.global(id).ty;
        self.require_size(&Declared { ty, attributes: Default::default(), ..*declared })?;
        self.mark_defined(id, name)?;
        if self.can_skip_initializer(id) {
            return Ok(());
        }
        if let Some(assignment) = self.initialize_global(id, initializer)? {
            self.body.emit(StatementKind::Expression(assignment), declared.extent);
        }
        Ok(())
    }

    pub(super) fn static_local(&mut self, declared: &Declared) -> Outcome<()> {
        let Declared { name, ty, .. } = *declared;
        self.require_size(declared)?;
        if self.types.is_variable_length(ty) {
            return self.fail(name.extent, "a `static` array must have a constant length");
        }
        let id = self.numbered_global(self.text(name.name), ty, name.extent);

        self.global(id).align = declared.attributes.align.unwrap_or(1);
        self.global(id).section = declared.attributes.section.clone();
        self.bind_new(name, Entity::Global(id));
        declared.initializer.map_or(Ok(()), |written| self.initialize_global(id, written).map(drop))
    }

    /// Returns what loose code must evaluate to give it a value that is not constant.
    pub(super) fn initialize_global(
        &mut self,
        id: GlobalId,
        written: &syntax::Initializer,
    ) -> Outcome<Option<Expr>> {
        let declared = self.global(id).ty;
        let checked = self.wanting_constant(true, |it| it.initializer(declared, written));
        let (ty, initializer) = checked.inspect_err(|_| self.global(id).ty = TypeId::ERROR)?;
        self.global(id).ty = ty;
        self.facts(id).constant = self.constant_value(ty, &initializer);
        match self.data(ty, &initializer, written.extent())? {
            Ok(data) => {
                self.global(id).data = Some(data);
                Ok(None)
            }
            Err(at) if self.at_file_scope() && self.takes_loose_declarations() => {
                self.initialize_at_run_time(id, initializer, at)
            }
            Err(at) => {
                let subject = self.mention(at);
                self.context.error(at, format!("{subject} is not a constant"));
                Err(self
                    .context
                    .help("a global or `static` variable gets its value before the program runs"))
            }
        }
    }

    pub(super) fn is_programs_own(&self, id: GlobalId) -> bool {
        let (facts, name) = (&self.facts[id.0 as usize], &self.globals[id.0 as usize].name);
        facts.defined
            || facts.has_storage
            || self.surroundings.definitions.is_some_and(|it| it.is_assembly(name))
    }

    /// Gives room to the variables that have no initializer, and drops unused inline functions.
    pub(super) fn finish_globals(&mut self) {
        for id in (0..self.globals.len() as u32).map(GlobalId) {
            if self.facts(id).has_storage && self.global(id).data.is_none() {
                let _ = self.zero_fill(id);
            }
            let is_programs_own = self.is_programs_own(id);
            let (global, facts) = (&mut self.globals[id.0 as usize], &self.facts[id.0 as usize]);
            global.is_programs_own = is_programs_own;
            global.align = global.align.max(self.types.preferred_align(global.ty));
            if let Some((ty, _)) = facts.old_definition {
                global.ty = ty;
            }
            let is_bodiless = global.kind == GlobalKind::Function && !facts.defined;
            if is_bodiless && global.linkage == Linkage::Internal {
                global.linkage = Linkage::External;
            } else if !is_bodiless
                && facts.inline
                && !facts.wants_symbol
                && global.linkage == Linkage::External
                && !self.surroundings.loose
            {
                global.linkage = Linkage::Weak;
            }
            if facts.set_at_run_time {
                let ty = global.ty;
                self.global(id).ty = self.writable(ty);
            }
        }
        // A cell of definitions has all its code, to be listed and to place its comments.
        let (facts, keeps_all) = (&self.facts, self.imports.needs_no_code);
        self.functions.retain_mut(|function| {
            let facts = &facts[function.global.0 as usize];
            (function.runs_before_main, function.runs_after_main) =
                (facts.constructor, facts.destructor);
            facts.used || facts.wants_symbol || keeps_all
        });
    }

    fn writable(&mut self, ty: TypeId) -> TypeId {
        let Type::Array(element, length) = self.types.get(ty) else { return ty.unqualified() };
        let element = self.writable(element);
        self.types.array_of(element, length)
    }

    fn zero_fill(&mut self, id: GlobalId) -> Outcome<()> {
        let Global { mut ty, extent, .. } = *self.global(id);
        if let Type::Array(element, Length::Unknown) = self.types.get(ty) {
            self.context.warn(extent, "this array has no length, so it gets one element");
            ty = self.types.array_of(element, Length::Fixed(1));
        }
        self.require_complete(ty, extent)?;
        let data = Data { size: self.types.size(ty), ..Data::default() };
        (self.global(id).ty, self.global(id).data) = (ty, Some(data));
        Ok(())
    }
}
