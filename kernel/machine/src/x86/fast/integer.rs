//! Moves and integer arithmetic. What each operation computes is in `alu`.

use std::marker::PhantomData;

use super::conditions::Condition;
use super::op::{Either, Next, ON, Op, Run, Step, steps};
use super::operands::{
    Cell, Destination, First, Second, Source, Width, effective_address, stack_cell,
};
use crate::cpu::Register;
use crate::word::{Tag, Word, mask, sign_extend};
use crate::x86::alu::{self, Operation};

/// An operation, fixed when the handler is compiled or else read from the `Op`.
pub trait Arithmetic: 'static {
    /// Whether the result goes anywhere but to the flags.
    const KEEPS: bool;
    fn operation(op: &Op) -> Operation;
}

macro_rules! arithmetic {
    ($($name:ident = $operation:ident, $keeps:literal;)*) => {
        #[derive(Clone, Copy, PartialEq, Eq)]
        pub enum Arithmetics { $($name,)* Other }

        impl Arithmetics {
            pub fn of(operation: Operation, keeps: bool) -> Arithmetics {
                match (operation, keeps) {
                    $((Operation::$operation, $keeps) => Arithmetics::$name,)*
                    _ => Arithmetics::Other,
                }
            }
        }

        $(pub struct $name;
        impl Arithmetic for $name {
            const KEEPS: bool = $keeps;

            #[inline(always)]
            fn operation(_: &Op) -> Operation {
                Operation::$operation
            }
        })*
    };
}

arithmetic! {
    Add = Add, true;
    Sub = Subtract, true;
    And = And, true;
    Or = Or, true;
    Xor = Xor, true;
    Cmp = Subtract, false;
    Test = And, false;
    Mul = Multiply, true;
    Shl = ShiftLeft, true;
    Shr = ShiftRight, true;
    Sar = ShiftRightSigned, true;
}

/// Whichever of those `Op::operation` names.
pub struct Any<const KEEPS: bool>(PhantomData<()>);

impl<const KEEPS: bool> Arithmetic for Any<KEEPS> {
    const KEEPS: bool = KEEPS;

    #[inline(always)]
    fn operation(op: &Op) -> Operation {
        op.operation
    }
}

/// Whether an operation marked as signed may have gone wrong; the careful path has the last word.
#[inline(always)]
fn may_overflow(operation: Operation, size: usize, left: u64, right: u64) -> bool {
    match operation {
        Operation::Add | Operation::Subtract | Operation::Multiply => {
            operation.overflows(size, left, right)
        }
        Operation::ShiftLeft => {
            let shifted = sign_extend(operation.result(size, left, right), size);
            shifted.wrapping_shr(right as u32) != sign_extend(left, size)
        }
        _ => false,
    }
}

/// An overflow is left to the careful path, unless that has reported it already.
#[inline(always)]
pub fn tolerate(run: &Run, op: &Op, overflows: bool) -> Option<()> {
    if overflows {
        std::hint::cold_path();
        return run.machine.is_known_to_overflow(op.pc).then_some(());
    }
    Some(())
}

#[inline(always)]
fn compute<D: Destination, W: Width>(
    run: &mut Run,
    op: &Op,
    (operation, keeps): (Operation, bool),
    left: Word,
    right: Word,
) -> Option<Next> {
    if keeps {
        tolerate(run, op, op.signed && may_overflow(operation, W::SIZE, left.value, right.value))?;
        let value = operation.result(W::SIZE, left.value, right.value);
        let tag = operation.tag(left.tag, right.tag, op.in_assembly);
        D::write::<W, false>(run, op, Word { value, tag })?;
    }
    run.machine.cpu.flags.record(operation, W::SIZE, left.value, right.value);
    ON
}

#[inline(always)]
pub fn push<W: Width, const NEAR: bool>(run: &mut Run, word: Word) -> Option<u64> {
    let address = run.machine.cpu.value(Register::RSP).wrapping_sub(W::SIZE as u64);
    let cell = stack_cell::<NEAR>(run, address, W::SIZE, true)?;
    if NEAR {
        cell.store::<W, false>(word)?
    } else {
        cell.store::<W, true>(word)?
    }
    run.machine.cpu.values[Register::RSP.index()] = address;
    Some(address)
}

#[inline(always)]
fn pop_from<W: Width, const NEAR: bool>(
    run: &mut Run,
    pointer: Register,
    into: Register,
) -> Option<Next> {
    let address = run.machine.cpu.value(pointer);
    let word = stack_cell::<NEAR>(run, address, W::SIZE, false)?.load::<W, false>()?;
    run.machine.cpu.values[Register::RSP.index()] = address + W::SIZE as u64;
    run.machine.cpu.set(into, word);
    ON
}

pub type Push<S, W, const COPY: bool> = Either<PushTo<S, W, COPY, true>, PushTo<S, W, COPY, false>>;
pub type Pop<W> = Either<PopFrom<W, true>, PopFrom<W, false>>;
pub type Leave<W> = Either<LeaveFrom<W, true>, LeaveFrom<W, false>>;

steps! {
    Move<D: Destination, S: Source, W: Width; COPY>(run, op) {
        let word = S::read::<W, COPY>(run, op)?;
        D::write::<W, COPY>(run, op, word)?;
        ON
    }

    /// `movzx` and `movsx`.
    Extend<S: Source, From: Width, To: Width; SIGNED, COPY>(run, op) {
        let mut word = S::read::<From, COPY>(run, op)?;
        if SIGNED {
            word.value = sign_extend(word.value, From::SIZE) as u64;
        }
        First::write::<To, false>(run, op, word)?;
        ON
    }

    /// `cltd` and `cqto`.
    SpreadSign<W: Width>(run, _op) {
        let sign = sign_extend(run.machine.cpu.value(Register::RAX), W::SIZE) >> 63;
        run.machine.cpu.set_low(Register::RDX, W::SIZE, (sign as u64).into());
        ON
    }

    Lea<W: Width>(run, op) {
        let Word { value, tag } = effective_address(run, op);
        if op.signed {
            let signed = |register| sign_extend(run.machine.cpu.value(register), W::SIZE);
            let exact = signed(op.index)
                .checked_mul(op.scale.into())
                .and_then(|scaled| scaled.checked_add(sign_extend(op.displacement, 4)))
                .and_then(|rest| rest.checked_add(signed(op.base)));
            tolerate(run, op, exact != Some(sign_extend(value, W::SIZE)))?;
        }
        First::write::<W, false>(run, op, Word { value, tag: tag.at_width(W::IS_WORD, false) })?;
        ON
    }

    /// `lea` of a base and a displacement alone.
    Offset<W: Width>(run, op) {
        let Word { value, tag } = run.machine.cpu.get(op.base);
        let (left, right) = (value & mask(W::SIZE), op.displacement & mask(W::SIZE));
        tolerate(run, op, op.signed && Operation::Add.overflows(W::SIZE, left, right))?;
        let value = left.wrapping_add(right);
        First::write::<W, false>(run, op, Word { value, tag: tag.at_width(W::IS_WORD, false) })?;
        ON
    }

    /// `lea` of a scaled index alone, in compiled C.
    Scale<W: Width>(run, op) {
        let value = run.machine.cpu.value(op.index).wrapping_mul(op.scale.into());
        First::write::<W, false>(run, op, value.into())?;
        ON
    }

    Binary<A: Arithmetic, D: Destination, S: Source, W: Width>(run, op) {
        let (left, right) = (D::read::<W, false>(run, op)?, S::read::<W, false>(run, op)?);
        compute::<D, W>(run, op, (A::operation(op), A::KEEPS), left, right)
    }

    /// An `imul` with `Mark::CrossProduct`.
    CrossProduct<S: Source, W: Width; IS_FIRST>(run, op) {
        let (high, low) = (First::read::<W, false>(run, op)?, S::read::<W, false>(run, op)?);
        if let Some((left, right)) = run.machine.wide_factors(IS_FIRST, high.value, low.value) {
            tolerate(run, op, left.checked_mul(right).is_none())?;
        }
        compute::<First, W>(run, op, (Operation::Multiply, true), high, low)
    }

    /// `imul` with three operands.
    MultiplyInto<S: Source, W: Width>(run, op) {
        let (left, right) = (S::read::<W, false>(run, op)?, op.immediate & mask(W::SIZE));
        compute::<First, W>(run, op, (Operation::Multiply, true), left, right.into())
    }

    ShiftByRegister<D: Destination, W: Width>(run, op) {
        let (left, count) = (D::read::<W, false>(run, op)?, run.machine.cpu.value(Register::RCX));
        match count as u8 {
            0 => D::write::<W, false>(run, op, left.value.into()).and(ON),
            count if usize::from(count) >= 8 * W::SIZE => None,
            count => compute::<D, W>(run, op, (op.operation, true), left, u64::from(count).into()),
        }
    }

    /// `shld` and `shrd` of 32-bit registers. The count is in `Op::index`, or else the immediate.
    DoubleShift<; LEFTWARDS>(run, op) {
        let cpu = &mut run.machine.cpu;
        let [value, filler] = [op.first, op.second].map(|register| cpu.value(register) & mask(4));
        let count = alu::shift_count(4, cpu.value(op.index) | op.immediate);
        if count == 0 {
            return None;
        }
        let (result, flags) = alu::double_shift(LEFTWARDS, 4, value, filler, count as u32);
        cpu.set(op.first, result.into());
        cpu.flags.set_status(flags);
        ON
    }

    /// Logic on `ah` or its kin, with a constant.
    OnHighByte<>(run, op) {
        let cpu = &mut run.machine.cpu;
        let (whole, right) = (cpu.value(op.first), op.immediate & 0xff);
        let result = op.operation.result(1, whole >> 8 & 0xff, right);
        cpu.set(op.first, (whole & !0xff00 | result << 8).into());
        cpu.flags.record(op.operation, 1, whole >> 8 & 0xff, right);
        ON
    }

    Negate<D: Destination, W: Width>(run, op) {
        let value = D::read::<W, false>(run, op)?;
        compute::<D, W>(run, op, (Operation::Subtract, true), 0.into(), value)
    }

    Invert<D: Destination, W: Width>(run, op) {
        let value = D::read::<W, false>(run, op)?.value;
        D::write::<W, false>(run, op, (!value).into()).and(ON)
    }

    /// `inc` and `dec`.
    StepByOne<D: Destination, W: Width>(run, op) {
        let (value, carry) = (D::read::<W, false>(run, op)?, run.machine.cpu.flags.carry());
        compute::<D, W>(run, op, (op.operation, true), value, u64::from(carry).into())
    }

    /// `adc` and `sbb`.
    WithCarry<D: Destination, S: Source, W: Width>(run, op) {
        let (left, right) = (D::read::<W, false>(run, op)?, S::read::<W, false>(run, op)?);
        let adds = op.operation == Operation::Add;
        let operation = Operation::with_carry(adds, run.machine.cpu.flags.carry());
        tolerate(run, op, op.signed && operation.overflows(W::SIZE, left.value, right.value))?;
        compute::<D, W>(run, op, (operation, true), left.value.into(), right.value.into())
    }

    /// `mul`, and `imul` with one operand.
    MultiplyWide<S: Source, W: Width>(run, op) {
        let right = S::read::<W, false>(run, op)?.value;
        let cpu = &mut run.machine.cpu;
        let left = cpu.value(Register::RAX) & mask(W::SIZE);
        let operation = if op.signed { Operation::Multiply } else { Operation::MultiplyUnsigned };
        cpu.set(Register::RAX, operation.result(W::SIZE, left, right).into());
        cpu.set(Register::RDX, alu::high_product(op.signed, W::SIZE, left, right).into());
        cpu.flags.record(operation, W::SIZE, left, right);
        ON
    }

    Divide<S: Source, W: Width>(run, op) {
        let divisor = S::read::<W, false>(run, op)?.value;
        let cpu = &mut run.machine.cpu;
        let [high, low] = [Register::RDX, Register::RAX].map(|half| cpu.value(half) & mask(W::SIZE));
        let (quotient, remainder) = alu::divide(op.signed, W::SIZE, high, low, divisor)?;
        cpu.set(Register::RAX, quotient.into());
        cpu.set(Register::RDX, remainder.into());
        ON
    }

    SetIf<C: Condition>(run, op) {
        let holds = C::holds(run, op);
        run.machine.cpu.set_low(op.first, 1, u64::from(holds).into());
        ON
    }

    MoveIf<C: Condition, S: Source, W: Width>(run, op) {
        let choices = [First::read::<W, false>(run, op)?, S::read::<W, false>(run, op)?];
        let holds = C::holds(run, op);
        First::write::<W, false>(run, op, choices[usize::from(holds)]).and(ON)
    }

    Exchange<W: Width>(run, op) {
        let (first, second) = (First::read::<W, false>(run, op)?, Second::read::<W, false>(run, op)?);
        First::write::<W, false>(run, op, second)?;
        Second::write::<W, false>(run, op, first).and(ON)
    }

    PushTo<S: Source, W: Width; COPY, NEAR>(run, op) {
        let word = S::read::<W, COPY>(run, op)?;
        push::<W, NEAR>(run, word).and(ON)
    }

    PopFrom<W: Width; NEAR>(run, op) {
        pop_from::<W, NEAR>(run, Register::RSP, op.first)
    }

    LeaveFrom<W: Width; NEAR>(run, _op) {
        pop_from::<W, NEAR>(run, Register::RBP, Register::RBP)
    }

    /// Rounds of `rep stos`, or with `MOVES` of `rep movs`, upwards. It ends its trace.
    Repeat<W: Width; MOVES>(run, op) {
        let mut rounds = 0;
        while rounds == 0 || run.machine.steps + rounds < run.context.last_start {
            if run.machine.cpu.value(Register::RCX) == 0 || repeat_once::<W, MOVES>(run, op).is_none() {
                break;
            }
            rounds += 1;
        }
        run.machine.steps += rounds.checked_sub(1)?;
        Some(match run.machine.cpu.value(Register::RCX) {
            0 => Next::Trace { pc: op.immediate, link: super::control::entry(run, op.immediate).link },
            _ => Next::Trace { pc: op.pc, link: super::op::UNLINKED },
        })
    }
}

#[inline(always)]
fn repeat_once<W: Width, const MOVES: bool>(run: &mut Run, op: &Op) -> Option<()> {
    let [to, from] = [Register::RDI, Register::RSI].map(|pointer| run.machine.cpu.get(pointer));
    let is_below = to.value < run.machine.cpu.value(Register::RSP) && op.in_assembly;
    if run.machine.cpu.flags.goes_down()
        || is_below && run.machine.stack_range().contains(&to.value)
    {
        return None;
    }
    let word = match MOVES {
        true => Cell::through(run, from, W::SIZE, false)?.load::<W, true>()?,
        false => Second::read::<W, false>(run, op)?,
    };
    if op.in_assembly && word.tag.unset_bytes() != 0 {
        return None;
    }
    Cell::through(run, to, W::SIZE, true)?.store::<W, true>(word)?;
    let cpu = &mut run.machine.cpu;
    cpu.set(Register::RDI, to.offset(W::SIZE as u64));
    if MOVES {
        cpu.set(Register::RSI, from.offset(W::SIZE as u64));
    }
    cpu.set(Register::RCX, Word { value: cpu.value(Register::RCX) - 1, tag: Tag::NONE });
    Some(())
}
