//! The functions whose results IEEE 754 fixes to the last bit.

use std::cmp::Ordering;

use machine::float::{F80, Fpu};
use rustc_apfloat::ieee::X87DoubleExtended as Extended;
use rustc_apfloat::{Category, Float, Round};

use super::checked;
use crate::call::{Call, LongLong, Outcome, Pointer, Rest, Variadic};
use crate::libc::table::{Function, functions};
use crate::number::{Precision, Real};
use crate::system::Errno;

pub static FUNCTIONS: &[Function] = functions! {
    "sqrt" => sqrt,
    "fabs" => |_: &mut Call, x: Real| Ok(x.with_sign(false)),
    "copysign" => |_: &mut Call, x: Real, y: Real| Ok(x.with_sign(y.is_negative())),
    "floor" => |_: &mut Call, x| Ok(whole(x, Round::TowardNegative)),
    "ceil" => |_: &mut Call, x| Ok(whole(x, Round::TowardPositive)),
    "trunc" => |_: &mut Call, x| Ok(whole(x, Round::TowardZero)),
    "round" => |_: &mut Call, x| Ok(whole(x, Round::NearestTiesToAway)),
    "rint" | "nearbyint" | "roundeven" => |_: &mut Call, x| Ok(whole(x, Round::NearestTiesToEven)),
    "lround" => |call: &mut Call, x| Ok(integer(x, Round::NearestTiesToAway, call.word())),
    "lrint" => |call: &mut Call, x| Ok(integer(x, Round::NearestTiesToEven, call.word())),
    "llround" => |_: &mut Call, x| Ok(LongLong(integer(x, Round::NearestTiesToAway, 8))),
    "llrint" => |_: &mut Call, x| Ok(LongLong(integer(x, Round::NearestTiesToEven, 8))),
    "fmod" => |call: &mut Call, x, y| binary(call, x, y, libm::fmod, |x, y| x.c_fmod(y).value),
    "remainder" | "drem" => remainder,
    "remquo" => remquo,
    "fmin" => |_: &mut Call, x, y| Ok(extreme(x, y, Ordering::Less)),
    "fmax" => |_: &mut Call, x, y| Ok(extreme(x, y, Ordering::Greater)),
    "fdim" => fdim,
    "fma" => fma,
    "modf" => modf,
    "frexp" => frexp,
    "ldexp" | "scalbn" => |call: &mut Call, x, power: i32| ldexp(call, x, power.into()),
    "scalbln" => ldexp,
    "ilogb" => |call: &mut Call, x: Real| {
        if x.is_zero() || !x.is_finite() {
            call.set_errno(Errno::DOMAIN);
        }
        Ok(ilogb(x))
    },
    "logb" => logb,
    "nextafter" => |_: &mut Call, x, toward| Ok(next_after(x, toward)),
    "nexttoward" => |call: &mut Call, x, rest: Rest| {
        Ok(next_after(x, rest.arguments().real(call, Precision::LongDouble)?))
    },
    "nan" => |call: &mut Call| Ok(Real::from_f64(f64::NAN, call.precision)),
    "__fpclassify" => |_: &mut Call, x| Ok(classify(x)),
    "isnan" | "__isnan" => |_: &mut Call, x: Real| Ok(x.is_nan()),
    "isinf" | "__isinf" => |_: &mut Call, x: Real| {
        Ok(if x.is_finite() || x.is_nan() { 0 } else if x.is_negative() { -1 } else { 1 })
    },
    "finite" | "__finite" => |_: &mut Call, x: Real| Ok(x.is_finite()),
    "__signbit" => |_: &mut Call, x: Real| Ok(x.is_negative()),
};

/// A double holds these results exactly for floats too, and is far quicker than software.
#[inline(always)]
fn binary(
    call: &mut Call,
    x: Real,
    y: Real,
    double: fn(f64, f64) -> f64,
    extended: fn(Extended, Extended) -> Extended,
) -> Outcome<Real> {
    let result = match x {
        Real::LongDouble(x) => Real::LongDouble(extended(x, y.to_extended())),
        _ => Real::from_f64(double(x.to_f64(), y.to_f64()), x.precision()),
    };
    checked(call, &[x, y], result)
}

fn sqrt(call: &mut Call, x: Real) -> Outcome<Real> {
    binary(
        call,
        x,
        x,
        |x, _| libm::sqrt(x),
        |x, _| {
            Extended::from_bits(Fpu::default().square_root(F80::from_bits(x.to_bits())).to_bits())
        },
    )
}

fn whole(x: Real, way: Round) -> Real {
    let round = match way {
        Round::TowardNegative => libm::floor,
        Round::TowardPositive => libm::ceil,
        Round::TowardZero => libm::trunc,
        Round::NearestTiesToAway => libm::round,
        Round::NearestTiesToEven => libm::rint,
    };
    match x {
        // Hosts differ on a signalling one.
        _ if x.is_nan() => x.quieted(),
        Real::LongDouble(x) => Real::LongDouble(x.round_to_integral(way).value),
        _ => Real::from_f64(round(x.to_f64()), x.precision()),
    }
}

/// What does not fit gives the most negative integer, as on x86.
fn integer(x: Real, way: Round, bytes: u64) -> i64 {
    let bits = 8 * bytes as usize;
    let converted = whole(x, way).to_extended().to_i128(bits);
    if converted.status.is_empty() { converted.value as i64 } else { i64::MIN >> (64 - bits) }
}

fn remainder(call: &mut Call, x: Real, y: Real) -> Outcome<Real> {
    binary(call, x, y, libm::remainder, |x, y| x.ieee_rem(y).value)
}

/// The quotient's sign and low three bits.
fn remquo(call: &mut Call, x: Real, y: Real, quotient_at: Pointer) -> Outcome<Real> {
    let (dividend, divisor) = (x.to_extended(), y.to_extended());
    let low_part = dividend.c_fmod(divisor.scalbn(3)).value;
    let multiple = (low_part - low_part.ieee_rem(divisor).value).value;
    let quotient =
        integer(Real::LongDouble((multiple / divisor).value), Round::NearestTiesToEven, 4);
    call.store(quotient_at, 4, (quotient % 8) as u64)?;
    remainder(call, x, y)
}

fn order(x: Real, y: Real) -> Option<Ordering> {
    match (x, y) {
        (Real::LongDouble(_), _) | (_, Real::LongDouble(_)) => {
            x.to_extended().partial_cmp(&y.to_extended())
        }
        _ => x.to_f64().partial_cmp(&y.to_f64()),
    }
}

fn extreme(x: Real, y: Real, wanted: Ordering) -> Real {
    if y.is_nan() || order(x, y) == Some(wanted) { x } else { y }
}

fn fdim(call: &mut Call, x: Real, y: Real) -> Outcome<Real> {
    if order(x, y).is_some_and(Ordering::is_le) {
        return Ok(Real::from_f64(0.0, x.precision()));
    }
    binary(call, x, y, |x, y| x - y, |x, y| (x - y).value)
}

fn fma(call: &mut Call, x: Real, y: Real, z: Real) -> Outcome<Real> {
    let result = match x {
        Real::Float(x) => Real::Float(libm::fmaf(x, y.to_f64() as f32, z.to_f64() as f32)),
        Real::Double(x) => Real::Double(libm::fma(x, y.to_f64(), z.to_f64())),
        Real::LongDouble(x) => Real::LongDouble(x.mul_add(y.to_extended(), z.to_extended()).value),
    };
    checked(call, &[x, y, z], result)
}

fn modf(call: &mut Call, x: Real, whole_at: Pointer) -> Outcome<Real> {
    let whole = whole(x, Round::TowardZero);
    call.store_real(whole_at, whole)?;
    let fraction = match x.is_finite() || x.is_nan() {
        true => binary(call, x, whole, |x, y| x - y, |x, y| (x - y).value)?,
        false => Real::from_f64(0.0, x.precision()),
    };
    Ok(fraction.with_sign(x.is_negative()))
}

fn frexp(call: &mut Call, x: Real, exponent_at: Pointer) -> Outcome<Real> {
    let exponent = if x.is_finite() && !x.is_zero() { ilogb(x) + 1 } else { 0 };
    call.store(exponent_at, 4, exponent as u64)?;
    ldexp(call, x, (-exponent).into())
}

fn ldexp(call: &mut Call, x: Real, power: i64) -> Outcome<Real> {
    let power = power.clamp(-100_000, 100_000) as i32;
    let result = match x {
        Real::LongDouble(x) => Real::LongDouble(x.scalbn(power)),
        _ => Real::from_f64(libm::scalbn(x.to_f64(), power), x.precision()),
    };
    if result.is_zero() && !x.is_zero() {
        call.set_errno(Errno::RANGE);
    }
    checked(call, &[x], result)
}

fn ilogb(x: Real) -> i32 {
    match x.to_extended().category() {
        Category::Zero | Category::NaN => i32::MIN,
        Category::Infinity => i32::MAX,
        Category::Normal => x.to_extended().ilogb(),
    }
}

fn logb(_: &mut Call, x: Real) -> Outcome<Real> {
    let exponent = if x.is_zero() { f64::NEG_INFINITY } else { ilogb(x).into() };
    Ok(if x.is_finite() { Real::from_f64(exponent, x.precision()) } else { x.with_sign(false) })
}

fn next_after(x: Real, toward: Real) -> Real {
    match (order(x, toward), x) {
        (None, _) => Real::from_f64(f64::NAN, x.precision()),
        (Some(Ordering::Equal), _) => x.with_sign(toward.is_negative()),
        (Some(Ordering::Greater), _) => next_after(x.negated(), toward.negated()).negated(),
        (_, Real::Float(x)) => Real::Float(x.next_up()),
        (_, Real::Double(x)) => Real::Double(x.next_up()),
        (_, Real::LongDouble(x)) => Real::LongDouble(x.next_up().value),
    }
}

/// In the order of glibc's `FP_` constants.
fn classify(x: Real) -> i32 {
    let is_subnormal = match x {
        Real::Float(x) => x.is_subnormal(),
        Real::Double(x) => x.is_subnormal(),
        Real::LongDouble(x) => x.is_denormal(),
    };
    [x.is_nan(), !x.is_finite(), x.is_zero(), is_subnormal].iter().take_while(|is| !**is).count()
        as i32
}
