//! What can be wrong with assembly text, and the advice that goes with it.

use std::ops::Range;

use program::pasted::lookalike;
use program::{FileError, Span, Syntax};

use crate::encode::Mismatch;

pub type Parsed<T> = Result<T, Box<Error>>;

/// A problem in the statement at hand.
#[derive(Debug)]
pub struct Error {
    /// Bytes of the statement; all of it when absent.
    pub range: Option<Range<usize>>,
    pub problem: Problem,
}

impl From<Problem> for Box<Error> {
    fn from(problem: Problem) -> Box<Error> {
        Box::new(Error { range: None, problem })
    }
}

#[derive(Debug, thiserror::Error)]
pub enum Problem {
    #[error(transparent)]
    Mismatch(#[from] Mismatch),
    #[error("expected {expected}, but found {found}")]
    Expected { expected: &'static str, found: String },
    #[error("the character `{0}` (U+{code:04X}) cannot stand in assembly", code = u32::from(*.0))]
    StrayCharacter(char),
    #[error("this is not UTF-8; outside comments, the file must be saved as UTF-8")]
    NotUtf8,
    #[error("this string has no closing quote")]
    OpenString,
    #[error("`{0}` is not a number")]
    BadNumber(String),
    #[error("this number does not fit in 64 bits")]
    NumberTooLarge,
    #[error("a number with a fraction can only stand in a floating-point data directive")]
    FloatHere,
    #[error("GNU as reads `'\\0'` as the digit `0`, which is 48")]
    EscapedZero,
    #[error(
        "with no `ptr` after it, GNU as reads this as the number {0}, and adds it to the address"
    )]
    SizeWithoutPtr(u8),
    #[error("a character constant holds at most 8 bytes")]
    LongCharacters,
    #[error("there is no instruction `{name}`")]
    UnknownInstruction { name: String, similar: Option<&'static str> },
    #[error("there is no directive `{name}`")]
    UnknownDirective { name: String, similar: Option<&'static str> },
    #[error("there is no register `{name}`")]
    UnknownRegister { name: String, similar: Option<&'static str> },
    #[error("{0} is not supported")]
    Unsupported(String),
    #[error("`{0}` with no `$` means the memory at that address")]
    MissingDollar(String),
    #[error("`{0}` is not defined: a `%` is missing")]
    MissingPercent(String),
    #[error("the target of a jump or call takes no `$`")]
    DollarOnTarget,
    #[error("an indirect jump or call needs a `*` before its operand")]
    MissingStar,
    #[error("only a jump or call takes a `*`")]
    MisplacedStar,
    #[error("`ptr` and `offset` belong to GNU's Intel syntax, and this is read as NASM")]
    NotNasm,
    #[error("a register cannot be part of this expression")]
    RegisterInExpression,
    #[error("an address can add at most two registers, and scale one of them")]
    BadAddress,
    #[error("this must be a number that the assembler can work out, not an address")]
    NotConstant,
    #[error("`{0}` is not defined, and its value is needed here")]
    Undefined(String),
    #[error("an address can only have a number added, or another address subtracted")]
    TooComplex,
    #[error("division by zero")]
    DivisionByZero,
    #[error("`{name}` is defined twice")]
    Redefined { name: String, first: Option<Span> },
    #[error("there is no label `{name}`")]
    NoSuchLabel { name: String, similar: Option<String> },
    #[error("`{0}` stands alone with no colon, and is taken for a label")]
    OrphanLabel(String),
    #[error("{0} does not fit in {1} bits, and is cut short")]
    Truncated(i64, u8),
    #[error("{what} must be {allowed}, not {value}")]
    OutOfRange { what: &'static str, allowed: &'static str, value: i64 },
    #[error("`.bss` holds only zeros, so this is lost")]
    DataInBss,
    #[error("cannot read `{0}`: {1}")]
    File(String, FileError),
    #[error("this block has no `{0}`")]
    Unclosed(&'static str),
    #[error("this stands outside any {0}")]
    NotInBlock(&'static str),
    #[error("the macro `{name}` does not take {given} arguments")]
    MacroArguments { name: String, given: usize },
    #[error("the macro needs a value for `{0}`")]
    MissingArgument(String),
    #[error("{0}")]
    FromSource(String),
    #[error("in GNU assembly `;` starts a new statement; what follows is none, and is skipped")]
    SemicolonComment,
    #[error("`#` starts a comment here, so this line does nothing")]
    Preprocessor,
    #[error("this code is for {0}, but the target is set to the other")]
    OtherTarget(program::Target),
    #[error("this does not fit the syntax that was set, and is read as {}", dialect(*.0))]
    OtherSyntax(Syntax),
    #[error("{0} nest more than {1} deep")]
    TooDeep(&'static str, usize),
    #[error("macros, repeats and includes expand to more than {0} {1}")]
    TooMuch(usize, &'static str),
    #[error("this makes a section larger than {0} MiB")]
    SectionTooLarge(u64),
    #[error("data and padding come to more than {0} MiB")]
    TooMuchData(u64),
    #[error("a size or count here depends on itself, so the addresses never settle")]
    Unsettled,
}

impl Problem {
    pub fn at(self, range: Range<usize>) -> Box<Error> {
        Box::new(Error { range: Some(range), problem: self })
    }

    /// Whether to stop reading: going on would only take long and repeat the error.
    pub fn is_fatal(&self) -> bool {
        matches!(
            self,
            Problem::TooDeep(..)
                | Problem::TooMuch(..)
                | Problem::TooMuchData(_)
                | Problem::SectionTooLarge(_)
                | Problem::File(..)
                | Problem::Unclosed(_)
        )
    }

    pub fn help(&self, syntax: Syntax) -> Option<String> {
        let meant = |name: &str| format!("did you mean `{name}`?");
        Some(match self {
            Problem::Mismatch(mismatch) => mismatch.help(syntax)?.to_owned(),
            Problem::StrayCharacter('#') if syntax == Syntax::Nasm => {
                "in NASM a comment starts with `;`".to_owned()
            }
            Problem::StrayCharacter(stray) => format!("type a plain `{}`", lookalike(*stray)?.1),
            Problem::UnknownInstruction { similar, .. }
            | Problem::UnknownDirective { similar, .. }
            | Problem::UnknownRegister { similar, .. } => meant((*similar)?),
            Problem::NoSuchLabel { similar, .. } => meant(similar.as_ref()?),
            Problem::MissingDollar(text) => format!("write `${text}` for the number itself"),
            Problem::MissingPercent(name) => format!("in AT&T syntax the register is `%{name}`"),
            Problem::NotNasm => "leave the word out, or `%set syntax intel`".to_owned(),
            Problem::RegisterInExpression if syntax == Syntax::Att => {
                "an address is written `offset(base, index, scale)`".to_owned()
            }
            Problem::RegisterInExpression => {
                "for the memory at an address, put it in `[]`; `lea` gives the address".to_owned()
            }
            Problem::EscapedZero => "write a plain `0` for the byte that ends a string".to_owned(),
            Problem::DataInBss => "put it in `.data`".to_owned(),
            Problem::SemicolonComment => "a comment starts with `#`".to_owned(),
            Problem::Preprocessor => {
                "use `.equ` and `.include`; only `.S` files go through the C preprocessor"
                    .to_owned()
            }
            Problem::OtherTarget(target) => format!("use `%set target {target}`"),
            _ => return None,
        })
    }
}

fn dialect(syntax: Syntax) -> &'static str {
    match syntax {
        Syntax::Att => "AT&T",
        Syntax::Intel => "GNU's Intel",
        Syntax::Nasm => "NASM",
    }
}
