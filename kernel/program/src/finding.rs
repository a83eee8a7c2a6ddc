//! The kinds of mistake that a run can find.

macro_rules! finding_kinds {
    ($($kind:ident = $name:literal,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum FindingKind {
            $($kind,)*
        }

        impl FindingKind {
            pub const ALL: &[FindingKind] = &[$(FindingKind::$kind,)*];

            pub fn name(self) -> &'static str {
                match self {
                    $(FindingKind::$kind => $name,)*
                }
            }
        }
    };
}

finding_kinds! {
    OutOfBounds = "out-of-bounds",
    UseAfterFree = "use-after-free",
    DanglingStack = "dangling-stack",
    Uninitialized = "uninitialized",
    DoubleFree = "double-free",
    InvalidFree = "invalid-free",
    Leak = "leak",
    BadAddress = "bad-address",
    ReadOnly = "read-only",
    StackOverflow = "stack-overflow",
    ReturnAddress = "return-address",
    SignedOverflow = "signed-overflow",
    DivideByZero = "divide-by-zero",
    DivideOverflow = "divide-overflow",
    BadInstruction = "bad-instruction",
    CalleeSaved = "callee-saved",
    CallerSaved = "caller-saved",
    MisalignedCall = "misaligned-call",
    UnbalancedStack = "unbalanced-stack",
    BelowStack = "below-stack",
}
