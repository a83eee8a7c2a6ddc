//! The syntax tree: what was written, with nothing resolved.

use std::ops::Range;
use std::rc::Rc;

use program::types::{Qualifiers, RecordKind, TypeId};

use crate::context::Name;
use crate::lex::Token;
use crate::sources::Extent;
use crate::tree::{BinaryOp, Comparison, UnaryOp};

#[derive(Clone, Copy)]
pub struct Identifier {
    pub name: Name,
    pub extent: Extent,
}

/// Something at the top level of a file or cell.
pub struct Item {
    pub kind: ItemKind,
    pub tokens: Range<usize>,
    /// The names that it gives to the file's scope.
    pub introduces: Vec<Introduction>,
}

pub enum ItemKind {
    Declaration(Declaration),
    Function(Rc<Function>),
    StaticAssert(StaticAssert),
    Assembly(Vec<Token>),
    /// Only in a cell.
    Statement(Statement),
    /// A cell's last expression, with no `;`.
    Result(Expr),
}

#[derive(Clone, Copy)]
pub struct Introduction {
    pub identifier: Identifier,
    pub role: Role,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Function,
    Variable,
    /// A prototype, or an `extern` variable.
    Declared,
    Typedef,
    Constant,
    /// Of a struct, union or enum with a body.
    Tag,
}

pub struct Function {
    pub specifiers: Specifiers,
    pub declarator: Declarator,
    /// Of a K&R definition's parameters.
    pub declarations: Vec<Declaration>,
    pub body: Block,
}

pub struct Declaration {
    pub specifiers: Specifiers,
    pub declarators: Vec<(Declarator, Option<Initializer>)>,
}

pub struct StaticAssert {
    pub condition: Expr,
    pub message: Vec<Token>,
    pub extent: Extent,
}

pub struct Specifiers {
    pub storage: Option<Storage>,
    pub ty: TypeSpecifier,
    pub qualifiers: Qualifiers,
    pub inline: bool,
    pub attributes: Vec<Attribute>,
    pub extent: Extent,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Storage {
    Typedef,
    Extern,
    Static,
    Auto,
    Register,
}

pub enum TypeSpecifier {
    ImplicitInt,
    /// `__auto_type`
    Inferred,
    Basic(TypeId),
    Named(Identifier),
    Record(Box<Record>),
    Enum(Box<Enum>),
    TypeOf(Box<TypeOrExpr>),
}

pub enum TypeOrExpr {
    Type(TypeName),
    Expr(Expr),
}

pub struct Record {
    pub kind: RecordKind,
    pub tag: Option<Identifier>,
    pub members: Option<Vec<MemberItem>>,
    pub attributes: Vec<Attribute>,
    /// The `#pragma pack` in force, or 0.
    pub pack: u8,
    pub extent: Extent,
}

pub enum MemberItem {
    /// Each declarator has its width, if it is a bit-field.
    Members(Specifiers, Vec<(Declarator, Option<Expr>)>),
    StaticAssert(StaticAssert),
}

pub struct Enum {
    pub tag: Option<Identifier>,
    pub constants: Option<Vec<(Identifier, Option<Expr>)>>,
    pub attributes: Vec<Attribute>,
}

/// One from `__attribute__((...))`, or `_Alignas` or `_Noreturn` under those names.
pub struct Attribute {
    pub name: Identifier,
    pub arguments: Vec<Expr>,
}

#[derive(Default)]
pub struct Declarator {
    pub name: Option<Identifier>,
    /// From the name outward: `*a[3]` is an array, then a pointer.
    pub derivations: Vec<Derivation>,
    pub attributes: Vec<Attribute>,
    /// The strings of `asm("name")`.
    pub assembly_name: Vec<Token>,
    pub extent: Extent,
}

pub enum Derivation {
    Pointer(Qualifiers),
    Array(Box<ArraySuffix>),
    Function(Parameters),
}

pub struct ArraySuffix {
    pub length: Option<Expr>,
    /// `[*]`
    pub unspecified: bool,
    pub qualifiers: Qualifiers,
    pub is_static: bool,
}

pub enum Parameters {
    Prototype {
        parameters: Vec<TypeName>,
        variadic: bool,
    },
    /// `()`, or a K&R definition's names.
    Names(Vec<Identifier>),
}

/// Also a parameter, whose declarator may have a name.
pub struct TypeName {
    pub specifiers: Specifiers,
    pub declarator: Declarator,
}

pub enum Initializer {
    Expr(Expr),
    List(Vec<(Vec<Designator>, Initializer)>, Extent),
}

pub enum Designator {
    Member(Identifier),
    /// `[first]` or `[first ... last]`
    Index(Expr, Option<Expr>),
}

pub struct Block {
    pub statements: Vec<Statement>,
    pub open: Extent,
    pub close: Extent,
}

pub struct Statement {
    pub kind: StatementKind,
    pub extent: Extent,
}

pub enum StatementKind {
    Empty,
    /// Stands where a syntax error was passed over.
    Invalid,
    Expression(Expr),
    Declaration(Box<Declaration>),
    StaticAssert(Box<StaticAssert>),
    /// `__label__ a, b;`
    LocalLabels(Vec<Identifier>),
    Block(Block),
    If(Expr, Box<Statement>, Option<Box<Statement>>),
    While(Expr, Box<Statement>),
    DoWhile(Box<Statement>, Expr),
    For(Box<For>),
    Switch(Expr, Box<Statement>),
    Labeled(Vec<Label>, Box<Statement>),
    Goto(Identifier),
    GotoAddress(Expr),
    Break,
    Continue,
    Return(Option<Expr>),
    Assembly(Box<Assembly>),
}

pub struct For {
    pub start: Statement,
    pub condition: Option<Expr>,
    pub step: Option<Expr>,
    pub body: Statement,
}

pub enum Label {
    Named(Identifier),
    /// `case low:` or `case low ... high:`
    Case(Expr, Option<Expr>),
    Default(Extent),
}

#[derive(Default)]
pub struct Assembly {
    pub template: Vec<Token>,
    pub extended: bool,
    pub outputs: Vec<AssemblyOperand>,
    pub inputs: Vec<AssemblyOperand>,
    pub clobbers: Vec<Vec<Token>>,
}

pub struct AssemblyOperand {
    pub name: Option<Identifier>,
    pub constraint: Vec<Token>,
    pub value: Expr,
}

pub struct Expr {
    pub kind: ExprKind,
    pub extent: Extent,
    pub parenthesized: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Infix {
    Binary(BinaryOp),
    Compare(Comparison),
    And,
    Or,
}

pub enum ExprKind {
    Name(Name),
    Number(Token),
    Character(Token),
    String(Vec<Token>),
    Unary(UnaryOp, Box<Expr>),
    Plus(Box<Expr>),
    Deref(Box<Expr>),
    AddressOf(Box<Expr>),
    LabelAddress(Identifier),
    /// `++` and `--`
    Step {
        op: BinaryOp,
        place: Box<Expr>,
        postfix: bool,
    },
    Infix(Infix, Box<Expr>, Box<Expr>),
    Assign(Option<BinaryOp>, Box<Expr>, Box<Expr>),
    /// The middle is missing in `a ?: b`.
    Conditional(Box<Expr>, Option<Box<Expr>>, Box<Expr>),
    Comma(Box<Expr>, Box<Expr>),
    Call(Box<Expr>, Vec<Expr>),
    Index(Box<Expr>, Box<Expr>),
    Member {
        record: Box<Expr>,
        member: Identifier,
        arrow: bool,
    },
    Cast(Box<TypeName>, Box<Expr>),
    CompoundLiteral(Box<TypeName>, Box<Initializer>),
    SizeOf(Box<TypeOrExpr>),
    AlignOf {
        operand: Box<TypeOrExpr>,
        preferred: bool,
    },
    /// An association with no type is the default.
    Generic(Box<Expr>, Vec<(Option<TypeName>, Expr)>),
    Statements(Box<Block>),
    VaArg(Box<Expr>, Box<TypeName>),
    OffsetOf(Box<TypeName>, Vec<Designator>),
    TypesCompatible(Box<TypeName>, Box<TypeName>),
}

impl Item {
    pub fn is_prototype(&self) -> bool {
        let ItemKind::Declaration(declaration) = &self.kind else { return false };
        declaration.declarators.last().is_some_and(|(it, _)| it.parameters().is_some())
    }

    pub fn initializes(&self, name: Name) -> bool {
        let ItemKind::Declaration(declaration) = &self.kind else { return false };
        let mut initialized = declaration.declarators.iter().filter(|(_, value)| value.is_some());
        initialized.any(|(declarator, _)| declarator.name.is_some_and(|it| it.name == name))
    }
}

impl Declarator {
    /// The parameters, if it declares a function.
    pub fn parameters(&self) -> Option<&Parameters> {
        match self.derivations.first() {
            Some(Derivation::Function(parameters)) => Some(parameters),
            _ => None,
        }
    }

    /// Where messages about it point.
    pub fn at(&self) -> Extent {
        self.name.map_or(self.extent, |name| name.extent)
    }
}

impl Initializer {
    pub fn extent(&self) -> Extent {
        match self {
            Initializer::Expr(expr) => expr.extent,
            Initializer::List(_, extent) => *extent,
        }
    }
}

impl Expr {
    /// Whether its form allows it to name an object.
    pub fn can_be_place(&self) -> bool {
        use ExprKind::*;
        match &self.kind {
            Member { record, arrow, .. } => *arrow || record.can_be_place(),
            Name(_) | String(_) | Deref(_) | Index(..) | CompoundLiteral(..) | Generic(..) => true,
            _ => false,
        }
    }
}
