//! What the line that allocated a heap block says about it.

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

/// The type that the pointer was first kept as: that of `p` in `p->next = malloc(...)`, or else
/// the one that `sizeof` names. This is what lasts while only a `void *` leads to the block.
pub fn declared_type<'a>(machine: &'a Machine, block: &Object) -> Option<Typed<'a>> {
    let site = Activation::new(machine, None, block.made.pc);
    let ((function, types, _), line) = (site.c?, site.location()?.text());
    let Origin::Heap { allocator } = block.origin else { return None };
    if !allocator.contains("alloc") {
        return Some(Typed::new(types, TypeId::CHAR, block.range.start))
            .filter(|_| is_the_users(block));
    }
    // With two calls on the line there is no telling which made the block.
    let call = line.find(allocator).filter(|_| line.matches(allocator).count() == 1)?;
    let globals = &machine.image().site(block.made.pc)?.module.object.debug.as_ref()?.globals;
    let variables = function.variables.iter().rev().map(|it| (&it.name, it.ty));
    let variables = variables.chain(globals.iter().map(|it| (&it.name, it.ty)));
    let type_of =
        |name: &str| variables.clone().find(|(known, _)| *known == name).map(|(_, ty)| ty);

    let assigned = line[..call].rsplit_once('=').and_then(|(left, between)| {
        let is_cast = between.trim().is_empty() || between.trim_end().ends_with("*)");
        is_cast.then_some(())?;
        let path = left.trim_end().rsplit([' ', '*', '(', ';', '{', ',', '\t']).next()?;
        types.pointee(path_type(types, path, &type_of)?).filter(|&it| types.size(it) > 0)
    });
    let measured = || {
        let operand = line[call..]
            .split_once("sizeof")?
            .1
            .trim_start()
            .strip_prefix('(')?
            .split(')')
            .next()?;
        let squeezed = |text: &str| text.replace(' ', "");
        types
            .all()
            .find(|&ty| types.size(ty) > 0 && squeezed(&types.display(ty)) == squeezed(operand))
    };

    Some(Typed::new(types, assigned.or_else(measured)?, block.range.start))
}

/// The type of `p`, `p->next`, `rows[i]` or `list.head`.
fn path_type(
    types: &Types,
    path: &str,
    type_of: &dyn Fn(&str) -> Option<TypeId>,
) -> Option<TypeId> {
    let path = path.replace("->", "[].");
    let mut ty: Option<TypeId> = None;
    for step in path.split('.') {
        let name = step.split('[').next()?;
        let mut found = match ty {
            None => type_of(name)?,
            Some(ty) => {
                types.record(ty)?.members.iter().find(|it| it.name.as_deref() == Some(name))?.ty
            }
        };
        for _ in step.matches('[') {
            found = types.pointee(found).or(types.element(found))?;
        }
        ty = Some(found);
    }
    ty
}
