//! Floating point as x86 does it, on any host: the same roundings, NaNs and exception flags.

mod arithmetic;
mod convert;
mod environment;
mod format;
mod fpu;
mod pair;
mod registers;
mod remainder;
mod round;
mod sse;
mod transcendental;

pub use arithmetic::Operation;
pub(crate) use environment::exception;
pub use format::{F80, Float};
pub use fpu::Fpu;
pub(crate) use fpu::condition;
pub(crate) use pair::Pair;
pub(crate) use registers::Stack;
pub use sse::{HostFloat, Sse};
pub(crate) use transcendental::{Constant, Trigonometric};
