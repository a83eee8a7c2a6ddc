//! A finding in a beginner's words: what happened, to what, and the usual fix.

mod access;
mod arithmetic;
mod bounds;
mod control;
mod convention;
mod heap;
mod subject;

use std::ops::Range;

use machine::{Detail, Finding, Machine};
use program::object::Language;
use program::{FindingKind, Location};

use crate::narration::{callee_name, routine_name};

#[derive(Clone, Debug)]
pub struct Explanation {
    pub kind: FindingKind,
    pub location: Option<Location>,
    pub what: String,
    pub fix: String,
    /// The bytes that it is about.
    pub marks: Vec<Range<u64>>,
    /// The registers that it is about, each with a word or two.
    pub registers: Vec<(String, &'static str)>,
}

/// `machine` is the state at the finding's step.
pub fn explain(finding: &Finding, machine: &Machine) -> Explanation {
    let teller = Teller { finding, machine };
    let (told, pc) = match teller.last_before_the_end() {
        Some(pc) => (control::ran_off_the_end(), pc),
        None => (teller.tell(), finding.pc),
    };
    let Told { what, fix, marks, registers } = told;
    let location = machine.image().location(pc).cloned();
    Explanation { kind: finding.kind, location, what: capitalized(&what), fix, marks, registers }
}

fn capitalized(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().map(|first| first.to_ascii_uppercase()).into_iter().chain(letters).collect()
}

struct Told {
    what: String,
    fix: String,
    marks: Vec<Range<u64>>,
    registers: Vec<(String, &'static str)>,
}

impl Told {
    fn new(what: impl Into<String>, fix: impl Into<String>) -> Told {
        Told { what: what.into(), fix: fix.into(), marks: Vec::new(), registers: Vec::new() }
    }

    fn marking(mut self, bytes: Range<u64>) -> Told {
        self.marks.push(bytes);
        self
    }
}

#[derive(Clone, Copy)]
struct Teller<'a> {
    finding: &'a Finding,
    machine: &'a Machine,
}

impl Teller<'_> {
    fn tell(self) -> Told {
        match &self.finding.detail {
            Detail::Access(access) if self.finding.kind == FindingKind::OutOfBounds => {
                self.out_of_bounds(access)
            }
            Detail::Access(access) => match self.finding.kind {
                FindingKind::UseAfterFree => self.use_after_free(access),
                FindingKind::DanglingStack => self.dangling(access),
                FindingKind::Uninitialized => self.uninitialized(access),
                FindingKind::ReadOnly => self.read_only(access),
                FindingKind::StackOverflow => self.stack_overflow(),
                _ => self.bad_address(access),
            }
            .marking(access.bytes.clone()),
            Detail::Jump { to } => self.bad_jump(*to),
            Detail::Misaligned { address } => self.misaligned_operand(*address),
            Detail::NoResult { function } => self.no_result(*function),
            Detail::Free { address, object } => self.bad_free(*address, object.as_ref()),
            Detail::Leak { blocks, count, bytes } => self.leak(blocks, *count, *bytes),
            &Detail::Overflow { operator, left, right, size } => {
                self.overflow(operator, left, right, size)
            }
            &Detail::Division { high, low, divisor, size, signed } => {
                self.division(arithmetic::Division { high, low, divisor, size, signed })
            }
            Detail::Return { call, stack_pointer, found } => {
                self.bad_return(call, *stack_pointer, *found)
            }
            Detail::NotRestored { call, registers } => self.not_restored(call, registers),
            Detail::Destroyed { register, call } => self.destroyed(*register, call),
            Detail::MisalignedCall { call } => self.misaligned_call(call),
            Detail::BelowStack { bytes, write, stack_pointer, across } => {
                self.below_stack(bytes, *write, *stack_pointer, across.as_ref())
            }
            Detail::Instruction(why) => self.bad_instruction(why),
        }
    }

    fn is_in_c(self) -> bool {
        self.machine
            .image()
            .site(self.finding.pc)
            .is_some_and(|site| site.language() == Language::C)
    }

    /// `on line 5`, with the cell or file when that is not the finding's own.
    fn at(self, pc: u64) -> String {
        self.machine
            .image()
            .location(pc)
            .map_or_else(|| format!("at {pc:#x}"), |place| self.on(place))
    }

    fn on(self, place: &Location) -> String {
        let here = self.machine.image().location(self.finding.pc);
        if here.is_some_and(|here| std::sync::Arc::ptr_eq(&here.source, &place.source)) {
            format!("on line {}", place.line)
        } else {
            format!("on line {} of {}", place.line, place.source.name)
        }
    }

    /// The library function in which it happened, as the user's code called it.
    fn library_function(self) -> Option<String> {
        self.finding.library_pc?;
        let call = self.machine.calls().iter().rfind(|call| call.call_site == self.finding.pc)?;
        Some(self.name_of(call.function).trim_start_matches("__isoc99_").to_owned())
    }

    /// `` `strcpy` `` or `this line`.
    fn actor(self) -> String {
        let outside = || if self.is_in_c() { "this line" } else { "this instruction" }.to_owned();
        self.library_function().map_or_else(outside, |name| format!("`{name}`"))
    }

    fn name_of(self, function: u64) -> String {
        callee_name(self.machine, function)
    }

    fn running(self) -> String {
        let depth =
            self.machine.calls().iter().rposition(|call| call.is_user()).map_or(0, |n| n + 1);
        routine_name(crate::value::Activation::at_level(self.machine, depth))
    }

    fn stack_pointer_name(self) -> String {
        let target = self.machine.image().target;
        machine::Register::stack_pointer(target).name(target)
    }
}
