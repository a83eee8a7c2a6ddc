//! `fprem` and `fprem1`.

use super::format::{Class, F80, Float, Number};
use super::fpu::Fpu;
use super::fpu::condition::{C0, C1, C2, C3};
use super::round::Exact;

impl Fpu {
    /// Leaves the quotient's low three bits in C0, C3 and C1, or sets C2 if the operands are too
    /// far apart to finish in one go. With `nearest` the quotient is rounded, else cut.
    pub(crate) fn partial_remainder(&mut self, dividend: F80, divisor: F80, nearest: bool) -> F80 {
        let (a, b) = (dividend.unpack(), divisor.unpack());
        let is_invalid = a.class == Class::Infinite || b.class == Class::Zero;
        let nan = self.environment.propagate_nan(a, b);
        if let Some(nan) = nan.or_else(|| is_invalid.then(|| self.environment.invalid())) {
            self.set_conditions(C1 | C2, 0);
            return F80::pack(nan);
        }
        self.environment.note_denormals(a, b);
        let distance = a.exponent - b.exponent;
        if a.class == Class::Zero || b.class == Class::Infinite || distance < -1 {
            self.set_conditions(C0 | C1 | C2 | C3, 0);
            return F80::pack(a);
        }

        let is_partial = distance >= 64;
        let shift = if is_partial { 32 + distance % 32 } else { distance };
        let dividend = u128::from(a.significand) << (shift + 1);
        let divisor = u128::from(b.significand) << 1;
        let (mut quotient, mut rest) = (dividend / divisor, dividend % divisor);
        let overshoots = nearest && !is_partial && 2 * rest + (quotient & 1) > divisor;
        if overshoots {
            (quotient, rest) = (quotient + 1, divisor - rest);
        }
        let result = if rest == 0 {
            Number::zero(a.negative)
        } else {
            let exact = Exact::normalised(a.negative != overshoots, a.exponent - shift + 63, rest);
            self.environment.round(exact, F80::FORMAT)
        };
        let code = |bit: u32, code: u16| if quotient >> bit & 1 == 0 { 0 } else { code };
        let codes = if is_partial { C2 } else { code(2, C0) | code(1, C3) | code(0, C1) };
        self.set_conditions(C0 | C1 | C2 | C3, codes);
        F80::pack(result)
    }
}
