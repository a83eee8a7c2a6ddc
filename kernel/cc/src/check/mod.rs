//! The syntax tree to the typed tree: scopes, types, constants, and most of the messages.

mod assembly;
mod assignment;
mod attribute;
mod bit_field;
mod body;
mod builtin;
mod call;
mod cleanup;
mod conditional;
mod constant;
mod convert;
mod data;
mod declaration;
mod declarator;
mod expression;
mod format;
mod function;
mod global;
mod held;
mod import;
mod initializer;
mod jump;
mod known_call;
mod loose;
mod measure;
mod operator;
mod place;
mod query;
mod statement;
mod suggest;
mod tagged;

use std::sync::Arc;

use body::Body;
pub use builtin::has_feature;
pub use import::Surroundings;
use program::Target;
use program::types::{Type, TypeId, Types};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::context::{Context, Name, Outcome, Reported};
use crate::parse::Parsed;
use crate::parse::syntax::{Identifier, Item, ItemKind, Role};
use crate::scopes::Scopes;
use crate::sources::Extent;
use crate::tree::{Function, Global, GlobalId, LocalId, Unit};

/// Tags have names of their own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Space {
    Ordinary,
    Tag,
}

impl Space {
    pub fn of(role: Role) -> Space {
        if role == Role::Tag { Space::Tag } else { Space::Ordinary }
    }
}

type Key = (Space, Name);

#[derive(Clone, Copy, PartialEq)]
enum Entity {
    Local(LocalId),
    Global(GlobalId),
    /// A typedef name or a tag.
    Type(TypeId),
    Constant(i64, TypeId),
    /// Has a type and no storage: a parameter in a prototype, or a declaration in a header.
    Described(TypeId),
}

#[derive(Clone, Copy)]
struct Binding {
    entity: Entity,
    extent: Extent,
}

/// Where the code being checked comes from.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Origin {
    Own,
    Library,
    /// An item of an earlier cell.
    Remembered(u32),
}

pub struct Checker<'a> {
    context: &'a mut Context,
    target: Target,
    surroundings: Surroundings<'a>,
    pub types: Types,
    globals: Vec<Global>,
    /// Indexed like `globals`.
    facts: Vec<global::Facts>,
    functions: Vec<Function>,
    assembly: Vec<(String, Extent)>,
    file_scope: FxHashMap<Key, Binding>,
    blocks: Scopes<Key, Binding>,
    /// The names with linkage, wherever they were declared.
    linked: FxHashMap<Name, GlobalId>,
    literals: FxHashMap<(Vec<u8>, TypeId), GlobalId>,
    /// Numbers the symbols of static locals and compound literals.
    unnamed_count: u32,
    /// The records whose bodies are being checked.
    open_records: Vec<TypeId>,
    records_with_const: FxHashSet<Type>,
    bulks: FxHashMap<Type, tagged::Bulk>,
    /// How far the initializers of static variables reach, all together.
    initialized_bytes: u128,
    /// How many values all ranges such as `[0 ... 9]` have made.
    repeated_values: u64,
    /// The width of each type that a wide bit-field has.
    odd_widths: FxHashMap<TypeId, u8>,
    body: Body,
    origin: Origin,
    imports: import::Imports,
    /// What the items define, as against only declare, at file scope.
    own: FxHashMap<Key, Role>,
    skipped_names: FxHashSet<Name>,
}

impl<'a> Checker<'a> {
    pub fn new(context: &'a mut Context, types: Types, surroundings: Surroundings<'a>) -> Self {
        Checker {
            context,
            target: types.target(),
            surroundings,
            types,
            globals: Vec::new(),
            facts: Vec::new(),
            functions: Vec::new(),
            assembly: Vec::new(),
            file_scope: FxHashMap::default(),
            blocks: Scopes::default(),
            linked: FxHashMap::default(),
            literals: FxHashMap::default(),
            unnamed_count: 0,
            open_records: Vec::new(),
            records_with_const: FxHashSet::default(),
            bulks: FxHashMap::default(),
            initialized_bytes: 0,
            repeated_values: 0,
            odd_widths: FxHashMap::default(),
            body: Body::default(),
            origin: Origin::Own,
            imports: import::Imports::default(),
            own: FxHashMap::default(),
            skipped_names: FxHashSet::default(),
        }
    }

    /// Frees each item once it is checked, so that the typed tree grows into the same memory.
    pub fn check_file(&mut self, parsed: Parsed) {
        self.survey(&parsed);
        parsed.items.into_iter().for_each(|item| self.own_item(&item));
    }

    pub fn check_cell(&mut self, parsed: &Parsed) {
        self.survey(parsed);
        if self.surroundings.loose {
            self.begin_loose_function();
        }
        parsed.items.iter().for_each(|item| self.own_item(item));
        self.finish_loose_function(&parsed.items);
        self.imports.needs_no_code = self.surroundings.loose && !self.has_loose_function();
    }

    /// Notes what the text will go on to define.
    fn survey(&mut self, parsed: &Parsed) {
        self.skipped_names = parsed.skipped_names.clone();
        for introduction in parsed.items.iter().flat_map(|item| &item.introduces) {
            let key = (Space::of(introduction.role), introduction.identifier.name);
            let role = self.own.entry(key).or_insert(introduction.role);
            if *role == Role::Declared {
                *role = introduction.role;
            }
        }
    }

    fn own_item(&mut self, item: &Item) {
        if !self.context.has_too_many_errors() {
            // An error is among the diagnostics, and the next item is checked all the same.
            let _ = self.item(item);
        }
    }

    fn item(&mut self, item: &Item) -> Outcome<()> {
        program::interrupt::poll();
        match &item.kind {
            ItemKind::Declaration(declaration) => self.declaration(declaration),
            ItemKind::Function(function) => self.function_definition(function),
            ItemKind::StaticAssert(assertion) => self.static_assert(assertion),
            ItemKind::Assembly(pieces) => {
                let text = self.string_text(pieces);
                self.assembly.push((text, pieces[0].extent));
                Ok(())
            }
            ItemKind::Statement(statement) => self.statement(statement),
            ItemKind::Result(expr) => self.loose_result(expr),
        }
    }

    /// Brings in what the items use of earlier cells, and settles what each global is.
    pub fn finish(&mut self) -> Outcome<()> {
        self.finish_imports();
        self.finish_globals();
        if self.context.error_count() > 0 { Err(Reported) } else { Ok(()) }
    }

    pub fn into_unit(self, name: &str) -> Unit {
        let Checker { context, target, types, globals, functions, assembly, .. } = self;
        let sources = context.sources.clone();
        Unit { name: name.to_owned(), target, types, sources, globals, functions, assembly }
    }

    pub fn context(&self) -> &Context {
        self.context
    }

    fn text(&self, name: Name) -> Arc<str> {
        self.context.text(name).clone()
    }

    fn fail<T>(&mut self, at: Extent, message: impl Into<String>) -> Outcome<T> {
        Err(self.context.error(at, message))
    }

    /// A type in backquotes.
    fn show(&self, ty: TypeId) -> String {
        format!("`{}`", self.types.display(ty))
    }

    /// An expression in backquotes, or "this" if it is long.
    fn mention(&self, extent: Extent) -> String {
        self.context.quote(extent).unwrap_or_else(|| "this".to_owned())
    }

    fn at_file_scope(&self) -> bool {
        self.blocks.depth() == 0
    }

    fn look_up(&mut self, key: Key) -> Option<Binding> {
        if let Some(inner) = self.blocks.get(key) {
            return Some(inner);
        }
        let binding = self.file_scope.get(&key).copied().or_else(|| self.import(key))?;
        if self.surroundings.loose {
            self.body.dependencies.push(binding.entity);
        }
        Some(binding)
    }

    /// What a declaration here would redeclare.
    fn in_this_scope(&mut self, key: Key) -> Option<Binding> {
        if self.at_file_scope() {
            self.file_scope.get(&key).copied().or_else(|| self.import_included(key))
        } else {
            self.blocks.get_innermost(key)
        }
    }

    fn bind(&mut self, space: Space, identifier: Identifier, entity: Entity) {
        let binding = Binding { entity, extent: identifier.extent };
        if self.at_file_scope() {
            self.file_scope.insert((space, identifier.name), binding);
        } else {
            self.blocks.bind((space, identifier.name), binding);
        }
    }

    /// Binds a name that must be new to this scope.
    fn bind_new(&mut self, identifier: Identifier, entity: Entity) {
        if let Some(old) = self.in_this_scope((Space::Ordinary, identifier.name)) {
            self.redeclared(identifier, "is already declared in this scope", old.extent);
        }
        self.bind(Space::Ordinary, identifier, entity);
    }

    fn redeclared(&mut self, new: Identifier, complaint: &str, old: Extent) -> Reported {
        self.context.error(new.extent, format!("`{}` {complaint}", self.text(new.name)));
        self.context.related(old, "the earlier declaration")
    }
}
