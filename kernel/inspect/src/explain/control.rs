//! Control that goes astray: bad returns and jumps, endless recursion, instructions that cannot run.

use machine::{BadInstruction, Call};
use program::object::{Language, SectionKind};
use program::target::{PAGE_SIZE, STACK_SIZE};

use super::{Teller, Told};
use crate::listing::place_name;
use crate::wording::{count, grouped};

pub(super) fn ran_off_the_end() -> Told {
    Told::new(
        "this is the last instruction, and control runs on past it, into bytes that are not code.",
        "End a routine with `ret`, and `_start` with the `exit` system call.",
    )
}

impl Teller<'_> {
    /// The last byte of the assembly that control has run off the end of, if it has. The rest of
    /// the page is zeros, which run as instructions until one faults.
    pub(super) fn last_before_the_end(self) -> Option<u64> {
        let (image, pc) = (self.machine.image(), self.machine.pc());
        let end = image.placed.at_or_below(pc)?.range.end;
        let last = image.site(end - 1).filter(|site| site.section.kind == SectionKind::Text)?;
        let is_assembly = matches!(last.language(), Language::Assembly(_));
        (is_assembly && (end..=end.next_multiple_of(PAGE_SIZE)).contains(&pc))
            .then_some(last.address)
    }

    pub(super) fn stack_overflow(self) -> Told {
        const LONGEST_CYCLE: usize = 6;
        let calls: Vec<&Call> = self.machine.calls().iter().filter(|call| call.is_user()).collect();
        let full = format!("the stack's {} MiB are used up", STACK_SIZE >> 20);
        let mut inner = calls.iter().rev().map(|call| call.function);
        let innermost = inner.next();
        let length = inner.take(LONGEST_CYCLE).position(|function| Some(function) == innermost);
        let Some(cycle) =
            length.map(|length| &calls[calls.len() - length - 2..]).filter(|_| calls.len() > 20)
        else {
            let what = format!(
                "{full}, with {} under way, in `{}`.",
                count(calls.len() as u64, "call"),
                self.running()
            );
            return Told::new(
                what,
                match self.is_in_c() {
                    true => "Make a large array `static`, or take it from `malloc`.",
                    false => "Check that each push in a loop has its pop.",
                },
            );
        };
        let names: Vec<String> =
            cycle[1..].iter().map(|call| format!("`{}`", self.name_of(call.function))).collect();
        let who = match &names[..] {
            [name] => format!("{name} keeps calling itself"),
            names => format!("{} keep calling each other", names.join(" and ")),
        };
        let each = count(cycle[0].return_slot.abs_diff(cycle[cycle.len() - 1].return_slot), "byte");
        let what = format!(
            "{full} at a depth of {} calls: {who}, taking {each} each time round.",
            grouped(calls.len() as u64)
        );
        Told::new(
            what,
            "Give the recursion a base case, and make sure that each call comes closer to it.",
        )
    }

    /// `main, line 7`, or the bare address.
    fn destination(self, address: u64) -> String {
        let image = self.machine.image();
        match (place_name(image, address), image.location(address)) {
            (Some(name), Some(place)) => format!("{address:#x} (`{name}`, {})", self.on(place)),
            (Some(name), None) => format!("{address:#x} (`{name}`)"),
            (None, _) => format!("{address:#x}"),
        }
    }

    pub(super) fn bad_return(self, call: &Call, stack_pointer: u64, found: u64) -> Told {
        let word = self.machine.image().target.word();
        let (name, register) = (self.running(), self.stack_pointer_name());
        let distance = count(stack_pointer.abs_diff(call.return_slot), "byte");
        let told = if call.return_slot == 0 {
            Told::new(
                format!(
                    "nothing called this code, so there is no return address: `ret` takes {found:#x} for one."
                ),
                "Loose instructions need no `ret`, and `_start` ends with the `exit` system call.",
            )
        } else if stack_pointer == call.return_slot {
            let (was, now) = (self.destination(call.return_address), self.destination(found));
            Told::new(
                format!(
                    "the return address of `{name}` has been overwritten. The call put {was} there; `ret` now goes to {now}."
                ),
                "Look for a write past the end of a local, or through a stray pointer; `%origin` names the line.",
            )
        } else if self.is_in_c() {
            Told::new(
                format!(
                    "`{name}` returns through a frame pointer that was overwritten, and so takes {found:#x} for its return address."
                ),
                "Look for a write past the end of a local, in a function that it called.",
            )
        } else {
            let (side, fix) = match stack_pointer < call.return_slot {
                true => (
                    "below",
                    "Undo each push, and each subtraction from the stack pointer, before returning.",
                ),
                false => ("above", "Pop only what this routine pushed."),
            };
            Told::new(
                format!(
                    "`{name}` returns with {register} {distance} {side} its return address, so it takes {found:#x} for the place to go back to."
                ),
                fix,
            )
        };
        told.marking(stack_pointer..stack_pointer.saturating_add(word))
    }

    pub(super) fn bad_jump(self, to: u64) -> Told {
        let image = self.machine.image();
        let there = match image.site(to) {
            Some(site) => format!("which is data in {}, not code", site.section.name),
            None if to == 0 => "a NULL pointer".to_owned(),
            None if self.machine.peek_integer(to, 1).is_some() => {
                "which is data, not code".to_owned()
            }
            None => "where there is no memory".to_owned(),
        };
        let what = format!("control goes to {}, {there}.", self.destination(to));
        Told::new(what, "Check the function pointer or return address that it came from.")
    }

    pub(super) fn bad_instruction(self, why: &BadInstruction) -> Told {
        match why {
            BadInstruction::Invalid => Told::new(
                format!(
                    "the bytes at {} are a trap, or no instruction at all.",
                    self.destination(self.machine.pc())
                ),
                "Unless the trap is meant, check for a jump into data, or a missing `ret`.",
            ),
            BadInstruction::Unsupported(name) => Told::new(
                format!("Stackbook does not run `{name}`."),
                "It has the integer instructions, x87, and SSE up to 4.2: build without AVX and later extensions.",
            ),
            BadInstruction::Privileged(name) => Told::new(
                format!("only the operating system may run `{name}`."),
                "Ask the system through a system call; `exit` ends a program.",
            ),
            BadInstruction::Rejected(name) => Told::new(
                format!("the processor refuses `{name}` with these operands."),
                "A bound, an overflow flag or the value for a special register is not what it allows.",
            ),
            BadInstruction::Breakpoint => Told::new(
                "`int3` stops the program, as a debugger's breakpoint does.",
                "To look at a moment, use `@show` or `%break`.",
            ),
            BadInstruction::FloatingPoint => Told::new(
                "this instruction raises a floating-point exception that the program has unmasked.",
                "Check its operands, or mask the exception.",
            ),
        }
    }
}
