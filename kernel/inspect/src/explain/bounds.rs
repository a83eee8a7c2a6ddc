//! `out-of-bounds`: what was overrun, by how much, and what was hit instead.

use std::ops::Range;

use machine::{BadAccess, Origin};

use super::subject::Subject;
use super::{Teller, Told};
use crate::value::{Shape, Typed};
use crate::wording::{count, grouped};

/// The array, or other object, that an access should have stayed in.
struct Bounds<'a> {
    range: Range<u64>,
    phrase: String,
    name: Option<String>,
    typed: Option<Typed<'a>>,
}

impl Bounds<'_> {
    /// How many elements it has, and their size.
    fn elements(&self) -> Option<(u64, u64)> {
        match self.typed.as_ref()?.shape() {
            Shape::Array { stride, .. } if stride > 0 => {
                Some(((self.range.end - self.range.start) / stride, stride))
            }
            _ => None,
        }
    }

    /// `marks[4]`, or `rows[4].total`.
    fn element_at(&self, bytes: &Range<u64>) -> Option<String> {
        let (_, stride) = self.elements()?;
        let index = (bytes.start.wrapping_sub(self.range.start) as i64).div_euclid(stride as i64);
        let element = self.typed.as_ref()?.element(index as u64);
        let (path, _) = element.path_to(bytes.start, bytes.end - bytes.start);
        Some(format!("`{}[{index}]{path}`", self.name.as_ref()?))
    }
}

impl<'a> Teller<'a> {
    pub(super) fn out_of_bounds(self, access: &BadAccess) -> Told {
        let subject = access.object.as_ref().map(|object| self.subject(object));
        let bounds = self.bounds(access, subject.as_ref());
        let (bytes, allowed) = (&access.bytes, &bounds.range);
        let is_before = bytes.start < allowed.start;
        let (stray, distance) = match is_before {
            true => (bytes.start..bytes.end.min(allowed.start), allowed.start - bytes.start),
            false => {
                (bytes.start.max(allowed.end)..bytes.end, bytes.end.saturating_sub(allowed.end))
            }
        };
        let outside =
            format!("{} {}", count(distance, "byte"), if is_before { "before" } else { "past" });
        let is_heap =
            access.object.as_ref().is_some_and(|o| matches!(o.origin, Origin::Heap { .. }));
        let outcome = match (self.victim(&stray, access.hit.as_ref()), access.write) {
            (Some(victim), true) => format!(" It overwrote {victim}."),
            (Some(victim), false) => format!(" It read {victim} instead."),
            (None, _) if is_heap => " Beyond a block lie malloc's own records.".to_owned(),
            (None, _) => {
                " No variable lies there now, but another build may put one there.".to_owned()
            }
        };
        if let Some(told) =
            subject.filter(|_| is_heap && !is_before).and_then(|s| self.too_small(&s, bytes))
        {
            return Told { what: told.what + &outcome, ..told }.marking(stray);
        }

        let room = match bounds.elements() {
            Some((length @ 1.., 2..)) => {
                format!(", which has room for {}", count(length, "element"))
            }
            // A phrase that is not a name gives the size already.
            _ if !bounds.phrase.starts_with('`') => String::new(),
            _ => format!(", which has room for {}", count(allowed.end - allowed.start, "byte")),
        };
        let (verb, size) =
            (if access.write { "writes" } else { "reads" }, count(bytes.end - bytes.start, "byte"));
        let Bounds { phrase, .. } = &bounds;
        let what = match (self.library_function(), bounds.element_at(bytes)) {
            (Some(function), _) => {
                format!("`{function}` {verb} {size}, and so goes {outside} {phrase}{room}.")
            }
            (None, Some(element)) => format!("{element} is {outside} {phrase}{room}."),
            (None, None) => {
                format!("{} {verb} {size}, reaching {outside} {phrase}{room}.", self.actor())
            }
        };
        Told::new(what + &outcome, self.bounds_fix(access, &bounds, is_before, distance))
            .marking(stray)
    }

    fn bounds(self, access: &BadAccess, subject: Option<&Subject<'a>>) -> Bounds<'a> {
        let subscripted = access.subscript.map(|subscript| {
            let stride = i64::from(subscript.stride);
            let start =
                access.bytes.start.wrapping_add_signed(subscript.index.wrapping_mul(-stride));
            start..start.saturating_add(u64::from(subscript.length) * stride as u64)
        });
        let whole = subject.map(|subject| subject.range.clone());
        let range = access.part.clone().or(whole.clone()).or(subscripted).unwrap_or_default();
        let Some(subject) = subject else {
            return Bounds { range, phrase: "its array".to_owned(), name: None, typed: None };
        };
        if Some(&range) == whole.as_ref() {
            let owner = subject.owner.as_ref().filter(|&owner| *owner != self.running());
            let whose = owner.map(|owner| format!(" in `{owner}`")).unwrap_or_default();
            let (name, typed) = (subject.name.clone(), subject.typed.clone());
            return Bounds { range, phrase: subject.phrase.clone() + &whose, name, typed };
        }
        let (name, typed) = subject.part(&range).unzip();
        let inside = || format!("an array inside {}", subject.phrase);
        Bounds {
            range,
            phrase: name.as_ref().map_or_else(inside, |name| format!("`{name}`")),
            name,
            typed,
        }
    }

    /// A block that cannot hold even one of what its pointer points to.
    fn too_small(self, block: &Subject, bytes: &Range<u64>) -> Option<Told> {
        let (element, size) = (block.element()?, block.range.end - block.range.start);
        if element.size() <= size || bytes.end > element.range().end {
            return None;
        }
        let (part, _) = block.part(bytes)?;
        let what = format!(
            "`{part}` does not fit in {}: one `{}` takes {}.",
            block.phrase,
            element.type_name(),
            count(element.size(), "byte")
        );
        let is_pointer_size = size == self.machine.image().target.word();
        let cause = if is_pointer_size {
            format!("{size} is the size of a pointer. ")
        } else {
            String::new()
        };
        let name = block.name.as_ref()?;
        Some(Told::new(
            what,
            format!("{cause}Ask for the size of what it points to: `sizeof *{name}`."),
        ))
    }

    fn bounds_fix(
        self,
        access: &BadAccess,
        bounds: &Bounds,
        is_before: bool,
        distance: u64,
    ) -> String {
        let size = bounds.range.end - bounds.range.start;
        let function = self.library_function();
        let is_sized = |name: &str| {
            name.starts_with("mem") || name.ends_with("read") || name.ends_with("write")
        };
        match (function.as_deref(), bounds.elements()) {
            (Some("gets"), _) => {
                "`gets` cannot be told how much room there is: use `fgets`.".into()
            }
            (Some(name), _) if name.ends_with("scanf") => format!(
                "Give `%s` a width, as in `%{}s`, and check that each conversion suits its variable.",
                size.saturating_sub(1)
            ),
            (Some(name), _) if is_sized(name) => "Check the size passed: it counts bytes.".into(),
            (Some(_), _) if !access.write => {
                "A string must end with '\\0' inside its array: leave room for one, and store it."
                    .into()
            }
            (Some(_), _) if distance == 1 => {
                "A string needs one byte more than its length, for its '\\0'.".into()
            }
            (Some(_), _) => {
                "Make the array large enough, or limit what is written, as `snprintf` does.".into()
            }
            (None, _) if is_before => {
                "Indices start at 0: check where the index or pointer goes below that.".into()
            }
            (None, Some((_, stride))) if !size.is_multiple_of(stride) => {
                format!(
                    "A block is measured in bytes: multiply the count by the element's size, {stride}."
                )
            }
            (None, Some((length @ 1.., stride))) => format!(
                "Its indices run from 0 to {}. {}",
                grouped(length - 1),
                if distance <= stride {
                    "A loop over it should test with `<`, not `<=`."
                } else {
                    "Check the index."
                }
            ),
            (None, _) => {
                "Check the index or the pointer arithmetic against the object's size.".into()
            }
        }
    }
}
