//! Powers, logarithms, trigonometry and the special functions.

use super::checked;
use crate::call::{Call, Outcome, Pointer};
use crate::libc::table::{Function, functions};
use crate::number::Real;
use crate::system::Errno;

pub static FUNCTIONS: &[Function] = functions! {
    "pow" => |call: &mut Call, x, y| never_zero(call, [x, y], |[x, y]| libm::pow(x, y)),
    "exp" => |call: &mut Call, x| never_zero(call, [x], |[x]| libm::exp(x)),
    "exp2" => |call: &mut Call, x| never_zero(call, [x], |[x]| libm::exp2(x)),
    "exp10" => |call: &mut Call, x| never_zero(call, [x], |[x]| libm::pow(10.0, x)),
    "expm1" => |call: &mut Call, x| unary(call, x, libm::expm1),
    "log" => |call: &mut Call, x| unary(call, x, libm::log),
    "log2" => |call: &mut Call, x| unary(call, x, libm::log2),
    "log10" => |call: &mut Call, x| unary(call, x, libm::log10),
    "log1p" => |call: &mut Call, x| unary(call, x, libm::log1p),
    "cbrt" => |call: &mut Call, x| unary(call, x, libm::cbrt),
    "hypot" => |call: &mut Call, x, y| compute(call, [x, y], |[x, y]| libm::hypot(x, y)),
    "sin" => |call: &mut Call, x| unary(call, x, libm::sin),
    "cos" => |call: &mut Call, x| unary(call, x, libm::cos),
    "tan" => |call: &mut Call, x| unary(call, x, libm::tan),
    "sincos" => sincos,
    "asin" => |call: &mut Call, x| unary(call, x, libm::asin),
    "acos" => |call: &mut Call, x| unary(call, x, libm::acos),
    "atan" => |call: &mut Call, x| unary(call, x, libm::atan),
    "atan2" => |call: &mut Call, y, x| compute(call, [y, x], |[y, x]| libm::atan2(y, x)),
    "sinh" => |call: &mut Call, x| unary(call, x, libm::sinh),
    "cosh" => |call: &mut Call, x| unary(call, x, libm::cosh),
    "tanh" => |call: &mut Call, x| unary(call, x, libm::tanh),
    "asinh" => |call: &mut Call, x| unary(call, x, libm::asinh),
    "acosh" => |call: &mut Call, x| unary(call, x, libm::acosh),
    "atanh" => |call: &mut Call, x| unary(call, x, libm::atanh),
    "erf" => |call: &mut Call, x| unary(call, x, libm::erf),
    "erfc" => |call: &mut Call, x| unary(call, x, libm::erfc),
    "lgamma" => |call: &mut Call, x| unary(call, x, libm::lgamma),
    "tgamma" => |call: &mut Call, x| unary(call, x, libm::tgamma),
    "j0" => |call: &mut Call, x| unary(call, x, libm::j0),
    "j1" => |call: &mut Call, x| unary(call, x, libm::j1),
    "y0" => |call: &mut Call, x| unary(call, x, libm::y0),
    "y1" => |call: &mut Call, x| unary(call, x, libm::y1),
};

fn compute<const N: usize>(
    call: &mut Call,
    arguments: [Real; N],
    function: impl Fn([f64; N]) -> f64,
) -> Outcome<Real> {
    let result = Real::from_f64(function(arguments.map(Real::to_f64)), arguments[0].precision());
    checked(call, &arguments, result)
}

fn unary(call: &mut Call, x: Real, function: fn(f64) -> f64) -> Outcome<Real> {
    compute(call, [x], |[x]| function(x))
}

/// For a function that gives zero for ordinary arguments only by underflow.
fn never_zero<const N: usize>(
    call: &mut Call,
    arguments: [Real; N],
    function: fn([f64; N]) -> f64,
) -> Outcome<Real> {
    let result = compute(call, arguments, function)?;
    if result.is_zero() && arguments.iter().all(|x| x.is_finite() && !x.is_zero()) {
        call.set_errno(Errno::RANGE);
    }
    Ok(result)
}

fn sincos(call: &mut Call, x: Real, sine_at: Pointer, cosine_at: Pointer) -> Outcome {
    let (sine, cosine) = (unary(call, x, libm::sin)?, unary(call, x, libm::cos)?);
    call.store_real(sine_at, sine)?;
    call.store_real(cosine_at, cosine)
}
