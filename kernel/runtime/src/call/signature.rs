//! Lets a libc function be a plain Rust function: its types say how to fetch the arguments and
//! where to leave the result.
//!
//! | Rust | C |
//! |---|---|
//! | `i32`, `u32`, `bool` | `int`, `unsigned` |
//! | `i64`, `u64` | `long`, `size_t`: as wide as a pointer |
//! | [`LongLong`] | `long long` |
//! | [`Real`] | `float`, `double` or `long double`, by the suffix of the function's name |

use super::{Arguments, Call, Interrupt, Outcome, Pointer};
use crate::number::Real;
use crate::system::{Errno, Whence};

#[derive(Clone, Copy)]
pub struct LongLong(pub i64);

/// What stands for the `...` of a variadic function.
pub trait Variadic: Argument {
    fn arguments(self) -> Arguments;
}

/// The call's own remaining arguments.
pub struct Rest(Arguments);

pub struct VaList(Arguments);

impl Variadic for Rest {
    fn arguments(self) -> Arguments {
        self.0
    }
}

impl Variadic for VaList {
    fn arguments(self) -> Arguments {
        self.0
    }
}

pub trait Argument: Sized {
    fn fetch(call: &mut Call, from: &mut Arguments) -> Outcome<Self>;
}

macro_rules! arguments {
    ($($type:ty => |$call:pat_param, $from:ident| $fetch:expr;)*) => {
        $(impl Argument for $type {
            #[inline(always)]
            fn fetch($call: &mut Call, $from: &mut Arguments) -> Outcome<Self> {
                Ok($fetch)
            }
        })*
    };
}

arguments! {
    i32 => |call, from| from.integer(call, 4)? as i32;
    u32 => |call, from| from.integer(call, 4)? as u32;
    i64 => |call, from| from.signed(call, call.word())?;
    u64 => |call, from| from.integer(call, call.word())?;
    LongLong => |call, from| LongLong(from.signed(call, 8)?);
    Pointer => |call, from| from.pointer(call)?;
    Real => |call, from| from.real(call, call.precision)?;
    Whence => |call, from| {
        let all = [Whence::Start, Whence::Current, Whence::End];
        *all.get(from.integer(call, 4)? as usize).ok_or(Errno::INVALID)?
    };
    Rest => |_, from| Rest(from.unnamed());
    VaList => |call, from| VaList(from.va_list(call)?);
}

pub trait Reply {
    /// The result that tells the caller to look at `errno`.
    const FAILURE: u64 = u64::MAX;

    fn deliver(self, call: &mut Call);
}

macro_rules! replies {
    ($($type:ty => |$call:pat_param, $value:pat_param| $deliver:expr;)*) => {
        $(impl Reply for $type {
            fn deliver(self, $call: &mut Call) {
                let $value = self;
                $deliver
            }
        })*
    };
}

replies! {
    () => |_, ()| ();
    bool => |call, value| call.set_integer_result(value.into(), 4);
    i32 => |call, value| call.set_integer_result(value as u64, 4);
    u32 => |call, value| call.set_integer_result(value.into(), 4);
    i64 => |call, value| call.set_integer_result(value as u64, call.word());
    u64 => |call, value| call.set_integer_result(value, call.word());
    LongLong => |call, value| call.set_integer_result(value.0 as u64, 8);
    Real => |call, value| call.set_real_result(value);
}

impl Reply for Pointer {
    const FAILURE: u64 = 0;

    fn deliver(self, call: &mut Call) {
        call.set_pointer_result(self);
    }
}

/// `Signature` only keeps the implementations for each number of arguments apart.
pub trait Body<Signature> {
    fn invoke(self, call: &mut Call) -> Outcome;
}

macro_rules! body {
    ($($argument:ident)*) => {
        impl<Code, Returned: Reply, $($argument: Argument),*> Body<($($argument,)*)> for Code
        where
            Code: FnOnce(&mut Call, $($argument),*) -> Outcome<Returned>,
        {
            #[allow(non_snake_case, unused_variables, clippy::redundant_closure_call)]
            fn invoke(self, call: &mut Call) -> Outcome {
                let from = &mut call.arguments();
                let outcome = (|| {
                    $(let $argument = $argument::fetch(call, from)?;)*
                    self(call, $($argument),*)
                })();
                conclude(call, outcome)
            }
        }
    };
}

body!();
body!(A);
body!(A B);
body!(A B C);
body!(A B C D);
body!(A B C D E);
body!(A B C D E F);

#[inline(always)]
fn conclude<Returned: Reply>(call: &mut Call, outcome: Outcome<Returned>) -> Outcome {
    match outcome {
        Ok(result) => result.deliver(call),
        Err(Interrupt::Failed(errno)) => call.set_failure(errno, Returned::FAILURE),
        Err(other) => return Err(other),
    }
    Ok(())
}
