//! Finds what a note is about.

use std::ops::Range;

use machine::Machine;

use super::frames::Draft;
use super::item::{Content, Item};
use super::{Role, Scope};
use crate::backtrace::outermost_users;
use crate::value::{Activation, Shape, Typed, places};

/// `ret`, `saved rbp`, `canary`, `x`, `a[2]`, `p.next`, or any of these after `main:`.
pub fn locate(machine: &Machine, drafts: &[Draft], subject: &str) -> Option<Range<u64>> {
    let in_frame = subject
        .split_once([':', '.'])
        .filter(|(name, _)| drafts.iter().any(|it| it.frame.function == *name));
    let (function, subject) = in_frame.map_or((None, subject), |(name, rest)| (Some(name), rest));
    let subject = subject.trim_start_matches(':').trim();
    let (name, path) = subject.split_at(subject.find(['[', '.']).unwrap_or(subject.len()));
    let frames = drafts.iter().rev().filter(|it| it.activation.is_some());
    let mut items = frames
        .filter(|it| function.is_none_or(|name| it.frame.function == name))
        .flat_map(|it| &it.items);
    let is_variable = |item: &&Item| item.slot.name == name && item.slot.scope == Scope::Visible;
    let is_called_so = |item: &&Item| match name.to_lowercase().replace(['-', '_'], " ").as_str() {
        "ret" | "return" | "return address" | "saved pc" => item.slot.role == Role::ReturnAddress,
        "fp" | "saved fp" | "frame pointer" => matches!(item.content, Content::SavedFramePointer),
        words => item.slot.name == words,
    };
    match items.clone().find(is_variable).or_else(|| items.find(is_called_so)) {
        Some(Item { content: Content::Typed(value), .. }) => part(value.clone(), path),
        Some(item) => Some(item.slot.range.clone()),
        None => {
            part(places::in_image(machine.image(), machine.image().address_of(name)?)?.value, path)
        }
    }
}

/// The addresses of the variables that a subject may mean, in the innermost frames and `main`'s.
pub fn namesakes(machine: &Machine, subject: &str) -> Vec<u64> {
    const MOST_LEVELS: usize = 200;
    let inner = (0..=machine.calls().len()).rev().take(MOST_LEVELS);
    let levels = inner.chain(outermost_users(machine));
    let locals = levels.flat_map(|level| Activation::at_level(machine, level).variables());
    let is_named = |name: &str| subject.split([':', '.', '[']).any(|word| word.trim() == name);
    locals.filter(|it| is_named(&it.variable.name)).map(|it| it.value.address).collect()
}

fn part(mut value: Typed, path: &str) -> Option<Range<u64>> {
    for step in path.split(['[', '.']).skip(1) {
        value = match (step.strip_suffix(']'), value.shape()) {
            (Some(index), Shape::Array { count, .. }) => {
                value.element(index.parse().ok().filter(|&it| it < count)?)
            }
            (None, Shape::Record(_)) => value.children().find(|(name, _)| name == step)?.1,
            _ => return None,
        };
    }
    Some(value.range())
}
