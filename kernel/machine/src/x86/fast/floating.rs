//! The scalar SSE instructions that compiled C runs most. The arithmetic is in `float`.

use super::op::{Either, Next, ON, Op, Run, Step, steps};
use super::operands::{B4, B8, Destination, First, Source, Width, xmm};
use crate::float::{self, HostFloat, Sse};
use crate::word::{mask, sign_extend};
use crate::x86::alu::Operation;
use crate::x86::general::comparison_flags;

pub trait Format: 'static {
    type Float: HostFloat;
    type Width: Width;
}

pub struct Single;
pub struct Double;

#[derive(Clone, Copy)]
pub enum Formats {
    Single,
    Double,
}

impl Format for Single {
    type Float = f32;
    type Width = B4;
}

impl Format for Double {
    type Float = f64;
    type Width = B8;
}

pub trait FloatArithmetic: 'static {
    const OPERATION: float::Operation;
    const IS_ORDERED: bool =
        matches!(Self::OPERATION, float::Operation::Subtract | float::Operation::Divide);
}

macro_rules! float_arithmetic {
    ($($name:ident = $operation:ident,)*) => {
        #[derive(Clone, Copy)]
        pub enum FloatArithmetics { $($name,)* }

        impl FloatArithmetics {
            pub fn of(operation: float::Operation) -> FloatArithmetics {
                match operation { $(float::Operation::$operation => FloatArithmetics::$name,)* }
            }
        }

        $(pub struct $name;
        impl FloatArithmetic for $name {
            const OPERATION: float::Operation = float::Operation::$operation;
        })*
    };
}

float_arithmetic! { Plus = Add, Minus = Subtract, Times = Multiply, Over = Divide, }

pub type Scalar<A, S, F> = Either<ScalarBy<A, S, F, true>, ScalarBy<A, S, F, false>>;

#[inline(always)]
pub fn read<S: Source, F: Format>(run: &mut Run, op: &Op) -> Option<F::Float> {
    Some(F::Float::from_lane(S::read::<F::Width, false>(run, op)?.value))
}

#[inline(always)]
fn set_lane<F: Format>(run: &mut Run, op: &Op, value: F::Float) -> Option<Next> {
    let vector = xmm(run, op.first);
    *vector = *vector & !u128::from(mask(F::Width::SIZE)) | u128::from(value.to_lane());
    ON
}

/// Exceptions that are not masked are left to the careful path.
#[inline(always)]
fn sse<'a>(run: &'a mut Run) -> Option<&'a mut Sse> {
    (run.machine.cpu.sse.unmasked() == 0).then_some(&mut run.machine.cpu.sse)
}

steps! {
    CopyVector<>(run, op) {
        *xmm(run, op.first) = *xmm(run, op.second);
        ON
    }

    /// `pxor`, `andpd` and their kin, between registers.
    CombineVectors<>(run, op) {
        let (left, right) = (*xmm(run, op.first), *xmm(run, op.second));
        *xmm(run, op.first) = match op.operation {
            Operation::And => left & right,
            Operation::Or => left | right,
            _ => left ^ right,
        };
        ON
    }

    ScalarBy<A: FloatArithmetic, S: Source, F: Format; QUICK>(run, op) {
        let (left, right) = (F::Float::from_lane(*xmm(run, op.first) as u64), read::<S, F>(run, op)?);
        let result = match QUICK {
            true => run.machine.cpu.sse.host_arithmetic(A::OPERATION, left, right)?,
            false => sse(run)?.arithmetic(A::OPERATION, left, right),
        };
        set_lane::<F>(run, op, result)
    }

    /// `signed` says that it is the quiet kind.
    CompareScalars<S: Source, F: Format>(run, op) {
        let (left, right) = (F::Float::from_lane(*xmm(run, op.first) as u64), read::<S, F>(run, op)?);
        let order = match left.partial_cmp(&right) {
            Some(order) if !left.is_denormal() && !right.is_denormal() => Some(order),
            _ => sse(run)?.compare(left, right, op.signed),
        };
        run.machine.cpu.flags.set_status(comparison_flags(order));
        ON
    }

    Convert<S: Source, From: Format, To: Format>(run, op) {
        let value = read::<S, From>(run, op)?;
        let result = sse(run)?.convert::<_, To::Float>(value);
        set_lane::<To>(run, op, result)
    }

    FromInteger<S: Source, W: Width, F: Format>(run, op) {
        let integer = sign_extend(S::read::<W, false>(run, op)?.value, W::SIZE);
        let result = sse(run)?.convert_integer::<F::Float>(integer);
        set_lane::<F>(run, op, result)
    }

    Truncate<S: Source, F: Format, W: Width>(run, op) {
        let value = read::<S, F>(run, op)?;
        let integer = sse(run)?.to_integer(value, 8 * W::SIZE as u32, true);
        First::write::<W, false>(run, op, (integer as u64).into()).and(ON)
    }
}
