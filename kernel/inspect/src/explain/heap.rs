//! Blocks that are used after `free`, freed wrongly, or never freed.

use machine::{BadAccess, End, Object, Origin};
use program::FindingKind;

use super::access::verb;
use super::{Teller, Told};
use crate::wording::{count, grouped};

impl Teller<'_> {
    /// `` `free` released it on line 7 ``
    fn ending(self, block: &Object) -> String {
        match block.ended {
            Some((End::Reallocated, moment)) => {
                format!("`realloc` moved it {}", self.at(moment.pc))
            }
            Some((_, moment)) => format!("it was freed {}", self.at(moment.pc)),
            None => "it was freed".to_owned(),
        }
    }

    pub(super) fn use_after_free(self, access: &BadAccess) -> Told {
        let (actor, verb) = (self.actor(), verb(access));
        let fix = "Free a block only after its last use, and set pointers to it to NULL.";
        let Some(block) = &access.object else {
            return Told::new(format!("{actor} {verb} a block that was freed long ago."), fix);
        };
        let subject = self.subject(block);
        let part = subject.part(&access.bytes).filter(|_| self.library_function().is_none());
        let part = part.map(|(name, _)| format!("`{name}`, in ")).unwrap_or_default();
        let mut what =
            format!("{actor} {verb} {part}{}, but {}.", subject.phrase, self.ending(block));
        if let Some(reuser) = &access.hit {
            what += &format!(" Those bytes now belong to {}.", self.subject(reuser).phrase);
        }
        let reads_link =
            subject.part(&access.bytes).is_some_and(|(_, it)| it.types.is_pointer(it.ty));
        Told::new(
            what,
            match block.ended {
                Some((End::Reallocated, _)) => {
                    "Use the pointer that `realloc` returns: the old one is no longer good."
                }
                _ if reads_link && !access.write => {
                    "Copy the pointer to a variable before freeing the block that holds it."
                }
                _ => fix,
            },
        )
    }

    pub(super) fn bad_free(self, address: u64, object: Option<&Object>) -> Told {
        let actor = self.actor();
        let only = "Free only a pointer that `malloc`, `calloc` or `realloc` returned.";
        let once =
            "Free each block once. Setting the pointer to NULL makes a second `free` harmless.";
        let is_double = self.finding.kind == FindingKind::DoubleFree;
        let Some(object) = object else {
            return match is_double {
                true => {
                    Told::new(format!("{actor} is given a block that was freed long ago."), once)
                }
                false => Told::new(
                    format!("{actor} is given {address:#x}, which is no block's address."),
                    only,
                ),
            };
        };
        let phrase = self.subject(object).phrase;
        match object.origin {
            _ if is_double => {
                Told::new(format!("{actor} is given {phrase}, but {}.", self.ending(object)), once)
            }
            Origin::Heap { .. } => {
                let side = if address < object.range.start { "before" } else { "past" };
                let distance = count(address.abs_diff(object.range.start), "byte");
                Told::new(
                    format!("{actor} is given an address {distance} {side} the start of {phrase}."),
                    "Keep the pointer as it was returned, and walk through the block with a copy.",
                )
            }
            Origin::Local { .. } => Told::new(
                format!("{actor} is given the address of {phrase}, which is on the stack."),
                only,
            ),
            Origin::Global { .. } => Told::new(
                format!("{actor} is given the address of {phrase}, which is not on the heap."),
                only,
            ),
        }
        .marking(object.range.clone())
    }

    pub(super) fn leak(self, blocks: &[Object], number: u64, bytes: u64) -> Told {
        let allocator = match blocks.first().map(|block| block.origin) {
            Some(Origin::Heap { allocator }) => allocator,
            _ => "malloc",
        };
        let what = match number {
            1 => format!(
                "the {}-byte block that `{allocator}` gave on this line is never freed, and when \
                 the program ends nothing points to it.",
                grouped(bytes)
            ),
            _ => format!(
                "{} that `{allocator}` gave on this line, {} in all, are never freed, and when the \
                 program ends nothing points to them.",
                count(number, "block"),
                count(bytes, "byte")
            ),
        };
        let fix =
            "Call `free` before the last pointer to a block is overwritten or goes out of scope.";
        Told {
            marks: blocks.iter().map(|block| block.range.clone()).collect(),
            ..Told::new(what, fix)
        }
    }
}
