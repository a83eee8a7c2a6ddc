//! The x86-64 and i386 back end.
//!
//! gcc's frame offsets depend on which callee-saved registers its code happens to use, so each
//! function goes through the same stages as under `gcc -O0`: it is lowered to instructions on
//! virtual registers and unplaced slots, registers are handed out, and only then is the frame
//! laid out.

mod abi;
mod allocate;
mod body;
mod classify;
mod code;
mod describe;
mod emit;
mod flow;
mod frame;
mod lifetimes;
mod lower;
mod prologue;
mod register;
mod scalar_order;
mod spill;
mod template;

use program::files::NoFiles;
use program::object::SectionKind;
use program::{Built, Object};

use crate::Options;
use crate::backend::Output;
use crate::tree::Unit;

pub fn generate(unit: &Unit, options: &Options) -> Built<Object> {
    let mut output = Output::new(unit);
    for (text, extent) in &unit.assembly {
        output.builder.text(text, Some(&unit.sources.span(*extent)), &NoFiles);
        output.builder.section(SectionKind::Text);
    }
    let mut context = lower::Context::new(unit, options.canary);
    let mut emitted = Vec::with_capacity(unit.functions.len());
    for function in &unit.functions {
        let extent = unit.global(function.global).extent;
        let mut body = lower::lower(&mut output, function, &context);
        flow::simplify(&mut body);
        let scalars = scalar_order::scalar_order(&body);
        let Some(allocation) = allocate::allocate(&mut body) else {
            output.error(extent, "an `asm` statement here needs more registers than there are");
            continue;
        };
        let Some(frame) = frame::lay_out(&body, &scalars, allocation.used, options.canary) else {
            output.error(extent, "this function's variables take more than 1 GiB");
            continue;
        };
        // Like gcc, later callers align the stack only as much as it turned out to need.
        context.alignments.insert(function.global, frame.alignment);
        let labels = emit::emit(&mut output, function, &body, &allocation, &frame);
        emitted.push(describe::Emitted::new(function, body, frame, labels));
    }
    output.finish(|finished, types| {
        emitted.into_iter().map(|function| function.describe(unit, finished, types)).collect()
    })
}
