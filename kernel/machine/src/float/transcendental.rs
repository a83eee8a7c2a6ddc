//! The x87's constants, logarithms, powers and trigonometry, by series in 113-bit arithmetic.
//! Real CPUs are within one unit in the last place of these results, and differ among themselves.

use rustc_apfloat::Float as _;
use rustc_apfloat::ieee::Quad;

use super::arithmetic::Operation;
use super::environment::{Environment, exception};
use super::format::{Class, F80, Float, Number};
use super::fpu::Fpu;
use super::round::Exact;

/// The slowest series gains three bits a term.
const MAX_TERMS: i32 = 64;

#[derive(Clone, Copy)]
pub enum Constant {
    Pi,
    Log2Of10,
    Log2OfE,
    Log10Of2,
    LnOf2,
}

impl Constant {
    fn exact(self) -> Exact {
        let (exponent, significand) = match self {
            Constant::Pi => (1, 0xc90f_daa2_2168_c234_c4c6_628b_80dc_1cd1),
            Constant::Log2Of10 => (1, 0xd49a_784b_cd1b_8afe_492b_f6ff_4daf_db4d),
            Constant::Log2OfE => (0, 0xb8aa_3b29_5c17_f0bb_be87_fed0_691d_3e89),
            Constant::Log10Of2 => (-2, 0x9a20_9a84_fbcf_f798_8f89_59ac_0b7c_9178),
            Constant::LnOf2 => (-1, 0xb172_17f7_d1cf_79ab_c9e3_b398_03f2_f6af),
        };
        Exact { negative: false, exponent, significand }
    }

    fn quad(self) -> Quad {
        quad(self.exact())
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Trigonometric {
    Sine,
    Cosine,
    Tangent,
}

fn quad(exact: impl Into<Exact>) -> Quad {
    let Exact { negative, exponent, significand } = exact.into();
    let magnitude = Quad::from_u128(significand).value.scalbn(exponent - 127);
    if negative { -magnitude } else { magnitude }
}

fn whole(integer: i32) -> Quad {
    Quad::from_i128(integer.into()).value
}

fn add(a: Quad, b: Quad) -> Quad {
    (a + b).value
}

fn multiply(a: Quad, b: Quad) -> Quad {
    (a * b).value
}

fn divide(a: Quad, b: Quad) -> Quad {
    (a / b).value
}

/// Sums terms until they are too small to count.
fn series(first: Quad, mut term: impl FnMut(i32) -> Quad) -> Quad {
    let mut sum = first;
    for index in 1..MAX_TERMS {
        let next = add(sum, term(index));
        if next == sum {
            break;
        }
        sum = next;
    }
    sum
}

/// A series in which each term is the last times `ratio`, over `divisor(index)`.
fn factorial_series(first: Quad, ratio: Quad, divisor: impl Fn(i32) -> i32) -> Quad {
    let mut term = first;
    series(first, |index| {
        term = divide(multiply(term, ratio), whole(divisor(index)));
        term
    })
}

/// `x + x*ratio/3 + x*ratio^2/5...`: atanh x when the ratio is x², and atan x when it is -x².
fn odd_series(x: Quad, ratio: Quad) -> Quad {
    let mut power = x;
    series(x, |index| {
        power = multiply(power, ratio);
        divide(power, whole(2 * index + 1))
    })
}

/// log2(1 + x), for x from -1/2 to 1.
fn log2_1p(x: Quad) -> Quad {
    let z = divide(x, add(x, whole(2)));
    multiply(odd_series(z, multiply(z, z)).scalbn(1), Constant::Log2OfE.quad())
}

fn log2(x: Quad) -> Quad {
    // The rest is then from 2/3 to 4/3, so nothing cancels near 1.
    let exponent = x.ilogb() + multiply(x.scalbn(-x.ilogb()), whole(3)).ilogb() - 1;
    add(whole(exponent), log2_1p(add(x.scalbn(-exponent), whole(-1))))
}

/// For x from 0 to 1.
fn arctangent(x: Quad) -> Quad {
    let small = |x| odd_series(x, -multiply(x, x));
    if x.is_zero() || x.ilogb() < -1 {
        return small(x);
    }
    add(Constant::Pi.quad().scalbn(-2), small(divide(add(x, whole(-1)), add(x, whole(1)))))
}

/// The quadrant of a positive angle, and the rest, within an eighth of a turn either way. Like
/// the hardware, it takes pi to 66 bits.
fn reduce(angle: Number) -> (u32, Quad) {
    if angle.exponent < -1 {
        return (0, quad(angle).abs());
    }
    let quarter_turn = Constant::Pi.exact().significand >> 62;
    let scaled = u128::from(angle.significand) << (angle.exponent + 2);
    let quadrant = scaled / quarter_turn + u128::from(scaled % quarter_turn > quarter_turn / 2);
    let rest = scaled.wrapping_sub(quadrant.wrapping_mul(quarter_turn)) as i128;
    (quadrant as u32, Quad::from_i128(rest).value.scalbn(-65))
}

fn sine(quadrant: u32, x: Quad) -> Quad {
    let ratio = -multiply(x, x);
    let value = match quadrant & 1 {
        0 => factorial_series(x, ratio, |n| 2 * n * (2 * n + 1)),
        _ => factorial_series(whole(1), ratio, |n| 2 * n * (2 * n - 1)),
    };
    if quadrant & 2 == 0 { value } else { -value }
}

impl Environment {
    /// Rounds `value * 2^scale`, which stands for a number with endless digits.
    fn round_quad(&mut self, value: Quad, scale: i32) -> Number {
        self.exceptions |= exception::INEXACT;
        if value.is_zero() {
            return Number::zero(value.is_negative());
        }
        let exponent = value.ilogb();
        let significand = value.abs().scalbn(127 - exponent).to_u128(128).value;
        let negative = value.is_negative();
        self.round(Exact { negative, exponent: exponent + scale, significand }, F80::FORMAT)
    }

    /// `y * log2(x)`, or with `plus_one` `y * log2(x + 1)`.
    fn scaled_logarithm(&mut self, y: Number, x: Number, plus_one: bool) -> Number {
        if let Some(nan) = self.propagate_nan(y, x) {
            return nan;
        }
        let argument = match x.class {
            Class::Zero => Quad::ZERO,
            Class::Infinite if x.negative => -Quad::INFINITY,
            Class::Infinite => Quad::INFINITY,
            _ => quad(x),
        };
        let argument = if plus_one { add(argument, whole(1)) } else { argument };
        if argument < Quad::ZERO {
            return self.invalid();
        }
        if argument.is_zero() && y.has_digits() {
            return self.divide_by_zero(!y.negative);
        }
        let logarithm = match x.class {
            Class::Zero if plus_one => x,
            _ if argument.is_zero() => Number::infinity(true),
            Class::Infinite => x,
            _ if !plus_one && argument == whole(1) => Number::zero(false),
            _ if !y.has_digits() => {
                Number { negative: if plus_one { x.negative } else { x.exponent < 0 }, ..x }
            }
            _ => {
                self.note_denormals(x, y);
                let is_small = plus_one && x.exponent < -1;
                // So near zero the function is a line, and scaling keeps all its digits.
                let lift = if is_small { (-200 - x.exponent).max(0) } else { 0 };
                let logarithm =
                    if is_small { log2_1p(quad(x).scalbn(lift)) } else { log2(argument) };
                let product = multiply(quad(Number { exponent: 0, ..y }), logarithm);
                return self.round_quad(product, y.exponent - lift);
            }
        };
        self.arithmetic(Operation::Multiply, y, logarithm, F80::FORMAT)
    }

    fn angle(&mut self, y: Number, x: Number) -> Number {
        if let Some(nan) = self.propagate_nan(y, x) {
            return nan;
        }
        self.note_denormals(y, x);
        let pi = Constant::Pi.quad();
        let acute = match (y.class, x.class) {
            (Class::Infinite, Class::Infinite) => pi.scalbn(-2),
            (Class::Zero, _) | (_, Class::Infinite) if !x.negative => {
                return Number::zero(y.negative);
            }
            (Class::Zero, _) | (_, Class::Infinite) => Quad::ZERO,
            (Class::Infinite, _) | (_, Class::Zero) => pi.scalbn(-1),
            _ if !x.negative && y.exponent - x.exponent < -200 => {
                self.exceptions |= exception::INEXACT;
                return self.arithmetic(Operation::Divide, y, x, F80::FORMAT);
            }
            _ => match (quad(y).abs(), quad(x).abs()) {
                (y, x) if y <= x => arctangent(divide(y, x)),
                (y, x) => add(pi.scalbn(-1), -arctangent(divide(x, y))),
            },
        };
        let angle = if x.negative { add(pi, -acute) } else { acute };
        self.round_quad(if y.negative { -angle } else { angle }, 0)
    }

    /// The result for an operand that is not an ordinary number, if it is the operand or a NaN.
    fn screen(&mut self, x: Number) -> Option<Number> {
        self.note_denormals(x, x);
        self.propagate_nan(x, x).or((x.class == Class::Zero).then_some(x))
    }
}

impl Fpu {
    /// Loading a constant obeys the rounding mode but raises nothing.
    pub(crate) fn constant(&self, constant: Constant) -> F80 {
        F80::pack(self.environment.clone().round(constant.exact(), F80::FORMAT))
    }

    /// `fyl2x`, or with `plus_one` `fyl2xp1`.
    pub(crate) fn scaled_logarithm(&mut self, y: F80, x: F80, plus_one: bool) -> F80 {
        F80::pack(self.rounding(|mode| mode.scaled_logarithm(y.unpack(), x.unpack(), plus_one)))
    }

    /// `fpatan`.
    pub(crate) fn angle(&mut self, y: F80, x: F80) -> F80 {
        F80::pack(self.rounding(|environment| environment.angle(y.unpack(), x.unpack())))
    }

    /// `f2xm1`. Beyond 1 either way the result is undefined, and CPUs give the operand back.
    pub(crate) fn power_of_two_minus_one(&mut self, value: F80) -> F80 {
        let x = value.unpack();
        F80::pack(self.rounding(|environment| {
            environment.screen(x).unwrap_or_else(|| match x.class {
                Class::Infinite if x.negative => Number::integer(true, 1),
                Class::Infinite => x,
                _ if quad(x).abs() > whole(1) => environment.round_quad(quad(x), 0),
                _ if quad(x).abs() == whole(1) => {
                    environment.round_quad(quad(x), -i32::from(x.negative))
                }
                _ => {
                    let power = multiply(quad(x), Constant::LnOf2.quad());
                    environment.round_quad(factorial_series(power, power, |n| n + 1), 0)
                }
            })
        }))
    }

    /// `None` if the angle is 2^63 or more, which the x87 leaves to the program.
    pub(crate) fn trigonometric(&mut self, function: Trigonometric, angle: F80) -> Option<F80> {
        let x = angle.unpack();
        if x.has_digits() && x.exponent >= 63 {
            return None;
        }
        Some(F80::pack(self.rounding(|environment| match x.class {
            Class::Infinite => environment.invalid(),
            Class::Zero if function == Trigonometric::Cosine => Number::integer(false, 1),
            _ => environment.screen(x).unwrap_or_else(|| {
                let (quadrant, rest) = reduce(x);
                let cosine = || sine(quadrant.wrapping_add(1), rest);
                let signed = |value: Quad| if x.negative { -value } else { value };
                let value = match function {
                    Trigonometric::Sine => signed(sine(quadrant, rest)),
                    Trigonometric::Cosine => cosine(),
                    Trigonometric::Tangent => signed(divide(sine(quadrant, rest), cosine())),
                };
                environment.round_quad(value, 0)
            }),
        })))
    }
}
