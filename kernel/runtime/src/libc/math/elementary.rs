//! Powers, logarithms, trigonometry and the special functions.
//!
//! libm knows every special case, and its doubles are enough for a float. Ordinary arguments of the
//! other types go to [`precise`].

use super::checked;
use crate::call::{Call, Outcome, Pointer};
use crate::libc::table::{Function, functions};
use crate::number::{Pair, Precision, Real, Scaled, precise};
use crate::system::Errno;

pub static FUNCTIONS: &[Function] = functions! {
    "pow" => pow,
    "exp" => |call: &mut Call, x| power(call, x, libm::exp, 1.0.into()),
    "exp2" => |call: &mut Call, x| power(call, x, libm::exp2, precise::LN_2),
    "exp10" | "__exp10" => |call: &mut Call, x| power(call, x, libm::exp10, precise::LN_10),
    "log" => |call: &mut Call, x| logarithm(call, x, libm::log, 1.0.into()),
    "log2" => |call: &mut Call, x| logarithm(call, x, libm::log2, precise::LN_2),
    "log10" => |call: &mut Call, x| logarithm(call, x, libm::log10, precise::LN_10),
    "cbrt" => |call: &mut Call, x| compute(call, [x], |[x]| libm::cbrt(x), |[x]| precise::cbrt(x)),
    "hypot" => |call: &mut Call, x, y| {
        compute(call, [x, y], |[x, y]| libm::hypot(x, y), |[x, y]| precise::hypot(x, y))
    },
    "sin" => sin,
    "cos" => cos,
    "sincos" => sincos,
    "__sincos_stret" => sincos_in_registers,
    "tan" => |call: &mut Call, x| {
        unary(call, x, libm::tan, |x| precise::sine(x, 0) / precise::sine(x, 1))
    },
    "asin" => |call: &mut Call, x| {
        unary(call, x, libm::asin, |x| precise::atan2(x, precise::other_side(x)))
    },
    "acos" => |call: &mut Call, x| {
        unary(call, x, libm::acos, |x| precise::atan2(precise::other_side(x), x))
    },
    "atan" => |call: &mut Call, x| unary(call, x, libm::atan, |x| precise::atan2(x, 1.0.into())),
    "atan2" => |call: &mut Call, y, x| {
        let precisely = |[y, x]: [Scaled; 2]| precise::atan2(y.flat(), x.flat()).into();
        compute(call, [y, x], |[y, x]| libm::atan2(y, x), precisely)
    },
    "expm1" => |call: &mut Call, x| classic(call, x, libm::expm1, precise::expm1),
    "log1p" => |call: &mut Call, x| classic(call, x, libm::log1p, precise::log1p),
    "sinh" => |call: &mut Call, x| classic(call, x, libm::sinh, precise::sinh),
    "cosh" => |call: &mut Call, x| classic(call, x, libm::cosh, precise::cosh),
    "tanh" => |call: &mut Call, x| classic(call, x, libm::tanh, precise::tanh),
    "asinh" => |call: &mut Call, x| classic(call, x, libm::asinh, precise::asinh),
    "acosh" => |call: &mut Call, x| classic(call, x, libm::acosh, precise::acosh),
    "atanh" => |call: &mut Call, x| classic(call, x, libm::atanh, precise::atanh),
    "erf" => |call: &mut Call, x| as_double(call, x, libm::erf),
    "erfc" => |call: &mut Call, x| as_double(call, x, libm::erfc),
    "lgamma" => |call: &mut Call, x| as_double(call, x, libm::lgamma),
    "tgamma" => |call: &mut Call, x| as_double(call, x, libm::tgamma),
    "j0" => |call: &mut Call, x| as_double(call, x, libm::j0),
    "j1" => |call: &mut Call, x| as_double(call, x, libm::j1),
    "y0" => |call: &mut Call, x| as_double(call, x, libm::y0),
    "y1" => |call: &mut Call, x| as_double(call, x, libm::y1),
};

/// What the precise functions cost, in bytes' worth of work.
const WORK: u64 = 400;

fn compute<const N: usize>(
    call: &mut Call,
    arguments: [Real; N],
    quick: impl Fn([f64; N]) -> f64,
    precise: impl Fn([Scaled; N]) -> Scaled,
) -> Outcome<Real> {
    call.spend(WORK);
    let precision = arguments[0].precision();
    let scaled = arguments.map(|x| Scaled::of(x).filter(|_| precision != Precision::Float));
    let answer =
        scaled.iter().all(Option::is_some).then(|| precise(scaled.map(Option::unwrap_or_default)));
    let result = match answer.filter(|answer| answer.pair.high.is_finite()) {
        Some(answer) => answer.rounded(precision),
        None => widened(quick(arguments.map(Real::to_f64)), arguments[0]),
    };
    checked(call, &arguments, result)
}

/// A long double result from libm's double, for the special cases: those that give back their
/// argument, and those that give a multiple of pi/4.
fn widened(result: f64, argument: Real) -> Real {
    let eighths = result / std::f64::consts::FRAC_PI_4;
    match argument {
        Real::LongDouble(_) if result == argument.to_f64() && result.abs() < 1e-100 => {
            argument.with_sign(result.is_sign_negative())
        }
        Real::LongDouble(_) if [1.0, 2.0, 3.0, 4.0].contains(&eighths.abs()) => {
            Scaled::from(precise::atan2(1.0.into(), 1.0.into()) * eighths)
                .rounded(Precision::LongDouble)
        }
        _ => Real::from_f64(result, argument.precision()),
    }
}

fn unary<T: Into<Scaled>>(
    call: &mut Call,
    x: Real,
    quick: fn(f64) -> f64,
    precise: fn(Pair) -> T,
) -> Outcome<Real> {
    compute(call, [x], |[x]| quick(x), |[x]| precise(x.flat()).into())
}

/// For the functions whose doubles glibc works out in much the same way as libm.
fn classic<T: Into<Scaled>>(
    call: &mut Call,
    x: Real,
    quick: fn(f64) -> f64,
    precise: fn(Pair) -> T,
) -> Outcome<Real> {
    match x {
        Real::LongDouble(_) => unary(call, x, quick, precise),
        _ => as_double(call, x, quick),
    }
}

fn as_double(call: &mut Call, x: Real, function: fn(f64) -> f64) -> Outcome<Real> {
    checked(call, &[x], Real::from_f64(function(x.to_f64()), x.precision()))
}

/// A power of an ordinary number is zero only by underflow.
fn check_underflow(call: &mut Call, arguments: &[Real], result: Real) -> Outcome<Real> {
    if result.is_zero() && arguments.iter().all(|x| x.is_finite() && !x.is_zero()) {
        call.set_errno(Errno::RANGE);
    }
    Ok(result)
}

fn pow(call: &mut Call, x: Real, y: Real) -> Outcome<Real> {
    let result = compute(
        call,
        [x, y],
        |[x, y]| libm::pow(x, y),
        |[x, y]| match y.flat() {
            Pair { high: 2.0, low: 0.0 } => {
                Scaled { pair: x.pair * x.pair, exponent: 2 * x.exponent }
            }
            y => precise::pow(x, y),
        },
    )?;
    check_underflow(call, &[x, y], result)
}

fn power(call: &mut Call, x: Real, quick: fn(f64) -> f64, log_of_base: Pair) -> Outcome<Real> {
    let result = compute(call, [x], |[x]| quick(x), |[x]| precise::exp(x.flat() * log_of_base))?;
    check_underflow(call, &[x], result)
}

fn logarithm(call: &mut Call, x: Real, quick: fn(f64) -> f64, log_of_base: Pair) -> Outcome<Real> {
    compute(call, [x], |[x]| quick(x), |[x]| (precise::log(x) / log_of_base).into())
}

fn sin(call: &mut Call, x: Real) -> Outcome<Real> {
    unary(call, x, libm::sin, |x| precise::sine(x, 0))
}

fn cos(call: &mut Call, x: Real) -> Outcome<Real> {
    unary(call, x, libm::cos, |x| precise::sine(x, 1))
}

fn sincos(call: &mut Call, x: Real, sine_at: Pointer, cosine_at: Pointer) -> Outcome {
    let (sine, cosine) = (sin(call, x)?, cos(call, x)?);
    call.store_real(sine_at, sine)?;
    call.store_real(cosine_at, cosine)
}

/// clang calls it in code for macOS.
fn sincos_in_registers(call: &mut Call, x: Real) -> Outcome<Real> {
    let (sine, cosine) = (sin(call, x)?, cos(call, x)?);
    call.leave();
    call.machine.set_xmm(1, cosine.to_bits());
    Ok(sine)
}
