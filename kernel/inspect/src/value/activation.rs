//! One call of a function, and where its variables lie.

use std::rc::Rc;

use machine::{Call, Machine};
use program::Location;
use program::debug::{Function, Place, Role, Variable};
use program::types::{LengthId, Types};

use super::{Typed, memory};

#[derive(Clone, Copy)]
pub struct Activation<'a> {
    pub machine: &'a Machine,
    /// `None` for code that nothing called: `_start`, or loose instructions.
    pub call: Option<Call>,
    /// Where it is, or the call that it waits for.
    pub pc: u64,
    /// For C: the function, its unit's types and the distance from its start to `pc`.
    pub(crate) c: Option<(&'a Function, &'a Types, u32)>,
}

pub struct Local<'a> {
    pub variable: &'a Variable,
    pub value: Typed<'a>,
    pub in_scope: bool,
}

impl<'a> Activation<'a> {
    /// Level 0 is the code that nothing called, and level `machine.calls().len()` is running.
    pub fn at_level(machine: &'a Machine, level: usize) -> Activation<'a> {
        let calls = machine.calls();
        let call = level.checked_sub(1).and_then(|index| calls.get(index)).copied();
        let pc = calls.get(level).map_or(machine.pc(), |inner| inner.call_site);
        // After a wild jump the call still says whose frame it is.
        let pc =
            call.filter(|_| machine.image().site(pc).is_none()).map_or(pc, |call| call.function);
        Activation::new(machine, call, pc)
    }

    pub fn running(machine: &'a Machine) -> Activation<'a> {
        Activation::at_level(machine, machine.calls().len())
    }

    pub fn new(machine: &'a Machine, call: Option<Call>, pc: u64) -> Activation<'a> {
        let c = machine.image().site(pc).and_then(|site| {
            let (function, start) = site.function()?;
            Some((function, &site.module.object.debug.as_ref()?.types, (pc - start) as u32))
        });
        Activation { machine, call, pc, c }
    }

    pub fn function(&self) -> Option<&'a Function> {
        self.c.map(|(function, ..)| function)
    }

    pub fn is_user(&self) -> bool {
        let image = self.machine.image();
        image.is_user_code(self.pc) || image.site(self.pc).is_none()
    }

    pub fn location(&self) -> Option<&'a Location> {
        self.machine.image().location(self.pc).filter(|_| self.is_user())
    }

    /// In assembly, the label that was called rather than the nearest.
    pub fn name(&self) -> String {
        if let Some(function) = self.function() {
            return function.name.clone();
        }
        let image = self.machine.image();
        let is_in_start = || image.site(self.pc)?.module.address_of("_start");
        let start = self.call.map(|call| call.function).or_else(is_in_start);
        let symbol = start.and_then(|start| image.site(start)?.symbol());
        symbol.map_or(cc::LOOSE_FUNCTION, |(it, _)| it.name.trim_end_matches("@plt")).to_owned()
    }

    /// What a C function's variables are counted from. Entered with no call, as `_start` is, it
    /// has only its frame pointer to go by.
    pub fn base(&self) -> u64 {
        let (machine, calls) = (self.machine, self.machine.calls());
        let target = machine.target();
        match (self.call, calls.first()) {
            (Some(call), _) => target.frame_base(call.return_slot),
            (None, Some(inner)) if machine.image().is_user_code(inner.function) => {
                memory::word(machine, target.frame_base(inner.return_slot)).unwrap_or(0)
            }
            (None, _) => machine.register(machine::Register::RBP),
        }
    }

    /// Every slot that the compiler describes.
    pub fn slots(self) -> impl Iterator<Item = Local<'a>> {
        let variables = self.function().map_or(&[][..], |function| &function.variables);
        variables.iter().filter_map(move |variable| self.slot(variable))
    }

    /// Of one of the function's variables. A variable-length array that has no room yet has none.
    #[inline]
    pub fn slot(&self, variable: &'a Variable) -> Option<Local<'a>> {
        let (Function { body, .. }, types, offset) = self.c?;
        let offset = offset.min(body.end.saturating_sub(1)).max(body.start);
        let is_whole = variable.scope.start <= body.start && variable.scope.end >= body.end;
        let in_scope = is_whole || variable.scope.contains(&offset);
        let address = match variable.place {
            Place::Frame(at) => self.address(at),
            Place::Indirect(_) if !in_scope || offset < variable.declared => return None,
            Place::Indirect(at) => memory::word(self.machine, self.address(at))?,
        };
        let lengths = types.is_variably_modified(variable.ty).then(|| self.lengths());
        let value = Typed { lengths, ..Typed::new(types, variable.ty, address) };
        Some(Local { variable, value, in_scope })
    }

    /// The address at an offset from the frame's base.
    pub fn address(&self, offset: i32) -> u64 {
        self.base().wrapping_add_signed(offset.into())
    }

    fn lengths(&self) -> Rc<[(LengthId, u64)]> {
        let length = |variable: &Variable| match (&variable.role, variable.place) {
            (Role::Length(id), Place::Frame(at)) => {
                Some((*id, memory::word(self.machine, self.address(at))?))
            }
            _ => None,
        };
        self.function().iter().flat_map(|it| &it.variables).filter_map(length).collect()
    }

    /// The parameters and locals that are in scope, in order of declaration: of two with one name,
    /// the later is the one that the name means.
    pub fn variables(&self) -> Vec<Local<'a>> {
        self.slots().filter(Local::is_visible).collect()
    }
}

impl Local<'_> {
    pub fn is_visible(&self) -> bool {
        self.in_scope && self.is_named()
    }

    pub fn is_named(&self) -> bool {
        matches!(self.variable.role, Role::Parameter { .. } | Role::Local)
    }
}
