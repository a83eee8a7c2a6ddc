//! The sentence for each stage, with the machine's terms or without them.

use machine::{Machine, Register};
use program::Target;

use super::action::{Action, Decoded, decode, instructions};
use super::effects::{changes, listed, parameters};
use super::stage::{Stage, sets_argument};
use super::{callee_name, routine_name};
use crate::listing::place_name;
use crate::moment::{Moment, Role};
use crate::value::Activation;
use crate::wording::count;

pub struct Narrator<'a> {
    pub before: &'a Machine,
    pub now: &'a Machine,
    pub moment: &'a Moment,
    /// No addresses, registers or assembly.
    pub simple: bool,
}

impl Narrator<'_> {
    pub fn stage(&self) -> String {
        let Some(instruction) = decode(self.before, self.before.pc()) else {
            return self.stretch();
        };
        if self.now.steps() == self.before.steps() {
            return self.stretch();
        }
        let name = running(self.before);
        let sentence = match Stage::next(self.before) {
            Stage::Call => self.call(&name, &instruction),
            Stage::Return => self.ret(&name, &instruction),
            _ if !self.before.image().is_user_code(self.before.pc()) => self.library(&name),
            Stage::Arguments(call) => self.arguments(&name, &instruction, call),
            Stage::SaveFramePointer => self.either(
                format!(
                    "{name} pushes the old {}, the caller's frame pointer, to restore it later",
                    self.frame_pointer()
                ),
                format!("{name} saves the place of its caller's frame, to find it again later"),
            ),
            Stage::SetFramePointer => self.either(
                format!(
                    "{} takes the value of {}, and now marks the base of {name}'s frame",
                    self.frame_pointer(),
                    self.stack_pointer()
                ),
                format!("A new frame for {name} begins at the top of the stack"),
            ),
            Stage::SaveRegisters => self.save_registers(&name, &instruction),
            Stage::MakeSpace => self.make_space(&name),
            Stage::CopyParameters => self.copy_parameters(&name),
            Stage::Body => self.body(&name, &instruction),
            Stage::Result => self.result(&name),
            Stage::Teardown => self.teardown(&name, &instruction),
            Stage::RemoveArguments => self.either(
                format!("{name}, the caller, removes the arguments: {}", self.stack_movement()),
                format!("{name} removes the arguments, which were only copies"),
            ),
        };
        finished(sentence)
    }

    pub fn stretch(&self) -> String {
        let (was, is) = (self.before.calls(), self.now.calls());
        let name = running(self.now);
        let line = self.before.image().location(self.before.pc()).map(|location| location.line);
        let effects = self.effects();
        let sentence = if self.now.steps() == self.before.steps() {
            format!("{name} is about to run the marked line")
        } else if is.last().is_some_and(|call| call.step >= self.before.steps()) {
            let caller = routine_name(Activation::at_level(self.now, is.len() - 1));
            match self.moment.running().map(parameters).filter(|given| !given.is_empty()) {
                Some(given) => {
                    let given = listed(given, "parameter");
                    format!("{caller} calls {name}, whose new frame has its own copies: {given}")
                }
                None => format!("{caller} calls {name}, which gets a new frame"),
            }
        } else if is.len() < was.len() {
            let left = running(self.before);
            let result = self.returned_value().map_or(String::new(), |value| format!(" {value}"));
            let then = effects.map_or(String::new(), |effects| format!("; {effects}"));
            format!("{left} returns{result} to {name}, and its frame is gone{then}")
        } else {
            let subject =
                line.map_or(format!("{name} runs"), |line| format!("Line {line} has run"));
            match effects {
                Some(effects) => format!("{subject}: {effects}"),
                None => format!("{subject}, and changed no variable"),
            }
        };
        finished(sentence)
    }

    fn arguments(&self, name: &str, instruction: &Decoded, call: u64) -> String {
        let callee = match decode(self.before, call).map(|call| call.action) {
            Some(Action::Call(Some(target))) => callee_name(self.before, target),
            _ => "the call".to_owned(),
        };
        let done = instructions(self.before, instruction.address);
        let done = done.take((self.now.steps() - self.before.steps()) as usize);
        let in_registers: Vec<String> = done
            .filter(|it| sets_argument(self.before, it, call))
            .filter_map(|it| it.destination.map(|destination| self.register(destination)))
            .map(|(register, value)| format!("{value} in {register}"))
            .collect();
        let mut pushed = changes(self.moment);
        pushed.retain(|change| {
            change.slot.range.start < self.before.stack_pointer()
                || change.slot.role == Role::Argument
        });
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
                "{placing} the arguments for {callee} on the stack, the last one highest: {values}"
            )
        } else if matches!(instruction.action, Action::MoveStack(_)) {
            let purpose =
                if self.is_cs107() { "for its parameters" } else { "to keep the stack aligned" };
            format!("Before calling {callee}, {} {purpose}", self.stack_movement())
        } else {
            let effects = self.effects().map_or(String::new(), |effects| format!(": {effects}"));
            format!("{name} gets ready to call {callee}{effects}")
        }
    }

    fn call(&self, name: &str, instruction: &Decoded) -> String {
        let entered = self.now.calls().get(self.before.calls().len());
        let Some(call) = entered.filter(|call| call.step == self.before.steps()) else {
            let callee = match instruction.action {
                Action::Call(Some(target)) if target == instruction.next => {
                    return "call pushes the address of the next instruction, and goes on there"
                        .into();
                }
                Action::Call(Some(target)) => callee_name(self.before, target),
                _ => "a function".to_owned(),
            };
            let effects = self.variable_effects().map_or(String::new(), |it| format!("; {it}"));
            return format!(
                "{name} calls {callee}, which does its work in the library and returns{effects}"
            );
        };
        let callee = callee_name(self.now, call.function);
        let back = self.place(call.return_address);
        match (self.simple, self.is_cs107()) {
            (true, _) => {
                format!("{name} calls {callee}, and leaves on the stack the place to come back to")
            }
            (_, true) => format!("CALL pushes the saved PC, {back}, and jumps to {callee}"),
            (_, false) => format!("call pushes the return address, {back}, and jumps to {callee}"),
        }
    }

    fn ret(&self, name: &str, instruction: &Decoded) -> String {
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

    fn library(&self, name: &str) -> String {
        let place = self.place(self.before.pc());
        match self.variable_effects() {
            None if place.contains("@plt") && !self.simple => {
                format!("The PLT entry of {name} leads on, through the address in its GOT slot")
            }
            None => format!("{name} runs in the library"),
            Some(effects) => format!("{name} runs in the library: {effects}"),
        }
    }

    fn save_registers(&self, name: &str, instruction: &Decoded) -> String {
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

    fn make_space(&self, name: &str) -> String {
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

    fn copy_parameters(&self, name: &str) -> String {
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

    fn body(&self, name: &str, instruction: &Decoded) -> String {
        if self.now.steps() > self.before.steps() + 1 {
            return self.stretch();
        }
        let goes_to = || match self.now.image().location(self.now.pc()) {
            Some(location) => format!("line {}", location.line),
            None => self.place(self.now.pc()),
        };
        let top = || {
            let pushed = changes(self.moment)
                .into_iter()
                .find(|it| it.slot.range.contains(&self.now.stack_pointer()));
            pushed.map_or("a value".to_owned(), |change| change.value)
        };
        match (instruction.action, self.effects()) {
            (Action::Branch, _) if self.now.pc() == instruction.next => {
                format!("The jump is not taken, and {name} goes on with {}", goes_to())
            }
            (Action::Branch, _) => format!("The jump is taken, to {}", goes_to()),
            (Action::Jump(_), _) => format!("{name} jumps to {}", goes_to()),
            (Action::Nothing, _) => "This step does nothing".to_owned(),
            (Action::Compare, _) => self.either(
                "Two values are compared, which sets only the flags".into(),
                "Two values are compared".into(),
            ),
            (Action::SystemCall, None) => format!("{name} asks the operating system for a service"),
            (Action::SystemCall, Some(effects)) => {
                format!("{name} asks the operating system for a service: {effects}")
            }
            (_, None) if self.simple => format!("{name} works out a value"),
            (_, Some(effects)) if self.simple => effects,
            (Action::Push(_), _) => {
                format!("{}, and {} is written there", self.stack_movement(), top())
            }
            (Action::Pop(_), _) if instruction.destination.is_some() => {
                let (register, value) =
                    instruction.destination.map(|it| self.register(it)).unwrap_or_default();
                format!(
                    "{register} takes {value} from the top of the stack, and {}",
                    self.stack_movement()
                )
            }
            (Action::MoveStack(_) | Action::AlignStack, _) => self.stack_movement(),
            (_, Some(effects)) => effects,
            (_, None) => match instruction.destination.map(|it| self.register(it)) {
                Some((register, value)) => format!("{register} is set to {value}"),
                None => {
                    format!("{name} runs an instruction that leaves every value shown as it was")
                }
            },
        }
    }

    fn result(&self, name: &str) -> String {
        let value = self.returned_value();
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

    fn result_register(&self) -> Option<String> {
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

    fn teardown(&self, name: &str, instruction: &Decoded) -> String {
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

    /// Changes to variables; and when there are none, to registers.
    fn effects(&self) -> Option<String> {
        let is_news = |name: &str| !name.contains("flags") && !["rip", "eip", "PC"].contains(&name);
        let changed =
            self.moment.registers.iter().filter(|it| it.was.is_some() && is_news(&it.name));
        let phrases: Vec<String> =
            changed.map(|it| format!("{} becomes {}", it.name, it.value)).collect();
        let is_one_step = self.now.steps() == self.before.steps() + 1;
        let in_c =
            self.before.image().site(self.before.pc()).is_some_and(|it| it.function().is_some());
        let tells_registers = !self.simple && (is_one_step || !in_c) && !phrases.is_empty();
        self.variable_effects().or_else(|| tells_registers.then(|| listed(phrases, "change")))
    }

    fn variable_effects(&self) -> Option<String> {
        let mut changes = changes(self.moment);
        // Below the stack pointer of before lies only what calls have left behind.
        let floor = self.now.stack_pointer().saturating_sub(self.now.target().red_zone());
        let gone = self
            .moment
            .frames
            .iter()
            .filter(|frame| frame.state == crate::moment::FrameState::Popped);
        let gone: Vec<_> = gone.map(|frame| frame.range()).collect();
        changes.retain(|it| {
            let start = it.slot.range.start;
            let is_named = !matches!(it.slot.role, Role::Temporary | Role::Argument);
            !gone.iter().any(|frame| frame.contains(&start))
                && (is_named || (!self.simple && start >= floor))
        });
        let phrase = |change: &super::effects::Changed| match change.slot.role {
            Role::Parameter => {
                format!("{}, a copy of the argument, becomes {}", change.name, change.value)
            }
            _ => format!("{} becomes {}", change.name, change.value),
        };
        (!changes.is_empty()).then(|| listed(changes.iter().map(phrase).collect(), "change"))
    }

    fn returned_value(&self) -> Option<&String> {
        self.moment.frames.iter().find_map(|frame| frame.result.as_ref())
    }

    /// A register's name at the width used, and its value now.
    fn register(&self, (register, size): (Register, usize)) -> (String, String) {
        let whole = register.name(self.now.target());
        let name = match whole.strip_prefix('r') {
            Some(_) if size == 8 => whole.clone(),
            Some(_) if register >= Register::R8 => format!("{whole}d"),
            Some(stem) => format!("e{stem}"),
            None => whole.clone(),
        };
        let shown = self.moment.registers.iter().find(|shown| shown.name == name);
        let value = match (shown, self.now.register(register)) {
            (Some(shown), _) if shown.meaning.starts_with(['&', '"']) => shown.meaning.clone(),
            (Some(shown), _) => shown.value.clone(),
            (None, value) if self.now.peek(value, &mut [0]) => format!("{value:#x}"),
            (None, value) if size == 8 => (value as i64).to_string(),
            (None, value) => (value as i32).to_string(),
        };
        (name, value)
    }

    fn stack_movement(&self) -> String {
        let (was, is) = (self.before.stack_pointer(), self.now.stack_pointer());
        let way = if is < was { "falls" } else { "rises" };
        match was.abs_diff(is) {
            0 => format!("{} stays where it is", self.stack_pointer()),
            bytes => format!("{} {way} by {}", self.stack_pointer(), count(bytes, "byte")),
        }
    }

    fn place(&self, address: u64) -> String {
        place_name(self.now.image(), address).unwrap_or_else(|| format!("{address:#x}"))
    }

    fn stack_pointer(&self) -> String {
        Register::stack_pointer(self.now.target()).name(self.now.target())
    }

    fn frame_pointer(&self) -> String {
        Register::RBP.name(self.now.target())
    }

    fn is_cs107(&self) -> bool {
        self.now.target() == Target::Cs107
    }

    fn either(&self, full: String, simple: String) -> String {
        if self.simple { simple } else { full }
    }
}

fn running(machine: &Machine) -> String {
    routine_name(Activation::running(machine))
}

/// Names keep their letter case at the start of a sentence; other words do not.
fn finished(sentence: String) -> String {
    let sentence = match sentence.split_once(' ') {
        Some(("the", rest)) => format!("The {rest}"),
        Some(("a", rest)) if rest.starts_with("slot") => format!("A {rest}"),
        _ => sentence,
    };
    format!("{}.", sentence.trim_end_matches('.'))
}
