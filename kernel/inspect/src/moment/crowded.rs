//! Leaves out the middle of a frame that has very many slots.

use std::collections::BTreeSet;
use std::ops::Range;

use machine::Register;

use super::Role;
use super::item::{Content, Item};
use super::rows::{self, Reader, Run};

fn kept_at_each_end(reader: &Reader) -> usize {
    reader.limits.elements.clamp(12, 100)
}

/// `items` fill a frame, from low addresses to high.
pub fn folded<'a>(reader: &Reader, items: Vec<Item<'a>>) -> Vec<Item<'a>> {
    if items.len() <= 3 * kept_at_each_end(reader) {
        return items;
    }
    let ranges: Vec<Range<u64>> = items.iter().map(|item| item.slot.range.clone()).collect();
    let slots = |item: Item| if let Content::Folded(count) = item.content { count } else { 1 };
    let mut items = items.into_iter();
    let item = |run| match run {
        Run::Shown(_) => items.next(),
        Run::Hidden(hidden) => {
            let count = items.by_ref().take(hidden.clone().count()).map(slots).sum();
            Some(left_out(&ranges, hidden, count))
        }
    };
    runs(reader, &ranges, kept_at_each_end(reader), None).into_iter().filter_map(item).collect()
}

/// Makes an item of each range, but for those of a very long list that [`folded`] is sure to leave
/// out. They are in order of address, and no fold may reach across `divide`.
pub fn thinned<'a>(
    reader: &Reader,
    ranges: &[Range<u64>],
    divide: Option<u64>,
    mut make: impl FnMut(usize) -> Option<Item<'a>>,
) -> Vec<Item<'a>> {
    if ranges.len() <= 10 * kept_at_each_end(reader) {
        return (0..ranges.len()).filter_map(make).collect();
    }
    let item = |run| match run {
        Run::Shown(index) => make(index as usize),
        Run::Hidden(hidden) => Some(left_out(ranges, hidden.clone(), hidden.end - hidden.start)),
    };
    let runs = runs(reader, ranges, 2 * kept_at_each_end(reader), divide);
    runs.into_iter().filter_map(item).collect()
}

/// Keeps both ends, and what lies at or around each address that matters.
fn runs(reader: &Reader, ranges: &[Range<u64>], at_each_end: usize, also: Option<u64>) -> Vec<Run> {
    let count = ranges.len();
    let mut shown: BTreeSet<usize> = (0..at_each_end).chain(count - at_each_end..count).collect();
    let registers = [reader.now.stack_pointer(), reader.now.register(Register::RBP)];
    for address in reader.focus.iter().copied().chain(registers).chain(also) {
        let above = ranges.partition_point(|range| range.start <= address);
        if let Some(below) = above.checked_sub(1) {
            shown.insert(below);
            shown.extend((above < count && !ranges[below].contains(&address)).then_some(above));
        }
    }
    rows::runs(shown.into_iter().map(|index| index as u64).collect(), count as u64)
}

fn left_out<'a>(ranges: &[Range<u64>], hidden: Range<u64>, count: u64) -> Item<'a> {
    let range = ranges[hidden.start as usize].start..ranges[hidden.end as usize - 1].end;
    Item::new(range, Role::Unused, "slots left out", Content::Folded(count))
}
