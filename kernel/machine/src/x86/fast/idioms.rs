//! The runs of operations that unoptimised C is mostly made of, each of which gets one handler.
//! They were chosen by counting what ordinary programs run. Any list would be correct.

use std::any::TypeId;

use super::conditions::{ByOrder, BySign, ByStatus};
use super::control::{Branch, CallDirectly, Jump, Return};
use super::floating::*;
use super::fuse::{BASE, BOTH, FIRST, INDEX, Idiom, OnRax, SECOND};
use super::integer::*;
use super::marks::{CheckIndex, CheckProduct, PointToLocal};
use super::op::{Dispatch, Then, handle};
use super::operands::*;
use super::stack::*;
use super::x87::*;

macro_rules! chain {
    () => { Dispatch };
    ($first:ty $(, $rest:ty)*) => { Then<$first, chain!($($rest),*)> };
}

/// After `=>` come the fields of a step that the idiom has on rax.
macro_rules! idioms {
    ($([$($step:ty $(=> $fields:expr)?),+])*) => {
        vec![$(Idiom {
            steps: vec![$((TypeId::of::<$step>(), 0 $(| $fields)?)),+],
            handler: handle::<chain!($(OnRax<$step, { 0 $(| $fields)? }>),+)>,
        }),*]
    };
}

type If = Branch<ByOrder>;
type IfSign = Branch<BySign>;
/// Moves between a register and a variable in the frame.
type Load<W> = Move<First, Frame, W, false>;
type Store<W> = Move<Frame, Second, W, false>;
type Reload<W> = Move<First, Frame, W, true>;
type Set<W> = Move<Frame, Immediate, W, false>;
/// Moves between a register and any other memory.
type Fetch<P, W> = Move<First, P, W, false>;
type Put<P, W> = Move<P, Second, W, false>;
type FetchByte<P> = Extend<P, B1, B4, false, false>;
type Mov<W> = Move<First, Second, W, false>;
type Constant<W> = Move<First, Immediate, W, false>;
type Cltq = Extend<Second, B4, W8, true, false>;
/// Arithmetic on a register, with another, a constant or a variable.
type Registers<A, W> = Binary<A, First, Second, W>;
type WithConstant<A, W> = Binary<A, First, Immediate, W>;
type WithVariable<A, W> = Binary<A, First, Frame, W>;
/// Arithmetic on a variable, with a constant or a register.
type Variable<A, W> = Binary<A, Frame, Immediate, W>;
type Update<A, W> = Binary<A, Frame, Second, W>;
type PushRegister<W> = Push<Second, W, false>;
type PushVariable = Push<Frame, W4, false>;
type LoadDouble = Move<Vector, Frame, B8, false>;
type StoreDouble = Move<Frame, Vector, B8, false>;

/// Of variables of one width.
fn of_values<W: Width>() -> Vec<Idiom> {
    idioms! {
        [Load<W>, Load<W>]
        [Load<W>, Mov<W>]
        [Load<W>, Store<W>]
        [Store<W>, Load<W>]
        [Store<W>, Store<W>]
        [Load<W>, Registers<Add, W>]
        [Load<W> => FIRST, WithConstant<Add, W> => FIRST]
        [Load<W> => FIRST, Offset<W> => BASE, Store<W>]
        [Registers<Add, W>, Store<W>]
        [Registers<Cmp, W>, If]
        [Registers<Test, W>, IfSign]
        [Variable<Cmp, W>, If]
        [Update<Cmp, W>, If]
        [Store<W>, Variable<Cmp, W>, If]
        [Load<W> => FIRST, WithVariable<Cmp, W> => FIRST, If]
        [Variable<Add, W>, Load<W>]
        [Variable<Add, W>, Load<W> => FIRST, WithVariable<Cmp, W> => FIRST, If]
        [WithConstant<Shl, W>, Registers<Add, W>]
        [Mov<W>, WithConstant<Shl, W>]
        [Mov<W> => FIRST, WithConstant<Shl, W> => FIRST, Registers<Add, W> => FIRST]
        [Mov<W> => FIRST, WithConstant<Shl, W> => FIRST, Registers<Sub, W> => FIRST]
        [Mov<W>, Registers<Add, W>, Registers<Add, W>]
        [MultiplyInto<Second, W>, Registers<Add, W>]
    }
}

/// `I` is the width of an `int` and `P` that of a pointer.
fn of_both_targets<I: Width, P: Width>() -> Vec<Idiom> {
    idioms! {
        // Statements and loops.
        [Set<I>, Set<I>]
        [Store<I>, Set<I>]
        [Load<I>, Offset<I>]
        [Load<I> => FIRST, Update<Add, I> => SECOND]
        [Load<I> => FIRST, WithConstant<Sub, I> => FIRST]
        [Load<I> => FIRST, WithVariable<Sub, I> => FIRST]
        [Load<I> => FIRST, WithVariable<Mul, I> => FIRST]
        [Load<I>, Load<I>, Registers<Add, I>]
        [Load<I> => FIRST, SpreadSign<B4>, Divide<Frame, I>]
        [Load<I>, CheckProduct]
        [Mov<I>, Load<I>]
        [Mov<I>, Mov<I>]
        [Mov<I>, Registers<Sub, I>]
        [Mov<I>, WithConstant<Shr, I>, Registers<Add, I>, WithConstant<Sar, I>]
        [Mov<I>, WithConstant<Sar, I>, Registers<Sub, I>]
        [WithConstant<And, I>, Registers<Test, I>, IfSign]
        [WithConstant<Cmp, I>, If]
        [SetIf<ByOrder>, Extend<Second, B1, B4, false, false>]
        [Registers<Cmp, B1>, If]
        [WithConstant<Cmp, B1>, If]
        [Registers<Test, B1>, IfSign]
        [Variable<Add, I>, Variable<Cmp, I>, If]
        [Variable<Sub, I>, Load<I>]
        [Store<I>, Variable<Add, I>]
        [Update<Add, I>, Variable<Add, I>]
        [Set<I>, Variable<Cmp, I>, If]
        [Set<I>, Load<I> => FIRST, WithVariable<Cmp, I> => FIRST, If]
        [Variable<Cmp, I>, If, Load<I>]
        // Pointers and arrays.
        [Load<P> => FIRST, Fetch<Based, I> => BASE]
        [Load<P> => FIRST, Fetch<Based, P> => BASE]
        [Load<P> => FIRST, Put<Based, I> => BASE]
        [Load<P> => FIRST, Put<Based, P> => BASE]
        [Load<P> => FIRST, FetchByte<Based> => BASE]
        [Load<P>, Load<I>, Put<Based, I>]
        [Load<P> => FIRST, Registers<Add, P> => FIRST, FetchByte<Based> => BASE]
        [Scale<P>, Load<P>, Registers<Add, P>]
        [Scale<P>, Load<P> => FIRST, Registers<Add, P> => FIRST, Fetch<Based, I> => BASE]
        [Fetch<Based, I>, Store<I>]
        [Fetch<Based, P>, Store<P>]
        [Fetch<InGlobal, I>, Registers<Add, I>]
        [Load<P>, Fetch<Based, I>]
        [Offset<P>, PointToLocal]
        [Fetch<Global, P>, Load<I>]
        [Fetch<Global, I> => FIRST, Update<Cmp, I> => SECOND, If]
        [WithConstant<Shl, P>, Registers<Add, P> => FIRST, Fetch<Based, I> => BASE]
        [Registers<Add, P> => FIRST, Fetch<Based, I> => BASE]
        [Registers<Add, P> => FIRST, Put<Based, I> => BASE]
        // Calls.
        [UnsetBelow, SaveFrame<P>, SetFrame<P>]
        [CallDirectly<P>, SaveFrame<P>, SetFrame<P>]
        [CallDirectly<P>, UnsetBelow, SaveFrame<P>, SetFrame<P>]
        [CallDirectly<P>, UnsetBelow, SaveFrame<P>, SetFrame<P>, Reserve<P>]
        [CallDirectly<P>, UnsetBelow, SaveFrame<P>, SetFrame<P>, PushRegister<P>, Reserve<P>]
        [RestoreFrame<P>, Return<P, false>]
        [RestoreFrame<P>, Return<P, true>]
        [Leave<P>, Return<P, false>]
        [Leave<P>, Return<P, true>]
        [Reload<P>, Leave<P>, Return<P, false>]
        [Reload<P>, Leave<P>, Return<P, true>]
        [Load<I>, Leave<P>, Return<P, false>]
        [Load<I>, RestoreFrame<P>, Return<P, true>]
        [Variable<Cmp, I>, If, Jump]
    }
}

pub fn of_x86_64() -> Vec<Idiom> {
    let own = idioms! {
        [Load<B4>, Cltq]
        [Load<B4> => FIRST, Cltq => SECOND, CheckIndex]
        [Load<B4>, Cltq, CheckIndex]
        [Load<B4> => FIRST, Cltq => SECOND, CheckIndex, Load<B4> => FIRST, Cltq => SECOND, CheckIndex]
        [Load<B4> => FIRST, Cltq => BOTH, CheckIndex => FIRST, Fetch<InGlobal, B4> => INDEX]
        [Load<B4> => FIRST, Cltq => BOTH, CheckIndex => FIRST, Fetch<InFrame, B4> => INDEX]
        [Load<B4> => FIRST, Cltq => BOTH, CheckIndex => FIRST, FetchByte<InGlobal> => INDEX]
        [Load<B4> => FIRST, Cltq => BOTH, CheckIndex => FIRST, Move<InGlobal, Immediate, B1, false> => INDEX]
        [Load<B4> => FIRST, Cltq => BOTH, Scale<W8> => INDEX, Load<W8>, Registers<Add, W8>]
        [Load<B4> => FIRST, Cltq => BOTH, Scale<W8> => INDEX, Load<W8> => FIRST, Registers<Add, W8> => FIRST, Fetch<Based, B4> => BASE]
        [Load<B4> => FIRST, Cltq => SECOND, Load<W8>, Registers<Add, W8>]
        [Load<B4> => FIRST, Cltq => SECOND, Mov<W8>]
        [Load<B4> => FIRST, WithConstant<Add, B4> => FIRST, Cltq]
        [Load<B4> => FIRST, WithConstant<Sub, B4> => FIRST, Cltq]
        [Load<B4> => FIRST, Update<Add, B4> => SECOND, Variable<Cmp, B4>, If]
        [Load<B4>, Cltq, WithConstant<Shl, W8>]
        [Load<B4>, Cltq, WithConstant<Shl, W8>, Registers<Add, W8>]
        [Load<B4>, Cltq, WithConstant<Shl, W8>, Registers<Add, W8> => FIRST, Fetch<Based, B4> => BASE]
        [Cltq => BOTH, Scale<W8> => INDEX, Load<W8> => FIRST, Registers<Add, W8> => FIRST, Fetch<Based, W8> => BASE]
        [Load<B4> => FIRST, Cltq => BOTH, Scale<W8> => INDEX, Load<W8> => FIRST, Registers<Add, W8> => FIRST, Fetch<Based, W8> => BASE]
        [Registers<Add, W8> => FIRST, Move<Vector, Based, B4, false> => BASE]
        [Registers<Add, W8> => FIRST, Move<Vector, Based, B8, false> => BASE]
        [Cltq, CheckIndex]
        [Cltq, Scale<W8>, Load<W8>, Registers<Add, W8>]
        [Cltq, MultiplyInto<Second, W8>, WithConstant<Shr, W8>]
        [Mov<W8> => FIRST, WithConstant<Shl, W8> => FIRST, Registers<Sub, W8> => FIRST, WithConstant<Shl, W8> => FIRST, Registers<Add, W8> => FIRST]
        [Mov<W8> => FIRST, WithConstant<Shl, W8> => FIRST, Registers<Add, W8> => FIRST, WithConstant<Shl, W8> => FIRST, Registers<Add, W8> => FIRST]
        [Load<B4>, Load<W8>]
        [Store<B4>, Load<W8>]
        [Store<W8>, Store<B4>]
        [Store<W8>, Store<B4>, Store<B4>]
        [Load<W8> => FIRST, Mov<W8> => SECOND]
        [Load<W8> => FIRST, Fetch<Based, W8> => FIRST | BASE, Mov<W8> => SECOND]
        [Mov<B4>, Mov<W8>]
        [Mov<W8>, Mov<W8>]
        [Load<B4> => FIRST, WithConstant<Sub, B4> => FIRST, Mov<B4> => SECOND]
        [LoadDouble, Scalar<Plus, Vector, Double>]
        [LoadDouble, Scalar<Plus, Frame, Double>]
        [LoadDouble, Scalar<Minus, Frame, Double>]
        [LoadDouble, Scalar<Times, Frame, Double>]
        [LoadDouble, Scalar<Times, Vector, Double>]
        [Scalar<Plus, Vector, Double>, StoreDouble]
        [Scalar<Minus, Vector, Double>, StoreDouble]
        [CopyVector, Scalar<Times, Vector, Double>]
        [CombineVectors, StoreDouble]
        [Registers<Add, W8> => FIRST, Move<Vector, InGlobal, B8, false> => INDEX]
        [Scalar<Plus, Frame, Double>, StoreDouble]
        [Load<W8> => FIRST, Move<Vector, Based, B8, false> => BASE]
    };
    [of_values::<B4>(), of_values::<W8>(), of_both_targets::<B4, W8>(), own]
        .into_iter()
        .flatten()
        .collect()
}

pub fn of_i386() -> Vec<Idiom> {
    let own = idioms! {
        [Load<W4>, CheckIndex]
        [Load<W4>, CheckIndex, Load<W4>, CheckIndex]
        [Load<W4>, CheckIndex, MultiplyInto<Second, W4>]
        [Load<W4>, CheckIndex, Registers<Add, W4>]
        [Load<W4>, CheckIndex, WithConstant<Add, W4>]
        [Load<W4> => FIRST, CheckIndex => FIRST, Fetch<InGlobal, W4> => INDEX]
        [Load<W4> => FIRST, CheckIndex => FIRST, Fetch<InFrame, W4> => INDEX]
        [Load<W4> => FIRST, Scale<W4> => INDEX, Load<W4>, Registers<Add, W4>]
        [Load<W4> => FIRST, Scale<W4> => INDEX, Load<W4> => FIRST, Registers<Add, W4> => FIRST, Fetch<Based, W4> => BASE]
        [Load<W4> => FIRST, Update<Add, W4> => SECOND, Variable<Cmp, W4>, If]
        [Load<W4>, WithConstant<Shl, W4>, Registers<Add, W4>]
        [Load<W4>, WithConstant<Shl, W4>, Registers<Add, W4> => FIRST, Fetch<Based, W4> => BASE]
        [Load<W4>, WithConstant<Add, W4>, WithConstant<Shl, W4>, Registers<Add, W4>]
        [Load<W4>, CheckIndex, Load<W4>, CheckIndex, MultiplyInto<Second, W4>, Registers<Add, W4>]
        [PushVariable, PushVariable]
        [PushVariable, PushRegister<W4>]
        [PushRegister<W4>, PushRegister<W4>]
        [UnsetBelow, Reserve<W4>]
        [UnsetBelow, Reserve<W4>, PushRegister<W4>]
        [UnsetBelow, Reserve<W4>, PushVariable]
        [Release<W4>, Mov<W4> => SECOND]
        [Release<W4>, Load<W4>]
        [Release<W4>, Store<W4> => SECOND]
        [Release<W4>, Registers<Add, W4>]
        [LoadFloat<Frame, Double>, WithMemory<Times, Frame, Double>]
        [LoadFloat<Frame, Double>, OnStack<Plus>]
        [LoadFloat<Frame, Double>, OnStack<Times>]
        [LoadFloat<Frame, Double>, CopyFloat]
        [LoadFloat<Frame, Double>, StoreFloat<Frame, Double>]
        [ExpectStack, LoadFloat<Frame, Double>]
        [OnStack<Plus>, StoreFloat<Frame, Double>]
        [CompareTop, CopyFloat, Branch<ByStatus>]
        [Registers<Add, W4>, LoadFloat<InGlobal, Double>]
        [Constant<W4>, Mov<W4>, MultiplyWide<Second, W4>]
    };
    [of_values::<W4>(), of_both_targets::<W4, W4>(), own].into_iter().flatten().collect()
}
