//! Calls whose results gcc works out itself, as in `const double pi = 4 * atan(1);`.

use program::types::{Float, TypeId};

use super::Checker;
use crate::float;
use crate::sources::Extent;
use crate::tree::{Expr, ExprKind, GlobalId};

impl Checker<'_> {
    /// The C library's functions are folded only where a constant is needed, so that elsewhere
    /// their calls can be watched.
    pub(super) fn fold_call(
        &self,
        function: GlobalId,
        arguments: &[Expr],
        ty: TypeId,
        extent: Extent,
    ) -> Option<Expr> {
        let name = &*self.globals[function.0 as usize].name;
        if let Some(builtin) = name.strip_prefix("__builtin_") {
            return Some(self.wrapped(self.count_bits(builtin, arguments.first()?)?, ty, extent));
        }
        if !self.facts[function.0 as usize].from_library || self.is_programs_own(function) {
            return None;
        }
        if let ("strcmp", [left, right]) = (name, arguments) {
            // gcc's answer for two literals is -1, 0 or 1, where glibc's is the bytes' difference.
            let order = self.literal_text(left)?.cmp(&self.literal_text(right)?);
            return Some(self.wrapped(order as i64, ty, extent));
        }
        if !self.body.wants_constant {
            return None;
        }
        let number = match (name, arguments) {
            ("abs" | "labs" | "llabs", [number]) => number.as_integer()?.wrapping_abs(),
            ("strlen", [text]) => self.literal_text(text)?.len() as i64,
            _ => return self.fold_mathematics(name, arguments, ty, extent),
        };
        Some(self.wrapped(number, ty, extent))
    }

    fn count_bits(&self, name: &str, operand: &Expr) -> Option<i64> {
        let unused = 64 - 8 * self.types.size(operand.ty).clamp(1, 8) as u32;
        let top = (operand.as_integer()? as u64) << unused;
        let bits = top >> unused;
        Some(match name.trim_end_matches('l') {
            "popcount" => bits.count_ones().into(),
            "parity" => (bits.count_ones() & 1).into(),
            "clz" if bits != 0 => top.leading_zeros().into(),
            "ctz" if bits != 0 => bits.trailing_zeros().into(),
            "ffs" => ((bits.trailing_zeros() + 1) % 65).into(),
            "bswap16" | "bswap32" | "bswap64" => top.swap_bytes() as i64,
            _ => return None,
        })
    }

    fn literal_text(&self, text: &Expr) -> Option<Vec<u8>> {
        let (data, start) =
            self.constant_data(&text.clone().inside(ExprKind::Deref, TypeId::CHAR))?;
        let rest = data.bytes.iter().skip(start as usize);
        Some(rest.copied().take_while(|&byte| byte != 0).collect())
    }

    fn fold_mathematics(
        &self,
        name: &str,
        arguments: &[Expr],
        ty: TypeId,
        extent: Extent,
    ) -> Option<Expr> {
        let kind = self.types.float(ty).filter(|&kind| kind != Float::LongDouble)?;
        let as_double = |argument: &Expr| match argument.kind {
            ExprKind::Float(bits) => {
                Some(f64::from_bits(float::convert(bits, kind, Float::Double) as u64))
            }
            _ => None,
        };
        let numbers: Vec<f64> = arguments.iter().map(as_double).collect::<Option<_>>()?;
        let result =
            match (if kind == Float::Float { name.strip_suffix('f')? } else { name }, &numbers[..])
            {
                ("sqrt", &[x]) => libm::sqrt(x),
                ("cbrt", &[x]) => libm::cbrt(x),
                ("sin", &[x]) => libm::sin(x),
                ("cos", &[x]) => libm::cos(x),
                ("tan", &[x]) => libm::tan(x),
                ("asin", &[x]) => libm::asin(x),
                ("acos", &[x]) => libm::acos(x),
                ("atan", &[x]) => libm::atan(x),
                ("exp", &[1.0]) => std::f64::consts::E,
                ("exp", &[x]) => libm::exp(x),
                ("log", &[x]) => libm::log(x),
                ("log2", &[x]) => libm::log2(x),
                ("log10", &[x]) => libm::log10(x),
                ("fabs", &[x]) => x.abs(),
                ("floor", &[x]) => x.floor(),
                ("ceil", &[x]) => x.ceil(),
                ("round", &[x]) => x.round(),
                ("pow", &[x, y]) => libm::pow(x, y),
                ("atan2", &[y, x]) => libm::atan2(y, x),
                ("copysign", &[x, y]) => x.copysign(y),
                _ => return None,
            };
        let bits = float::convert(result.to_bits().into(), Float::Double, kind);
        (!result.is_nan()).then_some(Expr { kind: ExprKind::Float(bits), ty, extent })
    }
}
