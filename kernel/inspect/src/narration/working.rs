//! Sentences for a function's own work, and for the library's.

use super::action::{Action, Decoded};
use super::effects::{Changed, MOST_LISTED, changes, is_named, listed};
use super::narrator::Narrator;
use crate::moment::{FrameState, Role, RowKind};
use crate::value::Activation;

impl Narrator<'_> {
    pub fn body(&self, name: &str, instruction: &Decoded) -> String {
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

    pub fn library(&self, name: &str) -> String {
        let place = self.place(self.before.pc());
        match self.variable_effects() {
            None if place.contains("@plt") && !self.simple => {
                format!("The PLT entry of {name} leads on, through the address in its GOT slot")
            }
            None => format!("{name} runs in the library"),
            Some(effects) => format!("{name} runs in the library: {effects}"),
        }
    }

    /// Changes to variables; and when there are none, to registers.
    pub fn effects(&self) -> Option<String> {
        // A register that a library call destroyed has no value to tell.
        let changed = self
            .moment
            .registers
            .iter()
            .filter(|it| it.was.is_some() && it.name != "flags" && it.value != "?");
        let phrases: Vec<String> =
            changed.map(|it| format!("{} becomes {}", it.name, it.value)).collect();
        let is_one_step = self.now.steps() == self.before.steps() + 1;
        let in_c =
            self.before.image().site(self.before.pc()).is_some_and(|it| it.function().is_some());
        let tells_registers = !self.simple && (is_one_step || !in_c) && !phrases.is_empty();
        let registers = tells_registers.then(|| listed(phrases, "change"));
        match (self.variable_effects(), registers) {
            (Some(memory), Some(registers)) if !in_c && !is_one_step => {
                Some(format!("{registers}; {memory}"))
            }
            (memory, registers) => memory.or(registers),
        }
    }

    pub fn variable_effects(&self) -> Option<String> {
        let mut changes = changes(self.moment);
        // Below this lies only what calls have left behind.
        let floor = self.now.stack_pointer().saturating_sub(self.now.target().red_zone());
        let gone = self.moment.frames.iter().filter(|frame| frame.state == FrameState::Popped);
        let gone: Vec<_> = gone.map(|frame| frame.range()).collect();
        let in_c = Activation::running(self.now).function().is_some();
        let old_top = self.before.stack_pointer();
        changes.retain(|it| {
            let start = it.slot.range.start;
            let is_prologues = in_c && it.slot.role == Role::SavedRegister && start < old_top;
            !gone.iter().any(|frame| frame.contains(&start))
                && !is_prologues
                && (is_named(it.slot) || (!self.simple && start >= floor))
        });
        let phrase = |change: &Changed| match change.slot.role {
            Role::Parameter if is_named(change.slot) => {
                format!("{}, a copy of the argument, becomes {}", change.name, change.value)
            }
            _ => format!("{} becomes {}", change.name, change.value),
        };
        let mut phrases: Vec<String> = changes.iter().map(phrase).collect();
        // What a fold hides has not been counted.
        let mut rows = self.moment.slots().flat_map(|slot| &slot.rows);
        if phrases.len() > MOST_LISTED + 1 && rows.any(|row| row.kind == RowKind::Folded) {
            phrases.splice(MOST_LISTED.., ["more changes".to_owned()]);
        }
        (!phrases.is_empty()).then(|| listed(phrases, "change"))
    }
}
