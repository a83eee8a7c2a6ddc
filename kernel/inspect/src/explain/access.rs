//! Reads and writes of memory that is unset, gone, read-only or not there.

use machine::{BadAccess, End, Origin};
use program::object::SectionKind;
use program::target::PAGE_SIZE;

use super::{Teller, Told};
use crate::listing::place_name;
use crate::wording::count;

pub(super) fn verb(access: &BadAccess) -> &'static str {
    if access.write { "writes" } else { "reads" }
}

impl Teller<'_> {
    pub(super) fn uninitialized(self, access: &BadAccess) -> Told {
        let actor = self.actor();
        let Some(object) = &access.object else {
            let size = count(access.bytes.end - access.bytes.start, "byte");
            let what = format!(
                "{actor} uses {size} at {:#x} that nothing has set: they hold what was left there.",
                access.bytes.start
            );
            return Told::new(
                what,
                "Store a value there first, and check the offset and the size.",
            );
        };
        let subject = self.subject(object);
        let first = access.bytes.start..access.bytes.start + 1;
        let in_string = self.library_function().is_some()
            && subject.part(&first).is_some_and(|(_, it)| it.is_text());
        let part = subject.part_phrase(if in_string { &first } else { &access.bytes });
        let (origin, fix) = match (object.origin, &subject.declared) {
            (Origin::Heap { .. }, _) if part == subject.phrase => {
                ("A new block holds".to_owned(), "Set it before reading it, or use `calloc`.")
            }
            (Origin::Heap { .. }, _) => (
                format!("It lies in {}, which holds", subject.phrase),
                "Set it before reading it, or use `calloc`.",
            ),
            (_, Some(declared)) => (
                format!("{} is declared {declared}, and a new local holds", subject.phrase),
                "Give it a value where it is declared, or on every path to this line.",
            ),
            (_, None) => ("It holds".to_owned(), "Set it before reading it."),
        };
        let what = format!(
            "{actor} uses {part} before anything has set it. {origin} whatever was left in its bytes."
        );
        Told::new(
            what,
            if in_string {
                "A string must be given its characters and a final '\\0' before it is read."
            } else {
                fix
            },
        )
    }

    pub(super) fn no_result(self, function: u64) -> Told {
        let name = self.name_of(function);
        let what = format!(
            "this line uses the result of `{name}`, which reached its end without a `return`. The \
             result is whatever the register happened to hold."
        );
        Told::new(what, format!("Make every path through `{name}` return a value."))
    }

    pub(super) fn dangling(self, access: &BadAccess) -> Told {
        let (actor, verb) = (self.actor(), verb(access));
        let keep =
            "Return the value itself, let the caller pass the space in, or take it from `malloc`.";
        let Some(object) = &access.object else {
            return Told::new(
                format!("{actor} {verb} a local of a call that ended long ago."),
                keep,
            );
        };
        let subject = self.subject(object);
        let is_whole = self.library_function().is_some();
        let part = subject.part_phrase(if is_whole { &object.range } else { &access.bytes });
        let now = self.victim(&access.bytes, access.hit.as_ref());
        let now = now
            .map_or("Its bytes may be used for something else at any time.".to_owned(), |victim| {
                format!("Its bytes now hold {victim}.")
            });
        match (object.ended, &subject.owner) {
            (Some((End::LeftBlock, _)), _) | (_, None) => {
                let declared =
                    subject.declared.map(|line| format!(", declared {line},")).unwrap_or_default();
                let what =
                    format!("{actor} {verb} {part}{declared} after the end of its block. {now}");
                Told::new(what, "Declare it in a block that lasts as long as the pointer is used.")
            }
            (_, Some(owner)) => {
                let declared = subject.declared.map(|line| format!(" {line}")).unwrap_or_default();
                let what = format!(
                    "{actor} {verb} {part}, a local of `{owner}`{declared}, but the frame of `{owner}` has ended. {now}"
                );
                Told::new(what, keep)
            }
        }
    }

    pub(super) fn read_only(self, access: &BadAccess) -> Told {
        let actor = self.actor();
        let subject = access.object.as_ref().map(|object| self.subject(object));
        let section = self.machine.image().site(access.bytes.start).map(|site| site.section.kind);
        let label = place_name(self.machine.image(), access.bytes.start);
        let name = subject.and_then(|s| s.name).or(label).map(|name| format!("`{name}`"));
        match (section, name) {
            (Some(SectionKind::Text), name) => Told::new(
                format!(
                    "{actor} writes to {}, in .text, which is read-only.",
                    name.as_deref().unwrap_or("code")
                ),
                "Data that changes belongs in .data or .bss.",
            ),
            (_, Some(name)) => Told::new(
                format!("{actor} writes to {name}, which lies in read-only memory."),
                if self.is_in_c() {
                    "Remove its `const`, or change a copy."
                } else {
                    "Put it in .data."
                },
            ),
            (Some(_), None) => Told::new(
                format!(
                    "{actor} writes to a string literal, which lies in read-only memory (.rodata)."
                ),
                "Use an array, as in `char text[] = \"...\"`: it is a copy, and may be changed.",
            ),
            (None, None) => Told::new(
                format!("{actor} writes to {:#x}, which is read-only.", access.bytes.start),
                "Check where the pointer came from.",
            ),
        }
    }

    pub(super) fn bad_address(self, access: &BadAccess) -> Told {
        let (actor, verb, address) = (self.actor(), verb(access), access.bytes.start);
        let start = format!("{actor} {verb} at address {address:#x}, where there is no memory.");
        if let Some(object) = &access.object {
            let what = format!(
                "{start} The pointer started at {}, and went far outside it.",
                self.subject(object).phrase
            );
            return Told::new(what, "Check the index, or what ends the loop.");
        }
        let function = self.library_function().unwrap_or_default();
        let mut suspects = self.pointers().filter(|(name, _, value)| {
            address.wrapping_sub(*value) < PAGE_SIZE && self.is_on_the_line(name)
        });
        match suspects.next() {
            Some((name, _, 0)) => Told::new(
                format!("{start} `{name}` is NULL."),
                format!(
                    "Point `{name}` at something first, or test it for NULL before following it."
                ),
            ),
            Some((name, _, value)) => Told::new(
                format!("{start} `{name}` holds {value:#x}, which points to nothing."),
                format!("Check where `{name}` got its value."),
            ),
            None if function.ends_with("scanf") => {
                Told::new(start, "`scanf` needs the address of each variable: is a `&` missing?")
            }
            None if function.contains("printf") => {
                Told::new(start, "The format, and each `%s`, needs the address of a string.")
            }
            None if !self.is_in_c() => Told::new(
                start,
                "Check the registers that make the address. A bare number is an address too: in \
                 AT&T syntax a constant needs `$`.",
            ),
            None if address < PAGE_SIZE => Told::new(
                format!("{start} So low an address comes from a NULL pointer."),
                "Point it at something first, or test it for NULL before following it.",
            ),
            None => Told::new(start, "Check where the pointer got its value."),
        }
    }

    pub(super) fn misaligned_operand(self, address: u64) -> Told {
        let what = format!(
            "this instruction needs an address that is a multiple of 16, and {address:#x} is not."
        );
        Told::new(what, "Align the data or the stack to 16 bytes, or use `movups` or `movdqu`.")
            .marking(address..address.saturating_add(16))
    }
}
