//! Fetching arguments in order, from registers, the stack or a `va_list`.

use machine::{Register, Word};
use program::Target;

use super::{Call, Outcome, Pointer, sign_extend, truncate};
use crate::number::{Precision, Real};
use crate::system::Note;

const XMM_ARGUMENTS: u64 = 8;

#[derive(Clone)]
pub struct Arguments {
    /// Empty where all arguments go on the stack.
    registers: &'static [Register],
    integers_taken: u64,
    reals_taken: u64,
    origin: Origin,
    stack: u64,
}

#[derive(Clone, Copy)]
enum Origin {
    Named,
    /// The `...` of this call.
    Unnamed,
    /// An x86-64 `va_list`, and where its function stored the registers.
    List {
        list: Pointer,
        saved: u64,
    },
}

impl Arguments {
    pub(super) fn new(registers: &'static [Register], stack: u64) -> Arguments {
        Arguments { registers, integers_taken: 0, reals_taken: 0, origin: Origin::Named, stack }
    }

    pub(super) fn unnamed(&self) -> Arguments {
        Arguments { origin: Origin::Unnamed, ..self.clone() }
    }

    #[inline(always)]
    fn take_from_stack(&mut self, call: &Call, bytes: u64) -> Pointer {
        let place = self.stack;
        self.stack = place.wrapping_add((bytes + call.word() - 1) & !(call.word() - 1));
        place.into()
    }

    #[inline(always)]
    fn word(&mut self, call: &mut Call, bytes: u64) -> Outcome<Word> {
        let index = self.integers_taken;
        self.integers_taken += 1;
        let place = match (self.registers.get(index as usize), self.origin) {
            (Some(_), Origin::List { saved, .. }) => saved.wrapping_add(8 * index).into(),
            (Some(&register), _) => return Ok(call.machine.argument(register)),
            (None, _) => self.take_from_stack(call, bytes),
        };
        Ok(call.machine.load(place, bytes as usize)?)
    }

    #[inline(always)]
    pub fn integer(&mut self, call: &mut Call, bytes: u64) -> Outcome<u64> {
        Ok(truncate(self.word(call, bytes)?.value, bytes))
    }

    #[inline(always)]
    pub fn signed(&mut self, call: &mut Call, bytes: u64) -> Outcome<i64> {
        Ok(sign_extend(self.word(call, bytes)?.value, bytes))
    }

    #[inline(always)]
    pub fn pointer(&mut self, call: &mut Call) -> Outcome<Pointer> {
        let whole = self.word(call, call.word())?;
        let address = truncate(whole.value, call.word());
        Ok(if address == whole.value { whole } else { address.into() })
    }

    #[inline]
    pub fn real(&mut self, call: &mut Call, precision: Precision) -> Outcome<Real> {
        let precision = call.nearest_precision(precision);
        let has_xmm = call.target() == Target::X86_64;
        let index = self.reals_taken;
        if has_xmm && precision != Precision::LongDouble && index < XMM_ARGUMENTS {
            self.reals_taken += 1;
            return match self.origin {
                Origin::List { saved, .. } => {
                    call.load_real(saved.wrapping_add(48 + 16 * index).into(), precision)
                }
                // A real function then saves no vector register, and reads what the stack held.
                Origin::Unnamed if call.machine.register(Register::RAX) as u8 == 0 => {
                    // In C the format is wrong, and the compiler has said so.
                    let caller = call.machine.image().site(call.machine.moment().pc);
                    if caller.is_some_and(|site| site.function().is_none()) {
                        call.system.note(Note::VectorCountIsZero(call.name));
                    }
                    Ok(Real::from_bits(0, precision))
                }
                _ => Ok(Real::from_bits(call.machine.xmm_argument(index as u8), precision)),
            };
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
            registers: &Register::ARGUMENTS,
            integers_taken: call.load(list, 4)? / 8,
            reals_taken: call.load(list.offset(4), 4)?.saturating_sub(48) / 16,
            stack: call.load(list.offset(8), 8)?,
            origin: Origin::List { list, saved: call.load(list.offset(16), 8)? },
        })
    }

    /// An x86-64 `va_list` is passed by its address, so its owner finds these arguments gone.
    pub fn use_up(&self, call: &mut Call) -> Outcome {
        let Origin::List { list, .. } = self.origin else { return Ok(()) };
        call.store(list, 4, 8 * self.integers_taken.min(Register::ARGUMENTS.len() as u64))?;
        call.store(list.offset(4), 4, 48 + 16 * self.reals_taken)?;
        call.store(list.offset(8), 8, self.stack)
    }
}
