//! Typed expressions.

use program::types::{BitField, TypeId};

use super::{Block, Extent, GlobalId, Initializer, LabelId, LocalId};

#[derive(Clone, Debug)]
pub struct Expr {
    pub kind: ExprKind,
    pub ty: TypeId,
    pub extent: Extent,
}

/// A *place* names an object. Where a value is wanted, a place is read; an array or function is
/// never wanted as a value, except by a statement that discards it.
#[derive(Clone, Debug)]
pub enum ExprKind {
    /// Of integer or pointer type, extended to 64 bits by the type's sign.
    Integer(i64),
    /// The bits of a value in its type's format: 32, 64 or 80 of them.
    Float(u128),

    /// A place.
    Local(LocalId),
    /// A place, or a function.
    Global(GlobalId),
    /// A place. `pointer[index]` is `Deref(Offset)`.
    Deref(Box<Expr>),
    /// A place in `array`, which has array type. `index` is `ptrdiff_t` or `size_t`; `stride` is a
    /// `size_t`, constant unless the elements are variable-length arrays.
    Index {
        array: Box<Expr>,
        index: Box<Expr>,
        stride: Box<Expr>,
    },
    /// A place in `record`, which may itself be no place but a struct value, such as a call.
    /// `index` counts among its type's members. A bit-field has its declared type.
    Member {
        record: Box<Expr>,
        index: usize,
        offset: u64,
        bits: Option<BitField>,
    },
    /// A place: the local, initialized each time that this is evaluated.
    CompoundLiteral(LocalId, Box<Initializer>),

    /// `&place`
    AddressOf(Box<Expr>),
    /// An array place as a pointer to its first element.
    Decay(Box<Expr>),
    /// `&&label`
    LabelAddress(LabelId),
    /// Between scalar types, or from anything to void. To `_Bool`, it compares with zero.
    Convert(Box<Expr>),
    Unary(UnaryOp, Box<Expr>),
    /// Both operands have the result's arithmetic type, but a shift's count is an `int`.
    Binary(BinaryOp, Box<Expr>, Box<Expr>),
    /// Both operands have the same arithmetic type, or are pointers. Gives an `int`.
    Compare(Comparison, Box<Expr>, Box<Expr>),
    /// A pointer moved by `bytes`, a `size_t` that is already scaled: `p + i` has
    /// `Binary(Multiply, Convert(i), 4)`. A constant is never subtracted: `p - 1` adds `-4`.
    Offset {
        pointer: Box<Expr>,
        bytes: Box<Expr>,
        subtract: bool,
    },
    /// `(left - right) / stride`, exactly, as `ptrdiff_t`; `stride` has that type too.
    Difference {
        left: Box<Expr>,
        right: Box<Expr>,
        stride: Box<Expr>,
    },
    /// The operands, like every condition, have any scalar type. Gives an `int`.
    And(Box<Expr>, Box<Expr>),
    Or(Box<Expr>, Box<Expr>),
    /// Both branches have the result's type, which may be void or a record.
    Conditional {
        condition: Box<Expr>,
        then: Box<Expr>,
        otherwise: Box<Expr>,
    },
    Comma(Box<Expr>, Box<Expr>),
    /// `value` has the place's type. Gives what the place then holds, cut to a bit-field's width.
    Assign {
        place: Box<Expr>,
        value: Box<Expr>,
    },
    Update(Box<Update>),
    /// `callee` points to a function: a direct call has `AddressOf(Global)`. Arguments have their
    /// parameters' types, or are promoted.
    Call {
        callee: Box<Expr>,
        arguments: Vec<Expr>,
    },
    /// `({ block; value; })`, where `value` lies in the block's scope.
    Statements(Box<Block>, Option<Box<Expr>>),
    Builtin(Builtin),
}

/// `place op= operand`, `++` and `--`: the place is found once, and its value is converted to
/// `operation`, combined with `operand`, and converted back.
#[derive(Clone, Debug)]
pub struct Update {
    pub place: Expr,
    pub op: BinaryOp,
    /// Has type `operation`, but for a shift (`int`) and a pointer (`size_t` bytes, scaled).
    pub operand: Expr,
    pub operation: TypeId,
    /// Whether it gives the old value.
    pub postfix: bool,
}

/// Each `va_list` operand is a pointer to the list: on x86-64 to the ABI's four-field struct, and
/// elsewhere to a `char *`. `va_copy` and `va_end` need nothing of a back end.
#[derive(Clone, Debug)]
pub enum Builtin {
    VaStart(Box<Expr>),
    /// Gives the next argument, of the expression's type.
    VaArg(Box<Expr>),
    /// Takes a `size_t`.
    Alloca(Box<Expr>),
    /// Of the frame this many calls up.
    FrameAddress(u32),
    ReturnAddress(u32),
    /// `__builtin_trap` and `__builtin_unreachable`.
    Trap,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UnaryOp {
    Negate,
    Complement,
    /// Takes any scalar and gives an `int`.
    Not,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BinaryOp {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    And,
    Or,
    Xor,
    ShiftLeft,
    ShiftRight,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Comparison {
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
}

impl BinaryOp {
    pub fn is_commutative(self) -> bool {
        use BinaryOp::*;
        matches!(self, Add | Multiply | And | Or | Xor)
    }

    pub fn is_shift(self) -> bool {
        matches!(self, BinaryOp::ShiftLeft | BinaryOp::ShiftRight)
    }
}

impl Expr {
    pub fn is_variable(&self) -> bool {
        matches!(self.kind, ExprKind::Local(_) | ExprKind::Global(_))
    }

    pub fn is_place(&self) -> bool {
        use ExprKind::*;
        self.is_variable()
            || matches!(self.kind, Deref(_) | Index { .. } | Member { .. } | CompoundLiteral(..))
    }

    pub fn as_integer(&self) -> Option<i64> {
        if let ExprKind::Integer(value) = self.kind { Some(value) } else { None }
    }

    pub fn bit_field(&self) -> Option<BitField> {
        if let ExprKind::Member { bits, .. } = self.kind { bits } else { None }
    }
}
