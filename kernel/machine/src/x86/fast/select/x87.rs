//! Which step runs each of the common x87 instructions, and what that does to the register stack.

use iced_x86::{MemorySize, Mnemonic, OpKind};

use super::super::floating::*;
use super::super::op::{Kind, kind};
use super::super::operands::*;
use super::super::x87::*;
use super::{Selection, each};
use crate::cpu::Register;
use crate::float::{Operation, Stack};

/// The register stack as a trace expects it.
#[derive(Clone, Copy)]
pub struct Forecast {
    pub stack: Stack,
    /// Whether a step relies on it, and on the control word, since that was last loaded.
    pub is_relied_on: bool,
}

fn operation_of(mnemonic: Mnemonic) -> Option<Operation> {
    use Mnemonic::*;
    Some(match mnemonic {
        Fadd | Faddp => Operation::Add,
        Fsub | Fsubp | Fsubr | Fsubrp => Operation::Subtract,
        Fmul | Fmulp => Operation::Multiply,
        Fdiv | Fdivp | Fdivr | Fdivrp => Operation::Divide,
        _ => return None,
    })
}

impl Selection<'_> {
    /// A stack fault is left to the careful path.
    pub(super) fn x87(&mut self) -> Option<Kind> {
        use Mnemonic::*;
        let mnemonic = self.instruction.mnemonic();
        self.op.signed = matches!(mnemonic, Fsubr | Fsubrp | Fdivr | Fdivrp | Fucomi | Fucomip);
        self.op.float_operation = operation_of(mnemonic).unwrap_or(Operation::Add);
        let is_on_memory =
            self.instruction.op_count() > 0 && self.instruction.op0_kind() == OpKind::Memory;
        let kind = if is_on_memory { self.x87_with_memory()? } else { self.x87_on_registers()? };
        if matches!(
            mnemonic,
            Fstp | Fistp | Fcomip | Fucomip | Faddp | Fsubp | Fsubrp | Fmulp | Fdivp | Fdivrp
        ) {
            self.forecast.stack.pop();
        }
        self.op.immediate = as_immediate(self.forecast.stack);
        match mnemonic {
            Fldcw => self.forecast.is_relied_on = false,
            Fnstcw | Fistp => {}
            _ => self.forecast.is_relied_on = true,
        }
        Some(kind)
    }

    fn st(&self, index: usize) -> Option<Register> {
        self.forecast.stack.holding(index).map(|physical| Register(physical as u8))
    }

    fn push_result(&mut self) -> Option<()> {
        self.forecast.stack.push().map(|physical| self.op.first = Register(physical as u8))
    }

    fn x87_on_registers(&mut self) -> Option<Kind> {
        use Mnemonic::*;
        let mnemonic = self.instruction.mnemonic();
        let [first, second] = [0, 1].map(|operand| self.instruction.op_register(operand).number());
        Some(match mnemonic {
            Fldz | Fld1 => {
                self.op.displacement = u64::from(mnemonic == Fld1);
                self.push_result()?;
                kind::<LoadConstant>()
            }
            Fld => {
                self.op.second = self.st(first)?;
                self.push_result()?;
                kind::<CopyFloat>()
            }
            Fstp => {
                self.op.second = self.st(0)?;
                self.op.first = Register(self.forecast.stack.occupy(first) as u8);
                kind::<CopyFloat>()
            }
            Fchs | Fabs => {
                self.op.first = self.st(0)?;
                if mnemonic == Fabs {
                    kind::<ChangeSign<true>>()
                } else {
                    kind::<ChangeSign<false>>()
                }
            }
            Fxch | Fcomi | Fcomip | Fucomi | Fucomip => {
                (self.op.first, self.op.second) = (self.st(first)?, self.st(second)?);
                if mnemonic == Fxch { kind::<ExchangeFloats>() } else { kind::<CompareTop>() }
            }
            _ => {
                let arithmetic = FloatArithmetics::of(operation_of(mnemonic)?);
                let (own, other) = (self.st(first)?, self.st(second)?);
                self.op.first = own;
                (self.op.base, self.op.index) =
                    if self.op.signed { (other, own) } else { (own, other) };
                each!(FloatArithmetics arithmetic, A in [Plus, Minus, Times, Over] => kind::<OnStack<A>>())
            }
        })
    }

    fn x87_with_memory(&mut self) -> Option<Kind> {
        use Mnemonic::*;
        let (mnemonic, width) = (self.instruction.mnemonic(), Widths::plain(self.size(0)));
        let shape = self.memory()?;
        match mnemonic {
            Fld | Fild => self.push_result()?,
            Fldcw | Fnstcw => {}
            _ => self.op.first = self.st(0)?,
        }
        let format = match self.instruction.memory_size() {
            MemorySize::Float32 => Formats::Single,
            MemorySize::Float64 => Formats::Double,
            _ => {
                return Some(
                    each!(Shapes shape.plain(), P in [Frame, Anywhere] => match mnemonic {
                        Fild => each!(Widths width?, W in [B4, B8] => kind::<LoadInteger<P, W>>()),
                        Fistp => each!(Widths width?, W in [B4, B8] => kind::<StoreInteger<P, W>>()),
                        Fld => kind::<LoadExtended<P>>(),
                    Fstp => kind::<StoreExtended<P>>(),
                    Fldcw => kind::<LoadControl<P>>(),
                        Fnstcw => kind::<StoreControl<P>>(),
                        _ => return None,
                    }),
                );
            }
        };
        Some(each!(Formats format, F in [Single, Double] => match mnemonic {
            Fld => each!(Shapes shape, P in [Frame, Global, Based, InFrame, InGlobal, Anywhere] => kind::<LoadFloat<P, F>>()),
            Fst | Fstp => each!(Shapes shape.for_moves(), P in [Frame, Based, InFrame, InGlobal, Anywhere] => kind::<StoreFloat<P, F>>()),
            _ => each!(Shapes shape.plain(), P in [Frame, Anywhere] =>
                each!(FloatArithmetics FloatArithmetics::of(operation_of(mnemonic)?), A in [Plus, Minus, Times, Over] =>
                    kind::<WithMemory<A, P, F>>())),
        }))
    }
}
