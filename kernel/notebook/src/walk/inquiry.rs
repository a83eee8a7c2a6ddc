//! The moment and the frame in which an expression is worked out.

use inspect::expression::{Context, Expression, ExpressionError, Operand};
use inspect::value::{Activation, Typed};
use machine::Machine;
use program::types::{Convention, Signature, TypeId, Types};
use runtime::{Process, Run};

use super::WalkError;
use crate::error::CellError;
use crate::session::Latest;

pub(super) struct Inquiry {
    process: Process,
    pub level: usize,
    /// A waiting frame's registers are as they were when it made its call.
    at_call: Option<Process>,
}

impl Inquiry {
    pub fn new(latest: &Latest) -> Inquiry {
        Inquiry::at(&latest.run, latest.run.at(latest.step), latest.progress.frame)
    }

    /// In the selected frame; or, when that lacks a name in the expression, in the nearest caller
    /// that has it.
    pub fn about(latest: &Latest, expression: &str) -> Inquiry {
        let selected = Inquiry::new(latest);
        let machine = selected.machine();
        let Err(ExpressionError::UnknownName { name, .. }) =
            selected.with_value(expression, |_, _| Ok(()))
        else {
            return selected;
        };
        let has_it = |&level: &usize| {
            Activation::at_level(machine, level)
                .variables()
                .iter()
                .any(|it| it.variable.name == name)
        };
        match (0..selected.level).rev().find(has_it).map(|level| machine.calls().len() - level) {
            Some(frame) => Inquiry::at(&latest.run, selected.process, frame),
            None => selected,
        }
    }

    /// Says so, if this is not the selected frame.
    pub fn whereabouts(&self, latest: &Latest) -> String {
        let frame = self.machine().calls().len() - self.level;
        if frame == latest.progress.frame {
            String::new()
        } else {
            format!("  (in frame {frame}, {})", self.activation().name())
        }
    }

    pub fn at(run: &Run, process: Process, frame: usize) -> Inquiry {
        let calls = process.machine().calls();
        let level = calls.len().saturating_sub(frame);
        Inquiry { at_call: calls.get(level).map(|call| run.at(call.step)), level, process }
    }

    pub fn machine(&self) -> &Machine {
        self.process.machine()
    }

    pub fn activation(&self) -> Activation<'_> {
        Activation::at_level(self.machine(), self.level)
    }

    pub fn with_value<T>(
        &self,
        text: &str,
        then: impl for<'a> FnOnce(Operand<'a>, &'a Machine) -> Result<T, ExpressionError>,
    ) -> Result<T, ExpressionError> {
        let expression = Expression::parse(text, self.process.image(), self.activation().pc)?;
        let registers = self.at_call.as_ref().unwrap_or(&self.process).machine();
        let value = expression.evaluate(Context {
            machine: self.machine(),
            level: self.level,
            registers,
        })?;
        then(value, self.machine())
    }

    pub fn shown(&self, text: &str) -> Result<String, ExpressionError> {
        self.with_value(text, |value, machine| value.unlabelled(machine).shown(machine))
    }

    /// `ret` is the frame's return address, unless the program has a use for the name.
    pub fn with_object<T>(&self, text: &str, then: impl Fn(&Typed) -> T) -> Result<T, CellError> {
        let found = self
            .with_value(text, |value, machine| Ok(then(&value.unlabelled(machine).in_memory()?)));
        if found.is_ok() || !matches!(text, "ret" | "$ret" | "return address") {
            return Ok(found?);
        }
        let call = self.activation().call.ok_or(WalkError::NotCalled)?;
        let mut types = Types::new(self.machine().target());
        let (result, parameters, convention) = (TypeId::VOID, Vec::new(), Convention::Default);
        let code = types.function(Signature {
            result,
            parameters,
            variadic: false,
            prototyped: false,
            convention,
        });
        let code_pointer = types.pointer_to(code);
        Ok(then(&Typed::new(&types, code_pointer, call.return_slot)))
    }
}
