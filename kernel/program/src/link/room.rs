//! The addresses that a live process, and libc's mapping, keep for each kind of section.

use std::ops::Range;

use crate::image::Placement;
use crate::object::{Permissions, Section, SectionKind};
use crate::target::{PAGE_SIZE, Target};

/// Where a live process's four kinds of section start, and then its heap.
fn own_starts(target: Target) -> [u64; 5] {
    let text = target.addresses().text;
    let base = text & !0xff_ffff;
    [text, base + 0x200_0000, base + 0x400_0000, base + 0x800_0000, base + 0x3000_0000]
}

/// The same for libc's mapping.
const LIBC_STARTS: [u64; 5] = [0, 0x18_0000, 0x1d_0000, 0x1e_0000, 0x22_0000];

/// All the addresses that a live process's own sections may have. Its heap starts at their end.
pub fn live_addresses(target: Target) -> Range<u64> {
    let [start, .., end] = own_starts(target);
    start..end
}

/// Where the next section goes.
#[derive(Clone, Copy, Debug)]
pub(super) struct Cursor {
    pub address: u64,
    /// Those of the section that ends here: other permissions need a page of their own.
    permissions: Option<Permissions>,
}

impl Cursor {
    pub fn at(address: u64) -> Cursor {
        Cursor { address, permissions: None }
    }

    /// Gives the section's address, and moves past it.
    pub fn take(&mut self, section: &Section) -> u64 {
        if section.size > 0 {
            if self.permissions.replace(section.permissions) != Some(section.permissions) {
                self.address = self.address.next_multiple_of(PAGE_SIZE);
            }
            self.address = self.address.next_multiple_of(section.align.max(1));
        }
        self.address += section.size;
        self.address - section.size
    }
}

/// It is filled from end to end before any address is used again, so that a stale one faults for
/// as long as it can.
#[derive(Clone, Debug)]
pub(super) struct Room {
    whole: Range<u64>,
    pub cursor: Cursor,
    /// All is free from the cursor to here.
    limit: u64,
}

impl Room {
    pub fn size(&self) -> u64 {
        self.whole.end - self.whole.start
    }

    /// Moves the cursor, if it must, to where the sections fit one after another.
    pub fn find_place(&mut self, sections: &[&Section], placed: &Placement) -> Option<()> {
        let fits = |&(mut cursor, limit): &(Cursor, u64)| {
            for section in sections {
                cursor.take(section);
            }
            cursor.address <= limit
        };
        let Range { start, end } = self.whole;
        let taken = placed.starting_in(start..end).map(|placed| placed.range.clone());
        let free_pages = taken.chain(std::iter::once(end..end)).scan(start, |free, taken| {
            let first = std::mem::replace(free, taken.end).next_multiple_of(PAGE_SIZE);
            Some((Cursor::at(first), taken.start - taken.start % PAGE_SIZE))
        });
        (self.cursor, self.limit) =
            std::iter::once((self.cursor, self.limit)).chain(free_pages).find(fits)?;
        Some(())
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Rooms([[Room; 4]; 2]);

impl Rooms {
    pub(super) fn new(target: Target) -> Rooms {
        let libc_starts = LIBC_STARTS.map(|offset| target.addresses().libc + offset);
        Rooms([own_starts(target), libc_starts].map(|starts| {
            std::array::from_fn(|kind| {
                let (start, end) = (starts[kind], starts[kind + 1]);
                Room { whole: start..end, cursor: Cursor::at(start), limit: end }
            })
        }))
    }

    pub(super) fn of(&mut self, shared: bool, kind: SectionKind) -> &mut Room {
        &mut self.0[usize::from(shared)][kind as usize]
    }
}
