//! What CS107 instructions do, and how each is spelled.

use std::sync::LazyLock;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Opcode {
    /// `a = c`
    Move(Width),
    /// `a = M[b + c]`
    Load(Width),
    /// `M[b + c] = a`
    Store(Width),
    /// `a = b op c`
    Compute(Operator, Domain),
    /// `a = ItoF c`
    Convert(Conversion),
    /// `BLT a, b, c`
    Branch(Condition, Domain),
    /// `JMP c`
    Jump,
    /// `CALL c`
    Call,
    Return,
    /// A `RET` among loose instructions, which have no caller: it pops a word and goes to `c`,
    /// their end.
    ReturnFromCell,
}

/// Makes an enum, with the list of its values and the text of each.
macro_rules! spelled {
    ($(#[$about:meta])* $name:ident { $($(#[$note:meta])* $value:ident = $text:literal,)* }) => {
        $(#[$about])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum $name {
            $($(#[$note])* $value,)*
        }

        impl $name {
            pub const ALL: &[$name] = &[$($name::$value,)*];

            pub fn text(self) -> &'static str {
                match self {
                    $($name::$value => $text,)*
                }
            }

            /// In any letter case.
            pub fn spelled(text: &str) -> Option<$name> {
                $name::ALL.iter().copied().find(|value| value.text().eq_ignore_ascii_case(text))
            }
        }
    };
}

spelled! {
    /// What follows the `=`.
    Width {
        Word = "",
        Byte = ".1",
        Half = ".2",
        UnsignedByte = ".1u",
        UnsignedHalf = ".2u",
        /// A `double` in memory, and a `float` in the register.
        DoubleAsFloat = ".8f",
        /// A `double` in memory, and an `int` in the register.
        DoubleAsInteger = ".8i",
    }
}

spelled! {
    Operator {
        Add = "+",
        Subtract = "-",
        Multiply = "*",
        Divide = "/",
        Remainder = "%",
        And = "&",
        Or = "|",
        Xor = "^",
        ShiftLeft = "<<",
        ShiftRight = ">>",
    }
}

spelled! {
    /// The letter after an operator or a branch's name.
    Domain {
        /// Signed integers; or floats, if an operand came from `ItoF` or a float literal.
        Plain = "",
        Unsigned = "u",
        Float = "f",
    }
}

spelled! {
    Conversion {
        IntegerToFloat = "ItoF",
        FloatToInteger = "FtoI",
        UnsignedToFloat = "UtoF",
        FloatToUnsigned = "FtoU",
    }
}

spelled! {
    Condition {
        Equal = "BEQ",
        NotEqual = "BNE",
        Less = "BLT",
        LessOrEqual = "BLE",
        Greater = "BGT",
        GreaterOrEqual = "BGE",
    }
}

impl Width {
    /// In memory.
    #[inline]
    pub fn bytes(self) -> u32 {
        match self {
            Width::Byte | Width::UnsignedByte => 1,
            Width::Half | Width::UnsignedHalf => 2,
            Width::Word => 4,
            Width::DoubleAsFloat | Width::DoubleAsInteger => 8,
        }
    }

    /// The low bytes of a word, extended back to a word.
    #[inline]
    pub fn extend(self, word: u32) -> u32 {
        match self {
            Width::Byte => word as i8 as u32,
            Width::Half => word as i16 as u32,
            Width::UnsignedByte => word & 0xff,
            Width::UnsignedHalf => word & 0xffff,
            _ => word,
        }
    }
}

impl Operator {
    pub fn works_on(self, domain: Domain) -> bool {
        use Operator::*;
        match domain {
            Domain::Plain => true,
            Domain::Unsigned => matches!(self, Divide | Remainder | ShiftRight),
            Domain::Float => matches!(self, Add | Subtract | Multiply | Divide),
        }
    }
}

impl Condition {
    /// Holds exactly when this one does not, unless an operand is a NaN.
    pub fn opposite(self) -> Condition {
        match self {
            Condition::Equal => Condition::NotEqual,
            Condition::NotEqual => Condition::Equal,
            Condition::Less => Condition::GreaterOrEqual,
            Condition::LessOrEqual => Condition::Greater,
            Condition::Greater => Condition::LessOrEqual,
            Condition::GreaterOrEqual => Condition::Less,
        }
    }
}

impl Opcode {
    /// Every opcode, in the order that numbers them from 1.
    pub(super) fn all() -> &'static [Opcode] {
        static ALL: LazyLock<Vec<Opcode>> = LazyLock::new(|| {
            let mut all = vec![Opcode::Jump, Opcode::Call, Opcode::Return, Opcode::ReturnFromCell];
            for &width in Width::ALL {
                all.extend([Opcode::Load(width), Opcode::Store(width)]);
                all.extend((width.bytes() <= 4).then_some(Opcode::Move(width)));
            }
            all.extend(Conversion::ALL.iter().copied().map(Opcode::Convert));
            for &domain in Domain::ALL {
                let operators = Operator::ALL.iter().filter(|operator| operator.works_on(domain));
                all.extend(operators.map(|&operator| Opcode::Compute(operator, domain)));
                all.extend(Condition::ALL.iter().map(|&test| Opcode::Branch(test, domain)));
            }
            all
        });
        &ALL
    }

    pub fn exists(self) -> bool {
        Opcode::all().contains(&self)
    }

    /// Whether its first operand is a register that it writes.
    pub fn assigns(self) -> bool {
        matches!(self, Opcode::Move(_) | Opcode::Load(_) | Opcode::Compute(..) | Opcode::Convert(_))
    }
}
