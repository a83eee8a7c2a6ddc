//! The assembler and disassembler of the CS107 teaching machine.

mod disassemble;
mod lexer;
mod lines;
mod parser;
mod writer;

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

pub(crate) use disassemble::disassemble;
use lines::{Item, Statement};
use parser::Reference;
use program::cs107::{Instruction, Opcode, Operand};
use program::diagnostic::did_you_mean;
use program::object::{Binding, Language, SectionKind};
use program::{Built, Diagnostic, Source, Span, Syntax, Target};
pub use writer::Writer;

use crate::{Assembled, Builder, Label, LooseCode, Value};

/// In a cell, the instructions before the first routine are loose code.
pub(crate) fn assemble(source: &Arc<Source>, is_cell: bool) -> Built<Assembled> {
    let statements = match lines::parse(source) {
        Ok(statements) => statements,
        Err(errors) => return Built::failed(errors),
    };
    let routines = routines(&statements);
    let errors = check_labels(source, &statements);
    if !errors.is_empty() {
        return Built::failed(errors);
    }
    let routine_name = |statement: &Statement<'_>| match statement.item {
        Item::Label { name, .. } => routines.get(name).copied(),
        Item::Instruction(_) => None,
    };
    let first_routine = statements.iter().position(|it| routine_name(it).is_some());
    let (loose, rest) = statements.split_at(first_routine.unwrap_or(statements.len()));

    let builder = Builder::new(&source.name, Target::Cs107);
    let mut assembler = Assembler { builder, writer: Writer::default(), strings: Vec::new() };
    let bounds = (is_cell && !loose.is_empty()).then(|| assembler.loose_code(loose));
    if bounds.is_none() {
        loose.iter().for_each(|statement| assembler.statement(statement, None));
    }
    for routine in rest.chunk_by(|_, next| routine_name(next).is_none()) {
        routine.iter().for_each(|statement| assembler.statement(statement, None));
        let symbol = assembler.builder.symbol(routine_name(&routine[0]).unwrap_or_default());
        assembler.builder.set_binding(symbol, Binding::Global);
        assembler.builder.end_symbol(symbol);
    }
    assembler.finish(bounds)
}

/// Lecture notes often list a function's body without its label. Loose code that returns, and calls
/// one function that nothing defines, is that function: this gives the source with its label, and a
/// warning that says so.
pub fn with_missing_label(
    source: &Arc<Source>,
    is_defined: impl Fn(&str) -> bool,
) -> Option<(Arc<Source>, Diagnostic)> {
    let statements = lines::parse(source).ok()?;
    let returns = instructions(&statements).any(|it| it.opcode == Opcode::Return);
    let missing = instructions(&statements).filter_map(|it| match (it.opcode, &it.c) {
        (Opcode::Call, Operand::Address(Reference::Name { name, .. })) => Some(*name),
        _ => None,
    });
    let missing: Vec<&str> = missing.filter(|name| !is_defined(name)).collect();
    let name = missing.first().filter(|&first| missing.iter().all(|name| name == first))?;
    if !returns || !routines(&statements).is_empty() {
        return None;
    }
    let first = &statements[0].span;
    let (before, after) = source.text.split_at(first.range.start);
    let warning = Diagnostic::warning(
        first.clone(),
        format!("this is taken as the body of `{name}`, which it calls"),
    )
    .with_help(format!("write `<{name}>:` above it"));
    Some((Source::new(&source.name, &format!("{before}<{name}>: {after}")), warning))
}

fn instructions<'s, 'a>(
    statements: &'s [Statement<'a>],
) -> impl Iterator<Item = &'s Instruction<Reference<'a>>> {
    statements.iter().filter_map(|statement| match &statement.item {
        Item::Instruction(instruction) => Some(instruction),
        Item::Label { .. } => None,
    })
}

/// The labels that start a function rather than mark a place in one: those that are called, those
/// written `<name>:` that nothing branches to, and a first label of code that returns.
fn routines<'a>(statements: &[Statement<'a>]) -> HashSet<&'a str> {
    let (mut called, mut branched_to) = (HashSet::from(["main", "_start"]), HashSet::new());
    for instruction in instructions(statements) {
        match (instruction.opcode, &instruction.c) {
            (Opcode::Call, Operand::Address(Reference::Name { name, .. })) => called.insert(name),
            (Opcode::Jump | Opcode::Branch(..), Operand::Address(Reference::Name { name, .. })) => {
                branched_to.insert(*name)
            }
            _ => continue,
        };
    }
    let returns = instructions(statements).any(|instruction| instruction.opcode == Opcode::Return);
    let routine = |(index, statement): (usize, &Statement<'a>)| {
        let Item::Label { name, is_bracketed } = statement.item else { return None };
        let follows_return = index.checked_sub(1).is_none_or(|before| {
            matches!(&statements[before].item, Item::Instruction(it) if it.opcode == Opcode::Return)
        });
        let stands_alone =
            (is_bracketed || returns && follows_return) && !branched_to.contains(name);
        (called.contains(name) || stands_alone || index == 0 && returns).then_some(name)
    };
    statements.iter().enumerate().filter_map(routine).collect()
}

/// Only a `<name>` or a call may lead out of the source.
fn check_labels(source: &Arc<Source>, statements: &[Statement]) -> Vec<Diagnostic> {
    let (mut defined, mut errors) = (HashMap::new(), Vec::new());
    for Statement { item, span } in statements {
        if let Item::Label { name, .. } = item
            && let Some(first) = defined.insert(*name, span)
        {
            let error = Diagnostic::error(span.clone(), format!("`{name}` is defined twice"));
            errors.push(error.with_related(first.clone(), "first defined here"));
        }
    }
    let undefined = instructions(statements).filter_map(|instruction| match &instruction.c {
        Operand::Address(Reference::Name { name, is_bracketed: false, range, .. })
            if instruction.opcode != Opcode::Call && !defined.contains_key(name) =>
        {
            let span = Span::new(source, range.clone());
            let help = did_you_mean(name, defined.keys().copied());
            let help = help.map(|other| format!("did you mean `{other}`?"));
            Some(Diagnostic {
                help,
                ..Diagnostic::error(span, format!("there is no label `{name}`"))
            })
        }
        _ => None,
    });
    errors.into_iter().chain(undefined).take(lines::MAX_ERRORS).collect()
}

struct Assembler {
    builder: Builder,
    writer: Writer,
    strings: Vec<(Label, Vec<u8>)>,
}

impl Assembler {
    fn loose_code(&mut self, statements: &[Statement]) -> [Label; 2] {
        let [start, end] = [".Lloose", ".Lloose_end"].map(|name| self.builder.symbol(name));
        self.builder.bind(start);
        statements.iter().for_each(|statement| self.statement(statement, Some(end)));
        self.builder.bind(end);
        let filler = Instruction::new(Opcode::Jump, 0, 0, Operand::Relative(0));
        self.writer.emit(&mut self.builder, filler);
        [start, end]
    }

    fn statement(&mut self, Statement { item, span }: &Statement, loose_end: Option<Label>) {
        program::interrupt::poll();
        self.builder.line(span.location(), true);
        let instruction = match (item, loose_end) {
            (Item::Label { name, .. }, _) => {
                let label = self.builder.symbol(name);
                return self.builder.bind(label);
            }
            (Item::Instruction(Instruction { opcode: Opcode::Return, .. }), Some(end)) => {
                Instruction::new(Opcode::ReturnFromCell, 0, 0, Operand::Address(end.into()))
            }
            (Item::Instruction(Instruction { opcode, a, b, c }), _) => {
                Instruction::new(*opcode, self.operand(a), self.operand(b), self.operand(c))
            }
        };
        self.writer.emit(&mut self.builder, instruction);
    }

    fn operand(&mut self, operand: &Operand<Reference>) -> Operand<Value> {
        match *operand {
            Operand::Register(register) => Operand::Register(register),
            Operand::Integer(value) => Operand::Integer(value),
            Operand::Float(value) => Operand::Float(value),
            Operand::Relative(bytes) => Operand::Relative(bytes),
            Operand::Address(Reference::Name { name, addend, .. }) => {
                Operand::Address(Value::new(self.builder.symbol(name), addend.into()))
            }
            Operand::Address(Reference::Text(ref bytes)) => {
                let label = self.builder.symbol(&format!(".LC{}", self.strings.len()));
                self.strings.push((label, bytes.clone()));
                Operand::Address(label.into())
            }
        }
    }

    fn finish(self, loose: Option<[Label; 2]>) -> Built<Assembled> {
        let Assembler { mut builder, writer, strings } = self;
        writer.finish(&mut builder);
        for (label, bytes) in strings {
            builder.section(SectionKind::Rodata);
            builder.bind(label);
            builder.bytes(&bytes);
            builder.end_symbol(label);
        }
        builder.finish().map(|finished| {
            let loose = loose.map(|labels| labels.map(|label| finished.symbol(label)));
            let mut object = finished.object;
            object.language = Language::Assembly(Syntax::default());
            let loose = loose.map(|[start, end]| LooseCode { start, end });
            Assembled { object, needs_its_target: true, loose }
        })
    }
}
