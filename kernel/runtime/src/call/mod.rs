//! One call from the guest into libc or the system: its arguments, its memory and its result.

mod arguments;
mod memory;
mod results;
mod signature;
mod text;

use machine::{Fault, Machine, Register};
use program::Target;

pub use self::arguments::Arguments;

pub use self::results::CS107_SCRATCH;
pub use self::signature::{Argument, Body, LongLong, Rest, VaList, Variadic};
use crate::ending::Ending;
use crate::libc;
use crate::number::Precision;
use crate::system::{Errno, Note, System};

/// An address, and the object that it came from.
pub type Pointer = machine::Word;

pub type Outcome<T = ()> = Result<T, Interrupt>;

/// Why a function gave no result of its own.
pub enum Interrupt {
    /// It returns -1 or NULL, and sets `errno`.
    Failed(Errno),
    /// It is made again from its start once there is input.
    NeedsInput,
    End(Box<Ending>),
}

impl From<Errno> for Interrupt {
    fn from(errno: Errno) -> Interrupt {
        Interrupt::Failed(errno)
    }
}

impl From<Ending> for Interrupt {
    #[cold]
    fn from(ending: Ending) -> Interrupt {
        Interrupt::End(Box::new(ending))
    }
}

impl From<Fault> for Interrupt {
    fn from(fault: Fault) -> Interrupt {
        Ending::Fault(fault).into()
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Convention {
    /// It destroys the caller-saved registers as it returns.
    Function,
    /// Part of a stub, which leaves the registers alone.
    Step,
    /// `syscall`, or with `legacy` `int 0x80`.
    System { legacy: bool },
}

pub struct Call<'a> {
    pub machine: &'a mut Machine,
    pub system: &'a mut System,
    pub libc: &'a mut libc::State,
    pub convention: Convention,
    /// That of a mathematical function's arguments.
    pub precision: Precision,
    /// The function's own name.
    pub name: &'static str,
    /// Whether the first argument is not the function's own, as when `syscall` has chosen it.
    pub skips_an_argument: bool,
}

impl Call<'_> {
    pub fn target(&self) -> Target {
        self.machine.target()
    }

    /// The size of a `long` or a pointer.
    pub fn word(&self) -> u64 {
        match self.convention {
            Convention::System { legacy: true } => 4,
            _ => self.target().word(),
        }
    }

    pub fn stack_pointer(&self) -> u64 {
        self.machine.stack_pointer()
    }

    #[inline]
    pub fn arguments(&self) -> Arguments {
        use Register as R;
        let registers: &[Register] = match self.convention {
            Convention::System { legacy: true } => {
                &[R::RBX, R::RCX, R::RDX, R::RSI, R::RDI, R::RBP]
            }
            Convention::System { legacy: false } => &[R::RDI, R::RSI, R::RDX, R::R10, R::R8, R::R9],
            _ if self.target() == Target::X86_64 => &R::ARGUMENTS,
            _ => &[],
        };
        let stack = self.stack_pointer().wrapping_add(self.word());
        match (self.skips_an_argument, registers) {
            (false, _) => Arguments::new(registers, stack),
            (true, [_, rest @ ..]) => Arguments::new(rest, stack),
            (true, []) => Arguments::new(registers, stack.wrapping_add(self.word())),
        }
    }

    /// The ABI promises a function that the flag is clear.
    #[inline]
    pub fn note_direction_flag(&mut self) {
        let is_x86_function =
            self.convention == Convention::Function && self.target() != Target::Cs107;
        if self.machine.has_direction_flag() && is_x86_function {
            self.system.note(Note::DirectionFlagSet(self.name));
        }
    }

    /// On CS107, a long double is a double.
    pub fn nearest_precision(&self, precision: Precision) -> Precision {
        match (self.target(), precision) {
            (Target::Cs107, Precision::LongDouble) => Precision::Double,
            _ => precision,
        }
    }

    /// Counts work on this many bytes. A call is one step however long it takes, so this is what
    /// paces slices and checkpoints in a program that lives in libc.
    pub fn spend(&mut self, bytes: u64) {
        const BYTES_AN_INSTRUCTION: u64 = 4;
        self.system.library_work += bytes.min(1 << 32) / BYTES_AN_INSTRUCTION;
    }

    /// Sets `errno` for a failure and goes on, for a function whose error value is unusual.
    pub fn recover<T>(&mut self, outcome: Outcome<T>) -> Outcome<Option<T>> {
        if let Err(Interrupt::Failed(errno)) = outcome {
            self.set_errno(errno);
            return Ok(None);
        }
        outcome.map(Some)
    }

    pub fn check_divisor(&mut self, dividend: i64, divisor: i64) -> Outcome {
        if divisor == 0 { Err(self.machine.divide_by_zero(dividend).into()) } else { Ok(()) }
    }
}

pub fn truncate(value: u64, bytes: u64) -> u64 {
    value & machine::mask(bytes as usize)
}

pub fn sign_extend(value: u64, bytes: u64) -> i64 {
    machine::sign_extend(value, bytes as usize)
}
