//! Where a heap block came from, and what it holds when no pointer says.

use machine::{Machine, Object, Origin};
use program::types::{TypeId, Types};

use crate::value::{Activation, Typed};

/// A `FILE` is the library's business.
pub fn is_the_users(block: &Object) -> bool {
    !matches!(block.origin, Origin::Heap { allocator: "fopen" })
}

/// `malloc(12), line 11`
pub fn description(machine: &Machine, block: &Object) -> String {
    let Origin::Heap { allocator } = block.origin else { return String::new() };
    let line =
        |pc| machine.image().location(pc).map_or(String::new(), |it| format!(", line {}", it.line));
    let size = block.range.end - block.range.start;
    let mut text = match allocator {
        "malloc" => format!("malloc({size}){}", line(block.made.pc)),
        _ => format!(
            "{} from {allocator}{}",
            crate::wording::count(size, "byte"),
            line(block.made.pc)
        ),
    };
    if let Some((_, moment)) = block.ended {
        text += &format!("; freed{}", line(moment.pc).replace(',', " at"));
    }
    text
}

/// The type that a block keeps while only a `void *` leads to it: the one that it was used as, or
/// if it has not been used, the one that `sizeof` names where it was allocated.
pub fn lasting_type<'a>(machine: &'a Machine, block: &Object) -> Option<Typed<'a>> {
    let typed = |pc, choose: &dyn Fn(&Types) -> Option<TypeId>| {
        let (_, types, _) = Activation::new(machine, None, pc).c?;
        Some(Typed::new(types, choose(types)?, block.range.start)).filter(|it| it.size() > 0)
    };
    let used = block.used_as.and_then(|(pc, ty)| typed(pc, &|_| Some(ty)));
    let Origin::Heap { allocator } = block.origin else { return None };
    if !allocator.contains("alloc") {
        return typed(block.made.pc, &|_| is_the_users(block).then_some(TypeId::CHAR));
    }
    used.or_else(|| {
        let line = machine.image().location(block.made.pc)?.text();
        typed(block.made.pc, &|types| measured_type(types, line, allocator))
    })
}

/// `T` in `malloc(n * sizeof(T))`.
fn measured_type(types: &Types, line: &str, allocator: &str) -> Option<TypeId> {
    // With two calls on the line there is no telling which made the block.
    let call = line.find(allocator).filter(|_| line.matches(allocator).count() == 1)?;
    let (_, operand) = line[call..].split_once("sizeof")?;
    let operand = operand.trim_start().strip_prefix('(')?.split(')').next()?.replace(' ', "");
    types.all().find(|&ty| types.size(ty) > 0 && types.display(ty).replace(' ', "") == operand)
}
