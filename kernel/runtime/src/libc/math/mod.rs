//! `<math.h>`. Each function is written once for float, double and long double.

pub mod elementary;
pub mod exact;

use crate::call::{Call, Outcome};
use crate::number::Real;
use crate::system::Errno;

/// Sets `errno` as glibc does, and gives a new NaN the sign that x86 does, whatever the host.
#[inline]
fn checked(call: &mut Call, arguments: &[Real], result: Real) -> Outcome<Real> {
    if result.is_finite() {
        return Ok(result);
    }
    if let Some(&nan) = arguments.iter().find(|argument| argument.is_nan() && result.is_nan()) {
        return Ok(nan.quieted());
    }
    if result.is_nan() {
        call.set_errno(Errno::DOMAIN);
        let nan = Real::from_f64(f64::NAN, result.precision());
        let is_positive = matches!(call.name, "acos" | "asin" | "log10" | "tgamma");
        return Ok(if is_positive { nan } else { nan.negated() });
    }
    if arguments.iter().all(|argument| argument.is_finite()) {
        call.set_errno(Errno::RANGE);
    }
    Ok(result)
}
