//! What a name means in a frame: a register, a variable, a constant, a function or a label.

use std::sync::Arc;

use machine::Register;
use program::diagnostic::did_you_mean;
use program::image::Module;
use program::types::{Integer, TypeId};
use program::{Image, Target};

use super::evaluate::{Evaluated, Evaluator};
use super::operand::extended_to_double;
use super::{ExpressionError, Operand};
use crate::backtrace::resume_address;
use crate::moment::instruction::register_name;
use crate::registers::program_counter;
use crate::value::{Activation, Typed};

/// The module of the code at `pc`, then the user's modules from the newest to the oldest.
pub fn modules_from(image: &Image, pc: u64) -> impl Iterator<Item = &Module> {
    let own = image.site(pc).map(|site| site.module);
    own.into_iter().chain(image.modules.iter().rev().map(Arc::as_ref))
}

/// The globals and statics that the code at `pc` could mean, the nearest first.
pub fn globals(image: &Image, pc: u64) -> impl Iterator<Item = (&str, Typed<'_>)> {
    let function = image.site(pc).and_then(|site| site.function()).map(|(function, _)| function);
    let units =
        modules_from(image, pc).filter_map(|module| Some((module, module.object.debug.as_ref()?)));
    units.flat_map(move |(module, unit)| {
        let is_own =
            move |index: usize| function.is_some_and(|it| std::ptr::eq(it, &unit.functions[index]));
        let statics = unit.globals.iter().filter(move |global| global.function.is_some_and(is_own));
        let outer = unit.globals.iter().filter(|global| global.function.is_none());
        let named = statics.chain(outer).filter(move |global| image.is_current(module, global));
        named.map(|global| {
            (
                global.name.as_str(),
                Typed::new(&unit.types, global.ty, module.symbol_addresses[global.symbol]),
            )
        })
    })
}

/// The general registers and the program counter, without their `$`.
pub fn register_names(target: Target) -> Vec<String> {
    let count = match target {
        Target::X86_64 => 16,
        Target::I386 => 8,
        Target::Cs107 => 31,
    };
    let general = (0..count).map(|number| Register(number).name(target));
    general.chain([program_counter(target).to_owned()]).collect()
}

impl<'a> Evaluator<'a> {
    pub fn look_up(&self, name: &str) -> Evaluated<'a> {
        let (machine, frame) =
            (self.context.machine, Activation::at_level(self.context.machine, self.context.level));
        let image: &Image = machine.image();
        if let Some(register) = name.strip_prefix('$') {
            return self.register(&register.to_lowercase()).ok_or_else(|| {
                let known = register_names(image.target);
                let near = did_you_mean(register, known.iter().map(String::as_str));
                ExpressionError::UnknownName {
                    name: name.to_owned(),
                    near: near.map(|it| format!("${it}")),
                }
            });
        }
        let variables = || {
            let locals =
                frame.variables().into_iter().rev().map(|it| (it.variable.name.as_str(), it.value));
            locals.chain(globals(image, frame.pc))
        };
        if let Some((_, variable)) = variables().find(|(known, _)| *known == name) {
            return Ok(Operand::Object(variable));
        }
        if frame
            .function()
            .is_some_and(|function| function.unused.iter().any(|unused| unused == name))
        {
            return Err(ExpressionError::Unused(name.to_owned()));
        }
        self.constant(name).or_else(|| self.symbol(image, name)).ok_or_else(|| {
            let near = did_you_mean(name, variables().map(|(name, _)| name)).map(str::to_owned);
            ExpressionError::UnknownName { name: name.to_owned(), near }
        })
    }

    fn constant(&self, name: &str) -> Option<Operand<'a>> {
        let enumerations = self.types.all().filter_map(|ty| self.types.enumeration(ty));
        let (_, value) =
            enumerations.flat_map(|it| &it.constants).find(|(known, _)| **known == *name)?;
        Some(Operand::Integer(
            *value,
            if i32::try_from(*value).is_ok() { TypeId::INT } else { TypeId::LONG },
        ))
    }

    /// A label is an object of type `void`.
    fn symbol(&self, image: &'a Image, name: &str) -> Option<Operand<'a>> {
        let address = image.address_of(name)?;
        let function = image.site(address).and_then(|site| {
            Some(Typed::new(
                &site.module.object.debug.as_ref()?.types,
                site.function()?.0.ty,
                address,
            ))
        });
        Some(Operand::Object(
            function.unwrap_or_else(|| Typed::new(self.types, TypeId::VOID, address)),
        ))
    }

    fn register(&self, name: &str) -> Option<Operand<'a>> {
        let (machine, target) = (self.context.registers, self.types.target());
        let address =
            |address| Some(Operand::Pointer(Typed::new(self.types, TypeId::VOID, address)));
        let integer = |value: u64, kind: Integer| {
            Some(Operand::Integer(kind.wrap(value as i64, target), TypeId::integer(kind)))
        };
        let numbered = |prefix, count| {
            name.strip_prefix(prefix)?.parse().ok().filter(|&it: &usize| it < count)
        };
        match (name, target) {
            _ if name == "pc" || name == program_counter(target) => {
                return address(resume_address(self.context.machine, self.context.level));
            }
            ("sp", _) | ("rsp", Target::X86_64) | ("esp", Target::I386) => {
                return address(machine.stack_pointer());
            }
            (_, Target::Cs107) => {
                let number = program::cs107::Register::named(name)?.number();
                return integer(machine.register(Register(number)), Integer::Int);
            }
            ("fp", _) | ("rbp", Target::X86_64) | ("ebp", Target::I386) => {
                return address(machine.register(Register::RBP));
            }
            ("eflags" | "rflags", _) => return integer(machine.rflags(), Integer::UnsignedInt),
            _ => {}
        }
        if let Some(number) = numbered("xmm", 2 * target.word() as usize) {
            return Some(Operand::Float(
                f64::from_bits(machine.sse().xmm[number] as u64),
                TypeId::DOUBLE,
            ));
        }
        if let Some(number) = numbered("st", 8) {
            let bits = machine.fpu().peek(number).map(|value| value.to_bits());
            let value =
                bits.map_or(f64::NAN, |bits| extended_to_double(self.context.machine, bits));
            return Some(Operand::Float(value, TypeId::DOUBLE));
        }

        let is_named = |it: &iced_x86::Register| register_name(*it) == name;
        let register = iced_x86::Register::values().filter(|it| it.is_gpr()).find(is_named)?;
        let number = register.full_register().number();
        if target == Target::I386 && (number >= 8 || register.size() == 8) {
            return None;
        }
        let value = machine.register(Register(number as u8));
        match register.size() {
            1 if name.ends_with('h') => integer(value >> 8, Integer::SignedChar),
            1 => integer(value, Integer::SignedChar),
            2 => integer(value, Integer::Short),
            4 => integer(value, Integer::Int),
            _ => integer(value, Integer::Long),
        }
    }
}
