//! Which step runs each of the common SSE instructions.

use iced_x86::Mnemonic;

use super::super::floating::*;
use super::super::integer::Move;
use super::super::op::{Kind, kind};
use super::super::operands::*;
use super::{Selection, each};
use crate::x86::alu;

fn scalar<A: FloatArithmetic, F: Format>(source: Shapes) -> Option<Kind> {
    Some(each!(Shapes source.plain(), S in [Vector, Frame, Anywhere] => kind::<Scalar<A, S, F>>()))
}

impl Selection<'_> {
    pub(super) fn floating(&mut self) -> Option<Kind> {
        let names_xmm = [0, 1].map(|operand| self.instruction.op_register(operand).is_xmm());
        if names_xmm.contains(&true) { self.sse() } else { self.x87() }
    }

    pub fn compares_floats(&self) -> bool {
        use Mnemonic::*;
        matches!(
            self.instruction.mnemonic(),
            Comiss | Comisd | Ucomiss | Ucomisd | Fcomi | Fcomip | Fucomi | Fucomip
        )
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
                each!(Widths Widths::plain(self.size(1))?, W in [B4, B8] => kind::<FromInteger<S, W, F>>())),
            Cvttss2si | Cvttsd2si => each!(Shapes source, S in [Vector] =>
                each!(Widths Widths::plain(self.size(0))?, W in [B4, B8] => kind::<Truncate<S, F, W>>())),
            _ => return None,
        }))
    }
}
