//! Cells: C that leans on what earlier cells defined.
//!
//! Each cell is one translation unit, into which the checker brings just the earlier items that
//! it uses. So the target may change between cells, a replaced struct reaches its old users, and
//! a cell costs no more for having many before it.

mod ambient;
mod definitions;
mod held;
mod shape;

use std::sync::Arc;

use ambient::AmbientMacros;
pub use definitions::{Definitions, NameKind};
pub use held::Held;
use program::files::NoFiles;
use program::types::{TypeId, Types};
use program::{Built, Files, Object, Source};
pub use shape::is_complete;

use crate::check::{Checker, Surroundings};
use crate::context::{Context, Outcome};
use crate::lex::{self, Token};
use crate::library::{self, Class, Headers};
use crate::parse::syntax::Role;
use crate::preprocess::{self, expand_target_macros};
use crate::tree::Unit;
use crate::{Options, generate, parse, then, with_context};

/// The `void (void)` function that holds a cell's loose statements. It is local to the object.
pub const LOOSE_FUNCTION: &str = "(cell)";
/// The variable that holds the value of a cell's last expression. It is local to the object, and
/// absent when there is no such expression or it is void.
pub const RESULT_VARIABLE: &str = "(result)";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CellKind {
    /// Nothing to run, and nothing to link: the object is only for show.
    Definitions,
    /// It has `main` or `_start`, and the object holds all the remembered C that it uses.
    Program,
    /// Link the object onto the live process and call [`LOOSE_FUNCTION`]. A cell that defines
    /// variables and no function is one, so that they can be seen.
    Loose,
}

pub struct Cell<Code = Object> {
    pub kind: CellKind,
    pub object: Code,
    /// To keep if the cell succeeds.
    pub definitions: Definitions,
    /// What the live process holds once a loose cell is linked onto it; otherwise unchanged.
    pub held: Held,
    /// The functions and variables that the cell itself defines.
    pub defined: Vec<Arc<str>>,
}

pub fn compile_cell(
    source: &Arc<Source>,
    options: &Options,
    files: &dyn Files,
    definitions: &Definitions,
    held: &Held,
) -> Built<Cell> {
    let checked = Request { source, options, files, definitions, held }.check();
    then(checked, |Cell { kind, object: unit, definitions, held, defined }| {
        generate(&unit, options).map(|object| Cell { kind, object, definitions, held, defined })
    })
}

struct Request<'a> {
    source: &'a Arc<Source>,
    options: &'a Options,
    files: &'a dyn Files,
    definitions: &'a Definitions,
    held: &'a Held,
}

impl Request<'_> {
    /// An old macro must not break a text that stands alone. So a program is first tried without
    /// the ambient macros, and any other cell is if it fails with them.
    fn check(&self) -> Built<Cell<Unit>> {
        let mut is_program = false;
        let first = with_context(|context| {
            let tokens = lex::tokenize_source(context, self.source);
            is_program = parse::defines_entry_point(context, &tokens);
            self.attempt(context, tokens, !is_program)
        });
        if first.value.as_ref().is_some_and(|cell| !is_program || !self.calls_macro(cell)) {
            return first;
        }
        let second = with_context(|context| {
            let tokens = lex::tokenize_source(context, self.source);
            self.attempt(context, tokens, is_program)
        });
        let second_is_better =
            is_program || second.value.as_ref().is_some_and(|cell| !self.calls_macro(cell));
        let best = if second_is_better { second } else { first };
        match best.value.is_none().then(|| shape::mistaken_assembly(self.source)).flatten() {
            Some(error) => Built::failed(vec![error]),
            None => best,
        }
    }

    /// Whether a macro's name was taken for that of an undeclared function.
    fn calls_macro(&self, cell: &Cell<Unit>) -> bool {
        let unit = &cell.object;
        unit.globals.iter().any(|global| {
            let is_standard =
                || library::entries(&global.name, unit.target).any(|it| it.class == Class::Macro);
            unit.types.signature(global.ty).is_some_and(|it| !it.prototyped)
                && !cell.defined.contains(&global.name)
                && (self.definitions.has_macro(&global.name) || is_standard())
        })
    }

    fn ambient_headers(&self, is_program: bool) -> Headers {
        self.definitions.headers | if is_program { Headers::FALLBACK } else { Headers::common() }
    }

    fn attempt(
        &self,
        context: &mut Context,
        tokens: Vec<Token>,
        with_macros: bool,
    ) -> Outcome<Cell<Unit>> {
        let Request { source, options, files, definitions, held } = *self;
        let headers = self.ambient_headers(parse::defines_entry_point(context, &tokens));
        let macros = if with_macros {
            AmbientMacros::new(context, &tokens, definitions, headers)
        } else {
            AmbientMacros::none()
        };
        let text = preprocess::preprocess(context, source, tokens, options, files, Some(&macros))?;
        let (tokens, origins) = expand_target_macros(context, &text.tokens, options.target);
        let loose = !parse::defines_entry_point(context, &tokens);
        let surroundings = Surroundings {
            target: options.target,
            included: text.included,
            ambient: self.ambient_headers(!loose),
            definitions: Some(definitions),
            held: loose.then_some(held),
            loose,
        };
        let parsed = parse::items(context, &tokens, &|it, name| surroundings.word(it, name), loose);
        let mut checker = Checker::new(context, Types::new(options.target), surroundings);
        checker.check_cell(&parsed);
        checker.finish()?;

        let mut after = definitions.clone();
        let lasts = |name| !checker.is_local_to_cell(name);
        after.remember(checker.context(), &text, &origins, &parsed.items, !loose, lasts);
        let introduced = parsed.items.iter().flat_map(|item| &item.introduces);
        let symbols = introduced.filter(|it| {
            matches!(it.role, Role::Function | Role::Variable) && lasts(it.identifier.name)
        });
        let defined =
            symbols.map(|it| checker.context().text(it.identifier.name).clone()).collect();
        let kind = match loose {
            false => CellKind::Program,
            true if checker.has_loose_function() => CellKind::Loose,
            true => CellKind::Definitions,
        };
        if loose {
            after.headers = after.headers | text.included;
        }
        let held =
            if kind == CellKind::Loose { checker.drop_held(held, &after) } else { held.clone() };
        Ok(Cell {
            kind,
            object: checker.into_unit(&source.name),
            definitions: after,
            held,
            defined,
        })
    }
}

fn live_surroundings<'a>(options: &Options, definitions: &'a Definitions) -> Surroundings<'a> {
    let (ambient, definitions) = (Headers::common(), Some(definitions));
    Surroundings {
        ambient,
        definitions,
        loose: true,
        ..Surroundings::of_file(options.target, Headers::BUILT_IN)
    }
}

/// An object with these remembered names and all that they use, but for what the process holds
/// already; and what it then holds. Names that are not remembered are passed over.
pub fn compile_remembered(
    names: &[&str],
    options: &Options,
    definitions: &Definitions,
    held: &Held,
) -> Built<(Object, Held)> {
    let checked = with_context(|context| {
        let first = names.iter().find_map(|name| definitions.source_of(name));
        let source = first.map_or_else(|| Source::new("earlier cells", ""), |span| span.source);
        context.sources.add(&source);
        let surroundings =
            Surroundings { held: Some(held), ..live_surroundings(options, definitions) };
        let mut checker = Checker::new(context, Types::new(options.target), surroundings);
        names.iter().for_each(|name| checker.require(name));
        checker.finish()?;
        let held = checker.drop_held(held, definitions);
        Ok((checker.into_unit(&source.name), held))
    });
    then(checked, |(unit, held)| generate(&unit, options).map(|object| (object, held)))
}

/// The type that a type name such as `struct node` or `int *[3]` means in a cell.
pub fn remembered_type(
    source: &Arc<Source>,
    options: &Options,
    definitions: &Definitions,
) -> Built<(Types, TypeId)> {
    with_context(|context| {
        let tokens = lone_tokens(context, source, options, definitions)?;
        let surroundings = live_surroundings(options, definitions);
        let name = parse::lone_type(context, &tokens, &|it, name| surroundings.word(it, name))?;
        let mut checker = Checker::new(context, Types::new(options.target), surroundings);
        let ty = checker.type_name(&name)?;
        Ok((checker.types, ty))
    })
}

/// The tokens of a command's argument, with the ambient macros expanded.
pub(crate) fn lone_tokens(
    context: &mut Context,
    source: &Arc<Source>,
    options: &Options,
    definitions: &Definitions,
) -> Outcome<Vec<Token>> {
    let tokens = lex::tokenize_source(context, source);
    let macros = AmbientMacros::new(context, &[], definitions, Headers::common());
    let text = preprocess::preprocess(context, source, tokens, options, &NoFiles, Some(&macros))?;
    Ok(expand_target_macros(context, &text.tokens, options.target).0)
}
