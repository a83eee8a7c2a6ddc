//! Reads what an assertion compares, out of the test's frame.

use inspect::value::{Activation, Typed};
use machine::Machine;

const LONGEST_STRING: u64 = 1 << 20;

/// The variables of the assertion that has just called a probe.
pub(super) struct Assertion<'a> {
    frame: Activation<'a>,
}

impl<'a> Assertion<'a> {
    pub fn new(machine: &'a Machine) -> Assertion<'a> {
        Assertion { frame: Activation::at_level(machine, machine.calls().len() - 1) }
    }

    fn variable(&self, name: &str) -> Option<Typed<'a>> {
        self.frame
            .variables()
            .into_iter()
            .rfind(|local| local.variable.name == name)
            .map(|local| local.value)
    }

    pub fn value(&self, name: &str) -> String {
        self.variable(name).map(|value| value.line(self.frame.machine)).unwrap_or_default()
    }

    pub fn number(&self, name: &str) -> u64 {
        let read =
            |value: Typed| self.frame.machine.peek_integer(value.address, value.size() as usize);
        self.variable(name).and_then(read).unwrap_or(0)
    }

    /// `None` when it points to no string.
    pub fn string(&self, name: &str) -> Option<Vec<u8>> {
        let start = self.number(name);
        let bytes = (0..LONGEST_STRING)
            .map(|offset| self.frame.machine.peek_integer(start.wrapping_add(offset), 1));
        bytes.take_while(|&byte| byte != Some(0)).map(|byte| Some(byte? as u8)).collect()
    }
}
