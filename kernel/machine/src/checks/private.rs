//! Routines that answer to no C caller, and so may keep a convention of their own: those under a
//! hand-written `_start`, or under a routine that has saved every register with `pusha`. They take
//! and give values in any register, so only a value that their caller loses is a mistake.

use program::FindingKind;
use program::object::Binding;

use super::convention::{GENERAL, RegisterSet, callee_saved, caller_saved};
use crate::Machine;
use crate::calls::Call;
use crate::cpu::Register;
use crate::finding::Detail;

/// What the routine that is running has done with the registers.
#[derive(Clone, Copy, Default)]
pub(crate) struct Habits {
    /// Those that hold a value which it put there itself.
    pub own: RegisterSet,
    /// Those that it, or a routine that it called, read before writing them.
    pub inputs: RegisterSet,
    /// Whether the routines that it calls may keep a convention of their own.
    pub frees_callees: bool,
}

impl Machine {
    /// Loose code in a cell has no caller either, but is held to the convention.
    pub(crate) fn has_own_start(&self) -> bool {
        self.image.globals.contains_key("_start")
    }

    /// Even under C, a helper that its file keeps to itself may take a register and leave a new
    /// value in it, as one that moves a cursor does.
    pub(crate) fn handed_back(&self, call: &Call, among: RegisterSet) -> RegisterSet {
        let updated = among & self.convention.habits.inputs & self.convention.unread;
        let symbol = || self.image.site(call.function)?.symbol();
        let is_local = || symbol().is_some_and(|(it, _)| it.binding == Binding::Local);
        if updated != 0 && call.is_user() && is_local() { updated } else { 0 }
    }

    /// `pusha` keeps the convention on behalf of whatever the routine goes on to call.
    pub(crate) fn note_all_saved(&mut self) {
        self.convention.habits.frees_callees = true;
    }

    /// Which registers a returning private routine used as scratch, though its caller had yet to
    /// use what it had put there. One that the routine read first was an argument, and one that it
    /// wrote last may be a result.
    pub(crate) fn trampled(&self, call: &Call) -> RegisterSet {
        let Some(kept) = self.convention.kept.last() else { return 0 };
        self.overwritten(call) & kept.unread & !self.convention.unread
    }

    /// The caller's own values that the routine replaced without reading them.
    fn overwritten(&self, call: &Call) -> RegisterSet {
        let own = self.convention.kept.last().map_or(0, |kept| kept.habits.own);
        let general = callee_saved(self.target) | caller_saved(self.target);
        self.changed(call, general & own & !self.convention.habits.inputs)
    }

    /// Gives the registers that the caller has lost, and those that it may have.
    pub(crate) fn settle_private_call(&mut self, call: &Call) -> (RegisterSet, RegisterSet) {
        let (trampled, overwritten) = (self.trampled(call), self.overwritten(call));
        if let Some(kept) = self.convention.kept.last() {
            // Restoring a register does not give the caller a new value to use.
            self.convention.unread &= kept.unread | self.changed(call, GENERAL);
        }
        (trampled, overwritten & !trampled & 1 << Register::RCX.index())
    }

    pub(crate) fn doubt(&mut self, registers: RegisterSet) {
        self.convention.destroyed |= registers;
        self.convention.doubted |= registers;
    }

    /// A `loop` that goes back over a call counts on the value from before it. Any other
    /// instruction is taken to read a result.
    #[inline]
    pub(crate) fn resolve_doubts(&mut self, read: RegisterSet, loops_to: Option<u64>) {
        let convention = &mut self.convention;
        if loops_to.is_none_or(|start| start > convention.destroyer.call_site) {
            convention.destroyed &= !(read & convention.doubted);
        }
    }

    /// Holds back a `callee-saved` finding until the caller reads one of these registers.
    pub(crate) fn suspect(&mut self, call: &Call, registers: RegisterSet) {
        let detail = Detail::NotRestored { call: *call, registers: self.changes(registers) };
        let finding = self.finding(FindingKind::CalleeSaved, detail);
        self.convention.suspicion = Some((registers, Box::new(finding)));
    }

    pub(crate) fn confirm_suspicion(&mut self, read: Register) {
        let suspicion = &mut self.convention.suspicion;
        if let Some((_, finding)) = suspicion.take_if(|(set, _)| *set & 1 << read.index() != 0) {
            self.record(*finding);
        }
    }
}
