//! Leaving a result where the target expects it, and the registers that stubs work with.

use machine::Register;
use machine::float::F80;
use program::Target;

use super::{Call, Convention, Outcome, Pointer, sign_extend, truncate};
use crate::number::Real;
use crate::system::Errno;

/// The register in which a CS107 stub is given an address to go to.
pub const CS107_SCRATCH: u8 = 27;

impl Call<'_> {
    /// Once the arguments have been read: destroys what a real function might.
    #[inline(always)]
    pub fn leave(&mut self) {
        if self.convention == Convention::Function {
            self.machine.spoil_caller_saved();
            self.convention = Convention::Step;
        }
    }

    pub fn set_pointer_result(&mut self, result: Pointer) {
        self.leave();
        self.machine.set_register(Register::result(self.target()), result);
    }

    #[inline]
    pub fn set_integer_result(&mut self, value: u64, bytes: u64) {
        match self.convention {
            Convention::System { .. } => {
                self.set_pointer_result((sign_extend(value, bytes) as u64).into());
            }
            _ if bytes > self.word() => self.set_two_word_result([value, value >> 32]),
            _ => self.set_pointer_result(truncate(value, bytes).into()),
        }
    }

    pub fn set_two_word_result(&mut self, [low, high]: [u64; 2]) {
        self.set_pointer_result(low.into());
        let second = if self.target() == Target::Cs107 { Register(1) } else { Register::RDX };
        self.machine.set_register(second, high);
    }

    pub fn set_real_result(&mut self, value: Real) {
        self.leave();
        match (self.target(), value) {
            (Target::Cs107, Real::Float(value)) => {
                self.set_integer_result(value.to_bits().into(), 4)
            }
            (Target::Cs107, _) => self.set_integer_result(value.to_f64().to_bits(), 8),
            (Target::I386, _) | (_, Real::LongDouble(_)) => {
                let fpu = self.machine.fpu_mut();
                let extended = match value {
                    Real::LongDouble(_) => F80::from_bits(value.to_bits()),
                    _ => fpu.load(value.to_f64()),
                };
                fpu.push(extended);
            }
            (Target::X86_64, _) => self.machine.set_xmm(0, value.to_bits()),
        }
    }

    /// A system call gives the error itself, negated; a function sets `errno` and gives `value`.
    pub fn set_failure(&mut self, errno: Errno, value: u64) {
        if let Convention::System { .. } = self.convention {
            return self.set_integer_result(-errno.0 as u64, 4);
        }
        self.set_errno(errno);
        self.set_integer_result(value, 8);
    }

    /// The address for the stub to call or jump to.
    pub fn set_scratch(&mut self, address: u64) {
        let scratch = match self.target() {
            Target::X86_64 => Register::R11,
            Target::I386 => Register::RCX,
            Target::Cs107 => Register(CS107_SCRATCH),
        };
        self.machine.set_register(scratch, address);
    }

    /// For the call that the stub is about to make.
    pub fn pass_arguments(&mut self, arguments: [Pointer; 3]) -> Outcome {
        for ((argument, register), index) in arguments.into_iter().zip(Register::ARGUMENTS).zip(0..)
        {
            match self.target() {
                Target::X86_64 => self.machine.set_register(register, argument),
                _ => self.store_pointer((self.stack_pointer() + 4 * index).into(), argument)?,
            }
        }
        Ok(())
    }

    pub fn callback_result(&self) -> i32 {
        self.machine.register(Register::result(self.target())) as i32
    }
}
