//! The x87 register stack, its control and status words, and its basic arithmetic.

use std::cmp::Ordering;

use super::arithmetic::Operation;
use super::environment::{Environment, NanRule, Rounding, exception};
use super::format::{Class, F80, Float, Format, Number};
use super::registers::Registers;
use super::{HostFloat, Pair, Stack};

/// The condition codes in the status word.
pub mod condition {
    pub const C0: u16 = 1 << 8;
    pub const C1: u16 = 1 << 9;
    pub const C2: u16 = 1 << 10;
    pub const C3: u16 = 1 << 14;
}
use condition::{C0, C1, C2, C3};

const STACK_FAULT: u16 = 1 << 6;
const ERROR_SUMMARY_AND_BUSY: u16 = 0x8080;
const TOP_SHIFT: u32 = 11;
const DEFAULT_CONTROL: u16 = 0x037f;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fpu {
    pub(crate) registers: Registers,
    pub(crate) stack: Stack,
    control: u16,
    /// C0, C2, C3 and the stack fault. The environment has the rest of the status word.
    conditions: u16,
    pub(super) environment: Environment,
}

impl Default for Fpu {
    fn default() -> Fpu {
        Fpu {
            registers: Registers::default(),
            stack: Stack::default(),
            control: DEFAULT_CONTROL,
            conditions: 0,
            environment: Environment { nan_rule: NanRule::LargerPayload, ..Default::default() },
        }
    }
}

impl Fpu {
    #[inline(always)]
    pub fn control(&self) -> u16 {
        self.control
    }

    #[inline(always)]
    pub(crate) fn has_default_control(&self) -> bool {
        self.control == DEFAULT_CONTROL
    }

    #[inline]
    pub fn set_control(&mut self, control: u16) {
        self.control = control & 0x1f3f | 0x0040;
        self.environment.rounding = Rounding::from_bits(u32::from(control) >> 10);
    }

    pub fn status(&self) -> u16 {
        let summary = if self.pending_exceptions() == 0 { 0 } else { ERROR_SUMMARY_AND_BUSY };
        let c1 = if self.environment.rounded_up { C1 } else { 0 };
        let top = u16::from(self.stack.top) << TOP_SHIFT;
        u16::from(self.environment.exceptions) | self.conditions | summary | c1 | top
    }

    pub(crate) fn set_status(&mut self, status: u16) {
        self.environment.exceptions = status as u8 & exception::ALL;
        self.environment.rounded_up = status & C1 != 0;
        self.conditions = status & (C0 | C2 | C3 | STACK_FAULT);
        self.stack.top = (status >> TOP_SHIFT) as u8 & 7;
    }

    /// Sets the condition codes in `mask`.
    pub(crate) fn set_conditions(&mut self, mask: u16, codes: u16) {
        self.set_status(self.status() & !mask | codes);
    }

    #[inline(always)]
    pub(crate) fn clear_c1(&mut self) {
        self.environment.rounded_up = false;
    }

    /// Unmasked exceptions that have happened: the next x87 instruction faults on them.
    #[inline]
    pub fn pending_exceptions(&self) -> u8 {
        self.environment.exceptions & !(self.control as u8)
    }

    /// `st(index)`, unless it is empty; for looking, as it has no effect.
    pub fn peek(&self, index: usize) -> Option<F80> {
        self.stack.holding(index).map(|physical| self.registers.get(physical))
    }

    /// `st(index)` as an operand: an empty register is a stack underflow.
    pub fn st(&mut self, index: usize) -> F80 {
        self.peek(index).unwrap_or_else(|| self.stack_fault(false))
    }

    pub fn set_st(&mut self, index: usize, value: F80) {
        self.registers.set(self.stack.occupy(index), value);
    }

    pub fn push(&mut self, value: F80) {
        self.environment.rounded_up = false;
        let value = if self.stack.push().is_some() { value } else { self.stack_fault(true) };
        self.set_st(0, value);
    }

    /// Drops `st(0)`.
    #[inline(always)]
    pub fn pop(&mut self) {
        self.stack.pop();
    }

    /// What every MMX instruction does to the stack that it shares.
    pub(crate) fn enter_mmx(&mut self) {
        self.stack = Stack { top: 0, occupied: 0xff };
    }

    #[cold]
    fn stack_fault(&mut self, is_overflow: bool) -> F80 {
        self.environment.exceptions |= exception::INVALID;
        self.environment.rounded_up = is_overflow;
        self.conditions |= STACK_FAULT;
        F80::INDEFINITE
    }

    /// The format of arithmetic results, under the control word's precision.
    fn format(&self) -> Format {
        let precision = [24, 64, 53, 64][usize::from(self.control >> 8 & 3)];
        Format { precision, ..F80::FORMAT }
    }

    /// Runs an operation that sets C1 only by rounding up.
    #[inline(always)]
    pub(super) fn rounding<T>(&mut self, operation: impl FnOnce(&mut Environment) -> T) -> T {
        self.environment.rounded_up = false;
        operation(&mut self.environment)
    }

    /// Widens a `float` or `double`.
    #[inline(always)]
    pub fn load(&mut self, value: impl Float) -> F80 {
        let number = value.unpack();
        if matches!(number.class, Class::Normal | Class::Zero) {
            return F80::pack(number);
        }
        self.environment.note_denormals(number, number);
        F80::pack(self.environment.propagate_nan(number, number).unwrap_or(number))
    }

    /// Narrows to a `float` or `double`.
    #[inline(always)]
    pub fn store<F: Float>(&mut self, value: F80) -> F {
        F::pack(self.rounding(|environment| environment.fit(value.unpack(), F::FORMAT)))
    }

    /// As [`Fpu::store`], under the default control word.
    #[inline(always)]
    pub(crate) fn store_pair<F: HostFloat>(&mut self, value: Pair) -> Option<F> {
        self.environment.narrow_pair(value)
    }

    /// As [`Fpu::arithmetic`], under the default control word.
    #[inline(always)]
    pub(crate) fn on_pairs(&mut self, operation: Operation, a: Pair, b: Pair) -> Option<Pair> {
        self.environment.on_pairs(operation, a, b)
    }

    /// What does not fit in `bits` bits gives the most negative integer.
    #[inline]
    pub fn to_integer(&mut self, value: F80, bits: u32, truncate: bool) -> i64 {
        self.rounding(|environment| environment.integer(value.unpack(), bits, truncate))
    }

    pub fn arithmetic(&mut self, operation: Operation, a: impl Float, b: impl Float) -> F80 {
        let (a, b, format) = (a.unpack(), b.unpack(), self.format());
        F80::pack(self.rounding(|environment| environment.arithmetic(operation, a, b, format)))
    }

    /// `None` is unordered. A quiet comparison takes only signalling NaNs as invalid.
    #[inline(always)]
    pub fn compare(&mut self, a: F80, b: impl Float, quiet: bool) -> Option<Ordering> {
        self.rounding(|environment| environment.compare(a.unpack(), b.unpack(), quiet))
    }

    pub fn square_root(&mut self, value: F80) -> F80 {
        let format = self.format();
        F80::pack(self.rounding(|environment| environment.square_root(value.unpack(), format)))
    }

    pub(crate) fn round_to_whole(&mut self, value: F80) -> F80 {
        let number = value.unpack();
        F80::pack(self.rounding(|environment| {
            environment.note_denormals(number, number);
            environment.round_to_whole(number, environment.rounding)
        }))
    }

    /// The 18 decimal digits and the sign that `fbstp` stores.
    pub(crate) fn packed_decimal(&mut self, value: F80) -> u128 {
        let (number, limit) = (value.unpack(), 10u64.pow(18) - 1);
        let magnitude = self.rounding(|mode| mode.magnitude_up_to(limit, number, false));
        magnitude.map_or(F80::INDEFINITE.to_bits(), |magnitude| {
            let digit = |place| u128::from(magnitude / 10u64.pow(place) % 10) << (4 * place);
            (0..18).map(digit).sum::<u128>() | u128::from(number.negative) << 79
        })
    }

    /// `fxam`.
    pub(crate) fn examine(&mut self) {
        let number = self.registers.get(self.stack.physical(0)).unpack();
        let class = match number.class {
            _ if self.peek(0).is_none() => C3 | C0,
            Class::Unsupported => 0,
            Class::Nan => C0,
            Class::Normal => C2,
            Class::Infinite => C2 | C0,
            Class::Zero => C3,
            Class::Denormal => C3 | C2,
        };
        self.set_conditions(C0 | C1 | C2 | C3, class | if number.negative { C1 } else { 0 });
    }

    /// Two bits for each physical register: valid, zero, special or empty.
    pub(crate) fn tag_word(&self) -> u16 {
        let tag = |physical: usize| match self.registers.get(physical).unpack().class {
            _ if self.stack.occupied >> physical & 1 == 0 => 3,
            Class::Normal => 0,
            Class::Zero => 1,
            _ => 2,
        };
        (0..8).map(|physical| tag(physical) << (2 * physical)).sum()
    }

    /// `fxtract`: the exponent and the significand.
    pub(crate) fn extract(&mut self, value: F80) -> (F80, F80) {
        let number = value.unpack();
        let (exponent, significand) = self.rounding(|environment| {
            environment.note_denormals(number, number);
            match (environment.propagate_nan(number, number), number.class) {
                (Some(nan), _) => (nan, nan),
                (_, Class::Zero) => (environment.divide_by_zero(true), number),
                (_, Class::Infinite) => (Number::infinity(false), number),
                _ => (
                    F80::from(i64::from(number.exponent)).unpack(),
                    Number { exponent: 0, ..number },
                ),
            }
        });
        (F80::pack(exponent), F80::pack(significand))
    }

    /// `fscale`: `value * 2^power`, the power cut to a whole number.
    pub(crate) fn scale(&mut self, value: F80, power: F80) -> F80 {
        let (value, power) = (value.unpack(), power.unpack());
        F80::pack(self.rounding(|environment| {
            if power.class == Class::Infinite {
                let factor = if power.negative { Number::zero(false) } else { power };
                return environment.arithmetic(Operation::Multiply, value, factor, F80::FORMAT);
            }
            environment.propagate_nan(value, power).unwrap_or_else(|| {
                environment.note_denormals(value, power);
                let steps = match power.exponent {
                    ..0 => 0,
                    0..20 => power.significand >> (63 - power.exponent),
                    _ => 1 << 20,
                } as i32;
                let exponent = value.exponent + if power.negative { -steps } else { steps };
                environment.fit(Number { exponent, ..value }, F80::FORMAT)
            })
        }))
    }
}
