//! C expressions on the state of a machine, as a debugger takes them. They change nothing.

mod arithmetic;
mod evaluate;
mod examine;
mod names;
mod operand;

use cc::query::Query;
use machine::Machine;
use program::types::Types;
use program::{Image, Source};

use evaluate::Evaluator;
pub use examine::{Examination, Format};
pub use names::{globals, register_names};
pub use operand::Operand;

#[derive(Clone, Debug, thiserror::Error)]
pub enum ExpressionError {
    #[error("{0}")]
    Syntax(String),
    #[error("there is no `{name}` here{}", hint(.near))]
    UnknownName { name: String, near: Option<String> },
    #[error("`{0}` is never used, so as under gcc it has no place in the frame")]
    Unused(String),
    #[error("`{ty}` has no member `{name}`{}", hint(.near))]
    UnknownMember { ty: String, name: String, near: Option<String> },
    #[error("there is no memory at {0:#x}")]
    Unmapped(u64),
    #[error("the value at {0:#x} is uninitialized")]
    Uninitialized(u64),
    #[error("a value of type `{ty}` cannot be {done}")]
    WrongType { ty: String, done: &'static str },
    #[error("this value does not lie in memory, so it has no address")]
    NotInMemory,
    #[error("division by zero")]
    DivisionByZero,
    #[error("`/{0}` is not a format: give a count, one of x d u o t a c f s i, and one of b h w g")]
    Format(String),
    #[error("at most {0} items can be shown at once")]
    TooMany(u64),
}

fn hint(near: &Option<String>) -> String {
    near.as_ref().map_or(String::new(), |near| format!("; did you mean `{near}`?"))
}

pub struct Expression {
    types: Types,
    query: Query,
    /// From gdb's `first@count`.
    repeat: Option<u64>,
}

/// Where names are looked up.
#[derive(Clone, Copy)]
pub struct Context<'a> {
    pub machine: &'a Machine,
    pub level: usize,
    /// For a waiting frame, the machine as it was at the call.
    pub registers: &'a Machine,
}

impl<'a> Context<'a> {
    pub fn innermost(machine: &'a Machine) -> Context<'a> {
        Context { machine, level: machine.calls().len(), registers: machine }
    }
}

impl Expression {
    /// Casts may name the types of the code at `pc`, or else of the newest C code.
    pub fn parse(text: &str, image: &Image, pc: u64) -> Result<Expression, ExpressionError> {
        let counted = text
            .rsplit_once('@')
            .and_then(|(first, count)| Some((first, count.trim().parse().ok()?)));
        let (text, repeat) = counted.map_or((text, None), |(first, count)| (first, Some(count)));
        let unit = names::modules_from(image, pc).find_map(|module| module.object.debug.as_ref());
        let mut types = unit.map_or_else(|| Types::new(image.target), |unit| unit.types.clone());
        let built = cc::query::parse(&Source::new("the expression", text), &mut types);
        let error = built.diagnostics.into_iter().find(|diagnostic| diagnostic.is_error());
        match (built.value, error) {
            (Some(query), None) => Ok(Expression { types, query, repeat }),
            (_, error) => {
                Err(ExpressionError::Syntax(error.map(|it| it.message).unwrap_or_default()))
            }
        }
    }

    pub fn evaluate<'a>(&'a self, context: Context<'a>) -> Result<Operand<'a>, ExpressionError> {
        let operand = Evaluator { context, types: &self.types }.evaluate(&self.query)?;
        match (operand, self.repeat) {
            (operand, None) => Ok(operand),
            (Operand::Object(mut first), repeat) => {
                first.repeat = repeat;
                Ok(Operand::Object(first))
            }
            _ => Err(ExpressionError::NotInMemory),
        }
    }

    pub fn is_true(&self, context: Context) -> Result<bool, ExpressionError> {
        self.evaluate(context)?.is_true(context.machine)
    }
}
