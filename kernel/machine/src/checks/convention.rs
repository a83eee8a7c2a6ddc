//! The x86 calling convention, checked wherever assembly calls or is called.

use program::object::Language;
use program::{FindingKind, Target};

use crate::Machine;
use crate::calls::{Call, Traits};
use crate::cpu::Register;
use crate::finding::{AnyRegister, Detail};
use crate::inspect::span;
use crate::memory::state;
use crate::word::Word;

/// A bit for each general register, then one for each xmm register.
pub(crate) type RegisterSet = u32;
pub(crate) const FIRST_XMM: u8 = 16;

/// What the library leaves in a register that it need not keep.
pub const SPOILED: u64 = 0xdead_beef_dead_beef;

#[derive(Clone, Default)]
pub(crate) struct Convention {
    /// Registers that a call destroyed and nothing has written since.
    pub destroyed: RegisterSet,
    /// Registers that assembly has written since a call last destroyed them.
    pub written: RegisterSet,
    /// Of the destroyed ones, those that the library has yet to return from.
    spoiled: RegisterSet,
    /// The call that returned to assembly last.
    pub last_call: Call,
    /// For each call with [`Traits::KEEPS_REGISTERS`], the registers and which were written.
    pub kept: Vec<([u64; 16], RegisterSet)>,
}

impl Convention {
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

fn members(mut set: RegisterSet) -> impl Iterator<Item = Register> {
    std::iter::from_fn(move || {
        let next = (set != 0).then(|| Register(set.trailing_zeros() as u8));
        set &= set.wrapping_sub(1);
        next
    })
}

fn callee_saved(target: Target) -> RegisterSet {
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
fn caller_saved(target: Target) -> RegisterSet {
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
        self.check_not_destroyed(1 << register.index());
        self.check_is_set(register);
        self.cpu.get(register)
    }

    /// Destroys the registers that a real library function may, but for rax. Call it when the
    /// arguments have been read, and before setting the result.
    pub fn spoil_caller_saved(&mut self) {
        let general = caller_saved(self.target);
        let junk = self.wrap(SPOILED);
        members(general).for_each(|register| self.cpu.set(register, junk.into()));
        self.convention.spoiled = general;
        if self.target == Target::X86_64 {
            self.cpu.sse.xmm.fill(SPOILED.into());
            self.convention.spoiled |= RegisterSet::MAX << FIRST_XMM;
        }
    }

    /// At a library function's host call.
    pub(crate) fn check_alignment(&mut self) {
        if let Some(call) = self.calls.stack.last()
            && self.target == Target::X86_64
            && call.traits.any(Traits::FROM_ASSEMBLY)
            && !call.is_user()
            && call.return_slot % 16 != 8
        {
            let stack_pointer = call.return_slot + 8;
            self.report(FindingKind::MisalignedCall, |_| Detail::MisalignedCall { stack_pointer });
        }
    }

    pub(crate) fn check_convention_at_call(&mut self, call: &mut Call) {
        if !call.traits.any(Traits::FROM_ASSEMBLY) || self.language_at(call.function) == Language::C
        {
            self.convention.destroyed = 0;
        }
        let involves_assembly = call.traits.any(Traits::FROM_ASSEMBLY.with(Traits::TO_ASSEMBLY));
        if involves_assembly && call.is_user() && !self.is_pc_thunk(call.function) {
            self.keep_registers();
            call.traits = call.traits.with(Traits::KEEPS_REGISTERS);
        }
    }

    #[inline]
    pub(crate) fn keep_registers(&mut self) {
        let values = std::array::from_fn(|index| self.cpu.values[index]);
        self.convention.kept.push((values, self.convention.written));
    }

    /// Whether the function is `mov (%esp), %reg; ret`, which is meant to change that register.
    pub(crate) fn is_pc_thunk(&self, function: u64) -> bool {
        self.target == Target::I386
            && self.peek_integer(function, 4).is_some_and(|code| code & !0x3800 == 0xc324_048b)
    }

    /// The stack pointer is already above the return address.
    pub(crate) fn check_convention_at_return(&mut self, call: &Call) {
        let mut destroyed = std::mem::take(&mut self.convention.spoiled);
        if let Some(&(before, written)) = self.convention.kept.last()
            && call.traits.any(Traits::KEEPS_REGISTERS)
        {
            let differs =
                |index: usize| u32::from(before[index] != self.cpu.values[index]) << index;
            let changed = (0..before.len()).fold(0, |set, index| set | differs(index));
            let not_restored = changed & callee_saved(self.target);
            if not_restored != 0 && self.in_assembly() {
                self.report_not_restored(call, &before, not_restored);
            }
            // A register that held nothing of the caller's, or rdx, may bring a result.
            let may_be_lost = caller_saved(self.target) & !set_of(&[Register::RDX]);
            destroyed |= changed & may_be_lost & written;
        }
        if call.traits.any(Traits::FROM_ASSEMBLY) {
            self.convention.destroyed |= destroyed;
            self.convention.written &= !self.convention.destroyed;
            self.convention.last_call = *call;
            let top = self.stack_pointer();
            let red_zone = top.saturating_sub(self.target.red_zone())..top;
            self.unset_stack(red_zone, state::UNSET | state::LOST);
        }
    }

    fn report_not_restored(&mut self, call: &Call, before: &[u64; 16], changed: RegisterSet) {
        let values =
            |register: Register| (register, before[register.index()], self.register(register));
        let registers: Vec<_> = members(changed).map(values).collect();
        // The callers are not to blame when they pass the damage on.
        for &(register, old, new) in &registers {
            let kept =
                self.convention.kept.iter_mut().rev().map(|(kept, _)| &mut kept[register.index()]);
            kept.take_while(|value| **value == old).for_each(|value| *value = new);
        }
        self.report(FindingKind::CalleeSaved, |_| Detail::NotRestored { call: *call, registers });
    }

    pub(crate) fn check_not_destroyed(&mut self, read: RegisterSet) {
        let Some(register) = members(read & self.convention.destroyed).next() else { return };
        self.convention.destroyed &= !read;
        let register = match register.0.checked_sub(FIRST_XMM) {
            Some(number) => AnyRegister::Xmm(number),
            None => AnyRegister::General(register),
        };
        let call = self.convention.last_call;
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
