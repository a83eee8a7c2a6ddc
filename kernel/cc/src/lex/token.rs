//! Tokens.

use crate::context::Name;
use crate::sources::Extent;

#[derive(Clone, Copy, Debug)]
pub struct Token {
    pub kind: Kind,
    pub spacing: Spacing,
    /// Whether it named a macro while that macro was being expanded, and so never will be.
    pub painted: bool,
    /// The `#pragma pack` in force, or 0.
    pub pack: u8,
    /// The text, unless it is punctuation.
    pub name: Name,
    pub extent: Extent,
}

/// What stands before a token.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Spacing {
    Nothing,
    Space,
    LineStart,
}

impl Token {
    pub fn new(kind: Kind, name: Name, extent: Extent) -> Token {
        Token { kind, spacing: Spacing::Nothing, painted: false, pack: 0, name, extent }
    }

    /// A token with no text of its own.
    pub fn mark(kind: Kind, extent: Extent) -> Token {
        Token::new(kind, Name::default(), extent)
    }

    pub fn starts_directive(&self) -> bool {
        self.kind == Kind::Hash && self.spacing == Spacing::LineStart
    }
}

macro_rules! kinds {
    (punctuation { $($mark:ident = $text:literal,)* } keywords { $($word:ident = $($spelling:literal)|+,)* }) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Kind {
            /// An identifier; in the preprocessor, a keyword too.
            Word,
            Number,
            Character,
            String,
            /// Text that is not C, and is an error if it outlasts preprocessing.
            Stray,
            End,
            /// Follows a macro's expansion, until which the macro is not expanded again.
            EndOfMacro,
            $($mark,)*
            $($word,)*
        }

        impl Kind {
            pub fn punctuation(self) -> Option<&'static str> {
                match self {
                    $(Kind::$mark => Some($text),)*
                    _ => None,
                }
            }

            pub fn keyword(text: &str) -> Option<Kind> {
                match text {
                    $($($spelling)|+ => Some(Kind::$word),)*
                    _ => None,
                }
            }

            pub fn is_keyword(self) -> bool {
                matches!(self, $(Kind::$word)|*)
            }
        }
    };
}

kinds! {
    punctuation {
        OpenParen = "(", CloseParen = ")", OpenBracket = "[", CloseBracket = "]",
        OpenBrace = "{", CloseBrace = "}", Semicolon = ";", Comma = ",", Colon = ":",
        Question = "?", Dot = ".", Arrow = "->", Ellipsis = "...", Hash = "#", HashHash = "##",
        Plus = "+", Minus = "-", Star = "*", Slash = "/", Percent = "%", Ampersand = "&",
        Bar = "|", Caret = "^", Tilde = "~", Bang = "!", ShiftLeft = "<<", ShiftRight = ">>",
        PlusPlus = "++", MinusMinus = "--", AndAnd = "&&", OrOr = "||",
        Less = "<", Greater = ">", LessEqual = "<=", GreaterEqual = ">=",
        EqualEqual = "==", NotEqual = "!=",
        Assign = "=", PlusAssign = "+=", MinusAssign = "-=", StarAssign = "*=",
        SlashAssign = "/=", PercentAssign = "%=", AmpersandAssign = "&=", BarAssign = "|=",
        CaretAssign = "^=", ShiftLeftAssign = "<<=", ShiftRightAssign = ">>=",
    }
    keywords {
        Void = "void", Bool = "_Bool", Char = "char", Short = "short", Int = "int", Long = "long",
        Float = "float" | "_Float32", Double = "double" | "_Float64",
        Signed = "signed" | "__signed" | "__signed__", Unsigned = "unsigned",
        Struct = "struct", Union = "union", Enum = "enum",
        Typeof = "typeof" | "__typeof" | "__typeof__", AutoType = "__auto_type",
        Const = "const" | "__const" | "__const__",
        Volatile = "volatile" | "__volatile" | "__volatile__",
        Restrict = "restrict" | "__restrict" | "__restrict__",
        Typedef = "typedef", Extern = "extern", Static = "static", Auto = "auto",
        Register = "register", Inline = "inline" | "__inline" | "__inline__",
        Noreturn = "_Noreturn", Alignas = "_Alignas", Attribute = "__attribute__" | "__attribute",
        If = "if", Else = "else", Switch = "switch", Case = "case", Default = "default",
        While = "while", Do = "do", For = "for", Goto = "goto", Break = "break",
        Continue = "continue", Return = "return", Asm = "asm" | "__asm" | "__asm__",
        Sizeof = "sizeof", Alignof = "_Alignof", GnuAlignof = "__alignof" | "__alignof__",
        Generic = "_Generic", StaticAssert = "_Static_assert", Extension = "__extension__",
        Label = "__label__", VaArg = "__builtin_va_arg", Offsetof = "__builtin_offsetof",
        TypesCompatible = "__builtin_types_compatible_p",
        Unsupported = "_Atomic" | "_Thread_local" | "__thread" | "_Complex" | "__complex__"
            | "_Imaginary" | "__real__" | "__imag__" | "__int128" | "__int128_t" | "__uint128_t"
            | "__float128" | "_Float128" | "_Float16" | "_Decimal32" | "_Decimal64" | "_Decimal128",
    }
}

/// Where the parenthesis that the tokens start with is closed.
pub fn closing_parenthesis(tokens: &[Token]) -> Option<usize> {
    let mut depth = 0;
    let close = tokens.iter().position(|token| {
        depth +=
            i32::from(token.kind == Kind::OpenParen) - i32::from(token.kind == Kind::CloseParen);
        depth <= 0
    });
    close.filter(|&at| at > 0)
}
