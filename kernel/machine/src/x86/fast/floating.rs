//! The scalar SSE and x87 instructions that compiled C runs most. The arithmetic is in `float`.

use super::integer::steps;
use super::op::{Either, Next, ON, Op, Run, Step};
use super::operands::{B2, B4, B8, Destination, First, Source, Width, xmm};
use crate::float::{self, F80, Fpu, HostFloat, Sse};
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
pub type LoadFloat<S, F> = Either<LoadFloatBy<S, F, true>, LoadFloatBy<S, F, false>>;
pub type StoreFloat<D, F, const POPS: bool> =
    Either<StoreFloatBy<D, F, POPS, true>, StoreFloatBy<D, F, POPS, false>>;
pub type OnStack<A, const POPS: bool> = Either<OnStackBy<A, POPS, true>, OnStackBy<A, POPS, false>>;
pub type WithMemory<A, S, F> = Either<QuicklyWithMemory<A, S, F>, ExactlyWithMemory<S, F>>;

#[inline(always)]
fn read<S: Source, F: Format>(run: &mut Run, op: &Op) -> Option<F::Float> {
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

#[inline(always)]
fn fpu<'a, const QUICK: bool>(run: &'a mut Run) -> Option<&'a mut Fpu> {
    let fpu = &mut run.machine.cpu.fpu;
    if QUICK { fpu.is_usual() } else { fpu.pending_exceptions() == 0 }.then_some(fpu)
}

#[inline(always)]
fn pop_if(fpu: &mut Fpu, pops: bool) -> Option<Next> {
    if pops {
        fpu.pop();
    }
    ON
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

    LoadFloatBy<S: Source, F: Format; QUICK>(run, op) {
        let value = read::<S, F>(run, op)?;
        let fpu = fpu::<QUICK>(run)?;
        if fpu.peek(7).is_some() {
            return None;
        }
        let value = if QUICK { float::quick_load(value)? } else { fpu.load(value) };
        fpu.push(value);
        ON
    }

    LoadInteger<S: Source, W: Width>(run, op) {
        let integer = sign_extend(S::read::<W, false>(run, op)?.value, W::SIZE);
        fpu::<false>(run)?.push(F80::from(integer));
        ON
    }

    LoadTop<>(run, op) {
        let fpu = fpu::<false>(run)?;
        let value = fpu.peek(op.second.index())?;
        fpu.push(value);
        ON
    }

    StoreFloatBy<D: Destination, F: Format; POPS, QUICK>(run, op) {
        D::accepts::<F::Width>(run, op).then_some(())?;
        let fpu = fpu::<QUICK>(run)?;
        let top = fpu.peek(0)?;
        let value: F::Float = if QUICK { fpu.quick_store(top)? } else { fpu.store(top) };
        pop_if(fpu, POPS);
        D::write::<F::Width, false>(run, op, value.to_lane().into()).and(ON)
    }

    /// `fistp`.
    StoreInteger<D: Destination, W: Width>(run, op) {
        D::accepts::<W>(run, op).then_some(())?;
        let fpu = fpu::<false>(run)?;
        let integer = fpu.to_integer(fpu.peek(0)?, 8 * W::SIZE as u32, false);
        fpu.pop();
        D::write::<W, false>(run, op, (integer as u64).into()).and(ON)
    }

    /// `fstp` to a register.
    StoreTop<>(run, op) {
        let fpu = fpu::<false>(run)?;
        let value = fpu.peek(0)?;
        fpu.clear_c1();
        fpu.set_st(op.first.index(), value);
        pop_if(fpu, true)
    }

    ExchangeTop<>(run, op) {
        let fpu = fpu::<false>(run)?;
        let (top, other) = (fpu.peek(0)?, fpu.peek(op.second.index())?);
        fpu.set_st(0, other);
        fpu.set_st(op.second.index(), top);
        fpu.clear_c1();
        ON
    }

    /// `signed` says that the operands are reversed.
    OnStackBy<A: FloatArithmetic; POPS, QUICK>(run, op) {
        let fpu = fpu::<QUICK>(run)?;
        let (own, other) = (fpu.peek(op.first.index())?, fpu.peek(op.second.index())?);
        let (left, right) = if A::IS_ORDERED && op.signed { (other, own) } else { (own, other) };
        let result = match QUICK {
            true => fpu.quick_arithmetic(A::OPERATION, left, right)?,
            false => fpu.arithmetic(A::OPERATION, left, right),
        };
        fpu.set_st(op.first.index(), result);
        pop_if(fpu, POPS)
    }

    QuicklyWithMemory<A: FloatArithmetic, S: Source, F: Format>(run, op) {
        let other = float::quick_load(read::<S, F>(run, op)?)?;
        let fpu = fpu::<true>(run)?;
        let own = fpu.peek(0)?;
        let (left, right) = if A::IS_ORDERED && op.signed { (other, own) } else { (own, other) };
        let result = fpu.quick_arithmetic(A::OPERATION, left, right)?;
        fpu.set_st(0, result);
        ON
    }

    ExactlyWithMemory<S: Source, F: Format>(run, op) {
        let other = read::<S, F>(run, op)?;
        let fpu = fpu::<false>(run)?;
        let own = fpu.peek(0)?;
        let result = match op.signed {
            true => fpu.arithmetic(op.float_operation, other, own),
            false => fpu.arithmetic(op.float_operation, own, other),
        };
        fpu.set_st(0, result);
        ON
    }

    /// `fcomip`, and with `signed` `fucomip`.
    CompareTop<>(run, op) {
        let fpu = fpu::<false>(run)?;
        let order = fpu.compare(fpu.peek(0)?, fpu.peek(op.second.index())?, op.signed);
        fpu.pop();
        run.machine.cpu.flags.set_status(comparison_flags(order));
        ON
    }

    LoadControl<S: Source>(run, op) {
        let control = S::read::<B2, false>(run, op)?.value;
        fpu::<false>(run)?.set_control(control as u16);
        ON
    }

    StoreControl<D: Destination>(run, op) {
        let control = u64::from(run.machine.cpu.fpu.control());
        D::write::<B2, false>(run, op, control.into()).and(ON)
    }
}
