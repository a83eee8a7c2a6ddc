//! Chooses the sentence for what happened, with the machine's terms or without them.

use machine::{Machine, Register};
use program::Target;

use super::action::{Action, decode};
use super::effects::{listed, parameters};
use super::stage::Stage;
use super::{callee_name, routine_name};
use crate::listing::{place_name, string_at};
use crate::moment::{FrameState, Moment};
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
            Stage::SaveFramePointer => self.save_frame_pointer(&name),
            Stage::SetFramePointer => self.set_frame_pointer(&name),
            Stage::SaveRegisters => self.save_registers(&name, &instruction),
            Stage::MakeSpace => self.make_space(&name),
            Stage::CopyParameters => self.copy_parameters(&name),
            Stage::Body => self.body(&name, &instruction),
            Stage::Result => self.result(&name),
            Stage::Teardown => self.teardown(&name, &instruction),
            Stage::RemoveArguments => self.remove_arguments(&name),
        };
        finished(sentence)
    }

    pub fn stretch(&self) -> String {
        let (was, is) = (self.before.calls(), self.now.calls());
        let name = running(self.now);
        let effects = self.effects();
        let sentence = if self.now.steps() == self.before.steps() {
            format!("{name} is about to run the marked line")
        } else if let Some(call) = is.last().filter(|call| call.step >= self.before.steps()) {
            let caller = Activation::at_level(self.now, is.len() - 1);
            let given = parameters(self.moment);
            let frame = match given.is_empty() || self.now.pc() == call.function {
                true => "which gets a new frame".to_owned(),
                false => {
                    format!("whose new frame has its own copies: {}", listed(given, "parameter"))
                }
            };
            format!("{} calls {name}, {frame}", routine_name(caller))
        } else if is.len() < was.len()
            && Activation::running(self.before).name() != cc::LOOSE_FUNCTION
        {
            let left = running(self.before);
            let result = self.returned_value().map_or(String::new(), |value| format!(" {value}"));
            let then = effects.map_or(String::new(), |effects| format!("; {effects}"));
            let between = was[is.len()..was.len() - 1].iter().filter(|call| {
                call.is_user()
                    && place_name(self.now.image(), call.function).as_deref()
                        != Some(cc::LOOSE_FUNCTION)
            });
            match (self.has_returned(), &Vec::from_iter(between)[..]) {
                (true, _) => {
                    format!("{left} returns{result} to {name}, and its frame is gone{then}")
                }
                (false, []) => format!("{left}'s frame is gone, and {name} goes on{then}"),
                (false, [only]) => {
                    let caller = callee_name(self.before, only.function);
                    format!(
                        "{left}'s frame is gone, and its caller {caller}'s too; {name} goes on{then}"
                    )
                }
                (false, callers) => {
                    let callers = count(callers.len() as u64, "caller");
                    format!("{left}'s frame is gone, with those of {callers}; {name} goes on{then}")
                }
            }
        } else {
            self.line(&name, effects)
        };
        finished(sentence)
    }

    /// As opposed to leaving by `longjmp`, or returning through the library.
    fn has_returned(&self) -> bool {
        let (image, pc) = (self.before.image(), self.before.pc());
        let epilogue = image
            .site(pc)
            .and_then(|site| site.function())
            .map(|(it, start)| start + u64::from(it.body.end));
        let is_at_end =
            epilogue.is_none_or(|epilogue| image.location(epilogue) == image.location(pc));
        self.before.calls().len() == self.now.calls().len() + 1
            && (is_at_end || self.returned_value().is_some())
    }

    fn line(&self, name: &str, effects: Option<String>) -> String {
        let line = |machine: &Machine| Some(Activation::running(machine).location()?.line);
        let (was, is) = (
            line(self.before),
            line(self.now).filter(|_| self.now.calls().len() == self.before.calls().len()),
        );
        let told = |subject: String| {
            effects.as_ref().map_or(subject.clone(), |it| format!("{subject}: {it}"))
        };
        let has_ended = !self.moment.code.iter().any(|line| line.current);
        let Some(was) = was.filter(|_| is.is_some() && !has_ended) else {
            return told("The cell has run".into());
        };
        let steps = self.now.steps() - self.before.steps();
        if Activation::running(self.before).function().is_none()
            && steps > 1
            && Stage::next(self.before) != Stage::Call
        {
            return told(format!("From line {was} on, {steps} instructions have run"));
        }
        let callee = match Stage::next(self.before) {
            Stage::Arguments(call) => Some(self.callee_at(call)),
            Stage::Call => Some(self.callee_at(self.before.pc())),
            _ => None,
        };
        let result = self.moment.running().and_then(|frame| frame.result.as_ref());
        let subject = match &callee {
            Some(callee) => format!("Line {was} has called {callee}"),
            None => format!("Line {was} has run"),
        };
        match (&effects, result, is) {
            (None, Some(result), _) => format!("{subject}, and {name}'s result is {result}"),
            (None, None, Some(is)) if is != was => format!("{subject}, and leads to line {is}"),
            _ => told(subject),
        }
    }

    pub fn returned_value(&self) -> Option<String> {
        // The caller may be about to return too.
        let has_left = self.now.calls().len() < self.before.calls().len();
        let mut frames = self.moment.frames.iter();
        let frame = frames
            .find(|it| if has_left { it.state == FrameState::Popped } else { it.result.is_some() });
        let shown = frame.and_then(|frame| frame.result.clone());
        let is_just_after = self.now.steps() == self.before.steps() + 1;
        shown.or_else(|| {
            let call = self.before.calls().last().filter(|_| is_just_after)?;
            Activation::new(self.now, Some(*call), call.function).result()
        })
    }

    /// A register's name at the width used, and its value now.
    pub fn register(&self, (register, size): (Register, usize)) -> (String, String) {
        let whole = register.name(self.now.target());
        let name = match whole.strip_prefix('r') {
            Some(_) if size == 8 => whole.clone(),
            Some(_) if register >= Register::R8 => format!("{whole}d"),
            Some(stem) => format!("e{stem}"),
            None => whole.clone(),
        };
        if let Some(text) = string_at(self.now.image(), self.now.register(register)) {
            return (name, format!("the address of {text}"));
        }
        let shown = self.moment.registers.iter().find(|shown| shown.name == name);
        let value = match (shown, self.now.register(register)) {
            (Some(shown), _)
                if shown
                    .meaning
                    .starts_with(|it: char| "&\"_".contains(it) || it.is_alphabetic()) =>
            {
                shown.meaning.clone()
            }
            (Some(shown), _) => shown.value.clone(),
            (None, value) if self.now.peek(value, &mut [0]) => format!("{value:#x}"),
            (None, value) if size == 8 => (value as i64).to_string(),
            (None, value) => (value as i32).to_string(),
        };
        (name, value)
    }

    pub fn stack_movement(&self) -> String {
        let (was, is) = (self.before.stack_pointer(), self.now.stack_pointer());
        let way = if is < was { "falls" } else { "rises" };
        match was.abs_diff(is) {
            0 => format!("{} stays where it is", self.stack_pointer()),
            bytes => format!("{} {way} by {}", self.stack_pointer(), count(bytes, "byte")),
        }
    }

    pub fn place(&self, address: u64) -> String {
        place_name(self.now.image(), address).unwrap_or_else(|| format!("{address:#x}"))
    }

    pub fn stack_pointer(&self) -> String {
        Register::stack_pointer(self.now.target()).name(self.now.target())
    }

    pub fn frame_pointer(&self) -> String {
        Register::RBP.name(self.now.target())
    }

    pub fn is_cs107(&self) -> bool {
        self.now.target() == Target::Cs107
    }

    pub fn either(&self, full: String, simple: String) -> String {
        if self.simple { simple } else { full }
    }

    pub fn callee_at(&self, call: u64) -> String {
        match decode(self.before, call).map(|call| call.action) {
            Some(Action::Call(Some(target))) => callee_name(self.before, target),
            _ => "a function through a pointer".to_owned(),
        }
    }
}

pub fn running(machine: &Machine) -> String {
    routine_name(Activation::running(machine))
}

/// Names keep their letter case at the start of a sentence; other words do not.
fn finished(sentence: String) -> String {
    let sentence = match sentence.split_once(' ') {
        Some(("the", rest)) => format!("The {rest}"),
        _ => sentence,
    };
    format!("{}.", sentence.trim_end_matches('.'))
}
