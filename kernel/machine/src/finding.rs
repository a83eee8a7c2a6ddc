//! Mistakes and faults as plain data. Others put them into words.

use std::ops::Range;
use std::sync::Arc;

use program::FindingKind;
use program::object::Language;
use rustc_hash::FxHashSet;

use crate::Machine;
use crate::calls::Call;
use crate::cpu::Register;
use crate::objects::{Moment, Object};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Finding {
    pub kind: FindingKind,
    /// How many instructions had run: the state at this step is the one just before the mistake.
    pub step: u64,
    /// The user's instruction to blame: the one running, the call into the library, the jump that
    /// led nowhere, or the allocation of what leaked.
    pub pc: u64,
    /// Where in the library it happened, if it did. The symbol there names the function.
    pub library_pc: Option<u64>,
    pub detail: Detail,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Detail {
    /// `out-of-bounds`, `use-after-free`, `dangling-stack`, `uninitialized`, `bad-address`,
    /// `read-only`, and `stack-overflow`.
    Access(Box<BadAccess>),
    /// `bad-address`: control went to where no code is.
    Jump { to: u64 },
    /// `bad-address`: an instruction needs its operand on a 16-byte boundary.
    Misaligned { address: u64 },
    /// `uninitialized`: the caller used the result of a function that returned none.
    NoResult { function: u64 },
    /// `double-free` and `invalid-free`. The object is the block that was freed before, or whatever
    /// the address lies in.
    Free { address: u64, object: Option<Object> },
    /// `leak`: the first few of the blocks that one line allocated and nothing points to.
    Leak { blocks: Vec<Object>, count: u64, bytes: u64 },
    /// `signed-overflow`, in a type of `size` bytes. For a negation `left` is 0.
    Overflow { operator: Operator, left: i64, right: i64, size: u8 },
    /// `divide-by-zero` and `divide-overflow`. The dividend is `high:low`, each of `size` bytes.
    Division { high: u64, low: u64, divisor: u64, size: u8, signed: bool },
    /// `return-address` and `unbalanced-stack`: `ret` took `found` from `stack_pointer`.
    Return { call: Call, stack_pointer: u64, found: u64 },
    /// `callee-saved`: each register with its value at the call and at the return.
    NotRestored { call: Call, registers: Vec<(Register, u64, u64)> },
    /// `caller-saved`: the register was read after this call had destroyed it. For `syscall`, the
    /// call's function is 0.
    Destroyed { register: AnyRegister, call: Call },
    /// `misaligned-call`, with the stack pointer just before the `call`.
    MisalignedCall { call: Call },
    /// `below-stack`: beyond the red zone, or within it but read after a call.
    BelowStack { bytes: Range<u64>, write: bool, stack_pointer: u64, across: Option<Call> },
    /// `bad-instruction`.
    Instruction(BadInstruction),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BadAccess {
    /// All that was read or written; for `uninitialized`, the unset bytes among them.
    pub bytes: Range<u64>,
    pub write: bool,
    /// The object that the pointer came from, or that holds the unset bytes. None when that is not
    /// known, or it ended thousands of objects ago.
    pub object: Option<Object>,
    /// The member or row that was overrun, when that is less than the object.
    pub part: Option<Range<u64>>,
    pub subscript: Option<BadSubscript>,
    /// The live object that holds the first stray byte.
    pub hit: Option<Object>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BadSubscript {
    pub index: i64,
    pub length: u32,
    pub stride: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    Negate,
    ShiftLeft,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AnyRegister {
    General(Register),
    Xmm(u8),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum BadInstruction {
    /// The bytes are no instruction, or are `ud2`.
    Invalid,
    /// A real instruction that is not emulated, with its name.
    Unsupported(String),
    /// Only the kernel may run it.
    Privileged(String),
    /// A failed `bound` or `into`, or a value that `ldmxcsr` or a segment register does not take.
    Rejected(String),
    /// `int3`.
    Breakpoint,
    /// A floating-point exception that the program unmasked.
    FloatingPoint,
}

/// What ended a run as the hardware would. It is among the machine's findings too.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fault(pub Box<Finding>);

impl Fault {
    /// Linux's number for it.
    pub fn signal(&self) -> u8 {
        const SIGILL: u8 = 4;
        const SIGTRAP: u8 = 5;
        const SIGFPE: u8 = 8;
        const SIGSEGV: u8 = 11;
        match &self.0.detail {
            Detail::Instruction(BadInstruction::Invalid | BadInstruction::Unsupported(_)) => SIGILL,
            Detail::Instruction(BadInstruction::Breakpoint) => SIGTRAP,
            Detail::Instruction(BadInstruction::FloatingPoint) | Detail::Division { .. } => SIGFPE,
            _ => SIGSEGV,
        }
    }
}

const OVERFLOWS: usize = 32;

#[derive(Clone, Default)]
pub(crate) struct Findings {
    list: Vec<Finding>,
    /// So that a mistake in a loop is described only once.
    seen: FxHashSet<(FindingKind, u64)>,
    /// The line numbers in the list, so that it is searched only for a likely repeat.
    lines: FxHashSet<(FindingKind, Option<u32>)>,
    /// Some of the instructions whose overflow has been seen, where the fast path can find them.
    overflows: [u64; OVERFLOWS],
}

impl Findings {
    pub fn has(&self, kind: FindingKind, pc: u64) -> bool {
        self.seen.contains(&(kind, pc))
    }
}

impl Machine {
    /// In the order met; one of each kind on a line.
    pub fn findings(&self) -> &[Finding] {
        &self.findings.list
    }

    /// Lets a live process report afresh in its next cell.
    pub fn clear_findings(&mut self) {
        self.findings = Arc::default();
    }

    /// Now, at the user's instruction that is running or has called the library.
    pub fn moment(&self) -> Moment {
        let in_library = self.language == Language::Library;
        let call_site = in_library.then(|| self.calls.user_call_site()).flatten();
        Moment { step: self.steps, pc: call_site.unwrap_or(self.cpu.pc) }
    }

    pub(crate) fn report(&mut self, kind: FindingKind, detail: impl FnOnce(&Machine) -> Detail) {
        if !self.findings.has(kind, self.moment().pc) {
            self.record(self.finding(kind, detail(self)));
        }
    }

    /// Students' hash functions overflow at every turn, and need not be slow for that.
    #[inline(always)]
    pub(crate) fn is_known_to_overflow(&self, pc: u64) -> bool {
        self.findings.overflows[pc as usize % OVERFLOWS] == pc
    }

    pub(crate) fn fault(&mut self, kind: FindingKind, detail: Detail) -> Fault {
        self.fault_with(self.finding(kind, detail))
    }

    pub(crate) fn fault_with(&mut self, finding: Finding) -> Fault {
        self.record(finding.clone());
        Fault(Box::new(finding))
    }

    /// The fault of a library function that was asked to divide by zero.
    pub fn divide_by_zero(&mut self, dividend: i64) -> Fault {
        let (high, low) = ((dividend >> 63) as u64, dividend as u64);
        let detail = Detail::Division { high, low, divisor: 0, size: 8, signed: true };
        self.fault(FindingKind::DivideByZero, detail)
    }

    pub(crate) fn refuse(&mut self, why: BadInstruction) -> Fault {
        self.fault(FindingKind::BadInstruction, Detail::Instruction(why))
    }

    pub(crate) fn finding(&self, kind: FindingKind, detail: Detail) -> Finding {
        let Moment { step, pc } = self.moment();
        Finding { kind, step, pc, library_pc: (pc != self.cpu.pc).then_some(self.cpu.pc), detail }
    }

    pub(crate) fn record(&mut self, finding: Finding) {
        let findings = Arc::make_mut(&mut self.findings);
        findings.seen.insert((finding.kind, finding.pc));
        if finding.kind == FindingKind::SignedOverflow {
            findings.overflows[finding.pc as usize % OVERFLOWS] = finding.pc;
        }
        let line = self.image.location(finding.pc);
        let repeats =
            |old: &Finding| old.kind == finding.kind && self.image.location(old.pc) == line;
        let is_new_line = findings.lines.insert((finding.kind, line.map(|it| it.line)));
        if is_new_line || !findings.list.iter().rev().any(repeats) {
            findings.list.push(finding);
        }
    }
}
