//! Typed statements.

use program::types::{BitField, Types};

use super::{Expr, Extent, LabelId, LocalId};

#[derive(Clone, Debug)]
pub struct Block {
    /// The locals whose scope this is, in order of declaration. Each local but a parameter is in
    /// exactly one block.
    pub locals: Vec<LocalId>,
    pub statements: Vec<Statement>,
    /// The braces.
    pub open: Extent,
    pub close: Extent,
}

#[derive(Clone, Debug)]
pub struct Statement {
    pub kind: StatementKind,
    /// Starts at its first token.
    pub extent: Extent,
}

#[derive(Clone, Debug)]
pub enum StatementKind {
    /// Its value, of any type, is discarded.
    Expression(Expr),
    /// Control reaches the declaration of a local of fixed size.
    Declare(LocalId, Option<Initializer>),
    /// Makes room for a variable-length array of this many bytes, until its block is left.
    Allocate(LocalId, Expr),
    /// An empty statement is an empty block.
    Block(Block),
    If {
        condition: Expr,
        then: Box<Statement>,
        otherwise: Option<Box<Statement>>,
    },
    /// `while` and `for`. A `for` with a first clause stands in a block, after that clause.
    Loop {
        condition: Option<Expr>,
        step: Option<Expr>,
        body: Box<Statement>,
    },
    DoWhile {
        body: Box<Statement>,
        condition: Expr,
    },
    /// `value` is promoted. The cases' labels are in `body`; `cases` is in source order.
    Switch {
        value: Expr,
        cases: Vec<Case>,
        default: Option<LabelId>,
        body: Box<Statement>,
    },
    /// Marks the place before the next statement of its block.
    Label(LabelId),
    /// Never enters the scope of a variable-length array, but may leave one.
    Goto(LabelId),
    /// `goto *pointer`
    GotoAddress(Expr),
    Break,
    Continue,
    /// The value has the function's result type, which is then not void.
    Return(Option<Expr>),
    Assembly(Box<Assembly>),
}

/// `low` and `high` are equal but for `case 1 ... 5`, and are extended as the value's type says.
#[derive(Clone, Copy, Debug)]
pub struct Case {
    pub low: i64,
    pub high: i64,
    pub label: LabelId,
}

#[derive(Clone, Debug)]
pub enum Initializer {
    /// A scalar, or a record copied whole; it has the local's type.
    Value(Expr),
    /// Every byte that no part covers is zero. Parts are in order of offset, and one overlaps
    /// another only to change a piece of an earlier string.
    Parts(Vec<Part>),
}

#[derive(Clone, Debug)]
pub struct Part {
    pub offset: u64,
    pub value: PartValue,
}

#[derive(Clone, Debug)]
pub enum PartValue {
    /// A scalar or record, with the type of the element or member.
    Value(Expr),
    Bits(BitField, Expr),
    /// The characters of a string literal, with the terminator if there is room.
    Bytes(Vec<u8>),
}

impl PartValue {
    /// How many bytes it touches.
    pub fn size(&self, types: &Types) -> u64 {
        match self {
            PartValue::Value(value) => types.size(value.ty),
            PartValue::Bits(bits, _) => bits.bytes(),
            PartValue::Bytes(bytes) => bytes.len() as u64,
        }
    }
}

/// `asm("template" : outputs : inputs : clobbers)`
#[derive(Clone, Debug)]
pub struct Assembly {
    pub template: String,
    /// False when there is no colon, and so `%` is not special.
    pub extended: bool,
    /// Places.
    pub outputs: Vec<AssemblyOperand>,
    /// An array stays a place when its constraint holds `m`.
    pub inputs: Vec<AssemblyOperand>,
    pub clobbers: Vec<String>,
}

#[derive(Clone, Debug)]
pub struct AssemblyOperand {
    /// `[name]`
    pub name: Option<String>,
    pub constraint: String,
    pub value: Expr,
}
