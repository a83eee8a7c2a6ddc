//! C to the CS107 teaching machine, in the style in which the course translates it by hand.

mod aggregate;
mod analysis;
mod bit_field;
mod call;
mod condition;
mod conversion;
mod expression;
mod frame;
mod function;
mod place;
mod registers;
mod statement;

use asm::cs107::Writer;
use program::{Built, Object, debug};

use self::frame::{Frame, MAX_FRAME, Plan};
use self::function::{Generator, Item};
use crate::backend::Output;
use crate::tree::{Function, Unit};

pub fn generate(unit: &Unit) -> Built<Object> {
    let (mut output, mut writer) = (Output::new(unit), Writer::default());
    for (_, extent) in &unit.assembly {
        output.error(*extent, "`asm` is for the x86 targets; use a `%%cs107` cell");
    }
    let records: Vec<_> = (unit.functions.iter())
        .map(|function| {
            (emit_function(&mut output, &mut writer, function), output.symbol(function.global))
        })
        .collect();
    writer.finish(&mut output.builder);
    output.finish(|finished, _| {
        let complete =
            |(record, label)| debug::Function { symbol: finished.symbol(label), ..record };
        records.into_iter().map(complete).collect()
    })
}

/// The record's symbol is yet to be filled in.
fn emit_function(output: &mut Output, writer: &mut Writer, function: &Function) -> debug::Function {
    let (unit, global) = (output.unit, output.unit.global(function.global));
    let mut plan = Plan {
        size: Frame::new(unit, function).size,
        labels: vec![(0, 0); function.label_count as usize],
        uses_alloca: false,
    };
    let (code, errors, record) = loop {
        let generator = translate(output, function, &plan);
        if generator.found != plan {
            plan = generator.found;
            continue;
        }
        let record = debug::Function {
            name: global.name.to_string(),
            symbol: 0,
            ty: global.ty,
            location: unit.sources.location(global.extent),
            variables: generator.variables(),
            body: generator.body.start..generator.body.end.min(generator.offset),
            frame_size: plan.size as u32,
            unused: Vec::new(),
        };
        break (generator.code, generator.errors, record);
    };
    output.diagnostics.extend(errors);
    if plan.size >= MAX_FRAME {
        output.error(global.extent, "the local variables are far too large for the stack");
    }

    let symbol = output.symbol(function.global);
    let builder = &mut output.builder;
    builder.line(record.location.clone(), true);
    builder.bind(symbol);
    for item in code {
        match item {
            Item::Instruction(instruction) => writer.emit(builder, instruction),
            Item::Label(label) => builder.bind(label),
            Item::Line(location, starts_statement) => builder.line(location, starts_statement),
            Item::Mark(mark) => builder.mark(mark),
        }
    }
    builder.end_symbol(symbol);
    record
}

fn translate<'a, 'u>(
    output: &'a mut Output<'u>,
    function: &'a Function,
    plan: &'a Plan,
) -> Generator<'a, 'u> {
    let unit = output.unit;
    let mut generator = Generator {
        unit,
        types: &unit.types,
        function,
        output,
        plan,
        found: plan.clone(),
        frame: Frame::new(unit, function),
        code: Vec::new(),
        offset: 0,
        is_reachable: true,
        body: 0..u32::MAX,
        depth: 0,
        live: 0,
        breaks: Vec::new(),
        continues: Vec::new(),
        arrays: Vec::new(),
        accesses: 0,
        errors: Vec::new(),
    };
    generator.prologue();
    generator.block(&function.body, Generator::fall_off_end);
    generator.found.size = generator.frame.size;
    generator
}
