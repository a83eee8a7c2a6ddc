//! The x86 calling convention, checked wherever assembly calls or is called.

use program::{FindingKind, Target};

use super::private::Habits;
use crate::Machine;
use crate::calls::{Call, Traits};
use crate::cpu::Register;
use crate::finding::{AnyRegister, Detail, Finding};
use crate::inspect::span;
use crate::memory::state;
use crate::word::Word;

/// A bit for each general register, then one for each xmm register.
pub(crate) type RegisterSet = u32;
pub(crate) const FIRST_XMM: u8 = 16;

/// Calls nested more deeply go unchecked, so that endless recursion takes little host memory.
const MOST_KEPT: usize = 1 << 15;

/// What the library leaves in a register that it need not keep.
pub const SPOILED: u64 = 0xdead_beef_dead_beef;

#[derive(Clone, Default)]
pub(crate) struct Convention {
    /// Registers that a call destroyed and nothing has written since.
    pub destroyed: RegisterSet,
    /// Registers that assembly has written since a call last destroyed them.
    pub written: RegisterSet,
    /// Registers that assembly has not read since it wrote them.
    pub unread: RegisterSet,
    /// Those among the destroyed that may as well hold a private routine's result.
    pub doubted: RegisterSet,
    pub habits: Habits,
    /// Callee-saved registers that a private routine trampled, and what to report if one is read.
    pub suspicion: Option<(RegisterSet, Box<Finding>)>,
    /// Those that a library function has destroyed, until it returns.
    pub spoiled: RegisterSet,
    /// The call that returned to assembly last.
    pub last_call: Call,
    /// The last call or system call that may have destroyed any.
    pub destroyer: Call,
    /// One for each call with [`Traits::KEEPS_REGISTERS`].
    pub kept: Vec<Kept>,
}

/// The registers at a call.
#[derive(Clone, Copy)]
pub(crate) struct Kept {
    values: [u64; 16],
    written: RegisterSet,
    pub unread: RegisterSet,
    /// The caller's.
    pub habits: Habits,
    /// Whether the routine called may keep a convention of its own.
    is_private: bool,
    /// Those that a deeper call has been blamed for.
    excused: RegisterSet,
}

impl Convention {
    /// For some instructions that write `writes`, and whose first use of `first_read` and last use
    /// of `last_read` is to read it.
    #[inline(always)]
    pub fn note_use(
        &mut self,
        first_read: RegisterSet,
        last_read: RegisterSet,
        writes: RegisterSet,
    ) {
        self.habits.inputs |= first_read & !self.habits.own;
        self.habits.own |= writes;
        self.destroyed &= !writes;
        self.written |= writes;
        self.unread = (self.unread | writes) & !last_read;
    }

    /// Ends a call with [`Traits::KEEPS_REGISTERS`], given the registers as they are now.
    pub fn end_call(&mut self, now: &[u64]) {
        let Some(Kept { values, habits: mut caller, .. }) = self.kept.pop() else { return };
        caller.inputs |= self.habits.inputs & !caller.own;
        let is_changed = |register: &Register| values[register.index()] != now[register.index()];
        for register in members(caller.own & GENERAL).filter(is_changed) {
            caller.own &= !(1 << register.0);
        }
        self.habits = caller;
    }

    pub fn revive(&mut self, register: Register) {
        self.spoiled &= !(1 << register.index());
        self.destroyed &= !(1 << register.index());
    }

    pub fn revive_xmm(&mut self, number: u8) {
        self.revive(Register(FIRST_XMM + number));
    }
}

const fn set_of(registers: &[Register]) -> RegisterSet {
    match registers {
        [] => 0,
        [first, rest @ ..] => 1 << first.0 | set_of(rest),
    }
}

pub(super) const GENERAL: RegisterSet = (1 << FIRST_XMM) - 1;
const RAX: RegisterSet = set_of(&[Register::RAX]);
const RDX: RegisterSet = set_of(&[Register::RDX]);

fn members(mut set: RegisterSet) -> impl Iterator<Item = Register> {
    std::iter::from_fn(move || {
        let next = (set != 0).then(|| Register(set.trailing_zeros() as u8));
        set &= set.wrapping_sub(1);
        next
    })
}

pub(super) fn callee_saved(target: Target) -> RegisterSet {
    use Register as R;
    match target {
        Target::X86_64 => const { set_of(&[R::RBX, R::RBP, R::R12, R::R13, R::R14, R::R15]) },
        Target::I386 => const { set_of(&[R::RBX, R::RBP, R::RSI, R::RDI]) },
        Target::Cs107 => 0,
    }
}

impl Register {
    pub fn is_callee_saved(self, target: Target) -> bool {
        callee_saved(target) & 1 << self.index() != 0
    }
}

/// The general ones, without rax.
pub(super) fn caller_saved(target: Target) -> RegisterSet {
    use Register as R;
    match target {
        Target::X86_64 => {
            const { set_of(&[R::RCX, R::RDX, R::RSI, R::RDI, R::R8, R::R9, R::R10, R::R11]) }
        }
        Target::I386 => const { set_of(&[R::RCX, R::RDX]) },
        Target::Cs107 => 0,
    }
}

impl Machine {
    /// An argument of a library function or a system call. A pointer keeps its object.
    pub fn argument(&mut self, register: Register) -> Word {
        let read = 1 << register.index();
        self.resolve_doubts(read, None);
        self.check_not_destroyed(read);
        self.convention.note_use(read, read, 0);
        self.check_is_set(register);
        self.cpu.get(register)
    }

    pub fn xmm_argument(&mut self, number: u8) -> u128 {
        self.check_not_destroyed(1 << (FIRST_XMM + number));
        self.cpu.sse.xmm[usize::from(number)]
    }

    /// Destroys the registers and flags that a real library function may. Call it when the
    /// arguments have been read, and before setting the result.
    pub fn spoil_caller_saved(&mut self) {
        let junk = self.wrap(SPOILED);
        let mut spoil = |set| {
            members(set).for_each(|register| self.cpu.set(register, junk.into()));
            set
        };
        // With each set a constant, the loops become a few stores.
        self.convention.spoiled = match self.target {
            Target::X86_64 => spoil(caller_saved(Target::X86_64) | RAX),
            Target::I386 => spoil(caller_saved(Target::I386) | RAX),
            Target::Cs107 => return,
        };
        // As the `add` that ends most of glibc's functions leaves them.
        self.cpu.flags.set_status(0);
        if self.target == Target::X86_64 {
            self.cpu.sse.xmm.fill(SPOILED.into());
            self.convention.spoiled |= RegisterSet::MAX << FIRST_XMM;
        }
    }

    /// At a library function's host call.
    #[inline(always)]
    pub(crate) fn check_alignment(&mut self) {
        if self.target == Target::X86_64 && self.stack_pointer() % 16 != 8 {
            self.report_misaligned();
        }
    }

    /// Compiled C and a tail jump pass on the alignment that they were called with.
    #[cold]
    fn report_misaligned(&mut self) {
        let calls = &self.calls.stack;
        let is_at_entry =
            calls.last().is_some_and(|it| !it.is_user() || it.return_slot == self.stack_pointer());
        let culprit = calls.iter().rfind(|call| call.traits.any(Traits::FROM_ASSEMBLY));
        if let Some(&call) = culprit.filter(|call| is_at_entry && call.return_slot % 16 != 8)
            && !self.findings.has(FindingKind::MisalignedCall, call.call_site)
        {
            let finding =
                self.finding(FindingKind::MisalignedCall, Detail::MisalignedCall { call });
            self.record(Finding { pc: call.call_site, ..finding });
        }
    }

    /// For the call that has just been made.
    pub(crate) fn check_convention_at_call(&mut self, is_pc_thunk: bool) {
        let is_from_start = self.depth() == 1 && self.has_own_start();
        let Some(call) = self.calls.stack.last_mut() else { return };
        let may_read_on = call.traits.any(Traits::TO_ASSEMBLY.with(Traits::TO_LIBRARY));
        if !(call.traits.any(Traits::FROM_ASSEMBLY) && may_read_on) {
            self.convention.destroyed = 0;
        }
        if call.traits.any(Traits::WITH_ASSEMBLY)
            && call.is_user()
            && !is_pc_thunk
            && self.convention.kept.len() < MOST_KEPT
        {
            call.traits = call.traits.with(Traits::KEEPS_REGISTERS);
            let values = std::array::from_fn(|index| self.cpu.values[index]);
            let Convention { written, unread, habits, .. } = self.convention;
            let is_private = call.traits.any(Traits::FROM_ASSEMBLY)
                && call.traits.any(Traits::TO_ASSEMBLY)
                && (is_from_start || habits.frees_callees);
            self.convention.habits = Habits { frees_callees: is_private, ..Habits::default() };
            if !call.traits.any(Traits::FROM_ASSEMBLY) && self.target == Target::X86_64 {
                let from_library = call.traits.any(Traits::FROM_LIBRARY);
                self.convention.written |=
                    set_of(&Register::ARGUMENTS[..if from_library { 2 } else { 6 }]);
            }
            self.convention.kept.push(Kept {
                values,
                written,
                unread,
                habits,
                is_private,
                excused: 0,
            });
        }
    }

    /// Whether the function is `mov (%esp), %reg; ret`, which is meant to change that register.
    pub(crate) fn is_pc_thunk(&self, function: u64) -> bool {
        self.target == Target::I386
            && self.peek_integer(function, 4).is_some_and(|code| code & !0x3800 == 0xc324_048b)
    }

    /// The stack pointer is already above the return address.
    pub(crate) fn check_convention_at_return(&mut self, call: &Call) {
        let unrestored = self.unrestored(call);
        if unrestored != 0 && self.in_assembly() {
            match self.is_private(call) {
                true => self.suspect(call, unrestored),
                false => self.report_not_restored(call, unrestored),
            }
        }
        self.note_destroyed(call);
        if call.traits.any(Traits::FROM_ASSEMBLY) {
            let top = self.stack_pointer();
            self.unset_stack(top.saturating_sub(self.target.red_zone())..top, state::LOST_IN_CALL);
        }
    }

    /// Which of these registers differ from what they were at the call that is returning.
    #[inline]
    pub(super) fn changed(&self, call: &Call, among: RegisterSet) -> RegisterSet {
        let kept = self.convention.kept.last().filter(|_| call.traits.any(Traits::KEEPS_REGISTERS));
        let Some(Kept { values: before, excused, .. }) = kept else { return 0 };
        let differs = |register: &Register| before[register.index()] != self.cpu.value(*register);
        members(among & !excused).filter(differs).fold(0, |set, register| set | 1 << register.0)
    }

    #[inline]
    pub(crate) fn unrestored(&self, call: &Call) -> RegisterSet {
        match self.is_private(call) {
            true => self.trampled(call) & callee_saved(self.target),
            false => self.changed(call, callee_saved(self.target)),
        }
    }

    #[inline]
    fn is_private(&self, call: &Call) -> bool {
        call.traits.any(Traits::KEEPS_REGISTERS)
            && self.convention.kept.last().is_some_and(|kept| kept.is_private)
    }

    #[inline]
    pub(crate) fn note_destroyed(&mut self, call: &Call) {
        if !call.traits.any(Traits::WITH_ASSEMBLY.with(Traits::TO_LIBRARY)) {
            return;
        }
        let spoiled = std::mem::take(&mut self.convention.spoiled);
        if call.traits.any(Traits::FROM_ASSEMBLY) {
            let (lost, doubted) = match self.is_private(call) {
                true => self.settle_private_call(call),
                false => (self.lost_in(call), 0),
            };
            self.destroy(spoiled | lost, *call);
            self.doubt(doubted & !spoiled);
            self.convention.last_call = *call;
        }
    }

    /// A register that held nothing of the caller's may bring a result.
    fn lost_in(&self, call: &Call) -> RegisterSet {
        let held = self.convention.kept.last().map_or(0, |kept| kept.written);
        let changed = self.changed(call, caller_saved(self.target) & held);
        let lost = changed & !self.handed_back(call, changed);
        if lost & RDX != 0 && !self.was_rdx_scratch(call) { lost & !RDX } else { lost }
    }

    /// rdx may hold half of a result. It does not when the caller had yet to use what it had put
    /// there, and a hand-written callee (compilers give a size) has used its own value up.
    fn was_rdx_scratch(&self, call: &Call) -> bool {
        let was_waiting = self.convention.kept.last().is_some_and(|kept| kept.unread & RDX != 0);
        let symbol = || self.image.site(call.function)?.symbol();
        was_waiting
            && self.convention.unread & RDX == 0
            && symbol().is_some_and(|(it, _)| it.size == 0)
    }

    fn destroy(&mut self, registers: RegisterSet, by: Call) {
        self.convention.destroyed |= registers;
        self.convention.doubted &= !registers;
        self.convention.written &= !self.convention.destroyed;
        self.convention.destroyer = by;
    }

    /// The `syscall` instruction puts its return address in rcx and the flags in r11.
    pub(crate) fn return_from_system(&mut self, next: u64) {
        self.cpu.set(Register::RCX, next.into());
        self.cpu.set(Register::R11, self.rflags().into());
        let call = Call { call_site: self.cpu.pc, step: self.steps, ..Call::default() };
        self.destroy(set_of(&[Register::RCX, Register::R11]), call);
    }

    /// Each register with its value at the call and now.
    pub(super) fn changes(&self, changed: RegisterSet) -> Vec<(Register, u64, u64)> {
        let before = self.convention.kept.last().map_or([0; 16], |kept| kept.values);
        let values =
            |register: Register| (register, before[register.index()], self.register(register));
        members(changed).map(values).collect()
    }

    fn report_not_restored(&mut self, call: &Call, changed: RegisterSet) {
        let registers = self.changes(changed);
        // The callers are not to blame when they pass the damage on.
        for &(register, old, _) in &registers {
            let callers = self.convention.kept.iter_mut().rev();
            let unchanged = callers.take_while(|kept| kept.values[register.index()] == old);
            unchanged.for_each(|kept| kept.excused |= 1 << register.0);
        }
        self.report(FindingKind::CalleeSaved, |_| Detail::NotRestored { call: *call, registers });
    }

    #[inline]
    pub(crate) fn check_not_destroyed(&mut self, read: RegisterSet) {
        if read & self.convention.destroyed != 0 {
            self.report_destroyed(read);
        }
    }

    #[cold]
    fn report_destroyed(&mut self, read: RegisterSet) {
        let Some(register) = members(read & self.convention.destroyed).next() else { return };
        self.convention.destroyed &= !read;
        if register.is_callee_saved(self.target) {
            return self.confirm_suspicion(register);
        }
        let register = match register.0.checked_sub(FIRST_XMM) {
            Some(number) => AnyRegister::Xmm(number),
            None => AnyRegister::General(register),
        };
        let call = self.convention.destroyer;
        self.report(FindingKind::CallerSaved, |_| Detail::Destroyed { register, call });
    }

    /// For a memory operand in assembly.
    pub(crate) fn check_above_stack_pointer(&mut self, address: u64, size: u64, write: bool) {
        let stack_pointer = self.stack_pointer();
        let stack = self.stack_range();
        if !(stack.start..stack_pointer).contains(&address) || stack_pointer > stack.end {
            return;
        }
        let mut across = None;
        if stack_pointer - address <= self.target.red_zone() {
            let last_call = self.convention.last_call;
            let has_called = self.calls.stack.last().is_none_or(|call| call.step < last_call.step);
            let mut first = [0];
            self.memory.read_states(address, &mut first);
            if write || !has_called || first[0] & state::LOST == 0 {
                return;
            }
            self.memory.fill(address, size as usize, None, state::REPORTED);
            across = Some(last_call);
        }
        let bytes = span(address, size);
        self.report(FindingKind::BelowStack, |_| Detail::BelowStack {
            bytes,
            write,
            stack_pointer,
            across,
        });
    }
}
