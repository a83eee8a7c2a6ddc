//! Checked reads and writes, for instructions and for the library alike.
//!
//! A mistake is reported and the access goes ahead; only what the hardware refuses is an error.

use std::ops::Range;

use program::FindingKind;
use program::target::STACK_SIZE;

use crate::Machine;
use crate::finding::{BadAccess, Detail, Fault};
use crate::inspect::span;
use crate::memory::cell::{Cell, W4, W8};
use crate::memory::{page, state};
use crate::objects::{Object, Origin};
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
    pub fn load(&mut self, pointer: Word, size: usize) -> Result<Word, Fault> {
        self.load_as(pointer, size, Reading::Use)
    }

    pub fn load_as(&mut self, pointer: Word, size: usize, how: Reading) -> Result<Word, Fault> {
        if let Some(word) = self.load_plainly(pointer, size) {
            return Ok(word);
        }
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

    /// Most loads of a word, such as the library's of its arguments, need nothing more.
    #[inline]
    fn load_plainly(&mut self, pointer: Word, size: usize) -> Option<Word> {
        // Only the general way knows the tags that CS107 keeps on unaligned words.
        if size != self.word || self.pending.element.is_some() || !pointer.value.is_multiple_of(4) {
            return None;
        }
        let page = self.memory.open.candidate(pointer.value)?;
        match size {
            8 => Cell::reached(page, &self.objects, pointer, 8, false)?.load::<W8, false>(),
            _ => Cell::reached(page, &self.objects, pointer, 4, false)?.load::<W4, false>(),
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

    /// Most stores of a word, such as the library's pushes, need nothing more.
    #[inline]
    fn store_plainly(&mut self, pointer: Word, size: usize, word: Word) -> Option<()> {
        if size != self.word || self.pending.element.is_some() || self.observer.events.is_some() {
            return None;
        }
        let page = self.memory.open.candidate(pointer.value)?;
        match size {
            8 => Cell::reached(page, &self.objects, pointer, 8, true)?.store::<W8, true>(word),
            _ => Cell::reached(page, &self.objects, pointer, 4, true)?.store::<W4, true>(word),
        }
    }

    pub fn read(&mut self, pointer: Word, into: &mut [u8], how: Reading) -> Result<(), Fault> {
        let is_stray = self.prepare_read(pointer, into.len() as u64)?;
        if !is_stray {
            self.memory.read_states(pointer.value, into);
            self.check_states(pointer.value, into, how);
        }
        self.memory.read(pointer.value, into);
        Ok(())
    }

    /// The bytes up to a zero, which is checked but left out; or the first `limit` if none is zero.
    pub fn read_string(&mut self, pointer: Word, limit: usize) -> Result<Vec<u8>, Fault> {
        let mut length = 0;
        let mut terminator = 0;
        while length < limit && terminator == 0 {
            let next = pointer.value.wrapping_add(length as u64);
            let Some(page) = self.memory.page(next) else {
                terminator = 1;
                break;
            };
            let rest = &page.bytes()[next as usize % page::SIZE..];
            let rest = &rest[..rest.len().min(limit - length)];
            let zero = rest.iter().position(|&byte| byte == 0);
            length += zero.unwrap_or(rest.len());
            terminator = usize::from(zero.is_some());
        }
        let mut text = vec![0; length + terminator];
        self.check_string(pointer, &mut text);
        self.read(pointer, &mut text, Reading::Use)?;
        text.truncate(length);
        Ok(text)
    }

    /// A string that runs through unset bytes on its way out of its object is blamed on those,
    /// since whether it gets that far depends on what they happen to hold.
    fn check_string(&mut self, pointer: Word, scratch: &mut [u8]) {
        let object = pointer.tag.object().and_then(|id| self.objects.get(id));
        if let Some(Object { range, ended: None, .. }) = object
            && range.contains(&pointer.value)
            && let Ok(inside) = usize::try_from(range.end - pointer.value)
            && inside < scratch.len()
        {
            self.memory.read_states(pointer.value, &mut scratch[..inside]);
            self.check_states(pointer.value, &scratch[..inside], Reading::Use);
        }
    }

    pub fn write(&mut self, pointer: Word, bytes: &[u8]) -> Result<(), Fault> {
        self.prepare_write(pointer, bytes.len() as u64)?;
        self.memory.write(pointer.value, bytes);
        Ok(())
    }

    /// As `memset`. Whole pages cost next to nothing.
    pub fn fill(&mut self, pointer: Word, size: u64, byte: u8) -> Result<(), Fault> {
        self.prepare_write(pointer, size)?;
        self.memory.fill(pointer.value, size as usize, Some(byte), state::SET);
        Ok(())
    }

    /// As `memmove`: unset bytes stay unset, and pointers keep their objects.
    pub fn copy(&mut self, to: Word, from: Word, size: u64) -> Result<(), Fault> {
        if !self.prepare_read(from, size)? && from.tag == Tag::NONE {
            self.check_not_freed(from.value, size, false);
        }
        self.prepare_write(to, size)?;
        self.memory.copy(to.value, from.value, size as usize);
        Ok(())
    }

    /// Gives whether the bytes lie outside the pointer's object.
    fn prepare_read(&mut self, pointer: Word, size: u64) -> Result<bool, Fault> {
        let is_stray = self.check_object(pointer, size, false);
        match self.memory.regions.first_refused(pointer.value, size, false) {
            Some(_) => Err(self.refuse_access(pointer, size, false)),
            None => Ok(is_stray),
        }
    }

    fn prepare_write(&mut self, pointer: Word, size: u64) -> Result<(), Fault> {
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

    pub(crate) fn is_plainly_writable(&mut self, address: u64, size: u64) -> bool {
        self.memory.open.candidate(address).is_some_and(|page| {
            let offset = address.wrapping_sub(page.place.store_address);
            offset.saturating_add(size.max(1)) <= page::SIZE as u64
        })
    }

    /// Reports an access that is outside the pointer's object or too late, and says if it was.
    #[inline]
    fn check_object(&mut self, pointer: Word, size: u64, write: bool) -> bool {
        let is_plain = pointer.tag == Tag::NONE
            || u32::try_from(size).is_ok_and(|size| {
                size == 0 || self.objects.plainly_holds(pointer.tag, pointer.value, size)
            });
        let has_bad_subscript = self.pending.element.is_some();
        (!is_plain || has_bad_subscript) && self.check_object_closely(pointer, size, write)
    }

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

    fn check_states(&mut self, address: u64, states: &[u8], how: Reading) {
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
    fn check_not_freed(&mut self, address: u64, size: u64, write: bool) {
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

    fn refuse_access(&mut self, pointer: Word, size: u64, write: bool) -> Fault {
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
