//! Commands that ask about the current moment.

use inspect::backtrace::{arguments, levels, overwritten_with};
use inspect::calls::{CallsRequest, brief};
use inspect::expression::{Examination, ExpressionError};
use inspect::travel::{Traveller, last_write};
use inspect::value::Activation;
use inspect::wording::{count, grouped};
use machine::Machine;

use super::Walk;
use super::commands::Calls;
use super::inquiry::Inquiry;
use crate::error::CellError;
use crate::options::Options;
use crate::pictures::syntax_for;
use crate::role::Role;

/// `/8gx $rsp` as the examination and the expression.
fn split_format(text: &str) -> Result<(Examination, &str), ExpressionError> {
    let Some(rest) = text.strip_prefix('/') else { return Ok((Examination::default(), text)) };
    let (format, expression) =
        rest.split_at(rest.find(|c: char| !c.is_ascii_alphanumeric()).unwrap_or(rest.len()));
    Ok((format.parse()?, expression.trim()))
}

impl Walk<'_, '_> {
    pub fn print(&mut self, text: &str) -> Result<(), CellError> {
        let (examination, text) = split_format(text)?;
        let inquiry = Inquiry::about(self.latest, text);
        let value = inquiry.with_value(text, |value, machine| match examination.format {
            Some(format) => format.show(value.unlabelled(machine), machine),
            None => value.unlabelled(machine).shown(machine),
        })?;
        self.answer(
            format!("{text} = {value}{}", inquiry.whereabouts(self.latest)),
            format!("{text} = ____"),
        )
    }

    pub fn examine(&mut self, text: &str) -> Result<(), CellError> {
        let (examination, text) = split_format(text)?;
        let inquiry = Inquiry::about(self.latest, text);
        let (machine, syntax) =
            (inquiry.machine(), syntax_for(inquiry.machine().image(), self.options));
        let lines = inquiry.with_value(text, |value, _| {
            examination.lines(machine, value.address(machine)?, syntax)
        })?;
        self.answer(lines, format!("At {text}: ____"))
    }

    pub fn backtrace(&mut self, most: usize) -> Result<(), CellError> {
        let process = self.latest.run.at(self.latest.step);
        let levels = levels(process.machine());
        let line = |(number, &level)| {
            frame_line(&Activation::at_level(process.machine(), level), number, self.options)
        };
        let mut lines: Vec<String> = levels.iter().enumerate().take(most).map(line).collect();
        if levels.len() > most {
            lines.push(format!("… and {}", count((levels.len() - most) as u64, "more frame")));
        }
        self.answer(lines.join("\n"), "The calls under way: ____".to_owned())
    }

    pub fn origin(&mut self, text: &str) -> Result<(), CellError> {
        let inquiry = Inquiry::about(self.latest, text);
        let machine = inquiry.machine();
        let (bytes, value) =
            inquiry.with_object(text, |object| (object.range(), object.line(machine)))?;
        let run = &self.latest.run;
        let mut traveller = Traveller { run, interrupted: &mut || self.out.frontend.interrupted() };
        let is_set = bytes.clone().take(4096).any(|address| machine.is_initialized(address));
        let story = match last_write(&mut traveller, bytes, self.latest.step)? {
            Some(write) => {
                let writer = writer(run.at(write.step).machine());
                let step = grouped(self.user_step(write.step) + 1);
                match is_set {
                    true => format!("Last written at step {step} by {writer}"),
                    false => format!(
                        "It has not been set. Its bytes were left at step {step} by {writer}"
                    ),
                }
            }
            None if is_set => {
                "It has not been written in this run: it had this value from the start.".to_owned()
            }
            None => "Nothing has ever written it.".to_owned(),
        };
        self.answer(
            format!("{text} = {value}{}\n{story}", inquiry.whereabouts(self.latest)),
            format!("{text} was last written by ____"),
        )
    }

    pub fn calls(&mut self, command: &Calls) -> Result<(), CellError> {
        let from = self.machine_step(command.from)?;
        let request = CallsRequest {
            from,
            current: self.latest.step,
            most: command.most,
            levels: command.depth,
        };
        let mut traveller = Traveller {
            run: &self.latest.run,
            interrupted: &mut || self.out.frontend.interrupted(),
        };
        let tree = inspect::calls::calls(&mut traveller, &request)?;
        self.out.draw(&diagram::calls::calls(&tree, &self.options.style()), self.options)
    }

    /// A worksheet must hold no answers.
    fn answer(&mut self, text: String, blank: String) -> Result<(), CellError> {
        self.out.say(if self.options.style().shows_values() { text } else { blank }, Role::Answer);
        Ok(())
    }
}

/// `#1  0x401156 in main (argc=1) at Cell [1], line 9`
pub(super) fn frame_line(activation: &Activation, number: usize, options: &Options) -> String {
    let machine = activation.machine;
    let is_full = options.style().shows_machine();
    let given = arguments(activation).into_iter().map(|(name, value)| match is_full {
        true => format!("{name}={value}"),
        false => format!("{name}={}", brief(&value)),
    });
    let given = Vec::from_iter(given);
    let call = machine.calls().get(machine.calls().len() - number);
    let address = call.filter(|_| is_full).map(|call| format!("{:#x} in ", call.return_address));
    let damage = call.and_then(|call| overwritten_with(machine, call)).map(|value| match is_full {
        true => format!(", but the return address has been overwritten with {value:#x}"),
        false => ", but the return address has been overwritten".to_owned(),
    });
    let [address, damage] = [address, damage].map(Option::unwrap_or_default);
    let place = activation.location().map_or(String::new(), |location| format!(" at {location}"));
    format!("#{number:<2} {address}{} ({}){place}{damage}", activation.name(), given.join(", "))
}

/// Who is about to write: `strcpy, called by main at Cell [1], line 5: strcpy(a, b);`
pub(super) fn writer(machine: &Machine) -> String {
    let running = Activation::running(machine);
    let mut frames = levels(machine).into_iter().map(|level| Activation::at_level(machine, level));
    match frames.find_map(|frame| Some((frame, frame.location()?))) {
        Some((user, location)) => {
            let through = if running.is_user() {
                String::new()
            } else {
                format!("{}, called by ", running.name())
            };
            let code: String = location.text().trim().chars().take(200).collect();
            let name = Some(user.name()).filter(|name| name != cc::LOOSE_FUNCTION);
            format!(
                "{through}{}{location}: {code}",
                name.map_or(String::new(), |name| name + " at ")
            )
        }
        None => format!("{}, in the library", running.name()),
    }
}
