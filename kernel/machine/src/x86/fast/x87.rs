//! The x87 instructions that compiled C runs most. The arithmetic is in `float`.
//!
//! The register stack is worked out when a trace is made, and [`ExpectStack`] sees that it holds.
//! So these steps name physical registers, and take the control word to be the default one.
//! `Op::first` gets the result, and `Op::immediate` is the stack afterwards.

use super::floating::{FloatArithmetic, Format, read};
use super::op::{Either, Next, ON, Op, Run, Step, steps};
use super::operands::{B2, B8, Destination, Source, Width};
use crate::float::{F80, Fpu, HostFloat, Pair, Stack};
use crate::word::sign_extend;
use crate::x86::general::comparison_flags;

pub type LoadFloat<S, F> = Either<LoadPair<S, F>, LoadExactly<S, F>>;
pub type StoreFloat<D, F> = Either<StoreFloatBy<D, F, true>, StoreFloatBy<D, F, false>>;
pub type OnStack<A> = Either<PairsOnStack<A>, ExactlyOnStack>;
pub type WithMemory<A, S, F> = Either<PairsWithMemory<A, S, F>, ExactlyWithMemory<S, F>>;
pub type CompareTop = Either<CompareTopBy<true>, CompareTopBy<false>>;

pub fn as_immediate(Stack { top, occupied }: Stack) -> u64 {
    u16::from_le_bytes([top, occupied]).into()
}

#[inline(always)]
fn stack_of(op: &Op) -> Stack {
    let [top, occupied] = (op.immediate as u16).to_le_bytes();
    Stack { top, occupied }
}

#[inline(always)]
fn done(fpu: &mut Fpu, op: &Op) -> Option<Next> {
    fpu.stack = stack_of(op);
    ON
}

#[inline(always)]
fn done_without_rounding(fpu: &mut Fpu, op: &Op) -> Option<Next> {
    fpu.clear_c1();
    done(fpu, op)
}

#[inline(always)]
fn load(fpu: &mut Fpu, op: &Op, value: Pair) -> Option<Next> {
    fpu.registers.set_pair(op.first.index(), value);
    done_without_rounding(fpu, op)
}

/// The same operand's last two bytes, in a `long double`.
#[inline(always)]
fn at_exponent(op: &Op) -> Op {
    Op { displacement: op.displacement.wrapping_add(8), ..*op }
}

/// For steps that work under any control word. Unmasked exceptions are left to the careful path.
#[inline(always)]
fn ready<'a>(run: &'a mut Run) -> Option<&'a mut Fpu> {
    Some(&mut run.machine.cpu.fpu).filter(|fpu| fpu.pending_exceptions() == 0)
}

steps! {
    ExpectStack<>(run, op) {
        let fpu = &run.machine.cpu.fpu;
        (fpu.stack == stack_of(op) && fpu.has_default_control()).then_some(Next::Operation)
    }

    LoadPair<S: Source, F: Format>(run, op) {
        let value = Pair::from_float(read::<S, F>(run, op)?)?;
        load(&mut run.machine.cpu.fpu, op, value)
    }

    LoadExactly<S: Source, F: Format>(run, op) {
        let value = read::<S, F>(run, op)?;
        let fpu = &mut run.machine.cpu.fpu;
        let value = fpu.load(value);
        fpu.registers.set(op.first.index(), value);
        done_without_rounding(fpu, op)
    }

    LoadInteger<S: Source, W: Width>(run, op) {
        let integer = sign_extend(S::read::<W, false>(run, op)?.value, W::SIZE);
        load(&mut run.machine.cpu.fpu, op, Pair::from_integer(integer))
    }

    LoadExtended<S: Source>(run, op) {
        let significand = S::read::<B8, false>(run, op)?.value;
        let sign_exponent = S::read::<B2, false>(run, &at_exponent(op))?.value as u16;
        let fpu = &mut run.machine.cpu.fpu;
        fpu.registers.set(op.first.index(), F80 { significand, sign_exponent });
        done_without_rounding(fpu, op)
    }

    StoreExtended<D: Destination>(run, op) {
        let F80 { significand, sign_exponent } = run.machine.cpu.fpu.registers.get(op.first.index());
        D::accepts::<B2>(run, &at_exponent(op)).then_some(())?;
        D::write::<B8, false>(run, op, significand.into())?;
        D::write::<B2, false>(run, &at_exponent(op), u64::from(sign_exponent).into())?;
        done_without_rounding(&mut run.machine.cpu.fpu, op)
    }

    /// `fldz` and `fld1`. The number is the displacement.
    LoadConstant<>(run, op) {
        load(&mut run.machine.cpu.fpu, op, Pair::from_integer((op.displacement as i32).into()))
    }

    /// `fld` and `fstp` of a register.
    CopyFloat<>(run, op) {
        let fpu = &mut run.machine.cpu.fpu;
        fpu.registers.copy(op.first.index(), op.second.index());
        done_without_rounding(fpu, op)
    }

    ExchangeFloats<>(run, op) {
        let fpu = &mut run.machine.cpu.fpu;
        fpu.registers.swap(op.first.index(), op.second.index());
        done_without_rounding(fpu, op)
    }

    /// `fchs`, and with `ABSOLUTE` `fabs`.
    ChangeSign<; ABSOLUTE>(run, op) {
        let fpu = &mut run.machine.cpu.fpu;
        let value = fpu.registers.pair(op.first.index()).checked()?;
        load(fpu, op, if ABSOLUTE { value.abs() } else { -value })
    }

    StoreFloatBy<D: Destination, F: Format; QUICK>(run, op) {
        D::accepts::<F::Width>(run, op).then_some(())?;
        let (fpu, top) = (&mut run.machine.cpu.fpu, op.first.index());
        let value: F::Float = match QUICK {
            true => fpu.store_pair(fpu.registers.pair(top))?,
            false => fpu.store(fpu.registers.get(top)),
        };
        done(fpu, op);
        D::write::<F::Width, false>(run, op, value.to_lane().into()).and(ON)
    }

    /// The operands are `Op::base` and `Op::index`.
    PairsOnStack<A: FloatArithmetic>(run, op) {
        let fpu = &mut run.machine.cpu.fpu;
        let (left, right) = (fpu.registers.pair(op.base.index()), fpu.registers.pair(op.index.index()));
        let result = fpu.on_pairs(A::OPERATION, left, right)?;
        fpu.registers.set_pair(op.first.index(), result);
        done(fpu, op)
    }

    ExactlyOnStack<>(run, op) {
        let fpu = &mut run.machine.cpu.fpu;
        let (left, right) = (fpu.registers.get(op.base.index()), fpu.registers.get(op.index.index()));
        let result = fpu.arithmetic(op.float_operation, left, right);
        fpu.registers.set(op.first.index(), result);
        done(fpu, op)
    }

    /// `signed` says that the operands are reversed.
    PairsWithMemory<A: FloatArithmetic, S: Source, F: Format>(run, op) {
        let other = Pair::from_float(read::<S, F>(run, op)?)?;
        let fpu = &mut run.machine.cpu.fpu;
        let own = fpu.registers.pair(op.first.index());
        let (left, right) = if A::IS_ORDERED && op.signed { (other, own) } else { (own, other) };
        let result = fpu.on_pairs(A::OPERATION, left, right)?;
        fpu.registers.set_pair(op.first.index(), result);
        ON
    }

    ExactlyWithMemory<S: Source, F: Format>(run, op) {
        let other = read::<S, F>(run, op)?;
        let fpu = &mut run.machine.cpu.fpu;
        let own = fpu.registers.get(op.first.index());
        let result = match op.signed {
            true => fpu.arithmetic(op.float_operation, other, own),
            false => fpu.arithmetic(op.float_operation, own, other),
        };
        fpu.registers.set(op.first.index(), result);
        ON
    }

    /// `fcomi` and `fcomip`, and with `signed` their quiet kin.
    CompareTopBy<; QUICK>(run, op) {
        let (fpu, top, other) = (&mut run.machine.cpu.fpu, op.first.index(), op.second.index());
        let order = match QUICK {
            true => Some(fpu.registers.pair(top).order(fpu.registers.pair(other))?),
            false => fpu.compare(fpu.registers.get(top), fpu.registers.get(other), op.signed),
        };
        run.machine.cpu.flags.set_status(comparison_flags(order));
        done_without_rounding(&mut run.machine.cpu.fpu, op)
    }

    /// `fistp`. C changes the control word for it, so it finds the stack for itself.
    StoreInteger<D: Destination, W: Width>(run, op) {
        D::accepts::<W>(run, op).then_some(())?;
        let fpu = ready(run)?;
        let integer = fpu.to_integer(fpu.peek(0)?, 8 * W::SIZE as u32, false);
        fpu.pop();
        D::write::<W, false>(run, op, (integer as u64).into()).and(ON)
    }

    LoadControl<S: Source>(run, op) {
        let control = S::read::<B2, false>(run, op)?.value;
        ready(run)?.set_control(control as u16);
        ON
    }

    StoreControl<D: Destination>(run, op) {
        let control = u64::from(run.machine.cpu.fpu.control());
        D::write::<B2, false>(run, op, control.into()).and(ON)
    }
}
