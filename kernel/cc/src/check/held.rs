//! Which functions and variables the live process already holds in their present form.
//!
//! Each gets a stamp that changes when it must be made anew: a variable's with its definition
//! and its layout, a function's also with whatever its code has built in. Calls need no stamp,
//! since the linker sends them to the newest function.

use std::hash::{Hash, Hasher};

use program::types::{Type, TypeId};
use rustc_hash::{FxHashSet, FxHasher};

use super::{Checker, Entity, Origin};
use crate::cell::{Definitions, Held};
use crate::library::BUILT_IN;
use crate::tree::{GlobalId, GlobalKind, Linkage};

impl Checker<'_> {
    /// Of a remembered variable, while its item is being checked.
    pub(super) fn is_held(&self, id: GlobalId) -> bool {
        let (Some(held), Some(definitions)) =
            (self.surroundings.held, self.surroundings.definitions)
        else {
            return false;
        };
        self.stamp(id, definitions)
            .is_some_and(|stamp| held.has(&self.globals[id.0 as usize].name, stamp))
    }

    /// What a held variable started as no longer matters, unless it is a constant.
    pub(super) fn can_skip_initializer(&self, id: GlobalId) -> bool {
        let ty = self.globals[id.0 as usize].ty;
        self.origin != Origin::Own
            && !ty.is_const()
            && self.types.is_complete(ty)
            && self.is_held(id)
    }

    /// Leaves what is held to the linker, and returns what is held once this unit is linked.
    /// `definitions` include the cell's own.
    pub fn drop_held(&mut self, held: &Held, definitions: &Definitions) -> Held {
        let mut after = held.clone();
        let mut dropped = FxHashSet::default();
        for id in (0..self.globals.len() as u32).map(GlobalId) {
            let facts = &self.facts[id.0 as usize];
            let is_emitted =
                facts.has_storage || facts.defined && (facts.used || facts.wants_symbol);
            let Some(stamp) = self.stamp(id, definitions).filter(|_| is_emitted) else { continue };
            let name = &self.globals[id.0 as usize].name;
            if held.has(name, stamp) {
                dropped.insert(id);
            } else {
                let uses = facts.dependencies.iter().filter_map(|dependency| match dependency {
                    Entity::Global(used) => Some(&self.globals[used.0 as usize].name),
                    _ => None,
                });
                after.insert(name.clone(), stamp, uses);
            }
        }
        self.functions.retain(|function| !dropped.contains(&function.global));
        for (index, global) in self.globals.iter_mut().enumerate() {
            if dropped.contains(&global.owner.unwrap_or(GlobalId(index as u32))) {
                (global.data, global.owner) = (None, None);
            }
        }
        after
    }

    fn stamp(&self, id: GlobalId, definitions: &Definitions) -> Option<u64> {
        let global = &self.globals[id.0 as usize];
        let remembered = definitions.find(super::Space::Ordinary, &global.name);
        let item = remembered.filter(|_| global.linkage != Linkage::Internal)?.item.id;
        let mut stamp =
            Stamp { checker: self, hasher: FxHasher::default(), seen: FxHashSet::default() };
        item.hash(&mut stamp.hasher);
        stamp.add_type(global.ty, global.kind == GlobalKind::Function);
        for &dependency in &self.facts[id.0 as usize].dependencies {
            match dependency {
                Entity::Constant(value, _) => value.hash(&mut stamp.hasher),
                Entity::Type(ty) | Entity::Described(ty) => stamp.add_type(ty, true),
                Entity::Global(used) => {
                    let global = &self.globals[used.0 as usize];
                    stamp.add_type(global.ty, true);
                    if global.kind == GlobalKind::Variable {
                        self.stamp(used, definitions).hash(&mut stamp.hasher);
                    } else if BUILT_IN.contains(&&*global.name) {
                        self.is_programs_own(used).hash(&mut stamp.hasher);
                    }
                }
                Entity::Local(_) => {}
            }
        }
        Some(stamp.hasher.finish())
    }
}

struct Stamp<'c> {
    checker: &'c Checker<'c>,
    hasher: FxHasher,
    seen: FxHashSet<Type>,
}

impl Stamp<'_> {
    fn add_type(&mut self, ty: TypeId, through_pointers: bool) {
        let types = &self.checker.types;
        let kind = types.get(ty);
        (std::mem::discriminant(&kind), types.size(ty), types.is_signed(ty)).hash(&mut self.hasher);
        match kind {
            Type::Array(element, _) => self.add_type(element, through_pointers),
            Type::Pointer(pointee) if through_pointers => self.add_type(pointee, true),
            Type::Function(_) if self.seen.insert(kind) => {
                let parts = types.signature(ty).map(|it| it.parameters.iter().chain([&it.result]));
                parts.into_iter().flatten().for_each(|&part| self.add_type(part, true));
            }
            Type::Record(_) if self.seen.insert(kind) => {
                for member in types.record(ty).into_iter().flat_map(|record| &record.members) {
                    (&member.name, member.offset, member.bits.map(|it| (it.shift, it.width)))
                        .hash(&mut self.hasher);
                    self.add_type(member.ty, through_pointers);
                }
            }
            _ => {}
        }
    }
}
