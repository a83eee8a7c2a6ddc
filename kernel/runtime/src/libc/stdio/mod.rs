//! `<stdio.h>`.

mod backing;
mod buffering;
pub mod complaints;
mod directive;
mod file;
pub mod opening;
pub mod printf;
pub mod scanf;
pub mod transfer;

pub use buffering::flush_all;
pub use file::{Handle, Streams};

use crate::call::{Argument, Arguments, Call, Outcome};

const EOF: i32 = -1;

impl Argument for Handle {
    fn fetch(call: &mut Call, from: &mut Arguments) -> Outcome<Handle> {
        let file = from.pointer(call)?;
        Handle::of(call, file)
    }
}
