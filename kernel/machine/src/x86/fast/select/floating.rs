//! Which step runs each of the common SSE and x87 instructions.

use iced_x86::{MemorySize, Mnemonic, OpKind};

use super::super::floating::*;
use super::super::integer::Move;
use super::super::op::{Kind, kind};
use super::super::operands::*;
use super::{Selection, each};
use crate::float::Operation;
use crate::x86::alu;

fn plain_width(size: usize) -> Option<Widths> {
    match size {
        2 => Some(Widths::B2),
        4 => Some(Widths::B4),
        8 => Some(Widths::B8),
        _ => None,
    }
}

fn scalar<A: FloatArithmetic, F: Format>(source: Shapes) -> Option<Kind> {
    Some(each!(Shapes source.plain(), S in [Vector, Frame, Anywhere] => kind::<Scalar<A, S, F>>()))
}

impl Selection<'_> {
    pub(super) fn floating(&mut self) -> Option<Kind> {
        let names_xmm = [0, 1].map(|operand| self.instruction.op_register(operand).is_xmm());
        if names_xmm.contains(&true) { self.sse() } else { self.x87() }
    }

    fn sse(&mut self) -> Option<Kind> {
        use Mnemonic::*;
        let mnemonic = self.instruction.mnemonic();
        let (destination, source) = (self.destination(0)?, self.source(1)?);
        let between_vectors = (destination, source) == (Shapes::Vector, Shapes::Vector);
        let format = match mnemonic {
            Movss | Movd | Addss | Subss | Mulss | Divss | Comiss | Ucomiss | Cvtsi2ss
            | Cvttss2si => Formats::Single,
            _ => Formats::Double,
        };
        self.op.signed = matches!(mnemonic, Ucomiss | Ucomisd);
        self.op.operation = match mnemonic {
            Andps | Andpd | Pand => alu::Operation::And,
            Orps | Orpd | Por => alu::Operation::Or,
            _ => alu::Operation::Xor,
        };
        Some(each!(Formats format, F in [Single, Double] => match mnemonic {
            Movaps | Movapd | Movdqa if between_vectors => kind::<CopyVector>(),
            Pxor | Xorps | Xorpd | Andps | Andpd | Pand | Orps | Orpd | Por if between_vectors => {
                kind::<CombineVectors>()
            }
            Movss | Movsd if between_vectors => return None,
            Movss | Movsd | Movd | Movq if destination == Shapes::Vector => {
                each!(Shapes source, S in [Second, Vector, Frame, Global, Based, InFrame, InGlobal, Anywhere] =>
                    kind::<Move<Vector, S, <F as Format>::Width, false>>())
            }
            Movss | Movsd | Movd | Movq => each!(Shapes destination.for_moves(), D in [First, Frame, Based, InFrame, InGlobal, Anywhere] =>
                kind::<Move<D, Vector, <F as Format>::Width, false>>()),
            Addss | Addsd => scalar::<Plus, F>(source)?,
            Subss | Subsd => scalar::<Minus, F>(source)?,
            Mulss | Mulsd => scalar::<Times, F>(source)?,
            Divss | Divsd => scalar::<Over, F>(source)?,
            Comiss | Comisd | Ucomiss | Ucomisd => {
                each!(Shapes source.rare(), S in [Vector, Anywhere] => kind::<CompareScalars<S, F>>())
            }
            Cvtss2sd => each!(Shapes source.rare(), S in [Vector, Anywhere] => kind::<Convert<S, Single, Double>>()),
            Cvtsd2ss => each!(Shapes source.rare(), S in [Vector, Anywhere] => kind::<Convert<S, Double, Single>>()),
            Cvtsi2ss | Cvtsi2sd => each!(Shapes source.rare(), S in [Second, Anywhere] =>
                each!(Widths plain_width(self.size(1))?, W in [B4, B8] => kind::<FromInteger<S, W, F>>())),
            Cvttss2si | Cvttsd2si => each!(Shapes source, S in [Vector] =>
                each!(Widths plain_width(self.size(0))?, W in [B4, B8] => kind::<Truncate<S, F, W>>())),
            _ => return None,
        }))
    }

    fn x87(&mut self) -> Option<Kind> {
        use Mnemonic::*;
        let mnemonic = self.instruction.mnemonic();
        self.op.signed = matches!(mnemonic, Fsubr | Fsubrp | Fdivr | Fdivrp | Fucomip);
        let operation = match mnemonic {
            Fadd | Faddp => Some(Operation::Add),
            Fsub | Fsubp | Fsubr | Fsubrp => Some(Operation::Subtract),
            Fmul | Fmulp => Some(Operation::Multiply),
            Fdiv | Fdivp | Fdivr | Fdivrp => Some(Operation::Divide),
            _ => None,
        };
        self.op.float_operation = operation.unwrap_or(Operation::Add);
        let count = self.instruction.op_count();
        if count == 0 {
            self.op.immediate = u64::from(mnemonic == Fld1);
            return matches!(mnemonic, Fldz | Fld1).then(kind::<LoadInteger<Immediate, B4>>);
        }
        if self.instruction.op0_kind() == OpKind::Memory {
            return self.x87_with_memory(operation);
        }
        self.destination(0)?;
        self.source(count - 1)?;
        Some(match mnemonic {
            Fld => kind::<LoadTop>(),
            Fstp => kind::<StoreTop>(),
            Fxch => kind::<ExchangeTop>(),
            Fcomip | Fucomip => kind::<CompareTop>(),
            _ => {
                each!(FloatArithmetics FloatArithmetics::of(operation?), A in [Plus, Minus, Times, Over] => {
                    match mnemonic {
                        Faddp | Fsubp | Fsubrp | Fmulp | Fdivp | Fdivrp => kind::<OnStack<A, true>>(),
                        _ => kind::<OnStack<A, false>>(),
                    }
                })
            }
        })
    }

    fn x87_with_memory(&mut self, operation: Option<Operation>) -> Option<Kind> {
        let (mnemonic, width) = (self.instruction.mnemonic(), plain_width(self.size(0))?);
        let format = match self.instruction.memory_size() {
            MemorySize::Float32 => Some(Formats::Single),
            MemorySize::Float64 => Some(Formats::Double),
            _ => None,
        };
        let shape = self.memory()?;
        if let (Some(Formats::Double), Shapes::Based | Shapes::InGlobal) = (format, shape) {
            each!(Shapes shape, P in [Based, InGlobal] => match mnemonic {
                Mnemonic::Fld => return Some(kind::<LoadFloat<P, Double>>()),
                Mnemonic::Fstp => return Some(kind::<StoreFloat<P, Double, true>>()),
                _ => {}
            });
        }
        Some(each!(Shapes shape.plain(), P in [Frame, Anywhere] => match mnemonic {
            Mnemonic::Fild => each!(Widths width, W in [B4, B8] => kind::<LoadInteger<P, W>>()),
            Mnemonic::Fistp => each!(Widths width, W in [B4, B8] => kind::<StoreInteger<P, W>>()),
            Mnemonic::Fldcw => kind::<LoadControl<P>>(),
            Mnemonic::Fnstcw => kind::<StoreControl<P>>(),
            _ => each!(Formats format?, F in [Single, Double] => match mnemonic {
                Mnemonic::Fld => kind::<LoadFloat<P, F>>(),
                Mnemonic::Fst => kind::<StoreFloat<P, F, false>>(),
                Mnemonic::Fstp => kind::<StoreFloat<P, F, true>>(),
                _ => each!(FloatArithmetics FloatArithmetics::of(operation?), A in [Plus, Minus, Times, Over] =>
                    kind::<WithMemory<A, P, F>>()),
            }),
        }))
    }
}
