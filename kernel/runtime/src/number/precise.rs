//! The elementary functions to about 80 bits. Rounded to a double they are nearly always the
//! nearest one, as glibc's are and libm's are not; and they have bits enough for a long double.
//!
//! Arguments are finite and not zero. A NaN says that a function has no answer to offer.

use std::f64::consts;

use super::pair::{Pair, Scaled};

const ONE: Pair = Pair { high: 1.0, low: 0.0 };
pub const LN_2: Pair = Pair { high: consts::LN_2, low: 2.319_046_813_846_299_6e-17 };
pub const LN_10: Pair = Pair { high: consts::LN_10, low: -2.170_756_223_382_249_4e-16 };
const HALF_PI: [f64; 3] =
    [consts::FRAC_PI_2, 6.123_233_995_736_766e-17, -1.497_384_904_859_169_8e-33];

const INVERSE_FACTORIALS: [Pair; 24] = {
    let (mut table, mut n) = ([ONE; 24], 2);
    while n < table.len() {
        table[n] = table[n - 1].divided_by(n as f64);
        n += 1;
    }
    table
};

/// `1/a! + x/b! + x²/c! + ...` for the numbers a, b, c... Doubles are enough for the small terms.
fn series(
    x: Pair,
    numbers: impl DoubleEndedIterator<Item = usize> + ExactSizeIterator + Clone,
) -> Pair {
    const LARGE_TERMS: usize = 5;
    let coefficients = numbers.map(|n| INVERSE_FACTORIALS[n]);
    let small = coefficients.clone().skip(LARGE_TERMS).rfold(0.0, |sum, c| sum * x.high + c.high);
    coefficients.take(LARGE_TERMS).rfold(small.into(), |sum: Pair, c| sum * x + c)
}

/// For x within 1/2 of 0: the series for a sixteenth of it, then four doublings.
fn small_expm1(x: Pair) -> Pair {
    let part = x.scaled(-4);
    (0..4).fold(part * series(part, 1..12), |grown, _| grown * (grown + 2.0))
}

pub fn exp(x: Pair) -> Scaled {
    const BEYOND_ANY_RANGE: f64 = 20_000.0;
    let x =
        if x.high.abs() > BEYOND_ANY_RANGE { BEYOND_ANY_RANGE.copysign(x.high).into() } else { x };
    let doublings = libm::rint(x.high * consts::LOG2_E);
    Scaled { pair: small_expm1(x - LN_2 * doublings) + 1.0, exponent: doublings as i32 }
}

pub fn expm1(x: Pair) -> Scaled {
    match x.high {
        ..-100.0 => (-ONE).into(),
        -0.5..0.5 => small_expm1(x).into(),
        100.0.. => exp(x),
        _ => (exp(x).flat() - 1.0).into(),
    }
}

/// One step of Newton's method from libm's answer.
fn small_log1p(x: Pair) -> Pair {
    let guess = libm::log1p(x.high);
    let reached = small_expm1(guess.into());
    Pair::from(guess) + (x - reached).high / (1.0 + reached.high)
}

pub fn log(x: Scaled) -> Pair {
    if x.pair.high <= 0.0 {
        return f64::NAN.into();
    }
    let (_, halvings) = libm::frexp(x.pair.high * consts::FRAC_1_SQRT_2);
    LN_2 * (f64::from(x.exponent) + f64::from(halvings))
        + small_log1p(x.pair.scaled(-halvings) - 1.0)
}

pub fn log1p(x: Pair) -> Pair {
    if x.high.abs() < 0.3 { small_log1p(x) } else { log((x + 1.0).into()) }
}

/// Applies a function to the magnitude, and gives the result the argument's sign.
fn odd(x: Pair, function: impl Fn(Pair) -> Scaled) -> Scaled {
    let result = function(x * x.high.signum());
    Scaled { pair: result.pair * x.high.signum(), ..result }
}

pub fn pow(x: Scaled, y: Pair) -> Scaled {
    let power = |base| exp(y * log(Scaled { pair: base, ..x }));
    let is_whole = |y: Pair| libm::trunc(y.high) == y.high && libm::trunc(y.low) == y.low;
    match (is_whole(y), is_whole(y.scaled(-1))) {
        (true, true) => power(x.pair * x.pair.high.signum()),
        (true, false) => odd(x.pair, power),
        (false, _) => power(x.pair),
    }
}

pub fn cbrt(x: Scaled) -> Scaled {
    odd(x.pair, |pair| exp(log(Scaled { pair, ..x }) / 3.0))
}

pub fn hypot(x: Scaled, y: Scaled) -> Scaled {
    let exponent = x.exponent.max(y.exponent);
    let [x, y] = [x, y].map(|side| side.pair.scaled(side.exponent - exponent));
    Scaled { pair: (x * x + y * y).sqrt(), exponent }
}

/// The sine of the angle that is this many quarter turns further on.
pub fn sine(x: Pair, more_quarters: i64) -> Pair {
    const LARGEST_REDUCIBLE: f64 = 1e15;
    let x = if x.high.abs() < LARGEST_REDUCIBLE { x } else { f64::NAN.into() };
    let quarters = libm::rint(x.high * consts::FRAC_2_PI);
    let rest = HALF_PI.iter().fold(x, |rest, &part| rest - Pair::product(quarters, part));
    let (quarter, ratio) = (quarters as i64 + more_quarters, -(rest * rest));
    let value = match quarter & 1 {
        0 => rest * series(ratio, (1..24).step_by(2)),
        _ => series(ratio, (0..24).step_by(2)),
    };
    if quarter & 2 == 0 { value } else { -value }
}

/// libm's angle, and what is left of it when the point is turned back by that.
pub fn atan2(y: Pair, x: Pair) -> Pair {
    let guess = Pair::from(libm::atan2(y.high, x.high));
    let (sin, cos) = (sine(guess, 0), sine(guess, 1));
    guess + (y * cos - x * sin).high / (x.high * cos.high + y.high * sin.high)
}

/// The third side of a right triangle whose longest is 1.
pub fn other_side(x: Pair) -> Pair {
    ((ONE - x) * (ONE + x)).sqrt()
}

/// From `e^|x| - 1`, as `(e + sign / e) / 2` would lose a small x's digits.
fn hyperbolic(x: Pair, from_expm1: impl Fn(Pair) -> Pair) -> Scaled {
    let grown = expm1(x);
    let twice = if grown.exponent == 0 { from_expm1(grown.pair) } else { grown.pair };
    Scaled { pair: twice, exponent: grown.exponent - 1 }
}

pub fn sinh(x: Pair) -> Scaled {
    odd(x, |x| hyperbolic(x, |grown| grown + grown / (grown + 1.0)))
}

pub fn cosh(x: Pair) -> Scaled {
    hyperbolic(x * x.high.signum(), |grown| grown + 1.0 + ONE / (grown + 1.0))
}

pub fn tanh(x: Pair) -> Scaled {
    odd(x, |x| {
        let shrunk = expm1(x * -2.0).pair;
        (-shrunk / (shrunk + 2.0)).into()
    })
}

pub fn asinh(x: Pair) -> Scaled {
    odd(x, |x| log1p(x + x * x / ((x * x + 1.0).sqrt() + 1.0)).into())
}

pub fn acosh(x: Pair) -> Pair {
    log1p(x - 1.0 + ((x - 1.0) * (x + 1.0)).sqrt())
}

pub fn atanh(x: Pair) -> Pair {
    (log1p(x) - log1p(-x)).scaled(-1)
}
