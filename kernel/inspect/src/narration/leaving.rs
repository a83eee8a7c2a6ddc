//! Sentences for the way out of a function: its result, the epilogue and the return.

use machine::Register;
use program::Target;

use super::action::{Action, Decoded, decode};
use super::narrator::{Narrator, running};
use crate::value::Activation;
use crate::wording::count;

impl Narrator<'_> {
    pub fn result(&self, name: &str) -> String {
        let in_assembly = Activation::running(self.before).function().is_none();
        let set = decode(self.before, self.before.pc())
            .and_then(|it| it.destination)
            .filter(|_| in_assembly);
        let value = set.map(|it| self.register(it).1).or_else(|| self.returned_value());
        let said = value.as_ref().map_or(String::new(), |value| format!(", {value},"));
        match self.result_register() {
            Some(register) if !self.simple => {
                format!("{name}'s result{said} goes in {register}, where the caller will find it")
            }
            _ => format!(
                "{name}'s result{said} is put aside for the caller, since the frame will not last"
            ),
        }
    }

    pub fn result_register(&self) -> Option<String> {
        let (target, pc) = (self.before.target(), self.before.pc());
        let site = self.before.image().site(pc)?;
        let size = match (site.function(), &site.module.object.debug) {
            (Some((function, _)), Some(unit)) => {
                let result = unit.types.signature(function.ty)?.result;
                match (unit.types.float(result), target) {
                    _ if !unit.types.is_scalar(result) => return None,
                    (Some(_), Target::X86_64) if unit.types.size(result) <= 8 => {
                        return Some("xmm0".into());
                    }
                    (Some(_), Target::X86_64 | Target::I386) => return Some("st0".into()),
                    (None, Target::I386) if unit.types.size(result) == 8 => {
                        return Some("edx:eax".into());
                    }
                    _ => unit.types.size(result).max(4) as usize,
                }
            }
            _ => decode(self.before, pc)?.destination?.1,
        };
        Some(self.register((Register::result(target), size)).0)
    }

    pub fn teardown(&self, name: &str, instruction: &Decoded) -> String {
        let torn = format!("{name}'s frame is torn down");
        let restored = self.now.register(Register::RBP) != self.before.register(Register::RBP);
        match instruction.action {
            _ if self.simple => format!("{torn}, and its variables cease to exist"),
            _ if restored && !self.is_cs107() => {
                let (movement, register) = (self.stack_movement(), self.frame_pointer());
                format!("{torn}: {movement}, and {register} points to the caller's frame again")
            }
            Action::Pop(Some(register)) => {
                format!(
                    "{name} gives {} back the value that its caller had there",
                    register.name(self.before.target())
                )
            }
            _ if self.now.stack_pointer() == self.before.stack_pointer() => {
                format!("{name} gets ready to return")
            }
            _ => format!("{torn}: {}", self.stack_movement()),
        }
    }

    pub fn ret(&self, name: &str, instruction: &Decoded) -> String {
        let expected = self.before.calls().last().map(|call| call.return_address);
        let found = self
            .before
            .peek_integer(self.before.stack_pointer(), self.before.target().word() as usize);
        let caller = running(self.now);
        let with = self
            .returned_value()
            .map_or(String::new(), |value| format!(" with the result {value}"));
        let popping =
            if self.is_cs107() { "RET pops the saved PC" } else { "ret pops the return address" };
        match (found, instruction.action) {
            (Some(found), _) if expected.is_some_and(|expected| expected != found) => self.either(
                format!(
                    "{popping} and goes to {}, which is not where {name} was called from",
                    self.place(found)
                ),
                format!("{name} returns, but not to the place that it was called from"),
            ),
            _ if self.simple => format!("{name} returns to {caller}{with}"),
            (_, Action::Return(bytes @ 1..)) => {
                let removed = count(bytes, "byte");
                format!(
                    "{popping} and {removed} of arguments, and {name} returns to {caller}{with}"
                )
            }
            _ => format!("{popping}, and {name} returns to {caller}{with}"),
        }
    }

    pub fn remove_arguments(&self, name: &str) -> String {
        self.either(
            format!("{name}, the caller, removes the arguments: {}", self.stack_movement()),
            format!("{name} removes the arguments, which were only copies"),
        )
    }
}
