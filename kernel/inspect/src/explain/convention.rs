//! Assembly that breaks the calling convention.

use std::ops::Range;

use machine::{AnyRegister, Call, Register};

use super::{Teller, Told};
use crate::wording::count;

impl Teller<'_> {
    pub(super) fn not_restored(self, call: &Call, changed: &[(Register, u64, u64)]) -> Told {
        let target = self.machine.image().target;
        let names: Vec<String> = changed.iter().map(|(it, ..)| it.name(target)).collect();
        let changes = names.iter().zip(changed).map(|(name, (_, before, after))| {
            format!("{name} changed from {before:#x} to {after:#x}")
        });
        let them = if names.len() == 1 { "it" } else { "them" };
        let what = format!(
            "`{}` returns with {}. A function must leave {} as it found {them}, since its caller \
             may keep a value there.",
            self.name_of(call.function),
            changes.collect::<Vec<_>>().join(", and "),
            names.join(" and ")
        );
        let fix = format!("Push {them} at the start, and pop {them} before each `ret`.");
        let registers = names.into_iter().map(|name| (name, "not restored")).collect();
        Told { registers, ..Told::new(what, fix) }
    }

    pub(super) fn destroyed(self, register: AnyRegister, call: &Call) -> Told {
        let name = match register {
            AnyRegister::General(register) => register.name(self.machine.image().target),
            AnyRegister::Xmm(number) => format!("xmm{number}"),
        };
        let (culprit, rule) = match call.function {
            0 => (
                "the `syscall`".to_owned(),
                "that instruction always changes rcx and r11".to_owned(),
            ),
            function => (
                format!("the call to `{}`", self.name_of(function)),
                format!("a function need not keep {name} for its caller"),
            ),
        };
        let (actor, place) = (self.actor(), self.at(call.call_site));
        let what = format!("{actor} reads {name}, but {culprit} {place} has destroyed it: {rule}.");
        let fix = "Set it again after the call, or keep the value on the stack or in a \
                   callee-saved register.";
        Told { registers: vec![(name, "destroyed by the call")], ..Told::new(what, fix) }
    }

    pub(super) fn misaligned_call(self, call: &Call) -> Told {
        let (stack_pointer, actor) = (call.return_slot + 8, self.actor());
        let (callee, victim) = match call.is_user() {
            true => {
                (format!("`{}`", self.name_of(call.function)), format!(", and goes on to {actor}"))
            }
            false => (actor, String::new()),
        };
        let what = format!(
            "{callee} is called with rsp at {stack_pointer:#x}, which is not a multiple of 16{victim}. A real libc may crash on that."
        );
        let fix = format!(
            "A function starts 8 bytes off, because of its return address. Take {} more before the call, and give them back after.",
            count(stack_pointer % 16, "byte")
        );
        Told::new(what, fix)
    }

    pub(super) fn below_stack(
        self,
        bytes: &Range<u64>,
        write: bool,
        stack_pointer: u64,
        across: Option<&Call>,
    ) -> Told {
        let (register, verb) = (self.stack_pointer_name(), if write { "writes" } else { "reads" });
        let distance = count(stack_pointer.saturating_sub(bytes.start), "byte");
        let why = match (across, self.machine.image().target.red_zone()) {
            (Some(call), _) => format!(
                "The call to `{}` {} put its own frame there.",
                self.name_of(call.function),
                self.at(call.call_site)
            ),
            (None, 0) => {
                "That memory is not this routine's, and may be overwritten at any time.".to_owned()
            }
            (None, size) => format!("Only the {size} bytes of the red zone are safe there."),
        };
        let what = format!("this instruction {verb} {distance} below {register}. {why}");
        Told::new(what, format!("Make room first, by subtracting from {register}."))
            .marking(bytes.clone())
    }
}
