//! Fetching arguments in order, from registers, the stack or a `va_list`.

use machine::{Register, Word};
use program::Target;

use super::{Call, Outcome, Pointer, sign_extend, truncate};
use crate::number::{Precision, Real};

pub(super) const SYSTEM_V: [Register; 6] =
    [Register::RDI, Register::RSI, Register::RDX, Register::RCX, Register::R8, Register::R9];
const XMM_ARGUMENTS: u64 = 8;

#[derive(Clone)]
pub struct Arguments {
    /// Empty where all arguments go on the stack.
    registers: &'static [Register],
    integers_taken: u64,
    reals_taken: u64,
    /// For a `va_list`, where its function stored the registers.
    saved: Option<u64>,
    stack: u64,
}

impl Arguments {
    pub(super) fn new(registers: &'static [Register], stack: u64) -> Arguments {
        Arguments { registers, integers_taken: 0, reals_taken: 0, saved: None, stack }
    }

    fn take_from_stack(&mut self, call: &Call, bytes: u64) -> Pointer {
        let place = self.stack;
        self.stack = place.wrapping_add(bytes.next_multiple_of(call.word()));
        place.into()
    }

    fn word(&mut self, call: &mut Call, bytes: u64) -> Outcome<Word> {
        let index = self.integers_taken;
        self.integers_taken += 1;
        let place = match (self.registers.get(index as usize), self.saved) {
            (Some(&register), None) => return Ok(call.machine.argument(register)),
            (Some(_), Some(saved)) => saved.wrapping_add(8 * index).into(),
            (None, _) => self.take_from_stack(call, bytes),
        };
        Ok(call.machine.load(place, bytes as usize)?)
    }

    pub fn integer(&mut self, call: &mut Call, bytes: u64) -> Outcome<u64> {
        Ok(truncate(self.word(call, bytes)?.value, bytes))
    }

    pub fn signed(&mut self, call: &mut Call, bytes: u64) -> Outcome<i64> {
        Ok(sign_extend(self.word(call, bytes)?.value, bytes))
    }

    pub fn pointer(&mut self, call: &mut Call) -> Outcome<Pointer> {
        let whole = self.word(call, call.word())?;
        let address = truncate(whole.value, call.word());
        Ok(if address == whole.value { whole } else { address.into() })
    }

    pub fn real(&mut self, call: &mut Call, precision: Precision) -> Outcome<Real> {
        let precision = call.nearest_precision(precision);
        let has_xmm = call.target() == Target::X86_64;
        let index = self.reals_taken;
        if has_xmm && precision != Precision::LongDouble && index < XMM_ARGUMENTS {
            self.reals_taken += 1;
            let Some(saved) = self.saved else {
                return Ok(Real::from_bits(call.machine.sse().xmm[index as usize], precision));
            };
            return call.load_real(saved.wrapping_add(48 + 16 * index).into(), precision);
        }
        if has_xmm && precision == Precision::LongDouble {
            self.stack = self.stack.wrapping_add(15) & !15;
        }
        let place = self.take_from_stack(call, precision.bytes() as u64);
        call.load_real(place, precision)
    }

    /// Takes a `va_list`, and gives the arguments that are left in it.
    pub fn va_list(&mut self, call: &mut Call) -> Outcome<Arguments> {
        let list = self.pointer(call)?;
        if call.target() != Target::X86_64 {
            return Ok(Arguments::new(&[], list.value));
        }
        Ok(Arguments {
            registers: &SYSTEM_V,
            integers_taken: call.load(list, 4)? / 8,
            reals_taken: call.load(list.offset(4), 4)?.saturating_sub(48) / 16,
            stack: call.load(list.offset(8), 8)?,
            saved: Some(call.load(list.offset(16), 8)?),
        })
    }
}
