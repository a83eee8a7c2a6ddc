//! qsort and bsearch, which ask the guest's function about the same pairs as glibc's do.

use std::ops::Range;

use crate::call::{Call, Outcome, Pointer};
use crate::ending::{Ending, Limit};
use crate::libc::callbacks::{Next, Task};
use crate::libc::statics::Static;
use crate::libc::table::{Function, functions};
use crate::malloc::{self, Purpose};

pub static FUNCTIONS: &[Function] = functions! {
    "qsort" => |call: &mut Call, base, count, size, compare| {
        qsort_r(call, base, count, size, compare, Pointer::NULL)
    },
    "qsort_r" => qsort_r,
    "bsearch" => bsearch,
};

/// glibc takes nothing from the heap to sort fewer bytes than this.
const SMALL_ROOM: u64 = 1024;

/// A merge sort from the top down, turned inside out so that it can stop at each comparison.
#[derive(Clone)]
pub struct Sort {
    base: Pointer,
    size: u64,
    compare: u64,
    context: Pointer,
    /// Where the merged elements collect.
    room: Pointer,
    owns_room: bool,
    /// Ranges still to do, and whether their halves are sorted yet.
    pending: Vec<(Range<u64>, bool)>,
    merge: Merge,
}

/// What is left of the two halves that are being merged into the place from `start`.
#[derive(Clone, Default)]
struct Merge {
    start: u64,
    left: Range<u64>,
    right: Range<u64>,
    merged: u64,
}

fn qsort_r(
    call: &mut Call,
    base: Pointer,
    count: u64,
    size: u64,
    compare: Pointer,
    context: Pointer,
) -> Outcome {
    let bytes = count.saturating_mul(size);
    let owns_room = bytes >= SMALL_ROOM || call.libc.tasks.is_sorting();
    let room = match owns_room {
        true => malloc::allocate_for_libc(call, bytes, Purpose::Sorting)?,
        false => Some(Static::SortRoom.pointer(call.target())),
    };
    let room = room.ok_or(Ending::Limit(Limit::Heap))?;
    let (compare, pending, merge) = (compare.value, vec![(0..count, false)], Merge::default());
    let sort = Sort { base, size, compare, context, room, owns_room, pending, merge };
    call.libc.tasks.begin(Task::Sort(sort));
    Ok(())
}

impl Sort {
    #[inline]
    pub fn next(&mut self, call: &mut Call, answer: Option<i32>) -> Outcome<Next> {
        if let Some(order) = answer {
            self.take_lesser(call, order)?;
        }
        while self.merge.left.is_empty() || self.merge.right.is_empty() {
            let Some((Range { start, end }, halves_sorted)) = self.pending.pop() else {
                if self.owns_room {
                    malloc::free_for_libc(call, self.room)?;
                }
                return Ok(Next::Done(Pointer::NULL));
            };
            let middle = start + (end - start) / 2;
            if halves_sorted {
                self.merge = Merge { start, left: start..middle, right: middle..end, merged: 0 };
            } else if end - start > 1 {
                self.pending.extend([
                    (start..end, true),
                    (middle..end, false),
                    (start..middle, false),
                ]);
            }
        }
        let [left, right] =
            [&self.merge.left, &self.merge.right].map(|half| self.element(half.start));
        Ok(Next::Call { function: self.compare, arguments: [left, right, self.context] })
    }

    fn element(&self, index: u64) -> Pointer {
        self.base.offset(index * self.size)
    }

    fn take_lesser(&mut self, call: &mut Call, order: i32) -> Outcome {
        let half = if order <= 0 { &mut self.merge.left } else { &mut self.merge.right };
        let taken = half.next().unwrap_or_default();
        let is_over = half.is_empty();
        call.copy(self.room.offset(self.merge.merged * self.size), self.element(taken), self.size)?;
        self.merge.merged += 1;
        if !is_over {
            return Ok(());
        }
        // What is left of the right half already lies where it belongs.
        let Merge { start, left, merged, .. } = self.merge.clone();
        let (rest, rest_size) = (self.element(left.start), (left.end - left.start) * self.size);
        call.copy(self.element(start + merged), rest, rest_size)?;
        call.copy(self.element(start), self.room, merged * self.size)
    }
}

#[derive(Clone)]
pub struct Search {
    key: Pointer,
    base: Pointer,
    size: u64,
    compare: u64,
    range: Range<u64>,
}

fn bsearch(
    call: &mut Call,
    key: Pointer,
    base: Pointer,
    count: u64,
    size: u64,
    compare: Pointer,
) -> Outcome {
    let search = Search { key, base, size, compare: compare.value, range: 0..count };
    call.libc.tasks.begin(Task::Search(search));
    Ok(())
}

impl Search {
    fn middle(&self) -> (u64, Pointer) {
        let index = self.range.start.midpoint(self.range.end);
        (index, self.base.offset(index.wrapping_mul(self.size)))
    }

    pub fn next(&mut self, answer: Option<i32>) -> Next {
        let (asked, element) = self.middle();
        match answer {
            Some(0) => return Next::Done(element),
            Some(..0) => self.range.end = asked,
            Some(_) => self.range.start = asked + 1,
            None => {}
        }
        if self.range.is_empty() {
            return Next::Done(Pointer::NULL);
        }
        Next::Call { function: self.compare, arguments: [self.key, self.middle().1, Pointer::NULL] }
    }
}
