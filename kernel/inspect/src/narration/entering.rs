//! Sentences for the way into a function: arguments, the call and the prologue.

use super::action::{Action, Decoded, instructions};
use super::callee_name;
use super::effects::{changes, listed};
use super::narrator::{Narrator, running};
use super::stage::{ARGUMENT_REGISTERS, sets_argument};
use crate::moment::Role;

impl Narrator<'_> {
    pub fn arguments(&self, name: &str, instruction: &Decoded, call: u64) -> String {
        let callee = self.callee_at(call);
        let done = instructions(self.before, instruction.address);
        let done = done.take((self.now.steps() - self.before.steps()) as usize);
        let mut set: Vec<_> = done
            .filter(|it| sets_argument(self.before, it, call))
            .filter_map(|it| it.destination)
            .collect();
        set.sort_by_key(|(register, _)| ARGUMENT_REGISTERS.iter().position(|it| it == register));
        let placed = set.into_iter().map(|destination| self.register(destination));
        let in_registers: Vec<_> =
            placed.map(|(register, value)| format!("{value} in {register}")).collect();
        let mut pushed = changes(self.moment);
        pushed.retain(|change| {
            change.slot.range.start < self.before.stack_pointer()
                || change.slot.role == Role::Argument
        });
        pushed.sort_by_key(|change| change.slot.range.start);
        let pushed: Vec<String> = pushed.into_iter().map(|change| change.value).collect();

        let placing = format!("{name}, the caller, places");
        if self.simple {
            format!("{placing} copies of the arguments where {callee} will find them")
        } else if !in_registers.is_empty() {
            let which = if in_registers.len() == 1 { "an argument" } else { "the arguments" };
            format!("{placing} {which} for {callee}: {}", listed(in_registers, "argument"))
        } else if pushed.len() == 1 {
            format!("{placing} an argument for {callee} on the stack: {}", pushed[0])
        } else if !pushed.is_empty() {
            let values = listed(pushed, "argument");
            format!(
                "{placing} the arguments for {callee} on the stack, the first one lowest: {values}"
            )
        } else if self.now.pc() == call && self.now.steps() > self.before.steps() + 1 {
            format!("{placing} the arguments for {callee}")
        } else if matches!(instruction.action, Action::MoveStack(_)) {
            let purpose =
                if self.is_cs107() { "for its parameters" } else { "to keep the stack aligned" };
            format!("Before calling {callee}, {} {purpose}", self.stack_movement())
        } else {
            let effects = self.effects().map_or(String::new(), |effects| format!(": {effects}"));
            format!("{name} gets ready to call {callee}{effects}")
        }
    }

    pub fn call(&self, name: &str, instruction: &Decoded) -> String {
        let entered = self.now.calls().get(self.before.calls().len());
        let Some(call) = entered.filter(|call| call.step == self.before.steps()) else {
            if instruction.action == Action::Call(Some(instruction.next)) {
                return "call pushes the address of the next instruction, and goes on there".into();
            }
            let callee = self.callee_at(instruction.address);
            if self.now.pc() != instruction.next {
                return format!("{name} calls {callee}, which does not return here");
            }
            let effects = self.variable_effects().map_or(String::new(), |it| format!("; {it}"));
            return format!(
                "{name} calls {callee}, which does its work in the library and returns{effects}"
            );
        };
        let callee = callee_name(self.now, call.function);
        if self.now.calls().len() > self.before.calls().len() + 1 {
            return format!("{name} calls {callee}, which in turn calls {}", running(self.now));
        }
        let back = self.place(call.return_address);
        match (self.simple, self.is_cs107()) {
            (true, _) => {
                format!("{name} calls {callee}, and leaves on the stack the place to come back to")
            }
            (_, true) => format!("CALL pushes the saved PC, {back}, and jumps to {callee}"),
            (_, false) => format!("call pushes the return address, {back}, and jumps to {callee}"),
        }
    }

    pub fn save_frame_pointer(&self, name: &str) -> String {
        let register = self.frame_pointer();
        self.either(
            format!(
                "{name} pushes the old {register}, its caller's frame pointer, to restore it later"
            ),
            format!("{name} saves the place of its caller's frame, to find it again later"),
        )
    }

    pub fn set_frame_pointer(&self, name: &str) -> String {
        let (frame, stack) = (self.frame_pointer(), self.stack_pointer());
        self.either(
            format!("{frame} takes the value of {stack}, and now marks the base of {name}'s frame"),
            format!("A new frame for {name} begins at the top of the stack"),
        )
    }

    pub fn save_registers(&self, name: &str, instruction: &Decoded) -> String {
        let is_one = self.now.pc() == instruction.next;
        match instruction.action {
            _ if self.simple => format!("{name} puts aside what its caller was working with"),
            Action::Push(Some(register)) if is_one => {
                let register = register.name(self.before.target());
                format!(
                    "{name} pushes {register}, which is callee-saved: its caller expects it back unchanged"
                )
            }
            _ => format!("{name} pushes the callee-saved registers that it will use"),
        }
    }

    pub fn make_space(&self, name: &str) -> String {
        let purpose =
            match self.before.image().site(self.before.pc()).and_then(|site| site.function()) {
                Some(_) => format!("for {name}'s locals"),
                None => "on the stack".to_owned(),
            };
        self.either(
            format!("Space is made {purpose}: {}", self.stack_movement()),
            format!("Space is made {purpose}"),
        )
    }

    pub fn copy_parameters(&self, name: &str) -> String {
        let changes = changes(self.moment);
        let copied = changes.iter().filter(|change| change.slot.role == Role::Parameter);
        let copied: Vec<String> = copied.map(|it| format!("{} = {}", it.name, it.value)).collect();
        if !copied.is_empty() {
            format!(
                "A parameter is a copy of its argument, in {name}'s own frame: {}",
                listed(copied, "parameter")
            )
        } else if changes.iter().any(|change| change.slot.role == Role::Canary) {
            format!("{name} puts the canary between its locals and its return address")
        } else {
            let effects = self.effects().map_or(String::new(), |effects| format!(": {effects}"));
            format!("{name} sets up its frame{effects}")
        }
    }
}
