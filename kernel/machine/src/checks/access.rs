//! Checked loads and stores, for instructions and for the library alike.
//!
//! A mistake is reported and the access goes ahead; only what the hardware refuses is an error.

use std::ops::Range;

use program::FindingKind;
use program::target::STACK_SIZE;

use crate::Machine;
use crate::finding::{BadAccess, Detail, Fault};
use crate::inspect::span;
use crate::memory::cell::{B4, Cell, W4, W8};
use crate::memory::{page, state};
use crate::objects::Origin;
use crate::word::{Tag, Word};

/// What a read does with its bytes, and so which of them must have been set.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reading {
    /// All of them.
    Use,
    /// At least one.
    Some,
    /// None.
    Copy,
}

/// How far beyond the stack's end a refused access still counts as an overflow.
const STACK_GUARD: u64 = 1 << 20;

impl Machine {
    /// Reads a value of up to 8 bytes that is going to be used. A pointer keeps its object.
    #[inline]
    pub fn load(&mut self, pointer: Word, size: usize) -> Result<Word, Fault> {
        self.load_as(pointer, size, Reading::Use)
    }

    pub fn load_as(&mut self, pointer: Word, size: usize, how: Reading) -> Result<Word, Fault> {
        match self.load_plainly(pointer, size) {
            Some(word) => Ok(word),
            None => self.load_closely(pointer, size, how),
        }
    }

    #[inline(never)]
    fn load_closely(&mut self, pointer: Word, size: usize, how: Reading) -> Result<Word, Fault> {
        let address = pointer.value;
        let is_stray = self.check_object(pointer, size as u64, false);
        let Some((mut word, states)) = self.memory.load(address, size) else {
            return Err(self.refuse_access(pointer, size as u64, false));
        };
        if states & state::repeated(state::UNSET | state::FREED, size) != 0 && !is_stray {
            self.check_states(address, &states.to_le_bytes()[..size], how);
            if how == Reading::Copy {
                word.tag = self.tag_for_copy(address, size, state::unset_bits(states));
            }
        }
        Ok(word)
    }

    /// Most loads of an `int` or a word, such as the library's of its arguments, need nothing more.
    #[inline(always)]
    pub(super) fn load_plainly(&mut self, pointer: Word, size: usize) -> Option<Word> {
        // Only the general way knows the tags that CS107 keeps on unaligned words.
        if self.pending.element.is_some() || !pointer.value.is_multiple_of(4) {
            return None;
        }
        let page = self.memory.open.candidate(pointer.value)?;
        match (size, self.word) {
            (8, 8) => Cell::reached(page, &self.objects, pointer, 8, false)?.load::<W8, false>(),
            (4, 8) => Cell::reached(page, &self.objects, pointer, 4, false)?.load::<B4, false>(),
            (4, _) => Cell::reached(page, &self.objects, pointer, 4, false)?.load::<W4, false>(),
            _ => None,
        }
    }

    /// Writes up to 8 bytes. A pointer keeps its object.
    pub fn store(&mut self, pointer: Word, size: usize, word: Word) -> Result<(), Fault> {
        if self.store_plainly(pointer, size, word).is_some() {
            return Ok(());
        }
        self.prepare_write(pointer, size as u64)?;
        self.memory.store(pointer.value, size, word);
        Ok(())
    }

    /// Most stores of an `int` or a word, such as the library's pushes, need nothing more.
    #[inline(always)]
    pub(super) fn store_plainly(&mut self, pointer: Word, size: usize, word: Word) -> Option<()> {
        if self.pending.element.is_some() || self.observer.events.is_some() {
            return None;
        }
        let page = self.memory.open.candidate(pointer.value)?;
        match (size, self.word) {
            (8, 8) => Cell::reached(page, &self.objects, pointer, 8, true)?.store::<W8, true>(word),
            (4, 8) => Cell::reached(page, &self.objects, pointer, 4, true)?.store::<B4, true>(word),
            (4, _) => Cell::reached(page, &self.objects, pointer, 4, true)?.store::<W4, true>(word),
            _ => None,
        }
    }

    #[inline(always)]
    pub(super) fn prepare_write(&mut self, pointer: Word, size: u64) -> Result<(), Fault> {
        let address = pointer.value;
        self.check_object(pointer, size, true);
        if !self.is_plainly_writable(address, size)
            && self.memory.regions.first_refused(address, size, true).is_some()
        {
            return Err(self.refuse_access(pointer, size, true));
        }
        if pointer.tag == Tag::NONE {
            self.check_not_freed(address, size, true);
        }
        self.note_write(address, size);
        Ok(())
    }

    #[inline]
    pub(crate) fn is_plainly_writable(&mut self, address: u64, size: u64) -> bool {
        self.memory.open.candidate(address).is_some_and(|page| {
            let offset = address.wrapping_sub(page.place.store_address);
            offset.saturating_add(size.max(1)) <= page::SIZE as u64
        })
    }

    /// Reports an access that is outside the pointer's object or too late, and says if it was.
    #[inline(always)]
    pub(super) fn check_object(&mut self, pointer: Word, size: u64, write: bool) -> bool {
        let is_plain = pointer.tag == Tag::NONE
            || u32::try_from(size).is_ok_and(|size| {
                size == 0 || self.objects.plainly_holds(pointer.tag, pointer.value, size)
            });
        let has_bad_subscript = self.pending.element.is_some();
        (!is_plain || has_bad_subscript) && self.check_object_closely(pointer, size, write)
    }

    #[inline(never)]
    fn check_object_closely(&mut self, pointer: Word, size: u64, write: bool) -> bool {
        let Word { value: address, tag } = pointer;
        let bytes = span(address, size);
        let id = tag.object();
        let object = id.and_then(|id| self.objects.get(id)).cloned();
        let access = BadAccess { object, ..BadAccess::of(bytes.clone(), write) };
        if id.is_some() && access.object.as_ref().is_none_or(|object| object.ended.is_some()) {
            let was_local = access.object.as_ref().map_or_else(
                || self.stack_range().contains(&address),
                |object| matches!(object.origin, Origin::Local { .. }),
            );
            let kind =
                if was_local { FindingKind::DanglingStack } else { FindingKind::UseAfterFree };
            self.report_access(kind, access, address);
            return true;
        }
        if let Some(element) = self.pending.element.take() {
            self.report_subscript(element, access);
            return true;
        }
        let (Some(id), Some(whole)) = (id, access.object.as_ref().map(|o| o.range.clone())) else {
            return false;
        };
        self.objects.cache_bounds(id);
        let part = tag.part_near(address).filter(|_| !tag.part_holds(address, size));
        if part.is_none() && whole.start <= bytes.start && bytes.end <= whole.end {
            return false;
        }
        let allowed = part.as_ref().unwrap_or(&whole);
        let stray = if allowed.contains(&address) { allowed.end } else { address };
        let part = part.filter(|part| *part != whole);
        self.report_access(FindingKind::OutOfBounds, BadAccess { part, ..access }, stray);
        true
    }

    pub(crate) fn report_access(&mut self, kind: FindingKind, access: BadAccess, stray: u64) {
        self.report(kind, |machine| {
            Detail::Access(Box::new(BadAccess { hit: machine.object_at(stray), ..access }))
        });
    }

    pub(super) fn check_states(&mut self, address: u64, states: &[u8], how: Reading) {
        let any = states.iter().fold(0, |any, state| any | state);
        if any & state::FREED != 0 {
            return self.report_freed(span(address, states.len() as u64), false);
        }
        let is_unset = |state: &u8| state & state::UNSET != 0;
        let is_mistake = match how {
            Reading::Use => is_unset(&any),
            Reading::Some => states.iter().all(is_unset),
            Reading::Copy => false,
        };
        if let Some(first) = is_mistake.then(|| states.iter().position(is_unset)).flatten() {
            let count = states[first..].iter().take_while(|state| is_unset(state)).count();
            self.report_unset(span(address + first as u64, count as u64));
        }
    }

    /// Only the first use of unset bytes is reported.
    pub(crate) fn report_unset(&mut self, bytes: Range<u64>) {
        self.memory.change(bytes.start, (bytes.end - bytes.start) as usize, |page, within, _| {
            let unset =
                page.kept_states_mut(within).iter_mut().filter(|byte| **byte & state::UNSET != 0);
            unset.for_each(|byte| *byte = state::REPORTED);
        });
        self.report(FindingKind::Uninitialized, |machine| {
            let object = machine.object_at(bytes.start);
            Detail::Access(Box::new(BadAccess { object, ..BadAccess::of(bytes, false) }))
        });
    }

    /// Even with no known origin, a pointer into a freed block is a mistake.
    pub(super) fn check_not_freed(&mut self, address: u64, size: u64, write: bool) {
        let first =
            self.memory.page(address).map(|page| page.states()[address as usize % page::SIZE]);
        if size > 0 && first.is_some_and(|state| state & state::FREED != 0) {
            self.report_freed(span(address, size), write);
        }
    }

    fn report_freed(&mut self, bytes: Range<u64>, write: bool) {
        self.report(FindingKind::UseAfterFree, |machine| {
            let object = machine.last_freed(|block| block.range.contains(&bytes.start));
            Detail::Access(Box::new(BadAccess { object, ..BadAccess::of(bytes, write) }))
        });
    }

    pub(super) fn refuse_access(&mut self, pointer: Word, size: u64, write: bool) -> Fault {
        let refused = self.memory.regions.first_refused(pointer.value, size, write);
        let refused = refused.unwrap_or(pointer.value);
        let stack = self.stack_range();
        let stack_pointer = self.stack_pointer().min(stack.end);
        // A frame larger than the guard may skip it, but then the stack pointer has too.
        let lowest = stack_pointer.saturating_sub(STACK_GUARD);
        let has_grown = stack_pointer > stack.start.saturating_sub(64 * STACK_SIZE);
        let kind = match self.memory.regions.at(refused) {
            Some(_) => FindingKind::ReadOnly,
            None if has_grown && (lowest..stack.start).contains(&refused) => {
                FindingKind::StackOverflow
            }
            None => FindingKind::BadAddress,
        };
        let object = pointer.tag.object().and_then(|id| self.objects.get(id)).cloned();
        let access = BadAccess { object, ..BadAccess::of(span(pointer.value, size), write) };
        self.fault(kind, Detail::Access(Box::new(access)))
    }

    #[inline(always)]
    pub fn stack_range(&self) -> Range<u64> {
        let top = self.target.addresses().stack_top;
        top - STACK_SIZE..top
    }
}

impl BadAccess {
    pub(crate) fn of(bytes: Range<u64>, write: bool) -> BadAccess {
        BadAccess { bytes, write, object: None, part: None, subscript: None, hit: None }
    }
}
