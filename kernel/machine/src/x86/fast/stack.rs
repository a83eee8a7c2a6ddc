//! Steps compiled for the stack and frame pointers. Each change of those waits for the one before,
//! and hosts pass a value on much sooner through a fixed address than through an indexed one.

use std::marker::PhantomData;

use super::integer::{Add, Binary, Move, Pop, Push, Sub};
use super::marks::Unset;
use super::op::{Next, Op, Run, Step};
use super::operands::{First, Immediate, Second};
use crate::cpu::Register;

const RSP: u8 = Register::RSP.0;
const RBP: u8 = Register::RBP.0;

/// `add $n, %rsp`.
pub type Release<W> = Fixed<Binary<Add, First, Immediate, W>, RSP, RSP>;
/// `sub $n, %rsp`.
pub type Reserve<W> = Fixed<Binary<Sub, First, Immediate, W>, RSP, RSP>;
/// `push %rbp`.
pub type SaveFrame<W> = Fixed<Push<Second, W, false>, RBP, RBP>;
/// `mov %rsp, %rbp`.
pub type SetFrame<W> = Fixed<Move<First, Second, W, false>, RBP, RSP>;
/// `pop %rbp`.
pub type RestoreFrame<W> = Fixed<Pop<W>, RBP, RBP>;
pub type UnsetBelow = Fixed<Unset, RSP, RSP>;

/// The step with these registers, the first being its base too.
pub struct Fixed<S, const FIRST: u8, const SECOND: u8>(PhantomData<S>);

impl<S: Step, const FIRST: u8, const SECOND: u8> Step for Fixed<S, FIRST, SECOND> {
    #[inline(always)]
    fn run(run: &mut Run, op: &Op) -> Option<Next> {
        let (first, second) = (Register(FIRST), Register(SECOND));
        let immediate_object = Default::default();
        S::run(run, &Op { first, second, base: first, immediate_object, signed: false, ..*op })
    }
}
