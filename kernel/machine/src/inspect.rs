//! Registers and memory as a debugger sees and changes them: nothing is checked or reported.

use std::ops::Range;

use program::debug::Place;

use crate::Machine;
use crate::cpu::Register;
use crate::float::{Fpu, Sse};
use crate::memory::{page, state};
use crate::objects::{Moment, Object, Origin};
use crate::word::{Tag, Word, mask};

impl Machine {
    #[inline]
    pub fn pc(&self) -> u64 {
        self.cpu.pc
    }

    /// Goes on from another address. A host call under way is over.
    pub fn set_pc(&mut self, address: u64) {
        self.previous_pc = self.cpu.pc;
        self.cpu.pc = self.wrap(address);
        self.host_call_done = false;
        self.has_arrived = true;
    }

    #[inline]
    pub fn register(&self, register: Register) -> u64 {
        self.cpu.value(register)
    }

    /// Takes a plain `u64` too.
    #[inline]
    pub fn set_register(&mut self, register: Register, word: impl Into<Word>) {
        let word = word.into();
        self.cpu.set(register, Word { value: self.wrap(word.value), ..word });
        self.convention.revive(register);
    }

    #[inline]
    pub fn stack_pointer(&self) -> u64 {
        self.cpu.value(Register::stack_pointer(self.target))
    }

    #[inline]
    pub fn set_stack_pointer(&mut self, address: u64) {
        self.cpu.set(Register::stack_pointer(self.target), self.wrap(address).into());
    }

    pub fn rflags(&self) -> u64 {
        self.cpu.flags.bits()
    }

    /// Far quicker than working out all the flags.
    #[inline]
    pub fn has_direction_flag(&self) -> bool {
        self.cpu.flags.goes_down()
    }

    pub fn set_rflags(&mut self, bits: u64) {
        self.cpu.flags.set_bits(bits);
    }

    pub fn sse(&self) -> &Sse {
        &self.cpu.sse
    }

    pub fn set_xmm(&mut self, number: u8, value: u128) {
        self.cpu.sse.xmm[usize::from(number)] = value;
        self.convention.revive_xmm(number);
    }

    pub fn fpu(&self) -> &Fpu {
        &self.cpu.fpu
    }

    pub fn fpu_mut(&mut self) -> &mut Fpu {
        &mut self.cpu.fpu
    }

    /// Sets the base of `%fs` on x86-64 and of `%gs` on i386, where the canary is kept.
    pub fn set_thread_block(&mut self, address: u64) {
        self.cpu.set(Register::THREAD_BLOCK, address.into());
    }

    /// False when some byte is not mapped.
    pub fn peek(&self, address: u64, into: &mut [u8]) -> bool {
        self.memory.read(address, into)
    }

    /// An unsigned integer of up to 8 bytes.
    #[inline]
    pub fn peek_integer(&self, address: u64, size: usize) -> Option<u64> {
        let offset = address as usize % page::SIZE;
        let open = self.memory.open.get(address - offset as u64);
        if let Some(eight) = open.and_then(|page| page.bytes()[offset..].first_chunk()) {
            return Some(u64::from_le_bytes(*eight) & mask(size));
        }
        let mut bytes = [0; 8];
        self.peek(address, &mut bytes[..size]).then(|| u64::from_le_bytes(bytes))
    }

    /// Writes whatever the permissions, and makes the bytes initialized; but freed ones stay freed,
    /// so malloc can keep its lists in them. False, with nothing written, when some are not mapped.
    pub fn poke(&mut self, address: u64, bytes: &[u8]) -> bool {
        let size = bytes.len() as u64;
        if !self.is_plainly_writable(address, size) {
            if self.memory.regions.first_refused(address, size, false).is_some() {
                return false;
            }
            self.forget_code_in(&(address..address + size));
        }
        self.note_write(address, size);
        self.memory.change(address, bytes.len(), |page, within, among_all| {
            page.bytes_mut()[within.clone()].copy_from_slice(&bytes[among_all]);
            page.kept_states_mut(within).iter_mut().for_each(|byte| *byte &= state::FREED);
        });
        true
    }

    #[inline]
    pub fn poke_integer(&mut self, address: u64, size: usize, value: u64) -> bool {
        let offset = address as usize % page::SIZE;
        if self.observer.events.is_none()
            && let Some(page) = self.memory.open.candidate(address)
            && address.wrapping_sub(page.place.store_address) <= page::SIZE as u64 - 8
            && let (bytes, shadow) = page.parts_mut()
            && let Some(bytes) = bytes[offset..].first_chunk_mut()
        {
            let (kept, freed) = (!mask(size), state::repeated(state::FREED, size));
            *bytes = (u64::from_le_bytes(*bytes) & kept | value & !kept).to_le_bytes();
            if let Some(states) = shadow.and_then(|it| it.states[offset..].first_chunk_mut()) {
                *states = (u64::from_le_bytes(*states) & (kept | freed)).to_le_bytes();
            }
            return true;
        }
        self.poke(address, &value.to_le_bytes()[..size])
    }

    /// Whether the byte is mapped and has been set. Popped frames keep their values, but those
    /// below an assembly function's stack pointer count as unset once a call has returned to it.
    pub fn is_initialized(&self, address: u64) -> bool {
        let mut byte = [0];
        self.memory.read_states(address, &mut byte) && state::is_initialized(byte[0])
    }

    /// [`Machine::is_initialized`] for many bytes at once; `None` when some are not mapped.
    pub fn which_initialized(&self, address: u64, count: usize) -> Option<Vec<bool>> {
        let mut states = vec![0; count];
        let is_mapped = self.memory.read_states(address, &mut states);
        is_mapped.then(|| states.into_iter().map(state::is_initialized).collect())
    }

    /// What every byte of the address's page holds, `Some(None)` for never set, if that is known
    /// without reading them.
    pub fn uniform_page(&self, address: u64) -> Option<Option<u8>> {
        let (byte, state) = self.memory.uniform(address - address % page::SIZE as u64)?;
        Some(state::is_initialized(state).then_some(byte))
    }

    /// The object, live or not, that the pointer stored at this address was made from.
    pub fn pointer_origin(&self, address: u64) -> Option<&Object> {
        self.objects.get(self.memory.stored_tag(address).object()?)
    }

    /// Whether a CS107 register holds a value that makes arithmetic floating.
    pub fn holds_float(&self, register: Register) -> bool {
        self.cpu.get(register).tag == Tag::FLOAT
    }

    /// Whether such a value was stored at this address.
    pub fn is_float_at(&self, address: u64) -> bool {
        self.memory.stored_tag(address) == Tag::FLOAT
    }

    /// The live variable, literal or heap block that holds the address. It searches, so is slow.
    pub fn object_at(&self, address: u64) -> Option<Object> {
        let holds = |object: &&Object| object.ended.is_none() && object.range.contains(&address);
        let known = self.objects.iter().map(|(_, object)| object).find(holds);
        known.cloned().or_else(|| self.variable_at(address))
    }

    /// A local has no record until its address is taken.
    fn variable_at(&self, address: u64) -> Option<Object> {
        let calls = self.calls();
        let pcs = calls.iter().skip(1).map(|call| call.call_site).chain([self.cpu.pc]);
        let mut frames: Vec<_> = calls.iter().zip(pcs).collect();
        // Arguments lie above the return address, so the frame inside the holder's may own them.
        let holder = frames.iter().rposition(|(call, _)| call.return_slot > address).unwrap_or(0);
        frames.truncate(holder + 2);
        frames.iter().skip(holder).find_map(|&(call, pc)| {
            let site = self.image.site(pc)?;
            let (function, start) = site.function()?;
            let types = &site.module.object.debug.as_ref()?.types;
            let base = self.target.frame_base(call.return_slot);
            function.variables.iter().enumerate().find_map(|(index, variable)| {
                let Place::Frame(offset) = variable.place else { return None };
                let range = span(base.wrapping_add_signed(offset.into()), types.size(variable.ty));
                let in_scope = variable.scope.contains(&((pc - start) as u32));
                (in_scope && range.contains(&address)).then_some(Object {
                    range,
                    origin: Origin::Local { variable: Some(index as u32) },
                    made: Moment { step: call.step, pc },
                    ended: None,
                    used_as: None,
                })
            })
        })
    }
}

pub(crate) fn span(start: u64, size: u64) -> Range<u64> {
    start..start.saturating_add(size)
}
