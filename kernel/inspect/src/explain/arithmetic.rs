//! Results that do not fit, and division by zero.

use machine::Operator;
use program::Target;

use super::{Teller, Told};

/// The dividend is `high:low`, each half of `size` bytes.
#[derive(Clone, Copy)]
pub(super) struct Division {
    pub high: u64,
    pub low: u64,
    pub divisor: u64,
    pub size: u8,
    pub signed: bool,
}

/// The low `bits` bits, as a signed number.
fn wrapped(value: i128, bits: u32) -> i128 {
    value << (128 - bits) >> (128 - bits)
}

impl Teller<'_> {
    pub(super) fn overflow(self, operator: Operator, left: i64, right: i64, size: u8) -> Told {
        let (a, b, bits) = (i128::from(left), i128::from(right), 8 * u32::from(size));
        let (expression, exact) = match operator {
            Operator::Add if b < 0 => (format!("{a} - {}", -b), a + b),
            Operator::Add => (format!("{a} + {b}"), a + b),
            Operator::Subtract => (format!("{a} - {b}"), a - b),
            Operator::Multiply => (format!("{a} * {b}"), a * b),
            Operator::Negate => (format!("-({b})"), -b),
            Operator::ShiftLeft => (format!("{a} << {b}"), a << (b & 63)),
        };
        let (name, wider) = match (size, self.machine.image().target) {
            (8, Target::X86_64) => ("a `long`", "an unsigned type"),
            (8, _) => ("a `long long`", "an unsigned type"),
            (_, Target::Cs107) => ("an `int`", "`unsigned`"),
            _ => ("an `int`", "a wider type, such as `long long`"),
        };
        let (end, limit) = if exact < 0 {
            ("least", -(1 << (bits - 1)))
        } else {
            ("most", (1i128 << (bits - 1)) - 1)
        };
        let what = format!(
            "{expression} is {exact}, but the {end} that {name} holds is {limit}. Here it wraps \
             round to {}; C does not say what happens.",
            wrapped(exact, bits)
        );
        Told::new(what, format!("Work it out in {wider}, or check the operands first."))
    }

    pub(super) fn division(self, division: Division) -> Told {
        let Division { high, low, divisor, size, signed } = division;
        let bits = 8 * u32::from(size);
        let number = |value: u64| if signed { wrapped(value.into(), bits) } else { value.into() };
        if divisor == 0 {
            let what = format!(
                "{} divides {} by zero, which the processor refuses.",
                self.actor(),
                number(low)
            );
            return Told::new(what, "Test the divisor for zero before dividing.");
        }
        if self.is_in_c() || self.machine.image().target == Target::Cs107 {
            let what = format!(
                "{} divided by {} is one more than the type can hold, which the processor refuses.",
                number(low),
                number(divisor)
            );
            return Told::new(what, "Test for the most negative value before dividing by -1.");
        }
        let (upper, lower, extend) = match size {
            1 => ("ah", "al", "`cbtw` (`cbw`)"),
            2 => ("dx", "ax", "`cwtd` (`cwd`)"),
            4 => ("edx", "eax", "`cltd` (`cdq`)"),
            _ => ("rdx", "rax", "`cqto` (`cqo`)"),
        };
        let what = format!(
            "`{}` divides the pair {upper}:{lower}, here {high:#x}:{low:#x}, by {}. The quotient is too large for {lower}.",
            if signed { "idiv" } else { "div" },
            number(divisor)
        );
        let how = if signed {
            format!("copy the sign of {lower} into it with {extend}")
        } else {
            "set it to zero".to_owned()
        };
        Told::new(what, format!("{upper} is the dividend's upper half: before dividing, {how}."))
    }
}
